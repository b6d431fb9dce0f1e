//! What is done with any file that is taken for a program.

use std::sync::atomic::{AtomicU32, Ordering};

use petri_harness::ErrorKind;
use petri_harness::internal::{Computer, Program, Session, Setup};
use petri_session::listing::write_listing;

/// Listing and booting take far longer than parsing, so only every so many programs get that far. The first always does,
/// so that a finding can be run again on its own.
const LISTED_ONE_IN: u32 = 16;
const BOOTED_ONE_IN: u32 = 256;

static ACCEPTED: AtomicU32 = AtomicU32::new(0);

pub fn load(name: &str, file: &[u8], computer: Option<Computer>) {
    let Ok(program) = Program::parse(name.as_ref(), file.to_vec(), computer) else { return };
    let number = ACCEPTED.fetch_add(1, Ordering::Relaxed);
    if number.is_multiple_of(LISTED_ONE_IN) {
        _ = write_listing(&program, |_| Err(ErrorKind::Closed.because("the first piece is enough")));
    }
    if number.is_multiple_of(BOOTED_ONE_IN) {
        _ = Session::start(program, Setup::default()).and_then(|mut session| session.run_frame());
    }
}
