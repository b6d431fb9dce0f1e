use petri_automata::Word;
use petri_automata::life::{Field, Rule, Size};
use petri_automata::random::{ClassicRandom, Random};

use crate::models::{Cells, life_step};

const SIZE: Size = Size { width: 80, height: 24 };

fn cells<W: Word, const S: usize, const R: usize>(field: &Field<W, S, R>) -> Cells {
    let squares = (0..field.size().width).flat_map(|x| (0..field.size().height).map(move |y| (x, y)));
    squares.filter(|&(x, y)| field.get(x, y)).map(|(x, y)| (x as i32, y as i32)).collect()
}

fn follows_the_model<W: Word, const S: usize, const R: usize>(mut field: Field<W, S, R>) {
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..24 {
        let other = Rule { born: random.u16(..512) & !1, survives: random.u16(..512) };
        let rule = if round % 2 == 0 { Rule::CONWAY } else { other };
        let counts = |set: u16| (0..9).filter(|count| set >> count & 1 != 0).collect::<Vec<_>>();
        if round % 3 == 0 {
            field.scatter(&mut Random::new(round))
        } else {
            field.clear()
        }
        for _ in 0..8 {
            let (x, y) = (random.usize(..80), random.usize(..24));
            (0..9).for_each(|_| field.set(x + random.usize(..4), y + random.usize(..4), true));
            let before = cells(&field);
            field.step(rule);
            let now = life_step(&before, (80, 24), &counts(rule.born), &counts(rule.survives));
            assert_eq!((cells(&field), usize::from(field.population())), (now.clone(), now.len()));
            for &(x, y) in now.symmetric_difference(&before) {
                let (x, y) = (x as usize, y as usize);
                assert!(
                    field.strips().any(|s| (s.x..s.x + W::CELLS).contains(&x) && (s.y..s.y + s.now.len()).contains(&y))
                );
            }
        }
    }
}

#[test]
fn any_rule_follows_the_model_in_both_word_sizes() {
    follows_the_model(Field::<u8, 22, 98>::new(SIZE));
    follows_the_model(Field::<u32, 12, 194>::new(SIZE));
}

#[test]
fn a_change_of_size_keeps_the_middle_and_drops_the_rest() {
    let mut field = Field::<u32, 12, 194>::new(SIZE);
    field.scatter(&mut Random::new(1));
    let small = cells(&field);
    field.resize(Size { width: 320, height: 192 });
    assert_eq!(cells(&field), small.iter().map(|(x, y)| (x + 120, y + 84)).collect());
    [(119, 90), (200, 90), (150, 83), (150, 108)].into_iter().for_each(|(x, y)| field.set(x, y, true));
    field.resize(SIZE);
    field.step(Rule::CONWAY);
    assert_eq!(cells(&field), life_step(&small, (80, 24), &[3], &[2, 3]));
}

#[test]
fn the_classic_start_is_every_square_that_the_original_can_draw() {
    for start in [0, 1, 12345, 40000] {
        let mut seed = start;
        let mut draw = |bound| {
            seed = (seed * 899 + 123) % 32767;
            seed % bound
        };
        let mut field = Field::<u8, 22, 98>::new(SIZE);
        field.scatter_classic(&mut ClassicRandom::new(start as u32));
        assert_eq!(cells(&field), (0..5000).map(|_| (draw(80), draw(24))).collect());
    }
}
