//! Lists the pairs whose anchors are so close that they could touch within their skins.

use std::cell::RefCell;
use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};

use super::grid::{Batch, CELLS_PER_WIDTH, Grid, Line};
use super::hash::cell_number;
use super::list::{FIRST_OWN, HaloRun, NOBODY, NeighbourList, Span};
use super::scan::{Budget, Run, Scanner};
use crate::base::gather::Passes;
use crate::base::parallel::{Workers, runs};
use crate::base::wide::{LANES, WideInt};
use crate::model::balls::Columns;

thread_local! {
    static CANDIDATES: RefCell<Vec<Run>> = RefCell::default();
    static ENTRIES: RefCell<Vec<[u32; 2]>> = RefCell::default();
}

/// A line, and what to add to its rows to get their local numbers.
type LocalLine<'a> = (Line<'a>, i32);

/// What all the batches search with.
pub(super) struct Search<'a> {
    pub workers: Workers,
    pub grid: &'a Grid,
    pub rows: Columns<&'a [f32]>,
    pub budget: Budget,
}

impl Search<'_> {
    /// Finds a batch's pairs through the grid. Gives up once the budget is exceeded.
    pub fn through_grid(&self, batch: &Batch, list: &mut NeighbourList) {
        list.reset(batch);
        let has_contacts = |level: usize| {
            self.grid
                .levels
                .get(level)
                .is_some_and(|level| !level.non_colliding)
        };
        if has_contacts(batch.level)
            && self.own_level(batch, list).is_some()
            && has_contacts(batch.level + 1)
        {
            ENTRIES.with_borrow_mut(|entries| self.finer_levels(batch, list, entries));
        }
    }

    fn own_level(&self, batch: &Batch, list: &mut NeighbourList) -> Option<()> {
        let grid = self.grid;
        let level = &grid.levels[batch.level];
        let lines = &batch.lines;
        let mut border = |line: usize, exists: bool| {
            (batch.leads && exists).then(|| {
                (
                    grid.line(line),
                    list.add_to_halo(grid, grid.line(line).rows()),
                )
            })
        };
        let before = border(lines.start.wrapping_sub(1), lines.start > level.first_line);
        let after = border(lines.end, lines.end < level.first_line + level.hash.size());
        let own_line = |number: usize| {
            (
                grid.line(number),
                FIRST_OWN as i32 - batch.rows.start as i32,
            )
        };
        let with_sides = |number: usize| {
            let below = if number > lines.start {
                Some(own_line(number - 1))
            } else {
                before
            };
            let above = if number + 1 < lines.end {
                Some(own_line(number + 1))
            } else {
                after
            };
            (own_line(number).0, [below, Some(own_line(number)), above])
        };
        let own = Run::new(batch.balls(), own_line(lines.start).1);
        let cells_per_unit = level.cells_per_unit * CELLS_PER_WIDTH as f64;

        CANDIDATES.with_borrow_mut(|candidates| dispatch!(self.workers.instructions.0, simd => {
            let output = (&mut list.spans, &mut list.passes);
            let mut scanner = Scanner::new(simd, &self.rows, 2.0 * level.skin, output, &self.budget);
            candidates.clear();
            for number in lines.clone() {
                self.scan_line(&mut scanner, own, with_sides(number), cells_per_unit, candidates)?;
            }
            for (border, facing) in [(before, lines.start), (after, lines.end - 1)] {
                let Some((line, to_local)) = border else { continue };
                let sides = (line, [Some(own_line(facing)), None, None]);
                self.scan_line(&mut scanner, Run::new(line.rows(), to_local), sides, cells_per_unit, candidates)?;
            }
            scanner.report()
        }))
    }

    /// Lists the neighbours of a line's balls among the lines beside it. A block that goes on into the next line of `balls`
    /// leaves its candidates for the next call.
    #[inline(always)]
    fn scan_line<S: Simd>(
        &self,
        scanner: &mut Scanner<'_, S>,
        balls: Run,
        (line, beside): (Line<'_>, [Option<LocalLine<'_>>; 3]),
        cells_per_unit: f64,
        candidates: &mut Vec<Run>,
    ) -> Option<()> {
        let along = self.rows.anchor[1 - self.grid.across];
        let Range {
            start: mut row,
            end,
        } = line.rows();
        while row < end {
            // Where a line is folded, consecutive balls can be far apart, so each looks around by itself.
            let next = if line.hash.is_straight {
                (row + 1).next_multiple_of(LANES).min(end)
            } else {
                row + 1
            };
            let first_cell = cell_number(along[row], cells_per_unit);
            let last_cell = cell_number(along[next - 1], cells_per_unit);
            for (other, to_local) in beside.iter().flatten() {
                add_run(
                    candidates,
                    Run::new(other.rows_around(first_cell, last_cell), *to_local),
                );
            }
            if next % LANES == 0 || next == balls.end as usize {
                scanner.scan(row / LANES * LANES, balls, candidates)?;
                candidates.clear();
            }
            row = next;
        }
        Some(())
    }

    fn finer_levels(
        &self,
        batch: &Batch,
        list: &mut NeighbourList,
        entries: &mut Vec<[u32; 2]>,
    ) -> Option<()> {
        let Self { grid, rows, .. } = self;
        // At first each entry is the finer ball's row and the batch's own ball's local number.
        entries.clear();
        for finer in grid.levels[batch.level + 1..]
            .iter()
            .filter(|level| !level.non_colliding)
        {
            let margin = grid.levels[batch.level].skin + finer.skin;
            for (row, local) in batch.balls().zip(FIRST_OWN as u32..) {
                let anchor = rows.anchor(row);
                let reach = rows.radius[row] + margin;
                let corner = reach + finer.largest_radius + anchor.abs() * f32::EPSILON;
                let before = entries.len();
                grid.visit_level(finer, [anchor - corner, anchor + corner], |others| {
                    let near = others.filter(|&other| {
                        anchor.distance(rows.anchor(other)) < reach + rows.radius[other]
                    });
                    entries.extend(near.map(|other| [other as u32, local]));
                });
                if entries.len() > before {
                    self.budget.spend(2 * (entries.len() - before))?;
                }
            }
        }
        entries.sort_unstable();
        let mut last_block = None;
        let mut to_local = 0;
        for index in 0..entries.len() {
            let [row, own] = entries[index];
            let block = row as usize / LANES;
            if last_block.replace(block) != Some(block) {
                to_local = list.add_to_halo(grid, row as usize..row as usize + 1);
            }
            let other = row.wrapping_add_signed(to_local);
            entries[index] = [other, own];
            entries.push([own, other]);
        }
        list.add_entries(self.workers.instructions.0, entries);
        Some(())
    }

    /// Finds the pairs of a batch that holds every colliding ball, by testing each against all the others.
    pub fn naively(&self, batch: &Batch, list: &mut NeighbourList) {
        const BALLS_PER_TASK: usize = 16 * LANES;
        list.reset(batch);
        let all = Run::new(batch.balls(), FIRST_OWN as i32);
        let margin = 2.0 * self.grid.levels[batch.level].skin;
        let mut parts: Vec<(Range<usize>, Vec<Span>, Passes)> =
            runs(batch.balls().end, BALLS_PER_TASK)
                .map(|rows| (rows, Vec::new(), Passes::default()))
                .collect();
        self.workers.each(&mut parts, |_, (rows, spans, passes)| {
            dispatch!(self.workers.instructions.0, simd => {
                let mut scanner = Scanner::new(simd, &self.rows, margin, (spans, passes), &self.budget);
                for block in rows.clone().step_by(LANES).take_while(|_| !self.budget.is_exceeded()) {
                    scanner.scan(block, all, &[all])?;
                }
                scanner.report()
            });
        });
        dispatch!(self.workers.instructions.0, simd => {
            for (_, spans, passes) in parts {
                list.spans.extend(spans);
                for pass in 0..passes.len() {
                    list.passes.push(WideInt::load_array(simd, passes.indices(pass).map(u32::cast_signed)));
                }
            }
        });
    }
}

