#!/bin/sh
# Installs the last commit both ways, deletes every copy of its source, and uses the binaries as a stranger would.
set -eu
checkout=$(pwd)
scratch=$(mktemp -d)
# Cargo keeps copies of a repository under its name, so this one has a name that no other has.
name=source-$(basename "$scratch" | tr -cd '[:alnum:]' | tr '[:upper:]' '[:lower:]')
clone=$scratch/$name
copies=${CARGO_HOME:-$HOME/.cargo}/git
trap 'rm -rf "$scratch" "$copies/db/$name"-* "$copies/checkouts/$name"-*' EXIT

git clone -q "$checkout" "$clone"
# Optimising changes nothing that is checked here, and would take minutes.
cargo install -q --debug --locked --git "file://$clone" petri --root "$scratch/installed" --target-dir "$checkout/target"
CARGO_PROFILE_RELEASE_OPT_LEVEL=0 CARGO_PROFILE_RELEASE_LTO=off CARGO_PROFILE_RELEASE_CODEGEN_UNITS=16 make -s -C "$clone" dist
tar -C "$scratch" -xzf "$clone"/target/dist/petri-*.tar.gz
rm -rf "$clone"
# Without -f, this fails if Cargo has put its copies elsewhere.
rm -r "$copies/db/$name"-* "$copies/checkouts/$name"-* < /dev/null

for binaries in "$scratch/installed/bin" "$scratch"/petri-*; do
    (
        PATH=$binaries:$PATH
        cd "$(mktemp -d "$scratch/user.XXXX")"
        for game in st-killer c64-line st-line st-life c64-life; do
            $game --headless --frames 60 --screenshot $game.png
            test -s $game.png
        done
        for machine in st c64; do
            petri new $machine-game --machine $machine
            (cd $machine-game && petri test && petri build . -o game.prg)
            (cd $machine-game && cargo run -q -- --headless --frames 60 --screenshot run.png && test -s run.png)
        done
    )
done
echo "Both installations work with their source deleted."
