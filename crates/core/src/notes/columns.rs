//! The notes, and how they follow the rows.

use std::ops::Deref;

use glam::Vec2;

use crate::base::columns::table;
use crate::model::Model;
use crate::model::balls::{Balls, NONE};
use crate::model::edits::Edit;

table! {
    /// The notes on each ball.
    Notes
    vectors {}
    numbers {
        /// How many balls it has been touching lately.
        contact_count,
        /// Its overlaps at the end of the last frame, summed.
        overlap_sum,
        /// It can travel at least this far before it meets an obstacle, other than its `near_segment`.
        clearance,
    }
    optional {
        /// One more than the number of the fixed segment that it lies against, or zero.
        near_segment,
        /// A ball that links move has its mean velocity over the last substep in `velocity`. This much more is left over.
        surplus_x,
        surplus_y,
        /// How a ball that sleeps in an island would speed up without links and walls: on each axis, and at its surface.
        imbalance_x,
        imbalance_y,
        imbalance_turn,
        /// Where the sensors last saw it, and how far it can go from there before it crosses the outline of one.
        sensed_x,
        sensed_y,
        leeway,
        /// How crowded a drop is, as in `physics::liquid`. Its pressure is in units of the liquids' stiffness.
        squeeze,
        slack,
        pressure,
        lasting_squeeze,
        /// The share of the drops' pressures that lifts a solid ball, as in `physics::buoyancy`.
        lift,
    }
}

impl<C: Deref<Target = [f32]>> Notes<C> {
    #[inline]
    pub fn surplus(&self, row: usize) -> Vec2 {
        match self.surplus_x.get(row) {
            Some(&x) => Vec2::new(x, self.surplus_y[row]),
            None => Vec2::ZERO,
        }
    }

    #[inline]
    pub fn imbalance(&self, row: usize) -> Vec2 {
        match self.imbalance_x.get(row) {
            Some(&x) => Vec2::new(x, self.imbalance_y[row]),
            None => Vec2::ZERO,
        }
    }

    /// Whether the ball lies against a fixed segment.
    #[inline]
    pub fn is_against_segment(&self, row: usize) -> bool {
        self.near_segment.get(row).is_some_and(|&near| near > 0.0)
    }
}

impl Notes {
    /// Call it whenever rows have been added, trimmed or vacated.
    pub fn follow_rows(&mut self, balls: &mut Balls) {
        self.make_moves(balls);
        balls.moves.clear();
    }

    fn make_moves(&mut self, balls: &Balls) {
        if self.clearance.len() != balls.row_count() {
            self.resize(balls.row_count());
        }
        for &[from, to] in &balls.moves {
            if to != NONE {
                self.set(to as usize, self.get(from as usize));
            }
            self.set(from as usize, Notes::default());
        }
    }

    /// As a frame begins.
    pub fn follow_edits(&mut self, model: &mut Model) {
        self.follow_rows(&mut model.balls);
        self.forget_outdated(model);
    }

    /// A copy that has caught up.
    pub fn up_to_date(&self, model: &Model) -> Self {
        let mut copy = self.clone();
        copy.make_moves(&model.balls);
        copy.forget_outdated(model);
        copy
    }

    fn forget_outdated(&mut self, model: &Model) {
        let columns = &model.balls.columns;
        for column in [
            &mut self.squeeze,
            &mut self.slack,
            &mut self.pressure,
            &mut self.lasting_squeeze,
            &mut self.lift,
        ] {
            column.resize(columns.reach.len());
        }
        let unfiled = model.balls.unfiled();
        for row in unfiled.clone().filter(|&row| columns.is_newborn(row)) {
            self.overlap_sum[row] = 0.0;
            self.clearance[row] = 0.0;
        }
        // A drop may have become a solid ball, or the reverse.
        let are_all_edited = model.edits.has(Edit::Balls);
        let first = if are_all_edited { 0 } else { unfiled.start };
        for row in first..columns.reach.len() {
            if columns.is_drop(row) {
                self.lift[row] = 0.0;
            } else {
                self.squeeze[row] = 0.0;
                self.slack[row] = 0.0;
                self.pressure[row] = 0.0;
                self.lasting_squeeze[row] = 0.0;
            }
        }
    }
}
