//! The script language.

use crate::Project;

#[test]
fn scripts_check_text_output_memory_and_exit() {
    let script = "wait text \"hi\"\nexpect output \"HI\"\ntype \"ab\"\nexpect memory count 2\n\
                  expect memory $d020 $f2\npress q\nexpect exit 7";
    assert!(!Project::new().play(script).gives(7, &[]).err.contains("error"));
}

#[test]
fn every_failed_expectation_is_reported_with_its_line() {
    let script = "wait 1\nexpect memory count 5\nexpect output \"HO\"\nexpect text \"BYE\"\nkey q\nexpect exit 0";
    let causes = [
        ":2: memory at count holds $00, not $05",
        ":3: the output lacks",
        ":4: the text",
        ":6: the guest exited with status 7, not 0",
    ];
    Project::new().play(script).gives(1, &causes);
}

#[test]
fn a_stretch_is_held_to_its_budget_to_the_cycle() {
    let project = Project::new();
    project.guest("keys", "sei\nfrom: ldx #10\nloop: dex\nbne loop\nto: jmp to");
    // 2 + 10 * 5 - 1 cycles.
    project.play("wait at from\nmark\nwait at to\nexpect cycles 51").gives(0, &[]);
    project.play("wait at from\nmark\nwait at to\nexpect cycles 50").gives(1, &["51 cycles have passed"]);
}

#[test]
fn a_wait_that_runs_out_is_status_3() {
    Project::new().play("wait text \"NEVER\" within 20").gives(3, &["play.txt:1: after 20 frames", "frames: 20"]);
}

#[test]
fn blinking_settles_and_endless_change_does_not() {
    let project = Project::new();
    project.guest("keys", "jmp $ffcf");
    project.play("settle").gives(0, &[]);
    project.guest("keys", "loop: lda $a2\nsta $0400\njmp loop");
    project.play("settle within 100").gives(3, &["has not settled in 100 frames"]);
}

#[test]
fn regions_and_masks_choose_the_pixels_that_count() {
    let project = Project::new();
    let before = "wait 2\nscreenshot start.png\nkey a\n";
    project.play(format!("{before}expect start.png region 32 35 320 200")).gives(0, &[]);
    let masks = "mask 0 0 384 35 mask 0 235 384 37 mask 0 0 32 272 mask 353 0 31 272";
    project
        .play(format!("{before}expect start.png {masks}"))
        .gives(1, &["200 pixels differ", "(352, 35) to (352, 234)"]);
    project.play(format!("{before}press n\nwait picture start.png within 5")).gives(0, &[]);
}

#[test]
fn the_pointer_ends_where_it_is_sent_whichever_way_it_went() {
    let project = Project::new();
    let start = "run st-killer --cells 10,10\n";
    project.write("direct.petri", format!("{start}move 100 90\nsettle\nexpect pointer.png"));
    project.petri("test --bless").gives(0, &[]);
    let detour = "move 639 399\nmove 0 399\nnudge 40 -40\nleave\nmove 500 5";
    project.write("detour.petri", format!("{start}{detour}\nmove 100 90\nsettle\nexpect pointer.png"));
    project.write("beside.petri", format!("{start}move 101 90\nsettle\nexpect pointer.png"));
    project.write("outside.petri", format!("{start}click 640 0"));
    let texts = ["ok   detour.petri", "FAIL beside.petri", "outside.petri:2: (640, 0) is outside the 640 x 400 frame"];
    project.petri("test").gives(2, &texts);
}

#[test]
fn reset_starts_the_program_again_and_the_counts_go_on() {
    Project::new().play("key a\nreset\nwait 4\nexpect memory count 0").gives(0, &["HIHI", "frames: 10"]);
}

#[test]
fn a_script_reads_the_same_however_it_was_saved() {
    let project = Project::new();
    let clean = "wait 2\ntype \"a#\" # two keys\nexpect memory count 2\n";
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants = [
        clean.replace('\n', "\r\n").into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
        format!("\u{feff}{clean}").into_bytes(),
        b"\n  WAIT\t2 \n\nType 'a#'# caf\xe9\nExpect Memory count $02".to_vec(),
        "wait\u{a0}2\ntype “a#”\nexpect memory count 2".into(),
        utf16,
    ];
    let expected = project.play(clean).gives(0, &[]).err;
    for variant in variants {
        assert_eq!(project.play(variant).gives(0, &[]).err, expected);
    }
}

#[test]
fn a_mistake_gets_its_file_line_and_cause_before_anything_runs() {
    let mistakes = [
        ("clikc 1 2", "unknown command `clikc`; did you mean `click`?"),
        ("key retrun", "did you mean `return`?"),
        ("joy upp", "did you mean `up`?"),
        ("expect memory cuont 1", "did you mean `count`?"),
        ("expect a.png regoin 0 0 1 1", "did you mean `region`?"),
        ("wait 99999999999", "from 0 to 1000000"),
        ("wait -1", "from 0 to 1000000"),
        ("wait", "expected a number of frames"),
        ("wait 1 2", "unexpected `2`"),
        ("type \"open", "the closing \" is missing"),
        ("type \"{\"", "the C64 has no key"),
        ("click 1 2", "the C64 has no mouse"),
        ("expect a.png region 380 0 5 5", "outside the 384 x 272 frame"),
        ("run keys.prg", "must be the first command"),
    ];
    let project = Project::new();
    for (line, cause) in mistakes {
        assert_eq!(project.play(format!("wait 5\n{line}")).gives(2, &["play.txt:2: ", cause]).out, "");
    }
}
