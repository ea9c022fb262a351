//! Decides when the pair lists have to be made again.
//!
//! They miss nothing while every ball is within its leeway. The first few balls to leave it, the *strays*, are much
//! faster than the rest, and the more balls there are, the faster the fastest is. So rather than sort the world for
//! them, each stray looks around, and the lists stay until one is about to meet a ball that they do not pair it with.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fearless_simd::prelude::*;

use super::Solver;
use super::task::Task;
use crate::grid::Grid;
use crate::parallel::Crew;
use crate::rows::Columns;
use crate::simd::{LANES, lanes, load, max};

/// Anchors are rounded, so a ball stops short of its whole leeway.
const USABLE_LEEWAY: f32 = 0.98;
/// No stray goes more than this many leeways from its anchor.
pub(super) const FURTHEST: f32 = 4.0;
/// With more strays than one in this many balls, looking around costs more than sorting.
const RARITY: usize = 64;

impl Task {
    /// Lists the strays among the balls that have just moved.
    #[inline(always)]
    pub fn find_strays<S: Simd>(&mut self, simd: S, own: &Columns<&mut [f32]>, dt: f32) {
        self.strays.clear();
        let usable = USABLE_LEEWAY * self.leeway;
        if self.drift <= usable {
            return;
        }
        let own = own.vectors();
        for at in 0..own.radius.len() {
            let x = load(simd, &own.offset[0][at]);
            let y = load(simd, &own.offset[1][at]);
            let ahead = [
                x + load(simd, &own.velocity[0][at]) * dt,
                y + load(simd, &own.velocity[1][at]) * dt,
            ];
            let far = max(x * x + y * y, ahead[0] * ahead[0] + ahead[1] * ahead[1])
                .simd_gt(usable * usable);
            self.strays
                .extend((far.any_true()).then(|| (at as u32, far.to_bitmask() as u16)));
        }
    }

    fn stray_rows(&self) -> impl Iterator<Item = usize> {
        let start = self.pairs.rows.start;
        self.strays.iter().flat_map(move |&(at, bits)| {
            lanes(bits.into()).map(move |lane| start + at as usize * LANES + lane)
        })
    }
}

impl Solver {
    /// Whether the lists could miss a contact in the next substep.
    pub(super) fn lists_are_spent(&mut self, crew: Crew, rows: &Columns<&[f32]>, dt: f32) -> bool {
        let grid = &self.grid;
        let mut count = 0;

        for task in self.tasks.iter().filter(|task| !task.strays.is_empty()) {
            if task.drift > FURTHEST * task.leeway {
                return true;
            }
            count += task
                .strays
                .iter()
                .map(|(_, bits)| bits.count_ones() as usize)
                .sum::<usize>();
        }
        if count == 0 || count * RARITY > grid.len() {
            return count > 0;
        }
        let spent = AtomicBool::new(false);
        let crew = Crew {
            parallel: crew.parallel && count > 64,
            ..crew
        };
        crew.each(&mut self.tasks, |_, task| {
            if !spent.load(Relaxed)
                && task
                    .stray_rows()
                    .any(|row| meets_a_stranger(grid, task.leeway, rows, row, dt))
            {
                spent.store(true, Relaxed);
            }
        });
        spent.into_inner()
    }
}

fn meets_a_stranger(grid: &Grid, leeway: f32, rows: &Columns<&[f32]>, row: usize, dt: f32) -> bool {
    // Contacts begin to count a little before the balls touch.
    const FRINGE: f32 = 1.02;
    let anchor = rows.anchor(row);
    let now = rows.offset(row);
    let radius = rows.radius[row];
    let step = rows.velocity(row) * dt;
    // Of two strays, the one that has gone further finds the other.
    let drift = now
        .length_squared()
        .max((now + step).length_squared())
        .sqrt();
    let low = anchor + now.min(now + step);
    let high = anchor + now.max(now + step);
    let mut meets = false;
    for level in grid.levels.iter().filter(|level| !level.ghosts) {
        let pad = FRINGE * (radius + level.largest_radius)
            + level.leeway.max(drift)
            + anchor.abs() * f32::EPSILON;
        grid.visit_level(level, [low - pad, high + pad], |others| {
            for other in others {
                let between = rows.anchor(other) - anchor;
                let reach = radius + rows.radius[other];
                let listed_within = reach + USABLE_LEEWAY * (leeway + level.leeway);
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
