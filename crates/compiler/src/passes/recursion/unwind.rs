//! LLVM turns `return x + f(y)` into a loop with a running total. This turns it back, so that the call can be seen.

use super::own_calls;
use crate::ir::{BlockId, Exit, Function, Op, Operand, Symbol, Value};
use crate::passes::Snapshot;

/// Replaces the way round a function's only loop by a call, if the function is nothing but that loop behind one test.
pub fn loop_to_call(function: &mut Function, own: Symbol) {
    let snapshot = Snapshot::take(function);
    let Some(Round { latch, arguments, total }) = Round::of(&snapshot) else { return };
    let (block, position) = own_calls(function, own)[0];
    let callee = function.blocks[block].insts[position].args[0];
    let mut b = function.build(latch);
    let rest = b.call(callee, &arguments, &[total.bits()])[0];
    function.blocks[latch].exit = Exit::Return(vec![b.add(total, rest)]);
}

/// What the loop's next round starts from.
struct Round {
    latch: BlockId,
    /// The function's arguments that lead to the same round.
    arguments: Vec<Operand>,
    total: Operand,
}

impl Round {
    fn of(snapshot: &Snapshot) -> Option<Self> {
        let Snapshot { function, cfg, loops, .. } = snapshot;
        let ([only], entry) = (loops.all.as_slice(), &function.blocks[0]) else { return None };
        let (preheader, &[latch]) = (loops.preheader(cfg, 0)?, only.latches.as_slice()) else { return None };
        let Exit::Branch { condition, args: tested, edges } = &entry.exit else { return None };
        let way_in = edges.iter().position(|edge| edge.to == preheader)?;
        if !entry.insts.is_empty() || !function.blocks[preheader].insts.is_empty() {
            return None;
        }
        let [firsts, nexts] = [preheader, latch].map(|from| &function.blocks[from].exit.edges()[0].args);
        let total = firsts.iter().position(|first| first.is_zero())?;
        let next_of = |operand: Operand| {
            let position = firsts.iter().position(|&first| first == operand && !operand.is_constant());
            position.map_or(operand, |position| nexts[position])
        };
        let arguments: Vec<Operand> = entry.params.iter().map(|&param| next_of(param.into())).collect();
        let changing: Vec<Operand> =
            entry.params.iter().map(|&param| param.into()).filter(|&param| next_of(param) != param).collect();
        let mut from_loop_on = cfg.order.iter().filter(|&&id| cfg.rank[id] >= cfg.rank[only.header]);
        let looks_back = from_loop_on.any(|&id| {
            let is_way_out = cfg.predecessors[id] == [0];
            !is_way_out && function.blocks[id].operands().any(|operand| changing.contains(operand))
        });
        let enters = snapshot.ranges().decide(*condition, next_of(tested[0]), next_of(tested[1]), latch);
        let is_call = changing.len() + 1 == firsts.len() && !looks_back && enters == Some(way_in == 0);
        let adds_up = only_adds_to_result(snapshot, only.header, total);
        (is_call && adds_up).then(|| Self { latch, arguments, total: nexts[total] })
    }
}

/// Whether a parameter of the header is a summand, once, of its own next value and of every result, and affects nothing else.
fn only_adds_to_result(Snapshot { function, cfg, .. }: &Snapshot, header: BlockId, total: usize) -> bool {
    let mut has_total = function.values.table(false);
    let reached = cfg.onward_from(header);
    let has =
        |has_total: &[bool], operand: &Operand| operand.value().is_some_and(|value: Value| has_total[value.index()]);
    has_total[function.blocks[header].params[total].index()] = true;
    for &id in &cfg.order {
        let block = &function.blocks[id];
        for (position, param) in block.params.iter().enumerate().filter(|_| reached[id] && id != header) {
            let sources = cfg.predecessors[id].iter().filter(|&&from| reached[from]);
            let brought: Vec<bool> =
                sources.map(|&from| has(&has_total, &function.blocks[from].exit.edges()[0].args[position])).collect();
            if brought.contains(&!brought[0]) {
                return false;
            }
            has_total[param.index()] = brought[0];
        }
        for inst in &block.insts {
            match inst.args.iter().filter(|arg| has(&has_total, arg)).count() {
                0 => {}
                1 if inst.op == Op::Add => has_total[inst.results[0].index()] = true,
                _ => return false,
            }
        }
        let is_sound = match &block.exit {
            _ if !reached[id] => true,
            Exit::Return(results) => matches!(results.as_slice(), [result] if has(&has_total, result)),
            Exit::Jump(edge) if edge.to == header => {
                edge.args.iter().enumerate().all(|(position, arg)| has(&has_total, arg) == (position == total))
            }
            exit => !exit.args().iter().any(|arg| has(&has_total, arg)),
        };
        if !is_sound {
            return false;
        }
    }
    true
}
