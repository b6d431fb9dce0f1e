//! The timing probes, on Petri and on Hatari.

use petri_machine::Stop;
use petri_st::{Options, St};

use crate::common::{finish, program};
use crate::hatari;

/// The five runs of a probe, in order of their numbers: the two machines start in different phases of the E clock.
fn readings(output: &str) -> Vec<&str> {
    let mut lines: Vec<_> = output.lines().filter_map(|line| line.trim().strip_prefix("= ")).collect();
    lines.sort();
    lines
}

#[test]
fn the_probes_give_the_same_numbers_as_on_hatari() {
    let folder = tempfile::tempdir().unwrap();
    let probes: Vec<_> =
        include_str!("probes.s").split("\n;; ").skip(1).map(|text| text.split_once('\n').unwrap()).collect();
    let mut different = Vec::new();
    for &(name, body) in &probes {
        let file = program(&format!("{}\nbody:\n{body}", include_str!("probe-frame.s")));
        let path = folder.path().join("PROBE.TOS");
        std::fs::write(&path, &file).unwrap();
        let theirs = hatari::run(hatari::command(folder.path(), "mono", 100).args(["--tos", "none"]).arg(path));
        let (stop, ours) = finish(&mut St::with_program(&file, &Options::default()).unwrap(), 100);
        assert_eq!((stop, readings(&ours).len(), readings(&theirs).len()), (Stop::Exit(0), 5, 5), "{name}: {theirs}");
        if readings(&ours) != readings(&theirs) {
            println!("{name}\n  Petri  {:?}\n  Hatari {:?}", readings(&ours), readings(&theirs));
            different.push(name.to_string());
        }
    }
    println!("timing probes: {} of {} are the same as on Hatari", probes.len() - different.len(), probes.len());
    crate::assert_known_failures(different, include_str!("known-probe-failures.txt"));
}
