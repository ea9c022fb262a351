//! A world as plain data, for snapshots. Everything that comes back in is checked.

use std::collections::BTreeMap;

use glam::Vec2;

use super::World;
use super::body_state::{BodyState, add_body, body_states};
use crate::base::error::{Error, ErrorKind, Result, error};
use crate::base::ids::{BallId, GroupId, LinkId, ObstacleId};
use crate::base::order::Order;
use crate::base::{check, limits};
use crate::model::balls::BallDef;
use crate::model::event::Target;
use crate::model::forces::{Field, Force};
use crate::model::groups::Group;
use crate::model::joints::PlacedJoint;
use crate::model::links::{LinkDef, LinkSpec, Ring};
use crate::model::settings::{Clock, Container, Settings, Substeps};
use crate::model::walls::PlacedObstacle;

/// The serial numbers that are to be given out next.
#[derive(Debug, Default)]
#[allow(missing_docs, reason = "the names say it")]
pub struct NextIds {
    pub ball: u64,
    pub link: u64,
    pub body: u64,
    pub joint: u64,
    pub obstacle: u64,
    pub force: u64,
}

/// The physical state apart from the balls and links.
#[derive(Debug, Default)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Setup {
    pub settings: Settings,
    pub clock: Clock,
    pub friction: f32,
    pub restitution: f32,
    pub rolling_friction: f32,
    pub spins: bool,
    pub container: Option<Container>,
    pub groups: Vec<Group>,
    pub obstacles: Vec<PlacedObstacle>,
    pub forces: BTreeMap<u64, Field>,
    /// The area and the balls of each ring.
    pub rings: Vec<(f32, Vec<u64>)>,
    pub pushes: BTreeMap<u64, [f32; 2]>,
    pub pin_targets: BTreeMap<u64, [f32; 2]>,
    /// The places of the rings that are polygons.
    pub solid_rings: Vec<usize>,
    pub carried: BTreeMap<u64, [f32; 2]>,
    /// Each sensor with each ball that overlaps it.
    pub in_sensors: Vec<[u64; 2]>,
    pub torques: BTreeMap<u64, f32>,
    /// The spin and the torque of each.
    pub motors: BTreeMap<u64, [f32; 2]>,
    pub bodies: Vec<BodyState>,
    pub joints: Vec<(u64, PlacedJoint)>,
    /// What touches, among the groups that are watched.
    pub touches: Vec<(BallId, Target)>,
    pub next_ids: NextIds,
}

/// A link with everything that defines it.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "as in `Link`")]
pub struct LinkState {
    pub id: u64,
    pub ends: [u64; 2],
    pub spec: LinkSpec,
    pub tension: f32,
}

fn damaged(what: &str) -> Error {
    error(ErrorKind::Invalid, what)
}

/// It is not collected, since that brings a sort of its own into WebAssembly.
fn by_serial<A: Copy, B>(map: &BTreeMap<BallId, A>, convert: impl Fn(A) -> B) -> BTreeMap<u64, B> {
    let mut converted = BTreeMap::new();
    converted.extend(map.iter().map(|(id, &value)| (id.0, convert(value))));
    converted
}

/// Everything physical but the balls and links.
pub fn setup(world: &World) -> Setup {
    let forces = &world.model.forces;
    let ids = |ring: &Ring| {
        ring.slots
            .iter()
            .map(|&slot| world.model.balls.directory.details(slot).id.0)
            .collect()
    };
    let inside = world.model.walls.in_sensors.iter();
    let mut in_sensors: Vec<_> = inside.map(|(ball, sensor)| [sensor.0, ball.0]).collect();
    in_sensors.order();
    Setup {
        settings: world.model.settings,
        clock: world.model.clock,
        friction: world.friction(),
        restitution: world.restitution(),
        rolling_friction: world.rolling_friction(),
        spins: world.spins(),
        container: world.model.walls.container,
        groups: world.model.groups.list.clone(),
        obstacles: world.model.walls.obstacles.clone(),
        forces: forces.fields.clone(),
        rings: world
            .model
            .links
            .rings
            .iter()
            .map(|ring| (ring.area, ids(ring)))
            .collect(),
        pushes: by_serial(&forces.pushes, Into::into),
        pin_targets: by_serial(&forces.pin_targets, Into::into),
        solid_rings: (0..)
            .zip(&world.model.links.rings)
            .filter(|(_, ring)| ring.is_solid)
            .map(|(place, _)| place)
            .collect(),
        carried: by_serial(&forces.carried, Into::into),
        in_sensors,
        torques: by_serial(&forces.torques, |torque| torque),
        motors: by_serial(&forces.motors, |motor| [motor.spin, motor.torque]),
        bodies: body_states(world).collect(),
        joints: world
            .model
            .joints
            .all
            .iter()
            .map(|(id, &joint)| (id.0, joint))
            .collect(),
        touches: world.model.touches.clone(),
        next_ids: next_ids(world),
    }
}

