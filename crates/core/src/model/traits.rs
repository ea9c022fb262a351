//! Gives each ball the optional columns that its group calls for.

use super::Model;
use super::balls::{BallDef, Balls, NONE};
use super::edits::Edit;
use super::liquid::REACH;
use crate::base::ids::BallId;

/// A push along a uniform disc's surface speeds that up this many times as much as it does the centre.
pub(crate) const DISC: f32 = 2.0;

impl Model {
    pub fn add_ball(&mut self, ball: &BallDef) -> BallId {
        let id = self.balls.add(ball);
        let row = self.balls.row_count() - 1;
        self.follow_group(row);
        if self.balls.columns.turns(row) {
            self.balls.columns.angle[row] = ball.angle;
            self.balls.columns.spin[row] = ball.spin;
        }
        id
    }

    /// Call it once a ball's group or mass has changed.
    pub fn follow_group(&mut self, row: usize) {
        self.follow_friction(row);
        self.follow_turning(row);
        self.follow_liquid(row);
    }

    fn follow_friction(&mut self, row: usize) {
        let material = self.material(row);
        let friction = material.mixed(material).friction;
        let columns = &mut self.balls.columns;
        if friction > 0.0 || !columns.friction.is_empty() {
            columns.friction.resize(columns.radius.len());
            columns.friction[row] = friction;
        }
    }

    fn follow_liquid(&mut self, row: usize) {
        let liquid = self
            .groups
            .liquid(self.group(row))
            .filter(|_| self.balls.columns.collides(row));
        let Balls { columns, sizes, .. } = &mut self.balls;
        if columns.reach.is_empty() {
            if liquid.is_none() {
                return;
            }
            let len = columns.len();
            for column in [
                &mut columns.reach,
                &mut columns.viscosity,
                &mut columns.surface_tension,
            ] {
                column.resize(len);
            }
            columns.reach.copy_from_slice(&columns.radius);
        }
        sizes.count(&columns.get(row), -1);
        columns.reach[row] = columns.radius[row] * if liquid.is_some() { REACH } else { 1.0 };
        columns.viscosity[row] = liquid.unwrap_or_default().viscosity;
        columns.surface_tension[row] = liquid.unwrap_or_default().surface_tension;
        sizes.count(&columns.get(row), 1);
    }

    fn follow_turning(&mut self, row: usize) {
        let details = *self.balls.details(row);
        let group = self.group(row);
        let columns = &mut self.balls.columns;
        let len = columns.len();
        let has_joint = self.joints.holds(details.id.into()) && self.groups.liquid(group).is_none();
        if self.groups.turns(group) || has_joint {
            columns.angle.resize(len);
            columns.spin.resize(len);
            columns.turn_weight.resize(len);
            columns.turn_weight[row] = DISC / details.mass;
        } else if columns.turns(row) {
            columns.angle[row] = 0.0;
            columns.spin[row] = 0.0;
            columns.turn_weight[row] = 0.0;
            self.forces.motors.remove(&details.id);
            self.forces.torques.remove(&details.id);
        }
    }

    /// Call it once the groups have changed.
    pub fn follow_groups(&mut self) {
        self.balls.columns.friction.resize(0);
        for row in 0..self.balls.row_count() {
            if self.balls.slots[row] != NONE {
                self.follow_group(row);
            }
        }
        if !self.groups.any_turns() && self.joints.is_empty() {
            let columns = &mut self.balls.columns;
            [columns.angle, columns.spin, columns.turn_weight] = Default::default();
        }
        self.edits.record(Edit::Pairs);
        self.wake_all();
    }
}
