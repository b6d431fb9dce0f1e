use petri_automata::killer::scores::{Entry, Table, Unreadable};
use petri_automata::killer::{Adviser, Game, Outcome, Rule, Square, Squares, random_cells};
use petri_automata::random::Random;

use crate::models;

fn listed(squares: Squares) -> models::Cells {
    let mut cells = models::Cells::new();
    squares.for_each(|square| cells.extend([(square.column.into(), square.row.into())]));
    cells
}

#[test]
fn random_play_under_random_rules_follows_the_model() {
    let mut random = fastrand::Rng::with_seed(1);
    for seed in 0..120 {
        let (survive, born) = (random.u8(0..4), random.u8(1..5));
        let other = [survive, random.u8(survive..9), born, random.u8(born..9)];
        let (rule, limits) =
            if seed % 2 == 0 { (Rule::KILLER, [1, 3, 2, 8]) } else { (Rule::new(other).unwrap(), other) };
        let mut game = Game::new(rule, random_cells(&mut Random::new(seed)));
        let mut model = models::Killer::new(limits.map(usize::from), listed(game.cells));
        for _ in 0..60 {
            let mut moves = model.moves();
            moves.sort_by_cached_key(|to| {
                (!model.cells.contains(to), (to.0 - 10).abs() + (to.1 - 10).abs() + random.i32(0..4))
            });
            let (column, row) = moves.first().copied().filter(|_| random.u8(..8) > 0).unwrap_or((random.i32(0..21), 9));
            game.play(Square::new(column as i8, row as i8));
            model.click((column, row));
            assert_eq!(
                (listed(game.cells), game.score.into(), game.generation.into()),
                (model.cells.clone(), model.score, model.generations)
            );
            assert_eq!(
                (game.outcome == Some(Outcome::Won), game.outcome == Some(Outcome::Lost)),
                (model.is_won(), model.is_lost())
            );
        }
    }
}

#[test]
fn the_computer_places_seven_cells_in_the_middle() {
    let starts: Vec<_> = (0..100).map(|seed| listed(random_cells(&mut Random::new(seed)))).collect();
    assert!(starts.iter().all(|cells| cells.len() == 7));
    let used: models::Cells = starts.into_iter().flatten().collect();
    assert_eq!(used, (8..=12).flat_map(|x| (8..=12).map(move |y| (x, y))).collect());
}

#[test]
fn following_the_hint_wins() {
    for seed in 0..50 {
        let mut game = Game::new(Rule::KILLER, random_cells(&mut Random::new(seed)));
        let mut adviser = Adviser::default();
        while let Some(square) = adviser.hint(&game) {
            assert!(game.play(square) && game.generation < 100);
        }
        assert_eq!(game.outcome, Some(Outcome::Won), "seed {seed}");
    }
}

#[test]
fn a_hint_is_a_legal_move_even_after_the_player_strays() {
    let mut random = fastrand::Rng::with_seed(2);
    for seed in 0..20 {
        let rule = [Rule::KILLER, Rule::CONWAY][seed as usize % 2];
        let mut game = Game::new(rule, random_cells(&mut Random::new(seed)));
        let mut adviser = Adviser::default();
        for _ in 0..30 {
            let Some(hint) = adviser.hint(&game) else { break };
            let moves: Vec<_> = game.moves().collect();
            assert!(moves.contains(&hint));
            game.play(if random.bool() { hint } else { random.choice(moves).unwrap() });
        }
    }
}

fn entry(name: u8, score: u16, generations: u16) -> Entry {
    Entry { name: [name; 10], score, generations }
}

#[test]
fn the_table_keeps_the_ten_best_by_score_then_generations_then_age() {
    let mut table = Table::default();
    for (name, score, generations) in [(b'A', 5, 9), (b'B', 7, 9), (b'C', 5, 8), (b'D', 5, 9)] {
        table.insert(entry(name, score, generations));
    }
    assert_eq!(table.entries().iter().map(|entry| entry.name[0]).collect::<Vec<_>>(), b"BCAD");
    (10..17).for_each(|score| assert_eq!(table.insert(entry(b'E', score, 1)), Some(0)));
    assert_eq!(table.entries()[9], entry(b'A', 5, 9));
    assert_eq!(table.insert(entry(b'F', 5, 9)), None);
}

/// The checksum is from Python's `binascii.crc_hqx`.
fn version_1_file() -> Vec<u8> {
    [&b"\0\x01KILLER\0\x01ADA       \x01\x2C\0\x07"[..], &[0; 126], &[0xC2, 0x42]].concat()
}

#[test]
fn a_file_of_version_1_reads_and_is_written_the_same() {
    let table = Table::decode(&version_1_file()).unwrap();
    assert_eq!(table.entries(), [Entry { name: *b"ADA       ", score: 300, generations: 7 }]);
    assert_eq!(table.encode()[..], version_1_file());
}

#[test]
fn any_truncation_or_changed_byte_is_noticed() {
    let file = version_1_file();
    for place in 0..file.len() {
        assert_eq!(Table::decode(&file[..place]), Err(Unreadable::Damaged));
        let mut changed = file.clone();
        changed[place] ^= 0x10;
        assert_eq!(
            Table::decode(&changed),
            Err(if place < 2 { Unreadable::NewerVersion } else { Unreadable::Damaged })
        );
    }
}
