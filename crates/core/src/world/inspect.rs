//! Views into a world for drawing, timing and checking.

use std::ops::Range;

use glam::DVec2;

use super::World;
use crate::ball::BallDef;
use crate::error::Result;
use crate::grid::cell_number;
use crate::ids::{BallId, GroupId, ObstacleId};
use crate::link::{LinkDef, LinkSpec};
use crate::obstacle::Shape;
use crate::rows::GONE;
use crate::settings::Container;
use crate::simd::InstructionSet;
use crate::solver::{Lists, Phase};
use crate::walls::widen;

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
    // The lists are laid out for one width of vector.
    world.solver.distrust(Lists::Restored);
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

/// Whether the members of two groups touch.
pub fn groups_touch(world: &World, a: GroupId, b: GroupId) -> bool {
    world
        .group_number(a)
        .ok()
        .zip(world.group_number(b).ok())
        .is_some_and(|(a, b)| world.groups.touch(a, b))
}

/// Readies [`fits`] after obstacles have been added or moved.
pub fn index_obstacles(world: &mut World) {
    if world.walls.edited {
        world.walls.rebuild();
    }
    world.walls.locate_solids();
}

/// Whether a ball here would be clear of the container and the obstacles.
pub fn fits(world: &World, position: [f32; 2], radius: f32, group: GroupId) -> bool {
    let walls = &world.walls;
    let position = widen(position);
    let radius = 0.999 * f64::from(radius);
    let stops = |own: u8| groups_touch(world, group, GroupId(own.into()));
    let mut clear = walls.contained(position, radius) == position;
    walls.visit(position, radius, |piece| {
        clear &= piece.nearest(position).distance(position) >= piece.radius + radius
            || !stops(walls.bodies[piece.body as usize].group);
    });
    clear
        && walls
            .way_out(position, radius, |body| stops(body.group))
            .is_none()
}

/// The pairs of balls that overlap, in order.
pub fn contacts(world: &World) -> Result<Vec<[BallId; 2]>> {
    let mut pairs = Vec::new();
    world.visit_contacts(|world, rows, _| {
        let [a, b] = rows.map(|row| world.roster.entry(world.rows.slot[row]).id);
        pairs.push([a.min(b), a.max(b)]);
    })?;
    pairs.sort_unstable();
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
    let batches = solver.grid.colours.iter().map(Range::len).collect();
    Workload {
        pairs: solver.tasks.iter().map(|task| task.pairs.len()).sum(),
        lanes: solver
            .tasks
            .iter()
            .map(|task| task.pairs.place_count())
            .sum(),
        sorts: solver.sorts,
        batches,
    }
}

/// What it takes to draw a ball.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "as in `Ball`")]
pub struct Disc {
    /// Ascends with the id.
    pub order: u32,
    pub position: [f32; 2],
    pub velocity: [f32; 2],
    pub radius: f32,
    pub color: [u8; 3],
    pub pinned: bool,
    /// In proportion to the force of its contacts over its size.
    pub pressure: f32,
}

/// The end of the rows that [`discs`] takes.
pub fn row_count(world: &World) -> usize {
    world.rows.len()
}

/// The balls in some rows, in an order that changes from frame to frame.
#[inline]
pub fn discs(world: &World, rows: Range<usize>) -> impl Iterator<Item = Disc> {
    let columns = world.rows.columns.slice(rows.clone());
    let slots = &world.rows.slot[rows];
    let rate = world.solver.pace.firmness * world.settings.frame_rate;
    let scale = rate * rate / (4.0 * std::f32::consts::PI);
    slots
        .iter()
        .enumerate()
        .filter(|&(_, &slot)| slot != GONE)
        .map(
            #[inline(always)]
            move |(row, &slot)| {
                let entry = world.roster.entry(slot);
                let radius = columns.radius[row];
                Disc {
                    order: slot,
                    position: columns.position(row).into(),
                    velocity: columns.velocity(row).into(),
                    radius,
                    color: entry.color,
                    pinned: columns.inverse_mass[row] == 0.0,
                    pressure: columns.squeeze[row] * entry.mass * scale / radius,
                }
            },
        )
}

/// What it takes to draw a link.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "as in `Link`")]
pub struct Strand {
    pub ends: [[f32; 2]; 2],
    /// The radius of its thinner end.
    pub thickness: f32,
    pub solid: bool,
    pub color: [u8; 3],
    pub strain: f32,
}

/// The end of the places that [`strands`] takes.
pub fn link_place_count(world: &World) -> usize {
    world.links.records.len()
}

/// The links in some places, in order of id.
pub fn strands(world: &World, places: Range<usize>) -> impl Iterator<Item = Strand> {
    world.links.records[places]
        .iter()
        .filter(|record| record.live)
        .map(|record| {
            let [a, b] = record.ends.map(|slot| world.roster.row(slot));
            let columns = &world.rows.columns;
            let from = columns.position(a);
            let to = columns.position(b);
            let thinner = usize::from(columns.radius[b] <= columns.radius[a]);
            Strand {
                ends: [from.into(), to.into()],
                thickness: columns.radius[a].min(columns.radius[b]),
                solid: record.spec.solid,
                color: world.roster.entry(record.ends[thinner]).color,
                strain: if record.length > 0.0 {
                    from.distance(to) / record.length - 1.0
                } else {
                    0.0
                },
            }
        })
}

/// An obstacle where it is now.
#[derive(Clone, Debug)]
pub struct Outline {
    /// Its id.
    pub id: ObstacleId,
    /// Its segments; for a circle, one from its centre to its centre.
    pub segments: Vec<[[f32; 2]; 2]>,
    /// Zero unless it is a circle.
    pub radius: f32,
    /// Whether it is a polygon.
    pub filled: bool,
    /// Red, green and blue.
    pub color: [u8; 3],
}

/// Every obstacle, in order of id.
pub fn outlines(world: &World) -> impl Iterator<Item = Outline> {
    world.walls.bodies.iter().map(|body| Outline {
        id: ObstacleId(body.id),
        segments: body
            .pieces(0)
            .map(|piece| piece.ends.map(|end: DVec2| end.as_vec2().into()))
            .collect(),
        radius: if let Shape::Circle { radius, .. } = body.shape {
            radius
        } else {
            0.0
        },
        filled: matches!(body.shape, Shape::Polygon(_)),
        color: body.color,
    })
}

/// Visits the lower left corner, the size and the batch colour of the grid square around each ball.
pub fn visit_cells(world: &World, mut visit: impl FnMut([f32; 2], f32, usize)) {
    let grid = &world.solver.grid;
    for (colour, batches) in grid.colours.iter().enumerate() {
        for batch in &grid.batches[batches.clone()] {
            let scale = grid.levels[batch.level].cells_per_unit;
            let mut last = None;
            for row in batch.balls().filter(|_| scale > 0.0) {
                let cell = world
                    .rows
                    .columns
                    .anchor(row)
                    .to_array()
                    .map(|value| cell_number(value, scale));
                if last.replace(cell) != Some(cell) {
                    visit(
                        cell.map(|number| ((number as f64 - 0.5) / scale) as f32),
                        (1.0 / scale) as f32,
                        colour,
                    );
                }
            }
        }
    }
}
