//! One step of the bodies: warm start, solve softly, move, and solve rigidly.

use super::BodySolver;
use super::joint_blocks::JointPass;
use super::kernel::ContactPass;
use super::pairs::Given;
use crate::base::parallel::Workers;
use crate::model::Model;
use crate::physics::body::soft::{CONTACT_DAMPING, JOINT_DAMPING, Softness};
use crate::physics::field::Uniform;

/// How often a step is solved again for contacts that it has only just found, and for a bounce.
const MOST_ROUNDS: usize = 3;

impl BodySolver {
    /// One of those of a substep that lasts `whole`. The guests take that in one.
    pub(super) fn step(
        &mut self,
        model: &mut Model,
        index: u32,
        uniform: Uniform,
        whole: f32,
        workers: Workers,
    ) {
        let dt = self.moment.dt;
        let bodies = self.movers.starts.len();
        self.movers.speed_up(uniform.keep);
        self.joints
            .run(JointPass::WarmStart, &mut self.movers, workers);
        ContactPass::WarmStart.run(&mut self.pairs.blocks, &mut self.movers, workers);
        if index == 0 {
            let pass = JointPass::Solve(Softness::new(self.frequency, JOINT_DAMPING, whole));
            self.joints
                .of_balls
                .blocks
                .run(pass, &mut self.movers, workers);
            let softness = Softness::new(self.frequency, CONTACT_DAMPING, whole);
            self.contacts.solve_softly(&mut self.movers, softness);
            self.movers
                .advance(bodies..self.movers.weights.len(), whole);
        }
        self.solve_softly(model, workers);
        self.movers.advance(0..bodies, dt);
        self.pass_time(dt);
        self.solve_rigidly((index + 1 == self.steps).then_some(whole), workers);
    }

    fn solve_softly(&mut self, model: &mut Model, workers: Workers) {
        let dt = self.moment.dt;
        let pass = ContactPass::Soft(Softness::new(self.frequency, CONTACT_DAMPING, dt));
        let of_joints = JointPass::Solve(Softness::new(self.frequency, JOINT_DAMPING, dt));
        for round in 0..=MOST_ROUNDS {
            self.joints.run(of_joints, &mut self.movers, workers);
            pass.run(&mut self.pairs.blocks, &mut self.movers, workers);
            self.pairs.is_violated = false;
            if round < MOST_ROUNDS {
                self.pairs.keep_up(Given {
                    model,
                    movers: &self.movers,
                    memory: &self.memory,
                    moment: self.moment,
                    workers,
                });
                self.wake_disturbed(model, workers);
            }
            if !self.pairs.is_violated {
                break;
            }
        }
    }

    /// `whole` is the length of the substep, if this step ends it.
    fn solve_rigidly(&mut self, whole: Option<f32>, workers: Workers) {
        let Self {
            joints,
            contacts,
            movers,
            ..
        } = self;
        let softness = Softness::rigid(self.moment.dt);
        joints.run(
            JointPass::FollowMove(self.moment.in_substep),
            movers,
            workers,
        );
        let mut any_bounces = false;
        if let Some(whole) = whole {
            joints
                .of_balls
                .blocks
                .run(JointPass::FollowMove(whole), movers, workers);
            contacts.follow_move(movers, whole);
            joints
                .of_balls
                .blocks
                .run(JointPass::Solve(Softness::rigid(whole)), movers, workers);
            any_bounces = contacts.stop(movers, Softness::rigid(whole));
        }
        joints.run(JointPass::Solve(softness), movers, workers);
        let elapsed = self.moment.elapsed;
        any_bounces |=
            ContactPass::Rigid { softness, elapsed }.run(&mut self.pairs.blocks, movers, workers);
        for _ in (0..MOST_ROUNDS).take_while(|_| any_bounces) {
            if let Some(softness) = whole.map(Softness::rigid) {
                contacts.rebound(movers, softness);
                joints
                    .of_balls
                    .blocks
                    .run(JointPass::Solve(softness), movers, workers);
            }
            ContactPass::Bounce(softness).run(&mut self.pairs.blocks, movers, workers);
            joints.run(JointPass::Solve(softness), movers, workers);
        }
        joints.run(JointPass::Count, movers, workers);
    }

    fn pass_time(&mut self, dt: f32) {
        self.moment.elapsed += dt;
        self.moment.in_substep += dt;
        self.moment.left = (self.moment.left - dt).max(self.moment.dt);
    }
}
