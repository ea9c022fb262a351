//! Where balls meet a body's outline. Slow ones at a convex body are the most, and are taken a vector at a time.

use fearless_simd::prelude::*;
use glam::Vec2;

use crate::base::wide::{
    BLOCK, Wide, load, load_pair, max, min, positive, set_bits, spilled, splat,
};
use crate::model::balls::Columns;
use crate::model::bodies::PlacedBody;
use crate::model::bodies::figure::Figure;
use crate::model::walls::segment::Segment;
use crate::neighbours::patch::FAST;
use crate::physics::contact::FRINGE;

/// A contact, as it was when the substep began.
pub(super) struct Facing {
    pub face: u32,
    /// From the body's centre, and away from the body.
    pub arm: Vec2,
    pub normal: Vec2,
    pub gap: f32,
}

/// `turn` is a cosine and a sine.
#[inline(always)]
fn turned<S: Simd>([x, y]: [Wide<S>; 2], turn: Vec2) -> [Wide<S>; 2] {
    [x * turn.x - y * turn.y, x * turn.y + y * turn.x]
}

/// A vector of balls, as a body sees them.
pub(super) struct Visitors<S: Simd> {
    /// From its centre, in the world.
    arm: [Wide<S>; 2],
    /// In the frame in which it was built.
    start: [Wide<S>; 2],
    travel: [Wide<S>; 2],
    radius: Wide<S>,
}

impl<S: Simd> Visitors<S> {
    /// The balls have moved for `dt`, and the body has yet to.
    #[inline(always)]
    pub fn new(
        simd: S,
        body: &PlacedBody,
        columns: &Columns<&[f32]>,
        rows: &[usize],
        dt: f32,
    ) -> Self {
        let [mut arms, mut velocities] = [[[0.0; BLOCK]; 2]; 2];
        let mut radii = [0.0; BLOCK];
        for (lane, &row) in (0..BLOCK).zip(rows) {
            let arm = (columns.exact_position(row) - body.position).as_vec2();
            [arms[0][lane], arms[1][lane]] = arm.into();
            [velocities[0][lane], velocities[1][lane]] = columns.velocity(row).into();
            radii[lane] = columns.radius[row] * columns.core(row);
        }
        let [x, y] = load_pair(simd, &arms, 0);
        let [vx, vy] = load_pair(simd, &velocities, 0);
        let arm @ [x, y] = [x - vx * dt, y - vy * dt];
        let travel = [
            (vx - body.velocity.x + y * body.spin) * dt,
            (vy - body.velocity.y - x * body.spin) * dt,
        ];
        let back = Vec2::new(body.turn.x, -body.turn.y);
        Self {
            arm,
            start: turned::<S>(arm, back),
            travel: turned::<S>(travel, back),
            radius: load(simd, &radii, 0),
        }
    }

    /// Visits each contact of the first `count`, with its lane.
    #[inline(always)]
    pub fn meet(&self, body: &PlacedBody, count: usize, mut visit: impl FnMut(usize, Facing)) {
        let (radius, [dx, dy]) = (self.radius, self.travel);
        let in_use = (1 << count) - 1;
        let is_fast = (dx * dx + dy * dy).simd_gt(radius * (FAST * FAST) * radius);
        let (mut alone, mut near) = (in_use, 0);
        let mut found = [[0.0; BLOCK]; 6];
        if body.figure.pieces.len() == 1 {
            let (face, normal, distance) =
                nearest_on_convex(radius.token(), &body.figure, self.start);
            let closing = -(dx * normal[0] + dy * normal[1]);
            let gap = distance - radius;
            alone &= is_fast.to_bitmask();
            near = in_use
                & gap
                    .simd_lt(radius * FRINGE + positive(closing))
                    .to_bitmask();
            let [nx, ny] = turned::<S>(normal, body.turn);
            let [x, y] = [self.arm[0] - nx * distance, self.arm[1] - ny * distance];
            found = [
                spilled(face),
                spilled(x),
                spilled(y),
                spilled(nx),
                spilled(ny),
                spilled(gap),
            ];
        }
        // Lane by lane, so that the vectors' width does not show in the order.
        for lane in set_bits(alone | near).map(|lane| lane % BLOCK) {
            if alone >> lane & 1 == 0 {
                let [face, x, y, nx, ny, gap] = &found;
                visit(
                    lane,
                    Facing {
                        face: face[lane] as u32,
                        arm: Vec2::new(x[lane], y[lane]),
                        normal: Vec2::new(nx[lane], ny[lane]),
                        gap: gap[lane],
                    },
                );
                continue;
            }
            let pair = |[x, y]: [Wide<S>; 2]| Vec2::new(spilled(x)[lane], spilled(y)[lane]);
            let visitor = Visitor {
                start: pair(self.start),
                travel: pair(self.travel),
                radius: spilled(radius)[lane],
            };
            let center = pair(self.arm);
            visitor.meet(&body.figure, &mut |face, normal, gap| {
                let normal = body.turn.rotate(normal);
                let arm = center - normal * (gap + visitor.radius);
                visit(
                    lane,
                    Facing {
                        face: face as u32,
                        arm,
                        normal,
                        gap,
                    },
                );
            });
        }
    }
}

