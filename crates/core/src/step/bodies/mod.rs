//! Rigid bodies and joints in a substep. They take it after the balls, in one or more *steps* of their own.
//!
//! Their contacts are solved one after the other, each starting from its last impulse. The balls that they touch are corrected
//! for that, as they are for a wall.

mod birth;
mod blocks;
pub(crate) mod firmness;
mod guest_contacts;
mod guests;
mod joint_blocks;
mod joints;
mod kernel;
mod lift;
mod look;
mod marks;
mod meetings;
mod movers;
mod nearby;
mod pair;
mod pairs;
mod pieces;
mod report;
mod sleep;
pub(crate) mod touch;
mod wet;

use glam::{Vec2, Vec3};

use guest_contacts::GuestContacts;
use guests::Guests;
use joint_blocks::JointPass;
use joints::{JointSolver, Paces};
use kernel::ContactPass;
use look::Moment;
use marks::Marks;
use meetings::Meetings;
use movers::Movers;
use nearby::{BallFinder, Ties};
use pairs::{Given, Pairs};
use report::{Blows, Collector, FrameEnd};
use touch::BodyMemory;
use wet::WetBodies;

use super::links::LinkSolver;
use super::liquid::Soaked;
use super::report::Observations;
use super::substep::Substep;
use crate::base::ids::BodyId;
use crate::base::mail::Mail;
use crate::base::parallel::Workers;
use crate::base::rows::RowSet;
use crate::model::Model;
use crate::model::bodies::PlacedBody;
use crate::neighbours::Neighbours;
use crate::physics::body::soft::{CONTACT_DAMPING, JOINT_DAMPING, Softness};
use crate::physics::field::Uniform;

/// How often a step is solved again for contacts that it has only just found, and for a bounce.
const MOST_ROUNDS: usize = 3;

#[derive(Clone, Debug, Default)]
pub(crate) struct BodySolver {
    pub memory: BodyMemory,
    /// Whether the movers and the pairs are those of this frame. While all sleep they are left alone.
    is_planned: bool,
    /// Whether anything has been awake in it.
    any_moved: bool,
    has_overflowed: bool,
    movers: Movers,
    pairs: Pairs,
    marks: Marks,
    ties: Ties,
    joints: JointSolver,
    meetings: Meetings,
    wet: WetBodies,
    guests: Guests,
    contacts: GuestContacts,
    blows: Blows,
    /// The steps of each substep, and how stiff their constraints are, in radians a second.
    steps: u32,
    frequency: f32,
    moment: Moment,
    /// What gravity does in a step.
    gain: Vec2,
    /// The bodies that are awake in this frame.
    awake: Vec<u32>,
    // Working memory.
    newborn: Vec<BodyId>,
    touched: Vec<[usize; 2]>,
    collector: Collector,
}

/// What a substep of the bodies reads and writes, apart from the model.
pub(super) struct Around<'a> {
    pub neighbours: &'a mut Neighbours,
    pub links: &'a mut LinkSolver,
    pub seen: &'a mut Observations,
    /// Whether any ball that a body could touch may be awake.
    pub any_balls: bool,
}

impl BodySolver {
    /// Before the links follow theirs.
    pub(super) fn follow_edits(&mut self, model: &mut Model) {
        self.is_planned = false;
        self.has_overflowed = false;
        self.newborn.clear();
        if model.balls.any_newborn {
            birth::move_out_of_walls(model, &mut self.newborn);
        }
        self.find_awake(model);
        self.marks.refill(model);
        self.ties.refill(
            model,
            self.marks
                .all_active()
                .filter(|it| it.is_linked)
                .map(|active| active.mark.slot),
        );
        self.contacts.recall(model, &self.memory.balls);
        self.meetings.clear();
        self.wet.clear();
        self.joints.begin_frame();
        self.any_moved = false;
        if model.bodies.list.is_empty() && model.joints.is_empty() {
            self.memory = BodyMemory::default();
        }
    }

    /// Once the substeps have been chosen. `of_balls` is the firmness of the balls' contacts.
    pub(super) fn tune(&mut self, model: &Model, substeps: u32, of_balls: f32, substep: &Substep) {
        self.memory.firmness.fit(model);
        let firmness = self.memory.firmness.steps;
        self.steps = (firmness / substeps as f32).ceil() as u32;
        // Grains have only the contacts of balls.
        if model.joints.is_empty() && !model.bodies.list.iter().any(PlacedBody::has_outline) {
            self.steps = 1;
        }
        self.frequency = firmness.max(of_balls) * substep.frame_rate;
        self.moment = Moment {
            dt: substep.dt / self.steps as f32,
            left: 1.0 / substep.frame_rate,
            gravity: substep.gravity,
            impact_threshold: substep.contacts.impact_threshold,
            ..Moment::default()
        };
    }

    /// The rows that no wall is to stop, and those that no batch need move.
    pub(super) fn hold(&mut self, model: &Model, neighbours: &Neighbours) -> [&RowSet; 2] {
        self.marks.find_rows(model, neighbours);
        [&self.marks.rows, &self.marks.passive_rows]
    }

