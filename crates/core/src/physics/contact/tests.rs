//! Holds the vector code to the plain rule, bit for bit, on every instruction set.

use fearless_simd::{dispatch, prelude::*};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::reference::{self, Ball};
use super::{Contact, Partners};
use crate::base::instructions::InstructionSet;
use crate::base::wide::{WideInt, splat};
use crate::physics::friction;

#[inline(always)]
fn in_every_lane<S: Simd>(simd: S, ball: &Ball) -> Partners<S> {
    Partners {
        position: ball
            .position
            .map(|coordinate| WideInt::splat(simd, coordinate)),
        velocity: ball.velocity.map(|speed| splat(simd, speed)),
        radius: splat(simd, ball.radius),
        spring_weight: splat(simd, ball.spring_weight),
        damper_weight: splat(simd, ball.damper_weight),
        inverse_mass: splat(simd, 1.0),
    }
}

/// The impulse, and the new shear.
#[inline(always)]
fn by_vectors<S: Simd>(simd: S, balls: [&Ball; 2], coefficient: f32, shear: f32) -> [f32; 3] {
    let contact = Contact::new(
        &in_every_lane(simd, balls[0]),
        &in_every_lane(simd, balls[1]),
    );
    let push = contact.push();
    let (grip, shear) =
        friction::grip(&contact, splat(simd, shear), push, splat(simd, coefficient));
    let [x, y] = contact.away(push, grip);
    [-x[5], -y[5], shear[5]]
}

/// Near the place where the whole numbers wrap around.
fn ball() -> impl Strategy<Value = Ball> {
    let position = prop::array::uniform2(
        (-100_000_000..100_000_000).prop_map(|offset: i32| offset.wrapping_add(i32::MAX)),
    );
    let velocity = prop::array::uniform2(-1e7f32..1e7);
    (position, velocity, 3e7f32..1e8, 1e-9f32..1e-6, 1f32..9.0).prop_map(
        |(position, velocity, radius, weight, crowd)| Ball {
            position,
            velocity,
            radius,
            spring_weight: weight,
            damper_weight: weight * crowd,
        },
    )
}

proptest! {
    #![proptest_config(Config { cases: 5000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_vector_rule_has_the_bits_of_the_plain_one(
        a in ball(),
        b in ball(),
        friction in 0f32..2.0,
        shear in -1e15f32..1e15,
    ) {
        let mut new_shear = shear;
        let [x, y] = reference::impulse(&a, &b, friction, &mut new_shear);
        for set in InstructionSet::available() {
            let found = dispatch!(set.0, simd => by_vectors(simd, [&a, &b], friction, shear));
            prop_assert_eq!(found, [x, y, new_shear], "{}", set.name());
        }
    }
}
