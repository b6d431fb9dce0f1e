//! Actions as the lines that recordings are made of.

use std::fmt;

use petri_machine::{Button, Input, Joystick};

use super::keys;
use crate::session::Action;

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
