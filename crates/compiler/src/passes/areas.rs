//! Writes copies and fills out as loops, where their size is known well enough. Such a loop is smaller than a call.

use super::repeat::Writer;
use super::{Context, Snapshot};
use crate::Target;
use crate::analysis::{Linear, is_even};
use crate::ir::{Access, Builder, Condition, Definitions, Function, Inst, Op, Operand, Shift, Symbols};

/// The 6502 works on up to so many parts of an area in one loop. Each takes three bytes of code for each address.
const MOST_STRIPES: u128 = 8;
/// From this size on, the 68000's routines gain more with `movem` than they take to start.
const WORTH_MOVEM: u128 = 300;
/// The same for its routines that look at the alignment, against a loop of bytes.
const WORTH_ALIGNING: u128 = 40;

/// A fill has a byte in `from`.
#[derive(Clone, Copy)]
struct Job {
    to: Operand,
    from: Operand,
    order: Order,
}

#[derive(Clone, Copy, PartialEq)]
enum Order {
    Any,
    Upwards,
    Downwards,
}

pub fn expand_areas(function: &mut Function, context: &mut Context) {
    let routine = |inst: &Inst, symbols: &Symbols| {
        let name = symbols.name(inst.direct_callee().filter(|_| inst.args.len() == 4)?);
        let plain =
            ["petri_fill", "petri_copy", "petri_move"].into_iter().find(|&it| it == name.trim_end_matches("_even"))?;
        Some((plain, plain != name))
    };
    if !function.insts().any(|inst| routine(inst, &context.module.symbols).is_some()) {
        return;
    }
    let snapshot = Snapshot::take(function);
    let (ranges, hot) = (snapshot.ranges(), snapshot.hot_blocks());
    for (site @ (block, _), call) in snapshot.function.sites().collect::<Vec<_>>().into_iter().rev() {
        let Some((name, is_aligned)) = routine(call, &context.module.symbols) else { continue };
        let ([to, from, size], sizes) = ([1, 2, 3].map(|at| call.args[at]), ranges.at(call.args[3], block));
        let order =
            if name == "petri_move" { order(&snapshot.definitions, [to, from], sizes.most) } else { Some(Order::Any) };
        let is_even = |address: Operand| address.bits() == 8 || is_even(context.module, &snapshot.definitions, address);
        let are_even = is_aligned || is_even(to) && is_even(from);
        Writer::replace(function, site, |writer| {
            let is_written =
                order.map(|order| Job { to, from, order }).is_some_and(|job| match (context.target, size.number()) {
                    (_, Some(0)) => true,
                    (Target::C64, Some(size)) => writer.mos6502(job, size, hot[block]),
                    (Target::C64, None) => sizes.fits(8) && writer.indexed(job, size, sizes.least == 0),
                    (Target::St, Some(size)) if are_even => writer.longs(job, size, context),
                    (Target::St, _) => sizes.most < WORTH_ALIGNING && writer.bytes(job, size, sizes.least == 0),
                });
            if !is_written {
                // The routine for separate areas goes upwards.
                let can_copy = name == "petri_move" && order.is_some_and(|order| order != Order::Downwards);
                context.runtime().run(&mut writer.b(), if can_copy { "petri_copy" } else { name }, &call.args[1..]);
            }
        });
    }
}

/// The order in which areas that may overlap can be copied, if their distance is known.
fn order(definitions: &Definitions, [to, from]: [Operand; 2], size: u128) -> Option<Order> {
    let [mut distance, from] = [to, from].map(|address| Linear::of(definitions, address, &|_| true));
    distance.add_multiple(&from, -1);
    distance.terms.is_empty().then_some(match distance.constant {
        ahead if ahead.unsigned_abs() >= size => Order::Any,
        ..0 => Order::Upwards,
        _ => Order::Downwards,
    })
}

impl Job {
    fn fills(self) -> bool {
        self.from.bits() == 8
    }

    fn further(self, b: &mut Builder, bytes: i128) -> Self {
        let from = if self.fills() { self.from } else { b.add_int(self.from, bytes) };
        Self { to: b.add_int(self.to, bytes), from, ..self }
    }

    /// Does one piece. A fill of more than a byte has its value in `pattern`.
    fn piece(self, b: &mut Builder, pattern: Operand, index: Option<Operand>) {
        let access = Access { volatile: false, even: pattern.bits() > 8 };
        let parts = |first: &[Operand]| [first, index.as_slice()].concat();
        let value = if self.fills() { pattern } else { b.one(Op::Load(access), &parts(&[self.from]), pattern.bits()) };
        b.many(Op::Store(access), parts(&[value, self.to]), &[]);
    }

    fn byte(self, b: &mut Builder, index: Option<Operand>) {
        self.piece(b, if self.fills() { self.from } else { Operand::Undefined(8) }, index);
    }
}

