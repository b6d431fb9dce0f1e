//! Failures as GitHub Actions annotations, which appear at the script's line in a pull request.

use crate::suite::outcome::{Outcome, portable};

fn escape(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

pub fn annotations(outcomes: &[Outcome]) -> String {
    // GitHub wants paths from the top of the repository.
    let workspace = std::env::var_os("GITHUB_WORKSPACE");
    let annotate = |outcome: &Outcome| {
        let absolute = std::path::absolute(&outcome.path).unwrap_or_default();
        let path = workspace.as_ref().and_then(|top| absolute.strip_prefix(top).ok()).unwrap_or(&outcome.path);
        let file = escape(&portable(path)).replace(':', "%3A").replace(',', "%2C");
        let lines = outcome.errors().map(|error| {
            let (line, cause) = error.line_and_cause();
            format!("::error file={file},line={},title=petri test::{}\n", line.unwrap_or(1), escape(cause))
        });
        lines.collect::<String>()
    };
    outcomes.iter().map(annotate).collect()
}
