//! The computer as a whole: a CPU on its board, with a program in it.

mod inspect;
mod loader;
mod stop;

use petri_cpu6502::{Cpu, Next};
use petri_machine::{Frame, Input, Key, Machine, Palette, Stats, Stop};

use crate::bus::Bus;
use crate::memory::Memory;
use crate::program::Kind;
use crate::{COLODORE, LoadError, Options, Program, Standard, petscii, system};

/// How many instructions a crash report can look back.
const HISTORY: usize = 16;
const TEXT_COLUMNS: usize = 40;

/// The computer. After a [`Stop::Exit`] it can be run on, as a real one would go on. A clone is a snapshot.
#[derive(Clone)]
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
    steps: u64,
}

impl C64 {
    /// Switches a machine on. With a program, it is booted and about to run the program's first instruction.
    pub fn new(program: Option<&Program>, options: &Options) -> Result<Self, LoadError> {
        let kind = program.map(|program| &program.0);
        let cartridge = if let Some(Kind::Cartridge(cartridge)) = kind { Some(cartridge) } else { None };
        let mut c64 = Self {
            cpu: Cpu::default(),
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
    fn text(&self) -> String {
        let (vic, memory) = (&self.bus.vic, &self.bus.memory);
        let characters: Vec<char> =
            vic.screen_codes(memory).map(|code| petscii::screen_character(code, vic.shows_lower_case())).collect();
        characters.chunks(TEXT_COLUMNS).map(|line| String::from_iter(line).trim_end().to_owned() + "\n").collect()
    }

    #[inline(always)]
    fn run_step(&mut self) -> Result<(), Stop> {
        if self.cpu.next == Next::Instruction {
            self.history[self.steps as usize % HISTORY] = self.cpu.pc;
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
            _ => return,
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
        Stats::new(self.bus.vic.frames(), self.bus.clock, self.bus.stalled) - self.origin
    }

    fn frame_rate(&self) -> f64 {
        self.standard.clock_hz() as f64 / self.standard.cycles_per_frame() as f64
    }

    fn snapshot(&self) -> Option<Box<dyn Machine>> {
        Some(Box::new(self.clone()))
    }

    fn snapshot_bytes(&self) -> usize {
        size_of::<Self>() + Memory::BYTES + 2 * self.frame().pixels.len()
    }
}
