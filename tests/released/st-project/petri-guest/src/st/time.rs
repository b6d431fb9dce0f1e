//! Frames and interrupts.

use super::{hooks, tos};
use crate::critical_section;
use crate::volatile::{Register, Volatile};

unsafe extern "C" {
    safe fn st_sleep();
}

// SAFETY: a documented system variable.
const HZ_200: Register<u32> = unsafe { Register::at(0x4BA) };

static FRAMES: Volatile<u32> = Volatile::new(0);
static FRAME_HANDLER: Volatile<Option<fn()>> = Volatile::new(None);

/// A count that goes up at the start of each video frame, 71 times a second.
pub fn frames() -> u32 {
    hooks::install();
    FRAMES.get()
}

/// Sleeps until the next frame starts.
pub fn wait_for_frame() {
    let now = frames();
    critical_section(|| {
        while FRAMES.get() == now {
            st_sleep();
        }
    });
}

/// Sleeps until the next interrupt: 5 ms at most, and less if input comes.
pub fn sleep() {
    st_sleep();
}

/// Has a function called from the interrupt at the start of each frame, or none. It should be short, and leave files
/// and the console alone.
pub fn on_frame(handler: Option<fn()>) {
    hooks::install();
    FRAME_HANDLER.set(handler);
}

/// A number that depends on the time of day and on the time since the start, for seeding random numbers.
pub fn entropy() -> u32 {
    // SAFETY: the call has no arguments.
    (unsafe { tos::TGETTIME.with(&[]) } as u32) << 16 ^ HZ_200.get()
}

pub(super) fn count_frame() {
    FRAMES.set(FRAMES.get().wrapping_add(1));
    if let Some(handler) = FRAME_HANDLER.get() {
        handler();
    }
}
