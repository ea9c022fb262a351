//! A strike: the exact collision of two balls, at the moment when they meet.
//!
//! Each one keeps momentum and cannot gain energy, so neither can any number of them in any order.

use fearless_simd::prelude::*;
use glam::DVec2;

use super::spin::Spin;
use crate::base::wide::{max, min};
use crate::model::groups::Material;
use crate::model::walls::segment::enter_circle;

/// Balls that do not bounce still strike if one is this many times as heavy. The spring of a contact is only as stiff as
/// the lighter ball allows, so it would store the heavier one's blow and give it back.
pub(crate) const MASS_CONTRAST: f32 = 4.0;

/// Balls that are packed together lose a blow in countless strikes within no time, which is called inelastic collapse.
/// They then move as one body, so the contact rule takes over. It does where the other contacts of the freer ball, times the
/// share of speed that a strike loses, come to this: then a blow comes back to a ball with less than it left with.
const COLLAPSE: f32 = 0.5;

/// Whether a pair bounces, given how many contacts share the freer of its balls.
#[inline(always)]
pub(crate) fn bounces<S: Simd, V: SimdFloat<S, Element = f32>>(
    restitution: V,
    sharers: V,
) -> V::Mask {
    let loss = (sharers - 1.0) * (-restitution + 1.0);
    restitution.simd_gt(0.0) & loss.simd_lt(COLLAPSE)
}

/// Whether a blow dies between two balls with these counts of contacts, in spite of their restitution.
#[inline]
pub(crate) fn collapses(restitution: f32, [a, b]: [f32; 2]) -> bool {
    restitution > 0.0 && (a.min(b).round() - 1.0) * (1.0 - restitution) >= COLLAPSE
}

/// Nothing slower bounces or strikes, so that things can come to rest. It is the speed of a fall of 1/32 radius.
#[inline]
pub(crate) fn slowest(gravity: f32, radius: f32) -> f32 {
    0.25 * (gravity * radius).sqrt()
}

/// The speed of a blow on a wall or a solid link. Only what a ball `brought` to the substep counts: what that has added is load,
/// and load must come to rest. What another blow has taken since is not there to bounce, so no more counts than is `left`.
#[inline(always)]
pub(crate) fn blow(brought: f64, left: f64, slowest: f64) -> f64 {
    brought.min(left + slowest).max(0.0)
}

/// The share of that speed that the ball gets back.
#[inline(always)]
pub(crate) fn rebound(blow: f64, slowest: f64, restitution: f32) -> f32 {
    if blow > slowest { restitution } else { 0.0 }
}

/// Whether two free balls with these inverse masses are far apart in weight.
#[inline(always)]
pub(crate) fn contrast<S: Simd, V: SimdFloat<S, Element = f32>>(a: V, b: V) -> V::Mask {
    let heavier = min(a, b);
    heavier.simd_gt(0.0) & max(a, b).simd_gt(heavier * MASS_CONTRAST)
}

/// When, from 0 to 1, a ball at `apart` from another meets it on the way to `apart + travel`; and the line between them then.
#[inline]
pub(crate) fn meeting(apart: DVec2, travel: DVec2, reach: f64) -> Option<(f64, DVec2)> {
    let time = enter_circle(DVec2::ZERO, reach, apart, travel)?;
    Some((time, (apart + travel * time).try_normalize()?))
}

/// What a strike adds to the second ball's velocity relative to the first, and to the sum of their surface speeds.
/// `normal` points at the second.
///
/// Their paths must not go on closing, but only `true_closing`, their speed at that very moment, bounces.
pub(crate) fn velocity_change(
    velocity: DVec2,
    true_closing: f64,
    normal: DVec2,
    spin: Spin,
    material: Material,
) -> (DVec2, f64) {
    let closing = (-velocity.dot(normal)).max(0.0);
    let push = closing.max(true_closing * (1.0 + f64::from(material.restitution)));
    let material = Material {
        rolling_friction: 0.0,
        ..material
    };
    let [along, turned] = spin.rub(velocity.dot(normal.perp()), 0.0, push, material);
    (normal * push + normal.perp() * along, turned)
}
