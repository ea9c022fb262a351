//! The buttons that every front shows, with their keys.

use crate::command::Command;
use crate::hand::Tool;
use crate::icons::{self, Mark};

/// One button.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Control {
    pub command: Command,
    pub key: char,
    pub label: &'static str,
    pub icon: &'static [Mark],
    /// What it does, or how to use it.
    pub hint: &'static str,
}

impl Control {
    /// Its label and its icon, when it is on or off.
    pub fn face(&self, is_on: bool) -> (&'static str, &'static [Mark]) {
        match self.command {
            Command::Pause if is_on => ("Play", icons::PLAY),
            _ => (self.label, self.icon),
        }
    }

    /// Whether it stays down under one label.
    pub fn is_switch(&self) -> bool {
        matches!(
            self.command,
            Command::Pick(_) | Command::Slow | Command::Cells | Command::Broadphase
        )
    }

    /// Its key, as the keyboard spells it.
    pub fn key_name(&self) -> String {
        match self.key {
            ' ' => "Space".into(),
            key => key.into(),
        }
    }
}

/// What the left button can do: play, pour and build.
pub const TOOLS: &[Control] = &[
    Control {
        command: Command::Pick(Tool::Grab),
        key: '1',
        label: "Grab",
        icon: icons::GRAB,
        hint: "Drag to carry and throw. While paused, it moves things for good",
    },
    Control {
        command: Command::Pick(Tool::Push),
        key: '3',
        label: "Push",
        icon: icons::PUSH,
        hint: "Hold to blow balls away",
    },
    Control {
        command: Command::Pick(Tool::Pull),
        key: '4',
        label: "Pull",
        icon: icons::PULL,
        hint: "Hold to gather balls",
    },
    Control {
        command: Command::Pick(Tool::Cut),
        key: '5',
        label: "Cut",
        icon: icons::CUT,
        hint: "Drag across ropes, rods and cloth",
    },
    Control {
        command: Command::Pick(Tool::Pin),
        key: '6',
        label: "Pin",
        icon: icons::PIN,
        hint: "Click to hold something in place, or to let it go",
    },
    Control {
        command: Command::Pick(Tool::Erase),
        key: '7',
        label: "Erase",
        icon: icons::ERASE,
        hint: "Drag over what should go",
    },
    Control {
        command: Command::Pick(Tool::Balls),
        key: '2',
        label: "Balls",
        icon: icons::BALLS,
        hint: "Hold to pour balls",
    },
    Control {
        command: Command::Pick(Tool::Water),
        key: '9',
        label: "Water",
        icon: icons::WATER,
        hint: "Hold to pour water",
    },
    Control {
        command: Command::Pick(Tool::Sand),
        key: '0',
        label: "Sand",
        icon: icons::SAND,
        hint: "Hold to pour sand",
    },
    Control {
        command: Command::Pick(Tool::Wall),
        key: '8',
        label: "Wall",
        icon: icons::WALL,
        hint: "Drag to draw a wall",
    },
    Control {
        command: Command::Pick(Tool::Rope),
        key: 'L',
        label: "Rope",
        icon: icons::ROPE,
        hint: "Drag from where it hangs. An end ties to whatever it is on",
    },
    Control {
        command: Command::Pick(Tool::Rod),
        key: 'I',
        label: "Rod",
        icon: icons::ROD,
        hint: "Drag from where it hangs. An end ties to whatever it is on",
    },
    Control {
        command: Command::Pick(Tool::Spring),
        key: 'J',
        label: "Spring",
        icon: icons::SPRING,
        hint: "Drag from where it hangs. An end ties to whatever it is on",
    },
    Control {
        command: Command::Pick(Tool::Crate),
        key: 'X',
        label: "Crate",
        icon: icons::CRATE,
        hint: "Drag from one corner to the other",
    },
    Control {
        command: Command::Pick(Tool::Blob),
        key: 'O',
        label: "Blob",
        icon: icons::BLOB,
        hint: "Drag from its middle to its rim",
    },
    Control {
        command: Command::Pick(Tool::Wheel),
        key: 'W',
        label: "Wheel",
        icon: icons::WHEEL,
        hint: "Drag from its axle, the way it should drive. On a crate it makes a cart",
    },
    Control {
        command: Command::Pick(Tool::Tap),
        key: 'T',
        label: "Tap",
        icon: icons::TAP,
        hint: "Drag the way it should spout. It pours what you last chose to pour",
    },
    Control {
        command: Command::Pick(Tool::Drain),
        key: 'D',
        label: "Drain",
        icon: icons::DRAIN,
        hint: "Drag a box that swallows balls",
    },
];

