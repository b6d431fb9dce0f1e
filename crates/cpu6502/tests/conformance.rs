//! Thomas Harte's single-instruction cases, bus cycle by bus cycle.

use std::collections::HashMap;
use std::path::Path;

use petri_cpu6502::{Bus, Cpu, Flags};
use serde_json::Value;

const CASES: usize = 48_550;
/// The vectors take ANE's chip-dependent constant as $EE. C64 programs need $EF, which differs in this bit of A.
const ANE: u8 = 0x8b;
const ANE_UNSTABLE_BIT: u8 = 0x01;

#[derive(Default)]
struct RecordingBus {
    ram: HashMap<u16, u8>,
    cycles: Vec<Value>,
}

impl Bus for RecordingBus {
    fn read(&mut self, address: u16) -> u8 {
        let value = self.ram.get(&address).copied().unwrap_or(0);
        self.cycles.push(serde_json::json!([address, value, "read"]));
        value
    }

    fn write(&mut self, address: u16, value: u8) {
        self.ram.insert(address, value);
        self.cycles.push(serde_json::json!([address, value, "write"]));
    }

    fn now(&self) -> u64 {
        self.cycles.len() as u64
    }

    fn irq_at(&self, _: u64) -> bool {
        false
    }

    fn nmi_by(&self, _: u64) -> bool {
        false
    }

    fn acknowledge_nmi(&mut self) {}
}

fn number(value: &Value) -> u16 {
    value.as_u64().unwrap() as u16
}

fn load(state: &Value) -> (Cpu, RecordingBus) {
    let mut cpu = Cpu::default();
    [cpu.a, cpu.x, cpu.y, cpu.s] = ["a", "x", "y", "s"].map(|name| number(&state[name]) as u8);
    cpu.pc = number(&state["pc"]);
    cpu.flags = Flags::from_byte(number(&state["p"]) as u8);
    let ram = state["ram"].as_array().unwrap().iter().map(|pair| (number(&pair[0]), number(&pair[1]) as u8)).collect();
    (cpu, RecordingBus { ram, ..RecordingBus::default() })
}

fn check(case: &Value) {
    let (mut cpu, mut bus) = load(&case["initial"]);
    let (expected, expected_bus) = load(&case["final"]);
    let a = cpu.a;
    let is_ane = bus.ram[&cpu.pc] == ANE;
    if is_ane && a & ANE_UNSTABLE_BIT == 0 {
        // With the bit clear in X instead, our constant must give what theirs does.
        cpu.x &= !ANE_UNSTABLE_BIT;
    }
    cpu.step(&mut bus);
    if is_ane {
        cpu.x = expected.x;
    }
    let registers = |cpu: &Cpu| (cpu.a, cpu.x, cpu.y, cpu.s, cpu.pc, cpu.flags.to_byte());
    let name = &case["name"];
    assert_eq!(&bus.cycles, case["cycles"].as_array().unwrap(), "cycles of {name}");
    assert_eq!(registers(&cpu), registers(&expected), "registers after {name}");
    assert_eq!(bus.ram, expected_bus.ram, "memory after {name}");
}

fn check_file(path: &Path) -> usize {
    let json = std::io::read_to_string(flate2::read::GzDecoder::new(std::fs::File::open(path).unwrap())).unwrap();
    let cases: Vec<Value> = serde_json::from_str(&json).unwrap();
    cases.iter().for_each(check);
    cases.len()
}

#[test]
fn every_vector_matches_in_every_bus_cycle() {
    let folder =
        Path::new(&std::env::var_os("PETRI_VECTORS").expect("PETRI_VECTORS, the folder of CPU vectors")).join("6502");
    let files = std::fs::read_dir(&folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let cases: usize = files.map(|file| check_file(&file.unwrap().path())).sum();
    println!("6502 vectors: {cases} of {CASES} match");
    assert_eq!(cases, CASES);
}
