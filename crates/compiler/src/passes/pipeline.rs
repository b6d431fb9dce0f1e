//! The order of the passes, and the checks between them.

use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;

use super::{
    Context, Cpu, Scope, conditions, fields, inline, loads, loops, moves, parameters, propagate, results, simplify,
    slots,
};
use crate::analysis::split_edges;
use crate::ir::text::Printer;
use crate::ir::{Function, Module, Stage, Symbol, verify};
use crate::{Error, layout, lower};

#[derive(Clone, Copy)]
pub enum Run {
    Function(fn(&mut Function, &mut Context)),
    Program(fn(&mut Scope)),
}

#[derive(Clone, Copy)]
pub struct Pass {
    path: &'static str,
    pub run: Run,
    /// Whether the program is right without it.
    pub is_optional: bool,
}

impl Pass {
    pub const fn new(path: &'static str, run: Run, need: &str) -> Self {
        Self { path, run, is_optional: matches!(need.as_bytes(), b"optional") }
    }

    pub fn name(&self) -> &'static str {
        self.path.rsplit([':', ' ']).next().unwrap_or_default()
    }
}

/// A list of passes, each `needed` or `optional`. They take a function each, unless the list starts with `Program:`.
macro_rules! passes {
    ($kind:ident: $($need:ident $pass:path,)*) => {
        &[$($crate::passes::Pass::new(stringify!($pass), $crate::passes::Run::$kind($pass), stringify!($need))),*]
    };
    ($($rest:tt)*) => { passes![Function: $($rest)*] };
}
pub(crate) use passes;

const READING: &[Pass] = passes![
    needed simplify::simplify,
    needed lower::expand_short_copies,
];

const CALLS: &[Pass] = passes![Program:
    optional crate::panics::shorten_panics,
    optional results::return_in_registers,
];

/// These decide what the program can call, so they come before its call graph.
const EARLY: &[Pass] = passes![
    optional slots::promote_slots,
    needed lower::lower_switches,
    optional loops::drop_end_flags,
    optional conditions::split_conditions,
    optional inline::inline_calls,
    optional conditions::thread_jumps,
    optional loops::walk_spans,
    optional loops::join_nests,
    optional loops::derive_parameters,
    optional loops::join_ends,
    optional propagate::propagate_ranges,
];

/// These need to know the whole program's memory. The last leaves that out of date.
const SURVEYING: &[Pass] = passes![
    optional loads::number_loads,
    optional moves::elide_moves,
];

/// The first works out the `Contents` that the next three go by. They move no instruction that is not their own.
const LAYOUT: &[Pass] = passes![Program:
    needed fields::survey_contents,
    optional fields::narrow_fields,
    optional layout::lay_out_arrays,
    optional parameters::specialise_parameters,
    optional parameters::drop_parameters,
    needed slots::share_slots,
];

/// A function gets these after all its callers have.
const CALLED: &[Pass] = passes![
    needed crate::profile::place_probes,
    optional propagate::propagate_ranges,
    needed parameters::count_calls,
];

const MIDDLE: &[Pass] = passes![
    optional loads::number_loads,
    optional loops::hoist_loads,
    optional loops::recognise_idioms,
    needed crate::panics::lower_panics,
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Reading,
    Calls,
    Early,
    Surveying,
    Layout,
    Called,
    Middle,
    Lowering,
    Finishing,
}

pub struct Pipeline {
    pub cpu: &'static Cpu,
    pub passes: Vec<(Phase, Pass)>,
    is_whole: bool,
}

impl Pipeline {
    pub fn of(cpu: &'static Cpu, without: &[String]) -> Self {
        use Phase::*;
        let phases = [
            (Reading, READING),
            (Calls, CALLS),
            (Early, EARLY),
            (Early, cpu.early),
            (Surveying, SURVEYING),
            (Layout, LAYOUT),
            (Called, cpu.called),
            (Called, CALLED),
            (Middle, MIDDLE),
            (Lowering, cpu.lowering),
            (Finishing, cpu.finishing),
        ];
        let passes = phases.into_iter().flat_map(|(phase, passes)| passes.iter().map(move |&pass| (phase, pass)));
        let is_wanted = |pass: &Pass| !pass.is_optional || without.iter().all(|name| name != pass.name());
        Self { cpu, passes: passes.filter(|(_, pass)| is_wanted(pass)).collect(), is_whole: true }
    }