impl Writer<'_> {
    /// A loop whose counters each have a first value and a step.
    fn count(
        &mut self,
        counters: &[(Operand, i128)],
        test: (Condition, Operand),
        unless: Option<Operand>,
        body: impl FnOnce(&mut Builder, &[Operand]),
    ) {
        self.repeat(&counters.iter().map(|counter| counter.0).collect::<Vec<_>>(), test, unless, |b, now| {
            body(b, now);
            now.iter().zip(counters).map(|(&now, counter)| b.add_int(now, counter.1)).collect()
        });
    }

    fn mos6502(&mut self, job: Job, size: u128, is_hot: bool) -> bool {
        let is_fixed = job.to.is_constant() && (job.fills() || job.from.is_constant());
        let by_pages = size.div_ceil(0x100);
        let stripes =
            if is_hot && is_fixed && job.order == Order::Any { by_pages.max((size / 20).min(4)) } else { by_pages };
        if stripes > 1 && !(is_fixed && job.order == Order::Any && stripes <= MOST_STRIPES) {
            return false;
        }
        let (length, byte) = (size.div_ceil(stripes), |number| Operand::int(8, number));
        let (first, step, test, shift) = match job.order {
            Order::Any | Order::Downwards if length <= 0x80 => (length - 1, -1, (Condition::GreaterOrEqual, 0), 0),
            Order::Any if length < 0x100 && is_fixed => (length, -1, (Condition::NotEqual, 0), -1),
            Order::Downwards => (length - 1, -1, (Condition::NotEqual, 0xff), 0),
            Order::Any | Order::Upwards => (0, 1, (Condition::NotEqual, length), 0),
        };
        // The last stripe may overlap the one before it.
        let starts = (0..stripes).map(|stripe| (stripe * length).min(size - length) as i128 + shift);
        let jobs: Vec<Job> = starts.map(|start| job.further(&mut self.b(), start)).collect();
        let body = |b: &mut Builder, now: &[Operand]| jobs.iter().for_each(|job| job.byte(b, Some(now[0])));
        self.count(&[(byte(first), step)], (test.0, byte(test.1)), None, body);
        true
    }

    /// For the 6502, with a size that is a byte.
    fn indexed(&mut self, job: Job, size: Operand, may_be_empty: bool) -> bool {
        let size = self.b().resize(size, 8);
        let unless = may_be_empty.then_some(size);
        if job.order == Order::Upwards {
            self.count(&[(size.like(0), 1)], (Condition::NotEqual, size), unless, |b, now| job.byte(b, Some(now[0])));
        } else {
            self.count(&[(size, -1)], (Condition::NotEqual, size.like(0)), unless, |b, now| {
                let index = b.add_int(now[0], -1);
                job.byte(b, Some(index));
            });
        }
        true
    }

    /// The 68000's `dbra` over pieces like `pattern`. `job` has the ends of an area that it goes down through.
    fn walk(&mut self, job: Job, pattern: Operand, last: Operand, unless: Option<Operand>) {
        let step = i128::from(pattern.bits() / 8) * if job.order == Order::Downwards { -1 } else { 1 };
        let mut counters = vec![(self.b().resize(last, 16), -1), (job.to, step)];
        counters.extend((!job.fills()).then_some((job.from, step)));
        self.count(&counters, (Condition::NotEqual, Operand::signed(16, -1)), unless, |b, now| {
            let now = Job { to: now[1], from: now.get(2).copied().unwrap_or(job.from), ..job };
            now.further(b, step.min(0)).piece(b, pattern, None);
        });
    }

    fn bytes(&mut self, mut job: Job, size: Operand, may_be_empty: bool) -> bool {
        if job.order == Order::Downwards {
            (job.to, job.from) = (self.b().add(job.to, size), self.b().add(job.from, size));
        }
        let last = self.b().add_int(size, -1);
        self.walk(job, if job.fills() { job.from } else { Operand::Undefined(8) }, last, may_be_empty.then_some(size));
        true
    }

    /// For the 68000, at even addresses.
    fn longs(&mut self, job: Job, size: u128, context: &mut Context) -> bool {
        let pattern = match (job.fills(), job.from.number()) {
            (true, None) => {
                let mut b = self.b();
                let low = b.resize(job.from, 16);
                let high = b.shift(Shift::Left, low, 8);
                let word = b.or(high, low);
                b.join(word, word)
            }
            (true, Some(byte)) => Operand::int(32, byte * 0x0101_0101),
            (false, _) => Operand::Undefined(32),
        };
        let (whole, downwards) = (size & !3, job.order == Order::Downwards);
        if whole > 0x4_0000 {
            return false;
        }
        let mut ends = [(whole, size & 2), (size & !1, size & 1)];
        ends.sort_by_key(|&(at, _)| if downwards { !at } else { at });
        let finish = |this: &mut Self| {
            for (at, bytes) in ends.into_iter().filter(|&(_, bytes)| bytes > 0) {
                let mut b = this.b();
                let part = b.resize(pattern, 8 * bytes as u8);
                job.further(&mut b, at as i128).piece(&mut b, part, None);
            }
        };
        if downwards {
            finish(self);
        }
        if size >= WORTH_MOVEM && !downwards && !self.function.compact {
            let (name, from) = if job.fills() { ("petri_fill_many", pattern) } else { ("petri_copy_many", job.from) };
            context.runtime().run(&mut self.b(), name, &[job.to, from, Operand::int(32, whole)]);
        } else if whole > 0 {
            let start = job.further(&mut self.b(), if downwards { whole as i128 } else { 0 });
            self.walk(start, pattern, Operand::int(16, whole / 4 - 1), None);
        }
        if !downwards {
            finish(self);
        }
        true
    }
}