/// Keeps the runs apart and in order of their rows.
#[inline(always)]
fn add_run(runs: &mut Vec<Run>, new: Run) {
    if new.start >= new.end {
        return;
    }
    if runs.last().is_none_or(|last| last.end < new.start) {
        runs.push(new)
    } else {
        merge_run(runs, new)
    }
}

fn merge_run(runs: &mut Vec<Run>, mut new: Run) {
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
    fn reset(&mut self, batch: &Batch) {
        self.rows = batch.rows.clone();
        self.halo.clear();
        self.spans.clear();
        self.passes.clear();
    }

    /// Returns what to add to these rows to get their local numbers.
    fn add_to_halo(&mut self, grid: &Grid, rows: Range<usize>) -> i32 {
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
            .map_or(0, |last| last.local as i32 - last.rows.start as i32)
    }

    /// Lists entries, each a ball's local number and its neighbour's, that come in no order.
    fn add_entries(&mut self, instructions: Level, entries: &mut [[u32; 2]]) {
        let block_of = |&[own, _]: &[u32; 2]| own / LANES as u32;
        entries.sort_unstable_by_key(|&[own, other]| u64::from(own) << 32 | u64::from(other));
        dispatch!(instructions, simd => {
            for block in entries.chunk_by(|a, b| block_of(a) == block_of(b)) {
                let mut lanes: [&[[u32; 2]]; LANES] = Default::default();
                for ball in block.chunk_by(|a, b| a[0] == b[0]) {
                    lanes[ball[0][0] as usize % LANES] = ball;
                }
                let passes = lanes.iter().map(|lane| lane.len()).max().unwrap_or(0);
                for pass in 0..passes {
                    let others = lanes.map(|lane| lane.get(pass).map_or(NOBODY as i32, |&[_, other]| other as i32));
                    self.passes.push(WideInt::load_array(simd, others));
                }
                self.spans.push(Span { block: block_of(&block[0]), passes: passes as u32 });
            }
        });
    }
}
