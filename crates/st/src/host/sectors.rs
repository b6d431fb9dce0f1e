//! The sector calls of our firmware. They reach the disk at once, without its controller.

use petri_media::{Floppy, SECTOR_BYTES};

use super::error::{GemdosError, Result};
use super::ram::Ram;
use super::volumes::DRIVE_A;
use crate::floppy::{Disk, Drive};

const RWABS: u16 = 4;
const GETBPB: u16 = 7;
const MEDIACH: u16 = 9;
const FLOPRD: u16 = 8;
const FLOPWR: u16 = 9;
const FLOPFMT: u16 = 10;

const DEFINITELY_CHANGED: u32 = 2;

fn disk(drive: &mut Drive, device: u16) -> Result<&mut Disk> {
    let drive = Some(drive).filter(|_| device == DRIVE_A.into()).ok_or(GemdosError::UnknownDevice)?;
    drive.disk.as_mut().ok_or(GemdosError::DriveNotReady)
}

/// `Rwabs`, `Getbpb` and `Mediach`. Gives the result, and how many bytes were moved.
pub fn bios(ram: &mut Ram, drive: &mut Drive, call: u32, block: u32) -> Result<(u32, u32)> {
    match ram.word(call) {
        RWABS => {
            let (writes, buffer) = (ram.word(call + 2) & 1 != 0, ram.long(call + 4));
            let [count, first, device] = [8, 10, 12].map(|offset| ram.word(call + offset));
            transfer(ram, disk(drive, device)?, buffer, first.into(), count, writes).map(|bytes| (0, bytes))
        }
        GETBPB => {
            let words = disk(drive, ram.word(call + 2)).ok().and_then(|disk| parameter_block(disk.floppy()));
            let Some(words) = words else { return Ok((0, 0)) };
            drive.has_changed = false;
            ram.store(block, words.map(u16::to_be_bytes).as_flattened()).map(|()| (block, 0))
        }
        MEDIACH if ram.word(call + 2) == DRIVE_A.into() && drive.has_changed => Ok((DEFINITELY_CHANGED, 0)),
        _ => Ok((0, 0)),
    }
}

/// `Floprd`, `Flopwr`, `Flopfmt` and `Flopver`. Gives how many bytes were moved.
pub fn xbios(ram: &mut Ram, drive: &mut Drive, call: u32) -> Result<u32> {
    let (function, buffer) = (ram.word(call), ram.long(call + 2));
    let [device, sector, track, side, count] = [10, 12, 14, 16, 18].map(|offset| ram.word(call + offset));
    let disk = disk(drive, device)?;
    // Formatting has the count of sectors where the others have the first.
    let (sector, count) = if function == FLOPFMT { (1, sector) } else { (sector, count) };
    let locate = |sector| disk.floppy().locate(track.into(), side.into(), sector);
    let first = locate(usize::from(sector) + usize::from(count.max(1)) - 1).and(locate(sector.into()));
    let first = first.ok_or(GemdosError::SectorNotFound)?;
    if matches!(function, FLOPRD | FLOPWR) {
        return transfer(ram, disk, buffer, first, count, function == FLOPWR);
    }
    if function == FLOPFMT {
        let sectors = disk.floppy_mut().sectors_mut()[first..][..count.into()].as_flattened_mut();
        sectors.as_chunks_mut().0.fill(ram.word(call + 24).to_be_bytes());
    }
    // The list of bad sectors is empty.
    ram.store(buffer, &[0, 0]).map(|()| 0)
}

fn transfer(ram: &mut Ram, disk: &mut Disk, buffer: u32, first: usize, count: u16, writes: bool) -> Result<u32> {
    let sectors = first..first + usize::from(count);
    let on_disk = disk.floppy().sectors().get(sectors.clone()).ok_or(GemdosError::SectorNotFound)?.as_flattened();
    let in_ram = ram.span(buffer, on_disk.len() as u32)?;
    if writes {
        disk.floppy_mut().sectors_mut()[sectors].as_flattened_mut().copy_from_slice(in_ram);
    } else {
        in_ram.copy_from_slice(on_disk);
    }
    Ok(in_ram.len() as u32)
}

/// The sizes of a sector and of a cluster in sectors and in bytes, the lengths of the root folder and of a table, where
/// the second table and the data start, the count of clusters, and flags.
fn parameter_block(floppy: &Floppy) -> Option<[u16; 9]> {
    let boot = &floppy.sectors()[0];
    let field = |at: usize| u16::from_le_bytes([boot[at], boot[at + 1]]);
    let (sector, cluster, root, table) = (SECTOR_BYTES as u16, u16::from(boot[13]), field(17) / 16, field(22));
    let second_table = field(14).checked_add(table)?;
    let data = second_table.checked_add(table)?.checked_add(root)?;
    let clusters = field(19).checked_sub(data)?.checked_div(cluster)?;
    Some([sector, cluster, cluster.checked_mul(sector)?, root, table, second_table, data, clusters, 0])
}
