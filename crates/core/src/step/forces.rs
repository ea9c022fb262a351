//! What was asked of single balls for this frame: pushes, torques, and moves of pins.

use glam::Vec2;

use crate::base::limits::MAGNITUDE;
use crate::model::Model;

pub(super) fn apply_pushes(model: &mut Model, dt: f32) {
    for (&id, &force) in &model.forces.pushes {
        let Ok(row) = model.balls.row(id) else {
            continue;
        };
        let columns = &mut model.balls.columns;
        let change = force * (columns.inverse_mass[row] * dt);
        columns.set_velocity(row, columns.velocity(row) + change);
        model.edits.record_row(row);
    }
}

pub(super) fn apply_torques(model: &mut Model, dt: f32) {
    let Model {
        balls,
        forces,
        edits,
        ..
    } = model;
    let torques = forces
        .torques
        .iter()
        .map(|(&id, &torque)| (id, MAGNITUDE.copysign(torque), torque.abs()));
    let motors = forces
        .motors
        .iter()
        .map(|(&id, motor)| (id, motor.spin, motor.torque));
    for (id, wanted, torque) in torques.chain(motors) {
        let Ok(row) = balls.row(id) else {
            continue;
        };
        let columns = &mut balls.columns;
        let most =
            (torque / columns.radius[row]) * columns.turn_weight[row] * (dt / columns.radius[row]);
        let change = (wanted - columns.spin[row]).min(most).max(-most);
        if change != 0.0 {
            columns.spin[row] += change;
            if columns.is_asleep(row) {
                columns.wake(row);
            }
            edits.record_row(row);
        }
    }
}

/// Gives each moving pin the velocity that takes it to its target in one frame.
pub(super) fn aim_pins(model: &mut Model) {
    for (&id, &target) in &model.forces.pin_targets {
        let Ok(row) = model.balls.row(id) else {
            continue;
        };
        let columns = &mut model.balls.columns;
        let velocity = (target - columns.position(row)) * model.settings.frame_rate;
        columns.set_velocity(row, velocity);
        model.edits.record_row(row);
    }
}

/// Ends the pushes, and stops the pins exactly on their targets.
pub(super) fn end_frame(model: &mut Model) {
    model.forces.pushes.clear();
    model.forces.torques.clear();
    model.forces.carried.clear();
    model.balls.columns.push_x.resize(0);
    model.balls.columns.push_y.resize(0);
    while let Some((id, target)) = model.forces.pin_targets.pop_first() {
        let Ok(row) = model.balls.row(id) else {
            continue;
        };
        let columns = &mut model.balls.columns;
        [columns.offset[0][row], columns.offset[1][row]] = (target - columns.anchor(row)).into();
        model.forces.carried.insert(id, columns.velocity(row));
        columns.set_velocity(row, Vec2::ZERO);
        model.wake(row);
    }
}
