use glam::Vec2;

use super::World;
use super::spin::cannot_turn;
use crate::base::error::{ErrorKind, Result, error, invalid, over_limit};
use crate::base::ids::BallId;
use crate::base::{check, limits};
use crate::model::Model;
use crate::model::balls::{Ball, BallDef, NONE};
use crate::notes::Notes;

impl World {
    /// Adds a ball. If it overlaps others it parts from them gently; if it is in a wall it is moved out.
    pub fn add_ball(&mut self, ball: BallDef) -> Result<BallId> {
        self.check_ball(&ball)?;
        if self.model.balls.directory.live == limits::BALLS {
            return Err(over_limit(
                "balls",
                limits::BALLS + 1,
                limits::BALLS,
                "use fewer, larger balls",
            ));
        }
        Ok(self.model.add_ball(&ball))
    }

    pub(crate) fn check_ball(&self, ball: &BallDef) -> Result<()> {
        ball.check()?;
        let group = self.group_number(ball.group)?;
        for (key, value) in [("spin", ball.spin), ("angle", ball.angle)] {
            if value != 0.0 && !self.model.groups.turns(group) {
                return Err(cannot_turn(key));
            }
        }
        if ball.collides {
            self.check_drop_radii(group, [ball.radius; 2])?;
        }
        Ok(())
    }

    /// Whether balls of the group, with radii in this range, could join the drops that there are.
    pub(super) fn check_drop_radii(&self, group: u8, [least, most]: [f32; 2]) -> Result<()> {
        let [smallest, largest] = self.model.balls.sizes.drop_radii().unwrap_or([least, most]);
        let [smallest, largest] = [smallest.min(least), largest.max(most)];
        if self.model.groups.liquid(group).is_some() && largest > limits::DROP_RATIO * smallest {
            let limit = limits::DROP_RATIO;
            return Err(invalid(
                "radius",
                format_args!(
                    "would give drops from {smallest} to {largest}, which are too unlike to mix; keep all within the limit of {limit} times the smallest"
                ),
            ));
        }
        Ok(())
    }

    /// Removes a ball, with its links and joints. A polygon that loses one of its own comes apart into loose balls and rods.
    pub fn remove_ball(&mut self, id: BallId) -> Result<()> {
        let slot = self.model.balls.directory.slot(id)?;
        self.unfix(slot);
        self.model.remove_joints_of(id.into());
        let model = &mut self.model;
        let links: Vec<usize> = model.links.of(slot).map(|(index, _)| index).collect();
        for index in links {
            model.remove_link(index);
        }
        model.burst_rings(|ring| ring.slots.contains(&slot));
        model.note_leaving(model.balls.directory.row(slot));
        model.edits.record_row(model.balls.directory.row(slot));
        model.balls.remove(slot);
        model.walls.forget_ball(id);
        model.forces.pushes.remove(&id);
        model.forces.carried.remove(&id);
        model.forces.torques.remove(&id);
        model.forces.motors.remove(&id);
        model.forces.pin_targets.remove(&id);
        Ok(())
    }

    /// How many balls there are.
    pub fn ball_count(&self) -> usize {
        self.model.balls.directory.live
    }

    /// One ball.
    pub fn ball(&self, id: BallId) -> Result<Ball> {
        self.model.balls.row(id).map(|row| self.describe(row))
    }

    #[inline]
    pub(super) fn describe(&self, row: usize) -> Ball {
        let stiffness = self.solver.control.rates(self.frame_rate());
        let pressure =
            stiffness.pressure_per_mass(&self.model.balls.columns, &self.solver.notes, row);
        self.model.describe(row, pressure)
    }

    /// Every ball, in order of id.
    pub fn balls(&self) -> impl Iterator<Item = Ball> {
        self.model
            .balls
            .directory
            .live_slots()
            .map(|slot| self.describe(self.model.balls.directory.row(slot)))
    }

    /// Puts a ball somewhere else at once, as if it were born there, and leaves its velocity alone.
    pub fn set_position(&mut self, id: BallId, position: impl Into<[f32; 2]>) -> Result<()> {
        let position = check::point("position", position)?;
        let slot = self.model.balls.directory.slot(id)?;
        if let Some(body) = self.model.bodies.of_slot(slot) {
            self.disturb_body(body);
        }
        let row = self
            .model
            .make_newborn(self.model.balls.directory.row(slot));
        self.model.balls.columns.place(row, position.into());
        self.model.fit_pose(slot);
        self.model.forces.pin_targets.remove(&id);
        Ok(())
    }

