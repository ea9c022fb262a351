//! The frames of a film, or a single picture.

use jostle_core::Result;
use jostle_core::internal::{invalid, over_limit};
use jostle_scene::Simulation;
use jostle_scene::internal::look;

use crate::{Camera, Picture, Renderer, extent};

/// The most pixels on a side of a picture that is read or written.
pub const LARGEST_SIDE: usize = 16_384;

/// Draws frames. It keeps its view from one to the next, so that a film of an open world holds still.
#[derive(Default)]
pub struct Painter {
    renderer: Renderer,
    first_view: Option<[[f32; 2]; 2]>,
    pixels: Vec<u32>,
}

/// Makes room for a picture, or refuses it where an allocation would abort.
pub fn reserve<T>(buffer: &mut Vec<T>, length: usize) -> Result<()> {
    buffer
        .try_reserve_exact(length.saturating_sub(buffer.len()))
        .map_err(|_| {
            invalid(
                "size",
                "is over this process's memory limit; draw a smaller picture",
            )
        })
}

impl Painter {
    /// Draws the present frame at this width and height.
    pub fn draw(
        &mut self,
        simulation: &Simulation,
        size @ [width, height]: [usize; 2],
    ) -> Result<()> {
        for (key, side) in [("width", width), ("height", height)] {
            if side == 0 {
                return Err(invalid(key, "needs at least 1 pixel"));
            } else if side > LARGEST_SIDE {
                let remedy = "draw a smaller picture";
                return Err(over_limit("pixels on a side", side, LARGEST_SIDE, remedy));
            }
        }
        reserve(&mut self.pixels, width * height)?;
        self.pixels.resize(width * height, 0);
        let world = simulation.world();
        let is_chosen =
            look(simulation).camera.is_some() || world.container().is_some() || world.frame() == 0;
        let view = self.first_view.filter(|_| !is_chosen);
        let view = *self
            .first_view
            .insert(view.unwrap_or_else(|| extent(simulation)));
        let camera = Camera::fit(view, size);
        self.renderer
            .draw(&Picture::of(simulation, &camera), &mut self.pixels);
        Ok(())
    }

    /// What was drawn last, row by row from the top.
    pub fn pixels(&self) -> &[u32] {
        &self.pixels
    }

    /// The same as red, green and blue. A fourth channel is opacity.
    pub fn bytes<const CHANNELS: usize>(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        reserve(&mut bytes, CHANNELS * self.pixels.len())?;
        for pixel in &self.pixels {
            bytes.extend_from_slice(&(pixel << 8 | 0xff).to_be_bytes()[..CHANNELS]);
        }
        Ok(bytes)
    }
}
