//! What it takes to draw a world.

use std::ops::Range;

use glam::DVec2;

use super::World;
use crate::base::ids::{BallId, LinkId, ObstacleId};
use crate::model::balls::NONE;
use crate::model::joints::{Joint, JointEnd};
use crate::model::links::LinkKind;
use crate::model::walls::Shape;
use crate::neighbours::grid::COLOURS;
use crate::neighbours::hash::cell_number;

/// What it takes to draw a ball.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "as in `Ball`")]
pub struct BallView {
    /// Ascends with the id.
    pub order: u32,
    pub position: [f32; 2],
    pub velocity: [f32; 2],
    pub radius: f32,
    pub color: [u8; 3],
    pub pinned: bool,
    /// In proportion to the force of its contacts over its size.
    pub pressure: f32,
    /// `None` if it cannot turn.
    pub angle: Option<f32>,
    pub spin: f32,
    pub is_drop: bool,
}

/// The end of the rows that [`ball_views`] takes.
pub fn row_count(world: &World) -> usize {
    world.model.balls.row_count()
}

/// The balls in some rows, in an order that changes from frame to frame. The corners of bodies show only while they are pinned.
#[inline]
pub fn ball_views(world: &World, rows: Range<usize>) -> impl Iterator<Item = BallView> {
    let columns = world.model.balls.columns.slice(rows.clone());
    let first = rows.start;
    let slots = &world.model.balls.slots[rows];
    let inverse_masses = columns.inverse_mass;
    let stiffness = world.solver.control.rates(world.frame_rate());
    slots
        .iter()
        .enumerate()
        .filter(move |&(row, &slot)| {
            slot != NONE
                && (inverse_masses[row] == 0.0
                    || world
                        .model
                        .bodies
                        .mark(slot)
                        .is_none_or(|(_, mark)| mark.is_added))
        })
        .map(
            #[inline(always)]
            move |(row, &slot)| {
                let entry = world.model.balls.directory.details(slot);
                let radius = columns.radius[row];
                let is_drop = columns.is_drop(row);
                BallView {
                    order: slot,
                    position: columns.position(row).into(),
                    velocity: columns.velocity(row).into(),
                    radius,
                    color: entry.color,
                    pinned: columns.inverse_mass[row] == 0.0,
                    pressure: entry.mass
                        * stiffness.pressure_per_mass(
                            &world.model.balls.columns,
                            &world.solver.notes,
                            first + row,
                        ),
                    is_drop,
                    angle: columns.turns(row).then(|| columns.angle[row]),
                    spin: columns.spin.get(row).copied().unwrap_or(0.0),
                }
            },
        )
}

/// What it takes to draw a link.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "as in `Link`")]
pub struct LinkView {
    pub id: LinkId,
    pub ends: [[f32; 2]; 2],
    /// The radius of its thinner end.
    pub thickness: f32,
    pub solid: bool,
    pub is_spring: bool,
    pub color: [u8; 3],
    pub strain: f32,
}

/// The end of the places that [`link_views`] takes.
pub fn link_place_count(world: &World) -> usize {
    world.model.links.records.len()
}

