//! Pictures as colour indices. A palette is applied only for display.

/// Colours as `0xRRGGBB`, by index.
pub type Palette = &'static [u32];

/// One video frame.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Frame {
    /// Pixels in a row.
    pub width: usize,
    /// Rows.
    pub height: usize,
    /// A colour index per pixel, row by row from the top left. On the ST, 0 is white and 1 is black.
    pub pixels: Vec<u8>,
}

impl Frame {
    /// A frame filled with colour 0.
    pub fn new(width: usize, height: usize) -> Self {
        Self { width, height, pixels: vec![0; width * height] }
    }

    /// The colour index at a place inside the frame.
    pub fn pixel(&self, x: usize, y: usize) -> u8 {
        self.pixels[y * self.width + x]
    }
}
