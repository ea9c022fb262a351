use std::convert::Infallible;

use embedded_graphics::mono_font::{MonoTextStyle, iso_8859_1::FONT_8X13};
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::{
    DrawTarget, Drawable, OriginDimensions, Pixel, Point, RgbColor, Size,
};
use embedded_graphics::text::{Baseline, Text};
use glam::DVec2;

use crate::canvas::{Canvas, Color, pack};

/// In pixels.
pub(crate) const LETTER_WIDTH: f64 = 8.0;
/// In pixels.
pub(crate) const LINE_HEIGHT: f64 = 16.0;

struct Target<'a, 'b>(&'a mut Canvas<'b>);

impl OriginDimensions for Target<'_, '_> {
    fn size(&self) -> Size {
        Size::new(self.0.width as u32, self.0.rows.end as u32)
    }
}

impl DrawTarget for Target<'_, '_> {
    type Color = Rgb888;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb888>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        let Canvas {
            pixels: band,
            width,
            rows,
        } = &mut *self.0;
        for Pixel(at, color) in pixels {
            let x = at.x as usize;
            let y = at.y as usize;
            if x < *width && rows.contains(&y) {
                band[(y - rows.start) * *width + x] = pack([color.r(), color.g(), color.b()]);
            }
        }
        Ok(())
    }
}

impl Canvas<'_> {
    /// One line, from its top left corner.
    pub fn text(&mut self, at: DVec2, text: &str, [red, green, blue]: Color) {
        let style = MonoTextStyle::new(&FONT_8X13, Rgb888::new(red, green, blue));
        let Ok(_) = Text::with_baseline(
            text,
            Point::new(at.x as i32, at.y as i32),
            style,
            Baseline::Top,
        )
        .draw(&mut Target(self));
    }
}