    /// Has the free balls that pass the test treated as newborn, so that they are moved out of walls and grow into place.
    pub(super) fn make_newborn_where(&mut self, test: impl Fn(&Model, usize) -> bool) {
        let model = &mut self.model;
        for row in 0..model.balls.row_count() {
            if model.balls.slots[row] != NONE && !model.balls.is_pinned(row) && test(model, row) {
                model.make_newborn(row);
            }
        }
    }

    /// Sets a ball's velocity. A pinned ball ignores it.
    pub fn set_velocity(&mut self, id: BallId, velocity: impl Into<[f32; 2]>) -> Result<()> {
        let row = self.model.balls.row(id)?;
        let velocity = check::point("velocity", velocity)?;
        if self.model.balls.columns.inverse_mass[row] > 0.0 {
            self.replace_velocity(row, velocity.into());
        }
        Ok(())
    }

    fn replace_velocity(&mut self, row: usize, velocity: Vec2) {
        self.model.balls.columns.set_velocity(row, velocity);
        let notes = &mut self.solver.notes;
        notes.follow_rows(&mut self.model.balls);
        let values = Notes {
            surplus_x: 0.0,
            surplus_y: 0.0,
            ..notes.get(row)
        };
        notes.set(row, values);
        self.model.fit_velocity(self.model.balls.slots[row]);
        self.model.wake(row);
    }

    /// Sets a ball's red, green and blue.
    pub fn set_color(&mut self, id: BallId, color: [u8; 3]) -> Result<()> {
        self.model
            .balls
            .directory
            .slot(id)
            .map(|slot| self.model.balls.directory.details[slot as usize].color = color)
    }

    /// Changes a ball's momentum at once.
    pub fn apply_impulse(&mut self, id: BallId, impulse: impl Into<[f32; 2]>) -> Result<()> {
        let row = self.model.balls.row(id)?;
        let impulse = Vec2::from(impulse.into());
        if let Some(outcome) = self.strike_mark(self.model.balls.slots[row], impulse) {
            return outcome;
        }
        let notes = &mut self.solver.notes;
        notes.follow_rows(&mut self.model.balls);
        let columns = &self.model.balls.columns;
        let velocity =
            columns.velocity(row) + notes.surplus(row) + impulse * columns.inverse_mass[row];
        self.set_velocity(id, check::point("impulse", velocity)?)
    }

    /// Pushes a ball throughout the next frame, and only that one. Several pushes add up.
    pub fn apply_force(&mut self, id: BallId, force: impl Into<[f32; 2]>) -> Result<()> {
        let row = self.model.balls.row(id)?;
        let total = self
            .model
            .forces
            .pushes
            .get(&id)
            .copied()
            .unwrap_or_default()
            + Vec2::from(force.into());
        total
            .to_array()
            .into_iter()
            .try_for_each(|part| check::between("force", part, [f32::MIN, f32::MAX]).map(drop))?;
        self.model.forces.pushes.insert(id, total);
        self.model.wake(row);
        Ok(())
    }

    /// Stops a ball and holds it where it is.
    pub fn pin(&mut self, id: BallId) -> Result<()> {
        let row = self.model.balls.row(id)?;
        self.replace_velocity(row, Vec2::ZERO);
        self.set_pinned(row, true);
        Ok(())
    }

    /// Releases a ball, at rest. It does nothing to a free one.
    pub fn unpin(&mut self, id: BallId) -> Result<()> {
        let row = self.model.balls.row(id)?;
        self.model.forces.pin_targets.remove(&id);
        self.model.forces.carried.remove(&id);
        self.set_pinned(row, false);
        Ok(())
    }

    /// Releases a pinned ball with the velocity at which [`move_pin`](Self::move_pin) carried it in the last frame.
    pub fn throw_pin(&mut self, id: BallId) -> Result<()> {
        let velocity = self.model.forces.carried.remove(&id);
        self.unpin(id)?;
        if let Some(velocity) = velocity {
            self.replace_velocity(self.model.balls.row(id)?, velocity);
        }
        Ok(())
    }

    fn set_pinned(&mut self, row: usize, pinned: bool) {
        if self.model.balls.is_pinned(row) != pinned {
            let row = self.model.make_newborn(row);
            self.model.balls.set_pinned(row, pinned);
        }
    }

    /// Glides a pinned ball to `target` during the next frame, pushing balls and pulling links on its way.
    /// Walls do not stop it.
    pub fn move_pin(&mut self, id: BallId, target: impl Into<[f32; 2]>) -> Result<()> {
        let row = self.model.balls.row(id)?;
        let target = check::point("target", target)?;
        if self.model.balls.columns.inverse_mass[row] > 0.0 {
            return Err(error(
                ErrorKind::Invalid,
                format!("{id} is not pinned; pin it first, or use `set_position`"),
            ));
        }
        self.model.forces.pin_targets.insert(id, target.into());
        self.model.wake(row);
        Ok(())
    }
}
