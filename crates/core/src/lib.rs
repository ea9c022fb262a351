//! The world and its solver: no files, no clock, no pixels.
//!
//! This crate is internal and may change in any release. Depend on `jostle`, which exports the stable part.

mod ball;
mod check;
mod contacts;
mod error;
mod event;
mod force;
mod grid;
mod group;
mod ids;
pub mod limits;
mod link;
mod links;
mod look;
mod obstacle;
mod parallel;
mod roster;
mod rows;
mod settings;
mod simd;
mod solver;
mod walls;
mod world;

pub use ball::{Ball, BallDef};
pub use error::{Error, ErrorKind, Result};
pub use event::{Event, Target};
pub use force::Force;
pub use group::GroupDef;
pub use ids::{BallId, ForceId, GroupId, LinkId, ObstacleId};
pub use link::{Link, LinkDef, LinkKind};
pub use obstacle::{Obstacle, ObstacleDef};
pub use settings::{Broadphase, Container, Substeps};
pub use world::{Energy, Overlap, RayHit, World};

/// What the sibling crates need and users do not.
pub mod internal {
    pub use crate::check::{at_least_zero, between, fraction, point, positive, scalar};
    pub use crate::error::{error, invalid, over_limit};
    pub use crate::ids::Serial;
    pub use crate::link::LinkSpec;
    pub use crate::look::{ColorBy, Look, Palette};
    pub use crate::simd::InstructionSet;
    pub use crate::solver::Phase;
    pub use crate::world::inspect::*;
    pub use crate::world::state::*;
}
