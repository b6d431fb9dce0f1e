//! The games beside outside programs. `make conformance` runs these, and `make conformance-full` the module `full`.

#[path = "../common/mod.rs"]
mod common;
mod full;
mod golly;
