//! Moves and turns things for good, with all that is tied to them.

use std::collections::BTreeSet;

use glam::{Affine2, Vec2};
use jostle_core::internal::{error, move_world_end};
use jostle_core::{ErrorKind, Result, World};
use jostle_scene::internal::{emitter_id, emitter_views, shift_drain};
use toml_edit::{Item, Table, TableLike};

use super::{Part, PartId, Stage};
use crate::keys::{Ruler, direction, point_in, replace};

/// The keys that hold a place or a list of them, at any depth.
const PLACES: [&str; 13] = [
    "position", "from", "to", "at", "center", "pivot", "min", "max", "corners", "polyline",
    "polygon", "points", "path",
];
const DIRECTIONS: [&str; 3] = ["direction", "axis", "one_way"];
/// The kinds of table that cannot say that they have been turned.
const UPRIGHT: [&str; 4] = ["cloth", "web", "fill", "drain"];

fn angle_of(motion: Affine2) -> f32 {
    motion.matrix2.x_axis.to_angle()
}

fn move_keys(table: &mut dyn TableLike, motion: Affine2, ruler: Ruler) {
    for (key, item) in table.iter_mut() {
        if let Some(inner) = item.as_table_like_mut() {
            move_keys(inner, motion, ruler);
        } else if let Item::ArrayOfTables(holes) = item {
            holes
                .iter_mut()
                .for_each(|hole| move_keys(hole, motion, ruler));
        } else if let Some(value) = item.as_value_mut().filter(|_| PLACES.contains(&key.get())) {
            ruler.carry(value, motion);
        } else if let Some(way) = item.as_value().and_then(point_in) {
            if DIRECTIONS.contains(&key.get()) && angle_of(motion) != 0.0 {
                replace(item, direction(motion.transform_vector2(way)));
            }
        } else if let Some(holes) = item.as_array_mut() {
            let holes = holes
                .iter_mut()
                .filter_map(|hole| hole.as_inline_table_mut());
            holes.for_each(|hole| move_keys(hole, motion, ruler));
        }
    }
}

/// Has a table make its things somewhere else.
pub(super) fn move_table(kind: &str, table: &mut Table, motion: Affine2, ruler: Ruler) {
    let slides = table
        .get("kind")
        .and_then(Item::as_str)
        .is_some_and(|kind| ["slider", "wheel"].contains(&kind));
    let unstated = match kind {
        "emitter" => Some(("direction", Vec2::NEG_Y)),
        _ => slides.then_some(("axis", Vec2::Y)),
    };
    if let Some((key, way)) = unstated.filter(|_| angle_of(motion) != 0.0) {
        table.entry(key).or_insert(direction(way).into());
    }
    move_keys(table, motion, ruler);
}

/// Apart from emitters and drains. What has gone since it was made is passed over.
fn move_in_world(world: &mut World, parts: &[Part], motion: Affine2) -> Result<()> {
    let moved = |point: [f32; 2]| motion.transform_point2(point.into());
    let turn = angle_of(motion);
    for &id in parts.iter().flat_map(|part| &part.joints) {
        if let Ok(joint) = world.joint(id) {
            move_world_end(world, id, moved(joint.points[1]).into(), turn)?;
        }
    }
    let mut bodies = BTreeSet::new();
    for &id in parts.iter().flat_map(|part| &part.balls) {
        match world.body_of(id) {
            Ok(Some(body)) => drop(bodies.insert(body)),
            Ok(None) => {
                let ball = world.ball(id)?;
                world.set_position(id, moved(ball.position))?;
                // Only a ball that turns has an angle.
                world.set_angle(id, ball.angle + turn).ok();
            }
            Err(_) => {}
        }
    }
    for id in bodies {
        let body = world.body(id)?;
        world.set_body_pose(id, moved(body.position), body.angle + turn)?;
    }
    for &id in parts.iter().flat_map(|part| &part.obstacles) {
        if let Ok(wall) = world.obstacle(id) {
            world.set_obstacle_pose(id, moved(wall.position), wall.angle + turn)?;
        }
    }
    Ok(())
}

impl Stage {
    /// The parts that move with this one, with their tables brought up to date.
    pub fn lift(&mut self, id: PartId) -> Result<Vec<Part>> {
        self.restate_with(id)?;
        let tied = self
            .tied_to(id)?
            .into_iter()
            .map(|id| self.parts.get(id).cloned());
        let tied: Vec<Part> = tied.collect::<Result<_>>()?;
        if tied.iter().any(|part| part.kind == "import") {
            return Err(error(
                ErrorKind::Invalid,
                "imported balls stay where their file has them; change the file",
            ));
        }
        Ok(tied)
    }

    /// Whether a part and all that is tied to it can be turned.
    pub fn can_turn(&mut self, id: PartId) -> Result<bool> {
        let tied = self.tied_to(id)?;
        let is_upright = |id: &PartId| {
            self.parts
                .get(*id)
                .is_ok_and(|part| UPRIGHT.contains(&part.kind))
        };
        Ok(!tied.iter().any(is_upright) && self.get(id, "repeat")?.is_none())
    }

    /// Moves the things of some parts, and leaves their tables.
    pub fn move_things(&mut self, parts: &[Part], motion: Affine2) -> Result<()> {
        for part in parts {
            if part.kind == "drain" {
                let number = self.number_of(part);
                shift_drain(&mut self.simulation, number, motion.translation.into())?;
            } else if part.kind == "emitter" {
                let number = self.number_of(part);
                let tap = emitter_views(&self.simulation)
                    .nth(number)
                    .ok_or_else(super::parts::gone)?;
                let position = motion.transform_point2(tap.position.into());
                let direction = motion.transform_vector2(tap.direction.into());
                self.simulation
                    .move_emitter(emitter_id(number), position, direction)?;
            }
        }
        move_in_world(self.simulation.world_mut(), parts, motion)
    }

    /// Has their tables follow.
    pub fn move_tables(&mut self, parts: &[Part], motion: Affine2, ruler: Ruler) -> Result<()> {
        for part in parts {
            move_table(part.kind, self.table_mut(part.id)?, motion, ruler);
            self.parts.get_mut(part.id)?.follow(motion);
        }
        Ok(())
    }
}
