//! The links of a world, kept in id order.

mod definition;

pub use definition::{Link, LinkDef, LinkKind, LinkSpec};

use super::balls::{Balls, NONE};
use crate::base::error::Result;
use crate::base::ids::{self, LinkId};
use crate::base::order::Order;

/// Balls are held close by a chain of up to this many links, which passes through no ball with more than so many.
const LONGEST_CHAIN: u32 = 4;
const WIDEST_HUB: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(crate) struct PlacedLink {
    pub id: LinkId,
    /// The directory slots of its balls.
    pub ends: [u32; 2],
    pub length: f32,
    pub spec: LinkSpec,
    /// Whether it pulls. One that has been removed does not, nor does the side of a body, which only has its id.
    pub live: bool,
    pub is_side: bool,
    /// Its force at the end of the last frame.
    pub tension: f32,
    /// Stretch that it kept when it was made stiffer under load, so that its force did not jump. It fades away.
    pub creep: f32,

    /// The next link of the ball at each end.
    next: [u32; 2],
}

impl PlacedLink {
    pub fn exists(&self) -> bool {
        self.live || self.is_side
    }

    /// The length that its stretch is judged against, which is never zero.
    pub fn size(&self, balls: &Balls) -> f32 {
        let [a, b] = self
            .ends
            .map(|slot| balls.columns.radius[balls.directory.row(slot)]);
        self.length.max(a.min(b))
    }
}

/// Balls that keep the area they enclose.
#[derive(Clone, Debug)]
pub(crate) struct Ring {
    pub slots: Vec<u32>,
    /// Negative if the balls go round clockwise.
    pub area: f32,
    /// Whether it is a polygon of snapshot format 2, which is a frame of rods.
    pub is_solid: bool,
}

