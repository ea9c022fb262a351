//! A scene being played with and built on: plain input goes in, and pixels and a status come out. It knows no window.
//!
//! This crate is internal and may change in any release. Depend on `jostle`, which exports the stable part.

mod command;
mod controls;
mod geometry;
mod hand;
mod history;
mod host;
mod icons;
mod input;
mod inspect;
mod keys;
mod notation;
mod overlay;
mod pacing;
mod player;
mod selection;
mod sliders;
mod stage;
mod status;
mod things;

pub use command::Command;
pub use controls::{ACTIONS, Control, MORE_KEYS, SELECTION, TOOLS, VIEWS};
pub use hand::Tool;
pub use host::{Host, Saved};
pub use icons::{ICON_SIDE, Mark};
pub use input::{Button, Event, Key};
pub use pacing::Gauge;
pub use player::{NAIVE_BALLS, Player};
pub use sliders::{Setting, Slider};
pub use stage::WorkId;
pub use status::Status;
