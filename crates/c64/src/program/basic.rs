//! As much of BASIC as it takes to reach and follow a `SYS` line. A line is a link, a number, and text that ends with a zero.

/// Where BASIC keeps its program.
pub const BASIC_START: u16 = 0x0801;
/// Where BASIC keeps that address.
const BASIC_START_POINTER: i32 = 43;

// BASIC's tokens.
const END: u8 = 0x80;
const REM: u8 = 0x8f;
const POKE: u8 = 0x97;
const PRINT: u8 = 0x99;
const CLR: u8 = 0x9c;
const SYS: u8 = 0x9e;
const NEW: u8 = 0xa2;
const PLUS: u8 = 0xaa;
const MINUS: u8 = 0xab;
const TIMES: u8 = 0xac;
const PEEK: u8 = 0xc2;
const CHR: u8 = 0xc7;

/// The `SYS` that a BASIC program starts with, after any remarks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SysLine {
    pub entry: u16,
    pub number: u16,
    /// The line in which BASIC has more to do once the machine code returns.
    pub goes_on_in: Option<u16>,
}

/// What some programs do before their `SYS`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Print(u8),
    Poke(u16, u8),
}

/// A line's number, and its text without the spaces outside quotes, which BASIC skips even within a number.
struct Line {
    number: u16,
    text: Vec<u8>,
    /// Whether its link points just past it. Many files have no end mark, and go straight on with machine code.
    is_linked: bool,
}

fn lines(program: &[u8]) -> impl Iterator<Item = Line> {
    let mut rest = program;
    std::iter::from_fn(move || {
        let &[link_low, link_high @ 1..=0xff, low, high, ref text @ ..] = rest else { return None };
        let end = text.iter().position(|&byte| byte == 0)?;
        rest = &text[end + 1..];
        let mut is_quoted = false;
        let is_kept = |&byte: &u8| {
            is_quoted ^= byte == b'"';
            is_quoted || byte != b' '
        };
        Some(Line {
            number: u16::from_le_bytes([low, high]),
            text: text[..end].iter().copied().filter(is_kept).collect(),
            is_linked: usize::from(u16::from_le_bytes([link_low, link_high]))
                == usize::from(BASIC_START) + program.len() - rest.len(),
        })
    })
}

/// Text from its first statement on, unless there is none but a remark.
fn statement(text: &[u8]) -> Option<&[u8]> {
    text.iter().position(|&byte| byte != b':').map(|start| &text[start..]).filter(|text| text[0] != REM)
}

/// The `SYS` of a program that does nothing before it. `program` starts at [`BASIC_START`].
pub fn sys_line(program: &[u8]) -> Option<SysLine> {
    opening(program).filter(|(steps, _)| steps.is_empty()).map(|(_, line)| line)
}

/// The `SYS` of a program that before it only prints and pokes constants, and what those do.
pub fn opening(program: &[u8]) -> Option<(Vec<Step>, SysLine)> {
    let (mut lines, mut steps) = (lines(program), Vec::new());
    let mut line = lines.next()?;
    while statement(&line.text).is_none_or(|text| text[0] != SYS) {
        let Some(text) = statement(&line.text) else {
            line = lines.next()?;
            continue;
        };
        let mut expression = Expression { rest: text, depth: 0 };
        expression.simple_statement(&mut steps).filter(|()| expression.is_at_end())?;
        line.text = expression.rest.to_vec();
    }
    let mut expression = Expression { rest: &statement(&line.text)?[1..], depth: 0 };
    let entry = expression.sum()?.try_into().ok()?;
    // Words straight after the number are a signature, at which BASIC would stop.
    let goes_on_in = expression.is_at_end().then(|| {
        let own = Line { text: expression.rest.to_vec(), ..line };
        let mut later = [own].into_iter().chain(lines.take_while(|line| line.is_linked));
        later.find(|line| statement(&line.text).is_some()).filter(|line| is_work(&line.text)).map(|line| line.number)
    });
    Some((steps, SysLine { entry, number: line.number, goes_on_in: goes_on_in.flatten() }))
}

/// Whether text starts with a command or an assignment, and not with an end or a signature.
fn is_work(text: &[u8]) -> bool {
    const EQUALS: u8 = 0xb2;
    match statement(text) {
        Some([END | NEW, ..]) | None => false,
        Some([0x80..=0xcb, ..]) => true,
        Some(text) => text[0].is_ascii_uppercase() && text.contains(&EQUALS),
    }
}

/// As much of BASIC's arithmetic as `SYS` lines use, such as `(2064)` or `PEEK(43)+256*PEEK(44)+26`.
struct Expression<'a> {
    rest: &'a [u8],
    depth: u8,
}

impl Expression<'_> {
    const MAX_DEPTH: u8 = 16;

    fn eat(&mut self, token: u8) -> bool {
        self.rest.strip_prefix(&[token]).map(|rest| self.rest = rest).is_some()
    }

    fn is_at_end(&self) -> bool {
        matches!(self.rest, [] | [b':', ..])
    }

    fn simple_statement(&mut self, steps: &mut Vec<Step>) -> Option<()> {
        match *self.rest.split_off_first()? {
            CLR => {}
            POKE => {
                let address = self.sum().filter(|_| self.eat(b','))?.try_into().ok()?;
                steps.push(Step::Poke(address, self.sum()?.try_into().ok()?));
            }
            PRINT => {
                let mut ends_line = true;
                while !self.is_at_end() {
                    ends_line = !self.eat(b';');
                    if ends_line {
                        steps.extend(self.string()?.into_iter().map(Step::Print));
                    }
                }
                steps.extend(ends_line.then_some(Step::Print(b'\r')));
            }
            _ => return None,
        }
        Some(())
    }

    /// A line's end also closes quotes.
    fn string(&mut self) -> Option<Vec<u8>> {
        if self.eat(CHR) {
            return Some(vec![self.factor()?.try_into().ok()?]);
        }
        self.eat(b'"').then_some(())?;
        let text = self.rest.split_off(..self.rest.iter().take_while(|&&byte| byte != b'"').count())?;
        self.eat(b'"');
        Some(text.to_vec())
    }

    fn sum(&mut self) -> Option<i32> {
        let mut sum = self.product()?;
        loop {
            if self.eat(PLUS) {
                sum = sum.checked_add(self.product()?)?;
            } else if self.eat(MINUS) {
                sum = sum.checked_sub(self.product()?)?;
            } else {
                return Some(sum);
            }
        }
    }

    fn product(&mut self) -> Option<i32> {
        let mut product = self.factor()?;
        while self.eat(TIMES) {
            product = product.checked_mul(self.factor()?)?;
        }
        Some(product)
    }

    fn factor(&mut self) -> Option<i32> {
        let peeks = self.eat(PEEK);
        if !self.eat(b'(') {
            let digits = self.rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
            return str::from_utf8(self.rest.split_off(..digits)?).ok()?.parse().ok();
        }
        self.depth += 1;
        let value = if self.depth <= Self::MAX_DEPTH { self.sum()? } else { return None };
        self.depth -= 1;
        self.eat(b')').then_some(())?;
        if peeks {
            BASIC_START.to_le_bytes().get(value.checked_sub(BASIC_START_POINTER)? as usize).map(|&b| b.into())
        } else {
            Some(value)
        }
    }
}
