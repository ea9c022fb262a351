//! The joints in a substep, and the pins of marks, which hold their bodies as hinges would.
//!
//! One between bodies is solved in each of their steps. One that holds a ball is solved once, as the ball's contacts are.

use glam::{DVec2, Vec2, Vec3};

use super::guests::Guests;
use super::joint_blocks::{JointBlocks, JointPass, Place};
use super::marks::ActiveMark;
use super::movers::{GROUND, Movers};
use crate::base::order::Order;
use crate::base::parallel::Workers;
use crate::model::Model;
use crate::model::bodies::turn_of;
use crate::model::joints::{JointDef, JointEnd, JointSpec, PlacedJoint};
use crate::physics::body::joint::{JointForm, JointSetting};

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

/// With no axis, angle or drift.
fn setting_of(anchors: &[Anchor; 2], spec: &JointSpec, movers: &Movers) -> JointSetting<f32> {
    let weights = anchors.map(|end| movers.weights[end.mover as usize]);
    JointSetting {
        arms: anchors.map(|end| end.turn.rotate(end.arm).into()),
        apart: (anchors[0].center - anchors[1].center).as_vec2().into(),
        linear: weights.map(|weights| weights.linear),
        turning: weights.map(|weights| weights.turning),
        per_gyration: weights.map(|weights| weights.per_gyration),
        size: anchors[0].size.min(anchors[1].size),
        spring: spec.spring.unwrap_or_default(),
        motor: spec.motor.unwrap_or_default(),
        limits: spec.limits.unwrap_or_default(),
        ..JointSetting::default()
    }
}

#[derive(Clone, Copy, Debug)]
struct ActiveJoint {
    /// Its place among all the joints, in order of id.
    index: usize,
    place: Place,
    movers: [u32; 2],
    /// Before either end had turned.
    first_angle: f64,
}

/// Those that are solved at one pace.
#[derive(Clone, Debug, Default)]
pub(super) struct JointList {
    pub blocks: JointBlocks,
    active: Vec<ActiveJoint>,
    /// For each joint, whether its mean force is already that of this frame.
    is_counted: Vec<bool>,
}

impl JointList {
    /// Lists those that are awake, and hold a ball if there are `guests`. They take steps of `dt`.
    fn refill(
        &mut self,
        model: &Model,
        movers: &mut Movers,
        mut guests: Option<&mut Guests>,
        dt: f32,
    ) {
        self.blocks.clear(dt, model.settings.frame_rate);
        for (index, joint) in model.joints.all.values().enumerate() {
            if joint
                .ends
                .iter()
                .any(|end| matches!(end, JointEnd::Ball(_)))
                != guests.is_some()
            {
                continue;
            }
            let rows = joint.ends.map(|end| model.row_of_end(end));
            if rows
                .iter()
                .flatten()
                .all(|&row| model.balls.columns.is_asleep(row))
            {
                continue;
            }
            let anchors = [0, 1].map(|end| {
                let anchor = DVec2::from(joint.anchors[end]);
                let body = rows[end].and_then(|row| model.bodies.of_slot(model.balls.slots[row]));
                match (body, rows[end], &mut guests) {
                    (Some(body), ..) => Anchor::on_body(model, movers, body, anchor.as_vec2()),
                    (None, Some(row), Some(guests)) => Anchor::on_ball(
                        model,
                        guests.admit(model, movers, row),
                        row,
                        anchor.as_vec2(),
                        dt,
                    ),
                    _ => Anchor::in_world(anchor),
                }
            });
            self.add(index, joint, anchors, movers);
        }
    }

    fn add(&mut self, index: usize, joint: &PlacedJoint, anchors: [Anchor; 2], movers: &Movers) {
        let turned = anchors.map(|end| f64::from(movers.turned(end.mover)));
        let angle = joint.angle_at([0, 1].map(|end| anchors[end].angle + turned[end]));
        let first_angle = angle - (turned[0] - turned[1]);
        let setting = JointSetting {
            axis: anchors[1].turn.rotate(joint.axis.into()).into(),
            angle: first_angle as f32,
            ..setting_of(&anchors, &joint.spec, movers)
        };
        let movers = anchors.map(|end| end.mover);
        let place = self
            .blocks
            .add(JointForm::of(&joint.spec), movers, &setting, joint.loads);
        self.active.push(ActiveJoint {
            index,
            place,
            movers,
            first_angle,
        });
    }

