#!/usr/bin/env bash
# demo.sh SMELT FOLDER: builds a fresh copy of this project in FOLDER, edits one file and builds again.
set -euo pipefail
example=$(realpath "$(dirname "$0")")
PATH=$(dirname "$1"):$PATH
unset SMELT_CACHE_DIR

rm -rf "$2"
mkdir -p "$2"
cp -r "$example"/{smelt.toml,content,edits} "$2"
cd "$2"

step() {
    printf '\n# %s\n' "$1"
    shift
    printf '$ %s\n' "$*"
    "$@" 2>&1
}

step "The first build compiles everything." smelt build
step "The second has nothing to do." smelt build
step "An artist paints the crate." cp edits/crate_painted.png content/props/crate.png
step "One asset is rebuilt." smelt build
step "Why, and with which settings?" smelt explain props/crate.png
step "The artist takes it back." cp "$example/content/props/crate.png" content/props/crate.png
step "The old product comes from the cache." smelt build
printf '\nThe products are in %s/game/pc.\n' "$2"
printf 'To browse them, and have each save built at once:\n\n  %q -C %q watch --open\n' "$1" "$PWD"
