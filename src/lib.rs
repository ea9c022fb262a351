#![doc = include_str!("../docs/library.md")]

/// For the command and the other packages. It may change in any release.
#[doc(hidden)]
pub mod built_in;

pub use jostle_core::{
    Ball, BallDef, BallId, Body, BodyId, Broadphase, Contact, Container, Energy, Error, ErrorKind,
    Event, Force, ForceId, GroupDef, GroupId, Joint, JointDef, JointEnd, JointId, JointKind, Link,
    LinkDef, LinkId, LinkKind, Liquid, Obstacle, ObstacleDef, ObstacleId, Overlap, Pose, RayHit,
    Result, Shape, Substeps, Target, World, limits,
};
pub use jostle_scene::{
    Action, Assembly, BallMix, Blob, Cloth, DrainId, EmitterDef, EmitterId, Fill, Lattice, Polygon,
    Region, Rope, RopeEnd, Simulation, Web,
};
