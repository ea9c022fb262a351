//! What is poured, and the groups that it needs.

use jostle_core::Result;
use jostle_core::internal::is_liquid;
use jostle_scene::Simulation;

use crate::keys::{Keys, exact, key, list, rounded};
use crate::notation::significant;
use crate::stage::Stage;
use crate::things::drop_radii_in;

/// New things run through these.
const COLORS: [&str; 5] = ["#ff595e", "#ffca3a", "#8ac926", "#4d96ff", "#b07ce8"];

pub(super) fn next_color(stage: &Stage, kinds: &[&str]) -> &'static str {
    let made = kinds.iter().flat_map(|kind| stage.parts.of_kind(kind));
    COLORS[made.count() % COLORS.len()]
}

/// A new drop is at most this many times as large or as small as another. The limit is 2.
const DROP_RATIO: f32 = 1.9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Material {
    Balls,
    Water,
    Sand,
}

/// What is poured.
#[derive(Clone, Copy)]
pub(crate) struct Stuff {
    pub material: Material,
    pub radius: f32,
}

impl Stuff {
    /// The same, with drops near enough in size to the others.
    pub fn allowed(self, stage: &Stage) -> Self {
        if self.material != Material::Water {
            return self;
        }
        let others = [stage.drop_radii.clone(), drop_radii_in(&stage.simulation)].concat();
        let smallest = others.iter().copied().fold(f32::MAX, f32::min);
        let largest = others.iter().copied().fold(0.0, f32::max);
        let least = (largest / DROP_RATIO).min(smallest);
        let most = (smallest * DROP_RATIO).max(largest);
        let radius = significant(self.radius.max(least).min(most), 3);
        Self { radius, ..self }
    }

    /// The mix keys of a fill or an emitter.
    pub(super) fn keys(self, stage: &mut Stage) -> Result<Keys> {
        let radius = exact(self.radius);
        let is_wet = |simulation: &Simulation, group| is_liquid(simulation.world(), group);
        Ok(match self.material {
            Material::Balls => {
                key("radius", radius).with("color", next_color(stage, &["fill", "ball", "emitter"]))
            }
            Material::Water => {
                stage.drop_radii.push(self.radius);
                let group =
                    stage.group_for("water", &key("liquid", key("viscosity", 0)), is_wet)?;
                key("group", group)
                    .with("radius", radius)
                    .with("color", "#1f78d1")
            }
            Material::Sand => {
                let material = key("friction", exact(0.6)).with("restitution", 0);
                let group = stage.group_for("sand", &material, |simulation, group| {
                    !is_wet(simulation, group)
                })?;
                key("group", group)
                    .with(
                        "radius",
                        key("min", rounded(0.75 * self.radius)).with("max", radius),
                    )
                    .with("density", 2)
                    .with("color", list(["#f2cc8f", "#e3b778", "#d4a05f"]))
            }
        })
    }
}
