use petri_compiler::{Error, Options, Target};
use petri_proofs::{MACHINES, checkout};

use crate::guests::{build, build_file};

fn message(items: &str, machine: Target) -> String {
    build(items, machine).unwrap_err().to_string()
}

#[test]
fn a_program_that_does_not_fit_is_told_its_largest_parts() {
    let zeroed = "static mut HUGE: [[u8; 30000]; 1] = [[0; 30000]; 1]; static mut LARGE: [u8; 25000] = [0; 25000];
        fn main() { black_box((&raw mut HUGE, &raw mut LARGE)); }";
    let filled =
        "static A: [u8; 30000] = [1; 30000]; static B: [u8; 30001] = [2; 30001]; static C: [u8; 30002] = [3; 30002];
        fn main() { black_box((&A, &B, &C)); }";
    let local = "#[inline(never)] fn roomy() { black_box(&mut [0_u8; 30000]); } #[inline(never)] fn outer() { let mut a = [0_u8; 29000]; black_box(&mut a); roomy(); black_box(&a); }
        fn main() { outer() }";
    for (source, machine, largest) in [
        (zeroed, Target::C64, "30000  guest::HUGE"),
        (filled, Target::C64, "30002  guest::C"),
        (local, Target::C64, "the frame of guest::roomy"),
        (&zeroed.replace("; 1]", "; 40]"), Target::St, "1200000  guest::HUGE"),
    ] {
        let message = message(source, machine);
        assert!(message.contains("too large") && message.contains(largest), "{message}");
    }
}

#[test]
fn std_is_named_as_the_cause() {
    for machine in MACHINES {
        assert!(matches!(build_file("fn main() { println!(); }", machine), Err(Error::StdUsed { .. })));
        assert!(matches!(build("fn main() { std::process::exit(0) }", machine), Err(Error::StdUsed { .. })));
    }
}

#[test]
fn an_unsupported_construct_is_named_with_its_function() {
    let source = "unsafe extern \"C\" { fn printf(format: *const u8, ...); } #[inline(never)] fn shout() { unsafe { printf(black_box(&0), 1) } } fn main() { shout() }";
    assert_eq!(
        message(source, Target::St),
        "`guest::shout` uses a call with a variable number of arguments, which Petri does not support"
    );
}

#[test]
fn an_undefined_symbol_is_named_with_its_user() {
    let source = "unsafe extern \"C\" { safe fn absent(); } #[inline(never)] fn caller() { absent(); black_box(1); } fn main() { caller() }";
    assert_eq!(message(source, Target::C64), "`guest::caller` uses `absent`, which nothing defines");
}

#[test]
fn a_program_without_an_entry_and_a_wrong_path_say_so() {
    let source = "#![no_std]\n#![no_main]\n#[panic_handler] fn panic(_: &core::panic::PanicInfo) -> ! { loop {} }";
    assert!(matches!(build_file(source, Target::St), Err(Error::NoEntry)));
    for (path, cause) in
        [("Makefile", "not a `.rs` file or a Cargo package"), ("crates/guests", "a workspace, not a package")]
    {
        assert!(petri_compiler::build(&checkout(path), &Options::default()).unwrap_err().to_string().contains(cause));
    }
}
