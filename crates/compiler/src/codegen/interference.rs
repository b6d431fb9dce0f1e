//! Which variables cannot share a location, and which would like to.

use super::{Arg, BitSet, Code, Costs, Inst, Liveness, Location, Machine, Op};

/// A variable, or several that have been merged.
#[derive(Clone, Default)]
pub struct Node {
    pub neighbours: Vec<usize>,
    /// The cells that calls destroy while it is live.
    pub forbidden: BitSet,
    pub costs: Costs,
    /// How many instructions it is live across.
    pub length: u32,
    pub pinned: Option<Location>,
    /// The other byte of its pointer, and whether this is the low one.
    pub partner: Option<(usize, bool)>,
    /// Nodes whose location would save a move, with the cycles saved.
    pub affinities: Vec<(usize, f32)>,
}

pub struct Graph {
    pub nodes: Vec<Node>,
    merged_into: Vec<usize>,
}

impl Graph {
    pub fn new(code: &Code, liveness: &Liveness, machine: &impl Machine) -> Self {
        let nodes = code.variables.iter().map(|variable| Node { pinned: variable.pinned, ..Node::default() }).collect();
        let mut graph = Self { nodes, merged_into: (0..code.variables.len()).collect() };
        for &[low, high] in &code.pairs {
            graph.nodes[low].partner = Some((high, true));
            graph.nodes[high].partner = Some((low, false));
            graph.separate(low, high);
        }
        let mut moves = Vec::new();
        for id in code.graph().0.order {
            let frequency = code.blocks[id].frequency;
            liveness.walk(code, id, |_, inst, live| {
                graph.add_conflicts(inst, live);
                machine.weigh(inst, &mut |variable, costs| graph.nodes[variable].costs.add(costs, frequency));
                moves.extend(wanted_pairs(inst).map(|(a, b, share)| (a, b, share * frequency * machine.move_cycles())));
            });
        }
        for (node, variable) in graph.nodes.iter_mut().zip(&code.variables) {
            // An immediate is quicker to fetch than a variable in the frame.
            node.costs.memory *= if variable.constant.is_some() { 0.5 } else { 1.0 };
            node.neighbours.sort_unstable();
            node.neighbours.dedup();
        }
        moves.sort_by(|a, b| b.2.total_cmp(&a.2));
        for &(a, b, saving) in &moves {
            let [x, y] = [a, b].map(|variable| &code.variables[variable]);
            if x.constant.or(y.constant).is_none() && x.own_loop == y.own_loop {
                graph.coalesce(graph.find(a), graph.find(b), saving);
            }
        }
        for (a, b, saving) in moves {
            let (a, b) = (graph.find(a), graph.find(b));
            graph.nodes[a].affinities.push((b, saving));
            graph.nodes[b].affinities.push((a, saving));
        }
        graph
    }

    /// The node that a variable has become part of.
    pub fn find(&self, mut variable: usize) -> usize {
        while self.merged_into[variable] != variable {
            variable = self.merged_into[variable];
        }
        variable
    }

    fn separate(&mut self, a: usize, b: usize) {
        self.nodes[a].neighbours.push(b);
        self.nodes[b].neighbours.push(a);
    }

    fn add_conflicts(&mut self, inst: &Inst, live: &BitSet) {
        let defined: Vec<usize> = inst.definitions().filter_map(|reg| reg.variable).collect();
        for (position, target) in inst.targets.iter().enumerate() {
            let Some(variable) = target.variable() else { continue };
            // A copy may stay with its original, unless the same step replaces that.
            let original = inst.sources.get(position).and_then(Arg::variable);
            let original = original
                .filter(|original| matches!(inst.op, Op::Move | Op::ParallelMove) && !defined.contains(original));
            for other in
                live.iter().chain(defined.iter().copied()).filter(|&other| other != variable && Some(other) != original)
            {
                self.separate(variable, other);
            }
        }
        // The target is cleared before the load.
        if matches!(inst.op, Op::Extend { signed: false, .. }) {
            let address = inst.sources[0].address_regs().filter_map(|reg| reg.variable);
            address.for_each(|part| defined.iter().for_each(|&target| self.separate(target, part)));
        }
        for variable in live.iter() {
            self.nodes[variable].length += 1;
            if let Some(call) = inst.call().filter(|call| !call.reenters && !defined.contains(&variable)) {
                self.nodes[variable].forbidden.union(&call.clobbers);
            }
        }
    }

    fn can_merge(&self, a: usize, b: usize) -> bool {
        let (few, other) =
            if self.nodes[a].neighbours.len() < self.nodes[b].neighbours.len() { (a, b) } else { (b, a) };
        [a, b].iter().all(|&node| self.nodes[node].pinned.is_none())
            && self.nodes[few].neighbours.iter().all(|&neighbour| self.find(neighbour) != other)
    }

    fn coalesce(&mut self, a: usize, b: usize, saving: f32) {
        let mut together = self.nodes[a].costs;
        together.add(self.nodes[b].costs, 1.0);
        let loss = together.in_register() - self.nodes[a].costs.in_register() - self.nodes[b].costs.in_register();
        if a == b || loss > saving || !self.can_merge(a, b) {
            return;
        }
        if let (Some((x, x_low)), Some((y, y_low))) = (self.nodes[a].partner, self.nodes[b].partner) {
            let (x, y) = (self.find(x), self.find(y));
            if x_low != y_low || !self.can_merge(x, y) {
                return;
            }
            self.merge(x, y);
        }
        self.merge(a, b);
    }

    fn merge(&mut self, a: usize, b: usize) {
        let (kept, gone) =
            if self.nodes[a].neighbours.len() < self.nodes[b].neighbours.len() { (b, a) } else { (a, b) };
        let other = std::mem::take(&mut self.nodes[gone]);
        self.merged_into[gone] = kept;
        let node = &mut self.nodes[kept];
        node.neighbours.extend(other.neighbours);
        node.forbidden.union(&other.forbidden);
        node.costs.add(other.costs, 1.0);
        node.length += other.length;
        node.partner = node.partner.or(other.partner);
    }
}

/// The variables that an instruction would like in one place, with the share of a move that each pair saves.
fn wanted_pairs(inst: &Inst) -> impl Iterator<Item = (usize, usize, f32)> {
    let pairs = match inst.op {
        Op::Move => vec![(0, 0, 1.0)],
        // A move on an edge may cost a jump as well.
        Op::ParallelMove => (0..inst.targets.len()).map(|position| (position, position, 2.5)).collect(),
        Op::Add(_) | Op::And | Op::Or | Op::Xor | Op::MulWide { .. } => vec![(0, 0, 0.9), (1, 0, 0.8)],
        Op::Sub(_)
        | Op::AddWord
        | Op::Shift(_)
        | Op::ShiftOnce(..)
        | Op::DivNarrow { .. }
        | Op::Extend { signed: true, .. } => {
            vec![(0, 0, 0.9)]
        }
        Op::Join => vec![(1, 0, 0.9)],
        _ => Vec::new(),
    };
    pairs.into_iter().filter_map(|(source, target, share)| {
        Some((inst.sources[source].variable()?, inst.targets.get(target)?.variable()?, share))
    })
}
