//! Contacts between balls: which pairs are near, and how hard they push.
//!
//! A *tile* is as many consecutive balls as fit in a register. Sorted by the grid, all their neighbours lie in a few
//! *windows* of twice as many consecutive balls, and a bit mask for each lane says which they are. Every pair is
//! listed from both sides, so each ball sums its own contacts, in the order of their rows, at any register width.

pub(crate) mod birth;
pub(crate) mod gather;
pub(crate) mod memory;
pub(crate) mod rule;
pub(crate) mod search;

use std::ops::Range;

use crate::group::Material;
use crate::simd::lanes;

/// Whole vectors of another batch's balls that this batch's pairs reach. The other batch always has a later colour.
#[derive(Clone, Debug)]
pub(crate) struct Guests {
    pub batch: usize,
    pub rows: Range<usize>,
    /// The local number of the first.
    pub local: usize,
}

#[derive(Clone, Copy, Debug)]
struct Window {
    /// The local numbers of the tile's first ball, and of the window's.
    tile: u32,
    start: u32,
    /// The most neighbours that any lane has here. Each pass takes one for every lane.
    passes: u32,
}

/// Some windows, and a mask for each lane of each.
#[derive(Clone, Debug, Default)]
struct Windows {
    list: Vec<Window>,
    masks: Vec<u32>,
    /// The set bits: two for each pair.
    entries: usize,
}

/// One side of a pair.
#[derive(Clone, Copy)]
struct Entry {
    own: usize,
    other: usize,
    /// Where its shear and material are kept.
    place: usize,
}

/// One batch's pairs of balls that may touch before the next sort.
///
/// Balls have local numbers: the batch's own first, then its guests. Every pair has at least one of its own.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pairs {
    pub rows: Range<usize>,
    pub guests: Vec<Guests>,
    /// Balls in a tile.
    lanes: usize,
    windows: Windows,
    /// A tile's worth for each pass. Empty while all balls share a material.
    pub friction: Vec<f32>,
    pub restitution: Vec<f32>,
    /// Likewise, how far each contact has been sheared while it held. Empty in a world without friction.
    pub shear: Vec<f32>,
}

impl Pairs {
    pub fn len(&self) -> usize {
        self.windows.entries / 2
    }

    pub fn is_empty(&self) -> bool {
        self.windows.entries == 0
    }

    /// Own balls and guests.
    pub fn local_count(&self) -> usize {
        self.guests.last().map_or(self.rows.len(), |guests| guests.local + guests.rows.len())
    }

    fn place_count(&self) -> usize {
        self.lanes * self.windows.list.iter().map(|window| window.passes as usize).sum::<usize>()
    }

    #[inline]
    fn row(&self, local: usize) -> usize {
        if local < self.rows.len() {
            return self.rows.start + local;
        }
        let guests = &self.guests[self.guests.partition_point(|guests| guests.local <= local) - 1];
        guests.rows.start + local - guests.local
    }

    #[inline]
    fn rows_of(&self, entry: Entry) -> [usize; 2] {
        [self.row(entry.own), self.row(entry.other)]
    }

    #[inline]
    fn entries(&self) -> impl Iterator<Item = Entry> {
        let (width, mut next_place) = (self.lanes.max(1), 0);
        self.windows.list.iter().zip(self.windows.masks.chunks_exact(width)).flat_map(move |(window, masks)| {
            let first_place = next_place;
            next_place += width * window.passes as usize;
            masks.iter().enumerate().flat_map(move |(lane, &mask)| {
                lanes(mask.into()).enumerate().map(move |(pass, bit)| Entry {
                    own: window.tile as usize + lane,
                    other: window.start as usize + bit,
                    place: first_place + pass * width + lane,
                })
            })
        })
    }

    /// The rows of each pair, the lower first. Their order depends on the instruction set.
    pub fn iter(&self) -> impl Iterator<Item = [usize; 2]> {
        self.entries().filter(|entry| entry.own < entry.other).map(|entry| self.rows_of(entry))
    }

    /// Visits the rows of the pair at each of these places, which are in order, with its value.
    pub fn visit_places(&self, places: &[(usize, f32)], mut visit: impl FnMut([usize; 2], f32)) {
        let (width, mut places, mut first_place) = (self.lanes, places.iter().peekable(), 0);
        for (window, masks) in self.windows.list.iter().zip(self.windows.masks.chunks_exact(width)) {
            let end = first_place + width * window.passes as usize;
            while let Some(&(place, value)) = places.next_if(|&&(place, _)| place < end) {
                let (pass, lane) = ((place - first_place) / width, place % width);
                if let Some(bit) = lanes(masks[lane].into()).nth(pass) {
                    visit([self.row(window.tile as usize + lane), self.row(window.start as usize + bit)], value);
                }
            }
            first_place = end;
        }
    }

    /// `keep` has to give the same answer for both orders of a pair.
    pub fn retain(&mut self, keep: impl Fn([usize; 2]) -> bool) {
        let mut windows = std::mem::take(&mut self.windows);
        for (window, masks) in windows.list.iter_mut().zip(windows.masks.chunks_exact_mut(self.lanes)) {
            for (own, mask) in (window.tile as usize..).zip(masks.iter_mut()) {
                for bit in lanes((*mask).into()).filter(|bit| !keep([self.row(own), self.row(window.start as usize + bit)])) {
                    *mask ^= 1 << bit;
                    windows.entries -= 1;
                }
            }
            window.passes = masks.iter().map(|mask| mask.count_ones()).max().unwrap_or(0);
        }
        self.windows = windows;
    }

    pub fn mix_materials(&mut self, material_of: impl Fn(usize) -> Material) {
        let (mut friction, mut restitution) = (std::mem::take(&mut self.friction), std::mem::take(&mut self.restitution));
        friction.resize(self.place_count(), 0.0);
        restitution.resize(friction.len(), 0.0);
        self.entries().for_each(|entry| {
            let [a, b] = self.rows_of(entry).map(&material_of);
            Material { friction: friction[entry.place], restitution: restitution[entry.place] } = a.mixed(b);
        });
        (self.friction, self.restitution) = (friction, restitution);
    }
}
