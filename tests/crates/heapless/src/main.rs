//! Known answers of `heapless`.

#![no_std]
#![no_main]

use core::fmt::Write;
use core::hint::black_box;

// `IndexMap` does not compile where `usize` has 16 bits.
#[cfg(target_pointer_width = "16")]
use heapless::LinearMap as Map;
#[cfg(not(target_pointer_width = "16"))]
use heapless::index_map::FnvIndexMap as Map;
use heapless::{Deque, String, Vec};

petri_guest::entry!(main);

fn main() {
    let mut numbers: Vec<u16, 4> = Vec::from_slice(black_box(&[1, 2, 300])).unwrap();
    assert!(numbers.push(4).is_ok() && numbers.push(5) == Err(5));
    let mut queue: Deque<u16, 3> = Deque::new();
    for number in numbers {
        if queue.is_full() {
            queue.pop_front();
        }
        queue.push_back(number).unwrap();
    }
    let mut map: Map<u16, u8, 8> = queue.iter().map(|&number| (number, number as u8)).collect();
    assert!(map.insert(2, 7) == Ok(Some(2)) && map.get(&300) == Some(&44) && map.get(&1).is_none());
    let mut text: String<16> = String::new();
    write!(text, "{queue:?}").unwrap();
    assert!(text == "[2, 300, 4]");
    petri_guest::println!("ok");
}
