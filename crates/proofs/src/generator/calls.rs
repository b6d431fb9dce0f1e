//! Random call graphs over two crates. Every function keeps locals and variables across its calls, so a frame or a cell
//! that is wrongly shared changes the result.
//!
//! A call goes by name, through a table, a struct that looks like a vtable, a trait object, or assembly. An interrupt
//! handler runs a part of the same graph meanwhile, and the program ends through a function that never returns.

use std::fmt::Write;

use fastrand::Rng;

const STEP: &str = "extern \"C\" fn(u8, u16) -> u16";

/// The sources of a binary, and of the library `parts` that it uses.
pub fn crates(seed: u64) -> [String; 2] {
    let mut rng = Rng::with_seed(seed);
    let count = rng.usize(3..9);
    let mut graph = Graph { in_library: (0..count).map(|_| rng.bool()).collect(), ways: rng.u8(1..64), rng };
    let header = "#![no_std]\n#![allow(warnings)]\n";
    let mut texts = [format!("{header}#![no_main]\nuse parts::*;\n"), format!("{header}{}", graph.shared())];
    for node in 0..count {
        let text = graph.node(node);
        texts[usize::from(graph.in_library[node])].push_str(&text);
    }
    texts[0].push_str(&graph.main());
    texts
}

struct Graph {
    rng: Rng,
    in_library: Vec<bool>,
    /// A bit for each way of calling that this program uses. One that uses them all hides what each needs alone.
    ways: u8,
}

impl Graph {
    fn any_node(&mut self) -> usize {
        self.rng.usize(..self.in_library.len())
    }

