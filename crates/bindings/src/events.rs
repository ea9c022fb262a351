//! Events, as records or as arrays.

use jostle_core::{BodyId, Event, Result};
use jostle_scene::Simulation;

use crate::arguments::{Argument, Passed};
use crate::records::{end_parts, fields, record, target_parts, unknown};
use crate::reply::{Answer, Floats, Numbers, Reply};

/// The names of the kinds of event.
pub const EVENT_KINDS: [&str; 7] = [
    "impact",
    "tear",
    "joint_tear",
    "enter",
    "leave",
    "touch_begin",
    "touch_end",
];

/// One of [`EVENT_KINDS`].
pub(crate) struct EventKind(&'static str);

impl<'a> Argument<'a> for EventKind {
    fn read(passed: Passed<'a, '_>) -> Result<Self> {
        let kind = EVENT_KINDS.into_iter().find(|kind| passed.value == kind);
        kind.map(Self)
            .ok_or_else(|| passed.refusal(&format!("one of {}", EVENT_KINDS.join(", "))))
    }
}

fn kind_of(event: &Event) -> &'static str {
    match event {
        Event::Impact { .. } => "impact",
        Event::Tear { .. } => "tear",
        Event::JointTear { .. } => "joint_tear",
        Event::Enter { .. } => "enter",
        Event::Leave { .. } => "leave",
        Event::TouchBegin { .. } => "touch_begin",
        Event::TouchEnd { .. } => "touch_end",
        _ => unknown(),
    }
}

impl Answer for Event {
    #[rustfmt::skip]
    fn reply(self, simulation: &Simulation) -> Reply {
        let kind = kind_of(&self);
        match self {
            Event::Impact { ball, target, speed, point, normal, impulse, body, target_body, .. } => {
                record!(simulation, Impact { kind, ball, target, speed, point, normal, impulse, body, target_body })
            }
            Event::Tear { link, ends, .. } => record!(simulation, Tear { kind, link, ends }),
            Event::JointTear { joint, ends, .. } => record!(simulation, JointTear { kind, joint, ends }),
            Event::Enter { ball, sensor, body, .. } | Event::Leave { ball, sensor, body, .. } => {
                record!(simulation, Crossing { kind, ball, sensor, body })
            }
            Event::TouchBegin { ball, target, body, target_body, .. }
            | Event::TouchEnd { ball, target, body, target_body, .. } => {
                record!(simulation, Touch { kind, ball, target, body, target_body })
            }
            _ => unknown(),
        }
    }
}

/// What any event may say. What it does not is none, or zero.
#[derive(Default)]
struct Row {
    /// Those of its two sides.
    balls: [Option<u64>; 2],
    bodies: [Option<u64>; 2],
    obstacle: Option<u64>,
    link: Option<u64>,
    joint: Option<u64>,
    point: [f32; 2],
    normal: [f32; 2],
    speed: f32,
    impulse: f32,
}

fn id_if(wanted: &str, (kind, id): (&str, Option<u64>)) -> Option<u64> {
    id.filter(|_| kind == wanted)
}

impl Row {
    #[rustfmt::skip]
    fn of(event: &Event) -> Self {
        let mut row = Self::default();
        if let Event::Impact { point, normal, speed, impulse, .. } = *event {
            row = Self { point, normal, speed, impulse, ..row };
        }
        match *event {
            Event::Impact { ball, target, body, target_body, .. }
            | Event::TouchBegin { ball, target, body, target_body, .. }
            | Event::TouchEnd { ball, target, body, target_body, .. } => {
                let target = target_parts(target);
                row.balls = [Some(ball.serial()), id_if("ball", target)];
                row.bodies = [body, target_body].map(|body| body.map(BodyId::serial));
                row.obstacle = id_if("obstacle", target);
                row.link = id_if("link", target);
            }
            Event::Tear { link, ends, .. } => {
                row.balls = ends.map(|end| Some(end.serial()));
                row.link = Some(link.serial());
            }
            Event::JointTear { joint, ends, .. } => {
                row.balls = ends.map(|end| id_if("ball", end_parts(end)));
                row.bodies = ends.map(|end| id_if("body", end_parts(end)));
                row.joint = Some(joint.serial());
            }
            Event::Enter { ball, sensor, body, .. } | Event::Leave { ball, sensor, body, .. } => {
                row.balls[0] = Some(ball.serial());
                row.bodies[0] = body.map(BodyId::serial);
                row.obstacle = Some(sensor.serial());
            }
            _ => unknown(),
        }
        row
    }
}

/// The events of one kind.
pub(crate) struct EventArrays(Vec<Row>);

impl EventArrays {
    pub fn of(events: &[Event], EventKind(kind): EventKind) -> Self {
        let chosen = events.iter().filter(|event| kind_of(event) == kind);
        Self(chosen.map(Row::of).collect())
    }

    fn ids<const WIDTH: usize>(&self, of: fn(&Row) -> [Option<u64>; WIDTH]) -> Reply {
        let ids = self
            .0
            .iter()
            .flat_map(of)
            .map(|id| id.map_or(-1, u64::cast_signed));
        Reply::Array(Numbers::IdsOrNone(ids.collect()), WIDTH)
    }

    fn floats<const WIDTH: usize>(&self, of: fn(&Row) -> [f32; WIDTH]) -> Floats<WIDTH> {
        Floats(self.0.iter().flat_map(of).collect())
    }
}

impl Answer for EventArrays {
    fn reply(self, simulation: &Simulation) -> Reply {
        record!(
            simulation,
            EventArrays {
                balls: self.ids(|row| row.balls),
                bodies: self.ids(|row| row.bodies),
                obstacles: self.ids(|row| [row.obstacle]),
                links: self.ids(|row| [row.link]),
                joints: self.ids(|row| [row.joint]),
                points: self.floats(|row| row.point),
                normals: self.floats(|row| row.normal),
                speeds: self.floats(|row| [row.speed]),
                impulses: self.floats(|row| [row.impulse])
            }
        )
    }
}
