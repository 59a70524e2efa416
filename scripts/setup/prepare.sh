# Sourced by the scripts in $scripts. `prepare MODE…` runs main.mjs and takes on the variables that it prints.
prepare() {
  if ! command -v node >/dev/null; then
    echo "loopyard: Node is missing. Install Node 20 or later: https://nodejs.org" >&2
    exit 3
  fi
  variables=$(node "$scripts/setup/main.mjs" "$@" </dev/null) || exit
  eval "$variables"
}
