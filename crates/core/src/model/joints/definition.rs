use crate::base::error::{Result, invalid};
use crate::base::ids::{BallId, BodyId, JointId};
use crate::base::{check, limits};

/// What a joint lets its ends do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum JointKind {
    /// They turn about one point.
    Hinge,
    /// They slide along an axis.
    Slider,
    /// They slide along an axis, and turn.
    Wheel,
    /// They move as one.
    Weld,
}

/// What is at one end of a joint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum JointEnd {
    /// What nothing can move.
    World,
    /// A ball. It turns while it has a joint, even if others do not. One that is fixed to a body stands for the body.
    Ball(BallId),
    /// A body.
    Body(BodyId),
}

impl From<BallId> for JointEnd {
    fn from(id: BallId) -> Self {
        Self::Ball(id)
    }
}

impl From<BodyId> for JointEnd {
    fn from(id: BodyId) -> Self {
        Self::Body(id)
    }
}

/// Describes a joint to [`World::add_joint`](crate::World::add_joint).
///
/// Points and axes are those of the world when it is added. Angles and travel are those of the first end against the second,
/// and start from zero.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct JointDef {
    pub(crate) at: [f32; 2],
    pub(crate) axis: [f32; 2],
    pub(crate) spec: JointSpec,
}

/// All of a joint's definition that does not depend on where it is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "as in `JointDef`")]
pub struct JointSpec {
    pub kind: JointKind,
    pub limits: Option<[f32; 2]>,
    /// Its speed and its greatest force.
    pub motor: Option<[f32; 2]>,
    /// Its stiffness and its damping.
    pub spring: Option<[f32; 2]>,
    pub tear_force: Option<f32>,
}

impl JointDef {
    fn new(kind: JointKind, at: [f32; 2], axis: [f32; 2]) -> Self {
        let spec = JointSpec {
            kind,
            limits: None,
            motor: None,
            spring: None,
            tear_force: None,
        };
        Self { at, axis, spec }
    }

    /// A pivot at a point.
    pub fn hinge(at: impl Into<[f32; 2]>) -> Self {
        Self::new(JointKind::Hinge, at.into(), [1.0, 0.0])
    }

    /// A rail through a point. Its axis turns with the second end.
    pub fn slider(at: impl Into<[f32; 2]>, axis: impl Into<[f32; 2]>) -> Self {
        Self::new(JointKind::Slider, at.into(), axis.into())
    }

    /// An axle at a point, on a rail. Its axis turns with the second end.
    pub fn wheel(at: impl Into<[f32; 2]>, axis: impl Into<[f32; 2]>) -> Self {
        Self::new(JointKind::Wheel, at.into(), axis.into())
    }

    /// Glue at a point.
    pub fn weld(at: impl Into<[f32; 2]>) -> Self {
        Self::new(JointKind::Weld, at.into(), [1.0, 0.0])
    }

    /// The least and greatest angle of a hinge, in radians, or travel of a slider or a wheel.
    pub fn with_limits(mut self, least: f32, greatest: f32) -> Self {
        self.spec.limits = Some([least, greatest]);
        self
    }

    /// Turns a hinge or a wheel at this speed with at most this torque, or pushes a slider with at most this force.
    /// The second end takes the recoil. With a speed of zero it is a brake.
    pub fn with_motor(mut self, speed: f32, force: f32) -> Self {
        self.spec.motor = Some([speed, force]);
        self
    }

    /// A spring and a damper that pull it back to where it began: about a hinge, or along the axis.
    pub fn with_spring(mut self, stiffness: f32, damping: f32) -> Self {
        self.spec.spring = Some([stiffness, damping]);
        self
    }

    /// It tears when its [`force`](Joint::force) is greater.
    pub fn with_tear_force(mut self, force: f32) -> Self {
        self.spec.tear_force = Some(force);
        self
    }
}

impl JointSpec {
    pub(crate) fn check(&self) -> Result<()> {
        let extras = [
            ("limits", self.limits),
            ("motor", self.motor),
            ("spring", self.spring),
        ];
        if let Some((key, _)) = extras
            .iter()
            .find(|(_, given)| given.is_some() && self.kind == JointKind::Weld)
        {
            return Err(invalid(
                key,
                "is not for a weld, which cannot move; remove it, or use a hinge or a slider",
            ));
        }
        if let Some([least, greatest]) = self.limits
            && check::scalar("limits", least)? > check::scalar("limits", greatest)?
        {
            return Err(invalid(
                "limits",
                format_args!("are out of order; write [{greatest}, {least}]"),
            ));
        }
        if let Some([speed, force]) = self.motor {
            check::scalar("speed", speed)?;
            check::at_least_zero("force", force)?;
        }
        if let Some([stiffness, damping]) = self.spring {
            check::between("stiffness", stiffness, [0.0, limits::JOINT_SPRING])?;
            check::between("damping", damping, [0.0, limits::JOINT_SPRING])?;
        }
        self.tear_force.map_or(Ok(()), |force| {
            check::positive("tear_force", force).map(drop)
        })
    }
}

/// A copy of one joint's state.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Joint {
    /// Its id.
    pub id: JointId,
    /// Its kind.
    pub kind: JointKind,
    /// What it joins.
    pub ends: [JointEnd; 2],
    /// Where it is fixed to each of them now.
    pub points: [[f32; 2]; 2],
    /// How far the first has turned against the second, in radians anticlockwise. Whole turns count.
    pub angle: f32,
    /// How far the first has gone along the axis of a slider or a wheel.
    pub travel: f32,
    /// The force that it put on the first, averaged over the last frame. That of its limits, motor and spring counts.
    pub force: [f32; 2],
    /// The same for its torque.
    pub torque: f32,
}
