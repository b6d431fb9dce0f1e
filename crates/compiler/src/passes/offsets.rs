//! Turns the 6502's pointers into offsets from the static or slot that they point into. Where an offset is a byte, the
//! CPU adds it for nothing.
//!
//! This works on the IR as it was read, where a sum that LLVM promises to stay inside its object can be told from others.

use std::collections::HashMap;

use super::{Context, Snapshot, simplify::simplify};
use crate::Target;
use crate::analysis::{BitSet, Cfg};
use crate::ir::{Address, Base, Builder, Function, Inst, Module, Op, Operand, Value};

/// The object that a pointer is in, or is just past the end of.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    /// Nothing has led to it yet.
    Open,
    Object(Base),
    Unknown,
}

/// A pointer is its object's address plus both of these.
#[derive(Clone, Copy)]
pub struct Offset {
    pub object: Base,
    bias: i128,
    rest: Operand,
}

/// The offset of each pointer whose object is known.
pub struct Offsets {
    by_value: Vec<Option<Offset>>,
}

pub fn use_offsets(function: &mut Function, context: &mut Context) {
    rebase(function, context);
}

/// Passes offsets from block to block, wherever they are bytes.
pub fn rebase(function: &mut Function, context: &mut Context) -> Offsets {
    let origins = origins(function, context.module, context.target);
    let params = function.blocks.iter().skip(1).flat_map(|block| &block.params);
    let sizes = params.filter_map(|&param| match origins[param.index()] {
        Origin::Object(object) => Some((param, size(function, context.module, object)?)),
        _ => None,
    });
    let (mut windows, mut large) = (HashMap::new(), Vec::new());
    for (param, size) in sizes {
        windows.insert(param, (0, size));
        large.extend((size > 0xff).then_some(param));
    }
    if !large.is_empty() {
        // Only a trial tells which part of a large object a loop walks through.
        let mut trial = function.clone();
        let offsets = rewrite(&mut trial, context.module, &origins, &windows);
        simplify(&mut trial, context);
        let snapshot = Snapshot::take(&mut trial);
        let (ranges, homes) = (snapshot.ranges(), snapshot.function.defining_blocks());
        for param in large {
            let Some(Offset { rest: rest @ Operand::Value(value), .. }) = offsets.by_value[param.index()] else {
                continue;
            };
            let (home, range) = (homes[value.index()], ranges.at(rest, homes[value.index()]));
            match snapshot.function.blocks[home].params.contains(&value) && range.most - range.least < 0xff {
                true => windows.insert(param, (range.least, range.most)),
                false => windows.remove(&param),
            };
        }
    }
    rewrite(function, context.module, &origins, &windows)
}

fn size(function: &Function, module: &Module, object: Base) -> Option<u128> {
    function.size_of(module, object).map(u128::from)
}

fn origins(function: &Function, module: &Module, target: Target) -> Vec<Origin> {
    let mut origins = function.values.table(if target == Target::C64 { Origin::Open } else { Origin::Unknown });
    function.blocks[0].params.iter().for_each(|param| origins[param.index()] = Origin::Unknown);
    let inbounds: BitSet = function.inbounds.iter().map(|value| value.index()).collect();
    let of = |origins: &[Origin], operand: Operand| match operand {
        Operand::Value(value) => origins[value.index()],
        Operand::Undefined(_) => Origin::Open,
        _ => constant_offset(function, module, operand).map_or(Origin::Unknown, |offset| Origin::Object(offset.object)),
    };
    let order = Cfg::of(function).order;
    let mut changed = target == Target::C64;
    while std::mem::take(&mut changed) {
        let mut lead = |origins: &mut [Origin], from: Origin, to: Value| {
            let merged = match origins[to.index()] {
                Origin::Open => from,
                known if from == Origin::Open || from == known => known,
                _ => Origin::Unknown,
            };
            changed |= std::mem::replace(&mut origins[to.index()], merged) != merged;
        };
        for block in order.iter().map(|&id| &function.blocks[id]) {
            for (inst, &result) in block.insts.iter().flat_map(|inst| inst.results.iter().map(move |it| (inst, it))) {
                let sources = match inst.op {
                    Op::Copy => &inst.args[..],
                    Op::Add if inbounds.contains(result.index()) => &inst.args[..1],
                    Op::Select => &inst.args[1..],
                    _ => &[Operand::int(8, 0)],
                };
                for &source in sources {
                    let from = of(&origins, source);
                    lead(&mut origins, from, result);
                }
            }
            for edge in block.exit.edges() {
                for (&param, &arg) in function.blocks[edge.to].params.iter().zip(&edge.args) {
                    let from = of(&origins, arg);
                    lead(&mut origins, from, param);
                }
            }
        }
    }
    origins
}

fn constant_offset(function: &Function, module: &Module, operand: Operand) -> Option<Offset> {
    let Operand::Address(Address { base: object, offset, bits: 16, .. }) = operand else { return None };
    let is_inside = u128::try_from(offset).ok()? <= size(function, module, object)?;
    is_inside.then_some(Offset { object, bias: offset.into(), rest: Operand::int(16, 0) })
}

