//! Free polygons: rigid bodies, with a ball just inside each corner, one at the centre and a link for each side.

use glam::{DVec2, Vec2};
use jostle_core::internal::{
    BodyState, add_body, check_ball, check_polygon, next_ids, over_limit, point, positive, scalar,
};
use jostle_core::{BallDef, GroupId, LinkDef, Result, World, limits};

use super::assembly::{Assembly, check_room};

/// The balls have a radius of this share of the area over the perimeter, which is a twelfth of a square's side.
const BALL_SHARE: f64 = 1.0 / 3.0;

/// Builds a rigid [`Body`](jostle_core::Body): a uniform plate that collides by its outline.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Polygon {
    corners: Vec<[f32; 2]>,
    density: f32,
    velocity: [f32; 2],
    spin: f32,
    turns: bool,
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

/// Where a polygon's balls are, and their shares of its mass.
struct Marks {
    radius: f32,
    /// The corners, and then the centre if it has one.
    points: Vec<DVec2>,
    shares: Vec<f64>,
}

impl Marks {
    /// If the centre can see every side it gets a ball too, with the mass that gives them all the plate's inertia.
    fn new(corners: &[DVec2], plate: &Plate) -> Self {
        let perimeter: f64 = sides(corners).map(|[a, b]| a.distance(b)).sum();
        let depth = |halvings: u32| BALL_SHARE * plate.area / perimeter / f64::from(1 << halvings);
        let fitting = (0..6)
            .map(depth)
            .find_map(|depth| Some((depth, inset(corners, depth)?)));
        let (radius, mut points) = fitting.unwrap_or_else(|| (depth(6), corners.into()));
        let mut shares = balanced(&points, plate.center);
        let least = 0.1 * plate.area.abs() / points.len() as f64;
        let faces_center = |[a, b]: [DVec2; 2]| {
            (a - plate.center).perp_dot(b - plate.center) * plate.area.signum() > least
        };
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
        }
        Self {
            radius: radius.abs() as f32,
            points,
            shares,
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
            spin: 0.0,
            turns: true,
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

    /// Its spin at birth, in radians per second anticlockwise.
    pub fn with_spin(self, spin: f32) -> Self {
        Self { spin, ..self }
    }

    /// With `false` its angle never changes, as suits a character.
    pub fn with_turns(self, turns: bool) -> Self {
        Self { turns, ..self }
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

    /// Adds it. The balls are fixed to it: its corners, in order, and then one at its centre unless it is very concave.
    /// The links are its sides. [`World::body_of`] any of the balls is the body.
    pub fn build(&self, world: &mut World) -> Result<Assembly> {
        if self.corners.len() > limits::CORNERS {
            return Err(over_limit(
                "corners",
                self.corners.len(),
                limits::CORNERS,
                "simplify the shape",
            ));
        }
        let corners: Vec<DVec2> = check_polygon(self.corners.clone())?
            .into_iter()
            .map(|corner| Vec2::from(corner).as_dvec2())
            .collect();
        let plate = Plate::new(&corners);
        let marks = Marks::new(&corners, &plate);
        check_room(world, marks.points.len() as f64, corners.len() as f64)?;
        let body = self.body(world, &corners, &plate, &marks)?;

        let ball = |index: usize| {
            let velocity =
                Vec2::from(body.velocity) + Vec2::from(body.marks[index].1).perp() * body.spin;
            let mass = f64::from(self.density) * plate.area.abs() * marks.shares[index];
            let ball = self
                .ball
                .with_position(marks.points[index].as_vec2())
                .with_velocity(velocity);
            ball.with_radius(marks.radius)
                .with_mass(mass as f32)
                .with_collides(index < corners.len())
        };
        (0..marks.points.len()).try_for_each(|index| check_ball(world, &ball(index)))?;
        body.check()?;
        let balls = (0..marks.points.len())
            .map(|index| world.add_ball(ball(index)))
            .collect::<Result<Vec<_>>>()?;
        let sides =
            (0..corners.len()).map(|corner| [balls[corner], balls[(corner + 1) % corners.len()]]);
        let links = sides
            .map(|ends| world.add_link(ends, LinkDef::rod().with_solid(true)))
            .collect::<Result<Vec<_>>>()?;
        add_body(world, &body)?;
        Ok(Assembly { balls, links })
    }

    /// With the ids that it and its parts are about to get.
    fn body(
        &self,
        world: &World,
        corners: &[DVec2],
        plate: &Plate,
        marks: &Marks,
    ) -> Result<BodyState> {
        let arm = |point: &DVec2| (*point - plate.center).as_vec2().to_array();
        let ids = next_ids(world);
        Ok(BodyState {
            id: ids.body,
            position: plate.center.into(),
            angle: 0.0,
            velocity: point("velocity", self.velocity)?,
            spin: scalar("spin", self.spin)?,
            mass: (f64::from(positive("density", self.density)?) * plate.area.abs()) as f32,
            gyration: plate.spread.sqrt() as f32,
            turns: self.turns,
            tag: 0,
            corners: corners.iter().map(arm).collect(),
            marks: (ids.ball..).zip(marks.points.iter().map(arm)).collect(),
            built: marks.points.len(),
            first_side: ids.link,
        })
    }
}
