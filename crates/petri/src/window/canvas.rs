//! Fits frames into the window. Drawing and pointing share one mapping, so the two cannot disagree.

use petri_machine::Picture;

/// How one dimension of the frame lies in the window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Axis {
    frame: usize,
    shown: usize,
    window: usize,
}

impl Axis {
    fn margin(self) -> usize {
        (self.window - self.shown) / 2
    }

    /// The frame's pixel under a pixel of the window, or the nearest.
    fn pixel_at(self, place: usize) -> usize {
        (place.saturating_sub(self.margin()) * self.frame / self.shown).min(self.frame - 1)
    }
}

/// The frame as large as it fits, in its own proportions, in the middle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    across: Axis,
    down: Axis,
}

impl Layout {
    pub fn new((frame_width, frame_height): (usize, usize), (width, height): (usize, usize)) -> Self {
        let (width, height) = (width.max(1), height.max(1));
        let axis = |frame, fitting: usize, window| Axis { frame, shown: fitting.clamp(1, window), window };
        Self {
            across: axis(frame_width, height * frame_width / frame_height, width),
            down: axis(frame_height, width * frame_height / frame_width, height),
        }
    }

    pub fn window_size(self) -> (usize, usize) {
        (self.across.window, self.down.window)
    }

    pub fn pixel_at(self, x: f32, y: f32) -> (i32, i32) {
        (self.across.pixel_at(x as usize) as i32, self.down.pixel_at(y as usize) as i32)
    }
}

/// The window's pixels.
#[derive(Default)]
pub struct Canvas {
    pub pixels: Vec<u32>,
    /// What they show.
    drawn: Option<(Layout, Picture)>,
}

impl Canvas {
    /// Redraws the rows that have changed, and tells whether any has.
    pub fn draw(&mut self, frame: &Picture, layout: Layout) -> bool {
        let before = self.drawn.take_if(|(old, _)| *old == layout).map(|(_, frame)| frame);
        if before.as_ref() == Some(frame) {
            self.drawn = before.map(|frame| (layout, frame));
            return false;
        }
        let Layout { across, down } = layout;
        if before.is_none() {
            self.pixels = vec![0; across.window * down.window];
        }
        let columns: Vec<usize> = (0..across.shown).map(|x| across.pixel_at(across.margin() + x)).collect();
        let start = |y: usize| y * across.window + across.margin();
        for y in down.margin()..down.margin() + down.shown {
            let (row, palette) = (down.pixel_at(y), frame.palette());
            let indices = frame.row(row);
            if before.as_ref().is_some_and(|before| before.row(row) == indices) {
                continue;
            }
            let line = &mut self.pixels[start(y)..][..across.shown];
            if y > down.margin() && down.pixel_at(y - 1) == row {
                self.pixels.copy_within(start(y - 1)..start(y - 1) + across.shown, start(y));
            } else if across.shown == 2 * across.frame {
                // The usual scale needs no table.
                line.as_chunks_mut()
                    .0
                    .iter_mut()
                    .zip(indices)
                    .for_each(|(pair, &index)| *pair = [palette[usize::from(index)]; 2]);
            } else {
                line.iter_mut().zip(&columns).for_each(|(pixel, &x)| *pixel = palette[usize::from(indices[x])]);
            }
        }
        self.drawn = Some((layout, frame.clone()));
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pointer_is_on_the_pixel_that_is_drawn_under_it_at_every_size() {
        let mut frame = Picture::new(640, 400, 1, &[0, 1]);
        frame.line_mut(361)[349] = 1;
        for (width, height) in [(640, 400), (1280, 800), (1000, 1000), (1917, 503), (641, 1200)] {
            let (layout, mut canvas) = (Layout::new((640, 400), (width, height)), Canvas::default());
            canvas.draw(&frame, layout);
            assert!(canvas.pixels.contains(&1));
            for (at, &pixel) in canvas.pixels.iter().enumerate() {
                assert_eq!(pixel == 1, layout.pixel_at((at % width) as f32, (at / width) as f32) == (349, 361));
            }
        }
    }
}
