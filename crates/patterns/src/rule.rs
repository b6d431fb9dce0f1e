//! Rules as people write them: `B3/S23`, `23/3`, `Life`.

use thiserror::Error;

use crate::{Rule, Size};

/// Names without case, spaces or punctuation.
const NAMES: &[(&[&str], &str)] = &[
    (&["life", "conway", "conwayslife", "conwaylife", "gameoflife", "conwaysgameoflife", "normal"], "b3/s23"),
    (&["highlife"], "b36/s23"),
    (&["seeds"], "b2/s"),
    (&["daynight", "dayandnight"], "b3678/s34678"),
    (&["lifewithoutdeath", "flakes"], "b3/s012345678"),
    (&["34life"], "b34/s34"),
    (&["2x2"], "b36/s125"),
    (&["diamoeba"], "b35678/s5678"),
    (&["replicator"], "b1357/s1357"),
    (&["fredkin"], "b1357/s02468"),
    (&["morley", "move"], "b368/s245"),
    (&["maze"], "b3/s12345"),
    (&["mazectric"], "b3/s1234"),
    (&["anneal"], "b4678/s35678"),
    (&["coral"], "b3/s45678"),
    (&["amoeba"], "b357/s1358"),
    (&["gnarl"], "b1/s1"),
    (&["drylife"], "b37/s23"),
    (&["pedestrianlife"], "b38/s23"),
    (&["longlife"], "b345/s5"),
    (&["killer"], "b2345678/s123"),
];

/// A rule, and the size of the bounded plane that it is meant for, if it gives one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Universe {
    /// The counts of neighbours with which cells are born and survive.
    pub rule: Rule,
    /// The size in a suffix such as `:P80,24`.
    pub plane: Option<Size>,
}

/// A rule that cannot be run.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("cannot run the rule {rule:?}: {reason}")]
pub struct RuleError {
    rule: String,
    reason: &'static str,
}

/// Reads a rule in B/S or S/B notation or by its common name, with Golly's suffix for a bounded plane.
pub fn parse_rule(text: &str) -> Result<Universe, RuleError> {
    let refuse = |reason| RuleError { rule: text.trim().chars().take(60).collect(), reason };
    let plain: String = text.split_whitespace().collect::<String>().to_ascii_lowercase();
    let (name, grid) = plain.split_once(':').unwrap_or((&plain, ""));
    let letters: String = name.chars().filter(char::is_ascii_alphanumeric).collect();
    let notation = NAMES.iter().find(|(names, _)| names.contains(&letters.as_str())).map_or(name, |&(_, rule)| rule);
    let rule = read_notation(notation).ok_or_else(|| {
        refuse(match notation.strip_suffix(['h', 'v', 'l']).and_then(read_notation) {
            Some(_) if notation.ends_with('h') => "its grid is hexagonal, and ours is square",
            Some(_) => "its cells have another neighbourhood than the eight around them",
            None if notation.matches('/').count() > 1 => "its cells have more than two states",
            None => "only rules with two states that count eight neighbours can be run, such as B3/S23",
        })
    })?;
    if rule.born & 1 != 0 {
        return Err(refuse("with B0, cells would be born without neighbours"));
    }
    let plane = match grid.chars().next() {
        None => None,
        Some('t') => return Err(refuse("its grid is a torus, and ours is a bounded plane")),
        Some(_) => Some(read_plane(grid).ok_or_else(|| refuse("its grid is not a bounded plane, as ours is"))?),
    };
    Ok(Universe { rule, plane })
}

fn read_notation(notation: &str) -> Option<Rule> {
    let counts = |digits: &str| digits.chars().try_fold(0, |set, digit| Some(set | 1 << digit.to_digit(9)?));
    let separators = ['/', '_', '\\'];
    let (born, survives) = if let Some(rest) = notation.strip_prefix('b') {
        rest.split_once('s').or(rest.split_once(separators)).unwrap_or((rest, ""))
    } else {
        let (survives, born) = notation.split_once('b').or(notation.split_once(separators))?;
        (born, survives.strip_prefix('s').unwrap_or(survives))
    };
    Some(Rule {
        born: counts(born.trim_end_matches(separators))?,
        survives: counts(survives.trim_end_matches(separators))?,
    })
}

fn read_plane(grid: &str) -> Option<Size> {
    let sides = grid.strip_prefix('p')?;
    let (width, height) = sides.split_once(',').unwrap_or((sides, sides));
    Some(Size { width: width.parse().ok()?, height: height.parse().ok()? })
}
