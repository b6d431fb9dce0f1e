//! WAV files: 16-bit mono PCM at the machines' rate.

use std::io::{self, BufReader, BufWriter, Cursor, Read, Seek, Write};
use std::path::Path;

use hound::{SampleFormat, WavReader, WavSpec};
use petri_machine::{Machine, SAMPLE_RATE};
use petri_session::{Audience, Moment, Program};

use crate::files::{self, Spool};
use crate::{Error, Result};

const SPEC: WavSpec =
    WavSpec { channels: 1, sample_rate: SAMPLE_RATE, bits_per_sample: 16, sample_format: SampleFormat::Int };
const SAMPLE_BYTES: u64 = 2;
/// Over ten minutes of our own sound.
const MAX_GOLDEN_BYTES: u64 = 64 << 20;
/// The format counts its bytes in 32 bits, which lasts for twelve hours.
const MAX_WRITTEN_BYTES: u64 = u32::MAX as u64 - 1024;

fn write(file: impl Write + Seek, samples: impl IntoIterator<Item = io::Result<i16>>) -> hound::Result<()> {
    let mut writer = hound::WavWriter::new(file, SPEC)?;
    samples.into_iter().try_for_each(|sample| writer.write_sample(sample?))?;
    writer.finalize()
}

pub fn encode(samples: &[i16]) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    write(&mut file, samples.iter().copied().map(Ok)).expect("memory takes whatever is written");
    file.into_inner()
}

/// Reads a sound as an editor may have saved it again: of any depth, and with any count of channels.
pub fn read(path: &Path) -> Result<Vec<i16>> {
    decode(path, &files::read(path, MAX_GOLDEN_BYTES)?)
}

pub fn decode(path: &Path, file: &[u8]) -> Result<Vec<i16>> {
    let damaged = |error| Error::in_file(path, format!("not a readable WAV file: {error}"));
    let mut reader = WavReader::new(file).map_err(damaged)?;
    let WavSpec { channels, sample_rate, bits_per_sample, sample_format } = reader.spec();
    if sample_rate != SAMPLE_RATE {
        return Err(Error::in_file(path, format!("it has {sample_rate} samples a second, and not {SAMPLE_RATE}")));
    }
    let scale = 2f32.powi(16 - i32::from(bits_per_sample));
    let samples: hound::Result<Vec<f32>> = match sample_format {
        SampleFormat::Float => reader.samples().map(|sample| sample.map(|it: f32| 32_768.0 * it)).collect(),
        SampleFormat::Int => reader.samples().map(|sample| sample.map(|it: i32| scale * it as f32)).collect(),
    };
    let mixed = |all: &[f32]| (all.iter().sum::<f32>() / f32::from(channels)) as i16;
    Ok(samples.map_err(damaged)?.chunks(channels.max(1).into()).map(mixed).collect())
}

/// `--wav`: the sound of a whole run.
pub struct WavWriter(Spool);

impl WavWriter {
    pub fn create(path: &Path) -> Result<Self> {
        Spool::create(path).map(Self)
    }
}

impl Audience for WavWriter {
    fn listens(&self) -> bool {
        true
    }

    fn sounded(&mut self, samples: &[i16]) -> Result<()> {
        let length = self.0.append(&samples.iter().flat_map(|sample| sample.to_le_bytes()).collect::<Vec<_>>())?;
        if length > MAX_WRITTEN_BYTES {
            self.0.truncate(MAX_WRITTEN_BYTES / SAMPLE_BYTES * SAMPLE_BYTES)?;
            return Err(self.0.error("a WAV file holds no more than twelve hours"));
        }
        Ok(())
    }

    fn rewound(&mut self, moment: Moment, _: &dyn Machine) -> Result<()> {
        self.0.truncate(SAMPLE_BYTES * moment.samples)
    }

    fn finish(self: Box<Self>, _: u64, _: &dyn Machine, _: &Program) -> Result<()> {
        // The header is written last, and the real file may be a pipe, so this goes through another.
        self.0.commit(|spooled| {
            let (count, mut spooled) = (spooled.metadata()?.len() / SAMPLE_BYTES, BufReader::new(spooled));
            let (file, mut bytes) = (tempfile::tempfile()?, [0; SAMPLE_BYTES as usize]);
            let samples = (0..count).map(|_| spooled.read_exact(&mut bytes).map(|()| i16::from_le_bytes(bytes)));
            write(BufWriter::new(&file), samples).map_err(io::Error::other)?;
            Ok(file)
        })
    }
}
