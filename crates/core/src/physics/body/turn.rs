//! The cosine and sine of what a body has turned by in a frame, which is mostly little.

use fearless_simd::prelude::*;
use glam::Vec2;

use crate::base::wide::{Wide, lanes, load, spilled, splat};
use crate::model::bodies::turn_of;

/// Up to here the series is exact to rounding.
const SMALL: f32 = 0.125;

#[inline(always)]
pub(crate) fn small_turn(angle: f32) -> Vec2 {
    if angle.abs() > SMALL {
        return turn_of(angle.into());
    }
    let squared = angle * angle;
    Vec2::new(
        1.0 - squared * (0.5 - squared * (1.0 / 24.0)),
        angle - angle * squared * (1.0 / 6.0 - squared * (1.0 / 120.0)),
    )
}

/// The same for a vector.
#[inline(always)]
pub(crate) fn small_turns<S: Simd>(simd: S, angles: Wide<S>) -> [Wide<S>; 2] {
    let squared = angles * angles;
    let cosines = squared * (squared * (1.0 / 24.0) - 0.5) + 1.0;
    let sines = angles - angles * squared * (splat(simd, 1.0 / 6.0) - squared * (1.0 / 120.0));
    let is_large = angles.abs().simd_gt(SMALL);
    if !is_large.any_true() {
        return [cosines, sines];
    }
    let [mut cosines, mut sines, angles] = [spilled(cosines), spilled(sines), spilled(angles)];
    for lane in lanes(is_large) {
        [cosines[lane], sines[lane]] = turn_of(angles[lane].into()).into();
    }
    [load(simd, &cosines, 0), load(simd, &sines, 0)]
}
