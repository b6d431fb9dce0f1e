//! A cycle-exact Commodore 64, which needs none of Commodore's ROMs.
//!
//! ```
//! use petri_c64::{C64, Options, Program};
//! use petri_machine::{Machine, Stop};
//!
//! // At $C000: LDA #7, STA $D7FF.
//! let program = Program::parse(&[0x00, 0xc0, 0xa9, 0x07, 0x8d, 0xff, 0xd7])?;
//! let mut c64 = C64::new(Some(&program), &Options::default())?;
//! assert_eq!(c64.run_frame(), Err(Stop::Exit(7)));
//! # Ok::<(), petri_c64::LoadError>(())
//! ```

mod bus;
mod cartridge;
mod cia;
mod cpu;
mod error;
mod inspect;
mod interrupt;
mod keyboard;
mod loader;
mod memory;
mod palette;
mod petscii;
mod port;
mod program;
mod roms;
mod sid;
mod standard;
mod system;
mod vic;

use petri_machine::{Crash, Frame, Input, Key, Machine, Palette, Stats, Stop};

use bus::Bus;
pub use cia::CiaBatch;
pub use cpu::disassemble;
use cpu::{Cpu, Flags, Next};
pub use error::LoadError;
pub use keyboard::has_key;
use memory::Memory;
pub use palette::{COLODORE, PEPTO};
use program::Kind;
pub use program::Program;
pub use roms::Roms;
pub use standard::Standard;

/// How many instructions a crash report can look back.
const HISTORY: usize = 16;
const BRK: u8 = 0x00;
const TEXT_COLUMNS: usize = 40;

/// How the machine is built.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// PAL or NTSC.
    pub standard: Standard,
    /// Which CIAs are fitted.
    pub cia: CiaBatch,
    /// The system ROMs.
    pub roms: Roms,
}

/// The computer. After a [`Stop::Exit`] it can be run on, as a real one would go on.
pub struct C64 {
    cpu: Cpu,
    bus: Bus,
    standard: Standard,
    own_firmware: bool,
    /// Where the program goes when it returns to the loader.
    return_address: Option<u16>,
    /// The counts at the program's start.
    origin: Stats,
    history: [u16; HISTORY],
    steps: usize,
}

impl C64 {
    /// Switches a machine on. With a program, it is booted and about to run the program's first instruction.
    pub fn new(program: Option<&Program>, options: &Options) -> Result<Self, LoadError> {
        let kind = program.map(|program| &program.0);
        let cartridge = if let Some(Kind::Cartridge(cartridge)) = kind { Some(cartridge) } else { None };
        let mut c64 = Self {
            cpu: Cpu::new(),
            bus: Bus::new(options.standard, options.cia, Memory::new(&options.roms, cartridge)),
            standard: options.standard,
            own_firmware: options.roms.kernal_is_ours(),
            return_address: None,
            origin: Stats::default(),
            history: [0; HISTORY],
            steps: 0,
        };
        c64.cpu.reset(&mut c64.bus);
        if let Some(Kind::Loaded { segments, start }) = kind {
            c64.load(segments, *start)?;
        }
        c64.origin = c64.stats();
        c64.steps = 0;
        c64.bus.output.clear();
        Ok(c64)
    }

    /// The 25 lines of the text screen.
    pub fn text(&self) -> String {
        let (vic, memory) = (&self.bus.vic, &self.bus.memory);
        let characters: Vec<char> =
            vic.screen_codes(memory).map(|code| petscii::screen_character(code, vic.shows_lower_case())).collect();
        characters.chunks(TEXT_COLUMNS).map(|line| String::from_iter(line).trim_end().to_owned() + "\n").collect()
    }

    /// Tells an exit by returning to the loader from one through the debug register.
    pub fn has_just_returned(&self) -> bool {
        self.return_address == Some(self.cpu.pc) && self.bus.memory.is_system_rom(self.cpu.pc)
    }

    #[inline(always)]
    fn run_step(&mut self) -> Result<(), Stop> {
        if self.cpu.next == Next::Instruction {
            self.history[self.steps % HISTORY] = self.cpu.pc;
            self.steps += 1;
            if self.cpu.pc == system::CHROUT {
                self.echo();
            }
        }
        self.cpu.step(&mut self.bus);
        if self.cpu.pc >= system::ROM_START || self.bus.exit.is_some() || self.cpu.next == Next::Jammed {
            return self.check_stop();
        }
        Ok(())
    }

