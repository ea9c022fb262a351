//! Joints.

use glam::DVec2;

use super::World;
use crate::base::error::{Result, invalid, over_limit};
use crate::base::ids::JointId;
use crate::base::{check, limits};
use crate::model::joints::{Joint, JointDef, JointEnd, JointSpec, PlacedJoint};
use crate::model::walls::widen;

impl World {
    /// Joins two bodies or balls, or one to the [world](JointEnd::World). The two no longer collide.
    /// The joint goes when either of them does.
    pub fn add_joint(
        &mut self,
        first: impl Into<JointEnd>,
        second: impl Into<JointEnd>,
        joint: JointDef,
    ) -> Result<JointId> {
        let ends = [self.whole_of(first.into())?, self.whole_of(second.into())?];
        let at = widen(check::point("at", joint.at)?);
        let Some(axis) = widen(check::point("axis", joint.axis)?).try_normalize() else {
            return Err(invalid(
                "axis",
                "has a length of 0; give the direction in which the joint slides",
            ));
        };
        let [first, second] = [
            self.model.placement(ends[0])?,
            self.model.placement(ends[1])?,
        ];
        self.restore_joint(PlacedJoint {
            ends,
            spec: joint.spec,
            anchors: [first, second].map(|end| end.unturned(at - end.center).into()),
            axis: second.unturned(axis).as_vec2().into(),
            rest_angle: first.angle - second.angle,
            angle: 0.0,
            force: [0.0; 2],
            torque: 0.0,
            loads: [0.0; 7],
        })
    }

    /// Adds one that may have been saved.
    pub(super) fn restore_joint(&mut self, joint: PlacedJoint) -> Result<JointId> {
        joint.spec.check()?;
        let [first, second] = joint.ends;
        if first == second || [self.whole_of(first)?, self.whole_of(second)?] != joint.ends {
            return Err(invalid(
                "ends",
                "are one and the same thing; a joint joins two, or one to the world",
            ));
        } else if self.joint_count() == limits::JOINTS {
            return Err(over_limit(
                "joints",
                limits::JOINTS + 1,
                limits::JOINTS,
                "use links, or fewer and larger bodies",
            ));
        }
        let lengths = joint.anchors.map(|anchor| DVec2::from(anchor).length());
        let numbers = lengths
            .into_iter()
            .chain([joint.rest_angle, joint.angle])
            .map(|number| number as f32);
        let mut numbers = numbers
            .chain(joint.axis)
            .chain(joint.force)
            .chain([joint.torque])
            .chain(joint.loads);
        numbers.try_for_each(|number| check::finite("at", number).map(drop))?;
        Ok(self.model.add_joint(joint))
    }

    /// The body, for a ball that is fixed to one.
    pub(super) fn whole_of(&self, end: JointEnd) -> Result<JointEnd> {
        match end {
            JointEnd::World => Ok(end),
            JointEnd::Ball(id) => Ok(self.body_of(id)?.map_or(end, JointEnd::Body)),
            JointEnd::Body(id) => self.model.bodies.index(id).map(|_| end),
        }
    }

    /// Removes a joint.
    pub fn remove_joint(&mut self, id: JointId) -> Result<()> {
        self.model.joints.get(id)?;
        self.model.remove_joint(id);
        Ok(())
    }

    /// Sets a joint's [motor](JointDef::with_motor). With a force of zero it is off. A change wakes the joint.
    pub fn set_joint_motor(&mut self, id: JointId, speed: f32, force: f32) -> Result<()> {
        let mut joint = *self.model.joints.get(id)?;
        let spec = JointSpec {
            motor: Some([speed, force]),
            ..joint.spec
        };
        spec.check()?;
        if std::mem::replace(&mut joint.spec, spec) != spec {
            self.model.joints.all.insert(id, joint);
            for row in joint
                .ends
                .map(|end| self.model.row_of_end(end))
                .into_iter()
                .flatten()
            {
                self.model.wake(row);
            }
        }
        Ok(())
    }

    /// How many joints there are.
    pub fn joint_count(&self) -> usize {
        self.model.joints.all.len()
    }

    /// One joint.
    pub fn joint(&self, id: JointId) -> Result<Joint> {
        self.model.describe_joint(id)
    }

    /// Every joint, in order of id.
    pub fn joints(&self) -> impl Iterator<Item = Joint> {
        self.model
            .joints
            .all
            .keys()
            .filter_map(|&id| self.joint(id).ok())
    }
}
