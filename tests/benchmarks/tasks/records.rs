//! A mix like that of Dhrystone: calls, copies of records, enums, arrays and comparisons of strings.

#![no_std]
#![no_main]

include!("../common/main.rs");

#[derive(Clone, Copy, PartialEq)]
enum Grade {
    Low,
    Middle,
    High,
}

#[derive(Clone, Copy)]
struct Record {
    grade: Grade,
    number: i16,
    name: [u8; 30],
}

#[inline(never)]
fn sum(a: i16, b: i16) -> i16 {
    a + b + 2
}

#[inline(never)]
fn regrade(grade: Grade, number: i16) -> Grade {
    match grade {
        Grade::Low => Grade::Middle,
        Grade::Middle if number > 100 => Grade::High,
        _ => Grade::Low,
    }
}

#[inline(never)]
fn follow(old: &mut Record, new: &mut Record) {
    *new = *old;
    new.number = sum(old.number & 255, 10);
    new.grade = regrade(old.grade, new.number);
    if new.grade == Grade::High {
        new.name[20] ^= 1;
    }
    *old = *new;
}

#[inline(never)]
fn note(list: &mut [i16; 20], table: &mut [[i16; 20]; 20], at: usize, value: i16) {
    (list[at], list[at + 1]) = (value, list[at]);
    for cell in &mut table[at][at..at + 2] {
        *cell = value;
    }
    table[at + 5][at] += 1;
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let first = Record { grade: Grade::Low, number: seed as i16, name: *b"A RECORD WITH A NAME OF THIRTY" };
    let ([mut old, mut new], mut list, mut table, mut total) = ([first; 2], [0; 20], [[0; 20]; 20], 0);
    for round in 0..100 {
        follow(&mut old, &mut new);
        let value = sum(round, old.number) * 5 / (round % 8 + 1);
        note(&mut list, &mut table, (round % 8) as usize, value);
        total += i16::from(old.name == first.name) + list[3] % 16;
    }
    (total + table[6][1]) as u16
}
