//! The calls that have led to a crash or a panic.
//!
//! Rust functions say where their return address is. Assembly and firmware do not, so above those the stack is searched
//! for the first address that follows a call in a function with source lines.

use petri_machine::{Computer, Machine};

use crate::Program;
use crate::listing::is_call;
use crate::program::{Call, Dwarf};

/// A runaway recursion shows no more than this.
const MOST_CALLS: usize = 40;
/// How far a search goes. The firmware's deepest calls take a quarter of it.
const SEARCHED_BYTES: u32 = 1024;
/// The 68000 stacks one of these for an exception.
const EXCEPTION_FRAMES: [u32; 2] = [14, 6];
/// The 6502's stack is this page, and its pointer is one below the top.
const STACK_PAGE: std::ops::Range<u32> = 0x100..0x200;
/// What a panic runs between the line at fault and the end.
const PANIC_MACHINERY: [&str; 3] = ["core::panicking::", "rust_begin_unwind", "petri_guest::start::panic"];

struct Walker<'a> {
    machine: &'a dyn Machine,
    program: &'a Program,
    dwarf: Dwarf<'a>,
}

/// An instruction that is running or is waiting for its call, and the address of the top of its stack.
#[derive(Clone, Copy)]
struct Level {
    address: u32,
    stack: u32,
}

impl Walker<'_> {
    fn is_st(&self) -> bool {
        self.program.computer() == Computer::St
    }

    fn calls(&self, level: Level) -> Vec<Call> {
        self.dwarf.calls_at(self.program.address_in_file(level.address))
    }

    /// The caller, if its return address is at a place in the stack.
    fn caller_at(&self, slot: u32) -> Option<Level> {
        let byte = |at: u32| self.machine.peek(slot.wrapping_add(at));
        let (next, length) = if self.is_st() {
            (u32::from_be_bytes([byte(0)?, byte(1)?, byte(2)?, byte(3)?]), 4)
        } else {
            (u32::from(u16::from_le_bytes([byte(0)?, byte(1)?])) + 1, 2)
        };
        let calls = |&address: &u32| {
            let instruction = self.machine.disassemble(address);
            is_call(&instruction) && address + instruction.length == next
        };
        let address = [2, 3, 4, 6].into_iter().filter_map(|bytes| next.checked_sub(bytes)).find(calls)?;
        let level = Level { address, stack: slot.wrapping_add(length) };
        ((self.is_st() || STACK_PAGE.contains(&slot)) && !self.calls(level).is_empty()).then_some(level)
    }

    fn described_caller(&self, Level { address, stack }: Level) -> Option<Level> {
        let bytes = |register| self.dwarf.frame_bytes(self.program.address_in_file(address), register);
        let offset =
            if self.is_st() { bytes(15)?.wrapping_sub(4) } else { bytes(4)?.wrapping_sub(STACK_PAGE.start + 3) };
        self.caller_at(stack.wrapping_add(offset))
    }

    fn searched_caller(&self, stack: u32) -> Option<Level> {
        (0..SEARCHED_BYTES)
            .step_by(if self.is_st() { 2 } else { 1 })
            .find_map(|at| self.caller_at(stack.wrapping_add(at)))
    }

    /// Where the stack may have been at the fault.
    fn stacks(&self) -> Vec<u32> {
        let registers = self.machine.registers();
        let register = |name| registers.iter().find(|it| it.name == name).map_or(0, |it| it.value);
        if self.is_st() {
            EXCEPTION_FRAMES
                .map(|bytes| register("a7").wrapping_add(bytes))
                .into_iter()
                .chain([register("usp")])
                .collect()
        } else {
            vec![STACK_PAGE.start + register("sp") + 1]
        }
    }
}

/// A line for each call, innermost first, of a guest that has stopped at an address. `None` without source lines.
pub fn backtrace(machine: &dyn Machine, program: &Program, address: u32) -> Option<String> {
    let walker = Walker { machine, program, dwarf: program.dwarf()? };
    let (stacks, mut calls) = (walker.stacks(), walker.calls(Level { address, stack: 0 }));
    let described = stacks.iter().find_map(|&stack| walker.described_caller(Level { address, stack }));
    let searched =
        || stacks.iter().skip(stacks.len().saturating_sub(2)).find_map(|&stack| walker.searched_caller(stack));
    let first = if calls.is_empty() { searched() } else { described };
    let levels = std::iter::successors(first, |&level| walker.described_caller(level));
    calls.extend(levels.take(2 * MOST_CALLS).flat_map(|level| walker.calls(level)));
    let is_machinery = |call: &Call| PANIC_MACHINERY.iter().any(|part| call.function.contains(part));
    let own = calls.iter().rposition(is_machinery).map_or(0, |last| last + 1);
    let line = |Call { function, place }: &Call| {
        format!("\n  {function}{}", place.as_ref().map(|place| format!(" at {place}")).unwrap_or_default())
    };
    let (lines, more) = (calls[own..].iter().take(MOST_CALLS).map(line), calls.len() - own > MOST_CALLS);
    (own < calls.len()).then(|| format!("backtrace:{}{}", lines.collect::<String>(), if more { "\n  …" } else { "" }))
}
