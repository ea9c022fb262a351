//! Cuts the grid's lines into batches, and gives those their colours.

use std::ops::Range;

use super::grid::{Batch, Grid};
use super::levels::Level;
use crate::base::wide::LANES;

/// Balls in a batch: enough to make its borders cheap, few enough to stay in the cache and to share out evenly.
const BATCH_BALLS: usize = 1536;
/// Once there are this many batches, they grow to this many balls before they multiply. Memory is faster in long runs.
const PLENTY_OF_BATCHES: usize = 128;
const LARGE_BATCH_BALLS: usize = 6144;
const MOST_BATCHES: usize = 4096;

pub(super) fn cut_batches(line_counts: &[u32], grid: &mut Grid) {
    grid.colours.clear();
    grid.batch_of_line.resize(line_counts.len(), 0);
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
        // Balls that touch nothing need only one colour, and so keep their order from sort to sort.
        let colours = if level.non_colliding { 1 } else { 2 };
        for (skipped, leads) in [(0, true), (1, false)].into_iter().take(colours) {
            let first = batch_count;
            for (lines, balls) in cuts(line_counts, level, wanted)
                .skip(skipped)
                .step_by(colours)
            {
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
fn cuts(
    line_counts: &[u32],
    level: &Level,
    wanted: usize,
) -> impl Iterator<Item = (Range<usize>, usize)> {
    let mut line = level.first_line;
    let end = level.first_line + level.hash.size();
    let total = level.balls;
    let mut passed = 0;
    std::iter::from_fn(move || {
        let first_line = line;
        let before = passed;
        let goal = ((before * wanted / total + 1) * total).div_ceil(wanted);
        while line < end && (passed < goal || passed == total) {
            passed += line_counts[line] as usize;
            line += 1;
        }
        (line > first_line).then_some((first_line..line, passed - before))
    })
}
