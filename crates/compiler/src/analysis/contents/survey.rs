//! What one function does with the numbers that it is assumed to load and to be given.

use std::collections::{BTreeMap, HashMap};

use super::bytes::{Extent, Window};
use super::strides::{Stride, Strides};
use super::view::{ORIGIN, view};
use crate::analysis::memory::origins::{ASTRAY, FORGED, LOADED, NULL, Origins};
use crate::analysis::{Pointers, Snapshot, Values};
use crate::ir::{Block, BlockId, Exit, Function, Inst, Op, Operand, Range, Site, Value};

/// How many bounds checks after a store may tell what it has stored.
const MOST_CHECKS: usize = 4;
/// Enough for a sum, a choice and what they take.
const MOST_PARTS: usize = 4;

/// Where a pointer is, or what a number is.
#[derive(Clone, PartialEq)]
pub struct Reached {
    pub origins: Origins,
    pub range: Range,
    pub stride: Stride,
    pub window: Option<Window>,
    /// Where a copy or a fill from here on ends at the latest.
    pub end: u128,
}

impl Reached {
    /// Whether memory that is reached through it is in one of its objects.
    pub fn is_sure(&self) -> bool {
        !self.origins.has(ASTRAY | FORGED | LOADED) && !self.origins.objects.is_empty()
    }

    pub fn only_object(&self) -> Option<usize> {
        let mut objects = self.origins.objects.iter();
        objects.next().filter(|_| self.is_sure() && objects.next().is_none())
    }

    /// The least and the most offset of a pointer that is never null.
    pub fn offsets(&self) -> Option<(u128, u128)> {
        let least = self.range.least.checked_sub(ORIGIN.into()).filter(|_| !self.origins.has(NULL))?;
        Some((least, self.range.most - u128::from(ORIGIN)))
    }

    /// Where an access of so many bytes can be in an object of some size.
    pub fn extent(&self, size: u32, bytes: u32) -> Option<Extent> {
        let (origin, Stride { step, rest, .. }) = (i64::from(ORIGIN), self.stride);
        let (least, most) = (self.range.least as i64 - origin, self.range.most as i64 - origin);
        let (mut first, mut last) = (least.max(0), most.min(size.checked_sub(bytes)?.into()));
        match step {
            0 => (first, last) = (first.max(rest - origin), last.min(rest - origin)),
            _ => {
                (first, last) =
                    (first + (rest - origin - first).rem_euclid(step), last - (last + origin - rest).rem_euclid(step))
            }
        }
        let window = self.window.map(|it| Window { start: it.start - origin, ..it });
        (first <= last).then(|| Extent {
            first: first as u32,
            last: last as u32,
            step: step.min(1 << 30) as u32,
            window,
        })
    }
}

pub struct Survey {
    /// The function's view, with the assumptions among its bounds.
    pub snapshot: Snapshot,
    /// The same without them.
    pub(super) promised: HashMap<Value, Range>,
    is_pointer: Vec<bool>,
    pub strides: Strides,
    /// By value, wherever that is defined.
    pub ranges: Vec<Option<Range>>,
    pub is_reached: Vec<bool>,
    /// The arguments of each access, call and return that can run. A return comes after its block's instructions.
    pub args: BTreeMap<Site, Vec<Reached>>,
}

impl Survey {
    /// An address that stands for the start of every object.
    pub const ORIGIN: u32 = ORIGIN;

    /// The function's edges must be split.
    pub(super) fn new(function: &Function, pointers: &Pointers, size: impl Fn(usize) -> Option<u32>) -> Self {
        let (snapshot, mut is_pointer) = (Snapshot::of(&view(function, pointers, size)), function.values.table(false));
        for value in function.blocks.iter().flat_map(Block::definitions) {
            is_pointer[value.index()] = !pointers.origins(value.into()).objects.is_empty();
        }
        let (promised, (strides, ranges, is_reached, args)) = (snapshot.function.bounds.clone(), Default::default());
        Self { snapshot, promised, is_pointer, strides, ranges, is_reached, args }
    }

