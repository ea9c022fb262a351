//! Views into a world for timing and checking.

use std::cell::OnceCell;
use std::sync::Arc;

use glam::Vec2;

use super::World;
use super::spin::cannot_turn;
use crate::base::check;
use crate::base::error::Result;
use crate::base::ids::{BallId, GroupId};
use crate::base::instructions::InstructionSet;
use crate::base::order::Order;
use crate::base::phase::Phase;
use crate::model::balls::BallDef;

use crate::model::bodies::PlacedBody;
use crate::model::joints::{JointEnd, PlacedJoint};
use crate::model::links::{LinkDef, LinkSpec};
use crate::model::liquid::Liquid;
use crate::model::settings::Container;

use crate::base::tree::around;
use crate::model::Model;
use crate::model::walls::{Shape, widen};
use crate::neighbours::grid::COLOURS;

/// Steps, and announces each phase as it begins.
pub fn step_observed(world: &mut World, observe: &mut (dyn FnMut(Phase) + Send)) -> Result<()> {
    world.step_observed(observe)
}

/// The instructions that the solver uses.
pub fn instruction_set(world: &World) -> InstructionSet {
    world.instructions
}

/// Makes the solver use these instructions.
pub fn set_instruction_set(world: &mut World, instructions: InstructionSet) {
    world.instructions = instructions;
}

/// Runs parallel work on the world's threads.
pub fn on_threads<T: Send>(world: &World, work: impl FnOnce() -> T + Send) -> T {
    match &world.pool {
        Some(pool) => pool.install(work),
        None => work(),
    }
}

/// Whether the world would accept this ball.
pub fn check_ball(world: &World, ball: &BallDef) -> Result<()> {
    world.check_ball(ball)
}

/// Whether the world would accept this wall.
pub fn check_container(container: Container) -> Result<()> {
    container.check()
}

/// The properties of a link, if they are acceptable.
pub fn check_link(link: LinkDef) -> Result<LinkSpec> {
    link.0.check().map(|()| link.0)
}

/// The radius, mass and group that a definition gives.
pub fn ball_properties(ball: &BallDef) -> (f32, f32, GroupId) {
    (ball.radius, ball.mass(), ball.group)
}

/// Whether the world has this group.
pub fn check_group(world: &World, group: GroupId) -> Result<()> {
    world.group_number(group).map(drop)
}

/// Whether the members of two groups touch.
pub fn groups_touch(world: &World, a: GroupId, b: GroupId) -> bool {
    world
        .group_number(a)
        .ok()
        .zip(world.group_number(b).ok())
        .is_some_and(|(a, b)| world.model.groups.touch(a, b))
}

/// Readies [`fits`] after obstacles have been added or moved.
pub fn index_obstacles(world: &mut World) {
    world.model.walls.update_trees();
    world.model.walls.locate_interiors();
}

/// Whether a ball here would be clear of the walls and the bodies.
pub fn fits(world: &World, position: [f32; 2], radius: f32, group: GroupId) -> bool {
    let point = widen(position);
    let is_in = |body: &PlacedBody| {
        body.has_outline()
            && body.position.distance_squared(point) < f64::from(body.figure.reach + radius).powi(2)
            && body.figure.nearest(body.local(point)).distance < 0.999 * radius
            && groups_touch(world, group, GroupId(body.group.into()))
    };
    clears_walls(world, position, radius, group) && !world.model.bodies.iter().any(is_in)
}

/// Whether a ball here would be clear of the container and the obstacles.
pub fn clears_walls(world: &World, position: [f32; 2], radius: f32, group: GroupId) -> bool {
    let walls = &world.model.walls;
    let position = widen(position);
    let radius = 0.999 * f64::from(radius);
    let stops = |own: u8| groups_touch(world, group, GroupId(own.into()));
    let mut clear = walls.contained(position, radius) == position;
    walls.visit(around([position; 2], radius), |_, segment| {
        clear &= segment.nearest(position).distance(position) >= segment.radius + radius
            || !stops(walls.obstacles[segment.obstacle as usize].group);
    });
    clear
        && walls
            .enclosing(position, |obstacle| stops(obstacle.group))
            .is_none()
}

/// For each box, the free balls that are on course to reach it in the next frame, and where they are now.
pub fn approaching(
    world: &World,
    boxes: impl Iterator<Item = [Vec2; 2]>,
) -> Vec<Vec<(BallId, Vec2)>> {
    let Model {
        balls, settings, ..
    } = &world.model;
    let columns = balls.columns.view();
    // Twice the frame, since they may yet speed up.
    let time = 2.0 / settings.frame_rate;
    let fall = Vec2::from(settings.gravity).abs() * time * time;
    let fastest = OnceCell::new();
    let on_course = |[low, high]: [Vec2; 2]| {
        let reach = *fastest.get_or_init(|| Vec2::from(columns.velocity.map(greatest_magnitude)))
            * time
            + fall;
        let mut found = Vec::new();
        world.visit_rows([low - reach, high + reach], |row| {
            let start = columns.position(row);
            let end = start + columns.velocity(row) * time;
            let meets = (start.min(end) - fall).cmple(high).all()
                && (start.max(end) + fall).cmpge(low).all();
            if meets && !balls.is_pinned(row) {
                found.push((balls.details(row).id, start));
            }
        });
        found
    };
    boxes.map(on_course).collect()
}

