//! Ways into Rust that the call graph must know of.

use petri_compiler::Target;
use petri_proofs::MACHINES;

use crate::guests::{build, run};

/// Keeps locals and variables across a call, and uses the runtime. It gives back its first argument.
const WORK: &str = "
    static ROUNDS: petri_guest::Shared<u8> = petri_guest::Shared::new(0);
    #[inline(never)]
    extern \"C\" fn work(x: u16) -> u16 {
        let parts = black_box([x / black_box(7), x % black_box(7)]);
        parts[0] * 7 + parts[1]
    }
    extern \"C\" fn tick() { assert!(work(54321) == 54321); ROUNDS.update(|rounds| rounds + 1); }
    fn keep_working() -> u8 { let mut x = 0; while ROUNDS.get() < 40 { assert!(work(x) == x); x += 1; } 5 }";

const INSTALL: &str = "install: sei\\nldy #<irq\\nsty $0314\\nldy #>irq\\nsty $0315\\ncli\\nrts\\n";

#[test]
fn an_interrupt_can_call_rust_through_a_pointer_however_it_jumps() {
    for (keep, jump) in [
        ("sta hook\\nstx hook+1", "jsr go\\njmp $ea31\\ngo: jmp (hook)\\n.align 2\\nhook: .word 0"),
        ("sta irq+1\\nstx irq+2", "jsr $ffff\\njmp $ea31"),
        (
            "sec\\nsbc #1\\nsta $fb\\ntxa\\nsbc #0\\nsta $fc",
            "jsr go\\njmp $ea31\\ngo: lda $fc\\npha\\nlda $fb\\npha\\nrts",
        ),
    ] {
        let source = format!(
            "{WORK} petri_guest::assembly!(\"start: {keep}\\n{INSTALL}irq: {jump}\");
            unsafe extern \"C\" {{ safe fn start(handler: extern \"C\" fn()); }}
            fn main() -> u8 {{ start(black_box(tick)); keep_working() }}"
        );
        assert_eq!(run(&source, Target::C64), (String::new(), 5), "{jump}");
    }
}

#[test]
fn assembly_can_call_one_function_from_the_main_program_and_from_an_interrupt() {
    let source = format!(
        "{WORK} petri_guest::assembly!(\"{INSTALL}irq: lda #9\\nldx #1\\njsr relay\\njmp $ea31\\nrelay: jmp both\");
        unsafe extern \"C\" {{ safe fn install(); safe fn relay(x: u16) -> u16; }}
        #[unsafe(no_mangle)] extern \"C\" fn both(x: u16) -> u16 {{ if x == 265 {{ tick() }} work(x) }}
        fn main() -> u8 {{ install(); let mut x = 300; while ROUNDS.get() < 40 {{ assert!(relay(x) == x); x += 1; }} 5 }}"
    );
    assert_eq!(run(&source, Target::C64), (String::new(), 5));
}

