//! The second half of a pass: each node takes its links' impulses and moves, unless a wall is in the way.

use glam::Vec2;

use super::Pass;
use super::nodes::{NodeBall, NodeExtras, NodeState, Nodes};
use crate::base::parallel::Workers;
use crate::model::Model;
use crate::physics::link::{travel_of, velocity_of};
use crate::physics::spin::Spin;
use crate::physics::wall::{MovingBall, WallBuffers, WallContact, WallSweep};
use crate::step::report::Observations;
use crate::step::substep::Substep;

pub(super) const MOVER_NODES: usize = 1024;

/// One thread's share of the nodes.
#[derive(Clone, Debug, Default)]
pub(super) struct NodeMover {
    first: usize,
    walls: WallBuffers,
    observations: Observations,
    /// The slots of the linked balls that bounced in this pass.
    pub bounces: Vec<(u32, WallContact)>,
}

pub(super) fn move_nodes(
    movers: &mut [NodeMover],
    nodes: &mut Nodes,
    impulses: &[[f32; 2]],
    model: &Model,
    substep: &Substep,
    pass: Pass,
    workers: Workers,
) {
    let sweep = WallSweep {
        elapsed: pass.elapsed,
        dt: pass.dt.into(),
        ..substep.sweep(&model.walls, &model.groups)
    };
    let wall_travel = model.walls.top_speed * pass.dt;
    let next_gain = if pass.is_last { Vec2::ZERO } else { pass.gain };
    let all = (
        &mut nodes.extras[..],
        (&mut nodes.states[..], &mut nodes.motion[..]),
    );
    workers.each_with_chunk(
        movers,
        all,
        MOVER_NODES,
        |mover, (extras, (states, motion))| {
            let balls = &nodes.balls[mover.first..];
            for (((ball, extras), state), motion) in
                balls.iter().zip(extras).zip(states).zip(motion)
            {
                let mut velocity = velocity_of(motion)
                    + state.ends.sum(&extras.more_ends, impulses) * state.inverse_mass;
                let mut step = velocity * pass.dt;
                let room = state.room - (step.abs().element_sum() + wall_travel);
                if room < 0.0 && velocity.is_finite() {
                    [step, velocity] = mover.meet_walls(
                        model,
                        &sweep,
                        ball,
                        extras,
                        state,
                        [travel_of(motion), velocity],
                    );
                } else {
                    state.room = room;
                }
                state.velocity_before = velocity;
                let travel = travel_of(motion) + step;
                let velocity = velocity + next_gain * state.falls;
                *motion = [travel.x, travel.y, velocity.x, velocity.y];
            }
        },
    );
}

impl NodeMover {
    /// Makes one mover for each run of nodes.
    pub fn share_out(movers: &mut Vec<Self>, nodes: usize) {
        movers.resize_with(nodes.div_ceil(MOVER_NODES), Self::default);
        movers
            .iter_mut()
            .zip((0..).step_by(MOVER_NODES))
            .for_each(|(mover, first)| mover.first = first);
    }

    /// Returns the node's step and its velocity.
    #[inline(never)]
    fn meet_walls(
        &mut self,
        model: &Model,
        sweep: &WallSweep<'_>,
        ball: &NodeBall,
        extras: &mut NodeExtras,
        state: &mut NodeState,
        [travel, velocity]: [Vec2; 2],
    ) -> [Vec2; 2] {
        let row = ball.row as usize;
        let radius = model.balls.columns.radius[row];
        let moving = MovingBall {
            position: ball.start + travel.as_dvec2(),
            velocity: velocity.as_dvec2(),
            velocity_before: state.velocity_before.as_dvec2(),
            radius: radius.into(),
            group: model.group(row),
            spin: Spin {
                surface_speed: extras.surface_speed,
                ease: (extras.turn_weight / state.inverse_mass).into(),
            },
        };
        let clearance = &mut extras.clearance;
        *clearance = clearance.with_room(state.room);
        let path = sweep.stop(&moving, clearance, &mut self.walls);
        extras.surface_speed = path.map_or(extras.surface_speed, |path| path.surface_speed);
        let [step, velocity] = path.map_or([moving.velocity * sweep.dt, moving.velocity], |path| {
            [path.travel, path.velocity]
        });
        state.room = clearance.take_room(sweep.walls, moving.position + step, radius);
        let contacts = &self.walls.contacts;
        self.observations.note_walls(
            sweep.walls,
            contacts,
            state.inverse_mass,
            model.settings.impact_threshold,
            || model.balls.details(row).id,
        );
        let bounces = contacts
            .iter()
            .filter(|contact| contact.restitution > 0.0 && state.falls > 0.0);
        self.bounces
            .extend(bounces.map(|&contact| (ball.slot, contact)));
        [step.as_vec2(), velocity.as_vec2()]
    }

    pub fn report(&mut self, observations: &mut Observations) {
        observations.collect(&mut self.observations);
        self.observations.obstacle_impulses.clear();
    }
}
