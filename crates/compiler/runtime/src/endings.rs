//! The ways in which a program ends early. The panics print what `core`'s would; the compiler's `panics` pass puts them
//! in their place.

use core::ffi::{CStr, c_char};
use core::fmt::Arguments;
use core::hint::black_box;
use core::mem::MaybeUninit;
use core::panic::Location;

/// As when the machine reports a crash.
const CRASH_STATUS: u8 = 3;
const PANIC_STATUS: u8 = 101;

unsafe extern "C" {
    fn petri_write(text: *const u8, length: u8);
    safe fn petri_exit(status: u8) -> !;
}

/// What the bytes 1 and 2 of a template stand for.
static mut NUMBERS: [usize; 2] = [0; 2];

#[inline(never)]
fn write(byte: u8) {
    // SAFETY: each is one byte.
    unsafe {
        if !crate::IS_6502 && byte == b'\n' {
            petri_write(&b'\r', 1);
        }
        petri_write(&byte, 1);
    }
}

/// It divides bit by bit, which takes the least code. `black_box` keeps that a loop.
#[inline(always)]
fn write_number(mut number: usize) {
    let (mut digits, mut count) = ([MaybeUninit::uninit(); 10], 0_u8);
    loop {
        let mut rest = 0_u8;
        for _ in 0..black_box(usize::BITS as u8) {
            rest = rest << 1 | u8::from((number as isize) < 0);
            number <<= 1;
            if rest >= 10 {
                (rest, number) = (rest - 10, number | 1);
            }
        }
        // SAFETY: no number has more digits.
        unsafe { digits.get_unchecked_mut(usize::from(count)).write(b'0' | rest) };
        count += 1;
        if number == 0 {
            break;
        }
    }
    while count != 0 {
        count -= 1;
        // SAFETY: as above.
        write(unsafe { digits.get_unchecked(usize::from(count)).assume_init() });
    }
}

#[inline(never)]
fn write_template(mut template: *const c_char) {
    // SAFETY: it stops at the string's end, and the program is ending, so nothing else uses the numbers.
    unsafe {
        loop {
            match template.read() as u8 {
                0 => return,
                place @ (1 | 2) => write_number(NUMBERS[usize::from(place & 1 ^ 1)]),
                byte => write(byte),
            }
            template = template.add(1);
        }
    }
}

#[inline(always)]
fn write_with(template: &CStr, numbers: [usize; 2]) {
    // SAFETY: as in `write_template`.
    unsafe { NUMBERS = numbers };
    write_template(template.as_ptr())
}

#[inline(never)]
fn begin(place: &Location) {
    write_template(c"panicked at ".as_ptr());
    // Unlike `file`, this is inlined, and the runtime is compiled without `core`'s code.
    write_template(place.file_as_c_str().as_ptr());
    write_with(c":\x01:\x02:\n", [place.line() as usize, place.column() as usize]);
}

#[inline(always)]
fn panic(place: &Location, template: &CStr, numbers: [usize; 2]) -> ! {
    begin(place);
    write_with(template, numbers);
    petri_exit(PANIC_STATUS)
}

#[cold]
#[unsafe(no_mangle)]
fn petri_panic_text(message: Arguments, place: &Location) -> ! {
    petri_panic_expected(message.as_str().unwrap_or_default(), place)
}

#[cold]
#[inline(never)]
#[unsafe(no_mangle)]
fn petri_panic_expected(message: &str, place: &Location) -> ! {
    begin(place);
    message.bytes().for_each(write);
    write(b'\n');
    petri_exit(PANIC_STATUS)
}

#[cold]
#[unsafe(no_mangle)]
fn petri_panic_bounds(index: usize, length: usize, place: &Location) -> ! {
    panic(place, c"index out of bounds: the len is \x01 but the index is \x02\n", [length, index])
}

#[cold]
#[unsafe(no_mangle)]
fn petri_panic_range(start: usize, stop: usize, length: usize, place: &Location) -> ! {
    let (template, numbers) = if start > length {
        (c"range start index \x01 out of range for slice of length \x02\n", [start, length])
    } else if start > stop && stop <= length {
        (c"slice index starts at \x01 but ends at \x02\n", [start, stop])
    } else {
        (c"range end index \x01 out of range for slice of length \x02\n", [stop, length])
    };
    panic(place, template, numbers)
}

#[cold]
#[unsafe(no_mangle)]
fn petri_panic_lengths(destination: usize, source: usize, place: &Location) -> ! {
    let template = c"copy_from_slice: source slice length (\x01) does not match destination slice length (\x02)\n";
    panic(place, template, [source, destination])
}

/// Where the compiler sends `core::intrinsics::abort`.
#[unsafe(no_mangle)]
extern "C" fn petri_abort() -> ! {
    let text = if crate::IS_6502 { "aborted\n" } else { "aborted\r\n" };
    // SAFETY: that is its length.
    unsafe { petri_write(text.as_ptr(), text.len() as u8) };
    petri_exit(CRASH_STATUS)
}
