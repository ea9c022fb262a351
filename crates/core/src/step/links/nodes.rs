//! The nodes: copies of the balls that have links, and then, for one substep, of whatever a solid link may touch.

use std::ops::Deref;

use glam::{DVec2, Vec2};

use crate::base::columns::Column;
use crate::base::split::Split;
use crate::base::transpose::Quad;
use crate::base::wide::BLOCK;
use crate::model::Model;
use crate::model::balls::{Balls, NONE};
use crate::notes::Notes;
use crate::physics::link::{NodeMotion, travel_of};
use crate::physics::wall::Clearance;

/// The ball that a node stands for.
#[derive(Clone, Copy, Debug)]
pub(super) struct NodeBall {
    /// [`NONE`] for the corner of an obstacle, and for a ball that has lost its links.
    pub slot: u32,
    pub row: u32,
    /// Its travel counts from here.
    pub start: DVec2,
    /// When the substep began.
    pub travel_before: Vec2,
    /// Whether only its links, the walls, gravity and drag act on it. Then its ball is left alone until the frame ends.
    pub is_detached: bool,
    pub is_asleep: bool,
}

/// What few passes need.
#[derive(Clone, Debug, Default)]
pub(super) struct NodeExtras {
    /// Its inverse mass as each of its links feels it.
    pub weight: f32,
    /// What is left of its clearance once its `room` is used up.
    pub clearance: Clearance,
    pub is_in_ring: bool,
    pub has_solid_link: bool,
    /// As in the balls' columns.
    pub turn_weight: f32,
    pub surface_speed: f64,
}

/// What every pass needs, apart from the motion.
#[derive(Clone, Debug, Default)]
pub(super) struct NodeColumns<C> {
    pub inverse_mass: C,
    /// One if it takes gravity pass by pass, and zero if it has had the whole substep's.
    pub falls: C,
    /// It can travel this far before it has to look at the walls.
    pub room: C,
    /// At the end of the last pass. Its motion has the gravity and drag of the next as well.
    pub velocity: [C; 2],
}

impl<C> NodeColumns<C> {
    fn from_array([inverse_mass, falls, room, vx, vy]: [C; 5]) -> Self {
        Self {
            inverse_mass,
            falls,
            room,
            velocity: [vx, vy],
        }
    }

    fn each_mut(&mut self) -> [&mut C; 5] {
        let [vx, vy] = &mut self.velocity;
        [
            &mut self.inverse_mass,
            &mut self.falls,
            &mut self.room,
            vx,
            vy,
        ]
    }
}

impl<C: Deref<Target = [f32]>> NodeColumns<C> {
    pub fn velocity(&self, node: usize) -> Vec2 {
        Vec2::new(self.velocity[0][node], self.velocity[1][node])
    }
}

impl NodeColumns<Column> {
    pub fn view_mut(&mut self) -> NodeColumns<&mut [f32]> {
        NodeColumns::from_array(self.each_mut().map(|column| &mut column[..]))
    }
}

impl NodeColumns<&mut [f32]> {
    pub fn set_velocity(&mut self, node: usize, velocity: Vec2) {
        [self.velocity[0][node], self.velocity[1][node]] = velocity.into();
    }

    /// Starts a node afresh from its ball.
    pub fn restart(
        &mut self,
        node: usize,
        model: &Model,
        notes: &Notes,
        ball: &mut NodeBall,
        extras: &mut NodeExtras,
    ) {
        let columns = &model.balls.columns;
        let row = ball.row as usize;
        ball.start = columns.exact_position(row);
        extras.clearance = Clearance::of(notes, row);
        self.inverse_mass[node] = columns.inverse_mass[row];
        self.set_velocity(node, columns.velocity(row) + notes.surplus(row));
        self.room[node] = if self.inverse_mass[node] > 0.0 && !model.bodies.is_ghost(ball.slot) {
            extras
                .clearance
                .take_room(&model.walls, ball.start, columns.radius[row])
        } else {
            f32::INFINITY
        };
    }
}

impl Split for NodeColumns<&mut [f32]> {
    fn take_front(&mut self, count: usize) -> Self {
        Self::from_array(self.each_mut().map(|column| column.take_front(count)))
    }
}

/// `columns` and both motions are padded to whole blocks.
#[derive(Clone, Debug, Default)]
pub(super) struct Nodes {
    pub balls: Vec<NodeBall>,
    pub extras: Vec<NodeExtras>,
    pub columns: NodeColumns<Column>,
    pub motion: Vec<NodeMotion>,
    /// A pass reads the one and writes the other, and then they swap.
    pub next_motion: Vec<NodeMotion>,
    /// How many have links. The rest are *guests*.
    pub linked: usize,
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

