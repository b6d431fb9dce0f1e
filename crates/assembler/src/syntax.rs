//! Assembly text to statements. Each CPU reads its own operands through a [`Cursor`].

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use crate::macros::Macro;
use crate::{Cursor, Error, Instruction, Item, Name, Place, Source, Statement, Target};

const MAX_STATEMENTS: usize = 2_000_000;
/// How deeply macros may use macros, and how many bytes of text they may make in all.
const MAX_MACRO_DEPTH: usize = 64;
const MAX_EXPANSION: usize = 32 << 20;

/// Gives the bytes of a file that `.incbin` names.
type Files<'a> = &'a mut dyn FnMut(&str) -> Result<Vec<u8>, String>;

/// Reads a source that includes no files.
pub fn parse<I: Instruction>(source: &Source) -> Result<Vec<Statement<I>>, Error> {
    parse_with_files(source, &mut |_| Err("there are no files to include here".into()))
}

/// Reads a source. `files` gives the bytes for each `.incbin`.
pub fn parse_with_files<I: Instruction>(source: &Source, files: Files) -> Result<Vec<Statement<I>>, Error> {
    let name: Name = source.name.into();
    let (statements, repeats, macros, defining) = Default::default();
    let mut reader = Reader { statements, repeats, scope: name.clone(), files, macros, defining, expanded: 0 };
    let error = |line: usize, cause| Error { place: format!("{name}:{line}"), cause };
    for (line, text) in (1..).zip(source.text.trim_start_matches('\u{feff}').lines()) {
        reader.line(text, &Place { source: name.clone(), line }, 0).map_err(|cause| error(line, cause))?;
    }
    match (reader.repeats.pop(), reader.defining) {
        (Some(repeat), _) => Err(error(repeat.line, "`.rept` has no `.endr`".into())),
        (_, Some((line, ..))) => Err(error(line, "`.macro` has no `.endm`".into())),
        _ => Ok(align_code(reader.statements)),
    }
}

/// Pads between data and the code after it. A label in between goes with the code if it is the last or a jump leads
/// to it, and otherwise marks the end of the data.
fn align_code<I: Instruction>(statements: Vec<Statement<I>>) -> Vec<Statement<I>> {
    let mut targets = HashSet::new();
    for statement in &statements {
        if let Item::Instruction(instruction) = &statement.item
            && let Some(Target::Fixed(target)) = instruction.flow().target
        {
            target.visit_symbols(&mut |name| _ = targets.insert(name.clone()));
        }
    }
    let (mut aligned, mut end_of_data) = (Vec::<Statement<I>>::new(), None);
    for statement in statements {
        match statement.item {
            Item::Label(_) | Item::Define(..) => {}
            Item::Instruction(_) => {
                if let Some(end) = end_of_data.take().filter(|_| I::ALIGN > 1) {
                    let label = |at: usize| if let Item::Label(name) = &aligned[at].item { Some(name) } else { None };
                    let mut labels = (end..aligned.len()).filter(|&at| label(at).is_some());
                    let target = labels.clone().find(|&at| label(at).is_some_and(|name| targets.contains(name)));
                    let at = target.or(labels.next_back()).unwrap_or(aligned.len());
                    let item = Item::Align(i64::from(I::ALIGN).into());
                    aligned.insert(at, Statement { item, place: statement.place.clone() });
                }
            }
            _ => end_of_data = Some(aligned.len() + 1),
        }
        aligned.push(statement);
    }
    aligned
}

struct Reader<'a, I> {
    statements: Vec<Statement<I>>,
    repeats: Vec<Repeat>,
    /// The label that local labels belong to.
    scope: Name,
    files: Files<'a>,
    /// By their names in lower case, as instructions go.
    macros: HashMap<String, Rc<Macro>>,
    /// The macro whose text is being collected, with its first line and its name.
    defining: Option<(usize, String, Macro)>,
    /// The bytes that macros have made, which also numbers their uses.
    expanded: usize,
}

struct Repeat {
    count: usize,
    first_statement: usize,
    line: usize,
}

