//! Running under the debugger: an instruction at a time, until a goal or a breakpoint is reached.

use petri_machine::{Access, Disassembly, Machine};
use petri_session::listing::is_call;
use petri_session::{ErrorKind, Result, Session, describe};

use super::points::{Points, Step};
use super::views;

/// A run that nothing stops comes back after this many frames, so that a pipe cannot hang.
pub const RUN_FRAMES: u64 = 10_000;

/// Where a run ends, if nothing stops it sooner.
pub enum Goal {
    None,
    /// After this many more instructions.
    Steps(u64),
    /// When this many frames are complete.
    Frame(u64),
    /// At the instruction after a call. The stack tells that from the same place in a deeper recursion.
    Return {
        address: u32,
        stack: u32,
    },
    /// After the `rts` that no call matches. `running` is the instruction that the next step runs.
    Leave {
        open_calls: i32,
        running: Disassembly,
    },
}

fn stack_pointer(machine: &dyn Machine) -> u32 {
    let registers = machine.registers();
    registers.iter().find(|register| matches!(register.name, "sp" | "a7")).map_or(0, |register| register.value)
}

impl Goal {
    pub fn next_instruction(machine: &dyn Machine) -> Self {
        let instruction = machine.disassemble(machine.pc());
        if is_call(&instruction) || instruction.text.starts_with("trap") {
            Self::Return { address: machine.pc().wrapping_add(instruction.length), stack: stack_pointer(machine) }
        } else {
            Self::Steps(1)
        }
    }

    pub fn end_of_subroutine(machine: &dyn Machine) -> Self {
        Self::Leave { open_calls: 0, running: machine.disassemble(machine.pc()) }
    }

    /// Notes a step, and tells whether it was the last.
    fn is_reached_by_step(&mut self, machine: &dyn Machine) -> bool {
        match self {
            Self::None => false,
            Self::Steps(left) => {
                *left = left.saturating_sub(1);
                *left == 0
            }
            Self::Frame(frames) => machine.stats().frames >= *frames,
            Self::Return { address, stack } => machine.pc() == *address && stack_pointer(machine) >= *stack,
            Self::Leave { open_calls, running } => {
                *open_calls += i32::from(is_call(running)) - i32::from(running.text == "rts");
                *running = machine.disassemble(machine.pc());
                *open_calls < 0
            }
        }
    }
}

/// Steps to the goal or until something else stops the guest, and tells what and where.
pub fn run(session: &mut Session, points: &Points, mut goal: Goal) -> Result<String> {
    if session.has_crashed() {
        return Err(ErrorKind::Input.because("the guest has crashed; `reset` starts it again"));
    }
    session.set_watches(points.watches());
    let limit = session.stats().frames + RUN_FRAMES;
    let reason = loop {
        let (from, instruction) = (session.machine().beam(), session.machine().pc());
        match session.step() {
            Err(error) if error.kind() == ErrorKind::Interrupted => break "interrupted\n".to_owned(),
            result => result?,
        }
        if let Some(status) = session.exit_status() {
            return Ok(format!("the guest exited with status {status}"));
        }
        let access = session.take_watch_hit();
        let (machine, program) = (session.machine(), session.program());
        if let Some(point) = points.stopping(&Step { pc: machine.pc(), from, to: machine.beam(), access }, program) {
            let culprit = access.map(|Access { value, write, .. }| {
                let verb = if write { "wrote" } else { "read" };
                format!(": {} {verb} ${value:02X}", describe::place(program, instruction))
            });
            break format!("{point}{}\n", culprit.unwrap_or_default());
        } else if goal.is_reached_by_step(machine) {
            break String::new();
        } else if session.stats().frames >= limit {
            break format!("nothing has stopped the guest in {RUN_FRAMES} frames\n");
        }
    };
    Ok(reason + &views::position(session))
}
