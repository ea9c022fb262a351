//! The window, its input and its pacing. Only `window` knows of minifb; the rest runs, and is tested, without one.
//!
//! This crate is internal and may change in any release. Depend on `jostle`, which exports the stable part.

mod hand;
mod hud;
mod input;
mod pacing;
mod player;
mod stage;
mod window;

pub use hand::Tool;
pub use input::{Command, Input};
pub use player::{NAIVE_BALLS, Player};
pub use stage::Host;
pub use window::{Averages, Screen};
