//! One batch's sweep: its balls collide, move, and write their records for the next substep, in one trip through the cache.
//!
//! Each part is a short loop of its own. One long loop measures slower: it runs out of registers, and each vector waits
//! for its own contacts before it can move.

use fearless_simd::{dispatch, prelude::*};
use glam::Vec2;

use super::advance::container::ByContainer;
use super::advance::{Mover, Unfinished};
use super::contacts::watch::Flagged;
use super::contacts::{Kernel, ListedContacts, NeededNext};
use super::liquid::{WetState, wall_push};
use super::plan::{Plan, Status};
use super::records::{Part, Recorder, Tables};
use super::report::Observations;
use super::shared::Shared;
use super::sleep::hold::{Sleepers, are_all_still};
use super::sums::Sums;
use super::{dents, turning};
use crate::base::columns::Column;
use crate::base::transpose::Quad;
use crate::base::wide::{BLOCK, add_to, load, splat, store, vectors};
use crate::model::balls::{Columns, move_anchor};
use crate::neighbours::drift::{Drift, USABLE_SKIN};
use crate::neighbours::list::NeighbourList;
use crate::notes::Noted;
use crate::physics::field;
use crate::physics::wall::WallBuffers;

/// What a batch leaves for the rest of the substep.
#[derive(Clone, Debug, Default)]
pub(super) struct BatchState {
    /// What contacts and local fields did to its balls. Only kept while anything bounces.
    pushes: [Vec<f32>; 2],
    pub observations: Observations,
    pub wet: WetState,
    by_container: ByContainer,
}

impl BatchState {
    /// The impulse on one of its balls in this substep, times the substep.
    pub fn push(&self, row: usize) -> Vec2 {
        let [xs, ys] = &self.pushes;
        xs.get(row).map_or(Vec2::ZERO, |&x| Vec2::new(x, ys[row]))
    }
}

/// A thread's working memory. It is reused from batch to batch, so it stays in the cache.
#[derive(Default)]
pub(super) struct BatchBuffers {
    sums: Sums<Column>,
    flagged: Vec<Flagged>,
    moving: MoveBuffers,
}

#[derive(Default)]
struct MoveBuffers {
    unfinished: Vec<Unfinished>,
    sleepers: Sleepers,
    walls: WallBuffers,
}

pub(super) struct Sweep<'a, 'rows> {
    pub shared: &'a Shared<'a>,
    pub plan: &'a Plan,
    pub list: &'a mut NeighbourList,
    pub drift: &'a mut Drift,
    pub state: &'a mut BatchState,
    pub own: &'a mut Noted<&'rows mut [f32]>,
    pub status: Status,
}

impl Sweep<'_, '_> {
    /// Returns the batch's new status.
    pub fn run(mut self, next: Tables<Part<'_>>, buffers: &mut BatchBuffers) -> Status {
        if self.would_repeat_itself() {
            return self.status;
        }
        let level = self.shared.level;
        let BatchBuffers {
            sums,
            flagged,
            moving,
        } = buffers;
        let mut sums = sums.for_rows(self.own.len());
        self.state.observations.forget_impulses();
        self.sum_contacts(&mut sums, flagged, next.motions.0);
        self.add_patch(&mut sums);
        self.add_pressures(&mut sums);
        self.add_fields(&mut sums);
        self.add_group_forces(&mut sums);
        dispatch!(level, simd => self.advance(simd, &mut sums, moving));
        dispatch!(level, simd => self.publish(simd, next));
        self.status
    }

    /// Counts the substeps in which neither it nor anything around it has moved.
    fn would_repeat_itself(&mut self) -> bool {
        let status = &mut self.status;
        // What the patch brings may be different in the next substep.
        let is_quiet = status.is_still
            && self.plan.has_still_surroundings
            && self
                .shared
                .patched
                .collect(&self.list.rows)
                .next()
                .is_none();
        if is_quiet && status.is_settled() {
            return true;
        }
        status.quiet = if is_quiet { status.quiet + 1 } else { 0 };
        false
    }

    fn needs_dents(&self) -> bool {
        let survey = &self.status.survey;
        survey.any_rough || survey.any_shrunken || self.can_crush()
    }

    fn can_crush(&self) -> bool {
        let dents = &self.shared.substep.dents;
        dents.can_crush(self.list.largest_radius, self.plan.has_contrast)
    }

    /// The overlaps are read as a frame ends, and a batch of sleepers may be skipped by then.
    fn keeps_overlaps(&self) -> bool {
        self.shared.substep.is_last || self.status.is_still
    }

