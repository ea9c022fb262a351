//! The grab tool.

use glam::Vec2;
use jostle_core::internal::clears_walls;
use jostle_core::{Ball, BallId, Result, Target, World};

use super::pick::{anything_at, body_at, linked};
use super::stroke::Stroke;
use crate::geometry::contained;
use crate::stage::Stage;

/// The share of the way to the pointer that a held ball goes in a frame.
const GRIP: f32 = 0.4;

pub(super) enum Carry {
    Nothing,
    /// Steered by its velocity, so walls still stop it.
    Loose(BallId),
    /// Pinned while it is held, or it could not lift what hangs from it.
    Linked {
        ball: BallId,
        was_pinned: bool,
        /// From the pointer to the ball.
        offset: Vec2,
    },
    /// While time stands still, all that is tied together moves as one, and the plan keeps that.
    ForGood(Vec<BallId>),
}

impl Carry {
    pub fn begin(stage: &mut Stage, stroke: &Stroke, is_paused: bool) -> Result<Self> {
        let Some(ball) = anything_at(stage.world(), stroke)? else {
            return Ok(Self::Nothing);
        };
        if is_paused && let Some(balls) = stage.movable_with(ball.id)? {
            return Ok(Self::ForGood(balls));
        }
        let world = stage.play().world_mut();
        if !ball.pinned && !linked(world).contains(&ball.id.serial()) {
            return Ok(Self::Loose(ball.id));
        }
        world.pin(ball.id)?;
        let offset = match body_at(world, stroke.start()) {
            Some(_) => Vec2::from(ball.position) - stroke.start(),
            None => Vec2::ZERO,
        };
        Ok(Self::Linked {
            ball: ball.id,
            was_pinned: ball.pinned,
            offset,
        })
    }

    pub fn is_moving_for_good(&self) -> bool {
        matches!(self, Self::ForGood(_))
    }

    pub fn follow(&self, stage: &mut Stage, mut shift: Vec2) -> Result<()> {
        let Self::ForGood(ids) = self else {
            return Ok(());
        };
        let world = stage.simulation.world_mut();
        let balls = ids
            .iter()
            .map(|&id| world.ball(id))
            .collect::<Result<Vec<Ball>>>()?;
        for ball in balls.iter().filter(|ball| !ball.pinned) {
            let from = Vec2::from(ball.position);
            shift = contained(world, from + shift, 0.9 * ball.radius) - from;
        }
        for ball in balls {
            world.set_position(ball.id, Vec2::from(ball.position) + shift)?;
        }
        Ok(())
    }

    pub fn before_frame(&self, world: &mut World, pointer: Vec2) -> Result<()> {
        let (id, target) = match *self {
            Self::Loose(ball) => (ball, pointer),
            Self::Linked { ball, offset, .. } => (ball, pointer + offset),
            _ => return Ok(()),
        };
        // A drain may have taken it.
        let Ok(ball) = world.ball(id) else {
            return Ok(());
        };
        let from = Vec2::from(ball.position);
        let to = from.lerp(target, GRIP);
        if let Self::Loose(_) = self {
            return world.set_velocity(id, (to - from) * world.frame_rate());
        }
        // Nothing stops a pin, so it must not be sent through a wall.
        let is_free =
            |place: Vec2| clears_walls(world, place.into(), 0.5 * ball.radius, ball.group);
        let hit = world.cast_ray(from, to)?;
        let meets_wall = hit.is_some_and(|hit| !matches!(hit.target, Target::Ball(_)));
        let is_blocked = is_free(from) && (meets_wall || !is_free(to));
        world.move_pin(id, if is_blocked { from } else { to })
    }

    pub fn finish(&mut self, stage: &mut Stage, stroke: &Stroke) -> Result<()> {
        match std::mem::replace(self, Self::Nothing) {
            Self::Linked {
                ball,
                was_pinned: false,
                ..
            } if stage.world().ball(ball).is_ok() => stage.play().world_mut().throw_pin(ball)?,
            Self::ForGood(balls) if stroke.path.len() > 1 => return stage.restate_with(balls[0]),
            _ => {}
        }
        stage.abandon();
        Ok(())
    }
}
