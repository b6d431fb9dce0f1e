#!/bin/sh
# Puts the standard library's source where Petri looks for it, unless it is there already.
set -eu
library=lib/rustlib/src/rust/library
version=$(rustc --version | cut -d ' ' -f 2)
case $(uname) in
    Darwin) caches=$HOME/Library/Caches ;;
    *) caches=${XDG_CACHE_HOME:-$HOME/.cache} ;;
esac
folder=${PETRI_CACHE:-$caches/petri}/rust-src-$version

if [ -n "${PETRI_RUST_SRC:-}" ] || [ -d "$(rustc --print sysroot)/$library/core" ] || [ -d "$folder/$library/core" ]; then
    exit 0
elif command -v micromamba > /dev/null; then
    micromamba create -y -q -p "$folder" -c conda-forge "rust-src=$version" --no-deps
else
    rustup component add rust-src
fi
