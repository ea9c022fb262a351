//! Finds the balls that enter and leave each sensor, substep by substep.
//!
//! Each ball keeps its *leeway*: how far it can go before it crosses a sensor's outline. It looks only once that is used up,
//! so a ball deep inside a sensor costs as little as one far from it.

mod bodies;

use std::collections::BTreeSet;

use fearless_simd::{dispatch, prelude::*};
use glam::{DVec2, Vec2};

use crate::base::ids::{BallId, ObstacleId};
use crate::base::order::Order;
use crate::base::parallel::Workers;
use crate::base::phase::{Observer, Phase};
use crate::base::tree::{Bounded, Bounds, NO_BOUNDS, Tree, around, gap_between, union};
use crate::base::wide::{lanes, load, load_pair, store, vectors};
use crate::model::Model;
use crate::model::balls::NONE;
use crate::model::bodies::PlacedBody;
use crate::model::event::Event;
use crate::model::roster::Roster;
use crate::model::walls::segment::Segment;
use crate::model::walls::{PlacedObstacle, Shape};
use crate::neighbours::Neighbours;
use crate::notes::{Noted, Notes};
use crate::physics::wall::HORIZON;

/// A sensor where it is now.
#[derive(Clone, Debug)]
struct SensorOutline {
    /// Its place among the obstacles.
    index: usize,
    segments: Vec<Segment>,
    /// For each, the way from its start to its end over the square of that, which saves dividing.
    per_lengths: Vec<DVec2>,
    bounds: Bounds,
}

impl Bounded for SensorOutline {
    fn bounds(&self) -> Bounds {
        self.bounds
    }
}

impl SensorOutline {
    fn trace(&mut self, obstacle: &PlacedObstacle) {
        self.segments.clear();
        self.segments.extend(obstacle.segments(0));
        let ways = self.segments.iter().map(|it| it.ends[1] - it.ends[0]);
        self.per_lengths.clear();
        self.per_lengths
            .extend(ways.map(|way| way / way.length_squared().max(f64::MIN_POSITIVE)));
        self.bounds = self
            .segments
            .iter()
            .map(Bounded::bounds)
            .fold(NO_BOUNDS, union);
    }

    /// How far a point is outside it. Inside, that is negative.
    fn signed_distance(&self, shape: &Shape, point: DVec2) -> f64 {
        let mut least = f64::MAX;
        for (segment, per_length) in self.segments.iter().zip(&self.per_lengths) {
            let [start, end] = segment.ends;
            let along = (point - start).dot(*per_length).clamp(0.0, 1.0);
            let squared = (start + (end - start) * along).distance_squared(point);
            least = if squared < least { squared } else { least };
        }
        let distance = least.sqrt() - self.segments[0].radius;
        let crossed = self
            .segments
            .iter()
            .filter(|side| side.crosses_ray(point, 0));
        if matches!(shape, Shape::Polygon(_)) && crossed.count() % 2 == 1 {
            -distance
        } else {
            distance
        }
    }

    fn is_met(&self, [start, end]: [DVec2; 2], radius: f64) -> bool {
        self.segments.iter().any(|segment| {
            segment.distance(start) >= radius && segment.sweep(start, end - start, radius).is_some()
        })
    }
}

/// What a ball has done in a substep. They are reported in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Crossing {
    /// With whether it has left again already.
    In(ObstacleId, BallId, bool),
    Out(ObstacleId, BallId),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Sensors {
    outlines: Tree<SensorOutline>,
    /// That of the walls when they were traced.
    revision: u64,
    /// No point of any moves faster.
    top_speed: f32,
    /// Whether even sleepers may have to look.
    is_edited: bool,
    /// For each batch.
    crossings: Vec<Vec<Crossing>>,
    /// Of this frame so far.
    pub events: Vec<Event>,
}

