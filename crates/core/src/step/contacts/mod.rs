//! Runs the contact rule over a batch's neighbour list, for a vector of its balls at a time.
//!
//! A ball sums its contacts in the order of its list, and an empty lane adds zero, so the vectors' width does not show.
//! Nor does it show whether a pair is solved from both sides, or once.

mod consecutive;
mod kernel;
mod needed_next;
#[cfg(test)]
mod reference;
#[cfg(test)]
mod tests;
mod totals;
pub(super) mod watch;

use fearless_simd::{Level, dispatch, prelude::*};

pub(super) use kernel::Kernel;
use kernel::{ALIKE, OtherBalls, OwnBalls, ROUGH, SMOOTH, STIFF, TURNING};
pub(super) use needed_next::NeededNext;
use totals::Totals;
use watch::{Flagged, may_strike};

use super::plan::BlockChoice;
use super::records::{Motion, Tables, WEIGHT_SCALE, traits_from_fields, turning_from_fields};
use super::report::Observations;
use super::substep::ContactSettings;
use super::sums::Sums;
use crate::base::cache::align_stack;
use crate::base::gather::{Gather, Passes};
use crate::base::pipeline::pipeline;
use crate::base::transpose::{Quad, load_quads};
use crate::base::wide::{Wide, load, only, positive, splat, store, width};
use crate::neighbours::list::Shears;
use crate::neighbours::materials::PairMaterials;
use crate::physics::contact::BallContact;
use crate::physics::friction::Grip;
use crate::physics::spin::{Surfaces, Turning};

// How much care a loop takes. Each does all that the one before does.
const QUICK: u8 = 0;
/// It sums the overlaps.
const MEASURING: u8 = 1;
/// It looks for what is rare: strikes, impacts, and balls at one point.
const CAREFUL: u8 = 2;

/// The first `count` have something to tell.
struct FlaggedVectors<'a> {
    room: &'a mut [Flagged],
    count: usize,
}

/// The contacts of one batch.
pub(super) struct ListedContacts<'a> {
    pub settings: ContactSettings,
    pub kernel: Kernel,
    /// Those that it is for.
    pub blocks: BlockChoice<'a>,
    /// Whether it looks for strikes and impacts.
    pub watches: bool,
    /// Whether it sums the overlaps.
    pub measures: bool,
    pub records: Tables<&'a [Quad]>,
    pub scale: f32,
    pub passes: &'a Passes,
    pub materials: &'a PairMaterials,
    pub shears: &'a mut Shears,
    /// Those of its own balls.
    pub radii: &'a [f32],
    pub needed_next: &'a NeededNext<'a>,
}

