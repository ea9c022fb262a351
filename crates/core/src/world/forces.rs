//! Force fields.

use super::World;
use crate::base::error::Result;
use crate::base::ids::ForceId;
use crate::model::forces::Force;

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
