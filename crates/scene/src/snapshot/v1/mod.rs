//! What version 1 of the format stores. These types are frozen: their names and shapes are the format.
//!
//! They mirror the live types on purpose, so that those are free to change.

pub(super) mod records;
pub(super) mod script;
pub(super) mod world;
