//! Play, written down as a script that replays to the same frames.

use std::fmt;

use petri_machine::{Button, Input, Joystick};

use crate::{Action, keys};

/// The most frames that one command may wait: over three hours of either machine's time.
pub const MAX_WAIT: u64 = 1_000_000;

/// Actions, each with the count of frames that were complete.
#[derive(Clone, Debug, Default)]
pub struct Recording(Vec<(u64, Action)>);

impl Recording {
    pub fn add(&mut self, frames: u64, action: Action) {
        self.0.push((frames, action));
    }

    /// Keeps only the first actions.
    pub fn truncate(&mut self, actions: usize) {
        self.0.truncate(actions);
    }

    /// The script of a run that lasted some frames.
    pub fn script(&self, title: &str, frames: u64) -> String {
        let (mut text, mut now) = (format!("# Recorded from {}\n", title.replace(char::is_control, " ")), 0);
        for (frames, action) in self.0.iter().map(|&(frames, action)| (frames, Some(action))).chain([(frames, None)]) {
            while now < frames {
                let wait = (frames - now).min(MAX_WAIT);
                text += &format!("wait {wait}\n");
                now += wait;
            }
            text.extend(action.map(|action| format!("{action}\n")));
        }
        text
    }
}

/// As a line of a script.
impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let verb = |down: bool| if down { "press" } else { "release" };
        let switches = |Joystick { up, down, left, right, fire }| {
            let all = [(up, "up"), (down, "down"), (left, "left"), (right, "right"), (fire, "fire")];
            let closed: Vec<_> = all.into_iter().filter_map(|(closed, name)| closed.then_some(name)).collect();
            if closed.is_empty() { "none".to_owned() } else { closed.join(" ") }
        };
        match *self {
            Self::Input(Input::Key { key, down }) => write!(f, "{} {}", verb(down), keys::name(key)),
            Self::Input(Input::MouseButton { button: Button::Left, down }) => write!(f, "{} mouse-left", verb(down)),
            Self::Input(Input::MouseButton { button: Button::Right, down }) => write!(f, "{} mouse-right", verb(down)),
            Self::Input(Input::MouseMove { dx, dy }) => write!(f, "nudge {dx} {dy}"),
            Self::Input(Input::Joystick(position)) => write!(f, "joy {}", switches(position)),
            Self::Input(Input::SecondJoystick(position)) => write!(f, "otherjoy {}", switches(position)),
            Self::Input(other) => write!(f, "# {other:?}"),
            Self::Point(x, y) => write!(f, "point {x} {y}"),
            Self::Leave => f.write_str("leave"),
            Self::Reset => f.write_str("reset"),
        }
    }
}
