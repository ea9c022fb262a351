//! What applies to the whole world.

use super::World;
use crate::base::error::{Result, invalid, over_limit};
use crate::base::{check, limits};
use crate::model::Model;
use crate::model::edits::Edit;
use crate::model::settings::{Broadphase, Clock, Container, Substeps};

impl World {
    /// The acceleration of every free ball.
    pub fn gravity(&self) -> [f32; 2] {
        self.model.settings.gravity
    }

    /// Sets the acceleration of every free ball.
    pub fn set_gravity(&mut self, gravity: impl Into<[f32; 2]>) -> Result<()> {
        let gravity = check::point("gravity", gravity)?;
        if std::mem::replace(&mut self.model.settings.gravity, gravity) != gravity {
            self.model.wake_all();
        }
        Ok(())
    }

    /// The drag per second.
    pub fn drag(&self) -> f32 {
        self.model.settings.drag
    }

    /// Makes speed decay as `exp(−drag × time)`.
    pub fn set_drag(&mut self, drag: f32) -> Result<()> {
        check::at_least_zero("drag", drag).map(|drag| self.model.settings.drag = drag)
    }

    /// Frames per simulated second.
    pub fn frame_rate(&self) -> f32 {
        self.model.settings.frame_rate
    }

    /// Sets the frames per simulated second.
    pub fn set_frame_rate(&mut self, frame_rate: f32) -> Result<()> {
        check::between("frame_rate", frame_rate, limits::FRAME_RATE)?;
        self.model.clock = Clock {
            rate_frame: self.model.clock.frame,
            rate_time: self.time(),
            ..self.model.clock
        };
        self.model.settings.frame_rate = frame_rate;
        Ok(())
    }

    /// How the number of substeps is chosen.
    pub fn substeps(&self) -> Substeps {
        self.model
            .settings
            .substeps
            .map_or(Substeps::Auto, Substeps::Fixed)
    }

    /// Sets how the number of substeps is chosen.
    pub fn set_substeps(&mut self, substeps: Substeps) -> Result<()> {
        self.model.settings.substeps = match substeps {
            Substeps::Auto => None,
            Substeps::Fixed(0) => {
                return Err(invalid("substeps", "must be at least 1, or \"auto\""));
            }
            Substeps::Fixed(count) if count > limits::SUBSTEPS => {
                return Err(over_limit(
                    "substeps",
                    count,
                    limits::SUBSTEPS,
                    "raise `frame_rate` instead",
                ));
            }
            Substeps::Fixed(count) => Some(count),
        };
        Ok(())
    }

    /// How many substeps the last frame took.
    pub fn substeps_used(&self) -> u32 {
        self.solver.control.substeps
    }

    /// Whether the last frame needed more than [`limits::AUTO_SUBSTEPS`], and so was softer than it should be.
    pub fn substeps_capped(&self) -> bool {
        self.solver.control.capped
    }

    /// Whether balls that have come to rest may sleep.
    pub fn sleep(&self) -> bool {
        self.model.settings.sleep
    }

    /// Lets balls that have come to rest sleep, which they do by default. They then cost next to nothing, and wake when
    /// anything disturbs them.
    pub fn set_sleep(&mut self, sleep: bool) {
        if std::mem::replace(&mut self.model.settings.sleep, sleep) != sleep {
            self.model.wake_all();
        }
    }

    /// The Coulomb coefficient of whatever has none of its own.
    pub fn friction(&self) -> f32 {
        self.model.groups.world.friction
    }

    /// Sets the Coulomb coefficient of whatever has none of its own.
    pub fn set_friction(&mut self, friction: f32) -> Result<()> {
        check::material(Some(friction), None)?;
        self.model.groups.world.friction = friction;
        self.model.follow_groups();
        Ok(())
    }

    /// The restitution of whatever has none of its own.
    pub fn restitution(&self) -> f32 {
        self.model.groups.world.restitution
    }

    /// Sets the ratio of the speeds after and before a bounce, for whatever has none of its own.
    pub fn set_restitution(&mut self, restitution: f32) -> Result<()> {
        check::material(None, Some(restitution))?;
        self.model.groups.world.restitution = restitution;
        self.model.edits.record(Edit::Pairs);
        Ok(())
    }

    /// The wall around the world, if it has one.
    pub fn container(&self) -> Option<Container> {
        self.model.walls.container
    }

    /// Sets or removes the wall around the world. Free balls outside it come in with the next step.
    pub fn set_container(&mut self, container: impl Into<Option<Container>>) -> Result<()> {
        let container = container.into();
        container.as_ref().map_or(Ok(()), Container::check)?;
        self.model.walls.container = container;
        self.model.wake_all();
        let outside = |model: &Model, row: usize| {
            let position = model.balls.columns.exact_position(row);
            let radius = f64::from(model.balls.columns.radius[row]);
            model.walls.contained(position, 0.9 * radius) != position
        };
        self.make_newborn_where(outside);
        Ok(())
    }

    /// The least closing speed of an impact that is reported.
    pub fn impact_threshold(&self) -> Option<f32> {
        self.model.settings.impact_threshold
    }

    /// Reports impacts at this closing speed or more as [`events`](Self::events). `None`, the default, reports none.
    pub fn set_impact_threshold(&mut self, speed: impl Into<Option<f32>>) -> Result<()> {
        self.model.settings.impact_threshold = speed
            .into()
            .map(|speed| check::at_least_zero("speed", speed))
            .transpose()?;
        Ok(())
    }

    /// How contacts are found.
    pub fn broadphase(&self) -> Broadphase {
        self.model.settings.broadphase
    }

    /// Sets how contacts are found.
    pub fn set_broadphase(&mut self, broadphase: Broadphase) {
        if std::mem::replace(&mut self.model.settings.broadphase, broadphase) != broadphase {
            self.model.edits.record(Edit::Pairs);
        }
    }
}
