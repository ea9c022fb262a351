//! How hard a link pulls.

use fearless_simd::prelude::*;
use glam::Vec2;

use super::recovery::{LAG, RECOVERY_FRAMES};
use crate::base::transpose::Quad;
use crate::base::wide::{Mask, Wide, max, min, only, splat};

/// A link's share of a ball with several links is this over their number. It is stable below 4/3.
const RELAXATION: f32 = 1.2;

/// How far a ball has gone from where it started, and its velocity: x, y, vx and vy.
pub(crate) type NodeMotion = Quad;

#[inline(always)]
pub(crate) fn travel_of(motion: &NodeMotion) -> Vec2 {
    Vec2::new(motion.0[0], motion.0[1])
}

#[inline(always)]
pub(crate) fn velocity_of(motion: &NodeMotion) -> Vec2 {
    Vec2::new(motion.0[2], motion.0[3])
}

#[inline(always)]
pub(crate) fn add_velocity(motion: &mut NodeMotion, change: Vec2) {
    motion.0[2] += change.x;
    motion.0[3] += change.y;
}

/// How many times lighter a ball seems to each of its links, which all act at once.
pub(crate) fn share_of(links: usize) -> f32 {
    (links as f32 / RELAXATION).max(1.0)
}

/// The impulse in one pass for each unit of stretch, and for each unit of stretching speed.
#[derive(Clone, Copy)]
pub(crate) struct Response<S: Simd> {
    pub stiffness: Wide<S>,
    pub damping: Wide<S>,
}

impl<S: Simd> Response<S> {
    /// At a `firmness` of 1, a string or rod aims to have its length at the end of the pass.
    /// `mass` is the impulse that closes it by one unit of speed.
    #[inline(always)]
    pub fn rigid(mass: Wide<S>, firmness: f32, dt: f32) -> Self {
        Self {
            stiffness: mass * (firmness * firmness / dt),
            damping: mass * firmness,
        }
    }

    /// `other` in the chosen lanes.
    #[inline(always)]
    pub fn or_where(self, chosen: Mask<S>, other: Self) -> Self {
        Self {
            stiffness: chosen.select(other.stiffness, self.stiffness),
            damping: chosen.select(other.damping, self.damping),
        }
    }

    /// Hooke's law, but no stiffer than a rod.
    #[inline(always)]
    pub fn spring(mass: Wide<S>, stiffness: Wide<S>, damping: Wide<S>, dt: f32) -> Self {
        Self {
            stiffness: min(stiffness * dt, mass * (1.0 / dt)),
            damping: min(damping * dt, mass),
        }
    }
}

/// A vector of links as they lay at the start.
#[derive(Clone, Copy)]
pub(crate) struct Span<S: Simd> {
    /// From the ball to the other. Where x is zero, it is negative zero for the second ball.
    pub apart: [Wide<S>; 2],
    pub length: Wide<S>,
    /// The square of the distance less that of the length. From it a tiny stretch of a long link can be found precisely.
    pub excess: Wide<S>,
}

/// A vector of links, each seen from one of its balls. The other finds the same, with the direction reversed.
pub(crate) struct Pull<S: Simd> {
    pub direction: [Wide<S>; 2],
    pub stretch: Wide<S>,
    pub impulse: Wide<S>,
}

/// From the other ball's [`NodeMotion`] relative to the ball's own. `creep` is stretch that the link does not resist.
#[inline(always)]
pub(crate) fn pull<S: Simd>(
    span: Span<S>,
    creep: Wide<S>,
    [gone_x, gone_y, dvx, dvy]: [Wide<S>; 4],
    response: Response<S>,
    least_impulse: Wide<S>,
) -> Pull<S> {
    let simd = gone_x.token();
    let one = splat(simd, 1.0);
    let dx = span.apart[0] + gone_x;
    let dy = span.apart[1] + gone_y;
    let distance = (dx * dx + dy * dy).sqrt();
    let scale = one / distance;
    let (mut x, mut y) = (dx * scale, dy * scale);
    let excess = span.excess + (gone_x * (span.apart[0] + dx) + gone_y * (span.apart[1] + dy));
    let mut stretch = excess / (distance + span.length);
    let at_one_point = distance.simd_eq(0.0);
    if at_one_point.any_true() {
        std::hint::cold_path();
        // They have no direction, so any will do.
        x = at_one_point.select(one.copysign(span.apart[0]), x);
        y = only(!at_one_point, y);
        stretch = at_one_point.select(-span.length, stretch);
    }
    let stretch = stretch - creep;
    let impulse = stretch * response.stiffness + (dvx * x + dvy * y) * response.damping;
    Pull {
        direction: [x, y],
        stretch,
        impulse: max(impulse, least_impulse),
    }
}

/// Creep is to a link what a small contact radius is to a ball: a way to be the wrong size without a force. It fades as a ball
/// grows, slowly, and only while the link is not jammed.
#[derive(Clone, Copy)]
pub(crate) struct Fading {
    /// The share of the creep that goes in a pass, or of the length if that is less.
    rate: f32,
    /// The impulse of the whole world's weight, twice over.
    most_load: f32,
}

impl Fading {
    /// Below this share of a link's length, creep goes at a steady speed, and so ends.
    const TAIL: f32 = 1e-4;

    pub fn new(dt: f32, frame_rate: f32, weight: f32) -> Self {
        Self {
            rate: dt * frame_rate / (2.0 * RECOVERY_FRAMES),
            most_load: 2.0 * weight * dt,
        }
    }

    /// The creep that is left after a pass. A spring cannot jam.
    #[inline(always)]
    pub fn fade<S: Simd>(
        &self,
        creep: Wide<S>,
        length: Wide<S>,
        response: Response<S>,
        pull: &Pull<S>,
        is_spring: Mask<S>,
    ) -> Wide<S> {
        let size = length.simd_gt(0.0).select(length, creep.abs());
        let due = min(max(creep.abs(), size * Self::TAIL), size) * self.rate;
        let step = min(due, creep.abs());
        let resistance = creep.simd_lt(0.0).select(-pull.impulse, pull.impulse);
        let is_free = resistance.simd_le(step * response.stiffness * LAG + self.most_load);
        creep - only(is_free | is_spring, step).copysign(creep)
    }
}
