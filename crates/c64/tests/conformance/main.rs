//! The C64 against test data and programs that others wrote. A suite fails when its data is missing.

mod peers;
mod public_programs;

use std::path::{Path, PathBuf};

use petri_c64::Roms;

/// The path in an environment variable that the suite cannot do without.
fn required_path(variable: &str, meaning: &str) -> PathBuf {
    std::env::var_os(variable)
        .filter(|path| !path.is_empty())
        .unwrap_or_else(|| panic!("set {variable} to {meaning}"))
        .into()
}

fn read(path: &Path) -> Vec<u8> {
    std::fs::read(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

fn read_roms(folder: &Path, [kernal, basic, characters]: [&str; 3]) -> Roms {
    let mut roms = Roms::default();
    roms.set_kernal(read(&folder.join(kernal))).unwrap();
    roms.set_basic(read(&folder.join(basic))).unwrap();
    roms.set_characters(read(&folder.join(characters))).unwrap();
    roms
}
