//! Programs that the user brings: `EMUTOS` names an EmuTOS image, and `HATARI_SOURCE` a checkout of Hatari.

use std::fs;
use std::path::{Path, PathBuf};

use petri_machine::{Input, Machine, Stop};
use petri_st::{Options, St};

use crate::common::finish;

fn given(name: &str) -> PathBuf {
    std::env::var_os(name).filter(|path| !path.is_empty()).unwrap_or_else(|| panic!("set {name}")).into()
}

fn run_hatari_test(name: &str, drive: &Path) -> String {
    let file = fs::read(given("HATARI_SOURCE").join("tests").join(name)).unwrap();
    let (stop, output) = finish(&mut St::with_program(&file, &Options::with_drive(drive)).unwrap(), 5000);
    assert_eq!(stop, Stop::Exit(0), "{output}");
    output
}

#[test]
fn hataris_cpu_and_gemdos_tests_pass() {
    for name in ["cpu/int_test.tos", "gemdos/gmdostst.tos"] {
        let output = run_hatari_test(name, tempfile::tempdir().unwrap().path());
        println!("{name}: {} tests", output.lines().count());
        assert!(!output.is_empty() && output.lines().all(|line| line.ends_with("OK")), "{output}");
    }
}

#[test]
fn the_bus_error_maps_are_those_of_a_real_st() {
    let ranges = |path: PathBuf| -> Vec<String> {
        fs::read_to_string(path).unwrap().lines().filter(|line| line.starts_with('$')).map(Into::into).collect()
    };
    for width in ["b", "w"] {
        let drive = tempfile::tempdir().unwrap();
        run_hatari_test(&format!("buserror/buserr_{width}.prg"), drive.path());
        let real = ranges(given("HATARI_SOURCE").join(format!("tests/buserror/results/st_{width}.txt")));
        assert!(!real.is_empty());
        assert_eq!(ranges(drive.path().join(format!("BUSERR_{}.TXT", width.to_uppercase()))), real);
    }
}

#[test]
fn emutos_boots_to_a_desktop_whose_menus_open() {
    let mut st = St::with_tos(&fs::read(given("EMUTOS")).unwrap()).unwrap();
    let mut black_under_menu = |frames| {
        (0..frames).for_each(|_| st.run_frame().unwrap());
        let black = (20..120).filter(|&x| st.frame().pixel(x, 20) == 1).count();
        st.input(Input::MouseMove { dx: -290, dy: -195 });
        black
    };
    // The desktop is half black, and the top of a menu white.
    assert_eq!([black_under_menu(1500), black_under_menu(50)], [50, 0]);
}
