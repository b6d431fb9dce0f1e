//! Pictures, whatever they were saved as. A file is known by its contents.

use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;

use image::{GenericImageView, ImageFormat, Rgba, RgbaImage};

use crate::{Request, corners, maps};

const MAX_FILE_BYTES: u64 = 1 << 24;
const MAX_PIXELS: u64 = 1 << 24;
const MAX_SIDE: u32 = 1 << 15;
const MAX_FRAMES: usize = 255;

pub fn read(path: &Path) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)).map_err(text)?;
    if bytes.len() as u64 > MAX_FILE_BYTES { Err("it has more than 16 MB".into()) } else { Ok(bytes) }
}

pub fn text(error: impl ToString) -> String {
    error.to_string()
}

pub fn is_opaque(pixel: &Rgba<u8>) -> bool {
    pixel[3] >= 128
}

pub fn check_size(width: u64, height: u64) -> Result<(), String> {
    if width.max(height) > MAX_SIDE.into() || !(1..=MAX_PIXELS).contains(&(width * height)) {
        return Err(format!(
            "it has {width} by {height} pixels. The limits are {MAX_SIDE} a side, and 16 million in all"
        ));
    }
    Ok(())
}

fn is_png(file: &[u8]) -> bool {
    file.starts_with(b"\x89PNG")
}

fn is_aseprite(file: &[u8]) -> bool {
    file.get(4..6) == Some(&[0xE0, 0xA5])
}

fn is_map(path: &Path) -> bool {
    path.extension().is_some_and(|suffix| suffix.eq_ignore_ascii_case("tmx"))
}

/// Whether [`picture`] knows its kind.
pub fn is_picture(path: &Path, file: &[u8]) -> bool {
    is_png(file) || is_aseprite(file) || is_map(path)
}

/// A PNG, an Aseprite file's first frame, or a Tiled map as Tiled shows it.
pub fn picture(path: &Path) -> Result<RgbaImage, String> {
    if is_map(path) { maps::draw(path, flat_picture) } else { flat_picture(path) }
}

fn flat_picture(path: &Path) -> Result<RgbaImage, String> {
    Ok(layers(path)?.swap_remove(0))
}

/// At least one.
fn layers(path: &Path) -> Result<Vec<RgbaImage>, String> {
    let file = read(path)?;
    if is_png(&file) {
        let reader = || image::io::Reader::with_format(Cursor::new(&file), ImageFormat::Png);
        let (width, height) = reader().into_dimensions().map_err(text)?;
        check_size(width.into(), height.into())?;
        Ok(vec![reader().decode().map_err(text)?.into_rgba8()])
    } else if is_aseprite(&file) {
        // The crate asserts what it takes for granted.
        std::panic::catch_unwind(|| aseprite(&file)).unwrap_or_else(|_| Err("this Aseprite file is damaged".into()))
    } else {
        Err("this is not a PNG, an Aseprite file or a Tiled map".into())
    }
}

fn aseprite(file: &[u8]) -> Result<Vec<RgbaImage>, String> {
    let sprite = asefile::AsepriteFile::read(file).map_err(text)?;
    check_size(sprite.width() as u64, sprite.height() as u64 * u64::from(sprite.num_frames()))?;
    Ok((0..sprite.num_frames()).map(|number| sprite.frame(number).image()).collect())
}

/// A sprite's frames. In a sheet with nothing transparent, the top left pixel's colour is the background.
pub fn frames(request: &Request) -> Result<Vec<RgbaImage>, String> {
    let mut frames = Vec::new();
    for mut sheet in layers(&request.path)? {
        let (corner, size @ (width, height)) = (sheet[(0, 0)], sheet.dimensions());
        if sheet.pixels().all(is_opaque) && sheet.pixels().any(|&pixel| pixel != corner) {
            sheet.pixels_mut().filter(|pixel| **pixel == corner).for_each(|pixel| pixel[3] = 0);
        }
        let frame @ (across, down) = request.frame.unwrap_or(size);
        if width.checked_rem(across) != Some(0) || height.checked_rem(down) != Some(0) {
            return Err(format!("its {width} by {height} pixels do not divide into frames of {across} by {down}"));
        }
        frames
            .extend(corners(size, frame).take(MAX_FRAMES + 1).map(|(x, y)| sheet.view(x, y, across, down).to_image()));
    }
    if frames.len() > MAX_FRAMES { Err(format!("it has more than {MAX_FRAMES} frames")) } else { Ok(frames) }
}
