//! What the solver notes of each ball, from one substep to the next. The notes are in the order of the balls' rows.
//!
//! Most edits leave them alone. They catch up as a frame begins, so between frames they may lack some rows, and say nothing
//! true of a newborn ball.

mod columns;
mod noted;

pub(crate) use columns::Notes;
pub(crate) use noted::{COLUMN_COUNT, Noted};
