//! Wrapping words into a window, and printing numbers.

#![no_std]
#![no_main]

include!("../common/main.rs");

const STORY: &[u8] = b"YOU STAND IN A NARROW PASSAGE. WATER DRIPS FROM THE ROOF AND A COLD WIND COMES FROM THE NORTH. \
    A RUSTY LAMP LIES HERE, BESIDE A COIL OF ROPE.";

struct Window {
    cells: [u8; 1000],
    x: u8,
    y: u8,
    width: u8,
}

impl Window {
    fn put(&mut self, letter: u8) {
        self.cells[usize::from(self.y) * 40 + usize::from(self.x)] = letter & 63;
        self.x += 1;
    }

    fn wrap(&mut self, text: &[u8]) {
        for word in text.split(|&letter| letter == b' ') {
            if self.x + word.len() as u8 > self.width {
                (self.x, self.y) = (0, self.y + 1);
            }
            word.iter().for_each(|&letter| self.put(letter));
            self.put(b' ');
        }
    }

    fn number(&mut self, mut number: u16) {
        for power in [10000, 1000, 100, 10, 1] {
            let mut digit = b'0';
            while number >= power {
                (number, digit) = (number - power, digit + 1);
            }
            self.put(digit);
        }
    }
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut window, mut sum) = (Window { cells: [0; 1000], x: 0, y: 0, width: 0 }, seed);
    for width in 14..39 {
        (window.x, window.y, window.width) = (0, 1, width);
        window.wrap(STORY);
        sum = sum.wrapping_add(u16::from(window.cells[usize::from(width) + 80]) * 97 + u16::from(window.y));
        (window.x, window.y) = (0, 0);
        window.number(sum);
        sum ^= u16::from(window.cells[3]);
    }
    sum
}
