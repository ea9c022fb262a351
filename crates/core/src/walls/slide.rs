//! Stops one ball at the walls. It comes last in a substep and sweeps the whole path, so nothing tunnels.

use glam::DVec2;

use super::piece::Piece;
use super::{Walls, widen};
use crate::group::{Groups, Material};
use crate::settings::Container;

/// Walls that one ball may be turned by in one substep before it counts as wedged.
const MOST_TURNS: usize = 6;
/// Overlaps this small, in radii, are rounding.
const TOLERANCE: f64 = 1e-7;
/// A piece that rises less than this, in radii, above a wall already met is a seam in that wall.
const SEAM: f64 = 1e-4;
/// Radii per frame at which a ball leaves an obstacle that it overlaps.
const RECOVERY: f64 = 0.1;

#[derive(Clone, Copy)]
pub(crate) struct Mover {
    pub position: DVec2,
    /// What everything but the walls has made of its velocity, and what that was a substep ago.
    pub velocity: DVec2,
    pub velocity_before: DVec2,
    pub radius: f64,
    pub group: u8,
}

/// One wall's part in turning a ball.
#[derive(Clone, Copy)]
pub(crate) struct Touch {
    /// `None` is the container.
    pub body: Option<u32>,
    pub velocity_change: DVec2,
    /// Zero unless the ball was already on its way in.
    pub closing_speed: f64,
}

#[derive(Clone, Copy)]
pub(crate) struct Path {
    pub travel: DVec2,
    pub velocity: DVec2,
}

/// The tangent to a wall where the ball meets it.
#[derive(Clone, Copy)]
struct Plane {
    normal: DVec2,
    /// How far the ball may move into it. Negative if it has to move out.
    gap: f64,
    /// How far the wall's surface is from the ball's centre.
    depth: f64,
    velocity: DVec2,
    body: Option<u32>,
}

#[derive(Default)]
pub(crate) struct Scratch {
    nearby: Vec<Piece>,
    pub touches: Vec<Touch>,
}

pub(crate) struct Slider<'a> {
    pub walls: &'a Walls,
    pub groups: &'a Groups,
    pub dt: f64,
    pub substeps: u32,
}

