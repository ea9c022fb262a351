//! Pouring balls, water and sand.

use glam::Vec2;
use jostle_core::internal::{Serial, drop_radii, fits, index_obstacles, is_liquid};
use jostle_core::{Ball, BallId, GroupId, Result};
use jostle_scene::Simulation;
use jostle_scene::internal::{STROKE_POINTS, emitter_views, extend};

use super::{Stroke, next_color};
use crate::geometry::simplified;
use crate::notation::{Ruler, brief, exact, significant};
use crate::stage::Stage;

/// A pour of no more balls than this gives each a table of its own.
const FEW: usize = 12;
/// In points of the screen a second. Balls that started at rest would be in the way of the next ones.
const STREAM_SPEED: f32 = 150.0;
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

pub(super) struct Pour {
    keys: String,
    stuff: Stuff,
    /// While time stands still a stroke is painted, and that is one short table. This is what it is painted on.
    ground: Option<Box<Simulation>>,
    /// Otherwise the balls stream out, and the plan gets the places where they are at the end.
    poured: Vec<BallId>,
}

impl Pour {
    pub fn begin(
        stage: &mut Stage,
        stroke: &Stroke,
        stuff: Stuff,
        is_paused: bool,
    ) -> Result<Self> {
        let keys = stuff.keys(stage)?;
        let is_painting = is_paused && !is_coarse(stuff, stroke);
        Ok(Self {
            keys,
            stuff,
            ground: is_painting.then(|| stage.simulation.clone().into()),
            poured: Vec::new(),
        })
    }

    pub fn is_painting(&self) -> bool {
        self.ground.is_some()
    }

    fn painted(&self, stroke: &Stroke) -> String {
        let mut path = simplified(&stroke.path, 0.1 * stroke.brush);
        path.truncate(STROKE_POINTS);
        format!(
            "{}stroke = {}\n",
            self.keys,
            stroke.ruler().stroke(&path, stroke.brush)
        )
    }

    pub fn follow(&mut self, stage: &mut Stage, way: [Vec2; 2], stroke: &Stroke) -> Result<()> {
        let Some(ground) = &self.ground else {
            return self.stream(stage, way, stroke);
        };
        stage.simulation.clone_from(ground);
        extend(
            &mut stage.simulation,
            &format!("[[fill]]\n{}", self.painted(stroke)),
        )
        .map(drop)
    }

    /// Fills what room there is along a way.
    pub fn stream(&mut self, stage: &mut Stage, way: [Vec2; 2], stroke: &Stroke) -> Result<()> {
        let ruler = stroke.ruler();
        let world = stage.simulation.world_mut();
        let ground = if is_coarse(self.stuff, stroke) {
            index_obstacles(world);
            let radius = self.stuff.radius;
            let is_free = world.balls_in_circle(way[1], radius)?.is_empty();
            if !is_free || !fits(world, way[1].into(), radius, GroupId::DEFAULT) {
                return Ok(());
            }
            format!("points = {}", ruler.points(&way[1..]))
        } else {
            format!("stroke = {}", ruler.stroke(&way, stroke.brush))
        };
        let down = Vec2::from(world.gravity()).normalize_or_zero();
        let velocity = ruler.point(down * STREAM_SPEED * stroke.point);
        // Without it, and a new seed in each frame, the balls would land on each other in towers.
        let scatter = brief(0.05 * STREAM_SPEED * stroke.point);
        let seed = world.frame();
        let motion = format!("velocity = {velocity}\nscatter = {scatter}\nseed = {seed}");
        let table = format!("[[fill]]\n{}{ground}\n{motion}", self.keys);
        let made = extend(&mut stage.simulation, &table)?;
        let serials = made.into_iter().flat_map(|part| part.balls);
        self.poured.extend(serials.map(BallId::from_serial));
        Ok(())
    }

    pub fn finish(&mut self, stage: &mut Stage, stroke: &Stroke) -> Result<()> {
        let keys = self.painted(stroke);
        if let Some(ground) = self.ground.take() {
            stage.simulation = *ground;
            let part = stage.add("fill", &keys)?;
            return if part.balls.is_empty() {
                stage.remove(part.id)
            } else {
                Ok(())
            };
        }
        let balls: Vec<Ball> = self
            .poured
            .iter()
            .flat_map(|&id| stage.world().ball(id))
            .collect();
        if balls.len() <= FEW {
            return balls
                .iter()
                .try_for_each(|ball| stage.record_ball(ball).map(drop));
        }
        let points: Vec<Vec2> = balls.iter().map(|ball| ball.position.into()).collect();
        let points = Ruler::finer_than(0.1 * self.stuff.radius).points(&points);
        let ids = balls.iter().map(|ball| ball.id).collect();
        stage
            .record("fill", &format!("{}points = {points}\n", self.keys), ids)
            .map(drop)
    }
}

/// Whether the balls are so large for the brush that they come one at a time.
fn is_coarse(stuff: Stuff, stroke: &Stroke) -> bool {
    stuff.radius > 0.35 * stroke.brush
}
