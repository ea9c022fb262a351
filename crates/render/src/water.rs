//! The liquids' layer. Each drop adds a soft bump to a field, and the liquid is where that is high enough.
//!
//! As with the discs, the sums are whole numbers, so the order of the drops does not matter.

use crate::canvas::{Canvas, Color};
use crate::discs::{Spot, nearest};

/// A bump is this many times as wide as its drop, and no narrower than this many pixels in radius.
const SPREAD: f32 = 2.3;
const LEAST_REACH: f32 = 1.4;
/// The height of a bump, and the height of the field at the liquid's surface.
const TOP: f32 = 1024.0;
const SURFACE: f32 = 0.55 * TOP;

/// No pixel further from a drop is touched.
pub(crate) fn reach_of(drop: &Spot) -> f32 {
    (SPREAD * drop.radius).max(LEAST_REACH)
}

/// Moves a colour towards white, as foam does. `speed` is a share of that at which it is lightest.
pub(crate) fn frothed(color: Color, speed: f32) -> Color {
    let share = 0.7 * speed.min(1.0);
    color.map(|part| part + (f32::from(255 - part) * share) as u8)
}

/// Red, green, blue and height for each pixel of a band.
#[derive(Default)]
pub(crate) struct Field(Vec<[u32; 4]>);

impl Field {
    pub fn draw<'a>(&mut self, drops: impl Iterator<Item = &'a Spot>, canvas: &mut Canvas<'_>) {
        let mut drops = drops.peekable();
        if drops.peek().is_none() {
            return;
        }
        self.0.clear();
        self.0.resize(canvas.pixels.len(), [0; 4]);
        let mut widest = 0f32;
        for drop in drops {
            self.add(drop, canvas);
            widest = widest.max(reach_of(drop));
        }
        // The field rises by about this much from one pixel to the next at the surface.
        let edge = (1.5 * TOP / widest).min(2.0 * SURFACE);
        for (pixel, &[red, green, blue, height]) in canvas
            .pixels
            .iter_mut()
            .zip(&self.0)
            .filter(|(_, sums)| sums[3] > 0)
        {
            let opacity = ((height as f32 - SURFACE) / edge + 0.5).clamp(0.0, 1.0);
            let scale = opacity / height as f32;
            let channel = |sum: u32, shift: u32| {
                let under = (*pixel >> shift & 0xff) as f32;
                (nearest(sum as f32 * scale + under * (1.0 - opacity), 0, 255) as u32) << shift
            };
            *pixel = channel(red, 16) | channel(green, 8) | channel(blue, 0);
        }
    }

    #[inline]
    fn add(&mut self, drop: &Spot, canvas: &Canvas<'_>) {
        let [x, y] = drop.center;
        let reach = reach_of(drop);
        let per_area = 1.0 / (reach * reach);
        // A bump that had to be widened is lower, so that it holds as much.
        let top = TOP * (SPREAD * SPREAD * drop.radius * drop.radius * per_area);
        let [red, green, blue] = drop.color.map(u32::from);
        let columns = nearest(x - reach, 0, canvas.width)..nearest(x + reach, 0, canvas.width);
        let rows = &canvas.rows;
        for row in
            nearest(y - reach, rows.start, rows.end)..nearest(y + reach, rows.start, rows.end)
        {
            let down = row as f32 + 0.5 - y;
            let line = &mut self.0[(row - rows.start) * canvas.width..][columns.clone()];
            let mut across = columns.start as f32 + 0.5 - x;
            for sums in line {
                let nearness = (1.0 - (across * across + down * down) * per_area).max(0.0);
                let height = nearest(top * nearness * nearness, 0, TOP as usize) as u32;
                for (sum, part) in sums.iter_mut().zip([red, green, blue, 1]) {
                    *sum = sum.wrapping_add(part * height);
                }
                across += 1.0;
            }
        }
    }
}
