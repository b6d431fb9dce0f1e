//! Assembly text to statements. Each CPU reads its own operands through a [`Cursor`].

use crate::expression::OPERATORS;
use crate::{Error, Expr, Instruction, Item, Name, Operator, Place, Source, Statement};

/// Operators and brackets in one line. It bounds the depth of recursion over an expression.
const MAX_TERMS: usize = 1000;
const MAX_STATEMENTS: usize = 2_000_000;

/// Reads a source.
pub fn parse<I: Instruction>(source: &Source) -> Result<Vec<Statement<I>>, Error> {
    let name: Name = source.name.into();
    let mut reader = Reader { statements: Vec::new(), repeats: Vec::new(), scope: name.clone() };
    let error = |line: usize, cause| Error { place: format!("{name}:{line}"), cause };
    for (line, text) in (1..).zip(source.text.trim_start_matches('\u{feff}').lines()) {
        reader.line(text, &Place { source: name.clone(), line }).map_err(|cause| error(line, cause))?;
    }
    match reader.repeats.pop() {
        Some(repeat) => Err(error(repeat.line, "`.rept` has no `.endr`".into())),
        None => Ok(reader.statements),
    }
}

struct Reader<I> {
    statements: Vec<Statement<I>>,
    repeats: Vec<Repeat>,
    /// The label that local labels belong to.
    scope: Name,
}

struct Repeat {
    count: usize,
    first_statement: usize,
    line: usize,
}

impl<I: Instruction> Reader<I> {
    fn line(&mut self, text: &str, place: &Place) -> Result<(), String> {
        let mut cursor = Cursor { rest: text, scope: self.scope.clone(), terms: 0 };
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
            "rept" => {
                let count = cursor.expression()?.evaluate(0, &|name| self.constant(name))?.number;
                let count = usize::try_from(count).map_err(|_| "`.rept` needs a count of 0 or more")?;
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

    /// A symbol that an earlier line set to a plain number.
    fn constant(&self, wanted: &str) -> Option<crate::expression::Evaluated> {
        self.statements.iter().find_map(|statement| match &statement.item {
            Item::Define(name, value) if **name == *wanted => value.evaluate(0, &|_| None).ok(),
            _ => None,
        })
    }
}

/// What is left of a line.
#[derive(Clone)]
pub struct Cursor<'a> {
    rest: &'a str,
    scope: Name,
    terms: usize,
}

impl<'a> Cursor<'a> {
    pub(crate) fn at_end(&self) -> bool {
        self.rest.trim_start().chars().next().is_none_or(|next| next == ';')
    }

    /// Takes this punctuation if it comes next.
    pub(crate) fn eat(&mut self, text: &str) -> bool {
        self.rest.trim_start().strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }

    pub(crate) fn expect(&mut self, text: &str) -> Result<(), String> {
        if self.eat(text) { Ok(()) } else { Err(format!("expected `{text}` at `{}`", self.rest.trim())) }
    }

    /// Runs `read`, and goes back to where it started if that finds nothing.
    pub(crate) fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = self.clone();
        read(&mut ahead).inspect(|_| *self = ahead)
    }

    /// Takes this word, in either case, if it comes next.
    pub(crate) fn keyword(&mut self, wanted: &str) -> bool {
        self.attempt(|cursor| cursor.word().filter(|word| word.eq_ignore_ascii_case(wanted))).is_some()
    }

    /// Takes `.b`, `.w`, `.l` or `.s` if it follows without a space.
    pub(crate) fn suffix(&mut self) -> Option<char> {
        self.attempt(|cursor| {
            cursor.rest = cursor.rest.strip_prefix('.')?;
            cursor.word()?.to_ascii_lowercase().parse().ok().filter(|letter| "bwls".contains(*letter))
        })
    }

    pub(crate) fn word(&mut self) -> Option<&'a str> {
        let starts_word = |c: char| c.is_ascii_alphabetic() || c == '_' || c == '@';
        self.rest = self.rest.trim_start();
        self.rest.starts_with(starts_word).then(|| self.take_while(|c| starts_word(c) || c.is_ascii_digit()))
    }

    pub(crate) fn list<T>(&mut self, mut read: impl FnMut(&mut Self) -> Result<T, String>) -> Result<Vec<T>, String> {
        let mut elements = Vec::new();
        while !self.at_end() && (elements.is_empty() || self.eat(",")) {
            elements.push(read(self)?);
        }
        Ok(elements)
    }

    pub(crate) fn expression(&mut self) -> Result<Expr, String> {
        self.terms = 0;
        self.binary(0)
    }

    fn binary(&mut self, tighter_than: u8) -> Result<Expr, String> {
        let mut left = self.term()?;
        while let Some(&(operator, _, binding)) =
            OPERATORS.iter().find(|(_, spelling, binding)| *binding > tighter_than && self.eat(spelling))
        {
            left = left.binary(operator, self.binary(binding)?);
        }
        Ok(left)
    }

    fn term(&mut self) -> Result<Expr, String> {
        self.terms += 1;
        if self.terms > MAX_TERMS {
            return Err(format!("an expression has more than {MAX_TERMS} terms"));
        }
        if let Some(word) = self.word() {
            return Ok(Expr::Symbol(self.qualified(word)));
        }
        if self.rest.starts_with(|c: char| c.is_ascii_digit()) {
            return self.number(10);
        }
        match self.next_char() {
            Some('$') => self.number(16),
            Some('%') => self.number(2),
            Some('*') => Ok(Expr::Here),
            Some('<') => Ok(Expr::LowByte(Box::new(self.binary(0)?))),
            Some('>') => Ok(Expr::HighByte(Box::new(self.binary(0)?))),
            Some('~') => Ok(self.term()?.binary(Operator::Xor, Expr::Number(-1))),
            Some('-') => Ok(match self.term()? {
                Expr::Number(number) => Expr::Number(number.wrapping_neg()),
                other => Expr::Number(0).binary(Operator::Subtract, other),
            }),
            Some('(') => {
                let inner = self.binary(0)?;
                self.expect(")").map(|()| inner)
            }
            Some('\'') => {
                let code = self.next_char().map_or(0, |character| character as i64);
                self.expect("'").map(|()| Expr::Number(code))
            }
            Some(other) => Err(format!("expected a value at `{other}{}`", self.rest)),
            None => Err("expected a value at the end of the line".into()),
        }
    }

    fn number(&mut self, radix: u32) -> Result<Expr, String> {
        let digits = self.take_while(|c| c.is_ascii_alphanumeric() || c == '_');
        let number = i64::from_str_radix(&digits.replace('_', ""), radix);
        number.map(Expr::Number).map_err(|_| format!("`{digits}` is not a number in base {radix}"))
    }

    fn string(&mut self) -> Result<Option<Vec<u8>>, String> {
        if !self.eat("\"") {
            return Ok(None);
        }
        let text = self.take_while(|c| c != '"');
        self.expect("\"").map(|()| Some(text.into()))
    }

    fn qualified(&self, word: &str) -> Name {
        if word.starts_with('@') { format!("{}{word}", self.scope).into() } else { word.into() }
    }

    fn next_char(&mut self) -> Option<char> {
        self.rest.chars().next().inspect(|next| self.rest = &self.rest[next.len_utf8()..])
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|c| !belongs(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }
}