impl Offset {
    /// What is left of it beside another bias.
    pub fn beyond(self, b: &mut Builder, bias: i128) -> Operand {
        b.add_int(self.rest, self.bias - bias)
    }

    fn pointer(self, b: &mut Builder) -> Operand {
        let start = Address { base: self.object, offset: self.bias as i32, bits: 16, shift: 0 };
        b.add(self.rest, Operand::Address(start))
    }
}

impl Offsets {
    pub fn of(&self, function: &Function, module: &Module, operand: Operand) -> Option<Offset> {
        operand.value().map_or_else(|| constant_offset(function, module, operand), |it| *self.by_value.get(it.index())?)
    }
}

/// `windows` has the least and the greatest offset of each parameter that is to become one.
fn rewrite(
    function: &mut Function,
    module: &Module,
    origins: &[Origin],
    windows: &HashMap<Value, (u128, u128)>,
) -> Offsets {
    let mut offsets = Offsets { by_value: function.values.table(None) };
    if !origins.iter().any(|origin| matches!(origin, Origin::Object(_))) {
        return offsets;
    }
    let pointers: Vec<Vec<Value>> = function.blocks.iter().map(|block| block.params.clone()).collect();
    let order = Cfg::of(function).order;
    for &id in &order {
        let mut insts = Vec::new();
        for (position, pointer) in pointers[id].iter().enumerate() {
            let (Origin::Object(object), Some(&(least, most))) = (origins[pointer.index()], windows.get(pointer))
            else {
                continue;
            };
            let rest = function.values.fresh(16);
            let offset = Offset { object, bias: least as i128, rest: rest.into() };
            function.bounds.insert(rest, 0..=most - least);
            function.blocks[id].params[position] = rest;
            let sum = offset.pointer(&mut Builder::new(&mut function.values, &mut insts));
            insts.push(Inst::copy(*pointer, sum));
            offsets.by_value[pointer.index()] = Some(offset);
        }
        for mut inst in std::mem::take(&mut function.blocks[id].insts) {
            let known: Vec<_> = inst.args.iter().map(|&arg| offsets.of(function, module, arg)).collect();
            let result = inst.results.first().copied().filter(|it| matches!(origins[it.index()], Origin::Object(_)));
            let is_small = |offset: Offset| size(function, module, offset.object).is_some_and(|size| size <= 0xff);
            let is_small = known.iter().flatten().copied().all(is_small);
            let mut b = Builder::new(&mut function.values, &mut insts).at(inst.place);
            match (&inst.op, known.as_slice(), result) {
                (Op::Copy, &[offset], Some(result)) => offsets.by_value[result.index()] = offset,
                (Op::Add, &[Some(offset), _], Some(result)) => {
                    offsets.by_value[result.index()] = Some(Offset { rest: b.add(offset.rest, inst.args[1]), ..offset })
                }
                (Op::Select, &[_, Some(then), Some(otherwise)], Some(result)) if is_small => {
                    let arms = [then, otherwise].map(|arm| arm.beyond(&mut b, 0));
                    let offset = Offset { bias: 0, rest: b.select(inst.args[0], arms[0], arms[1]), ..then };
                    inst = Inst { place: inst.place, ..Inst::copy(result, offset.pointer(&mut b)) };
                    offsets.by_value[result.index()] = Some(offset);
                }
                (Op::Compare(condition), &[Some(x), Some(y)], _) if x.object == y.object && !condition.is_signed() => {
                    let moving = if x.rest.is_constant() { y } else { x };
                    let bias = if condition.is_equality() { moving.bias } else { 0 };
                    inst.args = vec![x.beyond(&mut b, bias), y.beyond(&mut b, bias)];
                }
                // The linker puts nothing of its own at address 0.
                (Op::Compare(condition), &[Some(x), None], _)
                    if condition.is_equality() && inst.args[1].is_zero() && module.is_ordinary(x.object) =>
                {
                    inst.args[0] = Operand::int(16, 1)
                }
                _ => {}
            }
            insts.push(inst);
        }
        function.blocks[id].insts = insts;
    }
    for id in order {
        let mut exit = std::mem::take(&mut function.blocks[id].exit);
        for edge in exit.edges_mut() {
            for (arg, pointer) in edge.args.iter_mut().zip(&pointers[edge.to]) {
                let Some(wanted) = offsets.by_value[pointer.index()] else { continue };
                let (known, mut b) = (offsets.of(function, module, *arg), function.build(id));
                *arg = match known {
                    Some(offset) => offset.beyond(&mut b, wanted.bias),
                    None if matches!(arg, Operand::Undefined(_)) => *arg,
                    None => {
                        let start = Offset { rest: arg.like(0), ..wanted }.pointer(&mut b);
                        b.sub(*arg, start)
                    }
                };
            }
        }
        function.blocks[id].exit = exit;
    }
    offsets
}
