//! Lists the pairs whose anchors are so close that they could touch within their skins.

use std::cell::RefCell;
use std::ops::Range;

use fearless_simd::{dispatch, prelude::*};

use super::consecutive::ConsecutivePairs;
use super::grid::{Batch, CELLS_PER_WIDTH, Grid, Line};
use super::hash::cell_number;
use super::levels::Level;
use super::list::NeighbourList;
use super::scan::{Budget, Scanner, is_listed};
use crate::base::gather::Passes;
use crate::base::mail::{Mail, Outbox};
use crate::base::order::Order;
use crate::base::parallel::{Workers, runs};
use crate::base::wide::{BLOCK, width};
use crate::model::balls::Columns;

thread_local! {
    static CANDIDATES: RefCell<Vec<Range<usize>>> = RefCell::default();
    static CONSECUTIVE: RefCell<ConsecutivePairs> = RefCell::default();
    static FROM_OTHER_LEVELS: RefCell<Vec<[usize; 2]>> = RefCell::default();
}

/// What all the batches search with.
pub(super) struct PairSearch<'a> {
    pub workers: Workers,
    pub grid: &'a Grid,
    pub rows: Columns<&'a [f32]>,
    pub budget: Budget,
}

impl PairSearch<'_> {
    /// Finds a batch's pairs with smaller balls, and sends each ball its neighbour. Gives up once the budget is exceeded.
    pub fn in_finer_levels(
        &self,
        batch: &Batch,
        list: &mut NeighbourList,
        outbox: &mut Outbox<usize>,
    ) -> Option<()> {
        let Self { grid, rows, .. } = self;
        let level = &grid.levels[batch.level];
        for finer in grid.levels[batch.level + 1..]
            .iter()
            .filter(|level| !level.non_colliding)
        {
            let margin = level.skin + finer.skin;
            for row in batch.balls() {
                let anchor = rows.anchor(row);
                let reach = rows.radius[row] + margin;
                let corner = reach + finer.largest_radius + anchor.abs() * f32::EPSILON;
                let mut found = 0;
                for others in grid.runs_in(finer, [anchor - corner, anchor + corner]) {
                    for other in others.filter(|&other| is_listed(rows, [row, other], margin)) {
                        if finer.family == level.family {
                            outbox.send(row, other);
                            outbox.send(other, row);
                        } else {
                            list.foreign.push([row, other]);
                        }
                        found += 1;
                    }
                }
                if found > 0 {
                    self.budget.spend(2 * found)?;
                }
            }
        }
        Some(())
    }

    /// Lists a batch's neighbours on its own level, and those that it has been sent.
    pub fn through_grid(&self, index: usize, list: &mut NeighbourList, sent: &Mail<usize>) {
        let grid = self.grid;
        let batch = &grid.batches[index];
        let beside = grid.beside(index);
        let contents = grid.contents_of(beside.clone());
        let radius = contents.shared_radius();
        list.reads.extend(beside);

        let mut sent_pairs = FROM_OTHER_LEVELS.take();
        let letters = sent.collect(&batch.rows);
        sent_pairs.clear();
        sent_pairs.extend(letters.map(|letter| [letter.row, letter.content]));
        sent_pairs.sort_unstable();
        let mut last_read = 0..0;
        for &[_, other] in &sent_pairs {
            if !last_read.contains(&other) {
                let read = grid.batch_of_row(other);
                last_read = grid.batches[read].rows.clone();
                list.reads.push(read);
            }
        }
        list.reads.order();
        list.reads.dedup();

        let level = &grid.levels[batch.level];
        let margin = 2.0 * level.skin;
        let mut candidates = CANDIDATES.take();
        let mut consecutive = CONSECUTIVE.take();
        dispatch!(self.workers.instructions.0, simd => {
            let passes = &mut list.contacts;
            passes.has_consecutive =
                !contents.any_drops && consecutive.find(&self.rows, batch.balls(), margin);
            LineSearch {
                scanner: Scanner::new(simd, &self.rows, radius, margin, passes, &self.budget),
                grid,
                level,
                along: self.rows.anchor[1 - grid.across],
                candidates: &mut candidates,
                consecutive: &consecutive,
            }
            .run(batch, &sent_pairs)
        });
        CANDIDATES.set(candidates);
        CONSECUTIVE.set(consecutive);
        FROM_OTHER_LEVELS.set(sent_pairs);
    }

    /// Finds the pairs of a batch that holds every colliding ball, by testing each against all the others.
    pub fn naively(&self, index: usize, list: &mut NeighbourList) {
        const BALLS_PER_TASK: usize = 8 * BLOCK;
        let batch = &self.grid.batches[index];
        let margin = 2.0 * self.grid.levels[batch.level].skin;
        let radius = batch.contents.shared_radius();
        let mut parts: Vec<(Range<usize>, Passes)> = runs(batch.rows.end, BALLS_PER_TASK)
            .map(|rows| (rows, Passes::default()))
            .collect();
        self.workers.each(&mut parts[..], |_, (rows, passes)| {
            passes.reset(rows.start, self.grid.listed_rows());
            dispatch!(self.workers.instructions.0, simd => {
                let scanner = Scanner::new(simd, &self.rows, radius, margin, passes, &self.budget);
                scan_all(scanner, rows.clone(), batch.balls(), &self.budget)
            });
        });
        list.reads.push(index);
        if !self.budget.is_exceeded() {
            for (_, passes) in &parts {
                list.contacts.append(passes);
            }
        }
    }
}

