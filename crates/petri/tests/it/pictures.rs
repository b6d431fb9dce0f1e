//! `petri compare`, and what counts as the same picture.

use petri_c64::{COLODORE, PEPTO};
use png::{BitDepth, ColorType};

use crate::Project;

pub fn encode(colour: ColorType, depth: BitDepth, palette: &[u32], width: u32, data: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, 1);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if !palette.is_empty() {
        encoder.set_palette(rgb(palette));
    }
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    file
}

fn rgb(colours: &[u32]) -> Vec<u8> {
    colours.iter().flat_map(|colour| colour.to_be_bytes()[1..].to_vec()).collect()
}

fn indexed(palette: &[u32], indices: &[u8]) -> Vec<u8> {
    encode(ColorType::Indexed, BitDepth::Eight, palette, indices.len() as u32, indices)
}

fn compare(expected: &[u8], actual: &[u8]) -> crate::Run {
    let project = Project::new();
    project.write("expected.png", expected);
    project.write("actual.png", actual);
    project.petri("compare expected.png actual.png")
}

#[test]
fn a_picture_matches_in_any_encoding_and_known_palette() {
    let indices = [0, 1, 6, 14];
    let colours = |palette: &[u32]| indices.map(|index| palette[usize::from(index)]);
    let rgba: Vec<u8> = colours(COLODORE).iter().flat_map(|colour| (colour << 8 | 0xff).to_be_bytes()).collect();
    let wide: Vec<u8> = rgb(&colours(COLODORE)).into_iter().flat_map(|byte| [byte, byte]).collect();
    let mut reordered = colours(COLODORE);
    reordered.reverse();
    let unknown: Vec<u32> = COLODORE.iter().map(|colour| colour ^ 0x1b_0d17).collect();
    let variants = [
        indexed(PEPTO, &indices),
        indexed(&unknown, &indices),
        encode(ColorType::Indexed, BitDepth::Two, &reordered, 4, &[0b11_10_01_00]),
        encode(ColorType::Rgb, BitDepth::Eight, &[], 4, &rgb(&colours(PEPTO))),
        encode(ColorType::Rgb, BitDepth::Sixteen, &[], 4, &wide),
        encode(ColorType::Rgba, BitDepth::Eight, &[], 4, &rgba),
    ];
    for variant in variants {
        compare(&indexed(COLODORE, &indices), &variant).gives(0, &[]);
    }
}

#[test]
fn a_monochrome_picture_matches_as_one_bit_of_grey_but_not_inverted() {
    let frame = indexed(&[0xffffff, 0], &[0, 1, 1, 1]);
    compare(&frame, &encode(ColorType::Grayscale, BitDepth::One, &[], 4, &[0b1000_0000])).gives(0, &[]);
    compare(&frame, &indexed(&[0, 0xffffff], &[0, 1, 1, 1])).gives(1, &["4 pixels differ"]);
}

#[test]
fn a_colour_that_is_nearly_right_is_a_difference() {
    let painted = encode(ColorType::Rgb, BitDepth::Eight, &[], 3, &rgb(&[COLODORE[6], COLODORE[6] + 1, COLODORE[6]]));
    compare(&indexed(COLODORE, &[6, 6, 6]), &painted).gives(1, &["1 pixel differs", "(1, 0) to (1, 0)"]);
}

#[test]
fn an_unknown_palette_stands_for_ours_only_if_it_looks_like_it() {
    let ramp = |step: u32| indexed(&(0..16).map(|index| step * (index + 1)).collect::<Vec<_>>(), &[1, 6, 14]);
    compare(&ramp(0x0f_0000), &ramp(0x00_000f)).gives(1, &["3 pixels differ"]);
    compare(&ramp(0x0f_0000), &ramp(0x0f_0000)).gives(0, &[]);
    let two = |palette: [u32; 2]| indexed(&palette, &[0, 1]);
    compare(&two([0xff0001, 0x00ff01]), &two([0x0100ff, 0xffff01])).gives(1, &[]);
    compare(&two([0xffffff, 0]), &two([0xf0f0e0, 0x101018])).gives(0, &[]);
}

#[test]
fn other_sizes_differ() {
    compare(&indexed(COLODORE, &[6, 6]), &indexed(COLODORE, &[6])).gives(1, &["expected 2 x 1, found 1 x 1"]);
}
