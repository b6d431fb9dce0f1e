//! Turns a file of tests into functions that a guest can call. Every line keeps its number, so that rustc's errors
//! lead back to the item that caused them.

use std::ops::{Range, RangeInclusive};

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

/// What the name of a test's symbol starts with, if it must return and if it must panic.
pub const RETURNS: &str = "returns.";
pub const PANICS: &str = "panics.";

/// The suites' macros that make tests of blocks.
const TEST_MACROS: [&str; 2] = ["test_runtime_and_compiletime", "float_test"];

/// How much of an item is left.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    /// A test with its numbers behind `black_box`, since LLVM would otherwise work most tests out by itself.
    Hidden,
    Plain,
    Removed,
    /// The block of a test that a macro makes, with its numbers hidden.
    Body,
    /// The same as it was written. Only all of the macro's use can be removed.
    PlainBody,
}

struct Item {
    bytes: Range<usize>,
    lines: RangeInclusive<usize>,
    form: Form,
    /// For a test: its `#[test]`, what replaces that, and its numbers.
    test: Option<(Range<usize>, String, Vec<Range<usize>>)>,
}

pub struct File {
    text: String,
    items: Vec<Item>,
}

fn is_punct(token: Option<&TokenTree>, marks: &str) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if marks.contains(punct.as_char()))
}

fn is_word(token: Option<&TokenTree>, word: &str) -> bool {
    matches!(token, Some(TokenTree::Ident(name)) if name == word)
}

fn group(token: Option<&TokenTree>, delimiter: Delimiter) -> Option<&Group> {
    if let Some(TokenTree::Group(group)) = token {
        Some(group).filter(|group| group.delimiter() == delimiter)
    } else {
        None
    }
}

impl File {
    pub fn new(text: String) -> Self {
        let mut file = Self { items: Vec::new(), text };
        file.find_items(file.text.parse().unwrap_or_default(), true);
        file
    }

    /// In a macro, only tests count as items.
    fn find_items(&mut self, stream: TokenStream, is_module: bool) {
        let tokens: Vec<TokenTree> = stream.into_iter().collect();
        let mut start = 0;
        for end in 0..tokens.len() {
            let is_last = is_punct(tokens.get(end), ";")
                || group(tokens.get(end), Delimiter::Brace).is_some() && !is_punct(tokens.get(end + 1), ";>,")
                || group(tokens.get(end), Delimiter::Bracket).is_some()
                    && end == start + 2
                    && is_punct(tokens.get(start + 1), "!")
                    && is_punct(tokens.get(start), "#");
            if is_last || end + 1 == tokens.len() {
                self.add_item(&tokens[start..=end], is_module);
                start = end + 1;
            }
        }
    }

    fn add_item(&mut self, tokens: &[TokenTree], is_module: bool) {
        let attributes = tokens.windows(2).filter(|pair| is_punct(pair.first(), "#"));
        let attributes: Vec<_> = attributes
            .filter_map(|pair| Some((pair, group(pair.get(1), Delimiter::Bracket)?.stream().to_string())))
            .collect();
        let function = tokens.iter().position(|token| is_word(Some(token), "fn"));
        let test = attributes.iter().find(|(_, text)| text == "test").zip(function);
        let (first, last) = (
            test.map_or(0, |_| tokens.iter().position(|it| is_punct(Some(it), "#")).unwrap_or(0)),
            &tokens[tokens.len() - 1],
        );
        let (bytes, lines) = (
            tokens[first].span().byte_range().start..last.span().byte_range().end,
            tokens[first].span().start().line..=last.span().end().line,
        );
        let Some(((attribute, _), function)) = test else {
            let opens_module = tokens.len() > 2 && is_word(tokens.get(tokens.len() - 3), "mod");
            self.items.extend(is_module.then_some(Item { bytes, lines, form: Form::Plain, test: None }));
            for (at, token) in tokens.iter().enumerate() {
                let TokenTree::Group(inner) = token else { continue };
                if TEST_MACROS.iter().any(|name| is_word(tokens.get(at.wrapping_sub(2)), name)) {
                    self.add_bodies(inner);
                } else {
                    self.find_items(inner.stream(), is_module && opens_module && inner.delimiter() == Delimiter::Brace);
                }
            }
            return;
        };
        let name: String = tokens[function + 1..]
            .iter()
            .take_while(|it| group(Some(it), Delimiter::Parenthesis).is_none())
            .map(TokenTree::to_string)
            .collect();
        let says = |word: &str| {
            attributes.iter().any(|(_, text)| text.contains(word) && !text.contains("miri") && !text.starts_with("doc"))
        };
        let kind = if says("should_panic") { PANICS } else { RETURNS };
        let export =
            format!("#[unsafe(export_name = concat!(\"{kind}\", module_path!(), \"::\", stringify!({name})))]");
        let mut numbers = Vec::new();
        group(Some(last), Delimiter::Brace).into_iter().for_each(|body| find_numbers(body, &mut numbers));
        let attribute = attribute[0].span().byte_range().start..attribute[1].span().byte_range().end;
        let returns_value = tokens[function..].iter().any(|token| is_punct(Some(token), "-"));
        let form = if says("ignore") || returns_value { Form::Removed } else { Form::Hidden };
        self.items.push(Item { bytes, lines, form, test: Some((attribute, export, numbers)) });
    }

