//! What each byte of each object can hold, what each function is given and returns, and which bytes each access reaches.
//!
//! These depend on each other: a length says how far an array is written, and that, whether the length is overwritten. So
//! all start from nothing, and grow until they hold. What keeps growing is widened, but not past what it can be when
//! nothing is assumed of memory.

mod bytes;
mod strides;
mod survey;
mod view;

use std::collections::{BTreeMap, HashMap, HashSet};

pub use bytes::{Byte, Extent};
pub use strides::{Rule, Stride, gcd};
pub use survey::{Reached, Survey};

use super::{Memory, Object, Pointers};
use crate::Target;
use crate::ir::{Base, Function, Module, Op, Operand, Range, Site, Symbol, Value, mask};

/// Beyond this size, an object takes too long to follow, and is a screen or a heap.
const LARGEST: u32 = 0x4000;
/// How often a number may grow before it is widened. One that is only passed on grows as often as its source.
const GROWTHS: u8 = 2;
const PASSED_GROWTHS: u8 = 6;
/// A program that has not settled by then is taken to store anything anywhere.
const MOST_ROUNDS: usize = 32;
/// A longer copy is taken to mix its bytes up, unless it has only one place.
const LONGEST_ELEMENT: u128 = 256;

/// An object of which every access is known, or which never changes.
pub struct Tracked {
    pub object: Object,
    pub bytes: Vec<Byte>,
    pub has_escaped: bool,
}

/// A number that has been seen to grow.
#[derive(Clone, Copy)]
struct Growing {
    range: Range,
    growths: u8,
}

/// An argument of an instruction, or else a parameter or a result of a function.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Flow {
    Stored(Symbol, Site),
    Loaded(Symbol, Value),
    Parameter(Symbol, usize),
    Result(Symbol, usize),
}

/// The function at hand, and whether memory is assumed to hold only what has been stored so far.
#[derive(Clone, Copy)]
struct Turn<'a> {
    symbol: Symbol,
    function: &'a Function,
    closed: &'a HashSet<Symbol>,
    assumes: bool,
}

#[derive(Default)]
pub struct Contents {
    /// By `Memory`'s numbers.
    pub objects: BTreeMap<usize, Tracked>,
    pub names: HashMap<usize, Object>,
    /// For each function that can be called.
    pub surveys: BTreeMap<Symbol, Survey>,
    /// What the parameters of closed functions are given.
    pub params: HashMap<(Symbol, usize), Reached>,
    flows: HashMap<Flow, Growing>,
    ceilings: HashMap<Flow, Range>,
    target: Target,
}

impl Contents {
    /// `functions` has callers first, with their edges split. All calls of the `closed` ones are among them.
    pub fn of(
        module: &Module,
        memory: &Memory,
        functions: &[Symbol],
        closed: &HashSet<Symbol>,
        target: Target,
    ) -> Self {
        let names: HashMap<usize, Object> = memory.objects().map(|(object, number, _)| (number, object)).collect();
        let size = |number| size_of(module, *names.get(&number)?);
        let study = |&symbol: &Symbol| {
            let function = &module.functions[&symbol];
            let pointers = Pointers::of(function, symbol, module, memory);
            (symbol, function, Survey::new(function, &pointers, size), pointers, None)
        };
        let mut all: Vec<_> = functions.iter().map(study).collect();
        let mut this = Self { names, target, ..Self::default() };
        let settled = [false, true, false].into_iter().enumerate().any(|(attempt, assumes)| {
            this.begin(module, memory, assumes, attempt == 1);
            for (symbol, function, survey, _, last) in &mut all {
                // What the source has spelt out, such as a field's first value, is known before anything is loaded.
                survey.args.retain(|&(block, at), args| {
                    let is_access = function.blocks[block].insts.get(at).is_some_and(|inst| inst.op.access().is_some());
                    is_access && assumes && args.iter().all(|arg| arg.range.number().is_some())
                });
                this.learn(Turn { symbol: *symbol, function, closed, assumes }, survey);
                *last = None;
            }
            // Without assumptions about memory, only recursion takes another round.
            let settles = (0..if assumes { MOST_ROUNDS } else { usize::MAX }).any(|_| {
                let mut has_changed = false;
                for (symbol, function, survey, pointers, last) in &mut all {
                    let turn = Turn { symbol: *symbol, function, closed, assumes };
                    let Some(assumed) = this.assume(turn, survey) else { continue };
                    if last.as_ref() != Some(&assumed) {
                        survey.snapshot.function.bounds = assumed.0.clone();
                        survey.run(function, pointers, &assumed.1);
                        (*last, has_changed) = (Some(assumed), true);
                    }
                    has_changed |= this.learn(turn, survey);
                }
                !has_changed
            });
            settles && attempt > 0
        });
        assert!(settled);
        this.surveys =
            all.into_iter().filter(|it| it.4.is_some()).map(|(symbol, _, survey, ..)| (symbol, survey)).collect();
        this
    }

