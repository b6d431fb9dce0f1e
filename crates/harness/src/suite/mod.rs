//! Scenarios: scripts that say what to run. They are run side by side, each on a machine of its own.

mod discover;
mod github;
mod html;
mod junit;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use crate::golden::{self, Goldens};
use crate::interrupt::is_interrupted;
use crate::player::{Failure, Player};
use crate::script::Script;
use crate::session::{NO_END_FRAMES, Session};
use crate::{Error, ErrorKind, Result};
use discover::{Found, identity};
pub use github::annotations;
pub use html::html_report;
pub use junit::junit_report;

/// Starts what a scenario's `run` command names. Only the binaries know the games and the compiler.
pub trait Launcher: Sync {
    /// Paths are relative to `folder`. `scripted` tells whether any command follows. Also gives the number of frames
    /// that the command asks for, if it does.
    fn launch(&self, words: &[String], folder: &Path, scripted: bool) -> Result<(Session, Option<u64>)>;
}

/// One of several equal parts of a suite, numbered from 1.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    number: usize,
    of: usize,
}

impl std::str::FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let parts = text.split_once('/').and_then(|(number, of)| Some((number.parse().ok()?, of.parse().ok()?)));
        let valid = parts.filter(|&(number, of)| (1..=of).contains(&number));
        valid.map(|(number, of)| Self { number, of }).ok_or("a shard is N/M with N from 1 to M, such as 1/4")
    }
}

/// How a scenario went.
pub struct Outcome {
    pub path: PathBuf,
    pub blessed: Vec<PathBuf>,
    goldens: Vec<PathBuf>,
    failures: Vec<Failure>,
    time: Duration,
}

impl Outcome {
    pub fn errors(&self) -> impl Iterator<Item = &Error> {
        self.failures.iter().map(|failure| &failure.error)
    }

    pub fn passed(&self) -> bool {
        self.failures.is_empty()
    }

    /// Its path as reports give it, the same on every system.
    fn name(&self) -> String {
        portable(&self.path)
    }
}

fn portable(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

pub struct Suite {
    found: Found,
    pub selected: Vec<PathBuf>,
}

impl Suite {
    /// Finds the scenarios under the paths, and selects those in the shard whose path contains the filter.
    pub fn find(paths: &[PathBuf], filter: Option<&str>, shard: Option<Shard>) -> Result<Self> {
        let found = Found::under(paths)?;
        let filter = filter.unwrap_or_default().to_lowercase();
        let matching: Vec<_> =
            found.scenarios.iter().filter(|it| portable(it).to_lowercase().contains(&filter)).collect();
        if matching.is_empty() {
            let places = paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(", ");
            let which =
                if found.scenarios.is_empty() { String::new() } else { format!(" with `{filter}` in their path") };
            return Err(ErrorKind::Input.because(format!("there are no scenarios (*.petri){which} in {places}")));
        }
        let Shard { number, of } = shard.unwrap_or(Shard { number: 1, of: 1 });
        let selected = matching.into_iter().skip(number - 1).step_by(of).cloned().collect();
        Ok(Self { found, selected })
    }

    /// Runs on `threads` cores, or on all for 0. `done` hears of each outcome as it comes; the result is in order.
    pub fn run(
        &self,
        launcher: &impl Launcher,
        mode: Goldens,
        threads: usize,
        done: impl Fn(&Outcome) + Sync,
    ) -> Result<Vec<Outcome>> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool.map_err(|error| ErrorKind::Input.because(format!("cannot start threads: {error}")))?;
        let run = |path: &PathBuf| {
            let outcome = (!is_interrupted()).then(|| run_scenario(path, launcher, mode));
            outcome.filter(|_| !is_interrupted()).inspect(&done)
        };
        let outcomes: Option<Vec<_>> = pool.install(|| self.selected.par_iter().with_max_len(1).map(run).collect());
        let outcomes = outcomes.ok_or(ErrorKind::Interrupted.because("interrupted"))?;
        remove_stale_evidence(&outcomes);
        Ok(outcomes)
    }

    /// The pictures among the scenarios that none of them names, selected or not.
    pub fn unused_goldens(&self) -> Vec<&Path> {
        let (mut named, mut folders) = (BTreeSet::new(), BTreeSet::new());
        for path in &self.found.scenarios {
            // What a script that cannot be read would use is unknown, and a wrong list would cost someone a file.
            let Ok(script) = Script::read(path) else { return Vec::new() };
            named.extend(script.goldens().chain(script.screenshots()).map(identity));
            folders.extend(script.goldens().chain([&**path]).filter_map(|it| Some(identity(it).parent()?.to_owned())));
        }
        let is_unused = |picture: &&Path| {
            let picture = identity(picture);
            !named.contains(&picture) && picture.parent().is_some_and(|folder| folders.contains(folder))
        };
        self.found.pictures.iter().map(|path| path.strip_prefix(".").unwrap_or(path)).filter(is_unused).collect()
    }
}

