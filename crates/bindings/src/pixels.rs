//! A frame as pixels.

use jostle_core::Result;
use jostle_core::internal::{invalid, over_limit};
use jostle_render::{Camera, Picture, Renderer, extent};
use jostle_scene::Simulation;
use jostle_scene::internal::look;

/// The most pixels on a side.
const LARGEST_SIDE: usize = 8192;

/// Draws frames. It keeps its view from one to the next, so that a film of an open world holds still.
#[derive(Default)]
pub struct Painter {
    renderer: Renderer,
    first_view: Option<[[f32; 2]; 2]>,
    pixels: Vec<u32>,
}

impl Painter {
    /// Red, green, blue and opacity for each pixel, row by row from the top.
    pub fn draw(
        &mut self,
        simulation: &Simulation,
        size @ [width, height]: [usize; 2],
    ) -> Result<Vec<u8>> {
        for (key, side) in [("width", width), ("height", height)] {
            if side == 0 {
                return Err(invalid(key, "needs at least 1 pixel"));
            } else if side > LARGEST_SIDE {
                return Err(over_limit(
                    "pixels on a side",
                    side,
                    LARGEST_SIDE,
                    "draw a smaller picture",
                ));
            }
        }
        let world = simulation.world();
        let is_chosen =
            look(simulation).camera.is_some() || world.container().is_some() || world.frame() == 0;
        let view = self
            .first_view
            .filter(|_| !is_chosen)
            .unwrap_or_else(|| extent(simulation));
        self.first_view = Some(view);
        let camera = &Camera::fit(view, size);
        self.pixels.resize(width * height, 0);
        self.renderer
            .draw(&Picture::of(simulation, camera), &mut self.pixels);
        Ok(self
            .pixels
            .iter()
            .flat_map(|pixel| (pixel << 8 | 0xff).to_be_bytes())
            .collect())
    }
}
