//! Keeps bodies and their marks in step. A mark that has been edited keeps the edit until the next step, so that a program
//! can set them all in turn; meanwhile the body is the rigid motion that fits them best.

use std::ops::DerefMut;

use glam::{DVec2, Vec2};

use super::figure::Figure;
use super::{Mark, PlacedBody};
use crate::base::ids::BodyId;
use crate::model::Model;
use crate::model::balls::{Ball, Balls, Columns};
use crate::model::event::Target;
use crate::model::joints::JointEnd;

/// In a fit, a pinned mark counts for this many times its mass.
const PIN_WEIGHT: f64 = 1e6;

impl Mark {
    /// Gives its ball the body's motion there.
    #[inline(always)]
    pub fn follow(
        &self,
        body: &PlacedBody,
        columns: &mut Columns<impl DerefMut<Target = [f32]>>,
        row: usize,
    ) {
        let arm = body.turn.rotate(self.arm);
        let position = body.position + arm.as_dvec2();
        // The grid has filed one that collides by its anchor.
        if !self.is_solid() || columns.is_newborn(row) {
            [columns.anchor[0][row], columns.anchor[1][row]] = position.as_vec2().into();
        }
        [columns.offset[0][row], columns.offset[1][row]] =
            (position - columns.anchor(row).as_dvec2()).as_vec2().into();
        if self.is_added && columns.turns(row) {
            columns.spin[row] = body.spin;
        }
        [columns.velocity[0][row], columns.velocity[1][row]] = body.velocity_at(arm).into();
    }
}

/// How a value of the marks varies with their arms, by weighted least squares.
struct Fit {
    mean_arm: DVec2,
    mean_value: DVec2,
    /// The value is about its mean and this times the rest of the arm, as complex numbers.
    factor: DVec2,
}

impl Fit {
    /// From each mark's weight, arm and value.
    fn new(marks: impl Iterator<Item = (f64, DVec2, DVec2)> + Clone) -> Self {
        let total: f64 = marks.clone().map(|(weight, ..)| weight).sum();
        let mean_arm = marks
            .clone()
            .map(|(weight, arm, _)| arm * weight)
            .sum::<DVec2>()
            / total;
        let mean_value = marks
            .clone()
            .map(|(weight, _, value)| value * weight)
            .sum::<DVec2>()
            / total;
        let (mut product, mut spread) = (DVec2::ZERO, 0.0);
        for (weight, arm, value) in marks {
            let (arm, value) = (arm - mean_arm, value - mean_value);
            product += DVec2::new(arm.dot(value), arm.perp_dot(value)) * weight;
            spread += arm.length_squared() * weight;
        }
        Self {
            mean_arm,
            mean_value,
            factor: product / spread.max(f64::MIN_POSITIVE),
        }
    }
}

/// The square of a mark's radius of gyration about the centre of its body. One that has been added is a disc.
fn spread_of(mark: &Mark, balls: &Balls) -> f64 {
    let radius = f64::from(balls.columns.radius[balls.directory.row(mark.slot)]);
    mark.arm.as_dvec2().length_squared() + f64::from(mark.is_added) * 0.5 * radius * radius
}

fn inertia_of_marks(body: &PlacedBody, balls: &Balls) -> f64 {
    let part =
        |mark: &Mark| f64::from(balls.directory.details(mark.slot).mass) * spread_of(mark, balls);
    body.marks.iter().map(part).sum()
}

impl Model {
    /// Call it once a ball has been put somewhere.
    pub fn fit_pose(&mut self, slot: u32) {
        let Some(index) = self.bodies.of_slot(slot) else {
            return;
        };
        let (body, balls) = (&mut self.bodies.list[index], &self.balls);
        let fit = Fit::new(body.marks.iter().map(|mark| {
            let is_pinned = balls.is_pinned(balls.directory.row(mark.slot));
            let mass = f64::from(balls.directory.details(mark.slot).mass);
            let weight = if is_pinned { mass * PIN_WEIGHT } else { mass };
            (
                weight,
                body.turn.rotate(mark.arm).as_dvec2(),
                balls.position_of_slot(mark.slot),
            )
        }));
        let turn = fit
            .factor
            .try_normalize()
            .filter(|_| body.turns)
            .unwrap_or(DVec2::X);
        body.position = fit.mean_value - turn.rotate(fit.mean_arm);
        body.set_angle(body.angle + libm::atan2(turn.y, turn.x));
    }

    /// Call it once a ball has been given a velocity.
    pub fn fit_velocity(&mut self, slot: u32) {
        let Some(index) = self.bodies.of_slot(slot) else {
            return;
        };
        let (body, balls) = (&mut self.bodies.list[index], &self.balls);
        let fit = Fit::new(body.marks.iter().map(|mark| {
            let velocity = balls.columns.velocity(balls.directory.row(mark.slot));
            let mass = balls.directory.details(mark.slot).mass;
            (
                mass.into(),
                body.turn.rotate(mark.arm).as_dvec2(),
                velocity.as_dvec2(),
            )
        }));
        let spin = if body.turns { fit.factor.y } else { 0.0 };
        body.velocity = (fit.mean_value - fit.mean_arm.perp() * spin).as_vec2();
        body.spin = spin as f32;
    }

    /// Sets a ball's mass. If it is a mark, the body gains as much there.
    pub fn set_mass(&mut self, slot: u32, mass: f32) {
        let found = self.bodies.mark(slot);
        let before = found.map(|(body, mark)| (mark.arm, inertia_of_marks(body, &self.balls)));
        let gain =
            mass - std::mem::replace(&mut self.balls.directory.details[slot as usize].mass, mass);
        let Some((index, (arm, inertia))) = self.bodies.of_slot(slot).zip(before) else {
            return;
        };
        let body = &self.bodies.list[index];
        let masses = body
            .marks
            .iter()
            .map(|mark| self.balls.directory.details(mark.slot).mass);
        let total: f32 = masses.sum();
        self.move_center(index, arm * (gain / total));
        let body = &mut self.bodies.list[index];
        let growth = inertia_of_marks(body, &self.balls) / inertia * f64::from(body.mass / total);
        body.gyration *= growth.sqrt() as f32;
        body.mass = total;
    }

