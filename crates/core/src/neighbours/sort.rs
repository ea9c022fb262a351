//! Files every ball in the grid: a stable counting sort by line, then by cell. Each pass over the balls is parallel.

use std::cell::RefCell;
use std::ops::Range;

use fearless_simd::dispatch;
use glam::Vec2;

use super::anchors::{Lead, bounds, move_anchors};
use super::batches::cut_batches;
use super::contents::Contents;
use super::grid::{Batch, CELLS_PER_WIDTH, Grid, LineHeader};
use super::hash::{FoldingHash, cell_number};
use super::reorder::SpareColumns;
use crate::base::parallel::{Workers, runs};
use crate::base::phase::{Observer, Phase};
use crate::model::Model;
use crate::model::balls::{Balls, Columns, NO_CONTACTS, NONE};
use crate::notes::{Noted, Notes};

const CHUNK_ROWS: usize = 2048;
const MOST_CHUNKS: usize = 256;
/// A line that is longer than this many cells for each of its balls joins them, up to so many in one. Beyond that it folds.
const CELLS_PER_BALL: usize = 3;
const MOST_JOINED: u64 = 8;
const MOST_LINES: usize = 1 << 16;
/// Balls that do not collide keep their order. This many share a line.
const NON_COLLIDING_PER_LINE: usize = 256;

/// A run of the rows as they were before the sort.
#[derive(Clone, Debug, Default)]
struct Chunk {
    rows: Range<usize>,
    /// For each row, whether it is to be filed.
    is_kept: Vec<bool>,
    bounds: [Vec2; 2],
    /// How many of its balls do not collide, and how many such come before it.
    non_colliding: usize,
    non_colliding_before: usize,
    lines: Range<usize>,
    /// Its rows in order of their line, and where each line's end.
    order: Vec<u32>,
    ends: Vec<u32>,
}

impl Chunk {
    #[inline(always)]
    fn survey(&mut self, own: &mut Columns<&mut [f32]>, slots: &[u32], lead: Option<Lead>) {
        self.is_kept.clear();
        if let Some(lead) = lead {
            move_anchors(own, lead);
            self.is_kept
                .extend(slots[self.rows.clone()].iter().map(|&slot| slot != NONE));
        } else {
            self.is_kept
                .extend(own.radius.iter().map(|&radius| radius > 0.0));
        }
        self.bounds = bounds(own, &self.is_kept);
        let rows = own.contact_radius.iter().zip(&self.is_kept);
        self.non_colliding = rows
            .map(|(&radius, &is_kept)| u32::from(is_kept & (radius == NO_CONTACTS)))
            .sum::<u32>() as usize;
    }

    #[inline(always)]
    fn rows_in(&self, line: usize) -> &[u32] {
        match line
            .checked_sub(self.lines.start)
            .and_then(|index| self.ends.get(index..index + 2))
        {
            Some(ends) => &self.order[ends[0] as usize..ends[1] as usize],
            None => &[],
        }
    }
}

#[derive(Default)]
struct SortBuffers {
    keys: Vec<u32>,
    cells: Vec<i64>,
    members: Vec<u32>,
    sources: Vec<usize>,
}

