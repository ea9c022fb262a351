//! The first sweep: each drop finds its density, and from that its pressure.

use fearless_simd::prelude::*;
use glam::Vec2;

use super::lift;
use super::parting::part_near_drops;
use crate::base::cache::{align_stack, prefetch};
use crate::base::columns::Column;
use crate::base::gather::PASSES_AHEAD;
use crate::base::mail::{Mail, Outbox};
use crate::base::transpose::{Quad, load_quads, store_quads};
use crate::base::wide::{
    BLOCK, add_to, lanes, load, load_pair, only, spilled, splat, store, vectors,
};
use crate::model::balls::GONE;
use crate::model::balls::flags::{ASLEEP, having};
use crate::neighbours::list::NeighbourList;
use crate::notes::Noted;
use crate::physics::liquid::{self, Crowding, OWN_DENSITY, WetPairs};
use crate::physics::wall::{Clearance, MovingBall, WallBuffers};
use crate::step::advance::container::leaves;
use crate::step::plan::{BlockChoice, Plan};
use crate::step::records::wet::{WetTraits, scaled_pressure};
use crate::step::records::{Motion, Part, RecordDetail};
use crate::step::shared::Shared;
use crate::step::substep::LiquidSettings;
use crate::step::unlisted::PairCopies;

// How much of the rule a block needs: all of it; only the neighbours' motions; or only their positions, because neither
// viscosity nor cohesion acts in this substep.
const MIXED: u8 = 0;
const ALIKE: u8 = 1;
const FREE: u8 = 2;

/// A wall within a drop's reach.
#[derive(Clone, Copy, Debug)]
pub(super) struct Wetted {
    pub row: usize,
    /// The push for each unit of pressure over reach.
    pub push: Vec2,
    pub obstacle: Option<u32>,
}

/// What a body within a drop's reach adds to its density, and its push as in [`Wetted`].
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::step) struct Soaked {
    pub density: f32,
    pub push: Vec2,
}

/// What a batch keeps from the first sweep for the second.
#[derive(Clone, Debug, Default)]
pub(in crate::step) struct WetState {
    /// For each place of the wet pairs, as in [`Wetting`](liquid::Wetting).
    pub(super) slopes: [Column; 2],
    /// For each ball, the sum of viscosity and cohesion. Empty if the batch has no wet pairs.
    pub(super) pushes: [Column; 2],
    pub(super) wetted: Vec<Wetted>,
}

impl WetState {
    /// For a batch without drops.
    pub fn clear(&mut self) {
        if !self.is_empty() {
            self.pushes.iter_mut().for_each(|column| column.resize(0));
            self.wetted.clear();
        }
    }

    pub fn is_empty(&self) -> bool {
        self.pushes[0].is_empty() && self.wetted.is_empty()
    }
}

/// A thread's working memory.
#[derive(Default)]
pub(in crate::step) struct DensityBuffers {
    densities: Column,
    walls: WallBuffers,
}

/// That of one batch.
pub(in crate::step) struct DensitySweep<'a> {
    pub shared: &'a Shared<'a>,
    pub settings: &'a LiquidSettings,
    pub plan: &'a Plan,
    pub list: &'a NeighbourList,
    pub state: &'a mut WetState,
    pub own: Noted<&'a mut [f32]>,
    pub buffers: &'a mut DensityBuffers,
}

