//! Free polygons: a ball at each corner, a solid rod along each side, and braces inside.

use glam::{DVec2, Vec2};
use jostle_core::internal::{
    add_solid_ring, check_ball, check_polygon, invalid, over_limit, point, positive,
};
use jostle_core::{BallDef, GroupId, LinkDef, Result, World};

use super::assembly::{Assembly, check_room};

/// The most corners that a free polygon may have.
const MOST_CORNERS: usize = 64;
/// The corners are rounded to this share of the area over the perimeter, which is a twelfth of a square's side.
const ROUNDING: f64 = 1.0 / 3.0;

/// Builds a free, stiff, solid shape with slightly rounded corners.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Polygon {
    corners: Vec<[f32; 2]>,
    density: f32,
    velocity: [f32; 2],
    ball: BallDef,
}

/// What a uniform plate has. The area is negative if its corners go clockwise.
struct Plate {
    area: f64,
    center: DVec2,
    /// The mean square of the distance from the centre.
    spread: f64,
}

fn sides(corners: &[DVec2]) -> impl Iterator<Item = [DVec2; 2]> {
    (0..corners.len()).map(|index| [corners[index], corners[(index + 1) % corners.len()]])
}

impl Plate {
    fn new(corners: &[DVec2]) -> Self {
        let origin = corners[0];
        let mut area = 0.0;
        let mut moment = DVec2::ZERO;
        let mut second_moment = 0.0;
        for [a, b] in sides(corners).map(|ends| ends.map(|end| end - origin)) {
            let triangle = 0.5 * a.perp_dot(b);
            area += triangle;
            moment += (a + b) * (triangle / 3.0);
            second_moment += (a.dot(a) + a.dot(b) + b.dot(b)) * (triangle / 6.0);
        }
        let center = moment / area;
        Self {
            area,
            center: origin + center,
            spread: second_moment / area - center.length_squared(),
        }
    }
}

/// The corners of the outline that lies `depth` to the left of this one. `None` if a side would shrink too much.
fn inset(corners: &[DVec2], depth: f64) -> Option<Vec<DVec2>> {
    let normals: Vec<DVec2> = sides(corners)
        .map(|[a, b]| (b - a).normalize().perp())
        .collect();
    let moved = |index: usize| {
        let before = normals[(index + corners.len() - 1) % corners.len()];
        let after = normals[index];
        corners[index] + (before + after) * (depth / (1.0 + before.dot(after)))
    };
    let inner: Vec<DVec2> = (0..corners.len()).map(moved).collect();
    let is_kept = |([a, b], [c, d]): ([DVec2; 2], [DVec2; 2])| {
        (d - c).dot(b - a) > 0.25 * (b - a).length_squared()
    };
    let is_simple = check_polygon(inner.iter().map(|corner| corner.as_vec2().into()).collect())
        .is_ok_and(|kept| kept.len() == corners.len());
    (is_simple && sides(corners).zip(sides(&inner)).all(is_kept)).then_some(inner)
}

/// Shares of a mass, as even as can be, that put its centre at `center`. None is less than a tenth of an even share.
fn balanced(points: &[DVec2], center: DVec2) -> Vec<f64> {
    let count = points.len() as f64;
    let mean = points.iter().sum::<DVec2>() / count;
    let scatter = points
        .iter()
        .map(|&point| point - mean)
        .map(|arm| glam::DMat2::from_cols(arm * arm.x, arm * arm.y));
    let tilt = scatter.sum::<glam::DMat2>().inverse() * (center - mean);
    let shares: Vec<f64> = points
        .iter()
        .map(|&point| (1.0 / count + tilt.dot(point - mean)).max(0.1 / count))
        .collect();
    let total: f64 = shares.iter().sum();
    shares.into_iter().map(|share| share / total).collect()
}

/// Three corners that make a wide triangle.
fn anchors(corners: &[DVec2]) -> [usize; 3] {
    let best = |score: &dyn Fn(DVec2) -> f64| {
        (0..corners.len())
            .max_by(|&a, &b| score(corners[a]).total_cmp(&score(corners[b])))
            .unwrap_or(0)
    };
    let first = best(&|corner| corner.distance_squared(corners[0]));
    let second = best(&|corner| corner.distance_squared(corners[first]));
    let third = best(&|corner| {
        (corner - corners[first])
            .perp_dot(corners[second] - corners[first])
            .abs()
    });
    [first, second, third]
}

/// The balls, and which of them are braced to each other.
struct Frame {
    /// The corners, and then the hub if there is one.
    points: Vec<DVec2>,
    shares: Vec<f64>,
    braces: Vec<[usize; 2]>,
}

