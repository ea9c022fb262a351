//! Bodies in a liquid. As a wall does, a body adds to the density of the drops near it, and their pressure pushes on it.

use std::f32::consts::PI;
use std::ops::Range;

use fearless_simd::{Simd, dispatch};
use glam::Vec2;

use super::lift::{WetTouch, find_lift};
use super::movers::Movers;
use super::nearby::BallFinder;
use crate::base::mail::{Mail, Outbox};
use crate::base::parallel::Workers;
use crate::model::Model;
use crate::notes::{Noted, Notes};
use crate::physics::liquid;
use crate::step::liquid::{Soaked, wall_push};
use crate::step::substep::LiquidSettings;

const BODIES_PER_TASK: usize = 16;
/// The drops take the recoil of a lift up to this share of their pushes. Under a dry body, the floor takes it. The test of
/// a boat that leaves the floor fails without it.
const MOST_RECOIL: f32 = 0.25;
/// A film of liquid would flow out from under a body, but a layer of drops carries it like ball bearings. So the push on a
/// drop that is caught there is tilted outwards by this much. Without it, a crate that sinks stops a drop short of the floor.
const SQUEEZE_OUT: f32 = 0.4;
/// Under a body, the upward part of a normal is less than this.
const UNDERSIDE: f32 = -0.9;
/// A body is held up if it lacks this share of the drops' pushes, and sinks by less than that of √(gravity × a drop's
/// radius). Only then are the drops squeezed out, which a boat that has filled needs.
const HELD: [f32; 2] = [0.005, 0.05];

/// Whether a drop lies against a wall.
fn is_on_wall(model: &Model, notes: &Notes, row: usize) -> bool {
    let columns = &model.balls.columns;
    let reach = f64::from(1.1 * columns.radius[row]);
    notes.is_against_segment(row)
        || model
            .walls
            .container_gap(columns.exact_position(row), reach)
            < 0.0
}

