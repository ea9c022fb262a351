//! One batch's part of a substep.

use std::cell::RefCell;

use fearless_simd::{dispatch, f32x4, prelude::*};

use super::advance::{self, Surroundings};
use super::contacts::{Sums, Tables};
use super::links::{LinkSolver, LinkStep};
use super::prefetch::Prefetch;
use super::report::Observations;
use super::{Frame, Solver, birth};
use crate::base::parallel::Split;
use crate::base::phase::Phase;
use crate::base::records::{EIGHT, Eight, eight, from_quads, to_quads};
use crate::base::wide::{LANES, load, max, only, splat};
use crate::model::Model;
use crate::model::balls::Columns;
use crate::model::event::{Impact, Target};
use crate::neighbours::list::{HaloRun, NeighbourList};
use crate::physics::contact::{Rule, fringe};
use crate::physics::field::{self, Uniform};
use crate::physics::link::Motion;
use crate::physics::wall::WallBuffers;

/// What is left of a ball's contact count after a substep without contacts. It bridges the gaps in a rattle.
const CROWD_MEMORY: f32 = 0.7;

/// The numbers that hold for one substep.
pub(super) struct Substep {
    pub dt: f32,
    pub count: u32,
    pub rule: Rule,
    /// Whether it ends the frame.
    pub is_last: bool,
    pub uniform: Uniform,
    pub links: LinkStep,
    /// The share of its radius that a shrunken ball grows by, if there is any.
    pub growth: Option<f32>,
}

impl Substep {
    pub fn new(model: &Model, solver: &Solver, index: u32) -> Self {
        let settings = &model.settings;
        let count = solver.control.substeps;
        let dt = solver.control.dt(settings.frame_rate);
        let time =
            model.time() + f64::from(index) / (f64::from(settings.frame_rate) * f64::from(count));
        let is_last = index + 1 == count;
        let rule = Rule {
            dt,
            stiffness: solver.control.stiffness(),
            material: model.groups.material(0),
            any_friction: model.groups.any_friction(),
            any_bounce: model.groups.any_bounce(),
            impact_threshold: settings.impact_threshold,
        };
        Self {
            dt,
            count,
            rule,
            is_last,
            uniform: Uniform::new(
                settings.gravity.into(),
                settings.drag,
                model.forces.fields.values(),
                time,
                dt,
            ),
            links: LinkStep {
                dt,
                firmness: solver.control.link_share(),
                measure: is_last,
            },
            growth: solver
                .growing
                .then(|| 1.0 / (birth::GROWING_FRAMES * count as f32)),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct BatchOutput {
    /// The sums for the balls of its halo, which their own batches collect.
    halo_sums: Vec<Sums>,
    pub growing: bool,
    observations: Observations,
}

impl AsMut<Observations> for BatchOutput {
    fn as_mut(&mut self) -> &mut Observations {
        &mut self.observations
    }
}

/// A thread's working memory. It is reused from batch to batch, so it stays in the cache.
#[derive(Default)]
struct BatchBuffers {
    tables: Tables,
    /// The new velocities, before the walls have their say.
    next: [Vec<[f32; LANES]>; 2],
    walls: WallBuffers,
    link_sums: Vec<[f32; 2]>,
}

thread_local! {
    static BUFFERS: RefCell<BatchBuffers> = RefCell::default();
}

struct Batch<'a> {
    list: &'a mut NeighbourList,
    output: &'a mut BatchOutput,
    own: Columns<&'a mut [f32]>,
    buffers: &'a mut BatchBuffers,
}

impl Frame<'_> {
    pub(super) fn collide_and_move(&mut self, substep: &Substep) {
        let level = self.workers.instructions.0;
        self.solver.links.motion.clear();
        self.collide_each_colour(
            substep,
            |batch, around, _| dispatch!(level, simd => batch.advance(simd, substep, around)),
        );
    }

    pub(super) fn collide(&mut self, substep: &Substep) {
        let level = self.workers.instructions.0;
        self.solver
            .links
            .motion
            .resize(self.model.balls.row_count(), [0.0; 4]);
        self.collide_each_colour(substep, |batch, _, motion| dispatch!(level, simd => hand_to_links(simd, &batch.own, batch.buffers, motion.unwrap_or_default())));
    }

    fn collide_each_colour(
        &mut self,
        substep: &Substep,
        then: impl Fn(&mut Batch<'_>, &Surroundings<'_>, Option<&mut [Motion]>) + Sync,
    ) {
        (self.observe)(Phase::Contacts);
        let (around, columns) = Surroundings::of(self.model, substep);
        let Solver {
            neighbours,
            outputs,
            links,
            ..
        } = &mut *self.solver;
        outputs.resize_with(neighbours.lists.len(), BatchOutput::default);
        let mut rest = (
            columns,
            Some(&mut links.motion[..]).filter(|motion| !motion.is_empty()),
        );
        for colour in &neighbours.grid.colours {
            // A batch writes only its own balls, and reads only those of later colours, which have yet to move.
            let (earlier, outputs) = outputs[..colour.end].split_at_mut(colour.start);
            let lists = &mut neighbours.lists[colour.clone()];
            let end = lists[lists.len() - 1].rows.end;
            let own;
            (own, rest) = rest.split(end - lists[0].rows.start);
            let later = (end, rest.0.view());
            self.workers.each_with_output(lists, outputs, own, |list, output, (own, motion)| {
                BUFFERS.with_borrow_mut(|buffers| {
                    let mut batch = Batch { list, output, own, buffers };
                    dispatch!(self.workers.instructions.0, simd => batch.collide(simd, substep, &around, &later, earlier));
                    then(&mut batch, &around, motion);
                });
            });
        }
    }

    pub(super) fn move_linked(&mut self, substep: &Substep) {
        let (around, columns) = Surroundings::of(self.model, substep);
        let Solver {
            neighbours,
            outputs,
            links,
            ..
        } = &mut *self.solver;
        self.workers.each_with_output(&mut neighbours.lists, outputs, columns, |list, output, own| {
            BUFFERS.with_borrow_mut(|buffers| {
                let rows = list.rows.clone();
                dispatch!(self.workers.instructions.0, simd => {
                    take_from_links(simd, links, &links.motion[rows.clone()], &around.slots[rows], own.inverse_mass, buffers);
                    Batch { list, output, own, buffers }.advance(simd, substep, &around);
                });
            });
        });
    }
}

impl Batch<'_> {
    #[inline(always)]
    fn advance<S: Simd>(&mut self, simd: S, substep: &Substep, around: &Surroundings<'_>) {
        let next = self.buffers.next.each_ref().map(|next| &next[..]);
        let mut mover = advance::Mover {
            around,
            substep,
            first_row: self.list.rows.start,
            buffers: &mut self.buffers.walls,
            observations: &mut self.output.observations,
        };
        self.list.drift.furthest = mover.advance(simd, &mut self.own, next);
        self.list.find_outliers(simd, &self.own, substep.dt);
        advance::rebase_non_colliding(&mut self.own);
    }

