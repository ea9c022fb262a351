//! What the solver rarely needs about a ball, kept in id order. A ball's slot survives sorts.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::error::Result;
use crate::ids::{self, BallId};
use crate::rows::GONE;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub id: BallId,
    pub mass: f32,
    pub color: [u8; 3],
    pub group: u8,
}

#[derive(Debug, Default)]
pub(crate) struct Roster {
    pub entries: Vec<Entry>,
    /// Atomic so that the batches of a sort can each note where their balls went.
    rows: Vec<AtomicU32>,
    pub live: usize,
    pub next_id: u64,
}

impl Clone for Roster {
    fn clone(&self) -> Self {
        let rows = self
            .rows
            .iter()
            .map(|row| row.load(Relaxed).into())
            .collect();
        Self {
            entries: self.entries.clone(),
            rows,
            ..*self
        }
    }
}

impl Roster {
    pub fn add(&mut self, entry: Entry, row: usize) -> u32 {
        self.next_id = entry.id.0 + 1;
        self.live += 1;
        self.entries.push(entry);
        self.rows.push((row as u32).into());
        self.entries.len() as u32 - 1
    }

    pub fn remove(&mut self, slot: u32) {
        self.set_row(slot, GONE as usize);
        self.live -= 1;
    }

    pub fn slot(&self, id: BallId) -> Result<u32> {
        let slot = ids::find(&self.entries, id.0, |entry| entry.id.0).map(|slot| slot as u32);
        slot.filter(|&slot| self.is_live(slot))
            .ok_or_else(|| id.missing())
    }

    #[inline]
    pub fn entry(&self, slot: u32) -> &Entry {
        &self.entries[slot as usize]
    }

    #[inline]
    pub fn row(&self, slot: u32) -> usize {
        self.rows[slot as usize].load(Relaxed) as usize
    }

    #[inline]
    pub fn set_row(&self, slot: u32, row: usize) {
        self.rows[slot as usize].store(row as u32, Relaxed);
    }

    pub fn is_live(&self, slot: u32) -> bool {
        self.row(slot) != GONE as usize
    }

    pub fn live_slots(&self) -> impl Iterator<Item = u32> {
        (0..self.entries.len() as u32).filter(|&slot| self.is_live(slot))
    }

    /// Drops the slots of removed balls once they are the majority, and returns each old slot's new number.
    pub fn compact(&mut self) -> Option<Vec<u32>> {
        if self.entries.len() <= 2 * self.live {
            return None;
        }
        let mut renumbered = vec![GONE; self.entries.len()];
        let mut kept = 0;
        for (slot, new_slot) in renumbered.iter_mut().enumerate() {
            if self.is_live(slot as u32) {
                self.entries.swap(kept, slot);
                self.rows.swap(kept, slot);
                *new_slot = kept as u32;
                kept += 1;
            }
        }
        self.entries.truncate(kept);
        self.rows.truncate(kept);
        Some(renumbered)
    }
}
