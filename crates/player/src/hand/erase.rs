//! The erase and cut tools, and making room for new things.

use std::collections::BTreeSet;

use glam::Vec2;
use jostle_core::internal::{
    Outline, distance_between_segments, distance_to_segment, encloses, outlines,
};
use jostle_core::{Ball, BallId, LinkId, Result, Shape};
use jostle_scene::internal::{STROKE_POINTS, drain_outlines, emitter_views};

use super::pick::{body_at, linked};
use super::stroke::Stroke;
use crate::geometry::{distance_to_region, outside_disc, simplified};
use crate::keys::{Keys, Ruler, key};
use crate::stage::{Part, PartId, Stage};
use crate::things::all_links;

/// Touching one of these anywhere removes all of it.
const WHOLES: [&str; 5] = ["ball", "polygon", "blob", "rope", "link"];
/// A wall with one of these keys cannot be left in pieces.
const INDIVISIBLE: [&str; 5] = ["name", "repeat", "spin", "velocity", "pivot"];
/// The most discs that stand for one move of the brush.
const MOST_DISCS: usize = 200;

pub(super) fn cut(stage: &mut Stage, [from, to]: [Vec2; 2]) -> Result<()> {
    if from != to && !stage.simulation.world_mut().cut_links(from, to)?.is_empty() {
        stage.note_play();
    }
    Ok(())
}

/// Removes the loose balls that `is_covered` picks in a circle, where something new is to go.
pub(super) fn make_room(
    stage: &mut Stage,
    (center, radius): (Vec2, f32),
    is_covered: impl Fn(&Ball) -> bool,
) -> Result<()> {
    let linked = linked(stage.world());
    let mut fills = BTreeSet::new();
    for id in stage.world().balls_in_circle(center, radius)? {
        let ball = stage.world().ball(id)?;
        let part = stage.parts.with_ball(id);
        let is_loose =
            !linked.contains(&id.serial()) && part.is_none_or(|part| part.kind == "fill");
        if is_loose && is_covered(&ball) {
            fills.extend(part.map(|part| part.id));
            stage.simulation.world_mut().remove_ball(id)?;
        }
    }
    fills
        .into_iter()
        .try_for_each(|fill| stage.note_losses(fill, &[]))
}

#[derive(Default)]
pub(super) struct Eraser {
    /// The parts that have lost some of their balls.
    thinned: BTreeSet<PartId>,
    /// The polygon obstacles that it has dug into.
    dug: BTreeSet<PartId>,
    /// Where it has swept.
    path: Vec<Vec2>,
}

fn whole(part: Option<&Part>) -> Option<PartId> {
    part.filter(|part| WHOLES.contains(&part.kind))
        .map(|part| part.id)
}

impl Eraser {
    pub fn sweep(&mut self, stage: &mut Stage, way: [Vec2; 2], stroke: &Stroke) -> Result<()> {
        self.path.extend(way);
        self.erase_balls(stage, way, stroke.brush)?;
        erase_links(stage, way, stroke.brush)?;
        let count = (2.0 * way[0].distance(way[1]) / stroke.brush) as usize + 1;
        let count = count.min(MOST_DISCS);
        let places: Vec<Vec2> = (0..=count)
            .map(|step| way[0].lerp(way[1], step as f32 / count as f32))
            .collect();
        self.erase_obstacles(stage, way, &places, stroke)?;
        erase_fittings(stage, &places, stroke.brush)
    }

    fn erase_balls(
        &mut self,
        stage: &mut Stage,
        way @ [from, to]: [Vec2; 2],
        brush: f32,
    ) -> Result<()> {
        let world = stage.world();
        let near = world.balls_in_box(from.min(to) - brush, from.max(to) + brush)?;
        let is_touched =
            |ball: &Ball| distance_to_segment(ball.position.into(), way) <= brush + ball.radius;
        let touched = near
            .into_iter()
            .flat_map(|id| world.ball(id))
            .filter(is_touched);
        let around = body_at(world, to).into_iter().flatten();
        let balls: Vec<BallId> = touched.chain(around).map(|ball| ball.id).collect();
        for ball in balls {
            let part = stage.parts.with_ball(ball);
            if let Some(part) = whole(part) {
                stage.remove(part)?;
            } else if stage.world().ball(ball).is_ok() {
                self.thinned.extend(part.map(|part| part.id));
                stage.simulation.world_mut().remove_ball(ball)?;
                stage.note_change();
            }
        }
        Ok(())
    }

    pub fn finish(&self, stage: &mut Stage, stroke: &Stroke) -> Result<()> {
        let path = simplified(&self.path, stroke.point);
        let starts = (0..path.len().max(2) - 1).step_by(STROKE_POINTS - 1);
        let pieces = starts.map(|start| &path[start..path.len().min(start + STROKE_POINTS)]);
        let holes: Vec<_> = pieces
            .clone()
            .map(|piece| stroke.ruler().stroke(piece, stroke.brush))
            .collect();
        for &part in &self.thinned {
            stage.note_losses(part, &holes)?;
        }
        for &part in &self.dug {
            let wall = stage.parts.get(part)?.obstacles[0];
            // An event may have removed it meanwhile.
            if stage
                .world()
                .obstacle_outlines(wall)
                .is_ok_and(|left| left.is_empty())
            {
                stage.remove(part)?;
            } else {
                pieces.clone().try_for_each(|piece| {
                    stage.note_dig(part, piece, stroke.brush, stroke.ruler())
                })?;
            }
        }
        Ok(())
    }

