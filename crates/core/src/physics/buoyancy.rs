//! Archimedes' law, where the drops alone would not obey it.
//!
//! Drops under pressure form a lattice, which holds a small thing against its buoyancy, and none gets under a thing that lies
//! on the floor. So a wet thing compares their push with what a true liquid would give: its buoyancy and its drag. What is
//! missing, in the way that it should go, is its *lift*.

use std::f32::consts::PI;

use fearless_simd::prelude::*;

use crate::base::wide::{Wide, max, min, only, positive, splat};

/// A side counts as dry up to the first share of a full wetting, and as wet from the second.
const WETTING: [f32; 2] = [0.3, 0.5];
/// A thing within this share of the liquid's density is lifted only in part, so that a neutral one stays. Without it, a crate
/// about as dense as the water can keep that stirred.
const NEUTRAL: f32 = 0.1;
/// The drag of a slow disc, over viscosity × speed. It is Lamb's law, with its logarithm taken as 1.
const STOKES: f32 = 4.0 * PI;

/// A vector of things in a liquid. Time is counted in substeps, and speeds and pushes are upwards.
pub(crate) struct Immersed<S: Simd> {
    pub mass: Wide<S>,
    /// The area that it displaces, and half its width.
    pub displaced: Wide<S>,
    pub half_width: Wide<S>,
    /// Those of the liquid around it. The viscosity is kinematic.
    pub density: Wide<S>,
    pub viscosity: Wide<S>,
    /// Its speed through that.
    pub slip: Wide<S>,
    /// That of the drops' pressures.
    pub push: Wide<S>,
    /// How wet its top, its underside and its flanks are, as shares of a full wetting.
    pub above: Wide<S>,
    pub below: Wide<S>,
    pub beside: Wide<S>,
}

#[inline(always)]
fn wetness<S: Simd>(share: Wide<S>) -> Wide<S> {
    let [dry, wet] = WETTING;
    min(
        positive((share - dry) * (1.0 / (wet - dry))),
        splat(share.token(), 1.0),
    )
}

impl<S: Simd> Immersed<S> {
    /// `gravity` is in lengths per substep squared.
    #[inline(always)]
    pub fn lift(&self, gravity: f32) -> Wide<S> {
        let one = splat(self.mass.token(), 1.0);
        let excess = self.density * self.displaced - self.mass;
        let drag = self.density * (self.viscosity * STOKES + self.half_width * self.slip.abs());
        let wanted = excess * gravity - drag * self.slip;
        let missing = wanted - (self.push - self.mass * gravity);

        // Where there is no liquid ahead, something else is holding it.
        let [above, below] = [wetness::<S>(self.above), wetness::<S>(self.below)];
        let may_rise = max(above, one - below) * wetness::<S>(self.beside);
        let share = min(excess.abs() / (self.mass * NEUTRAL), one);
        let rising = only(excess.simd_gt(0.0), positive(missing) * may_rise);
        let sinking = only(excess.simd_lt(0.0), positive(-missing) * (above * below));
        (rising - sinking) * share
    }
}
