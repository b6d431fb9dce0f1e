//! The words, numbers and expressions of one line.

use crate::expression::OPERATORS;
use crate::{Expr, Name, Operator};

/// Operators and brackets in one line. It bounds the depth of recursion over an expression.
const MAX_TERMS: usize = 1000;

/// What is left of a line.
#[derive(Clone)]
pub struct Cursor<'a> {
    pub(crate) rest: &'a str,
    /// The label that local labels belong to.
    pub(crate) scope: Name,
    terms: usize,
}

impl<'a> Cursor<'a> {
    pub(crate) fn new(line: &'a str, scope: Name) -> Self {
        Self { rest: line, scope, terms: 0 }
    }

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

    pub(crate) fn string(&mut self) -> Result<Option<Vec<u8>>, String> {
        if !self.eat("\"") {
            return Ok(None);
        }
        let text = self.take_while(|c| c != '"');
        self.expect("\"").map(|()| Some(text.into()))
    }

    pub(crate) fn qualified(&self, word: &str) -> Name {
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
