//! Pairs of balls that touch, and how hard they press.

use fearless_simd::{dispatch, prelude::*};
use glam::Vec2;

use super::World;
use super::contacts::TOUCHING;
use crate::base::error::Result;
use crate::base::ids::BallId;
use crate::base::wide::{BLOCK, Wide, load, splat, store, vectors};
use crate::model::Model;
use crate::physics::contact::{BallContact, Pair, RelativeMotion, Traits, sharers};

/// Two balls that touch.
#[derive(Clone, Copy)]
pub(super) struct Touching {
    pub rows: [usize; 2],
    /// From the second to the first.
    pub apart: Vec2,
    pub depth: f32,
}

impl Touching {
    /// They touch if their gap is small beside `radius`.
    #[inline]
    pub fn find(model: &Model, rows @ [own, other]: [usize; 2], radius: f32) -> Option<Self> {
        let columns = &model.balls.columns;
        let core = |row: usize| columns.contact_radius[row] * columns.core(row);
        let apart = columns.between(other, own);
        let depth = core(own) + core(other) - apart.length();
        let is_near = depth > -(TOUCHING as f32 * radius);
        (is_near && !model.are_drops(rows)).then_some(Self { rows, apart, depth })
    }

    pub fn normal(&self) -> Vec2 {
        self.apart.normalize_or(Vec2::Y)
    }
}

impl World {
    /// Each pair of balls that touch, with the lower id first, and the force that [`World::contacts_of`] gives it.
    /// The pairs are in no particular order.
    ///
    /// # Errors
    /// As for [`World::overlap`].
    pub fn contact_pairs(&self) -> Result<impl Iterator<Item = ([BallId; 2], f32)> + use<>> {
        let mut pairs = Vec::new();
        self.with_lists(|model, neighbours| {
            let radius = &model.balls.columns.radius;
            let mut touching = Vec::new();
            let candidates = neighbours.pairs(model, self.one_thread());
            candidates.for_each(|rows @ [a, b]| {
                touching.extend(Touching::find(model, rows, radius[a].max(radius[b])));
            });
            pairs.reserve_exact(touching.len());
            self.visit_forces(model, &touching, |pair, force| {
                let [a, b] = pair.rows.map(|row| model.balls.details(row).id);
                pairs.push(([a.min(b), a.max(b)], force));
            });
        })?;
        Ok(pairs.into_iter())
    }

    /// Gives each pair the force of the contact rule's spring and damper.
    pub(super) fn visit_forces(
        &self,
        model: &Model,
        pairs: &[Touching],
        mut visit: impl FnMut(&Touching, f32),
    ) {
        let columns = &model.balls.columns;
        let control = &self.solver.control;
        let dt = control.dt(self.frame_rate());
        // `model` may be a copy, with rows of its own.
        let contact_count = |row: usize| {
            let row = self.model.balls.directory.row(model.balls.slots[row]);
            self.solver
                .notes
                .contact_count
                .get(row)
                .copied()
                .unwrap_or(0.0)
        };
        let mut block = Block::default();
        for pairs in pairs.chunks(BLOCK) {
            for (lane, pair) in pairs.iter().enumerate() {
                let [own, other] = pair.rows;
                let velocity = columns.velocity(own) - columns.velocity(other);
                block.parting[lane] = velocity.dot(pair.normal()) * dt;
                block.depth[lane] = pair.depth;
                for (side, row) in block.sides.iter_mut().zip(pair.rows) {
                    side.radius[lane] = columns.contact_radius[row];
                    side.inverse_mass[lane] = columns.inverse_mass[row];
                    side.contact_count[lane] = contact_count(row);
                    side.friction[lane] = columns.friction.get(row).copied().unwrap_or(0.0);
                }
            }
            let pushes = dispatch!(self.instructions.0, simd => {
                block.pushes(simd, control.stiffness())
            });
            for (pair, push) in pairs.iter().zip(pushes) {
                let is_newborn = pair.rows.iter().any(|&row| columns.is_newborn(row));
                visit(pair, if is_newborn { 0.0 } else { push / dt / dt });
            }
        }
    }
}

/// One ball of each pair in a [`Block`].
#[derive(Default)]
struct PairSide {
    radius: [f32; BLOCK],
    inverse_mass: [f32; BLOCK],
    contact_count: [f32; BLOCK],
    friction: [f32; BLOCK],
}

impl PairSide {
    #[inline(always)]
    fn traits<S: Simd>(&self, simd: S, at: usize, unit: Wide<S>) -> Traits<S> {
        Traits::new(
            load(simd, &self.radius, at) / unit,
            load(simd, &self.inverse_mass, at),
            sharers(simd, load(simd, &self.contact_count, at)).to_float(),
            load(simd, &self.friction, at).simd_gt(0.0),
        )
    }
}

/// Some pairs, with a lane for each.
#[derive(Default)]
struct Block {
    sides: [PairSide; 2],
    depth: [f32; BLOCK],
    /// How far they part in a substep.
    parting: [f32; BLOCK],
}

impl Block {
    /// The impulse of each contact times the substep.
    #[inline(always)]
    fn pushes<S: Simd>(&self, simd: S, stiffness: f32) -> [f32; BLOCK] {
        let [own, other] = &self.sides;
        let zero = splat(simd, 0.0);
        let mut pushes = [0.0; BLOCK];
        for at in vectors::<S>(BLOCK) {
            // In a unit in which they are 1 apart.
            let reach = load(simd, &own.radius, at) + load(simd, &other.radius, at);
            let unit = reach - load(simd, &self.depth, at);
            let pair = Pair::of(&own.traits(simd, at, unit), &other.traits(simd, at, unit));
            let line = [splat(simd, 1.0), zero];
            let velocity = [load(simd, &self.parting, at) / unit, zero];
            let push =
                BallContact::new(RelativeMotion::new(line, velocity), pair, stiffness).push();
            store(push * unit, &mut pushes, at);
        }
        pushes
    }
}