impl Sensors {
    /// Before a frame, while the edit log has yet to be cleared.
    pub fn follow_edits(&mut self, model: &Model, notes: &mut Notes) {
        let walls = &model.walls;
        if std::mem::replace(&mut self.revision, walls.revision) != walls.revision {
            self.outlines.refill(walls.sensors.iter().map(|&index| {
                let mut outline = SensorOutline {
                    index,
                    segments: Vec::new(),
                    per_lengths: Vec::new(),
                    bounds: NO_BOUNDS,
                };
                outline.trace(&walls.obstacles[index]);
                outline
            }));
            let speeds = walls
                .sensors
                .iter()
                .map(|&index| walls.obstacles[index].top_speed());
            self.top_speed = speeds.fold(0.0, f64::max) as f32;
        }
        let columns = &model.balls.columns;
        let len = if walls.sensors.is_empty() {
            0
        } else {
            columns.len()
        };
        let are_new = notes.leeway.is_empty();
        for column in [&mut notes.sensed_x, &mut notes.sensed_y, &mut notes.leeway] {
            column.resize(len);
        }
        // A ball that has been put somewhere has crossed nothing on its way.
        for row in (0..len).take_while(|_| are_new || model.balls.any_newborn) {
            if are_new || columns.is_newborn(row) {
                [notes.sensed_x[row], notes.sensed_y[row]] = columns.position(row).into();
                notes.leeway[row] = 0.0;
            }
        }
        if let Some(bounds) = model.edits.sensed {
            for row in 0..len {
                let ball = around([columns.exact_position(row); 2], columns.radius[row].into());
                if gap_between(ball, bounds) <= notes.leeway[row].into() {
                    notes.leeway[row] = 0.0;
                }
            }
        }
        self.is_edited = are_new || model.edits.sensed.is_some();
    }

    /// Once the balls and the obstacles have moved by a substep of `dt`. Nothing has in the batches that `is_still` holds for.
    pub fn listen(
        &mut self,
        (model, notes): (&mut Model, &mut Notes),
        neighbours: &Neighbours,
        is_still: impl Fn(usize) -> bool + Sync,
        dt: f32,
        workers: Workers,
        observe: Observer<'_>,
    ) {
        if self.outlines.items.is_empty() {
            return;
        }
        if self.top_speed > 0.0 {
            for outline in &mut self.outlines.items {
                let obstacle = &model.walls.obstacles[outline.index];
                if obstacle.moves() {
                    outline.trace(obstacle);
                }
            }
            self.outlines.refit();
        }
        observe(Phase::Contacts);
        let (columns, surroundings) = model.split();
        let listener = Listener {
            outlines: &self.outlines,
            obstacles: &surroundings.walls.obstacles,
            inside: &surroundings.walls.in_sensors,
            roster: surroundings.roster,
            travel: self.top_speed * dt,
            dt,
        };
        let all_look = std::mem::take(&mut self.is_edited) || self.top_speed > 0.0;
        self.crossings.resize_with(neighbours.lists.len(), Vec::new);
        let start_of = |batch: usize| neighbours.grid.start_of(batch);
        workers.each_chosen(
            &mut self.crossings[..],
            |batch| all_look || !is_still(batch),
            start_of,
            Noted::new(columns, notes),
            |batch, found, mut own| {
                dispatch!(workers.instructions.0, simd => {
                    listener.run(simd, &mut own, start_of(batch), found)
                });
            },
        );
        observe(Phase::Serial);
        let is_awake = |body: &&PlacedBody| all_look || !model.is_body_asleep(body);
        for body in model.bodies.list.iter().filter(is_awake) {
            bodies::listen(model, &self.outlines, body, dt, &mut self.crossings[0]);
        }
        self.report(model);
    }

    fn report(&mut self, model: &mut Model) {
        let inside = &mut model.walls.in_sensors;
        let body_of = |ball: BallId| {
            model
                .bodies
                .with_chief(model.balls.directory.slot(ball).ok()?)
        };
        let found = self.crossings.iter_mut().filter(|found| !found.is_empty());
        let mut crossings: Vec<Crossing> = found.flat_map(|found| found.drain(..)).collect();
        crossings.order();
        for crossing in crossings {
            match crossing {
                Crossing::In(sensor, ball, has_left) => {
                    self.events.push(Event::Enter {
                        ball,
                        sensor,
                        body: body_of(ball),
                    });
                    if has_left {
                        self.events.push(Event::Leave {
                            ball,
                            sensor,
                            body: body_of(ball),
                        });
                    } else {
                        inside.insert((ball, sensor));
                    }
                }
                Crossing::Out(sensor, ball) => {
                    self.events.push(Event::Leave {
                        ball,
                        sensor,
                        body: body_of(ball),
                    });
                    inside.remove(&(ball, sensor));
                }
            }
        }
    }
}

