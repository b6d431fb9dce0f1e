//! `petri run` and the launchers.

use std::process::Command;

use crate::{Project, Run};

#[test]
fn the_guests_output_and_status_are_passed_on() {
    assert_eq!(Project::new().play("key q").gives(7, &[]).out, "HI");
}

#[test]
fn stats_go_to_stderr_and_count_from_the_programs_start() {
    let run = Project::new().petri("run keys.prg --headless --frames 10 --stats").gives(0, &[]);
    let figures: Vec<_> = run.err.lines().map(|line| line.split_once(": ").unwrap()).collect();
    let [("frames", "10"), ("cycles", cycles), ("stalled", stalled)] = figures[..] else { panic!("{figures:?}") };
    assert!((196_560..196_568).contains(&cycles.parse().unwrap()));
    assert!((10 * 25 * 40..=10 * 25 * 43).contains(&stalled.parse().unwrap()));
}

#[test]
fn frames_that_end_before_the_script_are_status_3() {
    let project = Project::new();
    project.write("long.txt", "wait 5\nwait 6\n");
    project.petri("run keys.prg --headless --script long.txt --frames 10").gives(3, &["long.txt:2", "10 frames"]);
    project.petri("run keys.prg --headless --script long.txt --frames 11").gives(0, &[]);
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_display_the_message_suggests_headless() {
    Project::new().petri("run keys.prg").gives(2, &["--headless"]);
}

#[test]
fn a_video_has_each_picture_once_and_lasts_as_long_as_the_run() {
    let project = Project::new();
    project.write("play.txt", "wait 44\nkey a\nwait 50");
    project.petri("run keys.prg --headless --script play.txt --video run.gif").gives(0, &[]);
    let file = project.read("run.gif");
    let pictures: Vec<_> =
        gif::DecodeOptions::new().read_info(&file[..]).unwrap().into_iter().map(Result::unwrap).collect();
    assert!((2..=4).contains(&pictures.len()), "{} pictures", pictures.len());
    assert_eq!(pictures.iter().map(|picture| picture.delay).sum::<u16>(), 200);
    assert_eq!((pictures[0].width, pictures[0].buffer[0]), (384, 14));
}

#[test]
fn a_recording_replays_to_the_same_frame_counts_and_status() {
    let project = Project::new();
    project.write("play.txt", "type \"aB#\"\nreset\njoy left\nkey c\nkey q");
    let run = |options: &str| project.petri(&format!("run keys.prg --headless --stats {options}")).gives(7, &[]).err;
    assert_eq!(
        run("--script play.txt --record again.txt --screenshot 1.png"),
        run("--script again.txt --screenshot 2.png")
    );
    assert_eq!(project.read("1.png"), project.read("2.png"));
}

#[test]
fn every_command_has_help_with_examples_and_a_version() {
    let project = Project::new();
    let launchers = [
        env!("CARGO_BIN_EXE_st-killer"),
        env!("CARGO_BIN_EXE_c64-line"),
        env!("CARGO_BIN_EXE_st-life"),
        env!("CARGO_BIN_EXE_c64-life"),
    ];
    for (flag, text) in [("--help", "Examples:"), ("--version", env!("CARGO_PKG_VERSION"))] {
        for command in ["", "run", "new", "build", "test", "compare", "disasm", "debug", "completions"] {
            project.petri(&format!("{command} {flag}")).gives(0, &[text]);
        }
        for launcher in launchers {
            Run::of(Command::new(launcher).arg(flag)).gives(0, &[text]);
        }
    }
}

#[test]
fn completions_cover_all_five_binaries() {
    Project::new().petri("completions bash").gives(0, &["--bless", "st-killer", "c64-life", "--generations"]);
}

#[test]
fn a_rust_test_boots_a_program_presses_a_key_and_compares_a_frame() {
    let project = Project::new();
    project.play("key a\nscreenshot white.png").gives(0, &[]);
    let mut guest = petri_harness::Guest::boot(project.path("keys.prg")).unwrap();
    guest.key("a").unwrap();
    guest.expect(project.path("white.png")).unwrap();
    guest.type_text("b").unwrap();
    assert_eq!(guest.expect(project.path("white.png")).unwrap_err().kind(), petri_harness::ErrorKind::Mismatch);
    assert_eq!((guest.frame().pixel(0, 0), guest.output()), (2, "HI".to_owned()));
}
