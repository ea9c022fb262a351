//! The kernels, and what each reads of a pair's two balls.

use fearless_simd::prelude::*;

use super::watch::part_coincident;
use crate::base::gather::Gather;
use crate::base::transpose::Quad;
use crate::base::wide::{Wide, counting_from};
use crate::physics::contact::{Pair, RelativeMotion, Traits};
use crate::step::records::{Motion, Tables, traits_from_fields};
use crate::step::survey::Likeness;

/// How much of the rule a block needs. Each has a loop of its own.
#[derive(Clone, Copy, Debug)]
pub(in crate::step) enum Kernel {
    /// Reads only the motions.
    Alike(Likeness),
    /// Reads the traits too.
    Smooth,
    /// And has friction.
    Rough,
    /// That turns the balls.
    Turning,
}

// The same as numbers, which a function can be generic over. The first is for alike balls at a stiffness of 1.
pub(super) const STIFF: u8 = 0;
pub(super) const ALIKE: u8 = 1;
pub(super) const SMOOTH: u8 = 2;
pub(super) const ROUGH: u8 = 3;
pub(super) const TURNING: u8 = 4;

/// A vector of a batch's balls. What their kernel does not read is zero.
pub(super) struct OwnBalls<S: Simd> {
    pub row: usize,
    pub motion: Motion<S>,
    pub traits: Traits<S>,
    pub spin: [Wide<S>; 4],
    pub per_radius: Wide<S>,
    /// Of balls that are alike.
    pub shared_radius: f32,
}

/// One neighbour of each.
pub(super) struct OtherBalls<'a, S: Simd> {
    pub pass: Gather<'a, S>,
    pub relative: RelativeMotion<S>,
    pub pair: Pair<S>,
    pub sharers: Wide<S>,
    pub traits: Traits<S>,
}

impl<S: Simd> OwnBalls<S> {
    #[inline(always)]
    pub fn look_at<'a, const KERNEL: u8>(
        &self,
        pass: Gather<'a, S>,
        records: Tables<&[Quad]>,
        parts_coincident: bool,
    ) -> OtherBalls<'a, S> {
        let simd = self.per_radius.token();
        let motion = Motion::<S>::from_fields(pass.read(records.motions));
        let (traits, pair) = if KERNEL <= ALIKE {
            let sharers = [self.motion.sharers, motion.sharers];
            (
                self.traits,
                Pair::alike(simd, self.shared_radius, sharers, KERNEL != STIFF),
            )
        } else {
            let traits = traits_from_fields::<S>(pass.read(records.traits));
            (traits, Pair::of(&self.traits, &traits))
        };
        let mut line = self.motion.line_to(&motion);
        if parts_coincident {
            line = part_coincident(simd, line, [counting_from(simd, self.row), pass.rows()]);
        }
        OtherBalls {
            pass,
            relative: RelativeMotion::new(line, self.motion.velocity_of(&motion)),
            pair,
            sharers: motion.sharers,
            traits,
        }
    }
}
