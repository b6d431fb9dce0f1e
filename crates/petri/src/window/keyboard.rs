//! The host's keyboard as the guest's keyboard and joystick, and the keys that the window keeps for itself.
//!
//! Characters go by what they type, not by where they are, so that every layout works.

use std::sync::mpsc::{self, Receiver, Sender};

use minifb::Key as HostKey;
use petri_harness::internal::{Action, Computer, has_key};
use petri_machine::{Input, Joystick, Key};

use super::queue::Queue;

/// What the player asks of the window.
#[derive(Clone, Copy, Debug)]
pub enum Request {
    Pause,
    Step,
    Fast,
    Screenshot,
    Reset,
    Quit,
}

enum Event {
    Key(HostKey, bool),
    /// What the key that has just gone down types.
    Character(char),
}

/// minifb's callback. Unlike its table of keys, this misses no short press.
struct Listener(Sender<Event>);

impl minifb::InputCallback for Listener {
    fn add_char(&mut self, code: u32) {
        _ = char::from_u32(code).map(|character| self.0.send(Event::Character(character)));
    }

    fn set_key_state(&mut self, key: HostKey, down: bool) {
        _ = self.0.send(Event::Key(key, down));
    }
}

/// What the host's last key press leaves to the character that may follow it.
#[derive(Clone, Copy)]
enum Press {
    /// Nothing is known of a key, so a character is tapped.
    None,
    /// The character is held for as long as this key is.
    Typing(HostKey),
    /// It has been dealt with, or is only the host's auto-repeat.
    Spent,
}

pub struct Keyboard {
    computer: Computer,
    events: Receiver<Event>,
    /// The host's keys that are down, each with the guest's key that it holds.
    held: Vec<(HostKey, Option<Key>)>,
    press: Press,
    joystick: Joystick,
    guest_shift: bool,
}

fn key_action(key: Key, down: bool) -> Action {
    Action::Input(Input::Key { key, down })
}

impl Keyboard {
    pub fn attach(window: &mut minifb::Window, computer: Computer) -> Self {
        let (sender, events) = mpsc::channel();
        window.set_input_callback(Box::new(Listener(sender)));
        Self {
            computer,
            events,
            held: Vec::new(),
            press: Press::None,
            joystick: Joystick::default(),
            guest_shift: false,
        }
    }

    /// Queues what has happened since the last call.
    pub fn poll(&mut self, queue: &mut Queue) -> Vec<Request> {
        let mut requests = Vec::new();
        while let Ok(event) = self.events.try_recv() {
            match event {
                Event::Key(key, true) if self.is_held(key) => self.press = Press::Spent,
                Event::Key(key, true) => requests.extend(self.press(key, queue)),
                Event::Key(key, false) => self.release(key, queue),
                Event::Character(character) => self.type_character(character, queue),
            }
        }
        requests
    }

    /// For when the window loses the focus, and would never hear of the releases.
    pub fn release_all(&mut self, queue: &mut Queue) {
        while let Some(&(key, _)) = self.held.last() {
            self.release(key, queue);
        }
    }

    fn is_held(&self, key: HostKey) -> bool {
        self.held.iter().any(|&(held, _)| held == key)
    }

    fn host_shift(&self) -> bool {
        self.is_held(HostKey::LeftShift) || self.is_held(HostKey::RightShift)
    }

    fn set_guest_shift(&mut self, down: bool, queue: &mut Queue) {
        if down != std::mem::replace(&mut self.guest_shift, down) {
            queue.push(key_action(Key::Shift, down));
        }
    }

