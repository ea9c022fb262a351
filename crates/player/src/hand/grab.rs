//! The grab tool while time runs. It pulls with a bounded force, so walls and links can stop it.

use glam::{Mat2, Vec2};
use jostle_core::{BallId, BodyId, JointEnd, Result, World};

use super::pick::anything_at;
use super::stroke::Stroke;
use crate::stage::Stage;
use crate::things::{joined_mass, whole_of};

/// The share of the way to the pointer that it tries to go in a frame.
const GRIP: f32 = 0.4;
/// It pulls with this many times the weight of all that it holds, and for as long as that follows, with this many.
const STRENGTH: [f32; 2] = [4.0, 20.0];
/// Weights count with at least this gravity, in the scene's points a second in a second.
const LEAST_GRAVITY: f32 = 200.0;
/// The share of its spin that a held body keeps in a frame.
const STEADYING: f32 = 0.9;

enum Held {
    /// At this arm, as it is when the body is not turned.
    Body(BodyId, Vec2),
    /// Meanwhile it has the mass of all that is joined to it. A light ball would be torn from its load.
    Ball {
        id: BallId,
        offset: Vec2,
        own_mass: f32,
        was_pinned: bool,
    },
}

pub(super) struct Grab {
    held: Held,
    /// That of all that is joined to it.
    mass: f32,
    gravity: f32,
    /// The last impulse, and the velocity that it met.
    last: Option<[Vec2; 2]>,
}

impl Grab {
    pub fn begin(stage: &mut Stage, stroke: &Stroke) -> Result<Option<Self>> {
        let Some(spot) = anything_at(stage.world(), stroke)? else {
            return Ok(None);
        };
        let world = stage.play().world_mut();
        let ball = spot.ball;
        let mass = joined_mass(world, ball.id);
        let held = match whole_of(world, ball.id) {
            JointEnd::Body(id) => {
                let body = world.body(id)?;
                Held::Body(
                    id,
                    Vec2::from_angle(-body.angle).rotate(spot.place - Vec2::from(body.position)),
                )
            }
            _ => {
                world.unpin(ball.id)?;
                if mass != ball.mass {
                    world.set_mass(ball.id, mass)?;
                }
                let offset = Vec2::from(ball.position) - spot.place;
                Held::Ball {
                    id: ball.id,
                    offset,
                    own_mass: ball.mass,
                    was_pinned: ball.pinned,
                }
            }
        };
        let gravity = Vec2::from(world.gravity())
            .length()
            .max(LEAST_GRAVITY * stroke.unit);
        Ok(Some(Self {
            held,
            mass,
            gravity,
            last: None,
        }))
    }

    /// Bounds an impulse on something of this mass and velocity. It gets more for as much of the last as has sped it up,
    /// so what is free is quick, and what is stuck is not wound up.
    fn bounded(&mut self, world: &World, impulse: Vec2, mass: f32, velocity: Vec2) -> Vec2 {
        let [least, most] =
            STRENGTH.map(|times| times * self.mass * self.gravity / world.frame_rate());
        let taken = |[last, before]: [Vec2; 2]| {
            (velocity - before).dot(last.normalize_or_zero()).max(0.0) * mass
        };
        // Stopping a rebound winds nothing up either.
        let braking = -velocity.dot(impulse.normalize_or_zero()) * mass;
        let impulse =
            impulse.clamp_length_max((least + self.last.map_or(0.0, taken).max(braking)).min(most));
        self.last = Some([impulse, velocity]);
        impulse
    }

    /// The change of velocity that takes a point to the pointer, no faster than it could be stopped there.
    fn wanted(&self, world: &World, way: Vec2, velocity: Vec2) -> Vec2 {
        let rate = world.frame_rate();
        let fastest = (STRENGTH[1] * self.gravity * way.length()).sqrt();
        let fall = Vec2::from(world.gravity()) * (0.5 / rate);
        (way * GRIP * rate).clamp_length_max(fastest) - velocity - fall
    }

    /// A drain may have taken what it held.
    pub fn before_frame(&mut self, world: &mut World, pointer: Vec2) -> Result<()> {
        match self.held {
            Held::Ball { id, offset, .. } if let Ok(ball) = world.ball(id) => {
                let way = pointer + offset - Vec2::from(ball.position);
                let impulse = self.wanted(world, way, ball.velocity.into()) * ball.mass;
                let impulse = self.bounded(world, impulse, ball.mass, ball.velocity.into());
                world.apply_impulse(id, impulse)
            }
            Held::Body(id, arm) if let Ok(body) = world.body(id) => {
                let spin = STEADYING * body.spin;
                world.set_body_velocity(id, body.velocity, spin)?;
                let arm = Vec2::from_angle(body.angle).rotate(arm);
                let place = Vec2::from(body.position) + arm;
                let change = self.wanted(
                    world,
                    pointer - place,
                    Vec2::from(body.velocity) + arm.perp() * spin,
                );
                // What a unit of impulse there does to the velocity there, times the mass.
                let lever = arm.perp() * (f32::from(body.turns) * body.mass / body.inertia).sqrt();
                let response = Mat2::IDENTITY + Mat2::from_cols(lever * lever.x, lever * lever.y);
                let impulse = response.inverse() * change * body.mass;
                let impulse = self.bounded(world, impulse, body.mass, body.velocity.into());
                world.apply_body_impulse(id, impulse, place)
            }
            _ => Ok(()),
        }
    }

    pub fn let_go(&self, world: &mut World) -> Result<()> {
        if let Held::Ball {
            id,
            own_mass,
            was_pinned,
            ..
        } = self.held
            && let Ok(ball) = world.ball(id)
        {
            if ball.mass != own_mass {
                world.set_mass(id, own_mass)?;
            }
            if was_pinned {
                world.pin(id)?;
            }
        }
        Ok(())
    }
}
