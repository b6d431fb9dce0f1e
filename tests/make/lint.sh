#!/bin/sh
# rustfmt, clippy and rustdoc on all code. Guests are checked for the machines that they run on.
set -eu

clippy_for() {
    machine=$1
    shift
    cargo run -q -p petri-images -- "--clippy-$machine" --quiet --keep-going "$@"
}

git ls-files -z '*.rs' ':!tests/released' | xargs -0 rustfmt --check --edition 2024
cargo fmt --all --check
cargo clippy --workspace --all-targets --locked -- -D warnings
cargo clippy --workspace --test conformance --locked -- -D warnings
RUSTDOCFLAGS="-D warnings" cargo doc --workspace --no-deps --lib --quiet
for fuzz in crates/*/fuzz; do
    cargo clippy --quiet --manifest-path "$fuzz/Cargo.toml" --target-dir target/fuzz-lint -- -D warnings
done

guests=crates/guests/Cargo.toml
cargo clippy --quiet --manifest-path $guests -p petri-guest -p petri-guest-features --all-features --all-targets -- -D warnings
runtime=crates/compiler/runtime/Cargo.toml
cargo clippy --quiet --manifest-path $runtime --target-dir target --all-targets -- -D warnings
clippy_for st --manifest-path $runtime --target-dir target
clippy_for c64 --manifest-path $runtime --target-dir target
RUSTDOCFLAGS="-D warnings" cargo doc --quiet --manifest-path $guests -p petri-guest --all-features --no-deps
clippy_for st --manifest-path $guests --workspace --exclude menus --exclude petri-guest-features --all-features
clippy_for c64 --manifest-path $guests --workspace --exclude killer --exclude gem --exclude petri-guest-features --all-features
clippy_for st --manifest-path roms-free/st/Cargo.toml
for package in tests/crates/* tests/draw-target; do
    clippy_for st --manifest-path "$package/Cargo.toml"
done

# Single files become the binaries of a package that exists only for this.
for machine in st c64; do
    package=target/lint-$machine
    mkdir -p $package
    {
        printf '[package]\nname = "files"\nedition = "2024"\n\n[workspace]\n\n[dependencies]\n'
        printf 'petri-guest = { path = "../../crates/guests/petri-guest", features = ["alloc"] }\n'
        for file in tests/programs/*.rs tests/benchmarks/[!c]*/*.rs tests/benchmarks/classic/*.rs crates/games/tests/guests/${machine}_*.rs crates/compiler/templates/catch/$machine/src/main.rs; do
            printf '\n[[bin]]\nname = "%s"\npath = "../../%s"\n' "$(echo "$file" | tr './' '--')" "$file"
        done
    } > $package/Cargo.toml
    clippy_for $machine --manifest-path $package/Cargo.toml
done
