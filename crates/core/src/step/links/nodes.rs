//! The nodes: copies of the balls that have links, and then, for one substep, of whatever a solid link may touch.

use glam::{DVec2, Vec2};

use super::ends::{Ends, MoreEnds};
use super::mover::MOVER_NODES;
use crate::base::parallel::Workers;
use crate::model::Model;
use crate::model::balls::{Balls, Columns, NONE};
use crate::neighbours::Neighbours;
use crate::physics::link::{Motion, travel_of, velocity_of};
use crate::physics::spin::Spin;
use crate::physics::wall::Clearance;
use crate::step::substep::Held;

/// The ball that a node stands for.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct NodeBall {
    /// [`NONE`] for the corner of an obstacle, and for a ball that has lost its links.
    pub slot: u32,
    pub row: u32,
    /// Its travel counts from here.
    pub start: DVec2,
    /// When the substep began.
    travel_before: Vec2,
}

/// What few passes need.
#[derive(Clone, Debug, Default)]
pub(super) struct NodeExtras {
    /// Its inverse mass as each of its links feels it.
    pub weight: f32,
    /// What is left of its clearance once its `room` is used up.
    pub clearance: Clearance,
    pub more_ends: MoreEnds,
    pub is_in_ring: bool,
    /// As in the balls' columns.
    pub turn_weight: f32,
    pub surface_speed: f64,
}

/// What every pass needs.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct NodeState {
    pub ends: Ends,
    pub inverse_mass: f32,
    /// One if it takes gravity pass by pass, and zero if it has had the whole substep's.
    pub falls: f32,
    /// It can travel this far before it has to look at the walls.
    pub room: f32,
    /// At the end of the last pass.
    pub velocity_before: Vec2,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Nodes {
    pub balls: Vec<NodeBall>,
    pub states: Vec<NodeState>,
    pub extras: Vec<NodeExtras>,
    pub motion: Vec<Motion>,
    /// How many have links. The rest are *guests*.
    linked: usize,
    by_slot: Vec<u32>,
    /// The rows of the free ones that have links, and the counts of sorts and vacated rows for which those hold.
    held: Held,
    layout: (u64, usize),
}

impl Nodes {
    #[inline]
    pub fn of_slot(&self, slot: u32) -> Option<usize> {
        self.by_slot
            .get(slot as usize)
            .filter(|&&node| node != NONE)
            .map(|&node| node as usize)
    }

    /// Only between substeps, when there are no guests.
    pub fn add_linked(&mut self, slot: u32) -> usize {
        let node = self.add_ball(slot);
        self.linked = self.balls.len();
        node
    }

    /// Returns the node of the ball in a row, which is a guest unless it has links.
    pub fn add_guest(&mut self, model: &Model, row: usize) -> usize {
        let count = self.balls.len();
        let node = self.add_ball(model.balls.slots[row]);
        if node == count {
            self.balls[node].row = row as u32;
            restart(
                model,
                &mut self.balls[node],
                &mut self.states[node],
                &mut self.extras[node],
            );
        }
        node
    }

    fn add_ball(&mut self, slot: u32) -> usize {
        self.of_slot(slot).unwrap_or_else(|| {
            self.by_slot
                .resize(self.by_slot.len().max(slot as usize + 1), NONE);
            self.by_slot[slot as usize] = self.balls.len() as u32;
            self.push(slot, Vec2::ZERO)
        })
    }

    /// Adds a guest that nothing can stop.
    pub fn add_corner(&mut self, velocity: Vec2) -> usize {
        self.push(NONE, velocity)
    }

    fn push(&mut self, slot: u32, velocity: Vec2) -> usize {
        self.balls.push(NodeBall {
            slot,
            ..NodeBall::default()
        });
        self.states.push(NodeState {
            room: f32::INFINITY,
            ..NodeState::default()
        });
        self.extras.push(NodeExtras::default());
        self.motion.push([0.0, 0.0, velocity.x, velocity.y]);
        self.balls.len() - 1
    }

    /// It stays as a gap until the links are next packed.
    pub fn retire(&mut self, node: usize) {
        self.by_slot[self.balls[node].slot as usize] = NONE;
        self.balls[node] = NodeBall {
            slot: NONE,
            ..NodeBall::default()
        };
        self.states[node] = NodeState {
            room: f32::INFINITY,
            ..NodeState::default()
        };
        self.extras[node] = NodeExtras::default();
        self.motion[node] = [0.0; 4];
    }

    /// The nodes whose balls have been pinned or released.
    pub fn repinned(&self, balls: &Balls) -> impl Iterator<Item = usize> {
        (0..self.linked).filter(|&node| {
            let slot = self.balls[node].slot;
            slot != NONE
                && balls.directory.is_live(slot)
                && balls.columns.inverse_mass[balls.directory.row(slot)]
                    != self.states[node].inverse_mass
        })
    }

    pub fn position(&self, node: usize) -> DVec2 {
        self.balls[node].start + travel_of(&self.motion[node]).as_dvec2()
    }

    /// Follows the balls to their new rows, if they may have any.
    pub fn find_rows(&mut self, model: &Model, neighbours: &Neighbours, may_be_edited: bool) {
        let layout = (neighbours.sorts, model.balls.vacated);
        if std::mem::replace(&mut self.layout, layout) == layout && !may_be_edited {
            return;
        }
        self.held.clear();
        for (ball, state) in self
            .balls
            .iter_mut()
            .zip(&self.states)
            .filter(|(ball, _)| ball.slot != NONE)
        {
            let row = model.balls.directory.row(ball.slot);
            ball.row = row as u32;
            if state.inverse_mass > 0.0 {
                self.held.insert(row);
            }
        }
    }

