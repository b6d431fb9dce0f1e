//! The sources of petri-guest and the runtime, and the templates of projects.

use std::fs;
use std::path::Path;

use crate::Error;
use crate::error::At;

/// Paths within a package, with their contents.
pub type Files = &'static [(&'static str, &'static [u8])];

include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

pub fn unpack(files: &[(&str, &[u8])], folder: &Path) -> Result<(), Error> {
    for (name, contents) in files {
        let path = folder.join(name);
        path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, contents)).at(&path)?;
    }
    Ok(())
}
