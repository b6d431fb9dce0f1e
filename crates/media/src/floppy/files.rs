//! The files on a floppy, through `fatfs`. Paths have `/` between their names, which match in any case.

use std::borrow::Cow;
use std::io::{self, Read, Seek, SeekFrom, Write};

use fatfs::{Date, DateTime, FileAttributes, FileSystem, FsOptions, Time, TimeProvider};

use super::{Floppy, FloppyError, PARAMETERS, SECTOR_BYTES};
use crate::little_endian;

/// Filling a whole disk takes a twentieth of these. More means that a damaged table leads round in a circle.
const MOST_ACCESSES: u32 = 400_000;
/// More than the largest root folder holds.
const MOST_ENTRIES: usize = 1024;

type Result<T> = std::result::Result<T, FloppyError>;

/// A file or folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FloppyEntry {
    pub name: String,
    pub is_folder: bool,
    pub read_only: bool,
    pub length: u32,
    /// The date and time, packed as GEMDOS does, with the date in the upper word.
    pub modified: u32,
}

/// Noon on 1 January 1989, so that the same files make the same disk.
#[derive(Debug)]
struct FixedTime;

impl TimeProvider for FixedTime {
    fn get_current_date(&self) -> Date {
        Date { year: 1989, month: 1, day: 1 }
    }

    fn get_current_date_time(&self) -> DateTime {
        DateTime { date: self.get_current_date(), time: Time { hour: 12, min: 0, sec: 0, millis: 0 } }
    }
}

/// A disk as `fatfs` wants it. That takes only a PC's boot sector, so it is shown one, and cannot write the real one.
struct Volume<'a> {
    boot: [u8; SECTOR_BYTES],
    bytes: Cow<'a, [u8]>,
    position: usize,
    accesses: u32,
}

impl<'a> Volume<'a> {
    fn new(bytes: &'a [u8]) -> Result<Self> {
        let mut boot = [0; SECTOR_BYTES];
        boot[PARAMETERS].copy_from_slice(&bytes[PARAMETERS]);
        boot[SECTOR_BYTES - 2..].copy_from_slice(&[0x55, 0xAA]);
        // TOS ignores the count of tables, and so do some formatters.
        boot[16] = if boot[16] == 1 { 1 } else { 2 };
        let field = |at: usize| little_endian(&boot[at..at + 2]);
        let has_room = field(14) + usize::from(boot[16]) * field(22) + field(17).div_ceil(16) < field(19);
        let is_sound =
            field(11) == SECTOR_BYTES && has_room && field(22) > 0 && field(19) <= 2 * bytes.len() / SECTOR_BYTES;
        is_sound.then_some(Self { boot, bytes: bytes.into(), position: 0, accesses: 0 }).ok_or(FloppyError::FileSystem)
    }

    /// Moves on by up to so many bytes within a sector, and tells which they are.
    fn advance(&mut self, count: usize) -> io::Result<std::ops::Range<usize>> {
        self.accesses += 1;
        if self.accesses > MOST_ACCESSES || self.position >= self.bytes.len() {
            return Err(io::ErrorKind::InvalidData.into());
        }
        let start = self.position;
        self.position += count.min(SECTOR_BYTES - start % SECTOR_BYTES);
        Ok(start..self.position)
    }
}

impl Read for Volume<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let span = self.advance(buffer.len())?;
        (&if span.start < SECTOR_BYTES { &self.boot[..] } else { &self.bytes }[span]).read(buffer)
    }
}

impl Write for Volume<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let span = self.advance(bytes.len())?;
        if span.start >= SECTOR_BYTES {
            self.bytes.to_mut()[span.clone()].copy_from_slice(&bytes[..span.len()]);
        }
        Ok(span.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for Volume<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => offset,
            SeekFrom::Current(offset) => (self.position as u64).saturating_add_signed(offset),
            SeekFrom::End(offset) => (self.bytes.len() as u64).saturating_add_signed(offset),
        };
        self.position = position.try_into().unwrap_or(usize::MAX);
        Ok(position)
    }
}

fn mounted<T>(volume: &mut Volume, work: impl FnOnce(&FileSystem<&mut Volume>) -> io::Result<T>) -> Result<T> {
    let system =
        FileSystem::new(volume, FsOptions::new().time_provider(&FixedTime)).or(Err(FloppyError::FileSystem))?;
    work(&system).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => FloppyError::NotFound,
        io::ErrorKind::AlreadyExists => FloppyError::Name,
        io::ErrorKind::Other | io::ErrorKind::WriteZero => FloppyError::Full,
        _ => FloppyError::FileSystem,
    })
}

