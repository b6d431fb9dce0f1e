//! Play, written down as a script that replays to the same frames.

use std::io::Write;
use std::path::{Path, PathBuf};

use crate::files::Draft;
use crate::script::MAX_WAIT;
use crate::session::{Action, Audience};
use crate::{Error, Result};

pub struct Recorder {
    path: PathBuf,
    file: Draft,
    text: String,
    frame: u64,
}

impl Recorder {
    /// Fails at once if the file cannot be written, before anyone has played for nothing.
    pub fn create(path: &Path, title: &str) -> Result<Self> {
        let text = format!("# Recorded from {}\n", title.replace(char::is_control, " "));
        Ok(Self { path: path.to_owned(), file: Draft::create(path)?, text, frame: 0 })
    }

    fn wait_until(&mut self, frame: u64) {
        while self.frame < frame {
            let frames = (frame - self.frame).min(MAX_WAIT);
            self.text += &format!("wait {frames}\n");
            self.frame += frames;
        }
    }
}

impl Audience for Recorder {
    fn witness(&mut self, frames: u64, action: Action) {
        self.wait_until(frames);
        self.text += &format!("{action}\n");
    }

    fn leave(mut self: Box<Self>, frames: u64) -> Result<()> {
        self.wait_until(frames);
        self.file.write_all(self.text.as_bytes()).map_err(|error| Error::cannot_write(&self.path, error))?;
        self.file.commit()
    }
}

#[cfg(test)]
mod tests {
    use petri_machine::{Button, Input, Joystick, Key};

    use super::*;
    use crate::script::{Command, Script};

    #[test]
    fn every_action_reads_back_as_itself_in_its_own_frame() {
        let named = [Key::Return, Key::Escape, Key::Left, Key::Alternate, Key::Function(10), Key::Restore];
        let keys = (' '..='~').chain(['£', 'π']).map(Key::Char).chain(named);
        let inputs = keys.flat_map(|key| [true, false].map(|down| Input::Key { key, down })).chain([
            Input::MouseButton { button: Button::Left, down: true },
            Input::MouseButton { button: Button::Right, down: false },
            Input::MouseMove { dx: -3, dy: 4 },
            Input::Joystick(Joystick { up: true, fire: true, ..Joystick::default() }),
            Input::SecondJoystick(Joystick::default()),
        ]);
        let actions: Vec<_> =
            inputs.map(Action::Input).chain([Action::Point(1, 2), Action::Leave, Action::Reset]).collect();

        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("play.txt");
        let mut recorder = Recorder::create(&path, "a title\nwait 99").unwrap();
        actions.iter().zip(0..).for_each(|(&action, number)| recorder.witness(2 * number, action));
        Box::new(recorder).leave(2 * actions.len() as u64).unwrap();

        let read = Script::read(&path).unwrap().commands.into_iter().map(|command| command.item);
        let expected = actions.into_iter().flat_map(|action| [Command::Act(action), Command::Wait(2)]);
        assert_eq!(read.collect::<Vec<_>>(), expected.collect::<Vec<_>>());
    }
}
