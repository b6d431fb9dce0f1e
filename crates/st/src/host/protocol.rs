//! The registers and commands of the host cartridge. The firmware is compiled with this file too.

/// Three longs.
pub const ARGUMENTS: u32 = 0xFA_0100;
/// A word. Writing it runs a command.
pub const COMMAND: u32 = 0xFA_010C;
/// A long: the last command's result, or a GEMDOS error.
pub const RESULT: u32 = 0xFA_0110;

/// The firmware is ready. Gives the program's basepage.
pub const START: u16 = 0x100;
/// Ends the run with a status.
pub const EXIT: u16 = 0x101;
/// Ends the run in an exception whose vector number is the top byte of the program counter.
pub const UNHANDLED_EXCEPTION: u16 = 0x102;
/// Ends the run in a call that the firmware lacks: the trap's number, then the function's.
pub const UNSUPPORTED_CALL: u16 = 0x103;
/// Copies bytes to the host's output: their address, then their count.
pub const PRINT: u16 = 0x104;
/// Gives the date and time, packed as GEMDOS does, with the date in the upper word.
pub const GET_TIME: u16 = 0x105;
pub const SET_TIME: u16 = 0x106;
/// Ends the run because the firmware found its own data damaged.
pub const FIRMWARE_PANIC: u16 = 0x107;

/// The drive's commands are GEMDOS functions, with their numbers and arguments. The searches take the disk transfer
/// address as a last argument.
pub mod gemdos {
    pub const DFREE: u16 = 0x36;
    pub const DCREATE: u16 = 0x39;
    pub const DDELETE: u16 = 0x3A;
    pub const DSETPATH: u16 = 0x3B;
    pub const FCREATE: u16 = 0x3C;
    pub const FOPEN: u16 = 0x3D;
    pub const FCLOSE: u16 = 0x3E;
    pub const FREAD: u16 = 0x3F;
    pub const FWRITE: u16 = 0x40;
    pub const FDELETE: u16 = 0x41;
    pub const FSEEK: u16 = 0x42;
    pub const FATTRIB: u16 = 0x43;
    pub const FDUP: u16 = 0x45;
    pub const DGETPATH: u16 = 0x47;
    pub const FSFIRST: u16 = 0x4E;
    pub const FSNEXT: u16 = 0x4F;
    pub const FRENAME: u16 = 0x56;
    pub const FDATIME: u16 = 0x57;
}

/// Files have this many handles from this one up. The lower ones are the firmware's.
pub const FIRST_FILE_HANDLE: u16 = 6;
pub const FILE_HANDLES: u16 = 64;
