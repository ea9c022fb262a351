//! Finds the balls that are near a body, and the walls that are near those.

use std::ops::Range;

use fearless_simd::prelude::*;
use glam::DVec2;

use crate::base::order::Order;
use crate::base::tree::around;
use crate::base::wide::{Wide, load, max, min, set_bits, splat, width};
use crate::model::Model;
use crate::model::balls::{GONE, NONE};
use crate::model::bodies::PlacedBody;
use crate::model::bodies::figure::Figure;
use crate::model::walls::Walls;
use crate::neighbours::Neighbours;
use crate::notes::Notes;
use crate::physics::contact::FRINGE;
use crate::physics::wall::AGAINST;

/// Which walls a ball may be carried against.
#[derive(Clone, Copy)]
pub(super) struct WallsNear {
    /// From its centre.
    pub reach: f64,
    pub container: bool,
    pub obstacles: bool,
}

impl WallsNear {
    /// It goes no further than `travel`, as the walls see it.
    #[inline(always)]
    pub fn find(
        walls: &Walls,
        radius: f32,
        notes: &Notes,
        row: usize,
        position: DVec2,
        travel: f32,
    ) -> Self {
        let margin = AGAINST as f32 * radius + travel;
        let reach = f64::from(radius + margin);
        let is_clear = || notes.clearance[row] > margin && !notes.is_against_segment(row);
        Self {
            reach,
            container: walls.container_gap(position, reach) < 0.0,
            obstacles: !walls.obstacles.is_empty() && !is_clear(),
        }
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        self.container || self.obstacles
    }
}

/// The balls that links hold in or against a body that they are tied to. A contact would only fight the links.
#[derive(Clone, Debug, Default)]
pub(super) struct Ties {
    /// The index of a body and the slot of a ball, in order.
    tied: Vec<[u32; 2]>,
    /// While they are sought: the length of the chain to each.
    lengths: Vec<f32>,
}

impl Ties {
    pub fn refill(&mut self, model: &Model, linked_marks: impl Iterator<Item = u32>) {
        self.tied.clear();
        let radius = |slot: u32| model.balls.columns.radius[model.balls.directory.row(slot)];
        for slot in linked_marks {
            let Some((index, (body, mark))) =
                model.bodies.of_slot(slot).zip(model.bodies.mark(slot))
            else {
                continue;
            };
            if !body.has_outline() {
                continue;
            }
            let depth = -body.figure.nearest(mark.arm).distance;
            // A chain may leave by a corner, which is further.
            let is_close =
                |slot: u32, length: f32| length < std::f32::consts::SQRT_2 * (depth + radius(slot));
            let mut next = self.tied.len();
            let first = next;
            self.tied.push([index as u32, slot]);
            self.lengths.clear();
            self.lengths.push(0.0);
            while let Some(&[_, here]) = self.tied.get(next) {
                for (link, other) in model.links.of(here) {
                    let length = self.lengths[next - first] + model.links.records[link].length;
                    if is_close(other, length)
                        && !self.tied[first..].contains(&[index as u32, other])
                    {
                        self.tied.push([index as u32, other]);
                        self.lengths.push(length);
                    }
                }
                next += 1;
            }
        }
        self.tied.order();
    }

    #[inline]
    pub fn holds(&self, body: usize, slot: u32) -> bool {
        self.tied.binary_search(&[body as u32, slot]).is_ok()
    }
}

/// A search around bodies.
#[derive(Clone, Copy)]
pub(super) struct BallFinder<'a> {
    pub model: &'a Model,
    pub notes: &'a Notes,
    pub neighbours: &'a Neighbours,
    pub ties: &'a Ties,
    /// How far each ball reaches.
    pub radii: &'a [f32],
    /// The balls have moved for this long, and the bodies have yet to.
    pub dt: f32,
}

/// Never more than the distance from each point to a figure, in its own frame.
#[inline(always)]
fn least_distance<S: Simd>(simd: S, figure: &Figure, [x, y]: [Wide<S>; 2]) -> Wide<S> {
    let mut least = splat(simd, f32::MAX);
    for piece in &figure.pieces {
        let mut most = splat(simd, f32::MIN);
        for face in piece {
            most = max(
                x * face.normal.x + y * face.normal.y - face.normal.dot(face.start),
                most,
            );
        }
        least = min(most, least);
    }
    least
}

impl BallFinder<'_> {
    /// Whether a body and a ball that collides stop each other.
    #[inline]
    pub fn stops(&self, index: usize, body: &PlacedBody, row: usize) -> bool {
        let Model {
            balls,
            groups,
            links,
            ..
        } = self.model;
        let slot = balls.slots[row];
        let roster = self.model.roster();
        let is_mark_or_joined = || roster.any_held() || links.may_hold(slot);
        slot != NONE
            && !(is_mark_or_joined() && roster.are_together(body.id.into(), roster.whole(slot)))
            && groups.touch(body.group, self.model.group(row))
            && !(links.may_hold(slot) && self.ties.holds(index, slot))
    }

    /// Whether that holds for every body and ball.
    fn stops_all(&self) -> bool {
        let model = self.model;
        !model.roster().any_held() && model.links.is_empty() && !model.groups.any_ignored()
    }

    /// Adds the rows of at least the balls that a body may have met. `runs` is working memory.
    #[inline(always)]
    pub fn find<S: Simd>(
        &self,
        simd: S,
        index: usize,
        runs: &mut Vec<Range<usize>>,
        rows: &mut Vec<usize>,
    ) {
        let body = &self.model.bodies.list[index];
        let swirl = body.spin.abs() * body.figure.reach;
        let travel = (body.velocity.abs().max_element() + swirl) * self.dt;
        runs.clear();
        if body.collides {
            let margin = travel + FRINGE * self.model.balls.sizes.largest_radius();
            self.neighbours
                .visit(around(body.bounds(), margin.into()), |rows| runs.push(rows));
        }
        let columns = self.model.balls.columns.cut();
        let anchor = body.position.as_vec2();
        let offset = (body.position - anchor.as_dvec2()).as_vec2();
        let stops_all = self.stops_all();
        for run in runs.iter() {
            for first in run.clone().step_by(width::<S>()) {
                // Rows come in whole blocks, so there is a whole vector to read.
                let at = first.min(columns.len() - width::<S>());
                let [vx, vy] = [
                    load(simd, columns.velocity[0], at),
                    load(simd, columns.velocity[1], at),
                ];
                let x = (load(simd, columns.anchor[0], at) - anchor.x)
                    + (load(simd, columns.offset[0], at) - offset.x)
                    - vx * self.dt;
                let y = (load(simd, columns.anchor[1], at) - anchor.y)
                    + (load(simd, columns.offset[1], at) - offset.y)
                    - vy * self.dt;
                let local = [
                    x * body.turn.x + y * body.turn.y,
                    y * body.turn.x - x * body.turn.y,
                ];
                let speed = (vx - body.velocity.x).abs() + (vy - body.velocity.y).abs() + swirl;
                let reach = load(simd, self.radii, at) * (1.0 + FRINGE) + speed * self.dt;
                let is_near = least_distance(simd, &body.figure, local).simd_lt(reach)
                    & load(simd, columns.contact_radius, at).simd_gt(GONE);
                let in_run = (1 << (run.end - first).min(width::<S>())) - 1;
                for lane in set_bits(is_near.to_bitmask() >> (first - at) & in_run) {
                    if stops_all || self.stops(index, body, first + lane) {
                        rows.push(first + lane);
                    }
                }
            }
        }
    }
}
