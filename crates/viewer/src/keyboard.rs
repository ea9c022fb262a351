//! From keys that go down and up to commands.

use jostle_player::{Command, Event, Key};

/// Keys are told apart by any number that the system has for them.
#[derive(Default)]
pub(crate) struct Keyboard {
    pub shift: bool,
    pub control: bool,
    held: Vec<(u32, Option<Key>)>,
}

impl Keyboard {
    /// A key that is down already is repeating, and only some commands follow it.
    pub fn press(&mut self, code: u32, key: Option<Key>) -> Option<Event> {
        let is_repeat = self.held.iter().any(|&(other, _)| other == code);
        if !is_repeat {
            self.held.push((code, key));
        }
        let command = Command::of_key(key?, self.shift, self.control)?;
        (!is_repeat || command.repeats()).then_some(Event::Command(command))
    }

    /// What it would mean if a key went up.
    pub fn rise(&self, code: u32) -> Option<Event> {
        match self.held.iter().find(|&&(other, _)| other == code)? {
            &(_, Some(Key::Arrow(way))) => Some(Event::ArrowUp(way)),
            _ => None,
        }
    }

    pub fn release(&mut self, code: u32) -> Option<Event> {
        let event = self.rise(code);
        self.held.retain(|&(other, _)| other != code);
        event
    }

    pub fn release_all(&mut self) -> Vec<Event> {
        let events = self
            .held
            .iter()
            .filter_map(|&(code, _)| self.rise(code))
            .collect();
        self.held.clear();
        events
    }
}
