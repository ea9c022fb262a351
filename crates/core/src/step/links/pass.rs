//! How the links divide a substep.

use glam::Vec2;

use crate::physics::link::Fading;
use crate::step::substep::Listening;

/// What holds for all the passes of a frame.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::step) struct LinkPace {
    /// In each substep.
    pub passes: u32,
    /// Strings and rods act as they would in a pass this many times as long. At most 1.
    pub firmness: f32,
    /// They stretch by this much less than in the last frame, for each unit of acceleration.
    pub lost_compliance: f32,
}

/// What holds for one pass.
#[derive(Clone, Copy)]
pub(super) struct LinkPass {
    pub dt: f32,
    pub substep_dt: f32,
    /// As in [`LinkPace`].
    pub firmness: f32,
    /// What gravity adds to a velocity in it, and what drag leaves of one before the next.
    pub gain: Vec2,
    pub keep: f32,
    pub is_first: bool,
    /// Whether the links' tensions will be read after its substep.
    pub is_measured: bool,
    pub listening: Listening,
    pub fading: Fading,
}
