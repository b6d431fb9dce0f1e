//! The user's ROMs for the C64: named one by one, or found in a folder.

use std::path::{Path, PathBuf};

use petri_c64::{LoadError, Roms};

use crate::{Error, Options, Result, files};

const MAX_ROM_BYTES: u64 = 64 << 10;
/// VICE keeps its ROMs in these, beneath its `data`.
const SUBFOLDERS: [&str; 2] = ["c64", "drives"];

struct Socket {
    /// What the name of its file may contain, the most usual version first.
    names: &'static [&'static str],
    bytes: u64,
    fit: fn(&mut Roms, Vec<u8>) -> std::result::Result<(), LoadError>,
}

const SOCKETS: [Socket; 4] = [
    Socket { names: &["901227-03", "901227", "kernal", "kernel"], bytes: 8 << 10, fit: Roms::set_kernal },
    Socket { names: &["901226", "basic"], bytes: 8 << 10, fit: Roms::set_basic },
    Socket { names: &["901225", "char"], bytes: 4 << 10, fit: Roms::set_characters },
    Socket { names: &["251968-03", "251968", "1541"], bytes: 16 << 10, fit: Roms::set_drive },
];

impl Socket {
    /// A file of the wrong size is taken only if there is no other, so that it is refused by name.
    fn choose(&self, files: &[PathBuf]) -> Option<PathBuf> {
        let rank = |path: &PathBuf| {
            let name = path.file_name()?.to_string_lossy().to_lowercase();
            let usual = self.names.iter().position(|part| name.contains(part))?;
            Some((path.metadata().ok().filter(|it| it.is_file())?.len() != self.bytes, usual, name.len()))
        };
        files.iter().filter_map(|path| Some((rank(path)?, path))).min().map(|(_, path)| path.clone())
    }
}

fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = folder.read_dir().map_err(|error| Error::cannot_read(folder, error))?;
    Ok(entries.flatten().map(|entry| entry.path()).collect())
}

/// The file for each socket.
fn find(folder: &Path) -> Result<[Option<PathBuf>; 4]> {
    let mut files = list(folder)?;
    let is_subfolder = |path: &&PathBuf| {
        path.is_dir() && SUBFOLDERS.iter().any(|name| path.file_name().is_some_and(|it| it.eq_ignore_ascii_case(name)))
    };
    files.extend(files.iter().filter(is_subfolder).map(|path| list(path)).collect::<Result<Vec<_>>>()?.concat());
    let found = SOCKETS.map(|socket| socket.choose(&files));
    if found.iter().all(Option::is_none) {
        return Err(Error::in_file(folder, "it has no ROM: no file has kernal, basic, char or 1541 in its name"));
    }
    Ok(found)
}

/// A ROM that is named goes before the folder's.
pub fn read(options: &Options) -> Result<Roms> {
    let mut paths = options.roms.as_deref().map(find).transpose()?.unwrap_or_default();
    for (path, named) in paths.iter_mut().zip([&options.kernal, &options.basic, &options.chargen, &options.drive_rom]) {
        *path = named.clone().or(path.take());
    }
    match &paths {
        [Some(kernal), None, ..] => return Err(Error::in_file(kernal, "a KERNAL needs its BASIC ROM; give --basic")),
        [None, Some(basic), ..] => return Err(Error::in_file(basic, "a BASIC ROM needs its KERNAL; give --kernal")),
        _ => {}
    }
    let mut roms = Roms::default();
    for (path, socket) in paths.iter().zip(SOCKETS).filter_map(|(path, socket)| Some((path.as_ref()?, socket))) {
        (socket.fit)(&mut roms, files::read(path, MAX_ROM_BYTES)?).map_err(|error| Error::in_file(path, error))?;
    }
    Ok(roms)
}
