//! A contact between the side of a solid link and a disc.

use glam::Vec2;

use super::friction::coulomb;

/// The share of an overlap that a substep removes. The links act on the same balls, so it leaves them some room.
const STIFFNESS: f32 = 0.7;

/// A ball, the end of a link, or the corner of an obstacle.
#[derive(Clone, Copy)]
pub(crate) struct Disc {
    pub position: Vec2,
    pub velocity: Vec2,
    pub radius: f32,
}

/// Where a disc is nearest to a link.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Approach {
    /// How far along the link that is, from 0 to 1.
    pub along: f32,
    /// From the link to the disc.
    pub normal: Vec2,
    pub gap: f32,
    /// The disc's velocity, seen from the link.
    pub velocity: Vec2,
    /// The smaller radius of the two.
    pub size: f32,
}

impl Approach {
    /// `None` unless they overlap now, or will within `dt`.
    pub fn new([a, b]: [Disc; 2], disc: Disc, dt: f32) -> Option<Self> {
        let span = b.position - a.position;
        let thickness = a.radius.min(b.radius);
        let along =
            ((disc.position - a.position).dot(span) / span.length_squared()).clamp(0.0, 1.0);
        let apart = disc.position - a.position.lerp(b.position, along);
        let velocity = disc.velocity - a.velocity.lerp(b.velocity, along);
        let normal = apart.normalize_or(span.perp().normalize_or(Vec2::Y));
        let gap = apart.length() - disc.radius - thickness;
        let size = if disc.radius > 0.0 {
            disc.radius.min(thickness)
        } else {
            thickness
        };
        let meets = gap.min(gap + velocity.dot(normal) * dt) < 0.0;
        meets.then_some(Self {
            along,
            normal,
            gap,
            velocity,
            size,
        })
    }

    /// What the contact adds to the disc's velocity relative to the link's.
    pub fn velocity_change(&self, friction: f32, dt: f32) -> Vec2 {
        let allowed = if self.gap < 0.0 {
            STIFFNESS * self.gap
        } else {
            self.gap
        };
        let push = (-allowed / dt - self.velocity.dot(self.normal)).max(0.0);
        let grip = coulomb(self.velocity.dot(self.normal.perp()), push, friction);
        self.normal * push - self.normal.perp() * grip
    }
}
