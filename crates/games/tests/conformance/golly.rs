//! Life against `bgolly` on a bounded plane, for every pattern of Debian's `golly` that the game takes.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use petri_games::{Computer, Error, Life};
use petri_patterns::Error as Refusal;

use crate::common::{Game, UNWATCHED, options, printed_cells};

const PATTERNS: &str = "/usr/share/golly/Patterns";

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).expect("golly is not installed").map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

/// Golly's own RLE for a file after some generations: its width, height, rule and runs.
fn bgolly(file: &Path, generations: u32) -> (i32, i32, String, String) {
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("out.rle");
    let mut command = Command::new("bgolly");
    command.args(["-q", "-q", "-m", &generations.to_string(), "-o"]).arg(&output).arg(file).output().unwrap();
    let text = fs::read_to_string(output).unwrap();
    let mut lines = text.lines().filter(|line| !line.starts_with('#'));
    let header: Vec<_> = lines.next().unwrap().split(", ").map(|field| field.split_once(" = ").unwrap().1).collect();
    (header[0].parse().unwrap(), header[1].parse().unwrap(), header[2].into(), lines.collect())
}

fn cells_of_runs(runs: &str) -> BTreeSet<(i32, i32)> {
    let (mut cells, mut x, mut y) = (BTreeSet::new(), 0, 0);
    for run in runs.split_inclusive(|character: char| !character.is_ascii_digit()) {
        let count = run[..run.len() - 1].parse().unwrap_or(1);
        if run.ends_with('o') {
            cells.extend((x..x + count).map(|x| (x, y)));
        }
        (x, y) = if run.ends_with('$') { (0, y + count) } else { (x + count, y) };
    }
    cells
}

fn agrees(computer: Computer, file: &Path) -> bool {
    let printed =
        Game::life(computer, &[file.to_str().unwrap(), "--generations", "100", "--print"], UNWATCHED).finish();
    let (field_width, field_height) = (printed.lines().next().unwrap().len() as i32, printed.lines().count() as i32);

    // Golly's plane has its origin in the middle. It writes only the bounding box, so the edges show the place.
    let (width, height, rule, runs) = bgolly(file, 0);
    let (left, top) = ((field_width - width) / 2 - field_width / 2, (field_height - height) / 2 - field_height / 2);
    let rule = format!("{}:P{field_width},{field_height}", rule.split(':').next().unwrap());
    let placed = tempfile::Builder::new().suffix(".rle").tempfile().unwrap();
    fs::write(&placed, format!("#CXRLE Pos={left},{top}\nx = {width}, y = {height}, rule = {rule}\n{runs}\n")).unwrap();

    let ours = printed_cells(&printed);
    let corner = ours.iter().fold((i32::MAX, i32::MAX), |(left, top), &(x, y)| (left.min(x), top.min(y)));
    cells_of_runs(&bgolly(placed.path(), 100).3) == ours.iter().map(|(x, y)| (x - corner.0, y - corner.1)).collect()
}

fn check(computer: Computer, expected: usize) {
    let is_taken = |file: &PathBuf| match options::<Life>(&[file.to_str().unwrap()]).program(computer, UNWATCHED) {
        Ok(_) => true,
        Err(Error::Pattern { cause: Refusal::Rule { .. } | Refusal::TooLarge { .. }, .. } | Error::Plane { .. }) => {
            false
        }
        Err(error) => {
            assert!(file.extension().is_none_or(|kind| kind != "rle" && kind != "lif"), "{error}");
            false
        }
    };
    let patterns: Vec<_> = files(Path::new(PATTERNS)).into_iter().filter(is_taken).collect();
    let different: Vec<_> = patterns.iter().filter(|file| !agrees(computer, file)).collect();
    println!(
        "Life on the {computer:?} agrees with Golly on {} of {}",
        patterns.len() - different.len(),
        patterns.len()
    );
    assert_eq!((different, patterns.len()), (vec![], expected));
}

#[test]
fn life_on_the_st_agrees_with_golly() {
    check(Computer::St, 55);
}

#[test]
fn life_on_the_c64_agrees_with_golly() {
    check(Computer::C64, 30);
}
