//! Embeds the guest-side sources, so that an installed `petri` needs no checkout.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let guests = Path::new(&env::var_os("CARGO_MANIFEST_DIR").expect("Cargo sets it")).join("../guests");
    let mut code = String::new();
    for (constant, package) in [("GUEST", "petri-guest"), ("RUNTIME", "runtime")] {
        let root = guests.join(package);
        let mut files = vec![root.join("Cargo.toml")];
        collect(&root.join("src"), &mut files)?;
        files.sort();
        writeln!(code, "pub const {constant}: Files = &[").map_err(io::Error::other)?;
        for file in files {
            let name = file.strip_prefix(&root).map_err(io::Error::other)?.to_string_lossy().replace('\\', "/");
            writeln!(code, "({name:?}, include_bytes!({file:?})),").map_err(io::Error::other)?;
        }
        code.push_str("];\n");
        println!("cargo::rerun-if-changed={}", root.join("src").display());
    }
    fs::write(Path::new(&env::var_os("OUT_DIR").expect("Cargo sets it")).join("embedded.rs"), code)
}

fn collect(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        match entry?.path() {
            path if path.is_dir() => collect(&path, files)?,
            path => files.push(path),
        }
    }
    Ok(())
}
