//! The balls. Each has a *row* in the columns, which changes with every sort, and a *slot* in the directory.

mod columns;
mod definition;
mod directory;
mod sizes;

use glam::DVec2;

pub(crate) use columns::{COLUMN_COUNT, Column, Columns, NO_CONTACTS, NONE};
pub use definition::{Ball, BallDef};
pub(crate) use directory::{Details, Directory};
pub(crate) use sizes::SizeHistogram;

use crate::base::error::Result;
use crate::base::ids::{BallId, GroupId};

#[derive(Clone, Debug, Default)]
pub(crate) struct Balls {
    pub columns: Columns<Column>,
    /// For each row, the slot of its ball.
    pub slots: Vec<u32>,
    pub directory: Directory,
    pub sizes: SizeHistogram,
    pub pinned: usize,
    /// The rows that the grid has filed. Balls added since the last sort come after them.
    pub sorted_rows: usize,
    /// Rows from this one on hold newborn balls, for which room has yet to be made.
    pub first_newborn: usize,
}

impl Balls {
    pub fn row_count(&self) -> usize {
        self.slots.len()
    }

    pub fn add(&mut self, ball: &BallDef) -> BallId {
        let id = BallId(self.directory.next_id);
        let details = Details {
            id,
            mass: ball.mass(),
            color: ball.color,
            group: ball.group.0 as u8,
        };
        let slot = self.directory.add(details, self.row_count());
        self.slots.push(slot);
        self.columns.push(Columns {
            anchor: ball.position,
            velocity: if ball.pinned { [0.0; 2] } else { ball.velocity },
            radius: ball.radius,
            contact_radius: if ball.collides {
                ball.radius
            } else {
                NO_CONTACTS
            },
            inverse_mass: if ball.pinned { 0.0 } else { 1.0 / ball.mass() },
            ..Columns::default()
        });
        *self.sizes.count_mut(ball.radius, ball.collides) += 1;
        self.pinned += usize::from(ball.pinned);
        id
    }

    /// Its row stays, empty, until the next sort.
    pub fn remove(&mut self, slot: u32) {
        let row = self.directory.row(slot);
        let ball = self.describe(row);
        *self.sizes.count_mut(ball.radius, ball.collides) -= 1;
        self.pinned -= usize::from(ball.pinned);
        self.directory.remove(slot);
        self.slots[row] = NONE;
    }

    /// Gives the ball in a slot a new last row.
    pub fn push_row(&mut self, slot: u32, values: Columns<f32>) {
        self.directory.set_row(slot, self.row_count());
        self.slots.push(slot);
        self.columns.push(values);
    }

    /// Moves a ball to a row among the newborn, and returns that row.
    pub fn make_newborn(&mut self, row: usize) -> usize {
        if row >= self.first_newborn.max(self.sorted_rows) {
            return row;
        }
        let slot = std::mem::replace(&mut self.slots[row], NONE);
        self.push_row(
            slot,
            Columns {
                contact_count: 0.0,
                overlap_sum: 0.0,
                ..self.columns.get(row)
            },
        );
        self.row_count() - 1
    }

    pub fn is_pinned(&self, row: usize) -> bool {
        self.columns.inverse_mass[row] == 0.0
    }

    pub fn set_pinned(&mut self, row: usize, pinned: bool) {
        self.pinned -= usize::from(self.is_pinned(row));
        self.pinned += usize::from(pinned);
        self.columns.inverse_mass[row] = if pinned {
            0.0
        } else {
            1.0 / self.details(row).mass
        };
    }

    pub fn row(&self, id: BallId) -> Result<usize> {
        self.directory.slot(id).map(|slot| self.directory.row(slot))
    }

    #[inline]
    pub fn details(&self, row: usize) -> &Details {
        self.directory.details(self.slots[row])
    }

    pub fn position_of_slot(&self, slot: u32) -> DVec2 {
        self.columns.exact_position(self.directory.row(slot))
    }

    #[inline]
    pub fn describe(&self, row: usize) -> Ball {
        let details = self.details(row);
        Ball {
            id: details.id,
            position: self.columns.position(row).into(),
            velocity: self.columns.velocity(row).into(),
            radius: self.columns.radius[row],
            mass: details.mass,
            color: details.color,
            pinned: self.is_pinned(row),
            collides: self.columns.contact_radius[row] != NO_CONTACTS,
            group: GroupId(details.group.into()),
        }
    }
}