    fn erase_obstacles(
        &mut self,
        stage: &mut Stage,
        way: [Vec2; 2],
        places: &[Vec2],
        stroke: &Stroke,
    ) -> Result<()> {
        let is_ground = |wall: &Outline| wall.filled && !wall.sensor;
        let is_touched = |wall: &Outline| {
            let mut sides = wall.segments.iter().map(|side| side.map(Vec2::from));
            (is_ground(wall) && encloses(sides.clone(), way[1]))
                || sides
                    .any(|side| distance_between_segments(side, way) < stroke.brush + wall.radius)
        };
        let touched: Vec<Outline> = outlines(stage.world()).filter(is_touched).collect();
        for wall in touched {
            match stage.parts.with_obstacle(wall.id).cloned() {
                Some(part) if part.obstacles.len() > 1 => skip_copy(stage, &part, &wall)?,
                Some(part) if stage.get(part.id, "repeat")?.is_some() => stage.remove(part.id)?,
                part if is_ground(&wall) => {
                    stage
                        .simulation
                        .world_mut()
                        .carve(wall.id, way, stroke.brush)?;
                    self.dug.extend(part.map(|part| part.id));
                    stage.note_change();
                }
                Some(part) => erase_from_wall(stage, &part, places, stroke)?,
                None => {
                    stage.simulation.world_mut().remove_obstacle(wall.id)?;
                    stage.note_play();
                }
            }
        }
        Ok(())
    }
}

fn erase_links(stage: &mut Stage, way: [Vec2; 2], brush: f32) -> Result<()> {
    let world = stage.world();
    let views = all_links(world);
    let touched =
        views.filter(|link| distance_between_segments(link.ends.map(Vec2::from), way) <= brush);
    let links: Vec<LinkId> = touched.map(|link| link.id).collect();
    for link in links {
        if let Some(part) = whole(stage.parts.with_link(link)) {
            stage.remove(part)?;
        } else if stage.simulation.world_mut().remove_link(link).is_ok() {
            stage.note_play();
        }
    }
    Ok(())
}

/// Removes one copy of a repeated obstacle.
fn skip_copy(stage: &mut Stage, part: &Part, wall: &Outline) -> Result<()> {
    let place = part.obstacles.partition_point(|&other| other < wall.id);
    let skip = stage
        .get(part.id, "repeat")?
        .and_then(|repeat| repeat.get("skip")?.as_array());
    let skipped: BTreeSet<i64> = skip
        .into_iter()
        .flatten()
        .filter_map(|copy| copy.as_integer())
        .collect();
    let copy = (0..).filter(|copy| !skipped.contains(copy)).nth(place);
    stage.append(part.id, &["repeat", "skip"], copy.unwrap_or(0).into())?;
    stage.parts.get_mut(part.id)?.obstacles.remove(place);
    stage.simulation.world_mut().remove_obstacle(wall.id)
}

/// A plain wall keeps what the brush has not touched. Any other obstacle goes whole.
fn erase_from_wall(stage: &mut Stage, part: &Part, places: &[Vec2], stroke: &Stroke) -> Result<()> {
    let points: Vec<Vec2> = match stage.world().obstacle_shape(part.obstacles[0])? {
        Shape::Polyline(points) => points.into_iter().map(Vec2::from).collect(),
        _ => return stage.remove(part.id),
    };
    for key in INDIVISIBLE {
        if stage.get(part.id, key)?.is_some() {
            return stage.remove(part.id);
        }
    }
    let mut pieces = vec![points.clone()];
    for &place in places {
        pieces = pieces
            .iter()
            .flat_map(|piece| outside_disc(piece, place, stroke.brush))
            .collect();
    }
    let mut other_keys = Keys(stage.table(part.id)?.clone());
    other_keys.0.remove("polyline");
    stage.remove(part.id)?;
    let is_seen = |piece: &Vec<Vec2>| {
        piece
            .iter()
            .any(|point| point.distance(piece[0]) > 2.0 * stroke.point)
    };
    for mut piece in pieces.into_iter().filter(is_seen) {
        // Only the new ends are rounded.
        for end in [0, piece.len() - 1] {
            if !points.contains(&piece[end]) {
                piece[end] = stroke.ruler().snap(piece[end]);
            }
        }
        let polyline = Ruler::finer_than(0.0).points(&piece);
        stage.add("obstacle", key("polyline", polyline).and(&other_keys))?;
    }
    Ok(())
}

/// Taps and drains.
fn erase_fittings(stage: &mut Stage, places: &[Vec2], brush: f32) -> Result<()> {
    let is_swept =
        |distance: &dyn Fn(Vec2) -> f32| places.iter().any(|&place| distance(place) <= brush);
    loop {
        let tap = emitter_views(&stage.simulation)
            .position(|tap| is_swept(&|place| place.distance(tap.position.into())));
        let drain = drain_outlines(&stage.simulation)
            .into_iter()
            .position(|drain| is_swept(&|place| distance_to_region(place, drain)));
        match (tap, drain) {
            (Some(number), _) => stage.remove_fitting("emitter", number)?,
            (_, Some(number)) => stage.remove_fitting("drain", number)?,
            _ => return Ok(()),
        }
    }
}
