//! A joint has three coordinates: two of place, and the angle. It locks the first few, and leaves the rest free.
//!
//! The locked ones are solved together. A limit, motor or spring on a free one acts through them, so it feels the true mass
//! of the mechanism and does not disturb them.

use fearless_simd::prelude::*;

use super::soft::Softness;
use super::turn::small_turns;
use crate::base::wide::{BLOCK, Wide, add_to, load, load_pair, max, min, only, splat, store};
use crate::model::joints::{JointKind, JointSpec};

type Lanes = [f32; BLOCK];
/// A motion of the first end against the second: x, y, and the turning of each.
type Way<S> = [Wide<S>; 4];

/// Places among the parts of an impulse.
const SPRING: usize = 0;
const MOTOR: usize = 1;
const LIMITS: usize = 2;

/// What all the joints of a block have in common.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct JointForm {
    kind: JointKind,
    has_spring: bool,
    has_motor: bool,
    has_limits: bool,
}

impl JointForm {
    pub fn of(spec: &JointSpec) -> Self {
        Self {
            kind: spec.kind,
            has_spring: spec.spring.is_some(),
            has_motor: spec.motor.is_some(),
            has_limits: spec.limits.is_some(),
        }
    }

    #[inline(always)]
    fn locked(self) -> usize {
        match self.kind {
            JointKind::Wheel => 1,
            JointKind::Hinge | JointKind::Slider => 2,
            JointKind::Weld => 3,
        }
    }

    /// A hinge and a weld have x, y and the angle. A slider has across, the angle and along; a wheel across, along and the angle.
    #[inline(always)]
    fn angle_row(self) -> usize {
        if self.kind == JointKind::Slider { 1 } else { 2 }
    }
}

/// What stays the same through the steps of one joint, or a block of them.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct JointSetting<T> {
    /// Before either end had travelled: their arms, the first's centre less the second's, the axis and the angle.
    pub arms: [[T; 2]; 2],
    pub apart: [T; 2],
    pub axis: [T; 2],
    pub angle: T,
    /// The velocity of a pin that is its second end.
    pub drift: [T; 2],
    /// Each end's inverse mass, for moving and for turning, and one over its radius of gyration.
    pub linear: [T; 2],
    pub turning: [T; 2],
    pub per_gyration: [T; 2],
    /// That of the smaller end.
    pub size: T,
    /// As in a [`JointSpec`].
    pub spring: [T; 2],
    pub motor: [T; 2],
    pub limits: [T; 2],
}

#[derive(Clone, Debug, Default)]
#[repr(C, align(64))]
pub(crate) struct JointLanes {
    pub setting: JointSetting<Lanes>,
    coordinates: [Lanes; 3],
    /// How a [`Way`] changes each coordinate.
    gradients: [[Lanes; 4]; 3],
    /// The factors of the inverse mass matrix L D Lᵀ, as far as the locked rows go: L₁₀, L₂₀ and L₂₁, and D⁻¹.
    lower: [Lanes; 3],
    masses: [Lanes; 3],
    /// Those of a step: along the coordinates, and the parts of that from the spring, the motor and the two limits.
    pub impulses: [Lanes; 3],
    pub parts: [Lanes; 4],
    /// The sums of the steps' impulses on the first end: x, y and the moment.
    pub totals: [Lanes; 3],
}

/// A vector of joints, with the velocities of their ends.
pub(crate) struct JointVector<'a, S: Simd> {
    pub simd: S,
    pub form: JointForm,
    pub lanes: &'a mut JointLanes,
    pub at: usize,
    pub velocities: [[Wide<S>; 4]; 2],
}

#[inline(always)]
fn dot<S: Simd>(a: Way<S>, b: Way<S>) -> Wide<S> {
    (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3])
}

#[inline(always)]
fn plus<S: Simd>(a: Way<S>, b: Way<S>, times: Wide<S>) -> Way<S> {
    [
        a[0] + b[0] * times,
        a[1] + b[1] * times,
        a[2] + b[2] * times,
        a[3] + b[3] * times,
    ]
}

