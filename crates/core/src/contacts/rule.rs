//! The contact rule: how hard two balls push on each other, eight pairs at a time.

use fearless_simd::prelude::*;

use crate::group::Material;
use crate::simd::{LANES, Mask, Wide, max, min, only, splat};

/// The share of an overlap that one substep's push would remove (α). A hexagonal pile is stable while α + 2β < 4/3.
pub(crate) const STIFFNESS: f32 = 0.9;
/// The share of the closing speed that a contact removes (β) is this over the number of contacts, and 1 for a lone pair.
const CROWD_DAMPING: f32 = 0.9;
/// The same two for sliding, relative to the above.
const SHEAR_STIFFNESS: f32 = 0.25;
const SHEAR_DAMPING: f32 = 0.6;
/// A ball with more contacts than a hexagonal pile gives each a smaller share of its stiffness.
const FULL_CROWD: f32 = 6.0;

/// Two balls at one point have no line between them, so each lane brings its own.
const TIE_BREAK_X: [f32; LANES] = [0.96, -0.6, 0.28, -0.96, 0.6, -0.28, 0.8, -0.8];
const TIE_BREAK_Y: [f32; LANES] = [0.28, 0.8, -0.96, -0.28, -0.8, 0.96, 0.6, -0.6];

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
    let one = splat(crowd.simd, 1.0);
    [
        inverse_mass * max(crowd * (1.0 / FULL_CROWD), one),
        inverse_mass * crowd.simd_gt(one).select(crowd * (1.0 / CROWD_DAMPING), one),
    ]
}

/// Eight contacts, seen from their first balls.
pub(crate) struct Contact<S: Simd> {
    pub normal: [Wide<S>; 2],
    pub gap: Wide<S>,
    /// The speeds at which the balls part, and slide past each other.
    pub parting: Wide<S>,
    sliding: Wide<S>,
    spring_weight: Wide<S>,
    damper_weight: Wide<S>,
}

impl<S: Simd> Contact<S> {
    #[inline(always)]
    pub fn new([dx, dy, dvx, dvy, reach, spring_weight, damper_weight]: [Wide<S>; 7]) -> Self {
        let distance = (dx * dx + dy * dy).sqrt();
        let (apart, scale) = (distance.simd_gt(0.0), splat(dx.simd, 1.0) / distance);
        let x = apart.select(dx * scale, Wide::load_array(dx.simd, TIE_BREAK_X));
        let y = apart.select(dy * scale, Wide::load_array(dx.simd, TIE_BREAK_Y));
        let (parting, sliding) = (dvx * x + dvy * y, dvy * x - dvx * y);
        Self { normal: [x, y], gap: distance - reach, parting, sliding, spring_weight, damper_weight }
    }

    /// Whether the balls overlap now, or will within `time`.
    #[inline(always)]
    pub fn meets_within(&self, time: f32) -> Mask<S> {
        self.gap.simd_lt(max(self.parting * -time, splat(self.gap.simd, 0.0)))
    }

    /// A spring on the overlap and a damper on the closing speed. It never pulls.
    #[inline(always)]
    pub fn push(&self, rule: &Rule) -> Wide<S> {
        let push = self.gap * (-rule.stiffness / rule.dt) / self.spring_weight - self.parting / self.damper_weight;
        only(self.meets_within(rule.dt), max(push, splat(push.simd, 0.0)))
    }

    /// Whether the balls meet in this substep, and were not already pressed together.
    #[inline(always)]
    pub fn strikes(&self, rule: &Rule) -> Mask<S> {
        let closing = self.parting * -rule.dt;
        self.gap.simd_lt(closing) & self.gap.simd_gt(closing * -0.5)
    }

    /// The push that turns a lone pair's closing speed into `restitution` times as much apart.
    #[inline(always)]
    pub fn bounce(&self, restitution: Wide<S>) -> Wide<S> {
        -self.parting / self.damper_weight * (restitution + 1.0)
    }

    /// Coulomb friction as a spring that gives way at `limit`. Returns the impulse and the new shear.
    #[inline(always)]
    pub fn grip(&self, rule: &Rule, shear: Wide<S>, limit: Wide<S>) -> (Wide<S>, Wide<S>) {
        let stiffness = SHEAR_STIFFNESS * rule.stiffness / rule.dt;
        let wanted = shear * -stiffness / self.spring_weight - self.sliding * SHEAR_DAMPING / self.damper_weight;
        let furthest = limit * self.spring_weight * (1.0 / stiffness);
        (max(min(wanted, limit), -limit), max(min(shear + self.sliding * rule.dt, furthest), -furthest))
    }
}
