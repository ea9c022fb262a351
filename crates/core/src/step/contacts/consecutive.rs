//! The loop for a list with consecutive pairs, which solves each of those once for both its balls.

use fearless_simd::prelude::*;

use super::kernel::{ALIKE, ROUGH};
use super::totals::{Handover, Totals};
use super::{CAREFUL, FlaggedVectors, ListedContacts};
use crate::base::gather::CONSECUTIVE_PASSES;
use crate::base::pipeline::pipeline;
use crate::base::wide::{BLOCK, load, shifted, splat, store, vectors};
use crate::step::sums::Sums;

impl ListedContacts<'_> {
    /// It has to be for every block, since each vector hands over to the next.
    #[inline(always)]
    pub(super) fn sum_consecutive<S: Simd, const KERNEL: u8, const CARE: u8>(
        &mut self,
        simd: S,
        sums: &mut Sums<&mut [f32]>,
        flagged: &mut FlaggedVectors<'_>,
    ) {
        let (list, records) = (self.passes.view(), self.records);
        let first_row = self.passes.rows().start;
        let parts_coincident = CARE == CAREFUL && self.settings.parts_coincident;
        let mut handover = Handover::none(simd);
        let mut last_shear = splat(simd, 0.0);
        for at in vectors::<S>(self.radii.len()) {
            self.needed_next.prefetch(simd, at);
            let passes = list.at::<S>(at);
            let own = self.own_balls::<S, KERNEL>(simd, first_row, at);
            let next = own.look_at::<KERNEL>(passes.get(simd, 0), records, parts_coincident);
            let (sharers, place) = (next.sharers, next.pass.place);
            let totals = pipeline(
                KERNEL <= ALIKE,
                passes.skip(CONSECUTIVE_PASSES).all(simd),
                &mut (&mut *self, &mut *flagged),
                #[inline(always)]
                |(this, flagged)| {
                    let mut totals = Totals::zero(simd);
                    let contact = this.add::<S, KERNEL, CARE>(&own, next, &mut totals, flagged);
                    handover.react(&mut totals, contact.counts(sharers));
                    totals
                },
                #[inline(always)]
                |pass| own.look_at::<KERNEL>(pass, records, parts_coincident),
                #[inline(always)]
                |(this, flagged), totals, other| {
                    this.add::<S, KERNEL, CARE>(&own, other, totals, flagged);
                },
            );
            if KERNEL == ROUGH {
                let shear = load(simd, &self.shears.slide, place);
                store(
                    shifted(last_shear, shear),
                    &mut self.shears.slide,
                    place + BLOCK,
                );
                last_shear = shear;
            }
            self.store::<S, KERNEL, CARE>(totals, sums, at);
        }
    }
}
