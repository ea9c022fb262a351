//! Two rings that cross would be hooked for ever. They pass through each other instead, and are eased apart.

use glam::{DVec2, Vec2};

use super::nodes::Nodes;
use super::rings::Rings;
use crate::base::tree::{Bounds, NO_BOUNDS, Tree, meet, union};
use crate::model::Model;
use crate::model::links::Ring;
use crate::model::walls::segment::Segment;
use crate::physics::link::{add_velocity, velocity_of};

/// Rings are looked at every so many frames, and when one is born.
const INTERVAL: u64 = 8;
/// They part by the smaller one's radius in this many frames.
const PARTING_FRAMES: f32 = 120.0;

struct Outline {
    corners: Vec<DVec2>,
    bounds: Bounds,
}

impl Outline {
    fn new(model: &Model, ring: &Ring) -> Self {
        let corners: Vec<DVec2> = ring
            .slots
            .iter()
            .map(|&slot| model.balls.position_of_slot(slot))
            .collect();
        let bounds = corners
            .iter()
            .map(|&corner| [corner; 2])
            .fold(NO_BOUNDS, union);
        Self { corners, bounds }
    }

    fn encloses(&self, point: DVec2) -> bool {
        let sides = self.corners.iter().zip(self.corners.iter().cycle().skip(1));
        let crossed = sides.filter(|&(&a, &b)| {
            Segment {
                ends: [a, b],
                radius: 0.0,
                obstacle: 0,
                index: 0,
            }
            .crosses_ray(point, 0)
        });
        meet(self.bounds, [point; 2]) && crossed.count() % 2 == 1
    }

    fn is_partly_in(&self, other: &Self) -> bool {
        let inside = self
            .corners
            .iter()
            .filter(|&&corner| other.encloses(corner))
            .count();
        inside > 0 && inside < self.corners.len()
    }
}

/// Brings the model's list of crossed rings up to date.
pub(in crate::step) fn untangle(model: &mut Model) {
    let Model {
        balls,
        links,
        groups,
        ..
    } = &*model;
    let first_row = |ring: &Ring| balls.directory.row(ring.slots[0]);
    let any_newborn = || {
        links
            .rings
            .iter()
            .any(|ring| balls.columns.is_newborn(first_row(ring)))
    };
    if links.rings.len() < 2 || !(model.clock.frame.is_multiple_of(INTERVAL) || any_newborn()) {
        return;
    }
    let outlines: Vec<Outline> = links
        .rings
        .iter()
        .map(|ring| Outline::new(model, ring))
        .collect();
    let tree = Tree::new(outlines.iter().map(|outline| outline.bounds).zip(0..));
    let cross = |a: usize, b: usize| {
        outlines[a].is_partly_in(&outlines[b]) || outlines[b].is_partly_in(&outlines[a])
    };
    let would_hook = |a: &Ring, b: &Ring| {
        let rows = [a, b].map(first_row);
        let collide = rows.iter().all(|&row| balls.columns.collides(row))
            && groups.touch(model.group(rows[0]), model.group(rows[1]));
        collide && !a.slots.iter().any(|slot| b.slots.contains(slot))
    };
    let mut tangles = Vec::new();
    for (a, outline) in outlines.iter().enumerate() {
        tree.visit(outline.bounds, |_, &(_, b)| {
            if a < b && cross(a, b) && would_hook(&links.rings[a], &links.rings[b]) {
                tangles.push([a, b]);
            }
        });
    }
    tangles.sort_unstable();
    model.set_tangles(tangles);
}

/// A ring as one body.
struct Body {
    center: DVec2,
    velocity: Vec2,
    inverse_mass: f32,
}

impl Body {
    fn new(members: &[usize], nodes: &Nodes) -> Self {
        let count = members.len() as f32;
        Self {
            center: members
                .iter()
                .map(|&node| nodes.position(node))
                .sum::<DVec2>()
                / f64::from(count),
            velocity: members
                .iter()
                .map(|&node| velocity_of(&nodes.motion[node]))
                .sum::<Vec2>()
                / count,
            inverse_mass: 1.0
                / members
                    .iter()
                    .map(|&node| 1.0 / nodes.states[node].inverse_mass)
                    .sum::<f32>(),
        }
    }
}

/// Keeps each pair of crossed rings parting.
pub(super) fn push_apart(model: &Model, rings: &Rings, nodes: &mut Nodes) {
    for &pair in &model.links.tangles {
        let [a, b] = pair.map(|ring| Body::new(rings.nodes(ring), nodes));
        let [first_area, second_area] = pair.map(|ring| model.links.rings[ring].area.abs());
        let radius = (first_area.min(second_area) / std::f32::consts::PI).sqrt();
        let direction = (b.center - a.center).normalize_or(DVec2::X).as_vec2();
        let missing = radius * model.settings.frame_rate / PARTING_FRAMES
            - (b.velocity - a.velocity).dot(direction);
        let weight = a.inverse_mass + b.inverse_mass;
        if missing <= 0.0 || weight == 0.0 {
            continue;
        }
        for (ring, share) in pair
            .into_iter()
            .zip([-a.inverse_mass / weight, b.inverse_mass / weight])
        {
            for &node in rings.nodes(ring) {
                add_velocity(&mut nodes.motion[node], direction * (missing * share));
            }
        }
    }
}
