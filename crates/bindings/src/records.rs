//! The library's records, field by field. Each language declares the same classes.

use jostle_core::{
    Ball, Body, Contact, Container, Energy, GroupId, Joint, JointEnd, Link, LinkKind, Obstacle,
    Overlap, Pose, RayHit, Shape, Target,
};
use jostle_scene::Simulation;
use jostle_scene::internal::group_name;

use crate::arguments::Color;
use crate::reply::{Answer, Reply, answers};

/// Names with their replies. As in a struct, a name alone stands for the variable of that name.
macro_rules! fields {
    ($simulation:ident, $($name:ident $(: $value:expr)?),*) => {
        vec![$({
            $(let $name = $value;)?
            (stringify!($name), $name.reply($simulation))
        }),*]
    };
}

/// A record of a class. With `from`, a name alone stands for that value's field.
macro_rules! record {
    ($simulation:ident, $class:ident { $($fields:tt)* }) => {
        Reply::Record(stringify!($class), fields!($simulation, $($fields)*))
    };
    ($simulation:ident, $class:ident from $from:ident { $($name:ident $(: $value:expr)?),* }) => {
        record!($simulation, $class { $($name: record!(@value $from.$name $(, $value)?)),* })
    };
    (@value $from:ident.$name:ident) => { $from.$name };
    (@value $from:ident.$name:ident, $value:expr) => { $value };
}
pub(crate) use {fields, record};

/// For a variant that the library has gained. A record must never pass it off as another.
pub(crate) fn unknown() -> ! {
    unreachable!("both crates come from one release")
}

answers! { simulation;
    group: GroupId => group_name(simulation, group).map(String::from).reply(simulation);
    energy: Energy => record!(simulation, Energy from energy { kinetic, potential });
    overlap: Overlap => record!(simulation, Overlap from overlap { contacts, mean, worst });
    pose: Pose => record!(simulation, Pose from pose { position, angle });
    contact: Contact => record!(simulation, Contact from contact { target, point, normal, force, body });
    hit: RayHit => record!(simulation, RayHit from hit { target, point, normal, distance, body });
    ball: Ball => record!(simulation, Ball from ball {
        id, position, velocity, radius, present_radius, mass, angle, spin, pressure,
        color: Color(ball.color), pinned, collides, group, tag
    });
    body: Body => record!(simulation, Body from body {
        id, position, angle, velocity, spin, mass, inertia, turns, group, tag
    });
    joint: Joint => record!(simulation, Joint from joint {
        id, kind: format!("{:?}", joint.kind).to_lowercase(), ends, points, angle, travel, force, torque
    });
    link: Link => record!(simulation, Link from link {
        id, ends, kind: link_kind(link.kind), length, strain, tension, solid
    });
    obstacle: Obstacle => {
        let (shape, outline, rounding) = match simulation.world().obstacle_shape(obstacle.id) {
            Ok(Shape::Polyline(points)) => ("polyline", points, 0.0),
            Ok(Shape::Polygon(points)) => ("polygon", points, 0.0),
            Ok(Shape::Circle { center, radius }) => ("circle", vec![center], radius),
            _ => unknown(),
        };
        record!(simulation, Obstacle from obstacle {
            id, kind: shape, points: outline, radius: rounding, position, angle, velocity, spin, force, torque,
            color: Color(obstacle.color), sensor
        })
    };
    target: Target => {
        let (kind, id) = target_parts(target);
        record!(simulation, Target { kind, id })
    };
    end: JointEnd => {
        let (kind, id) = end_parts(end);
        record!(simulation, JointEnd { kind, id })
    };
    container: Container => {
        let (shape, keys) = match container {
            Container::Box { min, max } => ("box", fields!(simulation, min, max)),
            Container::Circle { center, radius } => {
                ("circle", fields!(simulation, center, radius))
            }
            _ => unknown(),
        };
        Reply::Table(vec![(shape, Reply::Table(keys))])
    };
}

fn link_kind(kind: LinkKind) -> &'static str {
    match kind {
        LinkKind::String => "string",
        LinkKind::Rod => "rod",
        LinkKind::Spring => "spring",
        _ => unknown(),
    }
}

/// Its kind and its id. The container has none.
pub(crate) fn target_parts(target: Target) -> (&'static str, Option<u64>) {
    match target {
        Target::Ball(id) => ("ball", Some(id.serial())),
        Target::Obstacle(id) => ("obstacle", Some(id.serial())),
        Target::Link(id) => ("link", Some(id.serial())),
        Target::Container => ("container", None),
        _ => unknown(),
    }
}

/// Its kind and its id. The world has none.
pub(crate) fn end_parts(end: JointEnd) -> (&'static str, Option<u64>) {
    match end {
        JointEnd::Ball(id) => ("ball", Some(id.serial())),
        JointEnd::Body(id) => ("body", Some(id.serial())),
        JointEnd::World => ("world", None),
        _ => unknown(),
    }
}