#[inline(always)]
fn scan_all<S: Simd>(
    mut scanner: Scanner<'_, S>,
    rows: Range<usize>,
    balls: Range<usize>,
    budget: &Budget,
) -> Option<()> {
    budget.spend(0)?;
    for first in rows.step_by(width::<S>()) {
        scanner.begin(first);
        scanner.scan(&balls, balls.clone())?;
        scanner.add_passes()?;
    }
    scanner.report()
}

/// Goes through a batch's balls. Each looks for neighbours in its own line, and in those on both sides.
struct LineSearch<'a, S: Simd> {
    scanner: Scanner<'a, S>,
    grid: &'a Grid,
    level: &'a Level,
    along: &'a [f32],
    candidates: &'a mut Vec<Range<usize>>,
    consecutive: &'a ConsecutivePairs,
}

impl<'a, S: Simd> LineSearch<'a, S> {
    /// `sent_pairs` are listed too. They are in order.
    #[inline(always)]
    fn run(mut self, batch: &Batch, mut sent_pairs: &[[usize; 2]]) -> Option<()> {
        let mut number = batch.lines.start;
        let mut lines = [number.wrapping_sub(1), number, number + 1].map(|line| self.line(line));
        let mut line_end = lines[1].rows().end;
        for first in batch.rows.clone().step_by(width::<S>()) {
            self.scanner.begin(first);
            if self.scanner.passes.has_consecutive {
                self.scanner.add_consecutive(self.consecutive);
            }
            let end = batch.balls().end.min(first + width::<S>());
            let mut row = first;
            while row < end {
                while line_end <= row {
                    number += 1;
                    lines = [lines[1], lines[2], self.line(number + 1)];
                    line_end = lines[1].rows().end;
                }
                let balls = row..end.min(line_end);
                row = balls.end;
                self.scan_lines(balls, &lines)?;
            }
            self.scanner.add_passes()?;
            if !sent_pairs.is_empty() {
                let count = sent_pairs.partition_point(|&[own, _]| own < end);
                let own_pairs = sent_pairs.split_off(..count)?;
                for pairs in own_pairs.chunk_by(|a, b| a[0] == b[0]) {
                    let others = pairs.iter().map(|&[_, other]| other);
                    self.scanner.passes.extend(pairs[0][0], others);
                }
            }
        }
        self.scanner.report()
    }

    /// An empty one, if it is beyond the level.
    #[inline(always)]
    fn line(&self, number: usize) -> Line<'a> {
        if number.wrapping_sub(self.level.first_line) < self.level.hash.size() {
            self.grid.line(number)
        } else {
            Line::empty()
        }
    }

    /// The balls are in the middle line.
    #[inline(always)]
    fn scan_lines(&mut self, balls: Range<usize>, lines: &[Line<'_>; 3]) -> Option<()> {
        let cells_per_unit = self.level.cells_per_unit * CELLS_PER_WIDTH as f64;
        let along = self.along;
        let cell = |row: usize| cell_number(along[row], cells_per_unit);
        if lines[1].hash.is_straight {
            let (first, last) = lines[1]
                .hash
                .whole_entries(cell(balls.start), cell(balls.end - 1));
            for line in lines {
                self.scanner.scan(&balls, line.rows_around(first, last))?;
            }
            return Some(());
        }
        // Where a line is folded, consecutive balls can be far apart, so each looks around by itself.
        self.candidates.clear();
        for line in lines {
            for row in balls.clone() {
                add_run(self.candidates, line.rows_around(cell(row), cell(row)));
            }
        }
        for rows in self.candidates.iter() {
            self.scanner.scan(&balls, rows.clone())?;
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
