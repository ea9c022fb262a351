//! How the radius that other balls feel departs from a ball's own: it grows after birth, dents under load and yields when crushed.

use fearless_simd::prelude::*;

use crate::base::wide::{LANES, Wide, max, min, splat};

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
pub(crate) const BUCKLING_WAYS: [[f32; LANES]; 2] = [
    [1.0, -0.7, 0.2, -0.2, 0.7, -1.0, 0.4, -0.4],
    [0.2, -0.7, 1.0, -1.0, -0.4, 0.4, 0.7, -0.2],
];

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Dents {
    /// The share of its radius that a ball may grow by in a substep.
    pub growth: f32,
    /// [`DENT`] or zero, and the share of the way to its dent that a ball goes in a substep.
    pub dent: f32,
    pub rate: f32,
    /// Weight alone cannot explain a deeper overlap. A ball that has one stops growing.
    pub crushing: f32,
    /// [`YIELD`] while something moves that nothing can stop, and otherwise zero.
    pub gives: f32,
}

impl Dents {
    /// Whether they can change a ball that has its full radius.
    pub fn shrink(&self) -> bool {
        self.dent > 0.0 || self.gives > 0.0
    }

    #[inline(always)]
    fn growth<S: Simd>(&self, radius: Wide<S>, felt: Wide<S>) -> Wide<S> {
        // A ball that is born deep inside a larger one starts below zero, and has further to go.
        (radius - min(felt, splat(radius.simd, 0.0))) * self.growth
    }

    /// How much of the mean depth of a ball's contacts neither weight nor growth can explain.
    #[inline(always)]
    pub fn excess<S: Simd>(&self, radius: Wide<S>, felt: Wide<S>, depth: Wide<S>) -> Wide<S> {
        depth - (self.growth(radius, felt) * LAG + self.crushing)
    }

    /// The contact radius after a substep, from that depth.
    #[inline(always)]
    pub fn next<S: Simd>(&self, radius: Wide<S>, felt: Wide<S>, depth: Wide<S>) -> Wide<S> {
        let zero = splat(radius.simd, 0.0);
        let change = min(
            (radius - depth * self.dent - felt) * self.rate,
            self.growth(radius, felt),
        );
        let excess = self.excess(radius, felt, depth);
        let yielded = max(excess * -self.gives, -max(felt, zero) * self.gives);
        min(
            felt + excess.simd_gt(0.0).select(min(change, yielded), change),
            radius,
        )
    }
}
