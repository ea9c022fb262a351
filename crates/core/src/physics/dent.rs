//! How the radius that other balls feel departs from a ball's own: it grows after birth, dents under load and yields when crushed.

use fearless_simd::prelude::*;

use super::recovery::LAG;
use crate::base::wide::{Mask, Wide, min, only, positive, splat};

/// With friction, a ball slowly dents by this share of its overlap. That makes each contact a standard linear solid, which
/// damps the long waves that the contacts' own dampers cannot reach. Without it, the columns of a deep pile sway, and it
/// never sleeps whole.
pub(crate) const DENT: f32 = 0.15;
/// The share of a crushing overlap that each of its two balls gives up in a substep. So the pair gives up half. Without it, a
/// far heavier ball springs back out of a pile.
const YIELD: f32 = 0.25;
/// Under a far heavier ball, one yields from this overlap on, as a share of its diameter. The substeps aim at no more.
pub(crate) const YIELD_POINT: f32 = 0.045;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Dents {
    /// The share of its radius that a ball may grow by in a substep.
    pub growth: f32,
    /// The share of the way to its dent that a rough ball goes in a substep.
    pub rate: f32,
    /// Weight alone cannot explain a deeper overlap. A ball that has one stops growing.
    pub crushing: f32,
    /// The mass of a typical ball.
    pub typical_mass: f32,
    /// Whether something that nothing can stop is pushing.
    pub is_driven: bool,
    /// Whether some body is far heavier than a typical ball.
    pub any_heavy_body: bool,
}

/// What changes the contact radii of a vector of balls.
#[derive(Clone, Copy)]
pub(crate) struct Squeezed<S: Simd> {
    pub radius: Wide<S>,
    pub contact_radius: Wide<S>,
    pub inverse_mass: Wide<S>,
    /// The mean depth of its contacts.
    pub depth: Wide<S>,
    pub is_rough: Mask<S>,
}

impl Dents {
    /// Whether balls up to this radius can be crushed. Only a wall, a pin, or a far heavier ball or body can do it.
    pub fn can_crush(&self, radius: f32, has_contrast: bool) -> bool {
        // The substeps do not let a ball get as deep as a wall does.
        let deepest = if self.is_driven { 2.0 } else { 0.5 } * radius;
        (self.is_driven || self.any_heavy_body || has_contrast) && deepest > self.crushing
    }

    /// The contact radius after a substep.
    #[inline(always)]
    pub fn next<S: Simd>(&self, balls: Squeezed<S>, can_crush: bool) -> Wide<S> {
        let Squeezed {
            radius,
            contact_radius: felt,
            inverse_mass,
            depth,
            is_rough,
        } = balls;
        let simd = radius.token();
        // A ball that is born deep inside a larger one starts below zero, and has further to go.
        let growth = (radius - min(felt, splat(simd, 0.0))) * self.growth;
        let dented = radius - only(is_rough, depth * DENT);
        let rate = is_rough.select(splat(simd, self.rate), splat(simd, 1.0));
        let change = min((dented - felt) * rate, growth);

        // A heavy ball pushes no harder than a typical one, or it would wind up the light ones in a jam like springs.
        let lightness = min(inverse_mass * self.typical_mass, splat(simd, 1.0));
        let lightness = inverse_mass
            .simd_gt(0.0)
            .select(lightness, splat(simd, 1.0));
        // This much of the depth neither weight nor growth can explain.
        let excess = depth - (growth * lightness * LAG + self.crushing);
        let mut change = excess
            .simd_gt(0.0)
            .select(min(change, splat(simd, 0.0)), change);
        if can_crush {
            // A spring would store the blow and give it back.
            let least = if self.is_driven {
                0.0
            } else {
                2.0 * YIELD_POINT
            };
            let excess = min(excess, depth - radius * least);
            let yielded = min(excess, positive(felt)) * -YIELD;
            change = excess.simd_gt(0.0).select(min(change, yielded), change);
        }
        min(felt + change, radius)
    }
}
