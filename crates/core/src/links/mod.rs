//! The links of a world, kept in id order.

mod ends;
mod load;
pub(crate) mod pull;
pub(crate) mod ring;
pub(crate) mod solid;

use crate::error::Result;
use crate::ids::{self, LinkId};
use crate::link::LinkSpec;
use crate::roster::Roster;
use crate::rows::{Columns, GONE};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Record {
    pub id: LinkId,
    /// The roster slots of its balls.
    pub ends: [u32; 2],
    pub length: f32,
    pub spec: LinkSpec,
    pub live: bool,
    /// Its place in the solver's arrays, which know its tension; until it has one, `tension` does.
    pub place: u32,
    pub tension: f32,
    /// The next link of the ball at each end.
    next: [u32; 2],
}

impl Record {
    /// The length that its stretch is judged against, which is never zero.
    fn size(&self, roster: &Roster, rows: &Columns<&[f32]>) -> f32 {
        let [a, b] = self.ends.map(|slot| rows.radius[roster.row(slot)]);
        self.length.max(a.min(b))
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Links {
    pub records: Vec<Record>,
    pub live: usize,
    pub next_id: u64,
    /// For each roster slot, the newest link of its ball.
    newest: Vec<u32>,
    pub rings: Vec<ring::Ring>,
    /// Whether the solver's arrays have to be packed again.
    pub edited: bool,
    pub packed: pull::Packed,
}

impl Links {
    pub fn add(&mut self, id: LinkId, ends: [u32; 2], length: f32, spec: LinkSpec, tension: f32) {
        self.next_id = id.0 + 1;
        self.live += 1;
        self.edited = true;
        self.chain(Record {
            id,
            ends,
            length,
            spec,
            live: true,
            place: GONE,
            tension,
            next: [GONE; 2],
        });
    }

    fn chain(&mut self, mut record: Record) {
        self.newest.resize(
            self.newest
                .len()
                .max(record.ends[0].max(record.ends[1]) as usize + 1),
            GONE,
        );
        record.next = record.ends.map(|slot| {
            std::mem::replace(&mut self.newest[slot as usize], self.records.len() as u32)
        });
        self.records.push(record);
    }

    pub fn index(&self, id: LinkId) -> Result<usize> {
        let index = ids::find(&self.records, id.0, |record| record.id.0);
        index
            .filter(|&index| self.records[index].live)
            .ok_or_else(|| id.missing())
    }

    pub fn iter(&self) -> impl Iterator<Item = &Record> {
        self.records.iter().filter(|record| record.live)
    }

    pub fn tension(&self, record: &Record) -> f32 {
        self.packed.tension(record.place).unwrap_or(record.tension)
    }

    /// False only if the ball has no link.
    pub fn may_hold(&self, slot: u32) -> bool {
        self.newest
            .get(slot as usize)
            .is_some_and(|&link| link != GONE)
    }

    /// Each link of a ball, with the slot of the ball at its other end.
    pub fn of(&self, slot: u32) -> impl Iterator<Item = (usize, u32)> {
        let mut index = self.newest.get(slot as usize).copied().unwrap_or(GONE) as usize;
        std::iter::from_fn(move || {
            loop {
                let here = index;
                let record = self.records.get(index)?;
                let side = usize::from(record.ends[1] == slot);
                index = record.next[side] as usize;
                if record.live {
                    return Some((here, record.ends[1 - side]));
                }
            }
        })
    }

    pub fn remove(&mut self, index: usize) {
        let record = &mut self.records[index];
        record.live = false;
        self.edited = true;
        self.live -= 1;
        self.rings.retain(|ring| !ring.has_side(record.ends));
    }

    pub fn remove_ball(&mut self, slot: u32) {
        let links: Vec<usize> = self.of(slot).map(|(index, _)| index).collect();
        links.into_iter().for_each(|index| self.remove(index));
        self.rings.retain(|ring| !ring.slots.contains(&slot));
    }

    /// Drops the records of removed links, and moves the ends to the balls' new slots.
    pub fn compact(&mut self, new_slot: impl Fn(u32) -> u32) {
        self.newest.clear();
        for record in std::mem::take(&mut self.records)
            .into_iter()
            .filter(|record| record.live)
        {
            self.chain(Record {
                ends: record.ends.map(&new_slot),
                ..record
            });
        }
        self.rings
            .iter_mut()
            .flat_map(|ring| &mut ring.slots)
            .for_each(|slot| *slot = new_slot(*slot));
        self.edited = true;
    }

    /// Whether links hold two balls closer than `reach`, so that a contact between them would only fight the links.
    pub fn overlap_by_design(&self, from: u32, to: u32, reach: f32) -> bool {
        // Two links may be the sides of a square, with the balls across its diagonal.
        self.of(from)
            .any(|(link, via)| match self.records[link].length {
                length if via == to => length <= 1.001 * reach,
                length => self.leads_to(
                    [from, via],
                    to,
                    std::f32::consts::SQRT_2 * reach - length,
                    3,
                ),
            })
    }

    fn leads_to(&self, [behind, here]: [u32; 2], to: u32, within: f32, hops: u32) -> bool {
        const WIDEST_HUB: usize = 8;
        let mut onward = self
            .of(here)
            .take(WIDEST_HUB)
            .filter(|&(_, next)| next != behind);
        within > 0.0
            && hops > 0
            && onward.any(|(link, next)| {
                let left = within - self.records[link].length;
                (next == to && left > 0.0) || self.leads_to([here, next], to, left, hops - 1)
            })
    }
}
