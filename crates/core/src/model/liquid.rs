//! What makes a group's balls the drops of a liquid.

use crate::base::error::Result;
use crate::base::{check, limits};

/// Two drops feel each other within this many times the sum of their radii, which is 2.4 times their spacing.
pub(crate) const REACH: f32 = 2.127;

/// Balls and bodies stop a drop at this share of its radius. Under pressure it keeps further off than that, so it is only a lone
/// drop that they touch. A liquid that touched them would hold them like gravel.
pub(crate) const CORE: f32 = 0.3;

/// Describes a liquid to [`GroupDef::with_liquid`](crate::GroupDef::with_liquid).
///
/// At rest a drop takes up its own area, so its mass over that is the liquid's density.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct Liquid {
    pub(crate) viscosity: f32,
    pub(crate) surface_tension: f32,
}

impl Liquid {
    /// As thin as a liquid can be, with no surface tension.
    pub fn new() -> Self {
        Self::default()
    }

    /// Its kinematic viscosity, in area per second.
    pub fn with_viscosity(self, viscosity: f32) -> Self {
        Self { viscosity, ..self }
    }

    /// The force with which its surface pulls itself together.
    pub fn with_surface_tension(self, surface_tension: f32) -> Self {
        Self {
            surface_tension,
            ..self
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check::between("viscosity", self.viscosity, [0.0, limits::MAGNITUDE])?;
        check::between(
            "surface_tension",
            self.surface_tension,
            [0.0, limits::MASS[1]],
        )
        .map(drop)
    }
}
