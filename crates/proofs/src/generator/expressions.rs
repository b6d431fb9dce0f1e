//! Expressions. None can panic, and none depends on the width of `usize`.

use super::{Generator, Type};

pub fn bits(of: Type) -> u32 {
    of[1..].parse().expect("every type is named for its width")
}

impl Generator {
    pub(super) fn literal(&mut self, of: Type) -> String {
        let number = match self.rng.u8(..6) {
            0 | 1 => self.rng.u128(..10),
            2 => (1_u128 << self.rng.u32(..bits(of))) - self.rng.u128(..2),
            3 => self.rng.u128(..10).wrapping_neg(),
            4 => self.rng.u128(..300),
            _ => self.rng.u128(..),
        };
        format!("({:#x}_u{} as {of})", number << (128 - bits(of)) >> (128 - bits(of)), bits(of))
    }

    fn element(&mut self, depth: u8) -> (String, Type) {
        let of = self.pick(&["u8", "u16"]);
        let index = self.expression(of, depth);
        if self.arrays.is_empty() || self.rng.u8(..4) == 0 {
            let field = self.rng.usize(..self.fields.len());
            return (format!("w.records[{index} as usize % 5].f{field}"), self.fields[field]);
        }
        let array = self.pick(&self.arrays.clone());
        (format!("{}[{index} as usize % {}]", array.name, array.length), array.of)
    }

    /// Something to assign to.
    pub(super) fn place(&mut self) -> (String, Type) {
        let mutable: Vec<_> = self.variables.iter().filter(|variable| variable.mutable).cloned().collect();
        if mutable.is_empty() || self.rng.u8(..4) == 0 {
            return self.element(0);
        }
        let variable = self.recent(&mutable);
        (variable.name, variable.of)
    }

    /// The innermost names are the likeliest.
    fn recent<T: Clone>(&mut self, options: &[T]) -> T {
        let skipped = if self.rng.bool() { options.len().saturating_sub(3) } else { 0 };
        self.pick(&options[skipped..])
    }

    pub(super) fn condition(&mut self, depth: u8) -> String {
        let of = self.any_type();
        let left = self.expression(of, depth.min(1));
        match self.rng.u8(..7) {
            0 if depth > 0 => {
                format!("({} {} {})", self.condition(depth - 1), self.pick(&["&&", "||", "^"]), self.condition(0))
            }
            1 => format!("({left} & (1 << {}) != 0)", {
                let any = self.rng.u32(..bits(of));
                self.pick(&[0, bits(of) - 1, any])
            }),
            2 => format!("{left}.overflowing_{}({}).1", self.pick(&["add", "sub"]), self.expression(of, 0)),
            _ => format!("({left} {} {})", self.pick(&["<", "<=", ">", ">=", "==", "!="]), self.expression(of, 0)),
        }
    }

    pub(super) fn expression(&mut self, of: Type, depth: u8) -> String {
        if depth == 0 {
            if self.variables.is_empty() || self.rng.u8(..4) == 0 {
                return self.literal(of);
            }
            return format!("({} as {of})", self.recent(&self.variables.clone()).name);
        }
        let inner = self.rng.u8(..depth);
        let (x, y, width) = (self.expression(of, depth - 1), self.expression(of, inner), bits(of));
        // Wide products and quotients take the 6502 too long for loops.
        let affordable = self.rounds * width as usize <= 4000;
        match self.rng.u8(..22) {
            0..4 => format!("{x}.wrapping_{}({y})", self.pick(&["add", "sub"])),
            4..7 => format!("({x} {} {y})", self.pick(&["&", "|", "^"])),
            7 | 8 => format!("({x} {} {})", self.pick(&["<<", ">>"]), {
                let any = self.rng.u32(..width);
                self.pick(&[1, any, any])
            }),
            9 => format!("{x}.{}({y} as u32)", self.pick(&["wrapping_shl", "wrapping_shr", "rotate_left"])),
            10 => format!("{x}.rotate_{}({})", self.pick(&["left", "right"]), self.rng.u32(..width)),
            11 if affordable => format!("{x}.wrapping_mul({y})"),
            12 if affordable => format!("{x}.checked_{}({y}).unwrap_or(7)", self.pick(&["div", "rem", "mul", "add"])),
            13 => format!("{x}.{}({y})", self.pick(&["min", "max", "saturating_add", "saturating_sub"])),
            14 => format!("(if {} {{ {x} }} else {{ {y} }})", self.condition(0)),
            15 => format!("({} as {of})", self.condition(0)),
            16 => {
                format!("({x}.{}() as {of})", self.pick(&["wrapping_neg", "swap_bytes", "count_ones", "leading_zeros"]))
            }
            17 if of.starts_with('u') => {
                self.pick(&[format!("({x} << 1 | {y} >> {})", width - 1), format!("({x} >> 1 | {y} << {})", width - 1)])
            }
            18 | 19 => format!("({} as {of})", self.element(inner).0),
            _ => {
                let other = self.any_type();
                format!("({} as {of})", self.expression(other, depth - 1))
            }
        }
    }
}
