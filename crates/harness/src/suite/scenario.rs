//! One scenario, from its `run` command to its outcome.

use std::path::Path;
use std::time::Instant;

use super::outcome::Outcome;
use crate::player::golden::Goldens;
use crate::player::{Failure, Player};
use crate::script::Script;
use crate::session::Session;
use crate::{Error, ErrorKind, Result};

/// How much of its output is shown when a guest exits unexpectedly.
const LAST_LINES: usize = 5;

/// Starts what the words after `run` name, since only the binaries know the games and the compiler. Paths are relative
/// to `folder`. `scripted` tells whether any command follows.
pub type Launcher = fn(words: &[String], folder: &Path, scripted: bool) -> Result<Launch>;

/// What a `run` command has started.
pub struct Launch {
    pub session: Session,
    /// The frames that the command asks for, if it does.
    pub frames: Option<u64>,
    /// How many frames the guest may take to exit, if nothing else ends the run.
    pub patience: u64,
}

pub fn run(path: &Path, launcher: Launcher, mode: Goldens) -> Outcome {
    let start = Instant::now();
    let mut player = Player::new(mode);
    let mut goldens = Vec::new();
    let result = Script::read(path).and_then(|script| {
        goldens = script.goldens().map(Path::to_owned).collect();
        play(&script, launcher, &mut player)
    });
    let mut failures = player.failures;
    failures.extend(result.err().map(|error| Failure { error, evidence: None }));
    Outcome { path: path.to_owned(), blessed: player.blessed, goldens, failures, time: start.elapsed() }
}

fn play(script: &Script, launcher: Launcher, player: &mut Player) -> Result<()> {
    let Some(run) = &script.run else {
        let line = script.commands.first().map_or(1, |command| command.line);
        let cause = "a scenario starts with what to run, such as `run ../game.prg`";
        return Err(ErrorKind::Input.because(cause).at(&script.path, line));
    };
    let at_run = |error: Error| error.at(&script.path, run.line);
    let scripted = !script.commands.is_empty();
    let Launch { mut session, frames, patience } = launcher(&run.item, script.folder(), scripted).map_err(at_run)?;
    if scripted {
        session.limit_frames(frames);
        player.play(script, &mut session)?;
    } else {
        session.run_unattended(frames, patience).map_err(at_run)?;
    }
    // An exit that the script did not reckon with, such as a panic's, is a failure.
    match (session.exit_status(), player.unheard) {
        (Some(status), Some(line)) => {
            Err(unexpected_exit(format!("status {status} before this input"), &session).at(&script.path, line))
        }
        (Some(status @ 1..), None) if !player.exit_checked => {
            Err(at_run(unexpected_exit(format!("status {status}"), &session)))
        }
        _ => Ok(()),
    }
}

fn unexpected_exit(how: String, session: &Session) -> Error {
    let output = session.output();
    let mut last_lines: Vec<_> = output.lines().rev().take(LAST_LINES).collect();
    last_lines.reverse();
    ErrorKind::Mismatch.because(format!("the guest exited with {how}\n{}", last_lines.join("\n")).trim_end())
}
