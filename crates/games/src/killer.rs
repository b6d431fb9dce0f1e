//! The options of `st-killer`.

use clap::Args;
use petri_automata::killer::{KILLER_START, Rule, SIDE, Settings, Square, Squares};

use crate::{Error, Image, Run, image, parse_seed};

const IMAGE: Image = image!("killer.prg");

/// Killer's own options.
#[derive(Args, Clone, Debug, Default)]
pub struct Killer {
    /// Skip the first question and start with these squares, each COLUMN,ROW from 0 to 20: "9,9 10,9 11,10"
    #[arg(long, value_name = "SQUARES", value_parser = parse_cells)]
    cells: Option<Squares>,
    /// Seed for the cells that the computer places
    #[arg(long, value_name = "N", value_parser = parse_seed)]
    seed: Option<u32>,
    /// The least and most neighbours to survive, and to be born [default: 1-3-2-8]
    #[arg(long, value_name = "RULE", value_parser = parse_rule)]
    rule: Option<Rule>,
}

impl Killer {
    /// The GEMDOS program with these options in it.
    pub fn program(&self, run: Run) -> Result<Vec<u8>, Error> {
        let settings = Settings {
            session: run.session(self.seed, None),
            rule: self.rule.unwrap_or(Settings::DEFAULT.rule),
            cells: self.cells.unwrap_or(Settings::DEFAULT.cells),
        };
        IMAGE.patched(&settings.encode())
    }
}

fn parse_cells(text: &str) -> Result<Squares, String> {
    let tidy = text.split(',').map(str::trim).collect::<Vec<_>>().join(",");
    let parse_square = |word: &str| {
        let numbers =
            word.split_once(',').and_then(|(column, row)| column.parse::<i64>().ok().zip(row.parse::<i64>().ok()));
        let (column, row) = numbers.ok_or(format!("{word:?} is not a square; write COLUMN,ROW, such as 9,10"))?;
        match Square::new(column.clamp(-1, SIDE.into()) as i8, row.clamp(-1, SIDE.into()) as i8) {
            KILLER_START => Err(format!("{word} is where the Killer starts")),
            square if square.is_on_board() => Ok(square),
            _ => Err(format!("{word} is off the board, whose columns and rows are 0 to {}", SIDE - 1)),
        }
    };
    let cells: Squares = tidy.split_whitespace().map(parse_square).collect::<Result<_, _>>()?;
    if cells.is_empty() { Err("no square is given".into()) } else { Ok(cells) }
}

fn parse_rule(text: &str) -> Result<Rule, String> {
    let numbers: Option<Vec<u8>> = text.split('-').map(|number| number.trim().parse().ok()).collect();
    let limits =
        numbers.and_then(|numbers| numbers.try_into().ok()).ok_or("a rule is four numbers, such as 1-3-2-8")?;
    Rule::new(limits).ok_or_else(|| {
        "neighbours go from 0 to 8, each least is at most its most, and a birth needs at least one neighbour".into()
    })
}
