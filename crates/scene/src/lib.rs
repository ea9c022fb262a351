//! What builds and drives a world: fills, ropes, cloth, emitters, drains and events, from Rust or from files.
//!
//! This crate is internal and may change in any release. Depend on `jostle`, which exports the stable part.

mod action;
mod build;
mod drain;
mod emitter;
mod file;
mod input;
mod inspect;
mod load;
mod look;
mod mix;
mod output;
mod random;
mod region;
mod script;
mod simulation;
mod snapshot;
mod stroke;
mod table;
mod text;

pub use action::Action;
pub use build::{Assembly, Blob, Cloth, Fill, Lattice, Polygon, Rope, RopeEnd, Web};
pub use emitter::{EmitterDef, EmitterId};
pub use mix::BallMix;
pub use region::Region;
pub use simulation::{DrainId, Simulation};

/// What the sibling crates need and users do not.
pub mod internal {
    pub use crate::build::{check_room, limit_balls_and_links};
    pub use crate::file::single::{Keys, add_table, ball_from_keys, fix_ball, force_from_keys};
    pub use crate::file::{extend, overridden_values, schema};
    pub use crate::input::{Loaded, Origin, Part};
    pub use crate::inspect::*;
    pub use crate::load::{load_bytes, load_file, load_text, load_text_in};
    pub use crate::look::{ColorBy, Look, Palette};
    pub use crate::output::Output;
    pub use crate::stroke::STROKE_POINTS;
    pub use crate::table::write::{state_header, write_balls};
    pub use crate::text::{decode, parse_color, printable, suggestion};
}
