//! The joints in a substep, and the pins of marks, which hold their bodies as hinges would.
//!
//! One between bodies is solved in each of their steps. One that holds a ball is solved once, as the ball's contacts are.

use glam::{DVec2, Vec2, Vec3};

use super::guests::Guests;
use super::marks::ActiveMark;
use super::movers::{GROUND, Movers, small_turn};
use crate::base::ids::JointId;
use crate::model::Model;
use crate::model::bodies::turn_of;
use crate::model::joints::{JointDef, JointEnd, JointKind, JointSpec, PlacedJoint};
use crate::physics::body::joint::{JointLaw, JointRows};
use crate::physics::body::soft::Softness;

/// A joint that has been pulled apart closes by no more than this share of its smaller end's size in a frame.
const RECOVERY: f32 = 0.25;

/// One end, as it was before its mover had travelled.
#[derive(Clone, Copy, Debug)]
struct Anchor {
    mover: u32,
    center: DVec2,
    angle: f64,
    turn: Vec2,
    /// From its centre, at an angle of zero.
    arm: Vec2,
    size: f32,
}

impl Anchor {
    fn in_world(point: DVec2) -> Self {
        Self {
            mover: GROUND,
            center: point,
            angle: 0.0,
            turn: Vec2::X,
            arm: Vec2::ZERO,
            size: f32::MAX,
        }
    }

    fn on_body(model: &Model, movers: &Movers, body: usize, arm: Vec2) -> Self {
        let mover = movers.of_body[body];
        let start = &movers.starts[mover as usize];
        let size = model.bodies.list[body].figure.size;
        Self {
            mover,
            center: start.position,
            angle: start.angle,
            turn: start.turn,
            arm,
            size,
        }
    }

    /// The ball has moved for `dt` already.
    fn on_ball(model: &Model, mover: u32, row: usize, arm: Vec2, dt: f32) -> Self {
        let columns = &model.balls.columns;
        let angle = if columns.turns(row) {
            (columns.angle[row] - columns.spin[row] * dt).into()
        } else {
            0.0
        };
        let center = columns.exact_position(row) - (columns.velocity(row) * dt).as_dvec2();
        Self {
            mover,
            center,
            angle,
            turn: turn_of(angle),
            arm,
            size: 2.0 * columns.radius[row],
        }
    }
}

#[derive(Clone, Copy, Debug)]
enum Owner {
    Joint(JointId),
    /// With the id of its ball.
    Pin(u64),
}

#[derive(Clone, Debug)]
pub(super) struct ActiveJoint {
    owner: Owner,
    anchors: [Anchor; 2],
    axis: Vec2,
    /// Its angle before either end had turned.
    first_angle: f64,
    /// That of a pin.
    drift: Vec2,
    law: JointLaw,
    /// The way that each of the first two coordinates, and the third, moves the first end and turns it.
    directions: [Vec3; 3],
    /// On the first end, in this substep so far.
    impulse: Vec3,
}

impl ActiveJoint {
    fn new(
        owner: Owner,
        anchors: [Anchor; 2],
        spec: JointSpec,
        loads: [f32; 7],
        dt: f32,
        frame_rate: f32,
    ) -> Self {
        let size = anchors[0].size.min(anchors[1].size);
        Self {
            owner,
            anchors,
            axis: Vec2::X,
            first_angle: 0.0,
            drift: Vec2::ZERO,
            law: JointLaw::new(spec, loads, dt, size, RECOVERY * frame_rate),
            directions: [Vec3::ZERO; 3],
            impulse: Vec3::ZERO,
        }
    }

    fn angle(&self, movers: &Movers) -> f64 {
        self.first_angle
            + f64::from(movers.turned(self.anchors[0].mover) - movers.turned(self.anchors[1].mover))
    }

