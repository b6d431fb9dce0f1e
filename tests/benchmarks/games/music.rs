//! A player of three voices, with vibrato and envelopes.

#![no_std]
#![no_main]

include!("../common/main.rs");

const PITCHES: [u16; 12] = [35115, 37203, 39415, 41759, 44242, 46873, 49660, 52613, 55741, 59056, 62567, 65535];
const VIBRATO: [i8; 8] = [0, 9, 14, 9, 0, -9, -14, -9];
const TRACKS: [&[u8]; 3] = [
    &[0x30, 4, 0x34, 4, 0x37, 8, 0x40, 2, 0x3b, 6, 0x39, 12],
    &[0x10, 12, 0x17, 12, 0x15, 6, 0x14, 6],
    &[0x50, 1, 0x54, 1, 0x57, 2, 0x4b, 3, 0x52, 1],
];

struct Voice {
    track: &'static [u8],
    position: u8,
    wait: u8,
    pitch: u16,
    phase: u8,
    volume: u8,
}

impl Voice {
    fn play(&mut self, registers: &mut [u8]) {
        if self.wait == 0 {
            if usize::from(self.position) == self.track.len() {
                self.position = 0;
            }
            let note = self.track[usize::from(self.position)];
            self.wait = self.track[usize::from(self.position) + 1];
            self.position += 2;
            self.pitch = PITCHES[usize::from(note & 15)] >> (7 - (note >> 4));
            self.volume = 15;
        }
        self.wait -= 1;
        self.phase = self.phase.wrapping_add(1);
        self.volume = self.volume.saturating_sub(2);
        let pitch = self.pitch.wrapping_add_signed(VIBRATO[usize::from(self.phase % 8)].into());
        registers[..2].copy_from_slice(&pitch.to_le_bytes());
        registers[4] = if self.wait > 0 { 0x41 } else { 0x40 };
        registers[6] = self.volume << 4;
    }
}

#[inline(never)]
fn tick(voices: &mut [Voice; 3], chip: &mut [u8; 21]) {
    for (voice, registers) in voices.iter_mut().zip(chip.chunks_exact_mut(7)) {
        voice.play(registers);
    }
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn kernel(seed: u16) -> u16 {
    let mut voices = TRACKS.map(|track| Voice { track, position: 0, wait: 0, pitch: 0, phase: seed as u8, volume: 0 });
    let (mut chip, mut sum) = ([0; 21], 0_u16);
    for frame in 0..400_u16 {
        tick(&mut voices, &mut chip);
        sum = sum.wrapping_add(chip[usize::from(frame % 16)].into());
    }
    sum
}