thread_local! {
    static BUFFERS: RefCell<SortBuffers> = RefCell::default();
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Sorter {
    chunks: Vec<Chunk>,
    line_counts: Vec<u32>,
    spare_columns: SpareColumns,
    spare_slots: Vec<u32>,
    /// For each row, the row its ball had before the last sort.
    pub source: Vec<u32>,
}

impl Sorter {
    /// Moves the anchors and finds their bounds. Without a lead the rows are those of an earlier sort, which is to be repeated:
    /// the anchors stay, and so do the rows that have been vacated since.
    fn survey(&mut self, workers: Workers, grid: &mut Grid, balls: &mut Balls, lead: Option<Lead>) {
        let size = balls.row_count().div_ceil(MOST_CHUNKS).max(CHUNK_ROWS);
        let runs = runs(balls.row_count(), size);
        self.chunks.resize_with(runs.len(), Chunk::default);
        self.chunks
            .iter_mut()
            .zip(runs)
            .for_each(|(chunk, run)| chunk.rows = run);
        let slots = &balls.slots;
        workers.each_with_rows(
            &mut self.chunks[..],
            |chunk| chunk * size,
            balls.columns.view_mut(),
            |_, chunk, mut own| {
                dispatch!(workers.instructions.0, _ => {
                    chunk.survey(&mut own, slots, lead)
                });
            },
        );
        grid.bounds = [Vec2::MAX, Vec2::MIN];
        let mut non_colliding = 0;
        for chunk in &mut self.chunks {
            grid.bounds = [
                grid.bounds[0].min(chunk.bounds[0]),
                grid.bounds[1].max(chunk.bounds[1]),
            ];
            chunk.non_colliding_before = non_colliding;
            non_colliding += chunk.non_colliding;
        }
    }

    /// Sorts the rows into `grid.levels`.
    pub(super) fn sort(
        &mut self,
        workers: Workers,
        grid: &mut Grid,
        model: &mut Model,
        notes: &mut Notes,
        lead: Option<Lead>,
        observe: Observer<'_>,
    ) {
        observe(Phase::Sort);
        self.survey(workers, grid, &mut model.balls, lead);
        let balls = &model.balls;
        let line_count = lay_out_lines(grid);
        workers.each(&mut self.chunks[..], |_, chunk| {
            BUFFERS.with_borrow_mut(|buffers| {
                dispatch!(workers.instructions.0, _ => {
                    sort_by_line(chunk, grid, balls, buffers)
                })
            });
        });
        observe(Phase::Serial);
        self.count_lines(line_count);
        cut_batches(&self.line_counts, grid);

        self.spare_slots.resize(grid.len(), NONE);
        self.source.resize(grid.len(), NONE);
        let Grid {
            levels,
            batches,
            across,
            starts,
            ..
        } = grid;

        observe(Phase::Sort);
        let places = (&mut self.spare_slots[..], &mut self.source[..]);
        let start_of = |batch: usize| starts[batch];
        workers.each_with_rows(&mut batches[..], start_of, places, |_, batch, places| {
            let (slots, source) = places;
            let along = &balls.columns.anchor[1 - *across];
            let cells_per_unit = levels[batch.level].cells_per_unit * CELLS_PER_WIDTH as f64;
            BUFFERS.with_borrow_mut(|buffers| {
                dispatch!(workers.instructions.0, _ => {
                    sort_by_cell(batch, &self.chunks, along, cells_per_unit, source, buffers)
                });
            });
            source[batch.ball_count..].fill(NONE);
            let source = &source[..batch.ball_count];
            slots[source.len()..].fill(NONE);
            for (slot, &row) in slots.iter_mut().zip(source) {
                *slot = balls.slots[row as usize];
            }
            batch.contents = Contents::of(source, &balls.columns.view(), slots, model.roster());
            let moved = slots.iter().zip(batch.balls());
            for (&slot, row) in moved.filter(|&(&slot, _)| slot != NONE) {
                balls.directory.set_row(slot, row);
            }
        });
        let balls = &mut model.balls;
        let new_row = |row: usize| {
            let slot = balls.slots[row];
            (slot != NONE).then(|| balls.directory.row(slot))
        };
        let columns = Noted {
            balls: balls.columns.each_mut(),
            notes: notes.each_mut(),
        };
        self.spare_columns
            .reorder(workers, grid, &self.source, new_row, columns);
        observe(Phase::Serial);
        std::mem::swap(&mut balls.slots, &mut self.spare_slots);
        balls.sorted_rows = balls.row_count();
        balls.vacated = 0;
    }

    fn count_lines(&mut self, line_count: usize) {
        self.line_counts.clear();
        self.line_counts.resize(line_count, 0);
        for chunk in &self.chunks {
            for (count, ends) in self.line_counts[chunk.lines.clone()]
                .iter_mut()
                .zip(chunk.ends.windows(2))
            {
                *count += ends[1] - ends[0];
            }
        }
    }
}

/// Gives each level its table of lines, and returns their total.
fn lay_out_lines(grid: &mut Grid) -> usize {
    let [low, high] = grid.bounds;
    grid.across = usize::from(high.y - low.y > high.x - low.x);
    let mut line_count = 0;
    for level in &mut grid.levels {
        let [first, last] =
            [low, high].map(|corner| cell_number(corner[grid.across], level.cells_per_unit));
        level.hash = if level.non_colliding {
            FoldingHash::new(0, (level.balls / NON_COLLIDING_PER_LINE) as i64, usize::MAX)
        } else {
            FoldingHash::new(
                first,
                last,
                (level.balls / 4).clamp(level.balls.min(64), MOST_LINES),
            )
        };
        level.first_line = line_count;
        line_count += level.hash.size();
    }
    line_count
}

#[inline(always)]
fn sort_by_line(chunk: &mut Chunk, grid: &Grid, balls: &Balls, buffers: &mut SortBuffers) {
    let by_reach = balls.columns.by_reach();
    let own = by_reach.slice(chunk.rows.clone());
    let keys = &mut buffers.keys;
    keys.clear();
    keys.resize(own.len(), NONE);
    // Each level, from the coarsest, claims the balls small enough for it. No branches, so each loop is vectorised.
    for &level in grid.levels.iter().filter(|level| !level.non_colliding) {
        let balls = own.anchor[grid.across]
            .iter()
            .zip(own.radius)
            .zip(&chunk.is_kept);
        for (key, ((&across, &radius), &is_kept)) in keys.iter_mut().zip(balls) {
            let line =
                level.first_line + level.hash.entry(cell_number(across, level.cells_per_unit));
            let claims = u32::from((radius <= level.largest_radius) & is_kept).wrapping_neg();
            *key = (line as u32 & claims) | (*key & !claims);
        }
    }
    if let Some(level) = grid.levels.last().filter(|_| chunk.non_colliding > 0) {
        let rows = (0..own.len())
            .filter(|&row| chunk.is_kept[row] && own.contact_radius[row] == NO_CONTACTS);
        for (row, rank) in rows.zip(chunk.non_colliding_before..) {
            keys[row] = (level.first_line + rank / NON_COLLIDING_PER_LINE) as u32;
        }
    }
    let (low, end) = keys.iter().fold((NONE, 0), |(low, end), &key| {
        (low.min(key), end.max(key.wrapping_add(1)))
    });
    let low = low.min(end);
    chunk.lines = low as usize..end as usize;

    // Rows of removed balls go to one more line at the end, which nothing reads.
    let lines = end - low;
    keys.iter_mut()
        .for_each(|key| *key = (*key - low).min(lines));
    chunk.ends.clear();
    chunk.ends.resize(lines as usize + 2, 0);
    chunk.order.resize(keys.len(), 0);
    counting_sort(
        keys,
        chunk.rows.start as u32..,
        &mut chunk.ends,
        &mut chunk.order,
    );
    chunk.ends.pop();
}

/// Writes the items to `sorted` in order of their keys. `starts` comes as zeros, one more than there are keys
/// to choose from, and leaves with the first place of each key and the end of the last.
#[inline(always)]
fn counting_sort(
    keys: &[u32],
    items: impl Iterator<Item = u32>,
    starts: &mut [u32],
    sorted: &mut [u32],
) {
    let cursors = &mut starts[1..];
    keys.iter().for_each(|&key| cursors[key as usize] += 1);
    let mut total = 0;
    for cursor in cursors.iter_mut() {
        total += std::mem::replace(cursor, total);
    }
    for (&key, item) in keys.iter().zip(items) {
        let cursor = &mut cursors[key as usize];
        sorted[*cursor as usize] = item;
        *cursor += 1;
    }
}

#[inline(always)]
fn sort_by_cell(
    batch: &mut Batch,
    chunks: &[Chunk],
    along: &[f32],
    cells_per_unit: f64,
    source: &mut [u32],
    buffers: &mut SortBuffers,
) {
    let SortBuffers {
        keys,
        cells,
        members,
        sources,
    } = buffers;
    let feeds =
        |chunk: &Chunk| chunk.lines.start < batch.lines.end && batch.lines.start < chunk.lines.end;
    sources.clear();
    sources.extend((0..chunks.len()).filter(|&chunk| feeds(&chunks[chunk])));
    batch.headers.clear();
    members.clear();
    keys.clear();
    let mut first_cell = 0;
    for line in batch.lines.clone() {
        let first = members.len();
        for &chunk in sources.iter() {
            members.extend_from_slice(chunks[chunk].rows_in(line));
        }
        let members = &members[first..];
        cells.resize(members.len(), 0);
        for (cell, &row) in cells.iter_mut().zip(members) {
            *cell = cell_number(along[row as usize], cells_per_unit);
        }
        let (low, high) = cells
            .iter()
            .fold((i64::MAX, i64::MIN), |(low, high), &cell| {
                (low.min(cell), high.max(cell))
            });
        let hash = FoldingHash::joining(low, high, CELLS_PER_BALL * members.len(), MOST_JOINED);
        keys.resize(first + members.len(), 0);
        for (key, &cell) in keys[first..].iter_mut().zip(cells.iter()) {
            *key = (first_cell + hash.entry(cell)) as u32;
        }
        batch.headers.push(LineHeader { hash, first_cell });
        first_cell += hash.size();
    }
    batch.cell_starts.clear();
    batch.cell_starts.resize(first_cell + 1, 0);
    counting_sort(
        keys,
        members.iter().copied(),
        &mut batch.cell_starts,
        source,
    );
    batch
        .cell_starts
        .iter_mut()
        .for_each(|start| *start += batch.rows.start as u32);
}
