//! `petri test`.

use std::path::Path;

use crate::{Project, Run, petri_in};

fn project() -> Project {
    let project = Project::new();
    project.write("tests/white.petri", "run ../keys.prg\nkey a\nexpect white.png\nkey b\nexpect red.png\n");
    project.write("tests/deep/cyan.petri", "# The third colour.\nrun ../../keys.prg --ntsc\nkey c\nexpect cyan.png\n");
    project.petri("test --bless").gives(0, &["blessed tests/white.png", "2 passed, 0 failed"]);
    project
}

/// With `PETRI_IMAGES` set, the games in them are those in that folder.
#[test]
fn the_projects_own_scenarios_pass() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let run = Run::of(&mut petri_in(&root, "test tests/scenarios")).gives(0, &[" 0 failed"]);
    assert!(!run.out.contains("unused golden frame"), "{}", run.out);
}

#[test]
fn every_failing_frame_is_reported_in_one_run_with_its_pictures() {
    let project = project();
    project.write("tests/white.petri", "run ../keys.prg\nkey d\nexpect white.png\nexpect red.png\nexpect new.png\n");
    let texts = [
        "tests/white.petri:3: tests/white.png: 40448 pixels differ, in the 384 x 272 box from (0, 0) to (383, 271)",
        "tests/white.petri:4: ",
        "tests/white.petri:5: tests/new.png: the golden frame is missing",
        "1 passed, 1 failed",
    ];
    project.petri("test").gives(1, &texts);
    project.petri("compare tests/white.actual.png tests/new.actual.png").gives(0, &[]);
    assert!(project.path("tests/white.diff.png").exists() && !project.path("tests/new.png").exists());
    assert_eq!(project.text("petri-report.html").matches("type=\"range\"").count(), 2);

    project.petri("test --bless").gives(0, &[]);
    assert!(!project.path("tests/white.actual.png").exists());
    assert!(project.text("petri-report.html").contains("2 passed, 0 failed"));
}

#[test]
fn blessing_leaves_the_frames_that_match() {
    let project = project();
    let marked = [project.read("tests/white.png"), b"a mark".to_vec()].concat();
    project.write("tests/white.png", &marked);
    project.write("tests/red.png", project.read("tests/deep/cyan.png"));
    assert_eq!(project.petri("test --bless").gives(0, &["blessed tests/red.png"]).out.matches("blessed").count(), 1);
    assert_eq!(project.read("tests/white.png"), marked);
}

#[test]
fn only_golden_frames_that_no_scenario_names_are_unused() {
    let project = project();
    project.write("tests/old.png", project.read("tests/red.png"));
    project.write("docs/logo.png", project.read("tests/red.png"));
    let run = project.petri("test --filter cyan").gives(0, &["unused golden frame: tests/old.png", "1 passed"]);
    assert_eq!(run.out.matches("unused").count(), 1);
}

#[test]
fn shards_share_out_every_scenario_once() {
    let project = Project::new();
    (0..7).for_each(|number| project.write(&format!("{number}.petri"), "run keys.prg\nwait 1"));
    let runs = (1..=3).map(|shard| project.petri(&format!("test --shard {shard}/3")).gives(0, &[]).out);
    let mut lines: Vec<_> =
        runs.collect::<String>().lines().filter_map(|line| line.strip_prefix("ok   ")).map(String::from).collect();
    lines.sort();
    assert_eq!(lines, (0..7).map(|number| format!("{number}.petri")).collect::<Vec<_>>());
    project.petri("test --shard 4/3").gives(2, &["N from 1 to M"]);
    project.petri("test --filter nothing").gives(2, &["no scenarios"]);
}

#[test]
fn a_guest_that_hangs_crashes_or_fails_takes_only_its_own_scenario_with_it() {
    let project = project();
    project.guest("jam", "main: .byte 2");
    project.write("hang.petri", "run keys.prg\nexpect exit 0 within 10");
    project.write("jam.petri", "run jam.prg\nwait 1");
    project
        .petri("test")
        .gives(3, &["hang.petri:2: after 10 frames", "jam.petri:2: the guest crashed", "2 passed, 2 failed"]);
    project.write("status.petri", "run keys.prg\nkey q");
    project.petri("test status.petri").gives(1, &["exited with status 7"]);
    project.write("late.petri", "run keys.prg\nkey q\nexpect exit 7\nkey a");
    project.petri("test late.petri").gives(1, &["late.petri:4: the guest exited with status 7 before this input"]);
    project.write("flag.petri", "run c64-line --rulle 1");
    project.petri("test flag.petri").gives(2, &["flag.petri:1: unexpected argument '--rulle'", "--rule"]);
    project.write("save.petri", "run c64-line --save-prg line.prg");
    project.petri("test save.petri").gives(2, &["save.petri:1: a scenario's `run` does not take --save-prg"]);
}

#[test]
#[cfg(unix)]
fn names_and_messages_stay_text_in_every_report() {
    let project = Project::new();
    project.write("<b>&\",:.petri", "run keys.prg\nexpect output \"</pre><script>100%\"");
    let mut command = project.command("test --junit out/results.xml");
    Run::of(command.env("GITHUB_ACTIONS", "true")).gives(1, &["::error file=<b>&\"%2C%3A.petri,line=2,", "100%25"]);
    for report in ["out/results.xml", "petri-report.html"].map(|name| project.text(name)) {
        assert!(report.contains("&#60;b&#62;&#38;&#34;") && !report.contains("<b>") && !report.contains("<script>1"));
    }
    assert!(project.text("out/results.xml").contains(r#"tests="1" failures="1" errors="0""#));
}

#[test]
fn a_scenario_gives_the_same_frames_and_counts_alone_and_among_others() {
    let project = Project::new();
    project.guest("noise", "loop: lda $dc04\neor $d012\nsta $d020\nsta $0400,x\ninx\njmp loop");
    let alone = project.petri("run noise.prg --headless --frames 5 --stats --screenshot noise.png").err;
    let cycles = alone.lines().find_map(|line| line.strip_prefix("cycles: ")).unwrap();
    for copy in 0..100 {
        project.write(
            &format!("{copy}.petri"),
            format!("run noise.prg\nwait 5\nexpect noise.png\nexpect cycles {cycles}"),
        );
    }
    project.petri("test --jobs 4").gives(0, &["100 passed"]);
}
