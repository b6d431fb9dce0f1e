//! The ways in which a program ends early. The compiler's `panics` has messages printed by these, piece by piece.

use core::hint::black_box;
use core::mem::MaybeUninit;
use core::panic::Location;

/// As when the machine reports a crash.
const CRASH_STATUS: u8 = 3;

unsafe extern "C" {
    fn petri_write(text: *const u8, length: u8);
    safe fn petri_exit(status: u8) -> !;
    /// The texts that others name by a byte from 128 up.
    static petri_pieces: u8;
}

#[cold]
#[inline(never)]
#[unsafe(no_mangle)]
extern "C" fn petri_put(byte: u8) {
    // SAFETY: each is one byte.
    unsafe {
        if !crate::IS_6502 && byte == b'\n' {
            petri_write(&b'\r', 1);
        }
        petri_write(&byte, 1);
    }
}

/// Prints one of the texts in a table, each of which ends with a zero.
#[cold]
#[inline(never)]
#[unsafe(no_mangle)]
unsafe extern "C" fn petri_say(mut next: *const u8, mut number: u8) {
    let mut resume = core::ptr::null::<u8>();
    loop {
        // SAFETY: the compiler has made the tables, and passes only numbers that they have.
        let byte = unsafe { next.read() };
        next = next.wrapping_add(1);
        match byte {
            0 if number > 0 => number -= 1,
            _ if number > 0 => {}
            0 if resume.is_null() => return,
            0 => next = core::mem::take(&mut resume),
            // The table is still growing when this is compiled.
            0x80.. => (resume, next, number) = (next, black_box(&raw const petri_pieces), byte & 0x7f),
            _ => petri_put(byte),
        }
    }
}

#[cold]
#[inline(never)]
#[unsafe(no_mangle)]
unsafe extern "C" fn petri_say_str(text: *const u8, length: usize) {
    // SAFETY: they are the parts of a `str`.
    (0..length).for_each(|at| petri_put(unsafe { text.add(at).read() }));
}

macro_rules! numbers {
    ($($name:ident $type:ty, $signed_name:ident $signed:ty;)*) => {$(
        #[cold]
        #[inline(never)]
        #[unsafe(no_mangle)]
        extern "C" fn $name(mut number: $type) {
            let mut digits = [MaybeUninit::uninit(); <$type>::MAX.ilog10() as usize + 1];
            let (mut first, mut length) = (digits.as_mut_ptr_range().end, 0);
            // SAFETY: there is room for the largest number.
            unsafe {
                while length == 0 || number != 0 {
                    (first, length) = (first.sub(1), length + 1);
                    (*first).write(b'0' + (number % 10) as u8);
                    number /= 10;
                }
                petri_write(first.cast(), length);
            }
        }

        #[cold]
        #[unsafe(no_mangle)]
        extern "C" fn $signed_name(mut number: $signed) {
            if number < 0 {
                petri_put(b'-');
                number = number.wrapping_neg();
            }
            $name(number as $type);
        }
    )*};
}

numbers! {
    petri_say_u16 u16, petri_say_i16 i16;
    petri_say_u32 u32, petri_say_i32 i32;
    petri_say_u64 u64, petri_say_i64 i64;
}

#[inline(always)]
fn say_number(number: usize) {
    if crate::IS_6502 { petri_say_u16(number as u16) } else { petri_say_u32(number as u32) }
}

#[cold]
#[unsafe(no_mangle)]
extern "C" fn petri_say_location(place: &Location) {
    // Unlike `file`, this is inlined, and the runtime is compiled without `core`'s code.
    let file = place.file_as_c_str().to_bytes();
    // SAFETY: it is a `str`.
    unsafe { petri_say_str(file.as_ptr(), file.len()) };
    petri_put(b':');
    say_number(place.line() as usize);
    petri_put(b':');
    say_number(place.column() as usize);
}

#[cold]
#[unsafe(no_mangle)]
extern "C" fn petri_say_bad_range(start: usize, end: usize, length: usize) {
    const TEXTS: &[u8] =
        b"range start index \0range end index \0slice index starts at \0 out of range for slice of length \0 but ends at \0";
    let (first, second, texts) = match () {
        _ if start > length => (start, length, [0, 3]),
        _ if start > end && end <= length => (start, end, [2, 4]),
        _ => (end, length, [1, 3]),
    };
    // SAFETY: the table has these texts.
    unsafe {
        petri_say(TEXTS.as_ptr(), texts[0]);
        say_number(first);
        petri_say(TEXTS.as_ptr(), texts[1]);
    }
    say_number(second);
}

/// Where the compiler sends `core::intrinsics::abort`.
#[unsafe(no_mangle)]
extern "C" fn petri_abort() -> ! {
    let text = if crate::IS_6502 { "aborted\n" } else { "aborted\r\n" };
    // SAFETY: that is its length.
    unsafe { petri_write(text.as_ptr(), text.len() as u8) };
    petri_exit(CRASH_STATUS)
}
