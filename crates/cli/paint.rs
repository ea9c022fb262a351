//! The picture trick: the same scene gives the same bits, so a rehearsal shows where each ball will end.

use std::io;
use std::path::Path;

use image::{
    DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits, RgbaImage, imageops,
};
use jostle_core::internal::error;
use jostle_core::{Ball, ErrorKind, Result};
use jostle_render::LARGEST_SIDE;
use jostle_scene::Simulation;
use jostle_scene::internal::dye;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::options::DecoderOptions;

use crate::console;
use crate::course::Course;

/// The share of the balls on each side that may be strays, and do not stretch the picture.
const STRAYS: f64 = 0.002;

/// Unless it is strict, the decoder fills in whatever is missing with grey. Stray bytes among the headers do no harm.
fn check_whole_jpeg(path: &Path) -> io::Result<()> {
    let options = DecoderOptions::default();
    let bytes = io::Cursor::new(std::fs::read(path)?);
    let mut decoder = JpegDecoder::new_with_options(bytes, options.set_strict_mode(false));
    decoder.decode_headers().map_err(io::Error::other)?;
    decoder.set_options(options.set_strict_mode(true));
    decoder.decode().map(drop).map_err(io::Error::other)
}

/// Averaging would otherwise bring out the colours that transparent pixels hide.
fn premultiplied(mut image: RgbaImage) -> RgbaImage {
    for pixel in image.pixels_mut() {
        let opacity = u32::from(pixel[3]);
        pixel.0[..3]
            .iter_mut()
            .for_each(|part| *part = (u32::from(*part) * opacity / 255) as u8);
    }
    image
}

/// Its colours come multiplied by their opacity.
pub fn read_image(path: &Path) -> Result<RgbaImage> {
    let decode = || {
        let mut reader = ImageReader::open(path)?.with_guessed_format()?;
        let mut limits = Limits::no_limits();
        limits.max_image_width = Some(LARGEST_SIDE as u32);
        limits.max_image_height = Some(LARGEST_SIDE as u32);
        reader.limits(limits);
        let format = reader.format();
        let mut decoder = reader.into_decoder()?;
        if format == Some(ImageFormat::Jpeg) {
            check_whole_jpeg(path)?;
        }
        let orientation = decoder.orientation()?;
        let mut image = DynamicImage::from_decoder(decoder)?;
        image.apply_orientation(orientation);
        Ok(premultiplied(image.into_rgba8()))
    };
    decode().map_err(|cause: ImageError| match cause {
        ImageError::Limits(_) => error(
            ErrorKind::Limit,
            format!(
                "{} is over the limit of {LARGEST_SIDE} pixels a side; scale it down",
                path.display()
            ),
        ),
        _ => error(
            ErrorKind::Invalid,
            format!(
                "cannot read the image {}: {cause}; give a whole PNG or JPEG",
                path.display()
            ),
        ),
    })
}

/// Colours the balls, those yet to be emitted too, so that they form the image at the end of the course.
pub fn paint(simulation: &mut Simulation, image: &RgbaImage, mut course: Course) -> Result<()> {
    let mut rehearsal = simulation.clone();
    let bar = console::progress("rehearsing", course.frames);
    while course.goes_on() {
        rehearsal.step()?;
        course.note_frame(&rehearsal);
        bar.inc(1);
    }
    let balls: Vec<Ball> = rehearsal.world().balls().collect();
    if balls.is_empty() {
        console::warn("no ball is left at the end, so there is nothing to paint");
        return Ok(());
    }
    let [[left, right], [bottom, top]] = [0, 1].map(|axis| span(&balls, axis));
    // The image covers the balls and keeps its shape. It is reduced to about two pixels a ball, to average its detail.
    let unit =
        ((right - left) / f64::from(image.width())).max((top - bottom) / f64::from(image.height()));
    let radius = balls.iter().map(|ball| f64::from(ball.radius)).sum::<f64>() / balls.len() as f64;
    let [width, height] = [image.width(), image.height()]
        .map(|side| ((f64::from(side) * (unit / radius).min(1.0)) as u32).max(1));
    let reduced = imageops::resize(image, width, height, imageops::FilterType::Triangle);
    let color = |ball: &Ball| {
        let across = 0.5
            + (f64::from(ball.position[0]) - left.midpoint(right))
                / (unit * f64::from(image.width()));
        let down = 0.5
            - (f64::from(ball.position[1]) - bottom.midpoint(top))
                / (unit * f64::from(image.height()));
        let place = |share: f64, side: u32| ((share * f64::from(side)) as u32).min(side - 1);
        let pixel = reduced
            .get_pixel(place(across, width), place(down, height))
            .0
            .map(u32::from);
        // Where the image is transparent, a ball keeps its own colour.
        std::array::from_fn(|channel| {
            (pixel[channel] + u32::from(ball.color[channel]) * (255 - pixel[3]) / 255).min(255)
                as u8
        })
    };
    dye(simulation, balls.iter().map(|ball| (ball.id, color(ball))));
    Ok(())
}

fn span(balls: &[Ball], axis: usize) -> [f64; 2] {
    let edges = balls.iter().flat_map(|ball| {
        [-ball.radius, ball.radius].map(|side| f64::from(ball.position[axis]) + f64::from(side))
    });
    let mut edges: Vec<f64> = edges.collect();
    edges.sort_unstable_by(f64::total_cmp);
    let strays = (edges.len() as f64 * STRAYS) as usize;
    [edges[strays], edges[edges.len() - 1 - strays]]
}
