//! A pen plotter: the program turns commands into strokes, and the interrupt steps the motors along them.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/digest.rs");
include!("../common/interrupt.rs");
include!("../common/random.rs");

use petri_guest::Shared;

const QUEUE: usize = 8;
const PAPER: Point = Point { x: 300, y: 200 };
const JOB: &[u8] = b"SP1;PU;PA10,10;ER90,60;PR8,8;PD;PR12,25,12,-10,12,22,12,-30,12,18;PU;PA14,74;LB1986;\
    SP2;PA70,40;CI16;ZZ4;PR-9,-9;PD;PR18,18;PU;SP3;PR5,-45;LB23.5;PA40,-30;PD;PR0,25;PU;LB407;";
const SINES: [i8; 16] = [0, 24, 45, 59, 64, 59, 45, 24, 0, -24, -45, -59, -64, -59, -45, -24];
/// Each glyph is one line through the keys of a number pad: 1 is bottom left, and 9 top right.
const GLYPHS: [&[u8]; 10] =
    [b"17931", b"28", b"796413", b"7964631", b"74693", b"974631", b"971364", b"792", b"4793146", b"139746"];
/// The coils to drive at each half step of a motor.
const COILS: [u8; 8] = [1, 3, 2, 6, 4, 12, 8, 9];

#[derive(Clone, Copy)]
struct Point {
    x: i16,
    y: i16,
}

impl Point {
    fn offset(self, x: i16, y: i16) -> Self {
        Self { x: self.x + x, y: self.y + y }
    }
}

#[derive(Clone, Copy)]
struct Stroke {
    to: Point,
    pen: Option<u8>,
}

const ORIGIN: Point = Point { x: 0, y: 0 };

static STROKES: [Shared<Stroke>; QUEUE] = [const { Shared::new(Stroke { to: ORIGIN, pen: None }) }; QUEUE];
static QUEUED: Shared<u8> = Shared::new(0);
static FINISHED: Shared<u8> = Shared::new(0);
static PORT: Shared<u8> = Shared::new(0);

struct Motor {
    position: i16,
    forwards: bool,
    distance: u16,
    error: u16,
}

impl Motor {
    const PARKED: Self = Self { position: 0, forwards: true, distance: 0, error: 0 };

    fn aim(&mut self, target: i16) {
        (self.forwards, self.distance) = (target > self.position, target.abs_diff(self.position));
    }

    fn step(&mut self, length: u16) -> u8 {
        self.error += self.distance;
        if self.error >= length {
            self.error -= length;
            self.position += if self.forwards { 1 } else { -1 };
        }
        COILS[(self.position & 7) as usize]
    }
}

enum State {
    Idle,
    Settling(u8),
    Moving,
}

struct Carriage {
    motors: [Motor; 2],
    pen: Option<u8>,
    state: State,
    length: u16,
    steps_left: u16,
}

static mut CARRIAGE: Carriage =
    Carriage { motors: [Motor::PARKED; 2], pen: None, state: State::Idle, length: 0, steps_left: 0 };

impl Carriage {
    fn start(&mut self, stroke: Stroke) {
        let [across, along] = &mut self.motors;
        across.aim(stroke.to.x);
        along.aim(stroke.to.y);
        self.length = across.distance.max(along.distance);
        (across.error, along.error, self.steps_left) = (self.length / 2, self.length / 2, self.length);
        // A pen bounces when it is raised or lowered.
        self.state = if stroke.pen == self.pen { State::Moving } else { State::Settling(3 + stroke.pen.unwrap_or(0)) };
        self.pen = stroke.pen;
    }

