//! Going back in the debugger, after a minute of the guest's time.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::process::Running;

/// Over a minute on either machine, and one frame short of a snapshot, so that the replay is the longest.
const FRAMES: u64 = 4499;

/// The slowest `back` of several, and the peak memory in megabytes once the whole minute has been rewound.
pub fn measure(debug: &mut Command) -> (Duration, f64) {
    let mut debugger = Running::start(debug.stdin(Stdio::piped()).stdout(Stdio::piped()));
    let (mut input, mut lines) =
        (debugger.0.stdin.take().unwrap(), BufReader::new(debugger.0.stdout.take().unwrap()).lines());
    let mut time = |commands: &str| {
        let start = Instant::now();
        write!(input, "{commands}\nregisters\n").unwrap();
        assert!(lines.any(|line| line.unwrap().ends_with("cycles in all")));
        start.elapsed()
    };
    time(&format!("wait {FRAMES}"));
    let backs = [(); 5].map(|()| (time("back"), time("wait 61")).0);
    time(&"rewind 100\n".repeat(FRAMES as usize / 100));
    (backs.into_iter().max().unwrap(), debugger.figure("status", "VmHWM:").expect("the peak memory in /proc") / 1024.0)
}
