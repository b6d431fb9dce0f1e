//! Life pattern files: RLE, plaintext, Life 1.05 and Life 1.06, told apart by their content.

mod canvas;
mod lists;
mod rle;
mod rule;
mod text;

use canvas::Canvas;
pub use petri_automata::life::{Rule, Size};
pub use rule::{RuleError, Universe, parse_rule};
use text::Line;
use thiserror::Error;

/// The largest file. One that fills the largest field has less than a megabyte.
pub const FILE_LIMIT: usize = 16 << 20;

/// The live cells of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    /// The size of their bounding box.
    pub size: Size,
    /// Their columns and rows in that box, row by row.
    pub cells: Vec<(usize, usize)>,
    /// The line and the text of its rule.
    rule: Option<(usize, String)>,
}

impl Pattern {
    /// The rule that the file names, if any. A pattern is usable under another rule even if this fails.
    pub fn universe(&self) -> Result<Option<Universe>, Error> {
        let parse =
            |(line, text): &(usize, String)| parse_rule(text).map_err(|cause| Error::Rule { line: *line, cause });
        self.rule.as_ref().map(parse).transpose()
    }
}

/// Why a file gives no pattern. Lines count from 1.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    #[error("the file is larger than {} MB, the limit for patterns", FILE_LIMIT >> 20)]
    FileTooLarge,
    #[error("the file holds no pattern")]
    Empty,
    #[error("this is {0}; the formats that can be read are RLE, plaintext, Life 1.05 and Life 1.06")]
    OtherFormat(&'static str),
    #[error("line {line}: {cause}")]
    Syntax { line: usize, cause: String },
    #[error("line {line}: {cause}")]
    Rule { line: usize, cause: RuleError },
    #[error("the pattern is {width} x {height} cells, and the field is only {} x {}", field.width, field.height)]
    TooLarge { width: u64, height: u64, field: Size },
}

/// Reads a pattern that must fit a field. Memory is taken in proportion to the file, whatever it claims.
pub fn parse(file: &[u8], field: Size) -> Result<Pattern, Error> {
    if file.len() > FILE_LIMIT {
        return Err(Error::FileTooLarge);
    }
    let text = text::decode(file)?;
    let lines = text::lines(&text);
    let first = lines.clone().find(|line| !line.is_blank()).ok_or(Error::Empty)?;
    if first.starts_with("[M2]") || first.starts_with("#MCell") {
        return Err(Error::OtherFormat(if first.starts_with("[") { "a Macrocell file" } else { "an MCell file" }));
    }
    let mut canvas = Canvas::new(field);
    let rule = match lines.clone().find(|line| !line.is_blank() && !line.is_comment()) {
        None if !first.starts_with("#Life") => return Err(Error::Empty),
        Some(line) if !lists::is_row(line) && !lists::is_coordinates(line) => rle::read(lines, &mut canvas)?,
        _ => lists::read(lines, &mut canvas)?,
    };
    let (size, cells) = canvas.finish()?;
    Ok(Pattern { size, cells, rule: rule.map(|Line { number, text }| (number, text.into())) })
}
