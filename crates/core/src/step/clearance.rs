//! Makes the balls forget what they knew of obstacles that have been edited.

use crate::model::Model;
use crate::model::edits::Edit;
use crate::notes::Notes;
use crate::physics::liquid::STARTLED;

pub(super) fn follow_edits(model: &Model, notes: &mut Notes) {
    let columns = &model.balls.columns;
    if !model.walls.obstacles.is_empty() {
        notes.near_segment.resize(columns.radius.len());
    }
    if model.edits.has(Edit::Segments) {
        for (segment, clearance) in notes
            .near_segment
            .iter_mut()
            .zip(notes.clearance.iter_mut())
        {
            *clearance = if std::mem::take(segment) > 0.0 {
                0.0
            } else {
                *clearance
            };
        }
    }
    if let Some(bounds) = model.edits.placed {
        let [low, high] = bounds.map(|corner| corner.as_vec2());

        for row in 0..columns.len() {
            let position = columns.position(row);
            let rounding = 4.0 * f32::EPSILON * position.abs().max_element();
            let distance = (low - position).max(position - high).max_element();
            notes.clearance[row] =
                notes.clearance[row].min(0.99 * distance - columns.radius[row] - rounding);
            if columns.is_drop(row) && distance < columns.reach[row] {
                notes.slack[row] = STARTLED;
            }
        }
    }
}
