//! The motors of balls and of joints.

use glam::Vec2;
use jostle_core::internal::motor_of;
use jostle_core::{Result, World};
use toml_edit::{Table, Value};

use super::{Part, PartId, Stage};
use crate::keys::{key, number_at, rounded};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Motor {
    pub speed: f32,
    pub force: f32,
    /// Whether it runs only while an arrow is held. Otherwise it then brakes.
    pub is_steered: bool,
}

/// What a kind of table calls a motor's speed and its force.
fn words(kind: &str) -> [&'static str; 2] {
    if kind == "ball" {
        ["spin", "torque"]
    } else {
        ["speed", "force"]
    }
}

impl Motor {
    fn in_table(kind: &str, table: &Table) -> Option<Self> {
        let keys = table.get("motor")?;
        let [speed, force] = words(kind).map(|word| number_at(keys.get(word)));
        let arrows = number_at(keys.get("arrows"));
        Some(Self {
            speed: arrows.or(speed)?,
            force: force?,
            is_steered: arrows.is_some(),
        })
    }

    fn idle_speed(self) -> f32 {
        if self.is_steered { 0.0 } else { self.speed }
    }

    /// The `motor` of a table of this kind.
    pub fn value(self, kind: &str) -> Value {
        let [speed, force] = words(kind);
        let keys = key(speed, rounded(self.idle_speed())).with(force, rounded(self.force));
        keys.maybe("arrows", self.is_steered.then(|| rounded(self.speed)))
            .into()
    }
}

/// One that has torn or been drained is passed over.
fn run(world: &mut World, part: &Part, speed: f32, force: f32) {
    for &joint in &part.joints {
        world.set_joint_motor(joint, speed, force).ok();
    }
    for &ball in &part.balls {
        // Setting it would wake the ball.
        if motor_of(world, ball) != Some([speed, force]) {
            world.set_motor(ball, speed, force).ok();
        }
    }
}

/// A motor that the arrows drive.
pub(crate) struct Steered {
    part: Part,
    motor: Motor,
    idle_speed: f32,
}

impl Steered {
    /// `way` is 1 for the right arrow, −1 for the left, and 0 for neither.
    pub fn drive(&self, world: &mut World, way: f32) {
        let speed = if way == 0.0 {
            self.idle_speed
        } else {
            way * self.motor.speed
        };
        run(world, &self.part, speed, self.motor.force);
    }

    pub fn place(&self, world: &World) -> Option<Vec2> {
        let of_joint = || Some(world.joint(*self.part.joints.first()?).ok()?.points[0]);
        let of_ball = || Some(world.ball(*self.part.balls.first()?).ok()?.position);
        of_joint().or_else(of_ball).map(Vec2::from)
    }
}

impl Stage {
    pub fn motor(&mut self, part: &Part) -> Result<Option<Motor>> {
        Ok(Motor::in_table(part.kind, self.table(part.id)?))
    }

    /// A part's own motor, and those of the joints that hold it.
    pub fn motors_of(&mut self, id: PartId) -> Result<Vec<(Part, Motor)>> {
        let callers = self
            .all_calls()?
            .into_iter()
            .filter(|call| call.called == id);
        let mut motors = Vec::new();
        for id in [id].into_iter().chain(callers.map(|call| call.caller)) {
            let part = self.parts.get(id)?.clone();
            motors.extend(self.motor(&part)?.map(|motor| (part, motor)));
        }
        Ok(motors)
    }

    pub fn set_motor(&mut self, part: &Part, motor: Option<Motor>) -> Result<()> {
        let (speed, force) = motor.map_or((0.0, 0.0), |motor| (motor.idle_speed(), motor.force));
        run(self.simulation.world_mut(), part, speed, force);
        match motor {
            Some(motor) => self.set(part.id, "motor", motor.value(part.kind)),
            None => self.unset(part.id, "motor"),
        }
    }

    pub fn steered(&mut self) -> Result<Vec<Steered>> {
        let mut steered = Vec::new();
        // Most scenes are spared the parsing.
        if !self.plan.text().contains("arrows") {
            return Ok(steered);
        }
        self.open()?;
        for kind in ["ball", "joint"] {
            for (part, table) in self.parts.of_kind(kind).zip(self.plan.tables(kind)?.iter()) {
                if let Some(motor) = Motor::in_table(kind, table).filter(|motor| motor.is_steered) {
                    let idle_speed = number_at(table["motor"].get(words(kind)[0])).unwrap_or(0.0);
                    steered.push(Steered {
                        part: part.clone(),
                        motor,
                        idle_speed,
                    });
                }
            }
        }
        Ok(steered)
    }
}
