//! Between balls and their nodes. A node takes the velocity that everything else has given its ball, and gives back where
//! it has gone: in each substep, or once a frame if it is detached.

use glam::Vec2;

use super::context::LinkContext;
use super::nodes::Nodes;
use super::tile::TILE_NODES;
use crate::base::parallel::Workers;
use crate::base::rows::RowSet;
use crate::base::transpose::Quad;
use crate::model::Model;
use crate::model::balls::{Balls, NONE};
use crate::model::forces::Field;
use crate::neighbours::Neighbours;
use crate::notes::{Noted, Notes};
use crate::physics::field::Uniform;
use crate::physics::link::travel_of;
use crate::physics::spin::Spin;

/// Where the nodes' balls are.
#[derive(Clone, Debug, Default)]
pub(super) struct Exchange {
    /// The rows of the free balls that have links.
    free: RowSet,
    /// Those of them that are not detached, and for each tile whether it has any such node, free or not.
    attached: RowSet,
    any_attached: Vec<bool>,
    /// The rows of the detached ones, pins too.
    pub detached: RowSet,
    /// Those of the balls that sleep, which are in none of the other sets.
    pub asleep: RowSet,
    /// The rows that the passes will move in this substep, and those that are to be written after it.
    pub held: RowSet,
    pub due: RowSet,
    /// Those that may have been left with a surplus.
    pub with_surplus: RowSet,
    /// The counts of sorts and of vacated rows for which all that holds, and whether nodes could be detached.
    layout: Option<(u64, usize, bool)>,
}

/// Whether the world treats all balls alike, and does not watch them, until the frame ends.
fn allows_detaching(model: &Model) -> bool {
    let forces = &model.forces;
    let is_steady = |field: &Field| matches!(field, Field::Wind { .. });
    forces.fields.values().all(is_steady)
        && forces.pushes.is_empty()
        && forces.pin_targets.is_empty()
        && model.balls.columns.push_x.is_empty()
        && model.walls.sensors.is_empty()
        && model.groups.with_own_forces() == 0
}

impl Exchange {
    /// Call it when nodes have been added, retired or edited.
    pub fn forget_rows(&mut self) {
        self.layout = None;
    }

    /// Follows the balls to their new rows, if they may have any.
    pub fn find_rows(
        &mut self,
        nodes: &mut Nodes,
        model: &Model,
        notes: &Notes,
        neighbours: &Neighbours,
    ) {
        let may_detach = allows_detaching(model);
        let layout = (neighbours.sorts, model.balls.vacated, may_detach);
        if self.layout.replace(layout) == Some(layout) {
            return;
        }
        for rows in [
            &mut self.free,
            &mut self.attached,
            &mut self.detached,
            &mut self.asleep,
            &mut self.with_surplus,
        ] {
            rows.clear();
        }
        self.any_attached.clear();
        self.any_attached
            .resize(nodes.linked.div_ceil(TILE_NODES), false);
        let columns = &model.balls.columns;
        for surplus in [&notes.surplus_x, &notes.surplus_y] {
            self.with_surplus.extend(surplus.blocks_with_values());
        }
        let balls = nodes.balls[..nodes.linked].iter_mut().enumerate();
        for (node, ball) in balls.filter(|(_, ball)| ball.slot != NONE) {
            let row = model.balls.directory.row(ball.slot);
            ball.row = row as u32;
            if ball.is_asleep {
                self.asleep.insert(row);
                continue;
            }
            ball.is_detached = may_detach
                && !columns.collides(row)
                && !columns.turns(row)
                && !nodes.extras[node].has_solid_link
                && model.bodies.of_slot(ball.slot).is_none();
            self.any_attached[node / TILE_NODES] |= !ball.is_detached;
            if ball.is_detached {
                self.detached.insert(row);
            }
            if nodes.columns.inverse_mass[node] > 0.0 {
                self.free.insert(row);
                if !ball.is_detached {
                    self.attached.insert(row);
                }
            }
        }
    }

    /// Finds the rows that the passes will move. With `gives_all`, the detached are written too.
    pub fn hold(&mut self, nodes: &Nodes, gives_all: bool) {
        self.held.copy_from(&self.free);
        self.due.copy_from(if gives_all {
            &self.free
        } else {
            &self.attached
        });
        for guest in nodes.linked..nodes.balls.len() {
            if nodes.columns.inverse_mass[guest] > 0.0 {
                self.held.insert(nodes.balls[guest].row as usize);
                self.due.insert(nodes.balls[guest].row as usize);
            }
        }
    }

