//! What the solver rarely needs about a ball, kept in id order. A ball's slot survives sorts.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::columns::NONE;
use crate::base::error::Result;
use crate::base::ids::{self, BallId};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Details {
    pub id: BallId,
    pub mass: f32,
    pub color: [u8; 3],
}

#[derive(Debug, Default)]
pub(crate) struct Directory {
    pub details: Vec<Details>,
    /// Apart from the details, so that they stay in the cache. The solver reads them in the order of the rows.
    pub groups: Vec<u8>,
    /// Atomic so that the batches of a sort can each note where their balls went.
    rows: Vec<AtomicU32>,
    /// By slot. It ends at the last tag that has been set, so a world without tags pays nothing.
    tags: Vec<u64>,
    pub live: usize,
    pub next_id: u64,
}

impl Clone for Directory {
    fn clone(&self) -> Self {
        let rows = self
            .rows
            .iter()
            .map(|row| row.load(Relaxed).into())
            .collect();
        Self {
            details: self.details.clone(),
            groups: self.groups.clone(),
            rows,
            tags: self.tags.clone(),
            ..*self
        }
    }
}

impl Directory {
    pub fn add(&mut self, details: Details, group: u8, row: usize) -> u32 {
        self.next_id = details.id.0 + 1;
        self.live += 1;
        self.details.push(details);
        self.groups.push(group);
        self.rows.push((row as u32).into());
        self.details.len() as u32 - 1
    }

    pub fn remove(&mut self, slot: u32) {
        self.set_row(slot, NONE as usize);
        self.live -= 1;
    }

    pub fn slot(&self, id: BallId) -> Result<u32> {
        let slot = ids::find(&self.details, id.0, |details| details.id.0).map(|slot| slot as u32);
        slot.filter(|&slot| self.is_live(slot))
            .ok_or_else(|| id.missing())
    }

    #[inline]
    pub fn details(&self, slot: u32) -> &Details {
        &self.details[slot as usize]
    }

    #[inline]
    pub fn group(&self, slot: u32) -> u8 {
        self.groups[slot as usize]
    }

    #[inline]
    pub fn row(&self, slot: u32) -> usize {
        self.rows[slot as usize].load(Relaxed) as usize
    }

    #[inline]
    pub fn set_row(&self, slot: u32, row: usize) {
        self.rows[slot as usize].store(row as u32, Relaxed);
    }

    #[inline]
    pub fn tag(&self, slot: u32) -> u64 {
        self.tags.get(slot as usize).copied().unwrap_or(0)
    }

    pub fn set_tag(&mut self, slot: u32, tag: u64) {
        if tag != self.tag(slot) {
            self.tags.resize(self.tags.len().max(slot as usize + 1), 0);
            self.tags[slot as usize] = tag;
        }
    }

    pub fn is_live(&self, slot: u32) -> bool {
        self.row(slot) != NONE as usize
    }

    pub fn live_slots(&self) -> impl Iterator<Item = u32> {
        (0..self.details.len() as u32).filter(|&slot| self.is_live(slot))
    }

    /// Drops the slots of removed balls once they are the majority, and returns each old slot's new number.
    pub fn compact(&mut self) -> Option<Vec<u32>> {
        if self.details.len() <= 2 * self.live {
            return None;
        }
        let mut renumbered = vec![NONE; self.details.len()];
        let mut kept = 0;
        for (slot, new_slot) in renumbered.iter_mut().enumerate() {
            if self.is_live(slot as u32) {
                self.details.swap(kept, slot);
                self.groups.swap(kept, slot);
                self.rows.swap(kept, slot);
                self.set_tag(kept as u32, self.tag(slot as u32));
                *new_slot = kept as u32;
                kept += 1;
            }
        }
        self.details.truncate(kept);
        self.groups.truncate(kept);
        self.rows.truncate(kept);
        self.tags.truncate(kept);
        Some(renumbered)
    }
}
