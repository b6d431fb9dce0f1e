//! Turns pointers into offsets from the object that they point into, since the 6502 adds an index byte for nothing.

use std::collections::HashMap;

use crate::analysis::{Pointers, Snapshot, distance, path};
use crate::ir::{Address, Base, Builder, Condition, Definitions, Exit, Function, Inst, Op, Operand, Range, Value};
use crate::passes::{Context, simplify};

/// The part of an object that a pointer keeps to.
#[derive(Clone, Copy)]
struct Window {
    object: Base,
    offsets: Range,
}

pub fn use_offsets(function: &mut Function, context: &mut Context) {
    let (pointers, mut windows) = (context.pointers(function), HashMap::new());
    for &param in function.blocks.iter().skip(1).flat_map(|block| &block.params) {
        let object = pointers.object(param.into()).and_then(|object| Some((object, pointers.size(object)?)));
        windows.extend(object.map(|(object, size)| {
            (param, Window { object, offsets: Range::unsigned(param.bits, 0, size.min(0xffff)) })
        }));
    }
    if windows.values().any(|window| !window.offsets.fits(8)) {
        // Only a trial tells which part of a large object a loop walks through.
        let mut trial = function.clone();
        let offsets = rebase(&mut trial, &pointers, &windows);
        simplify(&mut trial, context);
        let snapshot = Snapshot::take(&mut trial);
        let values = snapshot.values();
        windows.retain(|pointer, window| {
            let (offset, is_small) = (offsets[pointer], window.offsets.fits(8));
            let home =
                snapshot.home(offset.into()).filter(|&home| snapshot.function.blocks[home].params.contains(&offset));
            window.offsets = home.filter(|_| !is_small).map_or(window.offsets, |home| values.at(offset.into(), home));
            is_small || window.offsets.most - window.offsets.least < 0xff
        });
    }
    rebase(function, &pointers, &windows);
    let (pointers, definitions) = (context.pointers(function), Definitions::of(function));
    for inst in function.blocks.iter_mut().flat_map(|block| &mut block.insts) {
        if let (Some((address, _)), Op::Load(access) | Op::Store(access)) = (inst.address(), &mut inst.op) {
            let only = |(start, steps): (Address, Vec<Operand>)| {
                steps.iter().all(|&it| pointers.is_number(it)).then_some(start.base)
            };
            access.is_inside = pointers
                .object(address)
                .is_some_and(|object| path(&definitions, address).and_then(only) == Some(object));
        }
    }
}

/// Gives each parameter that has a window an offset in its place, and returns those.
fn rebase(function: &mut Function, pointers: &Pointers, windows: &HashMap<Value, Window>) -> HashMap<Value, Value> {
    let old_params: Vec<Vec<Value>> = function.blocks.iter().map(|block| block.params.clone()).collect();
    let start = |pointer: &Value| windows.get(pointer).map(|it| at(it.object, it.offsets.least as i32, pointer.bits));
    let mut offsets = HashMap::new();
    for block in &mut function.blocks {
        for param in &mut block.params {
            let Some(start) = start(param) else { continue };
            let (offset, Range { least, most, bits, .. }) = (function.values.fresh(param.bits), windows[param].offsets);
            function.bounds.insert(offset, Range::unsigned(bits, 0, most - least));
            block.insts.insert(0, Inst::new(Op::OFFSET, vec![start, offset.into()], vec![*param]));
            offsets.insert(std::mem::replace(param, offset), offset);
        }
    }

    // A choice between two places in a small object is one between their offsets.
    let mut definitions = Definitions::of(function);
    function.rewrite(|b, _, inst| {
        let (Op::Select, &[test, then, otherwise]) = (&inst.op, inst.args.as_slice()) else { return None };
        let object =
            pointers.object(inst.results[0].into()).filter(|&it| pointers.size(it).is_some_and(|size| size <= 0xff))?;
        let start = at(object, 0, then.bits());
        let [then, otherwise] = [then, otherwise].map(|arm| distance(b, &definitions, arm, start));
        let offset = b.select(test, then, otherwise);
        definitions.record(&Inst::new(Op::OFFSET, vec![start, offset], inst.results.clone()));
        Some(b.offset(start, offset))
    });
    function.rewrite(|b, _, inst| {
        let Op::Compare(condition) = inst.op else { return None };
        let [x, y] = compared(b, &definitions, pointers, condition, &inst.args)?;
        Some(b.compare(condition, x, y))
    });
    for block in &mut function.blocks {
        let mut b = Builder::new(&mut function.values, &mut block.insts).at(block.place);
        if let Exit::Branch { condition, args, .. } = &mut block.exit
            && let Some(offsets) = compared(&mut b, &definitions, pointers, *condition, args)
        {
            *args = offsets.into();
        }
        for edge in block.exit.edges_mut() {
            for (arg, start) in edge.args.iter_mut().zip(old_params[edge.to].iter().map(start)) {
                *arg = start.map_or(*arg, |start| distance(&mut b, &definitions, *arg, start));
            }
        }
    }
    offsets
}

fn at(base: Base, offset: i32, bits: u8) -> Operand {
    Operand::Address(Address { base, offset, bits, shift: 0 })
}

/// What can be compared in the place of two pointers.
fn compared(
    b: &mut Builder,
    definitions: &Definitions,
    pointers: &Pointers,
    condition: Condition,
    args: &[Operand],
) -> Option<[Operand; 2]> {
    let object = pointers.object(args[0]).filter(|_| !condition.is_signed())?;
    // The linker puts nothing of its own at address 0.
    if args[1].is_zero() {
        return Some([args[1].like(1), args[1]]);
    }
    let (first, _) =
        (path(definitions, args[0])?, path(definitions, args[1]).filter(|_| pointers.object(args[1]) == Some(object))?);
    let start = at(object, if condition.is_equality() { first.0.offset } else { 0 }, args[0].bits());
    Some([0, 1].map(|side| distance(b, definitions, args[side], start)))
}
