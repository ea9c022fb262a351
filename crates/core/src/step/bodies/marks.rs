//! Marks in a step. Most are only written when the frame ends.
//!
//! One that collides, or is linked or pushed, is *active*: it goes through each substep as a ball of its own, and then hands its body the
//! momentum that it has gained, and is put back.

use fearless_simd::{dispatch, prelude::*};
use glam::{Vec2, Vec3};

use super::guests::Guests;
use super::movers::Movers;
use super::nearby::WallsNear;
use crate::base::cache::prefetch;
use crate::base::order::Order;
use crate::base::parallel::Workers;
use crate::base::rows::RowSet;
use crate::model::Model;
use crate::model::balls::Columns;
use crate::model::bodies::{Mark, PlacedBody};
use crate::model::traits::DISC;
use crate::model::walls::Walls;
use crate::neighbours::Neighbours;
use crate::notes::Notes;
use crate::physics::field;
use crate::step::substep::Substep;

const MARKS_PER_TASK: usize = 1024;
const MARKS_AHEAD: usize = 16;

#[derive(Clone, Copy, Debug)]
pub(super) struct ActiveMark {
    pub body: usize,
    pub mark: Mark,
    pub row: usize,
    pub is_linked: bool,
}

/// What a run of the free, active marks hands over.
#[derive(Clone, Debug, Default)]
struct MarkTask {
    /// The index of a body, and what it gains in the substep.
    gains: Vec<(u32, Vec3)>,
    near_walls: Vec<ActiveMark>,
}

impl MarkTask {
    #[inline(always)]
    fn weigh(
        &mut self,
        active: &ActiveMark,
        body: &PlacedBody,
        columns: &Columns<&[f32]>,
        notes: &Notes,
        walls: &Walls,
        substep: &Substep,
    ) {
        let ActiveMark { row, mark, .. } = *active;
        if columns.is_asleep(row) {
            return;
        }
        let extra = substep.extra_of(body.group).unwrap_or_default();
        let keep = substep.uniform.keep + extra.keep;
        let arm = body.turn.rotate(mark.arm);
        let velocity = body.velocity_at(arm);
        let gain = columns.velocity(row) - (velocity * keep + (substep.uniform.gain + extra.gain));
        let mut moment = arm.perp_dot(gain);
        if mark.is_added && columns.turns(row) {
            let radius = columns.radius[row];
            moment += (columns.spin[row] - body.spin * keep) * radius * (radius * (1.0 / DISC));
        }
        // As a share of the body's mass, so that any units fit.
        let share = 1.0 / (columns.inverse_mass[row] * body.mass);
        self.gains.push((
            active.body as u32,
            gain.extend(moment * body.per_gyration()) * share,
        ));
        let travel = (speed_of(velocity, columns.velocity(row)) + walls.top_speed) * substep.dt;
        let position = body.position + arm.as_dvec2();
        if mark.is_solid()
            && WallsNear::find(walls, columns.radius[row], notes, row, position, travel).any()
        {
            self.near_walls.push(*active);
        }
    }
}

/// How fast a mark may go in a substep, from its body's velocity there and the one that the sweep has given its ball.
#[inline(always)]
pub(super) fn speed_of(of_body: Vec2, of_ball: Vec2) -> f32 {
    of_body.abs().max(of_ball.abs()).element_sum()
}

