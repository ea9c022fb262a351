//! What a wet pair does, whether its balls are two drops, or a drop and a solid ball.

use std::ops::Deref;

use fearless_simd::prelude::*;

use crate::base::wide::{Wide, load, min, only, splat};
use crate::model::balls::{Columns, GONE};
use crate::notes::Noted;
use crate::physics::liquid::{
    self, COHESION, DAMPER_PER_VISCOSITY, MOST_DAMPER, NEAREST, WetPairs, Wetting,
};
use crate::step::substep::LiquidSettings;

/// The reach of a row that takes no part. With any other reach it adds up to less than zero.
const ABSENT: f32 = -1e12;

/// What a wet pair needs to know of its balls, apart from their motion and their pressure.
#[derive(Clone, Copy)]
pub(in crate::step) struct WetTraits<S: Simd> {
    /// A drop's reach, or a solid ball's radius.
    pub reach: Wide<S>,
    /// As [`liquid::cover`] has it. Zero for a drop.
    cover: Wide<S>,
    /// As in [`WetPairs::between_drops`].
    pub damper: Wide<S>,
    pub cohesion: Wide<S>,
}

impl<S: Simd> WetTraits<S> {
    /// `scale` turns the world's lengths into the records'.
    #[inline(always)]
    pub fn of(
        balls: &Columns<impl Deref<Target = [f32]>>,
        at: usize,
        scale: Wide<S>,
        settings: &LiquidSettings,
    ) -> Self {
        let simd = scale.token();
        let dt = settings.dt;
        let felt = load(simd, &balls.contact_radius, at);
        let reach = load(simd, &balls.reach, at);
        let inverse_mass = load(simd, &balls.inverse_mass, at);
        let is_drop = reach.simd_gt(load(simd, &balls.radius, at));
        let mut cover = splat(simd, 0.0);
        if !is_drop.all_true() {
            let of_ball = liquid::cover(felt, inverse_mass, settings.radius, settings.least_mass);
            cover = only(!is_drop, of_ball);
        }
        let is_present = (is_drop & felt.simd_gt(GONE)) | cover.simd_gt(0.0);
        let viscous = load(simd, &balls.viscosity, at)
            * (DAMPER_PER_VISCOSITY * dt / settings.viscous_passes as f32)
            / (reach * reach);
        let share = min(viscous + settings.least_damper, splat(simd, MOST_DAMPER));
        let cohesion = load(simd, &balls.surface_tension, at) * (COHESION * dt) * dt;
        Self {
            reach: is_present.select(is_drop.select(reach, felt) * scale, splat(simd, ABSENT)),
            cover,
            damper: only(inverse_mass.simd_gt(0.0), share / (inverse_mass * scale)),
            cohesion: min(cohesion, splat(simd, settings.most_cohesion)),
        }
    }

    #[inline(always)]
    pub fn to_fields(self) -> [Wide<S>; 4] {
        [self.reach, self.cover, self.damper, self.cohesion]
    }

    #[inline(always)]
    pub fn from_fields([reach, cover, damper, cohesion]: [Wide<S>; 4]) -> Self {
        Self {
            reach,
            cover,
            damper,
            cohesion,
        }
    }

    /// The direction to the other where both are drops, and nearer than any pressure would leave them. Elsewhere it is zero.
    #[inline(always)]
    pub fn way_to_near_drop(&self, other: &Self, [dx, dy]: [Wide<S>; 2]) -> [Wide<S>; 2] {
        let distance = (dx * dx + dy * dy).sqrt();
        let is_near = distance.simd_lt((self.reach + other.reach) * NEAREST)
            & distance.simd_gt(0.0)
            & (self.cover + other.cover).simd_eq(0.0);
        [only(is_near, dx / distance), only(is_near, dy / distance)]
    }

    /// The line and the velocity are the other's, as these see it. Viscosity acts for this many substeps.
    #[inline(always)]
    pub fn meet(
        &self,
        other: &Self,
        line: [Wide<S>; 2],
        velocity: [Wide<S>; 2],
        viscous_substeps: f32,
    ) -> Wetting<S> {
        let pairs = WetPairs::<S>::new(line, self.reach + other.reach);
        // Liquids of different tension do not stick to each other, so they keep apart.
        let cohesion = only(self.cohesion.simd_eq(other.cohesion), self.cohesion);
        let damper = min(self.damper, other.damper) * viscous_substeps;
        let drops = pairs.between_drops(velocity, Some(damper), Some(cohesion));
        let own_is_solid = self.cover.simd_gt(0.0);
        let has_solid = own_is_solid | other.cover.simd_gt(0.0);
        if !has_solid.any_true() {
            return drops;
        }
        let reach = own_is_solid.select(other.reach, self.reach);
        drops.or_where(has_solid, pairs.with_ball(self.cover + other.cover, reach))
    }
}

/// Pressure × area × dt², times the slope of the kernel. It is zero for a solid ball.
#[inline(always)]
pub(in crate::step) fn scaled_pressure<S: Simd>(
    simd: S,
    balls: &Noted<impl Deref<Target = [f32]>>,
    at: usize,
    scale: Wide<S>,
    settings: &LiquidSettings,
) -> Wide<S> {
    let radius = load(simd, &balls.radius, at);
    load(simd, &balls.notes.pressure, at) * settings.stiffness * radius * (radius * scale)
}
