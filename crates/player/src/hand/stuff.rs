//! What is poured, and the groups that it needs.

use jostle_core::internal::{drop_radii, is_liquid};
use jostle_core::{GroupId, Result};
use jostle_scene::Simulation;
use jostle_scene::internal::emitter_views;

use crate::notation::{brief, exact, significant};
use crate::stage::Stage;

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

/// The name of a group that is `stem`, or `stem` and a number, and that `is_right`. It is made if there is none.
pub(super) fn group_for(
    stage: &mut Stage,
    stem: &str,
    keys: &str,
    is_right: impl Fn(&Simulation, GroupId) -> bool,
) -> Result<String> {
    let mut name = stem.to_string();
    for number in 2.. {
        match stage.simulation.group_named(&name) {
            Ok(group) if is_right(&stage.simulation, group) => return Ok(name),
            Ok(_) => name = format!("{stem}{number}"),
            Err(_) => break,
        }
    }
    let quoted = toml_edit::Value::from(&name);
    stage.add("group", &format!("name = {quoted}\n{keys}\n"))?;
    Ok(name)
}

/// The radii of the drops that a simulation has, or will have.
fn drops_in(simulation: &Simulation) -> Vec<f32> {
    let world = simulation.world();
    let taps = emitter_views(simulation).filter(|tap| is_liquid(world, tap.group));
    drop_radii(world)
        .into_iter()
        .flatten()
        .chain(taps.map(|tap| tap.radius))
        .collect()
}

impl Stuff {
    /// The same, with drops near enough in size to the others.
    pub fn allowed(self, stage: &mut Stage) -> Result<Self> {
        if self.material != Material::Water {
            return Ok(self);
        }
        let others = [drops_in(stage.start()?), drops_in(&stage.simulation)].concat();
        let smallest = others.iter().copied().fold(f32::MAX, f32::min);
        let largest = others.iter().copied().fold(0.0, f32::max);
        let least = (largest / DROP_RATIO).min(smallest);
        let most = (smallest * DROP_RATIO).max(largest);
        let radius = significant(self.radius.max(least).min(most), 3);
        Ok(Self { radius, ..self })
    }

    /// The mix keys of a fill or an emitter.
    pub(super) fn keys(self, stage: &mut Stage) -> Result<String> {
        let radius = exact(self.radius);
        Ok(match self.material {
            Material::Balls => {
                let color = next_color(stage, &["fill", "ball", "emitter"]);
                format!("radius = {radius}\ncolor = \"{color}\"\n")
            }
            Material::Water => {
                let is_wet = |simulation: &Simulation, group| is_liquid(simulation.world(), group);
                let group = group_for(stage, "water", "liquid = { viscosity = 0 }", is_wet)?;
                format!("group = \"{group}\"\nradius = {radius}\ncolor = \"#1f78d1\"\n")
            }
            Material::Sand => {
                let is_dry = |simulation: &Simulation, group| !is_liquid(simulation.world(), group);
                let group = group_for(stage, "sand", "friction = 0.6\nrestitution = 0", is_dry)?;
                let smallest = brief(0.75 * self.radius);
                format!(
                    "group = \"{group}\"\nradius = {{ min = {smallest}, max = {radius} }}\ndensity = 2\n\
                    color = [\"#f2cc8f\", \"#e3b778\", \"#d4a05f\"]\n"
                )
            }
        })
    }
}
