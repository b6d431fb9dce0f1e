#!/usr/bin/env bash
# Compares each released library's interface with that of the release. It needs the history of the checkout.
#
# cargo-semver-checks takes an item that has moved to another crate and is re-exported for removed. Those are listed in
# tests/make/moved-items.txt, and tests/released/caller.rs proves them.
set -euo pipefail
cd "$(dirname "$0")/../.."

release=8688d9b
work=$PWD/target/semver
export PATH=$PATH:$work/bin
command -v cargo-semver-checks > /dev/null || cargo install --locked --debug --root "$work" cargo-semver-checks@0.51.0
if [ ! -d "$work/released" ]; then
    git archive --prefix=released/ --output="$work.tar" $release
    mkdir -p "$work" && tar -C "$work" -xf "$work.tar" && rm "$work.tar"
fi

# Writes the interfaces of a tree as JSON files into a folder. Cargo would confuse the trees in one target folder.
describe() (
    export RUSTC_BOOTSTRAP=1
    export RUSTDOCFLAGS="-Zunstable-options --output-format json --document-private-items --document-hidden-items --cap-lints allow"
    doc=(cargo doc --quiet --no-deps --lib --target-dir "$2-target")
    cd "$1"
    "${doc[@]}" --package=petri-{automata,c64,compiler,games,harness,machine,patterns,st}
    "${doc[@]}" --manifest-path crates/guests/Cargo.toml -p petri-guest --all-features
    mkdir -p "$2" && cp "$2"-target/doc/*.json "$2"
)
describe "$work/released" "$work/then"
describe . "$work/now"

for file in "$work"/then/*.json; do
    name=$(basename "$file")
    status=0
    cargo-semver-checks semver-checks --color never --release-type minor \
        --baseline-rustdoc "$file" --current-rustdoc "$work/now/$name" > "$work/report.txt" 2>&1 || status=$?
    grep -q 'checks: ' "$work/report.txt" || { cat "$work/report.txt" >&2 && exit $((status ? status : 1)); }
    sed -n '/^Failed in:/,/^$/s/^  \([^ ]\)/\1/p' "$work/report.txt" | sed -E 's/,? (previously )?in (file )?[^ ]*$//'
done | LC_ALL=C sort -u > "$work/breaks.txt"

diff -u tests/make/moved-items.txt "$work/breaks.txt"
echo "No interface of $release is broken."
