use std::fs;

use petri_images::{BUILT_WITH, IMAGES, committed, rustc_version};

/// Another rustc gives other code. `make test` then still runs the scenarios on what it gives.
#[test]
fn every_image_builds_and_equals_the_committed_one_if_the_same_rustc_built_it() {
    let same_rustc = fs::read_to_string(committed().join(BUILT_WITH)).unwrap() == rustc_version().unwrap();
    if !same_rustc {
        eprintln!("The images were built by another rustc, so only the assembled one is compared.");
    }
    for (name, recipe) in IMAGES {
        let is_current = recipe.build().unwrap() == fs::read(committed().join(name)).unwrap();
        let is_comparable = same_rustc || matches!(recipe, petri_images::Recipe::C64Firmware(_));
        assert!(is_current || !is_comparable, "{name} differs from its source: run `make images`");
    }
}
