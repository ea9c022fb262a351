//! The contact rule, for eight pairs at a time. `reference.rs` has it for one, with its units.
//!
//! Swapping a pair's balls only flips signs, which is exact, so it does not matter which of them lists the other.

#[cfg(test)]
mod reference;
#[cfg(test)]
mod tests;

use fearless_simd::prelude::*;

use crate::base::wide::{Mask, Wide, WideInt, max, min, splat};

// A contact removes a share α of its overlap and β of its closing speed in a substep. Both are 1 for a lone pair,
// which stops it dead. A chain is stable while α + 2β < 2, and a hexagonal pile while α + 2β < 4/3.

/// α is this over the number of contacts, or less.
const MOST_CONTACTS: f32 = 6.0;
/// A neighbour counts as a contact in part from a gap of this share of their distance, so that rounding cannot decide the count.
const FRINGE: f32 = 0.005;

/// How a ball's mass is shared out among its contacts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sharing {
    /// α is at most one over this.
    least_spring_weight: f32,
    /// β is 1 / (1 + this × the ball's other contacts).
    damper_weight: f32,
}

impl Sharing {
    /// Balls with few contacts can afford to be stiff, and they carry the force chains.
    const SMOOTH: Self = Self {
        least_spring_weight: 0.9,
        damper_weight: 1.5,
    };
    /// Friction holds piles in which four contacts are as stiff as six, and adds springs of its own.
    const ROUGH: Self = Self {
        least_spring_weight: 1.0,
        damper_weight: 2.25,
    };

    pub fn of(any_friction: bool) -> Self {
        if any_friction {
            Self::ROUGH
        } else {
            Self::SMOOTH
        }
    }
}

/// What a contact needs to know of eight balls.
#[derive(Clone, Copy)]
pub(crate) struct Partners<S: Simd> {
    pub position: [WideInt<S>; 2],
    pub velocity: [Wide<S>; 2],
    pub radius: Wide<S>,
    pub spring_weight: Wide<S>,
    pub damper_weight: Wide<S>,
    pub inverse_mass: Wide<S>,
}

/// A ball's inverse mass as its contacts' springs feel it, and as their dampers do. All its contacts act at once, so each
/// gets only a share of the mass. `softness`, 1 or more, divides α.
#[inline(always)]
pub(crate) fn weights<S: Simd>(
    inverse_mass: Wide<S>,
    contact_count: Wide<S>,
    softness: f32,
    sharing: Sharing,
) -> [Wide<S>; 2] {
    let one = splat(inverse_mass.simd, 1.0);
    let others = max(contact_count - 1.0, splat(one.simd, 0.0));
    let with_few = one - min(others, one) * (1.0 - sharing.least_spring_weight);
    let springs = max(contact_count * (1.0 / MOST_CONTACTS), with_few);
    let dampers = others * sharing.damper_weight + 1.0;
    // With α below β, a damper would brake balls that are not going to meet.
    [
        inverse_mass * min(springs * softness, dampers),
        inverse_mass * dampers,
    ]
}

/// Eight contacts, each seen from one of its balls.
#[derive(Clone, Copy)]
pub(crate) struct Contact<S: Simd> {
    /// From the ball to the other.
    pub line: [Wide<S>; 2],
    pub distance_squared: Wide<S>,
    pub distance: Wide<S>,
    /// How deep they are in each other: as it is, and times the distance.
    pub depth: Wide<S>,
    pub overlap: Wide<S>,
    /// How far they part, and slide past each other, in a substep.
    pub parting: Wide<S>,
    pub sliding: Wide<S>,
    /// The push for each unit of overlap, its inverse, and the push for each unit of closing speed.
    pub spring: Wide<S>,
    pub spring_weight: Wide<S>,
    per_area: Wide<S>,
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
        let weight = other.spring_weight + ball.spring_weight;
        let spring_weight = weight * distance_squared;
        let damper_weight = (other.damper_weight + ball.damper_weight) * distance_squared;
        let one = splat(dx.simd, 1.0);
        let spring = one / spring_weight;
        Self {
            line: [dx, dy],
            distance_squared,
            distance,
            depth,
            overlap: depth * distance,
            parting: dvx * dx + dvy * dy,
            sliding: dvy * dx - dvx * dy,
            spring,
            per_area: spring * weight,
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

    /// The impulse on the other ball, from the push along the line and the grip across it.
    #[inline(always)]
    pub fn away(&self, push: Wide<S>, grip: Wide<S>) -> [Wide<S>; 2] {
        let [dx, dy] = self.line;
        [push * dx + grip * dy, push * dy - grip * dx]
    }

    /// One if the balls touch now, or will in this substep; zero beyond the fringe.
    #[inline(always)]
    pub fn presence(&self) -> Wide<S> {
        let zero = splat(self.parting.simd, 0.0);
        let nearness = (self.overlap - min(self.parting, zero)) * self.per_area;
        min(
            max(nearness * (1.0 / FRINGE) + 1.0, zero),
            splat(zero.simd, 1.0),
        )
    }

    /// Whether the balls meet in this substep, and were not already pressed together.
    #[inline(always)]
    pub fn meets(&self) -> Mask<S> {
        self.overlap.simd_gt(self.parting) & self.overlap.simd_lt(self.parting * -0.5)
    }

    /// Whether the balls close or part faster than `slowest`, and by more than their gap or overlap in a substep.
    #[inline(always)]
    pub fn is_brief(&self, slowest: f32) -> Mask<S> {
        self.parting
            .abs()
            .simd_gt(max(self.overlap.abs(), self.distance * slowest))
    }
}