    /// The blocks that one of [`TEST_MACROS`] is given. The macro's own `#[test]` names them.
    fn add_bodies(&mut self, arguments: &Group) {
        let tokens: Vec<TokenTree> = arguments.stream().into_iter().collect();
        for pair in tokens.windows(2).filter(|pair| !is_punct(pair.first(), ":")) {
            let Some(body) = group(pair.get(1), Delimiter::Brace) else { continue };
            let (bytes, mut numbers) = (body.span().byte_range(), Vec::new());
            find_numbers(body, &mut numbers);
            let lines = body.span().start().line..=body.span().end().line;
            self.items.push(Item { bytes, lines, form: Form::Body, test: Some((0..0, String::new(), numbers)) });
        }
    }

    /// The innermost item that is left around a line, preferably a test.
    pub fn item_at(&self, line: usize) -> Option<(usize, bool)> {
        let around = self
            .items
            .iter()
            .enumerate()
            .filter(|(_, it)| ![Form::Removed, Form::PlainBody].contains(&it.form) && it.lines.contains(&line));
        around.min_by_key(|(_, item)| item.bytes.len()).map(|(index, item)| (index, item.test.is_some()))
    }

    /// Shows a test's numbers, or if they show already, takes an item out.
    pub fn give_up(&mut self, item: usize, is_hopeless: bool) {
        let form = &mut self.items[item].form;
        *form = match *form {
            Form::Body | Form::PlainBody => Form::PlainBody,
            Form::Hidden if !is_hopeless => Form::Plain,
            _ => Form::Removed,
        };
    }

    /// The names of the `mod name;` items.
    pub fn modules(&self) -> impl Iterator<Item = (usize, &str)> {
        let name =
            |item: &Item| self.text[item.bytes.clone()].strip_suffix(';')?.rsplit_once("mod ").map(|(_, name)| name);
        self.items.iter().enumerate().filter_map(move |(index, item)| Some((index, name(item)?)))
    }

    pub fn render(&self) -> String {
        let mut edits: Vec<(Range<usize>, String)> = Vec::new();
        for item in &self.items {
            match (&item.test, item.form) {
                (_, Form::Removed) => {
                    edits.push((item.bytes.clone(), "\n".repeat(item.lines.end() - item.lines.start())))
                }
                (Some((attribute, export, numbers)), form) => {
                    edits.push((attribute.clone(), export.clone()));
                    let hide = |number: &Range<usize>| {
                        (number.clone(), format!("::core::hint::black_box({})", &self.text[number.clone()]))
                    };
                    edits.extend(numbers.iter().filter(|_| matches!(form, Form::Hidden | Form::Body)).map(hide));
                }
                _ => {}
            }
        }
        edits.sort_by_key(|(bytes, _)| (bytes.start, std::cmp::Reverse(bytes.end)));
        let (mut text, mut done) = (String::new(), 0);
        for (bytes, replacement) in edits {
            if bytes.start >= done {
                text.extend([&self.text[done..bytes.start], &replacement]);
                done = bytes.end;
            }
        }
        text + &self.text[done..]
    }
}

/// The numbers that look like values: not fields, lengths, patterns or generic arguments.
fn find_numbers(outer: &Group, found: &mut Vec<Range<usize>>) {
    let tokens: Vec<TokenTree> = outer.stream().into_iter().collect();
    for (at, token) in tokens.iter().enumerate() {
        let before = |distance: usize| at.checked_sub(distance).map(|at| &tokens[at]);
        match token {
            TokenTree::Group(inner) => {
                let other_macro = is_punct(before(1), "!")
                    && before(2).is_some_and(|name| {
                        matches!(name, TokenTree::Ident(_))
                            && !name.to_string().starts_with("assert_eq")
                            && !["assert", "assert_ne", "assert_biteq", "assert_approx_eq", "vec"]
                                .contains(&&*name.to_string())
                    });
                if !other_macro && !is_punct(before(1), "#") && !is_punct(tokens.get(at + 1), "=") {
                    find_numbers(inner, found);
                }
            }
            TokenTree::Literal(literal) if literal.to_string().starts_with(|first: char| first.is_ascii_digit()) => {
                let is_negative =
                    is_punct(before(1), "-") && before(2).is_none_or(|it| matches!(it, TokenTree::Punct(_)));
                let (previous, next) = (before(1 + usize::from(is_negative)), tokens.get(at + 1));
                let is_pattern = is_punct(next, "=") && is_punct(tokens.get(at + 2), ">");
                let is_length = is_punct(previous, ";") && outer.delimiter() == Delimiter::Bracket;
                let is_field = is_punct(previous, ".") && !is_punct(before(2), ".");
                let is_generic = is_punct(next, ">") || is_punct(previous, "<") && is_punct(before(2), ":");
                let is_table = outer.delimiter() == Delimiter::Bracket && tokens.len() > 64;
                // A cast gives a number its type.
                let is_cast = is_word(next, "as");
                if !(is_cast || is_pattern || is_length || is_field || is_generic || is_table) {
                    let start = before(usize::from(is_negative)).unwrap_or(token).span().byte_range().start;
                    found.push(start..token.span().byte_range().end);
                }
            }
            _ => {}
        }
    }
}