    fn begin(&mut self, module: &Module, memory: &Memory, assumes: bool, keeps_ceilings: bool) {
        let flows = std::mem::take(&mut self.flows).into_iter().filter(|_| keeps_ceilings);
        self.ceilings = flows.map(|(flow, it)| (flow, it.range)).collect();
        self.params.clear();
        let track = |(object @ (base, _), number, has_escaped): (Object, usize, bool)| {
            let size = size_of(module, object).filter(|&size| size <= LARGEST)?;
            let (mut bytes, mut is_public) =
                (vec![if assumes { Byte::UNWRITTEN } else { Byte::ANY }; size as usize], false);
            let data =
                if let Base::Symbol(symbol) = base { module.statics.get(&symbol).map(|it| (symbol, it)) } else { None };
            if let Some((symbol, data)) = data {
                is_public = module.symbols.find(module.symbols.name(symbol)) == Some(symbol);
                // Scripts and debuggers may write anything into a static that can change.
                for (at, byte) in (0..).zip(&mut bytes) {
                    *byte = if data.constant { Byte { least: data.byte(at), most: data.byte(at) } } else { Byte::ANY };
                }
                for pointer in &data.relocations {
                    bytes
                        .iter_mut()
                        .skip(pointer.at as usize)
                        .take((self.target.pointer_bits() / 8).into())
                        .for_each(|it| *it = Byte::ANY);
                }
            }
            (data.is_some() || !has_escaped)
                .then_some((number, Tracked { object, bytes, has_escaped: has_escaped || is_public }))
        };
        self.objects = memory.objects().filter_map(track).collect();
    }

    /// The bounds of a function's values and the strides of its parameters, as far as things stand. One that nothing
    /// calls yet has none.
    #[expect(clippy::type_complexity, reason = "it is only compared")]
    fn assume(&mut self, turn: Turn, survey: &Survey) -> Option<(HashMap<Value, Range>, Vec<Option<Stride>>)> {
        let Turn { symbol, function, closed, assumes } = turn;
        let (mut bounds, mut strides) = (survey.promised.clone(), Vec::new());
        let mut bound = |value, range: Range| {
            _ = bounds.entry(value).and_modify(|it| *it = it.intersection(range)).or_insert(range)
        };
        if closed.contains(&symbol) {
            self.flows.get(&Flow::Parameter(symbol, usize::MAX))?;
            for (at, &param) in function.blocks[0].params.iter().enumerate() {
                let passed = self.params.get(&(symbol, at));
                passed.into_iter().for_each(|passed| bound(param, passed.range));
                strides.push(passed.map(|passed| passed.stride));
            }
        }
        for (site, inst) in function.sites().filter(|(_, inst)| !inst.op.is_pure()) {
            for (at, &result) in inst.results.iter().enumerate() {
                let nothing = Range::exactly(result.bits, 0);
                let range = match (&inst.op, inst.direct_callee().filter(|it| closed.contains(it))) {
                    (Op::Load(access), _) if !access.volatile && assumes => {
                        let (flow, source) =
                            (Flow::Loaded(symbol, result), survey.args.get(&site).map(|args| &args[0]));
                        if let Some(source) = source {
                            let found = Byte::number(&self.in_order(self.read(source, (result.bits / 8).into())));
                            self.grow(flow, found, PASSED_GROWTHS);
                        }
                        self.flows.get(&flow).map_or(nothing, |it| it.range)
                    }
                    (_, Some(callee)) if assumes && survey.is_pointer(result) => {
                        self.ceilings.get(&Flow::Result(callee, at)).copied().unwrap_or(Range::full(result.bits))
                    }
                    (_, Some(callee)) if assumes => {
                        self.flows.get(&Flow::Result(callee, at)).map_or(nothing, |it| it.range)
                    }
                    _ => continue,
                };
                bound(result, range);
            }
        }
        Some((bounds, strides))
    }

