use std::fs;
use std::path::Path;

use petri_automata::killer::scores::Table;
use petri_machine::Key;

use crate::common::Game;
use crate::killer::{centre, start};

/// Where the alert about a failed save has its frame, and its second button.
const ALERT_EDGE: (usize, usize) = (419, 200);
const SECOND_BUTTON: (i32, i32) = (565, 240);

/// A game that is won with a score of 3 and awaits a name.
fn won(drive: &Path) -> Game {
    let mut game = start(&["--cells", "18,19 16,18 3,3"], Some(drive));
    [(18, 19), (16, 18)].into_iter().for_each(|square| game.click(centre(square)));
    game.settle();
    game
}

fn win_as(drive: &Path, name: &str) -> Game {
    let mut game = won(drive);
    game.type_text(&format!("{name}\n"));
    game.settle();
    game
}

fn names(drive: &Path) -> Vec<String> {
    let table = Table::decode(&fs::read(drive.join("KILLER.DAT")).unwrap()).unwrap();
    assert!(table.entries().iter().all(|entry| (entry.score, entry.generations) == (3, 0)));
    table.entries().iter().map(|entry| String::from_utf8_lossy(&entry.name).trim().into()).collect()
}

fn has_alert(game: &Game) -> bool {
    game.frame().pixel(ALERT_EDGE.0, ALERT_EDGE.1) == 1
}

#[test]
fn scores_survive_a_restart_and_leave_no_other_files() {
    let drive = tempfile::tempdir().unwrap();
    assert!(!has_alert(&win_as(drive.path(), "ada")));
    let mut game = won(drive.path());
    // B, O and B again on the screen's keyboard, then OK.
    [(453, 172), (513, 198), (453, 172), (590, 286)].into_iter().for_each(|place| game.click(place));
    game.settle();
    assert_eq!(names(drive.path()), ["ADA", "BOB"]);
    assert_eq!(fs::read_dir(drive.path()).unwrap().count(), 1);
}

#[test]
fn a_game_with_undo_or_a_hint_is_not_ranked() {
    for key in ['u', 'h'] {
        let drive = tempfile::tempdir().unwrap();
        let mut game = start(&["--cells", "18,19 16,18 3,3"], Some(drive.path()));
        game.click(centre((18, 19)));
        game.wait(20);
        game.press(Key::Char(key));
        game.wait(150);
        [(18, 19), (16, 18)].into_iter().for_each(|square| game.click(centre(square)));
        game.settle();
        // Q quits without a question only once the game is over.
        game.type_text("\n");
        game.machine.input(petri_machine::Input::Key { key: Key::Char('q'), down: true });
        game.finish();
        assert_eq!(fs::read_dir(drive.path()).unwrap().count(), 0);
    }
}

#[test]
fn a_truncated_file_gives_an_alert_and_is_kept() {
    let drive = tempfile::tempdir().unwrap();
    let file = drive.path().join("KILLER.DAT");
    win_as(drive.path(), "ada");
    let truncated = fs::read(&file).unwrap()[..40].to_vec();
    fs::write(&file, &truncated).unwrap();

    let mut game = win_as(drive.path(), "bob");
    assert!(has_alert(&game));
    game.press(Key::Return);
    game.settle();
    assert_eq!(fs::read(&file).unwrap(), truncated);

    let mut game = win_as(drive.path(), "cy");
    game.click(SECOND_BUTTON);
    game.settle();
    assert_eq!(
        (names(drive.path()), fs::read(drive.path().join("KILLER.BAD")).unwrap()),
        (vec!["CY".into()], truncated)
    );
}

#[cfg(unix)]
#[test]
fn a_read_only_folder_gives_an_alert_and_the_score_can_be_saved_later() {
    use std::os::unix::fs::PermissionsExt;
    let drive = tempfile::tempdir().unwrap();
    win_as(drive.path(), "ada");
    fs::set_permissions(drive.path(), fs::Permissions::from_mode(0o555)).unwrap();
    let mut game = win_as(drive.path(), "bob");
    fs::set_permissions(drive.path(), fs::Permissions::from_mode(0o755)).unwrap();
    assert!(has_alert(&game));
    assert_eq!(names(drive.path()), ["ADA"]);
    game.click(SECOND_BUTTON);
    game.settle();
    assert_eq!(names(drive.path()), ["ADA", "BOB"]);
}

#[test]
fn a_power_cut_at_any_moment_of_a_save_loses_no_earlier_score() {
    let drive = tempfile::tempdir().unwrap();
    win_as(drive.path(), "ada");
    let mut game = won(drive.path());
    game.machine.input(petri_machine::Input::Key { key: Key::Return, down: true });
    let mut states = Vec::new();
    for _ in 0..2000 {
        (0..100).for_each(|_| game.machine.step().unwrap());
        let files = fs::read_dir(drive.path())
            .unwrap()
            .flatten()
            .map(|file| (file.file_name(), fs::read(file.path()).unwrap()));
        states.push(files.collect::<std::collections::BTreeMap<_, _>>());
    }
    states.dedup();
    assert!(states.len() >= 7 && names(drive.path()).len() == 2, "the save has {} states", states.len());
    for files in states {
        let copy = tempfile::tempdir().unwrap();
        files.into_iter().for_each(|(name, bytes)| fs::write(copy.path().join(name), bytes).unwrap());
        win_as(copy.path(), "cy");
        let names = names(copy.path());
        assert!(names[0] == "ADA" && names.last().unwrap() == "CY", "{names:?}");
    }
}

#[test]
fn games_that_save_at_once_lose_no_score() {
    let drive = tempfile::tempdir().unwrap();
    let together = std::sync::Barrier::new(8);
    std::thread::scope(|scope| {
        for name in 'a'..='h' {
            let (drive, together) = (drive.path(), &together);
            scope.spawn(move || {
                let mut game = won(drive);
                game.press(Key::Char(name));
                together.wait();
                game.press(Key::Return);
                game.settle();
            });
        }
    });
    let mut names = names(drive.path());
    names.sort();
    assert_eq!(names.concat(), "ABCDEFGH");
}
