//! What keys mean.

use glam::DVec2;

use crate::hand::Tool;

/// Something that a key asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "the help text describes them")]
pub enum Command {
    Pick(Tool),
    /// Scales the brush.
    Brush(f64),
    Zoom(f64),
    /// Moves the world by this many pixels.
    Pan(DVec2),
    Fit,
    Pause,
    Step,
    Slow,
    Reset,
    NextScene,
    Broadphase,
    Cells,
    Colors,
    Screenshot,
    Save,
    Help,
    Quit,
}

impl Command {
    /// The command of a typed character, whichever key the layout puts it on.
    pub fn typed(letter: char) -> Option<Self> {
        Some(match letter.to_ascii_lowercase() {
            digit @ '1'..='9' => Self::Pick(*Tool::ALL.get(digit as usize - '1' as usize)?),
            '[' => Self::Brush(0.8),
            ']' => Self::Brush(1.25),
            '+' | '=' => Self::Zoom(1.25),
            '-' => Self::Zoom(0.8),
            'f' => Self::Fit,
            ' ' => Self::Pause,
            '.' => Self::Step,
            's' => Self::Slow,
            'r' => Self::Reset,
            'n' => Self::NextScene,
            'b' => Self::Broadphase,
            'g' => Self::Cells,
            'c' => Self::Colors,
            'p' => Self::Screenshot,
            'k' => Self::Save,
            '?' | 'h' => Self::Help,
            'q' => Self::Quit,
            _ => return None,
        })
    }

    /// Whether holding its key does it again.
    pub fn repeats(self) -> bool {
        matches!(
            self,
            Self::Brush(_) | Self::Zoom(_) | Self::Pan(_) | Self::Step
        )
    }
}

pub(crate) const HELP: &[&str] = &[
    "Tools, on the left button             Time",
    "  1  grab and throw                     Space  pause",
    "  2  pour balls                         .      single step",
    "  3  push                               S      slow motion",
    "  4  pull                               R      reset",
    "  5  cut links                          N      next scene",
    "  6  pin and unpin",
    "  7  erase balls and walls            Solver",
    "  8  draw a wall                        B      naive or grid",
    "  9  pour water                         G      show the grid's cells",
    "  [ ]  brush size",
    "",
    "Camera                                Other",
    "  wheel, + -           zoom             C      colour by speed, pressure, ...",
    "  right drag, arrows   pan              P      screenshot",
    "  F                    fit              K      save a snapshot",
    "                                        ?      this help",
    "                                        Esc    quit",
];

/// All that happened since the last refresh.
#[derive(Clone, Debug, Default)]
pub struct Input {
    /// In the order that their keys were pressed.
    pub commands: Vec<Command>,
    /// The pixel under the pointer.
    pub pointer: Option<DVec2>,
    /// Whether the left button is down.
    pub using: bool,
    /// Whether the right or middle button is down.
    pub panning: bool,
    /// Notches of the wheel, away from the user.
    pub scroll: f64,
}