    /// Returns whether anything has grown.
    fn learn(&mut self, Turn { symbol, function, closed, assumes }: Turn, survey: &Survey) -> bool {
        let mut has_grown = false;
        let number = |it: &Reached| if it.origins.objects.is_empty() { it.range } else { Range::full(it.range.bits) };
        for (&site, args) in &survey.args {
            let Some(inst) = function.blocks[site.0].insts.get(site.1) else {
                for (at, result) in args.iter().enumerate() {
                    has_grown |= self.grow(Flow::Result(symbol, at), result.range, PASSED_GROWTHS);
                }
                continue;
            };
            if !inst.op.is_plain_access() && inst.op.access().is_some() {
                has_grown |= self.give_up(&args[args.len() - 1]);
                continue;
            }
            match (&inst.op, args.as_slice()) {
                (Op::Store(_), _) if matches!(inst.args[0], Operand::Undefined(_)) => {}
                (Op::Store(_), [value, _]) if !assumes => {
                    _ = self.grow(Flow::Stored(symbol, site), number(value), u8::MAX)
                }
                (Op::Store(_), [value, target]) => {
                    let (flow, is_copy) = (
                        Flow::Stored(symbol, site),
                        matches!(survey.snapshot.definitions.get(inst.args[0]), Some((Op::Load(_), _))),
                    );
                    // What only keeps up with other stores is not widened.
                    if self.write(target, &self.in_order(Byte::of(number(value)))) {
                        self.grow_to(
                            flow,
                            number(value),
                            if is_copy { PASSED_GROWTHS } else { GROWTHS },
                            survey.limits(inst.args[0]),
                        );
                        has_grown |= self.write(target, &self.in_order(Byte::of(self.flows[&flow].range))) | true;
                    }
                }
                (Op::MemFill(_) | Op::MemCopy { .. }, [target, source, size]) if assumes => {
                    let is_one = target.range.number().is_some();
                    let length = size
                        .range
                        .number()
                        .filter(|&size| size <= if is_one { LARGEST.into() } else { LONGEST_ELEMENT });
                    let [target, source] =
                        [target, source].map(|it| if length.is_some() { it.clone() } else { it.spread(size) });
                    let length = length.unwrap_or(1) as usize;
                    let bytes = if source.range.bits == 8 {
                        Byte::of(number(&args[1])).repeat(length)
                    } else {
                        self.read(&source, length)
                    };
                    has_grown |= self.write(&target, &bytes);
                }
                (Op::Call { .. }, [_, args @ ..])
                    if let Some(callee) = inst.direct_callee().filter(|it| closed.contains(it)) =>
                {
                    has_grown |= self.grow(Flow::Parameter(callee, usize::MAX), Range::full(8), 0);
                    for (at, arg) in args.iter().enumerate() {
                        self.grow(Flow::Parameter(callee, at), arg.range, PASSED_GROWTHS);
                        let known = self.params.entry((callee, at)).or_insert_with(|| arg.clone());
                        let mut all = Reached {
                            range: self.flows[&Flow::Parameter(callee, at)].range,
                            stride: known.stride.union(arg.stride),
                            window: None,
                            ..known.clone()
                        };
                        all.origins.add(&arg.origins);
                        has_grown |= std::mem::replace(known, all) != *known;
                    }
                }
                _ => {}
            }
        }
        has_grown
    }

