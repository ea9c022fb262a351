//! The small calls. Each has a name and its arguments in JSON, and is one call of the library.

use jostle_core::internal::{body_of_target, error, invalid, next_ids};
use jostle_core::{BallId, Broadphase, ErrorKind, LinkId, Result, Substeps, Target};
use jostle_scene::Simulation;
use jostle_scene::internal::{
    add_table, drain_id, drain_number, emitter_id, emitter_number, fix_ball, force_from_json,
    parse_color, script_counts,
};
use serde_json::{Value, json};

use crate::arguments::{Arguments, parse};
use crate::{bodies, reply};

/// Carries out a call, and returns its result as JSON.
pub fn call(simulation: &mut Simulation, name: &str, arguments: &str) -> Result<String> {
    let arguments = parse(arguments)?;
    let given = Arguments(&arguments);
    let reply = match name {
        "add" => add(simulation, given)?,
        "cut_links" => {
            let cut = simulation
                .world_mut()
                .cut_links(given.point("from")?, given.point("to")?)?;
            cut.into_iter().map(LinkId::serial).collect()
        }
        "fix_ball" => fix_ball(simulation, given.id("ball")?, given.0["to"].clone())?
            .serial()
            .into(),
        _ => match answer(simulation, name, given)? {
            Some(answer) => answer,
            None => edit(simulation, name, given).map(|()| Value::Null)?,
        },
    };
    Ok(reply.to_string())
}

pub(crate) fn serials(balls: Vec<BallId>) -> Value {
    balls.into_iter().map(BallId::serial).collect()
}

/// Returns the ids that it has used.
fn add(simulation: &mut Simulation, given: Arguments<'_>) -> Result<Value> {
    let before = next_ids(simulation.world());
    let [emitter, drain] = script_counts(simulation);
    add_table(simulation, given.text("kind")?, given.keys())?;
    let after = next_ids(simulation.world());
    Ok(json!({
        "balls": [before.ball, after.ball],
        "links": [before.link, after.link],
        "joint": before.joint,
        "obstacle": before.obstacle,
        "force": before.force,
        "emitter": emitter,
        "drain": drain,
    }))
}

