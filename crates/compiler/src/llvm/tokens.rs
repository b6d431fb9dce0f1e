//! Cuts LLVM's text into tokens, and steps through them.

use super::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    /// A keyword, a type, a number or a label's name.
    Word(&'a str),
    Local(&'a str),
    Global(&'a str),
    /// The inside of a quoted string, escapes and all.
    Text(&'a str),
    Mark(u8),
    LineEnd,
    End,
}

pub fn tokenize(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::with_capacity(text.len() / 6);
    // Metadata is most of a file, and `metadata` reads only the part that is needed.
    for mut rest in text.lines().filter(|line| !line.starts_with('!')) {
        loop {
            rest = rest.trim_start();
            let token = match rest.chars().next() {
                None | Some(';') => break,
                Some(sigil @ ('%' | '@')) => {
                    rest = &rest[1..];
                    if sigil == '%' { Token::Local(name(&mut rest)) } else { Token::Global(name(&mut rest)) }
                }
                Some('"') => Token::Text(name(&mut rest)),
                Some(first) if is_word(first) => Token::Word(name(&mut rest)),
                Some(mark) => {
                    rest = &rest[mark.len_utf8()..];
                    Token::Mark(u8::try_from(mark).unwrap_or(b'?'))
                }
            };
            tokens.push(token);
        }
        tokens.push(Token::LineEnd);
    }
    tokens
}

fn is_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_.$-+".contains(character)
}

fn name<'a>(rest: &mut &'a str) -> &'a str {
    let name;
    (name, *rest) = match rest.strip_prefix('"') {
        Some(quoted) => quoted.split_once('"').unwrap_or((quoted, "")),
        None => rest.split_at(rest.find(|character| !is_word(character)).unwrap_or(rest.len())),
    };
    name
}

/// The bytes of a string with `\\` and `\41` escapes.
pub fn unescape(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    let mut rest = text.as_bytes();
    let digit = |digit: &u8| char::from(*digit).to_digit(16).unwrap_or(0) as u8;
    loop {
        rest = match rest {
            [b'\\', byte @ b'\\', rest @ ..] => {
                bytes.push(*byte);
                rest
            }
            [b'\\', high, low, rest @ ..] => {
                bytes.push(digit(high) << 4 | digit(low));
                rest
            }
            [byte, rest @ ..] => {
                bytes.push(*byte);
                rest
            }
            [] => return bytes,
        };
    }
}

/// The tokens that are left.
#[derive(Clone, Copy)]
pub struct Tokens<'a>(pub &'a [Token<'a>]);

impl<'a> Tokens<'a> {
    pub fn peek(&self) -> Token<'a> {
        self.0.first().copied().unwrap_or(Token::End)
    }

    pub fn take(&mut self) -> Token<'a> {
        self.0.split_off_first().copied().unwrap_or(Token::End)
    }

    pub fn eat_token(&mut self, wanted: Token) -> bool {
        self.peek() == wanted && self.take() == wanted
    }

    pub fn eat(&mut self, mark: u8) -> bool {
        self.eat_token(Token::Mark(mark))
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.eat_token(Token::Word(word))
    }

    pub fn expect(&mut self, mark: u8) -> Result<()> {
        if self.eat(mark) { Ok(()) } else { Err(self.unexpected()) }
    }

    pub fn unexpected(&self) -> String {
        format!("unexpected {:?} in LLVM's output", self.peek())
    }

    pub fn word(&mut self) -> Result<&'a str> {
        let Token::Word(word) = self.peek() else { return Err(self.unexpected()) };
        self.take();
        Ok(word)
    }

    pub fn number(&mut self) -> Result<u32> {
        self.word().and_then(|word| word.parse().map_err(|_| format!("the number {word} is out of range")))
    }

    /// Takes the rest of the line, and its end.
    pub fn line(&mut self) -> Self {
        let length = self.0.iter().position(|&token| token == Token::LineEnd).unwrap_or(self.0.len());
        let (line, rest) = self.0.split_at(length);
        self.0 = rest.get(1..).unwrap_or_default();
        Self(line)
    }

    /// What follows the first `word`.
    pub fn after(&self, word: &str) -> Option<Self> {
        self.0.iter().position(|&token| token == Token::Word(word)).map(|at| Self(&self.0[at + 1..]))
    }

    /// Skips a bracketed group, if one starts here.
    pub fn skip_group(&mut self) {
        let mut depth = usize::from(self.eat(b'('));
        while depth > 0 {
            match self.take() {
                Token::Mark(b'(') => depth += 1,
                Token::Mark(b')') => depth -= 1,
                Token::End => return,
                _ => {}
            }
        }
    }

    /// Skips flags and attributes, known or not, up to the next type or value. Returns the `align` among them.
    pub fn skip_attributes(&mut self) -> Option<u32> {
        const STARTS: &[&str] = &[
            "ptr",
            "void",
            "float",
            "double",
            "half",
            "bfloat",
            "fp128",
            "label",
            "metadata",
            "true",
            "false",
            "null",
            "undef",
            "poison",
            "zeroinitializer",
            "getelementptr",
            "inttoptr",
            "ptrtoint",
            "ptrtoaddr",
            "bitcast",
            "addrspacecast",
            "trunc",
            "add",
            "sub",
            "xor",
            "asm",
            "c",
            "splat",
            "blockaddress",
        ];
        let mut align = None;
        while let Token::Word(word) = self.peek() {
            let numeric = word.strip_prefix(['i', 'b', 'f']).unwrap_or(word).starts_with(|c: char| c.is_ascii_digit());
            if numeric || word.starts_with(['+', '-']) || STARTS.contains(&word) {
                break;
            }
            self.take();
            match word {
                "align" => align = self.number().ok(),
                // In a constant expression, the bracket after these is not theirs.
                "inbounds" | "nusw" | "nuw" | "nsw" => {}
                _ => self.skip_group(),
            }
        }
        align
    }
}
