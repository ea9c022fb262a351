//! A ball born overlapping starts as large as its room allows and grows, so the overlap launches nothing.

use std::ops::Range;

use glam::DVec2;

use super::links::LinkSolver;
use crate::base::order::Order;
use crate::base::parallel::Workers;
use crate::base::tree::around;
use crate::model::Model;
use crate::model::balls::Columns;
use crate::model::links::LinkKind;
use crate::model::walls::PlacedObstacle;
use crate::neighbours::Neighbours;
use crate::notes::Notes;
use crate::physics::liquid::STARTLED;

/// Adds each newborn ball of these pairs that overlaps the other, with a radius that would clear it.
fn find_cramped(
    pairs: impl Iterator<Item = [usize; 2]>,
    rows: &Columns<&[f32]>,
    cramped: &mut Vec<(usize, f32)>,
) {
    for [own, other] in pairs
        .flat_map(|[a, b]| [[a, b], [b, a]])
        .filter(|&[own, _]| rows.is_newborn(own))
    {
        let distance = rows.between(own, other).length();
        let room = if rows.is_newborn(other) {
            distance * (rows.radius[own] / (rows.radius[own] + rows.radius[other]))
        } else {
            distance - rows.contact_radius[other]
        };
        if room < rows.contact_radius[own] {
            cramped.push((own, room));
        }
    }
}

/// Moves the free newborn among these rows out of obstacles, and into the container. Their links take the change as creep.
pub(super) fn move_out_of_walls(model: &mut Model, rows: Range<usize>) {
    model.walls.locate_interiors();
    let Model {
        balls,
        walls,
        groups,
        ..
    } = &*model;
    let is_loose =
        |row: usize| !balls.is_pinned(row) && model.bodies.of_slot(balls.slots[row]).is_none();
    let free = rows.filter(|&row| balls.columns.is_newborn(row) && is_loose(row));
    let moves: Vec<(usize, DVec2)> = free
        .filter_map(|row| {
            let position = balls.columns.exact_position(row);
            let stops = |obstacle: &PlacedObstacle| groups.touch(model.group(row), obstacle.group);
            let place = walls.free_place(position, balls.columns.radius[row].into(), stops);
            (place != position).then_some((row, place))
        })
        .collect();

    let links = moves
        .iter()
        .flat_map(|&(row, _)| model.links.of(balls.slots[row]));
    let mut spans: Vec<(usize, f32)> = links
        .map(|(link, _)| (link, span_of(model, link)))
        .collect();
    spans.order_by_key(|&(link, _)| link);
    spans.dedup_by_key(|&mut (link, _)| link);
    for (row, place) in moves {
        model.balls.columns.place(row, place.as_vec2());
    }
    for (index, before) in spans {
        let span = span_of(model, index);
        let link = &mut model.links.records[index];
        // The other end may have overflowed.
        if !(span - before).is_finite() {
            continue;
        }
        link.creep += span - before;
        if link.spec.kind == LinkKind::String {
            link.creep = link.creep.min(span - link.length).max(0.0);
        }
        model.edits.record_link(index);
    }
}

/// How far apart a link's balls are.
fn span_of(model: &Model, link: usize) -> f32 {
    let [a, b] = model.links.records[link]
        .ends
        .map(|slot| model.balls.position_of_slot(slot));
    a.distance(b) as f32
}

/// Shrinks the newborn that overlap something, once their pairs have been found. Unless a sort `has_filed` them, those are all in the patch.
pub(super) fn make_room(
    model: &mut Model,
    notes: &mut Notes,
    neighbours: &mut Neighbours,
    links: &mut LinkSolver,
    workers: Workers,
    has_filed: bool,
) {
    let columns = model.balls.columns.view();
    let mut cramped = links.cramped_at_birth(model, neighbours, workers);
    let patch = &neighbours.patch;
    find_cramped(patch.pairs(), &columns, &mut cramped);
    if has_filed {
        let mut parts = vec![Vec::new(); neighbours.lists.len()];
        workers.each(&mut parts[..], |index, part| {
            find_cramped(neighbours.lists[index].pairs(), &columns, part)
        });
        cramped.extend(parts.into_iter().flatten());
    }
    let balls = &mut model.balls;
    for (row, room) in cramped {
        balls.columns.contact_radius[row] = balls.columns.contact_radius[row].min(room);
        neighbours.disturb(row);
    }
    let first = if has_filed { 0 } else { balls.sorted_rows };
    if !notes.slack.is_empty() {
        startle_drops(&balls.columns, &mut notes.slack, neighbours, first);
    }
    for row in first..balls.row_count() {
        if balls.columns.is_newborn(row) {
            balls.columns.set_flags(row, 0);
        }
    }
    balls.any_newborn = false;
}

/// Has the drops around each newborn ball, from this row on, keep their squeeze in spite of it.
fn startle_drops(columns: &Columns, slack: &mut [f32], neighbours: &Neighbours, first: usize) {
    let newborn: Vec<usize> = (first..columns.len())
        .filter(|&row| columns.is_newborn(row) && columns.collides(row))
        .collect();
    if 2 * newborn.len() > columns.len() {
        for row in (0..columns.len()).filter(|&row| columns.is_drop(row)) {
            slack[row] = STARTLED;
        }
        return;
    }
    for row in newborn {
        let bounds = around([columns.exact_position(row); 2], columns.reach[row].into());
        neighbours.visit(bounds, |others| {
            for other in others {
                let reach = columns.reach[row] + columns.reach[other];
                if columns.is_drop(other) && columns.between(row, other).length() < reach {
                    slack[other] = STARTLED;
                }
            }
        });
    }
}
