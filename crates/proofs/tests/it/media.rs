//! Files on the media that we ship: through the fast loader, in a cartridge's flash, and as stored assets.

use petri_compiler::{Medium, Target};
use petri_machine::Machine;
use petri_proofs::{boot, checkout, finish, ship};

use crate::guests::build_for;

type Files<'a> = [(&'a str, &'a [u8])];

fn start(items: &str, sources: &Files, added: &Files, medium: Medium) -> Box<dyn Machine> {
    let program = build_for(items, sources, Target::C64, medium).unwrap_or_else(|error| panic!("{error}"));
    boot(Target::C64, &ship(&program, medium, added).unwrap()).unwrap()
}

fn output(machine: Box<dyn Machine>) -> String {
    String::from_utf8(finish(machine).unwrap().output).unwrap()
}

fn noise(seed: u64, count: usize) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    std::iter::repeat_with(|| random.u8(..)).take(count).collect()
}

const SUM: &str = "use petri_guest::{fs, print}; static mut ROOM: [u8; 9000] = [0; 9000];
    fn sum(start: u16, bytes: &[u8]) -> u16 { bytes.iter().fold(start, |sum, &byte| sum.rotate_left(3) ^ u16::from(byte)) }";

fn sum(bytes: &[u8]) -> u16 {
    bytes.iter().fold(0, |sum: u16, &byte| sum.rotate_left(3) ^ u16::from(byte))
}

#[test]
fn files_are_read_whole_and_in_parts_and_saved_over() {
    let (long, short) = (noise(1, 40_000), noise(2, 508));
    let items = format!(
        "{SUM} fn main() {{
            let room = unsafe {{ &mut *&raw mut ROOM }};
            let (mut file, mut whole) = (fs::File::open(\"LONG\").unwrap(), 0);
            while let part @ [_, ..] = file.read(room).unwrap() {{
                whole = sum(whole, part);
                print!(\"{{}} \", sum(0, fs::load(\"short\", room).unwrap()));
            }}
            print!(\"{{whole}} {{:?}} \", fs::load(\"none\", room));
            fs::save(\"short\", &[5; 300]).unwrap();
            print!(\"{{}} \", sum(0, fs::load(\"short\", room).unwrap()));
            print!(\"{{}}\", sum(0, fs::load(\"long\", room).unwrap()));
        }}"
    );
    let parts = format!("{} ", sum(&short)).repeat(5);
    let expected = format!("{parts}{} Err(NotFound) {} {}", sum(&long), sum(&[5; 300]), sum(&long[..9000]));
    for medium in [Medium::Disk, Medium::Cartridge] {
        assert_eq!(output(start(&items, &[], &[("long", &long), ("short", &short)], medium)), expected, "{medium:?}");
    }
}

#[test]
fn a_cartridge_keeps_its_other_saves_while_one_fills_sector_after_sector() {
    let items = format!(
        "{SUM} fn main() {{
            let room = unsafe {{ &mut *&raw mut ROOM }};
            fs::save(\"kept\", b\"abc\").unwrap();
            for round in 0..90 {{
                let size = if round < 20 {{ 9000 }} else {{ 7 }};
                room.fill(round);
                fs::save(\"often\", &room[..size]).unwrap();
                room.fill(255);
                let read = fs::load(\"often\", room).unwrap();
                assert!(read.len() == size && read.iter().all(|&byte| byte == round));
            }}
            for name in [\"1\", \"2\", \"3\", \"4\", \"5\", \"6\", \"7\"] {{ fs::save(name, room).unwrap() }}
            print!(\"{{:?}} \", fs::save(\"8\", room));
            print!(\"{{:?}}\", fs::load(\"kept\", room));
        }}"
    );
    assert_eq!(output(start(&items, &[], &[], Medium::Cartridge)), "Err(DiskFull) Ok([97, 98, 99])");
}

/// The handler takes a tenth of each frame, as a tune would.
#[test]
fn the_fast_loader_reads_4_kb_a_second_while_a_handler_misses_no_frame() {
    let files: Vec<_> = (0..8).map(|seed| (seed.to_string(), noise(seed, 6144))).collect();
    let items = format!(
        "{SUM} static FRAMES: petri_guest::Shared<u16> = petri_guest::Shared::new(0);
        fn tick() {{ FRAMES.update(|count| count + 1); for i in 0..150_u8 {{ black_box(i); }} }}
        fn main() {{
            let (room, mut screen) = (unsafe {{ &mut *&raw mut ROOM }}, petri_guest::c64::Screen::open());
            screen.on_frame(Some(tick));
            let mut mark = |sign| {{ screen.wait_for_frame(); let count = FRAMES.get(); print!(\"{{sign}}\"); count }};
            let first = mark('<');
            for name in [\"0\", \"7\", \"1\", \"6\", \"2\", \"5\", \"3\", \"4\"] {{ fs::load(name, room).unwrap(); }}
            print!(\"{{}}.\", mark('>') - first);
            petri_guest::exit(u8::from(sum(0, &room[..6144]) == {}))
        }}",
        sum(&files[4].1)
    );
    let added: Vec<_> = files.iter().map(|(name, bytes)| (&**name, &**bytes)).collect();
    let (mut machine, mut text, mut frames) = (start(&items, &[], &added, Medium::Disk), Vec::new(), 0_u32);
    while !text.ends_with(b".") && frames < 2000 {
        let stop = machine.run_frame();
        text.extend(machine.take_events().output());
        frames += u32::from(text == b"<");
        assert!(stop.is_ok() || stop == Err(petri_machine::Stop::Exit(1)), "{stop:?}");
    }
    let counted: u32 = String::from_utf8(text).unwrap().trim_matches(['<', '>', '.']).parse().unwrap();
    // The KERNAL's way past the serial bus would be quicker than the disk turns.
    assert!((8 * 55..=8 * 75).contains(&frames) && counted == frames, "{counted} of {frames}");
}

#[test]
fn a_stored_picture_and_stored_sprites_look_as_they_do_from_memory() {
    let art = checkout("crates/compiler/templates/action/common/art");
    let ship = std::fs::read(art.join("ship.png")).unwrap();
    let mut koala = [&[0, 0x60][..], &noise(3, 500).repeat(20), &[6]].concat();
    koala[2000..3000].fill(0);
    let files = [("title.kla", &koala[..]), ("ship.png", &ship)];
    let picture = |stored: &str, picture: &str, sprites: &str, medium| {
        let items = format!(
            "use petri_guest::c64::*;
            assets! {{ static TITLE: {stored}Picture = \"title.kla\"; static SHIP: {stored}Sprites = \"ship.png\", 24 x 21; }}
            fn main() {{
                let mut screen = Screen::open();
                screen.{picture};
                screen.set_frame(0, {sprites}, 1);
                for (register, value) in [(0xd000, 99), (0xd001, 99), (0xd015, 1)] {{
                    unsafe {{ (register as *mut u8).write_volatile(value) }}
                }}
                loop {{}}
            }}"
        );
        let mut machine = start(&items, &files, &[], medium);
        (0..600).for_each(|_| machine.run_frame().unwrap());
        let picture = machine.picture();
        (0..272).flat_map(|y| (0..384).map(move |x| (x, y))).map(|(x, y)| picture.pixel(x, y)).collect::<Vec<_>>()
    };
    let expected = picture("", "show_picture(&TITLE)", "&SHIP", Medium::Cartridge);
    for medium in [Medium::Disk, Medium::Cartridge] {
        let stored = picture("Stored", "load_picture(&TITLE).unwrap()", "SHIP.load().unwrap()", medium);
        assert!(stored == expected, "{medium:?}");
    }
}