    /// Each instruction that is not pure with its arguments, also after pure ones have been added.
    pub fn effects<'a>(&'a self, function: &'a Function) -> impl Iterator<Item = (Site, &'a Inst, &'a [Reached])> {
        let returns = |&(block, at): &Site| at == self.snapshot.function.blocks[block].insts.len();
        let args = self.args.iter().filter(move |(site, _)| !returns(site));
        function
            .sites()
            .filter(|(_, inst)| !inst.op.is_pure())
            .zip(args)
            .map(|((site, inst), (_, args))| (site, inst, &args[..]))
    }

    /// The numbers that a stored one, or what it is made of, is compared with. A counter is likely to stop at one.
    pub(super) fn limits(&self, stored: Operand) -> Vec<u128> {
        let (snapshot, mut parts) = (&self.snapshot, vec![stored]);
        for at in 0..MOST_PARTS {
            let Some(&part) = parts.get(at) else { break };
            let joined = snapshot.home(part).and_then(|home| {
                Some((home, snapshot.function.blocks[home].params.iter().position(|&it| part == it.into())?))
            });
            parts.extend(
                joined.into_iter().flat_map(|(home, position)| snapshot.brought(home, position).map(|it| it.1)),
            );
            parts.extend(
                snapshot
                    .definitions
                    .get(part)
                    .filter(|it| it.0.is_pure())
                    .iter()
                    .flat_map(|it| it.1)
                    .filter(|it| !it.is_constant()),
            );
        }
        let users = parts
            .iter()
            .flat_map(|&part| snapshot.users(part).iter().map(move |&user| (part, &snapshot.function.blocks[user])));
        let tests = users.flat_map(|(part, block)| {
            let compares =
                block.insts.iter().filter(|inst| matches!(inst.op, Op::Compare(_))).map(|inst| &inst.args[..]);
            compares
                .chain([block.exit.args()])
                .filter_map(move |args| args.get(1).filter(|_| args[0] == part)?.number())
        });
        tests.flat_map(|limit| [limit.saturating_sub(1), limit]).collect()
    }

    pub fn is_pointer(&self, value: Value) -> bool {
        self.is_pointer.get(value.index()) == Some(&true)
    }

    pub(super) fn run(&mut self, function: &Function, pointers: &Pointers, params: &[Option<Stride>]) {
        let (values, view) = (self.snapshot.values(), &self.snapshot.function);
        let strides = Strides::of(&values, params, &self.is_pointer);
        let reached = |operand: Operand, seen: Operand, block| {
            let is_pointer = seen.value().is_some_and(|it| self.is_pointer(it));
            let range = if is_pointer { values.in_depth(seen, block) } else { values.at(seen, block) };
            let (stride, window) =
                (strides.get(seen).unwrap_or(Stride::ANY), is_pointer.then(|| strides.window(&values, seen, block)));
            Reached { origins: pointers.origins(operand), range, stride, window: window.flatten(), end: u128::MAX }
        };
        let (mut args, mut ranges) = (BTreeMap::new(), function.values.table(None));
        for &id in self.snapshot.cfg.order.iter().filter(|&&id| values.is_reached(id)) {
            let (block, seen) = (&function.blocks[id], &view.blocks[id]);
            block.definitions().for_each(|value| ranges[value.index()] = Some(values.at(value.into(), id)));
            let all = |own: &[Operand], seen: &[Operand]| {
                Vec::from_iter(own.iter().zip(seen).map(|(&a, &b)| reached(a, b, id)))
            };
            for (at, inst) in block.insts.iter().enumerate().filter(|(_, inst)| !inst.op.is_pure()) {
                let (own, seen) =
                    (args.entry((id, at)).or_insert(all(&inst.args, &seen.insts[at].args)), &seen.insts[at].args);
                if let (Op::MemCopy { .. } | Op::MemFill(_), &[_, _, size @ Operand::Value(_)]) = (&inst.op, &seen[..])
                {
                    let addresses = own.iter_mut().zip(&seen[..2]).filter(|(it, _)| it.is_sure() && it.range.bits > 8);
                    addresses.for_each(|(it, &address)| it.end = values.end_of(address, size, id));
                }
            }
            if let Exit::Return(results) = &block.exit {
                args.insert((id, block.insts.len()), all(results, seen.exit.args()));
            }
        }
        for (site, inst) in
            function.sites().filter(|(_, inst)| matches!(inst.op, Op::Store(_)) && !inst.args[0].is_constant())
        {
            if args.contains_key(&site) && pointers.writes_privately(inst) {
                let checked = past_checks(&values, &args, site);
                let range = if values.is_reached(checked) {
                    values.at(inst.args[0], checked)
                } else {
                    Range::exactly(inst.args[0].bits(), 0)
                };
                args.entry(site).and_modify(|args| args[0].range = range);
            }
        }
        self.is_reached = (0..function.blocks.len()).map(|id| values.is_reached(id)).collect();
        (self.strides, self.ranges, self.args) = (strides, ranges, args);
    }
}

/// The last block that a store is sure to get to before anything reads its bytes, unless the program panics.
fn past_checks(values: &Values, args: &BTreeMap<Site, Vec<Reached>>, store: Site) -> BlockId {
    let blocks = &values.snapshot.function.blocks;
    let (target, (mut id, mut start)) = (&args[&store][1], store);
    let may_read = |site: Site, inst: &Inst| match (&inst.op, args.get(&site)) {
        (Op::Load(_), Some(source)) => {
            let (a, b, bytes) = (
                source[0].range,
                target.range,
                [inst.results[0].bits, args[&store][0].range.bits].map(|it| u128::from(it / 8)),
            );
            source[0].origins.objects.meets(&target.origins.objects)
                && a.least < b.most + bytes[1]
                && b.least < a.most + bytes[0]
        }
        (op, _) => matches!(op, Op::Call { .. } | Op::MemCopy { .. }),
    };
    let panics = |block: &Block| {
        block.only_panics()
            || matches!(&block.exit, Exit::Jump(edge) if block.insts.is_empty() && blocks[edge.to].only_panics())
    };
    for _ in 0..MOST_CHECKS {
        let Exit::Branch { edges, .. } = &blocks[id].exit else { break };
        let Some(doomed) = edges.iter().position(|edge| panics(&blocks[edge.to])) else { break };
        if blocks[id].insts.iter().enumerate().skip(start).any(|(at, inst)| may_read((id, at), inst)) {
            break;
        }
        (id, start) = (edges[1 - doomed].to, 0);
    }
    id
}
