//! GEMDOS handles: the standard ones, the character devices, and the host's files.

use crate::call::{BAD_HANDLE, TRUE};
use crate::cpu::{At, Volatile};
use crate::host::protocol::{FILE_HANDLES, FIRST_FILE_HANDLE, gemdos};
use crate::{console, host, keyboard, process};

pub type Handle = i16;

pub const INPUT: Handle = 0;
pub const OUTPUT: Handle = 1;
const CONSOLE: Handle = -1;
const SERIAL_PORT: Handle = -2;
const PRINTER: Handle = -3;

const CONTROL_C: u8 = 3;
const BACKSPACE: u8 = 8;
const CONTROL_X: u8 = 0x18;
const END_OF_FILE: u8 = 0x1A;
const DELETE: u8 = 0x7F;
const INTERRUPTED: u16 = -32i16 as u16;

const DEFAULTS: [Handle; FIRST_FILE_HANDLE as usize] = [CONSOLE, CONSOLE, SERIAL_PORT, PRINTER, CONSOLE, CONSOLE];
/// Where `Fforce` has sent each standard handle.
static REDIRECTED: [Volatile<Option<Handle>>; DEFAULTS.len()] = [const { Volatile::new(None) }; _];
/// For each handle from `Fdup`, the device that it is a copy of, or 0.
static DEVICE_COPIES: [Volatile<i8>; FILE_HANDLES as usize] = [const { Volatile::new(0) }; _];
static ONE_BYTE: Volatile<u8> = Volatile::new(0);

/// The handle of a device, if a path is its name. TOS gives it as a word, so that it does not look like an error.
pub fn open_device(path: u32) -> Option<i32> {
    let is_named =
        |name: &[u8; 5]| (0..).zip(name).all(|(at, c)| At::<u8>::new(path + at).get().to_ascii_uppercase() == *c);
    let devices = [(b"CON:\0", CONSOLE), (b"AUX:\0", SERIAL_PORT), (b"PRN:\0", PRINTER)];
    devices.into_iter().find(|(name, _)| is_named(name)).map(|(_, handle)| (handle as u16).into())
}

/// The device or file behind a handle.
pub fn resolve(handle: Handle) -> Handle {
    match REDIRECTED.get(handle as usize) {
        Some(target) => target.get().unwrap_or(DEFAULTS[handle as usize]),
        None => device_copy(handle).map_or(handle, |device| device.get().into()),
    }
}

fn copy_slot(handle: Handle) -> Option<&'static Volatile<i8>> {
    DEVICE_COPIES.get((handle as u16).wrapping_sub(FIRST_FILE_HANDLE) as usize)
}

fn device_copy(handle: Handle) -> Option<&'static Volatile<i8>> {
    copy_slot(handle).filter(|slot| slot.get() != 0)
}

/// Notes what a handle that the host has just given out stands for. It may have been a copy in a process that has ended.
pub fn opened(handle: i32, device: Handle) -> i32 {
    copy_slot(handle as Handle).into_iter().for_each(|slot| slot.set(device.min(0) as i8));
    handle
}

pub fn duplicate(handle: Handle) -> i32 {
    let target = resolve(handle);
    if target < PRINTER { BAD_HANDLE } else { opened(host::command(gemdos::FDUP, target as u32, 0, 0), target) }
}

pub fn force(standard: Handle, target: Handle) -> i32 {
    let Some(slot) = REDIRECTED.get(standard as usize) else { return BAD_HANDLE };
    let device = resolve(target);
    let is_device = (PRINTER..=CONSOLE).contains(&device);
    let copy = if is_device { (device as u16).into() } else { duplicate(target) };
    if copy >= 0 {
        close(standard);
        slot.set(Some(copy as Handle));
    }
    copy.min(0)
}

pub fn close(handle: Handle) -> i32 {
    let target = device_copy(handle).map_or(resolve(handle), |device| {
        device.set(0);
        handle
    });
    if let Some(slot) = REDIRECTED.get(handle as usize) {
        slot.set(None);
    }
    if (PRINTER..=CONSOLE).contains(&target) { 0 } else { host::command(gemdos::FCLOSE, target as u32, 0, 0) }
}

/// Nothing is plugged into the serial port or the printer port.
pub fn write(handle: Handle, count: u32, buffer: u32) -> i32 {
    match resolve(handle) {
        CONSOLE => console::write(buffer, count),
        SERIAL_PORT | PRINTER => {}
        file => return host::command(gemdos::FWRITE, file as u32, count, buffer),
    }
    count as i32
}

pub fn write_byte(handle: Handle, byte: u8) -> i32 {
    ONE_BYTE.set(byte);
    write(handle, 1, ONE_BYTE.address())
}

pub fn read(handle: Handle, count: u32, buffer: u32) -> i32 {
    match resolve(handle) {
        CONSOLE if count == 1 => {
            At::new(buffer).set(read_echoed() as u8);
            1
        }
        CONSOLE => read_line(CONSOLE, count, buffer) as i32,
        SERIAL_PORT | PRINTER => 0,
        file => host::command(gemdos::FREAD, file as u32, count, buffer),
    }
}

pub fn input_status() -> i32 {
    if resolve(INPUT) != CONSOLE || keyboard::has_key() { TRUE } else { 0 }
}

/// A key as `keyboard::read` gives it, or a byte of a file.
pub fn read_raw(handle: Handle) -> u32 {
    if resolve(handle) == CONSOLE {
        return console::read_key();
    }
    if read(handle, 1, ONE_BYTE.address()) == 1 { ONE_BYTE.get() } else { END_OF_FILE }.into()
}

/// Control-C ends the program.
pub fn read_checked(handle: Handle) -> u32 {
    let key = read_raw(handle);
    if key as u8 == CONTROL_C {
        process::terminate(INTERRUPTED);
    }
    key
}

pub fn read_echoed() -> u32 {
    let key = read_checked(INPUT);
    if key as u8 != 0 {
        write_byte(OUTPUT, key as u8);
    }
    key
}

/// Reads and edits a line, without its end. Returns its length.
pub fn read_line(handle: Handle, limit: u32, buffer: u32) -> u32 {
    let is_typed = resolve(handle) == CONSOLE;
    let echo = |bytes: &[u8]| bytes.iter().filter(|_| is_typed).for_each(|&byte| console::write_byte(byte));
    let mut length = 0;
    while length < limit {
        match read_checked(handle) as u8 {
            b'\r' if !is_typed => {}
            b'\r' | b'\n' | END_OF_FILE => break,
            key @ (BACKSPACE | DELETE | CONTROL_X) => {
                for _ in 0..if key == CONTROL_X { length } else { length.min(1) } {
                    echo(b"\x08 \x08");
                    length -= 1;
                }
            }
            0 => {}
            character => {
                At::new(buffer + length).set(character);
                echo(&[character]);
                length += 1;
            }
        }
    }
    echo(b"\r");
    length
}
