//! A counter in memory that is stepped and then tested needs no register: `dec timer,x` and `bne`.

use crate::codegen::{Arg, Carry, Code, Inst, Op};
use crate::ir::Condition;

pub fn fuse(code: &mut Code) {
    let uses = code.use_counts();
    for block in &mut code.blocks {
        let [.., add, store, test] = block.insts.as_slice() else { continue };
        let (Op::Add(Carry { takes: false, gives: false }), Op::Move, Op::Branch { condition, borrows: false }) =
            (&add.op, &store.op, &test.op)
        else {
            continue;
        };
        let (counter, next) = (&add.sources[0], &add.targets[0]);
        if let Some(step @ (1 | 0xff)) = add.sources[1].number()
            && counter.memory().is_some_and(|memory| memory.base.is_empty())
            && counter.is_same_place(&store.targets[0])
            && [&store.sources[0], &test.sources[0]] == [next; 2]
            && next.variable().is_some_and(|next| uses[next] == 2)
            && condition.is_equality()
            && test.sources.get(1).and_then(Arg::number) == Some(0)
        {
            let op = Op::BranchOnStep { step: step as i8, zero: *condition == Condition::Equal };
            let fused = Inst { op, sources: vec![counter.clone()], targets: vec![counter.clone()], ..add.clone() };
            block.insts.truncate(block.insts.len() - 3);
            block.insts.push(fused);
        }
    }
}