    fn sum_contacts(
        &mut self,
        sums: &mut Sums<&mut [f32]>,
        flagged: &mut Vec<Flagged>,
        next: &[Quad],
    ) {
        if self.list.contacts.is_empty() {
            return sums.clear();
        }
        if self.status.survey.any_turns {
            sums.turn.fill(0.0);
        }
        let settings = self.shared.substep.contacts;
        let measures = self.needs_dents() || self.keeps_overlaps();
        let (list, own) = (&mut *self.list, &*self.own);
        let alike = self.plan.likeness.map(Kernel::Alike);
        for kernel in alike.into_iter().chain([general_kernel(self.plan, list)]) {
            let (blocks, has_contrast) = match kernel {
                Kernel::Alike(_) => (self.plan.alike(&list.mixed), false),
                _ => (self.plan.mixed(&list.mixed), self.plan.has_contrast),
            };
            if !blocks.any() {
                continue;
            }
            let contacts = ListedContacts {
                settings,
                kernel,
                blocks,
                watches: has_contrast
                    || list.materials.restitution.acts()
                    || settings.impact_threshold.is_some(),
                measures,
                records: self.shared.records,
                scale: list.scale,
                passes: &list.contacts,
                materials: &list.materials,
                shears: &mut list.shears,
                radii: own.radius,
                needed_next: &NeededNext::new(own, &list.anchors, next),
            };
            let seen = &mut self.state.observations;
            contacts.sum(self.shared.level, sums, flagged, seen);
        }
    }

    fn add_patch(&self, sums: &mut Sums<&mut [f32]>) {
        let rows = &self.list.rows;
        for letter in self.shared.patched.collect(rows) {
            sums.add(letter.row - rows.start, letter.content);
        }
    }

    fn add_pressures(&mut self, sums: &mut Sums<&mut [f32]>) {
        let BatchState {
            wet, observations, ..
        } = self.state;
        let Some(settings) = &self.shared.substep.liquid else {
            return;
        };
        for letter in self.shared.soaked.collect(&self.list.rows) {
            let row = letter.row - self.list.rows.start;
            sums.add_push(row, wall_push(self.own, row, letter.content.push, settings));
        }
        if !wet.is_empty() {
            let Shared {
                level,
                pressures,
                held,
                ..
            } = *self.shared;
            let alike = self.plan.alike(&self.list.mixed);
            let mixed = self.plan.mixed(&self.list.mixed);
            if alike.any() {
                dispatch!(level, simd => wet.add_pressures(simd, self.list, alike, pressures, sums));
            }
            if mixed.any() {
                let batch = (&*self.list, mixed, &mut *self.own);
                dispatch!(level, simd => wet.add_pressures_and_lift(simd, batch, (pressures, held), settings, sums));
            }
            wet.add_walls(
                self.shared,
                self.list.rows.start,
                self.own,
                settings,
                sums,
                observations,
            );
        }
    }

    /// Those that vary with position.
    fn add_fields(&self, sums: &mut Sums<&mut [f32]>) {
        let dt = self.shared.substep.dt;
        let own = &self.own;
        let fields = self.shared.forces.fields.values();
        for field in fields.filter(|field| field.is_local()) {
            for row in (0..own.len()).filter(|&row| own.inverse_mass[row] > 0.0) {
                if let Some(acceleration) = field::acceleration_at(field, own.position(row)) {
                    sums.add_push(row, acceleration * (dt * dt) / own.inverse_mass[row]);
                }
            }
        }
    }

    /// For the groups with their own gravity or drag.
    fn add_group_forces(&mut self, sums: &mut Sums<&mut [f32]>) {
        let Shared {
            substep, roster, ..
        } = self.shared;
        let own = &mut *self.own;
        for row in (0..own.len()).take_while(|_| substep.own_groups & self.list.groups != 0) {
            let extra = substep.extra_of(roster.group(self.list.rows.start + row));
            if let Some(extra) = extra.filter(|_| own.inverse_mass[row] > 0.0) {
                let change = own.velocity(row) * extra.keep + extra.gain;
                sums.add_push(row, change * substep.dt / own.inverse_mass[row]);
                if own.turns(row) {
                    sums.turn[row] += own.spin[row] * extra.keep * own.radius[row] * substep.dt
                        / own.turn_weight[row];
                }
            }
        }
    }

