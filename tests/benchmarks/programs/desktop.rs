//! A desktop: the interrupt follows the mouse, and windows are raised, dragged and redrawn where they show.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/digest.rs");
include!("../common/interrupt.rs");

use core::sync::atomic::{AtomicU8, Ordering::Relaxed};
use petri_guest::Shared;

const COLUMNS: u8 = 40;
const ROWS: u8 = 25;
const SCREEN: Rect = Rect { left: 0, top: 0, right: COLUMNS, bottom: ROWS };
/// Where the hand takes the mouse next, and whether it holds the button on the way.
const GESTURES: [(u8, u8, bool); 14] = [
    (6, 2, false),
    (16, 7, true),
    (33, 14, false),
    (37, 20, true),
    (8, 12, false),
    (3, 6, true),
    (29, 15, false),
    (25, 12, true),
    (25, 4, false),
    (14, 1, true),
    (30, 20, false),
    (31, 21, true),
    (2, 9, false),
    (3, 9, true),
];
/// A wheel's two signals give its step, by what they were and what they are.
const STEPS: [i8; 16] = [0, 1, -1, 0, -1, 0, 0, 1, 1, 0, 0, -1, 0, -1, 1, 0];
const SIGNALS: [u8; 4] = [0, 1, 3, 2];
const BUTTON: u8 = 0x10;

/// It moves by half a character at a time.
#[derive(Clone, Copy)]
struct Mouse {
    x: u8,
    y: u8,
    port: u8,
}

/// This stands for the port that the mouse is in.
static PORT: AtomicU8 = AtomicU8::new(0);
static MOUSE: Shared<Mouse> = Shared::new(Mouse { x: 0, y: 0, port: 0 });

#[unsafe(no_mangle)]
extern "C" fn on_interrupt() {
    let (mouse, port) = (MOUSE.get(), PORT.load(Relaxed));
    let step = |shift: u8| STEPS[usize::from((mouse.port >> shift & 3) << 2 | port >> shift & 3)];
    MOUSE.set(Mouse {
        x: mouse.x.saturating_add_signed(step(0)).min(2 * COLUMNS - 1),
        y: mouse.y.saturating_add_signed(step(2)).min(2 * ROWS - 1),
        port,
    });
}

#[derive(Clone, Copy, PartialEq)]
struct Rect {
    left: u8,
    top: u8,
    right: u8,
    bottom: u8,
}

impl Rect {
    fn contains(self, x: u8, y: u8) -> bool {
        (self.left..self.right).contains(&x) && (self.top..self.bottom).contains(&y)
    }

    fn is_empty(self) -> bool {
        self.left >= self.right || self.top >= self.bottom
    }

    fn overlap(self, other: Self) -> Option<Self> {
        let common = Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        };
        (!common.is_empty()).then_some(common)
    }

    /// What lies above, beside and below a part of it.
    fn around(self, hole: Self) -> impl Iterator<Item = Self> {
        [
            Self { bottom: hole.top, ..self },
            Self { left: self.left, right: hole.left, ..hole },
            Self { left: hole.right, right: self.right, ..hole },
            Self { top: hole.bottom, ..self },
        ]
        .into_iter()
        .filter(|part| !part.is_empty())
    }
}

struct Window {
    frame: Rect,
    title: &'static str,
    filler: u8,
}

impl Window {
    fn draw(&self, clip: Rect, screen: &mut Screen) {
        let Rect { left, top, right, bottom } = self.frame;
        for y in clip.top..clip.bottom {
            let cells = &mut screen[usize::from(y)][usize::from(clip.left)..usize::from(clip.right)];
            if y == top {
                let mut title = self.title.bytes().skip(usize::from(clip.left - left));
                cells.fill_with(|| title.next().unwrap_or(b'='));
                continue;
            }
            let is_last = y == bottom - 1;
            cells.fill(if is_last { b'-' } else { self.filler + (y - top) });
            if clip.left == left {
                cells[0] = b'|';
            }
            if clip.right == right {
                cells[cells.len() - 1] = if is_last { b'/' } else { b'|' };
            }
        }
    }
}

type Screen = [[u8; COLUMNS as usize]; ROWS as usize];

