//! The DMA chip and, behind it, a floppy controller with no drive. TOS looks for disks before it shows the desktop.
//!
//! | address | register |
//! |---|---|
//! | `$FF8604` | the controller's register that the mode selects; a word |
//! | `$FF8606` | mode when written, status when read; a word |
//! | `$FF8609`, `$FF860B`, `$FF860D` | transfer address |

const DATA: u32 = 0x05;
const MODE: u32 = 0x07;
const ADDRESS: [u32; 3] = [0x09, 0x0B, 0x0D];

const MODE_REGISTER: u8 = 0x06;
const MODE_HARD_DISK: u8 = 0x08;
const MODE_SECTOR_COUNT: u8 = 0x10;
const STATUS_NO_ERROR: u8 = 0x01;

const COMMAND_REGISTER: usize = 0;
const FORCE_INTERRUPT: u8 = 0xD0;
const RECORD_NOT_FOUND: u8 = 0x10;

#[derive(Default)]
pub struct Dma {
    mode: u8,
    address: [u8; 3],
    /// Status, track, sector and data.
    controller: [u8; 4],
    command_done: bool,
}

impl Dma {
    /// Whether an access at an offset from `$FF8600` goes on to the controller, which is slower.
    pub fn reaches_controller(offset: u32, write: bool) -> bool {
        offset | 1 == DATA || offset | 1 == MODE && write
    }

    pub fn interrupts(&self) -> bool {
        self.command_done
    }

    /// Reads a byte at an offset from `$FF8600`.
    pub fn read(&self, offset: u32) -> u8 {
        match offset {
            DATA => self.selected().map_or(0xFF, |register| self.controller[register]),
            MODE => STATUS_NO_ERROR,
            _ => ADDRESS.iter().position(|&at| at == offset).map_or(0xFF, |byte| self.address[byte]),
        }
    }

    /// Reading the controller's status ends its interrupt.
    pub fn note_read(&mut self, offset: u32) {
        if offset == DATA && self.selected() == Some(COMMAND_REGISTER) {
            self.command_done = false;
        }
    }

    pub fn write(&mut self, offset: u32, value: u8) {
        match (offset, self.selected()) {
            (DATA, Some(COMMAND_REGISTER)) => {
                self.command_done = value & 0xF0 != FORCE_INTERRUPT;
                self.controller[COMMAND_REGISTER] = if self.command_done { RECORD_NOT_FOUND } else { 0 };
            }
            (DATA, Some(register)) => self.controller[register] = value,
            (MODE, _) => self.mode = value,
            _ => {
                if let Some(byte) = ADDRESS.iter().position(|&at| at == offset) {
                    self.address[byte] = value & [0x3F, 0xFF, 0xFE][byte];
                }
            }
        }
    }

    fn selected(&self) -> Option<usize> {
        (self.mode & (MODE_HARD_DISK | MODE_SECTOR_COUNT) == 0).then_some(usize::from(self.mode & MODE_REGISTER) / 2)
    }
}
