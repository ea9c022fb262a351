//! Coulomb's law, for every kind of contact: between balls, at walls and along solid links.

use std::ops::{Mul, Neg};

use fearless_simd::prelude::*;

use super::contact::Contact;
use crate::base::wide::{Wide, max, min};

/// A contact's spring and damper across the line of centres, relative to those along it.
const SHEAR_STIFFNESS: f32 = 0.1;
const SHEAR_DAMPING: f32 = 0.3;

/// A number, or a vector of them.
pub(crate) trait Real: Copy + Mul<Output = Self> + Neg<Output = Self> {
    fn between(self, low: Self, high: Self) -> Self;
}

impl Real for f32 {
    fn between(self, low: Self, high: Self) -> Self {
        self.min(high).max(low)
    }
}

impl Real for f64 {
    fn between(self, low: Self, high: Self) -> Self {
        self.min(high).max(low)
    }
}

impl<S: Simd> Real for Wide<S> {
    #[inline(always)]
    fn between(self, low: Self, high: Self) -> Self {
        max(min(self, high), low)
    }
}

/// As much of `to_stick`, the push that would stop the sliding, as a contact under this load can give.
#[inline(always)]
pub(crate) fn coulomb<T: Real>(to_stick: T, load: T, coefficient: T) -> T {
    let limit = load * coefficient;
    to_stick.between(-limit, limit)
}

/// Between balls, friction is a spring that gives way at Coulomb's limit. Returns the push across the line of
/// centres, and the new shear.
#[inline(always)]
pub(crate) fn grip<S: Simd>(
    contact: &Contact<S>,
    shear: Wide<S>,
    load: Wide<S>,
    coefficient: Wide<S>,
) -> (Wide<S>, Wide<S>) {
    let stretched = shear + contact.sliding;
    let to_stick = stretched * SHEAR_STIFFNESS * contact.spring
        + contact.sliding * SHEAR_DAMPING * contact.damper;
    let furthest = load * coefficient * contact.spring_weight * (1.0 / SHEAR_STIFFNESS);
    (
        coulomb(to_stick, load, coefficient),
        stretched.between(-furthest, furthest),
    )
}