    /// Starts each node afresh from its ball, before the batches move that.
    pub fn restart(&mut self, model: &Model, workers: Workers) {
        self.motion.fill([0.0; 4]);
        let all = (
            &mut self.balls[..],
            (&mut self.states[..], &mut self.extras[..]),
        );
        workers.each_run(
            self.linked,
            MOVER_NODES,
            all,
            |_, (balls, (states, extras))| {
                for ((ball, state), extras) in balls
                    .iter_mut()
                    .zip(states)
                    .zip(extras)
                    .filter(|((ball, _), _)| ball.slot != NONE)
                {
                    restart(model, ball, state, extras);
                    state.falls = f32::from(state.inverse_mass > 0.0);
                }
            },
        );
    }

    pub fn hold(&self, held: &mut Held) {
        held.copy_from(&self.held);
        let guests = self.balls.iter().zip(&self.states).skip(self.linked);
        guests
            .filter(|(_, state)| state.inverse_mass > 0.0)
            .for_each(|(ball, _)| held.insert(ball.row as usize));
    }

    /// Once the batches have moved the balls. `later_gain` is the part of gravity that is left to the passes after the first.
    pub fn take_velocities(&mut self, model: &Model, later_gain: Vec2, workers: Workers) {
        let columns = model.balls.columns.view();
        workers.each_run(
            self.balls.len(),
            MOVER_NODES,
            (&mut self.balls[..], &mut self.motion[..]),
            |first, (balls, motion)| {
                for ((ball, motion), state) in balls
                    .iter_mut()
                    .zip(motion)
                    .zip(&self.states[first..])
                    .filter(|((ball, _), _)| ball.slot != NONE)
                {
                    let taken_back = if later_gain == Vec2::ZERO {
                        later_gain
                    } else {
                        later_gain * state.falls
                    };
                    [motion[2], motion[3]] =
                        (columns.velocity(ball.row as usize) - taken_back).into();
                    ball.travel_before = travel_of(motion);
                }
            },
        );
    }

    /// Once the batches have turned the balls.
    pub fn take_spins(&mut self, model: &Model) {
        let columns = &model.balls.columns;
        for (ball, extras) in self
            .balls
            .iter()
            .zip(&mut self.extras)
            .filter(|(ball, _)| ball.slot != NONE)
        {
            let row = ball.row as usize;
            extras.turn_weight = columns.turn_weight.get(row).copied().unwrap_or(0.0);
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
                columns.calm[ball.row as usize] = 0.0;
                model.edits.record_row(ball.row as usize);
            }
        }
    }

    /// Moves the balls to their nodes, and lets the guests go. With several passes, which took `dt` in all, a ball gets its
    /// mean velocity, because contacts must not see the trembling within a substep.
    pub fn give_back(
        &mut self,
        model: &mut Model,
        neighbours: &mut Neighbours,
        held: &Held,
        dt: Option<f32>,
        workers: Workers,
    ) {
        let any_obstacles = !model.walls.obstacles.is_empty();
        let Balls { columns, slots, .. } = &mut model.balls;
        let workers = workers.parallel_if(self.balls.len() > MOVER_NODES);
        workers.each_with_rows(
            &mut neighbours.lists,
            columns.view_mut(),
            |list, mut own| {
                for row in held.among(list.rows.clone()) {
                    let node = self.of_slot(slots[row]);
                    let row = row - list.rows.start;
                    let Some(node) = node.filter(|_| own.inverse_mass[row] > 0.0) else {
                        continue;
                    };
                    self.write(node, &mut own, row, dt);
                    if any_obstacles {
                        self.extras[node]
                            .clearance
                            .with_room(self.states[node].room)
                            .store(&mut own, row);
                    }
                }
            },
        );
        for batch in 0..neighbours.lists.len() {
            if let Some(row) = held.among(neighbours.lists[batch].rows.clone()).next() {
                neighbours.disturb(row);
            }
        }
        for guest in self
            .balls
            .drain(self.linked..)
            .filter(|guest| guest.slot != NONE)
        {
            self.by_slot[guest.slot as usize] = NONE;
        }
        self.states.truncate(self.linked);
        self.extras.truncate(self.linked);
        self.motion.truncate(self.linked);
    }

    #[inline(always)]
    fn write(&self, node: usize, own: &mut Columns<&mut [f32]>, row: usize, dt: Option<f32>) {
        let ball = &self.balls[node];
        let travel = travel_of(&self.motion[node]);
        let mut velocity = velocity_of(&self.motion[node]);
        if let Some(dt) = dt {
            let mean = (travel - ball.travel_before) / dt;
            [own.surplus_x[row], own.surplus_y[row]] = (velocity - mean).into();
            velocity = mean;
        }
        let offset = (ball.start - own.anchor(row).as_dvec2()) + travel.as_dvec2();
        own.set_motion(row, offset.as_vec2(), velocity);
        own.calm[row] = 0.0;
    }
}

fn restart(model: &Model, ball: &mut NodeBall, state: &mut NodeState, extras: &mut NodeExtras) {
    let columns = &model.balls.columns;
    let row = ball.row as usize;
    ball.start = columns.exact_position(row);
    extras.clearance = Clearance::of(columns, row);
    state.inverse_mass = columns.inverse_mass[row];
    state.velocity_before = columns.velocity(row) + columns.surplus(row);
    state.room = if state.inverse_mass > 0.0 {
        extras
            .clearance
            .take_room(&model.walls, ball.start, columns.radius[row])
    } else {
        f32::INFINITY
    };
}