    /// Fixes the ball in a slot to a body.
    pub fn add_mark(&mut self, index: usize, slot: u32, collides: bool) {
        let arm = self.bodies.list[index].local(self.balls.position_of_slot(slot));
        let mark = Mark {
            slot,
            arm,
            collides,
            is_added: true,
        };
        self.bodies.change_marks(index, |marks| marks.push(mark));
        self.add_mass(index, &mark, 1.0);
    }

    /// Lets go of a ball that has been added.
    pub fn remove_mark(&mut self, index: usize, mark: Mark) {
        self.bodies
            .change_marks(index, |marks| marks.retain(|other| other.slot != mark.slot));
        self.add_mass(index, &mark, -1.0);
    }

    /// Adds a mark's mass to a body, times `sign`.
    fn add_mass(&mut self, index: usize, mark: &Mark, sign: f64) {
        let body = &mut self.bodies.list[index];
        let more = sign * f64::from(self.balls.directory.details(mark.slot).mass);
        let masses = body
            .marks
            .iter()
            .map(|mark| f64::from(self.balls.directory.details(mark.slot).mass));
        let total: f64 = masses.sum();
        let center = mark.arm.as_dvec2() * (more / total);
        let inertia = f64::from(body.mass) * f64::from(body.gyration) * f64::from(body.gyration)
            + more * spread_of(mark, &self.balls);
        // Rounding may be all that is left, when a far heavier ball goes.
        let least = 0.25 * f64::from(body.figure.thickness);
        body.gyration = (inertia / total - center.length_squared())
            .max(least * least)
            .sqrt() as f32;
        body.mass = total as f32;
        self.move_center(index, center.as_vec2());
    }

    /// Makes another point of a body its centre of mass, and leaves its motion alone.
    fn move_center(&mut self, index: usize, to: Vec2) {
        let body = &mut self.bodies.list[index];
        body.velocity = body.velocity_at(body.turn.rotate(to));
        body.position = body.place(to);
        body.marks.iter_mut().for_each(|mark| mark.arm -= to);
        if body.has_outline() {
            body.figure = Figure::new(
                body.figure
                    .corners
                    .iter()
                    .map(|&corner| corner - to)
                    .collect(),
            );
        }
        let end = JointEnd::Body(body.id);
        for id in self.joints.of(end).collect::<Vec<_>>() {
            let joint = self
                .joints
                .all
                .get_mut(&id)
                .expect("it has just been found");
            let anchor = &mut joint.anchors[usize::from(joint.ends[1] == end)];
            *anchor = (DVec2::from(*anchor) - to.as_dvec2()).into();
        }
    }

    /// Gives the free marks of a body its velocity, and wakes it.
    pub fn spread_velocity(&mut self, index: usize) {
        let body = &self.bodies.list[index];
        for mark in &body.marks {
            let row = self.balls.directory.row(mark.slot);
            if !self.balls.is_pinned(row) {
                let velocity = body.velocity_at(body.turn.rotate(mark.arm));
                self.balls.columns.set_velocity(row, velocity);
            }
            if mark.is_added && self.balls.columns.turns(row) {
                self.balls.columns.spin[row] = body.spin;
            }
        }
        self.wake_body(index);
    }

    /// Has all the marks of a body born again where it is, and their pins with them.
    pub fn spread_pose(&mut self, index: usize) {
        for place in 0..self.bodies.list[index].marks.len() {
            let mark = self.bodies.list[index].marks[place];
            let row = self.make_newborn(self.balls.directory.row(mark.slot));
            mark.follow(&self.bodies.list[index], &mut self.balls.columns, row);
            if self.balls.is_pinned(row) {
                self.balls.columns.set_velocity(row, Vec2::ZERO);
                self.forces.pin_targets.remove(&self.balls.details(row).id);
            }
        }
    }

    pub fn wake_body(&mut self, index: usize) {
        for mark in &self.bodies.list[index].marks {
            let row = self.balls.directory.row(mark.slot);
            self.balls.columns.wake(row);
            self.edits.record_row(row);
        }
    }

    /// Whether a body sleeps. It does while all its marks do.
    #[inline]
    pub fn is_body_asleep(&self, body: &PlacedBody) -> bool {
        let row = |mark: &Mark| self.balls.directory.row(mark.slot);
        body.marks
            .iter()
            .all(|mark| self.balls.columns.is_asleep(row(mark)))
    }

    /// The body that a target is part of.
    pub fn body_of(&self, target: Target) -> Option<BodyId> {
        let slot = match target {
            _ if self.bodies.live == 0 => return None,
            Target::Ball(ball) => self.balls.directory.slot(ball).ok()?,
            Target::Link(link) => {
                Some(&self.links.records[self.links.index(link).ok()?])
                    .filter(|it| it.is_side)?
                    .ends[0]
            }
            Target::Obstacle(_) | Target::Container => return None,
        };
        self.bodies.id_of_slot(slot)
    }

    /// A ball as a program sees it.
    #[inline]
    pub fn describe(&self, row: usize, pressure_per_mass: f32) -> Ball {
        let mut ball = self.balls.describe(row, pressure_per_mass);
        ball.collides = ball.collides
            || self
                .bodies
                .mark(self.balls.slots[row])
                .is_some_and(|(_, mark)| mark.collides);
        ball
    }
}
