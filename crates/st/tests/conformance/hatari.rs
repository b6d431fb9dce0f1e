//! Debian's Hatari, as a cycle-exact ST without a window.

use std::path::Path;
use std::process::Command;

/// A run of at most so many frames, which keeps its settings in a folder of ours.
pub fn command(home: &Path, monitor: &str, frames: u32) -> Command {
    let mut command = Command::new("hatari");
    command
        .env("HOME", home)
        .env_remove("XDG_CONFIG_HOME")
        .env("SDL_VIDEODRIVER", "dummy")
        .env("SDL_AUDIODRIVER", "dummy");
    command.args("--machine st --sound off --cpu-exact on --compatible on --timer-d off --fast-forward on".split(' '));
    command.args(["--monitor", monitor, "--run-vbls", &frames.to_string()]).current_dir(home);
    command
}

/// What it prints.
pub fn run(command: &mut Command) -> String {
    let output = command.output().expect("hatari is not installed");
    String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned()
}