    fn shared(&mut self) -> String {
        let mut text = format!(
            "pub use core::hint::black_box as hide;
            pub trait Visit {{ fn first(&self, fuel: u8, x: u16) -> u16; fn second(&self, fuel: u8, x: u16) -> u16; }}
            #[repr(C)] pub struct Pair {{ pub first: {STEP}, pub second: {STEP} }}
            #[repr(C)] pub struct Monster {{ pub spawn: {STEP}, pub size: usize, pub align: usize, pub moves: Pair }}
            #[repr(align(2))] pub struct Pointer(pub Option<{STEP}>);
            #[unsafe(no_mangle)] pub static mut POINTER: Pointer = Pointer(None);
            #[cfg(target_arch = \"avr\")] petri_guest::assembly!(\"by_pointer: jmp (POINTER)\");
            #[cfg(target_arch = \"m68k\")] petri_guest::assembly!(\"by_pointer: movea.l POINTER,a0\\njmp (a0)\");
            #[cfg(target_os = \"none\")] unsafe extern \"C\" {{ safe fn by_pointer(fuel: u8, x: u16) -> u16; }}
            #[cfg(not(target_os = \"none\"))] fn by_pointer(fuel: u8, x: u16) -> u16 {{ unsafe {{ POINTER.0.unwrap()(fuel, x) }} }}
            pub fn through_assembly(step: {STEP}, fuel: u8, x: u16) -> u16 {{ unsafe {{
                let before = (&raw const POINTER.0).read_volatile();
                (&raw mut POINTER.0).write_volatile(Some(step));
                let result = by_pointer(fuel, x);
                (&raw mut POINTER.0).write_volatile(before);
                result
            }} }}\n"
        );
        for node in 0..self.in_library.len() {
            let (spawn, first, jump) =
                (self.any_node(), self.any_node(), self.rng.choice(["jmp", "jsr"]).unwrap_or("jmp"));
            if !self.in_library[node] {
                _ = writeln!(text, "unsafe extern \"C\" {{ safe fn n{node}(fuel: u8, x: u16) -> u16; }}");
            }
            _ = writeln!(
                text,
                "#[inline(never)] pub fn monster{node}() -> &'static Monster {{
                    &Monster {{ spawn: n{spawn}, size: 10, align: 2, moves: Pair {{ first: n{first}, second: n{node} }} }}
                }}
                pub struct Visitor{node}(pub u16);
                impl Visit for Visitor{node} {{
                    fn first(&self, fuel: u8, x: u16) -> u16 {{ n{first}(fuel, x ^ self.0) }}
                    fn second(&self, fuel: u8, x: u16) -> u16 {{ n{node}(fuel, x).wrapping_add(self.0) }}
                }}
                petri_guest::assembly!(\"relay{node}: {jump} n{node}\\nrts\");
                #[cfg(target_os = \"none\")] unsafe extern \"C\" {{ pub safe fn relay{node}(fuel: u8, x: u16) -> u16; }}
                #[cfg(not(target_os = \"none\"))] pub fn relay{node}(fuel: u8, x: u16) -> u16 {{ n{node}(fuel, x) }}"
            );
        }
        text
    }

    fn call(&mut self, to: usize, arguments: &str) -> String {
        let way = std::iter::repeat_with(|| self.rng.u8(..6)).find(|way| self.ways >> way & 1 == 1).unwrap_or(0);
        match way {
            0 => format!("n{to}({arguments})"),
            1 => format!("(const {{ &[n{} as {STEP}, n{to}] }})[hide(1)]({arguments})", self.any_node().max(to)),
            2 => format!("(hide(&monster{to}().moves).second)({arguments})"),
            3 => format!("hide(&Visitor{to}(x) as &dyn Visit).second({arguments})"),
            4 => format!("relay{to}({arguments})"),
            _ => format!("through_assembly(n{to}, {arguments})"),
        }
    }

    /// Only the first call of a function goes deep, so that a program ends soon. Most calls lead to later functions, so
    /// that some are in no cycle.
    fn node(&mut self, node: usize) -> String {
        let (length, salt, count) = (self.rng.usize(1..12), self.rng.u16(..), self.in_library.len());
        let inlining = if self.rng.u8(..4) == 0 { "" } else { "#[inline(never)]" };
        let mut text = format!(
            "#[unsafe(no_mangle)] {inlining} pub extern \"C\" fn n{node}(fuel: u8, x: u16) -> u16 {{
            let mut mine = [x as u8 ^ fuel; {length}];\nhide(&mut mine);\nlet mut sum = x / hide(7) ^ {salt};\n"
        );
        for condition in ["fuel > 0", "fuel > 0 && fuel < 4"].into_iter().take(self.rng.usize(1..3)) {
            let to = if self.rng.u8(..4) == 0 { self.any_node() } else { self.rng.usize(node + 1..=count) };
            if to < count {
                let call = self.call(to, "fuel - 1, sum");
                _ = writeln!(text, "if {condition} {{ sum = sum.rotate_left(3).wrapping_add({call}); }}");
            }
        }
        text + "hide(&mine).iter().fold(sum ^ x, |sum, &byte| sum.rotate_left(1) ^ u16::from(byte))\n}\n"
    }

    fn main(&mut self) -> String {
        let (fuel, handled) = (self.rng.choice([3, 5, 90]).unwrap_or(3), self.any_node());
        let (work, handler, last) =
            (self.call(0, &format!("hide({fuel}), x")), self.call(handled, "hide(1), x"), self.call(0, "2, x"));
        let (interrupts, levels) = (if self.rng.bool() { 12 } else { 0 }, self.rng.u8(1..70));
        format!(
            "petri_guest::entry!(main);
            use petri_guest::Shared;
            static EXPECTED: Shared<u16> = Shared::new(0);
            static ROUNDS: Shared<u8> = Shared::new(0);
            fn part() -> u16 {{ let x = hide(99); {handler} }}
            fn handler() {{
                if ROUNDS.get() < {interrupts} {{
                    if part() != EXPECTED.get() {{ petri_guest::exit(9) }}
                    ROUNDS.update(|rounds| rounds + 1);
                }}
            }}
            #[inline(never)] fn level(left: u8, before: &u16) {{
                let x = before.rotate_left(1) ^ u16::from(left);
                if hide(true) {{ end(left, hide(&x), before) }}
            }}
            #[inline(never)] fn end(left: u8, mine: &u16, before: &u16) -> ! {{
                if left > 0 {{ level(left - 1, mine) }}
                let x = mine ^ before;
                petri_guest::println!(\"{{:x}}\", {last});
                petri_guest::exit(0)
            }}
            fn main() {{
                let x = hide(1);
                let result = {work};
                EXPECTED.set(part());
                #[cfg(target_os = \"none\")]
                if {interrupts} > 0 {{
                    #[cfg(target_arch = \"avr\")] let mut screen = petri_guest::c64::Screen::open();
                    #[cfg(target_arch = \"avr\")] screen.on_frame(Some(handler));
                    #[cfg(target_arch = \"m68k\")] petri_guest::st::on_frame(Some(handler));
                    while ROUNDS.get() < {interrupts} {{ assert!({work} == result); }}
                }}
                level({levels}, &result);
            }}\n"
        )
    }
}
