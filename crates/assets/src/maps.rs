//! Tiled's maps, as a picture and as numbers.

use std::collections::HashMap;
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};

use image::{Rgba, RgbaImage, imageops};
use tiled::{Layer, LayerTile, LayerType, Loader, Map, Orientation, TileLayer};

use crate::Field;

/// A map, its tile sets and its templates. Templates can name each other.
const MAX_FILES: usize = 256;
const MAX_FILE_BYTES: u64 = 1 << 24;
const MAX_PIXELS: u64 = 1 << 24;

fn load(path: &Path) -> Result<Map, String> {
    let opened = std::cell::Cell::new(0);
    let reader = |path: &Path| {
        opened.set(opened.get() + 1);
        if opened.get() > MAX_FILES || path.metadata()?.len() > MAX_FILE_BYTES {
            return Err(io::Error::other(format!("a map has at most {MAX_FILES} files of 16 MB")));
        }
        std::fs::read(path).map(Cursor::new)
    };
    let map = Loader::with_reader(reader).load_tmx_map(path).map_err(|error| error.to_string())?;
    let pixels = [map.width, map.height, map.tile_width, map.tile_height].map(u64::from);
    if map.orientation != Orientation::Orthogonal || map.infinite() {
        Err("only an orthogonal map of a fixed size can be used".into())
    } else if !(1..=MAX_PIXELS).contains(&pixels.into_iter().fold(1, u64::saturating_mul)) {
        Err(format!("it has {} by {} tiles, and must have from 1 to 16 million pixels", map.width, map.height))
    } else {
        Ok(map)
    }
}

/// Each tile with its column and row, from the lowest layer up.
fn tiles<'a>(layers: Vec<Layer<'a>>, also_hidden: bool, found: &mut Vec<(u32, u32, LayerTile<'a>)>) {
    for layer in layers.into_iter().filter(|layer| layer.visible || also_hidden) {
        match layer.layer_type() {
            LayerType::Group(group) => tiles(group.layers().collect(), also_hidden, found),
            LayerType::Tiles(TileLayer::Finite(layer)) => {
                let (width, height) = (layer.width().min(layer.map().width), layer.height().min(layer.map().height));
                let places = crate::corners((width, height), (1, 1));
                found.extend(places.filter_map(|(x, y)| Some((x, y, layer.get_tile(x as i32, y as i32)?))));
            }
            _ => {}
        }
    }
}

/// The visible layers of tiles, on the map's background colour.
pub fn draw(path: &Path, read: fn(&Path) -> Result<RgbaImage, String>) -> Result<RgbaImage, String> {
    let (map, mut found) = (load(path)?, Vec::new());
    tiles(map.layers().collect(), false, &mut found);
    let background = map.background_color.map_or(Rgba([0; 4]), |it| Rgba([it.red, it.green, it.blue, it.alpha]));
    let mut picture = RgbaImage::from_pixel(map.width * map.tile_width, map.height * map.tile_height, background);
    let mut sheets = HashMap::<PathBuf, RgbaImage>::new();
    for (column, row, tile) in found {
        let (set, own) = (tile.get_tileset(), tile.get_tile().and_then(|tile| tile.image.clone()));
        let missing = || format!("the tile in column {column}, row {row} has no picture");
        let image = own.as_ref().or(set.image.as_ref()).ok_or_else(missing)?;
        if !sheets.contains_key(&image.source) {
            let mut sheet = read(&image.source).map_err(|cause| format!("{}: {cause}", image.source.display()))?;
            let key = image.transparent_colour.map(|key| [key.red, key.green, key.blue]);
            sheet
                .pixels_mut()
                .filter(|pixel| key.is_some_and(|key| key == pixel.0[..3]))
                .for_each(|pixel| pixel[3] = 0);
            sheets.insert(image.source.clone(), sheet);
        }
        let (sheet, columns) = (&sheets[&image.source], set.columns.max(1));
        let start =
            |place: u32, size: u32| set.margin.saturating_add(place.saturating_mul(size.saturating_add(set.spacing)));
        let (x, y) = (start(tile.id() % columns, set.tile_width), start(tile.id() / columns, set.tile_height));
        let mut pixels = match own {
            Some(_) => sheet.clone(),
            None if x >= sheet.width() || y >= sheet.height() => return Err(missing()),
            None => imageops::crop_imm(sheet, x, y, set.tile_width, set.tile_height).to_image(),
        };
        if tile.flip_d {
            pixels = imageops::flip_horizontal(&imageops::rotate90(&pixels));
        }
        if tile.flip_h {
            imageops::flip_horizontal_in_place(&mut pixels);
        }
        if tile.flip_v {
            imageops::flip_vertical_in_place(&mut pixels);
        }
        // A large tile stands on its cell's bottom.
        let top = i64::from((row + 1) * map.tile_height) - i64::from(pixels.height());
        imageops::overlay(&mut picture, &pixels, (column * map.tile_width).into(), top);
    }
    Ok(picture)
}

/// `Grid`: a byte for each place, which is 0 or one more than its tile's number. Hidden layers count too.
pub fn grid(path: &Path) -> Result<Vec<Field>, String> {
    let (map, mut found) = (load(path)?, Vec::new());
    tiles(map.layers().collect(), true, &mut found);
    let size = [map.width, map.height].map(u16::try_from);
    let [Ok(columns), Ok(rows)] = size else { return Err("a grid has at most 65,535 columns and rows".into()) };
    let mut bytes = vec![0; usize::from(columns) * usize::from(rows)];
    for (column, row, tile) in found {
        bytes[(row * map.width + column) as usize] = u8::try_from(tile.id() + 1).map_err(|_| {
            format!("the tile in column {column}, row {row} has the number {}, and a grid's go up to 254", tile.id())
        })?;
    }
    Ok(vec![Field::bytes_behind(bytes), Field::Words(vec![columns, rows])])
}