impl<I: Instruction> Reader<'_, I> {
    /// `depth` counts the macros that the line comes out of.
    fn line(&mut self, text: &str, place: &Place, depth: usize) -> Result<(), String> {
        let mut cursor = Cursor::new(text, self.scope.clone());
        if let Some((line, name, mut definition)) = self.defining.take() {
            if cursor.eat(".") && cursor.keyword("endm") {
                self.macros.insert(name, Rc::new(definition));
            } else {
                definition.add_line(text);
                self.defining = Some((line, name, definition));
            }
            return Ok(());
        }
        let mut items = Vec::new();
        while let Some(word) = cursor.word() {
            if cursor.eat(":") {
                items.push(Item::Label(cursor.qualified(word)));
                if !word.contains('@') {
                    self.scope = word.into();
                    cursor.scope = word.into();
                }
                continue;
            }
            if cursor.eat("=") {
                items.push(Item::Define(cursor.qualified(word), cursor.expression()?));
            } else if let Some(definition) = self.macros.get(&word.to_ascii_lowercase()).cloned() {
                self.push(items, place);
                return self.expand(&definition, cursor.rest, place, depth).map_err(|cause| match depth {
                    0 => format!("in `{word}`: {cause}"),
                    _ => cause,
                });
            } else {
                items.push(Item::Instruction(I::parse(&word.to_ascii_lowercase(), &mut cursor)?));
            }
            break;
        }
        self.push(items, place);
        if cursor.eat(".") {
            let items = self.directive(&mut cursor, place)?;
            self.push(items, place);
        }
        if cursor.at_end() { Ok(()) } else { Err(format!("unexpected `{}`", cursor.rest.trim())) }
    }

    fn expand(&mut self, definition: &Macro, arguments: &str, place: &Place, depth: usize) -> Result<(), String> {
        if depth == MAX_MACRO_DEPTH {
            return Err(format!("macros nest more than {MAX_MACRO_DEPTH} deep"));
        }
        let text = definition.expand(arguments, self.expanded, MAX_EXPANSION.saturating_sub(self.expanded));
        let text = text?.ok_or_else(|| format!("macros make more than {} MB of text", MAX_EXPANSION >> 20))?;
        self.expanded += text.len() + 1;
        text.lines().try_for_each(|line| self.line(line, place, depth + 1))
    }

    fn push(&mut self, items: Vec<Item<I>>, place: &Place) {
        self.statements.extend(items.into_iter().map(|item| Statement { item, place: Some(place.clone()) }));
    }

    fn directive(&mut self, cursor: &mut Cursor, place: &Place) -> Result<Vec<Item<I>>, String> {
        let name = cursor.word().unwrap_or_default().to_ascii_lowercase();
        let data = |cursor: &mut Cursor, width| {
            cursor.list(|cursor| match cursor.string()? {
                Some(bytes) => Ok(Item::Bytes(bytes)),
                None => Ok(Item::Number(width, cursor.expression()?)),
            })
        };
        Ok(match name.as_str() {
            "byte" => data(cursor, 1)?,
            "word" => data(cursor, 2)?,
            "long" => data(cursor, 4)?,
            "fill" => {
                let count = cursor.expression()?;
                vec![Item::Fill { count, value: if cursor.eat(",") { cursor.expression()? } else { 0.into() } }]
            }
            "align" => vec![Item::Align(cursor.expression()?)],
            "org" => vec![Item::Origin(cursor.expression()?)],
            "incbin" => vec![Item::Bytes(self.include(cursor)?)],
            "macro" => {
                let name = cursor.word().ok_or("`.macro` needs a name")?.to_ascii_lowercase();
                let parameters = cursor.list(|cursor| Ok(cursor.word().ok_or("a parameter needs a name")?.into()))?;
                self.defining = Some((place.line, name, Macro::new(parameters)));
                vec![]
            }
            "endm" => return Err("`.endm` has no `.macro`".into()),
            "rept" => {
                let count = self.count(cursor)?;
                self.repeats.push(Repeat { count, first_statement: self.statements.len(), line: place.line });
                vec![]
            }
            "endr" => {
                let repeat = self.repeats.pop().ok_or("`.endr` has no `.rept`")?;
                let body = self.statements.split_off(repeat.first_statement);
                let total = body.len().saturating_mul(repeat.count);
                if total.saturating_add(self.statements.len()) > MAX_STATEMENTS {
                    return Err(format!("more than {MAX_STATEMENTS} statements"));
                }
                self.statements.extend(body.iter().cycle().take(total).cloned());
                vec![]
            }
            _ => return Err(format!("unknown directive `.{name}`")),
        })
    }

    fn include(&mut self, cursor: &mut Cursor) -> Result<Vec<u8>, String> {
        let name = cursor.string()?.ok_or("`.incbin` needs a file's name in quotes")?;
        let name = String::from_utf8_lossy(&name);
        let bytes = (self.files)(&name)?;
        let skip = if cursor.eat(",") { self.count(cursor)? } else { 0 };
        let end = if cursor.eat(",") { skip.saturating_add(self.count(cursor)?) } else { bytes.len() };
        Ok(bytes.get(skip..end).ok_or_else(|| format!("{name} has only {} bytes", bytes.len()))?.into())
    }

    fn count(&self, cursor: &mut Cursor) -> Result<usize, String> {
        let count = cursor.expression()?.evaluate(0, &|name| self.constant(name))?.number;
        usize::try_from(count).map_err(|_| "a count must be 0 or more".into())
    }

    /// A symbol that an earlier line set to a plain number.
    fn constant(&self, wanted: &str) -> Option<crate::expression::Evaluated> {
        self.statements.iter().find_map(|statement| match &statement.item {
            Item::Define(name, value) if **name == *wanted => value.evaluate(0, &|_| None).ok(),
            _ => None,
        })
    }
}
