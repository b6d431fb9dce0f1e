//! Outcomes as JUnit XML, which most CI systems show.

use super::escape_markup;
use crate::ErrorKind;
use crate::suite::outcome::Outcome;

/// JUnit tells a failed check from a test that could not be run.
fn element(outcome: &Outcome) -> Option<&'static str> {
    let could_not_run = outcome.errors().any(|error| error.kind() == ErrorKind::Input);
    (!outcome.passed()).then_some(if could_not_run { "error" } else { "failure" })
}

fn test_case(outcome: &Outcome) -> String {
    let (name, seconds) = (escape_markup(&outcome.name()), outcome.time.as_secs_f64());
    let start = format!(r#"    <testcase classname="petri" name="{name}" file="{name}" time="{seconds:.3}""#);
    let Some(element) = element(outcome) else { return start + "/>\n" };
    let details = outcome.errors().map(ToString::to_string).collect::<Vec<_>>().join("\n");
    let (message, details) = (escape_markup(details.lines().next().unwrap_or_default()), escape_markup(&details));
    format!("{start}>\n      <{element} message=\"{message}\">{details}</{element}>\n    </testcase>\n")
}

pub fn junit_report(outcomes: &[Outcome]) -> String {
    let count = |kind| outcomes.iter().filter(|outcome| element(outcome) == Some(kind)).count();
    let totals = format!(
        r#"name="petri" tests="{}" failures="{}" errors="{}" time="{:.3}""#,
        outcomes.len(),
        count("failure"),
        count("error"),
        outcomes.iter().map(|outcome| outcome.time).sum::<std::time::Duration>().as_secs_f64(),
    );
    let cases: String = outcomes.iter().map(test_case).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
         <testsuites {totals}>\n  <testsuite {totals}>\n{cases}  </testsuite>\n</testsuites>\n"
    )
}
