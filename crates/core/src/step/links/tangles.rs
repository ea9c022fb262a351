//! Two rings that cross would be hooked for ever. They pass through each other instead, and are eased apart.
//! A ring that crosses itself passes through itself, and its pressure undoes the loop.

use crate::base::order::Order;
use crate::base::tree::around;
use crate::model::walls::segment::segments_meet;
use glam::{DVec2, Vec2};

use super::nodes::Nodes;
use super::rings::Rings;
use crate::base::tree::{Bounds, NO_BOUNDS, Tree, meet, union};
use crate::model::Model;
use crate::model::links::Ring;
use crate::model::walls::segment::Segment;
use crate::physics::link::{add_velocity, velocity_of};
use crate::physics::recovery::RECOVERY_FRAMES;

/// Rings are looked at every so many frames, and when one is born.
const INTERVAL: u64 = 8;

#[derive(Clone, Debug, Default)]
struct RingOutline {
    corners: Vec<DVec2>,
    bounds: Bounds,
}

impl RingOutline {
    fn trace(&mut self, model: &Model, ring: &Ring) {
        self.corners.clear();
        self.corners.extend(
            ring.slots
                .iter()
                .map(|&slot| model.balls.position_of_slot(slot)),
        );
        self.bounds = self
            .corners
            .iter()
            .map(|&corner| [corner; 2])
            .fold(NO_BOUNDS, union);
    }

    fn side(&self, index: usize) -> [DVec2; 2] {
        [index, (index + 1) % self.corners.len()].map(|corner| self.corners[corner])
    }

    /// `sides` is working memory.
    fn crosses_itself(&self, sides: &mut Tree) -> bool {
        let count = self.corners.len();
        sides.refill((0..count).map(|side| (around(self.side(side), 0.0), side)));
        let mut crosses = false;
        for &(bounds, a) in &sides.items {
            sides.visit(bounds, |_, &(_, b)| {
                let are_apart = a + 1 < b && b + 1 < a + count;
                crosses |= are_apart && segments_meet(self.side(a), self.side(b));
            });
        }
        crosses
    }

    fn encloses(&self, point: DVec2) -> bool {
        let sides = self.corners.iter().zip(self.corners.iter().cycle().skip(1));
        let crossed = sides.filter(|&(&a, &b)| Segment::line([a, b]).crosses_ray(point, 0));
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

/// Looks for rings that cross. It keeps only working memory.
#[derive(Clone, Debug, Default)]
pub(in crate::step) struct TangleFinder {
    outlines: Vec<RingOutline>,
    tree: Tree,
}

impl TangleFinder {
    /// Brings the model's list of crossed rings up to date.
    pub fn update(&mut self, model: &mut Model) {
        let rings = &model.links.rings;
        let is_newborn = |ring: &Ring| model.balls.columns.is_newborn(first_row(model, ring));
        if model.clock.frame.is_multiple_of(INTERVAL) || rings.iter().any(is_newborn) {
            model.set_tangles(self.find(model));
        }
    }

    fn find(&mut self, model: &Model) -> Vec<[usize; 2]> {
        let Self { outlines, tree } = self;
        let rings = &model.links.rings;
        let mut tangles = Vec::new();
        outlines.resize_with(rings.len(), RingOutline::default);
        for (index, (outline, ring)) in outlines.iter_mut().zip(rings).enumerate() {
            outline.trace(model, ring);
            if collide(model, [ring; 2]) && outline.crosses_itself(tree) {
                tangles.push([index; 2]);
            }
        }

        let cross = |a: &RingOutline, b: &RingOutline| a.is_partly_in(b) || b.is_partly_in(a);
        let would_hook = |a: &Ring, b: &Ring| {
            collide(model, [a, b]) && !a.slots.iter().any(|slot| b.slots.contains(slot))
        };
        tree.refill(outlines.iter().map(|outline| outline.bounds).zip(0..));
        for (a, outline) in outlines.iter().enumerate() {
            tree.visit(outline.bounds, |_, &(_, b)| {
                if a < b && cross(outline, &outlines[b]) && would_hook(&rings[a], &rings[b]) {
                    tangles.push([a, b]);
                }
            });
        }
        tangles.order();
        tangles
    }
}

fn first_row(model: &Model, ring: &Ring) -> usize {
    model.balls.directory.row(ring.slots[0])
}

fn collide(model: &Model, rings: [&Ring; 2]) -> bool {
    let [a, b] = rings.map(|ring| first_row(model, ring));
    let columns = &model.balls.columns;
    columns.collides(a) && columns.collides(b) && model.groups.touch(model.group(a), model.group(b))
}

/// A ring as one body.
struct WholeRing {
    center: DVec2,
    velocity: Vec2,
    inverse_mass: f32,
}

impl WholeRing {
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
                    .map(|&node| 1.0 / nodes.columns.inverse_mass[node])
                    .sum::<f32>(),
        }
    }
}

/// Keeps each pair of crossed rings parting.
pub(super) fn push_apart(model: &Model, rings: &Rings, nodes: &mut Nodes) {
    for &pair in model.links.tangles.iter().filter(|[a, b]| a != b) {
        let [a, b] = pair.map(|ring| WholeRing::new(rings.nodes(ring), nodes));
        let [first_area, second_area] = pair.map(|ring| model.links.rings[ring].area.abs());
        let radius = (first_area.min(second_area) / std::f32::consts::PI).sqrt();
        let direction = (b.center - a.center).normalize_or(DVec2::X).as_vec2();
        let missing = radius * model.settings.frame_rate / (2.0 * RECOVERY_FRAMES)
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
