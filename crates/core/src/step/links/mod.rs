//! Links in a substep. They take it in several short *passes* of their own, so a stiff rope does not slow a pile.
//!
//! The balls that links move are copied out as *nodes*. In a pass every node sums its links' impulses, all found from
//! the same state, and moves.

mod bounce;
mod candidates;
mod context;
mod exchange;
pub(crate) mod memory;
mod mover;
mod nodes;
mod pack;
mod pass;
mod probe;
mod rings;
mod sleep;
mod solid;
mod strain;
mod tangles;
mod tile;
mod touches;

use fearless_simd::dispatch;

use bounce::Bouncer;
pub(super) use context::LinkContext;
use exchange::Exchange;
use memory::Memories;
use mover::{NodeMover, WallMeetings};
use nodes::Nodes;
pub(super) use pass::LinkPace;
use pass::LinkPass;
use rings::Rings;
use solid::SolidLinks;
pub(super) use strain::Strain;
pub(super) use tangles::TangleFinder;
use tile::{LinkPlace, TILE_NODES, Tile};
use touches::TouchFinder;

use super::report::Observations;
use super::substep::Substep;
use crate::base::order::Order;
use crate::base::parallel::Workers;
use crate::base::phase::{Observer, Phase};
use crate::base::rows::RowSet;
use crate::model::Model;
use crate::model::links::PlacedLink;
use crate::neighbours::Neighbours;
use crate::physics::field::Uniform;
use crate::physics::link::Fading;
use crate::physics::wall::WallSweep;

/// Nodes count their travel from a start that is renewed after this many substeps, and in each frame, to keep it precise.
const RESTART_EVERY: u32 = 128;
/// Fewer nodes than this are not worth other threads.
const PARALLEL_NODES: usize = 3 * TILE_NODES;
const LINKS_PER_TASK: usize = 2048;

/// What the links ask of a frame.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Demand {
    /// A pass longer than one over this is too long for the stiffest spring.
    pub spring_rate: f32,
    /// What a pass costs, counted in plain links.
    pub work: f32,
    pub any_asleep: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct LinkSolver {
    nodes: Nodes,
    exchange: Exchange,
    /// At least one of each for every run of [`TILE_NODES`].
    tiles: Vec<Tile>,
    meetings: Vec<WallMeetings>,
    /// For each link.
    places: Vec<LinkPlace>,
    is_packed: bool,
    /// How many nodes sleep, whether any does not, and whether that may be out of date.
    asleep: usize,
    any_awake: bool,
    is_sleep_stale: bool,
    strains: Vec<Strain>,
    torn: Vec<usize>,
    finder: TouchFinder,
    solid: SolidLinks,
    rings: Rings,
    bouncer: Bouncer,
    demand: Demand,
    pace: LinkPace,
}

impl LinkSolver {
    pub(super) fn demand(&self) -> Demand {
        Demand {
            any_asleep: self.asleep > 0,
            ..self.demand
        }
    }

    pub fn memories(&self) -> &Memories {
        &self.solid.memories
    }

    pub fn memories_mut(&mut self) -> &mut Memories {
        &mut self.solid.memories
    }

    fn is_idle(&self) -> bool {
        self.demand.work == 0.0
    }

    /// Takes over the choice for this frame.
    pub(super) fn tune(
        &mut self,
        model: &mut Model,
        pace: LinkPace,
        workers: Workers,
        observe: Observer<'_>,
    ) {
        self.pace = pace;
        let lost = pace.lost_compliance;
        if self.is_idle() || lost == 0.0 {
            return;
        }
        observe(Phase::Links);
        let workers = self.workers(workers);
        let records = &mut model.links.records;
        workers.each_run(
            records.len(),
            LINKS_PER_TASK,
            &mut records[..],
            |first, links| {
                strain::creep(links, &self.places[first..], lost);
            },
        );
        workers.each(&mut self.tiles[..], |_, tile| tile.follow_creep(records));
        observe(Phase::Serial);
    }

    fn workers(&self, workers: Workers) -> Workers {
        workers.parallel_if(self.nodes.balls.len() >= PARALLEL_NODES)
    }

    /// What gravity and drag do in a substep's first pass.
    fn first_pass(&self, substep: &Substep) -> Uniform {
        Uniform {
            keep: substep.uniform.keep,
            gain: substep.uniform.gain * (1.0 / self.pace.passes as f32),
        }
    }

