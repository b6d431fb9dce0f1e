//! `make images`, and the lints that need Petri's sysroot.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use petri_compiler::Target;
use petri_images::{BUILT_WITH, IMAGES, committed, rustc_version};

/// Rebuilds the firmware and game images.
#[derive(Parser)]
struct Arguments {
    /// Builds only the images whose names contain one of these.
    names: Vec<String>,
    /// Writes them here instead of over the committed ones.
    #[arg(long)]
    out: Option<PathBuf>,
    /// Instead of building, runs `cargo clippy` for the ST with these arguments.
    #[arg(long, num_args = 0.., allow_hyphen_values = true)]
    clippy_st: Option<Vec<String>>,
    /// The same for the C64.
    #[arg(long, num_args = 0.., allow_hyphen_values = true)]
    clippy_c64: Option<Vec<String>>,
}

fn main() -> Result<()> {
    let Arguments { names, out, clippy_st, clippy_c64 } = Arguments::parse();
    if let Some((target, arguments)) = clippy_st.map(|st| (Target::St, st)).or(clippy_c64.map(|c64| (Target::C64, c64)))
    {
        let mut clippy = petri_compiler::stages::cargo("clippy", target)?;
        ensure!(
            clippy.args(arguments).args(["--", "-D", "warnings"]).status()?.success(),
            "clippy failed for the {target}"
        );
        return Ok(());
    }
    let folder = out.unwrap_or_else(committed);
    fs::create_dir_all(&folder)?;
    for (name, recipe) in
        IMAGES.iter().filter(|(name, _)| names.is_empty() || names.iter().any(|part| name.contains(part)))
    {
        let image = recipe.build().with_context(|| format!("building {name}"))?;
        println!("{name}: {} bytes", image.len());
        // An unchanged file keeps its date, so that Cargo does not rebuild what embeds it.
        if fs::read(folder.join(name)).ok().as_ref() != Some(&image) {
            fs::write(folder.join(name), image)?;
        }
    }
    Ok(fs::write(folder.join(BUILT_WITH), rustc_version()?)?)
}
