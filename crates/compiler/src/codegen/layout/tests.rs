use petri_assembler::nmos6502::Mnemonic::{self, BEQ, BNE, JMP, NOP};
use petri_assembler::{Item, Mos6502, Source, assemble, parse};

use super::{Chunk, Ending, lay_out};

fn chunk(text: &str, ending: Ending<Mnemonic>, frequency: f32) -> Chunk<Mnemonic> {
    let lines =
        parse::<Mos6502>(&Source { name: "test", text }).unwrap().into_iter().map(|it| it.item.into()).collect();
    Chunk { lines, ending, mark: Default::default(), frequency, panics: false }
}

fn test(taken: usize, otherwise: usize, chance: f32) -> Ending<Mnemonic> {
    Ending::Branch { branch: BEQ, taken, otherwise, chance }
}

const END: Ending<Mnemonic> = Ending::Closed(Vec::new());

fn mnemonics(chunks: Vec<Chunk<Mnemonic>>) -> Vec<Mnemonic> {
    let lines = lay_out("f", chunks).into_iter();
    lines.filter_map(|line| if let Item::Instruction(it) = line.item { Some(it.mnemonic) } else { None }).collect()
}

fn size(chunks: Vec<Chunk<Mnemonic>>) -> usize {
    let text: String = lay_out("f", chunks).iter().map(|line| format!("{}\n", line.item).replace('@', "_")).collect();
    assemble::<Mos6502>(&[Source { name: "test", text: &text }], 0x1000).unwrap().bytes.len()
}

#[test]
fn a_short_arm_goes_before_a_long_one_that_would_put_it_out_of_reach() {
    let long = "nop\n".repeat(200) + "rts";
    let chunks = vec![
        chunk("tax", test(1, 2, 0.1), 1.0),
        chunk(&long, END, 0.1),
        chunk("tay", test(3, 4, 0.1), 0.9),
        chunk("inx\nrts", END, 0.09),
        chunk("iny\nrts", END, 0.81),
    ];
    assert_eq!(size(chunks), 3 + 201 + 3 + 2 + 2);
}

#[test]
fn far_branches_to_one_place_share_a_jump() {
    let mut chunks = Vec::from_iter((1..=4).map(|next| chunk("dex", test(5, next, 1e-5), 1.0)));
    chunks.push(chunk(&("nop\n".repeat(200) + "rts"), END, 1.0));
    chunks.push(Chunk { panics: true, ..chunk("brk", END, 1e-5) });
    assert_eq!(size(chunks), 4 * 3 + 3 + 201 + 1);
}

#[test]
fn two_arms_share_the_end_that_they_have_in_common() {
    let chunks = vec![
        chunk("tax", test(1, 2, 0.5), 1.0),
        chunk("inx\nnop", Ending::Jump(3), 0.5),
        chunk("iny\nnop", Ending::Jump(3), 0.5),
        chunk("dey\nrts", END, 1.0),
    ];
    assert_eq!(mnemonics(chunks).iter().filter(|&&it| it == NOP).count(), 1);
}

#[test]
fn a_jump_after_a_constant_is_a_branch() {
    for (arm, jump) in [("lda #1\nsta 2", BNE), ("lda #1\nldx 2", JMP)] {
        let chunks = vec![
            chunk("tax", test(1, 2, 0.1), 1.0),
            chunk(arm, Ending::Jump(3), 0.1),
            chunk("iny", Ending::Jump(3), 0.9),
            chunk("dey\nrts", END, 1.0),
        ];
        assert_eq!(mnemonics(chunks).last(), Some(&jump), "{arm}");
    }
}
