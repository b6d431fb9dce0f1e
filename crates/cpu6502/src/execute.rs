//! The bus cycles of each instruction, after its opcode fetch.

use mos6502::instruction::{AddressingMode as Mode, Instruction};

use super::opcodes::{Opcode, Operation};
use super::{Bus, Cpu, Flags, Next};

/// The bits of A that `ANE` and `LXA` see as set. They vary between chips; these are the values that programs rely on.
const ANE_CONSTANT: u8 = 0xef;
const ANE_CONSTANT_WHEN_HELD: u8 = 0xee;
const LXA_CONSTANT: u8 = 0xee;

/// The address that the chip puts out before a carry has reached the high byte.
#[inline]
fn without_carry(base: u16, address: u16) -> u16 {
    base & 0xff00 | address & 0x00ff
}

/// Reads, and tells whether RDY held the CPU first.
fn read_noting_hold(bus: &mut impl Bus, address: u16) -> (u8, bool) {
    let start = bus.now();
    let value = bus.read(address);
    (value, bus.now() > start + 1)
}

/// Reads a pointer, whose two bytes are always in one page.
#[inline(always)]
fn read_pointer(bus: &mut impl Bus, address: u16) -> u16 {
    u16::from_le_bytes([bus.read(address), bus.read(without_carry(address, address.wrapping_add(1)))])
}

#[inline(always)]
fn indexed(bus: &mut impl Bus, base: u16, index: u8, writes: bool) -> u16 {
    let address = base.wrapping_add(index.into());
    if writes || without_carry(base, address) != address {
        bus.read(without_carry(base, address));
    }
    address
}

impl Cpu {
    #[inline(always)]
    pub(super) fn execute(&mut self, bus: &mut impl Bus, opcode: Opcode) {
        use Instruction::*;
        let Operation::Stable(instruction) = opcode.operation else { return self.execute_unstable(bus, opcode) };
        match opcode.mode {
            Mode::Implied | Mode::Accumulator => return self.execute_implied(bus, instruction),
            Mode::Relative => return self.branch(bus, instruction),
            _ if matches!(instruction, JSR) => return self.call(bus),
            _ => {}
        }
        let address = self.operand_address(bus, opcode);
        match instruction {
            LDA => self.a = self.tested(bus.read(address)),
            LDX => self.x = self.tested(bus.read(address)),
            LDY => self.y = self.tested(bus.read(address)),
            STA => bus.write(address, self.a),
            STX => bus.write(address, self.x),
            STY => bus.write(address, self.y),
            ORA => self.or(bus.read(address)),
            AND => self.and(bus.read(address)),
            EOR => self.exclusive_or(bus.read(address)),
            BIT => self.test_bits(bus.read(address)),
            ADC => self.add(bus.read(address)),
            SBC | USBC => self.subtract(bus.read(address)),
            CMP => _ = self.compare(self.a, bus.read(address)),
            CPX => _ = self.compare(self.x, bus.read(address)),
            CPY => _ = self.compare(self.y, bus.read(address)),
            ASL => _ = self.modify(bus, address, Self::shift_left),
            LSR => _ = self.modify(bus, address, Self::shift_right),
            ROL => _ = self.modify(bus, address, Self::rotate_left),
            ROR => _ = self.modify(bus, address, Self::rotate_right),
            INC => _ = self.modify(bus, address, Self::increment),
            DEC => _ = self.modify(bus, address, Self::decrement),
            JMP => self.pc = address,
            _ => self.execute_undocumented(bus, instruction, address),
        }
        self.poll(bus);
    }

