//! Parts of a picture.

/// A rectangle of pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub height: usize,
}

impl Area {
    pub fn contains(self, x: usize, y: usize) -> bool {
        (self.x..self.x + self.width).contains(&x) && (self.y..self.y + self.height).contains(&y)
    }

    pub fn fits(self, width: usize, height: usize) -> bool {
        self.x + self.width <= width && self.y + self.height <= height
    }

    /// The smallest area that holds all the points.
    pub fn around(points: impl Iterator<Item = (usize, usize)>) -> Option<Self> {
        points.map(|(x, y)| Self { x, y, width: 1, height: 1 }).reduce(Self::joined)
    }

    fn joined(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        let right = (self.x + self.width).max(other.x + other.width);
        let bottom = (self.y + self.height).max(other.y + other.height);
        Self { x, y, width: right - x, height: bottom - y }
    }

    pub fn grown(self, by: usize) -> Self {
        let (x, y) = (self.x.saturating_sub(by), self.y.saturating_sub(by));
        Self { x, y, width: self.x + self.width + by - x, height: self.y + self.height + by - y }
    }
}

/// Which pixels of a frame count.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct View {
    /// Only these, if given.
    pub region: Option<Area>,
    /// But not these.
    pub masks: Vec<Area>,
}
