//! Force fields, and forces on all balls at once.

use glam::Vec2;

use super::World;
use crate::base::check;
use crate::base::error::Result;
use crate::base::ids::ForceId;
use crate::model::balls::{Ball, NONE};
use crate::model::forces::Force;

const ROWS_PER_TASK: usize = 4096;

impl World {
    /// Adds a field that acts until it is removed.
    pub fn add_force(&mut self, force: Force) -> Result<ForceId> {
        force.0.check()?;
        self.model
            .forces
            .fields
            .insert(self.model.forces.next_id, force.0);
        self.model.forces.next_id += 1;
        self.model.wake_all();
        Ok(ForceId(self.model.forces.next_id - 1))
    }

    /// Replaces a field, as to move it or change its strength.
    pub fn set_force(&mut self, id: ForceId, force: Force) -> Result<()> {
        force.0.check()?;
        let field = self
            .model
            .forces
            .fields
            .get_mut(&id.0)
            .ok_or_else(|| id.missing())?;
        if std::mem::replace(field, force.0) != force.0 {
            self.model.wake_all();
        }
        Ok(())
    }

    /// Calls [`apply_force`](Self::apply_force) for every ball, on the world's threads and in no particular order.
    pub fn apply_forces<F: Into<[f32; 2]>>(
        &mut self,
        force_on: impl Fn(&Ball) -> F + Sync,
    ) -> Result<()> {
        let rows = self.model.balls.row_count();
        let mut totals = vec![Vec2::ZERO; rows];
        self.with_workers(|workers| {
            workers.each_run(rows, ROWS_PER_TASK, &mut totals[..], |first, totals| {
                for (total, row) in totals
                    .iter_mut()
                    .zip(first..)
                    .filter(|&(_, row)| self.model.balls.slots[row] != NONE)
                {
                    *total = self.model.balls.columns.push(row)
                        + Vec2::from(force_on(&self.describe(row)).into());
                }
            })
        });
        for total in totals.iter().filter(|total| !total.is_finite()) {
            check::finite("force", total.x).and(check::finite("force", total.y))?;
        }
        self.model.set_pushes(totals);
        Ok(())
    }

    /// Removes a field.
    pub fn remove_force(&mut self, id: ForceId) -> Result<()> {
        self.model
            .forces
            .fields
            .remove(&id.0)
            .ok_or_else(|| id.missing())?;
        self.model.wake_all();
        Ok(())
    }
}