    fn press(&mut self, host: HostKey, queue: &mut Queue) -> Option<Request> {
        let request = self.request(host);
        let steers = !self.host_shift() && self.steer(host, true, queue);
        let key = self.meaning(host).filter(|_| request.is_none() && !steers);
        self.held.push((host, key));
        self.press = if request.is_some() || key.is_some() { Press::Spent } else { Press::Typing(host) };
        if key.is_some() || matches!(host, HostKey::LeftShift | HostKey::RightShift) {
            // With the arrows, Shift only says that they are not the joystick.
            let is_cursor = matches!(key, Some(Key::Up | Key::Down | Key::Left | Key::Right));
            self.set_guest_shift(self.host_shift() && !is_cursor, queue);
        }
        key.into_iter().for_each(|key| queue.push(key_action(key, true)));
        request
    }

    fn release(&mut self, host: HostKey, queue: &mut Queue) {
        self.press = Press::None;
        self.steer(host, false, queue);
        let keys = self.held.extract_if(.., |&mut (held, _)| held == host).filter_map(|(_, key)| key);
        keys.for_each(|key| queue.push(key_action(key, false)));
        self.set_guest_shift(self.guest_shift && self.host_shift(), queue);
    }

    fn type_character(&mut self, character: char, queue: &mut Queue) {
        let key = match character {
            '\u{1}'..='\u{1a}' if self.is_held(HostKey::LeftCtrl) => Key::Char(char::from(character as u8 - 1 + b'a')),
            _ => Key::Char(character),
        };
        let press = std::mem::replace(&mut self.press, Press::None);
        if matches!(press, Press::Spent)
            || matches!(key, Key::Char(typed) if typed.is_control())
            || !has_key(self.computer, key)
        {
            return;
        }
        // The guest's keyboard holds Shift itself where it needs it for this character.
        self.set_guest_shift(false, queue);
        queue.push(key_action(key, true));
        match (press, self.held.last_mut()) {
            (Press::Typing(host), Some((held, slot))) if *held == host && !is_modifier(host) => *slot = Some(key),
            _ => queue.push(key_action(key, false)),
        }
    }

    /// Moves the joystick, if this is one of its keys.
    fn steer(&mut self, host: HostKey, down: bool, queue: &mut Queue) -> bool {
        let switch = match host {
            HostKey::Up => &mut self.joystick.up,
            HostKey::Down => &mut self.joystick.down,
            HostKey::Left => &mut self.joystick.left,
            HostKey::Right => &mut self.joystick.right,
            HostKey::RightCtrl => &mut self.joystick.fire,
            _ => return false,
        };
        if down != std::mem::replace(switch, down) {
            queue.push(Action::Input(Input::Joystick(self.joystick)));
        }
        true
    }

    fn request(&self, host: HostKey) -> Option<Request> {
        Some(match (host, self.is_held(HostKey::LeftCtrl)) {
            (HostKey::F9 | HostKey::Pause, _) => Request::Pause,
            (HostKey::F10, _) => Request::Step,
            (HostKey::F11, _) => Request::Fast,
            (HostKey::F12, _) => Request::Screenshot,
            (HostKey::R, true) => Request::Reset,
            (HostKey::Q, true) => Request::Quit,
            _ => return None,
        })
    }

    /// The guest's key for one that types no character.
    fn meaning(&self, host: HostKey) -> Option<Key> {
        use HostKey::*;
        let key = match host {
            Enter | NumPadEnter => Key::Return,
            Backspace => Key::Backspace,
            Delete => Key::Delete,
            Insert => Key::Insert,
            Home => Key::Home,
            Tab => Key::Tab,
            Escape => Key::Escape,
            Up => Key::Up,
            Down => Key::Down,
            Left => Key::Left,
            Right => Key::Right,
            LeftCtrl => Key::Control,
            LeftAlt => Key::Alternate,
            PageUp if self.computer == Computer::C64 => Key::Restore,
            PageUp => Key::Help,
            PageDown => Key::Undo,
            _ => Key::Function([F1, F2, F3, F4, F5, F6, F7, F8].iter().position(|&key| key == host)? as u8 + 1),
        };
        has_key(self.computer, key).then_some(key)
    }
}

fn is_modifier(key: HostKey) -> bool {
    matches!(key, HostKey::LeftShift | HostKey::RightShift | HostKey::RightAlt)
}