fn greatest_magnitude(values: &[f32]) -> f32 {
    // A maximum of integers can be vectorised, and positive floats are in the order of their bits.
    f32::from_bits(
        values
            .iter()
            .map(|value| value.abs().to_bits())
            .max()
            .unwrap_or(0),
    )
}

/// The pairs of balls that overlap, in order.
pub fn contacts(world: &World) -> Result<Vec<[BallId; 2]>> {
    let mut pairs = Vec::new();
    world.visit_contacts(|model, rows, _| {
        let [a, b] = rows.map(|row| model.balls.details(row).id);
        pairs.push([a.min(b), a.max(b)]);
    })?;
    pairs.order();
    Ok(pairs)
}

/// How the work is laid out.
#[derive(Clone, Debug, Default)]
pub struct Workload {
    /// Pairs in the lists.
    pub pairs: usize,
    /// The lanes that the contact rule runs on in a substep. Two for each pair is the least possible.
    pub lanes: usize,
    /// Sorts so far.
    pub sorts: u64,
    /// The number of batches in each colour.
    pub batches: Vec<usize>,
}

/// How the work was laid out in the last substep.
pub fn workload(world: &World) -> Workload {
    let solver = &world.solver;
    let grid = &solver.neighbours.grid;
    let colours = 0..COLOURS.min(grid.batches.len());
    let batches = colours
        .map(|colour| grid.batches_of_colour(colour))
        .collect();
    Workload {
        pairs: solver
            .neighbours
            .lists
            .iter()
            .map(|list| list.pairs().count())
            .sum(),
        lanes: solver
            .neighbours
            .lists
            .iter()
            .map(|list| list.contacts.places())
            .sum(),
        sorts: solver.neighbours.sorts,
        batches,
    }
}

/// Whether the balls of some group turn.
pub fn any_turns(world: &World) -> bool {
    let has_ball = |joint: &PlacedJoint| {
        joint
            .ends
            .iter()
            .any(|end| matches!(end, JointEnd::Ball(_)))
    };
    world.model.groups.any_turns() || world.model.joints.all.values().any(has_ball)
}

/// Whether the balls of this group do.
pub fn group_turns(world: &World, group: GroupId) -> bool {
    world
        .group_number(group)
        .is_ok_and(|group| world.model.groups.turns(group))
}

/// Whether the balls of a group are drops.
pub fn is_liquid(world: &World, group: GroupId) -> bool {
    world
        .group_number(group)
        .is_ok_and(|group| world.model.groups.liquid(group).is_some())
}

/// The radii of the smallest and the largest drop.
pub fn drop_radii(world: &World) -> Option<[f32; 2]> {
    world.model.balls.sizes.drop_radii()
}

/// The spin and the torque of a ball's motor.
pub fn motor_of(world: &World, ball: BallId) -> Option<[f32; 2]> {
    let motor = world.model.forces.motors.get(&ball)?;
    Some([motor.spin, motor.torque])
}

/// Has a world use the threads and the instructions of another.
pub fn run_like(world: &mut World, other: &World) {
    world.threads = other.threads;
    world.pool.clone_from(&other.pool);
    world.instructions = other.instructions;
}

/// Whether the world would accept balls of the group with radii in this range.
pub fn check_radii(world: &World, group: GroupId, radii: [f32; 2]) -> Result<()> {
    world.check_drop_radii(world.group_number(group)?, radii)
}

/// A liquid's viscosity and surface tension.
pub fn liquid_properties(liquid: Liquid) -> [f32; 2] {
    [liquid.viscosity, liquid.surface_tension]
}

/// The corners of a free polygon without repeats, if they are acceptable.
pub fn check_polygon(corners: Vec<[f32; 2]>) -> Result<Vec<[f32; 2]>> {
    Shape::checked_corners(corners)
}

/// Whether a ball like this could have the motor.
pub fn check_motor(world: &World, ball: &BallDef, spin: f32, torque: f32) -> Result<()> {
    check::scalar("spin", spin)?;
    check::at_least_zero("torque", torque)?;
    if world.model.groups.turns(world.group_number(ball.group)?) {
        Ok(())
    } else {
        Err(cannot_turn("motor"))
    }
}

/// Has the world use threads that outlive it.
pub fn share_pool(world: &mut World, pool: Arc<rayon::ThreadPool>) {
    world.threads = Some(pool.current_num_threads());
    world.pool = Some(pool);
}

/// The balls of each ring that keeps its area.
pub fn blobs(world: &World) -> impl Iterator<Item = Vec<BallId>> {
    let id = |&slot: &u32| world.model.balls.directory.details(slot).id;
    world
        .model
        .links
        .rings
        .iter()
        .map(move |ring| ring.slots.iter().map(id).collect())
}

/// The body that a ball or a link is part of.
pub fn body_of_target(world: &World, target: crate::Target) -> Option<crate::BodyId> {
    world.model.body_of(target)
}
