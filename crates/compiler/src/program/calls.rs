//! Who can call whom. An indirect call may reach any function of its signature whose address is taken, but a
//! trait object's method only if the call looks at that method's place in the vtable.

use std::collections::{BTreeMap, HashMap};

use super::Whole;
use crate::ir::{Inst, Op, Symbol};

#[derive(Default)]
pub struct CallGraph {
    pub callees: BTreeMap<Symbol, Vec<Symbol>>,
    /// Groups of functions that can call each other, callees first. Panics, which do not return, close no cycle.
    pub components: Vec<Vec<Symbol>>,
    /// The same with panics counted, which memory that a panic's message points to must allow for.
    pub components_with_panics: Vec<Vec<Symbol>>,
    /// The component of each recursive function.
    recursive: HashMap<Symbol, usize>,
}

impl Whole {
    /// The functions that an instruction can call.
    pub fn callees(&self, inst: &Inst) -> Vec<Symbol> {
        match (&inst.op, inst.direct_callee()) {
            (_, Some(callee)) => {
                Vec::from_iter(Some(callee).filter(|callee| self.module.functions.contains_key(callee)))
            }
            (Op::Call { signature, vtable_slot, .. }, None) => self
                .address_taken
                .iter()
                .copied()
                .filter(|callee| {
                    self.module.functions[callee].signature == **signature
                        && self
                            .methods
                            .get(callee)
                            .zip(*vtable_slot)
                            .is_none_or(|(slots, slot)| slots.contains(&slot.into()))
                })
                .collect(),
            _ => Vec::new(),
        }
    }
}

impl CallGraph {
    pub fn of(whole: &Whole) -> Self {
        let functions: Vec<Symbol> = whole.functions().map(|(symbol, _)| symbol).collect();
        let callees: BTreeMap<_, Vec<_>> = whole
            .functions()
            .map(|(symbol, function)| (symbol, function.insts().flat_map(|inst| whole.callees(inst)).collect()))
            .collect();
        let returning = |caller: Symbol| {
            callees[&caller].iter().copied().filter(|callee| !whole.module.functions[callee].panics).collect::<Vec<_>>()
        };
        let components = strongly_connected(&functions, returning);
        let cycles = components
            .iter()
            .enumerate()
            .filter(|(_, members)| members.len() > 1 || returning(members[0]).contains(&members[0]));
        let recursive =
            cycles.flat_map(|(index, members)| members.iter().map(move |&member| (member, index))).collect();
        Self {
            components_with_panics: strongly_connected(&functions, |caller| callees[&caller].clone()),
            callees,
            components,
            recursive,
        }
    }

    pub fn is_recursive(&self, function: Symbol) -> bool {
        self.recursive.contains_key(&function)
    }

    pub fn has_recursion(&self) -> bool {
        !self.recursive.is_empty()
    }

    /// Whether a call from `caller` to `callee` can lead back to `caller`.
    pub fn reenters(&self, caller: Symbol, callee: Symbol) -> bool {
        self.is_recursive(caller) && self.recursive.get(&caller) == self.recursive.get(&callee)
    }

    /// How many calls deep each function can go before it meets a recursive function or a panic.
    pub fn unchecked_depths(&self) -> HashMap<Symbol, usize> {
        let mut depths = HashMap::new();
        for &function in self.components.iter().flatten() {
            let plain = self.callees[&function].iter().filter(|&&callee| !self.is_recursive(callee));
            depths.insert(function, 1 + plain.filter_map(|callee| depths.get(callee)).max().unwrap_or(&0));
        }
        depths
    }

    /// Stacks frames so that those that can be in use together do not overlap, and returns where each one ends. Members of a cycle
    /// lie side by side, and each frame lies above those of its callees.
    pub fn stack_frames(&self, mut end_of: impl FnMut(Symbol, u32) -> u32) -> HashMap<Symbol, u32> {
        let mut ends: HashMap<Symbol, u32> = HashMap::new();
        for members in &self.components_with_panics {
            let below = members.iter().flat_map(|member| &self.callees[member]).filter_map(|callee| ends.get(callee));
            let end = members.iter().fold(below.copied().max().unwrap_or(0), |start, &member| end_of(member, start));
            ends.extend(members.iter().map(|&member| (member, end)));
        }
        ends
    }
}

/// Tarjan's algorithm, without recursion.
fn strongly_connected(nodes: &[Symbol], successors: impl Fn(Symbol) -> Vec<Symbol>) -> Vec<Vec<Symbol>> {
    const DONE: usize = usize::MAX;
    let mut low: HashMap<Symbol, usize> = HashMap::new();
    let (mut open, mut components) = (Vec::new(), Vec::new());
    let mut path: Vec<(Symbol, usize, Vec<Symbol>)> = Vec::new();
    for &root in nodes {
        let mut entering = Some(root).filter(|root| !low.contains_key(root));
        loop {
            if let Some(node) = entering.take() {
                low.insert(node, open.len());
                path.push((node, open.len(), successors(node)));
                open.push(node);
            }
            let Some((node, position, rest)) = path.last_mut() else { break };
            match rest.last().map(|next| (*next, low.get(next).copied())) {
                Some((next, None)) => entering = Some(next),
                Some((_, Some(reached))) => {
                    low.insert(*node, reached.min(low[node]));
                    rest.pop();
                }
                None => {
                    if low[node] == *position {
                        let members = open.split_off(*position);
                        low.extend(members.iter().map(|&member| (member, DONE)));
                        components.push(members);
                    }
                    path.pop();
                }
            }
        }
    }
    components
}
