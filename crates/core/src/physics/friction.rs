//! Coulomb's law, for every kind of contact: between balls, at walls and along solid links.

use std::ops::{Mul, Neg};

use fearless_simd::prelude::*;

/// A number, or a vector of them.
pub(crate) trait Real<Kind>: Copy + Mul<Output = Self> + Neg<Output = Self> {
    fn between(self, low: Self, high: Self) -> Self;
}

impl Real<f32> for f32 {
    fn between(self, low: Self, high: Self) -> Self {
        self.min(high).max(low)
    }
}

impl Real<f64> for f64 {
    fn between(self, low: Self, high: Self) -> Self {
        self.min(high).max(low)
    }
}

impl<S: Simd, V: SimdFloat<S>> Real<(S,)> for V {
    #[inline(always)]
    fn between(self, low: Self, high: Self) -> Self {
        self.min(high).max(low)
    }
}

/// As much of `to_stick`, the push that would stop the sliding, as a contact under this load can give.
#[inline(always)]
pub(crate) fn coulomb<Kind, T: Real<Kind>>(to_stick: T, load: T, coefficient: T) -> T {
    let limit = load * coefficient;
    to_stick.between(-limit, limit)
}