impl Slider<'_> {
    /// Returns the ball's path if a wall changed it, and how much further it can go before it meets an obstacle.
    pub fn slide(&self, ball: &Mover, scratch: &mut Scratch) -> (Option<Path>, f64) {
        scratch.touches.clear();
        let wall_travel = f64::from(self.walls.top_speed) * self.dt;
        let speed = ball
            .velocity
            .length_squared()
            .max(ball.velocity_before.length_squared())
            .sqrt();
        let furthest = speed * self.dt + 4.0 * wall_travel + 0.5 * ball.radius;
        let room = self.find_nearby(ball, furthest + wall_travel, &mut scratch.nearby);

        // A ball with no room for its whole radius is squashed rather than let through.
        let mut paths = [1.0, 0.75, 0.4, 0.05].into_iter().filter_map(|share| {
            let path = self.find_path(
                &Mover {
                    radius: ball.radius * share,
                    ..*ball
                },
                scratch,
            )?;
            (scratch.nearby.is_empty() || path.travel.length() <= furthest).then_some(path)
        });
        let Some(path) = paths.next() else {
            scratch.touches.clear();
            return (
                Some(Path {
                    travel: DVec2::ZERO,
                    velocity: DVec2::ZERO,
                }),
                0.0,
            );
        };
        let clearance = if self.walls.bodies.is_empty() {
            room
        } else {
            room - path.travel.length() - wall_travel
        };
        ((!scratch.touches.is_empty()).then_some(path), clearance)
    }

    /// Lists the pieces within `travel` of the ball's surface, and returns a distance within which there is none.
    fn find_nearby(&self, ball: &Mover, travel: f64, nearby: &mut Vec<Piece>) -> f64 {
        nearby.clear();
        if self.walls.bodies.is_empty() {
            return f32::MAX.into();
        }
        let mut room = 2.0 * travel + 6.0 * ball.radius;
        self.walls
            .visit(ball.position, room + ball.radius, |piece| {
                if self
                    .groups
                    .touch(ball.group, self.walls.bodies[piece.body as usize].group)
                {
                    let gap = piece.nearest(ball.position).distance(ball.position)
                        - piece.radius
                        - ball.radius;
                    room = room.min(gap);
                    nearby.extend((gap <= travel).then_some(*piece));
                }
            });
        nearby.sort_unstable_by_key(|piece| (piece.body, piece.index));
        room
    }

    fn find_path(&self, ball: &Mover, scratch: &mut Scratch) -> Option<Path> {
        scratch.touches.clear();
        let mut path = Path {
            travel: ball.velocity * self.dt,
            velocity: ball.velocity,
        };
        let mut last: Option<Plane> = None;
        for _ in 0..=MOST_TURNS {
            let hit = self.first_obstacle(ball, path.travel, &scratch.nearby, last.as_ref());
            let Some(plane) = hit.or_else(|| self.container_wall(ball, path.travel)) else {
                return Some(path);
            };
            let before = path.velocity;
            let closing_speed = self.turn(ball, &plane, &mut path);
            if let Some(last) = last.replace(plane) {
                self.keep_off_both(ball, [&last, &plane], &mut path)?;
            }
            scratch.touches.push(Touch {
                body: plane.body,
                velocity_change: path.velocity - before,
                closing_speed,
            });
        }
        None
    }

    fn first_obstacle(
        &self,
        ball: &Mover,
        travel: DVec2,
        nearby: &[Piece],
        last: Option<&Plane>,
    ) -> Option<Plane> {
        let tolerance = TOLERANCE * ball.radius;
        let hits = nearby.iter().filter_map(|piece| {
            let body = &self.walls.bodies[piece.body as usize];
            let nearest = piece.nearest(ball.position);
            let alike = |last: &Plane| {
                last.body == Some(piece.body) || (!body.moves() && last.velocity == DVec2::ZERO)
            };
            if last.is_some_and(|last| {
                alike(last)
                    && piece.extent(last.normal, ball.position) + last.depth <= SEAM * ball.radius
            }) {
                return None;
            }
            let surface = if piece.radius > 0.0 {
                nearest + piece.normal_at(ball.position) * piece.radius
            } else {
                nearest
            };
            let velocity = body.velocity_at(surface);
            let gap = nearest.distance(ball.position) - piece.radius - ball.radius;
            let relative = travel - velocity * self.dt;
            // An overlap sorts before any hit, and the deepest first.
            let (order, normal) = match gap < 0.0 {
                true => (gap / ball.radius, piece.normal_at(ball.position)),
                false => piece.sweep(ball.position, relative, ball.radius)?,
            };
            let depth = -piece.extent(normal, ball.position);
            let recovery = if gap < 0.0 {
                RECOVERY * ball.radius / f64::from(self.substeps)
            } else {
                f64::MAX
            };
            let plane = Plane {
                normal,
                gap: (depth - ball.radius).max(-recovery),
                depth,
                velocity,
                body: Some(piece.body),
            };
            (relative.dot(normal) + plane.gap < -tolerance).then_some((order, plane))
        });
        hits.min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, plane)| plane)
    }

    fn container_wall(&self, ball: &Mover, travel: DVec2) -> Option<Plane> {
        let end = ball.position + travel;
        let inward = self.walls.contained(end, ball.radius) - end;
        // Rounding in the sum above must not count as a hit.
        let tolerance = TOLERANCE * ball.radius + 4.0 * f64::EPSILON * end.abs().max_element();
        if inward.abs().max_element() <= tolerance {
            return None;
        }
        let normal = match self.walls.container? {
            Container::Box { .. } if inward.x.abs() > inward.y.abs() => {
                DVec2::X * inward.x.signum()
            }
            Container::Box { .. } => DVec2::Y * inward.y.signum(),
            Container::Circle { center, .. } => (widen(center) - end).normalize_or(DVec2::Y),
        };
        let gap = -(travel + inward).dot(normal);
        Some(Plane {
            normal,
            gap,
            depth: gap + ball.radius,
            velocity: DVec2::ZERO,
            body: None,
        })
    }

    fn material(&self, ball: &Mover, plane: &Plane) -> Material {
        let own = self.groups.material(ball.group);
        let body = plane.body.map(|body| &self.walls.bodies[body as usize]);
        body.map_or(own, |body| own.overridden(body.friction, body.restitution))
    }

    /// Bends the path along one wall, and returns the speed at which the ball struck it.
    fn turn(&self, ball: &Mover, plane: &Plane, path: &mut Path) -> f64 {
        let normal = plane.normal;
        let material = self.material(ball, plane);
        // Only speed that the ball brought bounces. What this substep added is load, and load must come to rest.
        let closing = (plane.velocity - ball.velocity_before).dot(normal).max(0.0);
        let bounce = closing * f64::from(material.restitution);
        let relative = path.velocity - plane.velocity;
        let push = (bounce - relative.dot(normal)).max(0.0);
        let limit = push * f64::from(material.friction);
        let grip = normal.perp() * -relative.dot(normal.perp()).clamp(-limit, limit);
        path.velocity += normal * push + grip;

        // Turning round just short of the wall retraces the fall exactly, which keeps the energy of a bounce.
        let rebound = if bounce > 0.0 && plane.gap < 0.25 * ball.radius {
            (bounce * self.dt).max(-plane.gap)
        } else {
            -plane.gap
        };
        path.travel += grip * self.dt
            + normal * (rebound + (plane.velocity * self.dt - path.travel).dot(normal));
        closing
    }

    /// In a corner, leaving one wall can lead into the other. Then the path ends where they meet, if they do.
    fn keep_off_both(
        &self,
        ball: &Mover,
        [first, second]: [&Plane; 2],
        path: &mut Path,
    ) -> Option<()> {
        let crossing = first.normal.perp_dot(second.normal);
        let along_second = |shortfall: f64| {
            (crossing.abs() > 1e-6).then(|| second.normal.perp() * (-shortfall / crossing))
        };
        let overshoot = (first.velocity * self.dt - path.travel).dot(first.normal) - first.gap;
        if overshoot > TOLERANCE * ball.radius && first.normal.dot(second.normal) < 0.0 {
            path.travel += along_second(overshoot)?;
            let closing = (first.velocity - path.velocity).dot(first.normal);
            path.velocity += along_second(closing.max(0.0))?;
        }
        Some(())
    }
}
