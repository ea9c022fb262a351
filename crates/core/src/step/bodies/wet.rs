//! Bodies in a liquid. As a wall does, a body adds to the density of the drops near it, and their pressure pushes on it.

use std::f32::consts::PI;
use std::ops::Range;

use fearless_simd::dispatch;
use glam::Vec2;

use super::movers::Movers;
use super::nearby::BallFinder;
use crate::base::mail::Mail;
use crate::base::parallel::Workers;
use crate::model::Model;
use crate::physics::liquid;
use crate::step::liquid::{Soaked, wall_push};
use crate::step::substep::LiquidSettings;

const BODIES_PER_TASK: usize = 16;

/// A drop that feels a body.
#[derive(Clone, Copy, Debug)]
pub(super) struct WetTouch {
    pub body: usize,
    pub row: usize,
    arm: Vec2,
    push: Vec2,
}

#[derive(Clone, Debug, Default)]
struct WetTask {
    runs: Vec<Range<usize>>,
    rows: Vec<usize>,
    found: Vec<WetTouch>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct WetBodies {
    tasks: Vec<WetTask>,
    pub mail: Mail<Soaked>,
}

fn wet(
    model: &Model,
    index: usize,
    row: usize,
    settings: &LiquidSettings,
) -> Option<(WetTouch, Soaked)> {
    let (body, columns) = (&model.bodies.list[index], &model.balls.columns);
    let arm = (columns.exact_position(row) - body.position).as_vec2();
    let nearest = body.figure.nearest(body.unturned(arm));
    let [density, push] = liquid::wall(nearest.distance / columns.reach[row]);
    // As for a ball with its perimeter, and twice as much because it also turns.
    let radius = 2.0 * body.figure.size * body.figure.size / (PI * body.figure.thickness);
    let lightness = settings.least_mass / body.mass * (radius / settings.radius);
    let cover = 1.0 / lightness.max(1.0).sqrt();
    let push = body.turn.rotate(nearest.normal) * (push * cover);
    let touch = WetTouch {
        body: index,
        row,
        arm,
        push,
    };
    (density > 0.0).then_some((
        touch,
        Soaked {
            density: density * cover,
            push,
        },
    ))
}

impl WetBodies {
    /// Before the drops find their pressures.
    pub fn refill(&mut self, finder: BallFinder<'_>, settings: &LiquidSettings, workers: Workers) {
        let model = finder.model;
        let count = model.bodies.list.len();
        self.tasks
            .resize_with(count.div_ceil(BODIES_PER_TASK), WetTask::default);
        self.mail.send_from(self.tasks.len(), |outboxes| {
            workers.each((&mut self.tasks[..], outboxes), |task, (WetTask { runs, rows, found }, outbox)| {
                found.clear();
                outbox.refill(|outbox| {
                    for body in (task * BODIES_PER_TASK..count).take(BODIES_PER_TASK) {
                        dispatch!(workers.instructions.0, simd => finder.find(simd, body, runs, rows));
                        let drops = rows.drain(..).filter(|&row| model.balls.columns.is_drop(row));
                        for (touch, soaked) in drops.filter_map(|row| wet(model, body, row, settings)) {
                            outbox.send(touch.row, soaked);
                            found.push(touch);
                        }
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
        movers: &mut Movers,
        settings: &LiquidSettings,
        per_step: f32,
    ) {
        let columns = model.balls.columns.view();
        for touch in self.iter() {
            if movers.is_awake(touch.body) {
                let impulse = wall_push(&columns, touch.row, touch.push, settings)
                    * (-per_step / settings.dt);
                movers.add_gain(movers.of_body[touch.body], impulse, touch.arm);
            }
        }
    }
}
