use crate::base::error::Result;
use crate::base::ids::{BallId, LinkId};
use crate::base::{check, limits};

/// How a link resists a change of length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LinkKind {
    /// Pulls when longer than its length, and otherwise hangs slack.
    String,
    /// Holds its length both ways.
    Rod,
    /// Follows Hooke's law both ways.
    Spring,
}

/// The properties of a link, apart from its ends.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(
    missing_docs,
    reason = "each field is described by its `LinkDef` method"
)]
pub struct LinkSpec {
    pub kind: LinkKind,
    pub length: Option<f32>,
    pub stiffness: f32,
    pub damping: f32,
    pub tear_strain: Option<f32>,
    pub tear_force: Option<f32>,
    pub solid: bool,
}

impl LinkSpec {
    pub(crate) fn check(&self) -> Result<()> {
        self.length
            .map(|length| check::between("length", length, [0.0, limits::MAGNITUDE]))
            .transpose()?;
        if self.kind == LinkKind::Spring {
            check::positive("stiffness", self.stiffness)?;
        }
        check::at_least_zero("damping", self.damping)?;
        self.tear_strain
            .map(|strain| check::positive("tear_strain", strain))
            .transpose()?;
        self.tear_force
            .map(|force| check::positive("tear_force", force))
            .transpose()?;
        Ok(())
    }
}

/// Describes a link to [`World::add_link`](crate::World::add_link).
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct LinkDef(pub(crate) LinkSpec);

impl LinkDef {
    fn new(kind: LinkKind, stiffness: f32) -> Self {
        Self(LinkSpec {
            kind,
            length: None,
            stiffness,
            damping: 0.0,
            tear_strain: None,
            tear_force: None,
            solid: false,
        })
    }

    /// A link that only pulls.
    pub fn string() -> Self {
        Self::new(LinkKind::String, 0.0)
    }

    /// A link that pulls and pushes.
    pub fn rod() -> Self {
        Self::new(LinkKind::Rod, 0.0)
    }

    /// A spring with this force per unit of extension.
    pub fn spring(stiffness: f32) -> Self {
        Self::new(LinkKind::Spring, stiffness)
    }

    /// A length other than the distance between its ends when it is added.
    pub fn with_length(self, length: f32) -> Self {
        Self(LinkSpec {
            length: Some(length),
            ..self.0
        })
    }

    /// A spring's force per unit of the speed at which it stretches. Strings and rods have no use for it.
    pub fn with_damping(self, damping: f32) -> Self {
        Self(LinkSpec { damping, ..self.0 })
    }

    /// Tears once (distance − length) / length is greater than this.
    pub fn with_tear_strain(self, strain: f32) -> Self {
        Self(LinkSpec {
            tear_strain: Some(strain),
            ..self.0
        })
    }

    /// Tears once its tension is greater than this.
    pub fn with_tear_force(self, force: f32) -> Self {
        Self(LinkSpec {
            tear_force: Some(force),
            ..self.0
        })
    }

    /// A solid link collides with balls and obstacles along its length. It is as thick as its thinner end.
    pub fn with_solid(self, solid: bool) -> Self {
        Self(LinkSpec { solid, ..self.0 })
    }
}

/// A copy of one link's state.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Link {
    /// Its id.
    pub id: LinkId,
    /// The balls it joins.
    pub ends: [BallId; 2],
    /// String, rod or spring.
    pub kind: LinkKind,
    /// Its length at rest.
    pub length: f32,
    /// (distance − length) / length; zero for a link of no length.
    pub strain: f32,
    /// The mean force that it pulled with in the last substep; negative if it pushed.
    pub tension: f32,
    /// Whether it collides along its length.
    pub solid: bool,
}
