//! The liquids' layer. Each drop adds a soft bump to a field, and the liquid is where that is high enough.
//!
//! As with the discs, the sums are whole numbers, so the order of the drops does not matter.

use std::ops::Range;

use fearless_simd::{Level, dispatch, f32x4, prelude::*};

use crate::canvas::{Canvas, Color};
use crate::discs::{GROUP, ROUNDER, Spot, nearest};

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

/// Red, green, blue and height, each for every pixel of a band. All zero between bands.
#[derive(Default)]
pub(crate) struct Field([Vec<f32>; 4]);

impl Field {
    pub fn draw<'a>(
        &mut self,
        level: Level,
        bins: impl Iterator<Item = &'a [Spot]>,
        canvas: &mut Canvas<'_>,
    ) {
        let mut bins = bins.filter(|drops| !drops.is_empty()).peekable();
        if bins.peek().is_none() {
            return;
        }
        let stride = canvas.width + GROUP;
        for plane in &mut self.0 {
            plane.resize(stride * canvas.rows.len(), 0.0);
        }
        dispatch!(level, simd => {
            let mut widest = 0f32;
            let mut left = canvas.width;
            let mut right = 0;
            for drop in bins.flatten() {
                let columns = self.add(simd, drop, canvas);
                left = left.min(columns.start);
                right = right.max(columns.end);
                widest = widest.max(reach_of(drop));
            }
            // The field rises by about this much from one pixel to the next at the surface.
            let edge = (1.5 * TOP / widest).min(2.0 * SURFACE);
            for (row, pixels) in canvas.pixels.chunks_exact_mut(canvas.width).enumerate() {
                let start = row * stride + left;
                let sums = self.0.each_ref().map(|plane| &plane[start..][..right - left]);
                resolve(sums, edge, &mut pixels[left..right]);
                for plane in &mut self.0 {
                    plane[start..][..right - left + GROUP].fill(0.0);
                }
            }
        });
    }

    /// Returns the columns that the drop reaches.
    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, drop: &Spot, canvas: &Canvas<'_>) -> Range<usize> {
        let [x, y] = drop.center;
        let reach = reach_of(drop);
        let per_area = 1.0 / (reach * reach);
        // A bump that had to be widened is lower, so that it holds as much.
        let top = TOP * (SPREAD * SPREAD * drop.radius * drop.radius * per_area);
        let [red, green, blue] = drop.color.map(f32::from);
        let span = |middle: f32, low: usize, high: usize| {
            nearest(middle - reach, low, high)..nearest(middle + reach, low, high)
        };
        let columns = span(x, 0, canvas.width);
        for row in span(y, canvas.rows.start, canvas.rows.end) {
            let down = row as i32 as f32 + 0.5 - y;
            let start = (row - canvas.rows.start) * (canvas.width + GROUP);
            for column in columns.clone().step_by(GROUP) {
                let across =
                    f32x4::load_array(simd, [0.5, 1.5, 2.5, 3.5]) + (column as i32 as f32 - x);
                let nearness = ((across * across + down * down) * -per_area + 1.0).max(0.0);
                let height = (nearness * nearness * top + ROUNDER) - ROUNDER;
                for (plane, part) in self.0.iter_mut().zip([red, green, blue, 1.0]) {
                    let sums = &mut plane[start + column..][..GROUP];
                    (f32x4::from_slice(simd, sums) + height * part).store_slice(sums);
                }
            }
        }
        columns
    }
}

#[inline(always)]
fn resolve([reds, greens, blues, heights]: [&[f32]; 4], edge: f32, pixels: &mut [u32]) {
    let per_edge = 1.0 / edge;
    for (index, pixel) in pixels.iter_mut().enumerate() {
        let height = heights[index];
        let opacity = ((height - SURFACE) * per_edge + 0.5).clamp(0.0, 1.0);
        let scale = opacity / if height > 1.0 { height } else { 1.0 };
        let channel = |sum: f32, shift: u32| {
            let under = (*pixel >> shift & 0xff) as i32 as f32;
            ((sum * scale + under * (1.0 - opacity) + ROUNDER).to_bits() & 0xff) << shift
        };
        *pixel = channel(reds[index], 16) | channel(greens[index], 8) | channel(blues[index], 0);
    }
}
