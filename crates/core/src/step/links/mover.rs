//! One tile's pass: each vector of nodes takes its links' impulses and moves, unless a wall is in the way.

use fearless_simd::prelude::*;
use glam::Vec2;

use super::nodes::{NodeBall, NodeColumns, NodeExtras};
use super::pass::LinkPass;
use super::tile::Tile;
use crate::base::cache::align_stack;
use crate::base::transpose::{Quad, load_quads, store_quads};
use crate::base::wide::{BLOCK, load, set_bits, spilled, store, vectors};
use crate::model::Model;
use crate::physics::link::travel_of;
use crate::physics::spin::Spin;
use crate::physics::wall::{MovingBall, WallBuffers, WallContact, WallSweep};
use crate::step::report::Observations;

/// What a tile's nodes have done at the walls.
#[derive(Clone, Debug, Default)]
pub(super) struct WallMeetings {
    buffers: WallBuffers,
    pub observations: Observations,
    /// The slots of the linked balls that bounced in this pass.
    pub bounces: Vec<(u32, WallContact)>,
}

pub(super) struct NodeMover<'a> {
    pub model: &'a Model,
    pub sweep: &'a WallSweep<'a>,
    pub pass: &'a LinkPass,
    /// Of all nodes.
    pub balls: &'a [NodeBall],
    pub motion: &'a [Quad],
    /// The rest are the tile's own, from this node on.
    pub first: usize,
    pub columns: NodeColumns<&'a mut [f32]>,
    pub extras: &'a mut [NodeExtras],
    pub meetings: &'a mut WallMeetings,
}

/// The steps and velocities of a vector of nodes, by axis.
struct Paths {
    step: [[f32; BLOCK]; 2],
    velocity: [[f32; BLOCK]; 2],
}

impl NodeMover<'_> {
    /// Writes the nodes' motion for the next pass.
    #[inline(always)]
    pub fn run<S: Simd>(mut self, simd: S, tile: &mut Tile, next: &mut [Quad]) {
        align_stack();
        let pass = *self.pass;
        let wall_travel = self.sweep.walls.top_speed * pass.dt;
        for at in vectors::<S>(next.len()) {
            let own @ [x, y, vx, vy] = load_quads(simd, self.motion, self.first + at);
            let impulse = tile.pull(simd, self.first + at, own, self.motion, &pass);
            let inverse_mass = load(simd, self.columns.inverse_mass, at);
            let mut velocity = [
                vx + impulse[0] * inverse_mass,
                vy + impulse[1] * inverse_mass,
            ];
            let mut step = [velocity[0] * pass.dt, velocity[1] * pass.dt];
            let mut room =
                load(simd, self.columns.room, at) - (step[0].abs() + step[1].abs() + wall_travel);
            let near = room.simd_lt(0.0);
            if near.any_true() {
                let mut paths = Paths {
                    step: [spilled(step[0]), spilled(step[1])],
                    velocity: [spilled(velocity[0]), spilled(velocity[1])],
                };
                self.meet_walls(at, near.to_bitmask(), &mut paths);
                step = [load(simd, &paths.step[0], 0), load(simd, &paths.step[1], 0)];
                velocity = [
                    load(simd, &paths.velocity[0], 0),
                    load(simd, &paths.velocity[1], 0),
                ];
                room = near.select(load(simd, self.columns.room, at), room);
            }
            store(room, self.columns.room, at);
            store(velocity[0], self.columns.velocity[0], at);
            store(velocity[1], self.columns.velocity[1], at);

            let falls = load(simd, self.columns.falls, at);
            let motion = [
                x + step[0],
                y + step[1],
                velocity[0] * pass.keep + falls * pass.gain.x,
                velocity[1] * pass.keep + falls * pass.gain.y,
            ];
            store_quads(simd, motion, next, at);
        }
    }

    #[inline(never)]
    fn meet_walls(&mut self, at: usize, lanes: u64, paths: &mut Paths) {
        for lane in set_bits(lanes) {
            let velocity = Vec2::new(paths.velocity[0][lane], paths.velocity[1][lane]);
            if velocity.is_finite() {
                let [step, velocity] = self.stop_node(at + lane, velocity);
                [paths.step[0][lane], paths.step[1][lane]] = step.into();
                [paths.velocity[0][lane], paths.velocity[1][lane]] = velocity.into();
            }
        }
    }

    /// Returns the node's step and its velocity.
    #[inline(always)]
    fn stop_node(&mut self, node: usize, velocity: Vec2) -> [Vec2; 2] {
        let Self {
            model,
            sweep,
            pass,
            columns,
            meetings,
            ..
        } = self;
        let ball = &self.balls[self.first + node];
        let extras = &mut self.extras[node];
        let row = ball.row as usize;
        let radius = model.balls.columns.radius[row];
        let inverse_mass = columns.inverse_mass[node];
        let moving = MovingBall {
            position: ball.start + travel_of(&self.motion[self.first + node]).as_dvec2(),
            velocity: velocity.as_dvec2(),
            velocity_before: columns.velocity(node).as_dvec2(),
            radius: radius.into(),
            group: model.group(row),
            spin: Spin {
                surface_speed: extras.surface_speed,
                ease: (extras.turn_weight / inverse_mass).into(),
            },
        };
        let clearance = &mut extras.clearance;
        *clearance = clearance.with_room(columns.room[node]);
        let path = sweep.stop(&moving, clearance, &mut meetings.buffers);
        extras.surface_speed = path.map_or(extras.surface_speed, |path| path.surface_speed);
        let [step, velocity] = path.map_or([moving.velocity * sweep.dt, moving.velocity], |path| {
            [path.travel, path.velocity]
        });
        columns.room[node] = clearance.take_room(sweep.walls, moving.position + step, radius);
        let contacts = &meetings.buffers.contacts;
        meetings.observations.note_walls(
            sweep.walls,
            contacts,
            inverse_mass,
            pass.listening,
            || model.balls.details(row).id,
        );
        let bounces = contacts
            .iter()
            .filter(|contact| contact.restitution > 0.0 && columns.falls[node] > 0.0);
        meetings
            .bounces
            .extend(bounces.map(|&contact| (ball.slot, contact)));
        [step.as_vec2(), velocity.as_vec2()]
    }
}