/// The serial numbers that are to be given out next.
pub fn next_ids(world: &World) -> NextIds {
    NextIds {
        ball: world.model.balls.directory.next_id,
        link: world.model.links.next_id,
        body: world.model.bodies.next_id,
        joint: world.model.joints.next_id,
        obstacle: world.model.walls.next_id,
        force: world.model.forces.next_id,
    }
}

/// The links, in order of id.
pub fn link_states(world: &World) -> impl Iterator<Item = LinkState> {
    world.model.links.with_sides().map(|record| LinkState {
        id: record.id.0,
        ends: record
            .ends
            .map(|slot| world.model.balls.directory.details(slot).id.0),
        spec: LinkSpec {
            length: Some(record.length),
            ..record.spec
        },
        tension: record.tension,
    })
}

/// Gives a ball that has just been assembled its angle and spin. It may spin faster than one may be born.
pub fn restore_turning(world: &mut World, id: BallId, [angle, spin]: [f32; 2]) -> Result<()> {
    world.set_angle(id, angle)?;
    let row = world.model.balls.row(id)?;
    world.model.balls.columns.spin[row] = check::finite("spin", spin)?;
    Ok(())
}

/// The forces that `apply_forces` has left for the coming frame, in order of id. There are none if it has not been called.
pub fn bulk_forces(world: &World) -> impl Iterator<Item = [f32; 2]> {
    let balls = &world.model.balls;
    let slots = balls
        .directory
        .live_slots()
        .take_while(|_| !balls.columns.push_x.is_empty());
    slots.map(|slot| balls.columns.push(balls.directory.row(slot)).into())
}

/// Gives them back to a world that has just been assembled.
pub fn restore_bulk_forces(
    world: &mut World,
    forces: impl Iterator<Item = [f32; 2]>,
) -> Result<()> {
    let forces: Vec<Vec2> = forces.map(Vec2::from).collect();
    if !forces.iter().all(|force| force.is_finite()) {
        return Err(damaged("a force is not finite"));
    }
    world.model.set_pushes(forces);
    Ok(())
}

/// Checks that ids ascend, and leave room for more.
fn in_order(id: u64, next: u64) -> Result<u64> {
    if id >= next && id < 1 << 63 {
        Ok(id)
    } else {
        Err(damaged("its ids are out of order"))
    }
}

