//! The contact rule: how hard a neighbour pushes on each ball of a tile.
//!
//! Velocities are in units per substep. Every length along the line between two centres is kept multiplied by
//! their distance, and every pull divided by it. That saves normalising the line, and lets the square root and the
//! two divisions run side by side.
//!
//! Swapping a pair's balls only flips signs, which is exact, so its two sides agree to the bit. The processors' own
//! `min` and `max` are safe here: they differ only in the sign of a zero, which is lost in the sums.

use fearless_simd::prelude::*;

use super::friction::coulomb;
use crate::base::wide::{Flags, Floats, Wide, max, min, splat};
use crate::model::groups::Material;

// A contact removes a share α of its overlap and β of its closing speed in a substep. Both are 1 for a lone pair,
// which makes its bounce exact. A chain is stable while α + 2β < 2, and a hexagonal pile while α + 2β < 4/3.

/// α is this over the number of contacts…
const FULL_CROWD: f32 = 6.0;
/// …but no more than one over this. Balls with few contacts can afford to be stiff, and they carry the force chains.
const LEAST_SPRING_WEIGHT: f32 = 0.9;
/// β is 1 / (1 + this × the ball's other contacts).
const CROWD_DAMPING: f32 = 1.5;
/// The same two for sliding, relative to the above.
const SHEAR_STIFFNESS: f32 = 0.1;
const SHEAR_DAMPING: f32 = 0.3;
/// A neighbour counts as a contact in part from about this many radii away, so that rounding cannot decide the count.
const FRINGE: f32 = 0.01;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Rule {
    pub dt: f32,
    /// Scales α. At most 1.
    pub stiffness: f32,
    /// For pairs that carry no material of their own.
    pub material: Material,
    pub any_friction: bool,
    pub any_bounce: bool,
    pub impact_threshold: Option<f32>,
}

impl Rule {
    /// Whether it matters when balls strike: to bounce them, or to report it.
    pub fn has_strikes(&self) -> bool {
        self.any_bounce || self.impact_threshold.is_some()
    }
}

/// A ball's inverse mass as its contacts' springs see it, and as their dampers do. All its contacts act at once,
/// so each gets only a share of the mass; both balls of a pair use the same total, which conserves momentum.
#[inline(always)]
pub(crate) fn weights<S: Simd>(
    rule: &Rule,
    inverse_mass: Wide<S>,
    contact_count: Wide<S>,
) -> [Wide<S>; 2] {
    let one = splat(contact_count.simd, 1.0);
    let others = max(contact_count - 1.0, splat(contact_count.simd, 0.0));
    let springs = max(
        contact_count * (1.0 / FULL_CROWD),
        one - min(others, one) * (1.0 - LEAST_SPRING_WEIGHT),
    );
    let dampers = others * CROWD_DAMPING + 1.0;
    // With α below β, a damper would brake balls that are not going to meet.
    [
        inverse_mass * min(springs * (1.0 / rule.stiffness), dampers),
        inverse_mass * dampers,
    ]
}

/// What one whole contact adds to a ball's presence.
#[inline(always)]
pub(crate) fn fringe<S: Simd>(radius: Wide<S>) -> Wide<S> {
    radius * radius * (2.0 * FRINGE)
}

/// A contact in each lane, seen from the tile's ball.
pub(crate) struct Contact<S: Simd> {
    pub distance_squared: Floats<S>,
    /// Below zero where the balls overlap: as it is, and times the distance.
    pub plain_gap: Floats<S>,
    gap: Floats<S>,
    /// How far the balls part, and slide past each other, in a substep.
    pub parting: Floats<S>,
    sliding: Floats<S>,
    spring_weight: Floats<S>,
    spring: Floats<S>,
    damper: Floats<S>,
}

impl<S: Simd> Contact<S> {
    /// From the neighbour's position and velocity relative to the ball's, and the totals of reach and the two weights.
    #[inline(always)]
    pub fn new([dx, dy, dvx, dvy, reach, spring_weight, damper_weight]: [Floats<S>; 7]) -> Self {
        let one = Floats::<S>::splat(dx.token(), 1.0);
        let distance_squared = dx * dx + dy * dy;
        let distance = distance_squared.sqrt();
        let spring_weight = spring_weight * distance_squared;

        Self {
            distance_squared,
            plain_gap: distance - reach,
            gap: (distance - reach) * distance,
            parting: dvx * dx + dvy * dy,
            sliding: dvy * dx - dvx * dy,
            spring_weight,
            spring: one / spring_weight,
            damper: one / (damper_weight * distance_squared),
        }
    }

    /// A spring and a damper, as a pull toward the neighbour. It is never above zero.
    #[inline(always)]
    pub fn pull(&self) -> Floats<S> {
        (self.gap * self.spring + self.parting * self.damper).min(0.0)
    }

    /// All of `fringe` if the balls touch now, or will once they have parted by this much; nothing beyond the fringe.
    #[inline(always)]
    pub fn presence(&self, parting: Floats<S>, fringe: Floats<S>) -> Floats<S> {
        ((fringe - parting.min(0.0)) - self.gap)
            .max(0.0)
            .min(fringe)
    }

    /// Whether the balls meet in this substep, and were not already pressed together.
    #[inline(always)]
    pub fn strikes(&self) -> Flags<S> {
        (self.gap + self.parting).simd_lt(0.0) & self.gap.simd_gt(self.parting * 0.5)
    }

    /// The pull that turns a lone pair's closing speed into `restitution` times as much apart.
    #[inline(always)]
    pub fn bounce(&self, restitution: Floats<S>) -> Floats<S> {
        self.parting * self.damper * (restitution + 1.0)
    }

    /// Coulomb friction as a spring that gives way. Returns the pull across the line, and the new shear.
    #[inline(always)]
    pub fn grip(
        &self,
        shear: Floats<S>,
        load: Floats<S>,
        friction: Floats<S>,
    ) -> (Floats<S>, Floats<S>) {
        let shear = shear + self.sliding;
        let wanted =
            shear * SHEAR_STIFFNESS * self.spring + self.sliding * SHEAR_DAMPING * self.damper;
        let furthest = load * friction * self.spring_weight * (1.0 / SHEAR_STIFFNESS);
        (
            coulomb(wanted, load, friction),
            shear.min(furthest).max(-furthest),
        )
    }
}
