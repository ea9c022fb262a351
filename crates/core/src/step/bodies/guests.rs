//! The *guests*: balls that the bodies' constraints move for one substep, from the velocity that all else has given them.

use std::f32::consts::{FRAC_1_SQRT_2, TAU};

use glam::{Vec2, Vec3};

use super::movers::{Movers, Weights};
use crate::base::rows::RowSet;
use crate::model::Model;
use crate::model::balls::NONE;
use crate::model::traits::DISC;
use crate::notes::Notes;

#[derive(Clone, Copy, Debug)]
pub(super) struct Guest {
    pub row: usize,
    pub slot: u32,
    pub mover: u32,
    arriving: Vec3,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Guests {
    pub list: Vec<Guest>,
    /// The mover of each row's ball, while that is a guest.
    by_row: Vec<u32>,
    /// The rows whose balls have been moved otherwise than they would have.
    pub moved: RowSet,
    /// Whether any of those has been turned, too.
    pub any_turned: bool,
}

impl Guests {
    /// Returns the mover of the ball in a row.
    #[inline]
    pub fn admit(&mut self, model: &Model, movers: &mut Movers, row: usize) -> u32 {
        if self.by_row.len() <= row {
            self.by_row.resize(model.balls.row_count(), NONE);
        }
        if self.by_row[row] == NONE {
            let columns = &model.balls.columns;
            let mut weights = Weights {
                linear: columns.inverse_mass[row],
                ..Weights::default()
            };
            let mut arriving = columns.velocity(row).extend(0.0);
            if columns.turns(row) {
                let gyration = columns.radius[row] * FRAC_1_SQRT_2;
                weights.turning = columns.turn_weight[row] / DISC;
                weights.per_gyration = 1.0 / gyration;
                arriving.z = columns.spin[row] * gyration;
            }
            let mover = movers.push(arriving, weights);
            self.by_row[row] = mover;
            self.list.push(Guest {
                row,
                slot: model.balls.slots[row],
                mover,
                arriving,
            });
        }
        self.by_row[row]
    }

    /// The same, but for a mark that of its body. With it comes the arm from that mover's centre to the ball.
    #[inline(always)]
    pub fn carrier(&mut self, model: &Model, movers: &mut Movers, row: usize) -> (u32, Vec2) {
        let slot = model.balls.slots[row];
        match model
            .bodies
            .of_slot(slot)
            .and_then(|index| Some((index, model.bodies.mark(slot)?)))
        {
            Some((index, (body, mark))) => (movers.of_body[index], body.turn.rotate(mark.arm)),
            None => (self.admit(model, movers, row), Vec2::ZERO),
        }
    }

    /// Gives the balls what the constraints have changed in a substep of `dt`, and visits each that has been moved.
    pub fn dismiss(
        &mut self,
        model: &mut Model,
        notes: &mut Notes,
        movers: &mut Movers,
        dt: f32,
        mut moved: impl FnMut(&Model, &Guest),
    ) {
        for guest in self.list.drain(..) {
            let Guest {
                row,
                mover,
                arriving,
                ..
            } = guest;
            self.by_row[row] = NONE;
            let (velocity, shift) = (movers.velocity(mover), movers.travel(mover) - arriving * dt);
            if velocity == arriving && shift == Vec3::ZERO {
                continue;
            }
            let columns = &mut model.balls.columns;
            columns.set_velocity(row, velocity.truncate());
            columns.offset[0][row] += shift.x;
            columns.offset[1][row] += shift.y;
            notes.clearance[row] -= Vec2::abs(shift.truncate()).element_sum();
            if velocity.z != arriving.z || shift.z != 0.0 {
                let per_gyration = movers.weights[mover as usize].per_gyration;
                columns.spin[row] = velocity.z * per_gyration;
                columns.angle[row] =
                    libm::remainderf(columns.angle[row] + shift.z * per_gyration, TAU);
                self.any_turned = true;
            }
            self.moved.insert(row);
            moved(model, &guest);
        }
        movers.dismiss_balls();
    }
}
