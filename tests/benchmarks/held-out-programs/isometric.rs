//! An isometric room: solid things push each other and fall, and are drawn from back to front through masks.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/digest.rs");
include!("../common/random.rs");

const THINGS: usize = 9;
const ROOM: u8 = 40;
const COLUMNS: usize = 12;
const LINES: usize = 80;

/// Rows of pixels. The mask is the outline filled in.
struct Sprite {
    image: [u8; 8],
    mask: [u8; 8],
}

const CUBE: [u8; 8] = [0x18, 0x7e, 0xff, 0xff, 0xff, 0xff, 0x7e, 0x18];
const BLOCK: Sprite = Sprite { image: [0x18, 0x66, 0x81, 0xe7, 0xf9, 0xf1, 0x76, 0x18], mask: CUBE };
const CHEST: Sprite = Sprite { image: [0x18, 0x7e, 0xe7, 0x99, 0xa5, 0x89, 0x6e, 0x18], mask: CUBE };
const WALKER: Sprite = Sprite {
    image: [0x18, 0x24, 0x18, 0x7e, 0x99, 0x18, 0x24, 0x66],
    mask: [0x3c, 0x7e, 0x7e, 0xff, 0xff, 0x7e, 0x7e, 0xff],
};

#[derive(Clone, Copy)]
enum Axis {
    X,
    Y,
    Z,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Block,
    Chest,
    Hero,
    Guard,
}

impl Kind {
    fn size(self) -> [u8; 3] {
        match self {
            Self::Block => [8, 8, 4],
            Self::Chest => [6, 6, 4],
            Self::Hero | Self::Guard => [4, 4, 7],
        }
    }

    fn sprite(self) -> &'static Sprite {
        match self {
            Self::Block => &BLOCK,
            Self::Chest => &CHEST,
            Self::Hero | Self::Guard => &WALKER,
        }
    }
}

#[derive(Clone, Copy)]
struct Bounds {
    low: [u8; 3],
    high: [u8; 3],
}

impl Bounds {
    fn moved(mut self, axis: Axis, step: i8) -> Option<Self> {
        let (low, high) = (&mut self.low[axis as usize], &mut self.high[axis as usize]);
        *low = low.checked_add_signed(step)?;
        *high = high.wrapping_add_signed(step);
        (*high <= ROOM).then_some(self)
    }

    fn before(&self, other: &Self) -> bool {
        self.high.iter().zip(&other.low).any(|(high, low)| high <= low)
    }

    fn overlaps(&self, other: &Self) -> bool {
        !self.before(other) && !other.before(self)
    }

    fn is_behind(&self, other: &Self) -> bool {
        self.before(other) && !other.before(self)
    }
}

struct Thing {
    kind: Kind,
    bounds: Bounds,
    heading: u8,
    lift: u8,
}

struct Room {
    things: [Thing; THINGS],
    bumps: u8,
}

impl Room {
    fn new(random: &mut Random) -> Self {
        let things = core::array::from_fn(|index| {
            let kind = match index {
                4 => Kind::Hero,
                0 | 8 => Kind::Guard,
                2 | 6 => Kind::Block,
                _ => Kind::Chest,
            };
            let (column, row) = (index as u8 % 3, index as u8 / 3);
            let low = [5 + column * 10 + random.next() % 2, 5 + row * 10 + random.next() % 2, random.next() % 4];
            let size = kind.size();
            let high = core::array::from_fn(|axis| low[axis] + size[axis]);
            Thing { kind, bounds: Bounds { low, high }, heading: random.next() / 64, lift: 0 }
        });
        Self { things, bumps: 0 }
    }

    /// Moves a thing, and any chests in its way, if nothing else stops them.
    fn push(&mut self, who: usize, axis: Axis, step: i8) -> bool {
        let Some(bounds) = self.things[who].bounds.moved(axis, step) else { return false };
        for other in (0..THINGS).filter(|&other| other != who) {
            let Thing { kind, bounds: obstacle, .. } = self.things[other];
            if bounds.overlaps(&obstacle) && !(kind == Kind::Chest && self.push(other, axis, step)) {
                self.bumps = self.bumps.wrapping_add(1);
                return false;
            }
        }
        self.things[who].bounds = bounds;
        true
    }

    fn update(&mut self, who: usize, random: &mut Random) {
        let Thing { kind, heading, lift, .. } = self.things[who];
        if kind == Kind::Block {
            return;
        }
        let standing = if lift > 0 {
            self.things[who].lift -= 1;
            self.push(who, Axis::Z, 1);
            false
        } else {
            !self.push(who, Axis::Z, -1)
        };
        if kind == Kind::Chest {
            return;
        }
        let (axis, step) = [(Axis::X, 1), (Axis::Y, 1), (Axis::X, -1), (Axis::Y, -1)][usize::from(heading)];
        if !self.push(who, axis, step) && standing {
            let thing = &mut self.things[who];
            if kind == Kind::Hero && random.next() < 160 {
                thing.lift = 5;
            } else {
                thing.heading = (heading + 1) % 4;
            }
        }
    }

    fn drawing_order(&self) -> [usize; THINGS] {
        let mut order = core::array::from_fn(|index| index);
        for done in 0..THINGS - 1 {
            let waiting = &mut order[done..];
            let hides_nothing = |&front: &usize| {
                waiting.iter().all(|&back| !self.things[back].bounds.is_behind(&self.things[front].bounds))
            };
            // Three things can hide each other in a ring, and then any will do.
            let next = waiting.iter().position(hides_nothing).unwrap_or(0);
            waiting.swap(0, next);
        }
        order
    }
}

struct Screen([[u8; COLUMNS]; LINES]);

impl Screen {
    /// Returns the first line that it drew on.
    fn draw(&mut self, thing: &Thing) -> usize {
        let [x, y, z] = thing.bounds.low;
        let (left, top) = (ROOM + x - y, usize::from((ROOM - 4 - z) + (x + y) / 2));
        let (column, shift) = (usize::from(left / 8), 8 - left % 8);
        let sprite = thing.kind.sprite();
        for ((line, image), mask) in self.0[top..].iter_mut().zip(sprite.image).zip(sprite.mask) {
            let behind = u16::from_be_bytes([line[column], line[column + 1]]);
            let pixels = (behind & !(u16::from(mask) << shift)) | (u16::from(image) << shift);
            [line[column], line[column + 1]] = pixels.to_be_bytes();
        }
        top
    }
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut random, mut digest) = (Random(seed), Digest::new());
    let (mut room, mut screen) = (Room::new(&mut random), Screen([[0; COLUMNS]; LINES]));
    for _frame in 0..36 {
        (0..THINGS).for_each(|who| room.update(who, &mut random));
        screen.0.as_flattened_mut().fill(0);
        let tops = room.drawing_order().map(|who| screen.draw(&room.things[who]));
        for top in tops {
            digest.add(screen.0[top + 4].iter().fold(top as u8, |sum, pixels| sum ^ pixels));
        }
    }
    digest.add(room.bumps);
    digest.value()
}
