//! Marks in a step. Most are only written when the frame ends.
//!
//! One that collides, or is linked or pushed, is *active*: it goes through each substep as a ball of its own, and then hands its body the
//! momentum that it has gained, and is put back.

use glam::Vec2;

use super::movers::Movers;
use crate::base::rows::RowSet;
use crate::model::Model;
use crate::model::bodies::Mark;
use crate::model::traits::DISC;
use crate::neighbours::Neighbours;
use crate::physics::field;
use crate::step::substep::Substep;

#[derive(Clone, Copy, Debug)]
pub(super) struct ActiveMark {
    pub body: usize,
    pub mark: Mark,
    pub is_pinned: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Marks {
    /// In order of slot.
    pub active: Vec<ActiveMark>,
    /// The rows of the marks that no wall stops, and of those that no batch need move.
    pub rows: RowSet,
    pub passive_rows: RowSet,
    /// The counts of sorts, vacated rows and marks for which those hold.
    layout: Option<(u64, usize, usize)>,
}

impl Marks {
    /// As a frame begins. It undoes what is left of edits to the active ones.
    pub fn refill(&mut self, model: &mut Model) {
        let Model {
            balls,
            bodies,
            links,
            forces,
            ..
        } = model;
        if !self.active.is_empty() || balls.any_newborn {
            self.layout = None;
        }
        self.active.clear();
        if bodies.solid_marks
            + links.live
            + balls.pinned
            + forces.torques.len()
            + forces.motors.len()
            + forces.pushes.len()
            + balls.columns.push_x.len()
            == 0
        {
            return;
        }
        for (index, body) in bodies.list.iter().enumerate() {
            for &mark in &body.marks {
                let row = balls.directory.row(mark.slot);
                let is_pinned = balls.is_pinned(row);
                let is_pushed = balls.columns.push(row) != Vec2::ZERO
                    || (!forces.pushes.is_empty()
                        && forces.pushes.contains_key(&balls.details(row).id));
                let is_turned =
                    !(forces.torques.is_empty() && forces.motors.is_empty()) && mark.is_added;
                if !mark.is_solid()
                    && !is_pinned
                    && !is_pushed
                    && !is_turned
                    && links.of(mark.slot).next().is_none()
                {
                    continue;
                }
                self.active.push(ActiveMark {
                    body: index,
                    mark,
                    is_pinned,
                });
                self.layout = None;
                if !is_pinned
                    && !balls.columns.is_asleep(row)
                    && (!mark.is_solid() || balls.columns.is_newborn(row))
                {
                    mark.follow(body, &mut balls.columns, row);
                }
            }
        }
        self.active.sort_unstable_by_key(|active| active.mark.slot);
    }

    fn is_active(&self, slot: u32) -> bool {
        self.active
            .binary_search_by_key(&slot, |active| active.mark.slot)
            .is_ok()
    }

    /// Follows the marks to their new rows, if they may have any.
    pub fn find_rows(&mut self, model: &Model, neighbours: &Neighbours) {
        let layout = Some((neighbours.sorts, model.balls.vacated, model.bodies.marks));
        if std::mem::replace(&mut self.layout, layout) == layout {
            return;
        }
        self.rows.clear();
        self.passive_rows.clear();
        for mark in model.bodies.list.iter().flat_map(|body| &body.marks) {
            let row = model.balls.directory.row(mark.slot);
            if mark.is_solid() {
                continue;
            }
            self.rows.insert(row);
            if !self.is_active(mark.slot) {
                self.passive_rows.insert(row);
            }
        }
    }

    /// Gives each body that is awake what its active marks have gained, apart from gravity and drag.
    pub fn hand_over(&self, model: &Model, movers: &mut Movers, substep: &Substep, per_step: f32) {
        let columns = model.balls.columns.view();
        for active in self.active.iter().filter(|it| !it.is_pinned) {
            if !movers.is_awake(active.body) {
                continue;
            }
            let (row, body) = (
                model.balls.directory.row(active.mark.slot),
                &model.bodies.list[active.body],
            );
            let extra = substep.extra_of(body.group).unwrap_or_default();
            let keep = substep.uniform.keep + extra.keep;
            let arm = body.turn.rotate(active.mark.arm);
            let gain = columns.velocity(row)
                - (body.velocity_at(arm) * keep + (substep.uniform.gain + extra.gain));
            // As a share of the body's mass, so that any units fit.
            let share = per_step / (columns.inverse_mass[row] * body.mass);
            let mover = movers.of_body[active.body];
            let mut change = movers.at_arm(mover, gain, arm);
            if active.mark.is_added && columns.turns(row) {
                let radius = columns.radius[row];
                let per_gyration = movers.weights[mover as usize].per_gyration;
                change.z += (columns.spin[row] - body.spin * keep)
                    * radius
                    * (radius * per_gyration / DISC);
            }
            movers.gains[mover as usize] += change * share;
        }
    }

    /// Fields that vary with position act on a body where its marks are. The active ones have had theirs.
    pub fn add_fields(&self, model: &Model, movers: &mut Movers, dt: f32) {
        for field in model
            .forces
            .fields
            .values()
            .filter(|field| field.is_local())
        {
            for (index, body) in model.bodies.list.iter().enumerate() {
                let is_awake = movers.is_awake(index);
                for mark in body
                    .marks
                    .iter()
                    .filter(|mark| is_awake && !self.is_active(mark.slot))
                {
                    if let Some(acceleration) =
                        field::acceleration_at(field, body.place(mark.arm).as_vec2())
                    {
                        let impulse =
                            acceleration * (model.balls.directory.details(mark.slot).mass * dt);
                        movers.add_gain(movers.of_body[index], impulse, body.turn.rotate(mark.arm));
                    }
                }
            }
        }
    }

    /// Puts the active ones back, and visits each with its row.
    pub fn write_active(
        &self,
        model: &mut Model,
        movers: &Movers,
        mut written: impl FnMut(&Model, &Mark, usize),
    ) {
        for active in self
            .active
            .iter()
            .filter(|it| !it.is_pinned && movers.is_awake(it.body))
        {
            let row = model.balls.directory.row(active.mark.slot);
            active.mark.follow(
                &model.bodies.list[active.body],
                &mut model.balls.columns,
                row,
            );
            written(model, &active.mark, row);
        }
    }

    /// All but the solid ones, which are always active.
    pub fn write_all(model: &mut Model, movers: &Movers) {
        let Model { balls, bodies, .. } = model;
        for (_, body) in bodies
            .list
            .iter()
            .enumerate()
            .filter(|&(index, _)| movers.is_awake(index))
        {
            for mark in body.marks.iter().filter(|mark| !mark.is_solid()) {
                let row = balls.directory.row(mark.slot);
                if !balls.is_pinned(row) {
                    mark.follow(body, &mut balls.columns, row);
                }
            }
        }
    }
}
