//! Takes a stroke out of a polygon obstacle. The clipping is done on whole numbers, so it gives the same bits everywhere.

use std::f64::consts::PI;

use glam::DVec2;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::single::SingleFloatOverlay;

use super::{PlacedObstacle, Shape, widen};

/// The sides of each half circle of a stroke. They are within 1% of its radius.
const ARC_SIDES: u32 = 12;

/// The anticlockwise outline of all that is within `radius` of a segment.
fn capsule([start, end]: [DVec2; 2], radius: f64) -> Vec<[f64; 2]> {
    let right = -(end - start).normalize_or(DVec2::X).perp() * radius;
    let arc = |center: DVec2, first: DVec2| {
        (0..=ARC_SIDES).map(move |corner| {
            let (sine, cosine) = libm::sincos(PI * f64::from(corner) / f64::from(ARC_SIDES));
            (center + first.rotate(DVec2::new(cosine, sine))).to_array()
        })
    };
    arc(end, right).chain(arc(start, -right)).collect()
}

impl PlacedObstacle {
    /// Itself without all that is within `radius` of a path of the world. It must be a polygon.
    pub(crate) fn carved(&self, path: &[[f32; 2]], radius: f32) -> Self {
        let back = self.turn() * DVec2::new(1.0, -1.0);
        let as_defined = |point: &[f32; 2]| {
            widen(self.pivot) + back.rotate(widen(*point) - DVec2::from(self.position))
        };
        let legs = path
            .iter()
            .zip(path.iter().skip(usize::from(path.len() > 1)));
        let stroke: Vec<_> = legs
            .map(|(start, end)| capsule([start, end].map(as_defined), radius.into()))
            .collect();
        let widened = |ring: &[[f32; 2]]| {
            ring.iter()
                .map(|&point| widen(point).to_array())
                .collect::<Vec<_>>()
        };
        let before: Vec<_> = self.rings().map(widened).collect();

        let mut carved = self.clone();
        let mut points = Vec::new();
        carved.surface.ring_ends.clear();
        for ring in before
            .overlay(&stroke, OverlayRule::Difference, FillRule::NonZero)
            .into_iter()
            .flatten()
        {
            let mut ring: Vec<[f32; 2]> = ring
                .into_iter()
                .map(|point| point.map(|part| part as f32))
                .collect();
            ring.dedup();
            ring.truncate(ring.len() - usize::from(ring.len() > 1 && ring.first() == ring.last()));
            if ring.len() >= 3 {
                points.append(&mut ring);
                carved.surface.ring_ends.push(points.len() as u32);
            }
        }
        carved.shape = Shape::Polygon(points);
        carved.surface.is_carved = true;
        // What is left goes round anticlockwise, and a belt keeps its way.
        if std::mem::take(&mut carved.surface.is_clockwise) {
            carved.surface.speed = -carved.surface.speed;
        }
        carved
    }
}
