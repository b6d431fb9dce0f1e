//! Rust source as a program, and what its symbols are good for.

use crate::{Project, Run};

const GUEST: &str = "#![no_std]
#![no_main]

petri_guest::entry!(main);

#[inline(never)]
fn poke(address: usize) {
    unsafe { (address as *mut u16).write_volatile(1) }
}

fn main() -> u8 {
    petri_guest::println!(\"{}\", 6 * 7);
    poke(core::hint::black_box(0x2001));
    0
}";

#[test]
fn source_and_its_elf_file_run_alike_and_name_the_function_that_crashes() {
    let project = Project::new();
    project.write("odd.rs", GUEST.replace("entry!(main)", "entry!(main, machine = st)"));
    project.petri("build odd.rs -o odd.elf --emit elf").gives(0, &[]);
    for program in ["odd.elf", "odd.rs"] {
        let texts = ["address error writing $002001", "in odd::poke"];
        assert_eq!(project.petri(&format!("run {program} --headless")).gives(3, &texts).out, "42\n");
    }
    project.petri("disasm odd.elf").gives(0, &["\nodd::poke:\n", "; odd::poke"]);

    let elf = project.read("odd.elf");
    project.write("short.elf", &elf[..elf.len() / 4]);
    project.petri("run short.elf --headless").gives(2, &["short.elf: damaged ELF file"]);
}

#[test]
fn a_build_never_overwrites_its_source() {
    let project = Project::new();
    project.write("odd.rs", GUEST);
    project.petri("build odd.rs --machine st -o ./odd.rs").gives(2, &["would be overwritten"]);
    assert_eq!(project.text("odd.rs"), GUEST);
    project.petri("new game --machine st").gives(0, &[]);
    project.petri("build game -o game/src/main.rs").gives(2, &["would be overwritten"]);
}

#[test]
fn a_source_that_names_no_machine_is_told_both_ways_to_give_one() {
    let project = Project::new();
    project.write("odd.rs", GUEST);
    for words in ["run odd.rs", "build odd.rs -o odd.prg"] {
        project.petri(words).gives(2, &["odd.rs: give --machine st or c64", "entry!(main, machine = c64)"]);
    }
    project.petri("run .").gives(2, &["no Cargo.toml"]);
}

#[test]
fn a_toolchain_without_rust_src_is_told_how_to_get_it() {
    let project = Project::new();
    project.write("odd.rs", GUEST);
    let mut build = project.command("build odd.rs --machine st -o odd.prg");
    build.env("PETRI_CACHE", project.path("cache")).env("PETRI_RUST_SRC", project.path("nowhere"));
    Run::of(&mut build).gives(2, &["rust-src is missing", "rustup component add rust-src"]);
}

#[test]
fn the_listing_has_the_source_lines_and_the_map_the_addresses() {
    let project = Project::new();
    project.write("odd.rs", GUEST);
    project.petri("build odd.rs --machine c64 -o odd.s --emit asm --map odd.map").gives(0, &[]);
    assert!(project.text("odd.s").contains("; odd.rs:8: unsafe { (address as *mut u16).write_volatile(1) }\n"));
    assert!(
        project.text("odd.map").lines().any(|line| line.starts_with("  $") && line.ends_with("code      odd::poke"))
    );
}
