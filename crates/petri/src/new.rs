//! `petri new`

use std::path::{Path, PathBuf};

use clap::Args;
use petri_compiler::Target as Computer;
use petri_harness::Result;

use crate::options::machine_name;
use crate::source::refused;
use crate::terminal::note;

#[derive(Args, Debug)]
pub struct New {
    /// The folder to make, or to update [default with --update: this one]
    #[arg(value_name = "DIR", required_unless_present = "update")]
    folder: Option<PathBuf>,
    /// The machine that the game is for
    #[arg(long, ignore_case = true, value_parser = machine_name(), required_unless_present = "update")]
    machine: Option<Computer>,
    /// Replace a project's copy of petri-guest by this version's
    #[arg(long, conflicts_with = "machine")]
    update: bool,
}

impl New {
    pub fn execute(&self) -> Result<()> {
        let folder = self.folder.as_deref().unwrap_or(Path::new("."));
        match self.machine {
            Some(machine) => {
                petri_compiler::new_project(folder, machine).map_err(refused)?;
                note(format!(
                    "Made {}. In it, `cargo run` plays the game and `petri test` checks its frames.",
                    folder.display()
                ));
            }
            None => {
                let backup = petri_compiler::update_project(folder).map_err(refused)?;
                note(format!("Updated petri-guest. The old copy is in {}.", backup.display()));
            }
        }
        Ok(())
    }
}