#[derive(Clone, Debug, Default)]
struct WetTask {
    runs: Vec<Range<usize>>,
    rows: Vec<usize>,
    found: Vec<WetTouch>,
    /// Those of the body in hand.
    densities: Vec<f32>,
    /// Each body's lift that the drops do not take.
    lifts: Vec<(usize, f32)>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct WetBodies {
    tasks: Vec<WetTask>,
    pub mail: Mail<Soaked>,
}

/// With what it adds to the drop's density.
fn wet(
    model: &Model,
    index: usize,
    row: usize,
    settings: &LiquidSettings,
) -> Option<(WetTouch, f32)> {
    let (body, columns) = (&model.bodies.list[index], &model.balls.columns);
    let arm = (columns.exact_position(row) - body.position).as_vec2();
    let nearest = body.figure.nearest(body.unturned(arm));
    let distance = nearest.distance / columns.reach[row];
    let [density, push] = liquid::wall(distance);
    // As for a ball with its perimeter, and twice as much because it also turns.
    let radius = 2.0 * body.figure.size * body.figure.size / (PI * body.figure.thickness);
    let lightness = settings.least_mass / body.mass * (radius / settings.radius);
    let cover = 1.0 / lightness.max(1.0).sqrt();
    let normal = body.turn.rotate(nearest.normal);
    let touch = WetTouch {
        body: index,
        row,
        arm,
        normal,
        nearness: 1.0 - distance,
        push: normal * (push * cover),
    };
    (density > 0.0).then_some((touch, density * cover))
}

impl WetTask {
    #[inline(always)]
    fn soak<S: Simd>(
        &mut self,
        simd: S,
        body: usize,
        finder: BallFinder<'_>,
        settings: &LiquidSettings,
        outbox: &mut Outbox<Soaked>,
    ) {
        let (model, first) = (finder.model, self.found.len());
        let columns = Noted::of(model, finder.notes);
        finder.find(simd, body, &mut self.runs, &mut self.rows);
        let drops = self.rows.drain(..).filter(|&row| columns.is_drop(row));
        for (touch, density) in drops.filter_map(|row| wet(model, body, row, settings)) {
            self.found.push(touch);
            self.densities.push(density);
        }
        let touches = &mut self.found[first..];
        // The pressures are still those of the last substep.
        let pushes = touches
            .iter()
            .map(|touch| wall_push(&columns, touch.row, touch.push, settings));
        let [push, pressing] = pushes.fold([0.0; 2], |[up, all], push| {
            [up - push.dot(settings.up), all + push.length()]
        });
        let [mut lift, mut share] = [0.0; 2];
        if pressing > 0.0 {
            let (placed, walls) = (&model.bodies.list[body], &model.walls);
            let wetness;
            [lift, wetness] = find_lift(simd, placed, touches, push, walls, &columns, settings);
            share = (lift / pressing).clamp(-MOST_RECOIL, MOST_RECOIL * wetness);
            self.lifts
                .extend((lift > 0.0).then_some((body, lift - share * pressing)));
        }
        let sinking = -model.bodies.list[body].velocity.dot(settings.up) * settings.dt;
        let is_held =
            share < -HELD[0] && sinking < HELD[1] * (settings.gravity * settings.radius).sqrt();
        for (touch, density) in touches.iter_mut().zip(self.densities.drain(..)) {
            let size = touch.push.length();
            touch.push -= settings.up * (share * size);
            let is_under = touch.normal.dot(settings.up) < UNDERSIDE;
            if is_under && lift <= 0.0 && (is_held || is_on_wall(model, finder.notes, touch.row)) {
                let across = settings.up.perp();
                touch.push += across * (across.dot(touch.arm).signum() * size * SQUEEZE_OUT);
            }
            outbox.send(
                touch.row,
                Soaked {
                    density,
                    push: touch.push,
                },
            );
        }
    }
}

impl WetBodies {
    /// Before the drops find their pressures.
    pub fn refill(&mut self, finder: BallFinder<'_>, settings: &LiquidSettings, workers: Workers) {
        let count = finder.model.bodies.list.len();
        self.tasks
            .resize_with(count.div_ceil(BODIES_PER_TASK), WetTask::default);
        self.mail.send_from(self.tasks.len(), |outboxes| {
            workers.each((&mut self.tasks[..], outboxes), |index, (task, outbox)| {
                task.found.clear();
                task.lifts.clear();
                outbox.refill(|outbox| {
                    for body in (index * BODIES_PER_TASK..count).take(BODIES_PER_TASK) {
                        dispatch!(workers.instructions.0, simd => task.soak(simd, body, finder, settings, outbox));
                    }
                });
            })
        });
    }

    pub fn clear(&mut self) {
        self.tasks.iter_mut().for_each(|task| task.found.clear());
        self.mail.send_from(0, |_| {});
    }

    pub fn iter(&self) -> impl Iterator<Item = &WetTouch> {
        self.tasks.iter().flat_map(|task| &task.found)
    }

    /// Gives the bodies the opposite of what the drops have had.
    pub fn press(
        &self,
        model: &Model,
        notes: &Notes,
        movers: &mut Movers,
        settings: &LiquidSettings,
        per_step: f32,
    ) {
        for &(body, lift) in self.tasks.iter().flat_map(|task| &task.lifts) {
            if movers.is_awake(body) {
                movers.add_gain(
                    movers.of_body[body],
                    settings.up * (lift * per_step / settings.dt),
                    Vec2::ZERO,
                );
            }
        }
        let columns = Noted::of(model, notes);
        for touch in self.iter() {
            if movers.is_awake(touch.body) {
                let impulse = wall_push(&columns, touch.row, touch.push, settings)
                    * (-per_step / settings.dt);
                movers.add_gain(movers.of_body[touch.body], impulse, touch.arm);
            }
        }
    }
}
