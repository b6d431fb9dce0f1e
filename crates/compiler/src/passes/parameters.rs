//! Tells a function what all of its callers pass: how large a number can be, and on the 6502 which object a pointer is
//! in. It then takes fewer bytes, or an index in place of the pointer, or nothing at all.
//!
//! Callers go first. Until its callee's turn, a call carries the offset of each argument after the arguments.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::offsets::rebase;
use super::{Context, Snapshot};
use crate::Target;
use crate::analysis::{Range, frequencies};
use crate::ir::{Address, Base, Builder, Function, Inst, Module, Op, Operand, Symbol};

/// What is known of the calls so far.
pub struct Calls {
    /// The functions that the roots can reach, each after its callers as far as recursion allows.
    pub order: Vec<Symbol>,
    /// Those whose callers are all known and all earlier.
    closed: HashMap<Symbol, Closed>,
    /// Those that seem to have a frame at a fixed address.
    lenders: HashSet<Symbol>,
    counts: HashMap<Symbol, f32>,
}

struct Closed {
    callers: BTreeSet<Symbol>,
    params: Vec<Passed>,
}

/// Each field is `None` until a call has been seen.
#[derive(Clone, Copy, Default)]
struct Passed {
    numbers: Option<Range>,
    offsets: Option<Range>,
    object: Option<Option<Object>>,
}

/// A static, or a function's slot.
#[derive(Clone, Copy, PartialEq)]
struct Object(Base, Option<Symbol>);

/// What becomes of a parameter.
#[derive(Clone, Copy)]
enum Form {
    Same,
    Narrow(u8),
    /// From this address on, in a byte unless there is only one.
    Offset(Address, u128),
}

impl Calls {
    /// `handlers` are the roots that can run at any time. Only with `may_lend` can a callee name its caller's slot.
    pub fn of(module: &Module, main: Option<Symbol>, handlers: &[Symbol], may_lend: bool) -> Self {
        let order = reverse_postorder(module, &[handlers, main.as_slice()].concat());
        let rank: HashMap<Symbol, usize> = order.iter().copied().zip(0..).collect();
        let pointers = module.statics.values().flat_map(|data| &data.relocations).map(|pointer| pointer.target);
        let mut open: HashSet<Symbol> = pointers.chain(module.symbols.public().map(|(_, symbol)| symbol)).collect();
        let (mut callers, mut cyclic) = (BTreeMap::<Symbol, BTreeSet<Symbol>>::new(), Vec::new());
        for (&caller, function) in &module.functions {
            let mut named: Vec<Symbol> = function.symbols().collect();
            for (inst, callee) in function.insts().filter_map(|inst| Some((inst, inst.direct_callee()?))) {
                let is_earlier = rank.get(&caller).is_some_and(|caller| Some(caller) < rank.get(&callee));
                let fits = module.functions.get(&callee).is_some_and(|it| inst.callee_with(&it.signature).is_some());
                if is_earlier && fits {
                    callers.entry(callee).or_default().insert(caller);
                    named.iter().position(|&it| it == callee).map(|at| named.swap_remove(at));
                } else if fits && rank.contains_key(&caller) {
                    cyclic.push(callee);
                }
            }
            open.extend(named);
        }
        // A panic's routines may yet be swapped for others with the same parameters.
        callers.retain(|it, _| {
            !(open.contains(it) || module.sections.contains_key(it) || module.functions[it].diverges())
        });
        let closed = callers.into_iter().map(|(symbol, callers)| {
            (
                symbol,
                Closed { callers, params: vec![Passed::default(); module.functions[&symbol].signature.params.len()] },
            )
        });
        let unsure: HashSet<Symbol> = reverse_postorder(module, &[handlers, &cyclic].concat()).into_iter().collect();
        let lenders = order.iter().copied().filter(|it| may_lend && !unsure.contains(it)).collect();
        let counts =
            open.into_iter().map(|symbol| (symbol, Function::UNKNOWN_CALLS)).chain(main.map(|main| (main, 1.0)));
        Self { closed: closed.collect(), lenders, counts: counts.collect(), order }
    }

