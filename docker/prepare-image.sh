# Fits a user's image to be a sandbox. It runs once, as root and with no network; what it prints on failure is the
# reason that the user is given. Arguments: uid, gid, home, workspace, Loopyard's Node.
set -eu
owner="$1:$2" home=$3 workspace=$4 node=$5

refuse() {
  echo "$1"
  exit 1
}

if ! problem=$("$node" --version 2>&1); then
  for loader in /lib/ld-musl-*; do
    [ ! -e "$loader" ] || refuse "it is built on musl, as Alpine is. Use an image with glibc, such as a Debian variant."
  done
  refuse "it needs glibc 2.28 or later, libstdc++ and the engine's own architecture: $problem"
fi
command -v git >/dev/null || refuse "it has no git. Use an image that has, or install it in a Dockerfile."
command -v mkfifo >/dev/null || refuse "it has no mkfifo. Install coreutils in it."

rm -rf "$workspace"
mkdir -p "$workspace" "$home/.local/bin" "$home/.config/pnpm" /tmp
# Before version 11, the only variable that pnpm takes for this is one that makes npm warn.
echo "store-dir=$home/.local/share/pnpm/store" >>"$home/.config/pnpm/rc"
chown -R "$owner" "$workspace" "$home"
chmod 1777 /tmp

# Node's os.userInfo, ssh and PostgreSQL all fail for a user with no name.
has_id() {
  [ -e "$1" ] && while IFS=: read -r _ _ id _; do [ "$id" != "$2" ] || return 0; done <"$1"
  return 1
}
has_id /etc/passwd "$1" || echo "loopyard:x:$owner::$home:$(command -v bash || echo /bin/sh)" >>/etc/passwd
has_id /etc/group "$2" || echo "loopyard:x:$2:" >>/etc/group

git config --system --add safe.directory "$workspace"
git config --system user.name "Loopyard agent"
git config --system user.email agent@loopyard.invalid
