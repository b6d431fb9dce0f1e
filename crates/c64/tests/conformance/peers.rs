//! Software from Debian that was written for real machines: the Open ROMs, and the samples that come with cc65.

use std::path::Path;
use std::process::Command;

use petri_c64::{C64, Options, Program};
use petri_machine::{Input, Key, Machine, Stop};

const OPEN_ROMS: &str = "/usr/share/open-roms/C64";
const SAMPLES: &str = "/usr/share/cc65/samples";

fn open_roms() -> Options {
    let mut options = Options::default();
    options.roms = crate::read_roms(Path::new(OPEN_ROMS), ["kernal", "basic", "chargen"]);
    options
}

fn compile(source: impl AsRef<[u8]>) -> Program {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("it.c"), source).unwrap();
    let status = Command::new("cl65").args(["-t", "c64", "-O", "-o", "it.prg", "it.c"]).current_dir(&folder).status();
    assert!(status.expect("cl65, from the package cc65").success());
    Program::parse(&crate::read(&folder.path().join("it.prg"))).unwrap()
}

fn sample(name: &str) -> Program {
    compile(crate::read(&Path::new(SAMPLES).join(name).with_extension("c")))
}

fn run(c64: &mut C64, frames: u32) -> Result<(), Stop> {
    (0..frames).try_for_each(|_| c64.run_frame())
}

fn type_text(c64: &mut C64, text: &str) -> Result<(), Stop> {
    let keys = text.chars().map(|character| if character == '\n' { Key::Return } else { Key::Char(character) });
    keys.flat_map(|key| [true, false].map(|down| Input::Key { key, down })).try_for_each(|input| {
        c64.input(input);
        run(c64, 3)
    })
}

fn assert_shows(c64: &C64, text: &str) {
    let screen = petri_machine::Inspect::screen_text(c64).unwrap();
    assert!(screen.contains(text), "no {text:?} in\n{screen}");
}

#[test]
fn the_open_roms_boot_to_their_prompt_and_echo_keys() {
    let mut c64 = C64::new(None, &open_roms()).unwrap();
    run(&mut c64, 200).unwrap();
    type_text(&mut c64, "hello, 64!").unwrap();
    assert_shows(&c64, "READY.\nHELLO, 64!");
}

#[test]
fn the_open_roms_load_and_run_a_program() {
    let program = compile("#include <stdio.h>\nint main(void) { printf(\"%d\\n\", 6 * 7); return 0; }");
    let mut c64 = C64::new(Some(&program), &open_roms()).unwrap();
    assert_eq!(run(&mut c64, 50), Err(Stop::Exit(0)));
    assert_eq!(c64.take_output(), b"42\n");
}

#[test]
fn the_cc65_samples_that_print_run_to_their_end() {
    // The name, what to type, what is then on the screen, and the key that ends it.
    let samples = [
        ("hello", "", "Hello world!", " "),
        ("ascii", "a", "a=$41", "Q"),
        ("sieve", "", "Time used: 2.", "q"),
        ("nachtm", "", "Eine kleine Nachtmusik", " "),
        ("tgidemo", "", "This program needs the TGI", "n"),
        ("mousedemo", "", "This program needs", "n"),
    ];
    for (name, keys, text, quit) in samples {
        let mut c64 = C64::new(Some(&sample(name)), &Options::default()).unwrap();
        run(&mut c64, 200).and_then(|()| type_text(&mut c64, keys)).unwrap();
        assert_shows(&c64, text);
        assert_eq!(type_text(&mut c64, quit).and_then(|()| run(&mut c64, 200)), Err(Stop::Exit(0)), "{name}");
    }
}

#[test]
fn the_cc65_samples_that_animate_do_so_and_report_their_speed() {
    for name in ["fire", "plasma"] {
        let mut c64 = C64::new(Some(&sample(name)), &Options::default()).unwrap();
        run(&mut c64, 600).unwrap();
        let earlier = c64.frame().clone();
        run(&mut c64, 30).unwrap();
        assert_ne!(*c64.frame(), earlier, "{name}");
        let ending = type_text(&mut c64, " ").and_then(|()| run(&mut c64, 50));
        assert_shows(&c64, "fps");
        assert_eq!(ending.and_then(|()| type_text(&mut c64, " ")), Err(Stop::Exit(0)), "{name}");
    }
}

#[test]
fn stdio_reads_a_line_and_finds_no_drive() {
    let text = r#"#include <stdio.h>
        int main(void) {
            int a, b;
            printf("Two numbers? ");
            scanf("%d %d", &a, &b);
            printf("Product %d, %s\n", a * b, fopen("data", "r") ? "a file" : "no file");
            return 0;
        }"#;
    let mut c64 = C64::new(Some(&compile(text)), &Options::default()).unwrap();
    assert_eq!(type_text(&mut c64, "6 7\n").and_then(|()| run(&mut c64, 50)), Err(Stop::Exit(0)));
    assert_eq!(String::from_utf8(c64.take_output()).unwrap(), "Two numbers? \nProduct 42, no file\n");
}
