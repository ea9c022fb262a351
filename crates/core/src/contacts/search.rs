//! Lists the pairs whose anchors are so close that they could touch within their leeway.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fearless_simd::{dispatch, prelude::*, u32x8};

use super::{Guests, Pairs, STRIDE};
use crate::grid::{Batch, CELLS_PER_WIDTH, Grid, Line, cell_number};
use crate::parallel::{Crew, runs};
use crate::rows::Columns;
use crate::simd::{LANES, Wide, lanes, splat};

/// For each mask of eight bits, the numbers of its set bits, times the stride.
static SET_BITS: [[u32; LANES]; 256] = {
    let mut table = [[0; LANES]; 256];
    let mut index = 0;
    while index < 256 * LANES {
        let (mask, lane) = (index / LANES, index % LANES);
        if mask >> lane & 1 == 1 {
            table[mask][(mask & ((1 << lane) - 1)).count_ones() as usize] = (lane * STRIDE) as u32;
        }
        index += 1;
    }
    table
};

thread_local! {
    static FINER: RefCell<Vec<[u32; 2]>> = RefCell::default();
}

/// The pairs that all the batches together may still list.
pub(crate) struct Budget {
    pub limit: usize,
    spent: AtomicUsize,
}

impl Budget {
    pub fn new(limit: usize) -> Self {
        Self { limit, spent: 0.into() }
    }

    fn spend(&self, pairs: usize) -> bool {
        self.spent.fetch_add(pairs, Relaxed) + pairs <= self.limit
    }

    pub fn is_blown(&self) -> bool {
        self.spent.load(Relaxed) > self.limit
    }
}

/// The anchors and radii that the search reads.
#[derive(Clone, Copy)]
struct Discs<'a> {
    x: &'a [f32],
    y: &'a [f32],
    radius: &'a [f32],
}

/// One ball, in every lane, with the margin added to its radius.
#[derive(Clone, Copy)]
struct Probe<S: Simd> {
    x: Wide<S>,
    y: Wide<S>,
    reach: Wide<S>,
}

impl<'a> Discs<'a> {
    #[inline(always)]
    fn new(rows: &Columns<&'a [f32]>) -> Self {
        Self { x: &rows.anchor[0][..rows.len()], y: &rows.anchor[1][..rows.len()], radius: rows.radius }
    }

    #[inline(always)]
    fn probe<S: Simd>(self, simd: S, row: usize, margin: f32) -> Probe<S> {
        Probe {
            x: splat(simd, self.x[row]),
            y: splat(simd, self.y[row]),
            reach: splat(simd, self.radius[row] + margin),
        }
    }

    /// A bit for each of the first eight rows that is near the probe.
    #[inline(always)]
    fn near<S: Simd>(self, probe: Probe<S>, rows: Range<usize>) -> usize {
        let simd = probe.x.simd;
        // The sort leaves a vector of empty rows at the end, so the window is always there.
        let window = rows.start..rows.start + LANES;
        let dx = Wide::from_slice(simd, &self.x[window.clone()]) - probe.x;
        let dy = Wide::from_slice(simd, &self.y[window.clone()]) - probe.y;
        let reach = Wide::from_slice(simd, &self.radius[window]) + probe.reach;
        let wanted = (1 << rows.end.wrapping_sub(rows.start).min(LANES)) - 1;
        (dx * dx + dy * dy).simd_lt(reach * reach).to_bitmask() as usize & wanted & 0xff
    }
}

struct Writer<'a> {
    first: &'a mut [u32],
    second: &'a mut [u32],
    len: usize,
}

