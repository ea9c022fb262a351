//! Lists the pairs whose anchors are so close that they could touch within their skins.

use std::cell::RefCell;
use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};

use super::grid::{Batch, CELLS_PER_WIDTH, Grid, Line};
use super::hash::cell_number;
use super::list::{FIRST_OWN, HaloRun, NeighbourList};
use super::scan::{Budget, Scanner, Seekers, is_listed};
use crate::base::gather::Passes;
use crate::base::parallel::{Workers, runs};
use crate::base::wide::{LANES, WideInt};
use crate::model::balls::Columns;

thread_local! {
    static CANDIDATES: RefCell<Vec<Range<usize>>> = RefCell::default();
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
        list.reset(batch.rows.clone());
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
        let cells_per_unit = level.cells_per_unit * CELLS_PER_WIDTH as f64;

        CANDIDATES.with_borrow_mut(|candidates| {
            dispatch!(self.workers.instructions.0, simd => {
                let output = (&mut list.blocks, &mut list.passes);
                let mut search = LineSearch {
                    scanner: Scanner::new(
                        simd,
                        &self.rows,
                        grid.across,
                        2.0 * level.skin,
                        output,
                        &self.budget,
                    ),
                    along: self.rows.anchor[1 - grid.across],
                    cells_per_unit,
                    candidates,
                };
                for number in lines.clone() {
                    let next = if number + 1 < lines.end {
                        Some(own_line(number + 1))
                    } else {
                        after
                    };
                    search.scan_line(own_line(number), true, next, batch.balls().end)?;
                }
                if let Some(border) = before {
                    search.scan_line(
                        border,
                        false,
                        Some(own_line(lines.start)),
                        border.0.rows().end,
                    )?;
                }
                search.scanner.report()
            })
        })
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
                for others in grid.runs_in(finer, [anchor - corner, anchor + corner]) {
                    let near = others.filter(|&other| is_listed(rows, [row, other], margin));
                    entries.extend(near.map(|other| [other as u32, local]));
                }
                if entries.len() > before {
                    self.budget.spend(entries.len() - before)?;
                }
            }
        }
        entries.sort_unstable();
        let mut last_block = None;
        let mut to_local = 0;
        for entry in entries.iter_mut() {
            let [row, own] = *entry;
            let block = row as usize / LANES;
            if last_block.replace(block) != Some(block) {
                to_local = list.add_to_halo(grid, row as usize..row as usize + 1);
            }
            let other = row.wrapping_add_signed(to_local);
            *entry = [own, other];
        }
        list.add_entries(self.workers.instructions.0, entries);
        Some(())
    }

    /// Finds the pairs of a batch that holds every colliding ball, by testing each against all the others.
    pub fn naively(&self, batch: &Batch, list: &mut NeighbourList) {
        const BALLS_PER_TASK: usize = 16 * LANES;
        list.reset(batch.rows.clone());
        let to_local = FIRST_OWN as i32;
        let margin = 2.0 * self.grid.levels[batch.level].skin;
        let mut parts: Vec<(Range<usize>, Vec<u32>, Passes)> =
            runs(batch.balls().end, BALLS_PER_TASK)
                .map(|rows| (rows, Vec::new(), Passes::default()))
                .collect();
        self.workers.each(&mut parts, |_, (rows, blocks, passes)| {
            dispatch!(self.workers.instructions.0, simd => {
                let mut scanner = Scanner::new(
                    simd,
                    &self.rows,
                    self.grid.across,
                    margin,
                    (blocks, passes),
                    &self.budget,
                );
                for block in rows
                    .clone()
                    .step_by(LANES)
                    .take_while(|_| !self.budget.is_exceeded())
                {
                    let seekers = Seekers {
                        first_row: block,
                        balls: batch.balls(),
                        to_local,
                    };
                    scanner.scan::<true>(&seekers, batch.balls(), to_local)?;
                    scanner.add_passes(&seekers)?;
                }
                scanner.report()
            });
        });
        dispatch!(self.workers.instructions.0, simd => {
            for (_, blocks, passes) in parts {
                list.blocks.extend(blocks);
                for pass in 0..passes.len() {
                    list.passes.push(WideInt::load_array(
                        simd,
                        passes.indices(pass).map(u32::cast_signed),
                    ));
                }
            }
        });
    }
}

/// Goes through a batch's lines. Each looks for neighbours in itself and in the next.
struct LineSearch<'a, S: Simd> {
    scanner: Scanner<'a, S>,
    along: &'a [f32],
    cells_per_unit: f64,
    candidates: &'a mut Vec<Range<usize>>,
}

impl<S: Simd> LineSearch<'_, S> {
    /// A block that goes on into another line, before the row `last`, is listed with that line.
    #[inline(always)]
    fn scan_line(
        &mut self,
        own: LocalLine<'_>,
        with_itself: bool,
        next: Option<LocalLine<'_>>,
        last: usize,
    ) -> Option<()> {
        let (line, to_local) = own;
        let Range {
            start: mut row,
            end,
        } = line.rows();
        while row < end {
            let first_row = row / LANES * LANES;
            let balls = row..end.min(first_row + LANES);
            row = balls.end;
            let seekers = Seekers {
                first_row,
                balls,
                to_local,
            };
            if with_itself {
                self.scan_block::<true>(&seekers, line, own)?;
            }
            if let Some(next) = next {
                self.scan_block::<false>(&seekers, line, next)?;
            }
            if row % LANES == 0 || row == last {
                self.scanner.add_passes(&seekers)?;
            }
        }
        Some(())
    }

    #[inline(always)]
    fn scan_block<const SAME_LINE: bool>(
        &mut self,
        seekers: &Seekers,
        line: Line<'_>,
        (other, to_local): LocalLine<'_>,
    ) -> Option<()> {
        let cell = |row: usize| cell_number(self.along[row], self.cells_per_unit);
        let balls = seekers.balls.clone();
        if line.hash.is_straight {
            let rows = other.rows_around(cell(balls.start), cell(balls.end - 1));
            return self.scanner.scan::<SAME_LINE>(seekers, rows, to_local);
        }
        // Where a line is folded, consecutive balls can be far apart, so each looks around by itself.
        self.candidates.clear();
        for row in balls {
            add_run(self.candidates, other.rows_around(cell(row), cell(row)));
        }
        for rows in self.candidates.iter() {
            self.scanner
                .scan::<SAME_LINE>(seekers, rows.clone(), to_local)?;
        }
        Some(())
    }
}

/// Keeps the runs apart and in order of their rows.
fn add_run(runs: &mut Vec<Range<usize>>, mut new: Range<usize>) {
    if new.is_empty() {
        return;
    }
    runs.retain(|run| {
        let joins = run.start <= new.end && new.start <= run.end;
        if joins {
            new = new.start.min(run.start)..new.end.max(run.end);
        }
        !joins
    });
    runs.insert(runs.partition_point(|run| run.start < new.start), new);
}

impl NeighbourList {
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
                    let others = std::array::from_fn(|lane| {
                        lanes[lane]
                            .get(pass)
                            .map_or(lane as i32, |&[_, other]| other as i32)
                    });
                    self.passes.push(WideInt::load_array(simd, others));
                    self.blocks.push(block_of(&block[0]));
                }
            }
        });
    }
}
