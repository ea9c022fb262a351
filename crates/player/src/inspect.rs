//! Says what the pointer is on, and how that moves.

use glam::Vec2;
use jostle_core::internal::{is_liquid, motor_of};
use jostle_core::{Ball, BallId, JointKind, LinkKind, World};
use jostle_scene::internal::{drain_counts, emitter_views, printable};

use crate::hand::{self, body_at};
use crate::notation::{brief, grouped};
use crate::stage::Stage;
use crate::things::survivors;

/// How many points from something still count as on it.
const REACH_POINTS: f32 = 5.0;
/// A name is cut off after this many letters.
const LONGEST_NAME: usize = 40;

#[derive(Clone, Default)]
pub(crate) struct Finding {
    /// What it is, and then its figures.
    pub lines: Vec<String>,
    /// The balls that make it up.
    pub balls: Vec<BallId>,
}

fn described(lines: impl IntoIterator<Item = String>) -> Finding {
    Finding {
        lines: lines.into_iter().collect(),
        balls: Vec::new(),
    }
}

/// `point` is the length of one point of the screen.
pub(crate) fn inspect(stage: &Stage, place: Vec2, point: f32) -> Option<Finding> {
    let reach = REACH_POINTS * point;
    let world = stage.world();
    let gap = |ball: &Ball| place.distance(ball.position.into()) - ball.radius;
    let nearest = world
        .nearest_ball(place)
        .ok()?
        .and_then(|id| world.ball(id).ok());
    let ball_within = |reach: f32| {
        nearest
            .filter(|ball| gap(ball) <= reach)
            .map(|ball| thing_with(stage, &ball, point))
    };
    tap_at(stage, place, reach)
        .or_else(|| joint_at(world, place, reach))
        .or_else(|| ball_within(0.0))
        .or_else(|| Some(thing_with(stage, &body_at(world, place)?[0], point)))
        .or_else(|| ball_within(reach))
        .or_else(|| link_at(world, place, reach))
        .or_else(|| wall_at(world, place, reach))
        .or_else(|| drain_at(stage, place))
}

/// `still` is the speed that is too small to see.
fn motion(velocity: Vec2, still: f32) -> String {
    const WAYS: [&str; 8] = [
        "right",
        "up and right",
        "up",
        "up and left",
        "left",
        "down and left",
        "down",
        "down and right",
    ];
    if velocity.length() <= still {
        return "at rest".into();
    }
    let eighths = (velocity.to_angle() / std::f32::consts::FRAC_PI_4)
        .round()
        .rem_euclid(8.0);
    format!(
        "moving {} at {}",
        WAYS[eighths as usize],
        brief(velocity.length())
    )
}

fn turning(spin: f32) -> Option<String> {
    let way = if spin > 0.0 {
        "anticlockwise"
    } else {
        "clockwise"
    };
    (spin.abs() >= 0.01).then(|| format!("turning {way} at {} rad/s", brief(spin.abs())))
}

/// The centre of mass of some balls, and its velocity.
pub(crate) fn center_of(balls: &[Ball]) -> [Vec2; 2] {
    let mass: f32 = balls.iter().map(|ball| ball.mass).sum();
    let mean = |of: fn(&Ball) -> [f32; 2]| {
        balls
            .iter()
            .map(|ball| Vec2::from(of(ball)) * (ball.mass / mass))
            .sum()
    };
    [mean(|ball| ball.position), mean(|ball| ball.velocity)]
}

fn thing_with(stage: &Stage, ball: &Ball, point: f32) -> Finding {
    let world = stage.world();
    let part = stage.parts.with_ball(ball.id);
    let noun = match part.map_or("", |part| part.kind) {
        "polygon" => "Crate",
        "blob" => "Blob",
        "rope" => "Rope",
        "cloth" => "Cloth",
        "web" => "Web",
        _ if is_liquid(world, ball.group) => "Drop",
        _ if motor_of(world, ball.id).is_some() => "Wheel",
        _ => "Ball",
    };
    let ids = match part {
        Some(part) if ["Crate", "Blob"].contains(&noun) => part.balls.clone(),
        _ => vec![ball.id],
    };
    let balls = survivors(world, &ids);
    let mass = brief(balls.iter().map(|ball| ball.mass).sum());
    let group = stage.group_of(ball).map(|name| {
        printable(name)
            .chars()
            .take(LONGEST_NAME)
            .collect::<String>()
    });
    let mut lines = vec![group.map_or(noun.into(), |group| format!("{noun} ({group})"))];
    lines.push(match balls.len() {
        1 => format!("radius {}, mass {mass}", brief(ball.radius)),
        _ => format!("mass {mass}"),
    });
    lines.push(if ball.pinned {
        "pinned".into()
    } else {
        motion(center_of(&balls)[1], point)
    });
    lines.extend(turning(ball.spin).filter(|_| balls.len() == 1));
    Finding { lines, balls: ids }
}

fn joint_at(world: &World, place: Vec2, reach: f32) -> Option<Finding> {
    let joint = hand::joint_at(world, place, reach)?;
    let noun = match joint.kind {
        JointKind::Hinge => "Hinge",
        JointKind::Slider => "Slider",
        JointKind::Wheel => "Axle",
        _ => "Weld",
    };
    Some(described([
        noun.into(),
        format!(
            "bearing a force of {}",
            brief(Vec2::from(joint.force).length())
        ),
    ]))
}

fn link_at(world: &World, place: Vec2, reach: f32) -> Option<Finding> {
    let link = world.link(hand::link_at(world, place, reach)?).ok()?;
    let noun = match link.kind {
        LinkKind::Rod => "Rod",
        LinkKind::Spring => "Spring",
        _ => "String",
    };
    let load = match link.tension {
        0.0 => "no load".into(),
        ..0.0 => format!("pushing with {}", brief(-link.tension)),
        _ => format!("pulling with {}", brief(link.tension)),
    };
    let length = format!(
        "length {}, strain {:+.1}%",
        brief(link.length),
        100.0 * link.strain
    );
    Some(described([noun.into(), length, load]))
}

fn wall_at(world: &World, place: Vec2, reach: f32) -> Option<Finding> {
    let wall = world.obstacle(hand::wall_at(world, place, reach)?).ok()?;
    let noun = if wall.sensor { "Sensor" } else { "Wall" };
    let moves = turning(wall.spin).unwrap_or_else(|| motion(wall.velocity.into(), 0.0));
    let load = format!(
        "bearing a force of {}",
        brief(Vec2::from(wall.force).length())
    );
    Some(described([noun.into(), moves, load]))
}

fn tap_at(stage: &Stage, place: Vec2, reach: f32) -> Option<Finding> {
    let tap =
        emitter_views(&stage.simulation).nth(hand::tap_at(&stage.simulation, place, reach)?)?;
    let flow = match tap.is_pouring {
        true => format!(
            "{} a second, at a speed of {}",
            brief(tap.rate),
            brief(tap.speed)
        ),
        false => "shut".into(),
    };
    Some(described([
        "Tap".into(),
        flow,
        format!("{} poured", grouped(tap.emitted)),
    ]))
}

fn drain_at(stage: &Stage, place: Vec2) -> Option<Finding> {
    let count = drain_counts(&stage.simulation).nth(hand::drain_at(&stage.simulation, place)?)?;
    Some(described([
        "Drain".into(),
        format!("{} swallowed", grouped(count)),
    ]))
}
