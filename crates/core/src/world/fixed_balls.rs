//! Balls that are fixed to a body, or to each other.

use std::f32::consts::FRAC_1_SQRT_2;

use super::World;
use super::body_state::{BodyState, add_body};
use crate::base::error::{Result, invalid, over_limit};
use crate::base::ids::{BallId, BodyId};
use crate::base::limits;
use crate::model::balls::{BallDef, NO_CONTACTS};
use crate::model::joints::JointEnd;

const NOT_FOR_DROPS: &str = "is not for the drops of a liquid; put the ball in another group";

/// Whether a ball that is yet to be added could then be fixed.
pub fn check_fixing(world: &World, ball: &BallDef, to: JointEnd) -> Result<()> {
    if ball.collides
        && world
            .model
            .groups
            .liquid(world.group_number(ball.group)?)
            .is_some()
    {
        return Err(invalid("fixed_to", NOT_FOR_DROPS));
    }
    let to = world.whole_of(to)?;
    world.check_distance(ball.position, to)?;
    world.check_fixing(None, to, 1)
}

impl World {
    /// Makes a ball part of a body, where it is now: a hold for a rope, a foot, or a lump on a grain. It brings its mass and
    /// whatever is fixed to it, and takes the body's velocity. Two balls make a new body. Returns the body.
    ///
    /// Fix balls before giving them joints.
    pub fn fix_ball(&mut self, ball: BallId, to: impl Into<JointEnd>) -> Result<BodyId> {
        let (own, to) = (self.whole_of(ball.into())?, self.whole_of(to.into())?);
        let balls = match own {
            JointEnd::Body(body) if own == to => return Ok(body),
            JointEnd::Body(body) => self.body_balls(body)?,
            _ => vec![ball],
        };
        self.check_fixing(Some(own), to, balls.len())?;
        for &ball in &balls {
            self.check_distance(self.ball(ball)?.position, to)?;
        }
        let body = match to {
            JointEnd::Ball(first) => self.make_grain(first)?,
            JointEnd::Body(body) => body,
            JointEnd::World => {
                return Err(invalid(
                    "fixed_to",
                    "cannot be the world; pin the ball instead",
                ));
            }
        };
        self.break_up_body_of(self.model.balls.directory.slot(ball)?);
        let index = self.model.bodies.index(body)?;
        self.disturb_body(index);
        for ball in balls {
            let slot = self.model.balls.directory.slot(ball)?;
            let collides = self.model.balls.columns.contact_radius
                [self.model.balls.directory.row(slot)]
                != NO_CONTACTS;
            self.model.add_mark(index, slot, collides);
        }
        self.model.spread_pose(index);
        Ok(body)
    }

    /// A body keeps its shape in single precision, around its centre of mass.
    fn check_distance(&self, position: [f32; 2], to: JointEnd) -> Result<()> {
        let balls = &self.model.balls;
        let Some(row) = self.model.row_of_end(to) else {
            return Ok(());
        };
        let body = self.model.bodies.mark(balls.slots[row]);
        let thickness = body.map_or(2.0 * balls.columns.radius[row], |(body, _)| {
            body.figure.thickness
        });
        let distance = balls
            .columns
            .exact_position(row)
            .as_vec2()
            .distance(position.into());
        if distance / thickness > limits::FIXING_DISTANCE {
            return Err(over_limit(
                "times its thickness from a body to a ball that is fixed to it",
                (distance / thickness).ceil(),
                limits::FIXING_DISTANCE,
                "put the ball nearer, or use a joint",
            ));
        }
        Ok(())
    }

    /// For this many balls, which may not exist yet.
    fn check_fixing(&self, own: Option<JointEnd>, to: JointEnd, count: usize) -> Result<()> {
        let model = &self.model;
        let body = |end: JointEnd| {
            model
                .row_of_end(end)
                .and_then(|row| model.bodies.mark(model.balls.slots[row]))
        };
        let is_drop = |end: JointEnd| {
            model
                .row_of_end(end)
                .is_some_and(|row| model.balls.columns.is_drop(row))
        };
        let count = count + body(to).map_or(1, |(body, _)| body.marks.len() - body.built);
        let complaint = if own == Some(to) {
            "names the ball itself; name another, or a polygon"
        } else if own
            .and_then(body)
            .is_some_and(|(body, _)| body.has_outline())
        {
            "is given for a ball that is part of a polygon already; use a weld joint"
        } else if own.is_some_and(|own| model.joints.holds(own))
            || (body(to).is_none() && model.joints.holds(to))
        {
            "is given for a ball that has a joint; fix it first, and then add the joint"
        } else if own.is_some_and(is_drop) || is_drop(to) {
            NOT_FOR_DROPS
        } else if count > limits::FIXED_BALLS {
            return Err(over_limit(
                "balls fixed to one body",
                count,
                limits::FIXED_BALLS,
                "draw the shape as a polygon",
            ));
        } else {
            return Ok(());
        };
        Err(invalid("fixed_to", complaint))
    }

    /// A body of one ball, for more to be fixed to.
    fn make_grain(&mut self, first: BallId) -> Result<BodyId> {
        let ball = self.ball(first)?;
        let state = BodyState {
            id: self.model.bodies.next_id,
            position: self
                .model
                .balls
                .columns
                .exact_position(self.model.balls.row(first)?)
                .into(),
            angle: 0.0,
            velocity: ball.velocity,
            spin: ball.spin,
            mass: ball.mass,
            gyration: ball.radius * FRAC_1_SQRT_2,
            turns: true,
            tag: 0,
            corners: Vec::new(),
            marks: vec![(first.0, [0.0; 2])],
            built: 0,
            first_side: 0,
        };
        add_body(self, &state)
    }
}
