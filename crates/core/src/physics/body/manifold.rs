//! Where a convex piece of a body meets another, a circle or a plane. The piece's faces count from its body's centre.

use glam::Vec2;

use crate::model::bodies::figure::Face;

/// Up to two points of contact along one normal. If there is only one, it is there twice.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Manifold {
    /// From the piece to the other.
    pub normal: Vec2,
    pub points: [Vec2; 2],
    pub gaps: [f32; 2],
}

impl Manifold {
    pub fn at_point(normal: Vec2, point: Vec2, gap: f32) -> Self {
        Self {
            normal,
            points: [point; 2],
            gaps: [gap; 2],
        }
    }

    pub fn gap(&self) -> f32 {
        self.gaps[0].min(self.gaps[1])
    }

    /// Itself if it is within `margin`, and otherwise its gap.
    fn within(self, margin: f32) -> Result<Self, f32> {
        if self.gap() > margin {
            Err(self.gap())
        } else {
            Ok(self)
        }
    }
}

/// What two things may do before they are looked at again.
#[derive(Clone, Copy)]
pub(crate) struct Prospect {
    /// They cannot close a larger gap.
    pub margin: f32,
    /// The travel of the other, as the piece sees it.
    pub travel: Vec2,
    /// A smaller overlap is only that of resting.
    pub slop: f32,
}

/// A face, as a line that may part two pieces.
#[derive(Clone, Copy)]
struct Axis {
    face: usize,
    gap: f32,
    /// The gap after the travel. A face that does not part them now has none.
    gap_ahead: f32,
}

impl Axis {
    /// Any face that parts two pieces keeps them apart. The one that will do so longest is least in their way, so a crate
    /// that slides over a seam is carried by the next floor, and not stopped by its edge.
    #[inline]
    fn is_better(&self, other: &Self, by: f32) -> bool {
        if self.gap_ahead == other.gap_ahead {
            self.gap > other.gap + by
        } else {
            self.gap_ahead > other.gap_ahead + by
        }
    }
}

/// The best of a piece's faces against another that is `apart` from it, and the widest gap at any.
#[inline]
fn best_axis(own: &[Face], other: &[Face], apart: Vec2, prospect: Prospect) -> (Axis, f32) {
    let mut best = Axis {
        face: 0,
        gap: f32::MIN,
        gap_ahead: f32::MIN,
    };
    let mut widest = f32::MIN;
    for (index, face) in own.iter().enumerate() {
        let mut lowest = f32::MAX;
        for corner in other {
            let height = face.normal.dot(corner.start);
            lowest = if height < lowest { height } else { lowest };
        }
        let gap = lowest + face.height(apart);
        let is_parting = gap > -prospect.slop;
        let axis = Axis {
            face: index,
            gap,
            gap_ahead: if is_parting {
                gap + face.normal.dot(prospect.travel)
            } else {
                f32::MIN
            },
        };
        if axis.is_better(&best, 0.0) {
            best = axis;
        }
        widest = if gap > widest { gap } else { widest };
    }
    (best, widest)
}

/// The part of the other's most opposed face that lies before this one, or else its end that comes nearest to that.
#[inline]
fn clip(face: &Face, other: &[Face], apart: Vec2) -> Manifold {
    let mut opposed = &other[0];
    for candidate in &other[1..] {
        if candidate.normal.dot(face.normal) < opposed.normal.dot(face.normal) {
            opposed = candidate;
        }
    }
    // It runs the other way.
    let [first, last] = [opposed.end() + apart, opposed.start + apart];
    let [from, to] = [face.along(first), face.along(last)];
    let per_span = 1.0 / (to - from).max(f32::MIN_POSITIVE);
    let points = [0.0, face.length].map(|along| {
        #[expect(
            clippy::manual_clamp,
            reason = "a side that is seen end on gives no number"
        )]
        let share = ((along - from) * per_span).max(0.0).min(1.0);
        first + (last - first) * share
    });
    Manifold {
        normal: face.normal,
        points,
        gaps: points.map(|point| face.height(point)),
    }
}

/// The other's faces count from a point that is `apart` from the piece's centre. The error is a gap that they have at least.
#[inline]
pub(crate) fn with_piece(
    own: &[Face],
    other: &[Face],
    apart: Vec2,
    prospect: Prospect,
) -> Result<Manifold, f32> {
    let (own_axis, gap) = best_axis(own, other, apart, prospect);
    if gap > prospect.margin {
        return Err(gap);
    }
    let reversed = Prospect {
        travel: -prospect.travel,
        ..prospect
    };
    let (other_axis, gap) = best_axis(other, own, -apart, reversed);
    if gap > prospect.margin {
        return Err(gap);
    }
    // Between faces that lie on each other the other's wins, since a wall's does not rock.
    if own_axis.is_better(&other_axis, 0.01 * prospect.slop) {
        return Ok(clip(&own[own_axis.face], other, apart));
    }
    let seen = clip(&other[other_axis.face], own, -apart);
    Ok(Manifold {
        normal: -seen.normal,
        points: seen.points.map(|point| point + apart),
        gaps: seen.gaps,
    })
}

pub(crate) fn with_circle(
    own: &[Face],
    center: Vec2,
    radius: f32,
    margin: f32,
) -> Result<Manifold, f32> {
    let is_inside = own.iter().all(|face| face.height(center) <= 0.0);
    let distance = |face: &&Face| face.nearest(center).distance_squared(center);
    let face = own
        .iter()
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))
        .unwrap_or(&own[0]);
    let point = face.nearest(center);
    let normal = if is_inside {
        face.normal
    } else {
        (center - point).normalize_or(face.normal)
    };
    Manifold::at_point(normal, point, normal.dot(center - point) - radius).within(margin)
}

/// With all that is further than `distance` along `normal`.
pub(crate) fn with_plane(
    own: &[Face],
    normal: Vec2,
    distance: f32,
    margin: f32,
) -> Result<Manifold, f32> {
    let gap = |point: Vec2| distance - normal.dot(point);
    let mut points = [own[0].start, own[1].start];
    for face in &own[2..] {
        let higher = usize::from(gap(points[1]) > gap(points[0]));
        if gap(face.start) < gap(points[higher]) {
            points[higher] = face.start;
        }
    }
    let gaps = points.map(gap);
    Manifold {
        normal,
        points,
        gaps,
    }
    .within(margin)
}