/// Time, and what was built.
pub const ACTIONS: &[Control] = &[
    Control {
        command: Command::Pause,
        key: ' ',
        label: "Pause",
        icon: icons::PAUSE,
        hint: "Stop time, or let it run",
    },
    Control {
        command: Command::Step,
        key: '.',
        label: "Step",
        icon: icons::STEP,
        hint: "Go on by one frame",
    },
    Control {
        command: Command::Slow,
        key: 'S',
        label: "Slow",
        icon: icons::SLOW,
        hint: "Run at a fifth of the speed",
    },
    Control {
        command: Command::Reset,
        key: 'R',
        label: "Reset",
        icon: icons::RESET,
        hint: "Start what was built again",
    },
    Control {
        command: Command::Undo,
        key: 'Z',
        label: "Undo",
        icon: icons::UNDO,
        hint: "Take back the last change",
    },
    Control {
        command: Command::Redo,
        key: 'Y',
        label: "Redo",
        icon: icons::REDO,
        hint: "Make that change again",
    },
    Control {
        command: Command::Save,
        key: 'V',
        label: "Save",
        icon: icons::SAVE,
        hint: "Save what was built as a scene file",
    },
];

/// Ways to look, and to keep what is seen.
pub const VIEWS: &[Control] = &[
    Control {
        command: Command::Fit,
        key: 'F',
        label: "Fit",
        icon: icons::FIT,
        hint: "Show the whole scene",
    },
    Control {
        command: Command::Colors,
        key: 'C',
        label: "Colours",
        icon: icons::COLORS,
        hint: "Colour by speed, pressure, strain or spin",
    },
    Control {
        command: Command::Cells,
        key: 'G',
        label: "Grid",
        icon: icons::CELLS,
        hint: "Show the grid's cells in their batch colours",
    },
    Control {
        command: Command::Broadphase,
        key: 'B',
        label: "Naive",
        icon: icons::NAIVE,
        hint: "Test every pair of balls, without the grid",
    },
    Control {
        command: Command::Snapshot,
        key: 'K',
        label: "Snapshot",
        icon: icons::SNAPSHOT,
        hint: "Save this very moment, to resume it",
    },
    Control {
        command: Command::Screenshot,
        key: 'P',
        label: "Picture",
        icon: icons::PICTURE,
        hint: "Save a picture",
    },
    Control {
        command: Command::Help,
        key: '?',
        label: "Help",
        icon: icons::HELP,
        hint: "List the keys",
    },
];

/// The keys that have no button, and what they do.
pub const MORE_KEYS: &[[&str; 2]] = &[
    ["[  ]", "Size of the brush"],
    ["<  >", "Size of what is poured"],
    ["Wheel, +, -", "Zoom"],
    ["Right drag, arrows", "Pan"],
    ["Shift + arrows", "Move the pointer"],
    ["Enter", "Start or end a stroke"],
    ["Ctrl + Z, Y, S", "Undo, redo, save"],
    ["N", "Next scene"],
];

/// How a tool is used.
pub(crate) fn hint_of(tool: Tool) -> &'static str {
    let control = TOOLS
        .iter()
        .find(|control| control.command == Command::Pick(tool));
    control.map_or("", |control| control.hint)
}
