//! A contact of a ball with a body or a wall, or of a solid link with a body's corner: the soft constraint, at one point.

use glam::{Vec2, Vec3};

use super::soft::{Softness, Speeds};
use crate::base::transpose::Quad;
use crate::model::groups::Material;

/// One of the things that a contact moves.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Side {
    pub mover: u32,
    /// Its share of the impulse. The body's is −1, and a link's ends have 1 between them.
    pub share: f32,
    /// What a unit of its turning adds to the velocity at the contact.
    pub lever: Vec2,
    /// Its inverse mass, for moving and for turning.
    pub weights: [f32; 2],
    /// What a unit of its turning adds to the rolling.
    pub roll_lever: f32,
}

impl Side {
    #[inline(always)]
    fn motion(&self, table: &[Quad]) -> Vec2 {
        let [x, y, turning, _] = table[self.mover as usize].0;
        (Vec2::new(x, y) + self.lever * turning) * self.share
    }

    /// What an impulse and a torque against rolling add to its velocity.
    #[inline(always)]
    pub fn response(&self, impulse: Vec2, roll: f32) -> Vec3 {
        let turning = self.lever.dot(impulse) + self.roll_lever * roll;
        (impulse * self.weights[0]).extend(turning * self.weights[1]) * self.share
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PointContact {
    /// The body or the ground, the ball, and a link's other end.
    all_sides: [Side; 3],
    count: usize,
    /// It points at the ball.
    pub normal: Vec2,
    wall_velocity: Vec2,
    pub gap: f32,
    pub mass: f32,
    slide_mass: f32,
    /// What a unit of push adds to the sliding.
    coupling: f32,
    pub material: Material,
    pub speeds: Speeds,
    /// The impulses of the substep.
    pub push: f32,
    pub grip: f32,
    pub roll: f32,
}

impl PointContact {
    #[inline(always)]
    pub fn new<const COUNT: usize>(
        sides: [Side; COUNT],
        normal: Vec2,
        gap: f32,
        wall_velocity: Vec2,
    ) -> Self {
        let mut contact = Self {
            all_sides: [sides[0], sides[1], sides[COUNT - 1]],
            count: COUNT,
            normal,
            wall_velocity,
            gap,
            ..Self::default()
        };
        let [mut along, mut across] = [0.0; 2];
        for side in sides {
            let [linear, turning] = side.weights.map(|weight| weight * side.share * side.share);
            let levers = [side.lever.dot(normal), side.lever.dot(normal.perp())];
            along += linear + levers[0] * levers[0] * turning;
            across += linear + levers[1] * levers[1] * turning;
            contact.coupling += levers[0] * levers[1] * turning;
        }
        [contact.mass, contact.slide_mass] =
            [along, across].map(|weight| if weight > 0.0 { 1.0 / weight } else { 0.0 });
        contact
    }

    #[inline(always)]
    pub fn sides(&self) -> &[Side] {
        &self.all_sides[..self.count]
    }

    /// How the ball moves against the other, from a table of velocities or travels.
    #[inline(always)]
    pub fn relative(&self, table: &[Quad]) -> Vec2 {
        let [body, ball, end] = &self.all_sides;
        let of_two = body.motion(table) + ball.motion(table);
        if self.count > 2 {
            of_two + end.motion(table)
        } else {
            of_two
        }
    }

    #[inline(always)]
    pub fn parting(&self, velocities: &[Quad]) -> f32 {
        (self.relative(velocities) - self.wall_velocity).dot(self.normal)
    }

    /// How far the travels have opened its gap, when the walls have moved for `time`.
    #[inline(always)]
    pub fn opening(&self, travels: &[Quad], time: f32) -> f32 {
        (self.relative(travels) - self.wall_velocity * time).dot(self.normal)
    }

    /// On the ball.
    #[inline(always)]
    pub fn impulse(&self) -> Vec2 {
        self.normal * self.push + self.normal.perp() * self.grip
    }

    #[inline(always)]
    fn apply(&self, velocities: &mut [Quad], impulse: Vec2, roll: f32) {
        let mut give = |side: &Side| {
            let velocity = &mut velocities[side.mover as usize].0;
            (Vec3::from_slice(velocity) + side.response(impulse, roll)).write_to_slice(velocity);
        };
        give(&self.all_sides[0]);
        give(&self.all_sides[1]);
        if self.count > 2 {
            give(&self.all_sides[2]);
        }
    }

    /// Has it part no slower than `least`, and then rubs, if it is given how many times its push counts as its load.
    #[inline(always)]
    pub fn solve(
        &mut self,
        velocities: &mut [Quad],
        least: f32,
        load: Option<f32>,
        softness: &Softness,
    ) {
        let velocity = self.relative(velocities) - self.wall_velocity;
        let push = softness
            .change(least - velocity.dot(self.normal), self.mass, self.push)
            .max(-self.push);
        if push == 0.0 && self.push == 0.0 {
            return;
        }
        self.push += push;
        let mut impulse = self.normal * push;
        if let Some(load) = load.filter(|_| self.material.friction > 0.0) {
            let sliding = velocity.dot(self.normal.perp()) + self.coupling * push;
            let limit = self.material.friction * self.push * load;
            let grip = (self.grip - sliding * self.slide_mass)
                .min(limit)
                .max(-limit);
            impulse += self.normal.perp() * (grip - std::mem::replace(&mut self.grip, grip));
        }
        self.apply(velocities, impulse, 0.0);
        if self.material.rolling_friction > 0.0 && load.is_some() {
            self.resist_rolling(velocities);
        }
    }

    #[cold]
    fn resist_rolling(&mut self, velocities: &mut [Quad]) {
        let [mut rolling, mut weight] = [0.0; 2];
        for side in self.sides() {
            rolling += velocities[side.mover as usize].0[2] * side.roll_lever * side.share;
            weight += side.roll_lever * side.roll_lever * side.weights[1];
        }
        if self.all_sides[1].roll_lever > 0.0 {
            let limit = self.material.rolling_friction * self.push;
            let roll = (self.roll - rolling / weight).min(limit).max(-limit);
            self.apply(velocities, Vec2::ZERO, roll - self.roll);
            self.roll = roll;
        }
    }
}
