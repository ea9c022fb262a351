/// Describes a group to [`World::add_group`](crate::World::add_group): a material, and a name to filter contacts by.
///
/// Two balls use the mean of their values. Against a wall a ball uses its own, unless the obstacle sets one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct GroupDef {
    pub(crate) friction: Option<f32>,
    pub(crate) restitution: Option<f32>,
}

impl GroupDef {
    /// A group that touches everything, and takes its material from the world.
    pub fn new() -> Self {
        Self::default()
    }

    /// Its own Coulomb coefficient.
    pub fn with_friction(self, friction: f32) -> Self {
        Self {
            friction: Some(friction),
            ..self
        }
    }

    /// Its own ratio of the speeds after and before a bounce.
    pub fn with_restitution(self, restitution: f32) -> Self {
        Self {
            restitution: Some(restitution),
            ..self
        }
    }
}

/// A group as the world keeps it.
#[derive(Clone, Copy, Debug, Default)]
#[allow(missing_docs, reason = "as in `GroupDef`")]
pub struct Group {
    pub friction: Option<f32>,
    pub restitution: Option<f32>,
    /// Bit n is set if this group passes through group n.
    pub ignores: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Material {
    pub friction: f32,
    pub restitution: f32,
}

impl Material {
    pub fn overridden(self, friction: Option<f32>, restitution: Option<f32>) -> Self {
        Self {
            friction: friction.unwrap_or(self.friction),
            restitution: restitution.unwrap_or(self.restitution),
        }
    }

    pub fn mixed(self, other: Self) -> Self {
        Self {
            friction: 0.5 * (self.friction + other.friction),
            restitution: 0.5 * (self.restitution + other.restitution),
        }
    }
}

/// The groups, with the world's material filling their gaps.
#[derive(Clone, Debug)]
pub(crate) struct Groups {
    pub world: Material,
    pub list: Vec<Group>,
}

impl Default for Groups {
    fn default() -> Self {
        Self {
            world: Material::default(),
            list: vec![Group::default()],
        }
    }
}

impl Groups {
    pub fn material(&self, group: u8) -> Material {
        let group = &self.list[usize::from(group)];
        self.world.overridden(group.friction, group.restitution)
    }

    pub fn touch(&self, a: u8, b: u8) -> bool {
        self.list[usize::from(a)].ignores >> b & 1 == 0
    }

    pub fn any_ignored(&self) -> bool {
        self.list.iter().any(|group| group.ignores != 0)
    }

    pub fn any_friction(&self) -> bool {
        self.any_material(|material| material.friction > 0.0)
    }

    pub fn any_bounce(&self) -> bool {
        self.any_material(|material| material.restitution > 0.0)
    }

    /// Whether some groups differ in their material.
    pub fn are_mixed(&self) -> bool {
        self.any_material(|material| material != self.material(0))
    }

    fn any_material(&self, test: impl Fn(Material) -> bool) -> bool {
        (0..self.list.len()).any(|group| test(self.material(group as u8)))
    }
}
