//! Has chunks share what is the same in them, and copies what is shorter than a jump to it.

use std::collections::{BTreeMap, HashMap};

use petri_assembler::{Instruction, Item};

use super::{Branching, Chunk, Ending};
use crate::link::{Line, Mark};

/// Chunks above this frequency are worth a few bytes. Only what is in a loop gets there.
const BUSY: f32 = 2.0;
/// How many of the busiest ways into a chunk the others are compared with, which keeps the time linear.
const MOST_HOSTS: usize = 8;

/// Replaces a jump to a lone return by the return, and a busy jump to a lone test by the test. A test that can panic
/// stays, since each copy would need a far branch.
pub fn copy_short_targets<B: Branching>(chunks: &mut [Chunk<B>], order: &[usize]) {
    for (position, &id) in order.iter().enumerate() {
        let Ending::Jump(to) = chunks[id].ending else { continue };
        let next = order.get(position + 1).copied();
        let pays = match &chunks[to].ending {
            _ if next == Some(to)
                || !matches!(chunks[to].lines.as_slice(), [] | [Line { item: Item::Instruction(_), .. }]) =>
            {
                false
            }
            Ending::Closed(named) => named.is_empty() && !chunks[to].panics,
            &Ending::Branch { taken, otherwise, .. } => {
                chunks[id].frequency > BUSY && [taken, otherwise].iter().all(|&arm| !chunks[arm].panics)
            }
            Ending::Jump(_) => false,
        };
        if pays {
            let lines = chunks[to].lines.clone();
            chunks[id].lines.extend(lines);
            (chunks[id].ending, chunks[id].mark) = (chunks[to].ending.clone(), chunks[to].mark.clone());
        }
    }
}

/// Leads edges past empty chunks, and to the first of several chunks that are the same.
pub fn share_twins<B: Branching>(chunks: &mut [Chunk<B>]) {
    let mut first: HashMap<(Vec<String>, Option<usize>), usize> = HashMap::new();
    let mut onward: Vec<usize> = (0..chunks.len()).collect();
    for (id, chunk) in chunks.iter().enumerate().skip(1) {
        let text = || chunk.lines.iter().map(|line| line.item.to_string()).collect();
        onward[id] = match &chunk.ending {
            Ending::Jump(to) if chunk.lines.is_empty() => *to,
            Ending::Jump(to) if chunk.frequency <= 1.0 => *first.entry((text(), Some(*to))).or_insert(id),
            Ending::Closed(named) if named.is_empty() => *first.entry((text(), None)).or_insert(id),
            _ => id,
        };
    }
    for id in (0..chunks.len()).filter(|&id| onward[id] != id) {
        if !chunks[id].lines.is_empty() {
            chunks[onward[id]].note_start(id);
        }
    }
    redirect(chunks, &onward);
}

fn redirect<B: Branching>(chunks: &mut [Chunk<B>], onward: &[usize]) {
    let follow = |to: &mut usize| *to = (0..8).fold(*to, |to, _| onward[to]);
    for chunk in chunks {
        match &mut chunk.ending {
            Ending::Closed(_) => {}
            Ending::Jump(to) => follow(to),
            Ending::Branch { taken, otherwise, .. } => [taken, otherwise].into_iter().for_each(follow),
        }
    }
}

/// Cross jumping: where two ways into a chunk end alike, the rarer jumps into the other. It had to jump anyway.
pub fn share_tails<B: Branching>(chunks: &mut Vec<Chunk<B>>) {
    let mut ways: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for id in super::reachable(chunks).order.into_iter().skip(1) {
        if let Ending::Jump(to) = chunks[id].ending {
            ways.entry(to).or_default().push(id);
        }
    }
    for (to, mut ways) in ways {
        ways.sort_by(|&a, &b| chunks[b].frequency.total_cmp(&chunks[a].frequency));
        let mut hosts: Vec<usize> = Vec::new();
        for (rank, id) in ways.into_iter().enumerate() {
            let best = hosts.iter().enumerate().map(|(at, &host)| (common_tail(&chunks[host], &chunks[id]), at)).max();
            // The validator would take the way through a shared start for the next round of a loop.
            let is_loop = id == to || matches!(chunks[to].ending, Ending::Jump(_));
            let is_whole = |length| length == chunks[id].lines.len();
            // Only the busiest host falls through. To join another is to jump twice.
            let is_free = |at| at == 0 || chunks[id].frequency <= BUSY;
            match best.filter(|&(length, at)| length > 0 && is_free(at) && !(is_loop && is_whole(length))) {
                Some((length, at)) => hosts[at] = join(chunks, hosts[at], id, length),
                None => hosts.extend((rank < MOST_HOSTS).then_some(id)),
            }
        }
    }
    let onward = |(id, chunk): (usize, &Chunk<B>)| match chunk.ending {
        Ending::Jump(to) if id > 0 && chunk.lines.is_empty() => to,
        _ => id,
    };
    let onward = Vec::from_iter(chunks.iter().enumerate().map(onward));
    redirect(chunks, &onward);
}

/// Calls and stores stay where they are, for a backtrace or a watchpoint to show their lines. So does what is known only
/// on one way.
fn common_tail<B: Branching>(a: &Chunk<B>, b: &Chunk<B>) -> usize {
    let is_same = |(a, b): &(&Line<B::Instruction>, &Line<B::Instruction>)| match (&a.item, &b.item) {
        (Item::Instruction(x), Item::Instruction(y)) => {
            let stays = |mark: &Mark| mark.stores || mark.leaves_carry.is_some();
            x == y && x.flow().target.is_none() && !stays(&a.mark) && !stays(&b.mark)
        }
        _ => false,
    };
    a.lines.iter().rev().zip(b.lines.iter().rev()).take_while(is_same).count()
}

/// Returns the chunk that has the tail.
fn join<B: Branching>(chunks: &mut Vec<Chunk<B>>, mut host: usize, guest: usize, length: usize) -> usize {
    if let kept @ 1.. = chunks[host].lines.len() - length {
        let (tail, head) = (chunks.len(), &mut chunks[host]);
        let (lines, ending) = (head.lines.split_off(kept), std::mem::replace(&mut head.ending, Ending::Jump(tail)));
        let rest = Chunk { lines, ending, mark: head.mark.clone(), frequency: head.frequency, panics: false };
        chunks.push(rest);
        host = tail;
    }
    let kept = chunks[guest].lines.len() - length;
    let dropped = chunks[guest].lines.split_off(kept);
    for (line, other) in chunks[host].lines.iter_mut().zip(dropped) {
        line.mark = Mark { before: Default::default(), ..std::mem::take(&mut line.mark) };
        line.mark.starts.extend(other.mark.starts);
    }
    chunks[host].frequency += chunks[guest].frequency;
    chunks[guest].ending = Ending::Jump(host);
    host
}