    /// Only the first so many passes, and those without which no panic can be run, and large locals do not fit.
    pub fn cut(mut self, count: usize) -> Self {
        self.is_whole = count >= self.passes.len();
        let rest = self.passes.split_off(count.min(self.passes.len()));
        self.passes.extend(rest.into_iter().filter(|(_, pass)| matches!(pass.name(), "lower_panics" | "share_slots")));
        self
    }

    /// Takes the whole program through a phase.
    pub fn run_on_all(&self, phase: Phase, scope: &mut Scope) -> Result<(), Error> {
        for (_, pass) in self.passes.iter().filter(|(own, _)| *own == phase) {
            let Run::Program(run) = pass.run else { continue };
            run(scope);
            let module = &*scope.module;
            scope
                .functions
                .iter()
                .try_for_each(|it| check(&module.functions[it], *it, module, pass.name(), Stage::TargetFree))?;
        }
        Ok(())
    }

    /// Takes the context's function through some phases. Each pass that changes it is verified.
    pub fn run(&self, phases: RangeInclusive<Phase>, context: &mut Context) -> Result<(), Error> {
        let symbol = context.symbol;
        let mut function = context.module.functions.get_mut(&symbol).map(std::mem::take).unwrap_or_default();
        // What others have done to its parameters and calls.
        if self.passes.iter().any(|(phase, _)| phases.contains(phase)) {
            simplify::simplify(&mut function, context);
        }
        let mut seen = fingerprint(&function);
        for (phase, pass) in self.passes.iter().filter(|(phase, _)| phases.contains(phase)) {
            let (Run::Function(run), blocks) = (pass.run, function.blocks.len()) else { continue };
            run(&mut function, context);
            if fingerprint(&function) != seen || *phase == Phase::Finishing {
                let stage = if *phase < Phase::Lowering { Stage::TargetFree } else { Stage::Lowering };
                check(&function, symbol, context.module, pass.name(), stage)?;
                if *phase != Phase::Finishing {
                    simplify::simplify(&mut function, context);
                    seen = fingerprint(&function);
                }
            } else if function.blocks.len() != blocks {
                simplify::tidy(&mut function);
            }
        }
        if phases.contains(&Phase::Finishing) && self.is_whole {
            split_edges(&mut function);
            let stage = Stage::Lowered { register_bits: self.cpu.target.register_bits() };
            check(&function, symbol, context.module, "lowering", stage)?;
        }
        context.module.functions.insert(symbol, function);
        Ok(())
    }
}

fn check(function: &Function, symbol: Symbol, module: &Module, after: &str, stage: Stage) -> Result<(), Error> {
    verify(function, stage).map_err(|fault| {
        let name = |symbol| module.symbols.rust_name(symbol);
        Error::Internal(format!(
            "after {after} in `{}`: {fault}\n{}",
            name(symbol),
            Printer(&name).function(symbol, function)
        ))
    })
}

/// Changes with what a function does, but not when its edges are split.
fn fingerprint(function: &Function) -> u64 {
    let mut hasher = rustc_hash::FxHasher::default();
    for block in &function.blocks {
        block.insts.iter().for_each(|inst| (&inst.op, &inst.args).hash(&mut hasher));
        block.exit.args().iter().for_each(|arg| arg.hash(&mut hasher));
    }
    let constants = function.blocks.iter().flat_map(|block| block.exit.edges()).flat_map(|edge| &edge.args);
    (
        constants.filter(|arg| arg.is_constant()).count(),
        function.blocks.iter().map(|it| it.params.len()).sum::<usize>(),
    )
        .hash(&mut hasher);
    hasher.finish()
}
