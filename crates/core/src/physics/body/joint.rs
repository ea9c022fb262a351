//! A joint has three coordinates: two of place, and the angle. It locks the first few, and leaves the rest free.
//!
//! The locked ones are solved together. A limit, motor or spring on a free one acts through them, so it feels the true mass
//! of the mechanism and does not disturb them.

use glam::{BVec3, Vec3};

use super::soft::Softness;
use crate::base::transpose::Quad;
use crate::model::joints::{JointKind, JointSpec};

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
    masses: [f32; 3],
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

    /// What they add to the speeds of the coordinates.
    fn speeds_from(&self, impulses: Vec3) -> Vec3 {
        let [first, second] = [0, 1].map(|end| self.response(end, impulses));
        Vec3::from(
            self.gradients
                .map(|row| row[0].dot(first) + row[1].dot(second)),
        )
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

/// A joint through some steps of one length.
#[derive(Clone, Debug)]
pub(crate) struct JointLaw {
    pub spec: JointSpec,
    pub rows: JointRows,
    /// A hinge and a weld have x, y and the angle. A slider has across, the angle and along; a wheel across, along and the angle.
    pub coordinates: Vec3,
    /// Those of a step: along the coordinates, and the parts of that from the spring, the motor and the two limits.
    pub impulses: Vec3,
    parts: [f32; 4],
    dt: f32,
    size: f32,
    /// The fastest that it takes back an error, in sizes or radians a second.
    recovery: f32,
}

const SPRING: usize = 0;
const MOTOR: usize = 1;
const LIMITS: usize = 2;

impl JointLaw {
    /// `loads` are as [`Self::loads`] gave them.
    pub fn new(spec: JointSpec, loads: [f32; 7], dt: f32, size: f32, recovery: f32) -> Self {
        let [x, y, z, parts @ ..] = loads.map(|load| load * dt);
        let impulses = Vec3::new(x, y, z);
        Self {
            spec,
            rows: JointRows::default(),
            coordinates: Vec3::ZERO,
            impulses,
            parts,
            dt,
            size,
            recovery,
        }
    }

    pub fn loads(&self) -> [f32; 7] {
        let ([x, y, z], [spring, motor, lower, upper]) = (self.impulses.to_array(), self.parts);
        [x, y, z, spring, motor, lower, upper].map(|impulse| impulse / self.dt)
    }

    pub fn locked(&self) -> usize {
        match self.spec.kind {
            JointKind::Wheel => 1,
            JointKind::Hinge | JointKind::Slider => 2,
            JointKind::Weld => 3,
        }
    }

    /// What each coordinate is measured against: the size for a length, and one for the angle.
    fn scales(&self) -> Vec3 {
        let mut scales = Vec3::splat(self.size);
        scales[if self.spec.kind == JointKind::Slider {
            1
        } else {
            2
        }] = 1.0;
        scales
    }

    /// The square of the frequency at which it would give by its size, or by a radian.
    pub fn strain(&self) -> f32 {
        let held = Vec3::select(
            BVec3::new(true, self.locked() > 1, self.locked() > 2),
            self.impulses,
            Vec3::ZERO,
        );
        let speeds = self.rows.speeds_from(held) / self.scales();
        (0..self.locked())
            .map(|row| speeds[row].abs())
            .fold(0.0, f32::max)
            / self.dt
    }

    /// `drift` is the speed at which its second end is carried along the coordinates.
    #[inline]
    pub fn solve(&mut self, velocities: &mut [Quad], drift: Vec3, softness: &Softness) {
        let fastest = self.scales() * self.recovery;
        let wanted = drift
            - (self.coordinates * softness.rate)
                .min(fastest)
                .max(-fastest);
        self.impulses += self.rows.lock(wanted, self.impulses, softness, velocities);

        let is_rigid = softness.compliance == 0.0;
        let row = self.locked();
        if let Some([stiffness, damping]) = self.spec.spring.filter(|_| !is_rigid) {
            // It pulls as it will at the end of the step, so that any stiffness is stable.
            let damper = (damping + stiffness * self.dt) * self.dt;
            let pull = stiffness * self.dt * self.coordinates[row]
                + damper * self.rows.speed(row, velocities);
            let mass = self.rows.masses[row];
            let change =
                -(pull + self.parts[SPRING]) * (mass / (mass + damper).max(f32::MIN_POSITIVE));
            self.add(SPRING, row, change, velocities);
        }
        if let Some([speed, force]) = self.spec.motor {
            let wanted =
                self.parts[MOTOR] + (speed - self.rows.speed(2, velocities)) * self.rows.masses[2];
            let most = force * self.dt;
            self.add(
                MOTOR,
                2,
                wanted.min(most).max(-most) - self.parts[MOTOR],
                velocities,
            );
        }
        for (part, (limit, sign)) in
            (LIMITS..).zip(self.spec.limits.into_iter().flatten().zip([1.0, -1.0]))
        {
            let push = self.parts[part] * sign;
            if push > 0.0 || !is_rigid {
                let least =
                    softness.least_speed((self.coordinates[row] - limit) * sign, fastest[row]);
                let change = softness.change(
                    least - self.rows.speed(row, velocities) * sign,
                    self.rows.masses[row],
                    push,
                );
                self.add(part, row, change.max(-push) * sign, velocities);
            }
        }
    }

    /// Adds an impulse along a free coordinate.
    #[inline]
    fn add(&mut self, part: usize, row: usize, change: f32, velocities: &mut [Quad]) {
        if change != 0.0 {
            let impulses = self.rows.through_locks(Vec3::AXES[row] * change);
            self.rows.apply(impulses, velocities);
            self.impulses += impulses;
            self.parts[part] += change;
        }
    }
}
