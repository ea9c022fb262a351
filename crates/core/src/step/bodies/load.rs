//! Carries a pair's load over from one manifold to the next.

use glam::Vec2;

use super::blocks::Constraint;
use crate::physics::body::manifold::Manifold;

/// The load of an earlier manifold of the same pair.
#[derive(Clone, Copy)]
pub(super) struct Load {
    pub normal: Vec2,
    pub arms: [Vec2; 2],
    pub pushes: [f32; 2],
    pub grip: f32,
    /// As in a [`Point`](super::blocks::Point).
    pub closing: [f32; 2],
    pub is_spent: bool,
}

impl Load {
    /// Gives each push to the nearer of the new points, unless the contact now faces another way.
    #[inline]
    pub fn hand_to(&self, constraint: &mut Constraint<f32>, manifold: &Manifold) {
        if self.normal.dot(manifold.normal) < 0.5 {
            return;
        }
        let share = f32::from(!self.is_spent);
        for old in (0..2).filter(|&old| self.pushes[old] > 0.0) {
            let [first, second] = manifold
                .points
                .map(|point| point.distance_squared(self.arms[old]));
            let point = &mut constraint.points[if first == second {
                old
            } else {
                usize::from(second < first)
            }];
            point.push += self.pushes[old] * share;
            point.closing = self.closing[old];
        }
        constraint.grip = self.grip * share;
    }
}
