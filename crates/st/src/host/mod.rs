//! The host cartridge: our firmware's way to the outside. It is a drive, a clock, a printer and a power switch.
//!
//! The firmware writes arguments and a command to the registers of [`protocol`]. The cartridge reads and writes the
//! ST's RAM itself, while the CPU waits.

mod drive;
mod error;
mod folder;
mod names;
pub mod protocol;
mod time;

use std::time::SystemTime;

use drive::Drive;
use error::GemdosError;
use protocol::gemdos;
use time::WallClock;

use crate::Options;
use crate::clock::Cycle;
use crate::cpu::ADDRESS_MASK;

/// The longest path, with room to spare: GEMDOS itself manages about half.
const PATH_LIMIT: usize = 256;
/// What the drive takes for each command, and for each byte. A guest that keeps the host busy thereby uses up frames.
const DRIVE_CYCLES: Cycle = 8000;
const BYTE_CYCLES: Cycle = 2;
/// What a search takes for each entry of its folder.
const ENTRY_CYCLES: Cycle = 500;

/// What the firmware asks of the machine as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    Start,
    Exit(u8),
    UnhandledException,
    UnsupportedCall { trap: u32, function: u16 },
    FirmwarePanic,
}

pub struct Host {
    arguments: [u32; 3],
    result: u32,
    pub request: Option<Request>,
    drive: Drive,
    clock: WallClock,
    output: Vec<u8>,
    /// A carriage return is held back until the next byte shows whether it is half of a line end.
    held_return: bool,
    /// The time that the current command has taken.
    busy: Cycle,
}

impl Host {
    pub fn new(options: &Options) -> Self {
        Self {
            arguments: [0; 3],
            result: 0,
            request: None,
            drive: Drive::new(options.drive.as_deref()),
            clock: WallClock::new(options.clock),
            output: Vec::new(),
            held_return: false,
            busy: 0,
        }
    }

