//! Loads and stores of any shape, atomics, and copies and fills that are short enough to write out.

use super::Result;
use super::types::container;
use crate::Target;
use crate::ir::{Access, Builder, Condition, Operand, Shift};
use crate::runtime::Runtime;

/// Where and how an instruction accesses memory.
#[derive(Clone, Copy)]
pub struct Place {
    pub address: Operand,
    pub align: u32,
    pub volatile: bool,
    pub atomic: bool,
}

impl Place {
    fn at(self, b: &mut Builder, offset: u32) -> (Access, Operand) {
        let access =
            Access { volatile: self.volatile || self.atomic, even: self.align > 1 && offset.is_multiple_of(2) };
        (access, b.add_int(self.address, offset.into()))
    }
}

/// Cuts `size` bytes into pieces of 2ⁿ bytes, none above `largest`: each piece's offset and size.
fn pieces(size: u32, largest: u32) -> Vec<(u32, u8)> {
    let (mut pieces, mut offset) = (Vec::new(), 0);
    while offset < size {
        let piece = largest.min(1 << (size - offset).ilog2());
        pieces.push((offset, piece as u8));
        offset += piece;
    }
    pieces
}

/// The pieces of a scalar: each one's offset, its width, and its lowest bit in the value.
fn scalar_pieces(target: Target, bits: u8) -> impl Iterator<Item = (u32, u8, u8)> {
    let size = bits.div_ceil(8);
    pieces(size.into(), 16).into_iter().map(move |(offset, bytes)| {
        let below = if target.is_big_endian() { size - offset as u8 - bytes } else { offset as u8 };
        (offset, bytes * 8, below * 8)
    })
}

/// Builds `access` with interrupts masked, if `needed`.
fn indivisibly<T>(b: &mut Builder, runtime: &mut Runtime, needed: bool, access: impl FnOnce(&mut Builder) -> T) -> T {
    let state = needed.then(|| runtime.call(b, "petri_mask_interrupts", &[], 8));
    let result = access(b);
    if let Some(state) = state {
        runtime.run(b, "petri_restore_interrupts", &[state]);
    }
    result
}

fn may_tear(target: Target, place: Place, scalars: &[(u32, u8)]) -> bool {
    place.atomic && scalars.iter().any(|&(_, bits)| bits > target.register_bits())
}

pub fn load(b: &mut Builder, runtime: &mut Runtime, place: Place, scalars: &[(u32, u8)]) -> Vec<Operand> {
    let target = runtime.target;
    indivisibly(b, runtime, may_tear(target, place, scalars), |b| {
        let load_scalar = |&(at, bits): &(u32, u8)| {
            scalar_pieces(target, bits).fold(Operand::int(container(bits), 0), |value, (offset, width, low)| {
                let (access, address) = place.at(b, at + offset);
                let piece = b.load(access, address, width);
                let piece = b.resize(piece, container(bits));
                let piece = b.shift(Shift::Left, piece, low);
                if value.is_zero() { piece } else { b.or(value, piece) }
            })
        };
        scalars.iter().map(load_scalar).collect()
    })
}

pub fn store(b: &mut Builder, runtime: &mut Runtime, place: Place, scalars: &[(u32, u8)], values: &[Operand]) {
    let target = runtime.target;
    indivisibly(b, runtime, may_tear(target, place, scalars), |b| {
        for (&(at, bits), &value) in scalars.iter().zip(values) {
            for (offset, width, low) in scalar_pieces(target, bits) {
                let piece = b.shift(Shift::Right, value, low);
                let piece = b.resize(piece, width);
                let (access, address) = place.at(b, at + offset);
                b.store(access, address, piece);
            }
        }
    });
}

const ATOMIC: Access = Access { volatile: true, even: true };

/// `atomicrmw`
pub fn modify(
    b: &mut Builder,
    runtime: &mut Runtime,
    operation: &str,
    address: Operand,
    y: Operand,
) -> Result<Operand> {
    indivisibly(b, runtime, true, |b| {
        let old = b.load(ATOMIC, address, y.bits());
        let new = match operation {
            "xchg" => y,
            "add" | "sub" | "and" | "or" | "xor" => super::integers::arithmetic(b, operation, [old, y], y.bits()),
            "nand" => {
                let both = b.and(old, y);
                b.xor(both, y.like(-1))
            }
            "max" => b.choose(Condition::Greater, [old, y], old, y),
            "min" => b.choose(Condition::Less, [old, y], old, y),
            "umax" => b.choose(Condition::Above, [old, y], old, y),
            "umin" => b.choose(Condition::Below, [old, y], old, y),
            _ => return Err(format!("the atomic operation `{operation}`")),
        };
        b.store(ATOMIC, address, new);
        Ok(old)
    })
}

/// `cmpxchg`
pub fn compare_exchange(
    b: &mut Builder,
    runtime: &mut Runtime,
    address: Operand,
    expected: Operand,
    new: Operand,
) -> Vec<Operand> {
    indivisibly(b, runtime, true, |b| {
        let old = b.load(ATOMIC, address, new.bits());
        let matches = b.compare(Condition::Equal, old, expected);
        let stored = b.select(matches, new, old);
        b.store(ATOMIC, address, stored);
        vec![old, matches]
    })
}

/// The accesses that cover a block of known size, if there are few enough to beat a call.
fn written_out(target: Target, size: Operand, align: u32, compact: bool) -> Option<Vec<(u32, u8)>> {
    let largest = if target == Target::St && align > 1 { 4 } else { 1 };
    let most = if compact || target == Target::C64 { 4 } else { 8 };
    let size = u32::try_from(size.number()?).ok().filter(|&size| size <= most * largest)?;
    Some(pieces(size, largest))
}

/// On the 68000, a routine's other name tells `passes::areas` that its addresses are even.
fn routine(runtime: &Runtime, name: &str, align: u32) -> String {
    format!("{name}{}", if runtime.target == Target::St && align > 1 { "_even" } else { "" })
}

/// `memcpy` and `memmove`
pub fn copy(b: &mut Builder, runtime: &mut Runtime, name: &str, [to, from]: [Place; 2], size: Operand, compact: bool) {
    let overlapping = name == "memmove";
    let Some(pieces) = written_out(runtime.target, size, to.align.min(from.align), compact || overlapping) else {
        let size = b.resize(size, to.address.bits());
        let name = routine(runtime, if overlapping { "petri_move" } else { "petri_copy" }, to.align.min(from.align));
        return runtime.run(b, &name, &[to.address, from.address, size]);
    };
    for batch in pieces.chunks(if overlapping { usize::MAX } else { 1 }) {
        let mut values = Vec::new();
        for &(offset, bytes) in batch {
            let (access, address) = from.at(b, offset);
            values.push(b.load(access, address, bytes * 8));
        }
        for (&(offset, _), value) in batch.iter().zip(values) {
            let (access, address) = to.at(b, offset);
            b.store(access, address, value);
        }
    }
}

/// `memset`
pub fn fill(b: &mut Builder, runtime: &mut Runtime, to: Place, byte: Operand, size: Operand, compact: bool) {
    let align = if byte.number().is_some() { to.align } else { 1 };
    let Some(pieces) = written_out(runtime.target, size, align, compact) else {
        let size = b.resize(size, to.address.bits());
        return runtime.run(b, &routine(runtime, "petri_fill", to.align), &[to.address, byte, size]);
    };
    for (offset, bytes) in pieces {
        let (access, address) = to.at(b, offset);
        let value = byte.number().map_or(byte, |byte| Operand::int(bytes * 8, byte.wrapping_mul(0x0101_0101)));
        b.store(access, address, value);
    }
}
