//! The world and its solver: no files, no clock, no pixels.
//!
//! This crate is internal and may change in any release. Depend on `jostle`, which exports the stable part.
//!
//! It has seven layers, and each uses only those before it: `base`, `model`, `notes`, `neighbours`, `physics`, `step`, `world`.

mod base;
mod model;
mod neighbours;
mod notes;
mod physics;
mod step;
mod world;

pub use base::error::{Error, ErrorKind, Result};
pub use base::ids::{BallId, BodyId, ForceId, GroupId, JointId, LinkId, ObstacleId};
pub use base::limits;
pub use model::balls::{Ball, BallDef};
pub use model::bodies::Body;
pub use model::event::{Event, Target};
pub use model::forces::Force;
pub use model::groups::GroupDef;
pub use model::joints::{Joint, JointDef, JointEnd, JointKind};
pub use model::links::{Link, LinkDef, LinkKind};
pub use model::liquid::Liquid;
pub use model::settings::{Broadphase, Container, Substeps};
pub use model::walls::{Obstacle, ObstacleDef, Shape};
pub use world::{Contact, Energy, Overlap, Pose, RayHit, World};

/// What the sibling crates need and users do not.
pub mod internal {
    pub use crate::base::check::{at_least_zero, between, fraction, point, positive, scalar};
    pub use crate::base::error::{
        Place, error, invalid, over_limit, place_of, with_kind, with_place,
    };
    pub use crate::base::ids::Serial;
    pub use crate::base::instructions::InstructionSet;
    pub use crate::base::order::Order;
    pub use crate::base::parallel::HAS_THREADS;
    pub use crate::base::phase::Phase;
    pub use crate::model::forces::Field;
    pub use crate::model::groups::Group;
    pub use crate::model::joints::{JointSpec, PlacedJoint};
    pub use crate::model::links::LinkSpec;
    pub use crate::model::settings::{Clock, Settings};
    pub use crate::model::walls::PlacedObstacle;
    pub use crate::model::walls::surface::Surface;
    pub use crate::world::amend::*;
    pub use crate::world::body_state::*;
    pub use crate::world::fixed_balls::check_fixing;
    pub use crate::world::geometry::*;
    pub use crate::world::inspect::*;
    pub use crate::world::progress::*;
    pub use crate::world::start_pool;
    pub use crate::world::state::*;
    pub use crate::world::views::*;
}
