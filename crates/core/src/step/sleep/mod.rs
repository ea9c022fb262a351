//! Balls that have come to rest sleep.
//!
//! A sleeper takes part in its contacts as ever, but stays where it is while they all but balance. A batch that holds only
//! sleepers, and has only sleepers around it, would repeat its last substep exactly, so it is skipped.
//!
//! Grains sleep one by one. What links or a liquid join sleeps only as a whole, an *island*.

pub(super) mod hold;
pub(super) mod islands;
mod judge;
mod motion;

use super::plan::Planner;
use crate::base::parallel::Workers;
use crate::base::tree::{around, meet};
use crate::model::Model;
use crate::neighbours::Neighbours;
use crate::notes::Notes;

/// Has balls fall asleep, and islands wake. `add_touches` adds the rows of each ball at a solid link, and of an end of that.
/// Returns whether any island has done either.
pub(super) fn end_frame(
    model: &mut Model,
    notes: &mut Notes,
    neighbours: &mut Neighbours,
    planner: &Planner,
    add_touches: impl FnOnce(&Model, &mut Vec<[usize; 2]>),
    buffers: &mut islands::IslandBuffers,
    workers: Workers,
) -> bool {
    if !judge::is_allowed(model) {
        return false;
    }
    let is_busy =
        |&batch: &usize| neighbours.drifts[batch].is_disturbed || !planner.is_quiet(batch);
    let busy = (0..neighbours.lists.len()).filter(is_busy);
    let may_have_islands = !notes.imbalance_x.is_empty();
    let mut any_changed = may_have_islands && islands::wake_wetted(model, neighbours, busy);
    if any_changed {
        neighbours.read_edits(&model.edits);
    }
    judge::watch(model, neighbours, |batch| planner.is_still(batch), workers);
    if judge::ends_window(model) {
        any_changed |= islands::find_drowsy(model, notes, neighbours, add_touches, buffers);
        judge::put_to_sleep(model, notes, neighbours, workers);
    }
    any_changed
}

/// Wakes the solid links that something may have been taken from. No force on their own balls would tell them.
pub(super) fn wake_freed_links(model: &mut Model, notes: &Notes, woken: &mut Vec<usize>) {
    let balls = &model.balls;
    let Some(bounds) = model.edits.freed.filter(|_| !notes.imbalance_x.is_empty()) else {
        return;
    };
    let solid = model.links.iter().filter(|link| link.spec.solid);
    let ends = solid.map(|link| link.ends.map(|slot| balls.directory.row(slot)));
    let is_near = |rows: &[usize; 2]| {
        let margin = 2.0 * f64::from(balls.columns.radius[rows[0]]);
        let line = rows.map(|row| balls.columns.exact_position(row));
        balls.columns.is_asleep(rows[0]) && meet(bounds, around(line, margin))
    };
    woken.extend(ends.filter(is_near).map(|[row, _]| row));
    woken.drain(..).for_each(|row| model.wake(row));
}

/// Wakes the sleepers that a moving obstacle may come within a radius of in this frame. `woken` is working memory.
pub(super) fn wake_before_obstacles(
    model: &mut Model,
    neighbours: &Neighbours,
    woken: &mut Vec<usize>,
) {
    let columns = &model.balls.columns;
    let frame_rate = f64::from(model.settings.frame_rate);
    for segment in model.walls.moving_segments() {
        let obstacle = &model.walls.obstacles[segment.obstacle as usize];
        let speed = obstacle.speed_along(segment);
        let travel = speed.min(model.walls.top_speed.into()) / frame_rate;
        let is_asleep = |row| columns.is_asleep(row);
        neighbours.visit_near(model, segment, travel, false, is_asleep, |row| {
            woken.push(row)
        });
    }
    woken.drain(..).for_each(|row| model.wake(row));
}
