//! Uses every public item of commit 8688d9b, with which it compiles and passes too. It is never edited.
//!
//! Left out is what that commit calls internal: hidden items, and the libraries of the assembler and the binaries.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::path::{Path, PathBuf};

fn value<T: Clone + Debug + Eq + Send + Sync>() {}
fn plain<T: Copy + Debug + Eq + Send + Sync>() {}
fn options<T: Clone + Debug + Default + Send + Sync>() {}
fn error<T: std::error::Error + Send + Sync + 'static>() {}
fn hashed<T: Hash>() {}
fn shown<T: Display>() {}
fn ordered<T: Ord>() {}
fn sent<T: Send>() {}

/// At $C000: LDA #7, STA $D7FF.
const C64_EXIT: [u8; 7] = [0x00, 0xc0, 0xa9, 0x07, 0x8d, 0xff, 0xd7];
/// MOVE.W #7,-(SP); MOVE.W #$4C,-(SP); TRAP #1.
const ST_EXIT: [u8; 10] = [0x3f, 0x3c, 0, 7, 0x3f, 0x3c, 0, 0x4c, 0x4e, 0x41];

mod machine {
    use petri_machine::*;

    use super::*;

    /// Somebody's own machine, with only the methods that the traits had.
    struct Own(Frame);

    impl Inspect for Own {
        fn pc(&self) -> u32 { 0 }
        fn registers(&self) -> Vec<Register> { vec![Register { name: "a", value: 0u32, bytes: 1u8 }] }
        fn peek(&self, _: u32) -> Option<u8> { None }
        fn disassemble(&self, at: u32) -> Disassembly { Disassembly { text: String::new(), length: 1u32, target: Some(at) } }
        fn recent_instructions(&self) -> Vec<u32> { Vec::new() }
        fn beam(&self) -> Beam { Beam { line: 0u16, cycle: 0u16 } }
        fn chips(&self) -> Vec<(&'static str, String)> { Vec::new() }
        fn set_watches(&mut self, _: Vec<Watch>) {}
        fn take_watch_hit(&mut self) -> Option<Access> { Some(Access { address: 0u32, value: 0u32, write: true }) }
    }

    impl Machine for Own {
        fn run_frame(&mut self) -> Result<(), Stop> { Err(Stop::Exit(1u8)) }
        fn step(&mut self) -> Result<(), Stop> { Err(Stop::Crash(Crash::new("worn out".to_owned(), 2u32))) }
        fn frame(&self) -> &Frame { &self.0 }
        fn palette(&self) -> Palette { &[0u32] }
        fn input(&mut self, _: Input) {}
        fn input_pending(&self) -> bool { false }
        fn take_output(&mut self) -> Vec<u8> { Vec::new() }
        fn stats(&self) -> Stats { Stats::default() }
        fn frame_rate(&self) -> f64 { 50.0 }
    }

