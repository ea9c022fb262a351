//! A pinned mark holds its body as a hinge would, wherever the pin goes.

use glam::{DVec2, Vec2, Vec3};

use super::marks::ActiveMark;
use super::movers::{GROUND, Movers};
use crate::model::Model;
use crate::physics::body::joint::JointRows;
use crate::physics::body::soft::Softness;

#[derive(Clone, Copy, Debug)]
struct Pin {
    ball: u64,
    mover: u32,
    /// From the body's centre, as it was built.
    arm: Vec2,
    /// Where the pin was when the substep began.
    start: DVec2,
    velocity: Vec2,
    recovery: f32,
    rows: JointRows,
    error: Vec2,
    impulse: Vec3,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Pins(Vec<Pin>);

impl Pins {
    /// Once the pins have moved for a substep of `dt`. `forces` has those of the last, and `step` is the length of a step.
    pub fn refill<'a>(
        &mut self,
        model: &Model,
        movers: &Movers,
        marks: impl Iterator<Item = &'a ActiveMark>,
        forces: &[(u64, Vec2)],
        [dt, step]: [f32; 2],
    ) {
        self.0.clear();
        for active in marks.filter(|it| it.is_pinned && movers.is_awake(it.body)) {
            let row = model.balls.directory.row(active.mark.slot);
            let ball = model.balls.details(row).id.0;
            let velocity = model.balls.columns.velocity(row);
            let force = forces
                .binary_search_by_key(&ball, |&(ball, _)| ball)
                .map_or(Vec2::ZERO, |at| forces[at].1);
            self.0.push(Pin {
                ball,
                mover: movers.of_body[active.body],
                arm: active.mark.arm,
                start: model.balls.columns.exact_position(row) - (velocity * dt).as_dvec2(),
                velocity,
                recovery: model.bodies.list[active.body].figure.reach * model.settings.frame_rate,
                rows: JointRows::default(),
                error: Vec2::ZERO,
                impulse: (force * step).extend(0.0),
            });
        }
        self.follow_move(movers, 0.0);
    }

    /// This long into the substep.
    pub fn follow_move(&mut self, movers: &Movers, time: f32) {
        for pin in &mut self.0 {
            let arm = movers.turn(pin.mover).rotate(pin.arm);
            let [x, y] = Vec2::AXES.map(|axis| [movers.at_arm(pin.mover, axis, arm), Vec3::ZERO]);
            let weights = [
                movers.weights[pin.mover as usize].times(Vec3::ONE),
                Vec3::ZERO,
            ];
            pin.rows = JointRows::new([pin.mover, GROUND], weights, [x, y, [Vec3::ZERO; 2]], 2);
            pin.error =
                (movers.position(pin.mover) - pin.start).as_vec2() + arm - pin.velocity * time;
        }
    }

    pub fn warm_start(&self, movers: &mut Movers) {
        for pin in &self.0 {
            pin.rows.apply(pin.impulse, &mut movers.velocities);
        }
    }

    pub fn solve(&mut self, movers: &mut Movers, softness: Softness) {
        for pin in &mut self.0 {
            let wanted = pin.velocity - (pin.error * softness.rate).clamp_length_max(pin.recovery);
            pin.impulse += pin.rows.lock(
                wanted.extend(0.0),
                pin.impulse,
                &softness,
                &mut movers.velocities,
            );
        }
    }

    /// After steps of this length.
    pub fn forces(&self, step: f32) -> impl Iterator<Item = (u64, Vec2)> {
        self.0
            .iter()
            .map(move |pin| (pin.ball, pin.impulse.truncate() / step))
    }
}
