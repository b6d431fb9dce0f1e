//! A spreadsheet: formulas are copied down, follow inserted rows, and are worked out on demand and shown.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/digest.rs");
include!("../common/random.rs");

const COLUMNS: usize = 5;
const ROWS: usize = 14;
const WIDTH: usize = 8;
const GOODS: [&str; 6] = ["Disks", "Ribbons", "Paper", "Joysticks", "Cables", "Labels"];

#[derive(Clone, Copy)]
struct Place {
    column: u8,
    row: u8,
}

const fn at(column: u8, row: u8) -> Place {
    Place { column, row }
}

#[derive(Clone, Copy)]
enum Formula {
    Add,
    Times,
    Share,
    Sum,
    Largest,
}

/// Numbers are in hundredths.
#[derive(Clone, Copy)]
enum Cell {
    Empty,
    Label(&'static str),
    Number(i32),
    Formula(Formula, [Place; 2]),
}

#[derive(Clone, Copy)]
enum Fault {
    Circular,
    Division,
    Text,
}

#[derive(Clone, Copy)]
enum State {
    Stale,
    Busy,
    Known(Result<i32, Fault>),
}

struct Sheet {
    cells: [[Cell; COLUMNS]; ROWS],
    states: [[State; COLUMNS]; ROWS],
}

impl Sheet {
    fn set(&mut self, place: Place, cell: Cell) {
        self.cells[usize::from(place.row)][usize::from(place.column)] = cell;
    }

    /// References to the cell's own row move with it.
    fn copy_down(&mut self, from: Place, last_row: u8) {
        for row in from.row + 1..=last_row {
            let mut cell = self.cells[usize::from(from.row)][usize::from(from.column)];
            if let Cell::Formula(_, places) = &mut cell {
                for place in places.iter_mut().filter(|place| place.row == from.row) {
                    place.row = row;
                }
            }
            self.set(at(from.column, row), cell);
        }
    }

    fn insert_row(&mut self, row: u8) {
        let index = usize::from(row);
        self.cells.copy_within(index..ROWS - 1, index + 1);
        self.cells[index].fill(Cell::Empty);
        for cell in self.cells.iter_mut().flatten() {
            if let Cell::Formula(_, places) = cell {
                for place in places.iter_mut().filter(|place| place.row >= row) {
                    place.row += 1;
                }
            }
        }
    }

    fn work_out(&mut self, formula: Formula, [first, second]: [Place; 2]) -> Result<i32, Fault> {
        let mut result = self.value(first)?;
        match formula {
            Formula::Add => result += self.value(second)?,
            Formula::Times => result = result * self.value(second)? / 100,
            Formula::Share => result = (result * 10_000).checked_div(self.value(second)?).ok_or(Fault::Division)?,
            Formula::Sum => {
                for row in first.row + 1..=second.row {
                    result += self.value(at(first.column, row))?;
                }
            }
            Formula::Largest => {
                for row in first.row + 1..=second.row {
                    result = result.max(self.value(at(first.column, row))?);
                }
            }
        }
        Ok(result)
    }

    fn value(&mut self, place: Place) -> Result<i32, Fault> {
        let (row, column) = (usize::from(place.row), usize::from(place.column));
        match self.cells[row][column] {
            Cell::Empty => Ok(0),
            Cell::Label(_) => Err(Fault::Text),
            Cell::Number(number) => Ok(number),
            Cell::Formula(formula, places) => match self.states[row][column] {
                State::Known(result) => result,
                State::Busy => Err(Fault::Circular),
                State::Stale => {
                    self.states[row][column] = State::Busy;
                    let result = self.work_out(formula, places);
                    self.states[row][column] = State::Known(result);
                    result
                }
            },
        }
    }

    fn show(&mut self, digest: &mut Digest) {
        self.states = [[State::Stale; COLUMNS]; ROWS];
        for row in 0..ROWS {
            let mut line = [b' '; COLUMNS * WIDTH];
            for (column, field) in line.chunks_exact_mut(WIDTH).enumerate() {
                match self.cells[row][column] {
                    Cell::Empty => {}
                    Cell::Label(text) => put_text(field, text),
                    _ => match self.value(at(column as u8, row as u8)) {
                        Ok(number) => put_number(field, number),
                        Err(Fault::Circular) => put_text(field, "#CIRC"),
                        Err(Fault::Division) => put_text(field, "#DIV/0"),
                        Err(Fault::Text) => put_text(field, "#TEXT"),
                    },
                }
            }
            line.iter().for_each(|&letter| digest.add(letter));
        }
    }
}

fn put_text(field: &mut [u8], text: &str) {
    for (place, letter) in field.iter_mut().zip(text.bytes()) {
        *place = letter;
    }
}

fn put_number(field: &mut [u8], number: i32) {
    let Ok(mut rest) = u16::try_from(number.unsigned_abs()) else {
        field.fill(b'*');
        return;
    };
    let mut place = WIDTH;
    while rest != 0 || place > WIDTH - 4 {
        place -= 1;
        if place == WIDTH - 3 {
            field[place] = b'.';
        } else {
            field[place] = b'0' + (rest % 10) as u8;
            rest /= 10;
        }
    }
    if number < 0 {
        field[place - 1] = b'-';
    }
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let mut sheet = Sheet { cells: [[Cell::Empty; COLUMNS]; ROWS], states: [[State::Stale; COLUMNS]; ROWS] };
    let (mut random, mut digest) = (Random(seed), Digest::new());
    for (column, title) in (0..).zip(["Item", "Count", "Price", "Cost", "Share"]) {
        sheet.set(at(column, 0), Cell::Label(title));
    }
    for (row, name) in (1..).zip(GOODS) {
        sheet.set(at(0, row), Cell::Label(name));
        sheet.set(at(2, row), Cell::Number(i32::from(random.next()) * 5));
    }
    sheet.set(at(3, 1), Cell::Formula(Formula::Times, [at(1, 1), at(2, 1)]));
    sheet.set(at(4, 1), Cell::Formula(Formula::Share, [at(3, 1), at(3, 7)]));
    sheet.copy_down(at(3, 1), 6);
    sheet.copy_down(at(4, 1), 6);
    sheet.set(at(2, 7), Cell::Formula(Formula::Largest, [at(2, 1), at(2, 6)]));
    sheet.set(at(3, 7), Cell::Formula(Formula::Sum, [at(3, 1), at(3, 6)]));
    sheet.set(at(2, 8), Cell::Number(15));
    sheet.set(at(3, 8), Cell::Formula(Formula::Times, [at(3, 7), at(2, 8)]));
    sheet.set(at(3, 9), Cell::Formula(Formula::Add, [at(3, 7), at(3, 8)]));
    sheet.show(&mut digest);
    for row in 1..=6 {
        sheet.set(at(1, row), Cell::Number((i32::from(random.next() / 8) - 6) * 100));
        sheet.show(&mut digest);
    }
    for mistake in [Cell::Label("many"), Cell::Formula(Formula::Add, [at(3, 9), at(1, 1)]), Cell::Number(9000)] {
        sheet.set(at(1, 2), mistake);
        sheet.show(&mut digest);
    }
    for row in [3, 6] {
        sheet.insert_row(row);
        for column in 0..COLUMNS as u8 {
            sheet.copy_down(at(column, row - 1), row);
        }
        sheet.set(at(1, row), Cell::Number(200));
        sheet.show(&mut digest);
    }
    digest.value()
}
