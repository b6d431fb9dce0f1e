//! Pixels, lines and filled shapes.

use super::variables::*;
use super::{Rectangle, clip, word_at};
use crate::cpu::At;

const REPLACE: i16 = 0;
const TRANSPARENT: i16 = 1;
const EXCLUSIVE_OR: i16 = 2;
/// A polygon's edges may cross a line this often.
const MOST_CROSSINGS: usize = 128;
/// In a pattern with planes, each has sixteen lines.
const PATTERN_LINES: u32 = 16;

fn bit(x: i16) -> u16 {
    0x8000 >> (x & 15)
}

fn planes() -> core::ops::Range<u32> {
    0..PLANES.get() as u32
}

pub fn put_pixel(x: i16, y: i16, colour: i16) {
    let word = word_at(x, y);
    for plane in planes() {
        word.nth(plane).update(|bits| if colour >> plane & 1 != 0 { bits | bit(x) } else { bits & !bit(x) });
    }
}

pub fn pixel(x: i16, y: i16) -> u32 {
    let word = word_at(x, y);
    planes().map(|plane| u32::from(word.nth(plane).get() & bit(x) != 0) << plane).sum()
}

/// What the writing mode makes of a pattern in a plane: a word becomes `word & keep ^ flip`.
fn effect(pattern: u16, plane: u32) -> (u16, u16) {
    let colour = if COLOUR_BITS.at().nth(plane).get() != 0 { 0xFFFF } else { 0 };
    match WRITING_MODE.get() {
        REPLACE => (0, pattern & colour),
        TRANSPARENT => (!pattern, pattern & colour),
        EXCLUSIVE_OR => (0xFFFF, pattern),
        _ => (pattern, !pattern & colour),
    }
}

fn apply(word: At<u16>, (keep, flip): (u16, u16), mask: u16) {
    word.update(|bits| bits & (keep | !mask) ^ flip & mask);
}

/// Always from left to right. With exclusive or, a line that is not the last leaves its end to the next.
pub fn line([x1, y1, x2, y2]: Rectangle) {
    let spared = (WRITING_MODE.get() == EXCLUSIVE_OR && IS_LAST_LINE.get() == 0).then_some((x2, y2));
    let ((mut x, mut y), (right, end_y)) = if x2 < x1 { ((x2, y2), (x1, y1)) } else { ((x1, y1), (x2, y2)) };
    let (across, down, step_y) = (right - x, (end_y - y).abs(), (end_y - y).signum());
    let (long, short) = (across.max(down), across.min(down));
    let effects = [0, 0xFFFF].map(|pattern| [0, 1, 2, 3].map(|plane| effect(pattern, plane)));
    let (mut error, mut mask) = (-long, LINE_MASK.get() as u16);
    for _ in 0..=long {
        mask = mask.rotate_left(1);
        if spared != Some((x, y)) {
            let word = word_at(x, y);
            planes().zip(effects[usize::from(mask & 1)]).for_each(|(plane, it)| apply(word.nth(plane), it, bit(x)));
        }
        error += 2 * short;
        let is_diagonal = error >= 0;
        error -= if is_diagonal { 2 * long } else { 0 };
        x += i16::from(is_diagonal || across >= down);
        y += if is_diagonal || across < down { step_y } else { 0 };
    }
    LINE_MASK.set(mask as i16);
}

pub fn fill([x1, y1, x2, y2]: Rectangle, clip: Rectangle) {
    let (left, right) = (x1.min(x2).max(clip[0]), x1.max(x2).min(clip[2]));
    if left > right {
        return;
    }
    let (first_mask, last_mask) = (0xFFFF >> (left & 15), 0xFFFF << (15 - (right & 15)));
    let (step, plane_lines) = (PLANES.get() as u32, if PATTERN_HAS_PLANES.get() != 0 { PATTERN_LINES } else { 0 });
    for y in y1.min(y2).max(clip[1])..=y1.max(y2).min(clip[3]) {
        for plane in planes() {
            let effect = effect(PATTERN.word((y & PATTERN_MASK.get()) as u32 + plane * plane_lines) as u16, plane);
            let (mut word, mut mask) = (word_at(left, y).nth(plane), first_mask);
            for _ in left >> 4..right >> 4 {
                apply(word, effect, mask);
                (word, mask) = (word.nth(step), 0xFFFF);
            }
            apply(word, effect, mask & last_mask);
        }
    }
}

/// Fills one line of a polygon, whose first point follows its last again.
pub fn polygon_line(y: i16) {
    let (mut crossings, mut count) = ([0; MOST_CROSSINGS], 0);
    for edge in 0..CONTROL.word(1).max(0) as u32 {
        let [x1, y1, x2, y2] = [0, 1, 2, 3].map(|word| POINTS.word(2 * edge + word));
        if (y < y1) != (y < y2) && count < MOST_CROSSINGS {
            let ((x, from), across, down) =
                if x2 < x1 { ((x2, y2), x1 - x2, y1 - y2) } else { ((x1, y1), x2 - x1, y2 - y1) };
            let crossing = x + ((2 * i32::from(across) * i32::from(y - from) / i32::from(down) + 1) >> 1) as i16;
            let place = crossings[..count].partition_point(|&other| other < crossing);
            crossings.copy_within(place..count, place + 1);
            (crossings[place], count) = (crossing, count + 1);
        }
    }
    crossings[..count].as_chunks().0.iter().for_each(|&[left, right]| fill([left, y, right, y], clip()));
}
