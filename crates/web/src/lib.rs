//! Pages that need nothing but themselves: the machines' module, the player in `player/`, and the games.
//!
//! This interface serves Petri's own crates, and may change in any release.

use base64::prelude::{BASE64_STANDARD, Engine};
pub use petri_web_module::Game;
use serde_json::json;

/// `make web-module` builds it.
const MODULE: &[u8] = include_bytes!("../../../roms-free/images/web-module.wasm.gz");

macro_rules! scripts {
    ($($name:literal),*) => { [$(include_str!(concat!("../player/", $name, ".js"))),*] };
}

/// Each comes after those that it imports.
const SCRIPTS: &[&str] = &scripts![
    "dom", "machine", "speaker", "store", "screen", "joystick", "keyboard", "mouse", "touch", "player", "toolbar",
    "front", "main"
];

/// A page that starts one game.
pub fn page(game: &Game) -> String {
    write(game.name(), &json!({ "isFront": false, "games": [game] }))
}

/// A page that offers some games, and opens any other.
pub fn front_page(games: &[Game]) -> String {
    write("Petri", &json!({ "isFront": true, "games": games }))
}

fn write(title: &str, contents: &serde_json::Value) -> String {
    // A page from a file cannot import, so the modules become one, in which their names must not clash.
    let lines = SCRIPTS.iter().flat_map(|script| script.lines()).filter(|line| !line.starts_with("import "));
    let script: Vec<_> = lines.map(|line| line.strip_prefix("export ").unwrap_or(line)).collect();
    format!(
        include_str!("../player/page.html"),
        title = title.replace('&', "&amp;").replace('<', "&lt;"),
        style = include_str!("../player/style.css"),
        // Nothing in a name can then end the element.
        contents = contents.to_string().replace('<', "\\u003c"),
        module = BASE64_STANDARD.encode(MODULE),
        script = script.join("\n"),
    )
}
