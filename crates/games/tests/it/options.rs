use petri_games::{Computer, Killer, Life, Line, Run};

use crate::common::{UNWATCHED, options, try_options};

#[test]
fn a_bad_option_is_refused_with_its_cause() {
    let killer = |arguments: &[&str]| try_options::<Killer>(arguments).unwrap_err().to_string();
    assert!(killer(&["--cells", "9,9 21,3"]).contains("21,3 is off the board"));
    assert!(killer(&["--cells", "20,20"]).contains("where the Killer starts"));
    assert!(killer(&["--cells", "9;9"]).contains("COLUMN,ROW"));
    assert!(killer(&["--rule", "3-1-2-8"]).contains("at most its most"));
    let line = |arguments: &[&str]| try_options::<Line>(arguments).unwrap_err().to_string();
    assert!(line(&["--rule", "02132013234"]).contains("'4' is not a digit from 0 to 3"));
    assert!(line(&["--rule", "02132013233"]).contains("this has 11"));
    assert!(line(&["--cells", &"1".repeat(161)]).contains("this has 161"));
    assert!(line(&["--colours", "0,1,2,16"]).contains("0 to 15"));
    assert!(try_options::<Life>(&["--rule", "B03/S23"]).unwrap_err().to_string().contains("B0"));
}

#[test]
fn stray_spaces_and_case_make_no_difference() {
    let killer = |cells| options::<Killer>(&["--cells", cells]).program(UNWATCHED).unwrap();
    assert_eq!(killer(" 9, 9\t10 ,9 "), killer("10,9 9,9"));
    let line = |rule| options::<Line>(&["--rule", rule]).program(UNWATCHED).unwrap();
    assert_eq!(line(" Random "), line("random"));
}

#[test]
fn only_a_run_in_a_window_without_a_seed_differs_from_the_last() {
    let is_repeatable = |arguments: &[&str], run| {
        let line = options::<Line>(arguments);
        (0..4).all(|_| line.program(run).unwrap() == line.program(run).unwrap())
    };
    assert!(is_repeatable(&[], UNWATCHED) && is_repeatable(&["--seed", "7"], Run::default()));
    assert!(!is_repeatable(&[], Run::default()));
}

#[test]
fn a_pattern_takes_the_smallest_view_that_holds_it_or_is_refused_with_both_sizes() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let path = file.path().to_str().unwrap();
    std::fs::write(path, "x = 41, y = 1, rule = B3/S23:T50,50\n41o!").unwrap();
    let life = |computer, more: &[&str]| {
        options::<Life>(&[&[path], more].concat()).program(computer, UNWATCHED).map_err(|error| error.to_string())
    };
    let with_view = |computer, view| life(computer, &["--rule", "Life", "--view", view]);
    assert_eq!(life(Computer::St, &["--rule", "Life"]), with_view(Computer::St, "text"));
    assert_eq!(life(Computer::C64, &["--rule", "Life"]), with_view(Computer::C64, "pixels"));
    assert_eq!(
        with_view(Computer::C64, "text"),
        Err(format!("{path}: the pattern is 41 x 1 cells, and the field is only 40 x 24"))
    );
    assert!(life(Computer::St, &[]).unwrap_err().contains("torus"));
}
