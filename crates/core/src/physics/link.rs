//! How hard a link pulls.

use fearless_simd::prelude::*;
use glam::Vec2;

use crate::base::wide::{Wide, max, min, only};

/// A link's share of a ball with several links is this over their number. It is stable below 4/3.
const RELAXATION: f32 = 1.2;

/// How far a ball has gone from where it started, and its velocity: x, y, vx and vy.
pub(crate) type Motion = [f32; 4];

#[inline(always)]
pub(crate) fn travel_of(motion: &Motion) -> Vec2 {
    Vec2::new(motion[0], motion[1])
}

#[inline(always)]
pub(crate) fn velocity_of(motion: &Motion) -> Vec2 {
    Vec2::new(motion[2], motion[3])
}

#[inline(always)]
pub(crate) fn add_velocity(motion: &mut Motion, change: Vec2) {
    motion[2] += change.x;
    motion[3] += change.y;
}

/// How many times lighter a ball seems to each of its links, which all act at once.
pub(crate) fn share_of(links: usize) -> f32 {
    (links as f32 / RELAXATION).max(1.0)
}

/// The impulse in one pass for each unit of stretch, and for each unit of stretching speed.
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

    /// Hooke's law, but no stiffer than a rod.
    #[inline(always)]
    pub fn spring(mass: Wide<S>, stiffness: Wide<S>, damping: Wide<S>, dt: f32) -> Self {
        Self {
            stiffness: min(stiffness * dt, mass * (1.0 / dt)),
            damping: min(damping * dt, mass),
        }
    }
}

/// Eight links as they lay at the start.
pub(crate) struct Span<S: Simd> {
    /// From the first ball to the second.
    pub apart: [Wide<S>; 2],
    pub length: Wide<S>,
    /// The square of the distance less that of the length. From it a tiny stretch of a long link can be found precisely.
    pub excess: Wide<S>,
}

/// Eight links, each seen from its first ball.
pub(crate) struct Pull<S: Simd> {
    pub direction: [Wide<S>; 2],
    pub stretch: Wide<S>,
    pub impulse: Wide<S>,
}

/// From the second ball's [`Motion`] relative to the first's.
#[inline(always)]
pub(crate) fn pull<S: Simd>(
    span: Span<S>,
    [gone_x, gone_y, dvx, dvy]: [Wide<S>; 4],
    response: Response<S>,
    least_impulse: Wide<S>,
) -> Pull<S> {
    let one = Wide::splat(gone_x.simd, 1.0);
    let dx = span.apart[0] + gone_x;
    let dy = span.apart[1] + gone_y;
    let distance = (dx * dx + dy * dy).sqrt();
    let scale = one / distance;
    // Ends at one point have no direction, so any will do.
    let apart = distance.simd_gt(0.0);
    let direction @ [x, y] = [apart.select(dx * scale, one), only(apart, dy * scale)];
    let excess = span.excess + (gone_x * (span.apart[0] + dx) + gone_y * (span.apart[1] + dy));
    let stretch = apart.select(excess / (distance + span.length), -span.length);
    let impulse = stretch * response.stiffness + (dvx * x + dvy * y) * response.damping;
    Pull {
        direction,
        stretch,
        impulse: max(impulse, least_impulse),
    }
}