    /// Copies to the output what the KERNAL is about to print on the screen.
    #[cold]
    fn echo(&mut self) {
        let memory = &self.bus.memory;
        if memory.is_system_rom(system::CHROUT)
            && memory.ram()[system::OUTPUT_DEVICE] == system::SCREEN_DEVICE
            && let Some(character) = petscii::printed_character(self.cpu.a, self.bus.vic.shows_lower_case())
        {
            self.bus.output.extend(character.encode_utf8(&mut [0; 4]).bytes());
        }
    }

    #[inline(always)]
    fn check_stop(&mut self) -> Result<(), Stop> {
        let pc = self.cpu.pc;
        if let Some(status) = self.bus.exit.take() {
            Err(Stop::Exit(status))
        } else if self.cpu.next == Next::Jammed {
            Err(self.crash(pc))
        } else if self.has_just_returned() {
            Err(Stop::Exit(0))
        } else if pc == system::BREAK_HANDLER {
            self.unhandled_break().map_or(Ok(()), Err)
        } else {
            Ok(())
        }
    }

    #[cold]
    fn crash(&self, pc: u16) -> Stop {
        let cause = match self.bus.peek(pc).unwrap_or(0xff) {
            // Our firmware leaves the room that it does not use as BRK.
            _ if self.own_firmware && self.bus.memory.is_system_rom(pc) => format!(
                "call to ${pc:04X}, a ROM routine that the built-in firmware does not have \
                 (give your own ROMs with --kernal, --basic and --chargen)"
            ),
            BRK => "BRK with no handler".to_owned(),
            opcode => format!("the CPU jammed on opcode ${opcode:02X}"),
        };
        Stop::Crash(Crash { cause, pc: pc.into() })
    }

    /// A `BRK` that reaches the default handler means that the program has run astray.
    #[cold]
    fn unhandled_break(&self) -> Option<Stop> {
        // Under the three saved registers lie the status and the address after the BRK's padding byte.
        let (status, pc) = (self.stacked_word(4) as u8, self.stacked_word(5).wrapping_sub(2));
        let handled_here = self.own_firmware && self.bus.memory.is_system_rom(system::BREAK_HANDLER);
        (handled_here && status & Flags::BREAK != 0 && self.history.contains(&pc) && self.bus.peek(pc) == Some(BRK))
            .then(|| self.crash(pc))
    }

    fn stacked_word(&self, depth: u8) -> u16 {
        let byte = |depth: u8| self.bus.memory.ram()[0x100 + usize::from(self.cpu.s.wrapping_add(depth))];
        u16::from_le_bytes([byte(depth), byte(depth + 1)])
    }
}

impl Machine for C64 {
    fn run_frame(&mut self) -> Result<(), Stop> {
        let frame = self.bus.vic.frames();
        while self.bus.vic.frames() == frame {
            self.run_step()?;
        }
        Ok(())
    }

    #[inline(never)]
    fn step(&mut self) -> Result<(), Stop> {
        self.run_step()
    }

    fn frame(&self) -> &Frame {
        self.bus.vic.frame()
    }

    fn palette(&self) -> Palette {
        COLODORE
    }

    fn input(&mut self, input: Input) {
        match input {
            Input::Key { key: Key::Restore, down: true } => self.bus.press_restore(),
            Input::Key { key, down } => self.bus.keyboard.set_key(key, down),
            Input::Joystick(position) => self.bus.keyboard.set_joystick(0, position),
            Input::SecondJoystick(position) => self.bus.keyboard.set_joystick(1, position),
            Input::MouseMove { .. } | Input::MouseButton { .. } => return,
        }
        self.bus.follow_input();
    }

    fn input_pending(&self) -> bool {
        false
    }

    fn take_output(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.bus.output)
    }

    fn stats(&self) -> Stats {
        Stats {
            frames: self.bus.vic.frames() - self.origin.frames,
            cycles: self.bus.clock - self.origin.cycles,
            stalled: self.bus.stalled - self.origin.stalled,
        }
    }

    fn frame_rate(&self) -> f64 {
        self.standard.clock_hz() as f64 / self.standard.cycles_per_frame() as f64
    }
}
