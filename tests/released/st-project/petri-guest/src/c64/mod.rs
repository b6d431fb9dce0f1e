//! The Commodore 64.
//!
//! The picture lives in the RAM under the I/O chips and the KERNAL, so it takes none of the program's memory. Text uses
//! Petri's own ASCII font, and so looks the same with any ROMs.
//!
//! ```ignore
//! let mut screen = Screen::open();
//! screen.print(14, 12, "Hello, world", Colour::Yellow);
//! while next_key().is_none() {
//!     screen.wait_for_frame();
//! }
//! ```

mod bitmap;
mod colour;
pub mod font;
#[cfg(feature = "embedded-graphics")]
mod graphics;
mod input;
mod memory;
mod screen;
mod sprite;

pub use bitmap::Bitmap;
pub use colour::Colour;
pub use input::{joystick, joystick_presses, next_key, next_key_or_joystick};
pub use screen::{COLUMNS, Mode, ROWS, Screen, Window, print_bytes};
pub use sprite::{Shape, Sprite};

pub use crate::controls::{Joystick, Key};
