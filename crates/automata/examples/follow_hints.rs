//! Plays Killer from random starts by following every hint, and counts the wins.

use petri_automata::killer::{Adviser, Game, Outcome, Rule, random_cells};
use petri_automata::random::Random;

fn main() {
    let games = std::env::args().nth(1).map_or(1000, |games| games.parse().expect("the number of games"));
    let wins = (0..games).filter(|&seed| {
        let mut game = Game::new(Rule::KILLER, random_cells(&mut Random::new(seed)));
        let mut adviser = Adviser::default();
        while let Some(square) = adviser.hint(&game).filter(|_| game.generation < 100) {
            game.play(square);
        }
        game.outcome == Some(Outcome::Won)
    });
    println!("following the hint wins {} of {games} games", wins.count());
}
