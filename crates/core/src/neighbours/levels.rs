//! Balls of very different sizes get grids of their own, so a giant does not coarsen the cells of the small.

use std::ops::Range;

use super::drift::FURTHEST;
use super::hash::FoldingHash;
use crate::model::balls::SizeHistogram;

/// How far a ball may drift from its anchor, as a share of the typical radius.
const SKIN: f64 = 0.5;
/// Where little moves, sorts are rare even with this share of that, and fewer pairs are listed.
const THIN_SKIN: f32 = 0.6;
/// Drops count by their reach, and have so many neighbours that a thinner skin pays.
const SKIN_WITH_DROPS: f32 = 0.35;
/// A level's largest ball has at most this many times the mean area of its balls…
const AREA_RATIO: f64 = 3.0;
/// …and this many times the radius of its smallest.
const RADIUS_RATIO: f32 = 16.0;
/// Levels share a unit of length while their largest radii are within this ratio. That leaves a position 24 bits.
const FAMILY_RATIO: f32 = 12.0;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Level {
    pub balls: usize,
    pub largest_radius: f32,
    pub skin: f32,
    /// Whether most of its balls are drops.
    pub is_wet: bool,
    /// The levels of one *family* can list each other's balls, because their records have the same unit.
    pub family: u32,
    /// How many of that unit make one of the world's.
    pub scale: f32,
    /// Zero for a level that is one unbounded cell.
    pub cells_per_unit: f64,
    /// Nothing is searched on the level of the balls that touch no other.
    pub non_colliding: bool,
    /// From a line's number to its place among this level's lines.
    pub hash: FoldingHash,
    pub first_line: usize,
}

/// Fills `levels`, the largest balls first and those that do not collide last. With `naive`, all that collide share one cell.
pub(super) fn plan_levels(
    sizes: &SizeHistogram,
    naive: bool,
    is_thin: bool,
    levels: &mut Vec<Level>,
) {
    levels.clear();
    let mut taken = 0.0;
    while let Some(mut level) =
        smallest_level(sizes.colliding().filter(|&(radius, _)| radius > taken))
    {
        level.is_wet = 2 * sizes.drops_reaching(taken, level.largest_radius) > level.balls;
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
        if common.is_wet {
            level.skin *= SKIN_WITH_DROPS;
        }
        if is_thin {
            level.skin *= THIN_SKIN;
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
    form_families(levels);
    if sizes.non_colliding > 0 {
        levels.push(Level {
            balls: sizes.non_colliding,
            non_colliding: true,
            ..Level::default()
        });
    }
}

/// The level with the most balls founds a family, and those nearest it in size join. The rest do the same among themselves.
fn form_families(levels: &mut [Level]) {
    let Some(founder) = (0..levels.len()).max_by_key(|&level| levels[level].balls) else {
        return;
    };
    let mut family = founder..founder + 1;
    loop {
        let fits = |wider: &Range<usize>| {
            wider.end <= levels.len()
                && levels[wider.start].largest_radius
                    <= FAMILY_RATIO * levels[wider.end - 1].largest_radius
        };
        let coarser = family.start.checked_sub(1).map(|start| start..family.end);
        let with_finer = family.start..family.end + 1;
        let choices = coarser.into_iter().chain([with_finer]);
        let balls = |wider: &Range<usize>| levels[wider.clone()].iter().map(|it| it.balls).sum();
        match choices.filter(fits).max_by_key::<usize, _>(balls) {
            Some(wider) => family = wider,
            None => break,
        }
    }
    let members = &mut levels[family.clone()];
    let largest = members[0].largest_radius;
    let skin = members.iter().fold(0.0, |most, level| level.skin.max(most));
    for level in members {
        level.family = largest.to_bits();
        level.scale = scale_for(2.0 * (largest + (1.0 + FURTHEST) * skin));
    }
    form_families(&mut levels[..family.start]);
    form_families(&mut levels[family.end..]);
}

/// The greatest power of two at which this length fits in an `i32`.
fn scale_for(range: f32) -> f32 {
    const EXPONENT: u32 = 0x7f80_0000;
    (1 << 30) as f32 / f32::from_bits(range.to_bits() & EXPONENT)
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
