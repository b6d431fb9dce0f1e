//! Outcomes for other programs to show.

mod github;
mod html;
mod junit;

pub use github::annotations;
pub use html::html_report;
pub use junit::junit_report;

/// Text made safe for XML and HTML, in content and in attributes.
fn escape_markup(text: &str) -> String {
    let escape = |character: char| match character {
        '&' | '<' | '>' | '"' | '\'' | '\n' | '\t' => format!("&#{};", u32::from(character)),
        // XML cannot hold these in any form.
        '\0'..='\u{1f}' | '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER.to_string(),
        _ => character.to_string(),
    };
    text.chars().map(escape).collect()
}
