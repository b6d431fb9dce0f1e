//! `petri new`

use std::path::Path;

use super::embedded::{GUEST, unpack};
use crate::error::At;
use crate::{Error, Target};

macro_rules! template {
    ($($name:literal from $source:expr,)*) => { &[$(($name, include_bytes!(concat!("../../templates/", $source)))),*] };
    ($machine:literal) => {
        template![
            "src/main.rs" from concat!($machine, "/src/main.rs"),
            "tests/catch.petri" from concat!($machine, "/tests/catch.petri"),
            "tests/caught.png" from concat!($machine, "/tests/caught.png"),
        ]
    };
}

const MANIFEST: &str = include_str!("../../templates/manifest.toml");
const IGNORED: &[u8] = b"/target\n*.actual.png\n*.diff.png\npetri-report.html\n";
const README: &str = include_str!("../../templates/README.md");

/// Makes a package with a small game and a golden test, in a folder that is new or empty.
///
/// It gets its own copy of petri-guest, so it holds no path of this computer and builds on any other.
pub fn new_project(folder: &Path, machine: Target) -> Result<(), Error> {
    if folder.exists() && folder.read_dir().at(folder)?.next().is_some() {
        return Err(Error::Source { path: folder.into(), cause: "the folder is not empty".into() });
    }
    let name = package_name(&std::path::absolute(folder).at(folder)?.file_name().unwrap_or_default().to_string_lossy());
    let fill = |text: &str| text.replace("{name}", &name).replace("{machine}", &machine.to_string());
    let (manifest, readme) = (fill(MANIFEST), fill(README));
    unpack(&[("Cargo.toml", manifest.as_bytes()), ("README.md", readme.as_bytes()), (".gitignore", IGNORED)], folder)?;
    unpack(if machine == Target::St { template!("st") } else { template!("c64") }, folder)?;
    unpack(GUEST, &folder.join("petri-guest"))
}

/// The nearest name that Cargo takes.
fn package_name(folder: &str) -> String {
    const TAKEN: &[&str] =
        &["petri-guest", "petri_guest", "build", "deps", "examples", "incremental", "core", "std", "alloc"];
    let words: Vec<&str> = folder
        .split(|character: char| !character.is_ascii_alphanumeric() && character != '_')
        .filter(|word| !word.is_empty())
        .collect();
    let name = words.join("-").to_ascii_lowercase();
    if name.starts_with(|first: char| first.is_ascii_alphabetic()) && !TAKEN.contains(&&*name) {
        name
    } else {
        format!("game-{name}").trim_end_matches('-').into()
    }
}