    /// Leaves the new velocities in `buffers.next`. `later` is the rows of the later colours, and the first's number.
    #[inline(always)]
    fn collide<S: Simd>(
        &mut self,
        simd: S,
        step: &Substep,
        around: &Surroundings<'_>,
        later: &(usize, Columns<&[f32]>),
        earlier: &[BatchOutput],
    ) {
        let Self {
            list,
            output,
            own,
            buffers,
        } = self;
        let len = own.len();
        let local_count = list.local_count();
        let tables = &mut buffers.tables;
        tables.prepare(local_count);
        if !list.is_empty() {
            let origin = own.anchor(0).into();
            tables.pack(simd, &step.rule, &own.view(), origin, 0);
            for HaloRun { rows, local, .. } in &list.halo {
                tables.pack(
                    simd,
                    &step.rule,
                    &later.1.slice(rows.start - later.0..rows.end - later.0),
                    origin,
                    *local,
                );
            }
            tables.gather(
                simd,
                &step.rule,
                list,
                &Prefetch::after(&own.view(), around.slots.len()),
            );
            if !tables.strikes.is_empty() {
                list.visit_places(&tables.strikes, |rows, speed| {
                    let [ball, other] = rows.map(|row| around.details(row).id);
                    output
                        .observations
                        .impacts
                        .extend((ball < other).then_some(Impact {
                            ball,
                            target: Target::Ball(other),
                            speed,
                        }));
                });
                tables.strikes.clear();
            }
        }
        output.halo_sums.clear();
        output
            .halo_sums
            .extend_from_slice(&tables.sums[len / LANES..local_count / LANES]);
        for HaloRun { batch, rows, local } in &list.in_halos {
            let own = &mut tables.sums[rows.start / LANES..rows.end / LANES];
            for (sums, shares) in own
                .iter_mut()
                .zip(&earlier[*batch].halo_sums[local / LANES..])
            {
                sums.add(shares);
            }
        }

        let mut next = buffers.next.each_mut().map(|next| room(next, len / LANES));
        accelerate(simd, step, own, &tables.sums, &mut next);
        for field in around.fields.values() {
            field::accelerate(
                field,
                own,
                next.each_mut().map(|next| next.as_flattened_mut()),
                step.dt,
            );
        }
        output.growing = match step.growth {
            Some(share) => birth::grow(own, share),
            None => false,
        };
    }
}

