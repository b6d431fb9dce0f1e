//! Chooses the stretches of objects that are laid out anew.

use std::collections::{BTreeMap, BTreeSet};

use super::areas;
use crate::analysis::{Contents, Extent, Reached, Survey, gcd};
use crate::ir::{Base, Columns, Inst, Op};
use crate::passes::Scope;

/// One index byte reaches so many. A longer array gains only if its stride is more than a shift.
const MOST_ROWS: u32 = 256;
/// A larger table is mostly zeros, which would make the file longer than its stores do.
const LARGEST_TABLE: u32 = 256;
/// A slot with columns no longer shares its memory with others.
const LARGEST_UNSHARED: usize = 4096;

pub struct Region {
    pub object: usize,
    pub columns: Columns,
    pub is_table: bool,
}

pub struct Plan {
    pub regions: Vec<Region>,
    is_big_endian: bool,
}

/// Some bytes of an access that lie on one side of every region's ends.
pub struct Part {
    /// For what is written and what is read: which argument has its address, and which region it is in.
    pub ends: [Option<(usize, Option<usize>)>; 2],
    pub skipped: u32,
    /// `None` if it varies, and then this is all of the access.
    pub size: Option<u32>,
    pub is_big_endian: bool,
}

/// A stretch of an object that some accesses move about in.
#[derive(Clone, Copy)]
struct Stretch {
    start: u32,
    end: u32,
    stride: i64,
    /// Whether all of them can be redirected, whether any writes, and whether any is a load or a store.
    is_movable: bool,
    is_written: bool,
    is_indexed: bool,
}

/// The arguments with the addresses that an instruction writes and reads, and its size if that is fixed.
fn ends(inst: &Inst, args: &[Reached]) -> Option<([Option<usize>; 2], Option<u32>)> {
    let size = || inst.args[2].number().or(args[2].range.number()).map(|size| size as u32);
    Some(match inst.op {
        Op::Load(_) => ([None, Some(0)], Some((inst.results[0].bits / 8).into())),
        Op::Store(_) => ([Some(1), None], Some((inst.args[0].bits() / 8).into())),
        Op::MemCopy { .. } | Op::MemFill(_) => ([Some(0), Some(1)], size()),
        _ => return None,
    })
}

pub fn fixed_offset(contents: &Contents, address: &Reached) -> Option<u32> {
    let extent = address.extent(contents.objects.get(&address.only_object()?)?.bytes.len() as u32, 0)?;
    (extent.first == extent.last).then_some(extent.first)
}

/// Where in an object an access may be. One that stays in one place has a stride of 0.
fn stretch(
    contents: &Contents,
    object: usize,
    address: &Reached,
    size: Option<u32>,
    args: &[Reached],
) -> Option<Stretch> {
    let length = contents.objects.get(&object)?.bytes.len() as u32;
    let Extent { first, last, .. } = address.extent(length, size.unwrap_or(0))?;
    let own = if fixed_offset(contents, address).is_some() { 0 } else { address.stride.step.max(1) };
    let (most, stride) = match size {
        Some(size) => (size, own),
        None => (
            args[2].range.most.min(length.into()) as u32,
            gcd(own, gcd(args[2].stride.step, args[2].stride.rest)).max(1),
        ),
    };
    let is_movable =
        address.only_object().is_some() && (own == 0 || address.stride.is_traced && address.stride.step > 0);
    Some(Stretch {
        start: first,
        end: (last + most).min(address.end.saturating_sub(Survey::ORIGIN.into()).min(length.into()) as u32).max(first),
        stride,
        is_movable,
        is_written: false,
        is_indexed: false,
    })
}