    /// Gives a function the parameters that suit its calls, and marks its own calls for [`Self::note`].
    pub fn prepare(&mut self, function: &mut Function, context: &mut Context) {
        function.calls = self.counts.get(&context.symbol).copied();
        if let Some(closed) = self.closed.remove(&context.symbol) {
            let forms = adopt(function, &closed.params, context);
            closed.callers.iter().for_each(|caller| adapt_calls(*caller, function, &forms, context));
        }
        let offsets = rebase(function, context);
        for id in 0..function.blocks.len() {
            for mut inst in std::mem::take(&mut function.blocks[id].insts) {
                let params = inst.direct_callee().and_then(|it| self.closed.get_mut(&it)).map(|it| &mut it.params);
                for (passed, position) in params.into_iter().flatten().zip(1..) {
                    let offset = offsets.of(function, context.module, inst.args[position]);
                    let object = offset.and_then(|offset| match offset.object {
                        Base::Slot(_) => self.lenders.get(&context.symbol).map(|&it| Object(offset.object, Some(it))),
                        Base::Symbol(symbol) if let Some(&(owner, slot)) = context.module.lent.get(&symbol) => {
                            Some(Object(Base::Slot(slot), Some(owner)))
                        }
                        symbol => Some(Object(symbol, None)),
                    });
                    passed.object = Some(object.filter(|_| passed.object.is_none_or(|known| known == object)));
                    inst.args.push(offset.map_or(Operand::Undefined(16), |it| it.beyond(&mut function.build(id), 0)));
                }
                function.blocks[id].insts.push(inst);
            }
        }
    }

    /// Learns from the calls of a function that has been simplified.
    pub fn note(&mut self, function: &Function) {
        if function.insts().all(|inst| inst.direct_callee().is_none()) {
            return;
        }
        let snapshot = Snapshot::take(&mut function.clone());
        let (function, ranges) = (&snapshot.function, snapshot.ranges());
        let (frequency, _) = frequencies(&snapshot.cfg, &snapshot.loops, |block| snapshot.is_dead_end(block));
        for ((block, _), inst) in function.sites() {
            let Some(callee) = inst.direct_callee() else { continue };
            *self.counts.entry(callee).or_default() += frequency[block] * function.likely_calls();
            let Some(Closed { params, .. }) = self.closed.get_mut(&callee) else { continue };
            let (numbers, offsets) = inst.args[1..].split_at(params.len());
            for ((passed, &number), &offset) in params.iter_mut().zip(numbers).zip(offsets) {
                for (known, operand) in [(&mut passed.numbers, number), (&mut passed.offsets, offset)] {
                    let range = ranges.at(operand, block);
                    *known = Some(known.map_or(range, |known| known.union(range)));
                }
            }
        }
    }
}

fn reverse_postorder(module: &Module, roots: &[Symbol]) -> Vec<Symbol> {
    let (mut order, mut seen) = (Vec::new(), HashSet::new());
    let mut path = vec![(None, roots.to_vec())];
    while let Some((symbol, rest)) = path.last_mut() {
        match rest.pop() {
            Some(next) if seen.insert(next) => {
                let pointers = module.statics.get(&next).into_iter().flat_map(|data| &data.relocations);
                let named = module.functions.get(&next).into_iter().flat_map(Function::symbols);
                path.push((Some(next), named.chain(pointers.map(|pointer| pointer.target)).collect()));
            }
            Some(_) => {}
            None => {
                order.extend(symbol.filter(|symbol| module.functions.contains_key(symbol)));
                path.pop();
            }
        }
    }
    order.reverse();
    order
}

