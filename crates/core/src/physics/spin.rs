//! Friction on balls that turn. They are uniform discs, and their turning is counted as the speed of their surface.

use std::ops::Deref;

use fearless_simd::prelude::*;

use super::contact::Contact;
use super::friction::{Real, coulomb};
use crate::base::wide::{Wide, max, min, splat};
use crate::model::balls::Columns;
use crate::model::groups::Material;
use crate::model::traits::DISC;

/// The shares of a lone contact's shear, and of its sliding, that a substep removes. Rolling has the same.
const STIFFNESS: f32 = 0.6;
const DAMPING: f32 = 0.6;

/// What a contact needs to know of how eight balls turn.
#[derive(Clone, Copy)]
pub(crate) struct Turning<S: Simd> {
    pub surface_speed: Wide<S>,
    /// The inverse mass that each of a ball's contacts feels along the surface.
    pub weight: Wide<S>,
    pub per_radius: Wide<S>,
    /// The radius that other balls feel.
    pub radius: Wide<S>,
}

/// That `weight`. A ball that cannot turn is held no more stiffly than one that can.
#[inline(always)]
pub(crate) fn weight<S: Simd>(
    inverse_mass: Wide<S>,
    turn_weight: Wide<S>,
    contact_count: Wide<S>,
) -> Wide<S> {
    let sharers = max(contact_count, splat(inverse_mass.simd, 1.0));
    max(inverse_mass, turn_weight * (1.0 / DISC)) * (1.0 + DISC) * sharers
}

/// Eight contacts between balls that turn. Like the rest of [`Contact`], shear is kept multiplied by the distance, and
/// pushes divided by it.
pub(crate) struct Surfaces<S: Simd> {
    balls: [Turning<S>; 2],
    distance: Wide<S>,
    /// The push for each unit of sliding, and the shear that gives each unit of push.
    per_slide: Wide<S>,
    per_push: Wide<S>,
    stiffness: f32,
}

impl<S: Simd> Surfaces<S> {
    #[inline(always)]
    pub fn new(contact: &Contact<S>, balls: [Turning<S>; 2], softness: f32) -> Self {
        let weight = (balls[0].weight + balls[1].weight) * contact.distance_squared;
        Self {
            balls,
            distance: contact.distance,
            per_slide: splat(weight.simd, 1.0) / weight,
            per_push: weight * (softness / STIFFNESS),
            stiffness: STIFFNESS / softness,
        }
    }

    /// A spring and a damper that give way at `limit`.
    #[inline(always)]
    fn hold(&self, shear: &mut Wide<S>, sliding: Wide<S>, limit: Wide<S>) -> Wide<S> {
        let stretched = *shear + sliding;
        let furthest = limit * self.per_push;
        *shear = stretched.between(-furthest, furthest);
        ((stretched * self.stiffness + sliding * DAMPING) * self.per_slide).between(-limit, limit)
    }

    /// Returns the push across the line of centres, and its impulse along the surface of each ball.
    #[inline(always)]
    pub fn grip(
        &self,
        contact: &Contact<S>,
        shear: &mut Wide<S>,
        limit: Wide<S>,
    ) -> (Wide<S>, [Wide<S>; 2]) {
        // The two arms meet in the middle of the overlap, which keeps the angular momentum.
        let zero = splat(limit.simd, 0.0);
        let [own, other] = self.balls;
        let own_arm = max(own.radius - contact.depth * 0.5, zero) * own.per_radius;
        let other_arm = max(other.radius - contact.depth * 0.5, zero) * other.per_radius;
        // A lane with no neighbour has arms that are not numbers, which `min` drops.
        let one = splat(limit.simd, 1.0);
        let own_arm = min(own_arm, one);
        let other_arm = min(other_arm, one);
        let turning = own.surface_speed * own_arm + other.surface_speed * other_arm;
        let grip = self.hold(shear, contact.sliding - turning * self.distance, limit);
        let impulse = grip * self.distance;
        (grip, [impulse * own_arm, impulse * other_arm])
    }

    /// Rolling friction, as an impulse along the surface of each ball. Its arm is the smaller radius.
    #[inline(always)]
    pub fn resist_rolling(&self, roll: &mut Wide<S>, limit: Wide<S>) -> [Wide<S>; 2] {
        let [own, other] = self.balls;
        let arm = max(min(own.radius, other.radius), splat(limit.simd, 0.0));
        let own_arm = arm * own.per_radius;
        let other_arm = arm * other.per_radius;
        let rolling = other.surface_speed * other_arm - own.surface_speed * own_arm;
        let impulse = self.hold(roll, rolling * self.distance, limit) * self.distance;
        [impulse * own_arm, -impulse * other_arm]
    }
}

/// One side of a rigid contact: with a wall, with a solid link, or in a strike.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Spin {
    pub surface_speed: f64,
    /// How many times as much a push along the contact changes that as it does the sliding of the centres. Zero if the
    /// ball cannot turn.
    pub ease: f64,
}

impl Spin {
    /// Against something that nothing can move.
    #[inline(always)]
    pub fn of<C: Deref<Target = [f32]>>(columns: &Columns<C>, row: usize) -> Self {
        if !columns.turns(row) {
            return Self::default();
        }
        Self {
            surface_speed: f64::from(columns.spin[row]) * f64::from(columns.radius[row]),
            ease: DISC.into(),
        }
    }
    /// What friction adds to `sliding`, that of the centres, and to the surface speed. `push` is what the contact has added
    /// along its normal, and `still` is the surface speed at which nothing rolls.
    #[inline(always)]
    pub fn rub(self, sliding: f64, still: f64, push: f64, material: Material) -> [f64; 2] {
        let friction = f64::from(material.friction);
        if self.ease == 0.0 {
            return [-coulomb(sliding, push, friction), 0.0];
        }
        let rolling_friction = f64::from(material.rolling_friction);
        let Self {
            surface_speed,
            ease,
        } = self;
        // The torque that would stop the rolling if the contact stuck, then the friction under that torque, and then the
        // torque again in case it slipped.
        let to_stop = (still - surface_speed) / ease + still - sliding;
        let torque = coulomb(to_stop, push, rolling_friction);
        let along = coulomb(
            (surface_speed + ease * torque - sliding) / (1.0 + ease),
            push,
            friction,
        );
        let torque = coulomb(
            (still - surface_speed) / ease + along,
            push,
            rolling_friction,
        );
        [along, ease * (torque - along)]
    }
}
