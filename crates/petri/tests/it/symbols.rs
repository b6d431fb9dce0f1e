//! Names and addresses from other people's tools.

use petri_media::gemdos::Header;

use crate::Project;

#[test]
fn labels_are_read_as_each_tool_lists_them() {
    let files = [
        "al 000828 ._show\nal 000828 ._show\n",
        "\tshow\t= $828\t; ?\n\tCOUNT\t= $5\t; unused\n",
        "COUNT\t\t= 5\nshow\t\t= $828\ntitle\t\t= \"a=b\"\n",
        "--- Symbol List (sorted by symbol)\n0.loc      080f\nshow       0828      (R )\n--- End of Symbol List.\n",
        ".label other=$80d {\n}\n.namespace game {\n  .label show=$828\n}\n",
        "Segment list:\n---------\nCODE  000840  0008A7  000068  00001\n\nExports list by name:\n---------\n\
         BSOUT   00FFD2 RLA    _show    000828 RLA    \n\nImports list:\n---------\n_show (m.o):\n",
    ];
    let project = Project::new();
    project.write("play.txt", "press a\nwait at show\nexpect at $828");
    for file in files {
        project.write("labels", file.replace('\n', "\r\n"));
        project.petri("run keys.prg --symbols labels --headless --script play.txt").gives(0, &[]);
    }
    project
        .petri("run keys.prg --symbols play.txt --headless")
        .gives(2, &["play.txt: it is not an ELF file, and has no labels"]);
}

#[test]
fn gemdos_symbols_may_count_from_the_text_or_from_their_own_section() {
    let project = Project::new();
    project.write("play.txt", "expect memory second 4\nwait at start+2\nexpect memory zeroed 7");
    for [data, bss] in [[12u32, 16], [2, 2]] {
        let entry =
            |name: &[u8; 8], kind: u16, value: u32| [&name[..], &kind.to_be_bytes(), &value.to_be_bytes()].concat();
        let symbols =
            [entry(b"start\0\0\0", 0xa200, 6), entry(b"second\0\0", 0xa400, data), entry(b"zeroed\0\0", 0xa100, bss)];
        let header = Header { text: 10, data: 4, bss: 4, symbols: 42, ..Header::default() }.to_bytes();
        // MOVE.B #7,$10110, and BRA to itself.
        project.write(
            "a.tos",
            [&header[..], b"\x13\xfc\0\x07\0\x01\x01\x10\x60\xfe\x01\x02\x04\x08", &symbols.concat()].concat(),
        );
        project.petri("run a.tos --headless --script play.txt").gives(0, &[]);
    }
}

#[test]
fn an_elf_segment_is_loaded_at_its_load_address() {
    let longs = |longs: &[u32]| longs.iter().flat_map(|long| long.to_be_bytes()).collect::<Vec<_>>();
    let header =
        longs(&[0x7f45_4c46, 0x0102_0100, 0, 0, 0x0002_0004, 1, 0x2_0000, 52, 0, 0, 0x0034_0020, 0x0002_0028, 0]);
    let segments = longs(&[1, 116, 0x2_0000, 0x2_0000, 2, 2, 5, 2, 1, 118, 0x5_0000, 0x2_0002, 2, 100, 6, 2]);
    let project = Project::new();
    project.write("a.elf", [header, segments, vec![0x60, 0xfe, 7, 9]].concat());
    project.write("play.txt", "expect memory $20002 7 9\nexpect memory $50000 0 0");
    project.petri("run a.elf --headless --script play.txt").gives(0, &[]);
}

#[test]
fn a_panic_and_a_crash_name_each_call_with_its_line() {
    let guest = |fault: &str| {
        format!(
            "#![no_std]\n#![no_main]\npetri_guest::entry!(main);\n#[inline(always)]\nfn inner(n: usize) -> u8 {{\n{fault}\n}}\n\
             #[inline(never)]\nfn outer(n: usize) -> u8 {{\ninner(n) ^ 1\n}}\n\
             fn main() -> u8 {{\nouter(core::hint::black_box(0x7001)) + 1\n}}"
        )
    };
    let project = Project::new();
    project.write("panic.rs", guest("core::hint::black_box(&[1, 2, 3])[n]"));
    project.write("crash.rs", guest("unsafe { (n as *const u16).read_volatile() as u8 }"));
    for (name, machine, status) in [("panic", "st", 101), ("panic", "c64", 101), ("crash", "st", 3)] {
        let run =
            project.petri(&format!("run {name}.rs --machine {machine} --headless")).gives(status, &["backtrace:"]);
        let lines: Vec<_> = run.err.lines().filter(|line| line.contains(&format!("{name}.rs:"))).collect();
        let expected = [("inner", 6), ("outer", 10), ("main", 13)];
        let names = |(line, (function, number)): (&&str, (&str, u8))| {
            line.contains(function) && line.ends_with(&format!(":{number}"))
        };
        assert!(
            lines.len() >= 3 && lines.iter().zip(expected).all(names) && !run.err.contains("panicking"),
            "{}",
            run.err
        );
    }
}

#[test]
fn text_in_a_guests_own_font_is_found() {
    let project = Project::new();
    let main =
        "fn main() { let mut screen = Screen::open(); screen.print(3, 3, \"Game Over\", Colour::White); loop {} }";
    project.write(
        "over.rs",
        format!("#![no_std]\n#![no_main]\nuse petri_guest::c64::*;\npetri_guest::entry!(main);\n{main}"),
    );
    project.write("play.txt", "wait text \"Game Over\" within 100");
    project.petri("run over.rs --machine c64 --headless --script play.txt").gives(0, &[]);
}
