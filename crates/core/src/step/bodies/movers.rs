//! What the constraints move: each body, and for one substep each ball that a body touches.
//!
//! Turning is counted at the radius of gyration, so that it is a length or a speed like the other two parts.

use glam::{BVec4A, DVec2, Vec2, Vec3, Vec4};

use crate::base::order::Order;
use crate::base::transpose::Quad;
use crate::model::balls::NONE;
use crate::model::bodies::{Bodies, PlacedBody, turn_of};
use crate::physics::body::turn::small_turn;

/// The first of each run of this many stands for all that nothing can move. So each thread has a ground of its own.
pub(super) const RUN: usize = 128;
pub(super) const GROUND: u32 = 0;

/// A velocity or a travel: x, y and the turning.
#[inline(always)]
fn motion(quad: &Quad) -> Vec3 {
    Vec3::from_slice(&quad.0)
}

/// Where a body was when the frame began.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Start {
    /// [`NONE`] for the ground.
    pub body: u32,
    pub is_awake: bool,
    /// Its reach over its radius of gyration.
    rim: f32,
    pub position: DVec2,
    pub angle: f64,
    pub turn: Vec2,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Weights {
    /// The inverse mass, for moving and for turning. A pinned ball has only the second.
    pub linear: f32,
    pub turning: f32,
    pub per_gyration: f32,
}

