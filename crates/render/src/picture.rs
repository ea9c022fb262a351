use jostle_core::{Container, World};
use jostle_scene::internal::Look;

use crate::camera::Camera;

/// What to draw.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Picture<'a> {
    pub world: &'a World,
    pub drains: &'a [Container],
    pub look: &'a Look,
    pub camera: &'a Camera,
    /// Whether to show the grid's cells in their batch colours.
    pub show_cells: bool,
}
