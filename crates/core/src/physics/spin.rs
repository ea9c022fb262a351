//! Friction on balls that turn. They are uniform discs, and their turning is counted as the speed of their surface.

use std::ops::Deref;

use fearless_simd::prelude::*;

use super::contact::{BallContact, Traits};
use super::friction::{Grip, coulomb};
use crate::base::wide::{Wide, min, only, positive};
use crate::model::balls::Columns;
use crate::model::groups::Material;
use crate::model::traits::DISC;

/// What a contact needs to know of how its balls turn.
#[derive(Clone, Copy)]
pub(crate) struct Turning<S: Simd> {
    /// In radians a substep.
    pub spin: Wide<S>,
    /// As [`roller_weight`] has it.
    pub roller_weight: Wide<S>,
    pub traits: Traits<S>,
}

/// A pinned ball has no weight in its contacts, but friction can still turn it. This is the inverse mass that it then feels.
#[inline(always)]
pub(crate) fn roller_weight<S: Simd, V: SimdFloat<S, Element = f32>>(
    inverse_mass: V,
    turn_weight: V,
    sharers: V,
) -> V {
    only(
        inverse_mass.simd_eq(0.0),
        turn_weight * (1.0 / DISC) * sharers,
    )
}

/// Contacts between balls that may turn. For two that cannot, they give the very bits of a plain [`Grip`].
pub(crate) struct Surfaces<S: Simd> {
    balls: [Turning<S>; 2],
    distance: Wide<S>,
    grip: Grip<S>,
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
    pub fn new(contact: &BallContact<S>, balls @ [own, other]: [Turning<S>; 2]) -> Self {
        let mut grip = Grip::of(contact);
        let of_rollers = own.roller_weight + other.roller_weight;
        let weight = own.traits.spring_weight + other.traits.spring_weight;
        let any_roller = min(of_rollers, weight).simd_gt(0.0);
        if any_roller.any_true() {
            grip = grip.softened(only(any_roller, of_rollers / weight) + 1.0);
        }
        Self {
            balls,
            distance: contact.distance,
            grip,
        }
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
            positive(own.traits.radius - half_depth),
            positive(other.traits.radius - half_depth),
        ];
        let turning = own.spin * arms[0] + other.spin * arms[1];
        let grip = self
            .grip
            .hold(shear, contact.sliding - turning * self.distance, limit);
        let impulse = grip * self.distance;
        (grip, Twist { impulse, arms })
    }

    /// Rolling friction. Its arm is the smaller radius.
    #[inline(always)]
    pub fn resist_rolling(&self, roll: &mut Wide<S>, limit: Wide<S>) -> Twist<S> {
        let [own, other] = self.balls;
        let arm = positive(min(own.traits.radius, other.traits.radius));
        let rolling = (other.spin - own.spin) * arm;
        Twist {
            impulse: self.grip.hold(roll, rolling * self.distance, limit) * self.distance,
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
