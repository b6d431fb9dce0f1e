//! A desk calculator with decimal floating point, precedence, brackets, square roots and a memory.

#![no_std]
#![no_main]

include!("../common/main.rs");
include!("../common/digest.rs");
include!("../common/random.rs");

const PLACES: usize = 10;
const MAX_EXPONENT: i8 = 40;
/// `#` stands for any digit, `r` takes the root, `n` negates, `m` adds to the memory and `R` recalls it.
const KEYS: &[u8] = b"###.##*1.175=m##.#+#.##*(###-##.#)/7=m2#r=R/12-####=n*.0##=1/(3-3)=9nr=(#.#+(##-#/3)*4)/1#.5=m\
    99999999*99999999*99999999*99999999*99999999*99999999=R*R+###=r.000#/8####=";

/// The first digit takes carries, and the point comes after it.
type Digits = [u8; PLACES];

fn add_digits(sum: &mut Digits, other: &Digits) {
    let mut carry = false;
    for (digit, &more) in sum.iter_mut().zip(other).rev() {
        *digit += more + u8::from(carry);
        carry = *digit >= 10;
        if carry {
            *digit -= 10;
        }
    }
}

fn subtract_digits(rest: &mut Digits, other: &Digits) {
    let mut borrow = false;
    for (digit, &less) in rest.iter_mut().zip(other).rev() {
        let less = less + u8::from(borrow);
        borrow = *digit < less;
        *digit = if borrow { *digit + 10 - less } else { *digit - less };
    }
}

fn shift_right(digits: &mut Digits) {
    digits.copy_within(..PLACES - 1, 1);
    digits[0] = 0;
}

fn shift_left(digits: &mut Digits) {
    digits.copy_within(1.., 0);
    digits[PLACES - 1] = 0;
}

#[derive(Clone, Copy)]
enum Fault {
    Overflow,
    DivisionByZero,
    NegativeRoot,
}

#[derive(Clone, Copy)]
struct Number {
    negative: bool,
    exponent: i8,
    digits: Digits,
}

impl Number {
    /// Its exponent is below every other, so it compares as the smallest.
    const ZERO: Self = Self { negative: false, exponent: -MAX_EXPONENT - 1, digits: [0; PLACES] };
    const HALF: Self = Self { negative: false, exponent: 0, digits: [0, 5, 0, 0, 0, 0, 0, 0, 0, 0] };

    fn is_zero(&self) -> bool {
        self.digits[1] == 0
    }

    fn negated(self) -> Self {
        Self { negative: !self.negative && !self.is_zero(), ..self }
    }

    fn normalised(mut self) -> Result<Self, Fault> {
        if self.digits.iter().all(|&digit| digit == 0) {
            return Ok(Self::ZERO);
        }
        if self.digits[0] != 0 {
            shift_right(&mut self.digits);
            self.exponent += 1;
        }
        while self.digits[1] == 0 {
            shift_left(&mut self.digits);
            self.exponent -= 1;
        }
        if self.exponent > MAX_EXPONENT {
            return Err(Fault::Overflow);
        }
        Ok(if self.exponent < -MAX_EXPONENT { Self::ZERO } else { self })
    }

    fn plus(self, other: Self) -> Result<Self, Fault> {
        let smaller = (self.exponent, self.digits) < (other.exponent, other.digits);
        let (mut large, mut small) = if smaller { (other, self) } else { (self, other) };
        for _ in 0..large.exponent.abs_diff(small.exponent).min(PLACES as u8) {
            shift_right(&mut small.digits);
        }
        if large.negative == small.negative {
            add_digits(&mut large.digits, &small.digits);
        } else {
            subtract_digits(&mut large.digits, &small.digits);
        }
        large.normalised()
    }

    fn times(self, other: Self) -> Result<Self, Fault> {
        let mut digits = [0; PLACES];
        for &digit in other.digits[1..].iter().rev() {
            for _ in 0..digit {
                add_digits(&mut digits, &self.digits);
            }
            shift_right(&mut digits);
        }
        Self { negative: self.negative != other.negative, exponent: self.exponent + other.exponent, digits }
            .normalised()
    }

    fn over(self, other: Self) -> Result<Self, Fault> {
        if other.is_zero() {
            return Err(Fault::DivisionByZero);
        }
        let (mut rest, mut digits) = (self.digits, [0; PLACES]);
        for digit in &mut digits {
            while rest >= other.digits {
                subtract_digits(&mut rest, &other.digits);
                *digit += 1;
            }
            shift_left(&mut rest);
        }
        Self { negative: self.negative != other.negative, exponent: self.exponent - other.exponent, digits }
            .normalised()
    }

