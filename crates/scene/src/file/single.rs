//! One table of a scene on its own. Other languages add things to a simulation this way.

use std::cell::Cell;

use jostle_core::internal::{Serial, check_fixing, next_ids};
use jostle_core::internal::{check_motor, error, invalid};
use jostle_core::{BallId, BodyId};
use jostle_core::{Error, ErrorKind, Result};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde::de::value::MapDeserializer;
use serde_json::{Map, Value};
use toml::de::{DeValue, ValueDeserializer};

use super::document::{explain, key_of};
use super::tables;
use super::values::Reference;
use crate::simulation::Simulation;

/// The keys of a table, with their values.
pub type Keys = Map<String, Value>;

fn given(keys: &Keys) -> impl Iterator<Item = (&str, &Value)> {
    let given = keys.iter().filter(|(_, value)| !value.is_null());
    given.map(|(key, value)| (key.as_str(), value))
}

fn refusal(message: &str, key: Option<&str>) -> Error {
    error(ErrorKind::Invalid, explain(message, key))
}

/// Reads a table that a game may add in every frame, with a scene's messages.
fn read_directly<T: DeserializeOwned>(keys: &Keys) -> Result<T> {
    let mut pairs = given(keys);
    let present_key = Cell::new(None);
    let noted = std::iter::from_fn(|| {
        let pair = pairs.next();
        present_key.set(pair.map(|(key, _)| key));
        pair
    });
    T::deserialize(MapDeserializer::new(noted))
        .map_err(|cause: serde_json::Error| refusal(&cause.to_string(), present_key.get()))
}

/// Reads any other by way of TOML. A second reader for each would add 20 kB to the WebAssembly.
fn read<T: DeserializeOwned>(keys: &Keys) -> Result<T> {
    let text = inline_table(keys);
    let tree = DeValue::parse(&text).map_err(|cause| refusal(cause.message(), None))?;
    T::deserialize(ValueDeserializer::from(tree.clone())).map_err(|cause| {
        let key = key_of(tree.get_ref(), &cause.span().unwrap_or(0..0));
        refusal(cause.message(), key)
    })
}

fn inline_table(keys: &Keys) -> String {
    let pair = |(key, value)| format!("{}={}", Value::from(key), inline(value));
    format!("{{{}}}", Vec::from_iter(given(keys).map(pair)).join(","))
}

fn inline(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(inline)).join(",")),
        Value::Object(keys) => inline_table(keys),
        plain => plain.to_string(),
    }
}

/// The field that a `[[force]]` with these keys describes.
pub fn force_from_keys(keys: &Keys) -> Result<jostle_core::Force> {
    read::<tables::Force>(keys)?.field()
}

/// The ball that a `[[ball]]` with these keys describes.
pub fn ball_from_keys(simulation: &Simulation, keys: &Keys) -> Result<jostle_core::BallDef> {
    let ball = read_directly::<tables::Ball>(keys)?;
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
pub fn add_table(simulation: &mut Simulation, kind: &str, keys: &Keys) -> Result<()> {
    check_name(simulation, kind, keys)?;
    match kind {
        "world" => read::<tables::World>(keys)?.apply(&mut simulation.world),
        "container" => read::<tables::Container>(keys)?.apply(&mut simulation.world),
        "view" => read::<tables::View>(keys)?.apply(&mut simulation.script.look),
        "group" => add_group(simulation, &read(keys)?),
        "ball" => add_ball(simulation, &read_directly(keys)?),
        "obstacle" if keys.get("repeat").is_some() => Err(invalid(
            "repeat",
            "is only for scene files; add the copies in a loop",
        )),
        "obstacle" => read::<tables::Obstacle>(keys)?.add(simulation),
        "force" => read::<tables::Force>(keys)?.add(simulation),
        "polygon" => read::<tables::Polygon>(keys)?.add(simulation),
        "joint" => read::<tables::Joint>(keys)?.add(simulation),
        "link" => read_directly::<tables::Link>(keys)?.add(simulation),
        "rope" => read::<tables::Rope>(keys)?.add(simulation),
        "cloth" => read::<tables::Cloth>(keys)?.add(simulation),
        "web" => read::<tables::Web>(keys)?.add(simulation),
        "blob" => read::<tables::Blob>(keys)?.add(simulation),
        "fill" => read::<tables::Fill>(keys)?.add(simulation),
        "emitter" => read::<tables::Emitter>(keys)?.add(simulation),
        "drain" => read::<tables::Drain>(keys)?.add(simulation),
        "event" => add_event(simulation, &read(keys)?),
        _ => Err(error(
            ErrorKind::Invalid,
            format!("a scene has no table {kind:?}"),
        )),
    }
}

/// A scene finds a duplicate once the thing has been added, which is too late here.
fn check_name(simulation: &Simulation, kind: &str, keys: &Keys) -> Result<()> {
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
pub fn fix_ball(simulation: &mut Simulation, ball: BallId, to: &Value) -> Result<BodyId> {
    let to = Reference::deserialize(to).map_err(|cause| refusal(&cause.to_string(), Some("to")))?;
    let to = to.joint_end("to", simulation)?;
    simulation.world.fix_ball(ball, to)
}

fn add_event(simulation: &mut Simulation, event: &tables::Event) -> Result<()> {
    let count = simulation.script.events.len();
    event
        .add(simulation)
        .inspect_err(|_: &Error| simulation.script.events.truncate(count))
}
