//! Programs as files hold them, and where they start.

use petri_machine::{Executable, Segment};

use crate::cartridge::{self, Cartridge};
use crate::error::LoadError;
use crate::system::ROM_START;

/// Where BASIC keeps its program.
const BASIC_START: u16 = 0x0801;
/// Where BASIC keeps that address.
const BASIC_START_POINTER: i32 = 43;
const MEMORY_SIZE: u64 = 0x1_0000;

// BASIC's tokens.
const REM: u8 = 0x8f;
const SYS: u8 = 0x9e;
const PLUS: u8 = 0xaa;
const MINUS: u8 = 0xab;
const TIMES: u8 = 0xac;
const PEEK: u8 = 0xc2;

/// Something to run: a `.prg`, a cartridge or a linked executable.
#[derive(Clone, Debug)]
pub struct Program(pub(crate) Kind);

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Loaded { segments: Vec<Segment>, start: Start },
    Cartridge(Cartridge),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Start {
    /// It is in BASIC's memory, to be `RUN`. It may do no more than `SYS` to an address.
    Run {
        sys: Option<u16>,
    },
    At(u16),
}

impl Program {
    /// Reads a `.prg` or a `.crt`, which it tells apart by content.
    pub fn parse(file: &[u8]) -> Result<Self, LoadError> {
        if file.starts_with(cartridge::SIGNATURE) {
            return Ok(Self(Kind::Cartridge(Cartridge::parse(file)?)));
        }
        let [low, high, _, ..] = *file else { return Err(LoadError::TooShort(file.len())) };
        let (address, bytes) = (u16::from_le_bytes([low, high]), &file[2..]);
        let segment = Segment { address: address.into(), bytes: bytes.to_vec(), zeroed: 0 };
        check_fit(&segment)?;
        let last = address + (bytes.len() - 1) as u16;
        let basic = BASIC_START.checked_sub(address).and_then(|offset| bytes.get(usize::from(offset)..));
        let start = match basic.map(|basic| (basic, sys_address(basic))) {
            Some((_, Some(entry))) if entry > last && entry < ROM_START => {
                return Err(LoadError::EntryMissing { entry, last });
            }
            Some((_, Some(entry))) => Start::Run { sys: Some(entry) },
            // A line is a link, a number, and text that ends with a zero.
            Some((basic, None)) if address == BASIC_START && !basic.iter().skip(4).any(|&byte| byte == 0) => {
                return Err(LoadError::LineCutShort);
            }
            // The link to the second line is near the start.
            Some(([_, 0x08, ..], None)) => Start::Run { sys: None },
            _ => Start::At(address),
        };
        Ok(Self(Kind::Loaded { segments: vec![segment], start }))
    }

    /// Takes a program that is linked for fixed addresses.
    pub fn from_executable(executable: &Executable) -> Result<Self, LoadError> {
        executable.segments.iter().try_for_each(check_fit)?;
        let entry = u16::try_from(executable.entry);
        let entry = entry.map_err(|_| LoadError::TooLong { address: executable.entry, length: 1 })?;
        Ok(Self(Kind::Loaded { segments: executable.segments.clone(), start: Start::At(entry) }))
    }

    /// What it puts in memory.
    pub fn segments(&self) -> Vec<Segment> {
        match &self.0 {
            Kind::Loaded { segments, .. } => segments.clone(),
            Kind::Cartridge(cartridge) => cartridge.segments(),
        }
    }

    /// Whether it starts with a BASIC line that calls machine code.
    pub fn has_sys_line(&self) -> bool {
        matches!(self.0, Kind::Loaded { start: Start::Run { sys: Some(_) }, .. })
    }

    /// The address of its first instruction, where the file tells.
    pub fn entry(&self) -> Option<u16> {
        match self.0 {
            Kind::Loaded { start: Start::At(entry) | Start::Run { sys: Some(entry) }, .. } => Some(entry),
            _ => None,
        }
    }
}

fn check_fit(segment: &Segment) -> Result<(), LoadError> {
    let (address, length) = (segment.address, segment.bytes.len() as u64 + u64::from(segment.zeroed));
    if u64::from(address) + length <= MEMORY_SIZE { Ok(()) } else { Err(LoadError::TooLong { address, length }) }
}

/// The address of the `SYS` that a BASIC program starts with, after any remarks.
fn sys_address(mut basic: &[u8]) -> Option<u16> {
    loop {
        let [_, 1..=0xff, _, _, text @ ..] = basic else { return None };
        let end = text.iter().position(|&byte| byte == 0)?;
        // BASIC skips spaces wherever they are, even within a number.
        let line: Vec<u8> = text[..end].iter().copied().filter(|&byte| byte != b' ').collect();
        match line.iter().position(|&byte| byte != b':').map(|start| &line[start..]) {
            Some([SYS, rest @ ..]) => return Expression { rest, depth: 0 }.sum()?.try_into().ok(),
            Some([REM, ..]) | None => basic = &text[end + 1..],
            Some(_) => return None,
        }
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