/// The windows are listed from the front.
fn redraw(area: Rect, windows: &[Window], screen: &mut Screen) {
    for (index, window) in windows.iter().enumerate() {
        if let Some(shown) = area.overlap(window.frame) {
            window.draw(shown, screen);
            for part in area.around(shown) {
                redraw(part, &windows[index + 1..], screen);
            }
            return;
        }
    }
    for row in &mut screen[usize::from(area.top)..usize::from(area.bottom)] {
        row[usize::from(area.left)..usize::from(area.right)].fill(b':');
    }
}

#[derive(Clone, Copy)]
enum Grip {
    Title { offset: u8 },
    Corner,
    Nothing,
}

struct Desktop {
    windows: [Window; 4],
    grip: Option<Grip>,
    screen: Screen,
}

impl Desktop {
    fn press(&mut self, x: u8, y: u8) -> Grip {
        let Some(index) = self.windows.iter().position(|window| window.frame.contains(x, y)) else {
            return Grip::Nothing;
        };
        let frame = self.windows[index].frame;
        if index > 0 {
            self.windows[..=index].rotate_right(1);
            self.windows[0].draw(frame, &mut self.screen);
        }
        if y == frame.top {
            Grip::Title { offset: x - frame.left }
        } else if (x + 1, y + 1) == (frame.right, frame.bottom) {
            Grip::Corner
        } else {
            Grip::Nothing
        }
    }

    fn drag(&mut self, grip: Grip, x: u8, y: u8) {
        let old = self.windows[0].frame;
        let new = match grip {
            Grip::Title { offset } => {
                let (width, height) = (old.right - old.left, old.bottom - old.top);
                let (left, top) = (x.saturating_sub(offset).min(COLUMNS - width), y.min(ROWS - height));
                Rect { left, top, right: left + width, bottom: top + height }
            }
            Grip::Corner => Rect { right: (x + 1).max(old.left + 6), bottom: (y + 1).max(old.top + 3), ..old },
            Grip::Nothing => old,
        };
        if new != old {
            self.windows[0].frame = new;
            self.windows[0].draw(new, &mut self.screen);
            redraw_uncovered(old, new, &self.windows[1..], &mut self.screen);
        }
    }

    fn follow(&mut self, mouse: Mouse) {
        let (x, y) = (mouse.x / 2, mouse.y / 2);
        match self.grip {
            _ if mouse.port & BUTTON == 0 => self.grip = None,
            None => self.grip = Some(self.press(x, y)),
            Some(grip) => self.drag(grip, x, y),
        }
    }
}

fn redraw_uncovered(old: Rect, new: Rect, windows: &[Window], screen: &mut Screen) {
    match old.overlap(new) {
        Some(kept) => old.around(kept).for_each(|part| redraw(part, windows, screen)),
        None => redraw(old, windows, screen),
    }
}

fn towards(from: u8, to: u8) -> u8 {
    from + u8::from(from < to) - u8::from(from > to)
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let filler = b'a' + seed as u8 % 4;
    let mut desktop = Desktop {
        windows: [
            Window { frame: Rect { left: 2, top: 2, right: 20, bottom: 11 }, title: "=Drive A", filler },
            Window { frame: Rect { left: 18, top: 4, right: 34, bottom: 15 }, title: "=Notes", filler: b'A' },
            Window { frame: Rect { left: 5, top: 12, right: 17, bottom: 22 }, title: "=Calculator", filler: b'0' },
            Window { frame: Rect { left: 14, top: 17, right: 36, bottom: 24 }, title: "=Control panel", filler },
        ],
        grip: None,
        screen: [[0; COLUMNS as usize]; ROWS as usize],
    };
    let mut digest = Digest::new();
    redraw(SCREEN, &desktop.windows, &mut desktop.screen);
    install_handler();
    let (mut x, mut y) = (0, 0);
    for (column, row, holds) in GESTURES {
        loop {
            let button = if holds { BUTTON } else { 0 };
            PORT.store(SIGNALS[usize::from(x % 4)] | SIGNALS[usize::from(y % 4)] << 2 | button, Relaxed);
            raise_interrupt();
            let mouse = MOUSE.get();
            desktop.follow(mouse);
            digest.add(desktop.screen[usize::from(mouse.y / 2)][usize::from(mouse.x / 2)]);
            if (x, y) == (2 * column, 2 * row) {
                break;
            }
            (x, y) = (towards(x, 2 * column), towards(y, 2 * row));
        }
        if holds {
            desktop.screen.as_flattened().iter().for_each(|&cell| digest.add(cell));
        }
    }
    digest.value()
}
