//! Pouring balls, water and sand.

use glam::Vec2;
use jostle_core::internal::{Serial, fits, index_obstacles};
use jostle_core::{BallId, GroupId, Result};
use jostle_scene::Simulation;
use jostle_scene::internal::{STROKE_POINTS, extend};

use super::stroke::Stroke;
use super::stuff::Stuff;
use crate::geometry::simplified;
use crate::notation::{Ruler, brief};
use crate::stage::Stage;
use crate::things::survivors;

/// A pour of no more balls than this gives each a table of its own.
const FEW: usize = 12;
/// In points of the screen a second. Balls that started at rest would be in the way of the next ones.
const STREAM_SPEED: f32 = 150.0;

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
        // Scatter, with a new seed in each frame, keeps the balls from landing on each other in towers.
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
        if let Some(ground) = self.ground.take() {
            stage.simulation = *ground;
            let part = stage.add("fill", &self.painted(stroke))?;
            return if part.balls.is_empty() {
                stage.remove(part.id)
            } else {
                Ok(())
            };
        }
        let balls = survivors(stage.world(), &self.poured);
        if balls.len() <= FEW {
            return balls.iter().try_for_each(|ball| stage.record_ball(ball));
        }
        let points: Vec<Vec2> = balls.iter().map(|ball| ball.position.into()).collect();
        let points = Ruler::finer_than(0.1 * self.stuff.radius).points(&points);
        let ids = balls.iter().map(|ball| ball.id).collect();
        stage.record("fill", &format!("{}points = {points}\n", self.keys), ids)
    }
}

/// Whether the balls are so large for the brush that they come one at a time.
fn is_coarse(stuff: Stuff, stroke: &Stroke) -> bool {
    stuff.radius > 0.35 * stroke.brush
}