    #[inline(always)]
    fn operand_address(&mut self, bus: &mut impl Bus, opcode: Opcode) -> u16 {
        match opcode.mode {
            Mode::ZeroPage => self.fetch(bus).into(),
            Mode::ZeroPageX => self.zero_page_indexed(bus, self.x),
            Mode::ZeroPageY => self.zero_page_indexed(bus, self.y),
            Mode::Absolute => self.fetch_word(bus),
            Mode::AbsoluteX => {
                let base = self.fetch_word(bus);
                indexed(bus, base, self.x, opcode.writes)
            }
            Mode::AbsoluteY => {
                let base = self.fetch_word(bus);
                indexed(bus, base, self.y, opcode.writes)
            }
            Mode::IndexedIndirectX => {
                let pointer = self.zero_page_indexed(bus, self.x);
                read_pointer(bus, pointer)
            }
            Mode::IndirectIndexedY => {
                let pointer = self.fetch(bus);
                let base = read_pointer(bus, pointer.into());
                indexed(bus, base, self.y, opcode.writes)
            }
            Mode::BuggyIndirect => {
                let pointer = self.fetch_word(bus);
                read_pointer(bus, pointer)
            }
            _immediate => {
                self.pc = self.pc.wrapping_add(1);
                self.pc.wrapping_sub(1)
            }
        }
    }

    #[inline(always)]
    fn zero_page_indexed(&mut self, bus: &mut impl Bus, index: u8) -> u16 {
        let base = self.fetch(bus);
        bus.read(base.into());
        base.wrapping_add(index).into()
    }

    /// Read, modify, write. The old value goes back to memory while the new one is worked out.
    #[inline(always)]
    fn modify(&mut self, bus: &mut impl Bus, address: u16, operation: impl Fn(&mut Self, u8) -> u8) -> u8 {
        let old = bus.read(address);
        bus.write(address, old);
        let new = operation(self, old);
        bus.write(address, new);
        new
    }

    #[inline(always)]
    fn execute_implied(&mut self, bus: &mut impl Bus, instruction: Instruction) {
        use Instruction::*;
        let opcode_cycle = bus.now() - 1;
        bus.read(self.pc);
        match instruction {
            TAX => self.x = self.tested(self.a),
            TAY => self.y = self.tested(self.a),
            TXA => self.a = self.tested(self.x),
            TYA => self.a = self.tested(self.y),
            TSX => self.x = self.tested(self.s),
            TXS => self.s = self.x,
            INX => self.x = self.increment(self.x),
            INY => self.y = self.increment(self.y),
            DEX => self.x = self.decrement(self.x),
            DEY => self.y = self.decrement(self.y),
            ASL => self.a = self.shift_left(self.a),
            LSR => self.a = self.shift_right(self.a),
            ROL => self.a = self.rotate_left(self.a),
            ROR => self.a = self.rotate_right(self.a),
            CLC => self.flags.carry = false,
            SEC => self.flags.carry = true,
            CLD => self.flags.decimal = false,
            SED => self.flags.decimal = true,
            CLV => self.flags.overflow = false,
            CLI | SEI => {
                // The decision is made before I changes, and made again in each cycle for which RDY holds the CPU.
                self.poll_sample(bus, opcode_cycle);
                self.flags.interrupts_disabled = matches!(instruction, SEI);
                if bus.now() == opcode_cycle + 2 {
                    return;
                }
            }
            PHA => self.push(bus, self.a),
            PHP => self.push(bus, self.flags.to_byte() | Flags::BREAK),
            PLA => {
                let value = self.pull_first(bus);
                self.a = self.tested(value);
            }
            PLP => {
                let status = self.pull_first(bus);
                self.poll(bus);
                return self.flags = Flags::from_byte(status);
            }
            RTS => {
                self.pc = u16::from_le_bytes([self.pull_first(bus), self.pull(bus)]);
                self.fetch(bus);
            }
            RTI => {
                self.flags = Flags::from_byte(self.pull_first(bus));
                self.pc = u16::from_le_bytes([self.pull(bus), self.pull(bus)]);
            }
            BRK => {
                self.pc = self.pc.wrapping_add(1);
                return self.enter_handler(bus, Flags::BREAK);
            }
            JAM => {
                self.pc = self.pc.wrapping_sub(1);
                return self.next = Next::Jammed;
            }
            _no_operation => {}
        }
        self.poll(bus);
    }

