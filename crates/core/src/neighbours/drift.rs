//! How far balls have gone from their anchors.
//!
//! The lists miss nothing while every ball is within its skin. The first few to leave it, the *outliers*, are much faster
//! than the rest, so they look around for themselves until a sort is the cheaper way.

use std::ops::Deref;

use fearless_simd::{dispatch, prelude::*};

use super::list::NeighbourList;
use crate::base::parallel::Workers;
use crate::base::rows::RowSet;
use crate::base::wide::{BLOCK, Wide, lanes, load_pair, max, splat, vectors};
use crate::model::balls::Columns;

/// Anchors are rounded, and contacts begin to count a little early, so a ball cannot use its whole skin.
pub(crate) const USABLE_SKIN: f32 = 0.98;
/// A ball that goes more than this many skins from its anchor is taken out of the grid.
pub(super) const FURTHEST: f32 = 4.0;

/// How far a batch's balls have gone since the sort. One thread reads all of these in each substep, so they are small.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Drift {
    /// The furthest that one is from its anchor, or will be after another substep.
    pub furthest: f32,
    /// How many are beyond the skin.
    pub outliers: u32,
    /// Whether some have changed since this was measured.
    pub is_stale: bool,
    /// Whether some have been sorted, edited or moved by others since the batch's last substep.
    pub is_disturbed: bool,
}

impl Drift {
    pub fn disturb(&mut self) {
        self.is_stale = true;
        self.is_disturbed = true;
    }
}

/// The square of how far a ball is from its anchor, or will be after another substep.
#[inline(always)]
pub(crate) fn squared_drift(columns: &Columns<&[f32]>, row: usize, dt: f32) -> f32 {
    let now = columns.offset(row);
    let ahead = now + columns.velocity(row) * dt;
    now.length_squared().max(ahead.length_squared())
}

/// The same for a vector of them.
#[inline(always)]
fn squared_drifts<S: Simd>(simd: S, own: &Columns<&[f32]>, at: usize, dt: f32) -> Wide<S> {
    let offset = load_pair(simd, &own.offset, at);
    squared_drifts_of::<S>(offset, load_pair(simd, &own.velocity, at), dt)
}

/// The same from their offsets and velocities.
#[inline(always)]
pub(crate) fn squared_drifts_of<S: Simd>(
    [x, y]: [Wide<S>; 2],
    [vx, vy]: [Wide<S>; 2],
    dt: f32,
) -> Wide<S> {
    let ahead_x = x + vx * dt;
    let ahead_y = y + vy * dt;
    max(x * x + y * y, ahead_x * ahead_x + ahead_y * ahead_y)
}

/// The greatest of those in the vectors that start at these rows, and of `least`.
#[inline(always)]
fn greatest_squared_drift<S: Simd>(
    simd: S,
    own: &Columns<&[f32]>,
    starts: impl Iterator<Item = usize>,
    least: f32,
    dt: f32,
) -> f32 {
    let mut furthest = splat(simd, least).to_bits();
    for at in starts {
        // Their bits are in the order of the numbers, with NaN last, which a maximum of floats would lose.
        furthest = furthest.max(squared_drifts(simd, own, at, dt).to_bits());
    }
    f32::from_bits(furthest.reduce_max())
}

/// The greatest drift in the blocks that start at these rows.
#[inline(always)]
fn furthest_in<S: Simd>(
    simd: S,
    columns: &Columns<&[f32]>,
    blocks: impl Iterator<Item = usize>,
    dt: f32,
) -> f32 {
    let starts = blocks.flat_map(|first| vectors::<S>(BLOCK).map(move |at| first + at));
    greatest_squared_drift(simd, &columns.cut(), starts, 0.0, dt).sqrt()
}

impl NeighbourList {
    /// Once those of its balls that are among the `moved` have been moved a little. While it has no outliers, the rest need
    /// not be measured again.
    pub fn note_moves(
        &self,
        moved: &RowSet,
        own: &Columns<&[f32]>,
        dt: f32,
        drift: &mut Drift,
        workers: Workers,
    ) {
        drift.is_stale |= drift.outliers > 0;
        if drift.is_stale {
            return;
        }
        let blocks = moved.blocks_among(self.rows.clone());
        let blocks = blocks.map(|first| first - self.rows.start);
        let furthest =
            dispatch!(workers.instructions.0, simd => furthest_in(simd, own, blocks, dt));
        let is_inside = furthest < USABLE_SKIN * self.skin;
        drift.furthest = drift.furthest.max(furthest);
        drift.is_stale = !is_inside;
    }

    #[inline(always)]
    pub fn measure_drift<S: Simd>(
        &mut self,
        simd: S,
        own: &Columns<impl Deref<Target = [f32]>>,
        dt: f32,
        drift: &mut Drift,
    ) {
        self.finish_drift(simd, own, vectors::<S>(own.len()), 0.0, dt, drift);
    }

    /// Measures only the vectors that start at these rows. The rest are within their skins, and `known` is the square of
    /// their greatest drift.
    #[inline(always)]
    pub fn finish_drift<S: Simd>(
        &mut self,
        simd: S,
        own: &Columns<impl Deref<Target = [f32]>>,
        starts: impl Iterator<Item = usize> + Clone,
        known: f32,
        dt: f32,
        drift: &mut Drift,
    ) {
        let own = own.cut();
        let furthest = greatest_squared_drift(simd, &own, starts.clone(), known, dt);
        let usable = USABLE_SKIN * self.skin;
        self.outliers.clear();
        if furthest > usable * usable {
            for at in starts {
                for lane in lanes(squared_drifts(simd, &own, at, dt).simd_gt(usable * usable)) {
                    self.outliers.push(self.rows.start + at + lane);
                }
            }
        }
        drift.furthest = furthest.sqrt();
        drift.outliers = self.outliers.len() as u32;
        drift.is_stale = false;
    }
}
