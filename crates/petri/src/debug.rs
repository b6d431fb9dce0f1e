//! `petri debug`: the debugger's commands, from a terminal or a pipe.

use std::io::{self, BufRead, IsTerminal, Read, Write};

use anyhow::{Context, ensure};
use petri_harness::ErrorKind;
use petri_harness::internal::{Debugger, Session, is_interrupted};

use crate::terminal::{GuestOutput, note, print};

const MAX_LINE_BYTES: u64 = 1 << 16;

/// From a pipe, the exit status is that of the first command that failed.
pub fn debug(mut session: Session) -> anyhow::Result<u8> {
    let is_terminal = io::stdin().is_terminal();
    session.admit(Box::new(GuestOutput));
    let mut debugger = Debugger::new(session);
    if is_terminal {
        note("`help` lists the commands. An empty line repeats the last.");
    }
    print(debugger.position() + "\n")?;
    let (mut status, mut previous) = (None, String::new());
    for number in 1.. {
        if is_terminal {
            _ = io::stderr().write_all(b"(petri) ");
        }
        let Some(line) = read_line().with_context(|| format!("standard input, line {number}"))? else { break };
        if !(is_terminal && line.trim().is_empty()) {
            previous = line;
        }
        match debugger.obey(&previous) {
            Ok(None) => break,
            Ok(Some(answer)) if answer.is_empty() => {}
            Ok(Some(answer)) => print(answer + "\n")?,
            Err(error) if error.kind() == ErrorKind::Closed => break,
            Err(error) if is_terminal => note(error),
            Err(error) => {
                status.get_or_insert(error.kind().status());
                note(format!("error: line {number}: {error}"));
            }
        }
        // At a terminal, Ctrl-C stops only the guest.
        ensure!(is_terminal || !is_interrupted(), "interrupted");
    }
    Ok(status.unwrap_or(0))
}

fn read_line() -> anyhow::Result<Option<String>> {
    let mut line = Vec::new();
    let length = io::stdin().lock().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)?;
    ensure!((length as u64) < MAX_LINE_BYTES, "it is longer than the limit of {MAX_LINE_BYTES} bytes");
    Ok((length > 0).then(|| String::from_utf8_lossy(&line).into_owned()))
}
