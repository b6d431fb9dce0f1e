//! Killer for the Atari ST, after the public-domain game by Uwe Müller, from an idea of Karl-Heinz Koch.
//!
//! The rules are in `petri_automata::killer`. This program shows them and takes the player's clicks.

#![no_std]
#![no_main]
#![deny(unsafe_code)]

mod app;
mod board;
mod dialogs;
mod history;
mod name_entry;
mod panel;
mod records;
mod sounds;

use petri_automata::killer::Settings;
use petri_guest::Patchable;

static SETTINGS: Patchable<{ Settings::BYTES }> = Patchable::new(Settings::DEFAULT.encode());

petri_guest::entry!(main);

fn main() -> u8 {
    let Some(screen) = gem::open_screen() else { return 1 };
    app::run(screen, &Settings::decode(&SETTINGS.start()));
    0
}
