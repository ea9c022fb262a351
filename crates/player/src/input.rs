//! Plain input, and what keys mean.

use glam::DVec2;

use crate::command::Command;
use crate::controls::Control;
use crate::sliders::Setting;

/// How far an arrow moves the pointer.
const NUDGE_POINTS: f64 = 12.0;

/// A key, by what it means.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Key {
    /// A character, whichever key the layout puts it on.
    Typed(char),
    /// An arrow, by its direction on the screen.
    Arrow(DVec2),
    Enter,
    Delete,
    Escape,
}

impl Command {
    /// The command of a typed character.
    pub fn typed(letter: char) -> Option<Self> {
        Some(match letter.to_ascii_uppercase() {
            '[' => Self::SlideBy(Setting::Brush, -0.05),
            ']' => Self::SlideBy(Setting::Brush, 0.05),
            '<' => Self::SlideBy(Setting::Size, -0.05),
            '>' => Self::SlideBy(Setting::Size, 0.05),
            '+' | '=' => Self::Zoom(1.25),
            '-' => Self::Zoom(0.8),
            'N' => Self::NextScene,
            'H' => Self::Help,
            'Q' => Self::Quit,
            'A' => Self::Another,
            key => {
                Control::all()
                    .find(|control| control.key.chars().eq([key]))?
                    .command
            }
        })
    }

    /// The command of a key, with Shift and Control as they are held.
    pub fn of_key(key: Key, shift: bool, control: bool) -> Option<Self> {
        match key {
            Key::Typed(letter) if control => match letter.to_ascii_uppercase() {
                'Z' if shift => Some(Self::Redo),
                'Z' => Some(Self::Undo),
                'Y' => Some(Self::Redo),
                'S' => Some(Self::Save),
                _ => None,
            },
            Key::Typed(letter) => Self::typed(letter),
            Key::Arrow(way) if shift => Some(Self::Nudge(way * NUDGE_POINTS)),
            Key::Arrow(way) => Some(Self::Arrow(way)),
            Key::Enter => Some(Self::Click),
            Key::Delete => Some(Self::Delete),
            Key::Escape => Some(Self::Dismiss),
        }
    }

    /// Whether holding its key does it again.
    pub fn repeats(self) -> bool {
        use Command::{Arrow, Nudge, SlideBy, Step, Zoom};
        matches!(self, SlideBy(..) | Zoom(_) | Arrow(_) | Nudge(_) | Step)
    }
}

/// A button of the mouse, by its job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    /// The left one, or a finger.
    Tool,
    /// The right or the middle one.
    Pan,
}

/// One thing that the user did. Places are in the picture's pixels, from its top left corner.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Event {
    Move(DVec2),
    /// The pointer has left the picture.
    Leave,
    Press(Button),
    Release(Button),
    /// Takes back the stroke that is under way.
    Cancel,
    /// A second finger has landed. A stroke that has been at work for a while is kept, and any other is taken back.
    Interrupt,
    /// An arrow has gone up.
    ArrowUp(DVec2),
    /// Notches of the wheel, away from the user.
    Scroll(f64),
    Command(Command),
}
