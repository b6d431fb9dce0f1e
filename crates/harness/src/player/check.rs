//! The mistakes in a script that show only beside its program.

use petri_machine::{Input, Key};

use crate::script::{Command, Condition, keys};
use crate::session::{Action, Session};
use crate::text::quoted;
use crate::{ErrorKind, Result};
use petri_machine::Computer;

/// Refuses what this machine and program cannot do, before any time is spent.
pub fn check(command: &Command, session: &Session) -> Result<()> {
    let (computer, frame) = (session.program().computer(), session.machine().frame());
    let refuse = |cause: String| Err(ErrorKind::Input.because(cause));
    let outside = |what: String| refuse(format!("{what} is outside the {} x {} frame", frame.width, frame.height));
    let check_key = |key: Key| match crate::computer::has_key(computer, key) {
        true => Ok(()),
        false => refuse(format!("the {} has no key {}", computer.name(), quoted(&keys::name(key)))),
    };
    match command {
        Command::Move(..) | Command::Click(..) | Command::Button { .. } | Command::Act(Action::Point(..))
            if computer == Computer::C64 =>
        {
            refuse("the C64 has no mouse".to_owned())
        }
        &Command::Move(x, y) | &Command::Click(x, y) | &Command::Act(Action::Point(x, y))
            if x as usize >= frame.width || y as usize >= frame.height =>
        {
            outside(format!("({x}, {y})"))
        }
        Command::Keys(chords) => chords.iter().flatten().copied().try_for_each(check_key),
        Command::Act(Action::Input(Input::Key { key, .. })) => check_key(*key),
        Command::Expect(condition) | Command::Await { condition, .. } => match condition {
            Condition::Picture(_, view) => {
                match view.region.iter().chain(&view.masks).find(|area| !area.fits(frame.width, frame.height)) {
                    Some(area) => outside(format!("part of {} {} {} {}", area.x, area.y, area.width, area.height)),
                    None => Ok(()),
                }
            }
            Condition::Memory(place, _) | Condition::At(place) => session.program().symbols.resolve(place).map(drop),
            _ => Ok(()),
        },
        _ => Ok(()),
    }
}
