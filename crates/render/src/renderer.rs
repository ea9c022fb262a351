//! Two parallel passes: sort the shapes into bands of rows, then draw each band on its own.

use std::cell::RefCell;
use std::ops::Range;

use fearless_simd::Level;
use glam::{DVec2, Vec2};
use jostle_core::internal::Order;
use jostle_core::internal::{
    HAS_THREADS, ball_views, link_place_count, link_views, on_threads, row_count,
};
use jostle_scene::internal::ColorBy;

use rayon::prelude::*;

use crate::canvas::{Canvas, Color, contrast, pack};
use crate::discs::{Spot, Sums, nearest};
use crate::picture::Picture;
use crate::scale::Scale;
use crate::scenery::Scenery;
use crate::water::{self, Field};

const BAND_ROWS: usize = 16;
/// The balls and links are sorted in this many parts, whatever the number of threads.
const PARTS: usize = 16;
/// A ball that turns has a mark from this radius on, in pixels.
const MARKED_FROM: f32 = 3.5;
/// A spring is drawn as a coil once it is this many times as long as the radius of its ends.
const COILED_FROM: f64 = 8.0;

thread_local! {
    static SUMS: RefCell<Sums> = RefCell::default();
    static FIELD: RefCell<Field> = RefCell::default();
}

#[derive(Clone, Copy)]
struct Stroke {
    ends: [DVec2; 2],
    half_width: f32,
    color: Color,
}

/// The shapes of one part that reach into one band.
#[derive(Default)]
struct Bin {
    spots: Vec<Spot>,
    drops: Vec<Spot>,
    strokes: Vec<Stroke>,
    pins: Vec<Spot>,
    /// Each shows how far a ball has turned.
    marks: Vec<Stroke>,
}

/// Draws worlds. It keeps its working memory and the colour scale from one picture to the next.
#[derive(Default)]
pub struct Renderer {
    parts: [Vec<Bin>; PARTS],
    scale: Option<Scale>,
}

impl Renderer {
    /// Draws into `pixels`, which holds the camera's rows from the top.
    pub fn draw(&mut self, picture: &Picture<'_>, pixels: &mut [u32]) {
        let [width, height] = picture.camera.size();
        assert_eq!(pixels.len(), width * height, "the pixels match the camera");
        if pixels.is_empty() {
            return;
        }
        let scale = Scale::new(picture.world, &picture.look, self.scale.as_ref());
        let scenery = Scenery::new(picture);
        let level = Level::new();
        let sort =
            |(part, bins): (usize, &mut Vec<Bin>)| sort_into_bands(picture, &scale, part, bins);
        let draw = |parts: &[Vec<Bin>; PARTS], (band, pixels): (usize, &mut [u32])| {
            let bins = parts.each_ref().map(|bins| &bins[band]);
            draw_band(
                picture,
                &scenery,
                level,
                &bins,
                &mut Canvas::band(pixels, width, band * BAND_ROWS),
            );
        };
        let parts = &mut self.parts;
        // Even a parallel loop that is never split would start rayon's threads.
        if !HAS_THREADS || picture.world.threads() == 1 {
            parts.iter_mut().enumerate().for_each(sort);
            pixels
                .chunks_mut(width * BAND_ROWS)
                .enumerate()
                .for_each(|band| draw(parts, band));
        } else {
            on_threads(picture.world, || {
                parts.par_iter_mut().enumerate().for_each(sort);
                pixels
                    .par_chunks_mut(width * BAND_ROWS)
                    .enumerate()
                    .for_each(|band| draw(parts, band));
            });
        }
        scale.draw_legend(&mut Canvas::new(pixels, width));
        self.scale = Some(scale);
    }
}

