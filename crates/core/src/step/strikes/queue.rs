//! Takes the strikes among a run of rows one at a time, earliest first.
//!
//! The balls have already moved, in straight lines. A strike goes back along those to the moment of impact, changes the
//! two velocities, and so where the balls end up. Their new paths may then meet other balls, or walls.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec2;

use crate::base::tree::around;
use crate::model::groups::Material;
use crate::model::roster::Roster;
use crate::neighbours::Neighbours;
use crate::neighbours::drift::USABLE_SKIN;
use crate::neighbours::patch::FAST;
use crate::notes::Noted;
use crate::physics::ROUNDING;
use crate::physics::spin::Spin;
use crate::physics::strike;
use crate::physics::wall::{Clearance, MovingBall, WallBuffers, WallSweep};
use crate::step::batch::BatchState;
use crate::step::links::LinkSolver;
use crate::step::report::{Blow, Observations};
use crate::step::substep::Substep;

/// A ball whose path a strike has changed by much, which is a [`FAST`] speed, looks for further strikes, this many times for
/// each pair that was flagged.
const LOOKS_PER_PAIR: usize = 8;
/// The others look only while a small world can afford it: this over the number of rows. A pair that they miss overlaps by
/// less than it closes in a substep, so it strikes in the next.
const SPARE_WORK: usize = 1 << 20;
const MOST_SPARE_LOOKS: usize = 4096;
/// In place of the second row.
const WALL: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Appointment {
    /// The bits of a time from 0 to 1, which are in the same order.
    time: u64,
    rows: [u32; 2],
    /// It is out of date once either ball's path has changed.
    versions: [u32; 2],
}

/// What every queue may read.
pub(super) struct StrikeContext<'a> {
    pub substep: &'a Substep,
    pub sweep: WallSweep<'a>,
    pub roster: Roster<'a>,
    pub neighbours: &'a Neighbours,
    pub batches: &'a [BatchState],
    pub links: &'a LinkSolver,
}

/// What one queue has come to.
#[derive(Clone, Debug, Default)]
pub(super) struct Outcome {
    pub observations: Observations,
    /// The rows whose balls it has changed.
    pub struck: Vec<usize>,
}

/// A thread's working memory.
#[derive(Default)]
pub(super) struct QueueBuffers {
    appointments: BinaryHeap<Reverse<Appointment>>,
    /// For each row, how often its path has changed.
    versions: Vec<u32>,
    /// For each row, whether its straight path runs on through a wall that it has yet to meet.
    is_unswept: Vec<bool>,
    candidates: Vec<usize>,
    walls: WallBuffers,
}

/// Its own rows count from `first_row`.
pub(super) struct StrikeQueue<'a> {
    context: &'a StrikeContext<'a>,
    own: Noted<&'a mut [f32]>,
    first_row: usize,
    buffers: &'a mut QueueBuffers,
    outcome: &'a mut Outcome,
}

impl<'a> StrikeQueue<'a> {
    pub fn new(
        context: &'a StrikeContext<'a>,
        own: Noted<&'a mut [f32]>,
        first_row: usize,
        buffers: &'a mut QueueBuffers,
        outcome: &'a mut Outcome,
    ) -> Self {
        if buffers.versions.len() < own.len() {
            buffers.versions.resize(own.len(), 0);
            buffers.is_unswept.resize(own.len(), false);
        }
        Self {
            context,
            own,
            first_row,
            buffers,
            outcome,
        }
    }

