//! The four launchers. Each writes its options into a game's program, and runs that like any other.

use std::path::{Path, PathBuf};

use clap::{Args, CommandFactory, FromArgMatches, Parser};
use petri_games::{Killer, Life, Line, Run};
use petri_harness::internal::{NO_END_FRAMES, Program, Session, write};
use petri_harness::{ErrorKind, Result};

use crate::options::{RunOptions, WINDOW_KEYS};
use crate::run;

/// No game takes this long over a generation.
const FRAMES_A_GENERATION: u64 = 1000;

fn help(examples: &str) -> String {
    format!("Examples:\n{examples}\n\n{WINDOW_KEYS}")
}

fn life_help(name: &str) -> String {
    help(&format!(
        "  {name}\n  {name} glider.rle --view pixels\n  {name} glider.rle --headless --generations 100 --print"
    ))
}

#[derive(Parser, Debug)]
#[command(multicall = true, disable_help_subcommand = true)]
pub enum Game {
    /// Killer on the Atari ST: hunt down a growing colony with a knight's moves
    #[command(version, after_help = help(
        "  st-killer\n  st-killer --cells \"9,9 10,9 11,10\"\n  st-killer --headless --frames 100 --screenshot killer.png"
    ))]
    StKiller(Launch<Killer>),
    /// Line on the Commodore 64: a line of 160 cells paints the screen, a generation to a row
    #[command(version, after_help = help(
        "  c64-line\n  c64-line --rule 0211301323 --cells random\n  c64-line --headless --generations 200 --screenshot line.png"
    ))]
    C64Line(Launch<Line>),
    /// Conway's Life on the Atari ST
    #[command(version, after_help = life_help("st-life"))]
    StLife(Launch<Life>),
    /// Conway's Life on the Commodore 64
    #[command(version, after_help = life_help("c64-life"))]
    C64Life(Launch<Life>),
}

#[derive(Args, Debug)]
pub struct Launch<T: Args> {
    #[command(flatten)]
    game: T,
    /// Write the program with these settings in it, for a real machine or another emulator, and exit
    #[arg(long, value_name = "FILE")]
    save_prg: Option<PathBuf>,
    #[command(flatten)]
    options: RunOptions,
}

impl Game {
    fn common(&self) -> (&'static str, Option<&Path>, &RunOptions) {
        match self {
            Self::StKiller(launch) => ("st-killer", launch.save_prg.as_deref(), &launch.options),
            Self::C64Line(launch) => ("c64-line", launch.save_prg.as_deref(), &launch.options),
            Self::StLife(launch) => ("st-life", launch.save_prg.as_deref(), &launch.options),
            Self::C64Life(launch) => ("c64-life", launch.save_prg.as_deref(), &launch.options),
        }
    }

    pub fn options(&self) -> &RunOptions {
        self.common().2
    }

    fn image(&self, run: Run) -> Result<Vec<u8>> {
        let image = match self {
            Self::StKiller(launch) => launch.game.program(run),
            Self::C64Line(launch) => launch.game.program(run),
            Self::StLife(launch) => launch.game.program(petri_games::Computer::St, run),
            Self::C64Life(launch) => launch.game.program(petri_games::Computer::C64, run),
        };
        image.map_err(|error| ErrorKind::Input.because(error))
    }

    pub fn start(&self, run: Run) -> Result<Session> {
        let (name, _, options) = self.common();
        let program = Program::parse(Path::new(name), self.image(run)?, None)?;
        let setup = options.hardware.setup(program.computer(), run.headless || run.scripted)?;
        Session::start(program, setup)
    }

    fn play(&self, generations: Option<u32>) -> anyhow::Result<u8> {
        let (_, save_prg, options) = self.common();
        let run = Run { headless: options.headless, scripted: options.is_scripted() };
        if let Some(path) = save_prg {
            write(path, &self.image(run)?)?;
            return Ok(0);
        }
        let patience = NO_END_FRAMES + FRAMES_A_GENERATION * u64::from(generations.unwrap_or(0));
        run::run(|| self.start(run), options, patience)
    }
}

/// Plays the game that a command line names in its first word.
pub fn play(command_line: impl Iterator<Item = std::ffi::OsString>) -> anyhow::Result<u8> {
    let matches = Game::command().get_matches_from(command_line);
    let generations = matches.subcommand().and_then(|(_, game)| game.try_get_one("generations").ok()?.copied());
    Game::from_arg_matches(&matches)?.play(generations)
}
