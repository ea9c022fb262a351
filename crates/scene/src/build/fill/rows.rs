//! The rows and columns of the places in a fill.

use std::ops::Range;

use glam::{DVec2, Vec2};

use crate::stroke::Stroke;

/// The share of a radius by which rounding may put a ball over the region's edge.
pub(super) const ROUNDING: f32 = 1e-3;

pub(super) struct Rows {
    first: DVec2,
    /// From one column to the next, and from one row to the next.
    pub step: DVec2,
    /// How many columns and rows there are.
    pub size: DVec2,
    /// The share of a column by which every second row is shifted.
    indent: f64,
}

impl Rows {
    /// As many as there is room for in a box, from its lower left corner.
    pub fn new([low, high]: [Vec2; 2], radius: f32, step: DVec2, indent: f64) -> Self {
        let span = high.as_dvec2() - low.as_dvec2() - f64::from(radius * (2.0 - ROUNDING));
        Self {
            first: low.as_dvec2() + f64::from(radius),
            step,
            size: ((span / step).floor() + 1.0).max(DVec2::ZERO),
            indent,
        }
    }

    /// Lines them up with the origin, so that a stroke keeps its places as it grows.
    pub fn aligned(self) -> Self {
        let period = self.step * DVec2::new(1.0, 2.0);
        Self {
            first: (self.first / period).floor() * period,
            size: self.size + DVec2::new(1.0, 2.0),
            ..self
        }
    }

    pub fn place(&self, column: u64, row: u64) -> Vec2 {
        let indent = if row % 2 == 1 { self.indent } else { 0.0 };
        (self.first + self.step * DVec2::new(column as f64 + indent, row as f64)).as_vec2()
    }

    /// The columns of a row that are worth trying, in order.
    pub fn columns(&self, row: u64, stroke: Option<&Stroke>) -> Vec<Range<u64>> {
        let end = self.size.x as u64;
        let Some(stroke) = stroke else {
            return std::iter::once(0..end).collect();
        };
        let column_at = |x: f32| (((f64::from(x) - self.first.x) / self.step.x) as u64).min(end);
        let mut reached = 0;
        let columns = |[from, to]: [f32; 2]| {
            let start = column_at(from).max(reached);
            reached = (column_at(to) + 1).min(end).max(start);
            start..reached
        };
        let spans = stroke.spans_at(self.place(0, row).y);
        spans.into_iter().map(columns).collect()
    }
}