    pub fn take_output(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.output)
    }

    /// Lets out what was held back, as nothing more will be printed.
    pub fn finish_output(&mut self) {
        if std::mem::take(&mut self.held_return) {
            self.output.push(b'\r');
        }
    }

    pub fn read(&self, address: u32) -> u8 {
        self.result.to_be_bytes().get(address.wrapping_sub(protocol::RESULT) as usize).copied().unwrap_or(0xFF)
    }

    /// Writes a register. Returns how long the CPU has to wait.
    pub fn write(&mut self, address: u32, value: u16, ram: &mut [u8], now: Cycle) -> Cycle {
        if address == protocol::COMMAND {
            self.result = self.run(value, ram, now).unwrap_or_else(|error| error as i32 as u32);
        } else {
            let argument = &mut self.arguments[(address - protocol::ARGUMENTS) as usize / 4];
            let shift = if address & 2 == 0 { 16 } else { 0 };
            *argument = *argument & !(0xFFFF << shift) | u32::from(value) << shift;
        }
        std::mem::take(&mut self.busy)
    }

    fn run(&mut self, command: u16, ram: &mut [u8], now: Cycle) -> Result<u32, GemdosError> {
        let [first, second, _] = self.arguments;
        match command {
            protocol::START => {
                self.request = Some(Request::Start);
                return Ok(crate::loader::BASEPAGE);
            }
            protocol::EXIT => self.request = Some(Request::Exit(first as u8)),
            protocol::UNHANDLED_EXCEPTION => self.request = Some(Request::UnhandledException),
            protocol::UNSUPPORTED_CALL => {
                self.request = Some(Request::UnsupportedCall { trap: first, function: second as u16 });
            }
            protocol::FIRMWARE_PANIC => self.request = Some(Request::FirmwarePanic),
            protocol::PRINT => self.transfer(ram, first, second)?.iter().for_each(|&byte| self.print(byte)),
            protocol::GET_TIME => return Ok(time::pack(self.clock.read(now))),
            protocol::SET_TIME => self.clock.set(time::unpack(first).ok_or(GemdosError::General)?, now),
            _ => {
                self.busy += DRIVE_CYCLES;
                return self.run_drive(command, ram);
            }
        }
        Ok(0)
    }

    fn run_drive(&mut self, command: u16, ram: &mut [u8]) -> Result<u32, GemdosError> {
        let [first, second, third] = self.arguments;
        match command {
            gemdos::FCREATE => return self.drive.create(&path(ram, first)?, second as u8),
            gemdos::FOPEN => return self.drive.open(&path(ram, first)?, second as u8),
            gemdos::FDUP => return self.drive.duplicate(first),
            gemdos::FREAD | gemdos::FWRITE => {
                // Programs ask for far more than they expect, to read a whole file.
                let room = (ram.len() as u32).saturating_sub(third & ADDRESS_MASK);
                let buffer = span(ram, third, second.min(room))?;
                let reading = command == gemdos::FREAD;
                let count = if reading { self.drive.read(first, buffer) } else { self.drive.write(first, buffer) }?;
                self.busy += Cycle::from(count) * BYTE_CYCLES;
                return Ok(count);
            }
            gemdos::FSEEK => return self.drive.seek(second, first as i32, third),
            gemdos::FATTRIB => return self.drive.attributes(&path(ram, first)?, (second != 0).then_some(third as u8)),
            gemdos::FCLOSE => self.drive.close(first)?,
            gemdos::FDELETE => self.drive.delete(&path(ram, first)?)?,
            gemdos::FRENAME => self.drive.rename(&path(ram, first)?, &path(ram, second)?)?,
            gemdos::DCREATE => self.drive.create_folder(&path(ram, first)?)?,
            gemdos::DDELETE => self.drive.delete_folder(&path(ram, first)?)?,
            gemdos::DSETPATH => self.drive.change_folder(&path(ram, first)?)?,
            gemdos::DGETPATH => store(ram, first, format!("{}\0", self.drive.current_folder()).as_bytes())?,
            gemdos::DFREE => store(ram, first, self.drive.space().map(u32::to_be_bytes).as_flattened())?,
            gemdos::FSFIRST => {
                let pattern = path(ram, first)?;
                let record = span(ram, third, drive::SEARCH_RECORD_BYTES)?;
                self.busy += ENTRY_CYCLES * self.drive.start_search(&pattern, second as u8, record)? as Cycle;
                self.drive.continue_search(record)?;
            }
            gemdos::FSNEXT => self.drive.continue_search(span(ram, first, drive::SEARCH_RECORD_BYTES)?)?,
            gemdos::FDATIME => self.file_time(span(ram, first, 4)?, second, third != 0)?,
            _ => return Err(GemdosError::InvalidFunction),
        }
        Ok(0)
    }

    /// Unlike the clock, this record has the time first.
    fn file_time(&mut self, record: &mut [u8], handle: u32, set: bool) -> Result<(), GemdosError> {
        if set {
            let packed = u32::from_be_bytes([record[2], record[3], record[0], record[1]]);
            return self.drive.set_modified(handle, time::unpack(packed).ok_or(GemdosError::General)?);
        }
        let modified: SystemTime = self.drive.modified(handle)?;
        record.copy_from_slice(&time::pack(modified).rotate_left(16).to_be_bytes());
        Ok(())
    }

    fn transfer<'a>(&mut self, ram: &'a mut [u8], address: u32, length: u32) -> Result<&'a mut [u8], GemdosError> {
        span(ram, address, length).inspect(|_| self.busy += Cycle::from(length) * BYTE_CYCLES)
    }

    fn print(&mut self, byte: u8) {
        if std::mem::replace(&mut self.held_return, byte == b'\r') && byte != b'\n' {
            self.output.push(b'\r');
        }
        if !self.held_return {
            self.output.push(byte);
        }
    }
}

fn span(ram: &mut [u8], address: u32, length: u32) -> Result<&mut [u8], GemdosError> {
    let rest = ram.get_mut((address & ADDRESS_MASK) as usize..);
    rest.and_then(|rest| rest.get_mut(..length as usize)).ok_or(GemdosError::Range)
}

fn store(ram: &mut [u8], address: u32, bytes: &[u8]) -> Result<(), GemdosError> {
    span(ram, address, bytes.len() as u32).map(|span| span.copy_from_slice(bytes))
}

fn path(ram: &[u8], address: u32) -> Result<String, GemdosError> {
    let bytes = ram.get((address & ADDRESS_MASK) as usize..).unwrap_or_default();
    let length = bytes.iter().take(PATH_LIMIT).position(|&byte| byte == 0).ok_or(GemdosError::PathNotFound)?;
    Ok(bytes[..length].iter().map(|&byte| char::from(byte)).collect())
}
