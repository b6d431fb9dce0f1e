//! Run-length encoding: `x = 3, y = 3, rule = B3/S23`, then `bo$2bo$3o!`.

use crate::canvas::Canvas;
use crate::text::Line;
use crate::{Error, parse_rule};

/// Returns the text of the rule, if the file has one.
pub fn read<'a>(lines: impl Iterator<Item = Line<'a>>, canvas: &mut Canvas) -> Result<Option<Line<'a>>, Error> {
    let mut lines = lines.filter(|line| !line.is_blank()).peekable();
    let mut rule = None;
    while let Some(comment) = lines.next_if(|line| line.is_comment()) {
        // In capitals, the same tag gives a position.
        rule = comment.after("#r ").filter(|rule| rule.text.contains('/') || parse_rule(rule.text).is_ok()).or(rule);
    }
    if let Some(header) = lines.next_if(|line| line.text.contains('=')) {
        rule = read_header(header, canvas)?.or(rule);
    }
    // A file for another kind of automaton is better explained by its rule than by its letters.
    let explain = |error| match rule.map(|rule| (rule.number, parse_rule(rule.text))) {
        Some((line, Err(cause))) => Error::Rule { line, cause },
        _ => error,
    };
    read_runs(lines.filter(|line| !line.starts_with("#")), canvas).map_err(explain)?;
    Ok(rule)
}

fn read_header<'a>(header: Line<'a>, canvas: &Canvas) -> Result<Option<Line<'a>>, Error> {
    let (mut rest, mut size, mut rule) = (header.text, [0; 2], None);
    while let Some((key, value)) = rest.split_once('=') {
        let key = key.trim_matches(|c: char| c == ',' || c.is_whitespace()).to_ascii_lowercase();
        // A value runs up to the next key. A rule's may hold commas.
        let before_next_key = |(before, _): (&str, _)| before.trim_end().trim_end_matches(char::is_alphabetic).len();
        let (value, later) = value.split_at(value.split_once('=').map_or(value.len(), before_next_key));
        let value = value.trim_matches(|c: char| c == ',' || c.is_whitespace());
        match key.as_str() {
            "x" | "y" if !value.is_empty() && value.bytes().all(|byte| byte.is_ascii_digit()) => {
                size[usize::from(key == "y")] = value.parse().unwrap_or(u64::MAX);
            }
            "x" | "y" => return Err(header.error(format!("the header's {key} is not a number of cells"))),
            "rule" | "rules" => rule = Some(header.with(value)).filter(|rule| !rule.is_blank()),
            _ => {}
        }
        rest = later;
    }
    canvas.check(size[0], size[1])?;
    Ok(rule)
}

fn read_runs<'a>(lines: impl Iterator<Item = Line<'a>>, canvas: &mut Canvas) -> Result<(), Error> {
    let (mut x, mut y, mut count) = (0i64, 0i64, 0i64);
    // Files with `.` and `A` have a letter for each state. In the others, `B` is just a capital.
    let mut has_states = false;
    let mut open_count = None;
    for line in lines {
        for character in line.text.chars().filter(|character| !character.is_whitespace()) {
            if let Some(digit) = character.to_digit(10) {
                count = count.saturating_mul(10).saturating_add(digit.into());
                open_count = Some(line);
                continue;
            }
            let run = std::mem::take(&mut count).max(1);
            open_count = None;
            has_states |= matches!(character, '.' | 'A');
            match character {
                '!' => return Ok(()),
                '$' => (x, y) = (0, y.saturating_add(run)),
                'b' | '.' => x = x.saturating_add(run),
                'B' if !has_states => x = x.saturating_add(run),
                'o' | 'O' | 'A' | '*' | 'x'..='z' => {
                    canvas.add_run(x, y, run);
                    x = x.saturating_add(run);
                }
                'B'..='X' if has_states => {
                    return Err(line.error(format!("{character:?} is a third state, and cells here have only two")));
                }
                _ => return Err(line.error(format!("{character:?} has no meaning in a pattern"))),
            }
        }
    }
    open_count.map_or(Ok(()), |line| Err(line.error("the file ends in the middle of a run")))
}
