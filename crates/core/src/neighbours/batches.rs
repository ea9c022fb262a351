//! Cuts the grid's lines into batches.

use std::ops::Range;

use super::grid::{Batch, Grid};
use super::levels::Level;
use crate::base::wide::BLOCK;

/// A level is cut into this many batches, which gives sixteen cores three each, and six, eight or twelve equal shares…
const BATCHES: usize = 48;
/// …unless they would have fewer balls than this, and cost more to hand out than to solve. A drop is worth several balls.
const FEWEST_BALLS: usize = 768;
const FEWEST_DROPS: usize = 224;
/// Nor do they have more than fit in a core's cache.
const MOST_BALLS: usize = 4096;
/// What lies beyond this many empty lines gets another batch, and so a kernel of its own, at up to so many gaps.
const GAP: usize = 16;
const MOST_GAPS: usize = 4;

pub(super) fn cut_batches(line_counts: &[u32], grid: &mut Grid) {
    grid.batch_of_line.resize(line_counts.len(), 0);
    let mut batch_count = 0;
    let mut row = 0;
    for (index, level) in grid.levels.iter().enumerate() {
        let fewest = if level.is_wet {
            FEWEST_DROPS
        } else {
            FEWEST_BALLS
        };
        let size = (level.balls / BATCHES).clamp(fewest, MOST_BALLS);
        for (lines, balls) in cuts(line_counts, level, (level.balls / size).max(1)) {
            if batch_count == grid.batches.len() {
                grid.batches.push(Batch::default());
            }
            grid.batch_of_line[lines.clone()].fill(batch_count as u32);
            let batch = &mut grid.batches[batch_count];
            batch.lines = lines;
            batch.level = index;
            batch.rows = row..row + balls.next_multiple_of(BLOCK);
            batch.ball_count = balls;
            row = batch.rows.end;
            batch_count += 1;
        }
    }
    grid.batches.truncate(batch_count);
    grid.starts.clear();
    grid.starts
        .extend(grid.batches.iter().map(|batch| batch.rows.start));
    grid.starts.push(row);
}

/// Cuts a level's lines into at most `wanted` runs with about as many balls each, and a few more at gaps.
fn cuts(
    line_counts: &[u32],
    level: &Level,
    wanted: usize,
) -> impl Iterator<Item = (Range<usize>, usize)> {
    let mut line = level.first_line;
    let end = level.first_line + level.hash.size();
    let total = level.balls;
    let mut passed = 0;
    let mut spare_cuts = MOST_GAPS;
    std::iter::from_fn(move || {
        let first_line = line;
        let before = passed;
        let goal = ((before * wanted / total + 1) * total).div_ceil(wanted);
        let mut empty = 0;
        while line < end && (passed < goal || passed == total) {
            let count = line_counts[line] as usize;
            if count > 0 && empty >= GAP && passed > before && spare_cuts > 0 {
                spare_cuts -= 1;
                break;
            }
            empty = if count == 0 { empty + 1 } else { 0 };
            passed += count;
            line += 1;
        }
        (line > first_line).then_some((first_line..line, passed - before))
    })
}