    /// Before the drops find their pressures.
    pub(super) fn soak(
        &mut self,
        model: &Model,
        neighbours: &Neighbours,
        substep: &Substep,
        workers: Workers,
    ) {
        if let Some(settings) = &substep.liquid {
            let finder = BallFinder {
                model,
                neighbours,
                ties: &self.ties,
                radii: &model.balls.columns.reach,
                dt: 0.0,
            };
            self.wet.refill(finder, settings, workers);
        }
    }

    /// What the bodies add for each drop near them.
    pub(super) fn soaked(&self) -> &Mail<Soaked> {
        &self.wet.mail
    }

    /// The rows that the last substep has written.
    pub(super) fn written(&self) -> &RowSet {
        &self.guests.moved
    }

    /// Whether the motion of every body was, when it was last written.
    pub(super) fn is_finite(&self) -> bool {
        !self.has_overflowed
    }

    /// Finds the pairs of this frame, unless that has been done.
    fn plan(&mut self, model: &Model, workers: Workers) {
        if self.is_planned {
            return;
        }
        self.is_planned = true;
        self.movers.refill(&model.bodies);
        for &body in &self.awake {
            self.movers.starts[self.movers.of_body[body as usize] as usize].is_awake = true;
        }
        self.find_pairs(model, workers);
        if birth::find_crossings(
            model,
            &self.pairs,
            &mut self.memory.crossings,
            &self.newborn,
        ) {
            self.find_pairs(model, workers);
        }
    }

    fn find_pairs(&mut self, model: &Model, workers: Workers) {
        self.pairs.refill(Given {
            model,
            movers: &self.movers,
            memory: &self.memory,
            moment: self.moment,
            workers,
        });
    }

    /// Takes the bodies through the substep that the balls and links have taken.
    pub(super) fn substep(
        &mut self,
        model: &mut Model,
        around: Around<'_>,
        substep: &Substep,
        workers: Workers,
    ) {
        let per_step = 1.0 / self.steps as f32;
        let uniform = substep.uniform_for(model, self.moment.dt);
        self.gain = uniform.gain;
        self.moment.in_substep = 0.0;
        self.moment.elapsed = substep.dt * substep.index as f32;
        self.moment.left = 1.0 / substep.frame_rate - self.moment.elapsed;
        self.guests.moved.clear();
        self.meet_balls(model, &around, substep, workers);
        let is_awake = |rows: [usize; 2]| !model.balls.columns.is_asleep(rows[0]);
        if !self.awake.is_empty() || sleep::joined_rows(model).any(is_awake) {
            self.plan(model, workers);
            self.gather_forces(model, substep, per_step, workers);
            self.list_guests(model, substep, per_step, workers);
            (0..self.steps).for_each(|index| self.step(model, index, uniform, substep.dt, workers));
            self.hand_back(model, around, substep, workers);
        }
    }

    fn pass_time(&mut self, dt: f32) {
        self.moment.elapsed += dt;
        self.moment.in_substep += dt;
        self.moment.left = (self.moment.left - dt).max(self.moment.dt);
    }

    fn meet_balls(
        &mut self,
        model: &mut Model,
        around: &Around<'_>,
        substep: &Substep,
        workers: Workers,
    ) {
        let solid_links = around.links.solid_links();
        let any_balls = model.balls.directory.live > model.bodies.ghosts();
        let any_awake = !self.awake.is_empty();
        if any_awake || !solid_links.is_empty() {
            self.plan(model, workers);
            self.wake_disturbed(model, workers);
        }
        let any_outline = !self.is_planned || !self.pairs.pieces.list.is_empty();
        if any_outline && (any_awake || around.any_balls) && (any_balls || !solid_links.is_empty())
        {
            let radii = &model.balls.columns.radius;
            let finder = BallFinder {
                model,
                neighbours: around.neighbours,
                ties: &self.ties,
                radii,
                dt: substep.dt,
            };
            self.meetings
                .refill(finder, solid_links, &self.pairs.pieces, workers);
        } else {
            self.meetings.clear();
        }
        if substep.any_asleep
            && (any_awake || around.any_balls || !model.joints.is_empty() || model.balls.pinned > 0)
        {
            self.wake_touched(model, workers);
        }
    }

    fn gather_forces(&mut self, model: &Model, substep: &Substep, per_step: f32, workers: Workers) {
        let movers = &mut self.movers;
        for (gain, start) in movers.gains.iter_mut().zip(&movers.starts) {
            *gain = if start.is_awake {
                self.gain.extend(0.0)
            } else {
                Vec3::ZERO
            };
        }
        self.marks
            .hand_over(model, movers, substep, per_step, workers);
        for (index, body) in model
            .bodies
            .list
            .iter()
            .enumerate()
            .take_while(|_| substep.own_groups != 0)
        {
            let mover = movers.of_body[index];
            if let Some(extra) = substep
                .extra_of(body.group)
                .filter(|_| movers.is_awake(index))
            {
                let change = movers.velocity(mover) * extra.keep + extra.gain.extend(0.0);
                movers.gains[mover as usize] += change * per_step;
            }
        }
        self.marks.add_fields(model, movers, self.moment.dt);
        if let Some(settings) = &substep.liquid {
            self.wet.press(model, movers, settings, per_step);
        }
    }

