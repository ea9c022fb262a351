//! What version 3 adds to version 2. Like that, it is frozen: its names are the format.

use std::collections::BTreeMap;

use jostle_core::internal::{self as live, Serial};
use jostle_core::{JointEnd, JointKind, Result, Target};
use serde::{Deserialize, Serialize};

use super::sections::damaged;
use crate::script::Script;

/// The `BODY` section.
#[derive(Serialize, Deserialize)]
pub(super) struct Bodies {
    bodies: Vec<StoredBody>,
    next_body: u64,
    joints: Vec<Joint>,
    next_joint: u64,
    joint_names: BTreeMap<String, u64>,
    /// One for each group of the `WRLD` section.
    groups: Vec<Group>,
    /// By the id of the obstacle.
    surfaces: BTreeMap<u64, StoredSurface>,
    touches: Vec<(u64, Thing)>,
}

#[derive(Serialize, Deserialize)]
struct StoredBody(#[serde(with = "Body")] live::BodyState);

#[derive(Serialize, Deserialize)]
#[serde(remote = "live::BodyState")]
struct Body {
    id: u64,
    position: [f64; 2],
    angle: f64,
    velocity: [f32; 2],
    spin: f32,
    mass: f32,
    gyration: f32,
    turns: bool,
    tag: u64,
    corners: Vec<[f32; 2]>,
    marks: Vec<(u64, [f32; 2])>,
    built: usize,
    first_side: u64,
}

#[derive(Serialize, Deserialize)]
struct StoredSurface(#[serde(with = "Surface")] live::Surface);

#[derive(Serialize, Deserialize)]
#[serde(remote = "live::Surface")]
struct Surface {
    one_way: Option<[f32; 2]>,
    speed: f32,
    is_clockwise: bool,
    is_carved: bool,
    ring_ends: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
struct Group {
    gravity_scale: Option<f32>,
    drag: Option<f32>,
    watches: u64,
}

/// The end of a joint, or what a ball touches.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Thing {
    World,
    Ball(u64),
    Body(u64),
    Link(u64),
    Obstacle(u64),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Hinge,
    Slider,
    Wheel,
    Weld,
}

#[derive(Serialize, Deserialize)]
struct Joint {
    id: u64,
    kind: Kind,
    ends: [Thing; 2],
    anchors: [[f64; 2]; 2],
    axis: [f32; 2],
    rest_angle: f64,
    angle: f64,
    limits: Option<[f32; 2]>,
    motor: Option<[f32; 2]>,
    spring: Option<[f32; 2]>,
    tear_force: Option<f32>,
    force: [f32; 2],
    torque: f32,
    loads: [f32; 7],
}

impl Thing {
    fn of_end(end: JointEnd) -> Self {
        match end {
            JointEnd::World => Self::World,
            JointEnd::Ball(id) => Self::Ball(id.serial()),
            JointEnd::Body(id) => Self::Body(id.serial()),
            _ => unreachable!("a new kind of end needs a new version of the format"),
        }
    }

    fn of_target(target: Target) -> Self {
        match target {
            Target::Container => Self::World,
            Target::Ball(id) => Self::Ball(id.serial()),
            Target::Link(id) => Self::Link(id.serial()),
            Target::Obstacle(id) => Self::Obstacle(id.serial()),
            _ => unreachable!("a new kind of target needs a new version of the format"),
        }
    }

    fn end(self) -> Result<JointEnd> {
        match self {
            Self::World => Ok(JointEnd::World),
            Self::Ball(id) => Ok(JointEnd::Ball(Serial::from_serial(id))),
            Self::Body(id) => Ok(JointEnd::Body(Serial::from_serial(id))),
            Self::Link(_) | Self::Obstacle(_) => {
                Err(damaged("a joint ends on what cannot have one"))
            }
        }
    }

    fn target(self) -> Result<Target> {
        match self {
            Self::World => Ok(Target::Container),
            Self::Ball(id) => Ok(Target::Ball(Serial::from_serial(id))),
            Self::Link(id) => Ok(Target::Link(Serial::from_serial(id))),
            Self::Obstacle(id) => Ok(Target::Obstacle(Serial::from_serial(id))),
            Self::Body(_) => Err(damaged("a touch names a body")),
        }
    }
}

impl Joint {
    fn of(&(id, joint): &(u64, live::PlacedJoint)) -> Self {
        Self {
            id,
            kind: match joint.spec.kind {
                JointKind::Hinge => Kind::Hinge,
                JointKind::Slider => Kind::Slider,
                JointKind::Wheel => Kind::Wheel,
                JointKind::Weld => Kind::Weld,
                _ => unreachable!("a new kind of joint needs a new version of the format"),
            },
            ends: joint.ends.map(Thing::of_end),
            anchors: joint.anchors,
            axis: joint.axis,
            rest_angle: joint.rest_angle,
            angle: joint.angle,
            limits: joint.spec.limits,
            motor: joint.spec.motor,
            spring: joint.spec.spring,
            tear_force: joint.spec.tear_force,
            force: joint.force,
            torque: joint.torque,
            loads: joint.loads,
        }
    }

    fn into_live(self) -> Result<(u64, live::PlacedJoint)> {
        let spec = live::JointSpec {
            kind: match self.kind {
                Kind::Hinge => JointKind::Hinge,
                Kind::Slider => JointKind::Slider,
                Kind::Wheel => JointKind::Wheel,
                Kind::Weld => JointKind::Weld,
            },
            limits: self.limits,
            motor: self.motor,
            spring: self.spring,
            tear_force: self.tear_force,
        };
        let joint = live::PlacedJoint {
            ends: [self.ends[0].end()?, self.ends[1].end()?],
            spec,
            anchors: self.anchors,
            axis: self.axis,
            rest_angle: self.rest_angle,
            angle: self.angle,
            force: self.force,
            torque: self.torque,
            loads: self.loads,
        };
        Ok((self.id, joint))
    }
}

impl Bodies {
    pub fn of(setup: &live::Setup, script: &Script) -> Self {
        let group = |&live::Group {
                         gravity_scale,
                         drag,
                         watches,
                         ..
                     }: &live::Group| Group {
            gravity_scale,
            drag,
            watches,
        };
        let special = setup
            .obstacles
            .iter()
            .filter(|it| it.surface != live::Surface::default());
        Self {
            bodies: setup.bodies.iter().cloned().map(StoredBody).collect(),
            next_body: setup.next_ids.body,
            joints: setup.joints.iter().map(Joint::of).collect(),
            next_joint: setup.next_ids.joint,
            joint_names: script.names.joints.clone(),
            groups: setup.groups.iter().map(group).collect(),
            surfaces: special
                .map(|it| (it.id, StoredSurface(it.surface.clone())))
                .collect(),
            touches: setup
                .touches
                .iter()
                .map(|&(ball, target)| (ball.serial(), Thing::of_target(target)))
                .collect(),
        }
    }

    pub fn add_to(mut self, setup: &mut live::Setup, script: &mut Script) -> Result<()> {
        if self.groups.len() != setup.groups.len() {
            return Err(damaged("its sections disagree about the groups"));
        }
        setup.bodies = self.bodies.into_iter().map(|body| body.0).collect();
        setup.next_ids.body = self.next_body;
        setup.joints = self
            .joints
            .into_iter()
            .map(Joint::into_live)
            .collect::<Result<_>>()?;
        setup.next_ids.joint = self.next_joint;
        script.names.joints = self.joint_names;
        for (group, more) in setup.groups.iter_mut().zip(self.groups) {
            (group.gravity_scale, group.drag, group.watches) =
                (more.gravity_scale, more.drag, more.watches);
        }
        for obstacle in &mut setup.obstacles {
            obstacle.surface = self
                .surfaces
                .remove(&obstacle.id)
                .map(|surface| surface.0)
                .unwrap_or_default();
        }
        let touch = |(ball, thing): (u64, Thing)| Ok((Serial::from_serial(ball), thing.target()?));
        setup.touches = self.touches.into_iter().map(touch).collect::<Result<_>>()?;
        Ok(())
    }
}
