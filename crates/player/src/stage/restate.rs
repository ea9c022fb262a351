//! Writes into the plan where things have got to, so that what is tied to them now fits at the start too.

use std::collections::BTreeSet;

use glam::Vec2;
use jostle_core::{Ball, BallId, LinkKind, Result};
use jostle_scene::internal::group_name;
use toml_edit::{Item, Value};

use super::{Part, PartId, Stage, plan};
use crate::notation::{Ruler, brief, exact};
use crate::things::survivors;

/// The kinds of table that can say where they are now.
const MOVABLE: [&str; 6] = ["ball", "polygon", "blob", "rope", "link", "pin"];
/// Places are written to this share of a radius.
const PRECISION: f32 = 0.1;

fn number(value: &Value) -> Option<f32> {
    let whole = value.as_integer().map(|whole| whole as f64);
    whole.or(value.as_float()).map(|number| number as f32)
}

fn points_in(item: Option<&Item>) -> Vec<Vec2> {
    let point = |value: &Value| {
        let numbers = value.as_array()?;
        Some(Vec2::new(
            number(numbers.get(0)?)?,
            number(numbers.get(1)?)?,
        ))
    };
    let list = item.and_then(Item::as_array).into_iter().flatten();
    list.filter_map(point).collect()
}

fn ruler_for(ball: &Ball) -> Ruler {
    Ruler::finer_than(PRECISION * ball.radius)
}

impl Stage {
    /// A part, and all that is tied to it.
    fn tied_to(&mut self, id: PartId) -> Result<BTreeSet<PartId>> {
        let mut calls = self.all_calls()?;
        calls.retain(|call| {
            self.parts
                .get(call.caller)
                .is_ok_and(|part| part.kind != "event")
        });
        let mut tied = BTreeSet::from([id]);
        loop {
            let count = tied.len();
            for call in &calls {
                if tied.contains(&call.caller) || tied.contains(&call.called) {
                    tied.extend([call.caller, call.called]);
                }
            }
            if tied.len() == count {
                return Ok(tied);
            }
        }
    }

    /// The balls that move with this one. `None` if the plan could not say that they have.
    pub fn movable_with(&mut self, ball: BallId) -> Result<Option<Vec<BallId>>> {
        let Some(part) = self.parts.with_ball(ball) else {
            return Ok(None);
        };
        let mut balls = Vec::new();
        for id in self.tied_to(part.id)? {
            let part = self.parts.get(id)?;
            if !MOVABLE.contains(&part.kind) {
                return Ok(None);
            }
            balls.extend(
                survivors(self.world(), &part.balls)
                    .iter()
                    .map(|ball| ball.id),
            );
        }
        Ok(Some(balls))
    }

    /// Makes sure that the plan can call a ball, and that it starts where it is now.
    pub fn anchor(&mut self, ball: BallId) -> Result<()> {
        match self.parts.with_ball(ball) {
            Some(part) if part.kind == "fill" => self.single_out(ball, Some(part.id)),
            Some(part) if part.frame == self.world().frame() => Ok(()),
            Some(_) => self.restate_with(ball),
            None => self.single_out(ball, None),
        }
    }

    /// Gives a loose ball a table of its own.
    fn single_out(&mut self, id: BallId, fill: Option<PartId>) -> Result<()> {
        let ball = self.world().ball(id)?;
        if let Some(fill) = fill {
            self.parts.get_mut(fill)?.balls.retain(|&other| other != id);
            let hole = ruler_for(&ball).stroke(&[ball.position.into()], PRECISION * ball.radius);
            self.note_losses(fill, &[hole])?;
        }
        self.record_ball(&ball)
    }

    /// Adds a `[[ball]]` for one that exists already.
    pub fn record_ball(&mut self, ball: &Ball) -> Result<()> {
        let [red, green, blue] = ball.color;
        let mut keys = format!(
            "position = {}\nradius = {}\ncolor = \"#{red:02x}{green:02x}{blue:02x}\"\n",
            ruler_for(ball).point(ball.position.into()),
            exact(ball.radius)
        );
        if brief(ball.mass) != brief(std::f32::consts::PI * ball.radius * ball.radius) {
            keys += &format!("mass = {}\n", brief(ball.mass));
        }
        if let Some(group) = self.group_of(ball) {
            keys += &format!("group = {}\n", Value::from(group));
        }
        self.record("ball", &keys, vec![ball.id])
    }

    /// The name of a ball's group, unless that is the default one.
    pub fn group_of(&self, ball: &Ball) -> Option<&str> {
        let name = group_name(&self.simulation, ball.group);
        name.filter(|&name| name != "default")
    }

