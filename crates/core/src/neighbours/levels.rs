//! Balls of very different sizes get grids of their own, so a giant does not coarsen the cells of the small.

use super::hash::FoldingHash;
use crate::model::balls::SizeHistogram;

/// How far a ball may drift from its anchor, as a share of the typical radius.
const SKIN: f64 = 0.5;
/// Drops count by their reach, and have so many neighbours that a thinner skin pays.
const SKIN_WITH_DROPS: f32 = 0.4;
/// A level's largest ball has at most this many times the mean area of its balls…
const AREA_RATIO: f64 = 3.0;
/// …and this many times the radius of its smallest.
const RADIUS_RATIO: f32 = 16.0;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Level {
    pub balls: usize,
    pub largest_radius: f32,
    pub skin: f32,
    /// Zero for a level that is one unbounded cell.
    pub cells_per_unit: f64,
    /// Nothing is searched on the level of the balls that touch no other.
    pub non_colliding: bool,
    /// From a line's number to its place among this level's lines.
    pub hash: FoldingHash,
    pub first_line: usize,
}

/// Fills `levels`, the largest balls first and those that do not collide last. With `naive`, all that collide share one cell.
pub(super) fn plan_levels(sizes: &SizeHistogram, naive: bool, levels: &mut Vec<Level>) {
    levels.clear();
    let mut taken = 0.0;
    while let Some(level) = smallest_level(sizes.colliding().filter(|&(radius, _)| radius > taken))
    {
        taken = level.largest_radius;
        levels.insert(0, level);
    }
    // With skin to match its size, a giant would list thousands of neighbours and a speck force endless sorts.
    // Only a level of many specks keeps its own, or they would all list each other.
    let common = levels
        .iter()
        .max_by_key(|level| level.balls)
        .copied()
        .unwrap_or_default();
    for level in levels.iter_mut() {
        let few = level.balls.saturating_mul(level.balls) <= 8 * common.balls;
        level.skin = if few {
            common.skin
        } else {
            level.skin.min(common.skin)
        };
        if sizes.drop_radii().is_some() {
            level.skin *= SKIN_WITH_DROPS;
        }
        level.cells_per_unit = 0.5 / f64::from(level.largest_radius + level.skin);
    }
    if naive && !levels.is_empty() {
        let balls = levels.iter().map(|level| level.balls).sum();
        levels[0] = Level {
            balls,
            cells_per_unit: 0.0,
            ..levels[0]
        };
        levels.truncate(1);
    }
    if sizes.non_colliding > 0 {
        levels.push(Level {
            balls: sizes.non_colliding,
            non_colliding: true,
            ..Level::default()
        });
    }
}

/// The widest level that starts with the first of these sizes.
fn smallest_level(sizes: impl Iterator<Item = (f32, usize)> + Clone) -> Option<Level> {
    let smallest = sizes.clone().next()?.0;
    let mut balls = 0;
    let mut area = 0.0;
    let mut widest = None;
    for (radius, count) in sizes.take_while(|&(radius, _)| radius <= RADIUS_RATIO * smallest) {
        let square = f64::from(radius) * f64::from(radius);
        balls += count;
        area += square * count as f64;
        let mean = area / balls as f64;
        if square <= AREA_RATIO * mean {
            widest = Some(Level {
                balls,
                largest_radius: radius,
                skin: (SKIN * mean.sqrt()) as f32,
                ..Level::default()
            });
        }
    }
    widest
}