/// Builds a world from its physical state. The balls start as newborn.
pub fn assemble(
    setup: Setup,
    balls: impl Iterator<Item = (u64, BallDef)>,
    links: impl Iterator<Item = Result<LinkState>>,
) -> Result<World> {
    let mut world = World::new();
    restore_settings(&mut world, &setup)?;
    for obstacle in setup.obstacles {
        obstacle.check()?;
        world.group_number(GroupId(obstacle.group.into()))?;
        world.model.walls.next_id = in_order(obstacle.id, world.model.walls.next_id)? + 1;
        world.model.walls.segment_count += obstacle.shape.segment_count();
        world.model.walls.note_edit(obstacle.moves());
        world.model.walls.obstacles.push(obstacle);
    }
    for (id, field) in setup.forces {
        world.model.forces.next_id = in_order(id, world.model.forces.next_id)?;
        world.add_force(Force(field))?;
    }
    for (id, ball) in balls {
        world.model.balls.directory.next_id = in_order(id, world.model.balls.directory.next_id)?;
        // A ball may have flown further than one may be born.
        let id = world.add_ball(ball.with_position([0.0; 2]).with_velocity([0.0; 2]))?;
        let row = world.model.balls.row(id)?;
        let position = Vec2::from(ball.position);
        let velocity = Vec2::from(ball.velocity);
        if !position.is_finite() || !velocity.is_finite() {
            return Err(damaged("a ball's motion is not finite"));
        }
        world.model.balls.columns.place(row, position);
        world
            .model
            .balls
            .columns
            .set_velocity(row, if ball.pinned { Vec2::ZERO } else { velocity });
    }
    for link in links {
        let link = link?;
        world.model.links.next_id = in_order(link.id, world.model.links.next_id)?;
        let index = world
            .add_link(link.ends.map(BallId), LinkDef(link.spec))
            .and_then(|id: LinkId| world.model.links.index(id))?;
        world.model.links.records[index].tension = link.tension;
    }
    for body in &setup.bodies {
        add_body(&mut world, body)?;
    }
    for (id, joint) in setup.joints {
        world.model.joints.next_id = in_order(id, world.model.joints.next_id)?;
        world.restore_joint(joint)?;
    }
    world.model.touches = setup.touches;
    world.model.touches.order();
    for (place, (area, ids)) in setup.rings.into_iter().enumerate() {
        let ids: Vec<BallId> = ids.into_iter().map(BallId).collect();
        world.add_ring(&ids, setup.solid_rings.binary_search(&place).is_ok())?;
        world.model.links.rings.last_mut().expect("just added").area =
            check::between("area", area, [f32::MIN, f32::MAX])?;
    }
    setup
        .pushes
        .into_iter()
        .try_for_each(|(id, force)| world.apply_force(BallId(id), force))?;
    setup
        .pin_targets
        .into_iter()
        .try_for_each(|(id, target)| world.move_pin(BallId(id), target))?;
    for (id, velocity) in setup.carried {
        world
            .ball(BallId(id))
            .and(check::finite("velocity", velocity[0]))
            .and(check::finite("velocity", velocity[1]))?;
        world
            .model
            .forces
            .carried
            .insert(BallId(id), velocity.into());
    }
    for [sensor, ball] in setup.in_sensors {
        world.obstacle_index(ObstacleId(sensor))?;
        if world.model.balls.row(BallId(ball)).is_ok() {
            let inside = &mut world.model.walls.in_sensors;
            inside.insert((BallId(ball), ObstacleId(sensor)));
        }
    }
    for (id, torque) in setup.torques {
        world.apply_torque(BallId(id), torque)?;
    }
    for (id, [spin, torque]) in setup.motors {
        world.set_motor(BallId(id), spin, torque)?;
    }
    world.model.balls.directory.next_id =
        in_order(setup.next_ids.ball, world.model.balls.directory.next_id)?;
    world.model.links.next_id = in_order(setup.next_ids.link, world.model.links.next_id)?;
    world.model.bodies.next_id = in_order(setup.next_ids.body, world.model.bodies.next_id)?;
    world.model.joints.next_id = in_order(setup.next_ids.joint, world.model.joints.next_id)?;
    world.model.walls.next_id = in_order(setup.next_ids.obstacle, world.model.walls.next_id)?;
    world.model.forces.next_id = in_order(setup.next_ids.force, world.model.forces.next_id)?;
    Ok(world)
}

fn restore_settings(world: &mut World, setup: &Setup) -> Result<()> {
    let Settings {
        gravity,
        drag,
        frame_rate,
        substeps,
        impact_threshold,
        sleep,
        growth_time,
        ..
    } = setup.settings;
    world.set_gravity(gravity)?;
    world.set_drag(drag)?;
    world.set_sleep(sleep);
    growth_time
        .map(|seconds| world.set_growth_time(seconds))
        .transpose()?;
    world.set_frame_rate(frame_rate)?;
    world.set_substeps(substeps.map_or(Substeps::Auto, Substeps::Fixed))?;
    world.set_impact_threshold(impact_threshold)?;
    world.set_friction(setup.friction)?;
    world.set_restitution(setup.restitution)?;
    world.set_rolling_friction(setup.rolling_friction)?;
    world.set_spins(setup.spins);
    world.set_container(setup.container)?;
    world.model.clock = Clock {
        frame: in_order(setup.clock.frame, setup.clock.rate_frame)?,
        ..setup.clock
    };
    if !(1..=limits::GROUPS).contains(&setup.groups.len()) {
        return Err(damaged("it has no groups, or too many"));
    }
    setup.groups.iter().try_for_each(Group::check)?;
    world.model.groups.list.clone_from(&setup.groups);
    Ok(())
}
