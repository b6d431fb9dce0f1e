//! Embeds the guest-side sources and the templates, so that an installed `petri` needs no checkout.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// Each constant with its folder, and what it takes from there.
const EMBEDDED: [(&str, &str, &[&str]); 3] = [
    ("GUEST", "../guests/petri-guest", &["Cargo.toml", "src", "features/Cargo.toml", "features/src"]),
    ("RUNTIME", "runtime", &["src"]),
    ("TEMPLATES", "templates", &[""]),
];

fn main() -> io::Result<()> {
    let mut code = String::new();
    for (constant, folder, parts) in EMBEDDED {
        let (root, mut files) =
            (Path::new(&env::var_os("CARGO_MANIFEST_DIR").expect("Cargo sets it")).join(folder), Vec::new());
        for part in parts.iter().map(|part| root.join(part)) {
            println!("cargo::rerun-if-changed={}", part.display());
            collect(part, &mut files)?;
        }
        files.sort();
        writeln!(code, "pub const {constant}: Files = &[").map_err(io::Error::other)?;
        for file in files {
            let name = file.strip_prefix(&root).map_err(io::Error::other)?.to_string_lossy().replace('\\', "/");
            writeln!(code, "({name:?}, include_bytes!({file:?})),").map_err(io::Error::other)?;
        }
        code.push_str("];\n");
    }
    fs::write(Path::new(&env::var_os("OUT_DIR").expect("Cargo sets it")).join("embedded.rs"), code)
}

fn collect(path: PathBuf, files: &mut Vec<PathBuf>) -> io::Result<()> {
    if path.is_dir() {
        return fs::read_dir(path)?.try_for_each(|entry| collect(entry?.path(), files));
    }
    files.push(path);
    Ok(())
}
