//! A contact between a solid link and a disc. It bounces and rubs by the same functions as a wall.

use glam::{DVec2, Vec2};

use super::friction::SHEAR_STIFFNESS;
use super::recovery::{LAG, RECOVERY_FRAMES};
use super::strike;
use crate::model::walls::segment::{Segment, nearest_fraction};
use crate::neighbours::patch::FAST;

/// The share of an overlap that a pass removes. The links act on the same balls, so it leaves them some room. At 1, a bar on
/// pegs misreports its weight by 4%.
const STIFFNESS: f32 = 0.7;
/// A disc this near, in radii, is watched through the substep in case something pushes it closer.
pub(crate) const MARGIN: f32 = 0.1;

/// A ball, the end of a link, or the corner of an obstacle. Positions count from the link's first end.
#[derive(Clone, Copy)]
pub(crate) struct Disc {
    pub position: Vec2,
    pub velocity: Vec2,
    pub radius: f32,
}

/// Where a disc meets a link. The link counts as flat there for the whole substep.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Approach {
    /// How far along the link that is, from 0 to 1.
    pub along: f32,
    /// From the link to the disc.
    pub normal: Vec2,
    pub gap: f32,
    pub thickness: f32,
    /// How fast they were closing when the substep began.
    pub closing: f32,
    /// The smaller radius of the two.
    pub size: f32,
    /// The fastest that it pushes an overlap apart: no faster than a contact between balls would.
    recovery: f32,
}

/// What a contact keeps from one substep to the next.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Memory {
    /// How far it has slid while it held. Without that, friction would let a ball creep.
    pub shear: f32,
    /// The overlap that it does not resist, because it was born with it.
    pub allowance: f32,
}

impl Memory {
    /// A ball that is born in a link starts small. The corner of an obstacle cannot.
    pub fn of_new_corner(approach: &Approach) -> Self {
        Self {
            shear: 0.0,
            allowance: (-approach.gap).max(0.0),
        }
    }

    /// The speed at which friction takes the shear back, in a substep of `dt`.
    pub fn creeping(&self, dt: f32) -> f32 {
        self.shear * SHEAR_STIFFNESS / dt
    }

    /// After a substep in which friction could have changed the sliding by `limit`.
    pub fn slipped(self, slip: f32, limit: f32, dt: f32) -> Self {
        let furthest = limit * dt / SHEAR_STIFFNESS;
        Self {
            shear: (self.shear + slip).min(furthest).max(-furthest),
            ..self
        }
    }
}

impl Approach {
    /// Takes the allowance into its gap, and returns the memory with what is left of that. It goes as a ball grows, unless
    /// the link is jammed.
    pub fn recall(&mut self, memory: Memory, dt: f32, frame_rate: f32) -> Memory {
        let step = self.size * dt * frame_rate / RECOVERY_FRAMES;
        let is_jammed = self.gap + memory.allowance < -LAG * step;
        let allowance = (memory.allowance - if is_jammed { 0.0 } else { step }).max(0.0);
        self.gap += allowance;
        Memory {
            allowance,
            ..memory
        }
    }

    /// `None` unless they may touch within `dt`.
    #[inline]
    pub fn new([a, b]: [Disc; 2], disc: Disc, dt: f32) -> Option<Self> {
        let thickness = a.radius.min(b.radius);
        let reach = disc.radius + thickness;
        let size = if disc.radius > 0.0 {
            disc.radius.min(thickness)
        } else {
            thickness
        };
        let squared_length = b.position.length_squared().max(f32::MIN_POSITIVE);
        let mut along = (disc.position.dot(b.position) / squared_length).clamp(0.0, 1.0);
        let apart = disc.position - b.position * along;
        let travel = (disc.velocity - a.velocity.lerp(b.velocity, along)) * dt;
        let distance = apart.length();
        let mut gap = distance - reach;
        if gap - travel.abs().element_sum() >= MARGIN * size {
            return None;
        }
        let mut normal = if distance > 0.0 {
            apart / distance
        } else {
            b.position.perp().normalize_or(Vec2::Y)
        };
        if gap + travel.dot(normal).min(0.0) >= MARGIN * size {
            return None;
        }
        if gap > MARGIN * size && travel.length() > FAST * reach {
            // So fast a disc may meet the link far from where it is nearest now, or miss it.
            let ends = [DVec2::ZERO, b.position.as_dvec2()];
            let start = disc.position.as_dvec2();
            let link = Segment {
                ends,
                radius: thickness.into(),
                obstacle: 0,
                index: 0,
            };
            let (time, side) = link.sweep(start, travel.as_dvec2(), disc.radius.into())?;
            along = nearest_fraction(ends, start + travel.as_dvec2() * time) as f32;
            normal = side.as_vec2();
            gap = -travel.dot(normal) * time as f32;
        }
        let recovery = (-gap).max(0.5 * MARGIN * size) / dt;
        Some(Self {
            along,
            normal,
            gap,
            thickness,
            closing: -travel.dot(normal) / dt,
            size,
            recovery,
        })
    }

    /// The speed at which a disc that meets the link at `speed` leaves it.
    #[inline]
    pub fn rebound(&self, speed: f32, restitution: f32, gravity: f32) -> f32 {
        let slowest = strike::slowest(gravity, self.size).into();
        let blow = strike::blow(self.closing.into(), speed.into(), slowest);
        blow as f32 * strike::rebound(blow, slowest, restitution)
    }

    /// What a pass of `dt` adds to the disc's velocity along the normal, from how far it has gone and how fast it goes, all
    /// relative to the link. They do not touch unless it is positive.
    #[inline]
    pub fn push(&self, travel: Vec2, velocity: Vec2, dt: f32) -> f32 {
        let gap = self.gap + travel.dot(self.normal);
        let least = if gap < 0.0 {
            (-STIFFNESS * gap / dt).min(self.recovery)
        } else {
            -gap / dt
        };
        least - velocity.dot(self.normal)
    }
}
