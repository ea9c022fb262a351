//! Loose balls that leave their fills, and holes in fills and in the ground.

use glam::Vec2;
use jostle_core::{Ball, BallId, Result};
use toml_edit::Value;

use super::restate::ruler_for;
use super::{Part, PartId, Stage};
use crate::keys::{Ruler, cloud, exact, key, rounded};
use crate::notation::{brief, hex};
use crate::things::survivors;

impl Stage {
    /// Gives a loose ball a table of its own.
    pub(super) fn single_out(&mut self, id: BallId, fill: Option<PartId>) -> Result<()> {
        let ball = self.world().ball(id)?;
        if let Some(fill) = fill {
            self.parts.get_mut(fill)?.balls.retain(|&other| other != id);
            let hole = ruler_for(&ball).stroke(&[ball.position.into()], 0.1 * ball.radius);
            self.note_losses(fill, &[hole])?;
        }
        self.record_ball(&ball)
    }

    /// Adds a `[[ball]]` for one that exists already.
    pub fn record_ball(&mut self, ball: &Ball) -> Result<()> {
        let is_usual = brief(ball.mass) == brief(std::f32::consts::PI * ball.radius * ball.radius);
        let keys = key("position", ruler_for(ball).point(ball.position.into()))
            .with("radius", exact(ball.radius))
            .with("color", hex(ball.color))
            .maybe("mass", (!is_usual).then(|| rounded(ball.mass)))
            .maybe("group", self.group_of(ball));
        self.record("ball", keys, vec![ball.id])
    }

    /// Tells the plan that a part has lost balls to these strokes, as far as it can say so.
    pub fn note_losses(&mut self, id: PartId, holes: &[Value]) -> Result<()> {
        let Ok(part) = self.parts.get(id).cloned() else {
            return Ok(());
        };
        let survivors = survivors(self.world(), &part.balls);
        if survivors.is_empty() {
            self.remove(id)
        } else if part.kind != "fill" {
            self.note_play();
            Ok(())
        } else if self.get(id, "points")?.is_some() {
            let points = survivors.iter().map(|ball| ball.position.into());
            self.set(id, "points", cloud(points, survivors[0].radius))?;
            self.parts.note_place(id, self.simulation.world())
        } else if part.frame == self.world().frame() {
            holes
                .iter()
                .try_for_each(|hole| self.append(id, &["holes"], hole.clone()))
        } else {
            Ok(())
        }
    }

    /// Gives a hole to each fill that may start with balls in a circle. A fill keeps out of a polygon by itself, but not
    /// out of a blob.
    pub fn hollow_fills(&mut self, center: Vec2, radius: f32, ruler: Ruler) -> Result<()> {
        let reaches_in = |fill: &&Part| {
            fill.bounds
                .is_some_and(|[low, high]| center.distance(center.clamp(low, high)) < radius)
        };
        let hollowed: Vec<PartId> = self
            .parts
            .of_kind("fill")
            .filter(reaches_in)
            .map(|fill| fill.id)
            .collect();
        hollowed
            .into_iter()
            .try_for_each(|fill| self.append(fill, &["holes"], ruler.stroke(&[center], radius)))
    }

    /// Notes what has been dug out of a polygon obstacle, which may have moved since it was placed.
    pub fn note_dig(&mut self, id: PartId, path: &[Vec2], radius: f32, ruler: Ruler) -> Result<()> {
        let back = self.parts.get(id)?.motion(self.world()).inverse();
        let path: Vec<Vec2> = path
            .iter()
            .map(|&point| back.transform_point2(point))
            .collect();
        self.append(id, &["holes"], ruler.stroke(&path, radius))
    }
}
