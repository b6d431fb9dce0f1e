//! Macros, which are text with holes.

pub struct Macro {
    parameters: Vec<String>,
    text: String,
    /// The local labels that the text defines, without their `@`.
    locals: Vec<String>,
}

/// The name at the start of a text, and the rest.
fn split_name(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len()))
}

impl Macro {
    pub fn new(parameters: Vec<String>) -> Self {
        Self { parameters, text: String::new(), locals: Vec::new() }
    }

    pub fn add_line(&mut self, line: &str) {
        let label = line.trim_start().strip_prefix('@').map(split_name);
        self.locals.extend(label.filter(|(_, rest)| rest.trim_start().starts_with([':', '='])).map(|it| it.0.into()));
        self.text.extend([line, "\n"]);
    }

    /// The text of one use, or `None` if that is longer than `room`. `number` makes its local labels its own.
    pub fn expand(&self, arguments: &str, number: usize, room: usize) -> Result<Option<String>, String> {
        let arguments = split_arguments(arguments);
        if arguments.len() != self.parameters.len() {
            return Err(format!("it takes {} arguments, not {}", self.parameters.len(), arguments.len()));
        }
        let (mut text, mut rest) = (String::new(), self.text.as_str());
        while let Some(at) = rest.find(['\\', '@']).filter(|_| text.len() <= room) {
            let (is_local, (name, after)) = (rest[at..].starts_with('@'), split_name(&rest[at + 1..]));
            let follows_name = rest[..at].ends_with(|c: char| c.is_ascii_alphanumeric() || c == '_');
            match self.parameters.iter().position(|parameter| parameter == name).filter(|_| !is_local) {
                Some(position) => text.extend([&rest[..at], arguments[position]]),
                None => text.push_str(&rest[..rest.len() - after.len()]),
            }
            if is_local && !follows_name && self.locals.iter().any(|local| local == name) {
                text.push_str(&format!("@{number}"));
            }
            rest = after;
        }
        text.push_str(rest);
        Ok((text.len() < room).then_some(text))
    }
}

/// Cuts at the commas that are outside brackets and quotes, and stops at a comment.
fn split_arguments(text: &str) -> Vec<&str> {
    let (mut arguments, mut start, mut depth, mut quote) = (Vec::new(), 0, 0_i32, None);
    for (at, character) in text.char_indices().chain([(text.len(), ';')]) {
        match character {
            _ if quote.is_some() && at < text.len() => quote = quote.filter(|&quote| quote != character),
            '"' | '\'' => quote = Some(character),
            '(' => depth += 1,
            ')' => depth -= 1,
            ',' if depth == 0 => {
                arguments.push(text[start..at].trim());
                start = at + 1;
            }
            ';' => {
                arguments.extend(Some(text[start..at].trim()).filter(|last| !last.is_empty() || start > 0));
                break;
            }
            _ => {}
        }
    }
    arguments
}
