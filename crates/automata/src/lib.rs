//! The rules of the three games. They are compiled into the guests, and tested on the host.

#![no_std]
#![forbid(unsafe_code)]

mod adder;
mod decimal;
pub mod killer;
pub mod life;
pub mod line;
pub mod random;
pub mod settings;

pub use adder::Word;
pub use decimal::decimal;
