//! Changes what a ball is like while it lives.

use super::World;
use crate::base::error::Result;
use crate::base::ids::{BallId, GroupId};
use crate::base::{check, limits};
use crate::model::edits::Edit;
use crate::physics::recovery::RECOVERY_FRAMES;

impl World {
    /// Has a ball born again once `change` has been made to its new row.
    pub(super) fn reshape(&mut self, row: usize, change: impl FnOnce(&mut Self, usize)) {
        let row = self.model.make_newborn(row);
        self.model
            .balls
            .sizes
            .count(&self.model.balls.columns.get(row), -1);
        change(self, row);
        let balls = &mut self.model.balls;
        if let Some(reach) = balls.columns.reach.get_mut(row) {
            *reach = balls.columns.radius[row];
        }
        balls.sizes.count(&balls.columns.get(row), 1);
        if self.model.links.may_hold(balls.slots[row]) {
            self.model.edits.record(Edit::Links);
        }
        self.model.follow_group(row);
    }

    /// Sets a ball's radius, and leaves its mass alone. If it has no room for that it grows into place, as at birth.
    pub fn set_radius(&mut self, id: BallId, radius: f32) -> Result<()> {
        let row = self.model.balls.row(id)?;
        check::between("radius", radius, limits::RADIUS)?;
        if self.model.balls.columns.is_drop(row) {
            self.check_drop_radii(self.model.group(row), [radius; 2])?;
        }
        self.reshape(row, |world, row| {
            let columns = &mut world.model.balls.columns;
            columns.radius[row] = radius;
            if columns.collides(row) {
                columns.contact_radius[row] = radius;
            }
        });
        Ok(())
    }

    /// Sets a ball's mass, and leaves its velocity alone.
    pub fn set_mass(&mut self, id: BallId, mass: f32) -> Result<()> {
        let row = self.model.balls.row(id)?;
        check::between("mass", mass, limits::MASS)?;
        self.reshape(row, |world, row| {
            world.model.set_mass(world.model.balls.slots[row], mass);
            let balls = &mut world.model.balls;
            balls.set_pinned(row, balls.is_pinned(row));
        });
        Ok(())
    }

    /// Moves a ball to another group. It parts gently from whatever it was passing through. A polygon is in the group of its
    /// first corner.
    pub fn set_group(&mut self, id: BallId, group: GroupId) -> Result<()> {
        let row = self.model.balls.row(id)?;
        let group = self.group_number(group)?;
        if self.model.balls.columns.collides(row) {
            self.check_drop_radii(group, [self.model.balls.columns.radius[row]; 2])?;
        }
        self.reshape(row, |world, row| {
            let balls = &mut world.model.balls;
            balls.directory.groups[balls.slots[row] as usize] = group;
        });
        let slot = self.model.balls.directory.slot(id)?;
        if let Some(index) = self.model.bodies.of_slot(slot) {
            self.disturb_body(index);
            let body = &mut self.model.bodies.list[index];
            body.group = self.model.balls.directory.group(body.marks[0].slot);
        }
        Ok(())
    }

    /// Sets whether a ball touches other balls, bodies and solid links. A polygon does while any of its corners is set to.
    pub fn set_collides(&mut self, id: BallId, collides: bool) -> Result<()> {
        let row = self.model.balls.row(id)?;
        let radius = self.model.balls.columns.radius[row];
        if collides {
            self.check_drop_radii(self.model.group(row), [radius; 2])?;
        }
        let slot = self.model.balls.slots[row];
        let Some(index) = self.model.bodies.of_slot(slot) else {
            self.set_contact_radius(slot, collides);
            return Ok(());
        };
        self.disturb_body(index);
        self.model.bodies.change_marks(index, |marks| {
            marks
                .iter_mut()
                .filter(|mark| mark.slot == slot)
                .for_each(|mark| mark.collides = collides)
        });
        if self
            .model
            .bodies
            .mark(slot)
            .is_some_and(|(_, mark)| mark.is_added)
        {
            self.set_contact_radius(slot, collides);
        }
        let body = &mut self.model.bodies.list[index];
        body.collides = body.corner_marks().iter().any(|mark| mark.collides);
        Ok(())
    }

    /// Sets a ball's [`tag`](crate::Ball::tag).
    pub fn set_tag(&mut self, id: BallId, tag: u64) -> Result<()> {
        let directory = &mut self.model.balls.directory;
        directory.slot(id).map(|slot| directory.set_tag(slot, tag))
    }

    /// The seconds in which a ball that has no room grows by its radius. It is 60 frames unless it has been set.
    pub fn growth_time(&self) -> f32 {
        self.model
            .settings
            .growth_time
            .unwrap_or(RECOVERY_FRAMES / self.frame_rate())
    }

    /// Sets that time. A ball that grows quickly throws its neighbours aside.
    pub fn set_growth_time(&mut self, seconds: f32) -> Result<()> {
        self.model.settings.growth_time = Some(check::between(
            "growth_time",
            seconds,
            [1.0 / limits::MAGNITUDE, limits::MAGNITUDE],
        )?);
        Ok(())
    }
}
