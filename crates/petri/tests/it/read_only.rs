//! Every command that writes, in a folder that it may not change.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::{Project, Run};

const NOBODY: u32 = 65534;
const PETRI: &str = env!("CARGO_BIN_EXE_petri");
const DENIED: &str = "cannot write it: Permission denied";

/// A project whose files are all read-only, and whose folder may be.
struct Locked {
    project: Project,
    before: BTreeMap<PathBuf, Vec<u8>>,
}

fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
}

fn contents(project: &Project) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = project.path(".").read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

impl Locked {
    /// `wrong.petri` fails on `other.png`, and the file `old` is there to be overwritten.
    fn new(folder_mode: u32) -> Self {
        let project = Project::new();
        project.play("key a\nscreenshot white.png\nkey b\nscreenshot other.png").gives(0, &[]);
        project.write("right.petri", "run keys.prg\nkey a\nexpect white.png");
        project.write("wrong.petri", "run keys.prg\nkey a\nexpect other.png");
        project.write("guest.rs", "");
        project.write("old", "precious");
        let before = contents(&project);
        before.keys().for_each(|path| set_mode(path, 0o444));
        set_mode(&project.path("."), folder_mode);
        Self { project, before }
    }

    /// Runs a binary, and requires that no file has come, gone or changed.
    fn run(&self, binary: &str, words: &str) -> Run {
        let reachable = TempDir::new().unwrap();
        let mut command = Command::new(binary);
        // Permissions do not stop the superuser, and another user may not be able to reach the build folder. The copy is
        // made by another process, because a file cannot be run while any child of ours has it open for writing.
        if reachable.path().metadata().unwrap().uid() == 0 {
            let copy = reachable.path().join("binary");
            assert!(Command::new("cp").arg(binary).arg(&copy).status().unwrap().success());
            set_mode(reachable.path(), 0o755);
            set_mode(&copy, 0o755);
            command = Command::new(copy);
            command.uid(NOBODY).gid(NOBODY);
        }
        command.args(words.split_whitespace()).current_dir(self.project.path("."));
        let run = Run::of(command.env_remove("GITHUB_ACTIONS").env_remove("PETRI_IMAGES"));
        assert!(contents(&self.project) == self.before, "`{words}` changed the folder");
        run
    }

    fn refuses_to_write(&self, file: &str) {
        let commands = [
            (PETRI, "run keys.prg --headless --frames 2 --screenshot"),
            (PETRI, "run keys.prg --headless --frames 2 --video"),
            (PETRI, "run keys.prg --headless --frames 2 --record"),
            (PETRI, "build guest.rs --machine c64 -o"),
            (PETRI, "compare white.png other.png --diff"),
            (PETRI, "test right.petri --junit"),
            (PETRI, "test right.petri --report"),
            (env!("CARGO_BIN_EXE_c64-line"), "--save-prg"),
        ];
        for (binary, words) in commands {
            let run = self.run(binary, &format!("{words} {file}")).gives(2, &[&format!("{file}: {DENIED}")]);
            // Nothing runs for nothing, and the temporary name is no business of the user's.
            assert!(!run.out.contains("HI") && !run.err.contains(".petri-"), "{run:?}");
        }
    }
}

impl Drop for Locked {
    fn drop(&mut self) {
        set_mode(&self.project.path("."), 0o755);
    }
}

#[test]
fn a_read_only_folder_is_an_error_that_names_the_file() {
    let locked = Locked::new(0o555);
    locked.refuses_to_write("new");
    locked.run(PETRI, "new game --machine st").gives(2, &["game", "Permission denied"]);
    locked.run(PETRI, "run keys.prg --headless --script play.txt").gives(2, &["play.txt:2: white.png", DENIED]);
    locked.run(env!("CARGO_BIN_EXE_st-killer"), "--headless --data-dir drive").gives(2, &["drive: cannot use it"]);
}

#[test]
fn a_read_only_file_is_not_replaced_even_where_its_folder_would_allow_it() {
    let locked = Locked::new(0o777);
    locked.refuses_to_write("old");
    locked.run(PETRI, "test --bless --report old").gives(2, &[&format!("wrong.petri:3: other.png: {DENIED}")]);
}

#[test]
fn scenarios_in_a_read_only_folder_give_their_true_verdicts() {
    let locked = Locked::new(0o555);
    locked.run(PETRI, "test right.petri --bless").gives(0, &["1 passed"]);
    let [actual, report] = ["other.actual.png", "petri-report.html"].map(|file| format!("{file}: {DENIED}"));
    locked.run(PETRI, "test").gives(1, &["pixels differ", &actual, &report, "1 passed, 1 failed"]);
    locked.run(PETRI, "test --bless").gives(2, &[&format!("wrong.petri:3: other.png: {DENIED}")]);
}