    /// Tells the plan that a part has lost balls to these strokes, as far as it can say so.
    pub fn note_losses(&mut self, id: PartId, holes: &[String]) -> Result<()> {
        let Ok(part) = self.parts.get(id).cloned() else {
            return Ok(());
        };
        let survivors = survivors(self.world(), &part.balls);
        if survivors.is_empty() {
            self.remove(id)
        } else if part.kind != "fill" {
            self.is_pristine = false;
            Ok(())
        } else if self.get(id, "points")?.is_some() {
            let points: Vec<Vec2> = survivors.iter().map(|ball| ball.position.into()).collect();
            self.set(id, "points", &ruler_for(&survivors[0]).points(&points))
        } else if part.frame == self.world().frame() {
            holes
                .iter()
                .try_for_each(|hole| self.append(id, &["holes"], hole))
        } else {
            Ok(())
        }
    }

    /// Gives a hole to each fill that starts with balls in a circle. A fill keeps out of a polygon by itself, but not out
    /// of a blob.
    pub fn hollow_fills(&mut self, center: Vec2, radius: f32, hole: &str) -> Result<()> {
        let (start, parts) = self.loaded_start()?;
        let inside = start.world().balls_in_circle(center, radius)?;
        let reaches_in = |fill: &Part| {
            inside
                .iter()
                .any(|ball| fill.balls.binary_search(ball).is_ok())
        };
        let hollowed: Vec<bool> = parts.of_kind("fill").map(reaches_in).collect();
        for index in (0..hollowed.len()).filter(|&index| hollowed[index]) {
            self.append(self.parts.nth("fill", index)?, &["holes"], hole)?;
        }
        Ok(())
    }

    /// Restates a ball's part, and all that is tied to it.
    pub fn restate_with(&mut self, ball: BallId) -> Result<()> {
        let Some(part) = self.parts.with_ball(ball) else {
            return Ok(());
        };
        let tied = self.tied_to(part.id)?;
        // A joint's limits and spring count from where its ends are placed, so those have to stay.
        if self
            .parts
            .of_kind("joint")
            .any(|joint| tied.contains(&joint.id))
        {
            return Ok(());
        }
        for id in tied {
            let part = self.parts.get(id)?.clone();
            let balls = survivors(self.world(), &part.balls);
            if balls.len() < part.balls.len() || !MOVABLE.contains(&part.kind) {
                continue;
            }
            match part.kind {
                "ball" => self.set(
                    id,
                    "position",
                    &ruler_for(&balls[0]).point(balls[0].position.into()),
                )?,
                "polygon" => self.restate_polygon(&part, ruler_for(&balls[0]))?,
                "blob" => self.restate_blob(&part, ruler_for(&balls[0]))?,
                "rope" => self.restate_rope(&part)?,
                "link" => self.restate_link(&part)?,
                _ => {}
            }
            self.parts.get_mut(id)?.frame = self.world().frame();
        }
        Ok(())
    }

    fn restate_polygon(&mut self, part: &Part, ruler: Ruler) -> Result<()> {
        let now = self.world().pose_of(&part.balls)?;
        let then = self
            .parts
            .get_mut(part.id)?
            .pose
            .replace(now)
            .unwrap_or(now);
        let turn = Vec2::from_angle(now.angle - then.angle);
        let moved = |corner: Vec2| {
            Vec2::from(now.position) + turn.rotate(corner - Vec2::from(then.position))
        };
        let corners: Vec<Vec2> = points_in(self.get(part.id, "corners")?)
            .into_iter()
            .map(moved)
            .collect();
        self.set(part.id, "corners", &ruler.points(&corners))
    }

    fn restate_blob(&mut self, part: &Part, ruler: Ruler) -> Result<()> {
        let center = ruler.point(self.world().pose_of(&part.balls)?.position.into());
        let circle = &mut self.table(part.id)?["circle"];
        plan::replace(&mut circle["center"], plan::value(&center)?);
        Ok(())
    }

    /// A rope starts as an arc between its ends. One that has been cut stays as it was.
    fn restate_rope(&mut self, part: &Part) -> Result<()> {
        let links: Vec<_> = part
            .links
            .iter()
            .flat_map(|&link| self.world().link(link))
            .collect();
        if links.len() < part.links.len() {
            return Ok(());
        }
        let from = self.world().ball(links[0].ends[0])?;
        let to = self.world().ball(links[links.len() - 1].ends[1])?;
        for (key, end) in [("from", from), ("to", to)] {
            if part.balls.contains(&end.id) {
                self.set(part.id, key, &ruler_for(&end).point(end.position.into()))?;
            }
        }
        let length: f32 = links.iter().map(|link| link.length).sum();
        let span = Vec2::from(from.position).distance(to.position.into());
        self.set(part.id, "links", &links.len().to_string())?;
        if length > 1.01 * span {
            self.set(part.id, "length", &brief(length))
        } else {
            self.unset(part.id, "length")
        }
    }

    /// A rod is as long as it is placed. A string may be slack by now, and a spring stretched.
    fn restate_link(&mut self, part: &Part) -> Result<()> {
        match self.world().link(part.links[0]) {
            Ok(link) if link.kind != LinkKind::Rod => {
                self.set(part.id, "length", &brief(link.length))
            }
            _ => Ok(()),
        }
    }
}
