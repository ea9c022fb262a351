//! The solver's geometry, for those who build a world or point at it.

use glam::Vec2;

use super::World;
use super::inspect::groups_touch;
use crate::base::ids::GroupId;
use crate::base::tree::around;
use crate::model::bodies::PlacedBody;
use crate::model::walls::segment::{Segment, segments_meet};

fn line(ends: [Vec2; 2]) -> Segment {
    Segment::line(ends.map(|end| end.as_dvec2()))
}

/// The point of a segment that is nearest to another.
pub fn nearest_on_segment(point: Vec2, ends: [Vec2; 2]) -> Vec2 {
    line(ends).nearest(point.as_dvec2()).as_vec2()
}

/// How far that is.
pub fn distance_to_segment(point: Vec2, ends: [Vec2; 2]) -> f32 {
    line(ends).distance(point.as_dvec2()) as f32
}

/// The shortest distance between two segments.
pub fn distance_between_segments(first: [Vec2; 2], second: [Vec2; 2]) -> f32 {
    if segments_meet(line(first).ends, line(second).ends) {
        return 0.0;
    }
    let from_first = first.map(|end| distance_to_segment(end, second));
    let from_second = second.map(|end| distance_to_segment(end, first));
    from_first
        .into_iter()
        .chain(from_second)
        .fold(f32::MAX, f32::min)
}

/// Whether a point is inside the shape with these sides.
pub fn encloses(sides: impl Iterator<Item = [Vec2; 2]>, point: Vec2) -> bool {
    let crossed = sides.filter(|&side| line(side).crosses_ray(point.as_dvec2(), 0));
    crossed.count() % 2 == 1
}

/// Whether no obstacle or body that stops the group lies across a way. The obstacles must have been indexed.
pub fn is_way_clear(world: &World, way: [Vec2; 2], group: GroupId) -> bool {
    let (way, walls) = (line(way), &world.model.walls);
    let stops = |own: u8| groups_touch(world, group, GroupId(own.into()));
    let mut is_clear = true;
    walls.visit(around(way.ends, 0.0), |_, segment| {
        let is_met =
            segments_meet(segment.ends, way.ends) || way.distance(segment.ends[0]) < segment.radius;
        is_clear &= !is_met || !stops(walls.obstacles[segment.obstacle as usize].group);
    });
    let is_across = |body: &PlacedBody| {
        let mut sides = body
            .figure
            .faces
            .iter()
            .map(|face| [face.start, face.end()].map(|end| body.place(end)));
        way.distance(body.position) <= body.figure.reach.into()
            && stops(body.group)
            && sides.any(|side| segments_meet(side, way.ends))
    };
    is_clear && !world.model.bodies.iter().any(is_across)
}
