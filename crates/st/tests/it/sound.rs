//! The YM2149 against its data sheet, and the firmware's sounds.

use petri_machine::{Input, Key, Machine};
use petri_st::{Options, St};

use crate::{SUPER, boot, call, gemdos, wait};

/// The chip's clock.
const CLOCK: f64 = 8_021_247.0 / 4.0;

fn writing(registers: &[(u8, u8)]) -> String {
    registers.iter().map(|(register, value)| format!("move.b #{register},$FF8800| move.b #{value},$FF8802|")).collect()
}

fn listen(st: &mut St, frames: u32) -> Vec<i16> {
    st.listen(true);
    wait(st, frames);
    st.take_samples()
}

fn play(registers: &[(u8, u8)], frames: u32) -> Vec<i16> {
    listen(&mut boot(&format!("{SUPER}{} bra *", writing(registers)), &Options::default()), frames)
}

/// The chip's own output, without the coupling capacitor.
pub fn levels(samples: &[i16]) -> Vec<f64> {
    let restore = |charge: &mut f64, &sample: &i16| {
        let level = f64::from(sample) + *charge;
        *charge += f64::from(sample) / 512.0;
        Some(level)
    };
    samples.iter().scan(0.0, restore).collect()
}

/// From the times at which the sound rises through zero.
fn hertz(samples: &[i16]) -> f64 {
    let rises = samples.windows(2).zip(0..).filter(|(pair, _)| pair[0] < 0 && pair[1] >= 0);
    let times: Vec<_> = rises
        .map(|(pair, at)| f64::from(at) + f64::from(pair[0]) / (f64::from(pair[0]) - f64::from(pair[1])))
        .collect();
    48_000.0 * (times.len() - 1) as f64 / (times[times.len() - 1] - times[0])
}

fn is_silent(samples: &[i16]) -> bool {
    samples.iter().all(|sample| sample.abs() < 8)
}

#[test]
fn a_tone_is_the_clock_over_sixteen_times_its_period_on_each_channel() {
    for (period, channel) in [7u16, 16, 100, 284, 1000, 2500, 4095].into_iter().zip((0..3).cycle()) {
        let [low, high] = period.to_le_bytes();
        let samples = play(&[(2 * channel, low), (2 * channel + 1, high), (7, !(1 << channel)), (8 + channel, 15)], 60);
        let error = hertz(&samples[9600..]) / (CLOCK / 16.0 / f64::from(period)) - 1.0;
        println!("YM2149, period {period}: the pitch is off by {:.5}%", 100.0 * error);
        assert!(error.abs() < 0.0001, "period {period}: {error}");
    }
}

#[test]
fn a_tone_above_hearing_leaves_no_alias_above_minus_60_decibels() {
    for period in 1..=5 {
        let samples = play(&[(0, period), (7, 0xFE), (8, 15)], 40);
        let peak = samples[14_400..].iter().map(|sample| sample.abs()).max().unwrap();
        println!("YM2149, period {period}: aliases reach {peak}, where an audible tone reaches 5450");
        assert!(peak <= 5, "period {period}");
    }
}

#[test]
fn each_volume_is_three_decibels_above_the_last() {
    let level = |volume| levels(&play(&[(7, 0xFF), (8, volume)], 1))[200];
    assert_eq!(level(0), 0.0);
    for volume in 1..15 {
        let step = 20.0 * (level(volume + 1) / level(volume)).log10();
        println!("YM2149, volume {volume}: the next is {step:.2} dB louder");
        assert!((step - 3.0).abs() < 0.2, "volume {volume}: {step}");
    }
}