    /// Finds what the solid links may touch, and all that the passes will move.
    pub(super) fn hold(
        &mut self,
        mut context: LinkContext<'_>,
        is_still: impl Fn(usize) -> bool,
        observe: Observer<'_>,
    ) {
        let LinkContext {
            ref model,
            ref notes,
            ref neighbours,
            substep,
            workers,
        } = context;
        self.exchange
            .find_rows(&mut self.nodes, model, notes, neighbours);
        if self.is_idle() {
            return;
        }
        observe(Phase::Links);
        let is_busy = |batch: usize| neighbours.drifts[batch].is_disturbed || !is_still(batch);
        let filled = |&batch: &usize| !neighbours.lists[batch].rows.is_empty();
        if model.walls.top_speed > 0.0 || (0..neighbours.lists.len()).filter(filled).any(is_busy) {
            self.finder.probe(model, neighbours, substep.dt, workers);
        } else {
            self.finder.forget_touches();
        }
        if substep.any_asleep {
            self.wake_early(&mut context, is_still);
        }
        let LinkContext { model, notes, .. } = context;
        if substep.index.is_multiple_of(RESTART_EVERY) && self.any_awake {
            let first_pass = self.first_pass(substep);
            self.nodes
                .restart(model, notes, first_pass, self.workers(workers));
            self.restart_tiles(workers);
        }
        observe(Phase::Serial);
        let touches = self.finder.touches().copied();
        self.solid
            .list_contacts(model, notes, touches, &mut self.nodes, substep.dt);
        self.exchange.hold(&self.nodes, ends_run(substep));
    }

    /// The rows of each ball that was at a solid link in the last substep, and of an end of that.
    pub(super) fn touches(&self, model: &Model) -> Vec<[usize; 2]> {
        self.finder.touching_rows(model).collect()
    }

    /// The rows that the passes will move in this substep.
    pub(super) fn held(&self) -> &RowSet {
        &self.exchange.held
    }

    /// The rows that the last substep's passes have written.
    pub(super) fn written(&self) -> &RowSet {
        &self.exchange.due
    }

    /// At least the rows that have a surplus.
    pub(super) fn with_surplus(&self) -> &RowSet {
        &self.exchange.with_surplus
    }

    /// The rows that no batch need move.
    pub(super) fn detached(&self) -> &RowSet {
        &self.exchange.detached
    }

    pub(super) fn any_awake(&self) -> bool {
        self.any_awake && !self.is_idle()
    }

    /// The indices of the solid links.
    pub(super) fn solid_links(&self) -> &[usize] {
        self.finder.links()
    }

    /// Call it between substeps, once something else has moved a ball.
    #[inline]
    pub(super) fn follow_ball(&mut self, model: &Model, slot: u32) {
        if let Some(node) = self.nodes.of_slot(slot) {
            self.nodes.move_to(node, model.balls.position_of_slot(slot));
        }
    }

    /// Whether the passes move the ball in this slot.
    pub(super) fn moves(&self, slot: u32) -> bool {
        self.nodes.of_slot(slot).is_some()
    }

    /// Moves the nodes through the substep, from the velocities that everything else has given their balls.
    pub(super) fn step(
        &mut self,
        context: LinkContext<'_>,
        observations: &mut Observations,
        observe: Observer<'_>,
    ) {
        if self.is_idle() || !self.any_awake {
            return;
        }
        observe(Phase::Links);
        let LinkContext {
            model,
            notes,
            neighbours,
            substep,
            workers: all_workers,
        } = context;
        let workers = self.workers(all_workers);
        let Uniform { keep, gain } = self.first_pass(substep);
        let later_gain = substep.uniform.gain - gain;
        self.exchange.take_velocities(
            &mut self.nodes,
            model,
            later_gain,
            ends_run(substep),
            workers,
        );
        let any_spin = substep.contacts.any_spin;
        if any_spin {
            self.nodes.take_spins(model);
        }
        tangles::push_apart(model, &self.rings, &mut self.nodes);

        let dt = substep.dt * (1.0 / self.pace.passes as f32);
        for index in 0..self.pace.passes {
            let pass = LinkPass {
                dt,
                substep_dt: substep.dt,
                firmness: self.pace.firmness,
                gain,
                keep: if index + 1 == self.pace.passes {
                    keep
                } else {
                    1.0
                },
                is_first: index == 0,
                is_measured: substep.is_last,
                listening: substep.listening(),
                fading: Fading::new(dt, substep.frame_rate, substep.weight),
            };
            let sweep = WallSweep {
                elapsed: f64::from(index) * f64::from(dt),
                dt: dt.into(),
                ..substep.sweep(&model.walls, &model.groups)
            };
            self.solid
                .push(&mut self.nodes, dt, substep.gravity, all_workers);
            self.rings.inflate(model, &mut self.nodes, dt, all_workers);
            self.pull_and_move(model, &sweep, &pass, workers);
            self.bouncer
                .spread(&mut self.meetings, model, &mut self.nodes, observations);
        }

        self.solid.report(model, &self.nodes, substep, observations);
        for meetings in &mut self.meetings {
            observations.take_from(&mut meetings.observations);
        }
        if any_spin {
            self.nodes.give_spins_back(model);
        }
        let whole_dt = (self.pace.passes > 1).then_some(substep.dt);
        let context = LinkContext {
            model,
            notes,
            neighbours,
            substep,
            workers,
        };
        self.exchange.give_back(&self.nodes, context, whole_dt);
        observe(Phase::Serial);
        self.nodes.dismiss_guests();
    }

