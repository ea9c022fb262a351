//! Lists the pairs whose anchors are so close that they could touch within their skin.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fearless_simd::{dispatch, prelude::*};

use super::grid::{Batch, CELLS_PER_WIDTH, Grid, Line};
use super::hash::cell_number;
use super::list::{HaloRun, NeighbourList, Window, Windows};
use crate::base::parallel::{Workers, runs};
use crate::base::shuffle::pop_four;
use crate::base::wide::{Floats, LANES, Words};
use crate::model::balls::Columns;

const MASK_BITS: usize = u32::BITS as usize;
/// A batch reports to the budget after this many entries.
const REPORT_EVERY: usize = 1 << 16;

thread_local! {
    static CANDIDATES: RefCell<Vec<Candidates>> = RefCell::default();
    static FINER: RefCell<Vec<[u32; 2]>> = RefCell::default();
}

/// The pairs that all the batches together may list.
pub(crate) struct Budget {
    pub limit: usize,
    entries: AtomicUsize,
}

impl Budget {
    pub fn new(limit: usize) -> Self {
        Self {
            limit,
            entries: 0.into(),
        }
    }

    fn spend(&self, entries: usize) -> Option<()> {
        (self.entries.fetch_add(entries, Relaxed) + entries <= 2 * self.limit).then_some(())
    }

    pub fn is_exceeded(&self) -> bool {
        self.entries.load(Relaxed) > 2 * self.limit
    }
}

/// A run of rows to test, and what to add to them to get their local numbers.
#[derive(Clone, Copy)]
struct Candidates {
    start: u32,
    end: u32,
    to_local: u32,
}

/// Tests tiles against runs of rows. `None` from a method means that the budget is blown.
struct Scanner<'a, S> {
    simd: S,
    rows: &'a Columns<&'a [f32]>,
    /// Balls are near if their anchors are closer than their radii and this.
    margin: f32,
    windows: &'a mut Windows,
    budget: &'a Budget,
    unreported: usize,
}

