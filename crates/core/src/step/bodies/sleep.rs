//! A body sleeps while its marks do, and they sleep as part of an island: with all that it touches, and all that they touch.

use glam::Vec2;

use super::BodySolver;
use super::pairs::Given;
use super::touch::PartyKind;
use crate::base::ids::BodyId;
use crate::base::parallel::Workers;
use crate::base::tree::{Bounded, around, meet};
use crate::model::Model;

/// Whether an edit or a moving obstacle has taken away the peace of a body that sleeps.
fn is_disturbed(model: &Model, index: usize) -> bool {
    let (walls, body) = (&model.walls, &model.bodies.list[index]);
    if model.edits.freed.is_none() && walls.top_speed == 0.0 {
        return false;
    }
    let bounds = body.surroundings();
    let mut is_disturbed = model.edits.freed.is_some_and(|freed| meet(freed, bounds));
    let swept = around(bounds, (walls.top_speed / model.settings.frame_rate).into());
    walls.visit(swept, |number, segment| {
        is_disturbed |= number.is_none() && meet(segment.bounds(), swept)
    });
    is_disturbed
}

/// The rows of each joint's ends. One that is joined to the world has its own twice.
pub(super) fn joined_rows(model: &Model) -> impl Iterator<Item = [usize; 2]> {
    model.joints.all.values().filter_map(|joint| {
        let [first, second] = joint.ends.map(|end| model.row_of_end(end));
        Some([first.or(second)?, second.or(first)?])
    })
}

impl BodySolver {
    /// As a frame begins: lists the bodies that are awake in it.
    pub(super) fn find_awake(&mut self, model: &mut Model) {
        self.awake.clear();
        for index in 0..model.bodies.list.len() {
            let marks = &model.bodies.list[index].marks;
            let rows = marks
                .iter()
                .map(|mark| model.balls.directory.row(mark.slot));
            let asleep = rows
                .filter(|&row| model.balls.columns.is_asleep(row))
                .count();
            // Recovery leaves no velocity, so it would pass for rest.
            let id = model.bodies.list[index].id;
            let is_recovering = self
                .memory
                .crossings
                .binary_search_by_key(&id, |&((body, _), _)| body)
                .is_ok();
            if asleep < marks.len() || is_recovering || is_disturbed(model, index) {
                self.awake.push(index as u32);
                if asleep > 0 || is_recovering {
                    model.wake_body(index);
                }
            }
        }
    }

    pub(super) fn is_awake(&self, body: usize) -> bool {
        self.is_planned && self.movers.is_awake(body)
    }

    /// Wakes the bodies that have been disturbed, and all that have a contact with those.
    pub(super) fn wake_disturbed(&mut self, model: &mut Model, workers: Workers) {
        while !self.pairs.disturbed.is_empty() {
            let first = self.awake.len();
            for body in self.pairs.disturbed.drain(..) {
                let mover = self.movers.of_body[body as usize] as usize;
                if !std::mem::replace(&mut self.movers.starts[mover].is_awake, true) {
                    model.wake_body(body as usize);
                    self.awake.push(body);
                    self.movers.gains[mover] = self.gain.extend(0.0);
                }
            }
            let given = Given {
                model,
                movers: &self.movers,
                memory: &self.memory,
                moment: self.moment,
                workers,
            };
            self.pairs.seek(&self.awake[first..], given);
        }
    }

    /// Where only one side of a joint, or of a contact with a ball, sleeps, wakes it.
    pub(super) fn wake_touched(&mut self, model: &mut Model, workers: Workers) {
        let first_row = |body: usize| {
            model
                .balls
                .directory
                .row(model.bodies.list[body].marks[0].slot)
        };
        let met = self.meetings.iter().flat_map(|meeting| {
            let rows = std::iter::once(meeting.row).chain(meeting.link.map(|(row, _)| row));
            rows.map(|row| (meeting.body, row))
        });
        let wetted = self.wet.iter().map(|touch| (touch.body, touch.row));
        let marks = self.marks.all_active().map(|it| (it.body, it.row));
        self.touched.clear();
        self.touched.extend(
            met.chain(wetted)
                .chain(marks)
                .map(|(body, row)| [first_row(body), row]),
        );
        self.touched.extend(joined_rows(model));
        let mut any_woken = true;
        while std::mem::take(&mut any_woken) {
            for rows in &self.touched {
                if rows.iter().all(|&row| model.balls.columns.is_asleep(row)) {
                    continue;
                }
                for &row in rows {
                    match model.bodies.of_slot(model.balls.slots[row]) {
                        Some(body) if !self.is_awake(body) => {
                            self.pairs.disturbed.push(body as u32)
                        }
                        None if model.balls.columns.is_asleep(row) => model.wake(row),
                        _ => continue,
                    }
                    any_woken = true;
                }
            }
            if !self.pairs.disturbed.is_empty() {
                self.plan(model, workers);
                self.wake_disturbed(model, workers);
            }
        }
    }

    /// At the end of a frame: pairs of rows that join each body to its marks, and to all that it touches.
    pub(in crate::step) fn bonds(&self, model: &Model) -> impl Iterator<Item = [usize; 2]> {
        let row = |slot: u32| model.balls.directory.row(slot);
        let first_row = move |body: usize| row(model.bodies.list[body].marks[0].slot);
        let own = model
            .bodies
            .list
            .iter()
            .flat_map(|body| body.marks.windows(2));
        let own = own.map(move |marks| [row(marks[0].slot), row(marks[1].slot)]);
        let of_bodies = self
            .memory
            .bodies
            .iter()
            .filter(|touch| touch.other.kind == PartyKind::Body);
        let of_bodies = of_bodies.filter_map(move |touch| {
            let [own, other] =
                [touch.body, BodyId(touch.other.id)].map(|id| model.bodies.index(id).ok());
            Some([first_row(own?), first_row(other?)])
        });
        let of_balls = self
            .meetings
            .iter()
            .map(|meeting| (meeting.body, meeting.row));
        let of_balls = of_balls.chain(self.wet.iter().map(|touch| (touch.body, touch.row)));
        own.chain(of_bodies)
            .chain(joined_rows(model))
            .chain(of_balls.map(move |(body, row)| [first_row(body), row]))
    }

    /// Stops the bodies whose marks have just fallen asleep.
    pub(in crate::step) fn note_sleep(model: &mut Model) {
        for index in 0..model.bodies.list.len() {
            if model.is_body_asleep(&model.bodies.list[index]) {
                let body = &mut model.bodies.list[index];
                (body.velocity, body.spin) = (Vec2::ZERO, 0.0);
            }
        }
    }
}
