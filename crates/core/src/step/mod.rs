//! One frame, as a table of contents.

mod advance;
mod batch;
mod birth;
mod contacts;
pub(crate) mod control;
mod forces;
mod links;
mod prefetch;
mod report;
mod schedule;
mod statistics;
mod substep;

use batch::BatchOutput;
use control::SubstepControl;
use links::LinkSolver;
use report::Report;
use schedule::Batches;
use substep::Substep;

use crate::base::error::Result;
use crate::base::parallel::Workers;
use crate::base::phase::{Observer, Phase};
use crate::model::Model;
use crate::model::edits::Edit;
use crate::neighbours::{Neighbours, Validity};

/// All that a step keeps from one frame to the next, apart from the model itself.
#[derive(Clone, Debug, Default)]
pub(crate) struct Solver {
    pub neighbours: Neighbours,
    pub control: SubstepControl,
    pub report: Report,
    /// Whether some ball is smaller than its radius.
    pub growing: bool,
    links: LinkSolver,
    /// One for each batch.
    outputs: Vec<BatchOutput>,
    statistics: statistics::Sampler,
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
        self.begin();
        self.refresh_neighbours()?;
        self.choose_substeps();
        let outcome = (0..self.solver.control.substeps).try_for_each(|index| self.substep(index));
        self.end();
        outcome.map(|()| self.model.clock.frame += 1)
    }

    fn substep(&mut self, index: u32) -> Result<()> {
        let substep = Substep::new(self.model, &self.solver.control, self.solver.growing, index);
        self.refresh_neighbours()?;
        forces::apply_pushes(self.model, substep.dt);
        if self.model.links.is_empty() {
            self.collide_and_move(&substep);
        } else {
            self.collide(&substep);
            self.pull_links(&substep);
            self.move_balls(&substep);
        }
        self.move_obstacles(substep.dt);
        self.review_drift(substep.dt)
    }

    fn begin(&mut self) {
        (self.observe)(Phase::Serial);
        self.model.walls.update_trees();
        if self.model.edits.has_any(&[Edit::Obstacles]) {
            self.model.balls.columns.clearance.fill(0.0);
        }
        self.solver.report.begin(self.model);
        forces::aim_pins(self.model);
    }

    /// Makes the lists again, if they could miss a contact.
    pub fn refresh_neighbours(&mut self) -> Result<()> {
        let Self {
            model,
            solver,
            workers,
            observe,
        } = self;
        let validity = solver.neighbours.validity(model.edits);
        if validity == Validity::Current {
            model.edits.clear();
            return Ok(());
        }
        let any_newborn = model.balls.first_newborn < model.balls.row_count();
        if validity != Validity::Drifted {
            model.compact();
            birth::move_out_of_walls(model);
        }
        let dt = solver.control.dt(model.settings.frame_rate);
        let outcome = solver.neighbours.rebuild(model, *workers, dt, observe);
        solver.links.follow(model, *workers);
        model.edits.clear();
        if outcome.is_ok() && any_newborn {
            observe(Phase::Search);
            solver.growing |= birth::make_room(model, &solver.neighbours, &solver.links, *workers);
        }
        // After a failure nothing is known to have room, so the next attempt treats every ball as newborn.
        model.balls.first_newborn = if outcome.is_ok() {
            model.balls.row_count()
        } else {
            0
        };
        outcome
    }

    fn choose_substeps(&mut self) {
        (self.observe)(Phase::Pace);
        let solver = &mut *self.solver;
        if let Some(count) = self.model.settings.substeps {
            solver.control = SubstepControl::fixed(count);
            return;
        }
        let statistics =
            solver
                .statistics
                .sample(self.model, &solver.neighbours.grid, self.workers);
        solver
            .control
            .choose(self.model, &statistics, solver.links.spring_rate);
    }

    fn batches<'a>(&'a mut self, substep: &'a Substep) -> (Batches<'a>, &'a mut LinkSolver) {
        let Solver {
            neighbours,
            outputs,
            links,
            ..
        } = self.solver;
        (
            Batches::new(self.model, neighbours, outputs, substep, self.workers),
            links,
        )
    }

    fn collide_and_move(&mut self, substep: &Substep) {
        (self.observe)(Phase::Contacts);
        let (batches, _) = self.batches(substep);
        batches.collide_and_move();
    }

    fn collide(&mut self, substep: &Substep) {
        (self.observe)(Phase::Contacts);
        let (batches, links) = self.batches(substep);
        batches.collide(links);
    }

    fn move_balls(&mut self, substep: &Substep) {
        let (batches, links) = self.batches(substep);
        batches.advance(links);
    }

    fn pull_links(&mut self, substep: &Substep) {
        (self.observe)(Phase::Links);
        let Solver {
            links,
            neighbours,
            report,
            ..
        } = self.solver;
        links.collide_solid_links(self.model, neighbours, self.workers, substep.dt, report);
        links.inflate_rings(self.model, substep.dt);
        links.pull(self.model, self.workers, substep.links);
    }

    fn move_obstacles(&mut self, dt: f32) {
        (self.observe)(Phase::Serial);
        self.model.walls.advance(dt);
    }

    fn review_drift(&mut self, dt: f32) -> Result<()> {
        (self.observe)(Phase::Search);
        let solver = &mut *self.solver;
        solver.growing &= solver.outputs.iter().any(|output| output.growing);
        solver.neighbours.review_drift(self.model, self.workers, dt);
        if solver.neighbours.drift_is_finite() {
            Ok(())
        } else {
            Err(report::runaway(self.model))
        }
    }

    fn end(&mut self) {
        (self.observe)(Phase::Serial);
        let solver = &mut *self.solver;
        forces::end_frame(self.model);
        solver
            .control
            .note_links(solver.links.strain(), solver.links.worst_solid_overlap());
        solver.links.store_tensions(self.model);
        solver
            .report
            .end(self.model, &mut solver.outputs, solver.links.take_torn());
    }
}
