//! Adds the `[[joint]]` tables, and fixes the balls that have `fixed_to`.

use jostle_core::internal::{invalid, offset_joint, scalar, with_kind};
use jostle_core::{BallId, ErrorKind, JointDef, JointEnd, Result};

use super::keys::{Maybe, register};
use super::tables::{self, JointKind};
use super::values::Reference;
use crate::simulation::Simulation;

impl Reference {
    /// The ball or the polygon that a key names.
    pub fn joint_end(&self, key: &'static str, simulation: &Simulation) -> Result<JointEnd> {
        let ball = match self {
            // A name that is not a ball's would be compared with all of theirs, for a suggestion.
            Self::Name(name) if !simulation.script.names.balls.contains_key(name) => {
                simulation.polygon_named(name).map(|balls| balls[0])
            }
            _ => self.ball(simulation),
        };
        let existing = ball.and_then(|ball| simulation.world.ball(ball));
        existing.map(|ball| ball.id.into()).map_err(|_| {
            let named = match self {
                Self::Name(name) => format!("{name:?}"),
                Self::Id(id) => format!("ball {id}"),
            };
            let complaint = format!("names {named}, and there is no such ball or polygon; give one that `name` in its table");
            with_kind(invalid(key, complaint), ErrorKind::Missing)
        })
    }
}

impl tables::Ball {
    pub fn fix(&self, ball: BallId, simulation: &mut Simulation) -> Result<()> {
        let Some(to) = &self.fixed_to else {
            return Ok(());
        };
        let to = to.joint_end("fixed_to", simulation)?;
        simulation.world.fix_ball(ball, to).map(drop)
    }
}

impl tables::Joint {
    fn definition(&self) -> Result<JointDef> {
        let joint = match (self.kind, self.axis) {
            (JointKind::Hinge, None) => JointDef::hinge(self.at),
            (JointKind::Weld, None) => JointDef::weld(self.at),
            (JointKind::Slider, Some(axis)) => JointDef::slider(self.at, axis),
            (JointKind::Wheel, axis) => {
                JointDef::wheel(self.at, axis.map_or([0.0, 1.0], Into::into))
            }
            (JointKind::Slider, None) => JointDef::slider(self.at, [0.0, 1.0]),
            (_, Some(_)) => {
                return Err(invalid("axis", "is only for sliders and wheels; remove it"));
            }
        };
        Ok(joint
            .maybe(self.limits, |joint, limits| {
                joint.with_limits(limits.0[0], limits.0[1])
            })
            .maybe(self.motor.as_ref(), |joint, motor| {
                joint.with_motor(motor.speed, motor.force)
            })
            .maybe(self.spring.as_ref(), |joint, spring| {
                joint.with_spring(spring.stiffness, spring.damping.unwrap_or(0.0))
            })
            .maybe(self.tear_force, JointDef::with_tear_force))
    }

    pub fn add(&self, simulation: &mut Simulation) -> Result<()> {
        let end = |end: &Reference| end.joint_end("ends", simulation);
        let (first, second) = match &self.ends[..] {
            [only] => (end(only)?, JointEnd::World),
            [first, second] => (end(first)?, end(second)?),
            other => {
                let complaint = format!(
                    "has {} names; give two, or one to join that to the world",
                    other.len()
                );
                return Err(invalid("ends", complaint));
            }
        };
        if let Some(speed) = self.motor.as_ref().and_then(|motor| motor.arrows) {
            scalar("arrows", speed)?;
        }
        let world = &mut simulation.world;
        let id = world.add_joint(first, second, self.definition()?)?;
        if let Some(Err(refusal)) = self.offset.map(|offset| offset_joint(world, id, offset)) {
            return world.remove_joint(id).and(Err(refusal));
        }
        register(&mut simulation.script.names.joints, &self.name, id.serial())
    }
}