impl ListedContacts<'_> {
    /// Fills in the sums: the overlaps only if it measures, and the turns only if its kernel has them.
    /// It tells `seen` of strikes and impacts. `flagged` is working memory.
    pub fn sum(
        mut self,
        level: Level,
        sums: &mut Sums<&mut [f32]>,
        flagged: &mut Vec<Flagged>,
        seen: &mut Observations,
    ) {
        let passes = self.passes;
        let is_careful = self.watches || self.settings.parts_coincident;
        let count = match (self.kernel, is_careful, self.measures) {
            (Kernel::Alike(_), false, false) if self.settings.stiffness == 1.0 => {
                self.sum_with::<STIFF, QUICK>(level, sums, flagged)
            }
            (Kernel::Alike(_), false, false) => self.sum_with::<ALIKE, QUICK>(level, sums, flagged),
            (Kernel::Alike(likeness), ..) if !self.watches => {
                self.measure_alike(level, likeness.radius, sums, flagged)
            }
            (Kernel::Alike(_), ..) => self.sum_with::<ALIKE, CAREFUL>(level, sums, flagged),
            (Kernel::Smooth, false, false) => self.sum_with::<SMOOTH, QUICK>(level, sums, flagged),
            (Kernel::Smooth, ..) => self.sum_with::<SMOOTH, CAREFUL>(level, sums, flagged),
            // Friction's dents always need the overlaps.
            (Kernel::Rough, false, _) => self.sum_with::<ROUGH, MEASURING>(level, sums, flagged),
            (Kernel::Rough, true, _) => self.sum_with::<ROUGH, CAREFUL>(level, sums, flagged),
            (Kernel::Turning, false, _) => {
                self.sum_with::<TURNING, MEASURING>(level, sums, flagged)
            }
            (Kernel::Turning, true, _) => self.sum_with::<TURNING, CAREFUL>(level, sums, flagged),
        };
        for flagged in &flagged[..count] {
            let (row, place) = (flagged.row as usize, flagged.place as usize);
            flagged.report(|lane| [row + lane, passes.other_in(place + lane)], seen);
        }
    }

    /// Balls at one point are rare, so it looks for them only if some overlap is as deep as theirs would be.
    fn measure_alike(
        &mut self,
        level: Level,
        radius: f32,
        sums: &mut Sums<&mut [f32]>,
        flagged: &mut Vec<Flagged>,
    ) -> usize {
        self.sum_with::<ALIKE, MEASURING>(level, sums, flagged);
        // A sum, unlike a search, is made of vectors.
        let is_deep = |&overlap: &f32| u32::from(overlap >= 2.0 * radius);
        if self.settings.parts_coincident && sums.overlap.iter().map(is_deep).sum::<u32>() > 0 {
            self.sum_with::<ALIKE, CAREFUL>(level, sums, flagged)
        } else {
            0
        }
    }

    /// Returns how many vectors it has flagged.
    // A browser optimises a function as a whole, and small ones sooner.
    #[cfg_attr(target_family = "wasm", inline(never))]
    fn sum_with<const KERNEL: u8, const CARE: u8>(
        &mut self,
        level: Level,
        sums: &mut Sums<&mut [f32]>,
        flagged: &mut Vec<Flagged>,
    ) -> usize {
        // With a copy of its own, the loop can keep the fields in registers.
        let copy = ListedContacts {
            shears: &mut *self.shears,
            ..*self
        };
        dispatch!(level, simd => copy.sum_vectors::<_, KERNEL, CARE>(simd, sums, flagged))
    }

    #[inline(always)]
    fn sum_vectors<S: Simd, const KERNEL: u8, const CARE: u8>(
        mut self,
        simd: S,
        sums: &mut Sums<&mut [f32]>,
        flagged: &mut Vec<Flagged>,
    ) -> usize {
        if CARE == CAREFUL && self.watches {
            // With room for every vector, the loop need not branch on which has something to tell.
            let most = self.passes.places() / width::<S>();
            flagged.resize(flagged.len().max(most), Flagged::default());
        }
        align_stack();
        self.passes.prefetch_first(simd);
        let sums = &mut sums.cut(self.radii.len());
        let mut flagged = FlaggedVectors {
            room: flagged,
            count: 0,
        };
        // What turns a ball is not the opposite of what turns the other.
        if KERNEL != TURNING && self.passes.has_consecutive && self.blocks.all() {
            self.sum_consecutive::<S, KERNEL, CARE>(simd, sums, &mut flagged);
        } else {
            self.sum_both_ways::<S, KERNEL, CARE>(simd, sums, &mut flagged);
        }
        flagged.count
    }

    #[inline(always)]
    fn sum_both_ways<S: Simd, const KERNEL: u8, const CARE: u8>(
        &mut self,
        simd: S,
        sums: &mut Sums<&mut [f32]>,
        flagged: &mut FlaggedVectors<'_>,
    ) {
        let (list, records) = (self.passes.view(), self.records);
        let first_row = self.passes.rows().start;
        let parts_coincident = CARE == CAREFUL && self.settings.parts_coincident;
        for at in self.blocks.vectors::<S>(self.radii.len()) {
            self.needed_next.prefetch(simd, at);
            let own = self.own_balls::<S, KERNEL>(simd, first_row, at);
            let totals = pipeline(
                KERNEL <= ALIKE,
                list.at::<S>(at).all(simd),
                &mut (&mut *self, &mut *flagged),
                #[inline(always)]
                |_| Totals::zero(simd),
                #[inline(always)]
                |pass| own.look_at::<KERNEL>(pass, records, parts_coincident),
                #[inline(always)]
                |(this, flagged), totals, other| {
                    this.add::<S, KERNEL, CARE>(&own, other, totals, flagged);
                },
            );
            self.store::<S, KERNEL, CARE>(totals, sums, at);
        }
    }

    /// In the world's units.
    #[inline(always)]
    fn store<S: Simd, const KERNEL: u8, const CARE: u8>(
        &self,
        totals: Totals<S>,
        sums: &mut Sums<&mut [f32]>,
        at: usize,
    ) {
        let mass = match self.kernel {
            Kernel::Alike(likeness) => 1.0 / likeness.inverse_mass,
            _ => WEIGHT_SCALE,
        };
        let unit = 1.0 / self.scale;
        store(totals.push[0] * (mass * unit), sums.push[0], at);
        store(totals.push[1] * (mass * unit), sums.push[1], at);
        store(
            totals.contacts.to_float::<Wide<S>>(),
            sums.contact_count,
            at,
        );
        if CARE >= MEASURING {
            store(totals.overlap * unit, sums.overlap, at);
        }
        if KERNEL == TURNING {
            store(totals.turn * (mass * unit), sums.turn, at);
        }
    }

    /// Reads only what the kernel needs.
    #[inline(always)]
    fn own_balls<S: Simd, const KERNEL: u8>(
        &self,
        simd: S,
        first_row: usize,
        at: usize,
    ) -> OwnBalls<S> {
        let row = first_row + at;
        let zero = splat(simd, 0.0);
        let mut own = OwnBalls {
            row,
            motion: Motion::from_fields(load_quads(simd, self.records.motions, row)),
            traits: traits_from_fields([zero; 4]),
            spin: [zero; 4],
            per_radius: zero,
            shared_radius: 0.0,
        };
        if let Kernel::Alike(likeness) = self.kernel {
            own.shared_radius = likeness.radius * self.scale;
        }
        if KERNEL > ALIKE {
            own.traits = traits_from_fields(load_quads(simd, self.records.traits, row));
        }
        if KERNEL == TURNING {
            own.spin = load_quads(simd, self.records.spins, row);
            let radius = load(simd, self.radii, at) * self.scale;
            own.per_radius = only(radius.simd_gt(0.0), splat(simd, 1.0) / radius);
        }
        own
    }

    /// Adds one contact for each ball.
    #[inline(always)]
    fn add<S: Simd, const KERNEL: u8, const CARE: u8>(
        &mut self,
        own: &OwnBalls<S>,
        other: OtherBalls<'_, S>,
        totals: &mut Totals<S>,
        flagged: &mut FlaggedVectors<'_>,
    ) -> BallContact<S> {
        let (simd, pass) = (other.sharers.token(), other.pass);
        let contact = BallContact::new(other.relative, other.pair, self.settings.stiffness);
        let mut push = contact.push();
        let least_speed = self.settings.slowest_watched() * self.scale * self.settings.dt;
        if CARE == CAREFUL && self.watches && contact.is_faster(splat(simd, least_speed)).any_true()
        {
            let may_strike = may_strike::<S>(
                self.materials.restitution.load(simd, pass.place),
                [own.motion.sharers, other.sharers],
                [own.traits.inverse_mass, other.traits.inverse_mass],
            );
            let flags = &mut flagged.room[flagged.count];
            let strikes = flags.watch(
                &contact,
                may_strike,
                splat(simd, self.scale),
                &self.settings,
            );
            (flags.row, flags.place) = (own.row as u32, pass.place as u32);
            flagged.count += usize::from(flags.any());
            push = only(!strikes, push);
        }
        if CARE == MEASURING || (CARE == CAREFUL && (KERNEL >= ROUGH || self.measures)) {
            totals.overlap += only(pass.names_another(own.row), positive(contact.depth));
        }

        let mut away = [push * contact.line[0], push * contact.line[1]];
        let rubs = KERNEL >= ROUGH && self.materials.friction.acts_at(simd, pass.place);
        if KERNEL == ROUGH && rubs {
            away = contact.away(push, self.grip(simd, pass, &contact, push));
        } else if KERNEL == TURNING && rubs {
            let balls = [
                turning_from_fields(own.spin, &own.traits),
                turning_from_fields(pass.read(self.records.spins), &other.traits),
            ];
            let [grip, turn] = self.grip_and_turn(pass, &contact, push, balls, own.per_radius);
            away = contact.away(push, grip);
            totals.turn += turn;
        }
        totals.push[0] -= away[0];
        totals.push[1] -= away[1];
        totals.contacts -= contact.counts(own.motion.sharers).to_vector();
        contact
    }

    #[inline(always)]
    fn grip<S: Simd>(
        &mut self,
        simd: S,
        pass: Gather<'_, S>,
        contact: &BallContact<S>,
        push: Wide<S>,
    ) -> Wide<S> {
        let limit = push * self.materials.friction.load(simd, pass.place);
        let mut shear = load(simd, &self.shears.slide, pass.place);
        let grip = Grip::of(contact).hold(&mut shear, contact.sliding, limit);
        store(shear, &mut self.shears.slide, pass.place);
        grip
    }

    /// Returns the push across the line of centres, and the impulse along the ball's own surface.
    #[inline(always)]
    fn grip_and_turn<S: Simd>(
        &mut self,
        pass: Gather<'_, S>,
        contact: &BallContact<S>,
        push: Wide<S>,
        balls: [Turning<S>; 2],
        per_radius: Wide<S>,
    ) -> [Wide<S>; 2] {
        let simd = push.token();
        let surfaces = Surfaces::new(contact, balls);
        let limit = push * self.materials.friction.load(simd, pass.place);
        let mut shear = load(simd, &self.shears.slide, pass.place);
        let (grip, twist) = surfaces.grip(contact, &mut shear, limit);
        store(shear, &mut self.shears.slide, pass.place);
        let mut turn = twist.on(0, per_radius);
        if !self.shears.roll.is_empty() {
            let limit = push * self.materials.rolling_friction.load(simd, pass.place);
            let mut roll = load(simd, &self.shears.roll, pass.place);
            turn += surfaces.resist_rolling(&mut roll, limit).on(0, per_radius);
            store(roll, &mut self.shears.roll, pass.place);
        }
        [grip, turn]
    }
}