#[inline(always)]
fn rotated<S: Simd>([x, y]: [Wide<S>; 2], [cosine, sine]: [Wide<S>; 2]) -> [Wide<S>; 2] {
    [x * cosine - y * sine, x * sine + y * cosine]
}

impl<S: Simd> JointVector<'_, S> {
    #[inline(always)]
    fn load(&self, field: &Lanes) -> Wide<S> {
        load(self.simd, field, self.at)
    }

    #[inline(always)]
    fn pair(&self, fields: &[Lanes; 2]) -> [Wide<S>; 2] {
        load_pair(self.simd, fields, self.at)
    }

    #[inline(always)]
    fn gradient(&self, row: usize) -> Way<S> {
        let [x, y, first, second] = &self.lanes.gradients[row];
        [
            self.load(x),
            self.load(y),
            self.load(first),
            self.load(second),
        ]
    }

    #[inline(always)]
    fn impulses(&self) -> [Wide<S>; 3] {
        let [x, y, z] = &self.lanes.impulses;
        [self.load(x), self.load(y), self.load(z)]
    }

    /// The motion that an impulse along a way makes.
    #[inline(always)]
    fn response(&self, way: Way<S>) -> Way<S> {
        let [first, second] = self.pair(&self.lanes.setting.linear);
        let turning = self.pair(&self.lanes.setting.turning);
        let linear = first + second;
        [
            way[0] * linear,
            way[1] * linear,
            way[2] * turning[0],
            way[3] * turning[1],
        ]
    }

    /// Finds the coordinates and the masses, when the ends have travelled for this long.
    #[inline(always)]
    pub fn follow_move(&mut self, [first, second]: [[Wide<S>; 4]; 2], time: f32) {
        let (setting, zero) = (&self.lanes.setting, splat(self.simd, 0.0));
        let per_gyration = self.pair(&setting.per_gyration);
        let angles = [first[2] * per_gyration[0], second[2] * per_gyration[1]];
        let second_turn = small_turns(self.simd, angles[1]);
        let arm = rotated::<S>(
            self.pair(&setting.arms[0]),
            small_turns(self.simd, angles[0]),
        );
        let mut second_arm = rotated::<S>(self.pair(&setting.arms[1]), second_turn);
        let mut apart = self.pair(&setting.apart);
        for axis in 0..2 {
            let travel = first[axis] - second[axis] - self.load(&setting.drift[axis]) * time;
            apart[axis] = (apart[axis] + (arm[axis] - second_arm[axis])) + travel;
            // Both ends are pushed at one point, or a joint that has been pulled apart would be a couple.
            second_arm[axis] += apart[axis];
        }
        let angle = self.load(&setting.angle) + (angles[0] - angles[1]);
        let directions = if matches!(self.form.kind, JointKind::Slider | JointKind::Wheel) {
            let [x, y] = rotated::<S>(self.pair(&setting.axis), second_turn);
            [[-y, x], [x, y]]
        } else {
            [[zero + 1.0, zero], [zero, zero + 1.0]]
        };
        let angle_row = self.form.angle_row();
        self.set_row(
            angle_row,
            angle,
            [zero, zero, per_gyration[0], per_gyration[1]],
        );
        for ([x, y], row) in directions.into_iter().zip([0, 3 - angle_row]) {
            let first = (arm[0] * y - arm[1] * x) * per_gyration[0];
            let second = (second_arm[0] * y - second_arm[1] * x) * per_gyration[1];
            self.set_row(row, apart[0] * x + apart[1] * y, [x, y, first, second]);
        }
        self.factor();
    }

    #[inline(always)]
    fn set_row(&mut self, row: usize, coordinate: Wide<S>, gradient: Way<S>) {
        store(coordinate, &mut self.lanes.coordinates[row], self.at);
        for (part, field) in gradient.into_iter().zip(&mut self.lanes.gradients[row]) {
            store(part, field, self.at);
        }
    }

    #[inline(always)]
    fn factor(&mut self) {
        let mut reduced = [self.gradient(0), self.gradient(1), self.gradient(2)];
        let mut masses = [splat(self.simd, 0.0); 3];
        for row in 0..3 {
            let whole = dot::<S>(self.response(reduced[row]), reduced[row]);
            for earlier in 0..row {
                if earlier < self.form.locked() {
                    let share =
                        dot::<S>(self.response(reduced[earlier]), reduced[row]) * masses[earlier];
                    store(share, &mut self.lanes.lower[row + earlier - 1], self.at);
                    reduced[row] = plus::<S>(reduced[row], reduced[earlier], -share);
                }
            }
            let weight = dot::<S>(self.response(reduced[row]), reduced[row]);
            // What the earlier rows leave of this one may be only rounding.
            masses[row] = only(
                weight.simd_gt(whole * 1e-10),
                splat(self.simd, 1.0) / weight,
            );
            store(masses[row], &mut self.lanes.masses[row], self.at);
        }
    }

    #[inline(always)]
    fn speed(&self, row: usize) -> Wide<S> {
        let [first, second] = self.velocities;
        dot::<S>(
            self.gradient(row),
            [
                first[0] - second[0],
                first[1] - second[1],
                first[2],
                -second[2],
            ],
        )
    }

    /// Impulses along the coordinates, as one.
    #[inline(always)]
    fn combined(&self, impulses: [Wide<S>; 3]) -> Way<S> {
        let [x, y, first, second] = self.gradient(0);
        let sum = [
            x * impulses[0],
            y * impulses[0],
            first * impulses[0],
            second * impulses[0],
        ];
        plus::<S>(
            plus::<S>(sum, self.gradient(1), impulses[1]),
            self.gradient(2),
            impulses[2],
        )
    }

    #[inline(always)]
    fn apply(&mut self, impulses: [Wide<S>; 3]) {
        let impulse = self.combined(impulses);
        let linear = self.pair(&self.lanes.setting.linear);
        let turning = self.pair(&self.lanes.setting.turning);
        let [first, second] = &mut self.velocities;
        for axis in 0..2 {
            first[axis] += impulse[axis] * linear[0];
            second[axis] -= impulse[axis] * linear[1];
        }
        first[2] += impulse[2] * turning[0];
        second[2] -= impulse[3] * turning[1];
    }

    /// Applies the impulses of the last step.
    #[inline(always)]
    pub fn warm_start(&mut self) {
        self.apply(self.impulses());
    }

    #[inline(always)]
    fn add(&mut self, impulses: [Wide<S>; 3]) {
        self.apply(impulses);
        for (impulse, field) in impulses.into_iter().zip(&mut self.lanes.impulses) {
            add_to(field, self.at, impulse);
        }
    }

    /// These impulses, and those in the locked rows that keep them from disturbing any before their own.
    #[inline(always)]
    fn through_locks(&self, [x, y, z]: [Wide<S>; 3]) -> [Wide<S>; 3] {
        let lower = &self.lanes.lower;
        let y = y - self.load(&lower[2]) * z;
        [
            x - (self.load(&lower[0]) * y + self.load(&lower[1]) * z),
            y,
            z,
        ]
    }

    /// What a coordinate is measured against: the size for a length, and one for the angle.
    #[inline(always)]
    fn scale(&self, row: usize) -> Wide<S> {
        if row == self.form.angle_row() {
            splat(self.simd, 1.0)
        } else {
            self.load(&self.lanes.setting.size)
        }
    }

    /// `recovery` is the fastest that it takes back an error, in sizes or radians a second.
    #[inline(always)]
    pub fn solve(&mut self, softness: Softness, dt: f32, recovery: f32) {
        self.lock(softness, recovery);
        if self.form.has_spring && !softness.is_rigid() {
            self.pull_spring(dt);
        }
        if self.form.has_motor {
            self.drive(dt);
        }
        if self.form.has_limits {
            self.limit(0, softness, recovery);
            self.limit(1, softness, recovery);
        }
    }

    #[inline(always)]
    fn lock(&mut self, softness: Softness, recovery: f32) {
        let lanes = &*self.lanes;
        let [mut missing, mut alone, mut held] = [[splat(self.simd, 0.0); 3]; 3];
        for row in 0..3 {
            if row < self.form.locked() {
                let fastest = self.scale(row) * recovery;
                let back = max(
                    min(self.load(&lanes.coordinates[row]) * softness.rate, fastest),
                    -fastest,
                );
                missing[row] = -back - self.speed(row);
                if row < 2 {
                    missing[row] += self.load(&lanes.setting.drift[row]);
                }
                for earlier in 0..row {
                    missing[row] -= self.load(&lanes.lower[row + earlier - 1]) * missing[earlier];
                }
                alone[row] = missing[row] * self.load(&lanes.masses[row]);
                held[row] = self.load(&lanes.impulses[row]);
            }
        }
        let mut changes = self.through_locks(alone);
        for (change, held) in changes.iter_mut().zip(held) {
            *change = (*change - held * softness.compliance) * softness.share;
        }
        self.add(changes);
    }

    /// It pulls as it will at the end of the step, so that any stiffness is stable.
    #[inline(always)]
    fn pull_spring(&mut self, dt: f32) {
        let (lanes, row) = (&*self.lanes, self.form.locked());
        let [stiffness, damping] = self.pair(&lanes.setting.spring);
        let damper = (damping + stiffness * dt) * dt;
        let pull = stiffness * dt * self.load(&lanes.coordinates[row]) + damper * self.speed(row);
        let mass = self.load(&lanes.masses[row]);
        let share = mass / max(mass + damper, splat(self.simd, f32::MIN_POSITIVE));
        self.add_part(
            SPRING,
            row,
            -(pull + self.load(&lanes.parts[SPRING])) * share,
        );
    }

    #[inline(always)]
    fn drive(&mut self, dt: f32) {
        let [speed, force] = self.pair(&self.lanes.setting.motor);
        let before = self.load(&self.lanes.parts[MOTOR]);
        let wanted = before + (speed - self.speed(2)) * self.load(&self.lanes.masses[2]);
        self.add_part(MOTOR, 2, max(min(wanted, force * dt), -force * dt) - before);
    }

    /// The lower limit or the upper, which acts as a contact does.
    #[inline(always)]
    fn limit(&mut self, side: usize, softness: Softness, recovery: f32) {
        let (lanes, row, sign) = (&*self.lanes, self.form.locked(), [1.0, -1.0][side]);
        let push = self.load(&lanes.parts[LIMITS + side]) * sign;
        let overlap =
            (self.load(&lanes.setting.limits[side]) - self.load(&lanes.coordinates[row])) * sign;
        let least = softness.least_speeds::<S>(overlap, self.scale(row) * recovery);
        let missing = (least - self.speed(row) * sign) * self.load(&lanes.masses[row]);
        let mut change = max(
            (missing - push * softness.compliance) * softness.share,
            -push,
        );
        if softness.is_rigid() {
            change = only(push.simd_gt(0.0), change);
        }
        self.add_part(LIMITS + side, row, change * sign);
    }

    /// Adds an impulse along a free coordinate.
    #[inline(always)]
    fn add_part(&mut self, part: usize, row: usize, change: Wide<S>) {
        let zero = splat(self.simd, 0.0);
        let alone = if row == 1 {
            [zero, change, zero]
        } else {
            [zero, zero, change]
        };
        self.add(self.through_locks(alone));
        add_to(&mut self.lanes.parts[part], self.at, change);
    }

    /// After a step.
    #[inline(always)]
    pub fn count(&mut self) {
        let [x, y, ..] = self.combined(self.impulses());
        let moment = self.load(&self.lanes.impulses[self.form.angle_row()]);
        for (part, total) in [x, y, moment].into_iter().zip(&mut self.lanes.totals) {
            add_to(total, self.at, part);
        }
    }

    /// The most speed that its locks take away in a step, in sizes or radians a second.
    #[inline(always)]
    pub fn strain(&self) -> Wide<S> {
        let mut most = splat(self.simd, 0.0);
        let mut held = self.impulses();
        for (row, impulse) in held.iter_mut().enumerate() {
            if row >= self.form.locked() {
                *impulse = most;
            }
        }
        let motion = self.response(self.combined(held));
        for row in 0..self.form.locked() {
            most = max(
                dot::<S>(self.gradient(row), motion).abs() / self.scale(row),
                most,
            );
        }
        most
    }
}
