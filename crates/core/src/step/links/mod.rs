//! Links in a substep. They take it in several short *passes* of their own, so a stiff rope does not slow a pile.
//!
//! The balls that links move are copied out as *nodes*. In a pass every link finds its impulse from the same state,
//! then every node sums its own and moves.

mod bounce;
mod chunk;
mod ends;
mod mover;
mod nodes;
mod pack;
mod probe;
mod rings;
mod solid;
mod tangles;

use fearless_simd::dispatch;
use glam::Vec2;

use bounce::Bouncer;
pub(super) use chunk::Strain;
use chunk::{CHUNK_LINKS, Chunk};
use mover::NodeMover;
use nodes::Nodes;
use rings::Rings;
use solid::SolidLinks;
pub(super) use tangles::TangleFinder;

use super::control::SubstepControl;
use super::report::Observations;
use super::substep::{Held, Substep};
use crate::base::parallel::Workers;
use crate::model::Model;
use crate::neighbours::Neighbours;

/// Nodes count their travel from a start that is renewed after this many substeps, and in each frame, to keep it precise.
const RESTART_EVERY: u32 = 128;

/// What the links ask of a frame.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Demand {
    /// A pass longer than one over this is too long for the stiffest spring.
    pub spring_rate: f32,
    /// What a pass costs, counted in plain links.
    pub work: f32,
}

/// What holds for one pass.
#[derive(Clone, Copy)]
struct Pass {
    dt: f32,
    /// The time since the substep began.
    elapsed: f64,
    /// What gravity adds to a velocity in it.
    gain: Vec2,
    is_first: bool,
    is_last: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct LinkSolver {
    nodes: Nodes,
    /// The links, in the order of their records.
    chunks: Vec<Chunk>,
    /// A zero, then each link's impulse on its first ball. Empty until the links have been packed.
    impulses: Vec<[f32; 2]>,
    solid: SolidLinks,
    rings: Rings,
    movers: Vec<NodeMover>,
    bouncer: Bouncer,
    demand: Demand,
    /// In each substep.
    passes: u32,
    /// Strings and rods act as they would in a pass this many times as long. At most 1.
    firmness: f32,
}

impl LinkSolver {
    pub(super) fn demand(&self) -> Demand {
        self.demand
    }

    fn is_idle(&self) -> bool {
        self.demand.work == 0.0
    }

    /// Takes over the choice for this frame. `before` is the links' firmness in the last one.
    pub(super) fn tune(
        &mut self,
        model: &mut Model,
        control: &SubstepControl,
        before: f32,
        workers: Workers,
    ) {
        self.passes = control.link_passes();
        self.firmness = control.link_firmness / (self.passes * control.substeps) as f32;
        let compliance = |firmness: f32| {
            let dt = 1.0 / (firmness * model.settings.frame_rate);
            dt * dt
        };
        let is_stiffened =
            model.settings.substeps.is_none() && before > 0.0 && control.link_firmness > before;
        let lost = if is_stiffened {
            compliance(before) - compliance(control.link_firmness)
        } else {
            0.0
        };
        workers.each_with_chunk(
            &mut self.chunks,
            &mut model.links.records[..],
            CHUNK_LINKS,
            |chunk, records| chunk.creep(records, lost),
        );
    }

    /// Finds what the solid links may touch, and fills `held` with all that the passes will move.
    pub(super) fn hold(
        &mut self,
        model: &Model,
        neighbours: &Neighbours,
        substep: &Substep,
        workers: Workers,
        held: &mut Held,
    ) {
        if self.is_idle() {
            return;
        }
        let restarts = substep.index.is_multiple_of(RESTART_EVERY);
        self.nodes.find_rows(model, neighbours, restarts);
        if restarts {
            self.nodes.restart(model, workers);
            let dt = substep.dt * (1.0 / self.passes as f32);
            workers.each(&mut self.chunks, |_, chunk| {
                dispatch!(workers.instructions.0, simd => {
                    chunk.restart(simd, &self.nodes.balls, self.firmness, dt)
                })
            });
        }
        self.solid
            .find_contacts(model, neighbours, substep, workers, &mut self.nodes);
        self.nodes.hold(held);
    }

