//! Coulomb's law, for every kind of contact: between balls, at walls and along solid links.

use fearless_simd::prelude::*;

use super::contact::BallContact;
use crate::base::wide::{Wide, max, min, splat};

/// A contact's spring and damper across the line of centres, relative to those along it. With a damper as weak as the spring,
/// a heap trembles about twice as much.
pub(super) const SHEAR_STIFFNESS: f32 = 0.1;
const SHEAR_DAMPING: f32 = 0.3;

/// As much of `to_stick`, the push that would stop the sliding, as a contact under this load can give.
#[inline(always)]
pub(crate) fn coulomb(to_stick: f64, load: f64, coefficient: f64) -> f64 {
    let limit = load * coefficient;
    to_stick.min(limit).max(-limit)
}

/// The same for vectors, given the limit. A NaN gives the limit.
#[inline(always)]
fn within<S: Simd, V: SimdFloat<S, Element = f32>>(to_stick: V, limit: V) -> V {
    max(min(to_stick, limit), -limit)
}

/// Between balls, friction is a spring and a damper across the line of centres, which give way at Coulomb's limit.
/// Like the rest of [`BallContact`], shear and sliding are kept multiplied by the distance, and pushes divided by it.
#[derive(Clone, Copy)]
pub(crate) struct Grip<S: Simd> {
    spring: Wide<S>,
    per_spring: Wide<S>,
    damper: Wide<S>,
}

impl<S: Simd> Grip<S> {
    #[inline(always)]
    pub fn of(contact: &BallContact<S>) -> Self {
        Self {
            spring: contact.spring * SHEAR_STIFFNESS,
            per_spring: contact.per_spring * (1.0 / SHEAR_STIFFNESS),
            damper: contact.damper * SHEAR_DAMPING,
        }
    }

    #[inline(always)]
    pub fn softened(self, times: Wide<S>) -> Self {
        let share = splat(times.token(), 1.0) / times;
        Self {
            spring: self.spring * share,
            per_spring: self.per_spring * times,
            damper: self.damper * share,
        }
    }

    /// Returns the push, and brings the shear up to date.
    #[inline(always)]
    pub fn hold(&self, shear: &mut Wide<S>, sliding: Wide<S>, limit: Wide<S>) -> Wide<S> {
        let stretched = *shear + sliding;
        *shear = within(stretched, limit * self.per_spring);
        within(stretched * self.spring + sliding * self.damper, limit)
    }
}
