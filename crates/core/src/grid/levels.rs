//! Balls of very different sizes get grids of their own, so a giant does not coarsen the cells of the small.

use std::collections::BTreeMap;

use super::fold::Fold;

/// How far a ball may stray from its anchor, as a share of the typical radius.
const LEEWAY: f64 = 0.5;
/// A level's largest ball has at most this many times the mean area of its balls…
const AREA_RATIO: f64 = 3.0;
/// …and this many times the radius of its smallest.
const RADIUS_RATIO: f32 = 8.0;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Level {
    pub balls: usize,
    pub largest_radius: f32,
    pub leeway: f32,
    /// Zero for a level that is one unbounded cell.
    pub cells_per_unit: f64,
    /// Ghosts touch nothing, so nothing is searched on their level.
    pub ghosts: bool,
    /// From a line's number to its place among this level's lines.
    pub fold: Fold,
    pub first_line: usize,
}

/// How many balls there are of each size, to a sixteenth of an octave.
#[derive(Clone, Debug, Default)]
pub(crate) struct Census {
    sizes: BTreeMap<u32, usize>,
    ghosts: usize,
    /// Two pinned balls cannot push each other, so with more than one the pairs need sifting.
    pub pinned: usize,
}

impl Census {
    fn count(&mut self, radius: f32, collides: bool) -> &mut usize {
        if collides {
            self.sizes
                .entry(radius.to_bits().next_multiple_of(1 << 19))
                .or_default()
        } else {
            &mut self.ghosts
        }
    }

    pub fn add(&mut self, radius: f32, collides: bool) {
        *self.count(radius, collides) += 1;
    }

    pub fn remove(&mut self, radius: f32, collides: bool) {
        *self.count(radius, collides) -= 1;
    }

    fn sizes(&self) -> impl Iterator<Item = (f32, usize)> + Clone {
        self.sizes
            .iter()
            .filter(|&(_, &count)| count > 0)
            .map(|(&bits, &count)| (f32::from_bits(bits), count))
    }

    /// Fills `levels`, the largest balls first and the ghosts last. With `naive`, all that collide share one cell.
    pub fn plan(&self, naive: bool, levels: &mut Vec<Level>) {
        levels.clear();
        let mut taken = 0.0;
        while let Some(level) = smallest_level(self.sizes().filter(|&(radius, _)| radius > taken)) {
            taken = level.largest_radius;
            levels.insert(0, level);
        }
        // With leeway to match its size, a giant would list thousands of neighbours and a speck force endless sorts.
        // Only a level of many specks keeps its own, or they would all list each other.
        let common = levels
            .iter()
            .max_by_key(|level| level.balls)
            .copied()
            .unwrap_or_default();
        for level in levels.iter_mut() {
            let few = level.balls * level.balls <= 8 * common.balls;
            level.leeway = if few {
                common.leeway
            } else {
                level.leeway.min(common.leeway)
            };
            level.cells_per_unit = 0.5 / f64::from(level.largest_radius + level.leeway);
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
        if self.ghosts > 0 {
            levels.push(Level {
                balls: self.ghosts,
                ghosts: true,
                ..Level::default()
            });
        }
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
                leeway: (LEEWAY * mean.sqrt()) as f32,
                ..Level::default()
            });
        }
    }
    widest
}
