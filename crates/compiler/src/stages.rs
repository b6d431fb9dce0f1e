//! The steps of [`build`](crate::build) one by one, for Petri's own tests and tools. They may change in any release.

use std::collections::BTreeSet;

pub use crate::driver::{Bare, Lint, LlvmIr, Source, cargo, collect_messages, front_end, native};
pub use crate::interpreter::Outcome;
use crate::passes::Pipeline;
pub use crate::profile::Profile;
use crate::{
    Error, Medium, Options, Program, Target, assets, interpreter, ir, llvm, m68k, medium, mos6502, program, runtime,
};

/// What the C64 has under its chips and its KERNAL, and what the ways there are first taken to need.
const UNDER_ROM_BYTES: u32 = 0x3000;
const GATES_BYTES: u32 = 600;

fn pipeline(options: &Options) -> Pipeline {
    Pipeline::of(if options.machine == Target::St { &m68k::CPU } else { &mos6502::CPU }, &options.without_passes)
}

/// The names of a build's passes, in order.
pub fn passes(options: &Options) -> Vec<&'static str> {
    pipeline(options).passes.iter().map(|(_, pass)| pass.name()).collect()
}

/// Those that can be left out.
pub fn optional_passes(machine: Target) -> BTreeSet<&'static str> {
    let passes = pipeline(&Options::new(machine)).passes;
    passes.iter().filter(|(_, pass)| pass.is_optional).map(|(_, pass)| pass.name()).collect()
}

/// A program that has been read.
#[derive(Clone)]
pub struct Unit(ir::Module, Target);

impl Unit {
    pub fn read(input: &LlvmIr, target: Target) -> Self {
        let mut module = ir::Module::default();
        module.sources.roots = input.roots.clone();
        [&input.program, &input.runtime].iter().for_each(|text| llvm::read(text, target, &mut module));
        Self(module, target)
    }

    /// Adds definitions in the compiler's own text.
    pub fn parse(mut self, text: &str) -> Result<Self, Error> {
        ir::text::parse(text, &mut self.0).map_err(Error::Internal)?;
        Ok(self)
    }

    /// The names by which other files can call its functions.
    pub fn exports(&self) -> Vec<String> {
        let is_function = |symbol| self.0.functions.contains_key(&symbol) || self.0.unsupported.contains_key(&symbol);
        self.0.symbols.public().filter(|&(_, symbol)| is_function(symbol)).map(|(name, _)| name.into()).collect()
    }

    /// A copy with more of LLVM's text.
    pub fn with(&self, text: &str) -> Self {
        let mut module = self.0.clone();
        llvm::read(text, self.1, &mut module);
        Self(module, self.1)
    }

    /// A program that is too large is tried in ever slower ways, and told of the first that suits its medium.
    pub fn compile(self, options: &Options) -> Result<Program, Error> {
        use Medium::*;
        let (media, to_sink_on): (&[Medium], &[Medium]) = match (options.machine, options.medium) {
            (Target::St, Any | Cartridge) => return self.compile_for(&Options { medium: Memory, ..options.clone() }),
            (Target::St, _) => return self.compile_for(options),
            (_, Memory) => (&[Memory], &[Memory]),
            // It may fit without the fast loader.
            (_, Disk) => (&[Disk, Memory], &[Disk, Memory]),
            (_, Cartridge) => (&[Cartridge], &[Cartridge]),
            (_, Any) => (&[Memory, Any], &[Memory]),
        };
        let attempt = |medium, to_sink| {
            let mut unit = self.clone();
            unit.0.to_sink = to_sink;
            unit.compile_for(&Options { medium, ..options.clone() })
        };
        let (mut refusal, mut least_lack) = (None, u64::MAX);
        for &medium in media {
            match attempt(medium, 0) {
                Err(error @ Error::TooLarge { needed, available, .. }) => {
                    let window = if medium == Cartridge { mos6502::BANK } else { 0 };
                    least_lack = least_lack.min(needed.saturating_sub((available + window).into()));
                    refusal = if medium == options.medium { Some(error) } else { refusal };
                }
                Err(error) if least_lack < u64::MAX => refusal = refusal.or(Some(error)),
                result => return result,
            }
        }
        let amounts = [least_lack as u32 % UNDER_ROM_BYTES + GATES_BYTES, UNDER_ROM_BYTES];
        let sunk = to_sink_on.iter().filter(|_| least_lack < UNDER_ROM_BYTES.into());
        let mut sunk = sunk.flat_map(|&medium| amounts.map(|bytes| (medium, bytes)));
        let program = sunk.find_map(|(medium, bytes)| attempt(medium, bytes).ok());
        program.ok_or_else(|| refusal.unwrap_or_else(|| Error::Internal("no medium has been tried".into())))
    }

    fn compile_for(mut self, options: &Options) -> Result<Program, Error> {
        let optional: BTreeSet<&str> = [Target::St, Target::C64].into_iter().flat_map(optional_passes).collect();
        if let Some(name) = options.without_passes.iter().find(|name| !optional.contains(name.as_str())) {
            return Err(Error::UnknownPass { name: name.clone(), known: Vec::from_iter(optional).join(", ") });
        }
        let overlays = medium::prepare(&mut self.0, options.medium, options.machine);
        let (mut inputs, files) = assets::define(&mut self.0, options.machine)?;
        inputs.extend(program::included_files(&self.0, options.machine));
        runtime::leave_printing_to_assembly(&mut self.0, options.machine);
        if options.machine == Target::C64 {
            mos6502::substitute_routines(&mut self.0);
        }
        options.profile.iter().for_each(|profile| profile.apply(&mut self.0));
        let whole = program::lower(self.0, options, &pipeline(options))?;
        let ir = whole.to_string();
        let mut program = match options.machine {
            Target::St => m68k::link(&whole, options)?,
            Target::C64 => mos6502::link(whole, options.medium, &overlays)?,
        };
        program.files.extend(files);
        program.reads_flash &= options.medium == Medium::Cartridge;
        Ok(Program { ir, inputs, ..program })
    }

    /// Runs a guest that only computes and prints, as it is after so many passes.
    pub fn interpret(self, options: &Options, passes: usize) -> Result<Outcome, Error> {
        interpreter::run(&program::lower(self.0, options, &pipeline(options).cut(passes))?).map_err(Error::Internal)
    }
}

pub fn compile(input: &LlvmIr, options: &Options) -> Result<Program, Error> {
    let mut program = Unit::read(input, options.machine).compile(options)?;
    program.inputs.extend(input.inputs.iter().cloned());
    Ok(program)
}

/// Reads any text as LLVM IR, and returns how many functions it understood.
pub fn read(text: &str, target: Target) -> usize {
    Unit(ir::Module::default(), target).with(text).0.functions.len()
}
