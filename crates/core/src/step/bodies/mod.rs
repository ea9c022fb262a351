//! Rigid bodies and joints in a substep. They take it after the balls, in one or more *steps* of their own.
//!
//! Their contacts are solved one after the other, each starting from its last impulse. The balls that they touch are corrected
//! for that, as they are for a wall.

mod birth;
mod blocks;
pub(crate) mod firmness;
mod guest_contacts;
mod guest_walls;
mod guests;
mod hand_back;
mod joint_blocks;
mod joints;
mod kernel;
mod lift;
mod load;
mod look;
mod marks;
mod meetings;
mod movers;
mod nearby;
mod opponents;
mod pair;
mod pairs;
mod pieces;
mod recent;
mod report;
mod sleep;
mod steps;
pub(crate) mod touch;
mod visitors;
mod wet;

use glam::{Vec2, Vec3};

use guest_contacts::GuestContacts;
use guests::Guests;
use joint_blocks::JointPass;
use joints::{JointSolver, Paces};
use marks::Marks;
use meetings::Meetings;
use movers::Movers;
use nearby::{BallFinder, Ties};
use opponents::Moment;
use pairs::{Given, Pairs};
use report::{Blows, Collector};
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
use crate::notes::Notes;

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
    pub notes: &'a mut Notes,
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
        self.contacts.recent.recall(model, &self.memory.balls);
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

    /// The rows of the balls that collide, and are fixed to a body.
    pub(super) fn solid_marks(&self) -> &RowSet {
        &self.marks.solid_rows
    }

    /// Before the drops find their pressures.
    pub(super) fn soak(
        &mut self,
        model: &Model,
        notes: &Notes,
        neighbours: &Neighbours,
        substep: &Substep,
        workers: Workers,
    ) {
        if let Some(settings) = &substep.liquid {
            let finder = BallFinder {
                model,
                notes,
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
            self.gather_forces(model, around.notes, substep, per_step, workers);
            self.list_guests(model, around.notes, substep, per_step, workers);
            (0..self.steps).for_each(|index| self.step(model, index, uniform, substep.dt, workers));
            self.hand_back(model, around, substep, workers);
        }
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
                notes: around.notes,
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

    fn gather_forces(
        &mut self,
        model: &Model,
        notes: &Notes,
        substep: &Substep,
        per_step: f32,
        workers: Workers,
    ) {
        let movers = &mut self.movers;
        for (gain, start) in movers.gains.iter_mut().zip(&movers.starts) {
            *gain = if start.is_awake {
                self.gain.extend(0.0)
            } else {
                Vec3::ZERO
            };
        }
        self.marks
            .hand_over(model, notes, movers, substep, per_step, workers);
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
            self.wet.press(model, notes, movers, settings, per_step);
        }
    }

    fn list_guests(
        &mut self,
        model: &mut Model,
        notes: &Notes,
        substep: &Substep,
        per_step: f32,
        workers: Workers,
    ) {
        self.contacts.clear();
        for meeting in self.meetings.iter() {
            if self.movers.is_awake(meeting.body) {
                self.contacts.add(
                    meeting,
                    model,
                    notes,
                    &mut self.movers,
                    &mut self.guests,
                    substep,
                );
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
            self.contacts.add_guest_walls(
                guest.row,
                guest.mover,
                model,
                notes,
                &self.movers,
                substep,
            );
        }
        for active in &self.marks.near_walls {
            self.contacts
                .add_mark_walls(active, model, notes, &self.movers, substep);
        }
        let in_parts = JointPass::WarmStartInParts(per_step);
        self.joints
            .of_balls
            .blocks
            .run(in_parts, &mut self.movers, workers);
        self.contacts.warm_start(&mut self.movers, per_step);
    }
}