    /// This long into the substep.
    fn follow_move(&mut self, movers: &Movers, time: f32) {
        let [first, second] = &self.anchors;
        let turns =
            [first, second].map(|end| end.turn.rotate(small_turn(movers.turned(end.mover))));
        let arms = [turns[0].rotate(first.arm), turns[1].rotate(second.arm)];
        let travel = (movers.travel(first.mover) - movers.travel(second.mover)).truncate()
            - self.drift * time;
        let apart =
            ((first.center - second.center) + travel.as_dvec2()).as_vec2() + (arms[0] - arms[1]);
        let axis = turns[1].rotate(self.axis);
        let [along, across] = [axis, axis.perp()].map(|way| way.extend(0.0));
        let directions = match self.law.spec.kind {
            JointKind::Hinge | JointKind::Weld => Vec3::AXES,
            JointKind::Slider => [across, Vec3::Z, along],
            JointKind::Wheel => [across, along, Vec3::Z],
        };
        // Both ends are pushed at one point, or a joint that has been pulled apart would be a couple.
        let arms = [arms[0], arms[1] + apart];
        let weights = [first, second].map(|end| movers.weights[end.mover as usize]);
        let gradient = |way: Vec3| {
            let turning = |arm: Vec2, end: usize| {
                (arm.perp_dot(way.truncate()) + way.z) * weights[end].per_gyration
            };
            [
                way.with_z(turning(arms[0], 0)),
                -way.with_z(turning(arms[1], 1)),
            ]
        };
        let place = apart.extend(self.angle(movers) as f32);
        self.law.coordinates = Vec3::from(directions.map(|way| way.dot(place)));
        self.law.rows = JointRows::new(
            [first.mover, second.mover],
            weights.map(|weights| weights.times(Vec3::ONE)),
            directions.map(gradient),
            self.law.locked(),
        );
        self.directions = directions;
    }
}

/// Those that are solved at one pace.
#[derive(Clone, Debug, Default)]
pub(super) struct JointList(Vec<ActiveJoint>);

impl JointList {
    pub fn follow_move(&mut self, movers: &Movers, time: f32) {
        self.0
            .iter_mut()
            .for_each(|joint| joint.follow_move(movers, time));
    }

    /// Before a step.
    pub fn warm_start(&self, movers: &mut Movers) {
        self.0.iter().for_each(|joint| {
            joint
                .law
                .rows
                .apply(joint.law.impulses, &mut movers.velocities)
        });
    }

    /// Before a whole substep.
    pub fn warm_start_in_parts(&self, movers: &mut Movers, per_step: f32) {
        for JointLaw { rows, impulses, .. } in self.0.iter().map(|joint| &joint.law) {
            (0..2).for_each(|end| {
                movers.give_in_parts(rows.movers[end], rows.response(end, *impulses), per_step)
            });
        }
    }

    pub fn solve(&mut self, movers: &mut Movers, softness: Softness) {
        for joint in &mut self.0 {
            joint
                .law
                .solve(&mut movers.velocities, joint.drift.extend(0.0), &softness);
        }
    }

