//! Groups, and the materials that they give their balls.

use super::liquid::Liquid;
use crate::base::error::{Result, invalid};
use crate::base::{check, limits};

/// Describes a group to [`World::add_group`](crate::World::add_group): a material, and a name to filter contacts by.
///
/// Two balls use the mean of their values. Against a wall a ball uses its own, unless the obstacle sets one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct GroupDef(pub(crate) Group);

impl GroupDef {
    /// A group that touches everything, and takes its material from the world.
    pub fn new() -> Self {
        Self::default()
    }

    /// Its own Coulomb coefficient.
    pub fn with_friction(mut self, friction: f32) -> Self {
        self.0.friction = Some(friction);
        self
    }

    /// Its own ratio of the speeds after and before a bounce.
    pub fn with_restitution(mut self, restitution: f32) -> Self {
        self.0.restitution = Some(restitution);
        self
    }

    /// Whether its balls turn, whatever the world's do.
    pub fn with_spins(mut self, spins: bool) -> Self {
        self.0.spins = Some(spins);
        self
    }

    /// Makes its balls the drops of a liquid. They do not bounce or turn, and have friction only against walls.
    pub fn with_liquid(mut self, liquid: Liquid) -> Self {
        self.0.liquid = Some(liquid);
        self
    }

    /// Its members feel this many times the world's gravity. Below zero they rise, like balloons.
    pub fn with_gravity_scale(mut self, scale: f32) -> Self {
        self.0.gravity_scale = Some(scale);
        self
    }

    /// Its own [drag](crate::World::set_drag).
    pub fn with_drag(mut self, drag: f32) -> Self {
        self.0.drag = Some(drag);
        self
    }

    /// Its own [rolling friction](crate::World::set_rolling_friction).
    pub fn with_rolling_friction(mut self, share: f32) -> Self {
        self.0.rolling_friction = Some(share);
        self
    }
}

/// A group as the world keeps it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs, reason = "as in `GroupDef`")]
pub struct Group {
    pub friction: Option<f32>,
    pub restitution: Option<f32>,
    pub rolling_friction: Option<f32>,
    pub spins: Option<bool>,
    pub liquid: Option<Liquid>,
    /// Bit n is set if this group passes through group n.
    pub ignores: u64,
    /// And here if its touches with that are reported.
    pub watches: u64,
    pub gravity_scale: Option<f32>,
    pub drag: Option<f32>,
}

impl Group {
    pub(crate) fn check(&self) -> Result<()> {
        check::material(self.friction, self.restitution)?;
        self.rolling_friction
            .map(check::rolling_friction)
            .transpose()?;
        self.gravity_scale
            .map(|scale| check::scalar("gravity_scale", scale))
            .transpose()?;
        self.drag
            .map(|drag| check::between("drag", drag, [0.0, limits::MAGNITUDE]))
            .transpose()?;
        if self.liquid.is_some() && self.spins == Some(true) {
            return Err(invalid(
                "spins",
                "is not for a liquid, whose drops cannot turn; remove it",
            ));
        }
        self.liquid.as_ref().map_or(Ok(()), Liquid::check)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Material {
    pub friction: f32,
    pub restitution: f32,
    pub rolling_friction: f32,
    pub is_liquid: bool,
}

impl Material {
    pub fn overridden(self, friction: Option<f32>, restitution: Option<f32>) -> Self {
        Self {
            friction: friction.unwrap_or(self.friction),
            restitution: if self.is_liquid {
                0.0
            } else {
                restitution.unwrap_or(self.restitution)
            },
            ..self
        }
    }

    pub fn mixed(self, other: Self) -> Self {
        if self.is_liquid || other.is_liquid {
            return Self {
                is_liquid: true,
                ..Self::default()
            };
        }
        Self {
            friction: 0.5 * (self.friction + other.friction),
            restitution: 0.5 * (self.restitution + other.restitution),
            rolling_friction: 0.5 * (self.rolling_friction + other.rolling_friction),
            is_liquid: false,
        }
    }
}

/// The groups, with the world's material filling their gaps.
#[derive(Clone, Debug)]
pub(crate) struct Groups {
    pub world: Material,
    /// Whether the balls of a group turn, if it does not say.
    pub spins: bool,
    pub list: Vec<Group>,
}

impl Default for Groups {
    fn default() -> Self {
        Self {
            world: Material::default(),
            spins: false,
            list: vec![Group::default()],
        }
    }
}

impl Groups {
    pub fn material(&self, group: u8) -> Material {
        let group = &self.list[usize::from(group)];
        let inherited = Material {
            rolling_friction: group
                .rolling_friction
                .unwrap_or(self.world.rolling_friction),
            is_liquid: group.liquid.is_some(),
            ..self.world
        };
        inherited.overridden(group.friction, group.restitution)
    }

    pub fn turns(&self, group: u8) -> bool {
        let group = &self.list[usize::from(group)];
        group.spins.unwrap_or(self.spins) && group.liquid.is_none()
    }

    pub fn liquid(&self, group: u8) -> Option<Liquid> {
        self.list[usize::from(group)].liquid
    }

    pub fn any_turns(&self) -> bool {
        (0..self.list.len()).any(|group| self.turns(group as u8))
    }

    pub fn touch(&self, a: u8, b: u8) -> bool {
        self.list[usize::from(a)].ignores >> b & 1 == 0
    }

    pub fn watches(&self, a: u8, b: u8) -> bool {
        self.list[usize::from(a)].watches >> b & 1 == 1
    }

    pub fn any_watched(&self) -> bool {
        self.list.iter().any(|group| group.watches != 0)
    }

    pub fn gravity_scale(&self, group: u8) -> f32 {
        self.list[usize::from(group)].gravity_scale.unwrap_or(1.0)
    }

    /// Bit n is set if group n has its own gravity or drag.
    pub fn with_own_forces(&self) -> u64 {
        let own = self
            .list
            .iter()
            .zip(0..)
            .filter(|(group, _)| group.gravity_scale.is_some() || group.drag.is_some());
        own.fold(0, |bits, (_, number)| bits | 1 << number)
    }

    pub fn any_ignored(&self) -> bool {
        self.list.iter().any(|group| group.ignores != 0)
    }

    /// Bit n is set if group n's material passes the test.
    pub fn with_material(&self, test: impl Fn(Material) -> bool) -> u64 {
        let passing = (0..self.list.len()).filter(|&group| test(self.material(group as u8)));
        passing.fold(0, |bits, group| bits | 1 << group)
    }
}
