//! The one log of what has been edited. Edits only write here; whatever caches a view of the model reads it.

use crate::base::tree::{Bounds, union};

/// More rows or links than this are not worth mending one by one.
const MOST_NOTED: usize = 1024;

/// A change that reaches the whole world.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Edit {
    /// Which balls may touch, with what materials, or how their pairs are found.
    Pairs,
    /// Links have been renumbered, or too many have changed to note.
    Links,
    /// Any ball may have been woken or changed.
    Balls,
    /// Obstacles that stand still have been renumbered.
    Segments,
}

/// What the solver has yet to catch up with.
#[derive(Clone, Debug, Default)]
pub(crate) struct EditLog {
    kinds: u8,
    /// Rows whose balls have been changed or taken away.
    pub rows: Vec<usize>,
    /// The indices of links that have been added, changed or removed.
    pub links: Vec<usize>,
    /// A box around the obstacles that have been put somewhere.
    pub placed: Option<Bounds>,
    /// And one around where sensors may now find other balls.
    pub sensed: Option<Bounds>,
    /// And one around where a sleeping solid link may have lost what it lay on or carried.
    pub freed: Option<Bounds>,
}

impl EditLog {
    pub fn record(&mut self, edit: Edit) {
        self.kinds |= 1 << edit as u8;
    }

    pub fn has(&self, edit: Edit) -> bool {
        self.kinds & 1 << edit as u8 != 0
    }

    pub fn record_row(&mut self, row: usize) {
        if self.rows.len() < MOST_NOTED {
            self.rows.push(row);
        } else {
            self.record(Edit::Balls);
        }
    }

    pub fn record_link(&mut self, index: usize) {
        if self.links.len() < MOST_NOTED {
            self.links.push(index);
        } else {
            self.record(Edit::Links);
        }
    }

    pub fn record_placed(&mut self, bounds: Bounds) {
        widen(&mut self.placed, bounds);
    }

    pub fn record_sensed(&mut self, bounds: Bounds) {
        widen(&mut self.sensed, bounds);
    }

    pub fn record_freed(&mut self, bounds: Bounds) {
        widen(&mut self.freed, bounds);
    }

    /// Whether some ball has been changed or taken away.
    pub fn has_balls(&self) -> bool {
        self.has(Edit::Balls) || !self.rows.is_empty()
    }

    pub fn clear(&mut self) {
        self.kinds = 0;
        self.rows.clear();
        self.links.clear();
        self.placed = None;
        self.sensed = None;
        self.freed = None;
    }
}

fn widen(all: &mut Option<Bounds>, more: Bounds) {
    *all = Some(all.map_or(more, |before| union(before, more)));
}
