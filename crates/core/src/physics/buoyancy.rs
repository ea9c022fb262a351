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
/// A thing within this share of the liquid's density is lifted only in part, so that a neutral one stays.
const NEUTRAL: f32 = 0.1;
/// The drag of a slow disc, over viscosity × speed, and the least viscosity, over √(gravity × a drop's radius³).
const STOKES: f32 = 4.0 * PI;
const OWN_VISCOSITY: f32 = 0.07;
/// Drag may take no greater share of a thing's speed in a substep, since it acts a substep late.
const MOST_DRAG: f32 = 0.3;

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
    /// `drop` has a drop's radius and its mass.
    #[inline(always)]
    pub fn lift(&self, gravity: f32, [drop_radius, drop_mass]: [f32; 2]) -> Wide<S> {
        let one = splat(self.mass.token(), 1.0);
        let excess = self.density * self.displaced - self.mass;
        let own_viscosity = OWN_VISCOSITY * drop_radius * (gravity * drop_radius).sqrt();
        let drag = self.density
            * ((self.viscosity + own_viscosity) * STOKES + self.half_width * self.slip.abs());
        // The drops that take the recoil weigh about as much as those that it displaces, and one more.
        let inertia = min(self.mass, self.density * self.displaced + drop_mass);
        let wanted = (excess * gravity - drag * self.slip) / max(drag / (inertia * MOST_DRAG), one);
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
