use glam::Vec2;

use super::World;
use crate::ball::{Ball, BallDef};
use crate::error::{ErrorKind, Result, error, over_limit};
use crate::ids::{BallId, GroupId};
use crate::roster::Entry;
use crate::rows::{Columns, GHOST, GONE};
use crate::solver::Lists;
use crate::{check, limits};

impl World {
    /// Adds a ball. If it overlaps others it parts from them gently; if it is in a wall it is moved out.
    pub fn add_ball(&mut self, ball: BallDef) -> Result<BallId> {
        self.check_ball(&ball)?;
        if self.roster.live == limits::BALLS {
            return Err(over_limit(
                "balls",
                limits::BALLS + 1,
                limits::BALLS,
                "use fewer, larger balls",
            ));
        }
        let id = BallId(self.roster.next_id);
        let values = Columns {
            anchor: ball.position,
            velocity: if ball.pinned { [0.0; 2] } else { ball.velocity },
            radius: ball.radius,
            reach: if ball.collides { ball.radius } else { GHOST },
            inverse_mass: if ball.pinned { 0.0 } else { 1.0 / ball.mass() },
            ..Columns::default()
        };
        let slot = self.roster.add(
            Entry {
                id,
                mass: ball.mass(),
                color: ball.color,
                group: ball.group.0 as u8,
            },
            self.rows.len(),
        );
        self.rows.push(values, slot);
        self.census.add(ball.radius, ball.collides);
        self.census.pinned += usize::from(ball.pinned);
        self.solver.distrust(Lists::Edited);
        Ok(id)
    }

    pub(crate) fn check_ball(&self, ball: &BallDef) -> Result<()> {
        ball.check()?;
        self.group_number(ball.group).map(drop)
    }

    /// Removes a ball and its links.
    pub fn remove_ball(&mut self, id: BallId) -> Result<()> {
        let slot = self.roster.slot(id)?;
        let row = self.roster.row(slot);
        self.census.remove(
            self.rows.columns.radius[row],
            self.rows.columns.reach[row] != GHOST,
        );
        self.census.pinned -= usize::from(self.rows.columns.inverse_mass[row] == 0.0);
        self.links.remove_ball(slot);
        self.roster.remove(slot);
        self.rows.slot[row] = GONE;
        self.pushes.remove(&id);
        self.pin_targets.remove(&id);
        self.solver.distrust(Lists::Edited);
        Ok(())
    }

    /// How many balls there are.
    pub fn ball_count(&self) -> usize {
        self.roster.live
    }

    /// One ball.
    pub fn ball(&self, id: BallId) -> Result<Ball> {
        self.row(id).map(|row| self.ball_in_row(row))
    }

    /// Every ball, in order of id.
    pub fn balls(&self) -> impl Iterator<Item = Ball> {
        self.roster
            .live_slots()
            .map(|slot| self.ball_in_row(self.roster.row(slot)))
    }

    pub(crate) fn row(&self, id: BallId) -> Result<usize> {
        self.roster.slot(id).map(|slot| self.roster.row(slot))
    }

    #[inline]
    pub(crate) fn ball_in_row(&self, row: usize) -> Ball {
        let columns = &self.rows.columns;
        let entry = self.roster.entry(self.rows.slot[row]);
        Ball {
            id: entry.id,
            position: columns.position(row).into(),
            velocity: columns.velocity(row).into(),
            radius: columns.radius[row],
            mass: entry.mass,
            color: entry.color,
            pinned: columns.inverse_mass[row] == 0.0,
            collides: columns.reach[row] != GHOST,
            group: GroupId(entry.group.into()),
        }
    }

    /// Puts a ball somewhere else at once, as if it were born there, and leaves its velocity alone.
    pub fn set_position(&mut self, id: BallId, position: impl Into<[f32; 2]>) -> Result<()> {
        let position = check::point("position", position)?;
        let row = self.renew(self.row(id)?);
        self.rows.columns.place(row, position.into());
        self.pin_targets.remove(&id);
        Ok(())
    }

