#![doc = include_str!("../docs/library.md")]

pub use jostle_core::{
    Ball, BallDef, BallId, Broadphase, Container, Energy, Error, ErrorKind, Event, Force, ForceId,
    GroupDef, GroupId, Link, LinkDef, LinkId, LinkKind, Liquid, Obstacle, ObstacleDef, ObstacleId,
    Overlap, RayHit, Result, Substeps, Target, World, limits,
};
pub use jostle_scene::{
    Action, Assembly, BallMix, Blob, Cloth, DrainId, EmitterDef, EmitterId, Fill, Lattice, Region,
    Rope, RopeEnd, Simulation, Web,
};