/// Done at the end, since a scenario that passes may share a golden frame with one that fails.
fn remove_stale_evidence(outcomes: &[Outcome]) {
    let failures = outcomes.iter().flat_map(|outcome| &outcome.failures);
    let failing: BTreeSet<_> = failures.filter_map(|failure| Some(identity(&failure.frames.as_ref()?.0))).collect();
    let passed = outcomes.iter().filter(|outcome| outcome.passed()).flat_map(|outcome| &outcome.goldens);
    passed.filter(|path| !failing.contains(&identity(path))).for_each(|path| golden::remove_evidence(path));
}

fn run_scenario(path: &Path, launcher: &impl Launcher, mode: Goldens) -> Outcome {
    let start = Instant::now();
    let mut player = Player::new(mode);
    let mut goldens = Vec::new();
    let result = Script::read(path).and_then(|script| {
        goldens = script.goldens().map(Path::to_owned).collect();
        play(&script, launcher, &mut player)
    });
    let mut failures = player.failures;
    failures.extend(result.err().map(|error| Failure { error, frames: None }));
    Outcome { path: path.to_owned(), blessed: player.blessed, goldens, failures, time: start.elapsed() }
}

fn play(script: &Script, launcher: &impl Launcher, player: &mut Player) -> Result<()> {
    let Some((run_line, words)) = &script.run else {
        let line = script.commands.first().map_or(1, |(line, _)| *line);
        let cause = "a scenario starts with what to run, such as `run ../game.prg`";
        return Err(ErrorKind::Input.because(cause).at(&script.path, line));
    };
    let at_run = |error: Error| error.at(&script.path, *run_line);
    let scripted = !script.commands.is_empty();
    let (mut session, frames) = launcher.launch(words, script.folder(), scripted).map_err(at_run)?;
    if scripted {
        session.frame_limit = frames.unwrap_or(u64::MAX);
        player.play(script, &mut session)?;
    } else {
        session.frame_limit = frames.unwrap_or(NO_END_FRAMES);
        session.run_to_end(frames).map_err(at_run)?;
    }
    // An exit that the script did not reckon with, such as a panic's, is a failure.
    match (session.exit_status(), player.unheard) {
        (Some(status), line) if status != 0 && !player.exit_checked || line.is_some() => {
            let output = session.output();
            let mut last_lines: Vec<_> = output.lines().rev().take(5).collect();
            last_lines.reverse();
            let when = if line.is_some() { " before this input" } else { "" };
            let cause = format!("the guest exited with status {status}{when}\n{}", last_lines.join("\n"));
            Err(ErrorKind::Mismatch.because(cause.trim_end()).at(&script.path, line.unwrap_or(*run_line)))
        }
        _ => Ok(()),
    }
}

/// Text made safe for XML and HTML, in content and in attributes.
fn escape_markup(text: &str) -> String {
    let escape = |character: char| match character {
        '&' | '<' | '>' | '"' | '\'' | '\n' | '\t' => format!("&#{};", u32::from(character)),
        // XML cannot hold these in any form.
        '\0'..='\u{1f}' | '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER.to_string(),
        _ => character.to_string(),
    };
    text.chars().map(escape).collect()
}
