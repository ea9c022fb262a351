//! What every other layer builds on: ids, errors, limits, vectors and the parallel loop.

pub(crate) mod cache;
pub(crate) mod check;
pub(crate) mod columns;
mod crew;
pub(crate) mod error;
pub(crate) mod gather;
pub(crate) mod ids;
pub(crate) mod instructions;
pub mod limits;
pub(crate) mod mail;
pub(crate) mod order;
pub(crate) mod parallel;
pub(crate) mod phase;
pub(crate) mod pipeline;
pub(crate) mod rows;
pub(crate) mod split;
pub(crate) mod transpose;
pub(crate) mod tree;
pub(crate) mod wide;
