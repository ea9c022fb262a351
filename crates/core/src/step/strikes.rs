//! Takes the strikes of a substep one at a time, earliest first.
//!
//! The balls have already moved, in straight lines. A strike goes back along those to the moment of impact, changes the
//! two velocities, and so where the balls end up. Their new paths may then meet other balls, or walls.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec2, Vec2};

use super::batch::BatchState;
use super::links::LinkSolver;
use super::report::Observations;
use super::substep::Substep;
use crate::base::tree::around;
use crate::model::Model;
use crate::neighbours::Neighbours;
use crate::physics::spin::Spin;
use crate::physics::strike;
use crate::physics::wall::{Clearance, MovingBall, WallBuffers, WallSweep};

/// A ball whose path a strike has changed by much looks for further strikes, this many times for each pair that was flagged.
const LOOKS_PER_PAIR: usize = 8;
const MUCH: f64 = 0.5;
/// The others look only while a small world can afford it: this over the number of rows. A pair that they miss overlaps by
/// less than it closes in a substep, so it strikes in the next.
const SPARE_WORK: usize = 1 << 20;
const MOST_SPARE_LOOKS: usize = 4096;
/// A pair that closes by less than this share of its radii in a substep is only rounding.
const ROUNDING: f64 = 1e-7;
/// In place of the second row.
const WALL: usize = usize::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Event {
    /// The bits of a time from 0 to 1, which are in the same order.
    time: u64,
    rows: [usize; 2],
    /// It is out of date once either ball's path has changed.
    versions: [u32; 2],
}

#[derive(Clone, Debug, Default)]
pub(super) struct Strikes {
    events: BinaryHeap<Reverse<Event>>,
    /// For each row, how often its path has changed.
    versions: Vec<u32>,
    /// For each row, whether its straight path runs on through a wall that it has yet to meet.
    is_unswept: Vec<bool>,
    found: Vec<(usize, f64)>,
    walls: WallBuffers,
}

/// The strikes of one substep, in progress.
pub(super) struct Striker<'a> {
    pub strikes: &'a mut Strikes,
    pub model: &'a mut Model,
    pub neighbours: &'a mut Neighbours,
    pub batches: &'a [BatchState],
    pub links: &'a LinkSolver,
    pub substep: &'a Substep,
    pub observations: &'a mut Observations,
}

