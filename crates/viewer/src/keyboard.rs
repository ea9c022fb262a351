//! From keys that go down and up to commands.

use jostle_player::{Command, Event, Key};

/// Keys are told apart by any number that the system has for them.
#[derive(Default)]
pub(crate) struct Keyboard {
    pub shift: bool,
    pub control: bool,
    held: Vec<u32>,
}

impl Keyboard {
    /// A key that is down already is repeating, and only some commands follow it.
    pub fn press(&mut self, code: u32, key: Option<Key>) -> Option<Event> {
        let is_repeat = self.held.contains(&code);
        if !is_repeat {
            self.held.push(code);
        }
        let command = Command::of_key(key?, self.shift, self.control)?;
        (!is_repeat || command.repeats()).then_some(Event::Command(command))
    }

    pub fn release(&mut self, code: u32) {
        self.held.retain(|&other| other != code);
    }
}