fn form(passed: Passed, bits: u8, context: &mut Context) -> Form {
    if let (Some(Some(Object(base, owner))), Some(offsets)) = (passed.object, passed.offsets) {
        let module = &mut *context.module;
        let size = match (base, owner) {
            (Base::Slot(slot), Some(owner)) => module.functions[&owner].slots[slot].size,
            (Base::Symbol(symbol), _) => module.size_of(symbol).unwrap_or(0),
            _ => unreachable!("a slot has its function"),
        };
        let (least, most) = (offsets.least.min(size.into()), offsets.most.min(size.into()));
        if most - least <= 0xff {
            let base =
                if let (Base::Slot(slot), Some(owner)) = (base, owner) { module.lend(owner, slot) } else { base };
            let start = if most > 0xff || least == most { least } else { 0 };
            return Form::Offset(Address { base, offset: start as i32, bits, shift: 0 }, most - start);
        }
    }
    // The 68000 extends a word's sign for free.
    let widths: &[(u8, u8)] = if context.target == Target::St { &[(16, 15)] } else { &[(8, 8), (16, 16)] };
    let narrower = widths.iter().find(|(width, room)| *width < bits && passed.numbers.is_some_and(|it| it.fits(*room)));
    narrower.map_or(Form::Same, |&(width, _)| Form::Narrow(width))
}

fn adopt(function: &mut Function, params: &[Passed], context: &mut Context) -> Vec<Form> {
    let (mut prologue, mut forms) = (Vec::new(), Vec::new());
    for (old, &passed) in std::mem::take(&mut function.blocks[0].params).into_iter().zip(params) {
        let (form, numbers) = (form(passed, old.bits, context), passed.numbers.map(|it| it.least..=it.most));
        let mut b = Builder::new(&mut function.values, &mut prologue);
        let (new, bounds, whole) = match form {
            Form::Same => (Some(old), numbers, None),
            Form::Narrow(bits) => {
                let new = b.values.fresh(bits);
                (Some(new), numbers, Some(b.extend(new.into(), old.bits, context.target == Target::St)))
            }
            Form::Offset(start, 0) => (None, None, Some(Operand::Address(start))),
            Form::Offset(start, most) => {
                let new = b.values.fresh(8);
                let offset = b.resize(new.into(), old.bits);
                let pointer = b.add(Operand::Address(start), offset);
                function.inbounds.extend(pointer.value());
                (Some(new), Some(0..=most), Some(pointer))
            }
        };
        prologue.extend(whole.map(|whole| Inst::copy(old, whole)));
        function.bounds.extend(new.zip(bounds));
        function.blocks[0].params.extend(new);
        forms.push(form);
    }
    function.blocks[0].insts.splice(0..0, prologue);
    function.signature.params = function.blocks[0].params.iter().map(|param| param.bits).collect();
    forms
}

fn adapt_calls(caller: Symbol, callee: &Function, forms: &[Form], context: &mut Context) {
    let Some(caller) = context.module.functions.get_mut(&caller) else { return };
    for block in &mut caller.blocks {
        for mut inst in std::mem::take(&mut block.insts) {
            let mut b = Builder::new(&mut caller.values, &mut block.insts).at(inst.place);
            if let (true, Op::Call { signature, .. }) = (inst.direct_callee() == Some(context.symbol), &mut inst.op) {
                let passed = inst.args.split_off(1);
                for ((form, &number), &offset) in forms.iter().zip(&passed).zip(&passed[forms.len()..]) {
                    inst.args.extend(match *form {
                        Form::Same => Some(number),
                        Form::Narrow(bits) => Some(b.resize(number, bits)),
                        Form::Offset(_, 0) => None,
                        Form::Offset(start, _) => {
                            let offset = b.add_int(offset, (-start.offset).into());
                            Some(b.resize(offset, 8))
                        }
                    });
                }
                **signature = callee.signature.clone();
            }
            block.insts.push(inst);
        }
    }
}
