//! One frame, as a table of contents.

mod advance;
mod batch;
mod birth;
mod clearance;
mod contacts;
pub(crate) mod control;
mod forces;
mod links;
mod liquid;
mod patch;
mod quads;
mod report;
mod schedule;
mod sensors;
mod sleep;
mod statistics;
mod strikes;
mod substep;
mod turning;

use batch::BatchState;
use control::SubstepControl;
use links::LinkSolver;
use report::Report;
use schedule::Stage;
use sensors::Sensors;
use statistics::Sampler;
use strikes::{Striker, Strikes};
use substep::{Held, Patched, Shared, Substep};

use crate::base::error::Result;
use crate::base::parallel::Workers;
use crate::base::phase::{Observer, Phase};
use crate::model::Model;
use crate::model::edits::Edit;
use crate::neighbours::Neighbours;
use crate::physics::field::Uniform;

/// All that a step keeps from one frame to the next, apart from the model itself.
#[derive(Clone, Debug, Default)]
pub(crate) struct Solver {
    pub neighbours: Neighbours,
    pub control: SubstepControl,
    pub report: Report,
    links: LinkSolver,
    tangles: links::TangleFinder,
    /// One for each list.
    batches: Vec<BatchState>,
    /// The softness and forces under which sleeping batches were last stepped.
    conditions: (f32, Uniform),
    sampler: Sampler,
    sensors: Sensors,
    strikes: Strikes,
    held: Held,
    patched: Vec<Patched>,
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
            self.judge_sleep();
        }
        self.end();
        outcome.map(|()| self.model.clock.frame += 1)
    }

    fn substep(&mut self, substep: &Substep) -> Result<()> {
        forces::apply_pushes(self.model, substep.dt);
        forces::apply_torques(self.model, substep.dt);
        self.refresh_neighbours(substep.dt)?;
        self.watch_sensors(substep.dt);
        self.find_pressures(substep);
        self.hold_balls(substep);
        self.collide_and_move(substep);
        self.strike(substep);
        self.pull_links(substep);
        self.move_obstacles(substep.dt);
        self.check_finite()
    }

    fn follow_edits(&mut self) {
        (self.observe)(Phase::Serial);
        let Self { model, solver, .. } = self;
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
        if model.edits.has(Edit::Segments) {
            solver.neighbours.disturb_all();
        }
        solver.links.follow_edits(model);
        solver.report.begin(model);
    }

    fn choose_substeps(&mut self) -> Substep {
        (self.observe)(Phase::Pace);
        let Self {
            model,
            solver,
            workers,
            ..
        } = self;
        let pin_speed = forces::aim_pins(model);
        let statistics = solver.sampler.sample(model, *workers);
        if statistics.asleep > 0.0 {
            sleep::wake_before_obstacles(model, &solver.neighbours, &mut solver.woken);
        }
        let drops = liquid::Census::take(model);
        let link_firmness = solver.control.link_firmness;
        solver
            .control
            .choose(model, &statistics, solver.links.demand(), drops);
        solver
            .links
            .tune(model, &solver.control, link_firmness, *workers);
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
                &solver.neighbours,
                &mut solver.links,
                *workers,
                has_filed,
            );
            solver.neighbours.find_patch(model, *workers);
        }
        Ok(())
    }

    fn watch_sensors(&mut self, dt: f32) {
        (self.observe)(Phase::Serial);
        self.solver
            .sensors
            .find_visitors(self.model, &self.solver.neighbours, dt);
    }

    fn find_pressures(&mut self, substep: &Substep) {
        let Some(settings) = &substep.liquid else {
            return;
        };
        (self.observe)(Phase::Contacts);
        let Solver {
            neighbours,
            batches,
            held,
            patched,
            ..
        } = self.solver;
        schedule::BUFFERS.with_borrow_mut(|buffers| {
            liquid::patch_densities(
                &neighbours.wet_patch,
                settings,
                self.workers,
                &mut buffers.wet,
                patched,
            )
        });
        let (shared, columns) = Shared::split(self.model, substep, held, patched);
        schedule::step_batches(
            Stage::FindPressures(settings),
            &shared,
            columns,
            neighbours,
            batches,
            self.workers,
        );
    }

    /// Picks out the balls that links and strikes will move.
    fn hold_balls(&mut self, substep: &Substep) {
        (self.observe)(Phase::Links);
        let Solver {
            held,
            links,
            neighbours,
            ..
        } = self.solver;
        held.clear();
        links.hold(self.model, neighbours, substep, self.workers, held);
        neighbours
            .patch
            .fast_pairs
            .iter()
            .flatten()
            .for_each(|&row| held.insert(row));
    }

    fn collide_and_move(&mut self, substep: &Substep) {
        (self.observe)(Phase::Contacts);
        let Solver {
            neighbours,
            batches,
            conditions,
            held,
            patched,
            report,
            ..
        } = self.solver;
        let now = (substep.contacts.softness, substep.uniform);
        if std::mem::replace(conditions, now) != now {
            neighbours
                .lists
                .iter_mut()
                .for_each(|list| list.is_disturbed = true);
        }
        schedule::BUFFERS.with_borrow_mut(|buffers| {
            patch::solve(
                &mut neighbours.patch,
                &substep.contacts,
                self.workers,
                &mut buffers.table,
                patched,
                &mut report.observations,
            );
            if let Some(settings) = &substep.liquid {
                liquid::patch_pressures(
                    self.model,
                    &mut neighbours.wet_patch,
                    settings,
                    self.workers,
                    &mut buffers.wet,
                    patched,
                );
            }
        });
        let (shared, columns) = Shared::split(self.model, substep, held, patched);
        schedule::step_batches(
            Stage::CollideAndMove,
            &shared,
            columns,
            neighbours,
            batches,
            self.workers,
        );
        batches
            .iter_mut()
            .for_each(|batch| report.observations.collect(&mut batch.observations));
        report.observations.note_blows(self.model);
    }

    fn strike(&mut self, substep: &Substep) {
        (self.observe)(Phase::Strikes);
        let Solver {
            strikes,
            neighbours,
            batches,
            links,
            report,
            ..
        } = self.solver;
        Striker {
            strikes,
            model: self.model,
            neighbours,
            batches,
            links,
            substep,
            observations: &mut report.observations,
        }
        .run();
    }

    fn pull_links(&mut self, substep: &Substep) {
        (self.observe)(Phase::Links);
        let Solver {
            links,
            neighbours,
            held,
            report,
            ..
        } = self.solver;
        links.step(
            self.model,
            neighbours,
            substep,
            held,
            self.workers,
            &mut report.observations,
        );
    }

    fn move_obstacles(&mut self, dt: f32) {
        (self.observe)(Phase::Serial);
        self.solver.report.end_substep(&self.model.walls);
        self.model.walls.advance(dt);
        self.solver.sensors.report(self.model, dt);
    }

    fn check_finite(&mut self) -> Result<()> {
        (self.observe)(Phase::Search);
        if self.solver.neighbours.is_finite(self.model, self.workers) {
            Ok(())
        } else {
            Err(report::runaway(self.model))
        }
    }

    fn judge_sleep(&mut self) {
        (self.observe)(Phase::Pace);
        sleep::judge(
            self.model,
            &mut self.solver.neighbours,
            &mut self.solver.batches,
            self.workers,
        );
    }

    /// Leaves the model and the lists ready for questions.
    fn end(&mut self) {
        (self.observe)(Phase::Serial);
        let Self {
            model,
            solver,
            workers,
            ..
        } = self;
        model.balls.trim();
        forces::end_frame(model);
        let dt = solver.control.dt(model.settings.frame_rate);
        solver
            .control
            .note_links(solver.links.measure(model, dt, *workers));
        solver.report.end(model, solver.links.take_torn());
        solver.report.events.append(&mut solver.sensors.events);
        solver.neighbours.cover_unfiled(model);
        solver.neighbours.read_edits(&model.edits);
        model.edits.rows.clear();
        solver.neighbours.measure_drift(model, *workers);
    }
}
