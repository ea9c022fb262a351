//! Decides when the pair lists have to be made again.
//!
//! They miss nothing while every ball is within its skin. The first few balls to leave it, the *outliers*, are much
//! faster than the rest, and the more balls there are, the faster the fastest is. So rather than sort the world for
//! them, each outlier looks around, and the lists stay until one is about to meet a ball that they do not pair it with.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fearless_simd::prelude::*;

use super::grid::Grid;
use super::list::NeighbourList;
use crate::base::parallel::Workers;
use crate::base::wide::{LANES, Wide, lanes, load, max};
use crate::model::balls::Columns;

/// Anchors are rounded, so a ball stops short of its whole skin.
const USABLE_SKIN: f32 = 0.98;
/// No outlier goes more than this many skins from its anchor.
pub(super) const FURTHEST: f32 = 4.0;
/// With more outliers than one in this many balls, looking around costs more than sorting.
const RARITY: usize = 64;

/// The square of how far balls are from their anchors, or will be after another substep.
#[inline(always)]
pub(crate) fn squared_drift<S: Simd>(
    [x, y]: [Wide<S>; 2],
    [vx, vy]: [Wide<S>; 2],
    dt: f32,
) -> Wide<S> {
    let ahead_x = x + vx * dt;
    let ahead_y = y + vy * dt;
    max(x * x + y * y, ahead_x * ahead_x + ahead_y * ahead_y)
}

impl NeighbourList {
    /// Lists the outliers among the balls that have just moved.
    #[inline(always)]
    pub fn find_outliers<S: Simd>(&mut self, simd: S, own: &Columns<&mut [f32]>, dt: f32) {
        self.drift.outliers.clear();
        let usable = USABLE_SKIN * self.skin;
        if self.drift.furthest <= usable {
            return;
        }
        let own = own.blocks();
        for at in 0..own.radius.len() {
            let offset = [
                load(simd, &own.offset[0][at]),
                load(simd, &own.offset[1][at]),
            ];
            let velocity = [
                load(simd, &own.velocity[0][at]),
                load(simd, &own.velocity[1][at]),
            ];
            let far = squared_drift(offset, velocity, dt).simd_gt(usable * usable);
            self.drift
                .outliers
                .extend((far.any_true()).then(|| (at as u32, far.to_bitmask() as u8)));
        }
    }

    fn outlier_rows(&self) -> impl Iterator<Item = usize> {
        let start = self.rows.start;
        self.drift.outliers.iter().flat_map(move |&(at, bits)| {
            lanes(bits.into()).map(move |lane| start + at as usize * LANES + lane)
        })
    }
}

/// Whether the lists could miss a contact in the next substep.
pub(super) fn could_miss_a_contact(
    workers: Workers,
    grid: &Grid,
    lists: &mut [NeighbourList],
    rows: &Columns<&[f32]>,
    dt: f32,
) -> bool {
    let mut count = 0;
    for list in lists.iter().filter(|list| !list.drift.outliers.is_empty()) {
        if list.drift.furthest > FURTHEST * list.skin {
            return true;
        }
        count += list.outlier_rows().count();
    }
    if count == 0 || count * RARITY > grid.len() {
        return count > 0;
    }
    let found = AtomicBool::new(false);
    let workers = Workers {
        parallel: workers.parallel && count > 64,
        ..workers
    };
    workers.each(lists, |_, list| {
        let meets = |row: usize| meets_an_unlisted_ball(grid, list.skin, rows, row, dt);
        if !found.load(Relaxed) && list.outlier_rows().any(meets) {
            found.store(true, Relaxed);
        }
    });
    found.into_inner()
}

fn meets_an_unlisted_ball(
    grid: &Grid,
    skin: f32,
    rows: &Columns<&[f32]>,
    row: usize,
    dt: f32,
) -> bool {
    // Contacts begin to count a little before the balls touch.
    const FRINGE: f32 = 1.02;
    let anchor = rows.anchor(row);
    let now = rows.offset(row);
    let radius = rows.radius[row];
    let step = rows.velocity(row) * dt;
    // Of two outliers, the one that has gone further finds the other.
    let drift = now
        .length_squared()
        .max((now + step).length_squared())
        .sqrt();
    let low = anchor + now.min(now + step);
    let high = anchor + now.max(now + step);
    let mut meets = false;
    for level in grid.levels.iter().filter(|level| !level.non_colliding) {
        let pad = FRINGE * (radius + level.largest_radius)
            + level.skin.max(drift)
            + anchor.abs() * f32::EPSILON;
        grid.visit_level(level, [low - pad, high + pad], |others| {
            for other in others {
                let between = rows.anchor(other) - anchor;
                let reach = radius + rows.radius[other];
                let listed_within = reach + USABLE_SKIN * (skin + level.skin);
                let apart = between + (rows.offset(other) - now);
                let closing = rows.velocity(other) * dt - step;
                let nearest = apart.length_squared() + 2.0 * apart.dot(closing).min(0.0);
                meets |= (between.length_squared() >= listed_within * listed_within)
                    & (nearest < (FRINGE * reach) * (FRINGE * reach));
            }
        });
    }
    meets
}
