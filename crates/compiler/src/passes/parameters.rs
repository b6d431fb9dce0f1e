//! Tells a function what all of its callers pass: how large a number can be, and which object a pointer is in. It then
//! takes fewer bytes, or an index in place of the pointer, or nothing at all.

use std::collections::HashMap;

use super::simplify::to_fixed_point;
use super::{Context, Scope};
use crate::analysis::{Object, Snapshot, distance};
use crate::ir::{Builder, Definitions, Function, Inst, Operand, Range, Symbol, Value};

/// What becomes of a parameter.
#[derive(Clone, Copy)]
enum Form {
    Same(Range),
    Narrow(Range, u8),
    Constant(Operand),
    /// A byte to add to this offset, and the most that it is.
    Offset(Object, u128, u128),
}

pub fn specialise_parameters(scope: &mut Scope) {
    let mut forms: HashMap<Symbol, Vec<Form>> = HashMap::new();
    for &symbol in
        scope.functions.iter().filter(|it| scope.closed.contains(it) && scope.contents.surveys.contains_key(it))
    {
        let params = scope.module.functions[&symbol].blocks[0].params.iter().enumerate();
        forms.insert(symbol, params.map(|(at, &param)| form(scope, symbol, at, param)).collect());
    }
    for &symbol in scope.functions {
        let mut function = std::mem::take(scope.function(symbol));
        let cpu = scope.cpu;
        let mut start = |object, offset: u128| {
            let base = Operand::address(scope.name(object, symbol), cpu.target.pointer_bits());
            base.plus(offset as i128).unwrap_or(base)
        };
        let mut prologue = Vec::new();
        for (param, &form) in function.blocks[0].params.iter_mut().zip(forms.get(&symbol).into_iter().flatten()) {
            let (old, mut b) = (*param, Builder::new(&mut function.values, &mut prologue));
            let (bits, range) = match form {
                Form::Same(range) => {
                    function.bounds.entry(old).and_modify(|it| *it = it.intersection(range)).or_insert(range);
                    continue;
                }
                Form::Narrow(range, bits) => (bits, Range::unsigned(bits, range.least, range.most)),
                Form::Constant(_) => (8, Range::full(8)),
                Form::Offset(.., most) => (8, Range::unsigned(8, 0, most)),
            };
            *param = b.values.fresh(bits);
            let whole = match form {
                Form::Constant(number) => number,
                Form::Offset(object, least, 0) => start(object, least),
                Form::Offset(object, least, _) => {
                    let offset = b.resize((*param).into(), old.bits);
                    b.offset(start(object, least), offset)
                }
                _ => b.one(cpu.extension(bits), &[(*param).into()], old.bits),
            };
            prologue.push(Inst::copy(old, whole));
            function.bounds.insert(*param, range);
        }
        function.blocks[0].insts.splice(0..0, prologue);
        function.declare_params();
        let definitions = Definitions::of(&function);
        change_calls(&mut function, &forms, |b, form, arg| match *form {
            Form::Same(_) => Some(arg),
            Form::Narrow(_, bits) => Some(b.resize(arg, bits)),
            Form::Constant(_) | Form::Offset(.., 0) => Some(Operand::Undefined(8)),
            Form::Offset(object, least, _) => {
                let offset = distance(b, &definitions, arg, start(object, least));
                Some(b.resize(offset, 8))
            }
        });
        *scope.function(symbol) = function;
    }
}

fn form(scope: &Scope, symbol: Symbol, at: usize, param: Value) -> Form {
    let Some(passed) = scope.contents.params.get(&(symbol, at)) else { return Form::Same(Range::full(param.bits)) };
    let Some(object) = passed.only_object().and_then(|it| scope.contents.names.get(&it).copied()) else {
        let is_pointer = scope.contents.surveys[&symbol].is_pointer(param);
        let range = if is_pointer { Range::full(param.bits) } else { passed.range };
        let narrow =
            super::narrow::width(scope.cpu, range).filter(|&bits| bits <= 16).map(|bits| Form::Narrow(range, bits));
        return range
            .number()
            .map(|it| Form::Constant(Operand::int(param.bits, it)))
            .or(narrow)
            .unwrap_or(Form::Same(range));
    };
    match passed
        .offsets()
        .filter(|(least, most)| most - least <= 0xff && scope.cpu.indexes_for_free && scope.can_name(object))
    {
        Some((least, most)) if most > 0xff || least == most => Form::Offset(object, least, most - least),
        Some((_, most)) => Form::Offset(object, 0, most),
        None => Form::Same(Range::full(param.bits)),
    }
}

/// Lets `change` decide on each argument, by what `plans` has for its parameter.
fn change_calls<T>(
    function: &mut Function,
    plans: &HashMap<Symbol, Vec<T>>,
    mut change: impl FnMut(&mut Builder, &T, Operand) -> Option<Operand>,
) {
    for block in &mut function.blocks {
        for mut inst in std::mem::take(&mut block.insts) {
            if let Some(plan) = inst.direct_callee().and_then(|callee| plans.get(&callee)) {
                let mut b = Builder::new(&mut function.values, &mut block.insts).at(inst.place);
                let args =
                    Vec::from_iter(plan.iter().zip(&inst.args[1..]).filter_map(|(it, &arg)| change(&mut b, it, arg)));
                inst.set_call(args, inst.results.clone());
            }
            block.insts.push(inst);
        }
    }
}

/// Drops the parameters that nothing uses. Callees go first, since their callers may then need fewer.
pub fn drop_parameters(scope: &mut Scope) {
    let (mut kept, mut turns) = (HashMap::<Symbol, Vec<bool>>::new(), HashMap::new());
    // The second round is for the calls in cycles, which are too early for the first.
    for is_first in [true, false] {
        for &symbol in scope.functions.iter().rev() {
            let (is_closed, function) =
                (scope.closed.contains(&symbol), scope.module.functions.get_mut(&symbol).expect("it is in use"));
            let is_new = |callee: &Symbol| is_first || turns[callee] >= turns[&symbol];
            let callees =
                function.insts().filter_map(Inst::direct_callee).filter(|it| kept.contains_key(it) && is_new(it));
            let plans = callees.map(|callee| (callee, kept[&callee].clone())).collect();
            change_calls(function, &plans, |_, &is_kept, arg| is_kept.then_some(arg));
            if is_first {
                to_fixed_point(function);
                turns.insert(symbol, turns.len());
                let uses = function.use_counts();
                let is_kept = |param: &Value| !is_closed || uses[param.index()] > 0;
                kept.extend(is_closed.then(|| (symbol, function.blocks[0].params.iter().map(is_kept).collect())));
                function.blocks[0].params.retain(is_kept);
                function.declare_params();
            }
        }
    }
}

pub fn count_calls(function: &mut Function, context: &mut Context) {
    if function.insts().any(|inst| inst.direct_callee().is_some()) {
        let snapshot = Snapshot::take(function);
        for (block, callee) in function.sites().filter_map(|((block, _), inst)| Some((block, inst.direct_callee()?))) {
            let calls = context
                .module
                .functions
                .get_mut(&callee)
                .filter(|it| it.counts.is_none())
                .and_then(|it| it.calls.as_mut());
            calls.into_iter().for_each(|calls| *calls += snapshot.runs(block));
        }
    }
}
