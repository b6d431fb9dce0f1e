//! `petri web` and `--save-html`: programs as pages.

use std::path::Path;

use petri_harness::internal::write;
use petri_session::{Result, Session};
use petri_web::{Game, front_page, page};

use crate::games;

/// The page of a program that has been started as for a headless run.
pub fn page_of(session: &Session) -> Result<String> {
    Game::of(session).map(|game| page(&game))
}

/// Writes the page with the built-in games.
pub fn write_front_page(path: &Path) -> Result<()> {
    write(path, front_page(&games::all_for_web()?).as_bytes())
}
