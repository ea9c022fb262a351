//! Bodies that are born where they cannot be.
//!
//! Most overlaps are simply undone by their contacts. But a body that is born across something with several parts may be
//! pushed one way by one and back by the next. It then passes through all of them, one way, until it is clear.

use std::collections::BTreeMap;

use glam::Vec2;

use super::firmness::MOST_GIVE;
use super::pairs::Pairs;
use super::touch::{Crossing, Party, PartyKind};
use crate::base::ids::BodyId;
use crate::model::Model;
use crate::model::bodies::PlacedBody;
use crate::model::bodies::figure::Face;
use crate::model::walls::PlacedObstacle;
use crate::physics::body::manifold::Manifold;

/// No load that the steps allow makes a deeper overlap, as a share of the lesser thickness.
const DEEP: f32 = 1.25 * MOST_GIVE[0];
/// Two pushes work against each other if the cosine between them is less. It is just under zero, so that rounding cannot make
/// a right angle count.
const OPPOSED: f32 = -0.1;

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

/// The way out for a body, if its contacts with one other thing push it both ways.
fn way_out(model: &Model, body: &PlacedBody, other: Party, manifolds: &[Manifold]) -> Option<Vec2> {
    let is_opposed = |own: &Manifold| {
        manifolds
            .iter()
            .any(|it| it.normal.dot(own.normal) < OPPOSED)
    };
    let away = match other.kind {
        _ if !manifolds.iter().any(is_opposed) => return None,
        PartyKind::Body => (body.position
            - model.bodies.list[model.bodies.index(BodyId(other.id)).ok()?].position)
            .as_vec2(),
        PartyKind::Obstacle => -manifolds
            .iter()
            .map(|it| it.points[0] + it.points[1])
            .sum::<Vec2>(),
        _ => return None,
    };
    Some(away.normalize_or(Vec2::Y))
}

/// As a frame begins: notes which bodies are deep in something since their birth, and which of those are caught.
/// Returns whether any is newly caught.
pub(super) fn find_crossings(
    model: &Model,
    pairs: &Pairs,
    crossings: &mut Vec<Crossing>,
    newborn: &[BodyId],
) -> bool {
    if crossings.is_empty() && newborn.is_empty() {
        return false;
    }
    let before = std::mem::take(crossings);
    let is_new = |id: u64| newborn.binary_search(&BodyId(id)).is_ok();
    let mut any_caught = false;
    for (index, body) in model.bodies.list.iter().enumerate() {
        let mut overlaps: BTreeMap<Party, (bool, Vec<Manifold>)> = BTreeMap::new();
        for pair in pairs
            .pieces
            .of_body(index)
            .flat_map(|piece| pairs.of_piece(piece))
        {
            if let Some(manifold) = pair.manifold.filter(|manifold| manifold.gap() < 0.0) {
                let (is_deep, manifolds) = overlaps
                    .entry(pair.opponent.party(model, &pairs.pieces).whole())
                    .or_default();
                *is_deep |= manifold.gap() < -DEEP * pair.thickness;
                manifolds.push(manifold);
            }
        }
        for (other, (_, manifolds)) in overlaps.into_iter().filter(|(_, (is_deep, _))| *is_deep) {
            let key = (body.id, other);
            let known = before
                .binary_search_by_key(&key, |&(key, _)| key)
                .ok()
                .map(|at| before[at].1);
            let is_born = is_new(body.id.0) || (other.kind == PartyKind::Body && is_new(other.id));
            if let Some(way) = known.or(is_born.then_some(Vec2::ZERO)) {
                let new_way = way_out(model, body, other, &manifolds).filter(|_| way == Vec2::ZERO);
                any_caught |= new_way.is_some();
                crossings.push((key, new_way.unwrap_or(way)));
            }
        }
    }
    any_caught
}