    fn root(self) -> Result<Self, Fault> {
        if self.negative {
            return Err(Fault::NegativeRoot);
        }
        if self.is_zero() {
            return Ok(self);
        }
        let guess = Self { exponent: (self.exponent + 1) >> 1, ..Self::HALF };
        (0..6).try_fold(guess, |guess, _| self.over(guess)?.plus(guess)?.times(Self::HALF))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Operator {
    Bracket,
    Add,
    Subtract,
    Multiply,
    Divide,
}

impl Operator {
    fn rank(self) -> u8 {
        match self {
            Self::Bracket => 0,
            Self::Add | Self::Subtract => 1,
            Self::Multiply | Self::Divide => 2,
        }
    }
}

struct Entry {
    count: usize,
    after_point: bool,
}

struct Calculator {
    shown: Number,
    memory: Number,
    entry: Option<Entry>,
    pending: [(Number, Operator); 8],
    depth: usize,
}

impl Calculator {
    fn type_in(&mut self, key: u8) {
        let entry = self.entry.get_or_insert_with(|| {
            self.shown = Number { exponent: 0, ..Number::ZERO };
            Entry { count: 0, after_point: false }
        });
        if key == b'.' {
            entry.after_point = true;
        } else if entry.count < PLACES - 2 {
            entry.count += 1;
            self.shown.digits[entry.count] = key - b'0';
            self.shown.exponent += i8::from(!entry.after_point);
        }
    }

    fn reduce(&mut self, rank: u8) -> Result<(), Fault> {
        while let Some(&(left, operator)) = self.pending[..self.depth].last() {
            self.shown = match operator {
                _ if operator.rank() < rank => break,
                Operator::Bracket => break,
                Operator::Add => left.plus(self.shown),
                Operator::Subtract => left.plus(self.shown.negated()),
                Operator::Multiply => left.times(self.shown),
                Operator::Divide => left.over(self.shown),
            }?;
            self.depth -= 1;
        }
        Ok(())
    }

    fn push(&mut self, operator: Operator) -> Result<(), Fault> {
        if operator != Operator::Bracket {
            self.reduce(operator.rank())?;
        }
        *self.pending.get_mut(self.depth).ok_or(Fault::Overflow)? = (self.shown, operator);
        self.depth += 1;
        Ok(())
    }

    fn press(&mut self, key: u8) -> Result<(), Fault> {
        if key.is_ascii_digit() || key == b'.' {
            self.type_in(key);
            return Ok(());
        }
        if self.entry.take().is_some() {
            self.shown = self.shown.normalised()?;
        }
        match key {
            b'+' => self.push(Operator::Add)?,
            b'-' => self.push(Operator::Subtract)?,
            b'*' => self.push(Operator::Multiply)?,
            b'/' => self.push(Operator::Divide)?,
            b'(' => self.push(Operator::Bracket)?,
            b')' | b'=' => {
                self.reduce(1)?;
                self.depth = self.depth.saturating_sub(1);
            }
            b'r' => self.shown = self.shown.root()?,
            b'n' => self.shown = self.shown.negated(),
            b'm' => self.memory = self.memory.plus(self.shown)?,
            b'R' => self.shown = self.memory,
            _ => {}
        }
        Ok(())
    }

    /// The segments to light: a sign, eight digits, and the exponent with its own sign.
    fn display(&self) -> [u8; 12] {
        const SEGMENTS: [u8; 10] = [0x3f, 0x06, 0x5b, 0x4f, 0x66, 0x6d, 0x7d, 0x07, 0x7f, 0x6f];
        const MINUS: u8 = 0x40;
        const POINT: u8 = 0x80;
        let (Number { negative, exponent, digits }, mut lit) = (self.shown, [0; 12]);
        lit[0] = if negative { MINUS } else { 0 };
        for (place, &digit) in lit[1..9].iter_mut().zip(&digits[1..]) {
            *place = SEGMENTS[usize::from(digit)];
        }
        if (0..=8).contains(&exponent) {
            lit[exponent as usize] |= POINT;
        } else if !self.shown.is_zero() {
            let size = usize::from(exponent.unsigned_abs());
            lit[9..].copy_from_slice(&[if exponent < 0 { MINUS } else { 0 }, SEGMENTS[size / 10], SEGMENTS[size % 10]]);
        }
        lit
    }
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let (mut random, mut digest) = (Random(seed), Digest::new());
    let pending = [(Number::ZERO, Operator::Bracket); 8];
    let mut calculator = Calculator { shown: Number::ZERO, memory: Number::ZERO, entry: None, pending, depth: 0 };
    for &key in KEYS {
        let key = if key == b'#' { b'0' + random.next() % 10 } else { key };
        if let Err(fault) = calculator.press(key) {
            digest.add(fault as u8);
            (calculator.shown, calculator.depth) = (Number::ZERO, 0);
        }
        calculator.display().into_iter().for_each(|segments| digest.add(segments));
    }
    digest.value()
}
