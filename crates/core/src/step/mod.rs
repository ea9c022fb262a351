//! One frame, as a table of contents.

mod advance;
mod batch;
mod birth;
mod clearance;
mod contacts;
pub(crate) mod control;
mod dents;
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
mod turning;
mod unlisted;

use batch::BatchState;
use control::SubstepControl;
use control::census::CensusTaker;
use control::statistics::Sampler;
use links::LinkSolver;
use patch::PatchSolver;
use plan::Planner;
use records::{Part, Records};
use report::Report;
use schedule::{Batches, Stage};
use sensors::Sensors;
use shared::Shared;
use sleep::{islands, judge};
use strikes::{Striker, Strikes};
use substep::Substep;

use crate::base::error::Result;
use crate::base::parallel::{Split, Workers};
use crate::base::phase::{Observer, Phase};
use crate::base::rows::RowSet;
use crate::model::Model;
use crate::model::edits::Edit;
use crate::neighbours::Neighbours;

/// All that a step keeps from one frame to the next, apart from the model itself.
#[derive(Clone, Debug, Default)]
pub(crate) struct Solver {
    pub neighbours: Neighbours,
    pub control: SubstepControl,
    pub report: Report,
    pub links: LinkSolver,
    tangles: links::TangleFinder,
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
            self.solver
                .report
                .keep_supports(self.model, substep.dt, substep.any_asleep);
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
        solver.tangles.update(model);
        if model.balls.any_newborn {
            let is_current = solver.neighbours.is_current(&model.edits);
            let first = if is_current {
                model.balls.sorted_rows
            } else {
                0
            };
            birth::move_out_of_walls(model, first..model.balls.row_count());
        }
        clearance::follow_edits(model);
        solver.sensors.follow_edits(model);
        if model.edits.has(Edit::Segments) {
            solver.neighbours.disturb_all();
        }
        solver.links.follow_edits(model, *workers, observe);
        solver.report.begin(model);
    }

    fn choose_substeps(&mut self) -> Substep {
        let Self {
            model,
            solver,
            workers,
            observe,
        } = self;
        let pin_speed = forces::aim_pins(model);
        observe(Phase::Pace);
        let statistics = solver.sampler.sample(model, *workers);
        let drops = solver.census.take(model, *workers);
        observe(Phase::Serial);
        if statistics.asleep > 0.0 {
            sleep::wake_before_obstacles(model, &solver.neighbours);
        }
        let link_firmness = solver.control.link_firmness;
        solver
            .control
            .choose(model, &statistics, solver.links.demand(), drops);
        let pace = solver.control.link_pace(link_firmness, &model.settings);
        solver.links.tune(model, pace, *workers, observe);
        Substep::new(model, &solver.control, &statistics, drops, pin_speed)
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
        let outcome = solver.neighbours.refresh(model, *workers, dt, observe);
        model.edits.clear();
        outcome?;
        solver
            .batches
            .resize_with(solver.neighbours.lists.len(), BatchState::default);
        if model.balls.any_newborn {
            let has_filed = solver.neighbours.sorts != sorts;
            birth::make_room(
                model,
                &mut solver.neighbours,
                &mut solver.links,
                *workers,
                has_filed,
            );
            solver.neighbours.find_patch(model, *workers, observe);
        }
        Ok(())
    }

    /// Picks out the balls that links and strikes will move.
    fn hold_balls(&mut self, substep: &Substep) {
        let Solver {
            held,
            links,
            neighbours,
            planner,
            ..
        } = self.solver;
        links.hold(
            self.model,
            neighbours,
            |batch| planner.is_still(batch),
            substep,
            self.workers,
            self.observe,
        );
        held.copy_from(links.held());
        for &row in neighbours.patch.fast.as_flattened() {
            held.insert(row);
        }
    }

    fn plan_batches(&mut self, substep: &Substep) {
        self.solver.planner.prepare(
            &mut self.solver.records,
            &mut self.solver.neighbours,
            &self.model.balls.columns.view(),
            substep,
            self.workers,
            self.observe,
        );
    }

    /// All but the last pass of viscosity, which goes with the pressures.
    fn diffuse(&mut self, substep: &Substep) {
        let Some(settings) = substep.liquid.as_ref().filter(|it| it.viscous_passes > 1) else {
            return;
        };
        (self.observe)(Phase::Contacts);
        let solver = &mut *self.solver;
        let batches = Batches {
            columns: self.model.balls.columns.view_mut(),
            neighbours: &mut solver.neighbours,
            planner: &mut solver.planner,
            states: &mut solver.batches,
            workers: self.workers,
        };
        batches.diffuse(&mut solver.records.now, substep, settings);
    }

    fn find_pressures(&mut self, substep: &Substep) {
        let Some(settings) = &substep.liquid else {
            return;
        };
        (self.observe)(Phase::Patch);
        let Solver {
            patch, neighbours, ..
        } = self.solver;
        patch.find_densities(&neighbours.patch, self.model, settings, self.workers);
        (self.observe)(Phase::Contacts);
        self.sweep(substep, Stage::FindPressures(settings));
    }

    fn collide_and_move(&mut self, substep: &Substep) {
        (self.observe)(Phase::Patch);
        let Solver {
            patch,
            neighbours,
            report,
            ..
        } = self.solver;
        let seen = &mut report.observations;
        patch.solve(
            &mut neighbours.patch,
            self.model,
            substep,
            self.workers,
            seen,
        );
        (self.observe)(Phase::Contacts);
        self.sweep(substep, Stage::CollideAndMove);

        (self.observe)(Phase::Serial);
        let Solver {
            records,
            batches,
            report,
            ..
        } = self.solver;
        std::mem::swap(&mut records.now, &mut records.next);
        for batch in batches {
            report.observations.report_for(&mut batch.observations);
        }
        report.observations.locate_blows(self.model);
    }

    fn sweep(&mut self, substep: &Substep, stage: Stage<'_>) {
        let solver = &mut *self.solver;
        let (columns, surroundings) = self.model.split();
        let Records {
            now,
            next,
            pressures,
        } = &mut solver.records;
        let shared = Shared {
            level: self.workers.instructions.0,
            substep,
            sweep: substep.sweep(surroundings.walls, surroundings.roster.groups),
            roster: surroundings.roster,
            forces: surroundings.forces,
            records: now.view(),
            pressures: &[],
            patched: &solver.patch.sums,
            held: &solver.held,
            detached: solver.links.detached(),
        };
        let rows = solver.neighbours.grid.listed_rows();
        let batches = Batches {
            columns,
            neighbours: &mut solver.neighbours,
            planner: &mut solver.planner,
            states: &mut solver.batches,
            workers: self.workers,
        };
        match stage {
            Stage::FindPressures(settings) => batches.find_pressures(
                &shared,
                settings,
                &solver.patch.densities,
                Part(pressures).split(rows).0,
            ),
            Stage::CollideAndMove => batches.collide_and_move(
                &Shared {
                    pressures,
                    ..shared
                },
                next.view_mut(rows),
            ),
        }
    }

    fn strike(&mut self, substep: &Substep) {
        let solver = &mut *self.solver;
        let striker = Striker {
            model: self.model,
            neighbours: &mut solver.neighbours,
            batches: &mut solver.batches,
            links: &solver.links,
            substep,
            workers: self.workers,
        };
        let seen = &mut solver.report.observations;
        solver.strikes.run(striker, seen, self.observe);
    }

    fn pull_links(&mut self, substep: &Substep) {
        let solver = &mut *self.solver;
        let is_still = |batch: usize| solver.planner.is_still(batch);
        solver.links.wake_late(
            self.model,
            &mut solver.neighbours,
            is_still,
            substep,
            self.workers,
        );
        solver.links.step(
            self.model,
            &mut solver.neighbours,
            substep,
            self.workers,
            &mut solver.report.observations,
            self.observe,
        );
        solver.planner.follow_moves(
            solver.links.written(),
            &mut solver.records,
            &solver.neighbours,
            &self.model.balls.columns.view(),
            substep,
            self.workers,
        );
    }

    fn move_obstacles(&mut self, dt: f32) {
        self.solver.report.end_substep(&self.model.walls);
        self.model.walls.advance(dt);
    }

    fn sense(&mut self, dt: f32) {
        let Solver {
            sensors,
            neighbours,
            planner,
            ..
        } = self.solver;
        let is_still =
            |batch: usize| planner.is_quiet(batch) && !neighbours.drifts[batch].is_disturbed;
        sensors.listen(
            self.model,
            neighbours,
            is_still,
            dt,
            self.workers,
            self.observe,
        );
    }

    fn check_finite(&mut self) -> Result<()> {
        if self
            .solver
            .neighbours
            .is_finite(self.model, self.workers, self.observe)
        {
            Ok(())
        } else {
            Err(report::runaway(self.model))
        }
    }

    fn judge_sleep(&mut self) {
        (self.observe)(Phase::Pace);
        let Self {
            model,
            solver,
            workers,
            ..
        } = self;
        if !judge::is_allowed(model) {
            return;
        }
        let Solver {
            neighbours,
            planner,
            links,
            ..
        } = &mut **solver;
        let is_busy =
            |&batch: &usize| neighbours.drifts[batch].is_disturbed || !planner.is_quiet(batch);
        let busy = (0..neighbours.lists.len()).filter(is_busy);
        if !model.balls.columns.imbalance_x.is_empty()
            && islands::wake_wetted(model, neighbours, busy)
        {
            neighbours.read_edits(&model.edits);
            links.note_sleep();
        }
        judge::watch(model, neighbours, |batch| planner.is_still(batch), *workers);
        if judge::ends_window(model) {
            let touches = links.touches(model);
            if islands::find_drowsy(model, neighbours, touches.into_iter()) {
                links.note_sleep();
            }
            judge::put_to_sleep(model, neighbours, *workers);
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
    }
}
