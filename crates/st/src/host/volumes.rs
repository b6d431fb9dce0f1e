//! Drives A and C, and the only way from a guest's path to a file on one.
//!
//! A path is followed one name at a time, each looked up in its folder's listing. `..` stops at the root.

use petri_machine::storage::{self, Entry, Link, Memory, Path, Refusal, Storage};
use petri_media::{FloppyError, SECTOR_BYTES};

use super::error::{GemdosError, Result};
use super::{names, time};
use crate::floppy::Disk;

pub const DRIVE_A: u8 = 0;
pub const DRIVE_C: u8 = 2;
/// The longest current folder that fits the buffers that programs pass to `Dgetpath`.
const CURRENT_LIMIT: usize = 127;
/// What drive C claims to have. It makes the most that a run may write a count that fits a word.
const CLUSTER_SECTORS: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Volume {
    Floppy,
    Folder,
    /// Files of our own that seem to lie in drive C's root, for a TOS to start a program with.
    Startup,
}

/// A file or folder, or the place for a new one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub volume: Volume,
    pub path: Vec<String>,
}

impl Place {
    pub fn join(&self, name: String) -> Self {
        Self { volume: self.volume, path: [&self.path[..], &[name]].concat() }
    }
}

/// What is kept of the drives between calls. The floppy is in its drive.
#[derive(Clone)]
pub struct Drives {
    pub folder: Option<Link>,
    pub startup: Memory,
    pub current: u8,
    /// On the floppy and on drive C, the names that lead to the current folder.
    folders: [Vec<String>; 2],
}

impl Drives {
    pub fn new(folder: Option<Link>, current: u8) -> Self {
        Self { folder, startup: Memory::default(), current, folders: Default::default() }
    }

    /// The drive that a path is on, and the rest of the path.
    pub fn split<'a>(&self, path: &'a str) -> (u8, &'a str) {
        match path.as_bytes() {
            [letter, b':', ..] => (letter.to_ascii_uppercase().wrapping_sub(b'A'), &path[2..]),
            _ => (self.current, path),
        }
    }
}

/// The drives during a call.
pub struct Volumes<'a> {
    pub drives: &'a mut Drives,
    pub disk: Option<&'a mut Disk>,
}

impl Volumes<'_> {
    pub fn storage(&mut self, volume: Volume) -> Result<&mut dyn Storage> {
        Ok(match volume {
            Volume::Floppy => self.disk.as_deref_mut().ok_or(GemdosError::BadDrive)?,
            Volume::Folder => self.drives.folder.as_mut().ok_or(GemdosError::BadDrive)?,
            Volume::Startup => &mut self.drives.startup,
        })
    }

    pub fn describe(&mut self, place: &Place) -> Result<Entry> {
        Ok(self.storage(place.volume)?.describe(&place.path)?)
    }

    pub fn list(&mut self, folder: &Place) -> Result<Vec<String>> {
        Ok(self.storage(folder.volume)?.list(&folder.path)?)
    }

    pub fn current_folder(&self, drive: u8) -> Result<String> {
        let names = &self.drives.folders[volume_of(drive)? as usize];
        Ok(names.iter().map(|name| format!("\\{}", names::shorten(name))).collect())
    }

    pub fn change_folder(&mut self, path: &str) -> Result<()> {
        let (volume, names) = self.names(path)?;
        self.descend(volume, &names)?;
        if names.iter().map(|name| names::shorten(name).len() + 1).sum::<usize>() > CURRENT_LIMIT {
            return Err(GemdosError::PathNotFound);
        }
        self.drives.folders[volume as usize] = names;
        Ok(())
    }

    /// Free clusters, all clusters, bytes in a sector and sectors in a cluster.
    pub fn space(&self, drive: u8) -> Result<[u32; 4]> {
        let sector = SECTOR_BYTES as u32;
        let [free, all, cluster] = match (volume_of(drive)?, &self.disk) {
            (Volume::Floppy, Some(disk)) => disk.floppy().space().map_err(refusal)?,
            (Volume::Floppy, None) => return Err(GemdosError::BadDrive),
            _ => {
                let (room, cluster) = (self.drives.folder.as_ref().map_or(0, Link::room), CLUSTER_SECTORS * sector);
                [room / cluster, storage::WRITE_LIMIT / cluster, cluster]
            }
        };
        Ok([free, all, sector, cluster / sector])
    }

    /// A folder that exists.
    pub fn folder(&mut self, path: &str) -> Result<Place> {
        let (volume, names) = self.names(path)?;
        self.descend(volume, &names)
    }

    /// An entry that exists, or a new one in a folder that exists.
    pub fn locate(&mut self, path: &str) -> Result<Place> {
        let (volume, mut names) = self.names(path)?;
        let name = names.pop().ok_or(GemdosError::FileNotFound)?;
        let ours = Place { volume: Volume::Startup, path: vec![names::shorten(&name)] };
        if volume == Volume::Folder && names.is_empty() && self.describe(&ours).is_ok() {
            return Ok(ours);
        }
        let folder = self.descend(volume, &names)?;
        self.find(&folder, &name)
    }

    /// The names that lead from the root along a path.
    fn names(&self, path: &str) -> Result<(Volume, Vec<String>)> {
        let (drive, path) = self.drives.split(path);
        let volume = volume_of(drive)?;
        let mut names =
            if path.starts_with(['\\', '/']) { Vec::new() } else { self.drives.folders[volume as usize].clone() };
        for name in path.split(['\\', '/']) {
            match name {
                "" | "." => {}
                ".." => drop(names.pop().ok_or(GemdosError::PathNotFound)?),
                _ => names.push(name.into()),
            }
        }
        Ok((volume, names))
    }

    fn descend(&mut self, volume: Volume, names: &[String]) -> Result<Place> {
        self.storage(volume)?;
        names.iter().try_fold(Place { volume, path: Vec::new() }, |folder, name| {
            let place = self.find(&folder, name).ok();
            place.filter(|it| self.describe(it).is_ok_and(|entry| entry.is_folder)).ok_or(GemdosError::PathNotFound)
        })
    }

    /// Prefers the very name, then the name in another case, then the one that has its short form.
    fn find(&mut self, folder: &Place, name: &str) -> Result<Place> {
        if !storage::is_plain(name) {
            return Err(GemdosError::FileNotFound);
        }
        let (entries, short) = (self.list(folder)?, names::shorten(name));
        let same = entries.iter().filter(|entry| entry.eq_ignore_ascii_case(name)).min_by_key(|entry| *entry != name);
        Ok(folder.join(same.cloned().or_else(|| names::by_short_name(entries).remove(&short)).unwrap_or(short)))
    }
}