    /// Once the batches have moved the balls. `later_gain` is the part of gravity that is left to the passes after the first.
    pub fn take_velocities(
        &self,
        nodes: &mut Nodes,
        model: &Model,
        later_gain: Vec2,
        gives_all: bool,
        workers: Workers,
    ) {
        let has_guests = nodes.balls.len() > nodes.linked;
        if !gives_all && !has_guests && !self.any_attached.contains(&true) {
            return;
        }
        let columns = model.balls.columns.view();
        let count = nodes.balls.len();
        let all = (&mut nodes.balls[..], &mut nodes.motion[..]);
        workers.each_run(count, TILE_NODES, all, |first, (balls, motion)| {
            let may_have_guests = first + balls.len() > nodes.linked;
            if !gives_all && !may_have_guests && !self.any_attached[first / TILE_NODES] {
                return;
            }
            let falls = &nodes.columns.falls[first..];
            for ((ball, motion), &falls) in balls.iter_mut().zip(motion).zip(falls) {
                ball.travel_before = travel_of(motion);
                if ball.slot != NONE && !ball.is_detached {
                    let velocity = columns.velocity(ball.row as usize) - later_gain * falls;
                    [motion.0[2], motion.0[3]] = velocity.into();
                }
            }
        });
    }

    /// Moves the balls to their nodes. With several passes, which took `dt` in all, a ball gets its mean velocity,
    /// because contacts must not see the trembling within a substep.
    pub fn give_back(&mut self, nodes: &Nodes, context: LinkContext<'_>, dt: Option<f32>) {
        let LinkContext {
            model,
            notes,
            neighbours,
            substep,
            workers,
        } = context;
        if self.due.is_empty() {
            return;
        }
        self.with_surplus.add_all(&self.due);
        let any_obstacles = !model.walls.obstacles.is_empty();
        let Balls { columns, slots, .. } = &mut model.balls;
        let Neighbours {
            grid,
            lists,
            drifts,
            ..
        } = neighbours;
        let start_of = |batch: usize| grid.start_of(batch);
        workers.each_chosen(
            &mut drifts[..],
            |batch| self.due.count_among(lists[batch].rows.clone()) > 0,
            start_of,
            Noted::new(columns.view_mut(), notes),
            |batch, drift, mut own| {
                let first = start_of(batch);
                for row in self.due.among(first..first + own.len()) {
                    let node = nodes.of_linked(slots[row]);
                    nodes.write(node, &mut own, row - first, dt);
                    if any_obstacles && nodes.columns.room[node].is_finite() {
                        let clearance = nodes.extras[node].clearance;
                        let room = nodes.columns.room[node];
                        clearance.with_room(room).store(&mut own.notes, row - first);
                    }
                }
                drift.is_stale |= substep.is_last;
                lists[batch].note_moves(&self.due, &own.view(), substep.dt, drift, workers);
            },
        );
    }
}

impl Nodes {
    /// Starts each node afresh from its ball, before the batches move that. `first_pass` is what gravity and drag do then.
    pub fn restart(&mut self, model: &Model, notes: &Notes, first_pass: Uniform, workers: Workers) {
        let all = (
            (&mut self.balls[..], &mut self.extras[..]),
            self.columns.view_mut(),
            &mut self.motion[..],
        );
        workers.each_run(
            self.linked,
            TILE_NODES,
            all,
            |_, ((balls, extras), mut columns, motion)| {
                for (node, (ball, extras)) in balls.iter_mut().zip(extras).enumerate() {
                    if ball.slot != NONE && !ball.is_asleep {
                        columns.restart(node, model, notes, ball, extras);
                        columns.falls[node] = f32::from(columns.inverse_mass[node] > 0.0);
                        let velocity = columns.velocity(node) * first_pass.keep
                            + first_pass.gain * columns.falls[node];
                        motion[node] = Quad([0.0, 0.0, velocity.x, velocity.y]);
                    }
                }
            },
        );
    }

    /// Once the batches have turned the balls.
    pub fn take_spins(&mut self, model: &Model) {
        let columns = &model.balls.columns;
        let nodes = self.balls.iter().zip(&mut self.extras);
        for (ball, extras) in nodes.filter(|(ball, _)| ball.slot != NONE) {
            let row = ball.row as usize;
            extras.turn_weight = columns.turn_weight[row];
            extras.surface_speed = Spin::of(columns, row).surface_speed;
        }
    }

    /// Pins too, because a solid link can turn a roller.
    pub fn give_spins_back(&mut self, model: &mut Model) {
        let mut columns = model.balls.columns.view_mut();
        for (ball, extras) in self.balls.iter().zip(&mut self.extras) {
            if std::mem::take(&mut extras.turn_weight) > 0.0
                && extras.surface_speed != Spin::of(&columns, ball.row as usize).surface_speed
            {
                columns.set_surface_speed(ball.row as usize, extras.surface_speed);
                model.edits.record_row(ball.row as usize);
            }
        }
    }

    #[inline(always)]
    fn write(&self, node: usize, own: &mut Noted<&mut [f32]>, row: usize, dt: Option<f32>) {
        let ball = &self.balls[node];
        let travel = travel_of(&self.motion[node]);
        let velocity = self.columns.velocity(node);
        let mean = dt.map_or(velocity, |dt| (travel - ball.travel_before) / dt);
        [own.notes.surplus_x[row], own.notes.surplus_y[row]] = (velocity - mean).into();
        if ball.is_detached {
            // Its batch may have been skipped, and with that the anchor's own following.
            [own.anchor[0][row], own.anchor[1][row]] = self.position(node).as_vec2().into();
        }
        let offset = (ball.start - own.anchor(row).as_dvec2()) + travel.as_dvec2();
        own.set_motion(row, offset.as_vec2(), mean);
    }
}
