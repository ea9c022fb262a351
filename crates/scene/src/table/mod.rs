//! Balls as CSV.

mod dialect;
pub(crate) mod read;
pub(crate) mod write;
