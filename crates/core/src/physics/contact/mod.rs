//! The contact rule, for eight pairs at a time. `reference.rs` has it for one, with its units.
//!
//! Swapping a pair's balls only flips signs, which is exact, so its two sides agree to the bit.

#[cfg(test)]
pub(crate) mod reference;

use fearless_simd::prelude::*;

use crate::base::wide::{Mask, Wide, WideInt, max, min, splat};

// A contact removes a share α of its overlap and β of its closing speed in a substep. Both are 1 for a lone pair,
// which stops it dead. A chain is stable while α + 2β < 2, and a hexagonal pile while α + 2β < 4/3.

/// α is this over the number of contacts…
const MOST_CONTACTS: f32 = 6.0;
/// …but no more than one over this. Balls with few contacts can afford to be stiff, and they carry the force chains.
const LEAST_SPRING_WEIGHT: f32 = 0.9;
/// β is 1 / (1 + this × the ball's other contacts).
const DAMPER_SHARING: f32 = 1.5;
/// A neighbour counts as a contact in part from about this many radii away, so that rounding cannot decide the count.
const FRINGE: f32 = 0.01;

/// What a contact needs to know of eight balls.
#[derive(Clone, Copy)]
pub(crate) struct Partners<S: Simd> {
    pub position: [WideInt<S>; 2],
    pub velocity: [Wide<S>; 2],
    pub radius: Wide<S>,
    pub spring_weight: Wide<S>,
    pub damper_weight: Wide<S>,
}

/// A ball's inverse mass as its contacts' springs feel it, and as their dampers do. All its contacts act at once, so each
/// gets only a share of the mass. `softness`, 1 or more, divides α.
#[inline(always)]
pub(crate) fn weights<S: Simd>(
    inverse_mass: Wide<S>,
    contact_count: Wide<S>,
    softness: f32,
) -> [Wide<S>; 2] {
    let one = splat(inverse_mass.simd, 1.0);
    let others = max(contact_count - 1.0, splat(one.simd, 0.0));
    let with_few = one - min(others, one) * (1.0 - LEAST_SPRING_WEIGHT);
    let springs = max(contact_count * (1.0 / MOST_CONTACTS), with_few);
    let dampers = others * DAMPER_SHARING + 1.0;
    // With α below β, a damper would brake balls that are not going to meet.
    [
        inverse_mass * min(springs * softness, dampers),
        inverse_mass * dampers,
    ]
}

/// What one whole contact adds to a ball's [`Contact::presence`].
#[inline(always)]
pub(crate) fn fringe<S: Simd>(radius: Wide<S>) -> Wide<S> {
    radius * radius * (2.0 * FRINGE)
}

/// Eight contacts, each seen from one of its balls.
pub(crate) struct Contact<S: Simd> {
    /// From the ball to the other.
    pub line: [Wide<S>; 2],
    pub distance_squared: Wide<S>,
    /// How deep they are in each other: as it is, and times the distance.
    pub depth: Wide<S>,
    pub overlap: Wide<S>,
    /// How far they part, and slide past each other, in a substep.
    pub parting: Wide<S>,
    pub sliding: Wide<S>,
    /// The push for each unit of overlap, its inverse, and the push for each unit of closing speed.
    pub spring: Wide<S>,
    pub spring_weight: Wide<S>,
    pub damper: Wide<S>,
}

impl<S: Simd> Contact<S> {
    #[inline(always)]
    pub fn new(ball: &Partners<S>, other: &Partners<S>) -> Self {
        let dx: Wide<S> = (other.position[0] - ball.position[0]).to_float();
        let dy: Wide<S> = (other.position[1] - ball.position[1]).to_float();
        let dvx = other.velocity[0] - ball.velocity[0];
        let dvy = other.velocity[1] - ball.velocity[1];
        let distance_squared = dx * dx + dy * dy;
        let distance = distance_squared.sqrt();
        let depth = (other.radius + ball.radius) - distance;
        let spring_weight = (other.spring_weight + ball.spring_weight) * distance_squared;
        let damper_weight = (other.damper_weight + ball.damper_weight) * distance_squared;
        let one = splat(dx.simd, 1.0);
        Self {
            line: [dx, dy],
            distance_squared,
            depth,
            overlap: depth * distance,
            parting: dvx * dx + dvy * dy,
            sliding: dvy * dx - dvx * dy,
            spring: one / spring_weight,
            spring_weight,
            damper: one / damper_weight,
        }
    }

    /// A spring and a damper, which never pull. It is zero for two balls at one point.
    #[inline(always)]
    pub fn push(&self) -> Wide<S> {
        let push = self.overlap * self.spring - self.parting * self.damper;
        max(push, splat(push.simd, 0.0))
    }

    /// All of `fringe` if the balls touch now, or will once they have parted by this much; nothing beyond the fringe.
    #[inline(always)]
    pub fn presence(&self, parting: Wide<S>, fringe: Wide<S>) -> Wide<S> {
        let zero = splat(fringe.simd, 0.0);
        min(
            max((fringe - min(parting, zero)) + self.overlap, zero),
            fringe,
        )
    }

    /// Whether the balls meet in this substep, and were not already pressed together.
    #[inline(always)]
    pub fn strikes(&self) -> Mask<S> {
        self.overlap.simd_gt(self.parting) & self.overlap.simd_lt(self.parting * -0.5)
    }

    /// The push that turns a lone pair's closing speed into `restitution` times as much apart.
    #[inline(always)]
    pub fn bounce(&self, restitution: Wide<S>) -> Wide<S> {
        -self.parting * self.damper * (restitution + 1.0)
    }
}
