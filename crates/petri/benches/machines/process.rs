//! A child's memory and CPU time, from Linux's /proc.

use std::fs::{read_dir, read_to_string};
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

/// Ends its process when it is dropped.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        Self(command.spawn().unwrap_or_else(|error| panic!("{command:?}: {error}")))
    }

    /// The first number after a label in one of its files.
    pub fn figure(&self, file: &str, label: &str) -> Option<f64> {
        let text = read_to_string(format!("/proc/{}/{file}", self.0.id())).ok()?;
        text.split_once(label)?.1.split_whitespace().next()?.parse().ok()
    }

    /// Of all its threads, since the speaker has one of its own.
    fn cpu_nanoseconds(&self) -> f64 {
        let threads = read_dir(format!("/proc/{}/task", self.0.id())).expect("the threads in /proc");
        let time = |name: &str| self.figure(&format!("task/{name}/schedstat"), "").expect("the CPU time in /proc");
        threads.map(|thread| time(&thread.unwrap().file_name().to_string_lossy())).sum()
    }

    fn has_ended(&mut self) -> bool {
        self.0.try_wait().unwrap().is_some()
    }
}

/// The user and system time of all the children that have ended.
pub fn children_cpu_seconds() -> f64 {
    const TICKS_A_SECOND: f64 = 100.0;
    let stat = read_to_string("/proc/self/stat").unwrap();
    let after_name = stat.rsplit_once(')').unwrap().1.split_whitespace();
    after_name.skip(13).take(2).map(|ticks| ticks.parse::<f64>().unwrap()).sum::<f64>() / TICKS_A_SECOND
}

pub fn peak_megabytes(mut command: Command) -> f64 {
    let mut child = Running::start(&mut command);
    let mut kilobytes = None;
    while !child.has_ended() {
        kilobytes = child.figure("status", "VmHWM:").or(kilobytes);
        sleep(Duration::from_millis(5));
    }
    kilobytes.expect("the peak memory in /proc") / 1024.0
}

/// An X server of our own.
pub struct Display {
    pub name: String,
    _server: Running,
}

impl Display {
    pub fn start() -> Self {
        let options = ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x900x24"];
        let mut server = Running::start(Command::new("Xvfb").args(options).stdout(Stdio::piped()));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { name: format!(":{number}"), _server: server }
    }

    /// The share of a core that a game takes once it has started.
    pub fn core_share(&self, mut game: Command) -> f64 {
        const WATCHED: Duration = Duration::from_secs(5);
        let mut game = Running::start(game.env("DISPLAY", &self.name));
        let nanoseconds_after = |wait| {
            sleep(wait);
            game.cpu_nanoseconds()
        };
        let [before, after] = [Duration::from_secs(2), WATCHED].map(nanoseconds_after);
        assert!(!game.has_ended(), "the game did not stay open");
        (after - before) / WATCHED.as_nanos() as f64
    }
}
