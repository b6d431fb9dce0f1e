//! `.g64` files: a table of offsets and a table of speed zones, by half track, and then each track's bytes.

use super::{Disk, DiskFormat, HALF_TRACKS, Track, speed_zone};
use crate::{Error, little_endian};

pub const SIGNATURE: &[u8] = b"GCR-1541";
const HEADER: usize = 12;
const TRACK_COUNT: usize = 9;
/// The room that most files give each track, and that some readers count on.
const USUAL_ROOM: usize = 7928;

/// The speed zones are not read: a track's length tells how close its bits are.
pub fn parse(file: &[u8]) -> Result<Disk, Error> {
    let damaged = |cause, offset| Error::Damaged { format: "disk", cause, offset };
    let field = |offset: usize, length: usize| file.get(offset..).and_then(|rest| rest.get(..length));
    let count = field(0, HEADER).ok_or(damaged("the header is cut short", file.len()))?[TRACK_COUNT];
    let mut disk = Disk::zeroed(DiskFormat::G64, (HALF_TRACKS / 2) as u8);
    disk.recorded.fill(Some(Track::default()));
    for half_track in 0..usize::from(count).min(HALF_TRACKS) {
        let entry = HEADER + 4 * half_track;
        let offset = little_endian(field(entry, 4).ok_or(damaged("the table of tracks is cut short", entry))?);
        if offset != 0 {
            let bytes = field(offset, 2).and_then(|length| field(offset + 2, little_endian(length)));
            disk.record(half_track, Track::new(bytes.ok_or(damaged("a track is cut short", offset))?.to_vec()));
        }
    }
    Ok(disk)
}

pub fn write(disk: &Disk) -> Vec<u8> {
    let tracks: Vec<Track> = (0..HALF_TRACKS).map(|half_track| disk.track(half_track)).collect();
    let room = tracks.iter().map(|track| track.as_bytes().len()).fold(USUAL_ROOM, usize::max);
    let (mut offsets, mut zones, mut data) = (Vec::new(), Vec::new(), Vec::new());
    for (half_track, bytes) in tracks.iter().map(Track::as_bytes).enumerate() {
        let nearest = (0..4).min_by_key(|&zone| Track::capacity(zone).abs_diff(bytes.len()));
        let zone = nearest.filter(|_| !bytes.is_empty()).unwrap_or(speed_zone(half_track as u8 / 2 + 1));
        zones.extend(u32::from(zone).to_le_bytes());
        let offset = if bytes.is_empty() { 0 } else { HEADER + 8 * HALF_TRACKS + data.len() };
        offsets.extend((offset as u32).to_le_bytes());
        if !bytes.is_empty() {
            data.extend((bytes.len() as u16).to_le_bytes().iter().chain(bytes));
            data.resize(data.len() + room - bytes.len(), 0);
        }
    }
    [SIGNATURE, &[0, HALF_TRACKS as u8], &(room as u16).to_le_bytes(), &offsets, &zones, &data].concat()
}