impl DensitySweep<'_> {
    /// `patched` has what the patch's pairs add.
    #[inline(always)]
    pub fn run<S: Simd>(mut self, simd: S, patched: &Mail<f32>, pressures: Part<'_>) {
        align_stack();
        let first_row = self.list.rows.start;
        self.buffers.densities.reset(self.own.len());
        for letter in patched.collect(&self.list.rows) {
            self.buffers.densities[letter.row - first_row] += letter.content;
        }
        for letter in self.shared.soaked.collect(&self.list.rows) {
            self.buffers.densities[letter.row - first_row] += letter.content.density;
        }
        self.state.wetted.clear();
        for at in vectors::<S>(self.own.len()) {
            self.add_walls(simd, at);
        }
        if self.list.any_drops {
            let is_viscous = self.shared.substep.viscous_substeps > 0.0;
            let alike = self.plan.alike(&self.list.mixed);
            let mixed = self.plan.mixed(&self.list.mixed);
            match self.plan.likeness {
                None => {}
                Some(likeness) if is_viscous || likeness.has_surface_tension() => {
                    self.sum_pairs::<S, ALIKE>(simd, alike)
                }
                Some(_) => self.sum_pairs::<S, FREE>(simd, alike),
            }
            if mixed.any() {
                self.sum_pairs::<S, MIXED>(simd, mixed);
            }
            if self.shared.substep.contacts.parts_coincident {
                let records = self.shared.records;
                part_near_drops(
                    simd,
                    self.list,
                    &mut self.own,
                    records,
                    self.settings,
                    alike,
                );
            }
        } else {
            self.state
                .pushes
                .iter_mut()
                .for_each(|column| column.resize(0));
        }
        self.find_pressures(simd, pressures.0);
    }

    #[inline(always)]
    fn sum_pairs<S: Simd, const KERNEL: u8>(&mut self, simd: S, blocks: BlockChoice<'_>) {
        let records = self.shared.records;
        let viscous_substeps = self.shared.substep.viscous_substeps;
        let (own, pairs) = (self.own.cut(), &self.list.wet);
        let WetState { slopes, pushes, .. } = self.state;
        for (slopes, pushes) in slopes.iter_mut().zip(pushes.iter_mut()) {
            slopes.resize(pairs.places());
            pushes.resize(own.len());
        }
        let [slopes_x, slopes_y] = slopes
            .each_mut()
            .map(|column| &mut column[..pairs.places()]);
        let scale = splat(simd, self.list.scale);
        for at in blocks.vectors::<S>(own.len()) {
            let row = self.list.rows.start + at;
            if !pairs.any_for::<S>(row) {
                store(splat(simd, 0.0), &mut pushes[0], at);
                store(splat(simd, 0.0), &mut pushes[1], at);
                continue;
            }
            let motion = Motion::<S>::from_fields(load_quads(simd, records.motions, row));
            let traits = WetTraits::<S>::of(&own, at, scale, self.settings);
            let [mut density, mut x, mut y] = [splat(simd, 0.0); 3];
            for pass in pairs.of(simd, row) {
                let other = Motion::from_fields(pass.read(records.motions));
                let (line, velocity) = (motion.line_to(&other), motion.velocity_of(&other));
                let wetting = if KERNEL == MIXED {
                    let other_traits = WetTraits::from_fields(pass.read(records.wet));
                    traits.meet(&other_traits, line, velocity, viscous_substeps)
                } else {
                    let damper = (KERNEL == ALIKE).then_some(traits.damper * viscous_substeps);
                    let cohesion = (KERNEL == ALIKE).then_some(traits.cohesion);
                    WetPairs::new(line, traits.reach + traits.reach)
                        .between_drops(velocity, damper, cohesion)
                };
                density += only(pass.names_another(row), wetting.density);
                if KERNEL != FREE {
                    x -= wetting.push[0];
                    y -= wetting.push[1];
                }
                prefetch_slopes(simd, [slopes_x, slopes_y], pass.place);
                store(wetting.slope[0], slopes_x, pass.place);
                store(wetting.slope[1], slopes_y, pass.place);
            }
            add_to(&mut self.buffers.densities, at, density * OWN_DENSITY);
            store(x, &mut pushes[0], at);
            store(y, &mut pushes[1], at);
        }
    }

    /// `records` is empty if no list names its balls.
    #[inline(always)]
    fn find_pressures<S: Simd>(&mut self, simd: S, records: &mut [Quad]) {
        let own = self.own.cut_mut();
        let scale = splat(simd, self.list.scale);
        for at in vectors::<S>(own.len()) {
            let is_drop = load(simd, own.reach, at).simd_gt(load(simd, own.radius, at))
                & load(simd, own.contact_radius, at).simd_gt(GONE);
            let is_read =
                !records.is_empty() && self.list.wet.any_for::<S>(self.list.rows.start + at);
            if !is_read && !is_drop.any_true() {
                continue;
            }
            let mut crowding = Crowding::<S> {
                squeeze: load(simd, own.notes.squeeze, at),
                slack: load(simd, own.notes.slack, at),
                lasting: load(simd, own.notes.lasting_squeeze, at),
            };
            let density = only(
                is_drop,
                load(simd, &self.buffers.densities, at) + OWN_DENSITY,
            );
            let is_awake = !having(simd, own.flags, at, ASLEEP);
            let recovery = only(is_awake, splat(simd, self.settings.recovery));
            let settling = only(is_awake, splat(simd, self.settings.settling));
            store(
                crowding.update(density, recovery, settling),
                own.notes.pressure,
                at,
            );
            store(crowding.lasting, own.notes.lasting_squeeze, at);
            store(crowding.squeeze, own.notes.squeeze, at);
            store(crowding.slack, own.notes.slack, at);
            if is_read {
                let pressure = scaled_pressure(simd, &own, at, scale, self.settings);
                let mut fields = [pressure; 4];
                if self.plan.details > RecordDetail::None {
                    fields = lift::record(simd, &own, at, pressure, self.settings);
                }
                store_quads(simd, fields, records, at);
            }
        }
    }

    #[inline(always)]
    fn add_walls<S: Simd>(&mut self, simd: S, at: usize) {
        let walls = self.shared.sweep.walls;
        let own = &self.own;
        let reach = load(simd, own.reach, at);
        let gap = reach - load(simd, own.radius, at);
        if !gap.simd_gt(0.0).any_true() {
            return;
        }
        let anchor = load_pair(simd, &own.anchor, at);
        let offset = load_pair(simd, &own.offset, at);
        let mut near = leaves(simd, walls.container, anchor, offset, reach);
        if !walls.obstacles.is_empty() {
            near |= load(simd, own.notes.clearance, at).simd_lt(gap)
                | load(simd, own.notes.near_segment, at).simd_gt(0.0);
        }
        near &= gap.simd_gt(0.0) & load(simd, own.inverse_mass, at).simd_gt(0.0);
        for lane in lanes(near) {
            self.wet_walls(at + lane);
        }
    }

    #[inline(never)]
    fn wet_walls(&mut self, row: usize) {
        let reach = f64::from(self.own.reach[row]);
        let group = self.shared.roster.group(self.list.rows.start + row);
        let ball = MovingBall::at_rest(&self.own, row, group);
        let density = &mut self.buffers.densities[row];
        let mut clearance = Clearance::of(&self.own.notes, row);
        self.shared.sweep.visit_near(
            &ball,
            reach,
            &mut clearance,
            &mut self.buffers.walls,
            |wall| {
                let [more, push] = liquid::wall((wall.distance / reach) as f32);
                *density += more;
                self.state.wetted.push(Wetted {
                    row,
                    push: wall.normal.as_vec2() * push,
                    obstacle: wall.obstacle,
                });
            },
        );
        clearance.store(&mut self.own.notes, row);
    }
}

#[inline(always)]
pub(super) fn prefetch_slopes<S: Simd>(simd: S, slopes: [&[f32]; 2], place: usize) {
    for column in slopes {
        prefetch(simd, column, place + PASSES_AHEAD * BLOCK);
    }
}

/// Sends both balls of each pair what it adds to their density.
#[inline(always)]
pub(in crate::step) fn send_densities<S: Simd>(
    simd: S,
    copies: &PairCopies,
    settings: &LiquidSettings,
    outbox: &mut Outbox<f32>,
) {
    for at in vectors::<S>(copies.len()) {
        let pairs = copies.vector(simd, at, settings.dt);
        let own = WetTraits::<S>::of(&copies.sides[0], at, pairs.scale, settings);
        let other = WetTraits::of(&copies.sides[1], at, pairs.scale, settings);
        let densities =
            spilled(own.meet(&other, pairs.line, pairs.velocity, 0.0).density * OWN_DENSITY);
        for (&[a, b], density) in pairs.rows.iter().zip(densities) {
            outbox.send(a, density);
            outbox.send(b, density);
        }
    }
}