#[test]
fn recursion_through_assembly_keeps_each_calls_locals_at_any_depth() {
    let source = "petri_guest::assembly!(\"relay: jsr visit\\nrts\");
        unsafe extern \"C\" { safe fn relay(depth: u8) -> u16; }
        #[unsafe(no_mangle)] #[inline(never)] extern \"C\" fn visit(depth: u8) -> u16 {
            let mine = [depth; 2];
            black_box(&mine);
            let below = if depth == 0 { 0 } else { relay(depth - 1) };
            u16::from(black_box(&mine)[0]) + below
        }
        fn main() { petri_guest::println!(\"{}\", visit(black_box(200))); }";
    for machine in MACHINES {
        assert_eq!(run(source, machine).0, "20100\n");
    }
}

#[test]
fn a_deep_handler_can_interrupt_deep_recursion() {
    let chain: String =
        (0..70).map(|n| format!("#[inline(never)] fn f{n}(x: u8) -> u8 {{ black_box(f{}(x)) + 1 }}", n + 1)).collect();
    let source = format!(
        "{chain} fn f70(x: u8) -> u8 {{ x }}
        static ROUNDS: petri_guest::Shared<u8> = petri_guest::Shared::new(0);
        fn handler() {{ assert!(f0(black_box(0)) == 70); ROUNDS.update(|rounds| rounds + 1); }}
        #[inline(never)] fn down(n: u8) -> u8 {{ if n == 0 {{ 0 }} else {{ black_box(down(n - 1)) + 1 }} }}
        fn main() -> u8 {{
            let mut screen = petri_guest::c64::Screen::open();
            screen.on_frame(Some(handler));
            while ROUNDS.get() < 100 {{ assert!(down(black_box(200)) == 200); }}
            5
        }}"
    );
    assert_eq!(run(&source, Target::C64), (String::new(), 5));
}

#[test]
fn a_handler_can_call_a_pointer_that_leads_to_assembly() {
    let source = "petri_guest::assembly!(\"seven: lda #7\\nrts\");
        unsafe extern \"C\" { safe fn seven() -> u8; }
        extern \"C\" fn three() -> u8 { 3 }
        fn handler() { let both: [extern \"C\" fn() -> u8; 2] = black_box([seven, three]); petri_guest::exit(10 * both[0]() + both[1]()) }
        fn main() { let mut screen = petri_guest::c64::Screen::open(); screen.on_frame(Some(handler)); loop {} }";
    assert_eq!(run(source, Target::C64).1, 73);
}

#[test]
fn a_handler_that_ends_the_program_can_read_the_locals_that_it_interrupts() {
    let source = "static mut STATE: *const [u8; 8] = core::ptr::null();
        #[inline(never)] fn game_over() -> ! {
            black_box(&mut [9_u8; 64]);
            petri_guest::exit(unsafe { black_box(STATE).read().iter().sum() })
        }
        fn handler() { game_over() }
        fn main() {
            let state = [2_u8; 8];
            unsafe { (&raw mut STATE).write_volatile(&state) };
            let mut screen = petri_guest::c64::Screen::open();
            screen.on_frame(Some(handler));
            loop { black_box(&state); }
        }";
    assert_eq!(run(source, Target::C64).1, 16);
}

#[test]
fn the_sts_stack_has_room_for_a_handler_that_tos_calls() {
    let source = "static mut LAST: [u8; 30000] = [0; 30000];
        static DONE: petri_guest::Shared<bool> = petri_guest::Shared::new(false);
        fn handler() { if !DONE.get() { black_box(&mut [7_u8; 40000]); DONE.set(true) } }
        fn main() -> u8 {
            petri_guest::st::on_frame(Some(handler));
            while !DONE.get() {}
            unsafe { black_box(&raw const LAST).as_ref().unwrap().iter().copied().max().unwrap() }
        }";
    assert_eq!(run(source, Target::St), (String::new(), 0));
}

#[test]
fn assembly_cannot_pass_the_6502_more_than_its_registers_hold() {
    let source = "petri_guest::assembly!(\"relay: jmp wide\");
        unsafe extern \"C\" { safe fn relay(x: u32) -> u8; }
        #[unsafe(no_mangle)] extern \"C\" fn wide(x: u32) -> u8 { (x >> 24) as u8 }
        fn main() -> u8 { relay(black_box(1 << 24)) }";
    assert!(build(source, Target::C64).unwrap_err().to_string().starts_with("`wide` uses more than 3 bytes"));
}

#[test]
fn a_handler_can_interrupt_itself() {
    for (before, within) in [("cli", "nop"), ("nop", "cli")] {
        let source = format!(
            "petri_guest::assembly!(\"{INSTALL}irq: bit $dc0d\\n{before}\\njsr slow\\njmp $ea81\\nopen: {within}\\nrts\");
            unsafe extern \"C\" {{ safe fn install(); safe fn open(); }}
            static ENTRIES: petri_guest::Shared<u8> = petri_guest::Shared::new(0);
            #[unsafe(no_mangle)] extern \"C\" fn slow() {{
                let entry = ENTRIES.get() + 1;
                ENTRIES.set(entry);
                let (mine, kept) = (black_box([entry; 3]), black_box(u16::from(entry) * 300));
                open();
                while ENTRIES.get() < 3 {{}}
                assert!(*black_box(&mine) == [entry; 3] && kept == u16::from(black_box(&mine)[0]) * 300);
                if entry == 1 {{ petri_guest::exit(if kept == 300 {{ 5 }} else {{ 6 }}) }}
            }}
            fn main() {{ install(); loop {{}} }}"
        );
        assert_eq!(run(&source, Target::C64), (String::new(), 5), "{before}");
    }
}

