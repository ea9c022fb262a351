//! Stops one ball at the walls. It comes last in a substep and sweeps the whole path, so nothing tunnels.

use glam::DVec2;

use super::friction::coulomb;
use crate::model::groups::{Groups, Material};
use crate::model::settings::Container;
use crate::model::walls::segment::Segment;
use crate::model::walls::{Walls, widen};

/// Walls that one ball may be turned by in one substep before it counts as wedged.
const MOST_TURNS: usize = 6;
/// Overlaps this small, in radii, are rounding.
const TOLERANCE: f64 = 1e-7;
/// A segment that rises less than this, in radii, above a wall already met is a seam in that wall.
const SEAM: f64 = 1e-4;
/// Radii per frame at which a ball leaves an obstacle that it overlaps.
const RECOVERY: f64 = 0.1;

#[derive(Clone, Copy)]
pub(crate) struct MovingBall {
    pub position: DVec2,
    /// What everything but the walls has made of its velocity, and what that was a substep ago.
    pub velocity: DVec2,
    pub velocity_before: DVec2,
    pub radius: f64,
    pub group: u8,
}

/// One wall's part in turning a ball.
#[derive(Clone, Copy)]
pub(crate) struct WallContact {
    /// `None` is the container.
    pub obstacle: Option<u32>,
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
    obstacle: Option<u32>,
}

#[derive(Default)]
pub(crate) struct WallBuffers {
    nearby: Vec<Segment>,
    pub contacts: Vec<WallContact>,
}

pub(crate) struct WallSweep<'a> {
    pub walls: &'a Walls,
    pub groups: &'a Groups,
    pub dt: f64,
    pub substeps: u32,
}

