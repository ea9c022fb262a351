//! The uniform spatial-hash grid.
//!
//! Cells form lines, and consecutive lines form batches. The balls are stored batch by batch, line by line and
//! cell by cell, so any run of cells in a line is a run of rows. A ball's neighbours on its own level are in its
//! own batch, or in one beside it. So batches alternate between two *colours*, and those of one colour share no pair.

use std::ops::Range;

use glam::Vec2;

use super::contents::Contents;
use super::hash::{FoldingHash, cell_number};
use super::levels::Level;

/// Cells are half as long as a line is wide, which trims the run of rows that each ball has to test.
pub(crate) const CELLS_PER_WIDTH: usize = 2;

/// A batch's colour is its index modulo this.
pub(crate) const COLOURS: usize = 2;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LineHeader {
    pub(super) hash: FoldingHash,
    pub(super) first_cell: usize,
}

/// One line of cells.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub hash: FoldingHash,
    /// The first row of each cell, and the end of the last.
    pub starts: &'a [u32],
}

impl Line<'_> {
    pub fn empty() -> Self {
        Self {
            hash: FoldingHash::default(),
            starts: &[0, 0],
        }
    }

    #[inline(always)]
    pub fn rows(&self) -> Range<usize> {
        self.rows_of(0..self.hash.size())
    }

    #[inline(always)]
    pub fn rows_of(&self, entries: Range<usize>) -> Range<usize> {
        self.starts[entries.start] as usize..self.starts[entries.end] as usize
    }

    /// The rows within one line's width of these cells.
    #[inline(always)]
    pub fn rows_around(&self, first: i64, last: i64) -> Range<usize> {
        const MARGIN: i64 = CELLS_PER_WIDTH as i64;
        self.rows_of(
            self.hash
                .entries(first.wrapping_sub(MARGIN), last.wrapping_add(MARGIN)),
        )
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Batch {
    /// Whole blocks: its balls, then a few empty rows.
    pub rows: Range<usize>,
    pub(super) ball_count: usize,
    pub lines: Range<usize>,
    pub level: usize,
    pub(super) contents: Contents,
    pub(super) headers: Vec<LineHeader>,
    pub(super) cell_starts: Vec<u32>,
}

impl Batch {
    pub fn balls(&self) -> Range<usize> {
        self.rows.start..self.rows.start + self.ball_count
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Grid {
    pub levels: Vec<Level>,
    pub batches: Vec<Batch>,
    /// The first row of each batch, and the end of the last.
    pub(super) starts: Vec<usize>,
    /// The axis that numbers the lines: the longer one, for the most batches and the shortest borders.
    pub across: usize,
    pub(super) batch_of_line: Vec<u32>,
    /// The corners of a box around every anchor.
    pub bounds: [Vec2; 2],
}

impl Grid {
    /// How many batches have this colour.
    pub fn batches_of_colour(&self, colour: usize) -> usize {
        (self.batches.len() - colour).div_ceil(COLOURS)
    }

    /// The rows that are filed. Balls added since the last sort come after them.
    pub fn len(&self) -> usize {
        self.batches.last().map_or(0, |batch| batch.rows.end)
    }

    #[inline(always)]
    pub fn line(&self, line: usize) -> Line<'_> {
        let batch = &self.batches[self.batch_of_line[line] as usize];
        let LineHeader { hash, first_cell } = batch.headers[line - batch.lines.start];
        Line {
            hash,
            starts: &batch.cell_starts[first_cell..=first_cell + hash.size()],
        }
    }

    pub fn batch_of_row(&self, row: usize) -> usize {
        self.starts.partition_point(|&start| start <= row).max(1) - 1
    }

    /// The first row of a batch. The unfiled rows come one after the last.
    #[inline]
    pub fn start_of(&self, batch: usize) -> usize {
        self.starts.get(batch).copied().unwrap_or(0)
    }

    pub fn thickest_skin(&self) -> f32 {
        self.levels.iter().fold(0.0, |most, it| it.skin.max(most))
    }

    fn batches_before(&self, level: usize) -> usize {
        self.batches.partition_point(|batch| batch.level < level)
    }

    fn colliding_levels(&self) -> usize {
        self.levels.partition_point(|level| !level.non_colliding)
    }

    /// The batches of balls that collide. They come first.
    pub fn listed_batches(&self) -> usize {
        self.batches_before(self.colliding_levels())
    }

    /// The rows of those.
    pub fn listed_rows(&self) -> usize {
        self.start_of(self.listed_batches())
    }

    /// Those of them that are not on the finest level.
    pub fn coarse_batches(&self) -> usize {
        self.batches_before(self.colliding_levels().saturating_sub(1))
    }

    /// A batch, and those on both sides of it on its level, unless an empty line parts them.
    pub(super) fn beside(&self, index: usize) -> Range<usize> {
        let adjoin = |first: usize| match self.batches.get(first..first.wrapping_add(2)) {
            Some([first, second]) if first.level == second.level => {
                let border = [second.lines.start - 1, second.lines.start];
                border
                    .iter()
                    .all(|&line| !self.line(line).rows().is_empty())
            }
            _ => false,
        };
        index - usize::from(adjoin(index.wrapping_sub(1)))..index + 1 + usize::from(adjoin(index))
    }

    pub(super) fn contents_of(&self, batches: impl Iterator<Item = usize>) -> Contents {
        let each = batches.map(|batch| self.batches[batch].contents);
        each.reduce(Contents::merged).unwrap_or_default()
    }

    /// Runs of rows that include every ball of the level anchored in the box.
    #[inline(always)]
    pub fn runs_in(
        &self,
        level: &Level,
        [low, high]: [Vec2; 2],
    ) -> impl Iterator<Item = Range<usize>> {
        let low = low.max(self.bounds[0]);
        let high = high.min(self.bounds[1]);
        let span = |axis: usize, scale: f64| {
            (
                cell_number(low[axis], scale),
                cell_number(high[axis], scale),
            )
        };
        let (first, last) = span(self.across, level.cells_per_unit);
        let lines = if level.non_colliding {
            0..level.hash.size()
        } else if low.cmple(high).all() {
            level.hash.entries(first, last)
        } else {
            0..0
        };
        let (first, last) = span(
            1 - self.across,
            level.cells_per_unit * CELLS_PER_WIDTH as f64,
        );
        let first_line = level.first_line;
        lines.map(
            #[inline(always)]
            move |line| {
                let line = self.line(first_line + line);
                line.rows_of(line.hash.entries(first, last))
            },
        )
    }

    /// Visits runs of rows that include every filed ball that reaches into the box, if none has strayed past `drift`.
    pub fn visit(
        &self,
        [low, high]: [Vec2; 2],
        drift: f32,
        non_colliding: bool,
        mut visit: impl FnMut(Range<usize>),
    ) {
        for level in self
            .levels
            .iter()
            .filter(|level| non_colliding || !level.non_colliding)
        {
            let rounding = low.abs().max(high.abs()) * f32::EPSILON;
            let pad = level.largest_radius + level.skin.max(drift) + rounding;
            self.runs_in(level, [low - pad, high + pad])
                .for_each(&mut visit);
        }
    }
}
