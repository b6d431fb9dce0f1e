//! A folder of the host as storage: the only way from a guest's path to a host's.
//!
//! Every name must be plain, and a symbolic link counts only if it leads to something inside the root. Only files and
//! folders are visible, as a pipe or a device could block the host. A claimed file is locked, so that machines which
//! share the folder can take turns.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use super::{ENTRY_LIMIT, Entry, Path, Refusal, Result, Storage, is_plain};

/// How long, in all, a run waits for other processes to release files. A save holds one for some frames.
const PATIENCE: Duration = Duration::from_secs(10);
/// A small part of a frame, so that a turn is not missed.
const LOCK_POLL: Duration = Duration::from_millis(2);

/// The files in and below a folder.
#[derive(Debug)]
pub struct Folder {
    /// Without links.
    root: PathBuf,
    claimed: BTreeMap<PathBuf, File>,
    patience: Duration,
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Self::NotFound,
            _ => Self::Denied,
        }
    }
}

impl Folder {
    /// The folder must exist.
    pub fn open(root: &std::path::Path) -> io::Result<Self> {
        Ok(Self { root: root.canonicalize()?, claimed: BTreeMap::new(), patience: PATIENCE })
    }

    /// The host's path for something visible, or for a name that is free.
    fn locate(&self, path: Path) -> Result<PathBuf> {
        path.iter().try_fold(self.root.clone(), |folder, name| {
            let path = folder.join(name);
            let is_visible = |target: PathBuf| target.starts_with(&self.root) && (target.is_file() || target.is_dir());
            let is_allowed =
                is_plain(name) && (path.symlink_metadata().is_err() || path.canonicalize().is_ok_and(is_visible));
            if is_allowed { Ok(path) } else { Err(Refusal::Denied) }
        })
    }

    /// The same for an entry that is to come or go. A read-only folder is so for the superuser too; on Windows, the flag
    /// means something else for folders.
    fn locate_to_change(&self, path: Path) -> Result<PathBuf> {
        let located = self.locate(path)?;
        let is_refused = path.is_empty() || cfg!(unix) && located.parent().is_some_and(is_read_only);
        if is_refused { Err(Refusal::Denied) } else { Ok(located) }
    }

    /// Opens a file for writing, once no other process has it so.
    fn lock(&mut self, file: Path, create: bool) -> Result<&mut File> {
        let path = self.locate(file)?;
        if create && !path.exists() {
            self.claimed.remove(&self.locate_to_change(file)?);
        }
        while !self.claimed.contains_key(&path) {
            if is_read_only(&path) {
                return Err(Refusal::Denied);
            }
            let file = File::options().read(true).write(true).create(create).open(&path)?;
            // The process that had the file may have deleted it.
            if !matches!(file.try_lock(), Err(TryLockError::WouldBlock)) && path.exists() {
                self.claimed.insert(path.clone(), file);
            } else {
                self.patience = self.patience.checked_sub(LOCK_POLL).ok_or(Refusal::Denied)?;
                std::thread::sleep(LOCK_POLL);
            }
        }
        self.claimed.get_mut(&path).ok_or(Refusal::Denied)
    }
}

fn is_read_only(path: &std::path::Path) -> bool {
    path.metadata().is_ok_and(|metadata| metadata.permissions().readonly())
}

/// Guests take lengths for signed.
fn length_of(metadata: &fs::Metadata) -> u32 {
    if metadata.is_dir() { 0 } else { metadata.len().min(i32::MAX as u64) as u32 }
}

fn read_from(mut file: &File, offset: u32, count: u32) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(offset.into()))?;
    file.take(count.into()).read_to_end(&mut bytes)?;
    Ok(bytes)
}

impl Storage for Folder {
    fn list(&mut self, folder: Path) -> Result<Vec<String>> {
        let entries = fs::read_dir(self.locate(folder)?)?.flatten().take(ENTRY_LIMIT);
        let mut names: Vec<_> =
            entries.filter_map(|entry| entry.file_name().into_string().ok()).filter(|name| is_plain(name)).collect();
        names.sort();
        Ok(names)
    }

    fn describe(&mut self, path: Path) -> Result<Entry> {
        let metadata = self.locate(path)?.metadata()?;
        let modified = metadata.modified()?.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs() as i64;
        let (is_folder, length) = (metadata.is_dir(), length_of(&metadata));
        Ok(Entry { is_folder, read_only: !is_folder && metadata.permissions().readonly(), length, modified })
    }

    fn read(&mut self, file: Path, offset: u32, count: u32) -> Result<Vec<u8>> {
        let path = self.locate(file)?;
        // On Windows, a lock keeps out our own other handles too.
        match self.claimed.get(&path) {
            Some(file) => read_from(file, offset, count),
            None => read_from(&File::open(path)?, offset, count),
        }
    }

    fn claim(&mut self, file: Path, afresh: bool) -> Result<u32> {
        let file = self.lock(file, afresh)?;
        if afresh {
            file.set_len(0)?;
        }
        Ok(length_of(&file.metadata()?))
    }

    fn write(&mut self, file: Path, length: u32, offset: u32, bytes: &[u8]) -> Result<u32> {
        let file = self.lock(file, true)?;
        if length_of(&file.metadata()?) > length {
            file.set_len(length.into())?;
        }
        file.seek(SeekFrom::Start(offset.into()))?;
        Ok(file.write(bytes).unwrap_or(0) as u32)
    }

    fn release(&mut self, file: Path) {
        self.claimed.remove(&file.iter().fold(self.root.clone(), |path, name| path.join(name)));
    }

    fn make_folder(&mut self, folder: Path) -> Result<()> {
        Ok(fs::create_dir(self.locate_to_change(folder)?)?)
    }

    fn remove(&mut self, path: Path) -> Result<()> {
        let path = self.locate_to_change(path)?;
        if path.is_dir() {
            return Ok(fs::remove_dir(path)?);
        }
        // The lock lasts until the file is gone, so that no other process takes it in between.
        let (file, is_ours) = (File::open(&path)?, self.claimed.contains_key(&path));
        if is_read_only(&path) || !is_ours && matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(Refusal::Denied);
        }
        fs::remove_file(&path)?;
        self.claimed.remove(&path);
        Ok(())
    }

    fn rename(&mut self, old: Path, new: Path) -> Result<()> {
        let (old, new) = (self.locate_to_change(old)?, self.locate_to_change(new)?);
        old.metadata()?;
        if new.exists() {
            return Err(Refusal::Denied);
        }
        fs::rename(&old, &new)?;
        if let Some(file) = self.claimed.remove(&old) {
            self.claimed.insert(new, file);
        }
        Ok(())
    }

    fn set_read_only(&mut self, file: Path, read_only: bool) -> Result<()> {
        let path = self.locate(file)?;
        let mut permissions = path.metadata()?.permissions();
        #[cfg(unix)]
        {
            // Only the owner gets the right to write back.
            use std::os::unix::fs::PermissionsExt;
            permissions.set_mode(if read_only { permissions.mode() & !0o222 } else { permissions.mode() | 0o200 });
        }
        #[cfg(not(unix))]
        permissions.set_readonly(read_only);
        Ok(fs::set_permissions(path, permissions)?)
    }

    fn set_modified(&mut self, file: Path, modified: i64) -> Result<()> {
        let time = SystemTime::UNIX_EPOCH + Duration::from_secs(modified.max(0) as u64);
        let path = self.locate(file)?;
        match self.claimed.get(&path) {
            Some(file) => Ok(file.set_modified(time)?),
            None => Ok(File::open(path)?.set_modified(time)?),
        }
    }
}
