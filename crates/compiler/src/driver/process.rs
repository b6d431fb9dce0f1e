//! Starts the toolchain's programs, and passes their messages on unchanged.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, IsTerminal, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use crate::Error;

/// `rustc` or `cargo`, or what the variable of that name says to use instead.
pub fn tool(name: &str) -> Command {
    let mut command = Command::new(std::env::var_os(name.to_ascii_uppercase()).unwrap_or_else(|| OsString::from(name)));
    command.stdin(Stdio::null());
    command
}

fn cannot_start(command: &Command) -> impl Fn(std::io::Error) -> Error + use<> {
    let tool = command.get_program().to_string_lossy().into_owned();
    move |cause| Error::Toolchain { tool: tool.clone(), cause }
}

/// What a command prints on stdout.
pub fn output(command: &mut Command, tool: &'static str, subject: &Path) -> Result<String, Error> {
    let output = command.stderr(Stdio::inherit()).output().map_err(cannot_start(command))?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        false => Err(Error::Rustc { tool, path: subject.into() }),
    }
}

/// The `--color` that shows on our own stderr as it would without the pipe in between.
pub fn colour() -> &'static str {
    if std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none() {
        "--color=always"
    } else {
        "--color=never"
    }
}

/// Runs a compilation of `subject`.
pub fn run(command: &mut Command, tool: &'static str, subject: &Path) -> Result<(), Error> {
    let failed = cannot_start(command);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().map_err(&failed)?;
    let mut lacks_std = false;
    for line in
        child.stderr.take().into_iter().flat_map(|stderr| BufReader::new(stderr).split(b'\n')).map_while(Result::ok)
    {
        let line = String::from_utf8_lossy(&line);
        lacks_std |=
            ["can't find crate for `std`", "unlinked crate `std`"].iter().any(|message| line.contains(message));
        // A closed stderr is no reason to give up on the build.
        let _ = writeln!(std::io::stderr(), "{line}");
    }
    match child.wait().map_err(&failed)?.success() {
        true => Ok(()),
        false if lacks_std => Err(Error::StdUsed { path: subject.into() }),
        false => Err(Error::Rustc { tool, path: subject.into() }),
    }
}