fn edit(simulation: &mut Simulation, name: &str, given: Arguments<'_>) -> Result<()> {
    let world = simulation.world_mut();
    let ball = || given.id("ball");
    match name {
        "remove_container" => world.set_container(None),
        "set_impact_threshold" => {
            world.set_impact_threshold(given.optional("speed", Arguments::number)?)
        }
        "set_broadphase" => {
            world.set_broadphase(match given.text("broadphase")? {
                "grid" => Broadphase::Grid,
                "naive" => Broadphase::Naive,
                other => {
                    return Err(invalid(
                        "broadphase",
                        format_args!("must be \"grid\" or \"naive\", not {other:?}"),
                    ));
                }
            });
            Ok(())
        }
        "set_groups_collide" => {
            let a = simulation.group_named(given.text("a")?)?;
            let b = simulation.group_named(given.text("b")?)?;
            simulation
                .world_mut()
                .set_groups_collide(a, b, given.flag("collide")?)
        }
        "set_touch_events" => {
            let a = simulation.group_named(given.text("a")?)?;
            let b = simulation.group_named(given.text("b")?)?;
            simulation
                .world_mut()
                .set_touch_events(a, b, given.flag("on")?)
        }
        "remove_ball" => world.remove_ball(ball()?),
        "set_position" => world.set_position(ball()?, given.point("position")?),
        "set_velocity" => world.set_velocity(ball()?, given.point("velocity")?),
        "set_radius" => world.set_radius(ball()?, given.number("radius")?),
        "set_mass" => world.set_mass(ball()?, given.number("mass")?),
        "set_color" => {
            let color = given.text("color")?;
            let refusal = || {
                invalid(
                    "color",
                    format_args!("cannot be {color:?}; write it like \"#ff8800\""),
                )
            };
            world.set_color(ball()?, parse_color(color).ok_or_else(refusal)?)
        }
        "set_group" => {
            let group = simulation.group_named(given.text("group")?)?;
            simulation.world_mut().set_group(ball()?, group)
        }
        "set_collides" => world.set_collides(ball()?, given.flag("collides")?),
        "set_tag" => world.set_tag(ball()?, given.whole("tag")?),
        "set_angle" => world.set_angle(ball()?, given.number("angle")?),
        "set_spin" => world.set_spin(ball()?, given.number("spin")?),
        "set_motor" => world.set_motor(ball()?, given.number("spin")?, given.number("torque")?),
        "apply_force" => world.apply_force(ball()?, given.point("force")?),
        "apply_impulse" => world.apply_impulse(ball()?, given.point("impulse")?),
        "apply_torque" => world.apply_torque(ball()?, given.number("torque")?),
        "pin" => world.pin(ball()?),
        "unpin" => world.unpin(ball()?),
        "move_pin" => world.move_pin(ball()?, given.point("target")?),
        "throw_pin" => world.throw_pin(ball()?),
        "remove_link" => world.remove_link(given.id("link")?),
        "set_link_length" => world.set_link_length(given.id("link")?, given.number("length")?),
        "keep_area" => world.keep_area(&given.balls("ring")?),
        "remove_obstacle" => world.remove_obstacle(given.id("obstacle")?),
        "set_obstacle_motion" => world.set_obstacle_motion(
            given.id("obstacle")?,
            given.point("velocity")?,
            given.number("spin")?,
        ),
        "set_obstacle_pose" => world.set_obstacle_pose(
            given.id("obstacle")?,
            given.point("position")?,
            given.number("angle")?,
        ),
        "set_surface_speed" => {
            world.set_surface_speed(given.id("obstacle")?, given.number("speed")?)
        }
        "carve" => world.carve(
            given.id("obstacle")?,
            given.points("path")?,
            given.number("radius")?,
        ),
        "set_force" => world.set_force(given.id("force")?, force_from_json(given.keys())?),
        "remove_force" => world.remove_force(given.id("force")?),
        "set_emitter_on" => {
            simulation.set_emitter_on(emitter_id(given.index("emitter")?), given.flag("on")?)
        }
        "move_emitter" => simulation.move_emitter(
            emitter_id(given.index("emitter")?),
            given.point("position")?,
            given.point("direction")?,
        ),
        _ => bodies::edit(simulation, name, given)?.ok_or_else(|| {
            error(
                ErrorKind::Invalid,
                format!("there is no call named {name:?}"),
            )
        }),
    }
}

/// `None` if it is not a question.
fn answer(simulation: &Simulation, name: &str, given: Arguments<'_>) -> Result<Option<Value>> {
    let world = simulation.world();
    let obstacle = |id| {
        Ok(reply::obstacle(
            world.obstacle(id)?,
            world.obstacle_shape(id)?,
        ))
    };
    Ok(Some(match name {
        "status" => status(simulation),
        "state_hash" => format!("{:016x}", world.state_hash()).into(),
        "energy" => {
            let energy = world.energy();
            json!({ "kinetic": energy.kinetic, "potential": energy.potential })
        }
        "overlap" => {
            let overlap = world.overlap()?;
            json!({ "contacts": overlap.contacts, "mean": overlap.mean, "worst": overlap.worst })
        }
        "events" => world.events().iter().map(reply::event).collect(),
        "ball" => reply::ball(simulation, world.ball(given.id("ball")?)?),
        "link" => reply::link(world.link(given.id("link")?)?),
        "links" => world.links().map(reply::link).collect(),
        "obstacle" => obstacle(given.id("obstacle")?)?,
        "obstacles" => world
            .obstacles()
            .map(|each| obstacle(each.id))
            .collect::<Result<_>>()?,
        "rings" => world.rings().map(serials).collect(),
        "pose_of" => {
            let pose = world.pose_of(&given.balls("balls")?)?;
            json!({ "position": pose.position, "angle": pose.angle })
        }
        "contacts_of" => world
            .contacts_of(given.id("ball")?)?
            .map(reply::contact)
            .collect(),
        "nearest_ball" => world
            .nearest_ball(given.point("point")?)?
            .map(BallId::serial)
            .into(),
        "balls_in_circle" => {
            serials(world.balls_in_circle(given.point("center")?, given.number("radius")?)?)
        }
        "balls_in_box" => serials(world.balls_in_box(given.point("min")?, given.point("max")?)?),
        "cast_ray" => cast_ray(simulation, given)?,
        "emitted" => simulation
            .emitted(emitter_id(given.index("emitter")?))?
            .into(),
        "drained" => simulation.drained(drain_id(given.index("drain")?))?.into(),
        "ball_named" => simulation.ball_named(given.text("name")?)?.serial().into(),
        "polygon_named" => serials(simulation.polygon_named(given.text("name")?)?),
        "obstacle_named" => simulation
            .obstacle_named(given.text("name")?)?
            .serial()
            .into(),
        "emitter_named" => emitter_number(simulation.emitter_named(given.text("name")?)?).into(),
        "drain_named" => drain_number(simulation.drain_named(given.text("name")?)?).into(),
        "obstacle_outlines" => world.obstacle_outlines(given.id("obstacle")?)?.into(),
        _ => return bodies::answer(simulation, name, given),
    }))
}

