//! The calls about bodies and joints.

use jostle_core::{BodyId, Result};
use jostle_scene::Simulation;
use serde_json::Value;

use crate::arguments::Arguments;
use crate::reply;
use crate::request::serials;

/// `None` if it is not one of them.
pub(crate) fn answer(
    simulation: &Simulation,
    name: &str,
    given: Arguments<'_>,
) -> Result<Option<Value>> {
    let world = simulation.world();
    let body = || given.id("body");
    Ok(Some(match name {
        "body" => reply::body(simulation, world.body(body()?)?),
        "body_ids" => world.bodies().map(|body| body.id.serial()).collect(),
        "body_of" => world.body_of(given.id("ball")?)?.map(BodyId::serial).into(),
        "body_at" => world
            .body_at(given.point("point")?)?
            .map(BodyId::serial)
            .into(),
        "body_named" => simulation.body_named(given.text("name")?)?.serial().into(),
        "body_balls" => serials(world.body_balls(body()?)?),
        "body_outline" => world.body_outline(body()?)?.into(),
        "contacts_of_body" => world
            .contacts_of_body(body()?)?
            .map(reply::contact)
            .collect(),
        "joint" => reply::joint(world.joint(given.id("joint")?)?),
        "joints" => world.joints().map(reply::joint).collect(),
        "joint_named" => simulation.joint_named(given.text("name")?)?.serial().into(),
        _ => return Ok(None),
    }))
}

/// `None` if it is not one of them.
pub(crate) fn edit(
    simulation: &mut Simulation,
    name: &str,
    given: Arguments<'_>,
) -> Result<Option<()>> {
    let world = simulation.world_mut();
    let body = || given.id("body");
    match name {
        "apply_body_impulse" => {
            let at = given
                .optional("at", Arguments::point)?
                .unwrap_or(world.body(body()?)?.position);
            world.apply_body_impulse(body()?, given.point("impulse")?, at)
        }
        "set_body_pose" => {
            world.set_body_pose(body()?, given.point("position")?, given.number("angle")?)
        }
        "set_body_velocity" => {
            let spin = given
                .optional("spin", Arguments::number)?
                .unwrap_or(world.body(body()?)?.spin);
            world.set_body_velocity(body()?, given.point("velocity")?, spin)
        }
        "set_body_tag" => world.set_body_tag(body()?, given.whole("tag")?),
        "remove_body" => world.remove_body(body()?),
        "remove_joint" => world.remove_joint(given.id("joint")?),
        "set_joint_motor" => world.set_joint_motor(
            given.id("joint")?,
            given.number("speed")?,
            given.number("force")?,
        ),
        _ => return Ok(None),
    }
    .map(Some)
}
