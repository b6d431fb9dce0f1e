//! What the branches on the way to a block have found out.

use crate::analysis::Cfg;
use crate::ir::{BlockId, Condition, Definitions, Exit, Function, Op, Operand, mask, sign_extend};

/// How many of the tests of one value are remembered, so that long functions take linear time.
const MAX_FACTS: usize = 32;

/// `value condition other` holds in all blocks that `from` dominates.
#[derive(Clone, Copy)]
pub struct Fact {
    from: BlockId,
    pub condition: Condition,
    pub other: Operand,
}

/// Needs every edge of a branch to lead to a block of its own, as `split_edges` leaves them.
pub struct Facts<'a> {
    cfg: &'a Cfg,
    by_value: Vec<Vec<Fact>>,
    /// Those that start in each block.
    by_block: Vec<Vec<(Operand, Fact)>>,
}

impl<'a> Facts<'a> {
    pub fn of(function: &Function, cfg: &'a Cfg, definitions: &Definitions) -> Self {
        let mut facts =
            Self { cfg, by_value: function.values.table(Vec::new()), by_block: vec![Vec::new(); cfg.rank.len()] };
        cfg.order.iter().for_each(|&block| facts.learn_from_branch(&function.blocks[block].exit, definitions));
        for &block in cfg.order.iter().filter(|&&block| cfg.predecessors[block].len() > 1) {
            facts.learn_from_all_ways(block);
            facts.learn_from_arguments(function, block);
        }
        facts
    }

    pub fn at(&self, operand: Operand, block: BlockId) -> impl Iterator<Item = &Fact> {
        let facts = operand.value().and_then(|value| self.by_value.get(value.index()));
        facts.into_iter().flatten().filter(move |fact| self.cfg.dominates(fact.from, block))
    }

    /// Whether `a condition b` is known to hold in a block.
    pub fn prove(&self, condition: Condition, a: Operand, b: Operand, block: BlockId) -> bool {
        self.at(a, block).any(|fact| fact.other == b && implies(fact.condition, condition))
    }

    fn add(&mut self, about: Operand, fact: Fact) {
        let known = about.value().map(|value| &mut self.by_value[value.index()]);
        known.filter(|known| known.len() < MAX_FACTS).into_iter().for_each(|known| known.push(fact));
        self.by_block[fact.from].push((about, fact));
    }

    /// What each way into a block has just tested for itself holds there.
    fn learn_from_all_ways(&mut self, block: BlockId) {
        let (ways, above) = (&self.cfg.predecessors[block], &self.cfg.immediate_dominator);
        let last =
            std::iter::successors(Some(ways[0]), |&it| Some(above[it])).take_while(|&it| it != above[block]).take(2);
        let holds = |&&(about, fact): &&(Operand, Fact)| {
            ways.iter().all(|&way| self.prove(fact.condition, about, fact.other, way))
        };
        for (about, fact) in Vec::from_iter(last.flat_map(|it| &self.by_block[it]).filter(holds).copied()) {
            self.add(about, Fact { from: block, ..fact });
        }
    }

    fn learn_from_branch(&mut self, exit: &Exit, definitions: &Definitions) {
        let Exit::Branch { condition, args, edges } = exit else { return };
        let &[a, b] = args.as_slice() else { return };
        for (edge, condition) in edges.iter().zip([*condition, condition.inverse()]) {
            if self.cfg.predecessors[edge.to].len() == 1 {
                self.add(a, Fact { from: edge.to, condition, other: b });
                self.add(b, Fact { from: edge.to, condition: condition.swapped(), other: a });
                match (definitions.get(a), b.number()) {
                    (Some((Op::Add, &[x, added])), Some(limit)) => {
                        self.learn_from_sum(edge.to, x, added, condition, limit)
                    }
                    (Some((Op::And, &[x, Operand::Int { bits, number }])), Some(0))
                        if condition == Condition::Equal =>
                    {
                        let other = Operand::int(bits, !number);
                        self.add(x, Fact { from: edge.to, condition: Condition::BelowOrEqual, other });
                    }
                    _ => {}
                }
            }
        }
    }

    /// LLVM tests `first <= x && x < end` as `x - first < end - first`.
    fn learn_from_sum(&mut self, from: BlockId, x: Operand, added: Operand, condition: Condition, limit: u128) {
        let (Some(added), all) = (added.number(), mask(x.bits())) else { return };
        let sums = match condition {
            Condition::Below if limit > 0 => [0, limit - 1],
            Condition::AboveOrEqual => [limit, all],
            _ => return,
        };
        let [least, most] = sums.map(|sum| sum.wrapping_sub(added) & all);
        let limits = match least <= most {
            true => [Condition::AboveOrEqual, Condition::BelowOrEqual],
            false if sign_extend(least, x.bits()) <= sign_extend(most, x.bits()) => {
                [Condition::GreaterOrEqual, Condition::LessOrEqual]
            }
            false => return,
        };
        for (condition, end) in limits.into_iter().zip([least, most]) {
            self.add(x, Fact { from, condition, other: Operand::int(x.bits(), end) });
        }
    }

    /// What holds of a parameter's argument on every edge holds of the parameter. LLVM tests a `while` loop's condition
    /// once before the loop and once at its end, so nothing else tells its body.
    fn learn_from_arguments(&mut self, function: &Function, block: BlockId) {
        let cfg = self.cfg;
        let &[first, second] = cfg.predecessors[block].as_slice() else { return };
        let (Exit::Jump(one), Exit::Jump(other)) = (&function.blocks[first].exit, &function.blocks[second].exit) else {
            return;
        };
        for (position, &param) in function.blocks[block].params.iter().enumerate() {
            let holds_too = |fact: &&Fact| self.prove(fact.condition, other.args[position], fact.other, second);
            let common: Vec<Fact> = self.at(one.args[position], first).filter(holds_too).copied().collect();
            common.into_iter().for_each(|fact| self.add(param.into(), Fact { from: block, ..fact }));
        }
    }
}

fn implies(known: Condition, wanted: Condition) -> bool {
    use Condition::*;
    known == wanted
        || matches!(
            (known, wanted),
            (Below, BelowOrEqual | NotEqual)
                | (Above, AboveOrEqual | NotEqual)
                | (Less, LessOrEqual | NotEqual)
                | (Greater, GreaterOrEqual | NotEqual)
                | (Equal, BelowOrEqual | AboveOrEqual | LessOrEqual | GreaterOrEqual)
        )
}
