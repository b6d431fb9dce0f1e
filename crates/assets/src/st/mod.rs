//! Assets for the ST.

mod degas;
mod palette;

use std::path::Path;

use image::{RgbaImage, imageops};
use palette::Palette;

use crate::{Error, Field, Request, corners, distinct, files, maps};

const GROUP: (u32, u32) = (16, 1);
const TILE: (u32, u32) = (16, 16);
/// Its shifted copies then take half the machine.
const LARGEST_SPRITE: (u32, u32) = (192, 200);

/// The fields of each static.
pub fn convert(requests: &[Request]) -> Result<Vec<Vec<Field>>, Error> {
    let mut palettes = [Palette::new(4), Palette::new(1)];
    let mut read = |request: &Request| {
        let (kind, monitor) = kind_and_monitor(request);
        let pictures = match kind {
            "Sprites" => files::frames(request)?,
            "Map" => vec![files::picture(&request.path)?],
            _ => Vec::new(),
        };
        for (number, picture) in pictures.iter().enumerate() {
            let admitted = palettes[monitor].admit(picture, "a program's sprites and maps share");
            admitted.map_err(|cause| if kind == "Map" { cause } else { format!("in frame {number}, {cause}") })?;
        }
        Ok(pictures)
    };
    let pictures = requests.iter().map(|request| request.blame(read(request))).collect::<Result<Vec<_>, _>>()?;
    palettes.iter_mut().for_each(Palette::settle);
    let convert = |(request, pictures): (&Request, &Vec<RgbaImage>)| {
        let (kind, monitor) = kind_and_monitor(request);
        request.blame(match kind {
            "Sprites" => sprites(pictures, &palettes[monitor]),
            "Map" => Ok(map(&pictures[0], &palettes[monitor])),
            "Picture" => picture(&request.path, palettes[monitor].planes),
            "Grid" => maps::grid(&request.path),
            _ => Err(format!("a file cannot become a `{}` on the ST", request.kind)),
        })
    };
    requests.iter().zip(&pictures).map(convert).collect()
}

/// The monitor is 0 for colour, and 1 for monochrome.
fn kind_and_monitor(request: &Request) -> (&str, usize) {
    request.kind.strip_prefix("Mono").map_or((&request.kind, 0), |kind| (kind, 1))
}

fn sprites(frames: &[RgbaImage], palette: &Palette) -> Result<Vec<Field>, String> {
    let mut cels = Vec::new();
    for frame in frames {
        let opaque = || frame.enumerate_pixels().filter(|(.., pixel)| files::is_opaque(pixel));
        let span = |places: Vec<u32>| {
            (places.iter().copied().min().unwrap_or(0), places.into_iter().max().map_or(1, |last| last + 1))
        };
        let ((left, right), (top, bottom)) =
            (span(opaque().map(|it| it.0).collect()), span(opaque().map(|it| it.1).collect()));
        let size @ (width, height) = (right - left, bottom - top);
        if width > LARGEST_SPRITE.0 || height > LARGEST_SPRITE.1 {
            return Err(format!(
                "a frame has {width} by {height} pixels, and a sprite 192 by 200 at most. For a sheet, give the size of a frame"
            ));
        }
        let trimmed = imageops::crop_imm(frame, left, top, width, height).to_image();
        let groups = corners(size, GROUP).map(|corner| palette.group(&trimmed, corner));
        cels.extend([
            Field::Words([left, top, width, height].map(|number| number as u16).into()),
            Field::words_behind(groups.flat_map(|(mask, planes)| [vec![mask], planes].concat()).collect()),
            Field::Room((16 * height * (width.div_ceil(16) + 1)) as usize * (4 + 2 * palette.planes)),
        ]);
    }
    Ok(vec![Field::words_behind(palette.words()), Field::Pointer(cels), Field::Bytes(vec![frames.len() as u8, 0])])
}

fn map(picture: &RgbaImage, palette: &Palette) -> Vec<Field> {
    let tile =
        |(x, top): (u32, u32)| (top..top + TILE.1).flat_map(|y| palette.group(picture, (x, y)).1).collect::<Vec<_>>();
    let (tiles, cells) = distinct(corners(picture.dimensions(), TILE).map(tile));
    vec![
        Field::words_behind(palette.words()),
        Field::words_behind(tiles.concat()),
        Field::words_behind(cells.into_iter().map(|cell| cell as u16).collect()),
        Field::Words([picture.width(), picture.height()].map(|side| side.div_ceil(16) as u16).into()),
    ]
}

fn picture(path: &Path, planes: usize) -> Result<Vec<Field>, String> {
    let (file, size @ (width, height)) = (files::read(path)?, if planes == 1 { (640, 400) } else { (320, 200) });
    let (colours, screen) = if files::is_picture(path, &file) {
        let (picture, mut palette) = (files::picture(path)?, Palette::new(planes));
        if picture.dimensions() != size {
            return Err(format!(
                "it has {} by {} pixels, and the screen has {width} by {height}",
                picture.width(),
                picture.height()
            ));
        }
        palette.admit(&picture, "a picture has")?;
        palette.settle();
        (palette.words(), corners(size, GROUP).flat_map(|corner| palette.group(&picture, corner).1).collect())
    } else {
        degas::read(&file, planes)?
    };
    Ok(vec![Field::words_behind(colours), Field::words_behind(screen)])
}
