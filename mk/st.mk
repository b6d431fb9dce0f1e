# The Atari ST and the games.
.PHONY: conformance-st conformance-full-st

conformance: conformance-st
conformance-st:
	cargo test -p petri-st --test conformance -- --nocapture --skip full::
