//! Finding the program on a disk or tape.

use std::fmt;

use petri_media::{Block, Disk, FileKind, FileName, Tape};

use crate::dos::Volume;
use crate::error::LoadError;

/// Where a program was loaded from, which stays in the drive.
#[derive(Clone)]
pub struct Source {
    pub volume: Volume,
    pub name: FileName,
    /// The file's first and last.
    pub blocks: Option<[Block; 2]>,
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Source").field("name", &self.name).finish_non_exhaustive()
    }
}

/// Which of the files to start. A name that is spelt out goes before one that only fits as a pattern.
fn choose(files: &[(&FileName, FileKind, usize)], wanted: Option<&str>) -> Result<usize, LoadError> {
    let first = |fits: &dyn Fn(&FileName) -> bool| {
        files.iter().position(|(name, kind, _)| *kind == FileKind::Program && fits(name))
    };
    let spelt = wanted.and_then(|wanted| first(&|name| name.to_string().eq_ignore_ascii_case(wanted)));
    spelt.or_else(|| first(&|name| name.matches_text(wanted.unwrap_or("*")))).ok_or_else(|| {
        let line = |(name, kind, blocks): &(&FileName, FileKind, usize)| {
            format!("{blocks:5} {:18} {}", format!("\"{name}\""), kind.abbreviation())
        };
        let lines: Vec<String> = files.iter().map(line).collect();
        let directory = if lines.is_empty() { "      empty".to_owned() } else { lines.join("\n") };
        LoadError::NoSuchProgram { name: wanted.map(str::to_owned), directory }
    })
}

impl Source {
    /// What may be wrong with it, though it can be run.
    pub fn doubt(&self) -> Option<String> {
        let Volume::Tape(Tape { missing_bytes: missing @ 1.., .. }) = &self.volume else { return None };
        Some(format!("the tape ends {missing} bytes early: it is cut short, or its last end address is wrong"))
    }

    /// This and the next give the program's bytes too.
    pub fn on_disk(disk: Disk, wanted: Option<&str>) -> Result<(Self, Vec<u8>), LoadError> {
        // A directory that is decorated may run in a circle after its last real file.
        let entries: Vec<_> = disk.entries().flatten().filter(|entry| entry.is_closed).collect();
        let files: Vec<_> = entries.iter().map(|entry| (&entry.name, entry.kind, entry.blocks.into())).collect();
        let entry =
            &entries[choose(&files, wanted).map_err(|error| disk.files().map_or_else(LoadError::from, |_| error))?];
        let bytes =
            disk.read_file(entry).map_err(|cause| LoadError::DamagedFile { name: entry.name.to_string(), cause })?;
        let blocks = disk.chain(entry.first_block).flatten().last().map(|(last, _)| [entry.first_block, last]);
        Ok((Self { volume: Volume::of_disk(disk), name: entry.name.clone(), blocks }, bytes))
    }

    pub fn on_tape(tape: Tape, wanted: Option<&str>) -> Result<(Self, Vec<u8>), LoadError> {
        let files: Vec<_> =
            tape.files.iter().map(|file| (&file.name, file.kind, file.bytes.len().div_ceil(254))).collect();
        let file = tape.files[choose(&files, wanted)?].clone();
        Ok((Self { volume: Volume::Tape(tape), name: file.name, blocks: None }, file.bytes.to_vec()))
    }
}
