//! Any file as a GEMDOS program: loaded, disassembled, and run for a frame with no drive.

#![no_main]

use petri_machine::{Inspect, Machine};
use petri_st::{Options, St};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    if let Ok(mut st) = St::with_program(file, &Options::default()) {
        _ = st.run_frame();
        st.recent_instructions().into_iter().for_each(|address| assert!(st.disassemble(address).length > 0));
    }
});
