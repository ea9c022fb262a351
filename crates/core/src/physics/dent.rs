//! How the radius that other balls feel departs from a ball's own: it grows after birth, dents under load and yields when crushed.

use fearless_simd::prelude::*;

use crate::base::wide::{BLOCK, Mask, Wide, max, min, only, positive, splat};

/// Frames in which a ball grows by its radius.
pub(crate) const GROWING_FRAMES: f32 = 60.0;
/// With friction, a ball slowly dents by this share of its overlap. That makes each contact a standard linear solid,
/// which damps the long waves that the contacts' own dampers cannot reach.
pub(crate) const DENT: f32 = 0.15;
/// A contact that is closed at a steady speed overlaps by up to this many substeps of that speed.
pub(crate) const LAG: f32 = 4.0;
/// The share of a crushing overlap that each of its two balls gives up in a substep.
pub(crate) const YIELD: f32 = 0.25;
/// Balls that are crushed along a wall lie in an exact line, and would stay in it. So each slips by this share of what it
/// yields, in a way of its own.
pub(crate) const BUCKLING: f32 = 0.1;
pub(crate) const BUCKLING_WAYS: [[f32; BLOCK]; 2] = [
    [
        1.0, -0.7, 0.2, -0.2, 0.7, -1.0, 0.4, -0.4, 1.0, -0.7, 0.2, -0.2, 0.7, -1.0, 0.4, -0.4,
    ],
    [
        0.2, -0.7, 1.0, -1.0, -0.4, 0.4, 0.7, -0.2, 0.2, -0.7, 1.0, -1.0, -0.4, 0.4, 0.7, -0.2,
    ],
];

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
    /// [`YIELD`] while something moves that nothing can stop, and otherwise zero.
    pub gives: f32,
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
    /// Whether a contact that is at most this deep can crush its balls.
    pub fn can_crush(&self, depth: f32) -> bool {
        self.gives > 0.0 && depth > self.crushing
    }

    /// The contact radius after a substep, and whether the ball is being crushed.
    #[inline(always)]
    pub fn next<S: Simd>(&self, balls: Squeezed<S>) -> (Wide<S>, Mask<S>) {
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
        let is_crushed = excess.simd_gt(0.0);
        let yielded = max(excess * -self.gives, -positive(felt) * self.gives);
        let change = is_crushed.select(min(change, yielded), change);
        (min(felt + change, radius), is_crushed)
    }
}
