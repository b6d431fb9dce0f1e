use std::collections::HashMap;

use petri_games::WideLine;
use petri_machine::{Input, Key};

use crate::common::{Game, UNWATCHED, WATCHED, options, try_options};
use crate::models::line_step;

type Rows = Vec<Vec<u32>>;

/// The states of so many generations.
fn model(rule: &str, cells: &str, wrap: bool, count: usize) -> Rows {
    let digits = |text: &str| text.chars().map(|digit| digit.to_digit(16).unwrap() as u8).collect::<Vec<_>>();
    let mut first = vec![0; 320];
    first[(320 - cells.len()) / 2..][..cells.len()].copy_from_slice(&digits(cells));
    let lines = std::iter::successors(Some(first), |line| Some(line_step(line, &digits(rule), wrap)));
    lines.take(count).map(|line| line.into_iter().map(u32::from).collect()).collect()
}

/// Whether each state has a colour of its own, and state 0 that of the border. Rows that are not given must be empty.
fn shows(game: &Game, rows: &[Vec<u32>]) -> bool {
    let picture = game.machine.picture();
    let (mut colours, mut states) =
        (HashMap::from([(0, picture.colour(0, 0))]), HashMap::from([(picture.colour(0, 0), 0)]));
    (0..200).flat_map(|y| (0..320).map(move |x| (x, y))).all(|(x, y)| {
        let (state, colour) = (rows.get(y).map_or(0, |row| row[x]), picture.colour(96 + 2 * x, 58 + 2 * y));
        *colours.entry(state).or_insert(colour) == colour && *states.entry(colour).or_insert(state) == state
    })
}

fn text(random: &mut fastrand::Rng, states: u32, length: u32) -> String {
    (0..length).map(|_| random.digit(states)).collect()
}

#[test]
fn the_picture_follows_the_model_for_every_number_of_states() {
    let mut random = fastrand::Rng::with_seed(1);
    for states in 2..=16 {
        let (rule, cells) = (
            text(&mut random, states, 3 * states - 2),
            text(&mut random, states, [1, 6, 33, 320][states as usize % 4]),
        );
        let (count, wrap) = ([50, 200, 201, 333, 2100][states as usize % 5], states % 3 == 0);
        let arguments = ["--rule", &rule, "--cells", &cells, "--generations", &count.to_string(), "--wrap"];
        let mut game =
            Game::on_st(&options::<WideLine>(&arguments[..6 + usize::from(wrap)]).program(UNWATCHED).unwrap(), None);
        game.finish();
        assert!(shows(&game, &model(&rule, &cells, wrap, count)[count.saturating_sub(200)..]), "{arguments:?}");
    }
}

#[test]
fn sixteen_states_paint_and_scroll_a_row_every_frame_with_sound_on() {
    let rule = text(&mut fastrand::Rng::with_seed(2), 16, 46);
    let expected = model(&rule, "F1", false, 1000);
    let mut game =
        Game::on_st(&options::<WideLine>(&["--rule", &rule, "--cells", "F1"]).program(WATCHED).unwrap(), None);
    game.wait(30);
    game.press(Key::Char('a'));
    game.wait(10);
    let painted = (1..60).find(|&painted| shows(&game, &expected[..painted])).unwrap();
    game.machine.listen(true);
    for painted in painted..500 {
        // A row shows as it is painted, but a new address only from the next frame on.
        game.wait(u32::from(painted == 201));
        assert!(shows(&game, &expected[painted.saturating_sub(200)..painted]), "row {painted}");
        game.wait(1);
    }
    assert!(game.machine.take_samples().iter().any(|&sample| sample.abs() > 500));
    game.machine.input(Input::Key { key: Key::Char('q'), down: true });
    game.finish();
}

#[test]
fn options_that_contradict_the_rule_are_refused() {
    for rule in ["01", "01201", "0120", "0g10"] {
        assert!(try_options::<WideLine>(&["--rule", rule]).is_err(), "{rule}");
    }
    for arguments in
        [["--rule", "0110", "--states", "3"], ["--rule", "0110", "--cells", "2"], ["--states", "5", "--cells", "15"]]
    {
        assert!(options::<WideLine>(&arguments).program(WATCHED).is_err(), "{arguments:?}");
    }
}