    fn tick(&mut self) {
        match self.state {
            State::Idle if QUEUED.get() == FINISHED.get() => {}
            State::Idle => self.start(STROKES[usize::from(FINISHED.get()) % QUEUE].get()),
            State::Settling(0) => self.state = State::Moving,
            State::Settling(ticks) => self.state = State::Settling(ticks - 1),
            State::Moving if self.steps_left == 0 => {
                FINISHED.set(FINISHED.get().wrapping_add(1));
                self.state = State::Idle;
            }
            State::Moving => {
                self.steps_left -= 1;
                let [across, along] = &mut self.motors;
                PORT.set((across.step(self.length) << 4) | along.step(self.length));
            }
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn on_interrupt() {
    let carriage = &raw mut CARRIAGE;
    // SAFETY: only the interrupt uses the carriage.
    unsafe { (*carriage).tick() }
}

struct Arguments<'a>(&'a [u8]);

impl Iterator for Arguments<'_> {
    type Item = i16;

    fn next(&mut self) -> Option<i16> {
        let text = self.0.strip_prefix(b",").unwrap_or(self.0);
        let (sign, text) = text.strip_prefix(b"-").map_or((1, text), |rest| (-1, rest));
        let (digits, rest) = text.split_at(text.iter().take_while(|letter| letter.is_ascii_digit()).count());
        self.0 = rest;
        (!digits.is_empty())
            .then(|| sign * digits.iter().fold(0, |number, digit| number * 10 + i16::from(digit - b'0')))
    }
}

impl Arguments<'_> {
    fn pair(&mut self) -> Option<(i16, i16)> {
        Some((self.next()?, self.next()?))
    }
}

struct Plotter {
    origin: Point,
    at: Point,
    pen: u8,
    down: bool,
    digest: Digest,
}

impl Plotter {
    fn wait_until_backlog(&mut self, most: u8) {
        while QUEUED.get().wrapping_sub(FINISHED.get()) > most {
            raise_interrupt();
            self.digest.add(PORT.get());
        }
    }

    fn go(&mut self, to: Point, down: bool) {
        self.at = to;
        self.wait_until_backlog(QUEUE as u8 - 1);
        let (to, queued) = (Point { x: to.x.clamp(0, PAPER.x), y: to.y.clamp(0, PAPER.y) }, QUEUED.get());
        STROKES[usize::from(queued) % QUEUE].set(Stroke { to, pen: down.then_some(self.pen) });
        QUEUED.set(queued.wrapping_add(1));
    }

    fn circle(&mut self, radius: i16) {
        let centre = self.at;
        let scaled = |angle: usize| (radius * i16::from(SINES[angle % 16])) >> 6;
        for angle in 0..=16 {
            self.go(centre.offset(scaled(angle + 4), scaled(angle)), angle > 0);
        }
        self.go(centre, false);
    }

    fn label(&mut self, text: &[u8]) {
        for &letter in text {
            let corner = self.at;
            let glyph = if letter.is_ascii_digit() { GLYPHS[usize::from(letter - b'0')] } else { b"12" };
            for (index, key) in glyph.iter().map(|key| key - b'1').enumerate() {
                self.go(corner.offset((key % 3 * 3).into(), (key / 3 * 5).into()), index > 0);
            }
            self.go(corner.offset(9, 0), false);
        }
    }

    fn obey(&mut self, command: &[u8]) -> Option<()> {
        let (name, text) = command.split_first_chunk()?;
        let mut arguments = Arguments(text);
        match name {
            b"SP" => self.pen = arguments.next()? as u8,
            b"PU" => self.down = false,
            b"PD" => self.down = true,
            b"PA" | b"PR" => {
                while let Some((x, y)) = arguments.pair() {
                    let base = if name[1] == b'A' { self.origin } else { self.at };
                    self.go(base.offset(x, y), self.down);
                }
            }
            b"ER" => {
                let ((width, height), corner) = (arguments.pair()?, self.at);
                for (x, y) in [(width, 0), (width, height), (0, height), (0, 0)] {
                    self.go(corner.offset(x, y), true);
                }
            }
            b"CI" => self.circle(arguments.next()?),
            b"LB" => self.label(text),
            _ => return None,
        }
        Some(())
    }
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let mut random = Random(seed);
    let mut plotter = Plotter { origin: ORIGIN, at: ORIGIN, pen: 1, down: false, digest: Digest::new() };
    install_handler();
    for _copy in 0..2 {
        plotter.origin = Point { x: random.next().into(), y: (random.next() / 8).into() };
        for command in JOB.split(|&letter| letter == b';').filter(|command| !command.is_empty()) {
            if plotter.obey(command).is_none() {
                plotter.digest.add(command[0]);
            }
        }
    }
    plotter.wait_until_backlog(0);
    plotter.digest.value()
}
