//! A drive's file system: chains of sectors, a map of the free ones, and a directory searched with wildcards.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/digest.rs");
include!("../common/random.rs");

const TRACKS: usize = 8;
const SECTORS: [u8; TRACKS] = [11, 11, 11, 10, 10, 9, 9, 8];
/// The head stays near the middle for as long as it can.
const TRACK_ORDER: [u8; TRACKS] = [3, 4, 2, 5, 1, 6, 0, 7];
const INTERLEAVE: u8 = 4;
const PAYLOAD: usize = 29;
const NAMES: [&str; 8] = ["LETTER", "LEVEL", "LOADER", "SCORES", "SPRITES", "TUNE", "TITLE", "MAP"];
const PATTERNS: [&str; 4] = ["LE*", "S??????2", "T*", "MAP?"];

#[derive(Clone, Copy)]
enum Error {
    NotFound = 62,
    Exists = 63,
    DirectoryFull = 71,
    DiskFull = 72,
}

#[derive(Clone, Copy)]
struct Address {
    track: u8,
    sector: u8,
}

#[derive(Clone, Copy)]
struct Sector {
    next: Option<Address>,
    len: u8,
    data: [u8; PAYLOAD],
}

#[derive(Clone, Copy, PartialEq)]
struct Name([u8; 8]);

impl Name {
    fn new(stem: &str, version: u8) -> Self {
        let mut letters = [b' '; 8];
        letters[..stem.len()].copy_from_slice(stem.as_bytes());
        letters[stem.len()] = b'0' + version;
        Self(letters)
    }

    fn matches(&self, pattern: &str) -> bool {
        let mut pattern = pattern.bytes();
        for &letter in &self.0 {
            match pattern.next() {
                Some(b'*') => return true,
                Some(wanted) if wanted == letter || wanted == b'?' => {}
                Some(_) => return false,
                None => return letter == b' ',
            }
        }
        true
    }
}

#[derive(Clone, Copy)]
struct Entry {
    name: Name,
    start: Address,
    blocks: u8,
    closed: bool,
}

/// A set bit is a free sector.
struct Map([u16; TRACKS]);

impl Map {
    fn new() -> Self {
        Self(SECTORS.map(|count| (1 << count) - 1))
    }

    fn take(&mut self, address: Address) {
        self.0[usize::from(address.track)] &= !(1 << address.sector);
    }

    fn release(&mut self, address: Address) {
        self.0[usize::from(address.track)] |= 1 << address.sector;
    }

    fn allocate(&mut self, after: u8) -> Result<Address, Error> {
        let &track = TRACK_ORDER.iter().find(|&&track| self.0[usize::from(track)] != 0).ok_or(Error::DiskFull)?;
        let (free, count) = (self.0[usize::from(track)], SECTORS[usize::from(track)]);
        let mut sector = (after + INTERLEAVE) % count;
        while free & 1 << sector == 0 {
            sector = if sector + 1 == count { 0 } else { sector + 1 };
        }
        let address = Address { track, sector };
        self.take(address);
        Ok(address)
    }

    fn free_blocks(&self) -> u8 {
        self.0.iter().map(|free| free.count_ones() as u8).sum()
    }
}

struct Surface([[Sector; 11]; TRACKS]);

impl Surface {
    fn sector(&self, address: Address) -> &Sector {
        &self.0[usize::from(address.track)][usize::from(address.sector)]
    }

    fn sector_mut(&mut self, address: Address) -> &mut Sector {
        &mut self.0[usize::from(address.track)][usize::from(address.sector)]
    }

    fn chain(&self, start: Address) -> impl Iterator<Item = Address> {
        core::iter::successors(Some(start), |&address| self.sector(address).next)
    }
}

struct Disk {
    surface: Surface,
    map: Map,
    directory: [Option<Entry>; 16],
}

impl Disk {
    /// A file that does not fit stays open, until the disk is validated.
    fn save(&mut self, name: Name, bytes: &[u8]) -> Result<(), Error> {
        if self.directory.iter().flatten().any(|entry| entry.name == name) {
            return Err(Error::Exists);
        }
        let slot = self.directory.iter_mut().find(|slot| slot.is_none()).ok_or(Error::DirectoryFull)?;
        let mut address = self.map.allocate(0)?;
        let entry = slot.insert(Entry { name, start: address, blocks: 0, closed: false });
        for chunk in bytes.chunks(PAYLOAD) {
            if entry.blocks > 0 {
                let next = self.map.allocate(address.sector)?;
                self.surface.sector_mut(address).next = Some(next);
                address = next;
            }
            let sector = self.surface.sector_mut(address);
            sector.next = None;
            sector.len = chunk.len() as u8;
            sector.data[..chunk.len()].copy_from_slice(chunk);
            entry.blocks += 1;
        }
        entry.closed = true;
        Ok(())
    }

    fn load<'a>(&self, pattern: &str, buffer: &'a mut [u8]) -> Result<&'a [u8], Error> {
        let mut entries = self.directory.iter().flatten();
        let entry = entries.find(|entry| entry.closed && entry.name.matches(pattern)).ok_or(Error::NotFound)?;
        let mut end = 0;
        for address in self.surface.chain(entry.start) {
            let sector = self.surface.sector(address);
            let len = usize::from(sector.len);
            buffer[end..end + len].copy_from_slice(&sector.data[..len]);
            end += len;
        }
        Ok(&buffer[..end])
    }

    fn scratch(&mut self, pattern: &str) -> u8 {
        let mut count = 0;
        for slot in &mut self.directory {
            if let Some(entry) = slot.take_if(|entry| entry.name.matches(pattern)) {
                self.surface.chain(entry.start).for_each(|address| self.map.release(address));
                count += 1;
            }
        }
        count
    }

    fn validate(&mut self) {
        self.map = Map::new();
        for slot in &mut self.directory {
            match slot {
                Some(entry) if entry.closed => {
                    self.surface.chain(entry.start).for_each(|address| self.map.take(address));
                }
                _ => *slot = None,
            }
        }
    }

    fn list(&self, digest: &mut Digest) {
        for entry in self.directory.iter().flatten() {
            digest.add(entry.blocks);
            entry.name.0.iter().for_each(|&letter| digest.add(letter));
            digest.add(if entry.closed { b' ' } else { b'*' });
            digest.add(entry.start.track * 16 + entry.start.sector);
        }
        digest.add(self.map.free_blocks());
    }
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let blank = Sector { next: None, len: 0, data: [0; PAYLOAD] };
    let mut disk = Disk { surface: Surface([[blank; 11]; TRACKS]), map: Map::new(), directory: [None; 16] };
    let (mut random, mut digest) = (Random(seed), Digest::new());
    let source: [u8; 300] = core::array::from_fn(|_| random.next());
    let mut buffer = [0; 300];
    for _ in 0..180 {
        let (command, argument) = (random.next(), random.next());
        let pattern = PATTERNS[usize::from(argument % 4)];
        let status = match command {
            0..130 => {
                let name = Name::new(NAMES[usize::from(argument % 8)], argument / 64);
                disk.save(name, &source[usize::from(random.next())..])
            }
            130..190 => disk.load(pattern, &mut buffer).map(|bytes| bytes.iter().for_each(|&byte| digest.add(byte))),
            190..220 => {
                digest.add(disk.scratch(pattern));
                Ok(())
            }
            220..236 => {
                disk.validate();
                Ok(())
            }
            _ => {
                disk.list(&mut digest);
                Ok(())
            }
        };
        if let Err(error) = status {
            digest.add(error as u8);
        }
    }
    digest.value()
}
