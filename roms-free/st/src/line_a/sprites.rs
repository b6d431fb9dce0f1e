//! Sprites of 16 by 16 pixels, and the mouse pointer, which is one.
//!
//! A definition has the hot spot, a format, the colours of the mask and of the shape, and then a word of each for every
//! line. What a sprite covers is kept in a buffer: the count of lines, their address, the words in each, and the words.

use super::variables::*;
use super::{set_words, word_at, words};
use crate::cpu::{At, Volatile, address_of, do_nothing, without_interrupts};
use crate::ikbd;

const SIZE: i16 = 16;
const HEADER_WORDS: u32 = 5;
const EXCLUSIVE_OR_FORMAT: i16 = -1;
const SAVED_WORDS: u32 = 8;

static HAS_STARTED: Volatile<bool> = Volatile::new(false);
/// A desktop starts a `.PRG` with the pointer showing. We count in the same way, but draw none until it is asked for.
pub static STARTS_SHOWN: Volatile<bool> = Volatile::new(false);
static IS_ASKED_FOR: Volatile<bool> = Volatile::new(false);

pub fn draw(x: i16, y: i16, definition: At<i16>, buffer: u32) {
    let [hot_x, hot_y, format, mask_colour, colour] = words(definition);
    let (left, top) = (x - hot_x, y - hot_y);
    let (lines, columns) =
        (top.max(0)..(top + SIZE).min(HEIGHT.get()), (left >> 4).max(0)..((left >> 4) + 2).min(WIDTH.get() / 16));
    At::new(buffer).set(lines.len() as u16);
    At::new(buffer + 2).set(word_at(16 * columns.start, lines.start));
    At::new(buffer + 6).set(columns.len() as u16 * PLANES.get() as u16);
    let mut saved = At::<u16>::new(buffer + SAVED_WORDS);
    for (line, column) in lines.flat_map(|line| columns.clone().map(move |column| (line, column))) {
        let [mask, shape] = words(definition.nth(HEADER_WORDS + 2 * (line - top) as u32)).map(|bits| {
            (u32::from(bits as u16) << 16 >> (left & 15) >> if column == left >> 4 { 16 } else { 0 }) as u16
        });
        for plane in 0..PLANES.get() as u32 {
            let word = word_at(16 * column, line).nth(plane);
            let paint = |bits: u16, where_: u16, colour: i16| {
                if colour >> plane & 1 != 0 { bits | where_ } else { bits & !where_ }
            };
            saved.set(word.get());
            saved = saved.nth(1);
            word.update(|bits| match format {
                EXCLUSIVE_OR_FORMAT => {
                    paint(paint(bits, mask, mask_colour), mask & shape, colour) ^ paint(0, shape & !mask, colour)
                }
                _ => paint(paint(bits, mask, mask_colour), shape, colour),
            });
        }
    }
}

pub fn undraw(buffer: u32) {
    let (lines, address, count) =
        (At::<u16>::new(buffer), At::<u32>::new(buffer + 2).get(), At::<u16>::new(buffer + 6).get());
    let mut saved = At::<u16>::new(buffer + SAVED_WORDS);
    for line in 0..u32::from(lines.get()) {
        for word in 0..count.into() {
            At::new(address + line * LINE_BYTES.get() as u32).nth(word).set(saved.get());
            saved = saved.nth(1);
        }
    }
    lines.set(0);
}

/// From a program's first call on, the variables follow the mouse, unless it has taken the mouse for itself.
pub fn start_pointer() {
    if HAS_STARTED.replace(true) {
        return;
    }
    set_words(MOUSE_X.at(), &[WIDTH.get() / 2, HEIGHT.get() / 2, (!STARTS_SHOWN.get()).into()]);
    set_words(POINTER_FORM.at(), &[0, 0, 1, 0, -1]);
    // An arrowhead with an outline.
    for line in 0..12 {
        let mask = !(u16::MAX >> (line + 1));
        let shape = if line < 11 { mask << 2 >> 1 & 0x7FFF } else { 0 };
        set_words(POINTER_FORM.at().nth(HEADER_WORDS + 2 * line), &[mask as i16, shape as i16]);
    }
    if ikbd::VECTORS.mouse.get() == address_of!(do_nothing) {
        ikbd::VECTORS.mouse.set(address_of!(mouse_packet));
    }
}

unsafe extern "C" {
    /// Hands the packet at a0 to `follow_mouse`.
    fn mouse_packet();
}

#[unsafe(no_mangle)]
extern "C" fn follow_mouse(packet: u32) {
    let [header, dx, dy] = [0, 1, 2].map(|at| i16::from(At::<i8>::new(packet + at).get()));
    MOUSE_BUTTONS.set(header >> 1 & 1 | (header & 1) << 1);
    MOUSE_X.set((MOUSE_X.get() + dx).min(WIDTH.get() - 1).max(0));
    MOUSE_Y.set((MOUSE_Y.get() + dy).min(HEIGHT.get() - 1).max(0));
    set_hidden(MOUSE_HIDDEN.get());
}

fn set_hidden(count: i16) {
    without_interrupts(|| {
        undraw(POINTER_BACKGROUND.at().address());
        MOUSE_HIDDEN.set(count);
        if count == 0 && IS_ASKED_FOR.get() {
            draw(MOUSE_X.get(), MOUSE_Y.get(), POINTER_FORM.at(), POINTER_BACKGROUND.at().address());
        }
    });
}

pub fn show_pointer(at_once: bool) {
    IS_ASKED_FOR.set(true);
    set_hidden(if at_once { 0 } else { (MOUSE_HIDDEN.get() - 1).max(0) });
}

pub fn hide_pointer() {
    set_hidden(MOUSE_HIDDEN.get() + 1);
}

/// This form has all lines of the mask before those of the shape.
pub fn set_pointer_form(form: At<i16>) {
    set_words(POINTER_FORM.at(), &words::<{ HEADER_WORDS as usize }>(form));
    for line in 0..SIZE as u32 {
        let pair = [0, SIZE as u32].map(|part| form.nth(HEADER_WORDS + part + line).get());
        set_words(POINTER_FORM.at().nth(HEADER_WORDS + 2 * line), &pair);
    }
    set_hidden(MOUSE_HIDDEN.get());
}
