//! What builds and drives a world: fills, ropes, cloth, emitters, drains and events, from Rust or from files.
//!
//! This crate is internal and may change in any release. Depend on `jostle`, which exports the stable part.

mod action;
mod build;
mod emitter;
mod file;
mod load;
mod mix;
mod output;
mod random;
mod region;
mod simulation;
mod snapshot;
mod table;
mod text;

pub use action::Action;
pub use build::{Assembly, Blob, Cloth, Fill, Lattice, Rope, RopeEnd, Web};
pub use emitter::EmitterDef;
pub use mix::BallMix;
pub use region::Region;
pub use simulation::{DrainId, EmitterId, Simulation};

/// What the sibling crates need and users do not.
pub mod internal {
    pub use crate::file::schema;
    pub use crate::load::{Loaded, load_file, load_text};
    pub use crate::output::Output;
    pub use crate::simulation::inspect::*;
    pub use crate::table::write::{STATE_HEADER, write_balls};
    pub use crate::text::{printable, suggestion};
}
