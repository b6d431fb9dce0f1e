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

/// What the bytes 1 to 4 of a template stand for: two numbers for the message, then the line and the column.
static mut NUMBERS: [usize; 4] = [0; 4];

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

/// It divides bit by bit, which takes the least code. `black_box` keeps the loop from being unrolled.
#[inline(always)]
fn write_number(mut number: usize) {
    let (mut digits, mut last) = ([MaybeUninit::uninit(); usize::MAX.ilog10() as usize + 1], 0u8);
    loop {
        let (mut digit, mut bits) = (0, black_box(usize::BITS as u8));
        loop {
            (digit, number, bits) = (digit << 1 | (number >> (usize::BITS - 1)) as u8, number << 1, bits - 1);
            if digit >= 10 {
                (digit, number) = (digit - 10, number | 1);
            }
            if bits == 0 {
                break;
            }
        }
        // SAFETY: there is room for the largest number.
        unsafe { digits.get_unchecked_mut(usize::from(last)) }.write(digit);
        if number == 0 {
            break;
        }
        last += 1;
    }
    while last.cast_signed() >= 0 {
        // SAFETY: the first loop has written it.
        write(b'0' | unsafe { digits.get_unchecked(usize::from(last)).assume_init() });
        last = last.wrapping_sub(1);
    }
}

#[cold]
#[inline(never)]
fn write_template(mut template: *const c_char) {
    // SAFETY: it stops at the string's end, and the program is ending, so nothing else uses the numbers.
    unsafe {
        loop {
            match template.read() as u8 {
                0 => return,
                place @ 1..=4 => write_number(NUMBERS[usize::from(place - 1)]),
                byte => write(byte),
            }
            template = template.add(1);
        }
    }
}

#[cold]
#[inline(never)]
fn begin(place: &Location) {
    // SAFETY: as in `write_template`.
    unsafe { (NUMBERS[2], NUMBERS[3]) = (place.line() as usize, place.column() as usize) };
    write_template(c"panicked at ".as_ptr());
    // Unlike `file`, this is inlined, and the runtime is compiled without `core`'s code.
    write_template(place.file_as_c_str().as_ptr());
    write_template(c":\x03:\x04:\n".as_ptr());
}

#[inline(always)]
fn panic(place: &Location, template: &CStr, [first, second]: [usize; 2]) -> ! {
    // SAFETY: as in `write_template`.
    unsafe { (NUMBERS[0], NUMBERS[1]) = (first, second) };
    begin(place);
    write_template(template.as_ptr());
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
