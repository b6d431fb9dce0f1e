//! Line-A: the drawing calls that the opcodes from `$A000` make. Their arguments are in its variables.

mod blit;
mod shapes;
mod sprites;
mod variables;

pub use sprites::STARTS_SHOWN as POINTER_STARTS_SHOWN;
use variables::*;

use crate::cpu::At;
use crate::variables::LOGICAL_SCREEN;
use crate::{call, fonts, screen};

const LINE_A_VECTOR: u32 = 10;

/// Left, top, right and bottom, all inside.
type Rectangle = [i16; 4];

fn words<const N: usize>(first: At<i16>) -> [i16; N] {
    core::array::from_fn(|index| first.nth(index as u32).get())
}

fn set_words(first: At<i16>, values: &[i16]) {
    (0..).zip(values).for_each(|(index, &value)| first.nth(index).set(value));
}

fn whole_screen() -> Rectangle {
    [0, 0, WIDTH.get() - 1, HEIGHT.get() - 1]
}

/// Where the calls that clip may draw.
fn clip() -> Rectangle {
    if CLIPS.get() == 0 { whole_screen() } else { words(CLIP.at()) }
}

/// The first plane's word for a pixel.
fn word_at(x: i16, y: i16) -> At<u16> {
    let offset = i32::from(y) * i32::from(LINE_BYTES.get()) + i32::from(x >> 4) * i32::from(2 * PLANES.get());
    At::new(LOGICAL_SCREEN.get().wrapping_add_signed(offset))
}

/// Sets the variables that follow from the resolution.
pub fn describe_screen() {
    let planes = i16::from(screen::planes());
    let (width, font) = (8 * i16::from(screen::columns()), if planes == 1 { &fonts::LARGE } else { &fonts::MEDIUM });
    let (height, line_bytes) = (font.height as i16 * i16::from(screen::ROWS), width / 8 * planes);
    for (variable, value) in
        [(PLANES, planes), (LINE_BYTES, line_bytes), (CONSOLE_LINE_BYTES, line_bytes), (WIDTH, width), (HEIGHT, height)]
    {
        variable.set(value);
    }
    set_words(DEVICE_TABLE.at(), &[width - 1, height - 1]);
    DEVICE_TABLE.at().nth(13).set(1 << planes);
    set_words(
        CELLS.at(),
        &[font.height as i16, width / 8 - 1, i16::from(screen::ROWS) - 1, font.height as i16 * line_bytes],
    );
    set_words(FONT_RANGE.at(), &[255, 0, 256]);
    FONT_FORM.set(&raw const *font.form as u32);
    FONT_OFFSETS.set(font.offsets.as_ptr() as u32);
    [CURRENT_FONT, DEFAULT_FONT].into_iter().for_each(|variable| variable.set(&raw const *font as u32));
}

/// `saved` is the address of the caller's sixteen registers, less the stack pointer.
#[unsafe(no_mangle)]
extern "C" fn line_a(saved: u32, opcode: u32) {
    let (data, address) = (At::<u32>::new(saved), At::<u32>::new(saved).nth(8));
    sprites::start_pointer();
    match opcode & 0xFFF {
        0x0 => {
            data.set(base());
            address.set(base());
            address.nth(1).set(fonts::FONTS.as_ptr() as u32);
            // The routines can be reached only through their opcodes.
            address.nth(2).set(0);
        }
        0x1 => shapes::put_pixel(POINTS.word(0), POINTS.word(1), INTEGERS.word(0)),
        0x2 => data.set(shapes::pixel(POINTS.word(0), POINTS.word(1))),
        0x3 => shapes::line(words(X1.at())),
        0x4 => shapes::fill([X1.get(), Y1.get(), X2.get(), Y1.get()], whole_screen()),
        0x5 => shapes::fill([X1.get(), Y1.get(), X2.get(), Y2.get()], clip()),
        0x6 => shapes::polygon_line(Y1.get()),
        0x7 => blit::from_block(address.nth(6).get()),
        0x8 => blit::character(),
        0x9 => sprites::show_pointer(INTEGERS.get() != 0 && INTEGERS.word(0) == 0),
        0xA => sprites::hide_pointer(),
        0xB => sprites::set_pointer_form(At::new(INTEGERS.get())),
        0xC => sprites::undraw(address.nth(2).get()),
        0xD => sprites::draw(data.get() as i16, data.nth(1).get() as i16, At::new(address.get()), address.nth(2).get()),
        0xE => blit::copy_raster(),
        _ => call::unsupported(LINE_A_VECTOR, opcode as u16),
    }
}