impl<S: Simd> Scanner<'_, S> {
    /// Lists the neighbours of those balls of the tile at this row that are in `balls`.
    #[inline(always)]
    fn scan(
        &mut self,
        tile: usize,
        balls: &Range<usize>,
        to_local: u32,
        others: Candidates,
    ) -> Option<()> {
        let simd = self.simd;
        let width = Floats::<S>::LEN;
        let [xs, ys] = self.rows.anchor;
        let radii = self.rows.radius;
        let own = tile..tile + width;
        let x = Floats::<S>::from_slice(simd, &xs[own.clone()]);
        let y = Floats::<S>::from_slice(simd, &ys[own.clone()]);
        let radius = Floats::<S>::from_slice(simd, &radii[own]);
        let row = Words::<S>::from_fn(simd, |lane| lane as u32) + tile as u32;
        let zero = Words::<S>::splat(simd, 0);
        let is_ball = (row - balls.start as u32).simd_lt(balls.len() as u32);
        for first in (others.start as usize..others.end as usize).step_by(MASK_BITS) {
            let run = first..(first + MASK_BITS).min(others.end as usize);
            let mut masks = zero;
            let mut bit = Words::<S>::splat(simd, 1);
            for ((&other_x, &other_y), &other_radius) in xs[run.clone()]
                .iter()
                .zip(&ys[run.clone()])
                .zip(&radii[run])
            {
                let dx = x - other_x;
                let dy = y - other_y;
                let reach = (radius + other_radius) + self.margin;
                masks = (dx * dx + dy * dy)
                    .simd_lt(reach * reach)
                    .select(masks | bit, masks);
                bit += bit;
            }
            let own_bit = row - first as u32;
            let itself = own_bit
                .simd_lt(MASK_BITS as u32)
                .select(Words::<S>::splat(simd, 1) << own_bit, zero);
            let masks = is_ball.select(masks & !itself, zero);
            self.add_windows(
                masks,
                (tile as u32).wrapping_add(to_local),
                (first as u32).wrapping_add(others.to_local),
            );
            if self.unreported > REPORT_EVERY {
                self.report()?;
            }
        }
        Some(())
    }

    /// Cuts masks of 32 balls into as many windows as this instruction set needs.
    #[inline(always)]
    fn add_windows(&mut self, masks: Words<S>, tile: u32, first: u32) {
        let whole_window = u32::MAX >> (MASK_BITS - 2 * Floats::<S>::LEN);
        let mut wanted = masks.as_slice().iter().fold(0, |any, mask| any | mask);
        while wanted != 0 {
            let skipped = wanted.trailing_zeros();
            let mut masks = (masks >> skipped) & whole_window;
            let counts = masks.count_ones();
            let passes = counts.reduce_max();
            self.windows.list.push(Window {
                tile,
                start: first + skipped,
                passes,
            });
            // Most windows have up to four passes. Always writing four, and dropping the excess, saves a branch.
            let end = self.windows.picks.len() + passes as usize * Floats::<S>::LEN;
            while self.windows.picks.len() < end {
                self.windows
                    .picks
                    .extend_from_slice(pop_four::<S>(&mut masks).as_slice());
            }
            self.windows.picks.truncate(end);
            self.unreported += counts.reduce_sum() as usize;
            wanted &= !(whole_window << skipped);
        }
    }

    #[inline(always)]
    fn report(&mut self) -> Option<()> {
        self.windows.entries += self.unreported;
        self.budget.spend(std::mem::take(&mut self.unreported))
    }

    /// Lists the neighbours of the balls in some lines, among those of the lines that `beside` gives for each.
    #[inline(always)]
    fn scan_lines<'g>(
        &mut self,
        (grid, cells_per_unit): (&'g Grid, f64),
        (lines, to_local): (Range<usize>, u32),
        beside: impl Fn(usize) -> [Option<(Line<'g>, u32)>; 3],
        candidates: &mut Vec<Candidates>,
    ) -> Option<()> {
        let width = Floats::<S>::LEN;
        let along = self.rows.anchor[1 - grid.across];
        let balls = grid.line(lines.start).rows().start..grid.line(lines.end - 1).rows().end;
        candidates.clear();
        for number in lines {
            let line = grid.line(number);
            let beside = beside(number);
            let Range { start: mut at, end } = line.rows();
            while at < end {
                // Where a line is folded, consecutive balls can be far apart, so each looks around by itself.
                let next = if line.hash.is_straight {
                    (at + 1).next_multiple_of(width).min(end)
                } else {
                    at + 1
                };
                let first = cell_number(along[at], cells_per_unit);
                let last = cell_number(along[next - 1], cells_per_unit);
                for &(other, to_local) in beside.iter().flatten() {
                    let rows = other.rows_around(first, last);
                    add_candidates(
                        candidates,
                        Candidates {
                            start: rows.start as u32,
                            end: rows.end as u32,
                            to_local,
                        },
                    );
                }
                if next % width == 0 || next == balls.end {
                    for others in candidates.drain(..) {
                        self.scan(at / width * width, &balls, to_local, others)?;
                    }
                }
                at = next;
            }
        }
        Some(())
    }
}

/// Keeps the runs apart and in order of their rows.
#[inline(always)]
fn add_candidates(runs: &mut Vec<Candidates>, mut new: Candidates) {
    if new.start >= new.end {
        return;
    } else if runs.last().is_none_or(|last| last.end < new.start) {
        return runs.push(new);
    }
    runs.retain(|run| {
        let joins = run.to_local == new.to_local && run.start <= new.end && new.start <= run.end;
        if joins {
            new.start = new.start.min(run.start);
            new.end = new.end.max(run.end);
        }
        !joins
    });
    runs.insert(runs.partition_point(|run| run.start < new.start), new);
}

impl NeighbourList {
    fn reset(&mut self, workers: Workers, batch: &Batch) {
        self.rows = batch.rows.clone();
        self.lanes = dispatch!(workers.instructions.0, simd => register_lanes(simd));
        self.halo.clear();
        self.windows.list.clear();
        self.windows.picks.clear();
        self.windows.entries = 0;
    }

    /// Returns what to add to these rows to get their local numbers.
    fn add_to_halo(&mut self, grid: &Grid, rows: Range<usize>) -> u32 {
        if !rows.is_empty() {
            let batch = grid.batch_of_row(rows.start);
            let local = self.local_count();
            let rows = rows.start / LANES * LANES..rows.end.next_multiple_of(LANES);
            match self.halo.last_mut() {
                Some(last)
                    if last.batch == batch
                        && (last.rows.start..=last.rows.end).contains(&rows.start) =>
                {
                    last.rows.end = last.rows.end.max(rows.end);
                }
                _ => self.halo.push(HaloRun { batch, rows, local }),
            }
        }
        self.halo
            .last()
            .map_or(0, |last| last.local.wrapping_sub(last.rows.start) as u32)
    }

    /// Finds this batch's pairs through the grid. Gives up once the budget is blown.
    pub fn search(
        &mut self,
        workers: Workers,
        grid: &Grid,
        batch: &Batch,
        rows: &Columns<&[f32]>,
        budget: &Budget,
    ) {
        self.reset(workers, batch);
        let level = &grid.levels[batch.level];
        let lines = batch.lines.clone();
        if level.non_colliding {
            return;
        }
        let mut border = |line: usize, exists: bool| {
            (batch.leads && exists).then(|| (line, self.add_to_halo(grid, grid.line(line).rows())))
        };
        let before = border(lines.start.wrapping_sub(1), lines.start > level.first_line);
        let after = border(lines.end, lines.end < level.first_line + level.hash.size());
        let to_local = (batch.rows.start as u32).wrapping_neg();
        let cells = (grid, level.cells_per_unit * CELLS_PER_WIDTH as f64);
        let line = |number: usize| {
            let border = [before, after]
                .into_iter()
                .flatten()
                .find(|border| border.0 == number);
            let to_local = if lines.contains(&number) {
                to_local
            } else {
                border?.1
            };
            Some((grid.line(number), to_local))
        };
        let found = CANDIDATES.with_borrow_mut(|candidates| {
            dispatch!(workers.instructions.0, simd => {
                let margin = 2.0 * level.skin;
                let windows = &mut self.windows;
                let mut scanner = Scanner { simd, rows, margin, windows, budget, unreported: 0 };
                let all_three = |number: usize| [number.wrapping_sub(1), number, number + 1].map(line);
                scanner.scan_lines(cells, (lines.clone(), to_local), all_three, candidates)?;
                for (border, facing) in [(before, lines.start), (after, lines.end - 1)] {
                    let Some((number, to_local)) = border else { continue };
                    scanner.scan_lines(cells, (number..number + 1, to_local), |_| [line(facing), None, None], candidates)?;
                }
                scanner.report()
            })
        });
        if found.is_some()
            && grid
                .levels
                .get(batch.level + 1)
                .is_some_and(|finer| !finer.non_colliding)
        {
            FINER.with_borrow_mut(|found| {
                self.search_finer_levels(grid, batch, rows, budget, found)
            });
        }
    }

    fn search_finer_levels(
        &mut self,
        grid: &Grid,
        batch: &Batch,
        rows: &Columns<&[f32]>,
        budget: &Budget,
        found: &mut Vec<[u32; 2]>,
    ) {
        found.clear();
        for finer in grid.levels[batch.level + 1..]
            .iter()
            .filter(|level| !level.non_colliding)
        {
            let margin = grid.levels[batch.level].skin + finer.skin;
            for row in batch.balls() {
                let anchor = rows.anchor(row);
                let reach = rows.radius[row] + margin;
                let before = found.len();
                let corner = reach + finer.largest_radius + anchor.abs() * f32::EPSILON;
                grid.visit_level(finer, [anchor - corner, anchor + corner], |others| {
                    let near = others.filter(|&other| {
                        anchor.distance(rows.anchor(other)) < reach + rows.radius[other]
                    });
                    found.extend(near.map(|other| [other as u32, (row - batch.rows.start) as u32]));
                });
                if found.len() > before && budget.spend(2 * (found.len() - before)).is_none() {
                    return;
                }
            }
        }
        found.sort_unstable();
        let mut last_added = None;
        let mut to_local = 0;
        for index in 0..found.len() {
            let [other, own] = found[index];
            if last_added.replace(other / LANES as u32) != Some(other / LANES as u32) {
                to_local = self.add_to_halo(grid, other as usize..other as usize + 1);
            }
            found[index][0] = other.wrapping_add(to_local);
            found.push([own, found[index][0]]);
        }
        self.add_entries(found);
    }

    /// Lists entries, each a ball's local number and its neighbour's, that come in no order.
    fn add_entries(&mut self, entries: &mut [[u32; 2]]) {
        let width = self.lanes as u32;
        let Windows {
            list,
            picks,
            entries: count,
        } = &mut self.windows;
        entries.sort_unstable_by_key(|&[own, other]| {
            u64::from(own & !(width - 1)) << 32 | u64::from(other)
        });
        *count += entries.len();
        let earlier = list.len();
        let mut first_place = 0;
        let mut taken = [0; LANES];
        for &mut [own, other] in entries {
            let tile = own & !(width - 1);
            let lane = (own & (width - 1)) as usize;
            if !list[earlier..]
                .last()
                .is_some_and(|last| last.tile == tile && other < last.start + 2 * width)
            {
                list.push(Window {
                    tile,
                    start: other,
                    passes: 0,
                });
                first_place = picks.len();
                taken = [0; LANES];
            }
            let window = list.last_mut().expect("there is one now");
            if taken[lane] == window.passes {
                window.passes += 1;
                picks.resize(picks.len() + width as usize, -1);
            }
            picks[first_place + (taken[lane] * width) as usize + lane] =
                (other - window.start) as i8;
            taken[lane] += 1;
        }
    }

    /// Finds the pairs of a batch that holds every colliding ball by testing each against all the others.
    pub fn search_naively(
        &mut self,
        workers: Workers,
        batch: &Batch,
        margin: f32,
        rows: &Columns<&[f32]>,
        budget: &Budget,
    ) {
        const PART_BALLS: usize = 8 * LANES;
        self.reset(workers, batch);
        let balls = batch.balls();
        let width = self.lanes;
        let mut parts: Vec<(Range<usize>, Windows)> = runs(balls.end, PART_BALLS)
            .map(|run| (run, Windows::default()))
            .collect();
        workers.each(&mut parts, |_, (run, windows)| {
            dispatch!(workers.instructions.0, simd => {
                let mut scanner = Scanner { simd, rows, margin, windows, budget, unreported: 0 };
                for tile in run.clone().step_by(width).filter(|_| !budget.is_exceeded()) {
                    scanner.scan(tile, &balls, 0, Candidates { start: 0, end: balls.end as u32, to_local: 0 })?;
                }
                scanner.report()
            });
        });
        for (_, part) in parts {
            self.windows.list.extend(part.list);
            self.windows.picks.extend(part.picks);
            self.windows.entries += part.entries;
        }
    }
}

fn register_lanes<S: Simd>(_: S) -> usize {
    Floats::<S>::LEN
}