    /// The balls of the `fast` pairs have yet to be stopped by the walls.
    pub fn run(mut self, flagged: &[[usize; 2]], fast: &[[usize; 2]]) {
        for pair in flagged.iter().chain(fast) {
            self.predict(pair.map(|row| row - self.first_row), 0.0);
        }
        for row in fast.as_flattened() {
            let row = row - self.first_row;
            self.predict_wall(row, self.position(row, 0.0), 0.0);
        }
        let world_rows = self.context.roster.slots.len();
        let has_the_world = self.own.len() == world_rows;
        let mut spare_looks =
            (SPARE_WORK / world_rows).min(MOST_SPARE_LOOKS) * usize::from(has_the_world);
        let mut needed_looks = LOOKS_PER_PAIR * (flagged.len() + fast.len()) + spare_looks;
        while let Some(Reverse(next)) = self.buffers.appointments.pop() {
            let now = f64::from_bits(next.time);
            let is_due = next.versions == next.rows.map(|row| self.version(row));
            let rows = next.rows.map(|row| row as usize);
            let rows = &rows[..if next.rows[1] == WALL { 1 } else { 2 }];
            let before = [0, rows.len() - 1].map(|end| self.velocity(rows[end]));
            match (rows, is_due) {
                (&[a, b], true) => self.strike([a, b], now),
                (&[a, b], false) => self.predict([a, b], now),
                (&[row], true) => self.meet_wall(row, now),
                _ => {}
            }
            for (&row, before) in rows.iter().zip(before) {
                if !is_due || self.own.inverse_mass[row] == 0.0 {
                    continue;
                }
                let change = before.distance_squared(self.velocity(row));
                let much = f64::from(FAST * self.own.radius[row] / self.context.substep.dt);
                let is_much = change > much * much;
                let looks = if is_much {
                    &mut needed_looks
                } else {
                    &mut spare_looks
                };
                if *looks > 0 {
                    *looks -= 1;
                    self.look_around(row, now, is_much);
                }
            }
        }
        // The next queue on this thread starts afresh, whichever it is.
        for &row in &self.outcome.struck {
            self.buffers.versions[row - self.first_row] = 0;
        }
    }

    fn version(&self, row: u32) -> u32 {
        self.buffers
            .versions
            .get(row as usize)
            .copied()
            .unwrap_or(0)
    }

    fn time_left(&self, now: f64) -> f64 {
        (1.0 - now) * f64::from(self.context.substep.dt)
    }

    fn velocity(&self, row: usize) -> DVec2 {
        self.own.velocity(row).as_dvec2()
    }

    /// What contacts and local fields have added to its velocity in this substep.
    fn load(&self, row: usize) -> DVec2 {
        let grid = &self.context.neighbours.grid;
        let batch = grid.batch_of_row(self.first_row + row);
        let push = self.context.batches[batch].push(self.first_row + row - grid.start_of(batch));
        (push * self.own.inverse_mass[row] / self.context.substep.dt).as_dvec2()
    }

    fn position(&self, row: usize, now: f64) -> DVec2 {
        self.own.exact_position(row) - self.velocity(row) * self.time_left(now)
    }

    fn schedule(&mut self, rows: [u32; 2], now: f64, share_of_rest: f64) {
        let time = (now + (1.0 - now) * share_of_rest).clamp(0.0, 1.0).abs();
        let versions = rows.map(|row| self.version(row));
        self.buffers.appointments.push(Reverse(Appointment {
            time: time.to_bits(),
            rows,
            versions,
        }));
    }

    /// When in the rest of the substep two balls meet, and how fast.
    #[inline]
    fn meeting(&self, [a, b]: [usize; 2], now: f64) -> Option<(f64, f64)> {
        let own = &self.own;
        let velocity = self.velocity(b) - self.velocity(a);
        let travel = velocity * self.time_left(now);
        let felt = |row: usize| f64::from(own.contact_radius[row] * own.core(row));
        let reach = felt(a) + felt(b);
        let apart = own.between(a, b).as_dvec2() - travel;
        let (time, normal) = strike::meeting(apart, travel, reach.max(0.0))?;
        let speed = -velocity.dot(normal);
        (speed * f64::from(self.context.substep.dt) > ROUNDING * reach).then_some((time, speed))
    }

    fn predict(&mut self, pair: [usize; 2], now: f64) {
        if let Some((time, _)) = self.meeting(pair, now) {
            self.schedule(pair.map(|row| row as u32), now, time);
        }
    }

    /// Rows of the world that include those which a ball may meet. Its list serves while it stays within its skin.
    fn find_candidates(&self, row: usize, now: f64, candidates: &mut Vec<usize>) {
        let neighbours = self.context.neighbours;
        let list = &neighbours.lists[neighbours.grid.batch_of_row(self.first_row + row)];
        let is_all_listed =
            neighbours.are_lists_whole() && self.own.offset(row).length() < USABLE_SKIN * list.skin;
        candidates.clear();
        if is_all_listed {
            let listed = list.contacts.neighbours_of(self.first_row + row);
            candidates.extend(listed.map(|entry| entry.other));
        } else {
            let ends = [self.position(row, now), self.own.exact_position(row)];
            let path = around(ends, self.own.radius[row].into());
            neighbours.visit(path, |rows| candidates.extend(rows));
        }
    }

