//! What the window and scripts both hand to a session.

use petri_machine::Input;

/// Something that the player does, and that takes no time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Input(Input),
    /// Sends the mouse towards one of the guest's own pixels.
    Point(i32, i32),
    /// The mouse has left the window, so the guest's pointer may be anywhere.
    Leave,
    /// Puts a disk in the drive, by the number that [`Session::shelve`](crate::Session::shelve) gives, or none.
    Disk(Option<usize>),
    /// Puts the next disk in. An audience is told which that is.
    NextDisk,
    /// Writes a byte at an address.
    Poke(u32, u8),
    /// Changes one of the CPU's registers, by its name.
    Register(&'static str, u32),
    /// Starts the program again on a fresh machine.
    Reset,
}
