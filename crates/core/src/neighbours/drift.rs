//! How far balls have gone from their anchors.
//!
//! The lists miss nothing while every ball is within its skin. The first few to leave it, the *outliers*, are much faster
//! than the rest, so they look around for themselves until a sort is the cheaper way.

use fearless_simd::prelude::*;

use super::list::NeighbourList;
use crate::base::wide::{LANES, Wide, lanes, load_pair, max, splat};
use crate::model::balls::Columns;

/// Anchors are rounded, and contacts begin to count a little early, so a ball cannot use its whole skin.
pub(super) const USABLE_SKIN: f32 = 0.98;
/// A ball that goes more than this many skins from its anchor is taken out of the grid.
pub(super) const FURTHEST: f32 = 4.0;

/// How far a batch's balls have gone since the sort.
#[derive(Clone, Debug, Default)]
pub(crate) struct Drift {
    /// The furthest that one is from its anchor, or will be after another substep.
    pub furthest: f32,
    /// The rows of those that are beyond the skin.
    pub outliers: Vec<usize>,
    /// Whether some have changed since this was measured.
    pub is_stale: bool,
}

/// The square of how far balls are from their anchors, or will be after another substep.
#[inline(always)]
pub(crate) fn squared_drifts<S: Simd>(
    [x, y]: [Wide<S>; 2],
    [vx, vy]: [Wide<S>; 2],
    dt: f32,
) -> Wide<S> {
    let ahead_x = x + vx * dt;
    let ahead_y = y + vy * dt;
    max(x * x + y * y, ahead_x * ahead_x + ahead_y * ahead_y)
}

/// The same for one ball.
#[inline(always)]
pub(crate) fn squared_drift(columns: &Columns<&[f32]>, row: usize, dt: f32) -> f32 {
    let now = columns.offset(row);
    let ahead = now + columns.velocity(row) * dt;
    now.length_squared().max(ahead.length_squared())
}

impl NeighbourList {
    #[inline(always)]
    pub fn measure_drift<S: Simd>(&mut self, simd: S, own: &Columns<&[f32]>, dt: f32) {
        let own = own.blocks();
        let usable = USABLE_SKIN * self.skin;
        let mut furthest = splat(simd, 0.0);
        let mut total = furthest;
        self.drift.outliers.clear();
        for block in 0..own.radius.len() {
            let drift = squared_drifts(
                load_pair(simd, &own.offset, block),
                load_pair(simd, &own.velocity, block),
                dt,
            );
            furthest = max(drift, furthest);
            total += drift;
            let far = drift.simd_gt(usable * usable);
            if far.any_true() {
                let first = self.rows.start + block * LANES;
                self.drift
                    .outliers
                    .extend(lanes(far.to_bitmask()).map(|lane| first + lane));
            }
        }
        // A maximum loses NaN, and a sum does not.
        let is_finite = total.is_finite().all_true();
        self.drift.furthest = if is_finite {
            furthest.reduce_max().sqrt()
        } else {
            f32::NAN
        };
        self.drift.is_stale = false;
    }
}