fn cast_ray(simulation: &Simulation, given: Arguments<'_>) -> Result<Value> {
    let world = simulation.world();
    let groups = given
        .texts("ignore_groups")?
        .into_iter()
        .map(|name| simulation.group_named(name))
        .collect::<Result<Vec<_>>>()?;
    let read_target = |target| {
        let target = Arguments(target);
        let id = (!target.0["id"].is_null())
            .then(|| target.whole("id"))
            .transpose()?;
        match target.text("kind")? {
            kind @ ("ball" | "obstacle" | "link" | "container" | "body") => Ok((kind, id)),
            other => Err(invalid(
                "kind",
                format_args!("must be ball, body, obstacle, link or container, not {other:?}"),
            )),
        }
    };
    let ignored = given
        .list("ignore")?
        .iter()
        .map(read_target)
        .collect::<Result<Vec<_>>>()?;
    let hits = |target| {
        let (kind, id) = reply::target_parts(target);
        let body = body_of_target(world, target).and_then(|body| world.body(body).ok());
        let group = match target {
            Target::Ball(ball) => world.ball(ball).ok().map(|ball| ball.group),
            _ => body.map(|body| body.group),
        };
        let is_ignored =
            |kind, id| ignored.contains(&(kind, id)) || ignored.contains(&(kind, None));
        !(group.is_some_and(|group| groups.contains(&group))
            || is_ignored(kind, id)
            || body.is_some_and(|body| is_ignored("body", Some(body.id.serial()))))
    };
    Ok(world
        .cast_ray_where(given.point("from")?, given.point("to")?, hits)?
        .map(reply::ray_hit)
        .into())
}

/// Every setting and count that is cheap to read.
fn status(simulation: &Simulation) -> Value {
    let world = simulation.world();
    json!({
        "frame": world.frame(),
        "time": world.time(),
        "ball_count": world.ball_count(),
        "link_count": world.link_count(),
        "body_count": world.body_count(),
        "joint_count": world.joint_count(),
        "substeps_used": world.substeps_used(),
        "gravity": world.gravity(),
        "frame_rate": world.frame_rate(),
        "substeps": if let Substeps::Fixed(count) = world.substeps() { json!(count) } else { json!("auto") },
        "drag": world.drag(),
        "friction": world.friction(),
        "restitution": world.restitution(),
        "rolling_friction": world.rolling_friction(),
        "spins": world.spins(),
        "sleep": world.sleep(),
        "growth_time": world.growth_time(),
        "impact_threshold": world.impact_threshold(),
        "broadphase": format!("{:?}", world.broadphase()).to_lowercase(),
        "container": world.container().map(reply::container),
        "warnings": simulation.warnings(),
    })
}
