//! One table of a scene on its own, with its keys as JSON. Other languages add things to a simulation this way.

use super::values::Reference;
use jostle_core::internal::{Serial, check_fixing, next_ids};
use jostle_core::internal::{check_motor, error, invalid};
use jostle_core::{BallId, BodyId};
use jostle_core::{Error, ErrorKind, Result};
use serde::de::DeserializeOwned;
use serde_json::Value;
use toml::de::{DeValue, ValueDeserializer};

use super::document::{explain, key_of};
use super::tables;
use crate::simulation::Simulation;

/// The same value as TOML, without the keys that are null.
fn inline_toml(value: &Value) -> String {
    match value {
        Value::Array(items) => format!(
            "[{}]",
            items.iter().map(inline_toml).collect::<Vec<_>>().join(",")
        ),
        Value::Object(keys) => {
            let given = keys.iter().filter(|(_, value)| !value.is_null());
            let pairs: Vec<String> = given
                .map(|(key, value)| format!("{}={}", Value::from(key.as_str()), inline_toml(value)))
                .collect();
            format!("{{{}}}", pairs.join(","))
        }
        plain => plain.to_string(),
    }
}

/// Reads a table by way of TOML, so that it has a scene's messages, and needs no second reader.
fn from_json<T: DeserializeOwned>(keys: Value) -> Result<T> {
    let text = inline_toml(&keys);
    let refusal = |message: String| error(ErrorKind::Invalid, message);
    let tree = DeValue::parse(&text)
        .map_err(|cause| refusal(format!("these keys cannot be read: {}", cause.message())))?;
    T::deserialize(ValueDeserializer::from(tree.clone())).map_err(|cause| {
        refusal(explain(
            cause.message(),
            key_of(tree.get_ref(), &cause.span().unwrap_or(0..0)),
        ))
    })
}

/// The field that a `[[force]]` with these keys describes.
pub fn force_from_json(keys: Value) -> Result<jostle_core::Force> {
    from_json::<tables::Force>(keys)?.field()
}

/// The ball that a `[[ball]]` with these keys describes.
pub fn ball_from_json(simulation: &Simulation, keys: Value) -> Result<jostle_core::BallDef> {
    let ball = from_json::<tables::Ball>(keys)?;
    if ball.fixed_to.is_some() {
        return Err(invalid(
            "fixed_to",
            "is only for one ball at a time; add them, and then fix each",
        ));
    }
    ball.definition(simulation)
}

/// Adds a table of this kind, or applies it if it holds settings. Give `world` one key at a time: a refusal then
/// changes nothing.
pub fn add_table(simulation: &mut Simulation, kind: &str, keys: Value) -> Result<()> {
    check_name(simulation, kind, &keys)?;
    match kind {
        "world" => from_json::<tables::World>(keys)?.apply(&mut simulation.world),
        "container" => from_json::<tables::Container>(keys)?.apply(&mut simulation.world),
        "view" => from_json::<tables::View>(keys)?.apply(&mut simulation.script.look),
        "group" => add_group(simulation, &from_json(keys)?),
        "ball" => add_ball(simulation, &from_json(keys)?),
        "obstacle" if keys.get("repeat").is_some() => Err(invalid(
            "repeat",
            "is only for scene files; add the copies in a loop",
        )),
        "obstacle" => from_json::<tables::Obstacle>(keys)?.add(simulation),
        "force" => from_json::<tables::Force>(keys)?.add(simulation),
        "polygon" => from_json::<tables::Polygon>(keys)?.add(simulation),
        "joint" => from_json::<tables::Joint>(keys)?.add(simulation),
        "link" => from_json::<tables::Link>(keys)?.add(simulation),
        "rope" => from_json::<tables::Rope>(keys)?.add(simulation),
        "cloth" => from_json::<tables::Cloth>(keys)?.add(simulation),
        "web" => from_json::<tables::Web>(keys)?.add(simulation),
        "blob" => from_json::<tables::Blob>(keys)?.add(simulation),
        "fill" => from_json::<tables::Fill>(keys)?.add(simulation),
        "emitter" => from_json::<tables::Emitter>(keys)?.add(simulation),
        "drain" => from_json::<tables::Drain>(keys)?.add(simulation),
        "event" => add_event(simulation, &from_json(keys)?),
        _ => Err(error(
            ErrorKind::Invalid,
            format!("a scene has no table {kind:?}"),
        )),
    }
}

/// A scene finds a duplicate once the thing has been added, which is too late here.
fn check_name(simulation: &Simulation, kind: &str, keys: &Value) -> Result<()> {
    let Some(name) = keys.get("name").and_then(Value::as_str) else {
        return Ok(());
    };
    let names = &simulation.script.names;
    let is_taken = match kind {
        "ball" => names.balls.contains_key(name),
        "polygon" => names
            .balls
            .range(format!("{name}.")..)
            .next()
            .is_some_and(|(taken, _)| taken.starts_with(&format!("{name}."))),
        "obstacle" => names.obstacles.contains_key(name),
        "joint" => names.joints.contains_key(name),
        "group" => names.groups.contains_key(name),
        "emitter" => names.emitters.contains_key(name),
        "drain" => names.drains.contains_key(name),
        _ => false,
    };
    if is_taken {
        Err(super::keys::duplicate(name))
    } else {
        Ok(())
    }
}

fn add_group(simulation: &mut Simulation, group: &tables::Group) -> Result<()> {
    let mut others = group
        .ignores
        .iter()
        .chain(&group.touch_events)
        .flatten()
        .filter(|&other| *other != group.name);
    others.try_for_each(|other| simulation.group_named(other).map(drop))?;
    group.add(simulation)?;
    group.filter(simulation)
}

fn add_ball(simulation: &mut Simulation, ball: &tables::Ball) -> Result<()> {
    if let Some(motor) = &ball.motor {
        check_motor(
            &simulation.world,
            &ball.definition(simulation)?,
            motor.spin,
            motor.torque,
        )?;
    }
    let Some(to) = &ball.fixed_to else {
        return ball.add(simulation);
    };
    let (id, to) = (
        next_ids(&simulation.world).ball,
        to.joint_end("fixed_to", simulation)?,
    );
    check_fixing(&simulation.world, &ball.definition(simulation)?, to)?;
    ball.add(simulation)?;
    simulation
        .world
        .fix_ball(BallId::from_serial(id), to)
        .map(drop)
}

/// Fixes a ball to what a `fixed_to` with this value would name.
pub fn fix_ball(simulation: &mut Simulation, ball: BallId, to: Value) -> Result<BodyId> {
    let to = from_json::<Reference>(to)?.joint_end("to", simulation)?;
    simulation.world.fix_ball(ball, to)
}

fn add_event(simulation: &mut Simulation, event: &tables::Event) -> Result<()> {
    let count = simulation.script.events.len();
    event
        .add(simulation)
        .inspect_err(|_: &Error| simulation.script.events.truncate(count))
}