    /// Gives the model what they have done since they were listed.
    fn hand_back(&mut self, model: &mut Model, movers: &Movers) {
        self.is_counted.resize(model.joints.all.len(), false);
        let mut joints = model.joints.all.values_mut().enumerate();
        for ActiveJoint {
            index,
            place,
            movers: [first, second],
            first_angle,
        } in self.active.drain(..)
        {
            let (_, joint) = joints
                .find(|&(at, _)| at == index)
                .expect("no joint goes during a frame");
            let mut mean = self.blocks.total(place) * model.settings.frame_rate;
            if std::mem::replace(&mut self.is_counted[index], true) {
                mean += Vec3::from((joint.force.into(), joint.torque));
            }
            (joint.force, joint.torque) = (mean.truncate().into(), mean.z);
            joint.loads = self.blocks.loads(place);
            joint.angle = first_angle + f64::from(movers.turned(first) - movers.turned(second));
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct JointSolver {
    of_bodies: JointList,
    pub of_balls: JointList,
    pins: JointBlocks,
    /// The id of each pin's ball.
    pinned: Vec<(u64, Place)>,
    /// How many bodies were awake when their joints were listed, if that was in this frame.
    listed_for: Option<usize>,
}

/// The length of a substep, and of a step.
#[derive(Clone, Copy)]
pub(super) struct Paces {
    pub substep: f32,
    pub step: f32,
}

impl JointSolver {
    pub fn begin_frame(&mut self) {
        self.listed_for = None;
        self.of_bodies.active.clear();
        self.of_bodies.is_counted.clear();
        self.of_balls.is_counted.clear();
    }

    /// Once the balls have moved, when this many bodies are awake.
    pub fn refill(
        &mut self,
        model: &mut Model,
        movers: &mut Movers,
        guests: &mut Guests,
        awake: usize,
        paces: Paces,
        workers: Workers,
    ) {
        if self.listed_for.replace(awake) != Some(awake) {
            self.of_bodies.hand_back(model, movers);
            self.of_bodies.refill(model, movers, None, paces.step);
            self.of_bodies
                .blocks
                .run(JointPass::FollowMove(0.0), movers, workers);
        }
        self.of_balls
            .refill(model, movers, Some(guests), paces.substep);
        self.of_balls
            .blocks
            .run(JointPass::FollowMove(0.0), movers, workers);
    }

    /// Likewise. `forces` has those of the last substep.
    pub fn refill_pins<'a>(
        &mut self,
        model: &Model,
        movers: &mut Movers,
        marks: impl Iterator<Item = &'a ActiveMark>,
        forces: &[(u64, Vec2)],
        paces: Paces,
        workers: Workers,
    ) {
        self.pins.clear(paces.step, model.settings.frame_rate);
        let hinge = JointDef::hinge([0.0; 2]).spec;
        for active in marks.filter(|it| movers.is_awake(it.body)) {
            let (row, columns) = (active.row, &model.balls.columns);
            let ball = model.balls.details(row).id.0;
            let known = forces.binary_search_by_key(&ball, |&(ball, _)| ball);
            let force = known.map_or(Vec2::ZERO, |at| forces[at].1);
            let start =
                columns.exact_position(row) - (columns.velocity(row) * paces.substep).as_dvec2();
            let anchors = [
                Anchor::on_body(model, movers, active.body, active.mark.arm),
                Anchor::in_world(start),
            ];
            let setting = JointSetting {
                drift: columns.velocity(row).into(),
                ..setting_of(&anchors, &hinge, movers)
            };
            let loads = [force.x, force.y, 0.0, 0.0, 0.0, 0.0, 0.0];
            let place = self.pins.add(
                JointForm::of(&hinge),
                anchors.map(|end| end.mover),
                &setting,
                loads,
            );
            self.pinned.push((ball, place));
        }
        self.pins.run(JointPass::FollowMove(0.0), movers, workers);
    }

    /// Over those that take the bodies' steps.
    #[inline]
    pub fn run(&mut self, pass: JointPass, movers: &mut Movers, workers: Workers) {
        self.of_bodies.blocks.run(pass, movers, workers);
        self.pins.run(pass, movers, workers);
    }

    /// After a substep.
    pub fn hand_back(
        &mut self,
        model: &mut Model,
        movers: &mut Movers,
        pins: &mut Vec<(u64, Vec2)>,
        is_last: bool,
        workers: Workers,
    ) {
        self.of_balls.blocks.run(JointPass::Count, movers, workers);
        self.of_balls.hand_back(model, movers);
        pins.clear();
        pins.extend(
            self.pinned
                .drain(..)
                .map(|(ball, place)| (ball, Vec2::from_slice(&self.pins.loads(place)))),
        );
        pins.order_by_key(|&(ball, _)| ball);
        if is_last {
            self.of_bodies.hand_back(model, movers);
            self.run(JointPass::Measure, movers, workers);
            self.of_balls
                .blocks
                .run(JointPass::Measure, movers, workers);
        }
    }

    /// After a frame: see [`JointBlocks::heaviest`].
    pub fn heaviest(&self) -> f32 {
        let of_joints = self
            .of_bodies
            .blocks
            .heaviest
            .max(self.of_balls.blocks.heaviest);
        of_joints.max(self.pins.heaviest)
    }
}
