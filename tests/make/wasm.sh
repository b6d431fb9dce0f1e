#!/usr/bin/env bash
# Builds the pure crates for WebAssembly, and requires the frames, sound and counts of the native build under Node.
#
# `CARGO_WASM` names a cargo that has the library for wasm32-unknown-unknown. Without it, conda-forge's is installed
# under target/.
set -euo pipefail
cd "$(dirname "$0")/../.."

if [ -z "${CARGO_WASM:-}" ]; then
    toolchain=$PWD/target/wasm-toolchain
    if [ ! -x "$toolchain/bin/cargo" ]; then
        micromamba create --yes --quiet --override-channels --channel conda-forge --prefix "$toolchain" \
            rust=1.96.0 rust-std-wasm32-unknown-unknown=1.96.0
    fi
    CARGO_WASM=$toolchain/bin/cargo
    wasm_rustc=$toolchain/bin/rustc
fi

RUSTC=${wasm_rustc:-rustc} "$CARGO_WASM" rustc --quiet --locked --package petri-session --example frames \
    --target wasm32-unknown-unknown --target-dir target/wasm -- -C link-arg=--export=sum_of
native=$(cargo run --quiet --package petri-session --example frames)
wasm=$(node tests/make/wasm-frames.mjs target/wasm/wasm32-unknown-unknown/debug/examples/frames.wasm)

if [ -z "$native" ] || [ "$native" != "$wasm" ]; then
    printf 'The sums differ.\nnative:\n%s\nWebAssembly:\n%s\n' "$native" "$wasm" >&2
    exit 1
fi
echo "WebAssembly gives the native frames, sound and counts for $(wc -l <<< "$native") programs."
