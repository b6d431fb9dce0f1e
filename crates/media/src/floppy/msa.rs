//! The Magic Shadow Archiver's files: five words of header, then each side of each track with its length before it.
//!
//! A track that is shorter than its sectors is packed: `$E5`, a byte and a word stand for a run.

use super::{Geometry, SECTOR_BYTES};

const MAGIC: [u8; 2] = [0x0E, 0x0F];
const RUN: u8 = 0xE5;
const RUN_BYTES: usize = 4;

pub fn is_msa(file: &[u8]) -> bool {
    file.starts_with(&MAGIC) && file.get(2) == Some(&0)
}

fn take_word(rest: &mut &[u8]) -> Option<usize> {
    rest.split_off(..2).map(crate::big_endian)
}

pub fn unpack(file: &[u8]) -> Result<(Geometry, Vec<u8>), String> {
    let mut rest = &file[MAGIC.len()..];
    let [Some(sectors), Some(last_side), Some(first_track), Some(last_track)] = [(); 4].map(|()| take_word(&mut rest))
    else {
        return Err("it ends within its header".into());
    };
    let geometry = Geometry { tracks: last_track + 1, sides: last_side + 1, sectors };
    if !geometry.is_possible() || first_track > last_track {
        let sides = geometry.sides;
        return Err(format!("no disk has tracks {first_track} to {last_track} of {sides} sides and {sectors} sectors"));
    }
    let track_bytes = sectors * SECTOR_BYTES;
    let mut bytes = vec![0; first_track * geometry.sides * track_bytes];
    for track in (first_track..=last_track).flat_map(|track| vec![track; geometry.sides]) {
        let stored = take_word(&mut rest).and_then(|length| rest.split_off(..length));
        let stored = stored.ok_or_else(|| format!("it ends within track {track}"))?;
        let whole = if stored.len() == track_bytes { Some(stored.to_vec()) } else { expand(stored, track_bytes) };
        bytes.extend(whole.ok_or_else(|| format!("track {track} does not unpack to {track_bytes} bytes"))?);
    }
    Ok((geometry, bytes))
}

fn expand(mut packed: &[u8], length: usize) -> Option<Vec<u8>> {
    let mut track = Vec::new();
    while track.len() < length {
        match *packed.split_off_first()? {
            RUN => track.extend(std::iter::repeat_n(*packed.split_off_first()?, take_word(&mut packed)?)),
            byte => track.push(byte),
        }
    }
    (track.len() == length).then_some(track)
}

pub fn pack(geometry: Geometry, bytes: &[u8]) -> Vec<u8> {
    let word = |number: usize| (number as u16).to_be_bytes();
    let mut file =
        [MAGIC, word(geometry.sectors), word(geometry.sides - 1), word(0), word(geometry.tracks - 1)].concat();
    for track in bytes.chunks(geometry.sectors * SECTOR_BYTES) {
        let mut packed = Vec::new();
        for run in track.chunk_by(|a, b| a == b) {
            if run.len() > RUN_BYTES || run[0] == RUN {
                packed.extend([[RUN, run[0]], word(run.len())].as_flattened());
            } else {
                packed.extend(run);
            }
        }
        let stored = if packed.len() < track.len() { &packed } else { track };
        file.extend(word(stored.len()).iter().chain(stored));
    }
    file
}
