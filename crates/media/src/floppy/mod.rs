//! The ST's floppy disks, as `.st` and `.msa` files.
//!
//! A `.st` file is the sectors and nothing else: track by track, and side by side within a track. Its shape has to be
//! told from the boot sector or, as a game's may hold anything, from its length.

mod files;
mod msa;

pub use files::FloppyEntry;
use thiserror::Error;

use crate::little_endian;

/// The length of every sector.
pub const SECTOR_BYTES: usize = 512;

/// No drive's head goes further, and a high-density track holds no more.
const MOST_TRACKS: usize = 86;
const MOST_SECTORS: usize = 21;
/// The part of the boot sector that describes the disk, and two of its fields.
const PARAMETERS: std::ops::Range<usize> = 11..28;
const SECTORS_A_TRACK: std::ops::Range<usize> = 24..26;
const SIDES: std::ops::Range<usize> = 26..28;
/// TOS runs a boot sector whose words add up to this.
const BOOT_CHECKSUM: u16 = 0x1234;

/// What is wrong with a floppy, or with what was asked of it.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum FloppyError {
    #[error("not a floppy image: no disk has {0} bytes")]
    Size(usize),
    #[error("damaged .msa file: {0}")]
    Msa(String),
    #[error("the disk has no readable file system")]
    FileSystem,
    #[error("the disk has no such file or folder")]
    NotFound,
    #[error("the name is taken, or does not fit in eight and three characters")]
    Name,
    #[error("the disk is full")]
    Full,
}

/// The kind of file that a floppy is kept in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloppyFormat {
    St,
    Msa,
}

/// The shape of a disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Geometry {
    pub tracks: usize,
    pub sides: usize,
    /// On each side of a track.
    pub sectors: usize,
}

impl Geometry {
    fn is_possible(self) -> bool {
        (1..=MOST_TRACKS).contains(&self.tracks)
            && (1..=2).contains(&self.sides)
            && (1..=MOST_SECTORS).contains(&self.sectors)
    }

    fn of_image(image: &[u8]) -> Option<Self> {
        let boot = image.get(..SECTOR_BYTES)?;
        let filling = |(sides, sectors): (usize, usize)| {
            let cylinder = sides.checked_mul(sectors)?.checked_mul(SECTOR_BYTES)?;
            let geometry = Self { tracks: image.len().checked_div(cylinder)?, sides, sectors };
            (geometry.is_possible() && image.len().is_multiple_of(cylinder)).then_some(geometry)
        };
        let usual = || [2, 1].into_iter().flat_map(|sides| [9, 10, 11, 18].map(|sectors| (sides, sectors)));
        let declared = filling((little_endian(&boot[SIDES]), little_endian(&boot[SECTORS_A_TRACK])));
        declared.or_else(|| usual().filter_map(filling).min_by_key(|geometry| geometry.tracks.abs_diff(80)))
    }
}

/// A disk's sectors.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Floppy {
    format: FloppyFormat,
    geometry: Geometry,
    bytes: Vec<u8>,
}

impl Floppy {
    /// An empty disk of 720 KB, as TOS formats it.
    pub fn new(format: FloppyFormat) -> Self {
        let geometry = Geometry { tracks: 80, sides: 2, sectors: 9 };
        let mut bytes = vec![0; geometry.tracks * geometry.sides * geometry.sectors * SECTOR_BYTES];
        // A PC reads the disk only if it starts with a jump.
        bytes[..PARAMETERS.start].copy_from_slice(b"\xEB\x34\x90Petri\0\0\0");
        // Clusters of two sectors, a boot sector, two tables of five, 112 names and 1,440 sectors.
        bytes[PARAMETERS].copy_from_slice(&[0, 2, 2, 1, 0, 2, 112, 0, 0xA0, 5, 0xF9, 5, 0, 9, 0, 2, 0]);
        for table in [1, 6] {
            bytes[table * SECTOR_BYTES..][..3].copy_from_slice(&[0xF9, 0xFF, 0xFF]);
        }
        Self { format, geometry, bytes }
    }

    /// Whether a file's content alone shows it to be a floppy.
    pub fn is_image(file: &[u8]) -> bool {
        let is_whole = |geometry: Geometry| geometry.tracks >= 79 && geometry.sectors >= 9;
        msa::is_msa(file) || Geometry::of_image(file).is_some_and(is_whole)
    }

    /// Reads either kind of file.
    pub fn parse(file: &[u8]) -> Result<Self, FloppyError> {
        if msa::is_msa(file) {
            let (geometry, bytes) = msa::unpack(file).map_err(FloppyError::Msa)?;
            return Ok(Self { format: FloppyFormat::Msa, geometry, bytes });
        }
        let geometry = Geometry::of_image(file).ok_or(FloppyError::Size(file.len()))?;
        Ok(Self { format: FloppyFormat::St, geometry, bytes: file.to_vec() })
    }

