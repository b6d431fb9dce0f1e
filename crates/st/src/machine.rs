//! The whole computer.

use petri_machine::{
    Access, Beam, Crash, Disassembly, Executable, Frame, Input, Inspect, Machine, Palette, Register, Stats, Stop, Watch,
};

use crate::bus::Bus;
use crate::clock::CPU_HZ;
use crate::cpu::{ADDRESS_MASK, Cpu};
use crate::error::LoadError;
use crate::host::{Host, Request};
use crate::rom::Rom;
use crate::shifter::{FRAME_CYCLES, Shifter};
use crate::{Options, crash, loader};

/// The firmware needs less than one.
const BOOT_FRAME_LIMIT: u64 = 50;
/// How many instructions run between looks for a waiting loop.
const STRETCH: u32 = 64;
const LONGEST_INSTRUCTION: u32 = 10;

/// An Atari ST.
pub struct St {
    cpu: Box<Cpu<Bus>>,
    /// The counts when the program started; `None` while the firmware gets ready.
    start: Option<Stats>,
    stop: Option<Stop>,
}

impl St {
    /// An ST about to run a GEMDOS program: a `.prg`, `.tos` or `.ttp` file.
    pub fn with_program(file: &[u8], options: &Options) -> Result<Self, LoadError> {
        Self::with_executable(&loader::parse(file)?, options)
    }

    /// An ST about to run a program that is linked for `$10100` or above.
    pub fn with_executable(program: &Executable, options: &Options) -> Result<Self, LoadError> {
        let mut st = Self::power_on(Rom::firmware(), Some(Host::new(options)));
        loader::install(&mut st.cpu.bus_mut().ram[..], program, &options.command_line)?;
        while st.start.is_none() {
            if st.step().is_err() || st.frames() > BOOT_FRAME_LIMIT {
                return Err(LoadError::Firmware);
            }
        }
        Ok(st)
    }

    /// An ST just switched on, with a TOS image as its ROM and no disks.
    pub fn with_tos(image: &[u8]) -> Result<Self, LoadError> {
        Ok(Self { start: Some(Stats::default()), ..Self::power_on(Rom::tos(image)?, None) })
    }

    fn power_on(rom: Rom, host: Option<Host>) -> Self {
        let (stack, pc) = (rom.initial_stack(), rom.initial_pc());
        Self { cpu: Box::new(Cpu::new(Bus::new(rom, host), stack, pc)), start: None, stop: None }
    }

    fn frames(&self) -> u64 {
        self.cpu.bus().shifter.frames()
    }

    fn stats_since_power_on(&self) -> Stats {
        Stats::new(self.frames(), self.cpu.bus().clock(), self.cpu.bus().stalled())
    }

    #[inline]
    fn is_interrupted(&self) -> bool {
        self.cpu.bus().interrupt_level() > self.cpu.interrupt_mask()
    }

    /// Takes an interrupt, sleeps, or runs instructions until anything else needs attention.
    fn advance(&mut self, just_one: bool) -> Result<(), Stop> {
        if let Some(stop) = &self.stop {
            return Err(stop.clone());
        }
        if self.is_interrupted() {
            self.cpu.interrupt(self.cpu.bus().interrupt_level());
        } else if self.cpu.is_stopped() {
            self.cpu.bus_mut().sleep();
        } else if just_one {
            self.cpu.step();
        } else {
            while self.run_a_stretch() {}
        }
        self.cpu.bus_mut().catch_up();
        let Some(stop) = self.check_for_stop() else { return Ok(()) };
        self.cpu.bus_mut().host.iter_mut().for_each(Host::finish_output);
        Err(self.stop.insert(stop).clone())
    }

    /// Runs some instructions, and tells whether more can follow. If they turn out to be a loop that only waits, such as
    /// for an interrupt to change a variable, the rest of the wait takes no work.
    fn run_a_stretch(&mut self) -> bool {
        let core = self.cpu.core();
        let (mut start, registers, status, mark) = (core.pc, core.dar, core.get_sr(), self.cpu.bus().mark());
        for _ in 0..STRETCH {
            self.cpu.step();
            if self.cpu.bus().is_due() | self.is_interrupted() | self.cpu.is_stopped() {
                return false;
            }
            let core = self.cpu.core();
            if core.pc == start {
                // One look is enough, and no instruction is at an odd address.
                start = 1;
                if core.dar == registers && core.get_sr() == status && core.t1_flag == 0 {
                    self.cpu.bus_mut().skip_rounds_since(mark);
                    return !self.cpu.bus().is_due();
                }
            }
        }
        true
    }

