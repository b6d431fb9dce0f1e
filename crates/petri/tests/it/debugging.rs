//! `petri debug`, `petri disasm`, profiles and crash reports.

use std::fs::File;

use crate::{Project, Run};

fn debug(commands: &str) -> Run {
    let project = Project::new();
    project.write("commands", commands);
    Run::of(project.command("debug keys.prg").stdin(File::open(project.path("commands")).unwrap()))
}

#[test]
fn breakpoints_stop_at_a_name_an_address_and_a_raster_position() {
    debug("press a\nbreak show\ncontinue\nregisters").gives(0, &["breakpoint 1 at $0828 in show\nin show", "a=$41"]);
    debug("break $0812\nc").gives(0, &["H", "$0812  A9 49     lda #$49"]);
    debug("break raster 100 20\nc\nc\nr").gives(0, &["frame 1, raster line 100, cycle 2"]);
}

#[test]
fn a_watchpoint_names_the_instruction_and_the_value() {
    debug("press a\nwatch $d020\nc\nchips vic").gives(0, &["$0828 in show wrote $41", "border colour 1"]);
}

#[test]
fn next_passes_over_a_call_and_finish_leaves_one() {
    debug("s\nnext\ntext").gives(0, &["in main+5", "\nH\n"]);
    debug("press a\nb show\nc\nfinish\nmemory count 1").gives(0, &["in back\n", "$082F  01"]);
}

#[test]
fn a_wrong_command_is_reported_and_the_rest_are_obeyed() {
    debug("braek show\npress q\nc").gives(2, &["line 1: ", "did you mean `break`?", "exited with status 7"]);
    debug("break show main\nstep 1 2").gives(2, &["line 1: unexpected `main`", "line 2: unexpected `2`"]);
}

#[test]
fn commands_may_have_any_line_ends() {
    for end in ["\n", "\r\n", "\r"] {
        debug(&["press a", "", "b show", "oops", "c"].join(end)).gives(2, &["line 4: unknown", "\nin show\n"]);
    }
}

#[test]
fn a_listing_has_labels_and_names_its_targets() {
    let texts = ["$0801  .byte $0B, $08", "\nshow:\n  $0828  8D 20 D0  sta $D020", "jsr $0828  ; show"];
    Project::new().petri("disasm keys.prg").gives(0, &texts);
}

#[test]
fn a_gemdos_program_brings_its_own_symbols() {
    let header = [&[0x60, 0x1a, 0, 0, 0, 4][..], &[0; 8], &[0, 0, 0, 42], &[0; 10]].concat();
    let symbols = [&b"start\0\0\0\xa2\0\0\0\0\0"[..], b"a_longer\xa2\x48\0\0\0\x02", b"_name\0\0\0\0\0\0\0\0\0"];
    let project = Project::new();
    project.write("two.tos", [header, vec![0x4e, 0x71, 0x4e, 0x75], symbols.concat(), vec![0; 4]].concat());
    project.petri("disasm two.tos").gives(0, &["start:\n  $010100  4E71", "a_longer_name:\n  $010102  4E75"]);
}

#[test]
fn a_profile_gives_each_function_its_cycles() {
    let project = Project::new();
    project.guest("work", "main: jsr work\njsr work\nsta $d7ff\nwork: nop\nrts");
    project.petri("run work.prg --headless --profile").gives(0, &["16   50.0%  main", "16   50.0%  work"]);
}

#[test]
fn a_crash_report_has_the_fault_the_function_and_the_last_instructions() {
    let project = Project::new();
    project.guest("jam", "main: ldx #5\njsr broken\nbroken: nop\n.byte 2");
    let texts = ["jammed on opcode $02, at $0813 in broken+1", "ldx #$05", "jsr $0812", "x=$05"];
    project.petri("run jam.prg --headless --screenshot last.png").gives(3, &texts);
    assert!(project.path("last.png").exists());
}