    #[test]
    fn the_contract() {
        let mut own: Box<dyn Machine> = Box::new(Own(Frame { width: 2usize, height: 1usize, pixels: vec![0u8, 0] }));
        assert_eq!((own.frame(), own.frame().pixel(1, 0), own.screen_text()), (&Frame::new(2, 1), 0u8, None::<String>));
        assert!(matches!(own.step(), Err(Stop::Crash(Crash { cause, pc: 2, .. })) if cause == "worn out"));
        let Stats { frames, cycles, stalled, .. } = Stats::new(5, 6, 7) + Stats::new(1, 1, 1) - Stats::new(3, 2, 1);
        assert_eq!([frames, cycles, stalled], [3u64, 5, 7]);
        assert!(Watch { addresses: 1u32..=2, reads: false, writes: true }.sees(2, true));

        use Key::*;
        let stick = Joystick { up: true, down: false, left: false, right: false, fire: true };
        let keys = [Char('a'), Function(1u8), Return, Backspace, Delete, Insert, Home, Tab, Escape, Up, Down, Left, Right];
        for key in keys.into_iter().chain([Shift, Control, Alternate, Help, Undo, Restore]) {
            own.input(Input::Key { key, down: true });
        }
        for button @ (Button::Left | Button::Right) in [Button::Left, Button::Right] {
            own.input(Input::MouseButton { button, down: true });
        }
        for input in [Input::MouseMove { dx: 1i32, dy: 1i32 }, Input::Joystick(stick), Input::SecondJoystick(Joystick::default())] {
            own.input(input);
        }
        _ = [plain::<Register>, plain::<Beam>, plain::<Access>, plain::<Input>, plain::<Button>, plain::<Joystick>, plain::<Key>];
        _ = [plain::<Stats>, value::<Disassembly>, value::<Watch>, value::<Frame>, value::<Stop>, value::<Crash>];
        _ = [value::<Executable>, value::<Segment>, ordered::<Beam>, hashed::<Frame>, hashed::<Key>];
    }
}

#[test]
fn the_c64() {
    use petri_c64::*;
    use petri_machine::{Executable, Key, Machine, Palette, Segment, Stop};

    let program = Program::parse(&C64_EXIT).unwrap();
    let segments: Vec<Segment> = program.segments();
    assert_eq!((program.has_sys_line(), program.entry(), segments[0].address), (false, Some(0xc000u16), 0xc000u32));
    let linked = Program::from_executable(&Executable { entry: 0xc000, segments }).unwrap();
    let mut setup = Options::default();
    (setup.standard, setup.cia, setup.roms) = (Standard::Ntsc, CiaBatch::Week4485, Roms::default());
    setup.roms.set_characters(vec![0; 4096]).unwrap();
    let mut c64 = C64::new(Some(&linked), &setup).unwrap();
    assert_eq!((c64.run_frame(), c64.has_just_returned()), (Err(Stop::Exit(7)), false));
    assert_eq!((Standard::default(), CiaBatch::default()), (Standard::Pal, CiaBatch::Common));
    assert_eq!((disassemble(0u16, [0x4c, 0x34, 0x12]).target, has_key(Key::Restore)), (Some(0x1234), true));
    assert_eq!([COLODORE, PEPTO].map(|palette: Palette| palette.len()), [16, 16]);
    assert_eq!(Program::parse(&[1]).err(), Some(LoadError::TooShort(1usize)));
    assert!(matches!(setup.roms.set_basic(vec![0]), Err(LoadError::RomSize { expected: 8192, found: 1, .. })));
    assert!(setup.roms.set_kernal(vec![0]).is_err());
    _ = [
        LoadError::TooLong { address: 0u32, length: 0u64 },
        LoadError::NeedsBasic,
        LoadError::EntryMissing { entry: 0u16, last: 0u16 },
        LoadError::LineCutShort,
        LoadError::DamagedCartridge { cause: "", offset: 0usize },
        LoadError::UnsupportedCartridge { number: 0u16, name: "" },
        LoadError::RomSize { rom: "", expected: 0usize, found: 0usize },
        LoadError::NoPrompt(0u64),
    ];
    _ = [options::<Options>, options::<Roms>, plain::<Standard>, plain::<CiaBatch>, value::<LoadError>, error::<LoadError>];
    _ = (format!("{:?}", program.clone()), sent::<C64>);
}

#[test]
fn the_st() {
    use petri_machine::{Executable, Key, Machine, Segment, Stop};
    use petri_st::*;

    let (file, folder) = ([&[0x60, 0x1a, 0, 0, 0, 10][..], &[0; 22], &ST_EXIT, &[0; 4]].concat(), tempfile::tempdir().unwrap());
    let mut setup = Options::with_drive(folder.path());
    assert_eq!(setup.drive, Some(PathBuf::from(folder.path())));
    (setup.command_line, setup.clock) = ("words".to_owned(), Some(std::time::SystemTime::now()));
    let Segment { address, bytes, zeroed } = text_of(&file).unwrap();
    assert_eq!((is_program(&file), &bytes[..], zeroed), (true, &ST_EXIT[..], 0u32));
    let linked = Executable { entry: address, segments: vec![Segment { address, bytes, zeroed }] };
    for st in [St::with_program(&file, &setup), St::with_executable(&linked, &Options::default())] {
        assert_eq!(st.unwrap().run_frame(), Err(Stop::Exit(7)));
    }
    assert_eq!((disassemble(&ST_EXIT, 0u32).length, has_key(Key::Undo)), (4, true));
    assert_eq!(St::with_tos(&[0; 3]).err(), Some(LoadError::RomSize(3usize)));
    _ = [
        LoadError::NotAProgram,
        LoadError::Truncated { part: "", end: 0u64, length: 0usize },
        LoadError::NoCode,
        LoadError::BadRelocation { place: 0usize, offset: 0usize },
        LoadError::TooLarge { needed: 0u64, free: 0u32 },
        LoadError::Misplaced { address: 0u32, start: 0u32, end: 0u32 },
        LoadError::BadEntry(0u32),
        LoadError::LongCommandLine { length: 0usize, limit: 0usize },
        LoadError::RomHeader,
        LoadError::Firmware,
    ];
    _ = [options::<Options>, value::<LoadError>, error::<LoadError>, sent::<St>];
}

#[test]
fn the_harness() -> petri_harness::Result<()> {
    use petri_harness::*;

    // At $C000: JMP $C000.
    let mut guest = Guest::boot_bytes(&[0x00, 0xc0, 0x4c, 0x00, 0xc0])?;
    guest.wait(2u32)?;
    let (frame, stats): (&Frame, Stats) = (guest.frame(), guest.stats());
    assert_eq!((frame.width, stats.frames, guest.peek(0xc000u32)), (384, 2, Some(0x4cu8)));
    guest.settle()?;
    guest.key("shift+a")?;
    guest.type_text("a")?;
    guest.play("expect memory $c000 $4c")?;
    assert_eq!((guest.output(), guest.exit_status()), (String::new(), None::<u8>));
    _ = Guest::click as fn(&mut Guest, u16, u16) -> Result<()>;
    _ = |guest: &mut Guest| -> Result<()> { guest.expect("golden.png").and(guest.expect(Path::new("golden.png"))) };
    let missing: Error = Guest::boot("no such program.prg").err().unwrap();
    assert_eq!(missing.kind(), ErrorKind::Input);
    let kinds = [ErrorKind::Closed, ErrorKind::Mismatch, ErrorKind::Input, ErrorKind::Guest, ErrorKind::Interrupted];
    assert_eq!(kinds.map(ErrorKind::status), [0u8, 1, 2, 3, 130]);
    _ = [value::<Error>, error::<Error>, plain::<ErrorKind>];
    Ok(())
}

#[test]
fn the_compiler() {
    use petri_compiler::*;

    let mut setup = Options::new(Target::C64);
    (setup.opt_level, setup.overflow_checks, setup.rom) = (Some("s".to_owned()), Some(true), Some(Rom::new(1u32, 2u32..3)));
    let Rom { origin, ram, .. } = setup.rom.clone().unwrap();
    assert_eq!((origin, ram, setup.machine, setup.verify, Options::verified(Target::St).verify), (1, 2..3, Target::C64, false, true));
    let names = [Target::default(), Target::C64].map(|target @ (Target::St | Target::C64)| format!("{target} {}", target.triple()));
    assert_eq!(names, ["st m68k-unknown-none-elf", "c64 avr-none"]);
    _ = new_project as fn(&Path, Target) -> Result<(), Error>;
    _ = build as fn(&Path, &Options) -> Result<Program, Error>;
    _ = |program: Program| -> (Vec<u8>, Vec<u8>, String, String, Vec<Item>) {
        let Program { prg, elf, assembly, ir, items, .. } = program.clone();
        (prg, elf, assembly, ir, items)
    };
    _ = |Item { name, address, size, is_code, .. }: Item| -> (String, u32, u32, bool) { (name, address, size, is_code) };
    let (path, text, cause) = (PathBuf::new, String::new, || std::io::Error::other(""));
    _ = [
        Error::Io { path: path(), cause: cause() },
        Error::Source { path: path(), cause: text() },
        Error::Toolchain { tool: text(), cause: cause() },
        Error::RustSrcMissing { version: text(), folder: path() },
        Error::Rustc { tool: "", path: path() },
        Error::StdUsed { path: path() },
        Error::NoEntry,
        Error::Unsupported { item: text(), construct: text() },
        Error::Undefined { name: text(), user: text() },
        Error::TooLarge { machine: Target::St, needed: 0u64, available: 0u32, items: Vec::<Item>::new() },
        Error::Internal(text()),
    ];
    _ = |error: Error| if let Error::Assembly(inner) = error { (inner.place, inner.cause) } else { (text(), text()) };
    _ = [options::<Options>, plain::<Target>, hashed::<Target>, shown::<Target>, value::<Item>, error::<Error>];
}

#[test]
fn the_games_and_their_patterns() {
    use petri_games::{Computer, Killer, Life, Line, Run};
    use petri_patterns::*;

    fn arguments<T: clap::Args>() {}
    let (run, field) = (Run { headless: true, scripted: false }, Size { width: 9usize, height: 9usize });
    let life = [Computer::St, Computer::C64].map(|it @ (Computer::St | Computer::C64)| Life::default().program(it, run));
    let programs = [Killer::default().program(run), Line::default().program(Run::default())].into_iter().chain(life);
    let starts: Vec<u8> = programs.map(|program: Result<Vec<u8>, petri_games::Error>| program.unwrap()[0]).collect();
    assert_eq!(starts, [0x60, 0x01, 0x60, 0x01]);

    let pattern: Pattern = parse(b"x = 2, y = 1, rule = B3/S23\n2o!", field).unwrap();
    assert_eq!((pattern.size, &pattern.cells[..]), (Size { width: 2, height: 1 }, &[(0usize, 0usize), (1, 0)][..]));
    assert!(matches!(pattern.universe(), Ok(Some(Universe { rule: Rule::CONWAY, plane: None, .. }))));
    assert_eq!((parse(b"", field), FILE_LIMIT), (Err(Error::Empty), 16usize << 20));
    let cause: RuleError = parse_rule("nonsense").unwrap_err();
    _ = [
        Error::FileTooLarge,
        Error::OtherFormat(""),
        Error::Syntax { line: 0usize, cause: String::new() },
        Error::Rule { line: 0usize, cause },
        Error::TooLarge { width: 0u64, height: 0u64, field },
    ];
    _ = [
        petri_games::Error::Unreadable { path: PathBuf::new(), cause: std::io::Error::other("") },
        petri_games::Error::Pattern { path: PathBuf::new(), cause: Error::Empty },
        petri_games::Error::Plane { place: String::new(), width: 0usize, height: 0usize, fields: String::new() },
        petri_games::Error::NoSettings,
    ];
    _ = [arguments::<Killer>, arguments::<Line>, arguments::<Life>, options::<Killer>, options::<Line>, options::<Life>];
    _ = [options::<Run>, plain::<Computer>, error::<petri_games::Error>, value::<Pattern>, plain::<Universe>];
    _ = [value::<Error>, error::<Error>, value::<RuleError>, error::<RuleError>];
}

mod automata {
    use petri_automata::random::{ClassicRandom, Random};
    use petri_automata::settings::{HEADER_BYTES, Session, TAG_BYTES, Tag};
    use petri_automata::{Word, decimal};

