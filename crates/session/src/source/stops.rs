//! Where to stop for a line or an inlined function.
//!
//! An optimiser scatters a line's code. Stopping only at its lowest address would miss other paths, and stopping at every
//! piece would stop several times in one pass. So a piece counts unless every way to it has passed through another.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use petri_machine::Disassembly;

use super::{Level, Line, Sources, is_named};
use crate::text::quoted;

/// An address to stop at, and the body that is meant there.
pub type Stop = (u32, usize);

/// More than any function has between two pieces of a line.
const MOST_INSTRUCTIONS: usize = 100_000;

impl Sources {
    /// The first line with code from a number on, in the file whose path ends as given.
    pub(crate) fn find_line(&self, name: &str, number: u32) -> Result<Line, String> {
        let wanted: PathBuf = Path::new(name).components().filter(|part| part.as_os_str() != ".").collect();
        let files = self.tables.files.iter().enumerate();
        let mut found: Vec<_> = files.filter(|(_, file)| file.path.ends_with(&wanted)).collect();
        let lines = self.tables.rows.iter().flat_map(|row| self.chain(Some(row.level))).map(|level| level.line);
        let lines: BTreeSet<_> = lines.collect();
        let first = |file, number| lines.range(Line { file, number }..=Line { file, number: u32::MAX }).next().copied();
        found.retain(|&(file, _)| first(file, 1).is_some());
        let best = found.iter().map(|(_, file)| file.origin).min();
        found.retain(|(_, file)| Some(file.origin) == best);
        match found[..] {
            [] if self.is_empty() => Err("the program has no source lines; run its source, or give --symbols".into()),
            [] => Err(format!("no code of the program is from {}", quoted(name))),
            [(_, one), (_, other), ..] if one.path != other.path => {
                Err(format!("{} may be `{}` or `{}`", quoted(name), one.path.display(), other.path.display()))
            }
            _ => (found.iter().filter_map(|&(file, _)| first(file, number.max(1))).min_by_key(|line| line.number))
                .ok_or_else(|| format!("{} has no code from line {number} on", quoted(name))),
        }
    }

    pub(crate) fn stops_for_line(&self, line: Line, code: impl Fn(u32) -> Disassembly) -> Vec<Stop> {
        self.stops(|level| level.line == line, code)
    }

    /// For every inlined copy of the functions with a name.
    pub(crate) fn stops_for_inlined(&self, name: &str, code: impl Fn(u32) -> Disassembly) -> Vec<Stop> {
        let is_wanted = |level: Level| {
            let body = &self.tables.bodies[level.body];
            body.inlined_at.is_some() && is_named(&body.function, name)
        };
        self.stops(is_wanted, code)
    }

    fn stops(&self, is_wanted: impl Fn(Level) -> bool, code: impl Fn(u32) -> Disassembly) -> Vec<Stop> {
        let mut pieces = BTreeMap::<(usize, usize), Vec<Range<u32>>>::new();
        let mut functions = BTreeMap::<usize, Range<u32>>::new();
        for row in &self.tables.rows {
            let mut levels = self.chain(Some(row.level));
            let function = levels.clone().last().unwrap_or(row.level).body;
            functions.entry(function).or_insert(row.addresses.clone()).end = row.addresses.end;
            if let Some(level) = levels.find(|&level| is_wanted(level)) {
                pieces.entry((function, level.body)).or_default().push(row.addresses.clone());
            }
        }
        let mut stops = Vec::new();
        for ((function, body), pieces) in pieces {
            let Range { start, end } = functions[&function];
            // Assembly may have data between its lines, and has none of a compiler's scattering.
            let found = match self.tables.bodies[function].function.is_empty() {
                true => pieces.iter().map(|piece| piece.start).collect(),
                false => first_pieces(start..end, &pieces, &code),
            };
            stops.extend(found.into_iter().map(|address| (address.wrapping_add(self.displacement), body)));
        }
        stops.sort_unstable();
        stops
    }
}

/// The instructions in the pieces that can be reached without running an earlier one in the same round of any loop.
fn first_pieces(function: Range<u32>, pieces: &[Range<u32>], code: impl Fn(u32) -> Disassembly) -> Vec<u32> {
    let piece_at =
        |address| pieces.get(pieces.partition_point(|it| it.end <= address)).filter(|it| it.start <= address);
    let next = |(address, instruction): &(u32, Disassembly)| {
        // A table in the code must not put the pieces out of step.
        let piece = pieces.get(pieces.partition_point(|it| it.start <= *address)).map_or(u32::MAX, |it| it.start);
        Some(address.checked_add(instruction.length)?.min(piece)).filter(|&next| next < function.end)
    };
    let all =
        std::iter::successors(Some((function.start, code(function.start))), |it| next(it).map(|at| (at, code(at))));
    let instructions: Vec<_> = all.take(MOST_INSTRUCTIONS).collect();
    let mut sources = BTreeMap::<u32, Vec<u32>>::new();
    for (address, instruction) in &instructions {
        instruction.target.into_iter().for_each(|target| sources.entry(target).or_default().push(*address));
    }
    let (mut passed, mut stops, mut previous) = (BTreeSet::new(), Vec::new(), None);
    for &(address, ref instruction) in &instructions {
        let jumps = sources.remove(&address).unwrap_or_default();
        let is_inner_loop = |from: u32| {
            let last =
                pieces[pieces.partition_point(|it| it.end <= address)..].windows(2).find(|it| it[0].end < it[1].start);
            from >= address
                && piece_at(address).is_some()
                && last.map_or(piece_at(from).is_some(), |it| from < it[0].end)
        };
        let mut ways = jumps.into_iter().filter(|&from| !is_inner_loop(from)).chain(previous).peekable();
        let has_passed = ways.peek().is_some() && ways.all(|from| passed.contains(&from));
        let is_piece = piece_at(address).is_some();
        stops.extend((is_piece && !has_passed).then_some(address));
        passed.extend((is_piece || has_passed).then_some(address));
        let goes_on = !["jmp", "bra", "rts", "rte", "rti"].iter().any(|name| instruction.text.starts_with(name));
        previous = goes_on.then_some(address);
    }
    stops
}
