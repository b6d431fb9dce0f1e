//! Who can call whom, directly, through pointers and through assembly.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::Whole;
use crate::ir::{Base, Inst, Op, Operand, Reach, Symbol};

#[derive(Default)]
pub struct CallGraph {
    /// What each function can call, also by way of assembly.
    pub callees: BTreeMap<Symbol, Vec<Symbol>>,
    /// Groups of functions that can call each other and come back, callees first. A call of a function that diverges is
    /// left out, since its caller needs none of its variables again.
    pub components: Vec<Vec<Symbol>>,
    pub diverging: HashSet<Symbol>,
    /// The component of each recursive function.
    recursive: HashMap<Symbol, usize>,
    /// The functions that can be entered while they are on the stack, even if that call will never go on. Pointers to
    /// its locals are still good then, and the stack still grows.
    reentrant: HashSet<Symbol>,
}

impl Whole {
    /// The functions that an instruction can call itself.
    pub fn callees(&self, inst: &Inst) -> Vec<Symbol> {
        match (&inst.op, inst.direct_callee()) {
            (_, Some(callee)) => {
                Vec::from_iter(Some(callee).filter(|callee| self.module.functions.contains_key(callee)))
            }
            (Op::Call { signature, reach: Reach::Rust { integers, offset }, .. }, None) => {
                let suits = |callee: &Symbol| {
                    if offset.is_some_and(|offset| !self.methods.contains(&(*callee, offset))) {
                        return false;
                    }
                    let callee = &self.module.functions[callee];
                    callee.signature == **signature && callee.references & integers == 0
                };
                self.address_taken.iter().copied().filter(suits).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Calls a method by name where only one vtable in use has it.
    pub(super) fn devirtualise(&mut self) {
        let is_method = |inst: &Inst| matches!(inst.op, Op::Call { reach: Reach::Rust { offset: Some(_), .. }, .. });
        let calls = self.functions().flat_map(|(symbol, it)| it.sites().map(move |(site, inst)| (symbol, site, inst)));
        let only =
            |(symbol, site, inst)| if let [callee] = *self.callees(inst) { Some((symbol, site, callee)) } else { None };
        for (symbol, (block, position), callee) in Vec::from_iter(calls.filter(|it| is_method(it.2)).filter_map(only)) {
            let function = self.module.functions.get_mut(&symbol).expect("it is in use");
            function.blocks[block].insts[position].args[0] =
                Operand::address(Base::Symbol(callee), self.target.pointer_bits());
        }
    }

    /// The functions that an instruction can call by way of assembly or ROM.
    pub fn callbacks(&self, inst: &Inst) -> &[Symbol] {
        match (&inst.op, inst.direct_callee()) {
            (_, Some(callee)) => self.entries.callbacks.get(&callee).map_or(&[], Vec::as_slice),
            (Op::Call { signature, .. }, None) if self.can_call_foreign(signature) => &self.entries.behind_pointers,
            _ => &[],
        }
    }

    /// Some functions with all that they can call without assembly in between.
    pub fn closure(&self, roots: impl IntoIterator<Item = Symbol>) -> HashSet<Symbol> {
        self.closure_by(roots, |_| true)
    }

    /// The same by the calls of functions for which `counts` holds.
    pub fn closure_by(
        &self,
        roots: impl IntoIterator<Item = Symbol>,
        counts: impl Fn(Symbol) -> bool,
    ) -> HashSet<Symbol> {
        let (mut reached, mut pending) = (HashSet::new(), Vec::from_iter(roots));
        while let Some(function) = pending.pop() {
            if reached.insert(function) {
                pending.extend(
                    self.module.functions[&function]
                        .insts()
                        .flat_map(|inst| self.callees(inst))
                        .filter(|&it| counts(it)),
                );
            }
        }
        reached
    }
}

impl CallGraph {
    pub fn of(whole: &Whole) -> Self {
        let mut this = Self::default();
        for (symbol, function) in whole.functions() {
            let callees =
                function.insts().flat_map(|inst| [whole.callees(inst), whole.callbacks(inst).into()].concat());
            let mut seen = HashSet::new();
            this.callees.insert(symbol, callees.filter(|&callee| seen.insert(callee)).collect());
            this.diverging.extend(function.diverges().then_some(symbol));
        }
        let returns = |callee| !this.diverging.contains(&callee);
        let components = this.components_by(whole, returns);
        let cycles = components.iter().enumerate().filter(|(_, members)| this.is_cycle(members, returns));
        let recursive =
            cycles.flat_map(|(index, members)| members.iter().map(move |&member| (member, index))).collect();
        Self { recursive, components, reentrant: this.in_cycles(whole, |_| true), ..this }
    }

    /// The groups that can call each other, callees first, by the calls of functions for which `counts` holds.
    pub fn components_by(&self, whole: &Whole, counts: impl Fn(Symbol) -> bool) -> Vec<Vec<Symbol>> {
        let functions: Vec<Symbol> = whole.functions().map(|(symbol, _)| symbol).collect();
        strongly_connected(&functions, |caller| {
            self.callees[&caller].iter().copied().filter(|&it| counts(it)).collect()
        })
    }

    /// The functions that such calls can lead back to.
    pub fn in_cycles(&self, whole: &Whole, counts: impl Fn(Symbol) -> bool + Copy) -> HashSet<Symbol> {
        self.components_by(whole, counts)
            .into_iter()
            .filter(|members| self.is_cycle(members, counts))
            .flatten()
            .collect()
    }

    fn is_cycle(&self, members: &[Symbol], counts: impl Fn(Symbol) -> bool) -> bool {
        members.len() > 1 || counts(members[0]) && self.callees[&members[0]].contains(&members[0])
    }

    pub fn is_recursive(&self, function: Symbol) -> bool {
        self.recursive.contains_key(&function)
    }

    pub fn is_reentrant(&self, function: Symbol) -> bool {
        self.reentrant.contains(&function)
    }

    /// Whether a function must see to it that there is room on the stack. Every cycle of calls has one that does.
    pub fn checks_stack(&self, function: Symbol) -> bool {
        self.is_recursive(function) || self.is_reentrant(function) && self.diverging.contains(&function)
    }

    /// Whether a call from `caller` to `callee` can lead back to `caller`, and then return.
    pub fn reenters(&self, caller: Symbol, callee: Symbol) -> bool {
        self.is_recursive(caller) && self.recursive.get(&caller) == self.recursive.get(&callee)
    }

    /// Stacks frames so that those that can be in use together do not overlap, and returns where each one ends. Members
    /// of a cycle lie side by side, and each frame lies above those of its callees.
    pub fn stack_frames(&self, whole: &Whole, mut end_of: impl FnMut(Symbol, u32) -> u32) -> HashMap<Symbol, u32> {
        let mut ends: HashMap<Symbol, u32> = HashMap::new();
        for members in self.components_by(whole, |_| true) {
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
