//! Calls through vtables.

#![no_std]
#![no_main]

use core::hint::black_box;

use petri_guest::println;

petri_guest::entry!(main);

trait Animal {
    fn legs(&self) -> u32;
    fn name(&self) -> &'static str {
        "animal"
    }
    fn grow(&mut self, by: u8, scale: i64) -> i64;
}

struct Bird(i64);
struct Centipede([u8; 3]);

impl Animal for Bird {
    fn legs(&self) -> u32 {
        2
    }
    fn grow(&mut self, by: u8, scale: i64) -> i64 {
        self.0 += i64::from(by) - scale;
        self.0
    }
}

impl Animal for Centipede {
    fn legs(&self) -> u32 {
        self.0.iter().map(|&legs| u32::from(legs)).sum()
    }
    fn name(&self) -> &'static str {
        "centipede"
    }
    fn grow(&mut self, by: u8, scale: i64) -> i64 {
        self.0[1] += by;
        scale
    }
}

fn main() {
    let zoo: [&mut dyn Animal; 2] = [&mut Bird(5), &mut Centipede([200, 100, 7])];
    for animal in black_box(zoo) {
        println!("{} {} {}", animal.grow(9, 1 << 40), animal.name(), animal.legs());
    }
}