#[test]
fn assembly_that_returns_past_rust_works_or_is_refused() {
    let skipping = |how: &str| {
        format!(
            "petri_guest::assembly!(\"skip: {how}\\nrts\"); unsafe extern \"C\" {{ safe fn skip(); }} fn main() -> u8 {{ skip(); 1 }}"
        )
    };
    for how in ["pla\\npla", "tsx\\ninx\\ninx\\ntxs"] {
        assert!(
            build(&skipping(how), Target::C64)
                .unwrap_err()
                .to_string()
                .starts_with("`skip` uses an `rts` that goes past")
        );
    }
    assert_eq!(run(&skipping("pla\\ntax\\npla\\npha\\ntxa\\npha"), Target::C64).1, 1);
    let throwing = |condition: &str| {
        format!(
            "petri_guest::assembly!(\"catch: tsx\\nstx $fb\\njsr body\\nrts\\nthrow: ldx $fb\\ntxs\\nrts\");
            unsafe extern \"C\" {{ safe fn catch() -> u8; safe fn throw(x: u8); }}
            #[inline(never)] fn down(n: u8) -> u8 {{ if {condition} {{ black_box(down(n - 1)); }} throw(40); n }}
            #[unsafe(no_mangle)] extern \"C\" fn body() -> u8 {{ black_box(down(black_box(9))) + 1 }}
            fn main() -> u8 {{ black_box(2) + catch() }}"
        )
    };
    assert_eq!(run(&throwing("false"), Target::C64).1, 42);
    assert!(build(&throwing("n > 0"), Target::C64).unwrap_err().to_string().starts_with("`throw` uses `txs`"));
}

#[test]
fn a_function_whose_address_gets_into_a_vector_by_any_way_keeps_off_its_callers_frame() {
    for store in [
        "(at as *mut usize).write_volatile(to)",
        "(at as *mut usize).write_unaligned(to)",
        "(at as *mut u8).write_volatile(to as u8); (at as *mut u8).add(1).write_volatile((to >> 8) as u8)",
        "(at as *mut u8).copy_from(black_box(&to.to_le_bytes()).as_ptr(), black_box(2))",
    ] {
        let source = format!(
            "petri_guest::assembly!(\"put: jmp $ffd2\"); unsafe extern \"C\" {{ safe fn put(byte: u8); }}
            #[inline(never)] fn set(at: usize, to: usize) {{ unsafe {{ {store} }} }}
            extern \"C\" fn swallow(byte: u8) {{ black_box(&[byte; 4]); }}
            #[inline(never)] fn work() -> u8 {{ let mut mine = [7_u8; 4]; black_box(&mut mine); put(100); black_box(&mine)[0] }}
            fn main() -> u8 {{ set(black_box(0x0326), swallow as extern \"C\" fn(u8) as usize); work() }}"
        );
        assert_eq!(run(&source, Target::C64).1, 7, "{store}");
    }
}

#[test]
fn callers_that_llvm_merges_keep_their_calls_through_pointers() {
    let caller = |name: &str, argument: &str| {
        format!(
            "#[inline(never)] fn {name}(f: fn({argument}) -> u8, x: {argument}) -> u8 {{
                let mut mine = [7_u8; 4]; black_box(&mut mine); let got = f(x); black_box(&mine)[0] + got
            }}"
        )
    };
    for (first, second) in [("aaa", "bbb"), ("bbb", "aaa")] {
        let source = format!(
            "{} {}
            fn read(p: &'static u8) -> u8 {{ black_box(&mut [100_u8; 4]); *p }}
            fn low(x: usize) -> u8 {{ black_box(&mut [50_u8; 4]); x as u8 }}
            fn main() -> u8 {{ {first}(black_box(low), black_box(1)) + {second}(black_box(read), black_box(&2)) }}",
            caller(first, "usize"),
            caller(second, "&'static u8")
        );
        assert_eq!(run(&source, Target::C64).1, 17);
    }
}

/// `write_fmt` has the signature of `write_str`, and calls what calls that.
#[test]
fn formatting_is_not_taken_for_recursion() {
    let source = "use core::fmt::Write;
        struct Sum(u8);
        impl Write for Sum {
            fn write_str(&mut self, text: &str) -> core::fmt::Result {
                self.0 = text.bytes().fold(self.0, u8::wrapping_add);
                Ok(())
            }
        }
        fn main() -> u8 {
            let mut sum = Sum(0);
            _ = write!(sum, \"a{:3}\", black_box(12_u8));
            _ = write!(sum, \"b{:2}\", black_box(\"c\"));
            sum.0
        }";
    for machine in MACHINES {
        assert_eq!(run(source, machine), (String::new(), b"a 12bc ".iter().copied().fold(0, u8::wrapping_add)));
    }
    assert!(!build(source, Target::C64).unwrap().assembly.contains("petri_spill_stack"));
}
