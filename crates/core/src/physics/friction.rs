//! Coulomb's law, for every kind of contact: between balls, at walls and along solid links.

use fearless_simd::prelude::*;

use super::contact::BallContact;
use crate::base::wide::{Wide, max, min};

/// A contact's spring and damper across the line of centres, relative to those along it.
const SHEAR_STIFFNESS: f32 = 0.1;
const SHEAR_DAMPING: f32 = 0.3;

/// As much of `to_stick`, the push that would stop the sliding, as a contact under this load can give.
#[inline(always)]
pub(crate) fn coulomb(to_stick: f64, load: f64, coefficient: f64) -> f64 {
    let limit = load * coefficient;
    to_stick.min(limit).max(-limit)
}

/// The same for vectors, given the limit. A NaN gives the limit.
#[inline(always)]
pub(crate) fn within<S: Simd, V: SimdFloat<S>>(to_stick: V, limit: V) -> V {
    max(min(to_stick, limit), -limit)
}

/// Between balls, friction is a spring that gives way at Coulomb's limit. Returns the push across the line of
/// centres, and brings the shear up to date.
#[inline(always)]
pub(crate) fn grip<S: Simd>(
    contact: &BallContact<S>,
    shear: &mut Wide<S>,
    limit: Wide<S>,
) -> Wide<S> {
    let spring = contact.spring * SHEAR_STIFFNESS;
    let stretched = *shear + contact.sliding;
    let to_stick = stretched * spring + contact.sliding * SHEAR_DAMPING * contact.damper;
    *shear = within(
        stretched,
        limit * contact.per_spring * (1.0 / SHEAR_STIFFNESS),
    );
    within(to_stick, limit)
}
