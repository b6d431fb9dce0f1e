//! Shuffling a deck, and scoring its hands.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/random.rs");

fn shuffle(deck: &mut [u8; 52], random: &mut Random) {
    for last in (1..52).rev() {
        deck.swap(last, usize::from(random.next() % (last as u8 + 1)));
    }
}

fn value(hand: &[u8]) -> u16 {
    let (mut ranks, mut suits, mut seen) = ([0_u8; 13], [0_u8; 4], 0_u16);
    for &card in hand {
        ranks[usize::from(card >> 2)] += 1;
        suits[usize::from(card & 3)] += 1;
        seen |= 1 << (card >> 2);
    }
    let sets: u16 = ranks
        .iter()
        .map(|&count| match count {
            2 => 1,
            3 => 4,
            4 => 20,
            _ => 0,
        })
        .sum();
    while seen & 1 == 0 {
        seen >>= 1;
    }
    sets + if suits.contains(&5) { 12 } else { 0 } + if seen == 31 { 9 } else { 0 }
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut random, mut deck, mut score) = (Random(seed), core::array::from_fn(|card| card as u8), 0);
    for _ in 0..12 {
        shuffle(&mut deck, &mut random);
        for hand in deck.chunks_exact(5) {
            score += value(hand);
        }
    }
    score
}
