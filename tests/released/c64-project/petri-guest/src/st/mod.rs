//! The Atari ST with its monochrome monitor.
//!
//! Everything here goes through documented calls and variables of TOS, and is undone when the program ends. So the same
//! file runs on Petri's firmware, under TOS and under EmuTOS.
//!
//! ```ignore
//! let mut screen = Screen::open().unwrap();
//! screen.set_pointer(Some(&Sprite::ARROW));
//! loop {
//!     if let Event::Press(Button::Left, at) = wait_for_event() {
//!         screen.fill(Rect::new(at.x, at.y, 8, 8), Pattern::BLACK);
//!         screen.present();
//!     }
//! }
//! ```

mod canvas;
mod display;
pub mod font;
pub mod fs;
mod geometry;
#[cfg(feature = "embedded-graphics")]
mod graphics;
mod hooks;
mod input;
mod pictures;
mod time;
mod tos;

pub use canvas::{Canvas, Style};
pub use display::{Screen, ScreenError};
pub use geometry::{Point, Rect};
pub use input::{Button, Event, Mouse, joystick, mouse, next_event, wait_for_event};
pub use pictures::{Pattern, Sprite};
pub use time::{entropy, frames, on_frame, sleep, wait_for_frame};
pub use tos::print_bytes;

pub use crate::controls::{Joystick, Key};

crate::assembly!(include_str!("calls.s"));
crate::assembly!(include_str!("pixels.s"));
