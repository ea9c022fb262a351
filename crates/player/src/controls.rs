//! The buttons that every front shows, with their keys.

use crate::command::Command::{self, *};
use crate::hand::Tool;
use crate::icons::{self, Mark};

/// One button.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Control {
    pub command: Command,
    /// Empty if it has none.
    pub key: &'static str,
    /// No two have the same.
    pub label: &'static str,
    pub icon: &'static [Mark],
    /// What it does, or how to use it.
    pub hint: &'static str,
}

const fn control(
    command: Command,
    key: &'static str,
    label: &'static str,
    icon: &'static [Mark],
    hint: &'static str,
) -> Control {
    Control {
        command,
        key,
        label,
        icon,
        hint,
    }
}

impl Control {
    /// Every one.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        TOOLS
            .iter()
            .chain([&SELECTION, &ACTIONS, &VIEWS])
            .copied()
            .flatten()
    }

    /// Its label and its icon, when it is on or off.
    pub fn face(&self, is_on: bool) -> (&'static str, &'static [Mark]) {
        match self.command {
            Pause if is_on => ("Play", icons::PLAY),
            _ => (self.label, self.icon),
        }
    }

    /// Whether it stays down under one label.
    pub fn is_switch(&self) -> bool {
        matches!(self.command, Pick(_) | Slow | Cells | Broadphase | Steer)
    }

    /// Its key, as the keyboard spells it.
    pub fn key_name(&self) -> &'static str {
        if self.key == " " { "Space" } else { self.key }
    }
}

/// What the left button can do: play, pour and build. The first of each family has a place on the toolbar, and the whole
/// family is offered while one of it is in hand.
#[rustfmt::skip]
pub const TOOLS: &[&[Control]] = &[
    &[control(Pick(Tool::Grab), "1", "Grab", icons::GRAB, "Drag to carry and throw. While paused, it moves things for good")],
    &[control(Pick(Tool::Select), "E", "Select", icons::SELECT, "Click a thing to change it. Drag it to move it, or its knob to turn it")],
    &[control(Pick(Tool::Push), "3", "Push", icons::PUSH, "Hold to blow balls away")],
    &[control(Pick(Tool::Pull), "4", "Pull", icons::PULL, "Hold to gather balls")],
    &[control(Pick(Tool::Cut), "5", "Cut", icons::CUT, "Drag across ropes, rods and cloth")],
    &[control(Pick(Tool::Erase), "7", "Erase", icons::ERASE, "Drag over what should go. It digs into ground")],
    &[control(Pick(Tool::Balls), "2", "Balls", icons::BALLS, "Hold to pour balls")],
    &[control(Pick(Tool::Water), "9", "Water", icons::WATER, "Hold to pour water")],
    &[control(Pick(Tool::Sand), "0", "Sand", icons::SAND, "Hold to pour sand")],
    &[
        control(Pick(Tool::Wall), "8", "Wall", icons::WALL, "Drag to draw a wall"),
        control(Pick(Tool::Ledge), "", "Ledge", icons::LEDGE, "Drag to draw a ledge, which things pass through from below"),
        control(Pick(Tool::Belt), "", "Belt", icons::BELT, "Drag the way it should run"),
        control(Pick(Tool::Ground), "", "Ground", icons::GROUND, "Drag a box of ground, which the eraser digs into"),
    ],
    &[control(Pick(Tool::Crate), "X", "Crate", icons::CRATE, "Drag from one corner to the other")],
    &[control(Pick(Tool::Blob), "O", "Blob", icons::BLOB, "Drag from its middle to its rim")],
    &[control(Pick(Tool::Pin), "6", "Pin", icons::PIN, "Click to hold something in place, or to let it go")],
    &[
        control(Pick(Tool::Rope), "L", "Rope", icons::ROPE, "Drag from where it hangs. An end ties to whatever it is on"),
        control(Pick(Tool::Rod), "I", "Rod", icons::ROD, "Drag from where it hangs. An end ties to whatever it is on"),
        control(Pick(Tool::Spring), "J", "Spring", icons::SPRING, "Drag from where it hangs. An end ties to whatever it is on"),
    ],
    &[
        control(Pick(Tool::Hinge), "M", "Hinge", icons::HINGE, "Click where two things overlap, or on one to hinge it to the world"),
        control(Pick(Tool::Motor), "", "Motor", icons::MOTOR, "Click for a hinge that turns clockwise, or drag left for the other way"),
        control(Pick(Tool::Slider), "", "Slider", icons::SLIDER, "Drag from a thing along the rail that it should run on"),
        control(Pick(Tool::Weld), "", "Weld", icons::WELD, "Click where two things overlap, or drag from one to the other"),
    ],
    &[
        control(Pick(Tool::Wheel), "W", "Wheel", icons::WHEEL, "Drag from its axle, the way it should drive. On a crate it makes a cart"),
        control(Pick(Tool::Drive), "", "Drive", icons::ARROWS, "Drag from its axle to its rim. The left and right arrows drive it"),
    ],
    &[control(Pick(Tool::Tap), "T", "Tap", icons::TAP, "Drag the way it should spout. It pours what you last chose to pour")],
    &[control(Pick(Tool::Drain), "D", "Drain", icons::DRAIN, "Drag a box that swallows balls")],
];

