//! The contact rule: how hard a neighbour pushes on each ball of a tile.
//!
//! Swapping a pair's balls only flips signs, which is exact, so its two sides agree to the bit. The processors' own
//! `min` and `max` are safe here: they differ only in the sign of a zero, which is lost in the sums.

use fearless_simd::prelude::*;

use crate::group::Material;
use crate::simd::{Flags, Floats, Wide, max, splat};

/// The share of an overlap that one substep's push would remove (α). A hexagonal pile is stable while α + 2β < 4/3.
pub(crate) const STIFFNESS: f32 = 0.9;
/// The share of the closing speed that a contact removes (β) is 1 / (1 + this × the ball's other contacts).
const CROWD_DAMPING: f32 = 1.13;
/// The same two for sliding, relative to the above.
const SHEAR_STIFFNESS: f32 = 0.25;
const SHEAR_DAMPING: f32 = 0.6;
/// A ball with more contacts than a hexagonal pile gives each a smaller share of its stiffness.
const FULL_CROWD: f32 = 6.0;
/// A neighbour counts as a contact in part from this many radii away, so that rounding cannot decide the count.
pub(crate) const FRINGE: f32 = 0.01;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Rule {
    pub dt: f32,
    /// At most [`STIFFNESS`].
    pub stiffness: f32,
    /// For pairs that carry no material of their own.
    pub material: Material,
    pub any_friction: bool,
    pub any_bounce: bool,
    pub impact_threshold: Option<f32>,
}

/// A ball's inverse mass as its contacts' springs see it, and as their dampers do. All its contacts act at once,
/// so each gets only a share of the mass; both balls of a pair use the same total, which conserves momentum.
#[inline(always)]
pub(crate) fn weights<S: Simd>(inverse_mass: Wide<S>, crowd: Wide<S>) -> [Wide<S>; 2] {
    // A pinned ball is not quite weightless, so that no lane ever divides zero by zero.
let (one, inverse_mass) = (splat(crowd.simd, 1.0), inverse_mass + f32::MIN_POSITIVE);
    [inverse_mass * max(crowd * (1.0 / FULL_CROWD), one), inverse_mass * max((crowd - 1.0) * CROWD_DAMPING + 1.0, one)]
}

/// A contact in each lane, seen from the tile's ball.
#[derive(Clone, Copy)]
pub(crate) struct Contact<S: Simd> {
    /// From the neighbour to the ball, and one over its length.
    apart: [Floats<S>; 2],
    scale: Floats<S>,
    velocity: [Floats<S>; 2],
    gap: Floats<S>,
    spring_weight: Floats<S>,
    damper_weight: Floats<S>,
}

impl<S: Simd> Contact<S> {
    /// From the differences of position and velocity, and the totals of reach and the two weights.
    #[inline(always)]
    pub fn new([dx, dy, dvx, dvy, reach, spring_weight, damper_weight]: [Floats<S>; 7]) -> Self {
        let distance = (dx * dx + dy * dy).max(f32::MIN_POSITIVE).sqrt();
        let scale = Floats::<S>::splat(dx.token(), 1.0) / distance;
        Self { apart: [dx, dy], scale, velocity: [dvx, dvy], gap: distance - reach, spring_weight, damper_weight }
    }

    #[inline(always)]
    pub fn normal(&self) -> [Floats<S>; 2] {
        [self.apart[0] * self.scale, self.apart[1] * self.scale]
    }

    /// The speed at which the balls part.
    #[inline(always)]
    pub fn parting(&self) -> Floats<S> {
        let [x, y] = self.normal();
        self.velocity[0] * x + self.velocity[1] * y
    }

    #[inline(always)]
    pub fn overlap(&self) -> Floats<S> {
        self.gap.max(0.0) - self.gap
    }

    /// 1 if the balls overlap now or will within `time`, fading to 0 over the fringe.
    #[inline(always)]
    pub fn presence(&self, time: Floats<S>, per_fringe: Floats<S>) -> Floats<S> {
        let least_gap = self.gap + self.parting().min(0.0) * time;
        (Floats::<S>::splat(time.token(), 1.0) - least_gap * per_fringe).max(0.0).min(1.0)
    }

    /// A spring on the overlap, and a damper on any closing speed that the gap has no room for. It never pulls.
    #[inline(always)]
    pub fn push(&self, rule: &Rule) -> Floats<S> {
        let spring = self.overlap() * (rule.stiffness / rule.dt) / self.spring_weight;
        (spring - (self.parting() + self.gap.max(0.0) * (1.0 / rule.dt)) / self.damper_weight).max(0.0)
    }

    /// Whether the balls meet in this substep, and were not already pressed together.
    #[inline(always)]
    pub fn strikes(&self, rule: &Rule) -> Flags<S> {
        let closing = self.parting() * -rule.dt;
        self.gap.simd_lt(closing) & self.gap.simd_gt(closing * -0.5)
    }

    /// The push that turns a lone pair's closing speed into `restitution` times as much apart.
    #[inline(always)]
    pub fn bounce(&self, restitution: Floats<S>) -> Floats<S> {
        -self.parting() / self.damper_weight * (restitution + 1.0)
    }

    /// Coulomb friction as a spring that gives way at `limit`. Returns the impulse and the new shear.
    #[inline(always)]
    pub fn grip(&self, rule: &Rule, shear: Floats<S>, limit: Floats<S>) -> (Floats<S>, Floats<S>) {
        let (stiffness, [x, y]) = (SHEAR_STIFFNESS * rule.stiffness / rule.dt, self.normal());
 let sliding = self.velocity[1] * x - self.velocity[0] * y;
        let wanted = shear * -stiffness / self.spring_weight - sliding * SHEAR_DAMPING / self.damper_weight;
        let furthest = limit * self.spring_weight * (1.0 / stiffness);
        (wanted.min(limit).max(-limit), (shear + sliding * rule.dt).min(furthest).max(-furthest))
    }
}