impl Ring {
    pub fn has_side(&self, [a, b]: [u32; 2]) -> bool {
        let count = self.slots.len();
        let at = self.slots.iter().position(|&slot| slot == a);
        at.is_some_and(|at| {
            self.slots[(at + 1) % count] == b || self.slots[(at + count - 1) % count] == b
        })
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Links {
    pub records: Vec<PlacedLink>,
    pub live: usize,
    sides: usize,
    pub next_id: u64,
    /// For each directory slot, the newest link of its ball.
    newest: Vec<u32>,
    pub rings: Vec<Ring>,
    /// The pairs of rings that cross, in order; a ring may cross itself. They pass through each other until they have parted.
    pub tangles: Vec<[usize; 2]>,
    /// For each slot, its ball's ring. Empty while there are no tangles.
    ring_of: Vec<usize>,
}

impl Links {
    /// Whether there is neither a link nor a ring.
    pub fn is_empty(&self) -> bool {
        self.live == 0 && self.rings.is_empty()
    }

    pub fn add(&mut self, ends: [u32; 2], length: f32, spec: LinkSpec) -> LinkId {
        let id = LinkId(self.next_id);
        self.next_id += 1;
        self.live += 1;
        self.push(PlacedLink {
            id,
            ends,
            length,
            spec,
            live: true,
            is_side: false,
            tension: 0.0,
            creep: 0.0,
            next: [NONE; 2],
        });
        id
    }

    fn push(&mut self, mut record: PlacedLink) {
        self.newest.resize(
            self.newest
                .len()
                .max(record.ends[0].max(record.ends[1]) as usize + 1),
            NONE,
        );
        record.next = record.ends.map(|slot| {
            std::mem::replace(&mut self.newest[slot as usize], self.records.len() as u32)
        });
        self.records.push(record);
    }

    pub fn index(&self, id: LinkId) -> Result<usize> {
        let index = ids::find(&self.records, id.0, |record| record.id.0);
        index
            .filter(|&index| self.records[index].exists())
            .ok_or_else(|| id.missing())
    }

    /// With the sides of bodies.
    pub fn count(&self) -> usize {
        self.live + self.sides
    }

    /// The same.
    pub fn with_sides(&self) -> impl Iterator<Item = &PlacedLink> {
        self.records.iter().filter(|record| record.exists())
    }

    /// Makes a link the side of a body, or a link like any other again.
    pub fn set_side(&mut self, index: usize, is_side: bool) {
        let count = self.count();
        let record = &mut self.records[index];
        assert!(record.exists() && record.is_side != is_side);
        (record.live, record.is_side) = (!is_side, is_side);
        self.sides = if is_side {
            self.sides + 1
        } else {
            self.sides - 1
        };
        self.live = count - self.sides;
    }

    /// Those that pull.
    pub fn iter(&self) -> impl Iterator<Item = &PlacedLink> {
        self.records.iter().filter(|record| record.live)
    }

    /// Each link with its index.
    pub fn enumerate(&self) -> impl Iterator<Item = (usize, &PlacedLink)> {
        self.records
            .iter()
            .enumerate()
            .filter(|(_, record)| record.live)
    }

    /// False only if the ball has no link.
    pub fn may_hold(&self, slot: u32) -> bool {
        self.newest
            .get(slot as usize)
            .is_some_and(|&link| link != NONE)
    }

    /// Each slot for which that is true.
    pub fn linked_slots(&self) -> impl Iterator<Item = u32> {
        (0..self.newest.len() as u32).filter(|&slot| self.may_hold(slot))
    }

    /// Each link of a ball, with the slot of the ball at its other end.
    pub fn of(&self, slot: u32) -> impl Iterator<Item = (usize, u32)> {
        let mut index = self.newest.get(slot as usize).copied().unwrap_or(NONE) as usize;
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

        self.live -= 1;
    }

    pub fn set_tangles(&mut self, tangles: Vec<[usize; 2]>) {
        self.ring_of.clear();
        for &ring in tangles.iter().flatten() {
            for &slot in &self.rings[ring].slots {
                self.ring_of
                    .resize(self.ring_of.len().max(slot as usize + 1), usize::MAX);
                self.ring_of[slot as usize] = ring;
            }
        }
        self.tangles = tangles;
    }

    /// Drops the records of removed links, and moves the ends to the balls' new slots.
    pub fn compact(&mut self, new_slot: impl Fn(u32) -> u32) {
        self.newest.clear();

        let records = std::mem::take(&mut self.records);
        for record in records.into_iter().filter(PlacedLink::exists) {
            self.push(PlacedLink {
                ends: record.ends.map(&new_slot),
                ..record
            });
        }
        self.rings
            .iter_mut()
            .flat_map(|ring| &mut ring.slots)
            .for_each(|slot| *slot = new_slot(*slot));
        self.set_tangles(self.tangles.clone());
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
                    LONGEST_CHAIN - 1,
                ),
            })
    }

    /// These ends of a link, and at least every ball that a chain through it could hold within `reach` of another.
    pub fn tied_close_to(&self, ends: [u32; 2], reach: f32) -> Vec<u32> {
        let mut found: Vec<(u32, f32)> = ends
            .map(|slot| (slot, std::f32::consts::SQRT_2 * reach))
            .into();
        let mut done = 0;
        for _ in 1..LONGEST_CHAIN {
            let frontier = done..found.len();
            done = found.len();
            for index in frontier {
                let (slot, left) = found[index];
                let onward = self
                    .of(slot)
                    .map(|(link, next)| (next, left - self.records[link].length));
                found.extend(onward.filter(|&(_, left)| left > 0.0));
            }
            found[done..].order_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
            found.dedup_by(|later, earlier| later.0 == earlier.0 && later.1 <= earlier.1);
        }
        found.into_iter().map(|(slot, _)| slot).collect()
    }

    /// Whether two balls are in rings that are passing through each other.
    #[inline]
    pub fn are_tangled(&self, slots: [u32; 2]) -> bool {
        let [Some(&a), Some(&b)] = slots.map(|slot| self.ring_of.get(slot as usize)) else {
            return false;
        };
        self.tangles.binary_search(&[a.min(b), a.max(b)]).is_ok()
    }

    fn leads_to(&self, [behind, here]: [u32; 2], to: u32, within: f32, hops: u32) -> bool {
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
