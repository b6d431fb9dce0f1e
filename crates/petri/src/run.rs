//! A run from start to end: headless or in the window, played by a script or a person.

use petri_harness::internal::{Goldens, Player, Recorder, Script, Session, Video, check_writable, screenshot, write};
use petri_harness::{ErrorKind, Result};

use crate::options::RunOptions;
use crate::terminal::{GuestOutput, ignore_closing, note};
use crate::window::Window;

/// Gives the exit status. `patience` is how many frames a headless run may take that names no end.
pub fn run(start: impl FnOnce() -> Result<Session>, options: &RunOptions, patience: u64) -> anyhow::Result<u8> {
    let script = options.script.as_deref().map(Script::read).transpose()?;
    let mut session = start()?;
    options.screenshot.as_deref().map(check_writable).transpose()?;
    session.admit(Box::new(GuestOutput));
    if let Some(path) = &options.video {
        session.admit(Box::new(Video::create(path, session.machine())?));
    }
    if let Some(path) = &options.record {
        let command_line: Vec<_> = std::env::args_os().map(|word| word.to_string_lossy().into_owned()).collect();
        session.admit(Box::new(Recorder::create(path, &command_line.join(" "))?));
    }
    if options.profile {
        session.start_profile();
    }
    let window = (!options.headless).then(|| Window::open(&session, options.scale, options.fast)).transpose()?;

    let mut player = Player::new(Goldens::Check);
    let result = match (script, window) {
        (Some(script), window) => {
            window.into_iter().for_each(|window| session.admit(Box::new(window)));
            session.limit_frames(options.frames);
            player.play(&script, &mut session)
        }
        (None, Some(window)) => window.play(&mut session, options.frames),
        (None, None) => session.run_unattended(options.frames, patience),
    };
    player.mismatches().for_each(|mismatch| note(format!("error: {mismatch}")));

    // What was asked for is written however the run ended: a crash is when a screenshot is wanted most.
    let written = write_results(&mut session, options);
    match (ignore_closing(result), written) {
        (Err(error), Err(also)) => {
            note(format!("error: {also}"));
            Err(error.into())
        }
        (Err(error), _) | (_, Err(error)) => Err(error.into()),
        _ if player.mismatches().next().is_some() => Ok(ErrorKind::Mismatch.status()),
        _ => Ok(session.exit_status().unwrap_or(0)),
    }
}

fn write_results(session: &mut Session, options: &RunOptions) -> Result<()> {
    if let Some(table) = session.profile() {
        note(table.trim_end());
    }
    if options.stats {
        let stats = session.stats();
        note(format!("frames: {}\ncycles: {}\nstalled: {}", stats.frames, stats.cycles, stats.stalled));
    }
    let saved = options.screenshot.as_ref().map_or(Ok(()), |path| write(path, &screenshot(session.machine())));
    session.dismiss().and(saved)
}
