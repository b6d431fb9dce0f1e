//! `link_section`

use petri_compiler::Target;

use crate::guests::{build, run};

fn placed(section: &str, name: &str, value: &str) -> String {
    format!("#[used] #[unsafe(link_section = \"{section}\")] static mut {name}: [u8; 3] = {value};")
}

#[test]
fn a_static_has_its_value_at_its_address_in_every_region() {
    let places = [
        (0x4000, 1),
        (0x5000, 0),
        (0x0340, 2),
        (0x0380, 0),
        (0xe000, 3),
        (0xd800, 4),
        (0xcfff, 5),
        (0x20, 6),
        (0xfb, 7),
    ];
    let statics =
        places.map(|(at, value)| placed(&format!(".at.{at:#x}"), &format!("S{at}"), &format!("[{value}; 3]"))).concat();
    let source = format!(
        "{statics} static mut FILLER: [u8; 30000] = [0; 30000];
        fn main() {{
            let peek = |at: usize| unsafe {{ (at as *const u8).read_volatile() }};
            let bank = |port| unsafe {{ (1 as *mut u8).write_volatile(port) }};
            unsafe {{ black_box(&raw mut FILLER).write_bytes(9, 1) }};
            for (at, _) in {places:?} {{
                let value = petri_guest::critical_section(|| {{ bank(0x34); let value = peek(at) + peek(at + 2); bank(0x36); value }});
                petri_guest::print!(\"{{value}} \");
            }}
        }}"
    );
    assert_eq!(run(&source, Target::C64).0, places.map(|(_, value)| format!("{} ", 2 * value)).concat());
}

#[test]
fn a_function_runs_at_its_address_and_a_static_in_the_zero_page() {
    let source = placed(".zeropage", "FAST", "[5, 6, 7]")
        + "#[unsafe(link_section = \".at.0xC000\")] #[inline(never)] fn far(i: u8) -> u8 { unsafe { FAST[usize::from(i) % 3] } }
        fn main() { petri_guest::println!(\"{:x} {} {}\", far as usize, (&raw const FAST) as usize <= 0x8d, far(black_box(2))) }";
    assert_eq!(run(&source, Target::C64).0, "c000 true 7\n");
    let map = build(&source, Target::C64).unwrap().map;
    assert!(map.contains("$0004       3  data      guest::FAST") && map.contains("$C000"), "{map}");
}

#[test]
fn a_bad_place_is_refused_with_the_names() {
    for (statics, message) in [
        (
            placed(".at.0x4000", "A", "[1; 3]") + &placed(".at.0x4002", "B", "[0; 3]"),
            "`guest::B` ($4002-$4004) overlaps `guest::A` ($4000-$4002)",
        ),
        (placed(".at.0x0810", "A", "[1; 3]"), "`guest::A` ($0810-$0812) overlaps the start-up code"),
        (placed(".at.0x00fe", "A", "[1; 3]"), "covers $0100"),
        (placed(".at.0xfffe", "A", "[1; 3]"), "covers $10000"),
        (placed(".at.there", "A", "[1; 3]"), "`guest::A` is to be at `there`"),
        (placed(".zeropage", "A", "[1; 200]").replace("; 3]", "; 200]"), "`guest::A` has 200 bytes"),
    ] {
        let error =
            build(&format!("{statics} fn main() {{ black_box(&raw mut A); }}"), Target::C64).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn any_other_section_is_ignored_with_a_warning() {
    for (machine, section) in [(Target::C64, ".rodata.mine"), (Target::St, ".at.0x4000")] {
        let source = placed(section, "A", "[1; 3]") + "fn main() -> u8 { unsafe { (*black_box(&raw mut A))[1] } }";
        let warnings = build(&source, machine).unwrap().warnings;
        assert!(
            warnings.len() == 1 && warnings[0].contains(section) && warnings[0].contains("guest::A"),
            "{warnings:?}"
        );
        assert_eq!(run(&source, machine).1, 1);
    }
}

#[test]
fn basics_zero_page_is_not_kept_in_a_gap_that_is_cleared() {
    let source = "#[repr(align(1024))] struct Page([u8; 3]); static mut PAGES: [Page; 1] = [Page([0; 3])];
        #[repr(align(1024))] struct Next([u8; 3]); static mut NEXT: Next = Next([0; 3]);
        fn main() { black_box((&raw mut PAGES, &raw mut NEXT)); }";
    let map = crate::guests::build(source, Target::C64).unwrap().map;
    let place = |name: &str| map.lines().position(|line| line.ends_with(name)).unwrap();
    assert!(place("BASIC's zero page") > place("PAGES").max(place("NEXT")), "{map}");
}
