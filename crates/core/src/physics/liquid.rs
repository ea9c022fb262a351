//! Liquids, by weakly compressible smoothed-particle hydrodynamics with Wendland's C2 kernel.
//!
//! A drop's *density* is how crowded it is, and is 1 at rest. Its *squeeze* is the excess, to which its pressure is in
//! proportion. Walls and solid balls add to the density too, or the drops would pack against them.

use fearless_simd::prelude::*;

use crate::base::wide::{Mask, Wide, max, min, only, positive, splat};

/// Sound crosses this many spacings of the drops in a substep, when that is as short as the liquid asks for. It leaves a
/// margin: the tests also hold at 0.8.
pub(crate) const COURANT: f32 = 0.62;
/// The spacing, in radii: √π, the side of a square of a drop's area.
pub(crate) const SPACING: f32 = 1.772_453_9;
/// Drops under no pressure part to this share of their reach, which is just over a radius.
pub(crate) const NEAREST: f32 = 0.25;
/// What a drop adds to its own density. It makes that of a hexagonal lattice 1.
pub(crate) const OWN_DENSITY: f32 = 1.0 / 2.624;
/// What a wall adds for a drop whose centre is on it. It gives a row that lies against the wall a density of 1.
const WALL_DENSITY: f32 = 0.75;
/// A viscosity ν is a damper of this times ν × dt / reach² between two drops, as a share of their mass. It is
/// 1008 / (π × 2.4²), from the fourth moment of the gradient of a kernel that spans 2.4 spacings.
pub(crate) const DAMPER_PER_VISCOSITY: f32 = 55.7;
/// No stronger damper is stable.
pub(crate) const MOST_DAMPER: f32 = 3.0;
/// The damper that every liquid has, to keep its drops from jittering. Without it, water with things in it does not come to
/// rest.
pub(crate) const LEAST_DAMPER: f32 = 0.05;
/// A thin liquid's viscosity acts only in every few substeps, and then for all of them: in up to this many, while that makes
/// a damper no stronger than that.
pub(crate) const MOST_VISCOUS_SUBSTEPS: f32 = 4.0;
pub(crate) const WEAK_DAMPER: f32 = 0.25;
/// The pull between two drops for each unit of surface tension. It is fitted to the depth of puddles.
pub(crate) const COHESION: f32 = 2.2;
/// The pressure also resists the rise of the squeeze in a substep, by this share. That damps sound. A deep tank ends about a
/// sixth calmer for it.
const SOUND_DAMPING: f32 = 0.12;
/// That cannot reach the slow bobbing of a deep tank. So this share of a lasting squeeze makes no pressure, as in a standard
/// linear solid. Waves change no volume, and lose nothing to either. Without it, a tank 120 deep still moves seven times as
/// fast after 30 s.
const RELAXATION: f32 = 0.1;
/// A drop gives way rather than be squeezed more than this, and takes its room back only while it is squeezed less than that.
/// The first is over the sixth that a shock makes, and the second is about five times the mean under weight.
const MOST_SQUEEZE: f32 = 0.2;
const RECOVERS_BELOW: f32 = 0.06;
/// The share of its room that it takes back in a frame.
pub(crate) const RECOVERY: f32 = 0.002;
/// The `slack` of a drop next to something that has just appeared.
pub(crate) const STARTLED: f32 = -1.0;

/// A vector of pairs, of which at least one in each is a drop. A solid ball's `reach` is its radius.
pub(crate) struct WetPairs<S: Simd> {
    line: [Wide<S>; 2],
    distance: Wide<S>,
    per_reach: Wide<S>,
    /// How far inside their reach they are.
    inside: Wide<S>,
}

/// What a pair does to its second ball.
#[derive(Clone, Copy)]
pub(crate) struct Wetting<S: Simd> {
    /// What it adds to the density, over [`OWN_DENSITY`].
    pub density: Wide<S>,
    /// The impulse times the substep: of viscosity and cohesion, and for each unit of the two pressures' sum.
    pub push: [Wide<S>; 2],
    pub slope: [Wide<S>; 2],
}

impl<S: Simd> Wetting<S> {
    /// `other` in the chosen lanes.
    #[inline(always)]
    pub fn or_where(mut self, chosen: Mask<S>, other: Self) -> Self {
        self.density = chosen.select(other.density, self.density);
        for axis in 0..2 {
            self.push[axis] = chosen.select(other.push[axis], self.push[axis]);
            self.slope[axis] = chosen.select(other.slope[axis], self.slope[axis]);
        }
        self
    }
}

/// The slope of the kernel is this times nearness³ × distance / reach².
pub(crate) const SLOPE: f32 = 20.0 * OWN_DENSITY;

impl<S: Simd> WetPairs<S> {
    #[inline(always)]
    pub fn new([dx, dy]: [Wide<S>; 2], reach: Wide<S>) -> Self {
        let distance = (dx * dx + dy * dy).sqrt();
        Self {
            line: [dx, dy],
            distance,
            per_reach: splat(dx.token(), 1.0) / reach,
            inside: positive(reach - distance),
        }
    }

