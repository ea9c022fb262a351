//! One frame, as a table of contents.

mod advance;
mod batch;
mod birth;
pub(crate) mod bodies;
mod clearance;
mod contacts;
pub(crate) mod control;
mod dents;
mod drivers;
mod forces;
mod links;
mod liquid;
mod patch;
mod plan;
mod records;
mod report;
mod schedule;
mod sensors;
mod shared;
mod sleep;
mod strikes;
mod substep;
mod sums;
pub(crate) mod supports;
mod survey;
mod sweeps;
mod touches;
mod turning;
mod unlisted;

use batch::BatchState;
use bodies::{Around, BodySolver};
use control::SubstepControl;
use control::census::CensusTaker;
use control::statistics::Sampler;
use links::{LinkContext, LinkSolver};
use patch::PatchSolver;
use plan::Planner;
use records::Records;
use report::Report;
use sensors::Sensors;
use sleep::islands::IslandBuffers;
use strikes::{Striker, Strikes};
use substep::{SUPPORT_SUBSTEPS, Substep};

use crate::base::error::Result;
use crate::base::parallel::Workers;
use crate::base::phase::{Observer, Phase};
use crate::base::rows::RowSet;
use crate::model::Model;
use crate::model::edits::Edit;
use crate::neighbours::Neighbours;
use crate::notes::{Noted, Notes};

/// All that a step keeps from one frame to the next, apart from the model itself.
#[derive(Clone, Debug, Default)]
pub(crate) struct Solver {
    pub notes: Notes,
    pub neighbours: Neighbours,
    pub control: SubstepControl,
    pub report: Report,
    pub links: LinkSolver,
    pub bodies: BodySolver,
    tangles: links::TangleFinder,
    islands: IslandBuffers,
    /// One for each list.
    batches: Vec<BatchState>,
    planner: Planner,
    records: Records,
    patch: PatchSolver,
    census: CensusTaker,
    sampler: Sampler,
    sensors: Sensors,
    strikes: Strikes,
    held: RowSet,
    detached: RowSet,
    woken: Vec<usize>,
}

/// A frame in progress.
pub(crate) struct Frame<'a> {
    pub model: &'a mut Model,
    pub solver: &'a mut Solver,
    pub workers: Workers,
    pub observe: Observer<'a>,
}

