//! Files every ball in the grid: a stable counting sort by line, then by cell. Each pass over the balls is parallel.

use std::cell::RefCell;
use std::ops::Range;

use fearless_simd::dispatch;
use glam::Vec2;

use super::grid::{Batch, CELLS_PER_WIDTH, Grid, LineHeader};
use super::hash::{FoldingHash, cell_number};
use super::levels::Level;
use crate::base::parallel::{OwnsRows, Workers, runs};
use crate::base::wide::LANES;
use crate::model::balls::{Balls, Column, Columns, NO_CONTACTS, NONE};

/// Balls in a batch: enough to make its borders cheap, few enough to stay in the cache and to share out evenly.
const BATCH_BALLS: usize = 1536;
/// Once there are this many batches, they grow to this many balls before they multiply. ShearHistory favours long runs.
const PLENTY_OF_BATCHES: usize = 128;
const LARGE_BATCH_BALLS: usize = 6144;
const MOST_BATCHES: usize = 4096;
const MOST_CHUNKS: usize = 256;
/// A line folds once it is longer than this many cells for each of its balls.
const CELLS_PER_BALL: usize = 3;
const MOST_LINES: usize = 1 << 16;
/// Ghosts stay in order of creation, which keeps linked ones close in memory; this many share a line.
const NON_COLLIDING_PER_LINE: usize = 256;

/// A run of the rows as they were before the sort.
#[derive(Clone, Debug, Default)]
struct Chunk {
    rows: Range<usize>,
    bounds: [Vec2; 2],
    lines: Range<usize>,
    /// Its rows in order of their line, and where each line's end.
    order: Vec<u32>,
    ends: Vec<u32>,
}

impl OwnsRows for Chunk {
    fn rows(&self) -> Range<usize> {
        self.rows.clone()
    }
}

impl Chunk {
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
    spare_columns: Columns<Column>,
    spare_slots: Vec<u32>,
    /// For each row, the row its ball had before the last sort.
    pub source: Vec<u32>,
}

impl Sorter {
    /// Moves each anchor to where its ball should be in `lead` seconds, but at most `furthest` ahead of it.
    /// A ball then crosses its whole skin, not half of it, before the next sort. `None` leaves the anchors.
    pub fn anchor(
        &mut self,
        workers: Workers,
        grid: &mut Grid,
        balls: &mut Balls,
        ahead: Option<(f32, f32)>,
    ) {
        let runs = runs(
            balls.row_count(),
            balls.row_count().div_ceil(MOST_CHUNKS).max(2 * BATCH_BALLS),
        );
        self.chunks.resize_with(runs.len(), Chunk::default);
        self.chunks
            .iter_mut()
            .zip(runs)
            .for_each(|(chunk, run)| chunk.rows = run);
        let slots = &balls.slots;
        workers.each_with_rows(
            &mut self.chunks,
            balls.columns.view_mut(),
            |chunk, mut own| {
                dispatch!(workers.instructions.0, _ => {
                    if let Some((lead, furthest)) = ahead {
                        move_anchors(&mut own, lead, furthest);
                    }
                    chunk.bounds = bounds(&own, &slots[chunk.rows.clone()]);
                });
            },
        );
        let widen = |[low, high]: [Vec2; 2], chunk: &Chunk| {
            [low.min(chunk.bounds[0]), high.max(chunk.bounds[1])]
        };
        grid.bounds = self.chunks.iter().fold([Vec2::MAX, Vec2::MIN], widen);
    }

