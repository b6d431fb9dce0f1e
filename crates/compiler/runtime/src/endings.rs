//! The ways in which a program ends early.

/// As when the machine reports a crash.
const CRASH_STATUS: u8 = 3;
const LINE_END: &str = if crate::IS_6502 { "\n" } else { "\r\n" };

unsafe extern "C" {
    fn petri_write(text: *const u8, length: u8);
    safe fn petri_exit(status: u8) -> !;
}

/// The text has 1 to 255 bytes.
#[inline(always)]
fn write(text: &str) {
    // SAFETY: that many bytes are there.
    unsafe { petri_write(text.as_ptr(), text.len() as u8) }
}

/// Where the compiler sends `core::intrinsics::abort`.
#[unsafe(no_mangle)]
extern "C" fn petri_abort() -> ! {
    write("aborted");
    write(LINE_END);
    petri_exit(CRASH_STATUS)
}
