//! What holds for one substep.

use glam::Vec2;

use crate::base::limits;
use crate::base::wide::set_bits;
use crate::model::Model;
use crate::model::groups::{Group, Groups};
use crate::model::walls::Walls;
use crate::physics::dent::Dents;
use crate::physics::field::Uniform;
use crate::physics::wall::WallSweep;

/// The force of a wall or a solid link is its mean over this many substeps. A Jacobi pass can rattle from each to the next.
pub(super) const SUPPORT_SUBSTEPS: u32 = 2;

/// What all contacts share in one substep.
#[derive(Clone, Copy, Debug)]
pub(super) struct ContactSettings {
    pub dt: f32,
    /// How stiff contacts are, as a share of what the substep allows.
    pub stiffness: f32,
    /// Whether balls at one point are looked for. Once a frame is enough.
    pub parts_coincident: bool,
    /// Whether some ball turns.
    pub any_spin: bool,
    /// No slower pair strikes.
    pub slowest_strike: f32,
    pub impact_threshold: Option<f32>,
}

impl ContactSettings {
    /// A pair that is slower than this neither strikes nor is reported, with room for rounding.
    pub fn slowest_watched(&self) -> f32 {
        0.5 * self
            .impact_threshold
            .map_or(self.slowest_strike, |it| it.min(self.slowest_strike))
    }
}

/// What all drops share in one substep.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct LiquidSettings {
    pub dt: f32,
    /// Bulk modulus × dt² × π, times the slope of the kernel.
    pub stiffness: f32,
    pub least_damper: f32,
    pub most_cohesion: f32,
    pub recovery: f32,
    /// The radians that the slowest sound turns by in a substep.
    pub settling: f32,
    /// Against gravity, and how far that takes a thing in a substep squared.
    pub up: Vec2,
    pub gravity: f32,
    /// Viscosity acts once in this many substeps.
    pub viscous_period: u32,
    /// Or in this many passes of each.
    pub viscous_passes: u32,
    /// How far two drops that are too near each other are put apart in a frame, in radii.
    pub parting: f32,
    /// Of the smallest drop, and of the lightest.
    pub radius: f32,
    pub least_mass: f32,
}

/// What is wanted of a substep.
#[derive(Clone, Copy)]
pub(super) struct Listening {
    pub impact_threshold: Option<f32>,
    pub keeps_supports: bool,
}

pub(super) struct Substep {
    /// Its place in the frame.
    pub index: u32,
    pub is_last: bool,
    /// When it begins.
    pub time: f64,
    /// Whether it is one of the last [`SUPPORT_SUBSTEPS`].
    pub keeps_supports: bool,
    pub dt: f32,
    pub frame_rate: f32,
    /// Its strength.
    pub gravity: f32,
    /// That of all the balls and bodies, under gravity and every field.
    pub weight: f32,
    pub uniform: Uniform,
    /// A bit for each group with its own gravity or drag, and for those what that adds.
    pub own_groups: u64,
    pub extras: [Uniform; limits::GROUPS],
    pub contacts: ContactSettings,
    pub dents: Dents,
    /// A bit for each group that has friction or bounces, and for each that does the latter.
    pub gripping_groups: u64,
    pub bouncing_groups: u64,
    /// Whether any ball slept when the frame began.
    pub any_asleep: bool,
    /// `None` without drops.
    pub liquid: Option<LiquidSettings>,
    /// The substeps, from this one on, for which viscosity acts in it.
    pub viscous_substeps: f32,
}

impl Substep {
    /// Makes it the frame's substep with this index, out of `count`.
    pub fn start(&mut self, model: &Model, index: u32, count: u32) {
        self.index = index;
        self.is_last = index + 1 == count;
        self.keeps_supports = index + SUPPORT_SUBSTEPS >= count;
        self.contacts.parts_coincident = self.is_last;
        let period = self.liquid.map_or(1, |liquid| liquid.viscous_period);
        self.viscous_substeps = match index % period {
            0 => period.min(count - index) as f32,
            _ => 0.0,
        };
        self.time =
            model.time() + f64::from(index) / (f64::from(self.frame_rate) * f64::from(count));
        self.uniform = self.uniform_for(model, self.dt);
        for group in set_bits(self.own_groups) {
            let own = self.uniform_of(model, &model.groups.list[group], self.dt);
            self.extras[group] = Uniform {
                keep: own.keep - self.uniform.keep,
                gain: own.gain - self.uniform.gain,
            };
        }
    }

    /// What gravity, drag and the like do in a part of it that lasts `dt`, to a group that has none of its own.
    pub fn uniform_for(&self, model: &Model, dt: f32) -> Uniform {
        self.uniform_of(model, &Group::default(), dt)
    }

    fn uniform_of(&self, model: &Model, group: &Group, dt: f32) -> Uniform {
        let gravity = Vec2::from(model.settings.gravity) * group.gravity_scale.unwrap_or(1.0);
        let drag = group.drag.unwrap_or(model.settings.drag);
        Uniform::new(gravity, drag, model.forces.fields.values(), self.time, dt)
    }

    /// What a group's own gravity and drag add to the world's in it.
    #[inline]
    pub fn extra_of(&self, group: u8) -> Option<Uniform> {
        (self.own_groups >> group & 1 == 1).then(|| self.extras[usize::from(group)])
    }

    pub fn listening(&self) -> Listening {
        Listening {
            impact_threshold: self.contacts.impact_threshold,
            keeps_supports: self.keeps_supports,
        }
    }

    pub fn sweep<'a>(&self, walls: &'a Walls, groups: &'a Groups) -> WallSweep<'a> {
        WallSweep {
            walls,
            groups,
            gravity: self.gravity,
            frame_rate: self.frame_rate,
            elapsed: 0.0,
            dt: self.dt.into(),
        }
    }
}
