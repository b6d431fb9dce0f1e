//! Failures as one HTML file that needs no other.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::escape_markup;
use crate::player::Failure;
use crate::player::golden::{Evidence, Illustration};
use crate::suite::outcome::Outcome;

const PAGE: &str = include_str!("page.html");

fn image(png: &[u8], title: &str) -> String {
    let data = STANDARD.encode(png);
    format!(r#"<img class="{title}" alt="{title}" src="data:image/png;base64,{data}">"#)
}

fn figure(png: &[u8], title: &str) -> String {
    format!("<figure><figcaption>{title}</figcaption>{}</figure>\n", image(png, title))
}

fn player(wav: &[u8], spectrogram: &[u8], title: &str) -> String {
    let (picture, data) = (image(spectrogram, title), STANDARD.encode(wav));
    let audio = format!(r#"<audio controls aria-label="{title}" src="data:audio/wav;base64,{data}"></audio>"#);
    format!("<figure class=\"sound\"><figcaption>{title}: 40 Hz to 16 kHz</figcaption>{picture}{audio}</figure>\n")
}

fn exhibits(Evidence { actual, expected, illustration, .. }: &Evidence) -> String {
    match (expected, illustration) {
        (Some(expected), Illustration::Difference(Some(difference))) => pictures(expected, actual, difference),
        (_, Illustration::Difference(_)) => figure(actual, "actual"),
        (Some(expected), Illustration::Spectrograms(ours, Some(golden))) => {
            player(expected, golden, "expected") + &player(actual, ours, "actual")
        }
        (_, Illustration::Spectrograms(ours, _)) => player(actual, ours, "actual"),
    }
}

fn pictures(expected: &[u8], actual: &[u8], difference: &[u8]) -> String {
    format!(
        "<div class=\"side-by-side\">\n{}{}{}</div>\n\
         <figure class=\"slider\"><figcaption>expected on the left, actual on the right</figcaption>\
         <div class=\"stack\">{}{}</div>\
         <input type=\"range\" min=\"0\" max=\"100\" step=\"0.1\" value=\"50\" aria-label=\"where the pictures meet\">\
         </figure>\n",
        figure(expected, "expected"),
        figure(actual, "actual"),
        figure(difference, "difference"),
        image(expected, "expected"),
        image(actual, "actual"),
    )
}

fn failure(failure: &Failure) -> String {
    let exhibits = failure.evidence.as_ref().map(exhibits).unwrap_or_default();
    format!("<pre>{}</pre>\n{exhibits}", escape_markup(&failure.error.to_string()))
}

pub fn html_report(outcomes: &[Outcome]) -> String {
    let failed: Vec<_> = outcomes.iter().filter(|outcome| !outcome.passed()).collect();
    let section = |outcome: &&Outcome| {
        let failures: String = outcome.failures.iter().map(failure).collect();
        format!("<section>\n<h2>{}</h2>\n{failures}</section>\n", escape_markup(&outcome.name()))
    };
    let heading = format!("<h1>{} passed, {} failed</h1>\n", outcomes.len() - failed.len(), failed.len());
    PAGE.replacen("<!-- results -->", &(heading + &failed.iter().map(section).collect::<String>()), 1)
}
