//! Balls that turn, and motors.

use super::World;
use crate::base::check;
use crate::base::error::{Error, Result, invalid};
use crate::base::ids::BallId;
use crate::model::edits::Edit;
use crate::model::forces::Motor;

pub(super) fn cannot_turn(key: &'static str) -> Error {
    invalid(
        key,
        "is only for a ball that turns; set `spins` for the world or for its group",
    )
}

impl World {
    /// Whether balls turn, unless their group says otherwise.
    pub fn spins(&self) -> bool {
        self.model.groups.spins
    }

    /// Makes balls turn as uniform discs, unless their group says otherwise. At first they only slide.
    /// A ball that stops being able to turn loses its spin, its angle and its motor.
    pub fn set_spins(&mut self, spins: bool) {
        if std::mem::replace(&mut self.model.groups.spins, spins) != spins {
            self.model.follow_groups();
        }
    }

    /// The rolling friction of whatever has none of its own.
    pub fn rolling_friction(&self) -> f32 {
        self.model.groups.world.rolling_friction
    }

    /// Sets the most torque that a contact resists rolling with, as a share of radius × load.
    pub fn set_rolling_friction(&mut self, share: f32) -> Result<()> {
        self.model.groups.world.rolling_friction = check::rolling_friction(share)?;
        self.model.edits.record(Edit::Pairs);
        self.model.wake_all();
        Ok(())
    }

    /// The row of a ball that turns, once it has been woken.
    fn wake_turning(&mut self, id: BallId, key: &'static str) -> Result<usize> {
        let row = self.model.balls.row(id)?;
        if !self.model.balls.columns.turns(row) {
            return Err(cannot_turn(key));
        }
        self.model.wake(row);
        Ok(row)
    }

    /// Sets how fast a ball turns, in radians per second anticlockwise. A pinned ball turns too.
    pub fn set_spin(&mut self, id: BallId, spin: f32) -> Result<()> {
        check::scalar("spin", spin)?;
        let row = self.wake_turning(id, "spin")?;
        self.model.balls.columns.spin[row] = spin;
        match self.model.bodies.mark(self.model.balls.slots[row]) {
            Some((body, mark)) if mark.is_added && body.turns => {
                self.set_body_velocity(body.id, body.velocity, spin)?
            }
            _ => {}
        }
        Ok(())
    }

    /// Sets how far a ball has turned, in radians anticlockwise.
    pub fn set_angle(&mut self, id: BallId, angle: f32) -> Result<()> {
        check::scalar("angle", angle)?;
        let row = self.wake_turning(id, "angle")?;
        self.model.balls.columns.angle[row] = angle;
        Ok(())
    }

    /// Turns a ball anticlockwise throughout the next frame, and only that one. Several torques add up.
    pub fn apply_torque(&mut self, id: BallId, torque: f32) -> Result<()> {
        let total = self.model.forces.torques.get(&id).unwrap_or(&0.0) + torque;
        check::finite("torque", total)?;
        self.wake_turning(id, "torque")?;
        self.model.forces.torques.insert(id, total);
        Ok(())
    }

    /// Drives a ball towards a spin, with at most this torque. With a spin of zero it is a brake, and with a torque of zero
    /// it is off. Nothing takes the motor's recoil.
    pub fn set_motor(&mut self, id: BallId, spin: f32, torque: f32) -> Result<()> {
        check::scalar("spin", spin)?;
        check::at_least_zero("torque", torque)?;
        self.wake_turning(id, "motor")?;
        if torque > 0.0 {
            self.model.forces.motors.insert(id, Motor { spin, torque });
        } else {
            self.model.forces.motors.remove(&id);
        }
        Ok(())
    }
}
