//! Changes that only scenes and the sandbox make.

use glam::DVec2;

use super::World;
use crate::base::check;
use crate::base::error::{Result, invalid};
use crate::base::ids::{GroupId, JointId, ObstacleId};
use crate::model::bodies::turn_of;
use crate::model::edits::Edit;
use crate::model::joints::{JointEnd, JointKind, PlacedJoint};
use crate::model::walls::widen;

/// A friction and a restitution. What is `None` is inherited.
pub type OwnMaterial = [Option<f32>; 2];

/// That of a group.
pub fn group_material(world: &World, group: GroupId) -> Result<OwnMaterial> {
    let group = &world.model.groups.list[usize::from(world.group_number(group)?)];
    Ok([group.friction, group.restitution])
}

/// Changes it for all the group's members.
pub fn set_group_material(world: &mut World, group: GroupId, material: OwnMaterial) -> Result<()> {
    let number = usize::from(world.group_number(group)?);
    let mut group = world.model.groups.list[number];
    [group.friction, group.restitution] = material;
    group.check()?;
    world.model.groups.list[number] = group;
    world.model.follow_groups();
    Ok(())
}

/// That of an obstacle.
pub fn obstacle_material(world: &World, id: ObstacleId) -> Result<OwnMaterial> {
    let obstacle = &world.model.walls.obstacles[world.obstacle_index(id)?];
    Ok([obstacle.friction, obstacle.restitution])
}

/// Changes it, and wakes what lies on the obstacle.
pub fn set_obstacle_material(
    world: &mut World,
    id: ObstacleId,
    material: OwnMaterial,
) -> Result<()> {
    let index = world.obstacle_index(id)?;
    check::material(material[0], material[1])?;
    let obstacle = &mut world.model.walls.obstacles[index];
    [obstacle.friction, obstacle.restitution] = material;
    let bounds = obstacle.bounds();
    world.model.edits.record(Edit::Segments);
    world.wake_near(bounds);
    Ok(())
}

/// Sets an obstacle's red, green and blue.
pub fn set_obstacle_color(world: &mut World, id: ObstacleId, color: [u8; 3]) -> Result<()> {
    let index = world.obstacle_index(id)?;
    world.model.walls.obstacles[index].color = color;
    Ok(())
}

fn change_joint(
    world: &mut World,
    id: JointId,
    change: impl FnOnce(&mut PlacedJoint),
) -> Result<()> {
    let mut joint = *world.model.joints.get(id)?;
    change(&mut joint);
    world.model.joints.all.insert(id, joint);
    Ok(())
}

/// Has a new joint start at this angle if it is a hinge, and otherwise at this travel.
pub fn offset_joint(world: &mut World, id: JointId, offset: f32) -> Result<()> {
    let offset = f64::from(check::scalar("offset", offset)?);
    match world.model.joints.get(id)?.spec.kind {
        JointKind::Weld => Err(invalid(
            "offset",
            "is not for a weld, which cannot move; remove it",
        )),
        JointKind::Hinge => change_joint(world, id, |joint| {
            joint.rest_angle -= offset;
            joint.angle = offset;
        }),
        JointKind::Slider | JointKind::Wheel => change_joint(world, id, |joint| {
            joint.anchors[1] = (DVec2::from(joint.anchors[1]) - widen(joint.axis) * offset).into();
        }),
    }
}

/// Puts the world's end of a joint at a point, and turns it by an angle. A joint between two things has none.
pub fn move_world_end(world: &mut World, id: JointId, point: [f32; 2], angle: f32) -> Result<()> {
    let point = widen(check::point("at", point)?);
    let angle = f64::from(check::scalar("angle", angle)?);
    change_joint(world, id, |joint| {
        if joint.ends[1] == JointEnd::World {
            joint.anchors[1] = point.into();
            joint.axis = turn_of(angle).rotate(joint.axis.into()).into();
            joint.rest_angle -= angle;
        }
    })
}

/// The way that a slider or a wheel slides now.
pub fn joint_axis(world: &World, id: JointId) -> Result<[f32; 2]> {
    let joint = world.model.joints.get(id)?;
    let second = world.model.placement(joint.ends[1])?;
    Ok(second.turn.rotate(joint.axis.into()).into())
}