    /// Whether the passes move the ball in this slot.
    pub(super) fn moves(&self, slot: u32) -> bool {
        self.nodes.of_slot(slot).is_some()
    }

    /// Moves the nodes through the substep, from the velocities that everything else has given their balls.
    pub(super) fn step(
        &mut self,
        model: &mut Model,
        neighbours: &mut Neighbours,
        substep: &Substep,
        held: &Held,
        workers: Workers,
        observations: &mut Observations,
    ) {
        if self.is_idle() {
            return;
        }
        let share = 1.0 / self.passes as f32;
        let dt = substep.dt * share;
        let gain = substep.uniform.gain * share;
        self.nodes
            .take_velocities(model, substep.uniform.gain - gain, workers);
        let any_spin = !model.balls.columns.spin.is_empty();
        if any_spin {
            self.nodes.take_spins(model);
        }
        tangles::push_apart(model, &self.rings, &mut self.nodes);

        NodeMover::share_out(&mut self.movers, self.nodes.balls.len());
        for index in 0..self.passes {
            let pass = Pass {
                dt,
                elapsed: f64::from(index) * f64::from(dt),
                gain,
                is_first: index == 0,
                is_last: index + 1 == self.passes,
            };
            self.solid.push(&mut self.nodes, dt, workers);
            self.rings.inflate(model, &mut self.nodes, dt, workers);
            self.pull(pass, substep, workers);
            mover::move_nodes(
                &mut self.movers,
                &mut self.nodes,
                &self.impulses,
                model,
                substep,
                pass,
                workers,
            );
            self.bouncer
                .spread(&mut self.movers, model, &mut self.nodes, observations);
        }
        self.solid.report(model, &self.nodes, observations);
        self.movers
            .iter_mut()
            .for_each(|mover| mover.report(observations));
        if any_spin {
            self.nodes.give_spins_back(model);
        }
        self.nodes.give_back(
            model,
            neighbours,
            held,
            (self.passes > 1).then_some(substep.dt),
            workers,
        );
    }

    /// Finds every link's impulse.
    fn pull(&mut self, pass: Pass, substep: &Substep, workers: Workers) {
        workers.each_with_chunk(
            &mut self.chunks,
            &mut self.impulses[1..],
            CHUNK_LINKS,
            |chunk, impulses| {
                dispatch!(workers.instructions.0, simd => {
                    chunk.pull(simd, &self.nodes.motion, pass, substep, impulses)
                });
            },
        );
    }

    /// Stores the tensions of the last substep, which lasted `dt`, and returns its strain.
    pub(super) fn measure(&mut self, model: &mut Model, dt: f32, workers: Workers) -> Strain {
        workers.each_with_chunk(
            &mut self.chunks,
            &mut model.links.records[..],
            CHUNK_LINKS,
            |chunk, records| chunk.measure(records, dt),
        );
        let strain = self
            .chunks
            .iter()
            .map(|chunk| chunk.strain)
            .fold(Strain::default(), Strain::merged);
        Strain {
            solid_overlap: self.solid.worst_overlap,
            ..strain
        }
    }

    /// The indices of the links that have torn since this was last called, in order.
    pub(super) fn take_torn(&mut self) -> impl Iterator<Item = usize> {
        self.chunks
            .iter_mut()
            .enumerate()
            .flat_map(|(index, chunk)| {
                chunk.torn.sort_unstable();
                chunk
                    .torn
                    .drain(..)
                    .map(move |place| index * CHUNK_LINKS + place)
            })
    }

    /// The balls that overlap a solid link where either is newborn, each with the radius that would clear it.
    pub(super) fn cramped_at_birth(
        &mut self,
        model: &Model,
        neighbours: &Neighbours,
        workers: Workers,
    ) -> Vec<(usize, f32)> {
        self.solid.cramped_at_birth(model, neighbours, workers)
    }
}
