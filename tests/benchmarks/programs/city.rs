//! A city builder's months: power spreads, smoke drifts, zones grow with demand, and taxes pay for more.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/digest.rs");
include!("../common/random.rs");

const WIDTH: usize = 16;
const HEIGHT: usize = 12;

#[derive(Clone, Copy, PartialEq)]
enum Use {
    Homes,
    Shops,
    Works,
}

#[derive(Clone, Copy, PartialEq)]
enum Lot {
    Water,
    Bare,
    Park,
    Road,
    Plant,
    Zone { usage: Use, size: u8 },
}

impl Lot {
    fn price(self) -> i32 {
        match self {
            Self::Water | Self::Bare => 0,
            Self::Park => 20,
            Self::Road => 10,
            Self::Plant => 3000,
            Self::Zone { .. } => 100,
        }
    }

    fn conducts(self) -> bool {
        matches!(self, Self::Road | Self::Plant | Self::Zone { .. })
    }
}

#[derive(Clone, Copy)]
struct Place {
    x: u8,
    y: u8,
}

impl Place {
    /// Water lies all round the land, so each of its places has four.
    fn neighbours(self) -> [Self; 4] {
        let Self { x, y } = self;
        [Self { x, y: y - 1 }, Self { x: x - 1, y }, Self { x: x + 1, y }, Self { x, y: y + 1 }]
    }
}

fn land() -> impl Iterator<Item = Place> {
    (1..HEIGHT as u8 - 1).flat_map(|y| (1..WIDTH as u8 - 1).map(move |x| Place { x, y }))
}

struct Layer<T>([[T; WIDTH]; HEIGHT]);

impl<T: Copy> Layer<T> {
    fn filled(value: T) -> Self {
        Self([[value; WIDTH]; HEIGHT])
    }

    fn get(&self, place: Place) -> T {
        self.0[usize::from(place.y)][usize::from(place.x)]
    }

    fn set(&mut self, place: Place, value: T) {
        self.0[usize::from(place.y)][usize::from(place.x)] = value;
    }
}

#[derive(Default)]
struct Census {
    people: [u16; 3],
    roads: u8,
    dark: u8,
}

struct City {
    lots: Layer<Lot>,
    powered: Layer<bool>,
    smoke: Layer<u8>,
    plant: Place,
    demand: [i8; 3],
    funds: i32,
    tax: u8,
    random: Random,
}

impl City {
    fn build(&mut self, place: Place, lot: Lot) {
        if self.lots.get(place) == Lot::Bare && self.funds >= lot.price() {
            self.funds -= lot.price();
            self.lots.set(place, lot);
        }
    }

    fn plan(&mut self, count: u8) {
        for _ in 0..count {
            let place = Place { x: self.random.next() / 16, y: self.random.next() % HEIGHT as u8 };
            let lot = match self.random.next() {
                0..120 => Lot::Zone { usage: Use::Homes, size: 0 },
                120..170 => Lot::Zone { usage: Use::Shops, size: 0 },
                170..230 => Lot::Zone { usage: Use::Works, size: 0 },
                _ => Lot::Park,
            };
            self.build(place, lot);
        }
    }

    /// The nearest lots are served first, until the plant has no more to give.
    fn spread_power(&mut self) {
        self.powered = Layer::filled(false);
        self.powered.set(self.plant, true);
        let mut queue = [self.plant; 100];
        let (mut head, mut tail) = (0, 1);
        while head < tail {
            for place in queue[head].neighbours() {
                if self.lots.get(place).conducts() && !self.powered.get(place) {
                    let Some(slot) = queue.get_mut(tail) else { return };
                    *slot = place;
                    tail += 1;
                    self.powered.set(place, true);
                }
            }
            head += 1;
        }
    }

    fn spread_smoke(&mut self) {
        for place in land() {
            let around: u16 = place.neighbours().iter().map(|&other| u16::from(self.smoke.get(other))).sum();
            let level = ((around + 2 * u16::from(self.smoke.get(place))) / 8) as u8;
            let level = match self.lots.get(place) {
                Lot::Plant => level.saturating_add(90),
                Lot::Zone { usage: Use::Works, size } => level.saturating_add(size * 12),
                Lot::Road => level + 3,
                Lot::Park => level / 2,
                _ => level,
            };
            self.smoke.set(place, level);
        }
    }

    fn appeal(&self, place: Place, usage: Use) -> i16 {
        let (mut appeal, mut has_road) = (i16::from(self.demand[usage as usize]), false);
        for other in place.neighbours() {
            match self.lots.get(other) {
                Lot::Road => has_road = true,
                Lot::Water | Lot::Park => appeal += 12,
                Lot::Zone { usage: Use::Homes, size } if usage == Use::Shops => appeal += i16::from(size * 4),
                _ => {}
            }
        }
        if usage == Use::Homes {
            appeal -= i16::from(self.smoke.get(place));
        }
        if has_road { appeal + 40 } else { appeal - 40 }
    }

    fn grow(&mut self) -> Census {
        let mut census = Census::default();
        for place in land() {
            match self.lots.get(place) {
                Lot::Road => census.roads += 1,
                Lot::Zone { usage, mut size } => {
                    let appeal = if self.powered.get(place) {
                        self.appeal(place, usage)
                    } else {
                        census.dark += 1;
                        -100
                    };
                    let roll = i16::from(self.random.next() / 2);
                    if appeal > roll {
                        size = (size + 1).min(7);
                    } else if appeal < -roll {
                        size = size.saturating_sub(1);
                    }
                    self.lots.set(place, Lot::Zone { usage, size });
                    census.people[usage as usize] += u16::from(size) * 8;
                }
                _ => {}
            }
        }
        census
    }

    fn balance(&mut self, census: &Census) {
        let [residents, clerks, workers] = census.people.map(|count| count as i16);
        let wanted = [clerks + workers + 100 - residents, residents / 3 - clerks, residents * 2 / 3 + 40 - workers];
        for (demand, wanted) in self.demand.iter_mut().zip(wanted) {
            *demand = (wanted / 2 - i16::from(self.tax) * 2).clamp(-60, 60) as i8;
        }
        let income = i32::from(residents + 2 * clerks + workers) * i32::from(self.tax) / 10;
        self.funds += income - i32::from(census.roads) * 2 - 50;
        self.tax = if self.funds < 500 { (self.tax + 1).min(20) } else { (self.tax - 1).max(4) };
    }
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let mut city = City {
        lots: Layer::filled(Lot::Water),
        powered: Layer::filled(false),
        smoke: Layer::filled(0),
        plant: Place { x: 3, y: 4 },
        demand: [40, 0, 20],
        funds: 10_000,
        tax: 7,
        random: Random(seed),
    };
    for place in land() {
        city.lots.set(place, Lot::Bare);
        if place.y % 4 == 3 || place.x == 8 {
            city.build(place, Lot::Road);
        }
    }
    city.build(city.plant, Lot::Plant);
    city.plan(120);
    let mut digest = Digest::new();
    for _ in 0..9 {
        city.spread_power();
        city.spread_smoke();
        let census = city.grow();
        city.balance(&census);
        city.plan(10);
        digest.add(census.dark);
        city.demand.iter().for_each(|&demand| digest.add(demand as u8));
    }
    land().for_each(|place| digest.add(city.smoke.get(place)));
    digest.value() ^ city.funds as u16
}