    /// Unless it `is_fast`, a ball leaves those that it is packed with to the contact rule.
    fn look_around(&mut self, row: usize, now: f64, is_fast: bool) {
        let mut candidates = std::mem::take(&mut self.buffers.candidates);
        self.find_candidates(row, now, &mut candidates);
        let slowest = f64::from(self.context.substep.contacts.slowest_strike);
        for other in &candidates {
            let other = other.wrapping_sub(self.first_row);
            if other >= self.own.len() || other == row || !self.is_in_reach([row, other]) {
                continue;
            }
            let meeting = self.meeting([row, other], now);
            if let Some((time, speed)) = meeting
                && speed > slowest
                && (is_fast || !self.collapses([row, other]))
                && self.may_strike([row, other])
            {
                self.schedule([row.min(other) as u32, row.max(other) as u32], now, time);
            }
        }
        self.buffers.candidates = candidates;
    }

    fn is_in_reach(&self, [a, b]: [usize; 2]) -> bool {
        let own = &self.own;
        let travel = (own.velocity(b) - own.velocity(a)).abs() * self.context.substep.dt;
        (own.between(a, b).abs() - travel).max_element() <= own.radius[a] + own.radius[b]
    }

    fn material(&self, rows: [usize; 2]) -> Material {
        let [a, b] = rows.map(|row| self.context.roster.material(self.first_row + row));
        a.mixed(b)
    }

    fn collapses(&self, rows: [usize; 2]) -> bool {
        let counts = rows.map(|row| self.own.notes.contact_count[row]);
        strike::collapses(self.material(rows).restitution, counts)
    }

    /// The first ball is free.
    fn may_strike(&self, rows @ [a, b]: [usize; 2]) -> bool {
        let own = &self.own;
        let rows = rows.map(|row| self.first_row + row);
        own.collides(b)
            && !(own.is_drop(a) && own.is_drop(b))
            && self
                .context
                .roster
                .lets_touch(rows, own.radius[a] + own.radius[b])
    }

