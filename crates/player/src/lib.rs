//! A scene being played with: plain input goes in, and pixels come out. It knows no window.
//!
//! This crate is internal and may change in any release. Depend on `jostle`, which exports the stable part.

mod hand;
mod hud;
mod input;
mod pacing;
mod player;
mod stage;

pub use hand::Tool;
pub use input::{Command, Input};
pub use pacing::Gauge;
pub use player::{NAIVE_BALLS, Player};
pub use stage::Host;
