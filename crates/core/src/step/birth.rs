//! A ball born overlapping starts as large as its room allows and grows, so the overlap launches nothing.

use super::links::LinkSolver;
use crate::base::parallel::Workers;
use crate::base::wide::LANES;
use crate::model::Model;
use crate::model::balls::{Columns, NO_CONTACTS, NONE};
use crate::neighbours::Neighbours;
use crate::neighbours::list::NeighbourList;

/// Frames in which a ball grows by its radius.
pub(crate) const GROWING_FRAMES: f32 = 60.0;

/// Grows each shrunken ball by `share` of its radius; faster, if it was born deep inside a larger ball.
#[inline(always)]
pub(crate) fn grow(rows: &mut Columns<&mut [f32]>, share: f32) -> bool {
    let mut growing = false;
    for (reach, &radius) in rows.contact_radius.iter_mut().zip(rows.radius.iter()) {
        let shrunken = (*reach < radius) & (*reach != NO_CONTACTS);
        let grown = *reach
            + share
                * if *reach < 0.0 {
                    radius - *reach
                } else {
                    radius
                };
        *reach = if shrunken {
            if grown < radius { grown } else { radius }
        } else {
            *reach
        };
        growing |= shrunken;
    }
    growing
}

/// Visits the newborn balls that overlap others, each with a radius that would clear one of them.
fn visit_cramped(
    list: &NeighbourList,
    rows: &Columns<&[f32]>,
    is_newborn: impl Fn(usize) -> bool,
    mut visit: impl FnMut(usize, f32),
) {
    for (first_own, passes) in list.blocks() {
        let first_row = list.row(first_own);
        if !(first_row..first_row + LANES).any(&is_newborn) {
            continue;
        }
        let pairs = passes
            .flat_map(|pass| list.entries_in(first_own, pass))
            .map(|entry| list.rows_of(entry));
        for [own, other] in pairs.filter(|&[own, _]| is_newborn(own)) {
            let distance = rows.between(own, other).length();
            let room = if is_newborn(other) {
                distance * (rows.radius[own] / (rows.radius[own] + rows.radius[other]))
            } else {
                distance - rows.contact_radius[other]
            };
            if room < rows.contact_radius[own] {
                visit(own, room);
            }
        }
    }
}

/// Moves the free newborn out of obstacles, and into the container.
pub(super) fn move_out_of_walls(model: &mut Model) {
    let Model {
        balls,
        walls,
        groups,
        ..
    } = model;
    walls.locate_interiors();
    for row in balls.first_newborn..balls.row_count() {
        if balls.slots[row] == NONE || balls.is_pinned(row) {
            continue;
        }
        let position = balls.columns.exact_position(row);
        let radius = balls.columns.radius[row].into();
        let group = balls.details(row).group;
        let outside = walls.way_out(position, radius, |obstacle| {
            groups.touch(group, obstacle.group)
        });
        let free = walls.contained(outside.unwrap_or(position), radius);
        if free != position {
            balls.columns.place(row, free.as_vec2());
        }
    }
}

/// Shrinks the newborn that overlap something, just after a sort. Returns whether there were any.
pub(super) fn make_room(
    model: &mut Model,
    neighbours: &Neighbours,
    links: &LinkSolver,
    workers: Workers,
) -> bool {
    let source = neighbours.rows_before_sort();
    let first_newborn = model.balls.first_newborn as u32;
    let is_newborn = |row: usize| source[row] >= first_newborn;
    let mut cramped: Vec<Vec<(usize, f32)>> = vec![Vec::new(); neighbours.lists.len()];
    workers.each(&mut cramped, |index, cramped| {
        let columns = model.balls.columns.view();
        visit_cramped(
            &neighbours.lists[index],
            &columns,
            is_newborn,
            |row, room| cramped.push((row, room)),
        );
    });
    let mut any = false;
    let mut shrink = |model: &mut Model, (row, room): (usize, f32)| {
        let contact_radius = &mut model.balls.columns.contact_radius[row];
        *contact_radius = contact_radius.min(room);
        any = true;
    };
    for ball in cramped.into_iter().flatten() {
        shrink(model, ball);
    }
    for ball in links.cramped_at_birth(model, neighbours, is_newborn) {
        shrink(model, ball);
    }
    any
}
