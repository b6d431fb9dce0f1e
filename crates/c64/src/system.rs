//! The addresses of the system software that the host relies on. They are the same in our firmware and Commodore's.

/// BASIC's pointers to its variables, arrays and free memory, which all follow the program after a load.
pub const PROGRAM_END_POINTERS: [usize; 3] = [0x2d, 0x2f, 0x31];
/// The number of the line that BASIC is running.
pub const CURRENT_LINE: usize = 0x39;
/// The address that `SYS` has called.
pub const SYS_ADDRESS: usize = 0x14;
/// What Commodore's system leaves in the zero page after `RUN`, whatever the program, and our firmware has no use for.
/// Programs read it by accident, as through a pointer that they have half set.
pub const LEFT_BY_BASIC: [(usize, &[u8]); 7] = [
    (0x03, &[0xaa, 0xb1, 0x91, 0xb3, b'"']), // its conversions of numbers, and the end of a string
    (0x0b, &[76]),                           // the count of its keywords
    (0x16, &[0x19, 0x16]),                   // the stack of strings
    (0x33, &[0x00, 0xa0]),                   // the bottom of strings
    (0x53, &[3, 0x4c]),                      // the collector's step, and a jump to functions
    (0x8b, &[0x80, 0x4f, 0xc7, 0x52, 0x58]), // the first seed of RND
    (0xb2, &[0x3c, 0x03]),                   // the tape's buffer
];
/// The serial bus's status, the byte to be sent, and in bit 7 whether that is the last.
pub const STATUS: usize = 0x90;
pub const BYTE_OUT: usize = 0x95;
pub const IS_LAST: usize = 0xa3;
/// The length of the last file's name, and where that lies.
pub const NAME_LENGTH: usize = 0xb7;
pub const NAME: usize = 0xbb;
/// Where the KERNAL's last load ended.
pub const LOAD_END: usize = 0xae;
/// The channel of the current file.
pub const SECONDARY: usize = 0xb9;
/// The device that the program was loaded from.
pub const LAST_DEVICE: usize = 0xba;
/// The jiffy clock, high byte first.
pub const JIFFIES: std::ops::Range<usize> = 0xa0..0xa3;
pub const OUTPUT_DEVICE: usize = 0x9a;
pub const KEYS_WAITING: usize = 0xc6;
/// Zero while the cursor blinks, waiting for input.
pub const CURSOR_OFF: usize = 0xcc;
pub const KEY_BUFFER: usize = 0x0277;
pub const KEY_BUFFER_SIZE: usize = 10;
pub const IRQ_VECTOR: u16 = 0x0314;
pub const STOP_VECTOR: u16 = 0x0328;

pub const SCREEN_DEVICE: u8 = 3;
pub const DRIVE_DEVICE: u8 = 8;

/// Where BASIC is started again, as by RUN/STOP and RESTORE.
pub const WARM_START_VECTOR: u16 = 0xa002;
/// Ends a BASIC program with the error in X.
pub const BASIC_ERROR: u16 = 0xa437;
/// The serial bus's two routines for a byte.
pub const SEND_BYTE: u16 = 0xed40;
pub const RECEIVE_BYTE: u16 = 0xee13;
/// What the vectors of `OPEN` and `LOAD` lead to.
pub const OPEN_FILE: u16 = 0xf34a;
pub const LOAD_FILE: u16 = 0xf4a5;
/// Where `SYS` returns to. Our firmware waits there when it has nothing to run.
pub const SYS_RETURN: u16 = 0xe147;
/// The default handler of `BRK`.
pub const BREAK_HANDLER: u16 = 0xfe66;
pub const CHROUT: u16 = 0xffd2;
pub const LOAD: u16 = 0xffd5;
/// The first address of either system ROM.
pub const ROM_START: u16 = 0xa000;
pub const KERNAL_START: u16 = 0xe000;