impl Plan {
    pub fn of(scope: &Scope) -> Self {
        let (contents, mut stretches) = (&scope.contents, BTreeMap::<usize, Vec<Stretch>>::new());
        let effects =
            || contents.surveys.iter().flat_map(|(symbol, survey)| survey.effects(&scope.module.functions[symbol]));
        for (_, inst, args) in effects() {
            let Some((ends, size)) = ends(inst, args) else { continue };
            for (address, is_written) in
                ends.into_iter().zip([true, false]).filter_map(|(at, writes)| Some((&args[at?], writes)))
            {
                for object in address.origins.objects.iter() {
                    let moving =
                        stretch(contents, object, address, size, args).filter(|it| it.stride > 0 && it.start < it.end);
                    let is_indexed = inst.address().is_some();
                    stretches.entry(object).or_default().extend(moving.map(|it| Stretch {
                        is_written,
                        is_indexed,
                        ..it
                    }));
                }
            }
        }
        let mut regions = Vec::new();
        for (object, mut all) in stretches {
            all.sort_by_key(|stretch| stretch.start);
            all.dedup_by(|next, joined| {
                let meets = next.start < joined.end;
                if meets {
                    (joined.end, joined.stride) = (joined.end.max(next.end), gcd(joined.stride, next.stride));
                    joined.is_movable &= next.is_movable;
                    joined.is_written |= next.is_written;
                    joined.is_indexed |= next.is_indexed;
                }
                meets
            });
            regions.extend(
                all.into_iter().filter(|it| it.is_movable && it.is_indexed).filter_map(|it| region(scope, object, it)),
            );
        }
        let mut this = Self { regions, is_big_endian: scope.cpu.target.is_big_endian() };
        loop {
            let parts = effects().filter(|(_, inst, _)| inst.address().is_none());
            let parts = parts.flat_map(|(_, inst, args)| {
                this.parts(contents, inst, args).into_iter().flatten().map(move |it| (inst, args, it))
            });
            let awkward = parts.filter(|(inst, args, part)| !areas::is_possible(&this.regions, inst, args, part));
            let refused: BTreeSet<usize> = awkward.flat_map(|(.., part)| part.ends).filter_map(|end| end?.1).collect();
            if refused.is_empty() {
                return this;
            }
            refused.into_iter().rev().for_each(|region| _ = this.regions.remove(region));
        }
    }

    /// What an instruction falls into, if it touches a region.
    pub fn parts(&self, contents: &Contents, inst: &Inst, args: &[Reached]) -> Option<Vec<Part>> {
        let (ends, size) = ends(inst, args)?;
        let stretches = ends.map(|at| {
            let object = args[at?].only_object()?;
            Some((object, stretch(contents, object, &args[at?], size, args)?))
        });
        let own = |object| self.regions.iter().enumerate().filter(move |(_, region)| region.object == object);
        let mut cuts = BTreeSet::from([0]);
        for (object, stretch) in stretches.into_iter().flatten().filter(|(_, stretch)| stretch.stride == 0) {
            let borders = own(object).flat_map(|(_, region)| [region.columns.start, region.columns.end]);
            cuts.extend(borders.filter(|at| (stretch.start..stretch.end).contains(at)).map(|at| at - stretch.start));
        }
        let part = |(&skipped, end): (&u32, Option<u32>)| {
            let region = |(object, stretch): (usize, Stretch)| {
                let at = stretch.start + if stretch.stride == 0 { skipped } else { 0 };
                own(object)
                    .find(|(_, it)| (it.columns.start..it.columns.end).contains(&at) && at < stretch.end)
                    .map(|it| it.0)
            };
            let ends = [0, 1].map(|end| Some((ends[end]?, stretches[end].and_then(region))));
            Part { ends, skipped, size: end.map(|end| end - skipped), is_big_endian: self.is_big_endian }
        };
        let parts: Vec<Part> =
            cuts.iter().zip(cuts.iter().skip(1).copied().map(Some).chain([size])).map(part).collect();
        parts.iter().flat_map(|part| part.ends).any(|end| end.is_some_and(|end| end.1.is_some())).then_some(parts)
    }
}

fn region(scope: &Scope, object: usize, Stretch { start, end, stride, is_written, .. }: Stretch) -> Option<Region> {
    let tracked = scope.contents.objects.get(&object).filter(|it| !it.has_escaped)?;
    let is_fixed = tracked.bytes[start as usize..end as usize].iter().all(|byte| byte.fixed().is_some());
    let is_table = tracked.object.1.is_some() && is_fixed && !is_written && end - start <= LARGEST_TABLE;
    let can_move = match tracked.object {
        (Base::Slot(slot), Some(owner)) => {
            scope.module.functions[&owner].slots[slot].group.is_none() || tracked.bytes.len() <= LARGEST_UNSHARED
        }
        (Base::Symbol(symbol), _) => {
            scope.module.statics[&symbol].relocations.iter().all(|it| it.at + 2 <= start || it.at >= end)
        }
        _ => false,
    };
    let stride = u32::try_from(stride).ok().filter(|&stride| {
        scope.cpu.indexes_for_free
            && stride < end - start
            && ((end - start).div_ceil(stride) <= MOST_ROWS || !stride.is_power_of_two())
    });
    let columns = Columns { start, end, stride: stride.unwrap_or(1) };
    (is_table || columns.stride > 1 && can_move && scope.can_name(tracked.object)).then_some(Region {
        object,
        columns,
        is_table,
    })
}
