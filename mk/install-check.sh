#!/bin/sh
# Installs the last commit both ways, deletes the clone, and uses the binaries as a stranger would.
set -eu
checkout=$(pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

git clone -q "$checkout" "$scratch/clone"
# The archive's is the one release build: this one shares its dependencies with the tests.
cargo install -q --debug --locked --git "file://$scratch/clone" petri --root "$scratch/installed" --target-dir "$checkout/target"
make -s dist
tar -C "$scratch" -xzf target/dist/petri-*.tar.gz
rm -rf "$scratch/clone"
# The archive was built here, and this checkout cannot be deleted. So it must not know the way back.
if grep -lF "$checkout/crates" "$scratch"/petri-*/petri; then
    echo "The archive's petri refers to the checkout." >&2
    exit 1
fi

for binaries in "$scratch/installed/bin" "$scratch"/petri-*; do
    (
        PATH=$binaries:$PATH
        cd "$(mktemp -d "$scratch/user.XXXX")"
        for game in st-killer c64-line st-life c64-life; do
            $game --headless --frames 60 --screenshot $game.png
            test -s $game.png
        done
        for machine in st c64; do
            petri new $machine-game --machine $machine
            (cd $machine-game && petri test && petri build . --machine $machine -o game.prg)
            (cd $machine-game && cargo run -q -- --headless --frames 60 --screenshot run.png && test -s run.png)
        done
    )
done
echo "Both installations work outside the checkout."
