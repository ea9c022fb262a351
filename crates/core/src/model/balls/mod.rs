//! The balls. Each has a *row* in the columns, which changes with every sort, and a *slot* in the directory.

mod columns;
mod definition;
mod directory;
pub(crate) mod flags;
mod sizes;

use std::ops::Range;

use glam::DVec2;

pub(crate) use columns::{Columns, GONE, NO_CONTACTS, NONE};
pub use definition::{Ball, BallDef};
pub(crate) use directory::{Details, Directory};
use flags::NEWBORN;
pub(crate) use sizes::SizeHistogram;

use crate::base::error::Result;
use crate::base::ids::{BallId, GroupId};
use crate::base::wide::BLOCK;

#[derive(Clone, Debug, Default)]
pub(crate) struct Balls {
    pub columns: Columns,
    /// For each row, the slot of its ball.
    pub slots: Vec<u32>,
    pub directory: Directory,
    pub sizes: SizeHistogram,
    pub pinned: usize,
    /// The rows whose balls have gone, or moved to another row, since the last sort.
    pub vacated: usize,
    /// Those that the solver has yet to learn of, in order, each with its ball's new row or [`NONE`].
    pub moves: Vec<[u32; 2]>,
    /// The rows that the grid has filed. Balls added since the last sort come after them.
    pub sorted_rows: usize,
    /// Whether some ball is [`NEWBORN`].
    pub any_newborn: bool,
}

/// Puts an anchor this far ahead of its ball, which stays where it is.
#[inline(always)]
pub(crate) fn move_anchor(anchor: &mut f32, offset: &mut f32, ahead: f32) {
    let moved = *anchor + (*offset + ahead);
    *offset += *anchor - moved;
    *anchor = moved;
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
        };
        let group = ball.group.0 as u8;
        let slot = self.directory.add(details, group, self.row_count());
        self.directory.set_tag(slot, ball.tag);
        let values = Columns {
            anchor: ball.position,
            velocity: if ball.pinned { [0.0; 2] } else { ball.velocity },
            radius: ball.radius,
            contact_radius: if ball.collides {
                ball.radius
            } else {
                NO_CONTACTS
            },
            inverse_mass: if ball.pinned { 0.0 } else { 1.0 / ball.mass() },
            flags: flags::to_float(NEWBORN),
            ..Columns::default()
        };
        self.sizes.count(&values, 1);
        self.push_row(slot, values);
        self.any_newborn = true;
        self.pinned += usize::from(ball.pinned);
        id
    }

    /// Its row stays, empty, until the next sort.
    pub fn remove(&mut self, slot: u32) {
        let row = self.directory.row(slot);
        self.sizes.count(&self.columns.get(row), -1);
        self.pinned -= usize::from(self.is_pinned(row));
        self.directory.remove(slot);
        self.vacate(row, NONE);
    }

    /// The row keeps its anchor, radius and reach, so that the same lists can be made again from a snapshot.
    fn vacate(&mut self, row: usize, new_row: u32) {
        let Columns {
            anchor,
            radius,
            reach,
            contact_radius,
            ..
        } = self.columns.get(row);
        let contact_radius = contact_radius.min(GONE);
        self.columns.set(
            row,
            Columns {
                anchor,
                radius,
                reach,
                contact_radius,
                ..Columns::default()
            },
        );
        self.slots[row] = NONE;
        self.vacated += 1;
        self.moves.push([row as u32, new_row]);
    }

    /// Adds a last row, for the ball in a slot or for [`NONE`].
    pub fn push_row(&mut self, slot: u32, values: Columns<f32>) {
        let row = self.row_count();
        if slot != NONE {
            self.directory.set_row(slot, row);
        }
        self.slots.push(slot);
        self.columns.push_row(values);
    }

    /// Moves a ball to a new last row, where the grid has not filed it and no list names it.
    pub fn unfile(&mut self, row: usize) {
        let slot = self.slots[row];
        let mut values = self.columns.get(row);
        for (anchor, offset) in values.anchor.iter_mut().zip(&mut values.offset) {
            move_anchor(anchor, offset, 0.0);
        }
        self.vacate(row, self.row_count() as u32);
        self.push_row(slot, values);
    }

    /// Adds empty rows up to a whole block.
    pub fn pad(&mut self) {
        let len = self.row_count().next_multiple_of(BLOCK);
        self.slots.resize(len, NONE);
        self.columns.resize(len);
    }

    /// Takes them away again.
    pub fn trim(&mut self) {
        let unfiled = &self.columns.radius[self.sorted_rows..];
        let len = self.sorted_rows + unfiled.partition_point(|&radius| radius > 0.0);
        self.slots.truncate(len);
        self.columns.resize(len);
    }

    /// Makes a ball [`NEWBORN`], in a row that the grid has not filed. Returns that row.
    pub fn make_newborn(&mut self, mut row: usize) -> usize {
        if row < self.sorted_rows {
            self.unfile(row);
            row = self.row_count() - 1;
        }
        self.columns.set_flags(row, NEWBORN);
        self.any_newborn = true;
        row
    }

    /// The rows that the grid has not filed.
    pub fn unfiled(&self) -> Range<usize> {
        self.sorted_rows..self.row_count()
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
    pub fn describe(&self, row: usize, pressure_per_mass: f32) -> Ball {
        let details = self.details(row);
        let collides = self.columns.contact_radius[row] != NO_CONTACTS;
        Ball {
            id: details.id,
            position: self.columns.position(row).into(),
            velocity: self.columns.velocity(row).into(),
            radius: self.columns.radius[row],
            mass: details.mass,
            color: details.color,
            pinned: self.is_pinned(row),
            collides,
            group: GroupId(self.directory.group(self.slots[row]).into()),
            angle: self.columns.angle.get(row).copied().unwrap_or(0.0),
            spin: self.columns.spin.get(row).copied().unwrap_or(0.0),
            tag: self.directory.tag(self.slots[row]),
            present_radius: if collides {
                self.columns.contact_radius[row].max(0.0)
            } else {
                self.columns.radius[row]
            },
            pressure: details.mass * pressure_per_mass,
        }
    }
}
