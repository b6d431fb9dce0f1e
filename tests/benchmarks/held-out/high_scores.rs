//! Adding to a score of decimal digits, and ranking it in a table.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/random.rs");

#[derive(Clone, Copy, Default)]
struct Entry {
    digits: [u8; 6],
    name: [u8; 3],
}

fn add(digits: &mut [u8; 6], place: usize, mut carry: u8) {
    for digit in digits[..=place].iter_mut().rev() {
        *digit += carry;
        if *digit < 10 {
            return;
        }
        *digit -= 10;
        carry = 1;
    }
}

fn rank(table: &mut [Entry; 10], entry: &Entry) -> u8 {
    let Some(place) = table.iter().position(|other| other.digits < entry.digits) else { return 10 };
    for at in (place..9).rev() {
        table[at + 1] = table[at];
    }
    table[place] = *entry;
    place as u8
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut random, mut table, mut sum) = (Random(seed), [Entry::default(); 10], 0);
    for game in 0..40 {
        let mut entry = Entry { digits: [0; 6], name: [game, random.next(), b'A'] };
        for _ in 0..random.next() % 64 {
            let roll = random.next();
            add(&mut entry.digits, 5 - usize::from(roll % 4), roll >> 5);
        }
        sum += u16::from(rank(&mut table, &entry));
    }
    sum + u16::from(table[3].name[1])
}