    /// All that follows from the sums.
    #[inline(always)]
    fn advance<S: Simd>(
        &mut self,
        simd: S,
        sums: &mut Sums<&mut [f32]>,
        buffers: &mut MoveBuffers,
    ) {
        let MoveBuffers {
            unfinished,
            sleepers,
            walls,
        } = buffers;
        let substep = self.shared.substep;
        let needs_dents = self.needs_dents();
        let can_crush = self.can_crush();
        if self.keeps_overlaps() {
            self.own.notes.overlap_sum.copy_from_slice(sums.overlap);
        }
        let own = &mut *self.own;
        let survey = &mut self.status.survey;
        add_pushes(simd, own, sums, substep.dt);
        for (kept, pushes) in self.state.pushes.iter_mut().zip(&sums.push) {
            kept.clear();
            if substep.bouncing_groups & self.list.groups != 0 {
                kept.extend_from_slice(pushes);
            }
        }
        let rows = &self.list.rows;
        for first in self.shared.with_surplus.blocks_among(rows.clone()) {
            spend_surplus(simd, own, first - rows.start);
        }
        if survey.any_sleepers {
            sleepers.remember(simd, own);
        }
        if survey.any_turns {
            turning::speed_up(simd, own, sums.turn, substep);
        }
        let mover = Mover {
            shared: self.shared,
            first_row: self.list.rows.start,
            groups: self.list.groups,
            any_sleepers: survey.any_sleepers,
            by_container: self
                .state
                .by_container
                .update(simd, self.shared, self.list, own),
            usable_skin: USABLE_SKIN * self.list.skin,
            buffers: walls,
        };
        let seen = &mut self.state.observations;
        let (unfinished, known) = mover.advance(simd, own, sums, unfinished, seen);
        if survey.any_sleepers {
            survey.any_sleepers = sleepers.hold(simd, own, substep);
            self.list.measure_drift(simd, own, substep.dt, self.drift);
        } else {
            let starts = unfinished.iter().map(|vector| vector.at);
            self.list
                .finish_drift(simd, own, starts, known, substep.dt, self.drift);
        }
        if survey.any_turns {
            turning::turn(simd, own, substep.dt);
        }
        if needs_dents {
            survey.any_shrunken = dents::update(simd, own, sums.overlap, substep.dents, can_crush);
        }
        self.status.is_still = survey.any_sleepers && are_all_still(simd, own);
        if !self.status.is_still {
            self.status.quiet = 0;
        }
    }

    /// Tells the neighbours where its balls now are.
    #[inline(always)]
    fn publish<S: Simd>(&mut self, simd: S, next: Tables<Part<'_>>) {
        let substep = self.shared.substep;
        if self.list.is_listed() {
            let recorder = Recorder {
                list: self.list,
                substep,
                details: self.plan.details,
            };
            self.status.survey.any_crowded = recorder.write(simd, self.own, next);
        } else {
            follow_with_anchors(self.own);
        }
        self.status.details = self.plan.details;
    }
}

/// The one for the blocks that have no likeness.
fn general_kernel(plan: &Plan, list: &NeighbourList) -> Kernel {
    match list.materials.friction.acts() {
        false => Kernel::Smooth,
        true if plan.any_turns => Kernel::Turning,
        true => Kernel::Rough,
    }
}

/// The forces that a program has set for the frame.
#[inline(always)]
fn add_pushes<S: Simd>(simd: S, own: &Columns<&mut [f32]>, sums: &mut Sums<&mut [f32]>, dt: f32) {
    for (sums, forces) in sums.push.iter_mut().zip([&own.push_x, &own.push_y]) {
        for at in vectors::<S>(forces.len()) {
            add_to(sums, at, load(simd, forces, at) * dt * dt);
        }
    }
}

/// Contacts have seen the mean velocity of the balls that links move. Their motion goes on from the true one.
#[inline(always)]
fn spend_surplus<S: Simd>(simd: S, own: &mut Noted<&mut [f32]>, block: usize) {
    for (velocities, surpluses) in own
        .balls
        .velocity
        .iter_mut()
        .zip([&mut own.notes.surplus_x, &mut own.notes.surplus_y])
    {
        for at in vectors::<S>(BLOCK).map(|at| block + at) {
            // Taking zero away, unlike adding it, leaves even the sign of a zero as it is.
            let lack = splat(simd, 0.0) - load(simd, surpluses, at);
            store(load(simd, velocities, at) - lack, velocities, at);
            store(splat(simd, 0.0), surpluses, at);
        }
    }
}

/// Balls that no list names never cause a sort, so their anchors follow them here instead.
#[inline(always)]
fn follow_with_anchors(own: &mut Columns<&mut [f32]>) {
    for (anchors, offsets) in own.anchor.iter_mut().zip(&mut own.offset) {
        for (anchor, offset) in anchors.iter_mut().zip(offsets.iter_mut()) {
            move_anchor(anchor, offset, 0.0);
        }
    }
}
