//! The one soft constraint, of which every contact and joint of a body is made.
//!
//! A step solves each twice. Before the move it is a stiff spring with a heavy damper, which also takes back its error.
//! After the move it is rigid and only stops motion, so that the taking back leaves no velocity behind.

use fearless_simd::prelude::*;

use crate::base::wide::{Wide, min};
use crate::physics::recovery::RECOVERY_FRAMES;
use crate::physics::strike;

/// With this damping ratio an overlap is gone in a few frames, and a deep stack does not ring. At the joints' ratio, grains
/// get into a light crate, and what is born across something is launched.
pub(crate) const CONTACT_DAMPING: f32 = 10.0;
pub(crate) const JOINT_DAMPING: f32 = 2.0;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Softness {
    pub per_dt: f32,
    /// The speed that it asks for, for each unit of error.
    pub rate: f32,
    /// It is content to miss that speed by this share of what its impulse makes.
    pub compliance: f32,
    /// One over one more than that.
    pub share: f32,
}

impl Softness {
    /// `frequency` is in radians a second. Impulses that are carried over are stable up to about one a step.
    pub fn new(frequency: f32, damping: f32, dt: f32) -> Self {
        let phase = (frequency * dt).min(1.0);
        let spread = 2.0 * damping + phase;
        let compliance = 1.0 / (phase * spread);
        Self {
            per_dt: 1.0 / dt,
            rate: phase / (spread * dt),
            compliance,
            share: 1.0 / (1.0 + compliance),
        }
    }

    pub fn rigid(dt: f32) -> Self {
        Self {
            per_dt: 1.0 / dt,
            share: 1.0,
            ..Self::default()
        }
    }

    /// The least speed at which a contact may part: it may close a gap, and opens an overlap no faster than `recovery`.
    #[inline]
    pub fn least_speed(&self, gap: f32, recovery: f32) -> f32 {
        let speed = if gap > 0.0 { self.per_dt } else { self.rate } * -gap;
        if speed < recovery { speed } else { recovery }
    }

    /// The same for a vector of overlaps.
    #[inline(always)]
    pub fn least_speeds<S: Simd>(&self, overlap: Wide<S>, recovery: Wide<S>) -> Wide<S> {
        let opening = min(overlap * self.rate, recovery);
        overlap.simd_lt(0.0).select(overlap * self.per_dt, opening)
    }

    #[inline(always)]
    pub fn is_rigid(&self) -> bool {
        self.compliance == 0.0
    }

    /// What it adds to its impulse, when its speed is short by `missing`.
    #[inline]
    pub fn change(&self, missing: f32, mass: f32, impulse: f32) -> f32 {
        (missing * mass - impulse * self.compliance) * self.share
    }
}

/// The speeds that go with the size of a contact's smaller party.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Speeds {
    /// The fastest that an overlap is undone.
    pub recovery: f32,
    /// A slower meeting is no blow, and a slower parting is only trembling.
    pub slowest: f32,
}

impl Speeds {
    #[inline]
    pub fn new(size: f32, gravity: f32, frame_rate: f32) -> Self {
        let recovery = size * frame_rate * (1.0 / RECOVERY_FRAMES);
        Self {
            recovery,
            slowest: strike::slowest(gravity, 0.5 * size).max(recovery / 16.0),
        }
    }
}
