//! What the library returns, as JSON.

use jostle_core::{
    Ball, Body, BodyId, Contact, Container, Event, Joint, JointEnd, Link, Obstacle, RayHit, Shape,
    Target,
};
use jostle_scene::Simulation;
use jostle_scene::internal::group_name;
use serde_json::{Value, json};

fn color([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

pub(crate) fn ball(simulation: &Simulation, ball: Ball) -> Value {
    json!({
        "id": ball.id.serial(),
        "position": ball.position,
        "velocity": ball.velocity,
        "radius": ball.radius,
        "present_radius": ball.present_radius,
        "mass": ball.mass,
        "angle": ball.angle,
        "spin": ball.spin,
        "pressure": ball.pressure,
        "color": color(ball.color),
        "pinned": ball.pinned,
        "collides": ball.collides,
        "group": group_name(simulation, ball.group),
        "tag": ball.tag,
    })
}

pub(crate) fn body(simulation: &Simulation, body: Body) -> Value {
    json!({
        "id": body.id.serial(),
        "position": body.position,
        "angle": body.angle,
        "velocity": body.velocity,
        "spin": body.spin,
        "mass": body.mass,
        "inertia": body.inertia,
        "turns": body.turns,
        "group": group_name(simulation, body.group),
        "tag": body.tag,
    })
}

fn joint_end(end: JointEnd) -> Value {
    match end {
        JointEnd::Ball(id) => json!({ "kind": "ball", "id": id.serial() }),
        JointEnd::Body(id) => json!({ "kind": "body", "id": id.serial() }),
        _ => json!({ "kind": "world", "id": null }),
    }
}

pub(crate) fn joint(joint: Joint) -> Value {
    json!({
        "id": joint.id.serial(),
        "kind": format!("{:?}", joint.kind).to_lowercase(),
        "ends": joint.ends.map(joint_end),
        "points": joint.points,
        "angle": joint.angle,
        "travel": joint.travel,
        "force": joint.force,
        "torque": joint.torque,
    })
}

pub(crate) fn link(link: Link) -> Value {
    json!({
        "id": link.id.serial(),
        "ends": link.ends.map(|end| end.serial()),
        "kind": format!("{:?}", link.kind).to_lowercase(),
        "length": link.length,
        "strain": link.strain,
        "tension": link.tension,
        "solid": link.solid,
    })
}

pub(crate) fn obstacle(obstacle: Obstacle, shape: Shape) -> Value {
    let (kind, points, radius) = match shape {
        Shape::Polyline(points) => ("polyline", points, 0.0),
        Shape::Polygon(points) => ("polygon", points, 0.0),
        Shape::Circle { center, radius } => ("circle", vec![center], radius),
        _ => unreachable!("both crates come from one release"),
    };
    json!({
        "id": obstacle.id.serial(),
        "kind": kind,
        "points": points,
        "radius": radius,
        "position": obstacle.position,
        "angle": obstacle.angle,
        "velocity": obstacle.velocity,
        "spin": obstacle.spin,
        "force": obstacle.force,
        "torque": obstacle.torque,
        "color": color(obstacle.color),
        "sensor": obstacle.sensor,
    })
}

pub(crate) fn container(container: Container) -> Value {
    match container {
        Container::Box { min, max } => json!({ "box": { "min": min, "max": max } }),
        Container::Circle { center, radius } => {
            json!({ "circle": { "center": center, "radius": radius } })
        }
        _ => unreachable!("both crates come from one release"),
    }
}

/// Its kind and its id. The container has none.
pub(crate) fn target_parts(target: Target) -> (&'static str, Option<u64>) {
    match target {
        Target::Ball(id) => ("ball", Some(id.serial())),
        Target::Obstacle(id) => ("obstacle", Some(id.serial())),
        Target::Link(id) => ("link", Some(id.serial())),
        _ => ("container", None),
    }
}

fn target(target: Target) -> Value {
    let (kind, id) = target_parts(target);
    json!({ "kind": kind, "id": id })
}

pub(crate) fn contact(contact: Contact) -> Value {
    json!({
        "target": target(contact.target),
        "point": contact.point,
        "normal": contact.normal,
        "force": contact.force,
        "body": contact.body.map(BodyId::serial),
    })
}

pub(crate) fn ray_hit(hit: RayHit) -> Value {
    json!({
        "target": target(hit.target),
        "point": hit.point,
        "normal": hit.normal,
        "distance": hit.distance,
        "body": hit.body.map(BodyId::serial),
    })
}

pub(crate) fn event(event: &Event) -> Value {
    match *event {
        Event::Impact {
            ball,
            target: hit,
            speed,
            point,
            normal,
            impulse,
            body,
            target_body,
            ..
        } => json!({
            "kind": "impact",
            "ball": ball.serial(),
            "target": target(hit),
            "speed": speed,
            "point": point,
            "normal": normal,
            "impulse": impulse,
            "body": body.map(BodyId::serial),
            "target_body": target_body.map(BodyId::serial),
        }),
        Event::Tear { link, ends, .. } => {
            json!({ "kind": "tear", "link": link.serial(), "ends": ends.map(|end| end.serial()) })
        }
        Event::JointTear { joint, ends, .. } => {
            json!({ "kind": "joint_tear", "joint": joint.serial(), "ends": ends.map(joint_end) })
        }
        Event::Enter {
            ball, sensor, body, ..
        }
        | Event::Leave {
            ball, sensor, body, ..
        } => json!({
            "kind": if matches!(event, Event::Enter { .. }) { "enter" } else { "leave" },
            "ball": ball.serial(),
            "sensor": sensor.serial(),
            "body": body.map(BodyId::serial),
        }),
        Event::TouchBegin {
            ball,
            target: other,
            body,
            target_body,
            ..
        }
        | Event::TouchEnd {
            ball,
            target: other,
            body,
            target_body,
            ..
        } => json!({
            "kind": if matches!(event, Event::TouchBegin { .. }) { "touch_begin" } else { "touch_end" },
            "ball": ball.serial(),
            "target": target(other),
            "body": body.map(BodyId::serial),
            "target_body": target_body.map(BodyId::serial),
        }),
        _ => unreachable!("both crates come from one release"),
    }
}
