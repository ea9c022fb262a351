//! Colours that stand for a value, and their legend.

use glam::{DVec2, Vec2};
use jostle_core::World;
use jostle_core::internal::{
    BallView, LinkView, ball_views, link_place_count, link_views, row_count,
};
use jostle_scene::internal::{ColorBy, Look, Palette};

use crate::canvas::{Canvas, Color};
use crate::text::LETTER_WIDTH;
use crate::water::frothed;

/// A drop is lightest at this many radii a frame.
const FROTHY: f32 = 4.0;
const SHADES: usize = 256;
/// The top of the scale is found from about this many balls or links.
const SAMPLES: usize = 4096;
/// The colour of balls while the links have the scale.
const NEUTRAL: Color = [0x70, 0x78, 0x86];

pub(crate) struct Scale {
    color_by: ColorBy,
    pub top: f32,
    frame_rate: f32,
    shades: [Color; SHADES],
}

fn value_of(disc: &BallView, color_by: ColorBy) -> f32 {
    match color_by {
        ColorBy::Speed => Vec2::from(disc.velocity).length(),
        ColorBy::Spin => disc.spin.abs(),
        _ => disc.pressure,
    }
}

/// The next of 1, 2 and 5 times a power of ten.
fn round_up(value: f32) -> f32 {
    let steps =
        (-38..38).flat_map(|power| [1.0, 2.0, 5.0].map(|step| (step * 10f64.powi(power)) as f32));
    steps
        .into_iter()
        .find(|&step| step >= value)
        .unwrap_or(f32::MAX)
}

/// A value that few of the balls or links pass.
fn typical_top(world: &World, color_by: ColorBy) -> f32 {
    let mut values: Vec<f32> = if color_by == ColorBy::Strain {
        let places = (0..link_place_count(world)).step_by(link_place_count(world) / SAMPLES + 1);
        places
            .flat_map(|place| link_views(world, place..place + 1))
            .map(|link| link.strain)
            .collect()
    } else {
        let rows = (0..row_count(world)).step_by(row_count(world) / SAMPLES + 1);
        rows.flat_map(|row| ball_views(world, row..row + 1))
            .map(|disc| value_of(&disc, color_by))
            .collect()
    };
    let rank = values.len() * 98 / 100;
    if values.is_empty() {
        0.0
    } else {
        *values.select_nth_unstable_by(rank, f32::total_cmp).1
    }
}

impl Scale {
    /// Keeps the top of the last picture's scale while that still fits, so that colours do not flicker.
    pub fn new(world: &World, look: &Look, last: Option<&Self>) -> Self {
        let color_by = look.color_by;
        let kept = last
            .filter(|last| last.color_by == look.color_by)
            .map(|last| last.top);
        let top = look.color_max.unwrap_or_else(|| {
            let typical = if color_by == ColorBy::Own {
                0.0
            } else {
                typical_top(world, color_by)
            };
            let fresh = || {
                if typical > 0.0 {
                    round_up(typical)
                } else {
                    1.0
                }
            };
            kept.filter(|&top| (0.15 * top..1.3 * top).contains(&typical))
                .unwrap_or_else(fresh)
        });
        let gradient = match look.palette {
            Palette::Viridis => colorous::VIRIDIS,
            Palette::Plasma => colorous::PLASMA,
            Palette::Inferno => colorous::INFERNO,
            Palette::Magma => colorous::MAGMA,
            Palette::Cividis => colorous::CIVIDIS,
        };
        // The darkest tenth would be lost on a dark background.
        let shade = |index: usize| {
            gradient
                .eval_continuous(0.1 + 0.9 * index as f64 / (SHADES - 1) as f64)
                .into_array()
        };
        Self {
            color_by,
            top,
            frame_rate: world.frame_rate(),
            shades: std::array::from_fn(shade),
        }
    }

    #[inline]
    fn shade(&self, value: f32) -> Color {
        self.shades[usize::from((value / self.top * SHADES as f32) as u8)]
    }

    #[inline]
    pub fn ball_color(&self, disc: &BallView) -> Color {
        match self.color_by {
            ColorBy::Own if disc.is_drop => {
                let speed =
                    Vec2::from(disc.velocity).length() / (FROTHY * disc.radius * self.frame_rate);
                frothed(disc.color, speed)
            }
            ColorBy::Own => disc.color,
            ColorBy::Strain => NEUTRAL,
            color_by => self.shade(value_of(disc, color_by)),
        }
    }

    pub fn link_color(&self, link: &LinkView) -> Color {
        match self.color_by {
            ColorBy::Own => link.color,
            ColorBy::Strain => self.shade(link.strain),
            ColorBy::Speed | ColorBy::Pressure | ColorBy::Spin => NEUTRAL,
        }
    }

    pub fn draw_legend(&self, canvas: &mut Canvas<'_>) {
        const BAR: DVec2 = DVec2::new(176.0, 8.0);
        const INK: Color = [0xe4, 0xe8, 0xf0];
        if self.color_by == ColorBy::Own || canvas.size().cmplt(BAR + 80.0).any() {
            return;
        }
        let corner = DVec2::new(canvas.size().x - BAR.x - 12.0, 12.0);
        canvas.rectangle(
            corner - 6.0,
            corner + BAR + DVec2::new(6.0, 22.0),
            [0x08, 0x0a, 0x0e],
            0.8,
        );
        for column in 0..BAR.x as usize {
            let from = corner + DVec2::X * column as f64;
            canvas.rectangle(
                from,
                from + DVec2::new(1.0, BAR.y),
                self.shades[column * SHADES / BAR.x as usize],
                1.0,
            );
        }
        let top = if (1e-3..1e6).contains(&self.top) {
            self.top.to_string()
        } else {
            format!("{:e}", self.top)
        };
        for (align, label) in [
            (0.0, "0"),
            (0.5, ColorBy::NAMES[self.color_by as usize]),
            (1.0, &top),
        ] {
            let x = align * (BAR.x - LETTER_WIDTH * label.len() as f64);
            canvas.text(corner + DVec2::new(x, BAR.y + 4.0), label, INK);
        }
    }
}
