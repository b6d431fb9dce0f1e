//! A signal box: routes lock sections and throw points, signals follow, and trains brake, call and leave.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/digest.rs");
include!("../common/random.rs");

const SECTIONS: usize = 12;
/// In the units that a train covers in a tick at a speed of one.
const LENGTHS: [u8; SECTIONS] = [200, 160, 60, 180, 180, 60, 220, 150, 70, 240, 120, 200];
const PLATFORMS: [u8; 2] = [3, 4];

struct Route {
    /// The section at whose end the signal stands.
    from: u8,
    over: &'static [u8],
    /// The points that it needs, and those of them that must lie reversed, as bits.
    points: u8,
    reversed: u8,
    serves: &'static [Service],
}

#[derive(Clone, Copy, PartialEq)]
enum Service {
    Express,
    Local,
    Goods,
}

impl Service {
    const ALL: &[Self] = &[Self::Express, Self::Local, Self::Goods];

    fn top_speed(self) -> u8 {
        match self {
            Self::Express => 28,
            Self::Local => 20,
            Self::Goods => 14,
        }
    }
}

const ROUTES: [Route; 9] = [
    Route { from: 0, over: &[1], points: 0, reversed: 0, serves: Service::ALL },
    Route { from: 1, over: &[2, 3], points: 1, reversed: 0, serves: &[Service::Express, Service::Local] },
    Route { from: 1, over: &[2, 4], points: 1, reversed: 1, serves: &[Service::Local, Service::Goods] },
    Route { from: 7, over: &[2, 4], points: 3, reversed: 3, serves: Service::ALL },
    Route { from: 3, over: &[5, 6], points: 4, reversed: 0, serves: Service::ALL },
    Route { from: 4, over: &[5, 6], points: 4, reversed: 4, serves: Service::ALL },
    Route { from: 6, over: &[8, 9], points: 8, reversed: 0, serves: &[Service::Express, Service::Local] },
    Route { from: 6, over: &[8, 10], points: 8, reversed: 8, serves: &[Service::Goods] },
    Route { from: 9, over: &[11], points: 0, reversed: 0, serves: Service::ALL },
];

#[derive(Clone, Copy, PartialEq)]
enum Aspect {
    Red,
    Yellow,
    Green,
}

#[derive(Clone, Copy, PartialEq)]
enum Use {
    Free,
    Locked,
    Occupied,
}

#[derive(Clone, Copy)]
struct Section {
    state: Use,
    /// Where a route that is set leads from here.
    next: Option<u8>,
    aspect: Aspect,
}

struct Train {
    service: Service,
    section: u8,
    to_go: u8,
    speed: u8,
    /// The ticks that it has yet to stand at a platform.
    dwell: u8,
    delay: u16,
}

struct SignalBox {
    sections: [Section; SECTIONS],
    reversed: u8,
    /// The ticks until each set of points has finished moving.
    moving: [u8; 4],
}

fn is_exit(section: u8) -> bool {
    section >= 10
}

impl SignalBox {
    fn section(&mut self, number: u8) -> &mut Section {
        &mut self.sections[usize::from(number)]
    }

    fn request(&mut self, train: &Train) {
        let is_free = |&number: &u8| self.sections[usize::from(number)].state == Use::Free;
        let suits = |route: &&Route| route.from == train.section && route.serves.contains(&train.service);
        let Some(route) = ROUTES.iter().filter(suits).find(|route| route.over.iter().all(is_free)) else { return };
        let (wrong, mut ready) = ((self.reversed ^ route.reversed) & route.points, true);
        self.reversed ^= wrong;
        for (bit, ticks) in self.moving.iter_mut().enumerate() {
            if wrong & (1 << bit) != 0 {
                *ticks = 3;
            }
            ready &= *ticks == 0 || route.points & (1 << bit) == 0;
        }
        if ready {
            let mut from = route.from;
            for &number in route.over {
                self.section(from).next = Some(number);
                self.section(number).state = Use::Locked;
                from = number;
            }
        }
    }

    fn update(&mut self) {
        self.moving.iter_mut().for_each(|ticks| *ticks = ticks.saturating_sub(1));
        for number in 0..SECTIONS {
            self.sections[number].aspect = match self.sections[number].next {
                _ if is_exit(number as u8) => Aspect::Green,
                None => Aspect::Red,
                Some(next) if self.sections[usize::from(next)].aspect == Aspect::Red => Aspect::Yellow,
                Some(_) => Aspect::Green,
            };
        }
    }

    fn diagram(&self) -> [u8; 2 * SECTIONS] {
        let mut lamps = [0; 2 * SECTIONS];
        for (pair, section) in lamps.chunks_exact_mut(2).zip(&self.sections) {
            pair[0] = b"-=#"[section.state as usize];
            pair[1] = b"RYG"[section.aspect as usize];
        }
        lamps
    }
}

impl Train {
    /// Returns whether it is still on this box's track.
    fn run(&mut self, signals: &mut SignalBox) -> bool {
        let calling = self.dwell > 0 && PLATFORMS.contains(&self.section);
        let Section { next, aspect, .. } = *signals.section(self.section);
        if next.is_none() && !calling {
            signals.request(self);
        }
        let limit = match aspect {
            Aspect::Green => self.service.top_speed(),
            Aspect::Yellow => 12,
            Aspect::Red => self.to_go.div_ceil(4).min(12),
        };
        self.speed = limit.min(self.speed + 2);
        if self.speed == 0 {
            if calling {
                self.dwell -= 1;
            } else {
                self.delay += 1;
            }
        }
        if let Some(to_go) = self.to_go.checked_sub(self.speed) {
            self.to_go = to_go;
            return true;
        }
        *signals.section(self.section) = Section { state: Use::Free, next: None, aspect: Aspect::Red };
        let Some(next) = next else { return false };
        signals.section(next).state = Use::Occupied;
        (self.section, self.to_go) = (next, LENGTHS[usize::from(next)] - (self.speed - self.to_go));
        true
    }
}

fn offer(signals: &mut SignalBox, random: &mut Random) -> Option<Train> {
    let (service, section, dwell) = match random.next() {
        0..10 => (Service::Express, 0, 0),
        10..20 => (Service::Local, 0, 6),
        20..25 => (Service::Local, 7, 6),
        25..30 => (Service::Goods, 7, 0),
        _ => return None,
    };
    let entry = signals.section(section);
    if entry.state != Use::Free {
        return None;
    }
    entry.state = Use::Occupied;
    Some(Train { service, section, to_go: LENGTHS[usize::from(section)], speed: 10, dwell, delay: 0 })
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut random, mut digest) = (Random(seed), Digest::new());
    let sections = [Section { state: Use::Free, next: None, aspect: Aspect::Red }; SECTIONS];
    let mut signals = SignalBox { sections, reversed: 0, moving: [0; 4] };
    let (mut trains, mut delays) = ([const { None }; 6], [0; 3]);
    for tick in 0..240u8 {
        if let Some(slot) = trains.iter_mut().find(|slot| slot.is_none()) {
            *slot = offer(&mut signals, &mut random);
        }
        signals.update();
        for slot in &mut trains {
            if let Some(gone) = slot.take_if(|train| !train.run(&mut signals)) {
                delays[gone.service as usize] += gone.delay;
            }
        }
        if tick.is_multiple_of(4) {
            signals.diagram().into_iter().for_each(|lamp| digest.add(lamp));
        }
    }
    digest.value() ^ (delays[0] * 4 + delays[1] * 2 + delays[2])
}