impl Weights {
    #[inline(always)]
    pub fn times(&self, impulse: Vec3) -> Vec3 {
        impulse * Vec3::new(self.linear, self.linear, self.turning)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Movers {
    /// It has none for the balls, which come last.
    pub starts: Vec<Start>,
    pub of_body: Vec<u32>,
    pub weights: Vec<Weights>,
    /// The fourth number is positive if its contacts are parting: see [`super::kernel`].
    pub velocities: Vec<Quad>,
    pub travels: Vec<Quad>,
    /// What other things than its own constraints add to a body's velocity in each step.
    pub gains: Vec<Vec3>,
    order: Vec<u32>,
}

impl Movers {
    /// All start asleep. They are put in order along the longer axis, so that bodies that touch are in the same runs.
    pub fn refill(&mut self, bodies: &Bodies) {
        let list = &bodies.list;
        self.order.clear();
        self.order.extend(0..list.len() as u32);
        if list.iter().filter(|body| body.has_outline()).count() > 2 * (RUN - 1) {
            let positions = list.iter().map(|body| body.position);
            let extent = positions.clone().fold(DVec2::MIN, DVec2::max)
                - positions.fold(DVec2::MAX, DVec2::min);
            let place = |body: u32| list[body as usize].position[extent.max_position()];
            self.order
                .order_by(|&a, &b| place(a).total_cmp(&place(b)).then(a.cmp(&b)));
        }
        self.starts.clear();
        self.dismiss_balls();
        self.of_body.resize(list.len(), GROUND);
        self.add_ground();
        for place in 0..list.len() {
            if self.starts.len().is_multiple_of(RUN) {
                self.add_ground();
            }
            let index = self.order[place];
            self.add_body(index, &list[index as usize]);
        }
        self.gains.clear();
        self.gains.resize(self.starts.len(), Vec3::ZERO);
    }

    fn add_ground(&mut self) {
        self.starts.push(Start {
            body: NONE,
            ..Start::default()
        });
        self.push(Vec3::ZERO, Weights::default());
    }

    fn add_body(&mut self, index: u32, body: &PlacedBody) {
        self.starts.push(Start {
            body: index,
            is_awake: false,
            rim: body.figure.reach * body.per_gyration(),
            position: body.position,
            angle: body.angle,
            turn: body.turn,
        });
        let weights = Weights {
            linear: 1.0 / body.mass,
            turning: 1.0 / body.mass,
            per_gyration: body.per_gyration(),
        };
        let velocity = body.velocity.extend(body.spin * body.gyration);
        self.of_body[index as usize] = self.push(velocity, weights);
    }

    pub fn push(&mut self, velocity: Vec3, weights: Weights) -> u32 {
        self.weights.push(weights);
        self.velocities.push(Quad(velocity.extend(0.0).into()));
        self.travels.push(Quad::default());
        self.weights.len() as u32 - 1
    }

    pub fn dismiss_balls(&mut self) {
        self.weights.truncate(self.starts.len());
        self.velocities.truncate(self.starts.len());
        self.travels.truncate(self.starts.len());
    }

    #[inline]
    pub fn is_awake(&self, body: usize) -> bool {
        self.starts[self.of_body[body] as usize].is_awake
    }

    #[inline]
    pub fn velocity(&self, mover: u32) -> Vec3 {
        motion(&self.velocities[mover as usize])
    }

    #[inline]
    pub fn travel(&self, mover: u32) -> Vec3 {
        motion(&self.travels[mover as usize])
    }

    /// In radians, since the frame or its visit began.
    #[inline]
    pub fn turned(&self, mover: u32) -> f32 {
        self.travel(mover).z * self.weights[mover as usize].per_gyration
    }

    /// A body's velocity, with its turning counted at the rim.
    #[inline]
    pub fn rim_velocity(&self, mover: u32) -> Vec3 {
        self.velocity(mover) * Vec3::new(1.0, 1.0, self.starts[mover as usize].rim)
    }

    /// The same for how far it will have gone in this frame, after so much more time.
    #[inline]
    pub fn rim_travel(&self, mover: u32, time: f32) -> Vec3 {
        (self.travel(mover) + self.velocity(mover) * time)
            * Vec3::new(1.0, 1.0, self.starts[mover as usize].rim)
    }

    /// Where a body is now.
    #[inline]
    pub fn position(&self, mover: u32) -> DVec2 {
        self.starts[mover as usize].position + self.travel(mover).truncate().as_dvec2()
    }

    #[inline(always)]
    pub fn turn(&self, mover: u32) -> Vec2 {
        self.starts[mover as usize]
            .turn
            .rotate(small_turn(self.turned(mover)))
    }

    /// A push of this much along a direction at an arm, as x, y and turning.
    #[inline]
    pub fn at_arm(&self, mover: u32, impulse: Vec2, arm: Vec2) -> Vec3 {
        impulse.extend((arm * self.weights[mover as usize].per_gyration).perp_dot(impulse))
    }

    /// Has each step of the substep give a body this impulse.
    #[inline]
    pub fn add_gain(&mut self, mover: u32, impulse: Vec2, arm: Vec2) {
        let change = self.weights[mover as usize].times(self.at_arm(mover, impulse, arm));
        self.gains[mover as usize] += change;
    }

    /// Adds to a velocity for a whole substep: at once for a ball, and for a body a part in each step.
    #[inline]
    pub fn give_in_parts(&mut self, mover: u32, change: Vec4, per_step: f32) {
        match self.gains.get_mut(mover as usize) {
            Some(gain) => *gain += (change * per_step).truncate(),
            None => self.velocities[mover as usize].add(change),
        }
    }

    pub fn speed_up(&mut self, keep: f32) {
        for (velocity, &gain) in self.velocities.iter_mut().zip(&self.gains) {
            (motion(velocity) * keep + gain).write_to_slice(&mut velocity.0);
        }
    }

    /// Moves these by their velocities, and has them forget whether they were parting.
    pub fn advance(&mut self, movers: std::ops::Range<usize>, dt: f32) {
        let velocities = &mut self.velocities[movers.clone()];
        for (travel, velocity) in self.travels[movers].iter_mut().zip(velocities) {
            let moving = Vec4::select(
                BVec4A::new(true, true, true, false),
                velocity.0.into(),
                Vec4::ZERO,
            );
            velocity.0 = moving.into();
            travel.0 = (Vec4::from(travel.0) + moving * dt).into();
        }
    }

    /// Gives the bodies that are awake their motion.
    pub fn publish(&self, bodies: &mut Bodies, ends_frame: bool) {
        for (start, mover) in self
            .starts
            .iter()
            .zip(0..)
            .filter(|(start, _)| start.is_awake)
        {
            let body = &mut bodies.list[start.body as usize];
            body.position = self.position(mover);
            body.angle = start.angle + f64::from(self.turned(mover));
            body.turn = if ends_frame {
                turn_of(body.angle)
            } else {
                self.turn(mover)
            };
            body.velocity = self.velocity(mover).truncate();
            body.spin = self.velocity(mover).z * self.weights[mover as usize].per_gyration;
        }
    }
}
