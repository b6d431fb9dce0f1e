//! `petri dap`: what an editor's `launch` starts.

use std::io::{self, BufReader};
use std::path::Path;

use clap::{CommandFactory, FromArgMatches, Parser};
use petri_debugger::dap::{self, Launched};
use petri_session::Result;

use crate::options::{Hardware, WindowOptions};
use crate::scenario::{on_one_line, with_paths_in};
use crate::target::Target;
use crate::window::Window;

#[derive(Parser)]
#[command(name = "launch", no_binary_name = true)]
struct Launch {
    #[command(flatten)]
    target: Target,
    #[arg(long)]
    headless: bool,
    #[command(flatten)]
    window: WindowOptions,
    #[command(flatten)]
    hardware: Hardware,
}

pub fn serve() {
    dap::serve(BufReader::new(io::stdin()), io::stdout(), launch);
}

fn launch(words: &[String], folder: &Path) -> Result<Launched> {
    let matches = with_paths_in(folder, Launch::command()).try_get_matches_from(words).map_err(on_one_line)?;
    let Launch { target, headless, window, hardware } = Launch::from_arg_matches(&matches).map_err(on_one_line)?;
    let mut launched = Launched { session: target.start(&hardware, true)?, screen: None, notes: Vec::new() };
    match (!headless).then(|| Window::open(&mut launched.session, &window)) {
        Some(Ok(window)) => launched.screen = Some(window.for_editor()),
        Some(Err(error)) => launched.notes.push(format!("warning: {error}")),
        None => {}
    }
    Ok(launched)
}