    /// Moves a ball to a row among the newborn, and returns that row.
    fn renew(&mut self, row: usize) -> usize {
        self.solver.distrust(Lists::Edited);
        if row >= self.solver.settled.max(self.solver.grid.len()) {
            return row;
        }
        let slot = std::mem::replace(&mut self.rows.slot[row], GONE);
        let new_row = self.rows.push(
            Columns {
                crowd: 0.0,
                squeeze: 0.0,
                ..self.rows.get(row)
            },
            slot,
        );
        self.roster.set_row(slot, new_row);
        new_row
    }

    /// Has the balls that pass the test treated as newborn, so that they are moved out of walls and grow into place.
    pub(crate) fn renew_where(&mut self, test: impl Fn(&Self, usize) -> bool) {
        for row in 0..self.solver.settled {
            if self.rows.slot[row] != GONE
                && self.rows.columns.inverse_mass[row] > 0.0
                && test(self, row)
            {
                self.renew(row);
            }
        }
    }

    /// Sets a ball's velocity. A pinned ball ignores it.
    pub fn set_velocity(&mut self, id: BallId, velocity: impl Into<[f32; 2]>) -> Result<()> {
        let row = self.row(id)?;
        let velocity = check::point("velocity", velocity)?;
        if self.rows.columns.inverse_mass[row] > 0.0 {
            self.rows.columns.set_velocity(row, velocity.into());
        }
        Ok(())
    }

    /// Sets a ball's red, green and blue.
    pub fn set_color(&mut self, id: BallId, color: [u8; 3]) -> Result<()> {
        self.roster
            .slot(id)
            .map(|slot| self.roster.entries[slot as usize].color = color)
    }

    /// Changes a ball's momentum at once.
    pub fn apply_impulse(&mut self, id: BallId, impulse: impl Into<[f32; 2]>) -> Result<()> {
        let row = self.row(id)?;
        let columns = &self.rows.columns;
        let velocity =
            columns.velocity(row) + Vec2::from(impulse.into()) * columns.inverse_mass[row];
        self.set_velocity(id, check::point("impulse", velocity)?)
    }

    /// Pushes a ball throughout the next frame, and only that one. Several pushes add up.
    pub fn apply_force(&mut self, id: BallId, force: impl Into<[f32; 2]>) -> Result<()> {
        self.row(id)?;
        let total = self.pushes.get(&id).copied().unwrap_or_default() + Vec2::from(force.into());
        total
            .to_array()
            .into_iter()
            .try_for_each(|part| check::between("force", part, [f32::MIN, f32::MAX]).map(drop))?;
        self.pushes.insert(id, total);
        Ok(())
    }

    /// Stops a ball and holds it where it is.
    pub fn pin(&mut self, id: BallId) -> Result<()> {
        let row = self.row(id)?;
        self.rows.columns.set_velocity(row, Vec2::ZERO);
        self.set_inverse_mass(row, 0.0);
        Ok(())
    }

    /// Releases a ball, at rest. It does nothing to a free one.
    pub fn unpin(&mut self, id: BallId) -> Result<()> {
        let row = self.row(id)?;
        self.pin_targets.remove(&id);
        self.rows.columns.clearance[row] = 0.0;
        self.set_inverse_mass(row, 1.0 / self.roster.entry(self.rows.slot[row]).mass);
        Ok(())
    }

    fn set_inverse_mass(&mut self, row: usize, inverse_mass: f32) {
        let before = std::mem::replace(&mut self.rows.columns.inverse_mass[row], inverse_mass);
        if before != inverse_mass {
            self.census.pinned = if inverse_mass == 0.0 {
                self.census.pinned + 1
            } else {
                self.census.pinned - 1
            };
            self.edit_links();
        }
    }

    /// Glides a pinned ball to `target` during the next frame, pushing balls and pulling links on its way.
    /// Walls do not stop it.
    pub fn move_pin(&mut self, id: BallId, target: impl Into<[f32; 2]>) -> Result<()> {
        let row = self.row(id)?;
        let target = check::point("target", target)?;
        if self.rows.columns.inverse_mass[row] > 0.0 {
            return Err(error(
                ErrorKind::Invalid,
                format!("{id} is not pinned; pin it first, or use `set_position`"),
            ));
        }
        self.pin_targets.insert(id, target.into());
        Ok(())
    }
}