    /// A branch polls in its second cycle, and again only if it crosses a page.
    #[inline(always)]
    fn branch(&mut self, bus: &mut impl Bus, instruction: Instruction) {
        use Instruction::*;
        let offset = self.fetch(bus) as i8;
        self.poll(bus);
        let taken = match instruction {
            BNE => !self.flags.zero,
            BEQ => self.flags.zero,
            BCC => !self.flags.carry,
            BCS => self.flags.carry,
            BPL => !self.flags.negative,
            BMI => self.flags.negative,
            BVC => !self.flags.overflow,
            _ => self.flags.overflow,
        };
        if taken {
            bus.read(self.pc);
            let target = self.pc.wrapping_add_signed(offset.into());
            if without_carry(self.pc, target) != target {
                bus.read(without_carry(self.pc, target));
                self.poll(bus);
            }
            self.pc = target;
        }
    }

    /// `JSR` fetches the high byte of its target only after the pushes.
    #[inline(always)]
    fn call(&mut self, bus: &mut impl Bus) {
        let low = self.fetch(bus);
        bus.read(self.stack_top());
        self.push_pc(bus);
        self.pc = u16::from_le_bytes([low, bus.read(self.pc)]);
        self.poll(bus);
    }

    #[inline(never)]
    fn execute_undocumented(&mut self, bus: &mut impl Bus, instruction: Instruction, address: u16) {
        use Instruction::*;
        let mut modify_then = |first: fn(&mut Self, u8) -> u8, second: fn(&mut Self, u8)| {
            let value = self.modify(bus, address, first);
            second(self, value);
        };
        match instruction {
            SLO => modify_then(Self::shift_left, Self::or),
            RLA => modify_then(Self::rotate_left, Self::and),
            SRE => modify_then(Self::shift_right, Self::exclusive_or),
            RRA => modify_then(Self::rotate_right, Self::add),
            ISC => modify_then(Self::increment, Self::subtract),
            DCP => modify_then(Self::decrement, |cpu, value| _ = cpu.compare(cpu.a, value)),
            SAX => bus.write(address, self.a & self.x),
            LAX => self.load_a_and_x(bus.read(address)),
            LAS => {
                self.s &= bus.read(address);
                self.load_a_and_x(self.s);
            }
            ANC => {
                self.and(bus.read(address));
                self.flags.carry = self.flags.negative;
            }
            ALR => self.a = self.shift_right(self.a & bus.read(address)),
            ARR => self.and_rotate_right(bus.read(address)),
            SBX => self.x = self.compare(self.a & self.x, bus.read(address)),
            XAA => {
                let (value, held) = read_noting_hold(bus, address);
                self.a |= if held { ANE_CONSTANT_WHEN_HELD } else { ANE_CONSTANT };
                self.and(self.x & value);
            }
            _no_operation => _ = bus.read(address),
        }
    }

    fn load_a_and_x(&mut self, value: u8) {
        self.a = self.tested(value);
        self.x = value;
    }

    #[inline(never)]
    fn execute_unstable(&mut self, bus: &mut impl Bus, opcode: Opcode) {
        match opcode.operation {
            Operation::Shx => self.store_masked(bus, opcode.mode, self.x),
            Operation::Shy => self.store_masked(bus, opcode.mode, self.y),
            Operation::Sha => self.store_masked(bus, opcode.mode, self.a & self.x),
            Operation::Tas => {
                self.s = self.a & self.x;
                self.store_masked(bus, opcode.mode, self.s);
            }
            _lxa => {
                let value = self.fetch(bus);
                self.load_a_and_x((self.a | LXA_CONSTANT) & value);
            }
        }
        self.poll(bus);
    }

    /// The value meets the incremented high byte of the address on an internal bus, and each masks the other. If RDY
    /// holds the cycle before the write, that byte has gone by the time the value is stored.
    fn store_masked(&mut self, bus: &mut impl Bus, mode: Mode, value: u8) {
        let (base, index) = match mode {
            Mode::AbsoluteX => (self.fetch_word(bus), self.x),
            Mode::AbsoluteY => (self.fetch_word(bus), self.y),
            _ => {
                let pointer = self.fetch(bus);
                (read_pointer(bus, pointer.into()), self.y)
            }
        };
        let address = base.wrapping_add(index.into());
        let (_, held) = read_noting_hold(bus, without_carry(base, address));
        let masked = value & ((base >> 8) as u8).wrapping_add(1);
        let crossed = without_carry(base, address) != address;
        let address = if crossed { u16::from_le_bytes([address as u8, masked]) } else { address };
        bus.write(address, if held { value } else { masked });
    }
}