    /// After a step.
    pub fn count(&mut self) {
        for ActiveJoint {
            impulse,
            directions: [x, y, z],
            law,
            ..
        } in &mut self.0
        {
            *impulse += *x * law.impulses.x + *y * law.impulses.y + *z * law.impulses.z;
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct JointSolver {
    pub of_bodies: JointList,
    pub of_balls: JointList,
    /// In this frame: the square of the frequency at which the most loaded would give by its own size.
    pub heaviest: f32,
}

/// The length of a substep, and of a step.
#[derive(Clone, Copy)]
pub(super) struct Paces {
    pub substep: f32,
    pub step: f32,
}

impl JointSolver {
    /// Lists those that are awake, once the balls have moved.
    pub fn refill(
        &mut self,
        model: &Model,
        movers: &mut Movers,
        guests: &mut Guests,
        paces: Paces,
    ) {
        self.of_bodies.0.clear();
        self.of_balls.0.clear();
        for (&id, joint) in &model.joints.all {
            let is_asleep = |end: &JointEnd| {
                model
                    .row_of_end(*end)
                    .is_none_or(|row| model.balls.columns.is_asleep(row))
            };
            if joint.ends.iter().all(is_asleep) {
                continue;
            }
            let anchors =
                [0, 1].map(|end| Self::anchor(joint, end, model, movers, guests, paces.substep));
            let has_ball = anchors
                .iter()
                .any(|end| end.mover as usize >= movers.starts.len());
            let (list, dt) = if has_ball {
                (&mut self.of_balls, paces.substep)
            } else {
                (&mut self.of_bodies, paces.step)
            };
            let mut active = ActiveJoint::new(
                Owner::Joint(id),
                anchors,
                joint.spec,
                joint.loads,
                dt,
                model.settings.frame_rate,
            );
            let turned = anchors.map(|end| f64::from(movers.turned(end.mover)));
            active.first_angle = joint.angle_at([0, 1].map(|end| anchors[end].angle + turned[end]))
                - (turned[0] - turned[1]);
            active.axis = joint.axis.into();
            active.follow_move(movers, 0.0);
            list.0.push(active);
        }
    }

    fn anchor(
        joint: &PlacedJoint,
        end: usize,
        model: &Model,
        movers: &mut Movers,
        guests: &mut Guests,
        dt: f32,
    ) -> Anchor {
        let anchor = DVec2::from(joint.anchors[end]);
        let Some(row) = model.row_of_end(joint.ends[end]) else {
            return Anchor::in_world(anchor);
        };
        match model.bodies.of_slot(model.balls.slots[row]) {
            Some(body) => Anchor::on_body(model, movers, body, anchor.as_vec2()),
            None => Anchor::on_ball(
                model,
                guests.admit(model, movers, row),
                row,
                anchor.as_vec2(),
                dt,
            ),
        }
    }

    /// `forces` has those of the last substep.
    pub fn add_pins(
        &mut self,
        model: &Model,
        movers: &Movers,
        marks: &[ActiveMark],
        forces: &[(u64, Vec2)],
        paces: Paces,
    ) {
        for active in marks
            .iter()
            .filter(|it| it.is_pinned && movers.is_awake(it.body))
        {
            let row = model.balls.directory.row(active.mark.slot);
            let (ball, velocity) = (
                model.balls.details(row).id.0,
                model.balls.columns.velocity(row),
            );
            let force = forces
                .binary_search_by_key(&ball, |&(ball, _)| ball)
                .map_or(Vec2::ZERO, |at| forces[at].1);
            let start =
                model.balls.columns.exact_position(row) - (velocity * paces.substep).as_dvec2();
            let anchors = [
                Anchor::on_body(model, movers, active.body, active.mark.arm),
                Anchor::in_world(start),
            ];
            let loads = [force.x, force.y, 0.0, 0.0, 0.0, 0.0, 0.0];
            let hinge = JointDef::hinge([0.0; 2]).spec;
            let mut pin = ActiveJoint::new(
                Owner::Pin(ball),
                anchors,
                hinge,
                loads,
                paces.step,
                model.settings.frame_rate,
            );
            pin.drift = velocity;
            pin.follow_move(movers, 0.0);
            self.of_bodies.0.push(pin);
        }
    }

    /// After a substep. The first of a frame starts the joints' mean forces afresh.
    pub fn hand_back(
        &mut self,
        model: &mut Model,
        movers: &Movers,
        pins: &mut Vec<(u64, Vec2)>,
        is_first: bool,
    ) {
        pins.clear();
        self.heaviest = 0.0;
        for active in self.of_bodies.0.iter().chain(&self.of_balls.0) {
            let loads = active.law.loads();
            self.heaviest = self.heaviest.max(active.law.strain());
            match active.owner {
                Owner::Pin(ball) => pins.push((ball, Vec2::new(loads[0], loads[1]))),
                Owner::Joint(id) => {
                    let joint = model
                        .joints
                        .all
                        .get_mut(&id)
                        .expect("no joint goes during a frame");
                    let before = if is_first {
                        Vec3::ZERO
                    } else {
                        Vec2::from(joint.force).extend(joint.torque)
                    };
                    let mean = before + active.impulse * model.settings.frame_rate;
                    (joint.force, joint.torque) = (mean.truncate().into(), mean.z);
                    (joint.loads, joint.angle) = (loads, active.angle(movers));
                }
            }
        }
    }
}
