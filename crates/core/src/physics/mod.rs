//! The rules, one to a file, as functions of plain values. When and where they run is up to `step`.

pub(crate) mod body;
pub(crate) mod buoyancy;
pub(crate) mod contact;
pub(crate) mod dent;
pub(crate) mod field;
pub(crate) mod friction;
pub(crate) mod link;
pub(crate) mod liquid;
pub(crate) mod recovery;
pub(crate) mod ring;
pub(crate) mod solid_link;
pub(crate) mod spin;
pub(crate) mod strike;
pub(crate) mod wall;

/// A length of this many radii is only rounding. It is about the precision of an `f32`.
pub(crate) const ROUNDING: f64 = 1e-7;
