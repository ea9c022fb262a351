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

    /// Lines on a dark panel. `align` runs from 0 to 1 on each axis, and says where in the picture it goes.
    pub fn panel(&mut self, align: DVec2, lines: &[impl AsRef<str>], color: Color) {
        const PADDING: f64 = 6.0;
        let room = self.size() - 4.0 * PADDING;
        let longest = (room.x / LETTER_WIDTH).max(8.0) as usize;
        let letters = lines.iter().map(|line| {
            line.as_ref()
                .chars()
                .take(4 * longest)
                .collect::<Vec<char>>()
        });
        let wrap = |letters: Vec<char>| match letters.is_empty() {
            true => vec![String::new()],
            false => letters.chunks(longest).map(String::from_iter).collect(),
        };
        let lines: Vec<String> = letters.flat_map(wrap).collect();
        let widest = lines
            .iter()
            .map(|line| line.chars().count())
            .max()
            .unwrap_or(0);
        let size = DVec2::new(
            widest as f64 * LETTER_WIDTH,
            lines.len() as f64 * LINE_HEIGHT,
        );
        let corner = ((room - size).max(DVec2::ZERO) * align + 2.0 * PADDING).round();
        self.rectangle(
            corner - PADDING,
            corner + size + PADDING,
            [0x08, 0x0a, 0x0e],
            0.8,
        );
        for (index, line) in lines.iter().enumerate() {
            self.text(
                corner + DVec2::new(0.0, 2.0 + index as f64 * LINE_HEIGHT),
                line,
                color,
            );
        }
    }
}