impl WallSweep<'_> {
    /// Returns the ball's path if a wall changed it, and how much further it can go before it meets an obstacle.
    pub fn slide(&self, ball: &MovingBall, buffers: &mut WallBuffers) -> (Option<Path>, f64) {
        buffers.contacts.clear();
        let wall_travel = f64::from(self.walls.top_speed) * self.dt;
        let speed = ball
            .velocity
            .length_squared()
            .max(ball.velocity_before.length_squared())
            .sqrt();
        let furthest = speed * self.dt + 4.0 * wall_travel + 0.5 * ball.radius;
        let room = self.find_nearby(ball, furthest + wall_travel, &mut buffers.nearby);

        // A ball with no room for its whole radius is squashed rather than let through.
        let mut paths = [1.0, 0.75, 0.4, 0.05].into_iter().filter_map(|share| {
            let path = self.find_path(
                &MovingBall {
                    radius: ball.radius * share,
                    ..*ball
                },
                buffers,
            )?;
            (buffers.nearby.is_empty() || path.travel.length() <= furthest).then_some(path)
        });
        let Some(path) = paths.next() else {
            buffers.contacts.clear();
            return (
                Some(Path {
                    travel: DVec2::ZERO,
                    velocity: DVec2::ZERO,
                }),
                0.0,
            );
        };
        let clearance = if self.walls.obstacles.is_empty() {
            room
        } else {
            room - path.travel.length() - wall_travel
        };
        ((!buffers.contacts.is_empty()).then_some(path), clearance)
    }

    /// Lists the segments within `travel` of the ball's surface, and returns a distance within which there is none.
    fn find_nearby(&self, ball: &MovingBall, travel: f64, nearby: &mut Vec<Segment>) -> f64 {
        nearby.clear();
        if self.walls.obstacles.is_empty() {
            return f32::MAX.into();
        }
        let mut room = 2.0 * travel + 6.0 * ball.radius;
        self.walls
            .visit(ball.position, room + ball.radius, |segment| {
                if self.groups.touch(
                    ball.group,
                    self.walls.obstacles[segment.obstacle as usize].group,
                ) {
                    let gap = segment.nearest(ball.position).distance(ball.position)
                        - segment.radius
                        - ball.radius;
                    room = room.min(gap);
                    nearby.extend((gap <= travel).then_some(*segment));
                }
            });
        nearby.sort_unstable_by_key(|segment| (segment.obstacle, segment.index));
        room
    }

    fn find_path(&self, ball: &MovingBall, buffers: &mut WallBuffers) -> Option<Path> {
        buffers.contacts.clear();
        let mut path = Path {
            travel: ball.velocity * self.dt,
            velocity: ball.velocity,
        };
        let mut last: Option<Plane> = None;
        for _ in 0..=MOST_TURNS {
            let hit = self.first_obstacle(ball, path.travel, &buffers.nearby, last.as_ref());
            let Some(plane) = hit.or_else(|| self.container_wall(ball, path.travel)) else {
                return Some(path);
            };
            let before = path.velocity;
            let closing_speed = self.turn(ball, &plane, &mut path);
            if let Some(last) = last.replace(plane) {
                self.keep_off_both(ball, [&last, &plane], &mut path)?;
            }
            buffers.contacts.push(WallContact {
                obstacle: plane.obstacle,
                velocity_change: path.velocity - before,
                closing_speed,
            });
        }
        None
    }

    fn first_obstacle(
        &self,
        ball: &MovingBall,
        travel: DVec2,
        nearby: &[Segment],
        last: Option<&Plane>,
    ) -> Option<Plane> {
        let tolerance = TOLERANCE * ball.radius;
        let hits = nearby.iter().filter_map(|segment| {
            let obstacle = &self.walls.obstacles[segment.obstacle as usize];
            let nearest = segment.nearest(ball.position);
            let alike = |last: &Plane| {
                last.obstacle == Some(segment.obstacle)
                    || (!obstacle.moves() && last.velocity == DVec2::ZERO)
            };
            if last.is_some_and(|last| {
                alike(last)
                    && segment.extent(last.normal, ball.position) + last.depth <= SEAM * ball.radius
            }) {
                return None;
            }
            let surface = if segment.radius > 0.0 {
                nearest + segment.normal_at(ball.position) * segment.radius
            } else {
                nearest
            };
            let velocity = obstacle.velocity_at(surface);
            let gap = nearest.distance(ball.position) - segment.radius - ball.radius;
            let relative = travel - velocity * self.dt;
            // An overlap sorts before any hit, and the deepest first.
            let (order, normal) = match gap < 0.0 {
                true => (gap / ball.radius, segment.normal_at(ball.position)),
                false => segment.sweep(ball.position, relative, ball.radius)?,
            };
            let depth = -segment.extent(normal, ball.position);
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
                obstacle: Some(segment.obstacle),
            };
            (relative.dot(normal) + plane.gap < -tolerance).then_some((order, plane))
        });
        hits.min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, plane)| plane)
    }

    fn container_wall(&self, ball: &MovingBall, travel: DVec2) -> Option<Plane> {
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
            obstacle: None,
        })
    }

    fn material(&self, ball: &MovingBall, plane: &Plane) -> Material {
        let own = self.groups.material(ball.group);
        let obstacle = plane
            .obstacle
            .map(|obstacle| &self.walls.obstacles[obstacle as usize]);
        obstacle.map_or(own, |obstacle| {
            own.overridden(obstacle.friction, obstacle.restitution)
        })
    }

    /// Bends the path along one wall, and returns the speed at which the ball struck it.
    fn turn(&self, ball: &MovingBall, plane: &Plane, path: &mut Path) -> f64 {
        let normal = plane.normal;
        let material = self.material(ball, plane);
        // Only speed that the ball brought bounces. What this substep added is load, and load must come to rest.
        let closing = (plane.velocity - ball.velocity_before).dot(normal).max(0.0);
        let bounce = closing * f64::from(material.restitution);
        let relative = path.velocity - plane.velocity;
        let push = (bounce - relative.dot(normal)).max(0.0);
        let sliding = relative.dot(normal.perp());
        let grip = normal.perp() * -coulomb(sliding, push, material.friction.into());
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
        ball: &MovingBall,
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