impl Frame {
    /// If the centre can see every side, a hub there holds the corners, and takes the mass that gives the plate's inertia.
    /// Otherwise three of the corners hold the rest.
    fn new(mut points: Vec<DVec2>, plate: &Plate) -> Self {
        let count = points.len();
        let mut shares = balanced(&points, plate.center);
        let least = 0.1 * plate.area.abs() / count as f64;
        let faces_center = |[a, b]: [DVec2; 2]| {
            (a - plate.center).perp_dot(b - plate.center) * plate.area.signum() > least
        };
        let mut braces: Vec<[usize; 2]>;
        if sides(&points).all(faces_center) {
            let spread: f64 = points
                .iter()
                .zip(&shares)
                .map(|(point, share)| share * point.distance_squared(plate.center))
                .sum();
            let outside = (plate.spread / spread).min(0.95);
            shares.iter_mut().for_each(|share| *share *= outside);
            shares.push(1.0 - outside);
            points.push(plate.center);
            braces = (0..count).map(|corner| [corner, count]).collect();
        } else {
            let pairs = anchors(&points).into_iter().flat_map(|anchor| {
                (0..count).map(move |corner| [anchor.min(corner), anchor.max(corner)])
            });
            braces = pairs
                .filter(|&[a, b]| b - a > 1 && b - a < count - 1)
                .collect();
            braces.sort_unstable();
            braces.dedup();
        }
        Self {
            points,
            shares,
            braces,
        }
    }
}

impl Polygon {
    /// A shape with these corners, in either winding, and a density of 1. It may be concave, but may not cross itself.
    pub fn new(corners: impl IntoIterator<Item = impl Into<[f32; 2]>>) -> Self {
        Self {
            corners: corners.into_iter().map(Into::into).collect(),
            density: 1.0,
            velocity: [0.0; 2],
            ball: BallDef::new([0.0; 2]).with_color([0xd4, 0xa3, 0x73]),
        }
    }

    /// Its mass per unit of area.
    pub fn with_density(self, density: f32) -> Self {
        Self { density, ..self }
    }

    /// Its velocity at birth.
    pub fn with_velocity(self, velocity: impl Into<[f32; 2]>) -> Self {
        Self {
            velocity: velocity.into(),
            ..self
        }
    }

    /// Its red, green and blue.
    pub fn with_color(self, color: [u8; 3]) -> Self {
        Self {
            ball: self.ball.with_color(color),
            ..self
        }
    }

    /// The group that gives it a material and decides what it touches.
    pub fn with_group(self, group: GroupId) -> Self {
        Self {
            ball: self.ball.with_group(group),
            ..self
        }
    }

    /// Adds it. The balls are its corners, in order, and then one at its centre unless it is very concave.
    /// [`World::pose_of`] them is its centre, and the direction of its first side.
    pub fn build(&self, world: &mut World) -> Result<Assembly> {
        if self.corners.len() > MOST_CORNERS {
            return Err(over_limit(
                "corners",
                self.corners.len(),
                MOST_CORNERS,
                "simplify the shape",
            ));
        }
        let corners: Vec<DVec2> = check_polygon(self.corners.clone())?
            .into_iter()
            .map(|corner| Vec2::from(corner).as_dvec2())
            .collect();
        let density = f64::from(positive("density", self.density)?);
        let velocity = point("velocity", self.velocity)?;
        let plate = Plate::new(&corners);
        let perimeter: f64 = sides(&corners).map(|[a, b]| a.distance(b)).sum();
        let mut depths =
            (0..6).map(|halvings| ROUNDING * plate.area / perimeter / f64::from(1 << halvings));
        let Some((radius, inner)) =
            depths.find_map(|depth| Some((depth.abs() as f32, inset(&corners, depth)?)))
        else {
            return Err(invalid(
                "corners",
                "make a shape that is too thin somewhere; widen it, or leave out its shortest sides",
            ));
        };
        let frame = Frame::new(inner, &plate);
        check_room(
            world,
            frame.points.len() as f64,
            (corners.len() + frame.braces.len()) as f64,
        )?;

        let ball = |index: usize| {
            let mass = density * plate.area.abs() * frame.shares[index];
            let ball = self
                .ball
                .with_position(frame.points[index].as_vec2())
                .with_velocity(velocity);
            ball.with_radius(radius)
                .with_mass(mass as f32)
                .with_collides(index < corners.len())
        };
        (0..frame.points.len()).try_for_each(|index| check_ball(world, &ball(index)))?;
        let balls = (0..frame.points.len())
            .map(|index| world.add_ball(ball(index)))
            .collect::<Result<Vec<_>>>()?;
        let sides = (0..corners.len()).map(|corner| ([corner, (corner + 1) % corners.len()], true));
        let rods = sides.chain(frame.braces.iter().map(|&ends| (ends, false)));
        let links = rods
            .map(|(ends, solid)| {
                world.add_link(ends.map(|end| balls[end]), LinkDef::rod().with_solid(solid))
            })
            .collect::<Result<Vec<_>>>()?;
        add_solid_ring(world, &balls[..corners.len()])?;
        Ok(Assembly { balls, links })
    }
}
