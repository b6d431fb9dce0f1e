//! Writes copies and fills out as loops, where their size is known well enough. Such a loop is smaller than a call.

use super::repeat::Writer;
use super::{Context, HOT, Snapshot};
use crate::Target;
use crate::analysis::{Linear, is_even};
use crate::ir::{Access, Builder, Condition, Definitions, Function, Inst, Op, Operand, Shift, Symbols};

/// The 6502 works on up to so many parts of an area in one loop. Each takes three bytes of code for each address.
const MOST_STRIPES: u128 = 8;
/// So many where their order matters, or they are the rounds of a loop: a screen's rows, and some more.
pub const MOST_ROWS: u128 = 32;
/// A shorter row saves fewer cycles than the six bytes that it takes are worth.
const SHORTEST_ROW: u128 = 8;
/// The 68000 does so many pieces in a round of a busy loop, beside which `dbra` no longer matters.
const UNROLLED: u128 = 4;
/// From this size on, the 68000's routines gain more with `movem` than they take to start.
const WORTH_MOVEM: u128 = 300;
/// The same for its routines that look at the alignment, against a loop of bytes.
const WORTH_ALIGNING: u128 = 40;

/// A fill has a byte in `from`.
#[derive(Clone, Copy)]
pub struct Job {
    pub to: Operand,
    pub from: Operand,
    pub order: Order,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    Any,
    Upwards,
    Downwards,
}

/// The routine for areas that an instruction calls, and whether in its form for even addresses.
pub fn routine(inst: &Inst, symbols: &Symbols) -> Option<(&'static str, bool)> {
    let name = symbols.name(inst.direct_callee().filter(|_| inst.args.len() == 4)?);
    let plain =
        ["petri_fill", "petri_copy", "petri_move"].into_iter().find(|&it| it == name.trim_end_matches("_even"))?;
    Some((plain, plain != name))
}

