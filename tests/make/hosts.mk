# The debugger beside other people's tools, and the pure crates in WebAssembly.

.PHONY: conformance-debugger conformance-wasm
conformance: conformance-debugger conformance-wasm

conformance-debugger: rust-src
	cargo test --workspace --test it -- --ignored debugging_peers

conformance-wasm:
	tests/make/wasm.sh
