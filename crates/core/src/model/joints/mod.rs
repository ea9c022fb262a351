//! The joints of a world, kept in id order.

mod definition;

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::TAU;

use glam::{DVec2, Vec2};

pub use definition::{Joint, JointDef, JointEnd, JointKind, JointSpec};

use super::Model;
use super::bodies::turn_of;
use crate::base::error::Result;
use crate::base::ids::JointId;

/// A joint in a world.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "as in `Joint`")]
pub struct PlacedJoint {
    /// A ball is never a mark.
    pub ends: [JointEnd; 2],
    pub spec: JointSpec,
    /// As each end sees them at an angle of zero, from its centre; and the axis as the second does.
    pub anchors: [[f64; 2]; 2],
    pub axis: [f32; 2],
    /// The first end's angle less the second's, when it was added.
    pub rest_angle: f64,
    /// As it was last seen, so that whole turns are not lost.
    pub angle: f64,
    pub force: [f32; 2],
    pub torque: f32,
    /// The forces that the next substep starts from: along its three coordinates, and of its spring, motor and two limits.
    pub loads: [f32; 7],
}

/// Where one end of a joint is.
#[derive(Clone, Copy)]
pub(crate) struct Placement {
    pub center: DVec2,
    pub angle: f64,
    pub turn: Vec2,
}

impl Placement {
    pub fn place(&self, anchor: [f64; 2]) -> DVec2 {
        self.center + self.turn.as_dvec2().rotate(anchor.into())
    }

    pub fn unturned(&self, vector: DVec2) -> DVec2 {
        (self.turn.as_dvec2() * DVec2::new(1.0, -1.0)).rotate(vector)
    }
}

impl PlacedJoint {
    /// Its angle, when its ends have these.
    pub(crate) fn angle_at(&self, [first, second]: [f64; 2]) -> f64 {
        let raw = first - second - self.rest_angle;
        raw - TAU * ((raw - self.angle) / TAU).round()
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Joints {
    pub all: BTreeMap<JointId, PlacedJoint>,
    pub next_id: u64,
    /// Each joint from both its ends.
    by_end: BTreeSet<(JointEnd, JointEnd, JointId)>,
}

impl Joints {
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn get(&self, id: JointId) -> Result<&PlacedJoint> {
        self.all.get(&id).ok_or_else(|| id.missing())
    }

    pub fn of(&self, end: JointEnd) -> impl Iterator<Item = JointId> {
        let from_it = self.by_end.range((end, JointEnd::World, JointId(0))..);
        from_it.map_while(move |&(own, _, id)| (own == end).then_some(id))
    }

    #[inline]
    pub fn holds(&self, end: JointEnd) -> bool {
        !self.is_empty() && self.of(end).next().is_some()
    }

    #[inline]
    pub fn are_joined(&self, a: JointEnd, b: JointEnd) -> bool {
        !self.is_empty()
            && self
                .by_end
                .range((a, b, JointId(0))..=(a, b, JointId(u64::MAX)))
                .next()
                .is_some()
    }
}

impl Model {
    pub fn placement(&self, end: JointEnd) -> Result<Placement> {
        Ok(match end {
            JointEnd::World => Placement {
                center: DVec2::ZERO,
                angle: 0.0,
                turn: Vec2::X,
            },
            JointEnd::Ball(id) => {
                let (row, columns) = (self.balls.row(id)?, &self.balls.columns);
                let angle = columns.angle.get(row).copied().unwrap_or(0.0).into();
                Placement {
                    center: columns.exact_position(row),
                    angle,
                    turn: turn_of(angle),
                }
            }
            JointEnd::Body(id) => {
                let body = &self.bodies.list[self.bodies.index(id)?];
                Placement {
                    center: body.position,
                    angle: body.angle,
                    turn: body.turn,
                }
            }
        })
    }

    /// The row of a ball that sleeps when an end does.
    pub fn row_of_end(&self, end: JointEnd) -> Option<usize> {
        match end {
            JointEnd::World => None,
            JointEnd::Ball(id) => self.balls.row(id).ok(),
            JointEnd::Body(id) => Some(
                self.balls
                    .directory
                    .row(self.bodies.list[self.bodies.index(id).ok()?].marks[0].slot),
            ),
        }
    }

    /// It gets the next id.
    pub fn add_joint(&mut self, joint: PlacedJoint) -> JointId {
        let (id, [a, b]) = (JointId(self.joints.next_id), joint.ends);
        self.joints.next_id += 1;
        self.joints.all.insert(id, joint);
        self.joints.by_end.extend([(a, b, id), (b, a, id)]);
        self.note_joint_change(joint.ends);
        id
    }

    pub fn remove_joint(&mut self, id: JointId) {
        if let Some(PlacedJoint {
            ends: ends @ [a, b],
            ..
        }) = self.joints.all.remove(&id)
        {
            self.joints.by_end.remove(&(a, b, id));
            self.joints.by_end.remove(&(b, a, id));
            self.note_joint_change(ends);
        }
    }

    pub fn remove_joints_of(&mut self, end: JointEnd) {
        let ids: Vec<JointId> = self.joints.of(end).collect();
        ids.into_iter().for_each(|id| self.remove_joint(id));
    }

    /// A joint decides whether its ends touch, and whether a ball turns.
    fn note_joint_change(&mut self, ends: [JointEnd; 2]) {
        for end in ends {
            if let (JointEnd::Ball(_), Some(row)) = (end, self.row_of_end(end)) {
                let row = self.make_newborn(row);
                self.follow_group(row);
            } else if let JointEnd::Body(id) = end
                && let Ok(index) = self.bodies.index(id)
            {
                self.wake_body(index);
                let solid = self.bodies.list[index]
                    .marks
                    .iter()
                    .filter(|mark| mark.is_solid());
                for slot in solid.map(|mark| mark.slot).collect::<Vec<_>>() {
                    self.make_newborn(self.balls.directory.row(slot));
                }
            }
        }
    }

    pub fn describe_joint(&self, id: JointId) -> Result<Joint> {
        let joint = self.joints.get(id)?;
        let [first, second] = [
            self.placement(joint.ends[0])?,
            self.placement(joint.ends[1])?,
        ];
        let points = [
            first.place(joint.anchors[0]),
            second.place(joint.anchors[1]),
        ];
        let slides = matches!(joint.spec.kind, JointKind::Slider | JointKind::Wheel);
        let travel = (points[0] - points[1])
            .as_vec2()
            .dot(second.turn.rotate(joint.axis.into()));
        Ok(Joint {
            id,
            kind: joint.spec.kind,
            ends: joint.ends,
            points: points.map(|point| point.as_vec2().into()),
            angle: joint.angle_at([first.angle, second.angle]) as f32,
            travel: if slides { travel } else { 0.0 },
            force: joint.force,
            torque: joint.torque,
        })
    }
}
