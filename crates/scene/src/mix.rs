use jostle_core::internal::{Serial, between, check_ball, check_radii, invalid, positive};
use jostle_core::{BallDef, GroupId, Result, World, limits};

use crate::random::Random;

/// The sizes, colours and material of the balls that a [`Fill`](crate::Fill) or an emitter makes.
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct BallMix(pub(crate) Mix);

impl BallMix {
    /// Balls like those of [`BallDef::new`].
    pub fn new() -> Self {
        Self::default()
    }

    /// One radius for all.
    pub fn with_radius(self, radius: f32) -> Self {
        self.with_radii([radius])
    }

    /// Radii spread evenly from `min` to `max`.
    pub fn with_radius_range(self, min: f32, max: f32) -> Self {
        Self(Mix {
            radius: Radius::Range { min, max },
            ..self.0
        })
    }

    /// Radii picked at random from a list.
    pub fn with_radii(self, radii: impl IntoIterator<Item = f32>) -> Self {
        Self(Mix {
            radius: Radius::List(radii.into_iter().collect()),
            ..self.0
        })
    }

    /// Mass per unit of area. The default is 1.
    pub fn with_density(self, density: f32) -> Self {
        Self(Mix { density, ..self.0 })
    }

    /// Colours picked at random from a list.
    pub fn with_colors(self, colors: impl IntoIterator<Item = [u8; 3]>) -> Self {
        Self(Mix {
            colors: colors.into_iter().collect(),
            gradient: false,
            ..self.0
        })
    }

    /// Colours that blend through a list, from the first ball made to the last.
    pub fn with_gradient(self, colors: impl IntoIterator<Item = [u8; 3]>) -> Self {
        Self(Mix {
            colors: colors.into_iter().collect(),
            gradient: true,
            ..self.0
        })
    }

    /// The group that the balls join.
    pub fn with_group(self, group: GroupId) -> Self {
        Self(Mix {
            group: group.serial(),
            ..self.0
        })
    }

    /// The seed of every random choice about these balls. The default is 0.
    pub fn with_seed(self, seed: u64) -> Self {
        Self(Mix { seed, ..self.0 })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Radius {
    List(Vec<f32>),
    Range { min: f32, max: f32 },
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Mix {
    pub radius: Radius,
    pub density: f32,
    pub colors: Vec<[u8; 3]>,
    pub gradient: bool,
    pub group: u64,
    pub seed: u64,
}

impl Default for Mix {
    fn default() -> Self {
        Self {
            radius: Radius::List(vec![0.5]),
            density: 1.0,
            colors: Vec::new(),
            gradient: false,
            group: 0,
            seed: 0,
        }
    }
}

impl Mix {
    fn radii(&self) -> Vec<f32> {
        match &self.radius {
            Radius::List(radii) => radii.clone(),
            &Radius::Range { min, max } => vec![min, max],
        }
    }

    pub fn largest_radius(&self) -> f32 {
        self.radii().into_iter().fold(0.0, f32::max)
    }

    pub fn smallest_radius(&self) -> f32 {
        self.radii().into_iter().fold(f32::MAX, f32::min)
    }

    /// The radius of a ball of the mean area.
    pub fn typical_radius(&self) -> f32 {
        let mean_square = match &self.radius {
            Radius::List(radii) => {
                radii.iter().map(|radius| radius * radius).sum::<f32>() / radii.len() as f32
            }
            &Radius::Range { min, max } => (min * min + min * max + max * max) / 3.0,
        };
        mean_square.sqrt()
    }

    pub fn group(&self) -> GroupId {
        GroupId::from_serial(self.group)
    }

    pub fn check(&self, world: &World) -> Result<()> {
        positive("density", self.density)?;
        for radius in self.radii() {
            between("radius", radius, limits::RADIUS)?;
            check_ball(world, &self.ball_of(radius))?;
        }
        match self.radius {
            Radius::List(ref radii) if radii.is_empty() => {
                Err(invalid("radius", "is an empty list; give at least one"))
            }
            Radius::Range { min, max } if min > max => Err(invalid(
                "radius",
                format_args!("runs from {min} down to {max}; swap `min` and `max`"),
            )),
            _ => check_radii(
                world,
                self.group(),
                [self.smallest_radius(), self.largest_radius()],
            ),
        }
    }

    fn ball_of(&self, radius: f32) -> BallDef {
        let mass = std::f32::consts::PI * radius * radius * self.density;
        BallDef::new([0.0; 2])
            .with_radius(radius)
            .with_mass(mass)
            .with_group(self.group())
    }

    /// The next ball and its radius. `progress` runs from 0 to 1 along the gradient.
    pub fn pick(&self, random: &mut Random, progress: f32) -> (BallDef, f32) {
        let radius = match &self.radius {
            Radius::List(radii) => radii[random.below(radii.len())],
            &Radius::Range { min, max } => (min + (max - min) * random.fraction()).min(max),
        };
        // Drawn whatever the colours are, so that changing them never changes the physics.
        let ball = self.ball_of(radius);
        let any = random.below(self.colors.len());
        let ball = match self.colors.get(any) {
            None => ball,
            Some(_) if self.gradient => ball.with_color(blend(&self.colors, progress)),
            Some(&color) => ball.with_color(color),
        };
        (ball, radius)
    }
}

fn blend(colors: &[[u8; 3]], progress: f32) -> [u8; 3] {
    let last = colors.len() - 1;
    let place = progress.clamp(0.0, 1.0) * last as f32;
    let [from, to] = [0, 1].map(|step| colors[(place as usize + step).min(last)].map(f32::from));
    std::array::from_fn(|channel| {
        (from[channel] + (to[channel] - from[channel]) * place.fract()).round() as u8
    })
}