/// What every batch may read.
struct Listener<'a> {
    outlines: &'a Tree<SensorOutline>,
    obstacles: &'a [PlacedObstacle],
    inside: &'a BTreeSet<(BallId, ObstacleId)>,
    roster: Roster<'a>,
    /// No sensor has gone further in this substep.
    travel: f32,
    dt: f32,
}

impl Listener<'_> {
    #[inline(always)]
    fn run<S: Simd>(
        &self,
        simd: S,
        own: &mut Noted<&mut [f32]>,
        first_row: usize,
        found: &mut Vec<Crossing>,
    ) {
        let own = &mut own.cut_mut();
        for at in vectors::<S>(own.len()) {
            let anchor = load_pair(simd, &own.anchor, at);
            let offset = load_pair(simd, &own.offset, at);
            let [x, y] = [anchor[0] + offset[0], anchor[1] + offset[1]];
            let dx = x - load(simd, own.notes.sensed_x, at);
            let dy = y - load(simd, own.notes.sensed_y, at);
            let leeway = load(simd, own.notes.leeway, at) - (dx.abs() + dy.abs() + self.travel);
            store(leeway, own.notes.leeway, at);
            for row in lanes(leeway.simd_le(0.0)).map(|lane| at + lane) {
                own.notes.leeway[row] = self.look(own, row, first_row + row, found);
            }
            store(x, own.notes.sensed_x, at);
            store(y, own.notes.sensed_y, at);
        }
    }

    /// For the ball in one of a batch's rows, which is `world_row` among all. Returns its new leeway.
    #[inline(never)]
    fn look(
        &self,
        own: &Noted<&mut [f32]>,
        row: usize,
        world_row: usize,
        found: &mut Vec<Crossing>,
    ) -> f32 {
        let slot = self.roster.slots[world_row];
        if slot == NONE || self.roster.bodies.with_chief(slot).is_some() {
            return f32::MAX;
        }
        let ball = self.roster.details(world_row);
        let group = self.roster.group(world_row);
        let radius = f64::from(own.radius[row]);
        let start = Vec2::new(own.notes.sensed_x[row], own.notes.sensed_y[row]).as_dvec2();
        let end = own.exact_position(row);
        let all = (ball.id, ObstacleId(0))..=(ball.id, ObstacleId(u64::MAX));
        // It has left each that it was in, unless that is found to hold it still.
        let first = found.len();
        found.extend(
            self.inside
                .range(all)
                .map(|&(_, sensor)| Crossing::Out(sensor, ball.id)),
        );

        let horizon = HORIZON * radius + f64::from(self.travel);
        let mut leeway = horizon.max(gap_between(
            around([end; 2], radius),
            self.outlines.bounds(),
        ));
        self.outlines
            .visit(around([start, end], radius + horizon), |_, outline| {
                let obstacle = &self.obstacles[outline.index];
                if !self.roster.groups.touch(group, obstacle.group) {
                    return;
                }
                let sensor = ObstacleId(obstacle.id);
                let gap = outline.signed_distance(&obstacle.shape, end) - radius;
                // Other sensors are only known to be beyond the horizon.
                let is_alone = self.outlines.items.len() == 1;
                leeway = if is_alone {
                    gap.abs()
                } else {
                    leeway.min(gap.abs())
                };
                let start = start + obstacle.velocity_at(start) * f64::from(self.dt);
                let leaving = Crossing::Out(sensor, ball.id);
                if let Some(index) = found[first..].iter().position(|&it| it == leaving) {
                    if gap < 0.0 {
                        found.swap_remove(first + index);
                    }
                } else if gap < 0.0
                    || (gap < start.distance(end) && outline.is_met([start, end], radius))
                {
                    found.push(Crossing::In(sensor, ball.id, gap >= 0.0));
                }
            });
        let rounding = 2.0 * f64::from(f32::EPSILON) * end.abs().element_sum();
        ((leeway - rounding) as f32).clamp(f32::MIN_POSITIVE, f32::MAX)
    }
}
