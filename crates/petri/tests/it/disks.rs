//! What the hosts do with the C64's disks, folders, cartridges and ROMs.

use petri_harness::{Guest, Options};
use petri_media::{Disk, DiskFormat, FileKind, FileName};

use crate::Project;

/// Each key makes it load "SIDE" to $C000, print its first letter, and save that as "COPY".
const COPIER: &str = "
main:   jsr $ffe4
        beq main
        ldx #<side
        ldy #>side
        jsr name
        lda #0
        jsr $ffd5
        lda #'-'
        bcs show
        ldx #<copy
        ldy #>copy
        jsr name
        lda #0
        sta $fb
        lda #$c0
        sta $fc
        tay
        ldx #1
        lda #$fb
        jsr $ffd8
        lda $c000
show:   jsr $ffd2
        jmp main
name:   lda #4
        jsr $ffbd
        ldx #8
        ldy #1
        jmp $ffba
side:   .byte \"SIDE\"
copy:   .byte \"COPY\"";

fn disk(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut disk = Disk::new(DiskFormat::D64, &FileName::from_text("game"), *b"01");
    files.iter().for_each(|(name, bytes)| disk.add_file(&FileName::from_text(name), FileKind::Program, bytes).unwrap());
    disk.to_bytes()
}

/// With `one.d64`, which holds the programs, and `two.d64`.
fn two_sides() -> Project {
    let project = Project::new();
    project.guest("copier", COPIER);
    let (copier, keys) = (project.read("copier.prg"), project.read("keys.prg"));
    project.write("one.d64", disk(&[("copier", &copier), ("keys", &keys), ("side", b"\0\xc0A")]));
    project.write("two.d64", disk(&[("side", b"\0\xc0B")]));
    project
}

fn copy_on(project: &Project, name: &str) -> Option<Vec<u8>> {
    let disk = Disk::parse(&project.read(name)).unwrap();
    let copy = disk.files().unwrap().into_iter().find(|entry| entry.name == FileName::from_text("copy"));
    copy.map(|entry| disk.read_file(&entry).unwrap())
}

const COPY: &str = "wait 100\nkey space\nwait 200\n";

#[test]
fn an_image_starts_its_first_program_or_the_named_one_and_lists_itself_for_another() {
    let project = two_sides();
    project.petri("run one.d64 --file Keys --headless --frames 5").gives(0, &["HI"]);
    project.petri("run one.d64 --file nope --headless").gives(2, &["one.d64: ", "nope", "\"COPIER\"", "\"KEYS\""]);
    project.write("short.d64", &project.read("one.d64")[..100_000]);
    project.petri("run short.d64 --headless").gives(2, &["short.d64: ", "100000"]);
    project.petri("run keys.prg --disk short.d64 --headless").gives(2, &["short.d64: ", "100000"]);
    project.petri("run keys.prg --file keys --headless").gives(2, &["--file"]);
}

#[test]
fn a_script_changes_disks_which_keep_what_is_written_and_reach_their_files_only_with_write_disk() {
    let project = two_sides();
    project
        .write("s/play.txt", format!("{COPY}disk ../two.d64\n{COPY}disk none\n{COPY}disk ../one.d64\nreset\n{COPY}"));
    let run = "run one.d64 --headless --script s/play.txt";
    assert_eq!(project.petri(&format!("{run} --record again.txt")).gives(0, &[]).out, "AB-A");
    assert_eq!([copy_on(&project, "one.d64"), copy_on(&project, "two.d64")], [None, None]);
    assert_eq!(project.petri("run one.d64 --headless --script again.txt").gives(0, &[]).out, "AB-A");

    project.petri(&format!("{run} --write-disk")).gives(0, &[]);
    assert_eq!(copy_on(&project, "one.d64").unwrap(), b"\0\xc0A");
    assert_eq!(copy_on(&project, "two.d64").unwrap(), b"\0\xc0B");
    project.play("wait 1\ndisk gone.d64").gives(2, &["play.txt:2: ", "gone.d64"]);
}