    fn check_for_stop(&mut self) -> Option<Stop> {
        let mut pc = self.cpu.exception_origin();
        let request = self.cpu.bus_mut().host.as_mut().and_then(|host| host.request.take());
        let cause = match (request, self.cpu.last_fault()) {
            (None, Some(fault)) if self.cpu.is_halted() => format!("double fault, which halts the CPU: {fault}"),
            (None, _) => return None,
            (Some(Request::Start), _) if self.start.is_none() => {
                self.cpu.bus_mut().skip_to_power_on_phase();
                self.start = Some(self.stats_since_power_on());
                return None;
            }
            (Some(Request::Start), _) => "the program restarted the machine".into(),
            (Some(Request::Exit(status)), _) => return Some(Stop::Exit(status)),
            (Some(Request::FirmwarePanic), _) => "the firmware's memory has been overwritten".into(),
            (Some(Request::UnsupportedCall { trap, function }), _) => crash::describe_call(trap, function),
            (Some(Request::UnhandledException), fault) => {
                // The firmware gives each vector its number in the top byte, which the bus ignores.
                let vector = (self.cpu.core().ppc >> 24) as u8;
                if !crash::is_synchronous(vector) {
                    // An interrupt has stacked the status register, and above it the place.
                    pc = self.peek_number(self.cpu.core().sp().wrapping_add(2), 4);
                }
                crash::describe_exception(vector, self.peek_number(pc, 2) as u16, fault)
            }
        };
        Some(Stop::Crash(Crash::new(cause, pc & ADDRESS_MASK)))
    }

    fn peek_number(&self, address: u32, bytes: u32) -> u32 {
        (0..bytes).fold(0, |number, byte| number << 8 | u32::from(self.peek(address.wrapping_add(byte)).unwrap_or(0)))
    }
}

impl Machine for St {
    fn run_frame(&mut self) -> Result<(), Stop> {
        let frames = self.frames();
        while self.frames() == frames {
            self.advance(false)?;
        }
        Ok(())
    }

    fn step(&mut self) -> Result<(), Stop> {
        self.advance(true)
    }

    fn frame(&self) -> &Frame {
        self.cpu.bus().shifter.frame()
    }

    fn palette(&self) -> Palette {
        &[0xFF_FFFF, 0x00_0000]
    }

    fn input(&mut self, input: Input) {
        self.cpu.bus_mut().input(input);
    }

    fn input_pending(&self) -> bool {
        self.cpu.bus().input_pending()
    }

    fn take_output(&mut self) -> Vec<u8> {
        self.cpu.bus_mut().host.as_mut().map(Host::take_output).unwrap_or_default()
    }

    fn stats(&self) -> Stats {
        self.stats_since_power_on() - self.start.unwrap_or_default()
    }

    fn frame_rate(&self) -> f64 {
        CPU_HZ as f64 / FRAME_CYCLES as f64
    }
}

impl Inspect for St {
    fn pc(&self) -> u32 {
        self.cpu.core().pc & ADDRESS_MASK
    }

    fn registers(&self) -> Vec<Register> {
        const NAMES: [&str; 16] =
            ["d0", "d1", "d2", "d3", "d4", "d5", "d6", "d7", "a0", "a1", "a2", "a3", "a4", "a5", "a6", "a7"];
        let core = self.cpu.core();
        let longs = NAMES.into_iter().zip(core.dar).chain([("usp", core.get_usp()), ("pc", self.pc())]);
        let status = Register { name: "sr", value: core.get_sr().into(), bytes: 2 };
        longs.map(|(name, value)| Register { name, value, bytes: 4 }).chain([status]).collect()
    }

    fn peek(&self, address: u32) -> Option<u8> {
        self.cpu.bus().peek(address)
    }

    fn disassemble(&self, address: u32) -> Disassembly {
        let bytes: Vec<u8> = (0..LONGEST_INSTRUCTION).map_while(|byte| self.peek(address.wrapping_add(byte))).collect();
        crate::disassemble(&bytes, address)
    }

    fn recent_instructions(&self) -> Vec<u32> {
        self.cpu.recent_instructions().map(|address| address & ADDRESS_MASK).collect()
    }

    fn beam(&self) -> Beam {
        Shifter::beam(self.cpu.bus().clock())
    }

    fn chips(&self) -> Vec<(&'static str, String)> {
        self.cpu.bus().chips()
    }

    fn set_watches(&mut self, watches: Vec<Watch>) {
        self.cpu.bus_mut().set_watches(watches);
    }

    fn take_watch_hit(&mut self) -> Option<Access> {
        self.cpu.bus_mut().take_watch_hit()
    }
}
