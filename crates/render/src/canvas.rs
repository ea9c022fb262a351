//! Anti-aliased shapes, painted over what is there.

use std::ops::Range;

use glam::DVec2;

/// Red, green and blue.
pub type Color = [u8; 3];

pub(crate) fn pack([red, green, blue]: Color) -> u32 {
    u32::from_be_bytes([0, red, green, blue])
}

/// A colour that stands out on this background.
pub fn contrast([red, green, blue]: Color) -> Color {
    let is_light = 2 * u32::from(red) + 5 * u32::from(green) + u32::from(blue) > 8 * 140;
    if is_light {
        [0x20, 0x24, 0x2c]
    } else {
        [0xe4, 0xe8, 0xf0]
    }
}

#[inline]
fn blend(pixel: &mut u32, color: u32, opacity: f64) {
    let share = (opacity * 256.0 + 0.5) as u32;
    let mix = |mask: u32| (((color & mask) * share + (*pixel & mask) * (256 - share)) >> 8) & mask;
    *pixel = mix(0xff00ff) | mix(0x00ff00);
}

/// The pixels whose middles may lie from `low` to `high`.
#[inline]
fn within(low: f64, high: f64, limits: Range<usize>) -> Range<usize> {
    ((low + 0.5) as usize).clamp(limits.start, limits.end)
        ..((high + 0.5) as usize).clamp(limits.start, limits.end)
}

/// Some whole rows of a picture. Shapes are placed in the picture's pixels, and clipped to these rows.
pub struct Canvas<'a> {
    pub(crate) pixels: &'a mut [u32],
    pub(crate) width: usize,
    pub(crate) rows: Range<usize>,
}

impl<'a> Canvas<'a> {
    /// A whole picture.
    pub fn new(pixels: &'a mut [u32], width: usize) -> Self {
        Self::band(pixels, width, 0)
    }

    pub(crate) fn band(pixels: &'a mut [u32], width: usize, top: usize) -> Self {
        Self {
            rows: top..top + pixels.len() / width.max(1),
            pixels,
            width,
        }
    }

    /// Its width, and the bottom of its rows.
    pub fn size(&self) -> DVec2 {
        DVec2::new(self.width as f64, self.rows.end as f64)
    }

    /// Each row from `top` to `bottom`, with the height of its middle.
    #[inline]
    fn rows_within(&mut self, top: f64, bottom: f64) -> impl Iterator<Item = (f64, &mut [u32])> {
        let rows = within(top, bottom, self.rows.clone());
        let pixels = self.pixels[(rows.start - self.rows.start) * self.width..]
            .chunks_exact_mut(self.width.max(1));
        rows.map(|row| row as f64 + 0.5).zip(pixels)
    }

    /// Fills the pixels whose middles are in a box.
    pub fn rectangle(&mut self, a: DVec2, b: DVec2, color: Color, opacity: f64) {
        let low = a.min(b);
        let high = a.max(b);
        let color = pack(color);
        let columns = within(low.x, high.x, 0..self.width);
        for (_, row) in self.rows_within(low.y, high.y) {
            row[columns.clone()]
                .iter_mut()
                .for_each(|pixel| blend(pixel, color, opacity));
        }
    }

    /// A line with round ends. One thinner than a pixel is drawn fainter.
    pub fn line(&mut self, [a, b]: [DVec2; 2], half_width: f64, color: Color, opacity: f64) {
        let reach = half_width.max(0.5) + 0.5;
        let opacity = opacity * (2.0 * half_width).min(1.0);
        let color = pack(color);
        let along = b - a;
        let width = self.width;
        let per_length_squared = 1.0 / along.length_squared().max(1e-12);
        let per_rise = 1.0 / along.y;
        for (y, row) in self.rows_within(a.y.min(b.y) - reach, a.y.max(b.y) + reach) {
            let x_at = |y: f64| a.x + along.x * ((y - a.y) * per_rise).clamp(0.0, 1.0);
            let (from, to) = if along.y.abs() < 1e-6 {
                (a.x, b.x)
            } else {
                (x_at(y - reach), x_at(y + reach))
            };
            for column in within(from.min(to) - reach, from.max(to) + reach, 0..width) {
                let offset = DVec2::new(column as f64 + 0.5, y) - a;
                let distance = offset
                    .distance(along * (offset.dot(along) * per_length_squared).clamp(0.0, 1.0));
                if distance < reach {
                    blend(
                        &mut row[column],
                        color,
                        opacity * (reach - distance).min(1.0),
                    );
                }
            }
        }
    }

    /// Fills from one radius to another. A negative inner radius gives a disc.
    pub fn ring(&mut self, center: DVec2, [inner, outer]: [f64; 2], color: Color, opacity: f64) {
        let color = pack(color);
        let width = self.width;
        for (y, row) in self.rows_within(center.y - outer - 0.5, center.y + outer + 0.5) {
            let half_chord = |radius: f64| {
                (radius.max(0.0).powi(2) - (y - center.y).powi(2))
                    .max(0.0)
                    .sqrt()
            };
            let far = half_chord(outer + 0.5);
            let near = half_chord(inner - 0.5);
            let sides = [[-far, -near], [near, far]]
                .map(|[from, to]| within(center.x + from, center.x + to, 0..width));
            for column in sides.into_iter().flatten() {
                let distance = center.distance(DVec2::new(column as f64 + 0.5, y));
                let inside = |radius: f64| (radius + 0.5 - distance).clamp(0.0, 1.0);
                blend(
                    &mut row[column],
                    color,
                    opacity * (inside(outer) - inside(inner)).max(0.0),
                );
            }
        }
    }

    /// Fills the pixels whose middles are inside these sides. Lines along the sides make the edge smooth.
    pub(crate) fn polygon(&mut self, sides: &[[DVec2; 2]], color: Color, opacity: f64) {
        let color = pack(color);
        let width = self.width;
        let mut crossings = Vec::new();
        for (y, row) in self.rows_within(0.0, f64::MAX) {
            let crossing = sides.iter().filter(|[a, b]| (a.y > y) != (b.y > y));
            crossings.clear();
            crossings.extend(crossing.map(|[a, b]| a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y)));
            crossings.sort_by(f64::total_cmp);
            for &[from, to] in crossings.as_chunks().0 {
                within(from, to, 0..width)
                    .for_each(|column| blend(&mut row[column], color, opacity));
            }
        }
    }
}