/// Marks in order of row have their bodies in no order.
#[inline(always)]
fn prefetch_body<S: Simd>(simd: S, bodies: &[PlacedBody], marks: &[ActiveMark], at: usize) {
    if let Some(later) = marks.get(at + MARKS_AHEAD) {
        prefetch(simd, bodies, later.body);
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Marks {
    /// The active ones. Those that are free are in order of row, for the sake of the cache.
    free: Vec<ActiveMark>,
    pub pinned: Vec<ActiveMark>,
    /// Of the free ones: those that have links, and the solid ones that may meet a wall in this substep.
    pub linked: Vec<ActiveMark>,
    pub near_walls: Vec<ActiveMark>,
    active_rows: RowSet,
    pub solid_rows: RowSet,
    /// The rows of the marks that are not solid, and of those among them that no batch need move.
    pub rows: RowSet,
    pub passive_rows: RowSet,
    /// The counts of sorts, vacated rows and marks for which those hold.
    layout: Option<(u64, usize, usize)>,
    /// Working memory.
    by_row: Vec<Option<ActiveMark>>,
    tasks: Vec<MarkTask>,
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
        if self.all_active().next().is_some() || balls.any_newborn {
            self.layout = None;
        }
        self.free.clear();
        self.pinned.clear();
        self.linked.clear();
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
                let is_linked = links.live > 0 && links.of(mark.slot).next().is_some();
                if !(mark.is_solid() || is_pinned || is_pushed || is_turned || is_linked) {
                    continue;
                }
                let active = ActiveMark {
                    body: index,
                    mark,
                    row,
                    is_linked,
                };
                if is_pinned {
                    self.pinned.push(active);
                } else {
                    self.free.push(active);
                    self.linked.extend(is_linked.then_some(active));
                }
                self.layout = None;
                if !is_pinned
                    && !balls.columns.is_asleep(row)
                    && (!mark.is_solid() || balls.columns.is_newborn(row))
                {
                    mark.follow(body, &mut balls.columns, row);
                }
            }
        }
    }

    pub fn all_active(&self) -> impl Iterator<Item = &ActiveMark> {
        self.free.iter().chain(&self.pinned)
    }

    /// Follows the marks to their new rows, if they may have any.
    pub fn find_rows(&mut self, model: &Model, neighbours: &Neighbours) {
        let layout = Some((neighbours.sorts, model.balls.vacated, model.bodies.marks));
        if std::mem::replace(&mut self.layout, layout) == layout {
            return;
        }
        self.active_rows.clear();
        self.solid_rows.clear();
        for active in self.free.iter_mut().chain(&mut self.pinned) {
            active.row = model.balls.directory.row(active.mark.slot);
            self.active_rows.insert(active.row);
            if active.mark.is_solid() {
                self.solid_rows.insert(active.row);
            }
        }
        self.put_in_order(model.balls.row_count());
        self.rows.clear();
        self.passive_rows.clear();
        let marks = model.bodies.list.iter().flat_map(|body| &body.marks);
        for mark in marks.filter(|mark| !mark.is_solid()) {
            let row = model.balls.directory.row(mark.slot);
            self.rows.insert(row);
            if !self.active_rows.contains(row) {
                self.passive_rows.insert(row);
            }
        }
    }

    fn put_in_order(&mut self, rows: usize) {
        // With many, that takes a fraction of a sort's time.
        if 16 * self.free.len() < rows {
            return self.free.order_by_key(|active| active.row);
        }
        self.by_row.resize(rows, None);
        for active in self.free.drain(..) {
            self.by_row[active.row] = Some(active);
        }
        self.free
            .extend(self.by_row.iter_mut().filter_map(Option::take));
    }

    /// Gives each body that is awake what its active marks have gained, apart from gravity and drag.
    pub fn hand_over(
        &mut self,
        model: &Model,
        notes: &Notes,
        movers: &mut Movers,
        substep: &Substep,
        per_step: f32,
        workers: Workers,
    ) {
        let (bodies, columns) = (&model.bodies.list, model.balls.columns.view());
        self.tasks
            .resize_with(self.free.len().div_ceil(MARKS_PER_TASK), MarkTask::default);
        workers.each(&mut self.tasks[..], |index, task| {
            let marks = &self.free[index * MARKS_PER_TASK..];
            dispatch!(workers.instructions.0, simd => {
                for (at, active) in marks.iter().enumerate().take(MARKS_PER_TASK) {
                    prefetch_body(simd, bodies, marks, at);
                    task.weigh(active, &bodies[active.body], &columns, notes, &model.walls, substep);
                }
            });
        });
        self.near_walls.clear();
        for task in &mut self.tasks {
            for (body, gain) in task.gains.drain(..) {
                movers.gains[movers.of_body[body as usize] as usize] += gain * per_step;
            }
            self.near_walls.extend(
                task.near_walls
                    .drain(..)
                    .filter(|it| movers.is_awake(it.body)),
            );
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
                for mark in body.marks.iter().filter(|mark| {
                    is_awake
                        && !self
                            .active_rows
                            .contains(model.balls.directory.row(mark.slot))
                }) {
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

    /// Puts the active ones back. The solid ones count among the guests that have been moved.
    pub fn write_active(&mut self, model: &mut Model, guests: &mut Guests, workers: Workers) {
        let bodies = &model.bodies.list;
        let first_row = |task: usize| {
            if task == 0 {
                0
            } else {
                self.free[task * MARKS_PER_TASK].row
            }
        };
        let columns = model.balls.columns.view_mut();
        workers.each_with_rows(&mut self.tasks[..], first_row, columns, |index, _, mut own| {
            let (marks, first_row) = (&self.free[index * MARKS_PER_TASK..], first_row(index));
            dispatch!(workers.instructions.0, simd => {
                for (at, active) in marks.iter().enumerate().take(MARKS_PER_TASK) {
                    prefetch_body(simd, bodies, marks, at);
                    if !own.is_asleep(active.row - first_row) {
                        active.mark.follow(&bodies[active.body], &mut own, active.row - first_row);
                    }
                }
            });
        });
        let columns = model.balls.columns.view();
        for active in self
            .free
            .iter()
            .filter(|it| it.mark.is_solid() && !columns.is_asleep(it.row))
        {
            guests.moved.insert(active.row);
            guests.any_turned |= columns.turns(active.row);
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
