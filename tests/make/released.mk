# What the release promises. `make test` runs the files that it made.

.PHONY: conformance-semver
conformance-full: conformance-semver

conformance-semver:
	tests/make/semver.sh
