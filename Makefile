# make test | lint | images | conformance | conformance-full | bench | dist

CARGO ?= cargo
IMAGES = $(CARGO) run -q -p petri-images --

.PHONY: test lint images conformance conformance-full bench rust-src

test: rust-src
	$(CARGO) test --workspace
	$(CARGO) test --manifest-path crates/guests/Cargo.toml -p petri-runtime --release

images: rust-src
	$(IMAGES)

# The compiler builds `core` for the machines from its source.
rust-src:
	@mk/rust-src.sh

conformance conformance-full bench: rust-src

include $(wildcard mk/*.mk)
