//! The parts of a substep that go over the batches.

use super::records::{Part, Records};
use super::schedule::{Batches, Stage};
use super::shared::Shared;
use super::substep::Substep;
use super::{Frame, Solver};
use crate::base::phase::Phase;
use crate::base::split::Split;
use crate::notes::Noted;

impl Frame<'_> {
    pub(super) fn plan_batches(&mut self, substep: &Substep) {
        self.solver.planner.prepare(
            &mut self.solver.records,
            &mut self.solver.neighbours,
            &Noted::of(self.model, &self.solver.notes),
            substep,
            self.workers,
            self.observe,
        );
    }

    /// All but the last pass of viscosity, which goes with the pressures.
    pub(super) fn diffuse(&mut self, substep: &Substep) {
        let Some(settings) = substep.liquid.as_ref().filter(|it| it.viscous_passes > 1) else {
            return;
        };
        (self.observe)(Phase::Contacts);
        let solver = &mut *self.solver;
        let batches = Batches {
            columns: Noted::new(self.model.balls.columns.view_mut(), &mut solver.notes),
            neighbours: &mut solver.neighbours,
            planner: &mut solver.planner,
            states: &mut solver.batches,
            workers: self.workers,
        };
        batches.diffuse(&mut solver.records.now, substep, settings);
    }

    pub(super) fn find_pressures(&mut self, substep: &Substep) {
        let Some(settings) = &substep.liquid else {
            return;
        };
        let Solver {
            patch,
            neighbours,
            bodies,
            notes,
            ..
        } = self.solver;
        if self.model.bodies.live > 0 {
            (self.observe)(Phase::Bodies);
            bodies.soak(self.model, notes, neighbours, substep, self.workers);
        }
        (self.observe)(Phase::Patch);
        patch.find_densities(
            &neighbours.patch,
            &Noted::of(self.model, notes),
            settings,
            self.workers,
        );
        (self.observe)(Phase::Contacts);
        self.sweep(substep, Stage::FindPressures(settings));
    }

    pub(super) fn collide_and_move(&mut self, substep: &Substep) {
        (self.observe)(Phase::Patch);
        let Solver {
            patch,
            neighbours,
            notes,
            report,
            ..
        } = self.solver;
        let seen = &mut report.observations;
        patch.solve(
            &mut neighbours.patch,
            self.model,
            notes,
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
            sorts: solver.neighbours.sorts,
            substep,
            sweep: substep.sweep(surroundings.walls, surroundings.roster.groups),
            roster: surroundings.roster,
            forces: surroundings.forces,
            records: now.view(),
            pressures: &[],
            patched: &solver.patch.sums,
            held: &solver.held,
            solid_marks: solver.bodies.solid_marks(),
            detached: &solver.detached,
            with_surplus: solver.links.with_surplus(),
            soaked: solver.bodies.soaked(),
        };
        let rows = solver.neighbours.grid.listed_rows();
        let batches = Batches {
            columns: Noted::new(columns, &mut solver.notes),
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
                Part(pressures).take_front(rows),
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
}
