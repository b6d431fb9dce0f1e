//! Where the readers put live cells.

use std::collections::BTreeSet;

use crate::{Error, Size};

/// Keeps the cells while they fit the field, and from then on only their extent.
pub struct Canvas {
    field: Size,
    /// Left, top, right and bottom, inclusive.
    extent: Option<[i64; 4]>,
    /// Row, then column.
    cells: BTreeSet<(i64, i64)>,
}

impl Canvas {
    pub fn new(field: Size) -> Self {
        Self { field, extent: None, cells: BTreeSet::new() }
    }

    /// Adds at least one cell, going right from a place.
    pub fn add_run(&mut self, x: i64, y: i64, count: i64) {
        let last = x.saturating_add(count - 1);
        let [left, top, right, bottom] = self.extent.unwrap_or([x, y, last, y]);
        self.extent = Some([left.min(x), top.min(y), right.max(last), bottom.max(y)]);
        if self.size().is_ok() {
            self.cells.extend((x..=last).map(|x| (y, x)));
        }
    }

    /// Refuses a size that does not fit the field.
    pub fn check(&self, width: u64, height: u64) -> Result<Size, Error> {
        if width > self.field.width as u64 || height > self.field.height as u64 {
            return Err(Error::TooLarge { width, height, field: self.field });
        }
        Ok(Size { width: width as usize, height: height as usize })
    }

    /// The size of the bounding box, and the cells' places in it.
    pub fn finish(self) -> Result<(Size, Vec<(usize, usize)>), Error> {
        let (size, [left, top, ..]) = (self.size()?, self.extent.unwrap_or_default());
        Ok((size, self.cells.into_iter().map(|(y, x)| ((x - left) as usize, (y - top) as usize)).collect()))
    }

    fn size(&self) -> Result<Size, Error> {
        let Some([left, top, right, bottom]) = self.extent else { return self.check(0, 0) };
        self.check(right.abs_diff(left).saturating_add(1), bottom.abs_diff(top).saturating_add(1))
    }
}
