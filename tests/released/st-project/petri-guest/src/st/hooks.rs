//! Our routines in TOS's vectors. They go in when first needed, and come out however the program ends.

use super::tos::{self, KBDVBASE, KEEP, SETEXC};
use super::{display, time};
use crate::volatile::{Register, Volatile};

crate::assembly!(include_str!("hooks.s"));

unsafe extern "C" {
    fn st_mouse_hook();
    fn st_joystick_hook();
}

const TERMINATE_VECTOR: u16 = 0x102;
// SAFETY: documented system variables.
const VBL_ROUTINE_COUNT: Register<u16> = unsafe { Register::at(0x454) };
const VBL_ROUTINES: Register<usize> = unsafe { Register::at(0x456) };
/// Offsets in the table that `Kbdvbase` gives.
const MOUSE_VECTOR: usize = 16;
const JOYSTICK_VECTOR: usize = 24;

/// The address of each vector that we took, and what it held.
static TAKEN: Volatile<Option<[(usize, usize); 3]>> = Volatile::new(None);
static OLD_TERMINATE: Volatile<usize> = Volatile::new(0);
static INSTALLED: Volatile<bool> = Volatile::new(false);

#[inline]
pub fn install() {
    if !INSTALLED.replace(true) {
        take_vectors();
    }
}

fn take_vectors() {
    // SAFETY: these are TOS's vectors, and our routines keep their conventions.
    unsafe {
        let keyboard = KBDVBASE.with(&[]) as usize;
        // The first slot is GEM's. If all the others are in use, we borrow it.
        let mut slots = (0..usize::from(VBL_ROUTINE_COUNT.get())).map(|slot| VBL_ROUTINES.get() + 4 * slot);
        let slot = slots.rfind(|&slot| Register::<usize>::at(slot).get() == 0).unwrap_or(VBL_ROUTINES.get());
        let routines = [
            (keyboard + MOUSE_VECTOR, st_mouse_hook as *const ()),
            (keyboard + JOYSTICK_VECTOR, st_joystick_hook as *const ()),
            (slot, vertical_blank as *const ()),
        ];
        TAKEN.set(Some(routines.map(|(vector, _)| (vector, Register::at(vector).get()))));
        OLD_TERMINATE.set(SETEXC.with(&[TERMINATE_VECTOR, KEEP, KEEP]) as usize);
        set_terminate_vector(restore as *const () as usize);
        routines.into_iter().for_each(|(vector, routine)| Register::at(vector).set(routine));
    }
}

extern "C" fn vertical_blank() {
    display::follow_mouse();
    time::count_frame();
}

extern "C" fn restore() {
    // SAFETY: this puts back what `take_vectors` found.
    unsafe {
        TAKEN.get().into_iter().flatten().for_each(|(vector, old)| Register::at(vector).set(old));
        set_terminate_vector(OLD_TERMINATE.get());
    }
    display::close();
}

unsafe fn set_terminate_vector(routine: usize) {
    let [high, low] = tos::long(routine);
    // SAFETY: the caller passes a routine.
    unsafe { SETEXC.with(&[TERMINATE_VECTOR, high, low]) };
}
