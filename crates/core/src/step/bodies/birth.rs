//! Bodies that are born where they cannot be.
//!
//! Most overlaps are simply undone by their contacts. But a body that is born across something with several parts may be
//! pushed one way by one and back by the next. It then passes through all of them, one way, until it is clear.

use glam::Vec2;

use super::look::SLOP;
use super::touch::{BodyMemory, BodyTouch, PartyKind};
use crate::base::ids::BodyId;
use crate::model::Model;
use crate::model::bodies::PlacedBody;
use crate::model::bodies::figure::Face;
use crate::model::walls::PlacedObstacle;

fn is_newborn(model: &Model, body: &PlacedBody) -> bool {
    let columns = &model.balls.columns;
    body.marks
        .iter()
        .any(|mark| columns.is_newborn(model.balls.directory.row(mark.slot)))
}

/// Lists the newborn bodies, and moves out those whose middle is in an obstacle or outside the container.
pub(super) fn move_out_of_walls(model: &mut Model, newborn: &mut Vec<BodyId>) {
    model.walls.locate_interiors();
    for index in 0..model.bodies.list.len() {
        let body = &model.bodies.list[index];
        if !is_newborn(model, body) {
            continue;
        }
        newborn.push(body.id);
        // Its centre of mass need not be in it.
        let mean = |piece: &Vec<Face>| {
            piece.iter().map(|face| face.start).sum::<Vec2>() / piece.len() as f32
        };
        let middle = body.place(body.figure.pieces.first().map_or(body.marks[0].arm, mean));
        let stops = |obstacle: &PlacedObstacle| model.groups.touch(body.group, obstacle.group);
        let is_pinned = body
            .marks
            .iter()
            .any(|mark| model.balls.is_pinned(model.balls.directory.row(mark.slot)));
        if !is_pinned && model.walls.free_place(middle, 0.0, stops) != middle {
            let place = model
                .walls
                .free_place(middle, body.figure.thickness.into(), stops);
            model.bodies.list[index].position += place - middle;
            model.spread_pose(index);
        }
    }
}

/// Once the first frame of these bodies has ended: notes which are caught across something, and which have got clear.
pub(super) fn find_crossings(model: &Model, memory: &mut BodyMemory, newborn: &[BodyId]) {
    let mut crossings = std::mem::take(&mut memory.crossings);
    crossings.retain(|&((body, other), _)| {
        memory
            .of_body(body)
            .iter()
            .any(|touch| touch.other.whole() == other)
    });
    let is_new = |id: u64| newborn.binary_search(&BodyId(id)).is_ok();
    let all = memory
        .bodies
        .chunk_by(|a, b| a.body == b.body)
        .take_while(|_| !newborn.is_empty());
    for touches in all {
        let Ok(body) = model
            .bodies
            .index(touches[0].body)
            .map(|index| &model.bodies.list[index])
        else {
            continue;
        };
        let is_deep = |touch: &&BodyTouch| {
            touch.gaps[0].min(touch.gaps[1]) < -2.0 * SLOP * body.figure.thickness
        };
        for touch in touches.iter().filter(is_deep) {
            let (key, is_body) = (
                (body.id, touch.other.whole()),
                touch.other.kind == PartyKind::Body,
            );
            let with_it = touches
                .iter()
                .filter(is_deep)
                .filter(|it| it.other.whole() == key.1);
            let is_caught = with_it.clone().any(|it| it.normal.dot(touch.normal) < -0.5);
            let is_born = is_new(body.id.0) || (is_body && is_new(touch.other.id));
            let may_pass = touch.other.kind != PartyKind::Container && is_born;
            if let Err(at) = crossings.binary_search_by_key(&key, |&(key, _)| key)
                && is_caught
                && may_pass
            {
                let other = model
                    .bodies
                    .index(BodyId(touch.other.id))
                    .ok()
                    .filter(|_| is_body);
                let away = match other {
                    Some(other) => (body.position - model.bodies.list[other].position).as_vec2(),
                    None => -with_it.map(|it| it.arms[0] + it.arms[1]).sum::<Vec2>(),
                };
                crossings.insert(at, (key, away.normalize_or(Vec2::Y)));
            }
        }
    }
    memory.crossings = crossings;
}
