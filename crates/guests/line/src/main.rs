//! Line for the Commodore 64, after "Renkli Yaşam" by Tuna Ertemalp.
//!
//! The automaton is in `petri_automata::line`. This program paints it, and lets the player change it.

#![no_std]
#![no_main]
#![deny(unsafe_code)]

mod app;
mod caption;
mod gallery;
mod menu;
mod picture;
mod start_editor;

use petri_automata::line::Settings;
use petri_guest::Patchable;

static SETTINGS: Patchable<{ Settings::BYTES }> = Patchable::new(Settings::DEFAULT.encode());

petri_guest::entry!(main);

fn main() -> u8 {
    app::run(&Settings::decode(&SETTINGS.start()));
    0
}
