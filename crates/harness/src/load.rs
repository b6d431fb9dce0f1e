//! Programs and their symbols, from files.

use std::path::Path;

use petri_machine::Computer;
use petri_session::Program;

use crate::{Result, files};

/// The limit for a program, an image or a file of symbols: the 68000's whole address space.
pub const MAX_FILE_BYTES: u64 = 16 << 20;

/// Reads a program, and the labels in a `.lbl` file beside it.
pub fn read_program(path: &Path, computer: Option<Computer>) -> Result<Program> {
    let mut program = Program::parse(path, files::read(path, MAX_FILE_BYTES)?, computer)?;
    if program.symbols.is_empty() {
        // Nobody asked for that file, so its faults are no reason not to run.
        _ = read_symbols(&mut program, &path.with_extension("lbl"));
    }
    Ok(program)
}

/// Gives a program the symbols of an ELF file or a label file.
pub fn read_symbols(program: &mut Program, path: &Path) -> Result<()> {
    program.take_symbols(path, &files::read(path, MAX_FILE_BYTES)?)
}
