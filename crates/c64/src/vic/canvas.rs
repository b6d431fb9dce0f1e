//! The line being drawn, in the layers that priority and collisions need.

/// The longer line, and room for an eight-dot store at its end.
const DOTS: usize = 528;

#[derive(Clone)]
pub struct Canvas {
    pub colours: [u8; DOTS],
    /// $FF where the graphics are in the foreground.
    pub foreground: [u8; DOTS],
    /// The sprites that have a pixel at each dot.
    pub sprites: [u8; DOTS],
}

impl Canvas {
    pub fn new() -> Self {
        Self { colours: [0; DOTS], foreground: [0; DOTS], sprites: [0; DOTS] }
    }
}