/// The links in some places, in order of id.
pub fn link_views(world: &World, places: Range<usize>) -> impl Iterator<Item = LinkView> {
    world.model.links.records[places]
        .iter()
        .filter(|record| record.live)
        .map(|record| {
            let [a, b] = record
                .ends
                .map(|slot| world.model.balls.directory.row(slot));
            let columns = &world.model.balls.columns;
            let from = columns.position(a);
            let to = columns.position(b);
            let thinner = usize::from(columns.radius[b] <= columns.radius[a]);
            LinkView {
                id: record.id,
                ends: [from.into(), to.into()],
                thickness: columns.radius[a].min(columns.radius[b]),
                solid: record.spec.solid,
                is_spring: record.spec.kind == LinkKind::Spring,
                color: world
                    .model
                    .balls
                    .directory
                    .details(record.ends[thinner])
                    .color,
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
    /// Whether it is a sensor.
    pub sensor: bool,
    /// Whether it is one-way.
    pub is_one_way: bool,
    /// How far its surface has run, if it is a belt.
    pub belt: Option<f64>,
    /// Red, green and blue.
    pub color: [u8; 3],
}

/// Every obstacle, in order of id.
pub fn outlines(world: &World) -> impl Iterator<Item = Outline> {
    world.model.walls.obstacles.iter().map(|obstacle| Outline {
        id: ObstacleId(obstacle.id),
        segments: obstacle
            .segments(0)
            .map(|segment| segment.ends.map(|end: DVec2| end.as_vec2().into()))
            .collect(),
        radius: if let Shape::Circle { radius, .. } = obstacle.shape {
            radius
        } else {
            0.0
        },
        filled: matches!(obstacle.shape, Shape::Polygon(_)),
        sensor: obstacle.sensor,
        is_one_way: obstacle.surface.one_way.is_some(),
        belt: (obstacle.surface.speed != 0.0)
            .then(|| f64::from(obstacle.surface.speed) * world.time()),
        color: obstacle.color,
    })
}

/// A blob where it is now, or a frame of rods from an old snapshot.
#[derive(Clone, Debug)]
pub struct RingView {
    /// The centres of its balls.
    pub corners: Vec<[f32; 2]>,
    /// Whether it is such a frame.
    pub is_solid: bool,
    /// That of its first ball.
    pub color: [u8; 3],
}

/// Every ring, in the order that they were made.
pub fn ring_views(world: &World) -> impl Iterator<Item = RingView> {
    let balls = &world.model.balls;
    world.model.links.rings.iter().map(|ring| RingView {
        corners: ring
            .slots
            .iter()
            .map(|&slot| balls.position_of_slot(slot).as_vec2().into())
            .collect(),
        is_solid: ring.is_solid,
        color: balls.directory.details(ring.slots[0]).color,
    })
}

/// What it takes to draw a body.
#[derive(Clone, Debug)]
pub struct BodyView {
    /// Its outline, where it is now.
    pub corners: Vec<[f32; 2]>,
    /// About its least width.
    pub thickness: f32,
    /// That of its first corner.
    pub color: [u8; 3],
}

/// Every body, in order of id.
pub fn body_views(world: &World) -> impl Iterator<Item = BodyView> {
    world
        .model
        .bodies
        .iter()
        .filter(|body| body.has_outline())
        .map(|body| BodyView {
            corners: body
                .figure
                .corners
                .iter()
                .map(|&corner| body.place(corner).as_vec2().into())
                .collect(),
            thickness: body.figure.thickness,
            color: world
                .model
                .balls
                .directory
                .details(body.marks[0].slot)
                .color,
        })
}

/// What it takes to draw a joint.
#[derive(Clone, Copy, Debug)]
pub struct JointView {
    /// Its kind, and where it is fixed to its ends.
    pub joint: Joint,
    /// The centre of each of those. The world has none.
    pub centers: [Option<[f32; 2]>; 2],
    /// Whether it has a motor that is on.
    pub is_driven: bool,
    /// About the least width of its thinner end.
    pub thickness: f32,
}

/// Every joint, in order of id.
pub fn joint_views(world: &World) -> impl Iterator<Item = JointView> {
    let model = &world.model;
    let thickness = |end: JointEnd| {
        let row = model.row_of_end(end)?;
        let body = model.bodies.mark(model.balls.slots[row]);
        Some(body.map_or(model.balls.columns.radius[row], |(body, _)| {
            body.figure.thickness
        }))
    };
    let center = |end: JointEnd| {
        Some(
            model
                .placement(end)
                .ok()
                .filter(|_| end != JointEnd::World)?
                .center
                .as_vec2()
                .into(),
        )
    };
    world
        .joints()
        .zip(model.joints.all.values())
        .map(move |(joint, placed)| JointView {
            joint,
            centers: joint.ends.map(center),
            is_driven: placed.spec.motor.is_some_and(|[_, force]| force > 0.0),
            thickness: joint
                .ends
                .into_iter()
                .filter_map(thickness)
                .fold(f32::MAX, f32::min),
        })
}

/// Visits the lower left corner, the size and the batch colour of the grid square around each ball.
pub fn visit_cells(world: &World, mut visit: impl FnMut([f32; 2], f32, usize)) {
    let grid = &world.solver.neighbours.grid;
    for (index, batch) in grid.batches.iter().enumerate() {
        let colour = COLOURS * batch.level + index % COLOURS;
        let scale = grid.levels[batch.level].cells_per_unit;
        let mut last = None;
        for row in batch.balls().filter(|_| scale > 0.0) {
            let cell = world
                .model
                .balls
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

/// The ends and the tension of each of [`World::links`], without the cost of the rest.
pub fn link_loads(world: &World) -> impl Iterator<Item = ([BallId; 2], f32)> {
    let id_of = |slot| world.model.balls.directory.details(slot).id;
    let links = world.model.links.with_sides();
    links.map(move |record| (record.ends.map(id_of), record.tension))
}
