//! The balls' layer.
//!
//! Each disc adds its coverage and colour to per-pixel sums, in whole numbers that a float holds exactly. So the order
//! of the discs does not matter, and two that share a pixel leave no seam of background between them.

use fearless_simd::{Level, dispatch, f32x4, prelude::*};

use crate::canvas::{Canvas, Color};

/// The coverage of a whole pixel.
const FULL: f32 = 2048.0;
/// Adding this leaves the nearest whole number in the low bits.
pub(crate) const ROUNDER: f32 = (1 << 23) as f32;
/// A smaller disc could fall between the middles of the pixels, so it is drawn this large, and fainter.
const LEAST_RADIUS: f32 = 0.6;
/// No disc is fainter than one of this radius.
const FAINTEST_RADIUS: f32 = 0.1;
/// The pixels of a row that are drawn at once.
pub(crate) const GROUP: usize = 4;

/// A ball, in pixels.
#[derive(Clone, Copy)]
pub(crate) struct Spot {
    pub center: [f32; 2],
    pub radius: f32,
    pub color: Color,
}

impl Spot {
    /// No pixel whose middle is further away is touched.
    #[inline(always)]
    pub fn reach(&self) -> f32 {
        let radius = if self.radius > LEAST_RADIUS {
            self.radius
        } else {
            LEAST_RADIUS
        };
        (radius * radius + radius).sqrt()
    }
}

/// Red, green, blue and coverage for each pixel of a band. All zero between bands.
#[derive(Default)]
pub(crate) struct Sums(Vec<[f32; 4]>);

impl Sums {
    pub fn draw<'a>(
        &mut self,
        level: Level,
        bins: impl Iterator<Item = &'a [Spot]>,
        canvas: &mut Canvas<'_>,
    ) {
        let stride = canvas.width + GROUP;
        self.0.resize(stride * canvas.rows.len(), [0.0; 4]);
        dispatch!(level, simd => {
            let mut any = false;
            for spots in bins {
                any |= !spots.is_empty();
                for spot in spots {
                    add(simd, spot, canvas, &mut self.0);
                }
            }
            if any {
                for (pixels, sums) in canvas
                    .pixels
                    .chunks_exact_mut(canvas.width)
                    .zip(self.0.chunks_exact_mut(stride))
                {
                    resolve(sums, pixels);
                    sums.fill([0.0; 4]);
                }
            }
        });
    }
}

/// The nearest whole number from `low` to `high`. A cast would cost several times as much.
#[inline(always)]
pub(crate) fn nearest(value: f32, low: usize, high: usize) -> usize {
    let low = low as i32 as f32;
    let high = high as i32 as f32;
    let above = if value > low { value } else { low };
    ((if above < high { above } else { high } + ROUNDER).to_bits() - ROUNDER.to_bits()) as usize
}

#[inline(always)]
fn add<S: Simd>(simd: S, spot: &Spot, canvas: &Canvas<'_>, sums: &mut [[f32; 4]]) {
    let reach = spot.reach();
    let [x, y] = spot.center;
    let [red, green, blue] = spot.color.map(f32::from);
    let span = |middle: f32, low: usize, high: usize| {
        nearest(middle - reach, low, high)..nearest(middle + reach, low, high)
    };
    let columns = span(x, 0, canvas.width);
    let rows = span(y, canvas.rows.start, canvas.rows.end);
    // Coverage falls evenly with the square of the distance. Over a disc of radius 1 or more, that adds up to its area.
    let radius = spot.radius.max(FAINTEST_RADIUS);
    let drawn = spot.radius.max(LEAST_RADIUS);
    let top = if radius < 1.0 {
        FULL * 4.0 * radius * radius / (drawn * (drawn + 1.0) * (drawn + 1.0))
    } else {
        FULL
    };
    let slope = top * 0.5 / drawn;
    let color = f32x4::load_array(simd, [red, green, blue, 1.0]);
    let mut column = columns.start;
    while column < columns.end {
        let across = f32x4::load_array(simd, [0.5, 1.5, 2.5, 3.5]) + (column as i32 as f32 - x);
        let room = f32x4::splat(simd, reach * reach) - across * across;
        for row in rows.clone() {
            let down = row as i32 as f32 + 0.5 - y;
            let coverage = (((room - down * down) * slope).max(0.0).min(top) + ROUNDER) - ROUNDER;
            let at = (row - canvas.rows.start) * (canvas.width + GROUP) + column;
            for (lane, sum) in sums[at..at + GROUP].iter_mut().enumerate() {
                (f32x4::load_array_ref(simd, sum) + color * coverage[lane]).store_array(sum);
            }
        }
        column += GROUP;
    }
}

#[inline(always)]
fn resolve(sums: &[[f32; 4]], pixels: &mut [u32]) {
    for (pixel, &[red, green, blue, coverage]) in pixels.iter_mut().zip(sums) {
        let total = if coverage > FULL { coverage } else { FULL };
        let bare = total - coverage;
        let scale = 1.0 / total;
        let channel = |sum: f32, shift: u32| {
            let under = (*pixel >> shift & 0xff) as i32 as f32;
            (((sum + under * bare) * scale + ROUNDER).to_bits() & 0xff) << shift
        };
        *pixel = channel(red, 16) | channel(green, 8) | channel(blue, 0);
    }
}
