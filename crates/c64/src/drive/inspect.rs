//! What the debugger sees of the drive.

use petri_cpu6502::Next;
use petri_machine::{Access, Beam, Disassembly, Inspect, Register, Watch};

use super::{ATTENTION, CLOCK, DATA, Drive};

impl Inspect for Drive {
    fn pc(&self) -> u32 {
        self.cpu.pc.into()
    }

    fn registers(&self) -> Vec<Register> {
        self.cpu.registers()
    }

    fn peek(&self, address: u32) -> Option<u8> {
        self.board.peek(address.try_into().ok()?)
    }

    fn disassemble(&self, address: u32) -> Disassembly {
        let address = address as u16;
        crate::disassemble(
            address,
            [0, 1, 2].map(|offset| self.board.peek(address.wrapping_add(offset)).unwrap_or(0xff)),
        )
    }

    fn recent_instructions(&self) -> Vec<u32> {
        self.history.addresses().map(u32::from).collect()
    }

    /// A drive has no picture.
    fn beam(&self) -> Beam {
        Beam { line: 0, cycle: 0 }
    }

    fn chips(&self) -> Vec<(&'static str, String)> {
        let board = &self.board;
        let low = board.wires.seen_by_computer(board.clock);
        let wires = [("attention", ATTENTION), ("clock", CLOCK), ("data", DATA)];
        let wires = wires.map(|(name, wire)| format!("{name} {}", if low & wire != 0 { "low" } else { "high" }));
        let state = match self.cpu.next {
            Next::Jammed => "jammed",
            _ if board.is_asleep => "asleep",
            _ => "running",
        };
        let status = if board.own_firmware { format!(", status {}", board.dos.status()) } else { String::new() };
        vec![
            (
                "drive",
                format!(
                    "{state} at ${:04X}{status}\n{}\n{}",
                    self.cpu.pc,
                    board.mechanism.describe(),
                    wires.join(", ")
                ),
            ),
            ("via1", board.serial_via.describe()),
            ("via2", board.disk_via.describe()),
        ]
    }

    /// It runs behind the C64, so it cannot stop at an access.
    fn set_watches(&mut self, _: Vec<Watch>) {}

    fn take_watch_hit(&mut self) -> Option<Access> {
        None
    }
}
