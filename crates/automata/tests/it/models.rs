//! The three games as their descriptions have them, written plainly and sharing no code with the games.

use std::collections::BTreeSet;

pub type Cells = BTreeSet<(i32, i32)>;

fn grow(cells: &Cells, lives: impl Fn(bool, usize) -> bool) -> Cells {
    let block = |(x, y): (i32, i32)| (-1..=1).flat_map(move |dx| (-1..=1).map(move |dy| (x + dx, y + dy)));
    let neighbours = |square| block(square).filter(|other| *other != square && cells.contains(other)).count();
    let candidates: Cells = cells.iter().flat_map(|&cell| block(cell)).collect();
    candidates.into_iter().filter(|&square| lives(cells.contains(&square), neighbours(square))).collect()
}

pub fn life_step(cells: &Cells, (width, height): (i32, i32), born: &[usize], survives: &[usize]) -> Cells {
    let mut next = grow(cells, |alive, count| if alive { survives } else { born }.contains(&count));
    next.retain(|(x, y)| (0..width).contains(x) && (0..height).contains(y));
    next
}

pub fn line_step(line: &[u8], rule: &[u8], wrap: bool) -> Vec<u8> {
    let length = line.len() as i32;
    let cell = |at: i32| if wrap || (0..length).contains(&at) { line[at.rem_euclid(length) as usize] } else { 0 };
    (0..length).map(|at| rule[usize::from(cell(at - 1) + cell(at) + cell(at + 1))]).collect()
}

pub fn on_board((column, row): (i32, i32)) -> bool {
    (0..21).contains(&column) && (0..21).contains(&row)
}

#[derive(Clone, Debug)]
pub struct Killer {
    pub rule: [usize; 4],
    pub cells: Cells,
    pub killer: (i32, i32),
    pub score: u32,
    pub generations: u32,
    chain: u32,
}

impl Killer {
    pub fn new(rule: [usize; 4], cells: Cells) -> Self {
        Self { rule, cells, killer: (20, 20), score: 0, generations: 0, chain: 0 }
    }

    pub fn is_lost(&self) -> bool {
        !self.cells.iter().all(|&cell| on_board(cell))
    }

    pub fn is_won(&self) -> bool {
        !self.is_lost() && self.cells.len() <= 1 && self.grown().is_empty()
    }

    pub fn moves(&self) -> Vec<(i32, i32)> {
        let (column, row) = self.killer;
        let squares = (0..21).flat_map(|x| (0..21).map(move |y| (x, y)));
        squares.filter(|(x, y)| ((x - column) * (y - row)).abs() == 2 && !self.is_lost() && !self.is_won()).collect()
    }

    pub fn click(&mut self, square: (i32, i32)) {
        if !self.moves().contains(&square) {
            return;
        }
        self.killer = square;
        if self.cells.remove(&square) {
            self.chain += 1;
            self.score += self.chain;
        } else {
            self.cells = self.grown();
            self.cells.remove(&square);
            self.chain = 0;
            self.generations += 1;
        }
    }

    fn grown(&self) -> Cells {
        let [a, b, c, d] = self.rule;
        grow(&self.cells, |alive, count| if alive { a..=b } else { c..=d }.contains(&count))
    }
}
