//! Liquids, by weakly compressible smoothed-particle hydrodynamics with Wendland's C2 kernel.
//!
//! A drop's *density* is how crowded it is, and is 1 at rest. Its *squeeze* is the excess, to which its pressure is in
//! proportion. Walls and solid balls add to the density too, or the drops would pack against them.

use fearless_simd::prelude::*;

use crate::base::wide::{Mask, Wide, max, min, only, splat};

/// Sound crosses this many spacings of the drops in a substep, when that is as short as the liquid asks for.
pub(crate) const COURANT: f32 = 0.62;
/// The spacing, in radii.
pub(crate) const SPACING: f32 = 1.772_453_9;
/// What a drop adds to its own density. It makes that of a hexagonal lattice 1.
pub(crate) const OWN_DENSITY: f32 = 1.0 / 2.624;
/// What a wall adds for a drop whose centre is on it. It gives a row that lies against the wall a density of 1.
const WALL_DENSITY: f32 = 0.75;
/// A viscosity ν is a damper of this times ν × dt / reach² between two drops, as a share of their mass. It comes from the
/// fourth moment of the kernel's gradient.
pub(crate) const DAMPER_PER_VISCOSITY: f32 = 55.7;
/// No stronger damper is stable.
pub(crate) const MOST_DAMPER: f32 = 3.0;
/// The damper that every liquid has, to keep its drops from jittering.
pub(crate) const LEAST_DAMPER: f32 = 0.05;
/// The pull between two drops for each unit of surface tension. It is fitted to the depth of puddles.
pub(crate) const COHESION: f32 = 2.2;
/// The pressure also resists the rise of the squeeze in a substep, by this share. That damps sound.
const SOUND_DAMPING: f32 = 0.12;
/// A drop gives way rather than be squeezed more than this, and takes its room back only while it is squeezed less than that.
const MOST_SQUEEZE: f32 = 0.2;
const RECOVERS_BELOW: f32 = 0.06;
/// The share of its room that it takes back in a frame.
pub(crate) const RECOVERY: f32 = 0.002;
/// The `slack` of a drop next to something that has just appeared.
pub(crate) const STARTLED: f32 = -1.0;

/// Eight pairs, of which at least one in each is a drop. A solid ball's `reach` is its radius.
pub(crate) struct Pairs<S: Simd> {
    line: [Wide<S>; 2],
    distance: Wide<S>,
    per_reach: Wide<S>,
    /// How far inside their reach they are, as a length and as a share of it.
    inside: Wide<S>,
    nearness: Wide<S>,
}

/// What the push between two drops needs to know of each.
#[derive(Clone, Copy)]
pub(crate) struct Drops<S: Simd> {
    /// In lengths per substep.
    pub velocity: [Wide<S>; 2],
    /// Pressure × area × dt², times the slope of the kernel.
    pub pressure: Wide<S>,
    /// A mass. For a solid ball it is instead its cover, negated.
    pub damper: Wide<S>,
    pub cohesion: Wide<S>,
}

/// The slope of the kernel is this times nearness³ × distance / reach².
pub(crate) const SLOPE: f32 = 20.0 * OWN_DENSITY;

impl<S: Simd> Pairs<S> {
    #[inline(always)]
    pub fn new([dx, dy]: [Wide<S>; 2], reach: Wide<S>) -> Self {
        let distance = (dx * dx + dy * dy).sqrt();
        let per_reach = splat(dx.simd, 1.0) / reach;
        let inside = max(reach - distance, splat(dx.simd, 0.0));
        Self {
            line: [dx, dy],
            distance,
            per_reach,
            inside,
            nearness: inside * per_reach,
        }
    }

    /// What two drops add to each other's density, over [`OWN_DENSITY`].
    #[inline(always)]
    pub fn density(&self) -> Wide<S> {
        let squared = self.nearness * self.nearness;
        squared * squared * (self.nearness * -4.0 + 5.0)
    }

    /// The same for a solid ball and a drop with this reach.
    #[inline(always)]
    pub fn density_from_ball(&self, cover: Wide<S>, reach: Wide<S>) -> Wide<S> {
        let nearness = min(self.inside / reach, splat(reach.simd, 1.0));
        nearness * nearness * cover * (WALL_DENSITY / OWN_DENSITY)
    }

