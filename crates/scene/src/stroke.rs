//! The mark of a round brush.

use glam::Vec2;
use jostle_core::internal::{Order, between, distance_to_segment, invalid, over_limit, point};
use jostle_core::{Result, limits};

/// The most points on the path of one stroke.
pub const STROKE_POINTS: usize = 1000;

/// All that is within `radius` of a path. A path of one point makes a disc.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Stroke {
    path: Vec<Vec2>,
    radius: f32,
    bounds: [Vec2; 2],
}

/// The corners of the box that holds every point.
fn bounds_of(points: impl IntoIterator<Item = Vec2>) -> [Vec2; 2] {
    let widen = |[low, high]: [Vec2; 2], point: Vec2| [low.min(point), high.max(point)];
    points.into_iter().fold([Vec2::MAX, Vec2::MIN], widen)
}

/// Stretches, in order of their starts.
pub(crate) fn by_start(mut spans: Vec<[f32; 2]>) -> Vec<[f32; 2]> {
    spans.order_stably_by(|a, b| a[0].total_cmp(&b[0]));
    spans
}

impl Stroke {
    pub fn new(path: Vec<Vec2>, radius: f32) -> Result<Self> {
        if path.is_empty() {
            return Err(invalid("path", "is empty; give at least one point"));
        } else if path.len() > STROKE_POINTS {
            let what = "points in a stroke";
            return Err(over_limit(what, path.len(), STROKE_POINTS, "split it"));
        }
        for &place in &path {
            point("path", place)?;
        }
        between("radius", radius, [limits::RADIUS[0], limits::MAGNITUDE])?;
        let [low, high] = bounds_of(path.iter().copied());
        Ok(Self {
            path,
            radius,
            bounds: [low - radius, high + radius],
        })
    }

    pub fn bounds(&self) -> [Vec2; 2] {
        self.bounds
    }

    fn segments(&self) -> impl Iterator<Item = [Vec2; 2]> {
        let last = self.path.len() - 1;
        (0..last.max(1)).map(move |index| [self.path[index], self.path[(index + 1).min(last)]])
    }

    /// Whether all of a ball is inside. With a negative radius, whether any of it is.
    pub fn holds(&self, position: Vec2, radius: f32) -> bool {
        let [low, high] = self.bounds;
        let is_near = (position - low).min(high - position).min_element() >= radius;
        let is_along = |ends| distance_to_segment(position, ends) <= self.radius - radius;
        is_near && self.segments().any(is_along)
    }

    /// About its area, if the brush were `margin` wider. What it covers twice counts twice.
    pub fn area(&self, margin: f64) -> f64 {
        let radius = f64::from(self.radius) + margin;
        let lengths = self.segments().map(|[from, to]| from.distance(to));
        radius * (2.0 * lengths.map(f64::from).sum::<f64>() + std::f64::consts::PI * radius)
    }

    /// Stretches of x that cover all that it has at this height, in order of their starts.
    pub fn spans_at(&self, y: f32) -> Vec<[f32; 2]> {
        let span = |[from, to]: [Vec2; 2]| {
            let [low, high] = [from.min(to), from.max(to)];
            let x_at = |y: f32| {
                from.lerp(to, ((y - from.y) / (to.y - from.y)).clamp(0.0, 1.0))
                    .x
            };
            let [a, b] = if from.y == to.y {
                [low.x, high.x]
            } else {
                [x_at(y - self.radius), x_at(y + self.radius)]
            };
            let is_level = low.y - self.radius <= y && y <= high.y + self.radius;
            is_level.then(|| [a.min(b) - self.radius, a.max(b) + self.radius])
        };
        by_start(self.segments().filter_map(span).collect())
    }
}
