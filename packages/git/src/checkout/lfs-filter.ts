// LFS in a container, which has no LFS server and need not have git-lfs. Without a filter, git would take each LFS
// file for a modified pointer. Where git-lfs is installed it takes over as the filter, and downloads from this script.

export const FILTER_SCRIPT = "lfs-filter.sh";
/** A line for each LFS object that the mounted objects hold: its SHA-256 and its blob. */
export const FILTER_LIST = "lfs-blobs";

const argumentsFor = (verb: string): string => `"$(git rev-parse --git-dir)/${FILTER_SCRIPT}" ${verb}`;

export const FILTER_CONFIG = {
  'filter "lfs"': { clean: `sh ${argumentsFor("clean")}`, smudge: `sh ${argumentsFor("smudge")}` },
  lfs: { standaloneTransferAgent: "loopyard", url: "https://lfs.invalid" },
  'lfs "customtransfer.loopyard"': { path: "sh", args: argumentsFor("download"), direction: "download" },
};

/** New content is kept where git-lfs keeps it, so that `git stash` loses nothing. */
export const FILTER_SOURCE = String.raw`set -e
dir=$(cd "$(dirname "$0")" && pwd)
find_object() {
  blob=$(sed -n "s/^$oid //p" "$dir/${FILTER_LIST}" 2> /dev/null || true)
  kept="$dir/lfs/objects/$(echo "$oid" | sed 's|\(..\)\(..\).*|\1/\2/&|')"
}

if [ "$1" = download ]; then
  read -r greeting
  echo '{}'
  while read -r request; do
    oid=$(printf %s "$request" | sed -n 's/.*"oid":"\([0-9a-f]*\)".*/\1/p')
    [ -n "$oid" ] || break
    find_object
    if [ -n "$blob" ] && git cat-file blob "$blob" > "$dir/$oid"; then result="\"path\":\"$dir/$oid\""
    else result='"error":{"code":404,"message":"Loopyard does not have this object"}'; fi
    printf '{"event":"complete","oid":"%s",%s}\n' "$oid" "$result"
  done
  exit
fi

input=$(mktemp)
trap 'rm -f "$input"' EXIT
cat > "$input"
size=$(($(wc -c < "$input")))
oid=
if [ "$size" -lt 1024 ] && grep -q '^version https://.*/spec/v1' "$input"; then
  oid=$(sed -n 's/^oid sha256:\([0-9a-f]\{64\}\).*/\1/p' "$input")
fi

if [ "$1" = clean ] && [ -z "$oid" ] && [ "$size" -gt 0 ]; then
  oid=$(sha256sum < "$input")
  oid=$(echo "$oid" | cut -c1-64)
  find_object
  if [ -z "$blob" ]; then mkdir -p "$(dirname "$kept")"; mv "$input" "$kept"; fi
  printf 'version https://git-lfs.github.com/spec/v1\noid sha256:%s\nsize %s\n' "$oid" "$size"
elif [ "$1" = smudge ] && [ -n "$oid" ]; then
  find_object
  if [ -n "$blob" ]; then git cat-file blob "$blob"; elif [ -f "$kept" ]; then cat "$kept"; else cat "$input"; fi
else
  cat "$input"
fi
`;
