//! What a script can ask about a guest, other than its picture.

use crate::script::Condition;
use crate::session::Session;
use crate::text::quoted;
use crate::{Result, describe};

const OUTPUT_BYTES_SHOWN: usize = 200;

/// Why a condition does not hold, if it does not. `mark` is the cycle that a budget counts from.
pub fn objection(condition: &Condition, session: &Session, mark: u64) -> Result<Option<String>> {
    let (machine, program) = (session.machine(), session.program());
    let unless = |holds: bool, cause: &dyn Fn() -> String| (!holds).then(cause);
    Ok(match condition {
        Condition::Text(text) => {
            // The C64's usual character set has only capitals.
            let screen = machine.screen_text().unwrap_or_default();
            let found =
                screen.contains(text) || screen.contains(&text.to_uppercase()) || session.output().contains(text);
            unless(found, &|| format!("the text {} has not appeared", quoted(text)))
        }
        Condition::Output(text) => {
            let output = session.output();
            let end = &output[output.ceil_char_boundary(output.len().saturating_sub(OUTPUT_BYTES_SHOWN))..];
            unless(output.contains(text), &|| format!("the output lacks {text:?}; it ends with {end:?}"))
        }
        Condition::Memory(place, bytes) => {
            let address = program.symbols.resolve(place)?;
            let expected: Vec<_> = bytes.iter().copied().map(Some).collect();
            let found: Vec<_> = (0..bytes.len() as u32).map(|at| machine.peek(address.saturating_add(at))).collect();
            unless(found == expected, &|| format!("memory at {place} holds {}, not {}", hex(&found), hex(&expected)))
        }
        Condition::Exit(expected) => match (session.exit_status(), *expected) {
            (None, _) => Some(format!("the guest has not exited; it is at {}", describe::place(program, machine.pc()))),
            (Some(status), Some(expected)) if status != expected => {
                Some(format!("the guest exited with status {status}, not {expected}"))
            }
            _ => None,
        },
        Condition::At(place) => unless(machine.pc() == program.symbols.resolve(place)?, &|| {
            format!("the guest is at {}, not at {place}", describe::place(program, machine.pc()))
        }),
        Condition::Cycles(budget) => {
            let spent = session.stats().cycles - mark;
            unless(spent <= *budget, &|| format!("{spent} cycles have passed, and the budget is {budget}"))
        }
        Condition::Picture(..) => None,
    })
}

fn hex(bytes: &[Option<u8>]) -> String {
    bytes
        .iter()
        .map(|byte| byte.map_or("nothing".to_owned(), |byte| format!("${byte:02X}")))
        .collect::<Vec<_>>()
        .join(" ")
}