    /// As a file of the kind that it came from.
    pub fn to_bytes(&self) -> Vec<u8> {
        match self.format {
            FloppyFormat::St => self.bytes.clone(),
            FloppyFormat::Msa => msa::pack(self.geometry, &self.bytes),
        }
    }

    /// Its shape.
    pub fn geometry(&self) -> Geometry {
        self.geometry
    }

    /// The place among all sectors of one that is on the disk. Within a track they count from 1.
    pub fn locate(&self, track: usize, side: usize, sector: usize) -> Option<usize> {
        let Geometry { tracks, sides, sectors } = self.geometry;
        (track < tracks && side < sides && (1..=sectors).contains(&sector))
            .then(|| (track * sides + side) * sectors + sector - 1)
    }

    /// All sectors, in order.
    pub fn sectors(&self) -> &[[u8; SECTOR_BYTES]] {
        self.bytes.as_chunks().0
    }

    /// The same, to change.
    pub fn sectors_mut(&mut self) -> &mut [[u8; SECTOR_BYTES]] {
        self.bytes.as_chunks_mut().0
    }

    /// Whether TOS would run its boot sector.
    pub fn boots(&self) -> bool {
        let words = self.sectors()[0].as_chunks().0.iter().map(|&word| u16::from_be_bytes(word));
        words.fold(0, u16::wrapping_add) == BOOT_CHECKSUM
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(format: FloppyFormat, random: &mut fastrand::Rng) -> (Floppy, Vec<u8>) {
        let runs = (0..200).flat_map(|_| vec![[0xE5, 0, random.u8(..)][random.usize(..3)]; random.usize(1..40)]);
        let (mut floppy, contents) = (Floppy::new(format), runs.collect::<Vec<_>>());
        floppy.add_file("auto/game.prg", &contents).unwrap();
        floppy.add_file("README", b"hello").unwrap();
        (floppy, contents)
    }

    #[test]
    fn files_come_back_from_both_kinds_of_image() {
        for seed in 0..10 {
            let format = [FloppyFormat::St, FloppyFormat::Msa][seed % 2];
            let (floppy, contents) = sample(format, &mut fastrand::Rng::with_seed(seed as u64));
            let again = Floppy::parse(&floppy.to_bytes()).unwrap();
            assert_eq!(again, floppy);
            assert_eq!(again.read_file("AUTO/GAME.PRG", 0, u32::MAX).unwrap(), contents);
            let names: Vec<_> = again.list("").unwrap().into_iter().map(|entry| entry.name).collect();
            assert_eq!(names, ["AUTO", "README"]);
        }
    }

    #[test]
    fn what_does_not_fit_is_refused() {
        let mut floppy = Floppy::new(FloppyFormat::St);
        assert_eq!(floppy.add_file("a long name.text", b""), Err(FloppyError::Name));
        assert_eq!(floppy.add_file("BIG", &vec![1; 800_000]), Err(FloppyError::Full));
        assert_eq!(Floppy::parse(&[0; 1000]), Err(FloppyError::Size(1000)));
    }

    #[test]
    fn a_disk_without_a_boot_sector_gets_its_shape_from_its_length() {
        let shape = |bytes| Floppy::parse(&vec![0xFF; bytes]).unwrap().geometry();
        assert_eq!(shape(368_640), Geometry { tracks: 80, sides: 1, sectors: 9 });
        assert_eq!(shape(839_680), Geometry { tracks: 82, sides: 2, sectors: 10 });
    }

    #[test]
    fn no_damage_makes_a_reader_or_writer_panic_or_hang() {
        let mut random = fastrand::Rng::with_seed(1);
        let files = [FloppyFormat::St, FloppyFormat::Msa].map(|format| sample(format, &mut random).0.to_bytes());
        let mut readable = 0;
        for round in 0..600 {
            let mut file = files[round % 2].clone();
            // The boot sector, the first table, the root folder and the first folder below it.
            for _ in 0..random.usize(1..8) {
                let at = [11, 512, 11 * 512, 18 * 512 + 64][random.usize(..4)] + random.usize(..48);
                let length = file.len();
                file[at % length] = [0, 1, 2, 0xFF, random.u8(..)][random.usize(..5)];
            }
            let Ok(mut floppy) = Floppy::parse(&file) else { continue };
            readable += usize::from(floppy.read_file("AUTO/GAME.PRG", 100, u32::MAX).is_ok());
            _ = (floppy.list("AUTO"), floppy.add_file("AUTO/NEW", &[1; 3000]), floppy.rename("README", "AUTO/X"));
            _ = (floppy.write_file("AUTO/GAME.PRG", 2000, &[2; 5000]), floppy.remove("AUTO/GAME.PRG"), floppy.space());
        }
        assert!(readable > 50, "{readable}");
    }
}
