use jostle_core::{Container, World};
use jostle_scene::Simulation;
use jostle_scene::internal::{Look, drain_outlines, look};

use crate::camera::Camera;

/// What to draw.
#[derive(Clone)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Picture<'a> {
    pub world: &'a World,
    pub drains: Vec<Container>,
    pub look: Look,
    pub camera: &'a Camera,
    /// Whether to show the grid's cells in their batch colours.
    pub show_cells: bool,
}

impl<'a> Picture<'a> {
    /// A simulation as its scene asks to be shown.
    pub fn of(simulation: &'a Simulation, camera: &'a Camera) -> Self {
        Self {
            world: simulation.world(),
            drains: drain_outlines(simulation),
            look: look(simulation),
            camera,
            show_cells: false,
        }
    }
}
