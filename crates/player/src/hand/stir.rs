//! The push and pull tools.

use glam::Vec2;
use jostle_core::{Result, World};

/// In radii for each frame, and the share of the way to that speed that a frame gives.
const SPEED: f32 = 0.06;
const HASTE: f32 = 0.15;

/// `heading` takes the way from the middle to a ball, in radii.
fn stir(world: &mut World, at: Vec2, radius: f32, heading: fn(Vec2) -> Vec2) -> Result<()> {
    for id in world.balls_in_circle(at, radius)? {
        let ball = world.ball(id)?;
        let outward = (Vec2::from(ball.position) - at) / radius;
        let wanted = heading(outward) * SPEED * radius * world.frame_rate();
        world.set_velocity(id, Vec2::from(ball.velocity).lerp(wanted, HASTE))?;
    }
    Ok(())
}

pub(super) fn push(world: &mut World, at: Vec2, brush: f32) -> Result<()> {
    stir(world, at, brush, |outward| {
        3.0 * outward.normalize_or_zero()
    })
}

pub(super) fn pull(world: &mut World, at: Vec2, brush: f32) -> Result<()> {
    stir(world, at, 3.0 * brush, |outward| -outward)
}
