//! Splits a line of a script into words.

use petri_session::text::quoted;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word {
    /// As written, without its quotes. Backslashes are still there, since in a path they are not escapes.
    pub raw: String,
    pub is_quoted: bool,
}

/// The quote that ends a string. Word processors curl them.
fn closing_quote(opening: char) -> Option<char> {
    match opening {
        '"' | '\'' => Some(opening),
        '“' => Some('”'),
        '‘' => Some('’'),
        _ => None,
    }
}

fn is_space(character: char) -> bool {
    character.is_whitespace() || character == '\u{200b}'
}

pub fn split(line: &str) -> Result<Vec<Word>, String> {
    let mut words = Vec::new();
    let mut characters = line.chars().peekable();
    loop {
        while characters.next_if(|&character| is_space(character)).is_some() {}
        if characters.peek().is_none_or(|&character| character == '#') {
            return Ok(words);
        }
        let mut word = Word { raw: String::new(), is_quoted: false };
        while let Some(character) = characters.next_if(|&character| !is_space(character) && character != '#') {
            // A quote opens a word, or the value in `--cells="1,2 3,4"`. Elsewhere it is an apostrophe.
            let Some(closing) = closing_quote(character).filter(|_| word.raw.is_empty() || word.raw.ends_with('='))
            else {
                word.raw.push(character);
                continue;
            };
            word.is_quoted = true;
            loop {
                match characters.next().ok_or(format!("the closing {closing} is missing"))? {
                    character if character == closing => break,
                    '\\' => word.raw.extend(['\\'].into_iter().chain(characters.next())),
                    character => word.raw.push(character),
                }
            }
        }
        words.push(word);
    }
}

impl Word {
    /// With the separators of Windows made portable.
    pub fn path(&self) -> String {
        self.raw.replace('\\', "/")
    }

    /// With its escapes replaced.
    pub fn text(&self) -> Result<String, String> {
        let mut characters = self.raw.chars();
        let mut text = String::new();
        while let Some(character) = characters.next() {
            text.push(match character {
                '\\' if self.is_quoted => match characters.next().unwrap_or('\\') {
                    'n' | 'r' => '\n',
                    't' => '\t',
                    literal @ ('\\' | '"' | '\'') => literal,
                    other => {
                        let escape = quoted(&format!("\\{other}"));
                        return Err(format!("unknown escape {escape}; there are \\n, \\t, \\\" and \\\\"));
                    }
                },
                _ => character,
            });
        }
        Ok(text)
    }
}