fn volume_of(drive: u8) -> Result<Volume> {
    match drive {
        DRIVE_A => Ok(Volume::Floppy),
        DRIVE_C => Ok(Volume::Folder),
        _ => Err(GemdosError::BadDrive),
    }
}

fn refusal(error: FloppyError) -> Refusal {
    if error == FloppyError::NotFound { Refusal::NotFound } else { Refusal::Denied }
}

/// The floppy is part of the machine, so it needs no log. Its files' attributes and dates stay as they are.
impl Storage for Disk {
    fn list(&mut self, folder: Path) -> storage::Result<Vec<String>> {
        let entries = self.floppy().list(&folder.join("/")).map_err(refusal)?;
        Ok(entries.into_iter().map(|entry| entry.name).filter(|name| storage::is_plain(name)).collect())
    }

    fn describe(&mut self, path: Path) -> storage::Result<Entry> {
        let Some((name, folder)) = path.split_last() else { return Ok(Entry { is_folder: true, ..Entry::default() }) };
        let entries = self.floppy().list(&folder.join("/")).map_err(refusal)?;
        let entry = entries.into_iter().find(|entry| entry.name == *name).ok_or(Refusal::NotFound)?;
        let modified = time::unpack(entry.modified).unwrap_or_default();
        Ok(Entry { is_folder: entry.is_folder, read_only: entry.read_only, length: entry.length, modified })
    }

    fn read(&mut self, file: Path, offset: u32, count: u32) -> storage::Result<Vec<u8>> {
        self.floppy().read_file(&file.join("/"), offset, count).map_err(refusal)
    }

    fn claim(&mut self, file: Path, afresh: bool) -> storage::Result<u32> {
        match self.describe(file) {
            Ok(entry) if entry.read_only || entry.is_folder => Err(Refusal::Denied),
            _ if afresh => self.floppy_mut().add_file(&file.join("/"), &[]).map(|()| 0).map_err(refusal),
            entry => Ok(entry?.length),
        }
    }

    fn write(&mut self, file: Path, _: u32, offset: u32, bytes: &[u8]) -> storage::Result<u32> {
        match self.floppy_mut().write_file(&file.join("/"), offset, bytes) {
            Err(FloppyError::Full) => Ok(0),
            result => result.map(|()| bytes.len() as u32).map_err(refusal),
        }
    }

    fn make_folder(&mut self, folder: Path) -> storage::Result<()> {
        if self.describe(folder).is_ok() {
            return Err(Refusal::Denied);
        }
        self.floppy_mut().make_folder(&folder.join("/")).map_err(refusal)
    }

    fn remove(&mut self, path: Path) -> storage::Result<()> {
        if self.describe(path)?.read_only {
            return Err(Refusal::Denied);
        }
        self.floppy_mut().remove(&path.join("/")).map_err(refusal)
    }

    fn rename(&mut self, old: Path, new: Path) -> storage::Result<()> {
        self.floppy_mut().rename(&old.join("/"), &new.join("/")).map_err(refusal)
    }

    fn set_read_only(&mut self, file: Path, _: bool) -> storage::Result<()> {
        self.describe(file).map(drop)
    }

    fn set_modified(&mut self, file: Path, _: i64) -> storage::Result<()> {
        self.describe(file).map(drop)
    }
}