    use super::plain;

    const SESSION: Session = Session { seed: 1u32, stir: true, generations: None::<u32>, exit: false };

    #[test]
    fn what_the_games_share() {
        let mut random = Random::new(1u32).clone();
        random.stir(2u32);
        let _: (u32, u16, u8) = (random.bits(), random.word(), random.byte());
        assert_eq!((random.below(1u16), ClassicRandom::new(1u32).below(1u16)), (0u16, 0u16));
        assert_eq!((<u8 as Word>::CELLS, <u32 as Word>::EMPTY, u8::low_bits(0x1ff)), (8usize, 0, 0xff));
        assert_eq!((decimal::<3>(123u32), Session::DEFAULT), (*b"123", SESSION));
        assert_eq!((size_of::<Tag>(), TAG_BYTES, HEADER_BYTES), (12, 12, 21));
    }

    #[test]
    fn killer() {
        use petri_automata::killer::scores::*;
        use petri_automata::killer::*;

        let (square, random) = (Square { column: 9i8, row: 9i8 }, &mut Random::new(1));
        assert!(square == Square::new(9, 9) && square.is_on_board() && MIDDLE.contains(&square.row));
        assert_eq!(KILLER_START, Square::new(SIDE - 1, SIDE - 1));
        let mut squares: Squares = square.knight_moves().collect();
        squares.insert(square);
        assert!(squares.contains(square) && !squares.escapes() && squares.inside().len() == 9u16);
        squares.remove(square);
        squares.for_each(|other: Square| assert_ne!(other, square));
        assert!(squares.without(&squares).is_empty() && squares.differences(&squares) == Squares::NONE);
        assert_eq!((Rule::new([1u8, 3, 2, 8]), Rule::CONWAY.limits()), (Some(Rule::KILLER), [2u8, 3, 3, 3]));

        let mut game = Game::new(Rule::KILLER, random_cells(random));
        let Game { rule, cells, killer, generation, score, chain, outcome } = game;
        assert_eq!((cells.len(), killer, [generation, score, chain]), (START_CELLS.into(), KILLER_START, [generation, 0u16, 0]));
        assert!(!matches!(outcome, Some(Outcome::Won | Outcome::Lost)));
        let mut adviser = Adviser::default();
        let (hint, _, _): (Option<Square>, bool, Squares) = (adviser.hint(&game), adviser.sees_win(), game.next_generation());
        assert!(matches!(game.jump(hint.unwrap()), Some(Landing::Kill | Landing::Empty)));
        game.grow();
        let to = game.moves().next().unwrap();
        let _: bool = game.play(to);
        let block: [u8; Settings::BYTES] = Settings { session: SESSION, rule, cells: Squares::NONE }.encode();
        assert!(block.starts_with(&Settings::TAG) && Settings::decode(&block) == Settings::DEFAULT);

        let (mut table, entry) = (Table::default(), Entry { name: [b'A'; NAME_LENGTH], score: 5u16, generations: 2u16 });
        assert_eq!((table.place_for(5, 2), table.insert(entry), PLACES), (Some(0usize), Some(0usize), 10usize));
        let file: [u8; FILE_BYTES] = table.encode();
        assert_eq!(Table::decode(&file).unwrap().entries(), [entry]);
        let (Unreadable::Damaged | Unreadable::NewerVersion) = Table::decode(b"x").unwrap_err();
        _ = [plain::<Square>, plain::<Squares>, plain::<Rule>, plain::<Outcome>, plain::<Landing>, plain::<Game>];
        _ = [plain::<Settings>, plain::<Entry>, plain::<Table>, plain::<Unreadable>, plain::<Session>];
    }

