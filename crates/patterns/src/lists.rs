//! The formats with a line for each row or for each cell: plaintext, Life 1.05 and Life 1.06.

use crate::Error;
use crate::canvas::Canvas;
use crate::text::Line;

const ALIVE: [char; 4] = ['O', '*', 'o', 'X'];

/// Whether a line is a row of a picture. One of nothing but `o` is rather RLE.
pub fn is_row(line: Line) -> bool {
    line.text.contains(['.', 'O', '*', 'X']) && !line.text.contains(|c: char| c.is_ascii_digit() || "b$!=A".contains(c))
}

pub fn is_coordinates(line: Line) -> bool {
    coordinates(line.text).is_some()
}

fn coordinates(text: &str) -> Option<(i64, i64)> {
    let mut numbers =
        text.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty()).map(str::parse);
    let place = (numbers.next()?.ok()?, numbers.next()?.ok()?);
    numbers.next().is_none().then_some(place)
}

/// Returns the text of the rule, if the file has one.
pub fn read<'a>(lines: impl Iterator<Item = Line<'a>> + Clone, canvas: &mut Canvas) -> Result<Option<Line<'a>>, Error> {
    let mut content = lines.clone().filter(|line| !line.is_comment() && !line.is_blank()).peekable();
    let lists_cells = content.peek().is_some_and(|&line| is_coordinates(line));
    // Where nothing else marks an empty square, spaces do.
    let spaces_count = !content.any(|line| line.text.contains('.'));
    let (mut left, mut y, mut rule) = (0i64, 0i64, None);
    // As in Golly, an empty line is a row only in plaintext.
    let has_empty_rows = !lines.clone().any(|line| line.starts_with("#Life"));
    for line in lines.filter(|line| has_empty_rows || !line.is_blank()) {
        if let Some(place) = line.after("#P").filter(|rest| !rest.text.starts_with(char::is_alphabetic)) {
            let place = if place.is_blank() { Some((0, 0)) } else { coordinates(place.text) };
            (left, y) = place.ok_or_else(|| line.error("#P needs a column and a row"))?;
        } else if line.is_comment() {
            rule = line.after("#R ").filter(|rule| !is_coordinates(*rule)).or(rule);
        } else if !lists_cells {
            let squares = line.text.trim_end().chars().filter(|character| spaces_count || !character.is_whitespace());
            for (column, square) in (0..).zip(squares) {
                if ALIVE.contains(&square) {
                    canvas.add_run(left.saturating_add(column), y, 1);
                } else if square != '.' && !square.is_whitespace() {
                    return Err(line.error(format!("{square:?} is not a square; those are '.', 'O' and '*'")));
                }
            }
            y = y.saturating_add(1);
        } else if !line.is_blank() {
            let (x, y) = coordinates(line.text).ok_or_else(|| line.error("expected a cell's column and row"))?;
            canvas.add_run(x, y, 1);
        }
    }
    Ok(rule)
}