impl Frame<'_> {
    pub fn step(&mut self) -> Result<()> {
        self.follow_edits();
        let mut substep = self.choose_substeps();
        let count = self.solver.control.substeps;
        let outcome = (0..count).try_for_each(|index| {
            substep.start(self.model, index, count);
            self.substep(&substep)
        });
        if outcome.is_ok() {
            let time = substep.dt * count.min(SUPPORT_SUBSTEPS) as f32;
            let report = &mut self.solver.report;
            report.keep_supports(self.model, time, substep.any_asleep);
            self.judge_sleep();
        }
        self.end();
        outcome.map(|()| self.model.clock.frame += 1)
    }

    fn substep(&mut self, substep: &Substep) -> Result<()> {
        forces::apply_pushes(self.model, substep.dt);
        forces::apply_torques(self.model, substep.dt);
        self.refresh_neighbours(substep.dt)?;
        self.hold_balls(substep);
        self.plan_batches(substep);
        self.diffuse(substep);
        self.find_pressures(substep);
        self.collide_and_move(substep);
        self.strike(substep);
        self.pull_links(substep);
        self.move_bodies(substep);
        self.move_obstacles(substep.dt);
        self.check_finite()?;
        self.sense(substep.dt);
        Ok(())
    }

    fn follow_edits(&mut self) {
        (self.observe)(Phase::Serial);
        let Self {
            model,
            solver,
            workers,
            observe,
        } = self;
        model.compact();
        model.walls.update_trees();
        if solver.neighbours.have_walls_moved_in_liquid(model) {
            model.edits.record(Edit::Pairs);
        }
        solver.tangles.update(model);
        solver.bodies.follow_edits(model);
        if model.balls.any_newborn {
            let is_current = solver.neighbours.is_current(&model.edits);
            let first = if is_current {
                model.balls.sorted_rows
            } else {
                0
            };
            birth::move_out_of_walls(model, first..model.balls.row_count());
        }
        let notes = &mut solver.notes;
        notes.follow_edits(model);
        clearance::follow_edits(model, notes);
        solver.sensors.follow_edits(model, notes);
        if model.edits.has(Edit::Segments) {
            solver.neighbours.disturb_all();
        }
        sleep::wake_freed_links(model, notes, &mut solver.woken);
        solver.links.follow_edits(model, notes, *workers, observe);
        solver.report.begin(model);
    }

    fn choose_substeps(&mut self) -> Substep {
        let Self {
            model,
            solver,
            workers,
            observe,
        } = self;
        forces::aim_pins(model);
        observe(Phase::Pace);
        let statistics = solver.sampler.sample(model, &mut solver.notes, *workers);
        let drops = solver.census.take(model, *workers);
        observe(Phase::Serial);
        if statistics.asleep > 0.0 {
            sleep::wake_before_obstacles(model, &solver.neighbours, &mut solver.woken);
        }
        let link_firmness = solver.control.link_firmness;
        solver
            .control
            .choose(model, &statistics, solver.links.demand(), drops);
        let pace = solver.control.link_pace(link_firmness, &model.settings);
        solver.links.tune(model, pace, *workers, observe);
        let control = &solver.control;
        let unstoppable = drivers::top_speed(model, &solver.neighbours);
        let substep = Substep::new(model, control, &statistics, drops, unstoppable);
        solver
            .bodies
            .tune(model, control.substeps, control.firmness, &substep);
        substep
    }

    /// Finds every pair that may touch in this substep.
    fn refresh_neighbours(&mut self, dt: f32) -> Result<()> {
        let Self {
            model,
            solver,
            workers,
            observe,
        } = self;
        let sorts = solver.neighbours.sorts;
        let outcome = solver
            .neighbours
            .refresh(model, &mut solver.notes, *workers, dt, observe);
        model.edits.clear();
        outcome?;
        solver
            .batches
            .resize_with(solver.neighbours.lists.len(), BatchState::default);
        if model.balls.any_newborn {
            let has_filed = solver.neighbours.sorts != sorts;
            birth::make_room(
                model,
                &mut solver.notes,
                &mut solver.neighbours,
                &mut solver.links,
                *workers,
                has_filed,
            );
            solver.neighbours.find_patch(model, *workers, observe);
        }
        Ok(())
    }

    /// Picks out the balls that links, bodies and strikes will move.
    fn hold_balls(&mut self, substep: &Substep) {
        let Solver {
            held,
            detached,
            bodies,
            links,
            neighbours,
            planner,
            notes,
            ..
        } = self.solver;
        let context = LinkContext {
            model: self.model,
            notes,
            neighbours,
            substep,
            workers: self.workers,
        };
        links.hold(context, |batch| planner.is_still(batch), self.observe);
        let [marks, passive_marks] = bodies.hold(self.model, neighbours);
        held.copy_from(links.held());
        held.add_all(marks);
        detached.copy_from(links.detached());
        detached.add_all(passive_marks);
        held.extend(neighbours.patch.fast.as_flattened().iter().copied());
    }

    fn strike(&mut self, substep: &Substep) {
        let solver = &mut *self.solver;
        let striker = Striker {
            model: self.model,
            notes: &mut solver.notes,
            neighbours: &solver.neighbours,
            batches: &mut solver.batches,
            links: &solver.links,
            substep,
            workers: self.workers,
        };
        let seen = &mut solver.report.observations;
        solver.strikes.run(striker, seen, self.observe);
        let struck = &solver.strikes.struck;
        if struck.is_empty() {
            return;
        }
        if substep.any_asleep || substep.contacts.any_spin {
            // They may have been woken or turned too.
            return solver.neighbours.disturb_rows(struck);
        }
        solver.neighbours.mark_stale(struck);
        (self.observe)(Phase::Strikes);
        solver.records.follow_moves(
            struck,
            &solver.neighbours,
            &Noted::of(self.model, &solver.notes),
            substep,
            self.workers,
        );
        (self.observe)(Phase::Serial);
    }

    fn pull_links(&mut self, substep: &Substep) {
        let solver = &mut *self.solver;
        let is_still = |batch: usize| solver.planner.is_still(batch);
        let mut context = LinkContext {
            model: self.model,
            notes: &mut solver.notes,
            neighbours: &mut solver.neighbours,
            substep,
            workers: self.workers,
        };
        solver.links.wake_late(&mut context, is_still);
        let seen = &mut solver.report.observations;
        solver.links.step(context, seen, self.observe);
        solver.records.follow_moves(
            solver.links.written(),
            &solver.neighbours,
            &Noted::of(self.model, &solver.notes),
            substep,
            self.workers,
        );
    }

    fn move_bodies(&mut self, substep: &Substep) {
        if self.model.bodies.live == 0 && self.model.joints.is_empty() {
            return;
        }
        (self.observe)(Phase::Bodies);
        let Solver {
            bodies,
            neighbours,
            links,
            planner,
            records,
            report,
            notes,
            ..
        } = self.solver;
        let is_busy =
            |batch: usize| neighbours.drifts[batch].is_disturbed || !planner.is_still(batch);
        let around = Around {
            any_balls: links.any_awake()
                || !neighbours.unfiled.items.is_empty()
                || (0..neighbours.grid.listed_batches()).any(is_busy),
            neighbours,
            notes,
            links,
            seen: &mut report.observations,
        };
        bodies.substep(self.model, around, substep, self.workers);
        let columns = Noted::of(self.model, notes);
        records.follow_moves(
            bodies.written(),
            neighbours,
            &columns,
            substep,
            self.workers,
        );
        if substep.is_last {
            bodies.end_frame(self.model, &mut report.observations, self.workers);
        }
        (self.observe)(Phase::Serial);
    }

    fn move_obstacles(&mut self, dt: f32) {
        self.solver.report.end_substep(&self.model.walls);
        self.model.walls.advance(dt);
    }

    fn sense(&mut self, dt: f32) {
        let Solver {
            sensors,
            notes,
            neighbours,
            planner,
            ..
        } = self.solver;
        let is_still =
            |batch: usize| planner.is_quiet(batch) && !neighbours.drifts[batch].is_disturbed;
        sensors.listen(
            (self.model, notes),
            neighbours,
            is_still,
            dt,
            self.workers,
            self.observe,
        );
    }

    fn check_finite(&mut self) -> Result<()> {
        let Solver {
            neighbours, bodies, ..
        } = self.solver;
        if neighbours.is_finite(self.model, self.workers, self.observe) && bodies.is_finite() {
            Ok(())
        } else {
            Err(report::runaway(self.model))
        }
    }

    fn judge_sleep(&mut self) {
        (self.observe)(Phase::Pace);
        let Solver {
            neighbours,
            planner,
            links,
            bodies,
            islands,
            notes,
            ..
        } = self.solver;
        let add_touches = |model: &Model, list: &mut Vec<[usize; 2]>| {
            list.extend(links.touches(model).into_iter().chain(bodies.bonds(model)));
        };
        if sleep::end_frame(
            self.model,
            notes,
            neighbours,
            planner,
            add_touches,
            islands,
            self.workers,
        ) {
            links.note_sleep();
            BodySolver::note_sleep(self.model);
        }
    }

    /// Leaves the model and the lists ready for questions.
    fn end(&mut self) {
        (self.observe)(Phase::Serial);
        let Self {
            model,
            solver,
            workers,
            observe,
        } = self;
        model.balls.trim();
        solver.notes.follow_rows(&mut model.balls);
        forces::end_frame(model);
        let dt = solver.control.dt(model.settings.frame_rate);
        solver
            .control
            .note_links(solver.links.measure(model, dt, *workers, observe));
        solver.report.end(model, solver.links.take_torn());
        solver.report.events.append(&mut solver.sensors.events);
        solver.neighbours.cover_unfiled(model);
        solver.neighbours.read_edits(&model.edits);
        model.edits.rows.clear();
        solver.neighbours.measure_drift(model, *workers, observe);
        touches::report(model, solver, *workers);
    }
}
