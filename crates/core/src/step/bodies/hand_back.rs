//! What the bodies leave for the model, the lists and the report, after a substep and after a frame.

use super::marks::Marks;
use super::report::{self, FrameEnd};
use super::{Around, BodySolver};
use crate::base::parallel::Workers;
use crate::model::Model;
use crate::step::report::Observations;
use crate::step::substep::Substep;

impl BodySolver {
    /// Gives the model all that a substep has changed.
    pub(super) fn hand_back(
        &mut self,
        model: &mut Model,
        around: Around<'_>,
        substep: &Substep,
        workers: Workers,
    ) {
        let Around {
            neighbours,
            links,
            seen,
            notes,
            ..
        } = around;
        for contact in self.contacts.list.iter().filter(|it| it.law.push > 0.0) {
            report::report_guest(contact, model, substep, &mut self.blows, seen);
            // Recovery leaves no velocity, so it would pass for rest.
            if substep.is_last && contact.law.gap < -0.5 * model.balls.columns.radius[contact.row] {
                model.balls.columns.wake(contact.row);
            }
            if substep.is_last && contact.closing == 0.0 {
                // So that the substeps are chosen with a ball in mind that only bodies and walls squeeze.
                let give = contact.law.push * substep.dt / contact.law.mass;
                let overlap = &mut notes.overlap_sum[contact.row];
                *overlap = overlap.max(give.min(-contact.law.gap));
            }
        }
        self.contacts.remember(model, &self.movers, substep.dt);
        self.any_moved = true;
        self.joints.hand_back(
            model,
            &mut self.movers,
            &mut self.memory.pins,
            substep.is_last,
            workers,
        );
        let guests = &mut self.guests;
        guests.dismiss(
            model,
            notes,
            &mut self.movers,
            substep.dt,
            |model, guest| links.follow_ball(model, guest.slot),
        );
        let is_watched = substep.is_last || !model.walls.sensors.is_empty();
        let any_balls = model.balls.directory.live > model.bodies.ghosts();
        if is_watched
            || any_balls
            || self.marks.all_active().next().is_some()
            || !model.forces.fields.is_empty()
        {
            self.movers.publish(&mut model.bodies, substep.is_last);
        }
        self.marks.write_active(model, guests, workers);
        for active in self
            .marks
            .linked
            .iter()
            .filter(|it| self.movers.is_awake(it.body))
        {
            links.follow_ball(model, active.mark.slot);
        }
        if std::mem::take(&mut guests.any_turned) {
            neighbours.disturb_rows(&guests.moved);
            guests.moved.clear();
        }
        neighbours.note_moves(
            &guests.moved,
            &model.balls.columns.view(),
            substep.is_last,
            workers,
        );
        if is_watched {
            Marks::write_all(model, &self.movers);
            self.has_overflowed =
                !model.bodies.list.iter().all(|body| {
                    body.position.is_finite() && body.velocity_at(body.turn).is_finite()
                });
        }
    }

    /// In the last substep, before the obstacles move.
    pub(in crate::step) fn end_frame(
        &mut self,
        model: &Model,
        seen: &mut Observations,
        workers: Workers,
    ) {
        let frame_rate = model.settings.frame_rate;
        report::report_sleepers(
            model,
            &self.memory,
            |body| self.is_awake(body),
            1.0 / frame_rate,
            seen,
        );
        if !self.any_moved {
            return;
        }
        let end = FrameEnd {
            model,
            movers: &self.movers,
            pairs: &self.pairs,
            moment: self.moment,
        };
        let load = self
            .collector
            .run(end, &mut self.memory, &mut self.blows, seen, workers);
        self.blows.report(seen);
        self.memory.balls.clear();
        self.memory.balls.extend(self.contacts.recent.by_id(model));

        self.memory
            .firmness
            .follow([load, self.joints.heaviest()], frame_rate);
    }
}
