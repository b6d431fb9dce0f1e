//! John Conway's Life for the Atari ST and the Commodore 64, after a German school project in Oberon.
//!
//! The rules are in `petri_automata::life`, and what the player can do is in [`life`]. Each machine has a module that
//! shows the field and reads the controls.

#![no_std]
#![no_main]
#![deny(unsafe_code)]

#[cfg(target_arch = "avr")]
#[path = "c64/mod.rs"]
mod machine;
#[cfg(target_arch = "m68k")]
#[path = "st/mod.rs"]
mod machine;

mod life;
mod stock;

use life::Life;
use machine::Terminal;
use petri_automata::life::Settings;
use petri_guest::Patchable;

static SETTINGS: Patchable<{ Settings::block_bytes(machine::VIEWS) }> = Patchable::new(Settings::DEFAULT.encode());

petri_guest::entry!(main);

fn main() -> u8 {
    let settings = Settings::decode(&SETTINGS.start());
    let Some(mut terminal) = Terminal::open() else { return 1 };
    let mut life = Life::new(&settings);
    match settings.pattern {
        Some(size) => {
            life.place(size, |row, byte| SETTINGS.byte(Settings::BYTES + row * size.width.div_ceil(8) + byte))
        }
        None => life.scatter(),
    }
    let mut limit = settings.session.generations;
    let mut is_unprinted = settings.print;
    terminal.redraw(&mut life);
    loop {
        if limit.take_if(|limit| *limit == life.generation).is_some() {
            life.is_running = false;
            terminal.show_status(&life);
            if core::mem::take(&mut is_unprinted) {
                print(&life);
            }
            if settings.session.exit {
                terminal.show_whole_frame();
                petri_guest::exit(0);
            }
        }
        if terminal.obey_player(&mut life).is_break() {
            break;
        }
        if life.is_running {
            life.step();
            // With nobody watching, there is no need to slow down.
            if !settings.session.exit {
                terminal.keep_pace();
            }
            terminal.show_changes(&life);
        }
    }
    if is_unprinted {
        print(&life);
    }
    0
}

/// Writes the field to the host's output.
fn print(life: &Life) {
    let size = life.field.size();
    machine::print_lines(size, |y, line| {
        for (squares, mut cells) in line.chunks_mut(8).zip(life.field.row_bytes(y)) {
            for square in squares {
                (*square, cells) = (if cells >= 0x80 { b'*' } else { b'.' }, cells << 1);
            }
        }
    });
}