#[test]
fn the_sixteen_envelopes_have_the_shapes_of_the_data_sheet() {
    // Each ramp falls, rises, or stays at the bottom or the top.
    let shapes = ["\\__"; 4].into_iter().chain(["/__"; 4]);
    let shapes = shapes.chain(["\\\\\\", "\\__", "\\/\\", "\\^^", "///", "/^^", "/\\/", "/__"]);
    let ramp = 48_000.0 * 256.0 * 200.0 / CLOCK;
    for (shape, drawn) in (0..).zip(shapes) {
        let levels = levels(&play(&[(7, 0xFF), (11, 200), (13, shape), (8, 16)], 7));
        let is_high = |ramps: f64| levels[30 + (ramps * ramp) as usize] > 4000.0;
        let found = [0.0, 1.0, 2.0]
            .map(|start| [['_', '/'], ['\\', '^']][is_high(start + 0.08) as usize][is_high(start + 0.92) as usize]);
        assert_eq!(String::from_iter(found), drawn, "shape {shape}");
    }
}

#[test]
fn noise_changes_at_half_of_its_steps() {
    let changes = 2.0 * hertz(&play(&[(6, 31), (7, 0xF7), (8, 15)], 400)[9600..]);
    let error = changes / (CLOCK / 16.0 / 31.0 / 2.0) - 1.0;
    println!("YM2149, noise: its rate is off by {:.1}%", 100.0 * error);
    assert!(error.abs() < 0.05, "{changes}");
}

#[test]
fn a_timer_plays_samples_through_the_volume() {
    let start = "move.l #tick,$134| clr.b $FFFA09| moveq #0,d7| move.b #240,$FFFA1F| move.b #1,$FFFA19| bset #5,$FFFA07| bset #5,$FFFA13";
    let tick = "DATA tick: eori.b #15,d7| move.b d7,$FF8802| bclr #5,$FFFA0F| rte";
    let mut st = boot(&format!("{SUPER}{}{start}| bra * {tick}", writing(&[(7, 0xFF), (8, 0)])), &Options::default());
    assert!((hertz(&listen(&mut st, 60)[9600..]) - 2560.0 / 2.0).abs() < 0.8);
}

#[test]
fn listening_changes_nothing_else_and_gives_samples_for_the_time_that_passed() {
    let [mut heard, mut unheard] =
        [(); 2].map(|()| boot(&format!("{SUPER}{} bra *", writing(&[(0, 99), (7, 0), (8, 9)])), &Options::default()));
    let samples = listen(&mut heard, 50);
    wait(&mut unheard, 50);
    assert_eq!((heard.stats(), unheard.take_samples()), (unheard.stats(), Vec::new()));
    assert_eq!(samples.len() as u64, heard.stats().cycles * 48_000 / 8_021_247);
}

#[test]
fn dosound_sets_sweeps_waits_and_ends() {
    let list = "DATA list: .byte 0,250,1,0,7,$3E,8,15,130,24,128,250,129,0,231,125,130,24,8,0,255,0";
    let samples = listen(&mut boot(&format!("{} bra * {list}", call(14, 32, "l list")), &Options::default()), 110);
    let between = |from: f64, to: f64| &samples[(48_000.0 * from) as usize..(48_000.0 * to) as usize];
    let pitches = [between(0.1, 0.5), between(0.7, 1.1)].map(|samples| (CLOCK / 16.0 / hertz(samples)).round());
    assert_eq!((pitches, is_silent(between(1.3, 1.5))), ([250.0, 125.0], true));
}

#[test]
fn the_bell_rings_and_keys_click_only_where_a_program_turns_that_on() {
    let sounds = |lines: &str| {
        let mut st = boot(&format!("{lines}| bra *"), &Options::default());
        wait(&mut st, 1);
        st.input(Input::Key { key: Key::Char('a'), down: true });
        !is_silent(&listen(&mut st, 10))
    };
    assert_eq!(
        [sounds("nop"), sounds(&gemdos(2, "w 7")), sounds(&format!("{SUPER} bset #0,$484"))],
        [false, true, true]
    );
    assert!(!sounds(&format!("{SUPER} bclr #2,$484{}", gemdos(2, "w 7"))));
}