/// The first `len` items, whatever they hold.
#[inline(always)]
fn room<T: Clone + Default>(buffer: &mut Vec<T>, len: usize) -> &mut [T] {
    if buffer.len() < len {
        buffer.resize(len, T::default());
    }
    &mut buffer[..len]
}

/// `v' = v exp(−drag dt) + a dt`, plus the gathered impulses. A pinned ball keeps the velocity of its pin.
#[inline(always)]
fn accelerate<S: Simd>(
    simd: S,
    step: &Substep,
    own: &mut Columns<&mut [f32]>,
    sums: &[Sums],
    next: &mut [&mut [[f32; LANES]]; 2],
) {
    let uniform = step.uniform;
    let dt = step.rule.dt;
    let own = own.vectors_mut();
    let count = own.radius.len();
    let [next_x, next_y] = next;
    let next = [&mut next_x[..count], &mut next_y[..count]];
    for (at, Sums([x, y, presence, gaps])) in sums[..count].iter().enumerate() {
        let inverse_mass = load(simd, &own.inverse_mass[at]);
        for (axis, push) in [(0, x), (1, y)] {
            let velocity = load(simd, &own.velocity[axis][at]);
            let free = velocity * uniform.keep
                + (load(simd, push) * inverse_mass * (1.0 / dt) + uniform.gain[axis]);
            inverse_mass
                .simd_gt(0.0)
                .select(free, velocity)
                .store_array(&mut next[axis][at]);
        }
        let lingering = load(simd, &own.contact_count[at]) * CROWD_MEMORY;
        let contacts = load(simd, presence)
            / max(
                fringe(load(simd, &own.radius[at])),
                splat(simd, f32::MIN_POSITIVE),
            );
        max(contacts, only(lingering.simd_gt(1.0), lingering))
            .store_array(&mut own.contact_count[at]);
        if step.is_last {
            load(simd, gaps).abs().store_array(&mut own.overlap_sum[at]);
        }
    }
}

#[inline(always)]
fn hand_to_links<S: Simd>(
    simd: S,
    own: &Columns<&mut [f32]>,
    buffers: &BatchBuffers,
    motion: &mut [Motion],
) {
    let own = own.each_ref().map(|column| column.as_chunks::<EIGHT>().0);
    let next = buffers
        .next
        .each_ref()
        .map(|next| next.as_flattened().as_chunks::<EIGHT>().0);
    for (at, motion) in motion.as_chunks_mut::<EIGHT>().0[..own.radius.len()]
        .iter_mut()
        .enumerate()
    {
        let quads = to_quads([
            Eight::load_array_ref(simd, &own.anchor[0][at])
                + Eight::load_array_ref(simd, &own.offset[0][at]),
            Eight::load_array_ref(simd, &own.anchor[1][at])
                + Eight::load_array_ref(simd, &own.offset[1][at]),
            Eight::load_array_ref(simd, &next[0][at]),
            Eight::load_array_ref(simd, &next[1][at]),
        ]);
        eight!(lane => quads[lane].store_array(&mut motion[lane]));
    }
}

#[inline(always)]
fn take_from_links<S: Simd>(
    simd: S,
    links: &LinkSolver,
    motion: &[Motion],
    slots: &[u32],
    inverse_mass: &[f32],
    buffers: &mut BatchBuffers,
) {
    let sums = room(&mut buffers.link_sums, slots.len());
    links.sum_impulses(slots, sums);
    let [next_x, next_y] = buffers.next.each_mut().map(|next| {
        room(next, slots.len() / LANES)
            .as_flattened_mut()
            .as_chunks_mut::<EIGHT>()
            .0
    });
    let balls = motion
        .as_chunks::<EIGHT>()
        .0
        .iter()
        .zip(inverse_mass.as_chunks().0)
        .zip(sums.as_chunks::<EIGHT>().0);
    for ((next_x, next_y), ((motion, inverse_mass), sums)) in
        next_x.iter_mut().zip(next_y).zip(balls)
    {
        let [_, _, vx, vy] = from_quads(eight!(lane => f32x4::load_array_ref(simd, &motion[lane])));
        let (front, back) = sums.as_flattened().split_at(EIGHT);
        let (x, y) = Eight::from_slice(simd, front).deinterleave(Eight::from_slice(simd, back));
        let inverse_mass = Eight::load_array_ref(simd, inverse_mass);
        (vx + x * inverse_mass).store_array(next_x);
        (vy + y * inverse_mass).store_array(next_y);
    }
}