impl Writer<'_> {
    /// Pairs the ball with all that are near it among `rows`; `to_local` added to a row gives its local number.
    /// `None` means that the lists are full.
    #[inline(always)]
    fn scan<S: Simd>(
        &mut self,
        discs: Discs<'_>,
        probe: Probe<S>,
        ball: usize,
        rows: Range<usize>,
        to_local: u32,
    ) -> Option<()> {
        let (simd, mut at) = (probe.x.simd, rows.start);
        loop {
            // Always write a whole vector, and keep as much of it as matched: no branch depends on the data.
            let near = discs.near(probe, at..rows.end);
            let partners =
                u32x8::load_array_ref(simd, &SET_BITS[near]) + (at as u32).wrapping_add(to_local) * STRIDE as u32;
            u32x8::splat(simd, (ball * STRIDE) as u32).store_slice(self.first.get_mut(self.len..self.len + LANES)?);
            partners.store_slice(self.second.get_mut(self.len..self.len + LANES)?);
            self.len += near.count_ones() as usize;
            at += LANES;
            if at >= rows.end {
                return Some(());
            }
        }
    }
}

impl Pairs {
    fn reset(&mut self, batch: &Batch) {
        self.rows = batch.rows.clone();
        self.guests.clear();
        self.len = 0;
    }

    /// Returns what to add to these rows to get their local numbers.
    fn invite(&mut self, grid: &Grid, rows: Range<usize>) -> u32 {
        if !rows.is_empty() {
            let (batch, local) = (grid.batch_of_row(rows.start), self.local_count());
            let rows = rows.start / LANES * LANES..rows.end.next_multiple_of(LANES);
            match self.guests.last_mut() {
                Some(last) if last.batch == batch && (last.rows.start..=last.rows.end).contains(&rows.start) => {
                    last.rows.end = last.rows.end.max(rows.end);
                }
                _ => self.guests.push(Guests { batch, rows, local }),
            }
        }
        self.guests.last().map_or(0, |last| last.local.wrapping_sub(last.rows.start) as u32)
    }

    fn append(&mut self, pairs: impl Iterator<Item = [u32; 2]>) {
        self.first.truncate(self.len);
        self.second.truncate(self.len);
        for [a, b] in pairs {
            self.first.push(a * STRIDE as u32);
            self.second.push(b * STRIDE as u32);
        }
        self.len = self.first.len();
    }

    /// Finds this batch's pairs through the grid. Gives up once the budget is blown.
    pub fn search(&mut self, crew: Crew, grid: &Grid, batch: &Batch, rows: &Columns<&[f32]>, budget: &Budget) {
        self.reset(batch);
        let level = &grid.levels[batch.level];
        if level.ghosts {
            return;
        }
        let mut border = |line: usize, exists: bool| {
            (batch.leads && exists).then(|| grid.line(line)).map(|line| (line, self.invite(grid, line.rows())))
        };
        let before = border(batch.lines.start.wrapping_sub(1), batch.lines.start > level.first_line);
        let after = border(batch.lines.end, batch.lines.end < level.first_line + level.fold.size());

        let (mut room, mut counted) = (self.first.len().max(batch.rows.len() + 2 * LANES), 0);
        self.len = loop {
            for list in [&mut self.first, &mut self.second] {
                list.reserve_exact(room.saturating_sub(list.len()));
                list.resize(room, 0);
            }
            let writer = Writer { first: &mut self.first, second: &mut self.second, len: 0 };
            let found =
                dispatch!(crew.instructions.0, simd => search_level(simd, grid, batch, [before, after], rows, writer));
            let at_least = found.unwrap_or(room - LANES);
            if !budget.spend(at_least - counted) {
                return;
            }
            match found {
                Some(len) => break len,
                None => (room, counted) = (room + room / 3, at_least),
            }
        };
        if grid.levels.get(batch.level + 1).is_some_and(|finer| !finer.ghosts) {
            FINER.with_borrow_mut(|found| self.search_finer_levels(crew, grid, batch, rows, budget, found));
        }
    }

