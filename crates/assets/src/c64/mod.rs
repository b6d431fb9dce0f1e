//! Assets for the C64.

mod cells;
mod colours;

use std::path::Path;

use colours::{Colours, Pixels, Rule};
use petri_media::Tune;

use crate::{Error, Field, Request, files, maps};

const SPRITE: (u32, u32) = (24, 21);
const MULTICOLOUR_SPRITE: u8 = 0x80;
/// What is free in a program: past the start-up code, and below the chips.
const TUNE_ROOM: std::ops::Range<usize> = 0x0900..0xD000;

/// The fields of each static.
pub fn convert(requests: &[Request]) -> Result<Vec<Vec<Field>>, Error> {
    let frames = |request: &Request| {
        request.blame(if request.kind == "Sprites" { sprite_frames(request) } else { Ok(Vec::new()) })
    };
    let sheets = requests.iter().map(frames).collect::<Result<Vec<_>, _>>()?;
    let shared = shared_by_sprites(requests, &sheets)?;
    let convert = |(request, frames): (&Request, &Vec<Pixels>)| {
        request.blame(match &*request.kind {
            "Sprites" => Ok(sprites(frames, shared)),
            "Characters" => cells::characters(&request.path),
            "Map" => cells::map(&request.path),
            "Picture" => cells::picture(&request.path),
            "Grid" => maps::grid(&request.path),
            "SidTune" => tune(&request.path),
            kind => Err(format!("a file cannot become a `{kind}` on the C64")),
        })
    };
    requests.iter().zip(&sheets).map(convert).collect()
}

fn sprite_frames(request: &Request) -> Result<Vec<Pixels>, String> {
    let check = |(number, frame): (usize, &Pixels)| {
        let ((width, height), colours, padded) = (frame.size, frame.colours(), frame.part((0, 0), SPRITE));
        if width > SPRITE.0 || height > SPRITE.1 {
            return Err(format!(
                "a frame has {width} by {height} pixels, and a sprite 24 by 21. For a sheet, give the size of a frame"
            ));
        }
        match padded.narrow_pixel() {
            Some((x, y)) if colours.count() > 1 => Err(format!(
                "frame {number} has {colours}. More than one colour needs wide pixels, but the pair at {x}, {y} has two colours"
            )),
            _ => Ok(padded),
        }
    };
    Pixels::of(&files::frames(request)?).iter().enumerate().map(check).collect()
}

fn shared_by_sprites(requests: &[Request], sheets: &[Vec<Pixels>]) -> Result<Colours, Error> {
    let frames = requests
        .iter()
        .zip(sheets)
        .flat_map(|(request, frames)| (0..).zip(frames).map(move |(number, frame)| (request, number, frame.colours())));
    let frames: Vec<_> = frames.collect();
    let colours: Vec<Colours> = frames.iter().map(|&(.., colours)| colours).collect();
    let (shared, broken) = Rule { shared: 2, own: 1, choice: Colours::ALL }.choose(&colours, |_| 0);
    broken.map(|broken| frames[broken]).map_or(Ok(shared), |(request, number, colours)| {
        request.blame(Err(format!(
            "frame {number} has {colours}, and a sprite can have only one colour beside the two that all share (here {shared})"
        )))
    })
}

fn sprites(frames: &[Pixels], shared: Colours) -> Vec<Field> {
    let shared: Vec<u8> = shared.iter().collect();
    let cel = |frame: &Pixels| {
        let (colours, first) = (frame.colours(), |colours: Colours| colours.iter().next().unwrap_or(0));
        let own = first(colours.without(shared.iter().copied().collect()));
        let (values, colour) = match colours.count() {
            0 | 1 => (vec![None, Some(first(colours))], first(colours)),
            _ => (vec![None, Some(shared[0]), Some(own), Some(shared[1])], own | MULTICOLOUR_SPRITE),
        };
        frame.pack(&values).into_iter().chain([colour])
    };
    vec![
        Field::bytes_behind(frames.iter().flat_map(cel).collect()),
        Field::Bytes(vec![frames.len() as u8]),
        Field::Bytes(shared),
    ]
}

fn tune(path: &Path) -> Result<Vec<Field>, String> {
    let tune = Tune::parse(&files::read(path)?).map_err(files::text)?;
    let (start, end) = (usize::from(tune.address), usize::from(tune.address) + tune.bytes.len());
    if tune.play.is_none() {
        return Err("this tune takes over the interrupts, so it cannot be part of a game".into());
    } else if start < TUNE_ROOM.start || end > TUNE_ROOM.end {
        return Err(format!("it lies at ${start:04X}-${:04X}, and a program has room only in $0900-$CFFF", end - 1));
    }
    let last_song = (tune.songs - 1) as u8;
    Ok(vec![Field::Tune(Box::new(tune)), Field::Bytes(vec![last_song])])
}