impl Striker<'_> {
    pub fn run(&mut self) {
        let flagged = self.observations.strikes.len() + self.neighbours.patch.fast_pairs.len();
        if flagged == 0 {
            return;
        }
        let rows = self.model.balls.row_count();
        self.strikes.versions.resize(rows, 0);
        self.strikes.is_unswept.resize(rows, false);
        while let Some(pair) = self.observations.strikes.pop() {
            self.predict(pair, 0.0);
        }
        for index in 0..self.neighbours.patch.fast_pairs.len() {
            let pair = self.neighbours.patch.fast_pairs[index];
            self.predict(pair, 0.0);
            pair.into_iter()
                .for_each(|row| self.predict_wall(row, self.position(row, 0.0), 0.0));
        }
        let mut spare_looks = (SPARE_WORK / rows).min(MOST_SPARE_LOOKS);
        let mut needed_looks = LOOKS_PER_PAIR * flagged + spare_looks;
        while let Some(Reverse(event)) = self.strikes.events.pop() {
            let now = f64::from_bits(event.time);
            let is_wall = event.rows[1] == WALL;
            if event.versions != event.rows.map(|row| self.version(row)) {
                if !is_wall {
                    self.predict(event.rows, now);
                }
                continue;
            }
            let before = event
                .rows
                .map(|row| (row != WALL).then(|| self.velocity(row)));
            if is_wall {
                self.meet_wall(event.rows[0], now);
            } else {
                self.strike(event.rows, now);
            }
            for (row, before) in event.rows.into_iter().zip(before) {
                let Some(before) = before.filter(|_| !self.model.balls.is_pinned(row)) else {
                    continue;
                };
                let is_much = before.distance(self.velocity(row)) * f64::from(self.substep.dt)
                    > MUCH * f64::from(self.model.balls.columns.radius[row]);
                let looks = if is_much {
                    &mut needed_looks
                } else {
                    &mut spare_looks
                };
                if *looks > 0 {
                    *looks -= 1;
                    self.look_around(row, now);
                }
            }
        }
    }

    fn version(&self, row: usize) -> u32 {
        self.strikes.versions.get(row).copied().unwrap_or(0)
    }

    fn time_left(&self, now: f64) -> f64 {
        (1.0 - now) * f64::from(self.substep.dt)
    }

    fn velocity(&self, row: usize) -> DVec2 {
        self.model.balls.columns.velocity(row).as_dvec2()
    }

    /// What contacts and local fields have added to its velocity in this substep.
    fn load(&self, row: usize) -> DVec2 {
        let batch = self.neighbours.grid.batch_of_row(row);
        let push = self.batches.get(batch).map_or(Vec2::ZERO, |state| {
            state.push(row - self.neighbours.lists[batch].rows.start)
        });
        (push * self.model.balls.columns.inverse_mass[row] / self.substep.dt).as_dvec2()
    }

    fn position(&self, row: usize, now: f64) -> DVec2 {
        self.model.balls.columns.exact_position(row) - self.velocity(row) * self.time_left(now)
    }

    fn schedule(&mut self, rows: [usize; 2], now: f64, share_of_rest: f64) {
        let time = (now + (1.0 - now) * share_of_rest).clamp(0.0, 1.0).abs();
        let versions = rows.map(|row| self.version(row));
        self.strikes.events.push(Reverse(Event {
            time: time.to_bits(),
            rows,
            versions,
        }));
    }

    /// When in the rest of the substep two balls meet, and how fast.
    #[inline]
    fn meeting(&self, [a, b]: [usize; 2], now: f64) -> Option<(f64, f64)> {
        let columns = &self.model.balls.columns;
        let velocity = self.velocity(b) - self.velocity(a);
        let travel = velocity * self.time_left(now);
        let reach = f64::from(columns.contact_radius[a]) + f64::from(columns.contact_radius[b]);
        let (time, normal) = strike::meeting(
            columns.between(a, b).as_dvec2() - travel,
            travel,
            reach.max(0.0),
        )?;
        let speed = -velocity.dot(normal);
        (speed * f64::from(self.substep.dt) > ROUNDING * reach).then_some((time, speed))
    }

    fn predict(&mut self, pair: [usize; 2], now: f64) {
        if let Some((time, _)) = self.meeting(pair, now) {
            self.schedule(pair, now, time);
        }
    }

    fn look_around(&mut self, row: usize, now: f64) {
        let columns = self.model.balls.columns.view();
        let path = around(
            [self.position(row, now), columns.exact_position(row)],
            columns.radius[row].into(),
        );
        let slowest = f64::from(self.substep.contacts.slowest_strike);
        let dt = self.substep.dt;
        let is_in_reach = |other: usize| {
            let travel = (columns.velocity(other) - columns.velocity(row)).abs() * dt;
            (columns.between(row, other).abs() - travel).max_element()
                <= columns.radius[row] + columns.radius[other]
        };
        let mut found = std::mem::take(&mut self.strikes.found);
        self.neighbours.visit(path, |others| {
            for other in others.filter(|&other| {
                is_in_reach(other)
                    && !self.model.are_drops([row, other])
                    && other != row
                    && columns.collides(other)
            }) {
                let meeting = self
                    .meeting([row, other], now)
                    .filter(|&(_, speed)| speed > slowest);
                if let Some((time, _)) = meeting.filter(|_| self.model.may_touch([row, other])) {
                    found.push((other, time));
                }
            }
        });
        for (other, time) in found.drain(..) {
            self.schedule([row.min(other), row.max(other)], now, time);
        }
        self.strikes.found = found;
    }

    fn strike(&mut self, rows @ [a, b]: [usize; 2], now: f64) {
        let columns = &self.model.balls.columns;
        let [weight_a, weight_b] = rows.map(|row| f64::from(columns.inverse_mass[row]));
        let velocity = self.velocity(b) - self.velocity(a);
        let normal =
            (columns.between(a, b).as_dvec2() - velocity * self.time_left(now)).normalize_or_zero();
        let material = self.model.material(a).mixed(self.model.material(b));
        let speed = -velocity.dot(normal);
        // A ball has the velocity of the middle of the substep. Under a load, the difference would add up to energy.
        let falling = f64::from(weight_b > 0.0) - f64::from(weight_a > 0.0);
        let by_gravity = self.substep.uniform.gain.as_dvec2().dot(normal) * falling * (0.5 - now);
        let by_load = (self.load(b) - self.load(a)).dot(normal) * (0.5 - now);
        // A load may be gone by the next substep, so it never adds to a bounce.
        let true_closing = speed + by_gravity + by_load.min(0.0);
        let turn_weights = rows.map(|row| {
            columns
                .turn_weight
                .get(row)
                .map_or(0.0, |&weight| f64::from(weight))
        });
        let surface_speeds = rows.map(|row| Spin::of(columns, row).surface_speed);
        let turn_weight = turn_weights[0] + turn_weights[1];
        let spin = Spin {
            surface_speed: surface_speeds[0] + surface_speeds[1],
            ease: turn_weight / (weight_a + weight_b),
        };
        let (change, turned) =
            strike::velocity_change(velocity, true_closing, normal, spin, material);
        if turned != 0.0 {
            for end in 0..2 {
                let surface_speed =
                    surface_speeds[end] + turned * (turn_weights[end] / turn_weight);
                self.model
                    .balls
                    .columns
                    .view_mut()
                    .set_surface_speed(rows[end], surface_speed);
                self.model.balls.columns.calm[rows[end]] = 0.0;
                self.neighbours.disturb(rows[end]);
            }
        }
        let speed = speed as f32;
        if self
            .substep
            .contacts
            .impact_threshold
            .is_some_and(|threshold| speed >= threshold)
        {
            let place = [self.position(a, now), -normal];
            self.observations.note_impact(
                self.model,
                rows,
                place,
                [speed, change.dot(normal) as f32],
            );
        }
        for (row, share) in [(a, -weight_a), (b, weight_b)] {
            if share != 0.0 {
                let from = self.rewind(row, now);
                let velocity = self.velocity(row) + change * (share / (weight_a + weight_b));
                self.set_path(row, from + velocity * self.time_left(now), velocity);
                self.predict_wall(row, from, now);
            }
        }
    }

    /// Where a ball is now. If a wall has bent its path, the straight line back may lead through that wall, and ends there.
    fn rewind(&mut self, row: usize, now: f64) -> DVec2 {
        let end = self.model.balls.columns.exact_position(row);
        let back = self.position(row, now) - end;
        let backward = self.moving_ball(row, end, -self.velocity(row));
        if back.length() < 0.2 * backward.radius || self.strikes.is_unswept[row] {
            return end + back;
        }
        let sweep = sweep(self.model, self.substep, now);
        end + back
            * sweep
                .first_hit(
                    &backward,
                    Clearance::of(&self.model.balls.columns, row),
                    &mut self.strikes.walls,
                )
                .unwrap_or(1.0)
    }

    fn set_path(&mut self, row: usize, end: DVec2, velocity: DVec2) {
        let mut columns = self.model.balls.columns.view_mut();
        let offset = (end - columns.anchor(row).as_dvec2()).as_vec2();
        columns.clearance[row] -= offset.distance(columns.offset(row));
        columns.calm[row] = 0.0;
        columns.set_motion(row, offset, velocity.as_vec2());
        self.strikes.versions[row] = self.strikes.versions[row].wrapping_add(1);
        self.neighbours.disturb(row);
    }

    fn moving_ball(&self, row: usize, position: DVec2, velocity: DVec2) -> MovingBall {
        MovingBall {
            position,
            velocity,
            velocity_before: velocity,
            radius: self.model.balls.columns.radius[row].into(),
            group: self.model.group(row),
            spin: Spin::of(&self.model.balls.columns, row),
        }
    }

    /// Its clearance, which holds at the end of its path, from anywhere along that.
    fn clearance(&self, row: usize) -> Clearance {
        let clearance = Clearance::of(&self.model.balls.columns, row);
        Clearance {
            distance: clearance.distance - self.velocity(row).length() as f32 * self.substep.dt,
            ..clearance
        }
    }

    fn predict_wall(&mut self, row: usize, from: DVec2, now: f64) {
        // Links take only the velocity of their balls, and move them past the walls themselves.
        if self.model.balls.is_pinned(row) || self.links.moves(self.model.balls.slots[row]) {
            return;
        }
        let ball = self.moving_ball(row, from, self.velocity(row));
        let clearance = self.clearance(row);
        let hit = sweep(self.model, self.substep, now).first_hit(
            &ball,
            clearance,
            &mut self.strikes.walls,
        );
        self.strikes.is_unswept[row] = hit.is_some();
        if let Some(time) = hit {
            self.schedule([row, WALL], now, time);
        }
    }

    /// Takes the ball through the rest of the substep, from the moment when it reaches a wall.
    fn meet_wall(&mut self, row: usize, now: f64) {
        let ball = self.moving_ball(row, self.position(row, now), self.velocity(row));
        let mut clearance = self.clearance(row);
        let sweep = sweep(self.model, self.substep, now);
        let path = sweep.stop(&ball, &mut clearance, &mut self.strikes.walls);
        let balls = &self.model.balls;
        let threshold = self.substep.contacts.impact_threshold;
        self.observations.note_walls(
            sweep.walls,
            &self.strikes.walls.contacts,
            balls.columns.inverse_mass[row],
            threshold,
            || balls.details(row).id,
        );
        self.strikes.is_unswept[row] = false;
        if let Some(path) = path {
            self.set_path(row, ball.position + path.travel, path.velocity);
            let mut columns = self.model.balls.columns.view_mut();
            columns.set_surface_speed(row, path.surface_speed);
            clearance.store(&mut columns, row);
        }
    }
}

/// Of the rest of the substep.
fn sweep<'a>(model: &'a Model, substep: &Substep, now: f64) -> WallSweep<'a> {
    let whole = substep.sweep(&model.walls, &model.groups);
    WallSweep {
        elapsed: now * whole.dt,
        dt: (1.0 - now) * whole.dt,
        ..whole
    }
}
