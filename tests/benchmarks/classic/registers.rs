//! An interpreter for a register machine whose state is a struct.

#![no_std]
#![no_main]

include!("../common/main.rs");

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let mut cpu = Cpu { registers: [0; 4], next: 0, zero: false, memory: [0; 32] };
    cpu.registers[3] = seed;
    while cpu.step(&PROGRAM) {}
    cpu.registers[1]
}

static PROGRAM: [u8; 20] = [1, 0, 200, 2, 1, 3, 3, 3, 1, 4, 1, 0, 5, 2, 3, 6, 0, 7, 3, 0];

struct Cpu {
    registers: [u16; 4],
    next: usize,
    zero: bool,
    memory: [u16; 32],
}

impl Cpu {
    fn fetch(&mut self, program: &[u8]) -> u8 {
        self.next += 1;
        program[self.next - 1]
    }

    fn register(&mut self, program: &[u8]) -> usize {
        usize::from(self.fetch(program) & 3)
    }

    fn step(&mut self, program: &[u8]) -> bool {
        match self.fetch(program) {
            1 => {
                let to = self.register(program);
                self.registers[to] = self.fetch(program).into();
            }
            2 => {
                let (to, from) = (self.register(program), self.register(program));
                self.registers[to] = self.registers[to].wrapping_add(self.registers[from]);
            }
            3 => {
                let (to, from) = (self.register(program), self.register(program));
                self.registers[to] ^= self.registers[from] << 1;
            }
            4 => {
                let (from, at) = (self.register(program), self.register(program));
                self.memory[usize::from(self.registers[at] & 31)] = self.registers[from];
            }
            5 => {
                let (to, at) = (self.register(program), self.register(program));
                self.registers[to] = self.memory[usize::from(self.registers[at] & 31)];
            }
            6 => {
                let counter = self.register(program);
                self.registers[counter] -= 1;
                self.zero = self.registers[counter] == 0;
            }
            7 => {
                let target = self.fetch(program);
                if !self.zero {
                    self.next = target.into();
                }
            }
            _ => return false,
        }
        true
    }
}
