use petri_patterns::{Error, Rule, Size, parse, parse_rule};

const FIELD: Size = Size { width: 320, height: 192 };
const GLIDER: [(usize, usize); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
const HIGHLIFE: Rule = Rule { born: 0b100_1000, survives: 0b1100 };

const GLIDERS: [&str; 21] = [
    "#N Glider\n#C Größe: 3\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n",
    "x=3,y=3\nbo$2bo$3o!",
    "X = 3 Y = 3 RULE = life\nBO$2BO$3O!",
    "bo$2bo$3o",
    "x = 3, y = 3\n#C after the header\nbo$2\nbo$3\no!  and text after: 7o$$\n#r B0/S\nmore",
    "x = 20, y = 20\n2$ 1\n1bo$12bo$10b3o3$!",
    "x = 3, y = 3\n.A$2.A$3A!",
    "#CXRLE Pos=-1,-1 Gen=0\n#R -1 -1\n\n  x = 3, y = 3\n\nbo$2bo$3o\n!",
    "!Name: Glider\n!\n.O\n..O\nOOO\n",
    ".*.\n..*\n***",
    "\n\n......\n..O\n! between\n...O..\n.OOO\n\n",
    "  .O. \n  ..O\t\n  OOO  ",
    " O\n  O\nOOO",
    ".o\n..o\nooo",
    "#C a comment of another format\n.O\n..O\nOOO",
    "#Life 1.05\n#D Glider\n#N\n#P -1 -1\n.*\n..*\n***\n",
    "#Life 1.05\n#P -5 7\n***\n#P -4 5\n*\n.*\n",
    "#P\n.*\n..*\n***",
    "#Life 1.06\n0 -1\n1 0\n-1 1\n0 1\n1 1\n",
    "#life 1.06\n\n 1000001\t-5\n1000002 -4\n1000000 -3\n1000001 -3\n1000002 -3\n1000002 -3\n",
    "0 -1\n1 0\n-1 1\n0 1\n+1 1",
];

fn encodings(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{FEFF}{text}");
    vec![
        text.into(),
        marked.clone().into(),
        format!("{text}\x1A").into(),
        text.chars().map(|character| character as u8).collect(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.chars().flat_map(|character| u32::from(character).to_le_bytes()).collect(),
        marked.chars().flat_map(|character| u32::from(character).to_be_bytes()).collect(),
    ]
}

fn refusal(text: &str) -> String {
    parse(text.as_bytes(), FIELD).and_then(|pattern| pattern.universe()).unwrap_err().to_string()
}

#[test]
fn a_glider_reads_the_same_in_every_form_line_ending_and_encoding() {
    for text in GLIDERS {
        for file in ["\n", "\r\n", "\r"].into_iter().flat_map(|end| encodings(&text.replace('\n', end))) {
            let pattern = parse(&file, FIELD).unwrap_or_else(|error| panic!("{text:?}: {error}"));
            assert_eq!((pattern.size, &pattern.cells[..]), (Size { width: 3, height: 3 }, &GLIDER[..]), "{text:?}");
            assert!(pattern.universe().unwrap().is_none_or(|universe| universe.rule == Rule::CONWAY));
        }
    }
}

#[test]
fn counted_row_ends_and_empty_lines_are_empty_rows() {
    for text in ["o3$o!", "O\n\n\nO\n", "#Life 1.05\n#P 0 0\n*\n.\n.\n*"] {
        assert_eq!(parse(text.as_bytes(), FIELD).unwrap().cells, [(0, 0), (0, 3)], "{text:?}");
    }
}

#[test]
fn a_rule_is_found_in_each_format() {
    let files = [
        "x = 1, y = 1, rule = B36/S23\no!",
        "rule=b36/s23,x=1,y=1\no!",
        "x = 1, y = 1, rule = 23/36\no!",
        "x = 1, y = 1, rule = S23/B36\no!",
        "x = 1, y = 1, rule = B36S23\no!",
        "x = 1, y = 1, rule = HighLife\no!",
        "#r 23/36\nx = 1, y = 1\no!",
        "#Life 1.05\n#R 23/36\n#P 0 0\n*",
    ];
    for text in files {
        assert_eq!(parse(text.as_bytes(), FIELD).unwrap().universe().unwrap().unwrap().rule, HIGHLIFE, "{text:?}");
    }
    assert_eq!(parse_rule("Conway's Life").unwrap().rule, Rule::CONWAY);
    assert_eq!(parse_rule("Day & Night"), parse_rule("B3678/S34678"));
    assert_eq!(parse_rule("/2"), parse_rule("B2/S"));
    assert_eq!(parse_rule("B3/S23:P80,24").unwrap().plane, Some(Size { width: 80, height: 24 }));
}

#[test]
fn a_rule_or_grid_that_cannot_be_run_is_named() {
    let rules = [
        ("B03/S23", "B0"),
        ("B3/S23:T40,20", "torus"),
        ("B3/S23:K40*,20", "grid"),
        ("B2/S34H", "hexagonal"),
        ("B2/S013V", "neighbourhood"),
        ("345/2/4", "states"),
        ("B2-a/S12", "eight neighbours"),
        ("B39/S23", "eight neighbours"),
        ("WireWorld", "two states"),
    ];
    for (rule, reason) in rules {
        for body in ["3o!", ".ABC!"] {
            let message = refusal(&format!("#C\nx = 3, y = 1, rule = {rule}\n{body}"));
            assert!(message.starts_with("line 2") && message.contains(rule) && message.contains(reason), "{message}");
        }
    }
}

#[test]
fn what_does_not_fit_is_refused_with_both_sizes() {
    let files = [
        ("x = 1000000000, y = 1000000000\no!", "1000000000 x 1000000000"),
        ("x = 3, y = 3\n1000000000o!", "1000000000 x 1"),
        ("o192$o!", "1 x 193"),
        ("#Life 1.06\n-2000000000 0\n2000000000 1", "4000000001 x 2"),
    ];
    for (text, size) in files {
        assert_eq!(refusal(text), format!("the pattern is {size} cells, and the field is only 320 x 192"));
    }
    assert_eq!(parse(b"320o191$o!", FIELD).unwrap().size, FIELD);
}

#[test]
fn damage_is_reported_with_its_line() {
    assert_eq!(refusal("x = 3, y = 3\nbo$\n2b?$3o!"), "line 3: '?' has no meaning in a pattern");
    assert_eq!(refusal("x = 3, y = 3\nbo$2"), "line 2: the file ends in the middle of a run");
    assert_eq!(refusal("x = -3, y = 3\no!"), "line 1: the header's x is not a number of cells");
    assert_eq!(refusal("#Life 1.06\n1 2\n3"), "line 3: expected a cell's column and row");
    assert!(refusal(".O\n.Q").starts_with("line 2: 'Q'"));
    assert!(refusal("[M2] (golly 2.0)\n").contains("Macrocell"));
    assert_eq!(parse(b"\n#C nothing\n", FIELD), Err(Error::Empty));
    assert_eq!(parse(&vec![b'o'; 17 << 20], FIELD), Err(Error::FileTooLarge));
}

#[test]
fn mangled_files_never_give_cells_outside_the_field() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let mut file = random.choice(GLIDERS).unwrap().as_bytes().to_vec();
        for _ in 0..random.usize(1..4) {
            let insertion = ["9", "99999999999999999999", "-", "=", "$", "\n", "#P ", "é", ":", ",", "\0"];
            let place = random.usize(..file.len());
            file.splice(place..place + random.usize(..2), random.choice(insertion).unwrap().bytes());
        }
        if let Ok(pattern) = parse(&file, FIELD) {
            assert!(FIELD.holds(pattern.size));
            assert!(pattern.cells.iter().all(|&(x, y)| x < pattern.size.width && y < pattern.size.height));
            drop(pattern.universe());
        }
    }
}
