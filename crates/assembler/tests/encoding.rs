use petri_assembler::{Assembled, Error, Instruction, M68000, Mos6502, Source, assemble, parse};

fn build<I: Instruction>(text: &str) -> Result<Assembled, Error> {
    assemble::<I>(&[Source { name: "test.s", text }], 0x1000)
}

fn hex<I: Instruction>(text: &str) -> String {
    build::<I>(text).unwrap().bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The expected bytes in the table are those of GNU as.
#[test]
fn m68000_instructions_encode_as_the_gnu_assembler_does_and_print_back() {
    for line in include_str!("m68000.txt").lines() {
        let (text, expected) = line.split_once(" ; ").unwrap();
        assert_eq!(hex::<M68000>(text), expected, "{text}");
        let printed = parse::<M68000>(&Source { name: "", text }).unwrap()[0].item.to_string();
        assert_eq!(hex::<M68000>(&printed), expected, "{printed}");
    }
}

#[test]
fn mos6502_addressing_modes_have_their_data_sheet_opcodes() {
    let text =
        "lda #<$1234\nLDA $12\nlda $1234,X\nlda $12,y\nlda ($12),y\nlda ($12,x)\njmp ($314)\nasl a\nnop\nlda (1+2)*2";
    assert_eq!(hex::<Mos6502>(text), "a934a512bd3412b91200b112a1126c14030aeaa506");
}

#[test]
fn branches_grow_only_when_they_do_not_reach() {
    assert!(hex::<Mos6502>("beq far\n.fill 127\nfar:").starts_with("f07f"));
    assert!(hex::<Mos6502>("beq far\n.fill 128\nfar:").starts_with("d0034c8510"));
    assert!(hex::<M68000>("beq far\n.fill 126\nfar:").starts_with("677e"));
    assert!(hex::<M68000>("beq far\n.fill 128\nfar:").starts_with("67000082"));
    assert!(hex::<M68000>("beq far\n.fill $8000\nfar:").starts_with("66064ef900009008"));
    assert_eq!(hex::<M68000>("bra next\nnext: dbra d0,next"), "6000000251c8fffe");
}

#[test]
fn addresses_are_relocated_and_distances_are_not() {
    let program = build::<M68000>("a: move.l #b,c\nb: .long b-a, $1000, a+4\nc:").unwrap();
    assert_eq!(program.relocations, [2, 6, 18]);
}

#[test]
fn local_labels_constants_and_repeats_work_together() {
    let text = "\u{feff}N = 2\r\none:\r\n@x: .rept N\n.byte LATER, \";\" ; note\n.endr\nbne @x\ntwo: bne @x\n@x:\nLATER = N<<1|1";
    assert_eq!(hex::<Mos6502>(text), "053b053bd0fad000");
}

#[test]
fn errors_name_the_line_and_the_cause() {
    let message = |text| build::<Mos6502>(text).unwrap_err().to_string();
    assert_eq!(message("nop\nlda missing"), "test.s:2: `missing` is not defined");
    assert_eq!(message("a1:\na1:"), "test.s:2: `a1` is defined twice");
    assert_eq!(message("stx $1234,x"), "test.s:1: `stx` has no such addressing mode");
    assert_eq!(message("nop\n.org $1000"), "test.s:2: the code before it is 1 bytes too long");
    assert_eq!(message("lda #256"), "test.s:1: 256 is not between -256 and 255");
    assert!(build::<M68000>("move.b a0,d0").is_err());
}

#[test]
fn code_after_odd_data_is_even_and_an_end_label_stays_with_the_data() {
    let program = build::<M68000>("text: .byte \"abc\"\nend:\nalias:\ncode: bra alias").unwrap();
    assert_eq!(["end", "alias", "code"].map(|name| program.symbols[name] - program.symbols["text"]), [3, 4, 4]);
}

#[test]
fn each_use_of_a_macro_has_its_arguments_and_its_own_local_labels() {
    let written_out = "main: ldx #3\n@a: sta (2,x)\ndex\nbne @a\nldx #';'\n@b: sta 9\ndex\nbne @b\nbeq @a";
    let with_macro = ".macro Fill count, to\nldx #\\count\n@loop: sta \\to\ndex\nbne @loop\n.endm
        main: fill 3, (2,x) ; why, not\nFILL ';', 9\nbeq main+2";
    assert_eq!(build::<Mos6502>(with_macro).unwrap().bytes, build::<Mos6502>(written_out).unwrap().bytes);
    for (text, cause) in [
        (".macro m\nm\n.endm\nm", "nest more than 64"),
        (".macro m a\nm \\a\\a\\a\n.endm\nm x", "more than 32 MB"),
        (".macro m a\n.endm\nm", "takes 1 arguments, not 0"),
        (".macro m", "no `.endm`"),
    ] {
        assert!(build::<Mos6502>(text).unwrap_err().cause.contains(cause), "{text}");
    }
}

#[test]
fn incbin_takes_a_part_of_a_file_that_is_there() {
    let include = |text| {
        let statements =
            petri_assembler::parse_with_files::<Mos6502>(&Source { name: "a", text }, &mut |name| Ok(name.into()));
        statements.map(|statements| petri_assembler::lay_out(&statements, 0).unwrap().bytes)
    };
    assert_eq!(include(".incbin \"hello\"\n.incbin \"hello\",1,2\n.incbin \"hello\",4").unwrap(), b"helloelo");
    assert_eq!(include(".incbin \"hello\",4,2").unwrap_err().to_string(), "a:1: hello has only 5 bytes");
}
