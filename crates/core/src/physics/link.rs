//! How hard a link pulls.

use fearless_simd::prelude::*;

use crate::base::wide::{Wide, max, min, only};

/// A link's share of a ball with several links is this over their number. It is stable below 4/3.
const RELAXATION: f32 = 1.2;

/// A ball's x, y, vx and vy between the contacts and the walls.
pub(crate) type Motion = [f32; 4];

/// How many times lighter a ball seems to each of its links, which all act at once.
pub(crate) fn share_of(links: usize) -> f32 {
    (links as f32 / RELAXATION).max(1.0)
}

/// The impulse in one substep for each unit of stretch, and for each unit of stretching speed.
pub(crate) struct Response<S: Simd> {
    stiffness: Wide<S>,
    damping: Wide<S>,
}

impl<S: Simd> Response<S> {
    /// At a `firmness` of 1, a string or rod aims to have its length at the end of the substep.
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

/// Wide links, each seen from its first ball.
pub(crate) struct Pull<S: Simd> {
    pub direction: [Wide<S>; 2],
    pub stretch: Wide<S>,
    pub impulse: Wide<S>,
}

/// From the second ball's position and velocity relative to the first's.
#[inline(always)]
pub(crate) fn pull<S: Simd>(
    [dx, dy]: [Wide<S>; 2],
    [dvx, dvy]: [Wide<S>; 2],
    length: Wide<S>,
    response: Response<S>,
    least_impulse: Wide<S>,
) -> Pull<S> {
    let one = Wide::splat(dx.simd, 1.0);
    let distance = (dx * dx + dy * dy).sqrt();
    let scale = one / distance;
    // Ends at one point have no direction, so any will do.
    let apart = distance.simd_gt(0.0);
    let direction @ [x, y] = [apart.select(dx * scale, one), only(apart, dy * scale)];
    let stretch = distance - length;
    let impulse = stretch * response.stiffness + (dvx * x + dvy * y) * response.damping;
    Pull {
        direction,
        stretch,
        impulse: max(impulse, least_impulse),
    }
}