    fn strike(&mut self, rows @ [a, b]: [usize; 2], now: f64) {
        let StrikeContext {
            substep, roster, ..
        } = self.context;
        let own = &self.own;
        let [weight_a, weight_b] = rows.map(|row| f64::from(own.inverse_mass[row]));
        let velocity = self.velocity(b) - self.velocity(a);
        let normal =
            (own.between(a, b).as_dvec2() - velocity * self.time_left(now)).normalize_or_zero();
        let material = self.material(rows);
        let speed = -velocity.dot(normal);
        // A ball has the velocity of the middle of the substep. Under a load, the difference would add up to energy.
        let falling = f64::from(weight_b > 0.0) - f64::from(weight_a > 0.0);
        let by_gravity = substep.uniform.gain.as_dvec2().dot(normal) * falling * (0.5 - now);
        let mut true_closing = speed + by_gravity;
        if material.restitution > 0.0 {
            // A load may be gone by the next substep, so it never adds to a bounce.
            true_closing += ((self.load(b) - self.load(a)).dot(normal) * (0.5 - now)).min(0.0);
        }
        let turn_weights =
            rows.map(|row| own.turn_weight.get(row).map_or(0.0, |&it| f64::from(it)));
        let surface_speeds = rows.map(|row| Spin::of(own, row).surface_speed);
        let turn_weight = turn_weights[0] + turn_weights[1];
        let spin = Spin {
            surface_speed: surface_speeds[0] + surface_speeds[1],
            ease: turn_weight / (weight_a + weight_b),
        };
        let (change, turned) =
            strike::velocity_change(velocity, true_closing, normal, spin, material);
        for end in (0..2).filter(|_| turned != 0.0) {
            let surface_speed = surface_speeds[end] + turned * (turn_weights[end] / turn_weight);
            self.own.set_surface_speed(rows[end], surface_speed);
            self.wake(rows[end]);
        }
        if substep
            .contacts
            .impact_threshold
            .is_some_and(|least| speed as f32 >= least)
        {
            let blow = Blow {
                balls: rows.map(|row| roster.details(self.first_row + row).id),
                point: self.position(a, now) + normal * f64::from(self.own.radius[a]),
                normal: -normal,
                speed: speed as f32,
                impulse: (change.dot(normal) / (weight_a + weight_b)) as f32,
            };
            self.outcome.observations.note_blow(blow);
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
        let end = self.own.exact_position(row);
        let back = self.position(row, now) - end;
        let short = 0.2 * f64::from(self.own.radius[row]);
        if back.length_squared() < short * short || self.buffers.is_unswept[row] {
            return end + back;
        }
        let backward = self.moving_ball(row, end, -self.velocity(row));
        let clearance = Clearance::of(&self.own.notes, row);
        let hit = self
            .sweep(now)
            .first_hit(&backward, clearance, &mut self.buffers.walls);
        end + back * hit.unwrap_or(1.0)
    }

    fn wake(&mut self, row: usize) {
        self.own.wake(row);
        self.outcome.struck.push(self.first_row + row);
    }

    fn set_path(&mut self, row: usize, end: DVec2, velocity: DVec2) {
        let own = &mut self.own;
        let offset = (end - own.anchor(row).as_dvec2()).as_vec2();
        own.notes.clearance[row] -= offset.distance(own.balls.offset(row));
        own.set_motion(row, offset, velocity.as_vec2());
        self.buffers.versions[row] += 1;
        self.wake(row);
    }

    fn moving_ball(&self, row: usize, position: DVec2, velocity: DVec2) -> MovingBall {
        MovingBall {
            position,
            velocity,
            velocity_before: velocity,
            radius: self.own.radius[row].into(),
            group: self.context.roster.group(self.first_row + row),
            spin: Spin::of(&self.own, row),
        }
    }

    /// Its clearance, which holds at the end of its path, from anywhere along that.
    fn clearance(&self, row: usize) -> Clearance {
        let clearance = Clearance::of(&self.own.notes, row);
        Clearance {
            distance: clearance.distance
                - self.own.velocity(row).length() * self.context.substep.dt,
            ..clearance
        }
    }

    /// Of the rest of the substep.
    fn sweep(&self, now: f64) -> WallSweep<'a> {
        let whole = self.context.sweep;
        WallSweep {
            elapsed: now * whole.dt,
            dt: (1.0 - now) * whole.dt,
            ..whole
        }
    }

    fn predict_wall(&mut self, row: usize, from: DVec2, now: f64) {
        // Links take only the velocity of their balls, and move them past the walls themselves.
        let slot = self.context.roster.slots[self.first_row + row];
        if self.own.inverse_mass[row] == 0.0 || self.context.links.moves(slot) {
            return;
        }
        let ball = self.moving_ball(row, from, self.velocity(row));
        let clearance = self.clearance(row);
        let hit = self
            .sweep(now)
            .first_hit(&ball, clearance, &mut self.buffers.walls);
        self.buffers.is_unswept[row] = hit.is_some();
        if let Some(time) = hit {
            self.schedule([row as u32, WALL], now, time);
        }
    }

    /// Takes the ball through the rest of the substep, from the moment when it reaches a wall.
    fn meet_wall(&mut self, row: usize, now: f64) {
        let ball = self.moving_ball(row, self.position(row, now), self.velocity(row));
        let mut clearance = self.clearance(row);
        let sweep = self.sweep(now);
        let path = sweep.stop(&ball, &mut clearance, &mut self.buffers.walls);
        self.outcome.observations.note_walls(
            sweep.walls,
            &self.buffers.walls.contacts,
            self.own.inverse_mass[row],
            self.context.substep.listening(),
            || self.context.roster.details(self.first_row + row).id,
        );
        self.buffers.is_unswept[row] = false;
        if let Some(path) = path {
            self.set_path(row, ball.position + path.travel, path.velocity);
            self.own.set_surface_speed(row, path.surface_speed);
            clearance.store(&mut self.own.notes, row);
        }
    }
}
