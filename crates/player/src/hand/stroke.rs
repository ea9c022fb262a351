//! The pointer's way from press to release, and the shapes that it spans.

use glam::Vec2;

use crate::geometry::simplified;
use crate::keys::Ruler;

// In points of the screen.
/// A stroke that stays this near its start is a click.
const CLICK_POINTS: f32 = 5.0;
pub(super) const THINNEST: f32 = 10.0;
/// A wall that strays less than this share of its length is made straight, and a rail that leans less is made level or upright.
const STRAIGHT: f32 = 0.025;

/// The way that the pointer has gone with the button down, in the world's units.
#[derive(Clone)]
pub(crate) struct Stroke {
    /// It is never empty.
    pub path: Vec<Vec2>,
    /// The length of one point of the screen.
    pub point: f32,
    /// One of the scene's points: the same with the whole scene on a usual screen. Amounts and speeds go by this.
    pub unit: f32,
    /// The radius of the brush.
    pub brush: f32,
}

impl Stroke {
    pub fn start(&self) -> Vec2 {
        self.path[0]
    }

    pub fn end(&self) -> Vec2 {
        self.path[self.path.len() - 1]
    }

    /// From its start to its end. `None` if it is a click.
    pub fn drag(&self) -> Option<Vec2> {
        let drag = self.end() - self.start();
        (drag.length() > CLICK_POINTS * self.point).then_some(drag)
    }

    pub fn straightened_drag(&self) -> Option<Vec2> {
        let drag = self.drag()?;
        Some(drag.map(|part| {
            if part.abs() < 2.0 * STRAIGHT * drag.length() {
                0.0
            } else {
                part
            }
        }))
    }

    /// The sign of the spin that rolls the way it was dragged. A click rolls to the right.
    pub fn sense(&self) -> f32 {
        if self.drag().is_some_and(|drag| drag.x < 0.0) {
            1.0
        } else {
            -1.0
        }
    }

    /// The points of the wall that it draws.
    pub fn wall(&self) -> Vec<Vec2> {
        let straight = simplified(&self.path, STRAIGHT * self.start().distance(self.end()));
        if straight.len() <= 2 {
            straight
        } else {
            simplified(&self.path, 1.5 * self.point)
        }
    }

    /// The corners of the box that it spans. A click spans the brush.
    pub fn corners(&self) -> [Vec2; 2] {
        let half = self
            .drag()
            .map_or(Vec2::splat(self.brush), |drag| 0.5 * drag.abs());
        let half = half.max(Vec2::splat(0.5 * THINNEST * self.point));
        let middle = self.start().midpoint(self.end());
        [middle - half, middle + half]
    }

    /// The radius of the circle that it spans from its start. A click spans the brush.
    pub fn radius(&self) -> f32 {
        self.drag()
            .map_or(self.brush, Vec2::length)
            .max(THINNEST * self.point)
    }

    pub(super) fn ruler(&self) -> Ruler {
        Ruler::finer_than(self.point)
    }

    /// For a place that has to agree with another.
    pub(super) fn fine_ruler(&self) -> Ruler {
        Ruler::finer_than(0.1 * self.point)
    }
}