#[test]
fn scenarios_and_rust_tests_take_a_disk_or_a_folder_beside_the_program() {
    let project = two_sides();
    project.write("folder/side.prg", b"\0\xc0C");
    project.write("a.petri", format!("run copier.prg --disk two.d64 --disk one.d64\n{COPY}expect output \"B\""));
    project.write("b.petri", format!("run copier.prg --data-dir folder\n{COPY}expect output \"C\""));
    project.petri("test").gives(0, &[]);
    project.write("side.prg", "");
    project.write("copy.txt", COPY);
    project.petri("run copier.prg --headless --script copy.txt").gives(0, &["`SIDE`", "--data-dir"]);

    let mut options = Options::default();
    options.disks = vec![project.path("two.d64")];
    let mut guest = Guest::boot_with(project.path("copier.prg"), &options).unwrap();
    guest.play(COPY).unwrap();
    guest.disk(Some(&project.path("one.d64"))).unwrap();
    guest.play(COPY).unwrap();
    assert_eq!((guest.output().as_str(), copy_on(&project, "two.d64")), ("BA", None));
    guest.write_disks().unwrap();
    assert_eq!(copy_on(&project, "two.d64").unwrap(), b"\0\xc0B");
}

#[test]
fn start_and_reu_reach_the_machine_and_are_refused_for_the_st() {
    let project = Project::new();
    // After a jam: LDA $DF00, AND #$10, STA $D7FF. The bit tells of the chips that all but the smallest unit have.
    project.write("raw.bin", b"\0\x40\x02\xad\0\xdf\x29\x10\x8d\xff\xd7");
    project.petri("run raw.bin --headless --start 0x4001 --reu 512K").gives(16, &[]);
    project.petri("run raw.bin --headless --start $4001 --reu 128k").gives(0, &[]);
    // Fetches the unit's first byte as its status.
    project.guest("fetch", "lda #<(it+1)\nsta $df02\nlda #>(it+1)\nsta $df03\nldx #1\nstx $df07\ndex\nstx $df08\nlda #$91\nsta $df01\nit: lda #0\nsta $d7ff");
    project.write("it.reu", [42; 200_000]);
    project.petri("run fetch.prg --headless --reu-image it.reu").gives(42, &[]);
    project.petri("run fetch.prg --headless --reu-image it.reu --reu 128k").gives(2, &["it.reu: ", "128 KB"]);
    project.petri("run raw.bin --headless --start 70000").gives(2, &["--start"]);
    project.petri("run keys.prg --headless --reu 3m").gives(2, &["--reu"]);
    project.st_guest("a.tos", "clr.w -(sp)| trap #1");
    for option in ["--start 1", "--reu 1m", "--roms .", "--drive-rom keys.prg"] {
        project.petri(&format!("run a.tos --headless {option}")).gives(2, &[option.split(' ').next().unwrap()]);
    }
}

#[test]
fn a_folder_of_roms_gives_those_that_it_has() {
    let project = Project::new();
    // LDA #status, STA $D7FF, with the reset vector leading there.
    let kernal = |status| [&[0xa9, status, 0x8d, 0xff, 0xd7][..], &[0; 8183], &[0, 0xe0, 0, 0]].concat();
    project.write("roms/notes.txt", "");
    project.petri("run keys.prg --headless --roms roms").gives(2, &["roms: it has no ROM"]);
    project.write("roms/C64/kernal-901227-01.bin", kernal(1));
    project.write("roms/C64/KERNAL-901227-03.BIN", kernal(3));
    project.petri("run --headless --roms roms").gives(2, &["901227-03", "--basic"]);
    project.write("roms/basic", [0; 8192]);
    project.petri("run --headless --roms roms").gives(3, &[]);
    project.petri("run --headless --roms roms --kernal roms/C64/kernal-901227-01.bin").gives(1, &[]);
    project.write("roms/dos1541", [0; 100]);
    project.petri("run --headless --roms roms").gives(2, &["dos1541: ", "16384"]);
}

#[test]
fn the_debugger_looks_at_the_drive() {
    let project = two_sides();
    project.write("in.txt", "frame 5\ndrive\ndrive m $fffc 2\ndrive disasm $eb22 2\ndrive step");
    let debug =
        |words| crate::Run::of(project.command(words).stdin(std::fs::File::open(project.path("in.txt")).unwrap()));
    debug("debug one.d64").gives(2, &["via2:", "$FFFC ", "  $EB22  ", "not `step`"]);
    debug("debug keys.prg").gives(2, &["there is no 1541"]);
}
