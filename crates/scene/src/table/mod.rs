//! Balls as CSV.

mod dialect;
pub(crate) mod read;
mod units;
pub(crate) mod write;