    /// Sorts the anchored rows into `grid.levels`, and drops those of removed balls.
    pub fn sort(&mut self, workers: Workers, grid: &mut Grid, balls: &mut Balls) {
        let line_count = lay_out_lines(grid, balls.directory.details.len());
        workers.each(&mut self.chunks, |_, chunk| {
            BUFFERS.with_borrow_mut(
                |buffers| dispatch!(workers.instructions.0, _ => sort_by_line(chunk, grid, balls, buffers)),
            );
        });
        self.count_lines(line_count);
        self.cut_batches(grid);

        self.spare_columns.resize(grid.len());
        self.spare_slots.resize(grid.len(), NONE);
        self.source.resize(grid.len(), NONE);
        let Grid {
            levels,
            batches,
            across,
            ..
        } = grid;

        let places = (
            self.spare_columns.view_mut(),
            (&mut self.spare_slots[..], &mut self.source[..]),
        );
        workers.each_with_rows(batches, places, |batch, (columns, (slots, source))| {
            let along = &balls.columns.anchor[1 - *across];
            let cells_per_unit = levels[batch.level].cells_per_unit * CELLS_PER_WIDTH as f64;
            BUFFERS.with_borrow_mut(|buffers| {
                dispatch!(workers.instructions.0, _ => sort_by_cell(batch, &self.chunks, along, cells_per_unit, source, buffers));
            });
            move_rows(balls, &source[..batch.ball_count], columns, slots);
            slots.iter().zip(batch.balls()).for_each(|(&slot, row)| balls.directory.set_row(slot, row));
        });
        std::mem::swap(&mut balls.columns, &mut self.spare_columns);
        std::mem::swap(&mut balls.slots, &mut self.spare_slots);
        balls.sorted_rows = balls.row_count();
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

    fn cut_batches(&self, grid: &mut Grid) {
        grid.colours.clear();
        grid.batch_of_line.resize(self.line_counts.len(), 0);
        let mut batch_count = 0;
        let mut row = 0;
        for (index, level) in grid.levels.iter().enumerate() {
            // An even number of batches in each colour, because thread counts are even.
            let wanted = (level.balls / BATCH_BALLS)
                .min((level.balls / LARGE_BATCH_BALLS).clamp(PLENTY_OF_BATCHES, MOST_BATCHES));
            let wanted = if wanted < 2 {
                1
            } else {
                wanted.next_multiple_of(4)
            };
            for (skipped, leads) in [(0, true), (1, false)] {
                let first = batch_count;
                for (lines, balls) in self.cuts(level, wanted).skip(skipped).step_by(2) {
                    if batch_count == grid.batches.len() {
                        grid.batches.push(Batch::default());
                    }
                    grid.batch_of_line[lines.clone()].fill(batch_count as u32);
                    let batch = &mut grid.batches[batch_count];
                    batch.lines = lines;
                    batch.level = index;
                    batch.leads = leads;
                    batch.rows = row..row + balls.next_multiple_of(LANES);
                    batch.ball_count = balls;
                    row = batch.rows.end;
                    batch_count += 1;
                }
                if batch_count > first {
                    grid.colours.push(first..batch_count);
                }
            }
        }
        grid.batches.truncate(batch_count);
    }

    /// Cuts a level's lines into at most `wanted` runs with about as many balls each.
    fn cuts(&self, level: &Level, wanted: usize) -> impl Iterator<Item = (Range<usize>, usize)> {
        let mut line = level.first_line;
        let end = level.first_line + level.hash.size();
        let total = level.balls;
        let mut passed = 0;
        std::iter::from_fn(move || {
            let first_line = line;
            let before = passed;
            let goal = ((before * wanted / total + 1) * total).div_ceil(wanted);
            while line < end && (passed < goal || passed == total) {
                passed += self.line_counts[line] as usize;
                line += 1;
            }
            (line > first_line).then_some((first_line..line, passed - before))
        })
    }
}

#[inline(always)]
fn move_anchors(rows: &mut Columns<&mut [f32]>, lead: f32, furthest: f32) {
    let [xs, ys] = &mut rows.anchor;
    let [x_offsets, y_offsets] = &mut rows.offset;
    let [x_speeds, y_speeds] = &rows.velocity;
    let places = xs
        .iter_mut()
        .zip(x_offsets.iter_mut())
        .zip(ys.iter_mut().zip(y_offsets.iter_mut()));
    for ((x, y), (&vx, &vy)) in places.zip(x_speeds.iter().zip(y_speeds.iter())) {
        let allowed = furthest / (vx * vx + vy * vy).sqrt();
        let time = if allowed < lead { allowed } else { lead };
        for ((anchor, offset), velocity) in [(x, vx), (y, vy)] {
            let moved = *anchor + (*offset + velocity * time);
            (*anchor, *offset) = (moved, (*anchor - moved) + *offset);
        }
    }
}

/// A box around the anchors of the balls that collide.
#[inline(always)]
fn bounds(rows: &Columns<&mut [f32]>, slots: &[u32]) -> [Vec2; 2] {
    // Floats compare as these integers do, and a reduction over integers can be vectorised.
    let ordered = |bits: i32| bits ^ ((bits >> 31) & i32::MAX);
    let mut corners = [Vec2::ZERO; 2];
    for (axis, anchors) in rows.anchor.iter().enumerate() {
        let far_low = ordered(f32::MAX.to_bits() as i32);
        let far_high = ordered(f32::MIN.to_bits() as i32);
        let mut low = far_low;
        let mut high = far_high;
        for ((anchor, &reach), &slot) in anchors.iter().zip(rows.contact_radius.iter()).zip(slots) {
            let counts = (slot != NONE) & (reach != NO_CONTACTS);
            let key = ordered(anchor.to_bits() as i32);
            low = low.min(if counts { key } else { far_low });
            high = high.max(if counts { key } else { far_high });
        }
        [corners[0][axis], corners[1][axis]] =
            [low, high].map(|key| f32::from_bits(ordered(key) as u32));
    }
    corners
}

/// Gives each level its table of lines, and returns their total.
fn lay_out_lines(grid: &mut Grid, slot_count: usize) -> usize {
    let [low, high] = grid.bounds;
    grid.across = usize::from(high.y - low.y > high.x - low.x);
    let mut line_count = 0;
    for level in &mut grid.levels {
        let [first, last] =
            [low, high].map(|corner| cell_number(corner[grid.across], level.cells_per_unit));
        level.hash = if level.non_colliding {
            FoldingHash::new(0, (slot_count / NON_COLLIDING_PER_LINE) as i64, usize::MAX)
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
    let own = balls.columns.slice(chunk.rows.clone());
    let slots = &balls.slots[chunk.rows.clone()];
    let keys = &mut buffers.keys;
    keys.clear();
    keys.resize(slots.len(), NONE);
    // Each level, from the coarsest, claims the balls small enough for it. No branches, so each loop is vectorised.
    for level in &grid.levels {
        let balls = own.anchor[grid.across]
            .iter()
            .zip(own.radius)
            .zip(own.contact_radius)
            .zip(slots);
        for (key, (((&across, &radius), &reach), &slot)) in keys.iter_mut().zip(balls) {
            let (line, fits) = match level.non_colliding {
                true => (
                    (slot as usize / NON_COLLIDING_PER_LINE) as i64,
                    reach == NO_CONTACTS,
                ),
                false => (
                    cell_number(across, level.cells_per_unit),
                    radius <= level.largest_radius,
                ),
            };
            *key = if fits & (slot != NONE) {
                (level.first_line + level.hash.entry(line)) as u32
            } else {
                *key
            };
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
        let hash = FoldingHash::new(low, high, CELLS_PER_BALL * members.len());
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

fn move_rows(from: &Balls, source: &[u32], columns: Columns<&mut [f32]>, slots: &mut [u32]) {
    // Several columns a trip share the index and its bounds check, and still fit in the registers.
    const TOGETHER: usize = 4;
    let old = from.columns.view().into_array();
    let mut new = columns.into_array();
    let (old_groups, old_rest) = old.as_chunks::<TOGETHER>();
    let (new_groups, new_rest) = new.as_chunks_mut::<TOGETHER>();
    for (old, new) in old_groups.iter().zip(new_groups) {
        move_columns(*old, new.each_mut().map(|column| &mut **column), source);
    }
    for (old, new) in old_rest.iter().zip(new_rest) {
        move_columns([old], [new], source);
    }
    slots[source.len()..].fill(NONE);
    for (slot, &row) in slots.iter_mut().zip(source) {
        *slot = from.slots[row as usize];
    }
}

fn move_columns<const COUNT: usize>(
    old: [&[f32]; COUNT],
    mut new: [&mut [f32]; COUNT],
    source: &[u32],
) {
    new.iter_mut()
        .for_each(|column| column[source.len()..].fill(0.0));
    // Equal lengths let the compiler drop all bounds checks but one.
    let old = old.map(|column| &column[..old[0].len()]);
    let new = new.map(|column| &mut column[..source.len()]);
    for (place, &row) in source.iter().enumerate() {
        for column in 0..COUNT {
            new[column][place] = old[column][row as usize];
        }
    }
}
