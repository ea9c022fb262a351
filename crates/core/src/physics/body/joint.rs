//! A joint has three coordinates: two of place, and the angle. It locks the first few, and leaves the rest free.
//!
//! The locked ones are solved together. A limit, motor or spring on a free one acts through them, so it feels the true mass
//! of the mechanism and does not disturb them.

use glam::Vec3;

use super::soft::Softness;
use crate::base::transpose::Quad;

/// How the motion of a joint's two ends changes its coordinates, at one moment.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct JointRows {
    pub movers: [u32; 2],
    /// For each coordinate and end.
    gradients: [[Vec3; 2]; 3],
    weights: [Vec3; 2],
    locked: usize,
    /// The factors L and D⁻¹ of the inverse mass matrix L D Lᵀ, as far as the locked rows go.
    lower: [[f32; 3]; 3],
    pub masses: [f32; 3],
}

impl JointRows {
    pub fn new(
        movers: [u32; 2],
        weights: [Vec3; 2],
        gradients: [[Vec3; 2]; 3],
        locked: usize,
    ) -> Self {
        let mut rows = Self {
            movers,
            gradients,
            weights,
            locked,
            ..Self::default()
        };
        let product = |a: [Vec3; 2], b: [Vec3; 2]| {
            (a[0] * weights[0]).dot(b[0]) + (a[1] * weights[1]).dot(b[1])
        };
        let mut reduced = gradients;
        for row in 0..3 {
            for earlier in 0..row.min(locked) {
                let share = product(reduced[row], reduced[earlier]) * rows.masses[earlier];
                rows.lower[row][earlier] = share;
                reduced[row] = [0, 1].map(|end| reduced[row][end] - reduced[earlier][end] * share);
            }
            let weight = product(reduced[row], reduced[row]);
            // What the earlier rows leave of this one may be only rounding.
            let can_move = weight > 1e-10 * product(gradients[row], gradients[row]);
            rows.masses[row] = if can_move { 1.0 / weight } else { 0.0 };
        }
        rows
    }

    #[inline]
    pub fn speed(&self, row: usize, velocities: &[Quad]) -> f32 {
        let part = |end: usize| {
            Vec3::from_slice(&velocities[self.movers[end] as usize].0).dot(self.gradients[row][end])
        };
        part(0) + part(1)
    }

    /// What impulses along the coordinates add to the velocity of one end.
    #[inline]
    pub fn response(&self, end: usize, impulses: Vec3) -> Vec3 {
        let [x, y, angle] = &self.gradients;
        (x[end] * impulses.x + y[end] * impulses.y + angle[end] * impulses.z) * self.weights[end]
    }

    #[inline]
    pub fn apply(&self, impulses: Vec3, velocities: &mut [Quad]) {
        for end in 0..2 {
            let velocity = &mut velocities[self.movers[end] as usize].0;
            (Vec3::from_slice(velocity) + self.response(end, impulses)).write_to_slice(velocity);
        }
    }

    /// These impulses, and those in the locked rows that keep them from disturbing any before their own.
    #[inline]
    pub fn through_locks(&self, mut impulses: Vec3) -> Vec3 {
        impulses.y -= self.lower[2][1] * impulses.z;
        impulses.x -= self.lower[1][0] * impulses.y + self.lower[2][0] * impulses.z;
        impulses
    }

    /// Gives the locked coordinates these speeds, and returns the impulses that it has added to `impulses` for that.
    #[inline]
    pub fn lock(
        &self,
        wanted: Vec3,
        impulses: Vec3,
        softness: &Softness,
        velocities: &mut [Quad],
    ) -> Vec3 {
        let [mut missing, mut alone, mut held] = [Vec3::ZERO; 3];
        for row in 0..self.locked {
            missing[row] = wanted[row]
                - self.speed(row, velocities)
                - Vec3::from(self.lower[row]).dot(missing);
            alone[row] = missing[row] * self.masses[row];
            held[row] = impulses[row];
        }
        let change = (self.through_locks(alone) - held * softness.compliance) * softness.share;
        self.apply(change, velocities);
        change
    }
}
