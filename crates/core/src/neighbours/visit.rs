//! Finds the balls in a place, wherever they have drifted to and whether or not they are filed.

use std::ops::Range;

use super::Neighbours;
use crate::base::tree::{Bounded, Bounds, around};
use crate::model::Model;
use crate::model::walls::segment::Segment;

impl Neighbours {
    /// During a substep: visits runs of rows that hold at least every ball that collides, and whose path reaches into the box.
    #[inline]
    pub fn visit(&self, bounds: Bounds, mut visit: impl FnMut(Range<usize>)) {
        self.grid.visit(
            bounds.map(|corner| corner.as_vec2()),
            self.drift,
            false,
            &mut visit,
        );
        self.unfiled
            .visit(bounds, |_, &(_, row)| visit(row..row + 1));
    }

    /// Between frames: visits runs of rows that hold at least every ball that reaches into the box, or only those that collide.
    pub fn visit_all(
        &self,
        model: &Model,
        bounds: Bounds,
        only_colliding: bool,
        mut visit: impl FnMut(Range<usize>),
    ) {
        let bounds = bounds.map(|corner| corner.as_vec2());
        self.grid
            .visit(bounds, self.drift, !only_colliding, &mut visit);
        visit(self.grid.len()..model.balls.row_count());
    }

    /// Between frames: visits the row of each wanted ball that a segment, with this much more `reach`, comes within a radius of.
    pub fn visit_near(
        &self,
        model: &Model,
        segment: &Segment,
        reach: f64,
        only_colliding: bool,
        is_wanted: impl Fn(usize) -> bool,
        mut visit: impl FnMut(usize),
    ) {
        let columns = &model.balls.columns;
        let is_near = |row: usize| {
            let radius = f64::from(columns.radius[row]);
            segment.distance(columns.exact_position(row)) < reach + 2.0 * radius
        };
        let margin = reach + f64::from(model.balls.sizes.largest_radius());
        self.visit_all(
            model,
            around(segment.bounds(), margin),
            only_colliding,
            |rows| {
                rows.filter(|&row| is_wanted(row) && is_near(row))
                    .for_each(&mut visit)
            },
        );
    }
}