/// What is offered while something is selected.
#[rustfmt::skip]
pub const SELECTION: &[Control] = &[
    control(Duplicate, "U", "Copy", icons::COPY, "Make another beside it, with all that is tied to it"),
    control(Delete, "Del", "Delete", icons::DELETE, "Remove it"),
    control(Steer, "A", "Arrows", icons::ARROWS, "Have the left and right arrows drive its motors"),
];

/// Time, and what was built.
#[rustfmt::skip]
pub const ACTIONS: &[Control] = &[
    control(Pause, " ", "Pause", icons::PAUSE, "Stop time, or let it run"),
    control(Step, ".", "Step", icons::STEP, "Go on by one frame"),
    control(Slow, "S", "Slow", icons::SLOW, "Run at a fifth of the speed"),
    control(Reset, "R", "Reset", icons::RESET, "Start what was built again"),
    control(Undo, "Z", "Undo", icons::UNDO, "Take back the last change"),
    control(Redo, "Y", "Redo", icons::REDO, "Make that change again"),
    control(Save, "V", "Save", icons::SAVE, "Save what was built as a scene file"),
];

/// Ways to look, and to keep what is seen.
#[rustfmt::skip]
pub const VIEWS: &[Control] = &[
    control(Fit, "F", "Fit", icons::FIT, "Show the whole scene"),
    control(Colors, "C", "Colours", icons::COLORS, "Colour by speed, pressure, strain or spin"),
    control(Cells, "G", "Grid", icons::CELLS, "Show the grid's cells in their batch colours"),
    control(Broadphase, "B", "Naive", icons::NAIVE, "Test every pair of balls, without the grid"),
    control(Snapshot, "K", "Snapshot", icons::SNAPSHOT, "Save this very moment, to resume it"),
    control(Screenshot, "P", "Picture", icons::PICTURE, "Save a picture"),
    control(Help, "?", "Help", icons::HELP, "List the keys"),
];

/// The keys that have no button, and what they do.
pub const MORE_KEYS: &[[&str; 2]] = &[
    ["[  ]", "Size of the brush"],
    ["<  >", "Size of what is poured"],
    ["Wheel, +, -", "Zoom"],
    ["Right drag, arrows", "Pan, or drive"],
    ["A", "Another tool of the same family"],
    ["Shift + arrows", "Move the pointer"],
    ["Enter", "Start or end a stroke"],
    ["Ctrl + Z, Y, S", "Undo, redo, save"],
    ["N", "Next scene"],
];

/// The family of a tool, and its place in that.
pub(crate) fn family_of(tool: Tool) -> (&'static [Control], usize) {
    let place_in = |family: &&'static [Control]| {
        Some((
            *family,
            family
                .iter()
                .position(|control| control.command == Pick(tool))?,
        ))
    };
    TOOLS
        .iter()
        .find_map(place_in)
        .expect("every tool has a button")
}
