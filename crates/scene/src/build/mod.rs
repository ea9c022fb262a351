//! Builders. Each plans and checks all that it will add before it adds any of it.

mod assembly;
mod blob;
mod cloth;
mod fill;
mod polygon;
mod rope;
mod web;

pub(crate) use assembly::has_memory;
pub use assembly::{Assembly, check_room, limit_balls_and_links};
pub use blob::Blob;
pub use cloth::Cloth;
pub(crate) use fill::Ground;
pub use fill::{Fill, Lattice};
pub use polygon::Polygon;
pub use rope::{Rope, RopeEnd};
pub use web::Web;
