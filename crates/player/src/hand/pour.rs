//! Pouring balls, water and sand.

use glam::Vec2;
use jostle_core::internal::{Serial, fits, index_obstacles, is_way_clear, nearest_on_segment};
use jostle_core::{BallId, GroupId, Result};
use jostle_scene::Simulation;
use jostle_scene::internal::STROKE_POINTS;

use super::stroke::Stroke;
use super::stuff::Stuff;
use crate::geometry::simplified;
use crate::keys::{Keys, Ruler, cloud, key, rounded};
use crate::stage::Stage;
use crate::things::survivors;

/// A pour of no more balls than this gives each a table of its own.
const FEW: usize = 12;
/// In the scene's points a second. Balls that started at rest would be in the way of the next ones.
const STREAM_SPEED: f32 = 150.0;

pub(super) struct Pour {
    keys: Keys,
    stuff: Stuff,
    /// While time stands still a stroke is painted, and that is one short table. This is what it is painted on.
    ground: Option<Box<Simulation>>,
    /// Otherwise the balls stream out, and the plan gets the places where they are at the end.
    poured: Vec<BallId>,
    /// So it does if a wall has kept the paint from part of the brush.
    is_shaded: bool,
}

fn ruler_for(stroke: &Stroke) -> Ruler {
    Ruler::finer_than(stroke.unit.min(stroke.point))
}

fn painted_path(stroke: &Stroke) -> Vec<Vec2> {
    let mut path = simplified(&stroke.path, 0.1 * stroke.brush);
    path.truncate(STROKE_POINTS);
    path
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
            is_shaded: false,
        })
    }

    pub fn is_painting(&self) -> bool {
        self.ground.is_some()
    }

    fn along(&self, path: &[Vec2], stroke: &Stroke) -> Keys {
        self.keys
            .clone()
            .with("stroke", ruler_for(stroke).stroke(path, stroke.brush))
    }

    /// Makes a fill, without the balls that a wall or a crate hides from the path.
    fn fill(&mut self, stage: &mut Stage, keys: &Keys, path: &[Vec2], brush: f32) -> Result<()> {
        let made = stage.make("fill", keys)?.balls.map(BallId::from_serial);
        let world = stage.simulation.world_mut();
        let legs = || (0..path.len()).map(|index| [path[index.saturating_sub(1)], path[index]]);
        for id in made {
            let ball = world.ball(id)?;
            let place = Vec2::from(ball.position);
            let is_seen_from = |source: Vec2| {
                source.distance(place) <= 1.01 * brush + ball.radius
                    && is_way_clear(world, [source, place], ball.group)
            };
            if legs()
                .map(|leg| nearest_on_segment(place, leg))
                .any(is_seen_from)
            {
                self.poured.push(id);
            } else {
                self.is_shaded = true;
                world.remove_ball(id)?;
            }
        }
        Ok(())
    }

    pub fn follow(&mut self, stage: &mut Stage, way: [Vec2; 2], stroke: &Stroke) -> Result<()> {
        let Some(ground) = &self.ground else {
            return self.stream(stage, way, stroke);
        };
        stage.simulation.clone_from(ground);
        self.poured.clear();
        self.is_shaded = false;
        let path = painted_path(stroke);
        let snapped: Vec<Vec2> = path
            .iter()
            .map(|&point| ruler_for(stroke).snap(point))
            .collect();
        self.fill(stage, &self.along(&path, stroke), &snapped, stroke.brush)
    }

    /// Fills what room there is along a way.
    pub fn stream(&mut self, stage: &mut Stage, way: [Vec2; 2], stroke: &Stroke) -> Result<()> {
        let ruler = ruler_for(stroke);
        let world = stage.simulation.world_mut();
        let keys = if is_coarse(self.stuff, stroke) {
            index_obstacles(world);
            let radius = self.stuff.radius;
            let is_free = world.balls_in_circle(way[1], radius)?.is_empty();
            if !is_free || !fits(world, way[1].into(), radius, GroupId::DEFAULT) {
                return Ok(());
            }
            self.keys.clone().with("points", ruler.points(&way[1..]))
        } else {
            self.along(&way, stroke)
        };
        let speed = STREAM_SPEED * stroke.unit;
        let down = Vec2::from(world.gravity()).normalize_or_zero();
        // Scatter, with a new seed in each frame, keeps the balls from landing on each other in towers.
        let motion = key(
            "velocity",
            Ruler::finer_than(stroke.unit).point(down * speed),
        )
        .with("scatter", rounded(0.05 * speed))
        .with("seed", world.frame().cast_signed());
        self.fill(
            stage,
            &keys.and(&motion),
            &way.map(|end| ruler.snap(end)),
            stroke.brush,
        )
    }

    pub fn finish(&mut self, stage: &mut Stage, stroke: &Stroke) -> Result<()> {
        let balls = survivors(stage.world(), &self.poured);
        let ids = balls.iter().map(|ball| ball.id).collect();
        if self.is_painting() && !self.is_shaded && !balls.is_empty() {
            stage.record("fill", self.along(&painted_path(stroke), stroke), ids)
        } else if balls.len() <= FEW {
            balls.iter().try_for_each(|ball| stage.record_ball(ball))
        } else {
            let points = cloud(
                balls.iter().map(|ball| ball.position.into()),
                self.stuff.radius,
            );
            stage.record("fill", self.keys.clone().with("points", points), ids)
        }
    }
}

/// Whether the balls are so large for the brush that they come one at a time.
fn is_coarse(stuff: Stuff, stroke: &Stroke) -> bool {
    stuff.radius > 0.35 * stroke.brush
}