    #[inline]
    pub fn of_linked(&self, slot: u32) -> usize {
        self.of_slot(slot).expect("every linked ball has a node")
    }

    /// Only between substeps, when there are no guests.
    pub fn add_linked(&mut self, slot: u32) -> usize {
        let node = self.add_ball(slot);
        self.linked = self.balls.len();
        node
    }

    /// Returns the node of the ball in a row, which is a guest unless it has links.
    pub fn add_guest(&mut self, model: &Model, notes: &Notes, row: usize) -> usize {
        let count = self.balls.len();
        let node = self.add_ball(model.balls.slots[row]);
        if node == count {
            self.balls[node].row = row as u32;
            let (ball, extras) = (&mut self.balls[node], &mut self.extras[node]);
            self.columns
                .view_mut()
                .restart(node, model, notes, ball, extras);
        }
        node
    }

    fn add_ball(&mut self, slot: u32) -> usize {
        self.of_slot(slot).unwrap_or_else(|| {
            self.by_slot
                .resize(self.by_slot.len().max(slot as usize + 1), NONE);
            self.by_slot[slot as usize] = self.balls.len() as u32;
            self.push(slot)
        })
    }

    /// Adds a guest that nothing can stop.
    pub fn add_corner(&mut self, velocity: Vec2) -> usize {
        let node = self.push(NONE);
        self.motion[node] = Quad([0.0, 0.0, velocity.x, velocity.y]);
        node
    }

    fn push(&mut self, slot: u32) -> usize {
        self.balls.push(NodeBall {
            slot,
            row: 0,
            start: DVec2::ZERO,
            travel_before: Vec2::ZERO,
            is_detached: false,
            is_asleep: false,
        });
        self.extras.push(NodeExtras::default());
        if self.balls.len() > self.motion.len() {
            self.pad();
        }
        self.balls.len() - 1
    }

    /// Fits the columns to the nodes. The lanes that are new hold nobody.
    fn pad(&mut self) {
        let len = self.balls.len().next_multiple_of(BLOCK);
        let first_new = self.motion.len().min(len);
        for column in self.columns.each_mut() {
            column.resize(len);
        }
        self.columns.room[first_new..].fill(f32::INFINITY);
        self.motion.resize(len, Quad::default());
        self.next_motion.resize(len, Quad::default());
    }

    /// Leaves nobody in a lane.
    fn vacate(&mut self, node: usize) {
        let slot = std::mem::replace(&mut self.balls[node].slot, NONE);
        if slot != NONE {
            self.by_slot[slot as usize] = NONE;
        }
        self.fix(node);
    }

    /// Has a node stay at its start.
    pub fn fix(&mut self, node: usize) {
        for column in self.columns.each_mut() {
            column[node] = 0.0;
        }
        self.columns.room[node] = f32::INFINITY;
        self.motion[node] = Quad::default();
        self.next_motion[node] = Quad::default();
    }

    /// It stays as a gap until the links are next packed.
    pub fn retire(&mut self, node: usize) {
        self.vacate(node);
        self.extras[node] = NodeExtras::default();
    }

    pub fn dismiss_guests(&mut self) {
        if self.balls.len() > self.linked {
            (self.linked..self.balls.len()).for_each(|node| self.vacate(node));
            self.balls.truncate(self.linked);
            self.extras.truncate(self.linked);
            self.pad();
        }
    }

    /// The nodes whose balls have been pinned or released.
    pub fn repinned(&self, balls: &Balls) -> impl Iterator<Item = usize> {
        (0..self.linked).filter(|&node| {
            let slot = self.balls[node].slot;
            slot != NONE
                && balls.directory.is_live(slot)
                && balls.is_pinned(balls.directory.row(slot)) != (self.extras[node].weight == 0.0)
        })
    }

    /// One that sleeps stays where it is.
    pub fn move_to(&mut self, node: usize, position: DVec2) {
        if !self.balls[node].is_asleep {
            let travel = (position - self.balls[node].start).as_vec2();
            self.columns.room[node] -= (travel - travel_of(&self.motion[node])).abs().element_sum();
            [self.motion[node].0[0], self.motion[node].0[1]] = travel.into();
        }
    }

    pub fn position(&self, node: usize) -> DVec2 {
        self.balls[node].start + travel_of(&self.motion[node]).as_dvec2()
    }
}