/// `fatfs` would give any other name a short form of its own, under which it is not found again.
fn check_name(path: &str) -> Result<()> {
    let name = path.rsplit('/').next().unwrap_or_default();
    let (stem, extension) = name.split_once('.').unwrap_or((name, ""));
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "!#$%&'()-@^_`{}~".contains(c);
    let fits = (1..=8).contains(&stem.len()) && extension.len() <= 3 && !name.ends_with('.');
    if fits && stem.chars().chain(extension.chars()).all(is_allowed) { Ok(()) } else { Err(FloppyError::Name) }
}

impl Floppy {
    fn look<T>(&self, work: impl FnOnce(&FileSystem<&mut Volume>) -> io::Result<T>) -> Result<T> {
        mounted(&mut Volume::new(&self.bytes)?, work)
    }

    /// A change that fails leaves the disk as it was.
    fn change<T>(&mut self, work: impl FnOnce(&FileSystem<&mut Volume>) -> io::Result<T>) -> Result<T> {
        let mut volume = Volume::new(&self.bytes)?;
        let result = mounted(&mut volume, work)?;
        self.bytes = volume.bytes.into_owned();
        Ok(result)
    }

    /// The entries of a folder, in the disk's order. The root's path is empty.
    pub fn list(&self, folder: &str) -> Result<Vec<FloppyEntry>> {
        self.look(|system| {
            let folder = if folder.is_empty() { system.root_dir() } else { system.root_dir().open_dir(folder)? };
            let mut entries = Vec::new();
            for entry in folder.iter().take(MOST_ENTRIES) {
                let entry = entry?;
                let DateTime { date, time } = entry.modified();
                let fields = [(date.month, 4), (date.day, 5), (time.hour, 5), (time.min, 6), (time.sec / 2, 5)];
                let append = |packed: u32, (field, bits): (u16, u32)| packed << bits | u32::from(field);
                entries.push(FloppyEntry {
                    name: entry.short_file_name_as_bytes().iter().map(|&byte| char::from(byte)).collect(),
                    is_folder: entry.is_dir(),
                    read_only: entry.attributes().contains(FileAttributes::READ_ONLY),
                    length: entry.len() as u32,
                    modified: fields.into_iter().fold(u32::from(date.year) - 1980, append),
                });
            }
            entries.retain(|entry| !entry.name.starts_with('.'));
            Ok(entries)
        })
    }

    /// Up to `count` bytes of a file.
    pub fn read_file(&self, path: &str, offset: u32, count: u32) -> Result<Vec<u8>> {
        self.look(|system| {
            let (mut file, mut bytes) = (system.root_dir().open_file(path)?, Vec::new());
            file.seek(SeekFrom::Start((offset as usize).min(self.bytes.len()) as u64))?;
            file.take((count as usize).min(self.bytes.len()) as u64).read_to_end(&mut bytes)?;
            Ok(bytes)
        })
    }

    /// Makes or replaces a file, with the folders that lead to it.
    pub fn add_file(&mut self, path: &str, contents: &[u8]) -> Result<()> {
        path.split('/').try_for_each(check_name)?;
        self.change(|system| {
            path.match_indices('/').try_for_each(|(end, _)| system.root_dir().create_dir(&path[..end]).map(drop))?;
            let mut file = system.root_dir().create_file(path)?;
            file.truncate()?;
            file.write_all(contents)
        })
    }

    /// Writes into a file that exists.
    pub fn write_file(&mut self, path: &str, offset: u32, bytes: &[u8]) -> Result<()> {
        self.change(|system| {
            let mut file = system.root_dir().open_file(path)?;
            file.seek(SeekFrom::Start(offset.into()))?;
            file.write_all(bytes)
        })
    }

    /// Makes a folder.
    pub fn make_folder(&mut self, path: &str) -> Result<()> {
        check_name(path)?;
        self.change(|system| system.root_dir().create_dir(path).map(drop))
    }

    /// Removes a file, or a folder that is empty.
    pub fn remove(&mut self, path: &str) -> Result<()> {
        self.change(|system| system.root_dir().remove(path))
    }

    /// Moves a file or folder to a name that is free.
    pub fn rename(&mut self, old: &str, new: &str) -> Result<()> {
        check_name(new)?;
        self.change(|system| system.root_dir().rename(old, &system.root_dir(), new))
    }

    /// Free clusters, all clusters, and the bytes in one.
    pub fn space(&self) -> Result<[u32; 3]> {
        self.look(|system| system.stats().map(|it| [it.free_clusters(), it.total_clusters(), it.cluster_size()]))
    }
}
