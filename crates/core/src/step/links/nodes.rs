//! The nodes: copies of the balls that have links, and then, for one substep, of whatever a solid link may touch.

use glam::{DVec2, Vec2};

use super::ends::{Ends, MoreEnds};
use super::mover::MOVER_NODES;
use crate::base::parallel::Workers;
use crate::model::Model;
use crate::model::balls::{Balls, Columns, NONE};
use crate::neighbours::Neighbours;
use crate::physics::link::{Motion, travel_of, velocity_of};
use crate::physics::wall::Clearance;
use crate::step::substep::Held;

/// What few passes need of a node.
#[derive(Clone, Debug, Default)]
pub(super) struct NodeBall {
    /// [`NONE`] for the corner of an obstacle, and for a ball that has lost its links.
    pub slot: u32,
    pub row: usize,
    /// Where it was when the substep began.
    pub start: DVec2,
    /// Its inverse mass as each of its links feels it.
    pub weight: f32,
    /// What is left of its clearance once its `room` is used up.
    pub clearance: Clearance,
    pub more_ends: MoreEnds,
    pub is_in_ring: bool,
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
    pub motion: Vec<Motion>,
    /// How many have links. The rest are *guests*.
    linked: usize,
    by_slot: Vec<u32>,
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

    /// Returns the ball's node, which is a new one unless it has one.
    pub fn add_ball(&mut self, slot: u32) -> usize {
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

    /// Calls `work` with each node that has a ball, and whether it has links.
    fn each_ball(
        &mut self,
        workers: Workers,
        work: impl Fn(&mut NodeBall, &mut NodeState, &mut Motion, bool) + Sync,
    ) {
        let linked = self.linked;
        let len = self.balls.len();
        let all = (
            &mut self.balls[..],
            (&mut self.states[..], &mut self.motion[..]),
        );
        workers.each_run(len, MOVER_NODES, all, |first, (balls, (states, motion))| {
            for (node, (ball, (state, motion))) in
                (first..).zip(balls.iter_mut().zip(states.iter_mut().zip(motion)))
            {
                if ball.slot != NONE {
                    work(ball, state, motion, node < linked);
                }
            }
        });
    }

    /// Before the batches move the balls.
    pub fn take_positions(&mut self, model: &Model, workers: Workers) {
        let columns = model.balls.columns.view();
        self.each_ball(workers, |ball, state, _, has_links| {
            let row = model.balls.directory.row(ball.slot);
            ball.row = row;
            ball.start = columns.exact_position(row);
            ball.clearance = Clearance::of(&columns, row);
            state.inverse_mass = columns.inverse_mass[row];
            state.velocity_before = columns.velocity(row) + columns.surplus(row);
            let is_free = state.inverse_mass > 0.0;
            state.falls = f32::from(is_free && has_links);
            state.room = if is_free {
                ball.clearance
                    .take_room(&model.walls, ball.start, columns.radius[row])
            } else {
                f32::INFINITY
            };
        });
    }

    pub fn moved_rows(&self) -> impl Iterator<Item = usize> {
        self.balls
            .iter()
            .zip(&self.states)
            .filter(|(_, state)| state.inverse_mass > 0.0)
            .map(|(ball, _)| ball.row)
    }

    /// After they have. `later_gain` is the part of gravity that is left to the passes after the first.
    pub fn take_velocities(&mut self, model: &Model, later_gain: Vec2, workers: Workers) {
        let columns = model.balls.columns.view();
        self.each_ball(workers, |ball, state, motion, _| {
            let velocity = columns.velocity(ball.row) - later_gain * state.falls;
            *motion = [0.0, 0.0, velocity.x, velocity.y];
        });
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
        let Balls { columns, slots, .. } = &mut model.balls;
        let workers = workers.parallel_if(self.balls.len() > MOVER_NODES);
        workers.each_with_rows(
            &mut neighbours.lists,
            columns.view_mut(),
            |list, mut own| {
                for row in held.among(list.rows.clone()) {
                    if let Some(node) = self.of_slot(slots[row]) {
                        self.write(node, &mut own, row - list.rows.start, dt);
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
        self.motion.truncate(self.linked);
    }

    fn write(&self, node: usize, own: &mut Columns<&mut [f32]>, row: usize, dt: Option<f32>) {
        if self.states[node].inverse_mass == 0.0 {
            return;
        }
        let ball = &self.balls[node];
        let travel = travel_of(&self.motion[node]);
        let velocity = velocity_of(&self.motion[node]);
        let mean = dt.map_or(velocity, |dt| travel / dt);
        let offset = (ball.start - own.anchor(row).as_dvec2()) + travel.as_dvec2();
        own.set_motion(row, offset.as_vec2(), mean);
        [own.surplus_x[row], own.surplus_y[row]] = (velocity - mean).into();
        own.calm[row] = 0.0;
        ball.clearance
            .with_room(self.states[node].room)
            .store(own, row);
    }
}
