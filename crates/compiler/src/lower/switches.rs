//! Turns a switch into a jump table where its cases are dense, and into a search tree elsewhere.

use crate::ir::{Block, BlockId, Condition, Edge, Exit, Function, Operand};
use crate::passes::Context;

/// The longest table. Its index is a byte.
const MAX_TABLE: u128 = 250;

pub fn lower_switches(function: &mut Function, context: &mut Context) {
    for id in 0..function.blocks.len() {
        let Exit::Switch { value, cases, mut edges } = function.blocks[id].exit.clone() else { continue };
        let default = edges.pop().filter(|default| {
            let block = &function.blocks[default.to];
            !block.insts.is_empty() || block.exit != Exit::Unreachable
        });
        let mut cases: Vec<_> = cases.into_iter().zip(edges).collect();
        cases.sort_by_key(|(number, _)| *number);
        Switch { value, default, table_from: context.cpu.table_from }.lower(function, id, &cases);
    }
}

struct Switch {
    value: Operand,
    /// `None` if one of the cases always matches.
    default: Option<Edge>,
    /// The fewest cases that are worth a table.
    table_from: usize,
}

impl Switch {
    fn lower(&self, function: &mut Function, block: BlockId, cases: &[(u128, Edge)]) {
        let mut rest = |cases| {
            let block = function.add_block(Block::default());
            self.lower(function, block, cases);
            Edge::to(block)
        };
        let test = |condition, number, edges| Exit::Branch {
            condition,
            args: vec![self.value, Operand::int(self.value.bits(), number)],
            edges,
        };
        function.blocks[block].exit = match cases {
            [] => self.default.clone().map_or(Exit::Unreachable, Exit::Jump),
            [(first, _), .., (last, _)]
                if cases.len() >= self.table_from && last - first < MAX_TABLE.min(4 * cases.len() as u128) =>
            {
                self.table(function, block, cases)
            }
            [(number, edge), others @ ..] if others.len() < 3 => {
                test(Condition::Equal, *number, [edge.clone(), rest(others)])
            }
            _ => {
                let (low, high) = cases.split_at(cases.len() / 2);
                test(Condition::Below, high[0].0, [rest(low), rest(high)])
            }
        };
    }

    fn table(&self, function: &mut Function, block: BlockId, cases: &[(u128, Edge)]) -> Exit {
        let first = Some(cases[0].0).filter(|&first| first > 3).unwrap_or(0);
        let gap = self.default.as_ref().unwrap_or(&cases[0].1);
        let mut edges = vec![gap.clone(); (cases[cases.len() - 1].0 - first) as usize + 1];
        for (number, edge) in cases {
            edges[(number - first) as usize] = edge.clone();
        }
        let mut b = function.build(block);
        let offset = b.sub(self.value, Operand::int(self.value.bits(), first));
        let (count, index) = (offset.like(edges.len() as i128), b.resize(offset, 8));
        let Some(default) = self.default.clone() else { return Exit::Table { index, edges } };
        let table = function.add_block(Block { exit: Exit::Table { index, edges }, ..Block::default() });
        Exit::Branch { condition: Condition::Below, args: vec![offset, count], edges: [Edge::to(table), default] }
    }
}
