//! Keys as minifb reports them on macOS and Windows: first the key by its place, and then the character that it types.

use glam::DVec2;
use jostle_player::{Event, Key};
use minifb::Key as Code;

use crate::keyboard::Keyboard;

const SHIFT: [Code; 2] = [Code::LeftShift, Code::RightShift];
const CONTROL: [Code; 2] = [Code::LeftCtrl, Code::RightCtrl];
const COMMAND: [Code; 2] = [Code::LeftSuper, Code::RightSuper];
const ALT: [Code; 2] = [Code::LeftAlt, Code::RightAlt];

#[derive(Default)]
pub(crate) struct Typist {
    pub events: Vec<Event>,
    keyboard: Keyboard,
    /// Each key counts for itself, since macOS reports them all at each change.
    modifiers: Vec<Code>,
    /// The key whose character is yet to come.
    typing: Option<Code>,
}

fn latin_letter(code: Code) -> Option<char> {
    let place = (code as usize).checked_sub(Code::A as usize)?;
    ('a'..='z').nth(place)
}

fn named(code: Code) -> Option<Key> {
    Some(match code {
        Code::Escape => Key::Escape,
        Code::Enter => Key::Enter,
        Code::Delete | Code::Backspace => Key::Delete,
        Code::Left => Key::Arrow(DVec2::NEG_X),
        Code::Right => Key::Arrow(DVec2::X),
        Code::Up => Key::Arrow(DVec2::NEG_Y),
        Code::Down => Key::Arrow(DVec2::Y),
        _ => return None,
    })
}

impl Typist {
    fn holds(&self, pair: [Code; 2]) -> bool {
        pair.iter().any(|code| self.modifiers.contains(code))
    }

    /// With Alt, or Option, the left button pans.
    pub fn holds_alt(&self) -> bool {
        self.holds(ALT)
    }

    /// The window will not hear of the keys that go up while it has no focus.
    pub fn lose_focus(&mut self) {
        self.events.extend(self.keyboard.release_all());
        self.modifiers.clear();
    }

    fn press(&mut self, code: Code, key: Option<Key>) {
        self.keyboard.shift = self.holds(SHIFT);
        // Windows reports AltGr as Control and Alt.
        self.keyboard.control = self.holds(COMMAND) || (self.holds(CONTROL) && !self.holds(ALT));
        self.events.extend(self.keyboard.press(code as u32, key));
        // macOS never reports that a key has gone up under Command.
        if self.holds(COMMAND) {
            self.events.extend(self.keyboard.release(code as u32));
        }
    }

    pub fn report_key(&mut self, code: Code, is_down: bool) {
        self.typing = None;
        if [SHIFT, CONTROL, COMMAND, ALT]
            .as_flattened()
            .contains(&code)
        {
            self.modifiers.retain(|&other| other != code);
            self.modifiers.extend(is_down.then_some(code));
        } else if !is_down {
            self.events.extend(self.keyboard.release(code as u32));
        } else if let Some(key) = named(code) {
            self.press(code, Some(key));
        } else {
            self.typing = Some(code);
        }
    }

    pub fn report_character(&mut self, character: u32) {
        let Some(code) = self.typing.take() else {
            return;
        };
        let letter = match character {
            // With Control, Windows gives a letter's place in the alphabet.
            1..=26 if self.holds(CONTROL) => ('a'..='z').nth(character as usize - 1),
            0..128 => char::from_u32(character),
            _ => latin_letter(code).filter(|_| !self.holds(ALT)),
        };
        self.press(code, letter.map(Key::Typed));
    }
}

#[cfg(test)]
mod tests {
    use jostle_player::{Command, Setting, Tool};

    use super::*;

    /// The commands that come of some modifiers' reports, and then of one key.
    fn typed(modifiers: &[(Code, bool)], code: Code, character: char) -> Vec<Event> {
        let mut typist = Typist::default();
        modifiers
            .iter()
            .for_each(|&(code, is_down)| typist.report_key(code, is_down));
        typist.report_key(code, true);
        typist.report_character(character.into());
        typist.report_key(code, false);
        typist.events
    }

    #[test]
    fn on_macos_a_left_modifier_counts_though_the_right_one_is_reported_up() {
        let reports = [
            (Code::LeftShift, true),
            (Code::RightShift, false),
            (Code::LeftSuper, true),
            (Code::RightSuper, false),
        ];
        assert_eq!(
            typed(&reports, Code::Z, 'z'),
            [Event::Command(Command::Redo)]
        );
        assert_eq!(
            typed(&reports[2..], Code::Z, 'z'),
            [Event::Command(Command::Undo)]
        );
    }

    #[test]
    fn a_shortcut_goes_by_its_letter_on_a_german_keyboard() {
        let undo = [Event::Command(Command::Undo)];
        assert_eq!(typed(&[(Code::LeftCtrl, true)], Code::Y, '\x1a'), undo);
        assert_eq!(typed(&[(Code::LeftSuper, true)], Code::Y, 'z'), undo);
    }

    #[test]
    fn alt_gr_types_and_is_not_control() {
        let alt_gr = [(Code::LeftCtrl, true), (Code::RightAlt, true)];
        assert_eq!(
            typed(&alt_gr, Code::Key8, '['),
            [Event::Command(Command::SlideBy(Setting::Brush, -0.05))]
        );
        assert_eq!(typed(&alt_gr, Code::S, 'ś'), []);
    }

    #[test]
    fn a_letter_that_is_not_latin_goes_by_its_place() {
        assert_eq!(
            typed(&[], Code::X, 'ч'),
            [Event::Command(Command::Pick(Tool::Crate))]
        );
    }

    #[test]
    fn a_shortcut_works_twice_under_command_and_an_arrow_ends_with_the_focus() {
        let mut typist = Typist::default();
        typist.report_key(Code::LeftSuper, true);
        for _ in 0..2 {
            typist.report_key(Code::Z, true);
            typist.report_character('z'.into());
        }
        typist.report_key(Code::LeftSuper, false);
        typist.report_key(Code::Right, true);
        typist.lose_focus();
        let [undo, right] = [Command::Undo, Command::Arrow(DVec2::X)].map(Event::Command);
        assert_eq!(typist.events, [undo, undo, right, Event::ArrowUp(DVec2::X)]);
    }
}
