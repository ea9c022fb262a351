//! Contacts between balls: which pairs are near, and how hard they push.
//!
//! A *tile* is as many consecutive balls as fit in a register. Sorted by the grid, all their neighbours lie in a few
//! *windows* of twice as many consecutive balls, and in each *pass* over a window every lane picks one. Every pair is
//! listed from both sides, so each ball sums its own contacts, in the order of their rows, at any register width.

use std::ops::Range;

use crate::base::wide::lanes;
use crate::model::groups::Material;

/// Whole vectors of another batch's balls that this batch's pairs reach. The other batch always has a later colour.
#[derive(Clone, Debug)]
pub(crate) struct HaloRun {
    pub batch: usize,
    pub rows: Range<usize>,
    /// The local number of the first.
    pub local: usize,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Window {
    /// The local numbers of the tile's first ball, and of the window's.
    pub tile: u32,
    pub start: u32,
    /// The most neighbours that any lane has here. Each pass takes one for every lane.
    pub passes: u32,
}

/// Some windows, and what each lane picks in each of their passes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Windows {
    pub list: Vec<Window>,
    /// Below zero where a lane has no more neighbours.
    pub picks: Vec<i8>,
    /// The picks that are not: two for each pair.
    pub entries: usize,
}

/// One side of a pair.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub own: usize,
    pub other: usize,
    /// Where its pick, shear and material are kept.
    pub place: usize,
}

/// One batch's pairs of balls that may touch before the next sort.
///
/// Balls have local numbers: the batch's own first, then its halo. Every pair has at least one of its own.
#[derive(Clone, Debug, Default)]
pub(crate) struct NeighbourList {
    pub rows: Range<usize>,
    pub halo: Vec<HaloRun>,
    /// The runs of its balls that are in the halo of an earlier batch, with their places in that halo.
    pub in_halos: Vec<HaloRun>,
    /// How far its balls may go from their anchors. Those that do not collide have no limit.
    pub skin: f32,
    pub drift: Drift,
    /// Balls in a tile.
    pub lanes: usize,
    pub windows: Windows,
    /// One for each pick. Empty while all balls share a material.
    pub friction: Vec<f32>,
    pub restitution: Vec<f32>,
    /// Likewise, how far each contact has been sheared while it held. Empty in a world without friction.
    pub shear: Vec<f32>,
}

impl NeighbourList {
    pub fn len(&self) -> usize {
        self.windows.entries / 2
    }

    pub fn is_empty(&self) -> bool {
        self.windows.entries == 0
    }

    /// Own balls and halo.
    pub fn local_count(&self) -> usize {
        self.halo
            .last()
            .map_or(self.rows.len(), |halo| halo.local + halo.rows.len())
    }

    pub fn place_count(&self) -> usize {
        self.windows.picks.len()
    }

    #[inline]
    pub fn row(&self, local: usize) -> usize {
        if local < self.rows.len() {
            return self.rows.start + local;
        }
        let halo = &self.halo[self.halo.partition_point(|halo| halo.local <= local) - 1];
        halo.rows.start + local - halo.local
    }

    #[inline]
    pub fn rows_of(&self, entry: Entry) -> [usize; 2] {
        [self.row(entry.own), self.row(entry.other)]
    }

    /// Each window, with the places of its picks.
    #[inline]
    pub fn spans(&self) -> impl Iterator<Item = (Window, Range<usize>)> {
        self.windows.list.iter().scan(0, |place, &window| {
            let first = std::mem::replace(place, *place + self.lanes * window.passes as usize);
            Some((window, first..*place))
        })
    }

    #[inline]
    pub fn entry(&self, window: Window, place: usize) -> Option<Entry> {
        let pick = usize::try_from(self.windows.picks[place]).ok()?;
        Some(Entry {
            own: window.tile as usize + (place & (self.lanes - 1)),
            other: window.start as usize + pick,
            place,
        })
    }

    #[inline]
    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        self.spans().flat_map(move |(window, places)| {
            places.filter_map(move |place| self.entry(window, place))
        })
    }

    /// The rows of each pair, the lower first. Their order depends on the instruction set.
    pub fn iter(&self) -> impl Iterator<Item = [usize; 2]> {
        self.entries()
            .filter(|entry| entry.own < entry.other)
            .map(|entry| self.rows_of(entry))
    }

    /// Visits the rows of the pair at each of these places, which are in order, with its value.
    pub fn visit_places(&self, places: &[(usize, f32)], mut visit: impl FnMut([usize; 2], f32)) {
        let mut places = places.iter().peekable();
        for (window, span) in self.spans() {
            while let Some(&(place, value)) = places.next_if(|(place, _)| span.contains(place)) {
                self.entry(window, place)
                    .into_iter()
                    .for_each(|entry| visit(self.rows_of(entry), value));
            }
        }
    }

    /// `keep` has to give the same answer for both orders of a pair. It is asked only about pairs of two suspects.
    pub fn retain(
        &mut self,
        is_suspect: impl Fn(usize) -> bool,
        keep: impl Fn([usize; 2]) -> bool,
    ) {
        let mut first_place = 0;
        let mut tile = None;
        let mut suspects = 0;
        for index in 0..self.windows.list.len() {
            let window = self.windows.list[index];
            if tile.replace(window.tile) != Some(window.tile) {
                let row = self.row(window.tile as usize);
                suspects = (0..self.lanes).fold(0, |bits, lane| {
                    bits | u64::from(is_suspect(row + lane)) << lane
                });
            }
            for _ in 0..window.passes {
                for place in lanes(suspects).map(|lane| first_place + lane) {
                    let rows = self.entry(window, place).map(|entry| self.rows_of(entry));
                    if rows.is_some_and(|rows| is_suspect(rows[1]) && !keep(rows)) {
                        self.windows.picks[place] = -1;
                        self.windows.entries -= 1;
                    }
                }
                first_place += self.lanes;
            }
        }
    }

    pub fn mix_materials(&mut self, material_of: impl Fn(usize) -> Material) {
        let mut friction = std::mem::take(&mut self.friction);
        let mut restitution = std::mem::take(&mut self.restitution);
        friction.resize(self.place_count(), 0.0);
        restitution.resize(friction.len(), 0.0);
        self.entries().for_each(|entry| {
            let [a, b] = self.rows_of(entry).map(&material_of);
            Material {
                friction: friction[entry.place],
                restitution: restitution[entry.place],
            } = a.mixed(b);
        });
        self.friction = friction;
        self.restitution = restitution;
    }
}

/// How far a batch's balls have gone since the sort.
#[derive(Clone, Debug, Default)]
pub(crate) struct Drift {
    /// The furthest that one is from its anchor, or will be after another substep.
    pub furthest: f32,
    /// The vectors that hold balls beyond the skin, with a bit for each such ball.
    pub outliers: Vec<(u32, u16)>,
}

impl crate::base::parallel::OwnsRows for NeighbourList {
    fn rows(&self) -> Range<usize> {
        self.rows.clone()
    }
}
