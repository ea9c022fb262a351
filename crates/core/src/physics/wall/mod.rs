//! Stops one ball at the walls. It comes last in a substep and sweeps the whole path, so nothing tunnels.

mod nearby;
mod sweep;
mod turn;
mod wetted;

use glam::DVec2;

pub(crate) use nearby::{AGAINST, Clearance, HORIZON};
pub(crate) use sweep::{MovingBall, Path, WallBuffers, WallContact, WallSweep};
use turn::Plane;

use super::ROUNDING;
use super::recovery::RECOVERY_FRAMES;
use crate::model::settings::Container;
use crate::model::walls::segment::Segment;
use crate::model::walls::widen;

/// Walls that one ball may be turned by in one substep before it counts as wedged.
const MOST_TURNS: usize = 6;
/// A segment that rises less than this, in radii, above a wall already met is a seam in that wall.
const SEAM: f64 = 1e-4;

impl WallSweep<'_> {
    /// Returns the ball's path if a wall changed it, and brings its clearance up to date.
    #[inline(always)]
    pub fn stop(
        &self,
        ball: &MovingBall,
        clearance: &mut Clearance,
        buffers: &mut WallBuffers,
    ) -> Option<Path> {
        buffers.contacts.clear();
        let path = self
            .slide_on_near_segment(ball, clearance, buffers)
            .unwrap_or_else(|| self.slide(ball, clearance, buffers));
        clearance.distance -= (path.travel.abs().element_sum() + self.wall_travel()) as f32;
        (path.velocity != ball.velocity || !buffers.contacts.is_empty()).then_some(path)
    }

    fn wall_travel(&self) -> f64 {
        f64::from(self.walls.top_speed) * self.dt
    }

    fn recovery(&self, ball: &MovingBall) -> f64 {
        ball.radius * self.dt * f64::from(self.frame_rate / RECOVERY_FRAMES)
    }

    /// No still wall can make the ball go further than this.
    #[inline(always)]
    fn free_travel(&self, ball: &MovingBall) -> f64 {
        ball.velocity
            .abs()
            .max(ball.velocity_before.abs())
            .element_sum()
            * self.dt
            + self.recovery(ball)
    }

    fn free_path(&self, ball: &MovingBall) -> Path {
        Path {
            travel: ball.velocity * self.dt,
            velocity: ball.velocity,
            surface_speed: ball.spin.surface_speed,
        }
    }

    /// The usual case: a slow ball with only one segment in reach. `None` if this is another.
    #[inline(always)]
    fn slide_on_near_segment(
        &self,
        ball: &MovingBall,
        clearance: &Clearance,
        buffers: &mut WallBuffers,
    ) -> Option<Path> {
        let segment = self.walls.fixed_segment(clearance.segment?)?;
        let travel = self.free_travel(ball);
        let away = ball.position - segment.nearest(ball.position);
        let distance = away.length();
        let depth = distance - segment.radius;
        let is_usual = travel + self.wall_travel() < clearance.distance.into()
            && travel < 0.25 * ball.radius
            && (0.5 * ball.radius..1.5 * ball.radius).contains(&depth);
        if !is_usual || self.walls.container_gap(ball.position, ball.radius) < travel {
            return None;
        }
        let plane = Plane {
            normal: away * distance.recip(),
            gap: (depth - ball.radius).max(-self.recovery(ball)),
            depth,
            velocity: DVec2::ZERO,
            obstacle: Some(segment.obstacle),
            curvature: 0.0,
        };
        let mut path = self.free_path(ball);
        if path.travel.dot(plane.normal) + plane.gap < -ROUNDING * ball.radius {
            buffers.contacts.push(self.turn(ball, &plane, &mut path));
        }
        Some(path)
    }

    fn slide(
        &self,
        ball: &MovingBall,
        clearance: &mut Clearance,
        buffers: &mut WallBuffers,
    ) -> Path {
        let furthest = self.free_travel(ball) + 4.0 * self.wall_travel() + 0.5 * ball.radius;
        self.find_nearby(
            ball,
            furthest + self.wall_travel(),
            clearance,
            &mut buffers.nearby,
        );
        // A ball with no room for its whole radius is squashed rather than let through.
        for share in [1.0, 0.75, 0.4, 0.05] {
            let squashed = MovingBall {
                radius: ball.radius * share,
                ..*ball
            };
            let path = self.find_path(&squashed, ball, buffers);
            if let Some(path) =
                path.filter(|path| buffers.nearby.is_empty() || path.travel.length() <= furthest)
            {
                return path;
            }
        }
        buffers.contacts.clear();
        Path {
            travel: DVec2::ZERO,
            velocity: DVec2::ZERO,
            surface_speed: ball.spin.surface_speed,
        }
    }

    /// Only obstacles squash a ball. The container would push it out again at once.
    fn find_path(
        &self,
        ball: &MovingBall,
        whole: &MovingBall,
        buffers: &mut WallBuffers,
    ) -> Option<Path> {
        buffers.contacts.clear();
        let mut path = self.free_path(ball);
        let mut last: Option<Plane> = None;
        for _ in 0..=MOST_TURNS {
            let hit = self.first_obstacle(ball, path.travel, &buffers.nearby, last.as_ref());
            let Some(plane) = hit.or_else(|| self.container_wall(whole, path.travel)) else {
                return Some(path);
            };
            let before = path.velocity;
            let contact = self.turn(ball, &plane, &mut path);
            if let Some(last) = last.replace(plane) {
                self.keep_off_both(ball, [&last, &plane], &mut path)?;
            }
            buffers.contacts.push(WallContact {
                velocity_change: path.velocity - before,
                ..contact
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
        let tolerance = ROUNDING * ball.radius;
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
                self.recovery(ball)
            } else {
                f64::MAX
            };
            let plane = Plane {
                normal,
                gap: (depth - ball.radius).max(-recovery),
                depth,
                velocity: velocity + obstacle.belt_velocity(segment, normal),
                obstacle: Some(segment.obstacle),
                curvature: 0.0,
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
        let tolerance = ROUNDING * ball.radius + 4.0 * f64::EPSILON * end.abs().max_element();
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
        let curvature = match self.walls.container? {
            Container::Circle { radius, .. } => {
                (f64::from(radius) - ball.radius).max(ball.radius).recip()
            }
            Container::Box { .. } => 0.0,
        };
        let gap = -(travel + inward).dot(normal);
        Some(Plane {
            normal,
            gap,
            depth: gap + ball.radius,
            velocity: DVec2::ZERO,
            obstacle: None,
            curvature,
        })
    }
}
