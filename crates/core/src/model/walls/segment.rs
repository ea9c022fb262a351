//! The geometry of segments with round ends, which is all that obstacles are made of.

use glam::DVec2;

use crate::base::tree::{Bounded, Bounds, around};

/// A segment of an obstacle, or its circle: then both ends are the centre.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Segment {
    pub ends: [DVec2; 2],
    pub radius: f64,
    /// Which obstacle, and which segment of it. Ties are settled by these, never by the order of a tree.
    pub obstacle: u32,
    pub index: u32,
}

/// How far along the segment, from 0 to 1, the point nearest to `point` is.
#[inline]
pub(crate) fn nearest_fraction([a, b]: [DVec2; 2], point: DVec2) -> f64 {
    let length_squared = a.distance_squared(b);
    if length_squared > 0.0 {
        ((point - a).dot(b - a) / length_squared).clamp(0.0, 1.0)
    } else {
        0.0
    }
}

/// When a point moving by `travel` first comes within `radius` of `center`, if that is in times 0 to 1.
pub(crate) fn enter_circle(center: DVec2, radius: f64, start: DVec2, travel: DVec2) -> Option<f64> {
    let from_center = start - center;
    let speed_squared = travel.length_squared();
    let closing = -from_center.dot(travel);
    let miss = from_center.perp_dot(travel);
    let discriminant = radius * radius * speed_squared - miss * miss;
    let time = (closing > 0.0 && discriminant >= 0.0)
        .then(|| (closing - discriminant.sqrt()) / speed_squared)?;
    (time <= 1.0).then_some(time.max(0.0))
}

/// Whether two segments share a point.
pub(crate) fn segments_meet([a, b]: [DVec2; 2], [c, d]: [DVec2; 2]) -> bool {
    let straddles = |from: DVec2, to: DVec2, p: DVec2, q: DVec2| {
        (to - from).perp_dot(p - from) * (to - from).perp_dot(q - from) <= 0.0
    };
    let boxes_meet = a.min(b).cmple(c.max(d)).all() && c.min(d).cmple(a.max(b)).all();
    boxes_meet && straddles(a, b, c, d) && straddles(c, d, a, b)
}

impl Bounded for Segment {
    #[inline]
    fn bounds(&self) -> Bounds {
        around(self.ends, self.radius)
    }
}

impl Segment {
    /// One with no thickness, which is of no obstacle.
    pub fn line(ends: [DVec2; 2]) -> Self {
        Self {
            ends,
            radius: 0.0,
            obstacle: 0,
            index: 0,
        }
    }

    /// From its surface to a point.
    #[inline]
    pub fn distance(&self, point: DVec2) -> f64 {
        self.nearest(point).distance(point) - self.radius
    }

    /// Whether it crosses the ray that goes from a point along an axis.
    pub fn crosses_ray(&self, point: DVec2, axis: usize) -> bool {
        let [a, b] = self.ends;
        let across = 1 - axis;
        let share = || (point[across] - a[across]) / (b[across] - a[across]);
        (a[across] > point[across]) != (b[across] > point[across])
            && point[axis] < a[axis] + (b[axis] - a[axis]) * share()
    }

    #[inline]
    pub fn nearest(&self, point: DVec2) -> DVec2 {
        self.ends[0] + (self.ends[1] - self.ends[0]) * nearest_fraction(self.ends, point)
    }

    /// The direction from the segment to the point; for a point right on it, its left side.
    pub fn normal_at(&self, point: DVec2) -> DVec2 {
        let side = || (self.ends[1] - self.ends[0]).perp().normalize_or(DVec2::Y);
        (point - self.nearest(point))
            .try_normalize()
            .unwrap_or_else(side)
    }

    /// How far the segment reaches in a direction.
    pub fn extent(&self, direction: DVec2, from: DVec2) -> f64 {
        (self.ends[0] - from)
            .dot(direction)
            .max((self.ends[1] - from).dot(direction))
            + self.radius
    }

    /// When a disc that starts clear of the segment first touches it, and the normal there.
    pub fn sweep(&self, start: DVec2, travel: DVec2, disc_radius: f64) -> Option<(f64, DVec2)> {
        let reach = self.radius + disc_radius;
        let [a, b] = self.ends;
        if let Some(along) = (b - a).try_normalize() {
            let height = along.perp().dot(start - a);
            let normal = along.perp() * height.signum();
            let gap = height.abs() - reach;
            let closing = -normal.dot(travel);
            if closing > 0.0 && gap <= closing {
                // A disc that rests on the segment can have a gap below zero by rounding.
                let time = (gap / closing).max(0.0);
                if (0.0..=a.distance(b)).contains(&along.dot(start + travel * time - a)) {
                    return Some((time, normal));
                }
            }
        }
        let caps = self
            .ends
            .into_iter()
            .filter_map(|end| Some((enter_circle(end, reach, start, travel)?, end)));
        let (time, end) = caps.min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some((
            time,
            (start + travel * time - end).normalize_or(-travel.normalize()),
        ))
    }
}
