//! How two pictures differ.

use std::fmt;

use super::{Area, Bitmap, View};

const DIFFERENT: u32 = 0xff0000;
const OUTLINE: u32 = 0xffb000;
/// The outline keeps this far from the pixels, so that a single one can be found and still be seen.
const OUTLINE_MARGIN: usize = 4;

/// Where two pictures differ. It displays as a line that says so.
pub struct Difference {
    summary: String,
    /// The expected picture, faded, with the pixels that differ in red and a box around them.
    pub picture: Bitmap,
}

impl Difference {
    /// `None` if the pictures are the same.
    pub fn between(expected: &Bitmap, actual: &Bitmap) -> Option<Self> {
        Self::within(expected, actual, &View::default())
    }

    /// The pictures show the view's region. Places are given in the frame's coordinates, as the masks are.
    pub(crate) fn within(expected: &Bitmap, actual: &Bitmap, view: &View) -> Option<Self> {
        if expected == actual {
            return None;
        }
        let (left, top) = view.region.map_or((0, 0), |region| (region.x, region.y));
        let (width, height) = (expected.width.max(actual.width), expected.height.max(actual.height));
        let pixel = |of: &Bitmap, x, y| of.whole().contains(x, y).then(|| of.pixels[y * of.width + x]);
        let differs = |&(x, y): &(usize, usize)| {
            pixel(expected, x, y) != pixel(actual, x, y)
                && !view.masks.iter().any(|mask| mask.contains(x + left, y + top))
        };
        let points = || (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        let bounds = Area::around(points().filter(differs))?;
        let summary = if expected.whole() == actual.whole() {
            let (x, y) = (bounds.x + left, bounds.y + top);
            let (right, bottom) = (x + bounds.width - 1, y + bounds.height - 1);
            let count = points().filter(differs).count();
            let count = if count == 1 { "1 pixel differs".to_owned() } else { format!("{count} pixels differ") };
            format!("{count}, in the {} x {} box from ({x}, {y}) to ({right}, {bottom})", bounds.width, bounds.height)
        } else {
            let size = |of: &Bitmap| format!("{} x {}", of.width, of.height);
            format!("the sizes differ: expected {}, found {}", size(expected), size(actual))
        };
        let (inner, outer) = (bounds.grown(OUTLINE_MARGIN - 1), bounds.grown(OUTLINE_MARGIN));
        let colour = |(x, y)| match pixel(expected, x, y) {
            _ if differs(&(x, y)) => DIFFERENT,
            _ if outer.contains(x, y) && !inner.contains(x, y) => OUTLINE,
            colour => faded(colour.unwrap_or(0)),
        };
        Some(Self { summary, picture: Bitmap { width, height, pixels: points().map(colour).collect() } })
    }
}

/// A light grey that keeps a quarter of the colour's brightness.
fn faded(colour: u32) -> u32 {
    let brightness = colour.to_be_bytes().into_iter().map(u32::from).sum::<u32>() / 3;
    (0xc0 + brightness / 4) * 0x010101
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.summary)
    }
}
