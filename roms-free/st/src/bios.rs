//! Trap 13. `Bconstat` and `Setexc` are in `timed.s`.

use crate::call::{self, Call, TRUE};
use crate::hardware::Acia;
use crate::{console, disk, keyboard, system, variables};

const GETMPB: u16 = 0;
const BCONIN: u16 = 2;
const BCONOUT: u16 = 3;
const RWABS: u16 = 4;
const TICKCAL: u16 = 6;
const GETBPB: u16 = 7;
const BCOSTAT: u16 = 8;
const MEDIACH: u16 = 9;
const DRVMAP: u16 = 10;
const KBSHIFT: u16 = 11;

const PRINTER: u16 = 0;
const CONSOLE: u16 = 2;
const MIDI: u16 = 3;
const IKBD: u16 = 4;
const RAW_CONSOLE: u16 = 5;

#[unsafe(no_mangle)]
extern "C" fn bios(call: Call) -> i32 {
    let truth = |fact: bool| if fact { TRUE } else { 0 };
    match call.function() {
        BCONIN if call.word(2) == CONSOLE => console::read_key() as i32,
        // Nothing else is plugged in.
        BCONIN => 0,
        RWABS => disk::through(disk::SECTOR_HOOK, call),
        GETBPB => disk::through(disk::PARAMETERS_HOOK, call),
        MEDIACH => disk::through(disk::CHANGE_HOOK, call),
        BCONOUT => {
            match call.word(2) {
                CONSOLE => console::write_byte(call.byte(4)),
                RAW_CONSOLE => console::write_raw(call.byte(4)),
                MIDI => Acia::MIDI.send(call.byte(4)),
                IKBD => Acia::KEYBOARD.send(call.byte(4)),
                _ => {}
            }
            truth(call.word(2) != PRINTER)
        }
        // Every TOS has these two devices the wrong way round in this call.
        BCOSTAT => truth(match call.word(2) {
            MIDI => Acia::KEYBOARD.is_ready(),
            IKBD => Acia::MIDI.is_ready(),
            device => device != PRINTER,
        }),
        TICKCAL => variables::TIMER_MILLISECONDS.get().into(),
        DRVMAP => system::drives() as i32,
        KBSHIFT => {
            let state = &keyboard::SHIFT_KEYS;
            call.setting(2).map_or(state.get(), |new| state.replace(new as u8)).into()
        }
        GETMPB => call::unsupported(13, GETMPB),
        function => call::unknown(13, function).into(),
    }
}
