//! The block availability map: for each track, a count of its free blocks and a bit for each.

use super::{BLOCK_SIZE, Block, Disk, DiskFormat};
use crate::Error;

/// A copy of the map, to be changed and then written back whole.
pub struct Map {
    format: DiskFormat,
    directory_track: u8,
    /// Its blocks, with whatever else they hold.
    blocks: Vec<(Block, [u8; BLOCK_SIZE])>,
}

impl Map {
    pub fn read(disk: &Disk) -> Result<Self, Error> {
        let directory_track = disk.label_block().track;
        let sectors = if disk.format == DiskFormat::D81 { 1..3 } else { 0..1 };
        let blocks = sectors.map(|sector| Block::new(directory_track, sector));
        let blocks = blocks.map(|block| Ok((block, disk.read(block)?))).collect::<Result<_, Error>>()?;
        Ok(Self { format: disk.format, directory_track, blocks })
    }

    pub fn write(&self, disk: &mut Disk) -> Result<(), Error> {
        self.blocks.iter().try_for_each(|(block, data)| disk.write(*block, data))
    }

    /// A 1541 keeps no account of tracks past 35.
    fn last_track(&self) -> u8 {
        if self.format == DiskFormat::D81 { 80 } else { 35 }
    }

    fn sectors(&self, track: u8) -> u8 {
        if (1..=self.last_track()).contains(&track) { super::sectors(self.format, track) } else { 0 }
    }

    /// Which of its blocks has a track's entry, and where.
    fn entry(&self, track: u8) -> (usize, usize) {
        let index = usize::from(track - 1);
        if self.format == DiskFormat::D81 { (index / 40, 0x10 + 6 * (index % 40)) } else { (0, 4 + 4 * index) }
    }

    pub fn is_free(&self, Block { track, sector }: Block) -> bool {
        sector < self.sectors(track) && {
            let (block, entry) = self.entry(track);
            self.blocks[block].1[entry + 1 + usize::from(sector / 8)] >> (sector % 8) & 1 != 0
        }
    }

    pub fn set_free(&mut self, block @ Block { track, sector }: Block, free: bool) {
        if sector < self.sectors(track) && self.is_free(block) != free {
            let (index, entry) = self.entry(track);
            self.blocks[index].1[entry + 1 + usize::from(sector / 8)] ^= 1 << (sector % 8);
            self.blocks[index].1[entry] = self.free_on(track, 0).count() as u8;
        }
    }

    /// Frees all but the label and the map itself.
    pub fn clear(&mut self) {
        let reserved = self.blocks.last().map_or(0, |(block, _)| block.sector);
        for track in 1..=self.last_track() {
            for sector in 0..self.sectors(track) {
                self.set_free(Block { track, sector }, track != self.directory_track || sector > reserved);
            }
        }
    }

    /// The free blocks of a track, once round from a sector.
    fn free_on(&self, track: u8, first: u8) -> impl Iterator<Item = Block> {
        let sectors = self.sectors(track);
        (0..sectors).map(move |step| Block::new(track, (first % sectors + step) % sectors)).filter(|&b| self.is_free(b))
    }

    /// What the directory says is free, which is the sum of the counts.
    pub fn blocks_free(&self) -> u16 {
        let entries = (1..=self.last_track()).filter(|&track| track != self.directory_track).map(|t| self.entry(t));
        entries.map(|(block, entry)| u16::from(self.blocks[block].1[entry])).sum()
    }

    /// Takes a block for a file, as a drive chooses it: the first lies as near the directory as can be, and each
    /// after it far enough round to be read in the same turn, moving outwards when a track is full.
    pub fn take_for_file(&mut self, previous: Option<Block>) -> Result<Block, Error> {
        let middle = self.directory_track;
        let nearest_first = (1..=self.last_track() - middle + 1)
            .flat_map(|distance| [middle.saturating_sub(distance), middle + distance]);
        let (onwards, sector): (Vec<u8>, _) = match previous {
            None => (Vec::new(), 0),
            Some(Block { track, sector }) => {
                let onwards = if track < middle { (1..=track).rev().collect() } else { (track..=80).collect() };
                (onwards, self.step(track, sector, if self.format == DiskFormat::D81 { 1 } else { 10 }))
            }
        };
        let found = onwards.into_iter().chain(nearest_first).find_map(|track| self.free_on(track, sector).next());
        self.take(found)
    }

    /// Takes a block to lengthen the directory.
    pub fn take_for_directory(&mut self, Block { sector, .. }: Block) -> Result<Block, Error> {
        let sector = self.step(self.directory_track, sector, if self.format == DiskFormat::D81 { 1 } else { 3 });
        let found = self.free_on(self.directory_track, sector).next();
        self.take(found)
    }

    /// A drive that counts past a track's last sector comes out one short.
    fn step(&self, track: u8, sector: u8, interleave: u8) -> u8 {
        let next = sector + interleave;
        next.checked_sub(self.sectors(track)).map_or(next, |wrapped| wrapped.saturating_sub(1))
    }

    fn take(&mut self, found: Option<Block>) -> Result<Block, Error> {
        found.inspect(|&block| self.set_free(block, false)).ok_or(Error::DiskFull)
    }
}

impl Disk {
    /// The number that ends a listing of the directory.
    pub fn blocks_free(&self) -> Result<u16, Error> {
        Ok(Map::read(self)?.blocks_free())
    }

    /// The first free block from this one on, in the order of their numbers.
    pub fn first_free_from(&self, from: Block) -> Result<Option<Block>, Error> {
        let map = Map::read(self)?;
        Ok(self.all_blocks().find(|&block| block >= from && map.is_free(block)))
    }

    /// Marks a block as free or taken.
    pub fn set_free(&mut self, block: Block, free: bool) -> Result<(), Error> {
        self.index(block)?;
        let mut map = Map::read(self)?;
        map.set_free(block, free);
        map.write(self)
    }
}
