//! Trap 1. `Super` is in `entry.s`.

use crate::call::{self, BAD_DRIVE, Call, INVALID_FUNCTION, TRUE};
use crate::cpu::At;
use crate::host::protocol::gemdos::*;
use crate::streams::{self, Handle, INPUT, OUTPUT};
use crate::{host, memory, process, system};

const PTERM0: u16 = 0x00;
const CCONIN: u16 = 0x01;
const CCONOUT: u16 = 0x02;
const CAUXIN: u16 = 0x03;
const CAUXOUT: u16 = 0x04;
const CPRNOUT: u16 = 0x05;
const CRAWIO: u16 = 0x06;
const CRAWCIN: u16 = 0x07;
const CNECIN: u16 = 0x08;
const CCONWS: u16 = 0x09;
const CCONRS: u16 = 0x0A;
const CCONIS: u16 = 0x0B;
const CCONOS: u16 = 0x10;
const CPRNOS: u16 = 0x11;
const CAUXIS: u16 = 0x12;
const CAUXOS: u16 = 0x13;
const FSETDTA: u16 = 0x1A;
const TGETDATE: u16 = 0x2A;
const TSETDATE: u16 = 0x2B;
const TSETTIME: u16 = 0x2D;
const FGETDTA: u16 = 0x2F;
const SVERSION: u16 = 0x30;
const PTERMRES: u16 = 0x31;
const MXALLOC: u16 = 0x44;
const FFORCE: u16 = 0x46;
const MALLOC: u16 = 0x48;
const MFREE: u16 = 0x49;
const MSHRINK: u16 = 0x4A;
const PEXEC: u16 = 0x4B;
const PTERM: u16 = 0x4C;
/// C libraries try MiNT's calls, and do without when TOS refuses them.
const FIRST_MINT_CALL: u16 = 0xFF;
const LAST_MINT_CALL: u16 = 0x17F;

const VERSION: i32 = 0x1500;
const POLL: u8 = 0xFF;
const ALTERNATIVE_RAM_ONLY: u16 = 1;

#[unsafe(no_mangle)]
extern "C" fn gemdos(call: Call) -> i32 {
    let result = obey(call);
    if result == BAD_DRIVE && crate::disk::has_other_driver() {
        call::unsupported(host::protocol::DISK_DRIVER, 0);
    }
    result
}

fn obey(call: Call) -> i32 {
    let function = call.function();
    let handle = |offset| call.word(offset) as Handle;
    let on_drive = |first, second, third| host::command(function, first, second, third);
    let transfer_address = process::transfer_address();
    match function {
        PTERM0 => process::terminate(0),
        PTERM => process::terminate(call.word(2)),
        PTERMRES => process::stay_resident(call.long(2), call.word(6)),
        PEXEC => process::execute(call),
        SVERSION => VERSION,

        CCONIN => streams::read_echoed() as i32,
        CRAWCIN => streams::read_raw(INPUT) as i32,
        CNECIN => streams::read_checked(INPUT) as i32,
        CRAWIO if call.byte(2) == POLL && streams::input_status() == 0 => 0,
        CRAWIO if call.byte(2) == POLL => streams::read_raw(INPUT) as i32,
        CCONOUT | CRAWIO => streams::write_byte(OUTPUT, call.byte(2)).min(0),
        CAUXOUT | CPRNOUT => -streams::write_byte((function - CAUXOUT + 2) as Handle, call.byte(2)).clamp(0, 1),
        CCONWS => streams::write(OUTPUT, text_length(call.long(2)), call.long(2)),
        CCONRS => {
            let record = At::<u8>::new(call.long(2));
            record.nth(1).set(streams::read_line(INPUT, record.get().into(), call.long(2) + 2) as u8);
            0
        }
        CCONIS => streams::input_status(),
        CCONOS | CAUXOS => TRUE,
        CPRNOS | CAUXIS | CAUXIN => 0,

        TGETDATE => (host::time() >> 16) as i32,
        TSETDATE => host::set_time(u32::from(call.word(2)) << 16 | host::time() & 0xFFFF),
        TSETTIME => host::set_time(host::time() & !0xFFFF | u32::from(call.word(2))),

        MXALLOC if call.word(6) & 3 == ALTERNATIVE_RAM_ONLY => 0,
        MALLOC | MXALLOC => call.address_setting(2).map_or_else(memory::largest_free, memory::allocate) as i32,
        MFREE => memory::free(call.long(2)),
        MSHRINK => memory::shrink(call.long(4), call.long(8)),

        DSETDRV => on_drive(call.word(2).into(), 0, 0) | system::drives() as i32,
        DGETDRV => on_drive(0, 0, 0),
        DFREE | DGETPATH => on_drive(call.long(2), call.word(6).into(), 0),
        DCREATE | DDELETE | DSETPATH | FDELETE => on_drive(call.long(2), 0, 0),
        FRENAME => on_drive(call.long(4), call.long(8), 0),
        FATTRIB => on_drive(call.long(2), call.word(6).into(), call.word(8).into()),
        FGETDTA => transfer_address.get() as i32,
        FSETDTA => {
            transfer_address.set(call.long(2));
            0
        }
        FSFIRST => on_drive(call.long(2), call.word(6).into(), transfer_address.get()),
        FSNEXT => on_drive(transfer_address.get(), 0, 0),

        FCREATE | FOPEN => {
            let open_file = || streams::opened(on_drive(call.long(2), call.word(6).into(), 0), 0);
            streams::open_device(call.long(2)).unwrap_or_else(open_file)
        }
        FCLOSE => streams::close(handle(2)),
        FREAD => streams::read(handle(2), call.long(4), call.long(8)),
        FWRITE => streams::write(handle(2), call.long(4), call.long(8)),
        FSEEK if streams::resolve(handle(6)) < 0 => 0,
        FSEEK | FDATIME => on_drive(call.long(2), streams::resolve(handle(6)) as u32, call.word(8).into()),
        FDUP => streams::duplicate(handle(2)),
        FFORCE => streams::force(handle(2), handle(4)),

        FIRST_MINT_CALL..=LAST_MINT_CALL => INVALID_FUNCTION,
        _ => {
            call::unknown(1, function);
            INVALID_FUNCTION
        }
    }
}

fn text_length(text: u32) -> u32 {
    let mut length = 0;
    while At::<u8>::new(text + length).get() != 0 {
        length += 1;
    }
    length
}
