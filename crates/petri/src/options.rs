//! The options that every way of running a program shares.

use std::path::PathBuf;
use std::time::SystemTime;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use petri_c64::{CiaBatch, Standard};
use petri_harness::internal::{Computer, Setup};
use petri_harness::{Error, ErrorKind, Result};

const MAX_FRAMES: u64 = 100_000_000;

pub const WINDOW_KEYS: &str = "In the window:
  arrows, right Ctrl   the joystick (with Shift, the arrows are cursor keys)
  F9 pause   F10 one frame   F11 fast   F12 screenshot   Ctrl+R reset   Ctrl+Q quit";

/// Reads `--machine`, and lists the machines in help and completions.
pub fn machine_name() -> impl TypedValueParser<Value = Computer> {
    PossibleValuesParser::new(Computer::ALL.map(Computer::word)).try_map(|word| word.parse::<Computer>())
}

#[derive(Args, Debug)]
#[command(next_help_heading = "Run options")]
pub struct RunOptions {
    /// No window, full speed. Without --frames or --script, it stops after 100,000 frames with status 3
    #[arg(long)]
    pub headless: bool,
    /// Stop after N video frames
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=MAX_FRAMES))]
    pub frames: Option<u64>,
    /// Play an input script, and stop at its end
    #[arg(long, value_name = "FILE")]
    pub script: Option<PathBuf>,
    /// Write the last complete frame as PNG
    #[arg(long, value_name = "FILE")]
    pub screenshot: Option<PathBuf>,
    /// Write what the player does as a script
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Write the run as an animated GIF
    #[arg(long, value_name = "FILE")]
    pub video: Option<PathBuf>,
    /// Print the counts of frames, cycles and stalled cycles on stderr
    #[arg(long)]
    pub stats: bool,
    /// Print the cycles spent in each function on stderr
    #[arg(long)]
    pub profile: bool,
    /// Open the window at N times the machine's size
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u8).range(1..=8))]
    pub scale: u8,
    /// Run the window as fast as the host can
    #[arg(long)]
    pub fast: bool,
    #[command(flatten)]
    pub hardware: Hardware,
}

#[derive(Args, Debug)]
pub struct Hardware {
    /// A PAL C64 (the default)
    #[arg(long, overrides_with = "ntsc")]
    pal: bool,
    /// An NTSC C64
    #[arg(long, overrides_with = "pal")]
    ntsc: bool,
    /// A C64 with the CIAs stamped 4485, whose serial port differs by a cycle
    #[arg(long, hide_short_help = true)]
    cia_4485: bool,
    /// The ST's drive [default: a per-user data folder; an empty temporary one when headless, scripted or recording]
    #[arg(long, value_name = "DIR")]
    data_dir: Option<PathBuf>,
}

impl RunOptions {
    /// Whether a script is played or made.
    pub fn is_scripted(&self) -> bool {
        self.script.is_some() || self.record.is_some()
    }
}

impl Hardware {
    /// A run that has to repeat exactly sees neither the host's clock nor what earlier runs have saved.
    pub fn setup(&self, computer: Computer, repeatable: bool) -> Result<Setup> {
        let mut setup = Setup::default();
        setup.c64.standard = if self.ntsc { Standard::Ntsc } else { Standard::Pal };
        setup.c64.cia = if self.cia_4485 { CiaBatch::Week4485 } else { CiaBatch::Common };
        if computer == Computer::C64 {
            return Ok(setup);
        }
        setup.st.clock = (!repeatable).then(SystemTime::now);
        setup.st.drive = match &self.data_dir {
            None if !repeatable => Some(user_data_folder()?),
            given => given.clone(),
        };
        if let Some(drive) = &setup.st.drive {
            let cannot = |error| Error::in_file(drive, format!("cannot use it as the data folder: {error}"));
            std::fs::create_dir_all(drive).map_err(cannot)?;
        }
        Ok(setup)
    }
}

fn user_data_folder() -> Result<PathBuf> {
    let folders = directories::ProjectDirs::from("", "", "petri");
    Ok(folders.ok_or(ErrorKind::Input.because("there is no home folder; give --data-dir"))?.data_dir().to_owned())
}
