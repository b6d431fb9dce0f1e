//! Memory and the CPU's state, for code that always runs in supervisor mode.

use core::marker::PhantomData;

pub use petri_guest::__private::Volatile;

unsafe extern "C" {
    /// Calls a program's routine.
    pub safe fn call_routine(routine: u32, argument: u32);
    pub safe fn do_nothing();
    safe fn mask_interrupts() -> u16;
    safe fn set_status(sr: u16);
    safe fn await_interrupt();
}

/// The address of a function, as a vector holds it.
macro_rules! address_of {
    ($function:path) => {
        $function as *const () as u32
    };
}
pub(crate) use address_of;

/// A place that hardware or the program can change: a register, a system variable, or memory that a call names.
///
/// Like TOS, the firmware trusts a program's addresses. A bad one ends in a bus error.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct At<T>(u32, PhantomData<T>);

impl<T: Copy> At<T> {
    pub const fn new(address: u32) -> Self {
        Self(address, PhantomData)
    }

    /// The place so many values further on.
    pub const fn nth(self, index: u32) -> Self {
        Self::new(self.0.wrapping_add(index.wrapping_mul(size_of::<T>() as u32)))
    }

    pub const fn address(self) -> u32 {
        self.0
    }

    pub fn get(self) -> T {
        unsafe { (self.0 as *const T).read_volatile() }
    }

    pub fn set(self, value: T) {
        unsafe { (self.0 as *mut T).write_volatile(value) }
    }

    pub fn update(self, change: impl FnOnce(T) -> T) {
        self.set(change(self.get()));
    }
}

pub fn without_interrupts<T>(work: impl FnOnce() -> T) -> T {
    let status = mask_interrupts();
    let result = work();
    set_status(status);
    result
}

/// Sleeps until interrupts have made a condition true.
pub fn sleep_until(mut condition: impl FnMut() -> bool) {
    without_interrupts(|| {
        while !condition() {
            await_interrupt();
        }
    });
}
