//! Known answers of `serde-json-core`.

#![no_std]
#![no_main]

use core::hint::black_box;

use serde::{Deserialize, Serialize};

petri_guest::entry!(main);

#[derive(Serialize, Deserialize, PartialEq)]
struct Score<'a> {
    name: &'a str,
    points: u16,
    moves: [i8; 2],
    ranked: Option<bool>,
}

fn main() {
    let text = black_box(r#"{"name":"Ada","points":1234,"moves":[-2,1],"ranked":true}"#);
    let Ok((score, _)) = serde_json_core::from_str::<Score>(text) else { panic!("not read") };
    assert!(score == Score { name: "Ada", points: 1234, moves: [-2, 1], ranked: Some(true) });
    let mut buffer = [0; 80];
    assert!(serde_json_core::to_slice(&score, &mut buffer).is_ok_and(|length| &buffer[..length] == text.as_bytes()));
    petri_guest::println!("ok");
}