    fn search_finer_levels(
        &mut self,
        crew: Crew,
        grid: &Grid,
        batch: &Batch,
        rows: &Columns<&[f32]>,
        budget: &Budget,
        found: &mut Vec<[u32; 2]>,
    ) {
        found.clear();
        let discs = Discs::new(rows);
        for finer in grid.levels[batch.level + 1..].iter().filter(|level| !level.ghosts) {
            let margin = grid.levels[batch.level].leeway + finer.leeway;
            for row in batch.balls() {
                let (anchor, before) = (rows.anchor(row), found.len());
                let reach = rows.radius[row] + finer.largest_radius + margin + anchor.abs() * f32::EPSILON;
                grid.visit_level(finer, [anchor - reach, anchor + reach], |others| {
                    dispatch!(crew.instructions.0, simd => collect_near(simd, discs, row, margin, others, found));
                });
                if found.len() > before && !budget.spend(found.len() - before) {
                    return;
                }
            }
        }
        found.sort_unstable_by_key(|&[own, other]| (other, own));
        let (mut last_invited, mut to_local) = (None, 0);
        for [own, other] in found.iter_mut() {
            if last_invited.replace(*other) != Some(*other) {
                to_local = self.invite(grid, *other as usize..*other as usize + 1);
            }
            (*own, *other) = (*own - batch.rows.start as u32, other.wrapping_add(to_local));
        }
        self.append(found.iter().copied());
    }

    /// Finds the pairs of a batch that holds every colliding ball by testing each against all the others.
    pub fn search_naively(&mut self, crew: Crew, batch: &Batch, margin: f32, rows: &Columns<&[f32]>, budget: &Budget) {
        self.reset(batch);
        let (discs, end) = (Discs::new(rows), batch.balls().end);
        let mut parts: Vec<(Range<usize>, Vec<[u32; 2]>)> = runs(end, 64).map(|run| (run, Vec::new())).collect();
        crew.each(&mut parts, |_, (run, found)| {
            if !budget.is_blown() {
                dispatch!(crew.instructions.0, simd => for row in run.clone() {
                    collect_near(simd, discs, row, margin, row + 1..end, found);
                });
                budget.spend(found.len());
            }
        });
        self.append(parts.into_iter().flat_map(|(_, found)| found));
    }
}

#[inline(always)]
fn collect_near<S: Simd>(
    simd: S,
    discs: Discs<'_>,
    row: usize,
    margin: f32,
    others: Range<usize>,
    found: &mut Vec<[u32; 2]>,
) {
    let probe = discs.probe(simd, row, margin);
    for at in others.clone().step_by(LANES) {
        for lane in lanes(discs.near(probe, at..others.end) as u64) {
            found.push([row as u32, (at + lane) as u32]);
        }
    }
}

/// Each ball looks ahead in its own line and into the next, so each pair is met once.
#[inline(always)]
fn search_level<S: Simd>(
    simd: S,
    grid: &Grid,
    batch: &Batch,
    [before, after]: [Option<(Line<'_>, u32)>; 2],
    rows: &Columns<&[f32]>,
    mut writer: Writer<'_>,
) -> Option<usize> {
    let level = &grid.levels[batch.level];
    let (margin, cells_per_unit) = (2.0 * level.leeway, level.cells_per_unit * CELLS_PER_WIDTH as f64);
    let (discs, along) = (Discs::new(rows), rows.anchor[1 - grid.across]);
    let own_to_local = (batch.rows.start as u32).wrapping_neg();
    if let Some((previous, to_local)) = before {
        for row in grid.line(batch.lines.start).rows() {
            let others = previous.rows_around(cell_number(along[row], cells_per_unit));
            writer.scan(discs, discs.probe(simd, row, margin), row - batch.rows.start, others, to_local)?;
        }
    }
    for number in batch.lines.clone() {
        let line = grid.line(number);
        let next = if number + 1 < batch.lines.end { Some((grid.line(number + 1), own_to_local)) } else { after };
        for row in line.rows() {
            let (probe, ball) = (discs.probe(simd, row, margin), row - batch.rows.start);
            let cell = cell_number(along[row], cells_per_unit);
            writer.scan(discs, probe, ball, row + 1..line.rows_around(cell).end, own_to_local)?;
            if let Some((next, to_local)) = next {
                writer.scan(discs, probe, ball, next.rows_around(cell), to_local)?;
            }
        }
    }
    Some(writer.len)
}
