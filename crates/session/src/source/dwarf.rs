//! The tables of an ELF file, from its DWARF.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::path::Path;

use gimli::UnitRef;

use super::entry::{Dwarf, Entry, EntryId, Reader, text};
use super::{Body, File, Level, Line, Origin, Row, Tables, put_in_order};

/// Deeper than any compiler nests modules, blocks and inlined calls.
const MOST_DEPTH: usize = 200;
/// Of rows, and of ranges: many times what fills either machine's memory.
const MOST_ROWS: usize = 2_000_000;
const MOST_FILES: usize = 20_000;

#[derive(Default)]
struct Builder {
    tables: Tables,
    files_by_name: HashMap<(String, String), usize>,
    /// The innermost body from each address on.
    bodies: BTreeMap<u32, Option<usize>>,
    ranges: usize,
}

/// What an entry is to those inside it.
enum Around {
    Module(String),
    Body(usize),
    Other,
}

pub fn tables(dwarf: Dwarf) -> Tables {
    let mut builder = Builder::default();
    for (number, unit) in dwarf.units().enumerate() {
        let files = builder.files(unit);
        builder.lines(unit, &files);
        builder.entries(&dwarf, number, unit, &files);
    }
    Tables { dwarf: Some(dwarf), ..builder.finish() }
}

impl Builder {
    /// Our number for each of a unit's.
    fn files(&mut self, unit: UnitRef<Reader>) -> Vec<Option<usize>> {
        let Some(header) = unit.line_program.as_ref().map(|program| program.header()) else { return Vec::new() };
        let (string, base) = (|value| Some(text(&unit.attr_string(value).ok()?)), unit.comp_dir.as_ref().map(text));
        let file = |index| {
            let file = header.file(index as u64)?;
            let (folder, name) = (file.directory(header).and_then(string), string(file.path_name())?);
            let tables = &mut self.tables;
            Some(*self.files_by_name.entry((folder.unwrap_or_default(), name)).or_insert_with_key(|(folder, name)| {
                tables.files.push(File::new(&Path::new(base.as_deref().unwrap_or_default()).join(folder), name));
                tables.files.len() - 1
            }))
        };
        (0..=header.file_names().len().min(MOST_FILES)).map(file).collect()
    }

    /// Each sequence is a body of its own, unless a function turns out to cover it.
    fn lines(&mut self, unit: UnitRef<Reader>, files: &[Option<usize>]) {
        let Some(mut rows) = unit.line_program.clone().map(|program| program.rows()) else { return };
        let (mut open, mut sequence) = (None, None);
        while let Ok(Some((_, row))) = rows.next_row()
            && self.tables.rows.len() < MOST_ROWS
        {
            let address = row.address() as u32;
            let (start, body) = *sequence.get_or_insert_with(|| {
                self.tables.bodies.push(Body::default());
                (address, self.tables.bodies.len() - 1)
            });
            // A linker leaves what it has discarded at address 0.
            if let Some((from, line)) = open.filter(|_| start != 0) {
                self.tables.rows.push(Row { addresses: from..address, level: Level { body, line } });
            }
            let line = line(files, row.file_index(), row.line().map_or(0, u64::from));
            open = line.filter(|_| !row.end_sequence()).map(|line| (address, line));
            sequence.take_if(|_| row.end_sequence());
        }
    }

    fn entries(&mut self, dwarf: &Dwarf, number: usize, unit: UnitRef<Reader>, files: &[Option<usize>]) {
        let (mut cursor, mut around) = (unit.entries(), Vec::new());
        while let Ok(Some(raw)) = cursor.next_dfs()
            && let depth @ ..MOST_DEPTH = raw.depth() as usize
        {
            around.truncate(depth);
            let id = EntryId(number, raw.offset());
            let body = around.iter().rev().find_map(|it| if let Around::Body(body) = it { Some(*body) } else { None });
            let inner = match raw.tag() {
                gimli::DW_TAG_namespace => dwarf.entry(id).map(|entry| Around::Module(entry.name())),
                gimli::DW_TAG_subprogram => dwarf.entry(id).map(|entry| self.body(&entry, id, None)),
                gimli::DW_TAG_inlined_subroutine => dwarf.entry(id).zip(body).and_then(|(entry, body)| {
                    let number = entry.number(gimli::DW_AT_call_line).unwrap_or(0);
                    let line = line(files, entry.number(gimli::DW_AT_call_file)?, number)?;
                    Some(self.body(&entry, id, Some(Level { body, line })))
                }),
                gimli::DW_TAG_variable if body.is_none() && !raw.has_attr(gimli::DW_AT_declaration) => {
                    let modules =
                        around.iter().filter_map(|it| if let Around::Module(name) = it { Some(&**name) } else { None });
                    self.tables.statics.extend(dwarf.entry(id).map(|entry| {
                        let file = entry.number(gimli::DW_AT_decl_file).and_then(|file| line(files, file, 0));
                        let origin = file.map_or(Origin::Standard, |line| self.tables.files[line.file].origin);
                        (modules.map(str::to_owned).chain([entry.name()]).collect::<Vec<_>>().join("::"), origin, id)
                    }));
                    None
                }
                _ => None,
            };
            around.push(inner.unwrap_or(Around::Other));
        }
    }

    fn body(&mut self, entry: &Entry, id: EntryId, inlined_at: Option<Level>) -> Around {
        let body = self.tables.bodies.len();
        for range in entry.ranges().take(MOST_ROWS - self.ranges) {
            self.ranges += 1;
            self.cover(range, body);
        }
        let symbol = entry.text(gimli::DW_AT_linkage_name);
        let rust = symbol.and_then(|it| Some(format!("{:#}", rustc_demangle::try_demangle(&it).ok()?)));
        self.tables.bodies.push(Body { function: rust.unwrap_or_else(|| entry.name()), inlined_at, entry: Some(id) });
        Around::Body(body)
    }

    fn body_at(&self, address: u32) -> Option<usize> {
        *self.bodies.range(..=address).next_back()?.1
    }

    fn cover(&mut self, range: Range<u32>, body: usize) {
        if !range.is_empty() && range.start != 0 {
            let after = self.body_at(range.end);
            self.bodies.extract_if(range.clone(), |_, _| true).for_each(drop);
            self.bodies.extend([(range.start, Some(body)), (range.end, after)]);
        }
    }

    /// Divides the rows among the bodies.
    fn finish(mut self) -> Tables {
        let mut rows = std::mem::take(&mut self.tables.rows);
        put_in_order(&mut rows);
        for Row { addresses: Range { mut start, end }, level } in rows {
            for end in self.bodies.range(start + 1..end).map(|(&address, _)| address).chain([end]) {
                let body = self.body_at(start).unwrap_or(level.body);
                self.tables.rows.push(Row { addresses: start..end, level: Level { body, ..level } });
                start = end;
            }
        }
        self.tables
    }
}

fn line(files: &[Option<usize>], file: u64, number: u64) -> Option<Line> {
    Some(Line { file: (*files.get(usize::try_from(file).ok()?)?)?, number: number as u32 })
}