    #[test]
    fn line() {
        use petri_automata::line::*;

        let (mut row, random) = (Row([0u8; ROW_BYTES]), &mut Random::new(1));
        assert_eq!((row, Row::centred(&[2u8, 0, 3, 1, 2])), (Row::EMPTY, Row::DEFAULT));
        row.set(CELLS - 1, 3u8);
        assert_eq!((row.get(CELLS - 1), Rule::DEFAULT.digits()), (3u8, *b"0213201323"));
        let ([first, ..], start): ([Rule; 12], _) = (Rule::GALLERY, Row::random(random));
        let automaton = Automaton::new(Rule::random(random, &start, true), true);
        assert!(automaton.is_lively(start));
        Automaton::new(Rule([0u8; 10]), false).step(&mut row.0);
        assert_eq!(row, Row::EMPTY);
        let settings = Settings { session: SESSION, rule: Some(first), start: Some(start), wrap: true, colours: [0u8, 1, 2, 3] };
        let block: [u8; Settings::BYTES] = settings.encode();
        assert!(block.starts_with(&Settings::TAG) && Settings::decode(&block) == settings && settings != Settings::DEFAULT);
        _ = [plain::<Rule>, plain::<Row>, plain::<Settings>];
    }

    #[test]
    fn life() {
        use petri_automata::life::*;

        let (size, mut spelling) = (Size { width: 16usize, height: 8usize }, Vec::new());
        Rule::of(&[3u8], &[2u8, 3]).spell(|letter: u8| spelling.push(letter));
        assert_eq!((&spelling[..], Rule { born: 8u16, survives: 12u16 }), (&b"B3/S23"[..], Rule::CONWAY));
        assert_eq!((size.holds(size), size.margins(size)), (true, (0usize, 0usize)));
        let mut field = Field::<u8, 5, 24>::new(size);
        field.scatter(&mut Random::new(1));
        field.scatter_classic(&mut ClassicRandom::new(1));
        field.resize(size);
        field.clear();
        (1..4).for_each(|x| field.set(x, 2, true));
        field.step(Rule::CONWAY);
        assert_eq!((field.size(), field.get(2, 1), field.population()), (size, true, 3u16));
        assert_eq!(field.row_bytes(1).map(u8::count_ones).sum::<u32>(), 1);
        field.strips().for_each(|Strip { x, y, before, now }| _ = (x + y, before == now));
        field.forget();
        let Views { text, pixels } = Views::ST;
        assert_eq!([View::Text, View::Pixels].map(|view @ (View::Text | View::Pixels)| Views::ST.size(view)), [text, pixels]);
        let settings = Settings { session: SESSION, rule: Rule::CONWAY, view: View::Text, classic_random: true, print: true, pattern: None::<Size> };
        let block: [u8; Settings::block_bytes(Views::C64)] = settings.encode();
        assert!(block.starts_with(&Settings::TAG) && settings != Settings::DEFAULT);
        assert_eq!(Settings::decode(block[..Settings::BYTES].try_into().unwrap()), settings);
        _ = [plain::<Rule>, plain::<Size>, plain::<View>, plain::<Settings>];
    }
}
