//! `Fsfirst` and `Fsnext`.
//!
//! A search's record has 21 bytes of the system's own, then the attributes, time, date, length and name of an entry.

use std::collections::VecDeque;

use petri_machine::storage::Entry;

use super::error::{GemdosError, Result};
use super::volumes::{Place, Volume, Volumes};
use super::{names, time};

pub const RECORD_BYTES: u32 = 44;
const RESULT: usize = 21;
/// Our part starts with this, which is in no pattern that a TOS would keep there, and the search's number.
const TAG: &[u8; 4] = b"\x01Pet";
/// How many searches can be under way. A walk through the deepest folders that a path can name needs fewer.
const SEARCH_LIMIT: usize = 32;

pub const READ_ONLY: u8 = 0x01;
pub const VOLUME_LABEL: u8 = 0x08;
pub const FOLDER: u8 = 0x10;

pub fn attributes_of(entry: Entry) -> u8 {
    if entry.is_folder { FOLDER } else { READ_ONLY * u8::from(entry.read_only) }
}

#[derive(Clone)]
struct Search {
    id: [u8; 4],
    wants_folders: bool,
    remaining: VecDeque<(String, Place)>,
}

#[derive(Clone, Default)]
pub struct Searches {
    under_way: VecDeque<Search>,
    started: u32,
}

/// The entries that fit a pattern, by their short names, and how many the folder has. Below the root, `.` and `..` come
/// first.
fn candidates(volumes: &mut Volumes, path: &str) -> Result<(VecDeque<(String, Place)>, usize)> {
    let (folder, pattern) = path.split_at(path.rfind(['\\', '/', ':']).map_or(0, |end| end + 1));
    if let Some(ours) = volumes.locate(path).ok().filter(|place| place.volume == Volume::Startup) {
        return Ok(([(names::shorten(pattern), ours)].into(), 1));
    }
    let folder = volumes.folder(folder)?;
    let dots = [".", ".."].into_iter().filter(|_| !folder.path.is_empty()).map(|name| (name.into(), folder.clone()));
    let entries =
        names::by_short_name(volumes.list(&folder)?).into_iter().map(|(short, name)| (short, folder.join(name)));
    let all: Vec<_> = dots.chain(entries).collect();
    let count = all.len();
    Ok((all.into_iter().filter(|(name, _)| names::matches(pattern, name)).collect(), count))
}

impl Searches {
    pub fn is_ours(record: &[u8]) -> bool {
        record.starts_with(TAG)
    }

    pub fn first_file(volumes: &mut Volumes, pattern: &str) -> Result<Place> {
        let mut places = candidates(volumes, pattern)?.0.into_iter().map(|(_, place)| place);
        places.find(|place| volumes.describe(place).is_ok_and(|it| !it.is_folder)).ok_or(GemdosError::FileNotFound)
    }

    /// Notes a new search in its record. Returns how many entries it had to look at.
    pub fn start(&mut self, volumes: &mut Volumes, pattern: &str, attributes: u8, record: &mut [u8]) -> Result<usize> {
        let (mut remaining, looked_at) = candidates(volumes, pattern)?;
        remaining.retain(|_| attributes != VOLUME_LABEL);
        self.started = self.started.wrapping_add(1);
        let id = self.started.to_be_bytes();
        record[..8].copy_from_slice([*TAG, id].as_flattened());
        self.under_way.retain(|search| !search.remaining.is_empty());
        self.under_way.truncate(SEARCH_LIMIT - 1);
        self.under_way.push_front(Search { id, wants_folders: attributes & FOLDER != 0, remaining });
        Ok(looked_at)
    }

    /// Puts a search's next entry into its record, and tells whether there was one.
    pub fn advance(&mut self, volumes: &mut Volumes, record: &mut [u8]) -> bool {
        let search = self.under_way.iter_mut().find(|search| record[TAG.len()..].starts_with(&search.id));
        let Some(Search { wants_folders, remaining, .. }) = search else { return false };
        let entries = std::iter::from_fn(|| remaining.pop_front());
        let mut entries = entries.filter_map(|(name, place)| Some((name, volumes.describe(&place).ok()?)));
        let Some((name, entry)) = entries.find(|(_, entry)| *wants_folders || !entry.is_folder) else { return false };
        let modified = time::pack(entry.modified).rotate_left(16).to_be_bytes();
        let result = [&[attributes_of(entry)][..], &modified, &entry.length.to_be_bytes(), name.as_bytes()].concat();
        record[RESULT..].fill(0);
        record[RESULT..].iter_mut().zip(result).for_each(|(old, new)| *old = new);
        true
    }
}
