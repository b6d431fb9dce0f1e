//! The file and folder calls of GEMDOS, on a host folder.
//!
//! A file that is open for writing is locked, so that machines which share the folder can take turns.

use std::collections::VecDeque;
use std::fs::{self, File, Metadata, OpenOptions, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::error::GemdosError;
use super::folder::Folder;
use super::protocol::{FILE_HANDLES, FIRST_FILE_HANDLE};
use super::{names, time};

/// The disk is full once a run has written this much, or made this many files and folders.
const WRITE_LIMIT: u32 = 64 << 20;
const CREATE_LIMIT: u32 = 4096;
/// How many searches can be under way, as in a walk through nested folders.
const SEARCH_LIMIT: usize = 32;
/// How long, in all, a run waits for other processes to close files.
const PATIENCE: Duration = Duration::from_secs(10);
const LOCK_POLL: Duration = Duration::from_millis(2);
const SECTOR_BYTES: u32 = 512;
const CLUSTER_SECTORS: u32 = 4;

const READ_ONLY: u8 = 0x01;
const VOLUME_LABEL: u8 = 0x08;
const FOLDER: u8 = 0x10;

/// A search's record: 21 bytes of our own, then attributes, time, date, length and name.
pub const SEARCH_RECORD_BYTES: u32 = 44;
const SEARCH_RESULT: usize = 21;

type Result<T> = std::result::Result<T, GemdosError>;

struct OpenFile {
    file: File,
    path: PathBuf,
    writable: bool,
}

struct Search {
    id: u32,
    remaining: VecDeque<(String, PathBuf)>,
}

pub struct Drive {
    folder: Folder,
    files: [Option<OpenFile>; FILE_HANDLES as usize],
    searches: VecDeque<Search>,
    searches_started: u32,
    written: u32,
    created: u32,
    patience: Duration,
}

impl Drive {
    pub fn new(root: Option<&Path>) -> Self {
        Self {
            folder: Folder::new(root),
            files: [const { None }; _],
            searches: VecDeque::new(),
            searches_started: 0,
            written: 0,
            created: 0,
            patience: PATIENCE,
        }
    }

    pub fn create(&mut self, path: &str, attributes: u8) -> Result<u32> {
        if attributes & (VOLUME_LABEL | FOLDER) != 0 {
            return Err(GemdosError::AccessDenied);
        }
        let (path, slot) = (self.folder.locate(path)?, self.free_slot()?);
        if !path.exists() {
            self.allow_new_entry(&path)?;
        }
        let file = self.open_locked(&path, true)?;
        file.set_len(0)?;
        Ok(self.keep(slot, OpenFile { file, path, writable: true }))
    }

    /// Modes 1 and 2 write. As under TOS, every mode reads.
    pub fn open(&mut self, path: &str, mode: u8) -> Result<u32> {
        let (path, slot) = (self.existing_file(path)?, self.free_slot()?);
        let writable = mode & 3 != 0;
        let file = if writable { self.open_locked(&path, false)? } else { File::open(&path)? };
        Ok(self.keep(slot, OpenFile { file, path, writable }))
    }

    pub fn duplicate(&mut self, handle: u32) -> Result<u32> {
        let slot = self.free_slot()?;
        let OpenFile { file, path, writable } = self.file(handle)?;
        let copy = OpenFile { file: file.try_clone()?, path: path.clone(), writable: *writable };
        Ok(self.keep(slot, copy))
    }

    pub fn close(&mut self, handle: u32) -> Result<()> {
        self.file(handle)?;
        self.files[(handle - u32::from(FIRST_FILE_HANDLE)) as usize] = None;
        Ok(())
    }

    pub fn read(&mut self, handle: u32, mut buffer: &mut [u8]) -> Result<u32> {
        Ok(io::copy(&mut (&self.file(handle)?.file).take(buffer.len() as u64), &mut buffer)? as u32)
    }

    /// A full disk shows as a short count.
    pub fn write(&mut self, handle: u32, bytes: &[u8]) -> Result<u32> {
        let bytes = &bytes[..bytes.len().min((WRITE_LIMIT - self.written) as usize)];
        let open = self.file(handle)?;
        if !open.writable {
            return Err(GemdosError::AccessDenied);
        }
        let count = open.file.write(bytes).unwrap_or(0) as u32;
        self.written += count;
        Ok(count)
    }

    /// Modes 0, 1 and 2 count from the start, the present place and the end. No place is outside the file.
    pub fn seek(&mut self, handle: u32, offset: i32, mode: u32) -> Result<u32> {
        let file = &mut self.file(handle)?.file;
        let length = file.metadata()?.len().min(i32::MAX as u64);
        let origin = *[0, file.stream_position()?, length].get(mode as usize).ok_or(GemdosError::InvalidFunction)?;
        let place = origin.checked_add_signed(offset.into()).filter(|&place| place <= length);
        Ok(file.seek(SeekFrom::Start(place.ok_or(GemdosError::Range)?))? as u32)
    }

    pub fn modified(&mut self, handle: u32) -> Result<SystemTime> {
        Ok(self.file(handle)?.file.metadata()?.modified()?)
    }

    pub fn set_modified(&mut self, handle: u32, time: SystemTime) -> Result<()> {
        Ok(self.file(handle)?.file.set_modified(time)?)
    }

    /// Of the attributes, only "read only" can be changed.
    pub fn attributes(&mut self, path: &str, new: Option<u8>) -> Result<u32> {
        let path = self.folder.locate(path)?;
        if let Some(new) = new.filter(|_| path.is_file()) {
            set_read_only(&path, new & READ_ONLY != 0)?;
        }
        Ok(attributes_of(&path.metadata()?).into())
    }

    pub fn delete(&mut self, path: &str) -> Result<()> {
        let path = self.existing_file(path)?;
        allow_change_of_entry(&path)?;
        let lock = File::open(&path)?;
        let is_ours = self.is_open_for_writing(&path);
        if is_read_only(&path) || !is_ours && matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(GemdosError::AccessDenied);
        }
        Ok(fs::remove_file(path)?)
    }

    /// As under TOS, the new name must be free.
    pub fn rename(&mut self, old: &str, new: &str) -> Result<()> {
        let (old, new) = (self.folder.locate(old)?, self.folder.locate(new)?);
        old.metadata()?;
        if new.exists() {
            return Err(GemdosError::AccessDenied);
        }
        allow_change_of_entry(&old)?;
        allow_change_of_entry(&new)?;
        Ok(fs::rename(old, new)?)
    }

    pub fn create_folder(&mut self, path: &str) -> Result<()> {
        let path = self.folder.locate(path)?;
        self.allow_new_entry(&path)?;
        Ok(fs::create_dir(path)?)
    }

    pub fn delete_folder(&mut self, path: &str) -> Result<()> {
        let path = self.folder.locate(path).ok().filter(|path| path.is_dir()).ok_or(GemdosError::PathNotFound)?;
        allow_change_of_entry(&path)?;
        Ok(fs::remove_dir(path)?)
    }

    pub fn change_folder(&mut self, path: &str) -> Result<()> {
        self.folder.change(path)
    }

    pub fn current_folder(&self) -> String {
        self.folder.current()
    }

    /// Free clusters, all clusters, bytes in a sector and sectors in a cluster.
    pub fn space(&self) -> [u32; 4] {
        let clusters = |bytes| bytes / (SECTOR_BYTES * CLUSTER_SECTORS);
        [clusters(WRITE_LIMIT - self.written), clusters(WRITE_LIMIT), SECTOR_BYTES, CLUSTER_SECTORS]
    }

    /// Notes a new search in its record. Returns how many entries it had to look at.
    pub fn start_search(&mut self, pattern: &str, attributes: u8, record: &mut [u8]) -> Result<usize> {
        let (folder, pattern) = pattern.split_at(pattern.rfind(['\\', '/', ':']).map_or(0, |end| end + 1));
        let mut remaining = VecDeque::from(self.folder.list(folder)?);
        let looked_at = remaining.len();
        remaining.retain(|(name, path)| {
            attributes != VOLUME_LABEL && names::matches(pattern, name) && (attributes & FOLDER != 0 || path.is_file())
        });
        self.searches_started = self.searches_started.wrapping_add(1);
        record[..4].copy_from_slice(&self.searches_started.to_be_bytes());
        if remaining.is_empty() {
            return Err(GemdosError::FileNotFound);
        }
        self.searches.retain(|search| !search.remaining.is_empty());
        self.searches.truncate(SEARCH_LIMIT - 1);
        self.searches.push_front(Search { id: self.searches_started, remaining });
        Ok(looked_at)
    }

    /// Puts a search's next entry into its record.
    pub fn continue_search(&mut self, record: &mut [u8]) -> Result<()> {
        let search = self.searches.iter_mut().find(|search| record.starts_with(&search.id.to_be_bytes()));
        let remaining = &mut search.ok_or(GemdosError::NoMoreFiles)?.remaining;
        let mut entries = std::iter::from_fn(|| remaining.pop_front());
        let entry = entries.find_map(|(name, path)| Some((name, path.metadata().ok()?)));
        let (name, metadata) = entry.ok_or(GemdosError::NoMoreFiles)?;
        let modified = time::pack(metadata.modified()?).rotate_left(16);
        let length = if metadata.is_dir() { 0 } else { metadata.len().min(i32::MAX as u64) as u32 };
        let result = [&[attributes_of(&metadata)][..], &modified.to_be_bytes(), &length.to_be_bytes(), name.as_bytes()];
        record[SEARCH_RESULT..].fill(0);
        Ok((&mut record[SEARCH_RESULT..]).write_all(&result.concat())?)
    }

    fn existing_file(&self, path: &str) -> Result<PathBuf> {
        Some(self.folder.locate(path)?).filter(|path| path.is_file()).ok_or(GemdosError::FileNotFound)
    }

    fn file(&mut self, handle: u32) -> Result<&mut OpenFile> {
        let slot = self.files.get_mut(handle.wrapping_sub(FIRST_FILE_HANDLE.into()) as usize);
        slot.and_then(Option::as_mut).ok_or(GemdosError::BadHandle)
    }

    fn free_slot(&self) -> Result<usize> {
        self.files.iter().position(Option::is_none).ok_or(GemdosError::NoHandles)
    }

    fn keep(&mut self, slot: usize, file: OpenFile) -> u32 {
        self.files[slot] = Some(file);
        slot as u32 + u32::from(FIRST_FILE_HANDLE)
    }

    fn is_open_for_writing(&self, path: &Path) -> bool {
        self.files.iter().flatten().any(|open| open.writable && open.path == path)
    }

    fn allow_new_entry(&mut self, path: &Path) -> Result<()> {
        self.created = self.created.saturating_add(1);
        if self.created > CREATE_LIMIT { Err(GemdosError::AccessDenied) } else { allow_change_of_entry(path) }
    }

    /// Opens a file for writing, once no other process has it so.
    fn open_locked(&mut self, path: &Path, create: bool) -> Result<File> {
        if is_read_only(path) {
            return Err(GemdosError::AccessDenied);
        }
        loop {
            let file = OpenOptions::new().read(true).write(true).create(create).open(path)?;
            let is_taken = !self.is_open_for_writing(path) && matches!(file.try_lock(), Err(TryLockError::WouldBlock));
            // The process that had the file may have deleted it.
            if !is_taken && path.exists() {
                return Ok(file);
            }
            self.patience = self.patience.checked_sub(LOCK_POLL).ok_or(GemdosError::AccessDenied)?;
            std::thread::sleep(LOCK_POLL);
        }
    }
}

fn attributes_of(metadata: &Metadata) -> u8 {
    if metadata.is_dir() { FOLDER } else { READ_ONLY * u8::from(metadata.permissions().readonly()) }
}

fn is_read_only(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| metadata.permissions().readonly())
}

/// A read-only folder is so for the superuser too. On Windows, the flag means something else for folders.
fn allow_change_of_entry(path: &Path) -> Result<()> {
    if cfg!(unix) && path.parent().is_some_and(is_read_only) { Err(GemdosError::AccessDenied) } else { Ok(()) }
}

fn set_read_only(path: &Path, read_only: bool) -> io::Result<()> {
    let mut permissions = path.metadata()?.permissions();
    #[cfg(unix)]
    {
        // Only the owner gets the right to write back.
        use std::os::unix::fs::PermissionsExt;
        permissions.set_mode(if read_only { permissions.mode() & !0o222 } else { permissions.mode() | 0o200 });
    }
    #[cfg(not(unix))]
    permissions.set_readonly(read_only);
    fs::set_permissions(path, permissions)
}
