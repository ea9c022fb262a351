//! Writes into the plan where things have got to, so that what is tied to them now fits at the start too.

use glam::Vec2;
use jostle_core::internal::joint_axis;
use jostle_core::{Ball, BallId, JointEnd, JointKind, LinkKind, Result};

use super::{Part, PartId, Stage};
use crate::keys::{Ruler, direction, exact, replace, rounded};
use crate::notation::significant;
use crate::things::survivors;

/// Places are written to this share of a radius.
const PRECISION: f32 = 0.1;

pub(super) fn ruler_for(ball: &Ball) -> Ruler {
    Ruler::finer_than(PRECISION * ball.radius)
}

impl Stage {
    /// Makes sure that the plan can call a ball, and that it starts where it is now.
    pub fn anchor(&mut self, ball: BallId) -> Result<()> {
        match self.parts.with_ball(ball) {
            Some(part) if part.kind == "fill" => self.single_out(ball, Some(part.id)),
            Some(part) => self.restate_with(part.id),
            None => self.single_out(ball, None),
        }
    }

    /// Restates a part, and all that is tied to it, as far as their tables can say where they are.
    pub(super) fn restate_with(&mut self, id: PartId) -> Result<()> {
        for id in self.tied_to(id)? {
            let part = self.parts.get(id)?.clone();
            if part.frame == self.world().frame() || part.kind == "fill" {
                continue;
            }
            let balls = survivors(self.world(), &part.balls);
            match (part.kind, balls.first()) {
                _ if balls.len() < part.balls.len() => continue,
                ("ball", Some(ball)) => {
                    self.set(id, "position", ruler_for(ball).point(ball.position.into()))?
                }
                ("polygon", Some(ball)) => self.restate_polygon(&part, ruler_for(ball))?,
                ("blob", Some(ball)) => self.restate_blob(&part, ruler_for(ball))?,
                ("rope", _) => self.restate_rope(&part)?,
                ("link", _) => self.restate_link(&part)?,
                ("joint", _) => self.restate_joint(&part)?,
                _ => continue,
            }
            self.parts.note_place(id, self.simulation.world())?;
        }
        Ok(())
    }

    fn restate_polygon(&mut self, part: &Part, ruler: Ruler) -> Result<()> {
        let motion = part.motion(self.world());
        if let Some(corners) = self.table_mut(part.id)?["corners"].as_value_mut() {
            ruler.carry(corners, motion);
        }
        Ok(())
    }

    fn restate_blob(&mut self, part: &Part, ruler: Ruler) -> Result<()> {
        let center = ruler.point(self.world().pose_of(&part.balls)?.position.into());
        replace(&mut self.table_mut(part.id)?["circle"]["center"], center);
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
                self.set(part.id, key, ruler_for(&end).point(end.position.into()))?;
            }
        }
        let length: f32 = links.iter().map(|link| link.length).sum();
        let span = Vec2::from(from.position).distance(to.position.into());
        self.set(part.id, "links", links.len() as i64)?;
        if length > 1.01 * span {
            self.set(part.id, "length", rounded(length))
        } else {
            self.unset(part.id, "length")
        }
    }

    /// A rod is as long as it is placed. A string may be slack by now, and a spring stretched.
    fn restate_link(&mut self, part: &Part) -> Result<()> {
        match self.world().link(part.links[0]) {
            Ok(link) if link.kind != LinkKind::Rod => {
                self.set(part.id, "length", rounded(link.length))
            }
            _ => Ok(()),
        }
    }

    /// Its limits and its spring go on counting from where it began.
    fn restate_joint(&mut self, part: &Part) -> Result<()> {
        let world = self.world();
        let Ok(joint) = world.joint(part.joints[0]) else {
            return Ok(());
        };
        let ball = match joint.ends[0] {
            JointEnd::Body(body) => world.body_balls(body)?[0],
            JointEnd::Ball(ball) => ball,
            _ => return Ok(()),
        };
        let at = ruler_for(&world.ball(ball)?).point(joint.points[0].into());
        let axis = direction(joint_axis(world, joint.id)?.into());
        self.set(part.id, "at", at)?;
        let slides = matches!(joint.kind, JointKind::Slider | JointKind::Wheel);
        if slides {
            self.set(part.id, "axis", axis)?;
        }
        let table = self.table(part.id)?;
        if table.contains_key("limits") || table.contains_key("spring") {
            let offset = if slides { joint.travel } else { joint.angle };
            self.set(part.id, "offset", exact(significant(offset, 4)))?;
        }
        Ok(())
    }
}
