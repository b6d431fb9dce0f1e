use petri_automata::line::{Automaton, CELLS, Row, Rule};
use petri_automata::random::Random;

use crate::models::line_step;

fn values(row: &Row) -> Vec<u8> {
    (0..CELLS).map(|cell| row.get(cell)).collect()
}

#[test]
fn the_defaults_give_the_rows_of_the_description() {
    let (automaton, mut row) = (Automaton::new(Rule::DEFAULT, false), Row::DEFAULT);
    let rows =
        "00000020312000000 00000110213100000 00002113310220000 00013203323221000 00221001223303200 01203223032110010";
    for expected in rows.split(' ') {
        assert_eq!(values(&row)[71..=87].iter().map(u8::to_string).collect::<String>(), expected);
        automaton.step(&mut row.0);
    }
}

#[test]
fn any_rule_follows_the_model_with_and_without_wrap() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let (rule, wrap) = (std::array::from_fn(|_| random.u8(..4)), random.bool());
        let mut row = Row(std::array::from_fn(|_| random.u8(..)));
        let expected = line_step(&values(&row), &rule, wrap);
        Automaton::new(Rule(rule), wrap).step(&mut row.0);
        assert_eq!(values(&row), expected);
    }
}

#[test]
fn a_random_rule_neither_dies_nor_freezes_within_a_screen() {
    for seed in 0..200 {
        let rule = Rule::random(&mut Random::new(seed), &Row::DEFAULT, false);
        let rows: Vec<_> =
            std::iter::successors(Some(values(&Row::DEFAULT)), |row| Some(line_step(row, &rule.0, false)))
                .take(200)
                .collect();
        assert!(rows.windows(2).all(|pair| pair[0] != pair[1]), "{rule:?}");
    }
}