    /// Returns whether there was anything new.
    fn grow(&mut self, flow: Flow, new: Range, patience: u8) -> bool {
        self.grow_to(flow, new, patience, Vec::new())
    }

    /// The same, with some more places to stop at.
    fn grow_to(&mut self, flow: Flow, new: Range, patience: u8, mut limits: Vec<u128>) -> bool {
        let Some(known) = self.flows.get_mut(&flow) else {
            return self.flows.insert(flow, Growing { range: new, growths: 1 }).is_none();
        };
        let (old, both) = (known.range, known.range.union(new));
        if both != old {
            known.growths = known.growths.saturating_add(1);
            limits.retain(|_| known.growths <= patience.saturating_add(GROWTHS + 1));
            let limit = limits
                .into_iter()
                .chain([0xff, 0x7fff, u128::MAX])
                .filter(|&limit| both.most <= limit)
                .min()
                .unwrap_or(0);
            let wide = Range::unsigned(new.bits, 0, limit.min(mask(new.bits)));
            let wide = self.ceilings.get(&flow).map_or(wide, |ceiling| wide.intersection(*ceiling));
            known.range = if known.growths > patience { both.union(wide) } else { both };
        }
        both != old
    }

    /// Between the order of a number's bytes from its lowest, and their order in memory.
    fn in_order(&self, mut bytes: Vec<Byte>) -> Vec<Byte> {
        if self.target.is_big_endian() {
            bytes.reverse();
        }
        bytes
    }

    pub fn read(&self, source: &Reached, length: usize) -> Vec<Byte> {
        let mut seen = vec![if source.is_sure() { Byte::UNWRITTEN } else { Byte::ANY }; length];
        for object in source.origins.objects.iter() {
            let Some(Tracked { bytes, .. }) = self.objects.get(&object) else { return vec![Byte::ANY; length] };
            source
                .extent(bytes.len() as u32, length as u32)
                .into_iter()
                .for_each(|extent| extent.read(bytes, &mut seen));
        }
        seen
    }

    fn write(&mut self, target: &Reached, written: &[Byte]) -> bool {
        target.origins.objects.iter().fold(false, |has_grown, object| {
            let slot = self.objects.get_mut(&object).filter(|it| it.object.1.is_some());
            let grows = |Tracked { bytes, .. }: &mut Tracked| {
                Some(target.extent(bytes.len() as u32, written.len() as u32)?.write(bytes, written))
            };
            has_grown | (slot.and_then(grows) == Some(true))
        })
    }

    /// What is accessed as volatile may be changed from outside.
    fn give_up(&mut self, address: &Reached) -> bool {
        address
            .origins
            .objects
            .iter()
            .fold(false, |has_grown, object| has_grown | self.objects.remove(&object).is_some())
    }
}

impl Reached {
    /// Each byte of an area that starts here.
    pub fn spread(&self, size: &Self) -> Self {
        let most = self.range.most.saturating_add(size.range.most.saturating_sub(1)).min(mask(self.range.bits));
        let most = most.min(self.end.saturating_sub(1)).max(self.range.least);
        let element = (self.stride.step > 1).then_some(bytes::Window {
            period: self.stride.step,
            start: self.stride.rest,
            span: 0,
        });
        let window = self
            .window
            .or(element)
            .map(|it| bytes::Window { span: it.span + size.range.most.saturating_sub(1) as i64, ..it });
        Self {
            range: Range::unsigned(self.range.bits, self.range.least, most),
            stride: Stride::ANY,
            window,
            ..self.clone()
        }
    }
}

fn size_of(module: &Module, object: Object) -> Option<u32> {
    match object {
        (Base::Slot(slot), owner) => Some(module.functions[&owner?].slots[slot].size),
        (Base::Symbol(symbol), _) => module.size_of(symbol),
    }
}