    /// The impulse on the second drop, times the substep.
    #[inline(always)]
    pub fn push(&self, a: &Drops<S>, b: &Drops<S>) -> [Wide<S>; 2] {
        let x = self.line[0] * self.per_reach;
        let y = self.line[1] * self.per_reach;
        let parting = (b.velocity[0] - a.velocity[0]) * x + (b.velocity[1] - a.velocity[1]) * y;
        let repulsion =
            (a.pressure + b.pressure) * self.per_reach - parting * min(a.damper, b.damper);
        // Liquids of different tension do not stick to each other, so they keep apart.
        let cohesion = only(a.cohesion.simd_eq(b.cohesion), a.cohesion);
        let push = (repulsion * (self.nearness * self.nearness) - cohesion) * self.nearness;
        [push * x, push * y]
    }

    /// The same for a solid ball and a drop with this pressure and reach.
    #[inline(always)]
    pub fn push_from_ball(
        &self,
        cover: Wide<S>,
        pressure: Wide<S>,
        reach: Wide<S>,
    ) -> [Wide<S>; 2] {
        let per_reach = splat(reach.simd, 1.0) / reach;
        let nearness = self.inside * per_reach;
        let push = pressure * per_reach * nearness * cover * (2.0 * WALL_DENSITY / SLOPE);
        let acts = nearness.simd_gt(0.0) & nearness.simd_lt(1.0) & self.distance.simd_gt(0.0);
        let per_distance = splat(reach.simd, 1.0) / self.distance;
        [
            only(acts, push * (self.line[0] * per_distance)),
            only(acts, push * (self.line[1] * per_distance)),
        ]
    }
}

/// How much of a flat wall's density a solid ball adds. A very light one adds less, or it would be too stiffly held.
#[inline(always)]
pub(crate) fn cover<S: Simd>(
    radius: Wide<S>,
    inverse_mass: Wide<S>,
    drop_radius: f32,
    drop_mass: f32,
) -> Wide<S> {
    let radius = max(radius, splat(radius.simd, 0.0));
    let lightness = inverse_mass * drop_mass * (radius / drop_radius);
    radius / ((radius + drop_radius) * max(lightness, splat(radius.simd, 1.0)).sqrt())
}

/// What a wall at this share of a drop's reach adds to its density, and the push for each unit of pressure over reach.
#[inline]
pub(crate) fn wall(distance: f32) -> [f32; 2] {
    let nearness = (1.0 - distance).clamp(0.0, 1.0);
    [
        WALL_DENSITY * nearness * nearness,
        nearness * (2.0 * WALL_DENSITY / SLOPE),
    ]
}

/// What eight drops keep from one substep to the next.
pub(crate) struct Crowding<S: Simd> {
    pub squeeze: Wide<S>,
    /// By this share a drop is content with less than its room: after birth, in an overfull tank, or crushed.
    pub slack: Wide<S>,
}

impl<S: Simd> Crowding<S> {
    /// Takes a new density. Returns the squeeze that makes the pressure. `recovery` is that of a substep.
    #[inline(always)]
    pub fn update(&mut self, density: Wide<S>, recovery: f32) -> Wide<S> {
        let zero = splat(density.simd, 0.0);
        let one = splat(density.simd, 1.0);
        let before = self.squeeze;
        let recovers: Mask<S> = before.simd_lt(RECOVERS_BELOW);
        let room = (self.slack + 1.0) * (one - only(recovers, splat(zero.simd, recovery)));
        let room = self
            .slack
            .simd_eq(STARTLED)
            .select(density / (before + 1.0), room);
        let room = max(
            max(min(room, density), density * (1.0 / (1.0 + MOST_SQUEEZE))),
            one,
        );
        let per_room = one / room;
        self.slack = room - 1.0;
        self.squeeze = max(density * per_room - 1.0, zero);
        max(self.squeeze + (self.squeeze - before) * SOUND_DAMPING, zero) * per_room
    }
}