pub fn expand_areas(function: &mut Function, context: &mut Context) {
    if !function.insts().any(|inst| routine(inst, &context.module.symbols).is_some()) {
        return;
    }
    let snapshot = Snapshot::take(function);
    let (ranges, runs) = (snapshot.ranges(), snapshot.runs());
    for (site @ (block, _), call) in snapshot.function.sites().collect::<Vec<_>>().into_iter().rev() {
        let Some((name, is_aligned)) = routine(call, &context.module.symbols) else { continue };
        let ([to, from, size], sizes) = ([1, 2, 3].map(|at| call.args[at]), ranges.at(call.args[3], block));
        let distance = if name == "petri_move" { distance(&snapshot.definitions, [to, from]) } else { None };
        let order = distance.map(|it| order(it, sizes.most)).or((name != "petri_move").then_some(Order::Any));
        // An area is a loop in itself.
        let (is_hot, is_repeated) = (runs[block] > HOT, runs[block] > 1.0);
        let is_even = |address: Operand| address.bits() == 8 || is_even(context.module, &snapshot.definitions, address);
        let are_even = is_aligned || is_even(to) && is_even(from);
        Writer::replace(function, site, |writer| {
            let is_written =
                order.map(|order| Job { to, from, order }).is_some_and(|job| match (context.target, size.number()) {
                    (_, Some(0)) => true,
                    (Target::C64, Some(size)) => {
                        is_repeated && distance.is_some_and(|it| writer.overlapping(job, size, it.unsigned_abs()))
                            || writer.mos6502(job, size, is_hot)
                    }
                    (Target::C64, None) => sizes.fits(8) && writer.indexed(job, size, sizes.least == 0),
                    (Target::St, Some(size)) if are_even => writer.longs(job, size, is_hot, context),
                    (Target::St, Some(size))
                        if is_hot && (size < WORTH_ALIGNING || distance.is_some_and(|it| it % 2 != 0)) =>
                    {
                        writer.pieces(job, if job.fills() { from } else { Operand::Undefined(8) }, size, true)
                    }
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

fn distance(definitions: &Definitions, [to, from]: [Operand; 2]) -> Option<i128> {
    let [mut distance, from] = [to, from].map(|address| Linear::of(definitions, address, &|_| true));
    distance.add_multiple(&from, -1);
    distance.terms.is_empty().then_some(distance.constant)
}

/// The order in which areas that may overlap can be copied.
fn order(distance: i128, size: u128) -> Order {
    match distance {
        ahead if ahead.unsigned_abs() >= size => Order::Any,
        ..0 => Order::Upwards,
        _ => Order::Downwards,
    }
}

impl Job {
    fn fills(self) -> bool {
        self.from.bits() == 8
    }

    fn is_fixed(self) -> bool {
        self.to.is_constant() && (self.fills() || self.from.is_constant())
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

    /// From one of the 68000's pieces to the next.
    fn step(self, pattern: Operand) -> i128 {
        i128::from(pattern.bits() / 8) * if self.order == Order::Downwards { -1 } else { 1 }
    }

    fn in_a_row(self, b: &mut Builder, pattern: Operand, count: u128) {
        let step = self.step(pattern);
        (0..count as i128).for_each(|done| self.further(b, done * step + step.min(0)).piece(b, pattern, None));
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
        let (by_pages, is_free) = (size.div_ceil(0x100), job.is_fixed() && job.order == Order::Any);
        let stripes = if is_hot && is_free { by_pages.max((size / 20).min(4)) } else { by_pages };
        if stripes > 1 && !(is_free && stripes <= MOST_STRIPES) {
            return false;
        }
        // The last stripe may overlap the one before it.
        let length = size.div_ceil(stripes);
        let starts = (0..stripes).map(|stripe| (stripe * length).min(size - length) as i128);
        let jobs = starts.map(|start| job.further(&mut self.b(), start)).collect();
        self.stripes(jobs, length);
        true
    }

    /// For the 6502. Rows as long as the distance pass each byte along its own column, so one loop does them all. Where
    /// there would be too many, each page gets a loop.
    fn overlapping(&mut self, job: Job, size: u128, distance: u128) -> bool {
        let has_rows = (SHORTEST_ROW..0x100).contains(&distance) && size / distance <= MOST_ROWS;
        if !job.is_fixed() || job.order == Order::Any || !has_rows && size > 0x100 * MOST_STRIPES {
            return false;
        }
        let length = if has_rows { distance } else { 0x100 };
        let mut part = |done: u128, length: u128| {
            let start = if job.order == Order::Upwards { done } else { size - done - length };
            Job { order: if has_rows { Order::Any } else { job.order }, ..job.further(&mut self.b(), start as i128) }
        };
        let whole: Vec<Job> = (0..size / length).map(|row| part(row * length, length)).collect();
        let rest = part(size - size % length, size % length);
        whole.chunks(if has_rows { usize::MAX } else { 1 }).for_each(|jobs| self.stripes(jobs.into(), length));
        if !size.is_multiple_of(length) {
            self.stripes(vec![rest], size % length);
        }
        true
    }

    /// For the 6502, a loop that does a byte of each job in turn. They have one order, and up to 256 bytes.
    pub fn stripes(&mut self, jobs: Vec<Job>, length: u128) {
        let byte = |number| Operand::int(8, number);
        let (first, step, test, shift) = match jobs[0].order {
            Order::Any | Order::Downwards if length <= 0x80 => (length - 1, -1, (Condition::GreaterOrEqual, 0), 0),
            Order::Any if length < 0x100 && jobs[0].is_fixed() => (length, -1, (Condition::NotEqual, 0), -1),
            Order::Downwards => (length - 1, -1, (Condition::NotEqual, 0xff), 0),
            Order::Any | Order::Upwards => (0, 1, (Condition::NotEqual, length), 0),
        };
        let jobs: Vec<Job> = jobs.into_iter().map(|job| job.further(&mut self.b(), shift)).collect();
        let body = |b: &mut Builder, now: &[Operand]| jobs.iter().for_each(|job| job.byte(b, Some(now[0])));
        self.count(&[(byte(first), step)], (test.0, byte(test.1)), None, body);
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

    /// The 68000's `dbra` over `each` pieces like `pattern` at a time. `job` has the ends of an area that it goes down through.
    fn walk(&mut self, job: Job, pattern: Operand, each: u128, last: Operand, unless: Option<Operand>) {
        let step = job.step(pattern);
        let mut counters = vec![(self.b().resize(last, 16), -1), (job.to, step * each as i128)];
        counters.extend((!job.fills()).then_some((job.from, step * each as i128)));
        self.count(&counters, (Condition::NotEqual, Operand::signed(16, -1)), unless, |b, now| {
            Job { to: now[1], from: now.get(2).copied().unwrap_or(job.from), ..job }.in_a_row(b, pattern, each);
        });
    }

    /// For the 68000, so many pieces like `pattern`.
    fn pieces(&mut self, job: Job, pattern: Operand, count: u128, is_hot: bool) -> bool {
        let (step, each) = (job.step(pattern), if is_hot && count >= 2 * UNROLLED { UNROLLED } else { 1 });
        if count / each > 0x1_0000 {
            return false;
        }
        let start = job.further(&mut self.b(), -step.min(0) * count as i128);
        self.walk(start, pattern, each, Operand::int(16, count / each - 1), None);
        let rest = start.further(&mut self.b(), step * (count - count % each) as i128);
        rest.in_a_row(&mut self.b(), pattern, count % each);
        true
    }

    fn bytes(&mut self, mut job: Job, size: Operand, may_be_empty: bool) -> bool {
        if job.order == Order::Downwards {
            (job.to, job.from) = (self.b().add(job.to, size), self.b().add(job.from, size));
        }
        let last = self.b().add_int(size, -1);
        self.walk(
            job,
            if job.fills() { job.from } else { Operand::Undefined(8) },
            1,
            last,
            may_be_empty.then_some(size),
        );
        true
    }

    /// For the 68000, at even addresses.
    fn longs(&mut self, job: Job, size: u128, is_hot: bool, context: &mut Context) -> bool {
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
            self.pieces(job, pattern, whole / 4, is_hot);
        }
        if !downwards {
            finish(self);
        }
        true
    }
}