    fn list_guests(
        &mut self,
        model: &mut Model,
        substep: &Substep,
        per_step: f32,
        workers: Workers,
    ) {
        self.contacts.clear();
        for meeting in self.meetings.iter() {
            if self.movers.is_awake(meeting.body) {
                self.contacts
                    .add(meeting, model, &mut self.movers, &mut self.guests, substep);
            }
        }
        let paces = Paces {
            substep: substep.dt,
            step: self.moment.dt,
        };
        let (movers, awake) = (&mut self.movers, self.awake.len());
        self.joints
            .refill(model, movers, &mut self.guests, awake, paces, workers);
        self.joints.refill_pins(
            model,
            movers,
            self.marks.pinned.iter(),
            &self.memory.pins,
            paces,
            workers,
        );
        for guest in &self.guests.list {
            self.contacts
                .add_guest_walls(guest.row, guest.mover, model, &self.movers, substep);
        }
        for active in &self.marks.near_walls {
            self.contacts
                .add_mark_walls(active, model, &self.movers, substep);
        }
        let in_parts = JointPass::WarmStartInParts(per_step);
        self.joints
            .of_balls
            .blocks
            .run(in_parts, &mut self.movers, workers);
        self.contacts.warm_start(&mut self.movers, per_step);
    }

    /// One of those of a substep that lasts `whole`. The guests take that in one.
    fn step(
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

    /// Gives the model all that a substep has changed.
    fn hand_back(
        &mut self,
        model: &mut Model,
        around: Around<'_>,
        substep: &Substep,
        workers: Workers,
    ) {
        let Around {
            neighbours,
            links,
            seen,
            ..
        } = around;
        for contact in self.contacts.list.iter().filter(|it| it.law.push > 0.0) {
            report::report_guest(contact, model, substep, &mut self.blows, seen);
            // Recovery leaves no velocity, so it would pass for rest.
            if substep.is_last && contact.law.gap < -0.5 * model.balls.columns.radius[contact.row] {
                model.balls.columns.wake(contact.row);
            }
            if substep.is_last && contact.closing == 0.0 {
                // So that the substeps are chosen with a ball in mind that only bodies and walls squeeze.
                let give = contact.law.push * substep.dt / contact.law.mass;
                let overlap = &mut model.balls.columns.overlap_sum[contact.row];
                *overlap = overlap.max(give.min(-contact.law.gap));
            }
        }
        self.contacts.remember(model, &self.movers, substep.dt);
        self.any_moved = true;
        self.joints.hand_back(
            model,
            &mut self.movers,
            &mut self.memory.pins,
            substep.is_last,
            workers,
        );
        let guests = &mut self.guests;
        guests.dismiss(model, &mut self.movers, substep.dt, |model, guest| {
            links.follow_ball(model, guest.slot)
        });
        let is_watched = substep.is_last || !model.walls.sensors.is_empty();
        let any_balls = model.balls.directory.live > model.bodies.ghosts();
        if is_watched
            || any_balls
            || self.marks.all_active().next().is_some()
            || !model.forces.fields.is_empty()
        {
            self.movers.publish(&mut model.bodies, substep.is_last);
        }
        self.marks.write_active(model, guests, workers);
        for active in self
            .marks
            .linked
            .iter()
            .filter(|it| self.movers.is_awake(it.body))
        {
            links.follow_ball(model, active.mark.slot);
        }
        if std::mem::take(&mut guests.any_turned) {
            neighbours.disturb_rows(&guests.moved);
            guests.moved.clear();
        }
        neighbours.note_moves(&guests.moved, &model.balls.columns.view(), substep.is_last);
        if is_watched {
            Marks::write_all(model, &self.movers);
            self.has_overflowed =
                !model.bodies.list.iter().all(|body| {
                    body.position.is_finite() && body.velocity_at(body.turn).is_finite()
                });
        }
    }

    /// In the last substep, before the obstacles move.
    pub(super) fn end_frame(&mut self, model: &Model, seen: &mut Observations, workers: Workers) {
        let frame_rate = model.settings.frame_rate;
        report::report_sleepers(
            model,
            &self.memory,
            |body| self.is_awake(body),
            1.0 / frame_rate,
            seen,
        );
        if !self.any_moved {
            return;
        }
        let end = FrameEnd {
            model,
            movers: &self.movers,
            pairs: &self.pairs,
            moment: self.moment,
        };
        let load = self
            .collector
            .run(end, &mut self.memory, &mut self.blows, seen, workers);
        self.blows.report(seen);
        self.memory.balls.clear();
        self.memory.balls.extend(self.contacts.touches(model));

        self.memory
            .firmness
            .follow([load, self.joints.heaviest()], frame_rate);
    }
}
