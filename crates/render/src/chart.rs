//! A line chart with logarithmic axes.

use glam::DVec2;

use crate::canvas::{Canvas, Color};
use crate::text::{LETTER_WIDTH, LINE_HEIGHT};

const PAPER: Color = [0xfc, 0xfc, 0xfa];
const INK: Color = [0x20, 0x24, 0x2c];
const LINES: [Color; 2] = [[0xd5, 0x5e, 0x00], [0x00, 0x72, 0xb2]];

/// A name, and points whose coordinates are above zero.
pub type Series<'a> = (&'a str, Vec<[f64; 2]>);

/// Draws over the whole canvas.
pub fn draw_chart(canvas: &mut Canvas<'_>, [x_label, y_label]: [&str; 2], series: &[Series<'_>]) {
    let logarithm =
        |point: &[f64; 2]| DVec2::from(point.map(|value| value.clamp(1e-12, 1e12).log10()));
    let points = || series.iter().flat_map(|(_, points)| points).map(logarithm);
    let low = points().reduce(DVec2::min).unwrap_or_default().floor();
    let high = points()
        .reduce(DVec2::max)
        .unwrap_or_default()
        .ceil()
        .max(low + 1.0);
    let origin = DVec2::new(70.0, canvas.size().y - 56.0);
    let far = DVec2::new(canvas.size().x - 70.0, 44.0);
    let place = |point: DVec2| origin + (far - origin) * (point - low) / (high - low);
    let width = |label: &str| LETTER_WIDTH * label.len() as f64;
    let label_of = |power: i32| format!("{:.*}", (-power).max(0) as usize, 10f64.powi(power));

    canvas.rectangle(DVec2::ZERO, canvas.size(), PAPER, 1.0);
    for power in low.x as i32..=high.x as i32 {
        let foot = place(DVec2::new(power.into(), low.y));
        let label = label_of(power);
        canvas.line([foot, foot.with_y(far.y)], 0.5, INK, 0.2);
        canvas.text(foot + DVec2::new(-0.5 * width(&label), 8.0), &label, INK);
    }
    for power in low.y as i32..=high.y as i32 {
        let start = place(DVec2::new(low.x, power.into()));
        let label = label_of(power);
        canvas.line([start, start.with_x(far.x)], 0.5, INK, 0.2);
        canvas.text(start - DVec2::new(width(&label) + 8.0, 6.0), &label, INK);
    }
    canvas.text(
        DVec2::new(
            0.5 * (origin.x + far.x - width(x_label)),
            origin.y + 2.0 * LINE_HEIGHT,
        ),
        x_label,
        INK,
    );
    canvas.text(DVec2::new(12.0, 12.0), y_label, INK);
    for ((name, points), &color) in series.iter().zip(LINES.iter().cycle()) {
        let places: Vec<DVec2> = points.iter().map(|point| place(logarithm(point))).collect();
        places
            .windows(2)
            .for_each(|pair| canvas.line([pair[0], pair[1]], 1.2, color, 1.0));
        places
            .iter()
            .for_each(|&place| canvas.ring(place, [-1.0, 4.0], color, 1.0));
        places
            .last()
            .into_iter()
            .for_each(|&end| canvas.text(end + DVec2::new(10.0, -6.0), name, color));
    }
}
