//! The contacts of guests and solid marks with the walls.
//!
//! The sweep has stopped a guest already, but a body could press it through. A solid mark is stopped only here: the sweep
//! would take it for a loose ball, push too hard or too little for its body, and keep a heap of grains trembling.

use glam::{DVec2, Vec2};

use super::guest_contacts::{GuestContact, GuestContacts, side};
use super::marks::{ActiveMark, speed_of};
use super::movers::{GROUND, Movers};
use super::nearby::WallsNear;
use super::touch::{Party, PartyKind};
use crate::base::tree::around;
use crate::model::Model;
use crate::model::balls::NONE;
use crate::model::walls::segment::Segment;
use crate::notes::Notes;
use crate::physics::body::ball_contact::PointContact;
use crate::physics::body::soft::Speeds;
use crate::step::substep::Substep;

/// A guest or a solid mark, as the walls see it.
#[derive(Clone, Copy)]
struct WalledBall {
    row: usize,
    mover: u32,
    /// From its mover's centre.
    arm: Vec2,
    /// Where it is, and how far it has gone in this substep to get there.
    position: DVec2,
    travel: Vec2,
}

impl WalledBall {
    /// With a segment, or else with the container.
    fn against(
        &self,
        (party, segment): (Party, Option<&Segment>),
        normal: DVec2,
        distance: f64,
        model: &Model,
        movers: &Movers,
        substep: &Substep,
    ) -> GuestContact {
        let radius = model.balls.columns.radius[self.row];
        let point = self.position - normal * distance;
        let mut material = model.material(self.row);
        let (mut velocity, mut kick) = (DVec2::ZERO, 0.0);
        if let Some(segment) = segment {
            let obstacle = &model.walls.obstacles[segment.obstacle as usize];
            material = material.overridden(obstacle.friction, obstacle.restitution);
            velocity = obstacle.velocity_at(point) + obstacle.belt_velocity(segment, normal);
            kick = obstacle.kick;
        }
        // A guest has had its bounce.
        if self.mover as usize >= movers.starts.len() {
            (material.restitution, kick) = (0.0, 0.0);
        }
        let normal = normal.as_vec2();
        let sides = [
            side(movers, GROUND, -1.0, normal, Vec2::ZERO, 0.0),
            side(
                movers,
                self.mover,
                1.0,
                normal,
                self.arm - normal * radius,
                radius,
            ),
        ];
        let gap = distance as f32 - radius - self.travel.dot(normal);
        let speeds = Speeds::new(2.0 * radius, substep.gravity, substep.frame_rate);
        let law = PointContact::new(
            (sides, None),
            (normal, gap),
            velocity.as_vec2(),
            material,
            speeds,
        );
        let obstacle = segment.map_or(NONE, |segment| segment.obstacle);
        let mut contact = GuestContact::new(law, self.row, party, obstacle, point);
        contact.kick = kick;
        contact
    }
}

impl GuestContacts {
    /// The walls have had their say on where a guest is now. Its contacts only keep it from being taken further.
    #[inline]
    pub fn add_guest_walls(
        &mut self,
        row: usize,
        mover: u32,
        model: &Model,
        notes: &Notes,
        movers: &Movers,
        substep: &Substep,
    ) {
        let columns = &model.balls.columns;
        let ball = WalledBall {
            row,
            mover,
            arm: Vec2::ZERO,
            position: columns.exact_position(row),
            travel: columns.velocity(row) * substep.dt,
        };
        self.add_walls(ball, self.top_speed, model, notes, movers, substep);
    }

    /// For a solid mark of a body.
    #[inline]
    pub fn add_mark_walls(
        &mut self,
        &ActiveMark {
            body, mark, row, ..
        }: &ActiveMark,
        model: &Model,
        notes: &Notes,
        movers: &Movers,
        substep: &Substep,
    ) {
        let (mover, body) = (movers.of_body[body], &model.bodies.list[body]);
        let arm = body.turn.rotate(mark.arm);
        let ball = WalledBall {
            row,
            mover,
            arm,
            position: body.position + arm.as_dvec2(),
            travel: Vec2::ZERO,
        };
        self.add_walls(
            ball,
            speed_of(body.velocity_at(arm), model.balls.columns.velocity(row)),
            model,
            notes,
            movers,
            substep,
        );
    }

    /// No body takes the ball faster than `speed`.
    #[inline(always)]
    fn add_walls(
        &mut self,
        ball: WalledBall,
        speed: f32,
        model: &Model,
        notes: &Notes,
        movers: &Movers,
        substep: &Substep,
    ) {
        let (walls, columns, WalledBall { row, position, .. }) =
            (&model.walls, &model.balls.columns, ball);
        let travel = (speed + walls.top_speed) * substep.dt;
        let near = WallsNear::find(walls, columns.radius[row], notes, row, position, travel);
        if near.any() && !model.balls.is_pinned(row) {
            self.add_near_walls(ball, near, model, movers, substep);
        }
    }

    fn add_near_walls(
        &mut self,
        ball: WalledBall,
        near: WallsNear,
        model: &Model,
        movers: &Movers,
        substep: &Substep,
    ) {
        let (walls, reach, WalledBall { row, position, .. }) = (&model.walls, near.reach, ball);
        let radius = model.balls.columns.radius[row];
        if near.container {
            for (side, part) in walls.container_sides(position).into_iter().zip(0_u32..) {
                if let Some((normal, distance)) = side.filter(|side| side.1 < reach) {
                    let wall = (Party::new(PartyKind::Container, 0, part), None);
                    self.push(
                        ball.against(wall, normal, distance, model, movers, substep),
                        model,
                        movers,
                        substep.dt,
                    );
                }
            }
        }
        if !near.obstacles {
            return;
        }
        walls.visit(around([position; 2], reach), |_, segment| {
            let obstacle = &walls.obstacles[segment.obstacle as usize];
            let distance = segment.distance(position);
            if distance < reach
                && model.groups.touch(model.group(row), obstacle.group)
                && obstacle.stops(segment, position, radius.into())
            {
                let wall = (
                    Party::new(PartyKind::Obstacle, obstacle.id, segment.index),
                    Some(segment),
                );
                let contact = ball.against(
                    wall,
                    segment.normal_at(position),
                    distance,
                    model,
                    movers,
                    substep,
                );
                self.push(contact, model, movers, substep.dt);
            }
        });
    }
}