/// The number of the face, or of the corner that it starts with; the normal; and the distance, which is negative inside.
#[inline(always)]
fn nearest_on_convex<S: Simd>(
    simd: S,
    figure: &Figure,
    [x, y]: [Wide<S>; 2],
) -> (Wide<S>, [Wide<S>; 2], Wide<S>) {
    let mut height = splat(simd, f32::MIN);
    let [mut number, mut nx, mut ny, mut along, mut length] = [splat(simd, 0.0); 5];
    for (index, face) in figure.faces.iter().enumerate() {
        let (x, y) = (x - face.start.x, y - face.start.y);
        let own = x * face.normal.x + y * face.normal.y;
        let is_higher = own.simd_gt(height);
        height = max(own, height);
        number = is_higher.select(splat(simd, index as f32), number);
        nx = is_higher.select(splat(simd, face.normal.x), nx);
        ny = is_higher.select(splat(simd, face.normal.y), ny);
        along = is_higher.select(y * face.normal.x - x * face.normal.y, along);
        length = is_higher.select(splat(simd, face.length), length);
    }
    let beyond = along - min(positive(along), length);
    let distance = (height * height + beyond * beyond).sqrt();
    let is_at_corner = height.simd_gt(0.0) & beyond.simd_ne(0.0) & distance.simd_gt(0.0);
    let (up, aside) = (height / distance, beyond / distance);
    let normal = [
        is_at_corner.select(nx * up - ny * aside, nx),
        is_at_corner.select(ny * up + nx * aside, ny),
    ];
    let is_last = number.simd_eq((figure.faces.len() - 1) as f32);
    let next = is_last.select(splat(simd, 0.0), number + 1.0);
    let number = (is_at_corner & beyond.simd_gt(0.0)).select(next, number);
    (number, normal, is_at_corner.select(distance, height))
}

/// One of them, in the frame in which the body was built.
struct Visitor {
    start: Vec2,
    travel: Vec2,
    radius: f32,
}

impl Visitor {
    /// Visits the face, the normal and the gap of each contact.
    fn meet(&self, figure: &Figure, visit: &mut dyn FnMut(usize, Vec2, f32)) {
        let margin = FRINGE * self.radius;
        let is_fast = self.travel.length_squared() > FAST * FAST * self.radius * self.radius;
        figure.visit_facing(self.start, |face, normal, distance| {
            let closing = if is_fast {
                0.0
            } else {
                -self.travel.dot(normal)
            };
            if distance - self.radius < margin + closing.max(0.0) {
                visit(face, normal, distance - self.radius);
            }
        });
        if is_fast
            && let Some((face, normal, gap)) = self.first_hit(figure).filter(|hit| hit.2 >= margin)
        {
            visit(face, normal, gap);
        }
    }

    #[cold]
    fn first_hit(&self, figure: &Figure) -> Option<(usize, Vec2, f32)> {
        let faces = figure
            .faces
            .iter()
            .enumerate()
            .take_while(|_| !figure.encloses(self.start));
        let hits = faces.filter_map(|(index, face)| {
            let side = Segment::line([face.start, face.end()].map(|end| end.as_dvec2()));
            let (time, normal) = side.sweep(
                self.start.as_dvec2(),
                self.travel.as_dvec2(),
                self.radius.into(),
            )?;
            Some((time as f32, index, normal.as_vec2()))
        });
        let (time, face, normal) = hits.min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some((face, normal, -self.travel.dot(normal) * time))
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    #[test]
    fn vectors_find_the_contacts_that_one_ball_does() {
        let corners = [[-2.0, -1.0], [3.0, -1.5], [2.5, 1.0], [-1.0, 4.0]];
        let figure = Figure::new(corners.map(Vec2::from).into());
        for index in 0..400 {
            let start = Vec2::new((index % 20) as f32, (index / 20) as f32) * 0.51 - 4.93;
            let [face, x, y, distance] = dispatch!(Level::new(), simd => {
                let point = [splat(simd, start.x), splat(simd, start.y)];
                let (face, [x, y], distance) = nearest_on_convex(simd, &figure, point);
                [face, x, y, distance].map(|vector| spilled(vector)[0])
            });
            let mut expected = Vec::new();
            figure.visit_facing(start, |face, way, far| expected.push((face, way, far)));
            let [(expected_face, normal, expected_distance)] = expected[..] else {
                panic!("{expected:?} at {start}");
            };
            assert_eq!(face as usize, expected_face, "at {start}");
            assert!(normal.abs_diff_eq(Vec2::new(x, y), 1e-4), "at {start}");
            assert!((distance - expected_distance).abs() < 1e-5, "at {start}");
        }
    }
}
