//! A contact of a ball with a body or a wall, or of a solid link with a body's corner: the soft constraint, at one point.
//!
//! Velocities and travels have three parts: x, y and the turning. They are kept in vectors of four, whose last part is left alone.

use glam::{Vec2, Vec4};

use super::soft::{Softness, Speeds};
use crate::base::transpose::Quad;
use crate::model::groups::Material;

/// In an order that is the same on every processor, unlike the library's own.
#[inline(always)]
fn sum(parts: Vec4) -> f32 {
    (parts.x + parts.y) + parts.z
}

/// One of the things that a contact moves.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Side {
    pub mover: u32,
    /// What each part of its motion adds to the parting, and to the sliding: its rows of the Jacobian.
    along: Vec4,
    across: Vec4,
    /// What a unit of its turning adds to the rolling.
    roll_lever: f32,
    /// Its inverse mass for each part.
    weights: Vec4,
}

impl Side {
    /// `share` is its part of the impulse: −1 for the body, and 1 for a ball, or for a link's two ends together.
    /// `lever` is what a unit of its turning adds to the velocity at the contact.
    #[inline(always)]
    pub fn new(
        mover: u32,
        share: f32,
        normal: Vec2,
        (lever, roll_lever): (Vec2, f32),
        [linear, turning]: [f32; 2],
    ) -> Self {
        let row = |way: Vec2| Vec4::new(way.x, way.y, lever.dot(way), 0.0) * share;
        Self {
            mover,
            along: row(normal),
            across: row(normal.perp()),
            roll_lever: roll_lever * share,
            weights: Vec4::new(linear, linear, turning, 0.0),
        }
    }

    #[inline(always)]
    fn motion(&self, table: &[Quad]) -> Vec4 {
        table[self.mover as usize].0.into()
    }

    /// What a push, a grip and a torque against rolling add to its velocity.
    #[inline(always)]
    pub fn response(&self, [push, grip, roll]: [f32; 3]) -> Vec4 {
        let mut impulse = self.along * push + self.across * grip;
        if roll != 0.0 {
            impulse += Vec4::Z * (self.roll_lever * roll);
        }
        impulse * self.weights
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct PointContact {
    /// The body or the ground, and the ball.
    sides: [Side; 2],
    /// That of a link. In an `Option` it could be any bits, which are multiplied ahead of the test, and some very slowly.
    other_end: Side,
    has_other_end: bool,
    /// It points at the ball.
    pub normal: Vec2,
    /// Along the normal, and across it.
    wall_speeds: [f32; 2],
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
    pub fn new(
        (sides, other_end): ([Side; 2], Option<Side>),
        (normal, gap): (Vec2, f32),
        wall_velocity: Vec2,
        material: Material,
        speeds: Speeds,
    ) -> Self {
        let mut contact = Self {
            sides,
            other_end: other_end.unwrap_or_default(),
            has_other_end: other_end.is_some(),
            normal,
            wall_speeds: [wall_velocity.dot(normal), wall_velocity.dot(normal.perp())],
            gap,
            mass: 0.0,
            slide_mass: 0.0,
            coupling: 0.0,
            material,
            speeds,
            push: 0.0,
            grip: 0.0,
            roll: 0.0,
        };
        let inverse = |weight: f32| if weight > 0.0 { 1.0 / weight } else { 0.0 };
        contact.mass = inverse(contact.total(|it| it.along * it.weights * it.along));
        if material.friction > 0.0 {
            contact.slide_mass = inverse(contact.total(|it| it.across * it.weights * it.across));
            contact.coupling = contact.total(|it| it.along * it.weights * it.across);
        }
        contact
    }

    #[inline(always)]
    pub fn each_side(&self, mut visit: impl FnMut(&Side)) {
        visit(&self.sides[0]);
        visit(&self.sides[1]);
        if self.has_other_end {
            visit(&self.other_end);
        }
    }

    /// Over all its sides, and the three parts.
    #[inline(always)]
    fn total(&self, parts: impl Fn(&Side) -> Vec4) -> f32 {
        let of_two = parts(&self.sides[0]) + parts(&self.sides[1]);
        sum(match self.has_other_end {
            true => of_two + parts(&self.other_end),
            false => of_two,
        })
    }

    #[inline(always)]
    pub fn parting(&self, velocities: &[Quad]) -> f32 {
        self.total(|side| side.along * side.motion(velocities)) - self.wall_speeds[0]
    }

    /// How far the travels have opened its gap, when the walls have moved for `time`.
    #[inline(always)]
    pub fn opening(&self, travels: &[Quad], time: f32) -> f32 {
        self.total(|side| side.along * side.motion(travels)) - self.wall_speeds[0] * time
    }

    /// On the ball.
    #[inline(always)]
    pub fn impulse(&self) -> Vec2 {
        self.normal * self.push + self.normal.perp() * self.grip
    }

    #[inline(always)]
    fn apply(&self, velocities: &mut [Quad], impulses: [f32; 3]) {
        self.each_side(
            #[inline(always)]
            |side| velocities[side.mover as usize].add(side.response(impulses)),
        );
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
        let missing = least - self.parting(velocities);
        let push = softness.change(missing, self.mass, self.push);
        let push = if push > -self.push { push } else { -self.push };
        self.push += push;
        let mut grip = 0.0;
        if let Some(load) = load.filter(|_| self.material.friction > 0.0) {
            let sliding = self.total(|side| side.across * side.motion(velocities));
            let sliding = sliding - self.wall_speeds[1] + self.coupling * push;
            let limit = self.material.friction * self.push * load;
            let whole = (self.grip - sliding * self.slide_mass)
                .min(limit)
                .max(-limit);
            grip = whole - std::mem::replace(&mut self.grip, whole);
        }
        self.apply(velocities, [push, grip, 0.0]);
        if self.material.rolling_friction > 0.0 && load.is_some() {
            self.resist_rolling(velocities);
        }
    }

    #[cold]
    fn resist_rolling(&mut self, velocities: &mut [Quad]) {
        if self.sides[1].roll_lever > 0.0 {
            let lever = |side: &Side| Vec4::Z * side.roll_lever;
            let rolling = self.total(|side| lever(side) * side.motion(velocities));
            let weight = self.total(|side| lever(side) * lever(side) * side.weights);
            let limit = self.material.rolling_friction * self.push;
            let roll = (self.roll - rolling / weight).min(limit).max(-limit);
            self.apply(velocities, [0.0, 0.0, roll - self.roll]);
            self.roll = roll;
        }
    }
}