    /// The velocity is the second's less the first's, in lengths per substep. `damper` is a mass, and `cohesion` an impulse
    /// times the substep.
    #[inline(always)]
    pub fn between_drops(
        &self,
        [dvx, dvy]: [Wide<S>; 2],
        damper: Option<Wide<S>>,
        cohesion: Option<Wide<S>>,
    ) -> Wetting<S> {
        let [dx, dy] = self.line;
        let nearness = self.inside * self.per_reach;
        let squared = nearness * nearness;
        let density = squared * squared * (nearness * -4.0 + 5.0);
        let steepness = squared * (nearness * (self.per_reach * self.per_reach));
        let slope = [steepness * dx, steepness * dy];
        let mut pull = splat(dx.token(), 0.0);
        if let Some(damper) = damper {
            pull = (dvx * slope[0] + dvy * slope[1]) * damper;
        }
        if let Some(cohesion) = cohesion {
            pull += nearness * (cohesion * self.per_reach);
        }
        Wetting {
            density,
            push: [-(pull * dx), -(pull * dy)],
            slope,
        }
    }

    /// For a solid ball with this [`cover`], and a drop with this reach.
    #[inline(always)]
    pub fn with_ball(&self, cover: Wide<S>, reach: Wide<S>) -> Wetting<S> {
        let simd = reach.token();
        let per_reach = splat(simd, 1.0) / reach;
        let is_near = self.inside.simd_gt(0.0);
        let nearness = min(self.inside * per_reach, splat(simd, 1.0));
        let push = per_reach * nearness * cover * (2.0 * WALL_DENSITY / SLOPE);
        let steepness = only(
            is_near & nearness.simd_lt(1.0) & self.distance.simd_gt(0.0),
            push / self.distance,
        );
        Wetting {
            density: only(
                is_near,
                nearness * nearness * cover * (WALL_DENSITY / OWN_DENSITY),
            ),
            push: [splat(simd, 0.0); 2],
            slope: [steepness * self.line[0], steepness * self.line[1]],
        }
    }
}

/// How much of a flat wall's density a solid ball adds. A very light one adds less, or it would be too stiffly held.
#[inline(always)]
pub(crate) fn cover<S: Simd, V: SimdFloat<S, Element = f32>>(
    radius: V,
    inverse_mass: V,
    drop_radius: f32,
    drop_mass: f32,
) -> V {
    let radius = positive(radius);
    let lightness = inverse_mass * drop_mass * (radius / drop_radius);
    radius / ((radius + drop_radius) * max(lightness, V::splat(radius.token(), 1.0)).sqrt())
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

/// What drops keep from one substep to the next.
pub(crate) struct Crowding<S: Simd> {
    pub squeeze: Wide<S>,
    /// By this share a drop is content with less than its room: after birth, in an overfull tank, or crushed.
    pub slack: Wide<S>,
    /// Its squeeze over about one swing of the whole liquid.
    pub lasting: Wide<S>,
}

impl<S: Simd> Crowding<S> {
    /// Whether it is under no pressure, or only that of taking its room back.
    #[inline(always)]
    pub fn is_loose(&self) -> Mask<S> {
        self.squeeze.simd_eq(0.0) | (self.slack.simd_ne(0.0) & self.squeeze.simd_lt(RECOVERS_BELOW))
    }

    /// Takes a new density. Returns the squeeze that makes the pressure. `recovery` is that of a substep, and
    /// `settling` the share of the way that the lasting squeeze goes.
    #[inline(always)]
    pub fn update(&mut self, density: Wide<S>, recovery: Wide<S>, settling: Wide<S>) -> Wide<S> {
        let zero = splat(density.token(), 0.0);
        let one = splat(density.token(), 1.0);
        let before = self.squeeze;
        let recovers: Mask<S> = before.simd_lt(RECOVERS_BELOW);
        let room = (self.slack + 1.0) * (one - only(recovers, recovery));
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
        self.lasting += (self.squeeze - self.lasting) * settling;
        let damped = self.squeeze + (self.squeeze - before) * SOUND_DAMPING;
        max(damped - self.lasting * RELAXATION, zero) * per_room
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::PI;

    use fearless_simd::{Level, dispatch};

    use super::*;
    use crate::model::liquid::REACH;

    fn kernel<S: Simd>(simd: S, [x, y]: [f32; 2]) -> f32 {
        let pair = WetPairs::<S>::new([splat(simd, x), splat(simd, y)], splat(simd, 2.0 * REACH));
        let wetting = pair.between_drops([splat(simd, 0.0); 2], None, None);
        wetting.density.as_slice()[0] * OWN_DENSITY
    }

    /// At a drop of radius 1, from these rows of a hexagonal lattice in which each has its own area.
    fn density_from(rows: std::ops::RangeInclusive<i8>) -> f32 {
        let rise = 0.75_f32.sqrt();
        let pitch = (PI / rise).sqrt();
        let mut density = 0.0;
        for row in rows.map(f32::from) {
            for column in (-5..=5_i8).map(f32::from) {
                let place = [(column + 0.5 * row) * pitch, row * rise * pitch];
                density += dispatch!(Level::new(), simd => kernel(simd, place));
            }
        }
        density
    }

    #[test]
    fn a_lattice_at_rest_has_a_density_of_one_within_and_at_a_wall() {
        assert!((density_from(-3..=3) - 1.0).abs() < 1e-3);
        let [of_wall, _] = wall(1.0 / REACH);
        assert!((density_from(0..=3) + of_wall - 1.0).abs() < 1e-3);
    }
}
