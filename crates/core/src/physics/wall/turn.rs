//! What a wall does to a ball that meets it.

use glam::DVec2;

use super::sweep::{MovingBall, Path, WallContact, WallSweep};
use crate::model::groups::Material;
use crate::physics::ROUNDING;
use crate::physics::spin::Spin;
use crate::physics::strike;

/// The tangent to a wall where the ball meets it.
#[derive(Clone, Copy)]
pub(super) struct Plane {
    pub normal: DVec2,
    /// How far the ball may move into it. Negative if it has to move out.
    pub gap: f64,
    /// How far the wall's surface is from the ball's centre.
    pub depth: f64,
    pub velocity: DVec2,
    pub obstacle: Option<u32>,
    /// One over the radius of the circle on which it leads the ball's centre, if it is hollow.
    pub curvature: f64,
}

impl WallSweep<'_> {
    #[inline(always)]
    fn material(&self, ball: &MovingBall, plane: &Plane) -> Material {
        let own = self.groups.material(ball.group);
        let obstacle = plane
            .obstacle
            .map(|obstacle| &self.walls.obstacles[obstacle as usize]);
        obstacle.map_or(own, |obstacle| {
            own.overridden(obstacle.friction, obstacle.restitution)
        })
    }

    /// Bends the path along one wall.
    #[inline(always)]
    pub(super) fn turn(&self, ball: &MovingBall, plane: &Plane, path: &mut Path) -> WallContact {
        let normal = plane.normal;
        let material = self.material(ball, plane);
        let arriving = path.velocity;
        let gap = plane.gap.max(0.0);
        let approach = (plane.velocity * self.dt - path.travel).dot(normal);
        let until_met = gap / approach.max(gap).max(f64::MIN_POSITIVE);
        let point = ball.position + path.travel * until_met - normal * ball.radius;
        let brought = (plane.velocity - ball.velocity_before).dot(normal);
        let left = (plane.velocity - ball.velocity).dot(normal);
        let slowest = f64::from(strike::slowest(self.gravity, ball.radius as f32));
        let closing = strike::blow(brought, left, slowest);
        // The speed at which a ball that slides round a bend meets it is load too.
        let bending = 2.0 * plane.curvature * arriving.length_squared() * self.dt;
        let is_blow = closing > bending;
        let restitution = strike::rebound(closing, slowest.max(bending), material.restitution);
        let obstacle = plane
            .obstacle
            .map(|obstacle| &self.walls.obstacles[obstacle as usize]);
        let kick = obstacle.map_or(0.0, |obstacle| obstacle.kick);
        let bounce = (closing * f64::from(restitution)).max(kick.into());
        let bounces = bounce > 0.0;
        let relative = arriving - plane.velocity;
        let push = (bounce - relative.dot(normal)).max(0.0);
        let sliding = relative.dot(normal.perp());
        let wall_spin = obstacle.map_or(0.0, |obstacle| obstacle.spin);
        let spin = Spin {
            surface_speed: path.surface_speed,
            ..ball.spin
        };
        let [mut along, turned] =
            spin.rub(sliding, f64::from(wall_spin) * ball.radius, push, material);
        path.surface_speed += turned;
        if plane.curvature > 0.0 && !bounces {
            // The wall draws the ball in towards its centre, which keeps the angular momentum.
            let drawn_in = -(path.travel.dot(normal) + plane.gap) * plane.curvature;
            let spare = arriving.length() - sliding.abs();
            along += (sliding * drawn_in).clamp(-spare.abs(), spare.abs());
        }
        let change = normal * push + normal.perp() * along;
        path.velocity += change;

        // Turning round just short of the wall retraces the fall exactly, which keeps the energy of a bounce.
        let rebound = if bounces && plane.gap < 0.25 * ball.radius {
            (bounce * self.dt).max(-plane.gap)
        } else {
            -plane.gap
        };
        let across = rebound + (plane.velocity * self.dt - path.travel).dot(normal);
        let gripped = if material.friction > 0.0 { along } else { 0.0 };
        path.travel += normal.perp() * (gripped * self.dt) + normal * across;
        WallContact {
            obstacle: plane.obstacle,
            point,
            normal,
            wall_velocity: plane.velocity,
            velocity_change: change,
            closing_speed: if is_blow { closing } else { 0.0 },
            restitution,
        }
    }

    /// In a corner, leaving one wall can lead into the other. Then the path ends where they meet, if they do.
    pub(super) fn keep_off_both(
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
        if overshoot > ROUNDING * ball.radius && first.normal.dot(second.normal) < 0.0 {
            path.travel += along_second(overshoot)?;
            let closing = (first.velocity - path.velocity).dot(first.normal);
            path.velocity += along_second(closing.max(0.0))?;
        }
        Some(())
    }
}