fn sort_into_bands(
    &Picture { world, camera, .. }: &Picture<'_>,
    scale: &Scale,
    part: usize,
    bins: &mut Vec<Bin>,
) {
    let [width, height] = camera.size().map(|side| side as f32);
    bins.resize_with(camera.size()[1].div_ceil(BAND_ROWS), Bin::default);
    for Bin {
        spots,
        drops,
        strokes,
        pins,
        marks,
    } in bins.iter_mut()
    {
        spots.clear();
        drops.clear();
        strokes.clear();
        pins.clear();
        marks.clear();
    }
    let share = |count: usize| count * part / PARTS..count * (part + 1) / PARTS;
    let bands = |[left, top]: [f32; 2], [right, bottom]: [f32; 2], reach: f32| -> Range<usize> {
        let visible = right + reach > 0.0
            && left - reach < width
            && bottom + reach > 0.0
            && top - reach < height;
        let row = |y: f32| nearest(y, 0, camera.size()[1]);
        if visible {
            row(top - reach) / BAND_ROWS..row(bottom + reach).div_ceil(BAND_ROWS)
        } else {
            0..0
        }
    };
    for disc in ball_views(world, share(row_count(world))) {
        let center = camera.to_pixel(disc.position).as_vec2().into();
        let radius = disc.radius * camera.scale() as f32;
        let spot = Spot {
            center,
            radius,
            color: scale.ball_color(&disc),
        };
        if disc.is_drop {
            bands(center, center, water::reach_of(&spot))
                .for_each(|band| bins[band].drops.push(spot));
        } else {
            bands(center, center, spot.reach()).for_each(|band| bins[band].spots.push(spot));
        }
        if let Some(angle) = disc.angle.filter(|_| radius >= MARKED_FROM) {
            let mark = mark_on(spot, angle);
            bands(center, center, radius).for_each(|band| bins[band].marks.push(mark));
        }
        if disc.pinned {
            let pin = Spot {
                radius: (0.4 * radius).max(2.5),
                ..spot
            };
            bands(center, center, pin.radius + 2.0).for_each(|band| bins[band].pins.push(pin));
        }
    }
    for link in link_views(world, share(link_place_count(world))) {
        let ends = link.ends.map(|end| camera.to_pixel(end));
        let thickness = link.thickness * camera.scale() as f32;
        // A link that is not solid has no width of its own. It stays visible, and a fine mesh stays a mesh.
        let thread = (0.25 * ends[0].distance(ends[1]) as f32).clamp(0.1, 0.6);
        let half_width = if link.solid {
            thickness.max(thread)
        } else {
            (0.3 * thickness).max(thread)
        };
        let color = scale.link_color(&link);
        let mut add = |ends: [DVec2; 2], half_width: f32| {
            let stroke = Stroke {
                ends,
                half_width,
                color,
            };
            let [low, high] =
                [ends[0].min(ends[1]), ends[0].max(ends[1])].map(|corner| corner.as_vec2().into());
            bands(low, high, half_width + 1.0).for_each(|band| bins[band].strokes.push(stroke));
        };
        let is_long = ends[0].distance(ends[1]) > COILED_FROM * f64::from(thickness).max(3.0);
        if link.is_spring && !link.solid && is_long {
            coil(ends, thickness.into()).for_each(|ends| add(ends, (0.2 * thickness).max(0.6)));
        } else {
            add(ends, half_width);
        }
    }
}

/// The sides of a zigzag that strays `half_width` from the line between two ends.
fn coil([from, to]: [DVec2; 2], half_width: f64) -> impl Iterator<Item = [DVec2; 2]> {
    const SIDES: usize = 20;
    let aside = (to - from).normalize().perp() * (1.2 * half_width).max(3.0);
    let corner = move |index: usize| {
        let swing = match index {
            _ if !(2..=SIDES - 2).contains(&index) => 0.0,
            _ if index.is_multiple_of(2) => 1.0,
            _ => -1.0,
        };
        from.lerp(to, index as f64 / SIDES as f64) + aside * swing
    };
    (0..SIDES).map(move |index| [corner(index), corner(index + 1)])
}

fn mark_on(spot: Spot, angle: f32) -> Stroke {
    let spoke = Vec2::new(libm::cosf(angle), -libm::sinf(angle)) * spot.radius;
    Stroke {
        ends: [0.25, 0.75].map(|share| (Vec2::from(spot.center) + spoke * share).as_dvec2()),
        half_width: 0.11 * spot.radius,
        color: contrast(spot.color),
    }
}

fn draw_band(
    picture: &Picture<'_>,
    scenery: &Scenery,
    level: Level,
    bins: &[&Bin],
    canvas: &mut Canvas<'_>,
) {
    let draw_links = |canvas: &mut Canvas<'_>| {
        for stroke in bins.iter().flat_map(|bin| &bin.strokes) {
            canvas.line(stroke.ends, stroke.half_width.into(), stroke.color, 1.0);
        }
    };
    let links_on_top = picture.look.color_by == ColorBy::Strain;
    canvas.pixels.fill(pack(picture.look.background));
    FIELD.with_borrow_mut(|field| field.draw(level, bins.iter().map(|bin| &bin.drops[..]), canvas));
    scenery.draw_under(picture, canvas);
    if !links_on_top {
        draw_links(canvas);
    }
    SUMS.with_borrow_mut(|sums| sums.draw(level, bins.iter().map(|bin| &bin.spots[..]), canvas));
    if links_on_top {
        draw_links(canvas);
    }
    let mut marks: Vec<&Stroke> = bins.iter().flat_map(|bin| &bin.marks).collect();
    marks.order_by_key(|mark| {
        (
            mark.ends.map(|end| end.to_array().map(f64::to_bits)),
            mark.color,
        )
    });
    for mark in marks {
        canvas.line(mark.ends, mark.half_width.into(), mark.color, 0.6);
    }
    let mut pins: Vec<Spot> = bins.iter().flat_map(|bin| &bin.pins).copied().collect();
    pins.order_by_key(|pin| (pin.center.map(f32::to_bits), pin.radius.to_bits()));
    for pin in pins {
        let center = Vec2::from(pin.center).as_dvec2();
        let radius = f64::from(pin.radius);
        canvas.ring(
            center,
            [-1.0, radius],
            contrast(picture.look.background),
            1.0,
        );
        canvas.ring(center, [-1.0, 0.4 * radius], picture.look.background, 1.0);
    }
    scenery.draw_over(canvas);
}
