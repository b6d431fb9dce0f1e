//! Stands in for `std`, with all that `core` and `alloc` have. It is compiled for the machines, not for the host.

#![no_std]

extern crate alloc as heap;

pub use core::*;

pub use heap::{borrow, boxed, collections, fmt, format, rc, slice, str, string, vec};

pub mod alloc {
    pub use heap::alloc::*;
}

pub mod ffi {
    pub use core::ffi::*;

    pub use heap::ffi::*;
}

pub mod sync {
    pub use core::sync::*;

    #[cfg(target_has_atomic = "ptr")]
    pub use heap::sync::*;
}

pub mod prelude {
    pub mod rust_2024 {
        pub use core::prelude::rust_2024::*;

        pub use heap::borrow::ToOwned;
        pub use heap::boxed::Box;
        pub use heap::string::{String, ToString};
        pub use heap::vec::Vec;
        pub use heap::{format, vec};
        pub use petri_guest::{print, println, println as eprintln};
    }
}
