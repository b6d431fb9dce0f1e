//! The speaker, against a PulseAudio of our own with a null sink.

use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::process::Running;

const RATE: f64 = 48_000.0;
/// From one of `st-beeps.s`'s tones to the next.
const PERIOD_SECONDS: f64 = 100.0 * 112_224.0 / 8_021_247.0;
const LOUD: u16 = 1500;

pub struct SoundServer {
    socket: PathBuf,
    _server: Running,
}

impl SoundServer {
    pub fn start(folder: &Path) -> Self {
        let (socket, mut command) = (folder.join("speaker"), Command::new("pulseaudio"));
        command.args([
            "-n",
            "--exit-idle-time=-1",
            "--use-pid-file=no",
            "-L",
            "module-null-sink rate=48000 channels=1",
            "-L",
        ]);
        command.arg(format!("module-native-protocol-unix auth-anonymous=1 socket={}", socket.display()));
        let server = Running::start(command.env("HOME", folder).env("XDG_RUNTIME_DIR", folder).stderr(Stdio::null()));
        assert!(
            (0..100).any(|_| {
                sleep(Duration::from_millis(50));
                socket.exists()
            }),
            "PulseAudio has not started"
        );
        Self { socket, _server: server }
    }

    pub fn serve<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.env("PULSE_SERVER", format!("unix:{}", self.socket.display()))
    }

    /// Plays the beeps in a window. Gives each one's delay from the guest's line to the sink, and how many periods between
    /// them have another length than the guest gave them, which any gap causes.
    pub fn listen(&self, beeps: &mut Command, seconds: f64) -> (Vec<Duration>, usize) {
        let options = "-d @DEFAULT_MONITOR@ --raw --format=s16le --rate=48000 --channels=1 --latency-msec=5";
        let mut recorder =
            Running::start(self.serve(Command::new("parec").args(options.split(' '))).stdout(Stdio::piped()));
        let (count, mut sound) =
            ((seconds / PERIOD_SECONDS) as usize, BufReader::new(recorder.0.stdout.take().unwrap()));
        let mut samples = std::iter::from_fn(move || {
            let mut bytes = [0; 2];
            sound.read_exact(&mut bytes).ok().map(|()| i16::from_le_bytes(bytes))
        });
        // The sink runs once it has given something.
        samples.next();
        let mut guest = Running::start(self.serve(beeps).stdout(Stdio::piped()));
        let lines = BufReader::new(guest.0.stdout.take().unwrap()).lines();
        let written = std::thread::spawn(move || lines.take(count).map(|_| Instant::now()).collect::<Vec<_>>());
        let mut last_loud = f64::NEG_INFINITY;
        let loud =
            samples.take((2.0 * seconds * RATE) as usize).zip(0..).filter(|(sample, _)| sample.unsigned_abs() > LOUD);
        let times = loud.map(|(_, number): (_, u32)| f64::from(number) / RATE);
        let onsets = times.filter(|&time| time - std::mem::replace(&mut last_loud, time) > PERIOD_SECONDS / 4.0);
        let heard: Vec<_> = onsets.take(count).map(|time| (time, Instant::now())).collect();
        assert_eq!(heard.len(), count, "the beeps have not reached the sink");
        // The first fades in.
        let gaps = heard[1..].windows(2).filter(|pair| (pair[1].0 - pair[0].0 - PERIOD_SECONDS).abs() > 0.001).count();
        (
            heard.iter().zip(written.join().unwrap()).skip(1).map(|((_, heard), written)| *heard - written).collect(),
            gaps,
        )
    }
}
