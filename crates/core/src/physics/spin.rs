//! Friction on balls that turn. They are uniform discs, and their turning is counted as the speed of their surface.

use std::ops::Deref;

use fearless_simd::prelude::*;

use super::contact::BallContact;
use super::friction::{coulomb, within};
use crate::base::wide::{Wide, max, min, positive, splat};
use crate::model::balls::Columns;
use crate::model::groups::Material;
use crate::model::traits::DISC;

/// The shares of a lone contact's shear, and of its sliding, that a substep removes. Rolling has the same.
const STIFFNESS: f32 = 0.6;
const DAMPING: f32 = 0.6;

/// What a contact needs to know of how its balls turn.
#[derive(Clone, Copy)]
pub(crate) struct Turning<S: Simd> {
    /// In radians a substep.
    pub spin: Wide<S>,
    /// The inverse mass that each of a ball's contacts feels along the surface.
    pub weight: Wide<S>,
    /// The radius that other balls feel.
    pub radius: Wide<S>,
}

/// That `weight`. A ball that cannot turn is held no more stiffly than one that can.
#[inline(always)]
pub(crate) fn weight<S: Simd, V: SimdFloat<S, Element = f32>>(
    inverse_mass: V,
    turn_weight: V,
    sharers: V,
) -> V {
    max(inverse_mass, turn_weight * (1.0 / DISC)) * (1.0 + DISC) * sharers
}

/// Contacts between balls that turn. Like the rest of [`BallContact`], shear is kept multiplied by the distance, and
/// pushes divided by it.
pub(crate) struct Surfaces<S: Simd> {
    balls: [Turning<S>; 2],
    distance: Wide<S>,
    /// The push for each unit of sliding, and the shear that gives each unit of push.
    per_slide: Wide<S>,
    per_push: Wide<S>,
    stiffness: f32,
}

/// An impulse across the line of centres, and the arm with which it turns each ball.
pub(crate) struct Twist<S: Simd> {
    impulse: Wide<S>,
    arms: [Wide<S>; 2],
}

impl<S: Simd> Twist<S> {
    /// As an impulse along the surface of one of the two balls.
    #[inline(always)]
    pub fn on(&self, ball: usize, per_radius: Wide<S>) -> Wide<S> {
        self.impulse * (self.arms[ball] * per_radius)
    }
}

impl<S: Simd> Surfaces<S> {
    #[inline(always)]
    pub fn new(contact: &BallContact<S>, balls: [Turning<S>; 2], stiffness: f32) -> Self {
        let weight = (balls[0].weight + balls[1].weight) * contact.distance_squared;
        let stiffness = STIFFNESS * stiffness;
        Self {
            balls,
            distance: contact.distance,
            per_slide: splat(weight.token(), 1.0) / weight,
            per_push: weight * (1.0 / stiffness),
            stiffness,
        }
    }

    /// A spring and a damper that give way at `limit`.
    #[inline(always)]
    fn hold(&self, shear: &mut Wide<S>, sliding: Wide<S>, limit: Wide<S>) -> Wide<S> {
        let stretched = *shear + sliding;
        *shear = within(stretched, limit * self.per_push);
        let to_stick = (stretched * self.stiffness + sliding * DAMPING) * self.per_slide;
        within(to_stick, limit)
    }

    /// Returns the push across the line of centres, and how it turns the balls.
    #[inline(always)]
    pub fn grip(
        &self,
        contact: &BallContact<S>,
        shear: &mut Wide<S>,
        limit: Wide<S>,
    ) -> (Wide<S>, Twist<S>) {
        // The two arms meet in the middle of the overlap, which keeps the angular momentum.
        let [own, other] = self.balls;
        let half_depth = positive(contact.depth) * 0.5;
        let arms = [
            positive(own.radius - half_depth),
            positive(other.radius - half_depth),
        ];
        let turning = own.spin * arms[0] + other.spin * arms[1];
        let grip = self.hold(shear, contact.sliding - turning * self.distance, limit);
        let impulse = grip * self.distance;
        (grip, Twist { impulse, arms })
    }

    /// Rolling friction. Its arm is the smaller radius.
    #[inline(always)]
    pub fn resist_rolling(&self, roll: &mut Wide<S>, limit: Wide<S>) -> Twist<S> {
        let [own, other] = self.balls;
        let arm = positive(min(own.radius, other.radius));
        let rolling = (other.spin - own.spin) * arm;
        Twist {
            impulse: self.hold(roll, rolling * self.distance, limit) * self.distance,
            arms: [arm, -arm],
        }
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
