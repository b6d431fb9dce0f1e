//! Atari's protocol for the keyboard processor.

/// The first byte of what the ST sends.
pub mod command {
    pub const BUTTON_ACTION: u8 = 0x07;
    pub const RELATIVE_MOUSE: u8 = 0x08;
    pub const ABSOLUTE_MOUSE: u8 = 0x09;
    pub const CURSOR_KEY_MOUSE: u8 = 0x0A;
    pub const THRESHOLD: u8 = 0x0B;
    pub const SCALE: u8 = 0x0C;
    pub const READ_POSITION: u8 = 0x0D;
    pub const SET_POSITION: u8 = 0x0E;
    pub const ORIGIN_AT_BOTTOM: u8 = 0x0F;
    pub const ORIGIN_AT_TOP: u8 = 0x10;
    pub const DISABLE_MOUSE: u8 = 0x12;
    pub const PAUSE: u8 = 0x13;
    pub const JOYSTICK_EVENTS: u8 = 0x14;
    pub const JOYSTICKS_ON_REQUEST: u8 = 0x15;
    pub const READ_JOYSTICKS: u8 = 0x16;
    pub const MONITOR_JOYSTICKS: u8 = 0x17;
    pub const CURSOR_KEY_JOYSTICK: u8 = 0x19;
    pub const DISABLE_JOYSTICKS: u8 = 0x1A;
    pub const SET_CLOCK: u8 = 0x1B;
    pub const READ_CLOCK: u8 = 0x1C;
    pub const LOAD_MEMORY: u8 = 0x20;
    pub const READ_MEMORY: u8 = 0x21;
    pub const EXECUTE: u8 = 0x22;
    pub const RESET: u8 = 0x80;
    /// Added to a command that sets something, it asks for the setting.
    pub const INQUIRY: u8 = 0x80;
}

/// The first byte of what the keyboard sends, other than keys and the mouse's packets.
pub mod report {
    pub const RESET_DONE: u8 = 0xF1;
    pub const STATUS: u8 = 0xF6;
    pub const CLOCK: u8 = 0xFC;
    pub const JOYSTICKS: u8 = 0xFD;
    /// Joystick 1's is the next.
    pub const JOYSTICK_0: u8 = 0xFE;
}

/// How many bytes follow the first of a command, as far as its start tells.
pub fn parameter_count(start: &[u8]) -> usize {
    use command::*;
    match start[0] {
        BUTTON_ACTION | MONITOR_JOYSTICKS | RESET => 1,
        CURSOR_KEY_MOUSE | THRESHOLD | SCALE | READ_MEMORY | EXECUTE => 2,
        LOAD_MEMORY => 3 + start.get(3).map_or(0, |&length| usize::from(length)),
        ABSOLUTE_MOUSE => 4,
        SET_POSITION => 5,
        CURSOR_KEY_JOYSTICK | SET_CLOCK => 6,
        _ => 0,
    }
}
