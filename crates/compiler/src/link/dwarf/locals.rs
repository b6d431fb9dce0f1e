//! Where each local variable is, instruction by instruction.

use std::collections::{BTreeMap, HashMap};

use gimli::Register;
use gimli::write::{Address, Expression, Location};

use super::Rows;
use crate::ir::{self, Base, Binding, Limb, Locals, Operand, mask};
use crate::link::Store;
use crate::program::Whole;
use crate::source::Place;

/// By variable, and the call at which its function was inlined.
pub type Locations = HashMap<(usize, Place), Vec<Location>>;

pub struct Finder<'a> {
    pub whole: &'a Whole,
    pub symbols: &'a BTreeMap<String, u32>,
    pub locals: &'a Locals,
    pub slots: &'a [Option<Store>],
}

/// Where a limb is, or what it is.
enum Found {
    Number(u128),
    /// An address in the program, which moves with it, or in the frame.
    Address(u32),
    FrameAddress(i64),
    Register(Register),
    Memory(u32),
    Frame(i64),
}

impl Finder<'_> {
    pub fn locations(&self, rows: &Rows) -> Locations {
        let mut locations = Locations::new();
        for (span, mark) in rows {
            let mut bindings: Vec<&Binding> = self.locals.at(mark.place).iter().collect();
            bindings.sort_by_key(|binding| (binding.local, binding.caller, binding.bytes.start));
            // A debugger looks up a caller by an address inside the call.
            let parts = [(span.start..span.start + 1, &mark.before), (span.start + 1..span.end, &mark.during)];
            for (span, stores) in parts.into_iter().filter(|(span, _)| !span.is_empty()) {
                for bindings in bindings.chunk_by(|a, b| (a.local, a.caller) == (b.local, b.caller)) {
                    let Some(new) = self.describe(bindings, stores) else { continue };
                    let list = locations.entry((bindings[0].local, bindings[0].caller)).or_default();
                    match list.last_mut() {
                        Some(Location::OffsetPair { end, data, .. })
                            if *end == u64::from(span.start) && *data == new =>
                        {
                            *end = span.end.into()
                        }
                        _ => list.push(Location::OffsetPair {
                            begin: span.start.into(),
                            end: span.end.into(),
                            data: new,
                        }),
                    }
                }
            }
        }
        locations
    }

    fn describe(&self, bindings: &[&Binding], stores: &[(usize, Store)]) -> Option<Expression> {
        let sources = &self.whole.module.sources;
        let (mut out, mut done, size) =
            (Expression::new(), 0, sources.types[sources.locals[bindings[0].local].of].size);
        for binding in bindings {
            let limbs = &self.locals.values[binding.value?];
            let found =
                limbs.iter().map(|&limb| Some((self.find(limb, stores)?, limb.bits / 8))).collect::<Option<Vec<_>>>();
            let Some(mut found) = found.filter(|_| binding.bytes.start >= done && !binding.bytes.is_empty()) else {
                continue;
            };
            if binding.bytes.start > done {
                out.op_piece((binding.bytes.start - done).into());
            }
            let end_piece = |out: &mut Expression, bytes: u32| (bytes < size).then(|| out.op_piece(bytes.into()));
            if let Some(offset) = binding.in_memory {
                push_address(&mut out, &found, offset);
                end_piece(&mut out, binding.bytes.len() as u32);
            } else {
                if self.whole.target.is_big_endian() {
                    found.reverse();
                }
                for (found, bytes) in found {
                    self.locate(&mut out, found, bytes);
                    end_piece(&mut out, bytes.into());
                }
            }
            done = binding.bytes.end;
        }
        if (1..size).contains(&done) {
            out.op_piece((size - done).into());
        }
        (done > 0).then_some(out)
    }

    fn find(&self, Limb { operand, bits }: Limb, stores: &[(usize, Store)]) -> Option<Found> {
        let evaluate =
            |address: &petri_assembler::Expr| address.value(&|name| self.symbols.get(name).map(|&it| it.into()));
        Some(match operand {
            Operand::Int { number, .. } => Found::Number(number & mask(bits)),
            Operand::Undefined(_) => return None,
            Operand::Address(ir::Address { base, offset, shift, .. }) => {
                let start = match base {
                    // Only what is in use has a label, and one that start-up code moves has a stale one.
                    Base::Symbol(symbol)
                        if self.whole.module.statics.get(&symbol).is_some_and(|data| data.align > 2) =>
                    {
                        return None;
                    }
                    Base::Symbol(symbol) => (*self.symbols.get(self.whole.label(symbol))?).into(),
                    Base::Slot(slot) => match self.slots.get(slot)?.as_ref()? {
                        Store::Memory(address) => evaluate(address)?,
                        &Store::Frame(at) => {
                            return (bits == 32).then_some(Found::FrameAddress(at + i64::from(offset)));
                        }
                        Store::Register(_) => return None,
                    },
                };
                let address = (start + i64::from(offset)) as u32;
                if bits == 32 {
                    Found::Address(address)
                } else {
                    Found::Number(u128::from(address >> shift) & mask(bits))
                }
            }
            Operand::Value(value) => match &stores.iter().find(|(index, _)| *index == value.index())?.1 {
                Store::Register(number) => Found::Register(Register(*number)),
                Store::Memory(address) => Found::Memory(evaluate(address)? as u32),
                Store::Frame(at) => Found::Frame(at + 4 - i64::from(bits / 8)),
            },
        })
    }

    fn locate(&self, out: &mut Expression, found: Found, bytes: u8) {
        match found {
            Found::Number(number) => {
                let mut bytes = number.to_le_bytes()[..bytes.into()].to_vec();
                if self.whole.target.is_big_endian() {
                    bytes.reverse();
                }
                out.op_implicit_value(bytes.into())
            }
            Found::Register(register) => out.op_reg(register),
            Found::Memory(address) => out.op_addr(Address::Constant(address.into())),
            Found::Frame(offset) => out.op_fbreg(offset),
            Found::Address(_) | Found::FrameAddress(_) => {
                push_value(out, &found, bytes);
                out.op(gimli::DW_OP_stack_value)
            }
        }
    }
}

fn push_value(out: &mut Expression, found: &Found, bytes: u8) {
    match *found {
        Found::Number(number) => out.op_constu(number as u64),
        Found::Address(address) | Found::Memory(address) => out.op_addr(Address::Constant(address.into())),
        Found::FrameAddress(offset) | Found::Frame(offset) => out.op_fbreg(offset),
        Found::Register(register) => out.op_breg(register, 0),
    }
    if let Found::Memory(_) | Found::Frame(_) = found {
        out.op_deref_size(bytes);
    }
}

fn push_address(out: &mut Expression, limbs: &[(Found, u8)], offset: u32) {
    if let [(Found::Number(low), 1), (Found::Number(high), 1)] = limbs {
        return out.op_addr(Address::Constant((high << 8 | low) as u64 + u64::from(offset)));
    }
    for (position, (found, bytes)) in limbs.iter().rev().enumerate() {
        if position > 0 {
            out.op_constu((8 * bytes).into());
            out.op(gimli::DW_OP_shl);
        }
        push_value(out, found, *bytes);
        if position > 0 {
            out.op(gimli::DW_OP_or);
        }
    }
    if offset > 0 {
        out.op_plus_uconst(offset.into());
    }
}
