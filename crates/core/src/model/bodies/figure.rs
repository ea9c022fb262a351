//! A body's outline, as it was built, around its centre of mass.

use glam::Vec2;

use super::convex::{convex_hull, convex_pieces};

/// A corner of an anticlockwise ring, and the side that starts there.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Face {
    pub start: Vec2,
    /// It points outwards.
    pub normal: Vec2,
    pub length: f32,
}

impl Face {
    pub fn new(start: Vec2, end: Vec2) -> Self {
        Self {
            start,
            normal: -(end - start).perp().normalize_or(Vec2::X),
            length: start.distance(end),
        }
    }

    /// From its start towards its end.
    #[inline]
    pub fn direction(&self) -> Vec2 {
        self.normal.perp()
    }

    #[inline]
    pub fn end(&self) -> Vec2 {
        self.start + self.direction() * self.length
    }

    /// How far a point is in front of it.
    #[inline]
    pub fn height(&self, point: Vec2) -> f32 {
        self.normal.dot(point - self.start)
    }

    /// How far along it a point is.
    #[inline]
    pub fn along(&self, point: Vec2) -> f32 {
        self.direction().dot(point - self.start)
    }

    #[inline]
    pub fn nearest(&self, point: Vec2) -> Vec2 {
        self.start + self.direction() * self.along(point).max(0.0).min(self.length)
    }

    /// `turn` is a cosine and a sine.
    #[inline]
    pub fn turned(&self, turn: Vec2) -> Self {
        Self {
            start: turn.rotate(self.start),
            normal: turn.rotate(self.normal),
            length: self.length,
        }
    }
}

fn faces_of(ring: &[Vec2]) -> Vec<Face> {
    let sides = ring.iter().zip(ring.iter().cycle().skip(1));
    sides.map(|(&start, &end)| Face::new(start, end)).collect()
}

/// Where an outline is nearest to a point.
#[derive(Clone, Copy)]
pub(crate) struct Nearest {
    pub face: usize,
    /// It points outwards.
    pub normal: Vec2,
    /// Negative if the point is inside.
    pub distance: f32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Figure {
    /// In the order that they were given.
    pub corners: Vec<Vec2>,
    is_clockwise: bool,
    pub faces: Vec<Face>,
    pub pieces: Vec<Vec<Face>>,
    pub hull: Vec<Face>,
    /// No point of it is further from the centre.
    pub reach: f32,
    /// Twice its area over its perimeter: the thickness of a plank, or half the side of a square.
    pub thickness: f32,
    /// The side of a square with its area.
    pub size: f32,
}

impl Figure {
    /// That of a body of balls, which has only their size.
    pub fn without_outline(radius: f32) -> Self {
        Self {
            reach: 2.0 * radius,
            thickness: 2.0 * radius,
            size: 2.0 * radius,
            ..Self::default()
        }
    }

    pub fn new(corners: Vec<Vec2>) -> Self {
        let sides = corners.iter().zip(corners.iter().cycle().skip(1));
        let area: f64 = sides
            .map(|(a, b)| 0.5 * a.as_dvec2().perp_dot(b.as_dvec2()))
            .sum();
        let mut ring = corners.clone();
        if area < 0.0 {
            ring.reverse();
        }
        let faces = faces_of(&ring);
        let perimeter: f32 = faces.iter().map(|face| face.length).sum();
        Self {
            is_clockwise: area < 0.0,
            hull: faces_of(&convex_hull(&ring)),
            pieces: convex_pieces(&ring)
                .iter()
                .map(|piece| faces_of(piece))
                .collect(),
            reach: ring
                .iter()
                .map(|corner| corner.length())
                .fold(0.0, f32::max),
            thickness: 2.0 * (area.abs() as f32) / perimeter,
            size: area.abs().sqrt() as f32,
            faces,
            corners,
        }
    }

    /// The place of a face among the sides as they were given.
    pub fn side_of(&self, face: usize) -> usize {
        let count = self.faces.len();
        if self.is_clockwise {
            (2 * count - 2 - face) % count
        } else {
            face
        }
    }

    pub fn encloses(&self, point: Vec2) -> bool {
        let is_behind = |face: &Face| face.height(point) <= 0.0;
        self.pieces.iter().any(|piece| piece.iter().all(is_behind))
    }

    /// Visits each face that a point is before, or off the first corner of, with the normal and the distance. For a point
    /// inside that is only the nearest.
    #[inline]
    pub fn visit_facing(&self, point: Vec2, mut visit: impl FnMut(usize, Vec2, f32)) {
        if self.encloses(point) {
            let nearest = self.nearest(point);
            return visit(nearest.face, nearest.normal, nearest.distance);
        }
        let last = &self.faces[self.faces.len() - 1];
        let mut is_past_last = last.along(point) > last.length;
        for (index, face) in self.faces.iter().enumerate() {
            let (along, height) = (face.along(point), face.height(point));
            if along < 0.0 && is_past_last {
                let away = point - face.start;
                visit(index, away.normalize_or(face.normal), away.length());
            }
            is_past_last = along > face.length;
            if along >= 0.0 && !is_past_last && height >= 0.0 {
                visit(index, face.normal, height);
            }
        }
    }

    #[inline]
    pub fn nearest(&self, point: Vec2) -> Nearest {
        let mut best = (0, Vec2::ZERO, f32::INFINITY);
        for (index, face) in self.faces.iter().enumerate() {
            let away = point - face.nearest(point);
            if away.length_squared() < best.2 {
                best = (index, away, away.length_squared());
            }
        }
        let (face, away, squared) = best;
        let sign = if self.encloses(point) { -1.0 } else { 1.0 };
        let own = &self.faces[face];
        let is_beside = (0.0..=own.length).contains(&own.along(point));
        Nearest {
            face,
            normal: if is_beside {
                own.normal
            } else {
                (away * sign).normalize_or(own.normal)
            },
            distance: squared.sqrt() * sign,
        }
    }
}