    fn pull_and_move(
        &mut self,
        model: &Model,
        sweep: &WallSweep<'_>,
        pass: &LinkPass,
        workers: Workers,
    ) {
        let nodes = &mut self.nodes;
        let count = nodes.balls.len().div_ceil(TILE_NODES);
        self.tiles
            .resize_with(count.max(self.tiles.len()), Tile::default);
        self.meetings
            .resize_with(self.tiles.len(), WallMeetings::default);
        workers.each_with_rows(
            (&mut self.tiles[..count], &mut self.meetings[..count]),
            |tile| tile * TILE_NODES,
            (
                nodes.columns.view_mut(),
                &mut nodes.extras[..],
                &mut nodes.next_motion[..],
            ),
            |index, (tile, meetings), (columns, extras, next)| {
                let has_guests = nodes.balls.len().min((index + 1) * TILE_NODES) > nodes.linked;
                if tile.is_asleep && !has_guests {
                    return;
                }
                let mover = NodeMover {
                    model,
                    sweep,
                    pass,
                    balls: &nodes.balls,
                    motion: &nodes.motion,
                    first: index * TILE_NODES,
                    columns,
                    extras,
                    meetings,
                };
                dispatch!(workers.instructions.0, simd => mover.run(simd, tile, next));
            },
        );
        std::mem::swap(&mut nodes.motion, &mut nodes.next_motion);
    }

    /// Stores the tensions of the last substep, which lasted `dt`, and returns its strain.
    pub(super) fn measure(
        &mut self,
        model: &mut Model,
        dt: f32,
        workers: Workers,
        observe: Observer<'_>,
    ) -> Strain {
        if !self.any_awake {
            return Strain::default();
        }
        let records = &mut model.links.records;
        let workers = self.workers(workers);
        let nodes = &self.nodes;
        let is_asleep = |link: &PlacedLink| {
            self.asleep > 0 && nodes.balls[nodes.of_linked(link.ends[0])].is_asleep
        };
        self.strains
            .resize(records.len().div_ceil(LINKS_PER_TASK), Strain::default());
        observe(Phase::Links);
        workers.each_with_rows(
            &mut self.strains[..],
            |task| task * LINKS_PER_TASK,
            &mut records[..],
            |task, strain, links| {
                *strain = Strain::measure(
                    links,
                    &self.places[task * LINKS_PER_TASK..],
                    &self.tiles,
                    is_asleep,
                    dt,
                );
            },
        );
        observe(Phase::Serial);
        let mut strain = self.strains.iter().fold(Strain::default(), Strain::merged);
        strain.solid_overlap = self.solid.worst_overlap;
        strain
    }

    /// The indices of the links that have torn since this was last called, in order.
    pub(super) fn take_torn(&mut self) -> impl Iterator<Item = usize> {
        for tile in &mut self.tiles {
            self.torn.append(&mut tile.torn);
        }
        self.torn.order();
        self.torn.drain(..)
    }

    /// The balls that overlap a solid link where either is newborn, each with the radius that would clear it.
    pub(super) fn cramped_at_birth(
        &mut self,
        model: &Model,
        neighbours: &Neighbours,
        workers: Workers,
    ) -> Vec<(usize, f32)> {
        self.finder.cramped_at_birth(model, neighbours, workers)
    }
}

/// Whether the nodes start afresh after this substep.
fn ends_run(substep: &Substep) -> bool {
    substep.is_last || (substep.index + 1).is_multiple_of(RESTART_EVERY)
}
