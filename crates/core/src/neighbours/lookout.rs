//! Finds the pairs that the lists lack: those of outliers, and of balls that the grid has not filed.

use fearless_simd::prelude::*;

use super::drift::{USABLE_SKIN, squared_drift};
use super::grid::Grid;
use super::levels::Level;
use super::list::NeighbourList;
use super::scan::is_listed;
use super::wet::are_walled_off;
use crate::base::tree::{Bounds, Tree, around};
use crate::base::wide::{lanes, load, min, splat, width};
use crate::model::Model;
use crate::model::balls::Columns;

/// Contacts begin to count a little before the balls touch.
const FRINGE: f32 = 1.02;

/// A box around all that a ball could touch in the next substep.
pub(crate) fn path_bounds(columns: &Columns<&[f32]>, row: usize, dt: f32) -> Bounds {
    let start = columns.exact_position(row);
    let end = start + (columns.velocity(row) * dt).as_dvec2();
    around([start, end], (FRINGE * columns.radius[row]).into())
}

/// The paths of the unfiled balls that collide.
pub(super) fn unfiled_paths(model: &Model, dt: f32) -> impl Iterator<Item = (Bounds, usize)> {
    let columns = model.balls.columns.by_reach();
    let rows = model
        .balls
        .unfiled()
        .filter(move |&row| columns.collides(row));
    rows.map(move |row| (path_bounds(&columns, row, dt), row))
}

/// Looks for the balls that one could touch within `dt`.
pub(super) struct Lookout<'a> {
    pub model: &'a Model,
    pub columns: Columns<&'a [f32]>,
    pub grid: &'a Grid,
    /// No filed ball is further than this from its anchor.
    pub drift: f32,
    /// The substep that the lists' drifts were measured for.
    pub measured_for: f32,
    pub dt: f32,
}

impl Lookout<'_> {
    #[inline(always)]
    pub fn for_outliers<S: Simd>(
        &self,
        simd: S,
        list: &NeighbourList,
        found: &mut Vec<[usize; 2]>,
    ) {
        for &row in &list.outliers {
            let drift = squared_drift(&self.columns, row, self.measured_for);
            // Of two outliers, the one that has gone further finds the other.
            let is_found_here = |other: usize, level: &Level| {
                let others = squared_drift(&self.columns, other, self.measured_for);
                let usable = USABLE_SKIN * level.skin;
                others <= usable * usable || (others, other) < (drift, row)
            };
            self.in_grid(simd, row, drift.sqrt(), Some(list.skin), |other, level| {
                if !is_listed(&self.columns, [row, other], list.skin + level.skin)
                    && is_found_here(other, level)
                {
                    self.offer([row, other], found);
                }
            });
        }
    }

    #[inline(always)]
    pub fn for_unfiled<S: Simd>(&self, simd: S, unfiled: &Tree, found: &mut Vec<[usize; 2]>) {
        for &(bounds, row) in &unfiled.items {
            self.in_grid(simd, row, self.drift, None, |other, _| {
                self.offer([row, other], found)
            });
            unfiled.visit(bounds, |_, &(_, other)| {
                if other < row {
                    self.offer([row, other], found)
                }
            });
        }
    }

    /// Visits at least the filed balls that this one comes near, if they are within `drift` of their anchors.
    /// Given its skin, it passes over most of those that it is listed with.
    #[inline(always)]
    fn in_grid<S: Simd>(
        &self,
        simd: S,
        row: usize,
        drift: f32,
        skin: Option<f32>,
        mut visit: impl FnMut(usize, &Level),
    ) {
        let columns = &self.columns;
        let anchor = columns.anchor(row);
        let now = columns.offset(row);
        let radius = columns.radius[row];
        let step = columns.velocity(row) * self.dt;
        let low = anchor + now.min(now + step);
        let high = anchor + now.max(now + step);
        for level in self.grid.levels.iter().filter(|level| !level.non_colliding) {
            let pad = FRINGE * (radius + level.largest_radius)
                + level.skin.max(drift)
                + anchor.abs() * f32::EPSILON;
            for others in self.grid.runs_in(level, [low - pad, high + pad]) {
                for first in others.clone().step_by(width::<S>()) {
                    // Filed rows come in whole blocks, so there is a whole vector to read.
                    let start = first.min(self.model.balls.sorted_rows - width::<S>());
                    let reach = load(simd, columns.radius, start) + radius;
                    let ax = load(simd, columns.anchor[0], start) - anchor.x;
                    let ay = load(simd, columns.anchor[1], start) - anchor.y;
                    let x = ax + (load(simd, columns.offset[0], start) - now.x);
                    let y = ay + (load(simd, columns.offset[1], start) - now.y);
                    let closing_x = load(simd, columns.velocity[0], start) * self.dt - step.x;
                    let closing_y = load(simd, columns.velocity[1], start) * self.dt - step.y;
                    // Never more than the square of their least distance.
                    let approach = min(x * closing_x + y * closing_y, splat(simd, 0.0));
                    let mut near = (x * x + y * y + approach + approach)
                        .simd_lt(reach * reach * (FRINGE * FRINGE * 1.001));
                    if let Some(skin) = skin {
                        let listed = reach + (skin + level.skin);
                        near &= (ax * ax + ay * ay).simd_ge(listed * listed);
                    }
                    for other in lanes(near).map(|lane| start + lane) {
                        if (first..others.end).contains(&other) {
                            visit(other, level);
                        }
                    }
                }
            }
        }
    }

    fn offer(&self, [a, b]: [usize; 2], found: &mut Vec<[usize; 2]>) {
        if self.comes_near([a, b])
            && self.model.may_touch([a, b])
            && !are_walled_off(self.model, [a, b])
        {
            found.push([a.min(b), a.max(b)]);
        }
    }

    /// Whether two balls do within `dt`.
    #[inline]
    pub fn comes_near(&self, [a, b]: [usize; 2]) -> bool {
        let columns = &self.columns;
        let apart = columns.between(a, b);
        let closing = (columns.velocity(a) - columns.velocity(b)) * self.dt;
        let nearest_at = (apart.dot(closing) / closing.length_squared()).clamp(0.0, 1.0);
        let nearest = if nearest_at > 0.0 {
            apart - closing * nearest_at
        } else {
            apart
        };
        let reach = FRINGE * (columns.radius[a] + columns.radius[b]);
        nearest.length_squared() < reach * reach
    }
}
