//! Runs the contact rule over a batch's neighbour list, and sums the results for each ball.

use fearless_simd::prelude::*;
use glam::Vec2;

use super::prefetch::Prefetch;
use crate::base::gather::{Gather, Record};
use crate::base::records::{eight, to_quads};
use crate::base::wide::{LANES, Wide, WideInt, lanes, load, max, min, only, splat};
use crate::model::balls::{Columns, NO_CONTACTS};
use crate::model::groups::Material;
use crate::neighbours::list::{Entry, NOBODY, NeighbourList};
use crate::physics::contact::{self, Contact, Partners};
use crate::physics::friction;

/// Weights are multiplied by this, so that no product overflows for any mass within the limits.
const WEIGHT_SCALE: f32 = 1.0 / (1 << 24) as f32;

/// What all contacts share in one substep.
#[derive(Clone, Copy, Debug)]
pub(super) struct ContactSettings {
    pub dt: f32,
    /// How many times softer contacts are than the substep allows.
    pub softness: f32,
    /// For pairs that carry no material of their own.
    pub material: Material,
    pub any_friction: bool,
    pub any_bounce: bool,
    pub impact_threshold: Option<f32>,
    /// Whether to sum the overlaps.
    pub measure: bool,
}

impl ContactSettings {
    /// Whether it matters when balls strike: to bounce them, or to report it.
    pub fn has_strikes(&self) -> bool {
        self.any_bounce || self.impact_threshold.is_some()
    }
}

/// What the contacts of a block add up to, in the world's units.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(super) struct Sums {
    /// The impulse times the substep.
    pub push: [[f32; LANES]; 2],
    pub contact_count: [f32; LANES],
    pub overlap: [f32; LANES],
}

impl Sums {
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, simd: S, other: &Self) {
        add(&mut self.push[0], load(simd, &other.push[0]));
        add(&mut self.push[1], load(simd, &other.push[1]));
        add(&mut self.contact_count, load(simd, &other.contact_count));
        add(&mut self.overlap, load(simd, &other.overlap));
    }
}

#[inline(always)]
fn add<S: Simd>(sums: &mut [f32; LANES], more: Wide<S>) {
    (load(more.simd, sums) + more).store_array(sums);
}

/// A block's own side of its contacts: the numbers of its [`Record`]s, as vectors.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Block([[[f32; LANES]; 4]; 2]);

/// The order of a record's numbers. The last is the ball's fringe, which its neighbours have no use for.
#[inline(always)]
fn to_fields<S: Simd>(balls: Partners<S>, fringe: Wide<S>) -> [[Wide<S>; 4]; 2] {
    let Partners {
        position: [x, y],
        velocity: [vx, vy],
        radius,
        spring_weight,
        damper_weight,
    } = balls;
    [
        [x.bitcast(), y.bitcast(), vx, vy],
        [radius, spring_weight, damper_weight, fringe],
    ]
}

#[inline(always)]
fn from_fields<S: Simd>(fields: [[Wide<S>; 4]; 2]) -> (Partners<S>, Wide<S>) {
    let [
        [x, y, vx, vy],
        [radius, spring_weight, damper_weight, fringe],
    ] = fields;
    (
        Partners {
            position: [x.bitcast(), y.bitcast()],
            velocity: [vx, vy],
            radius,
            spring_weight,
            damper_weight,
        },
        fringe,
    )
}

impl Block {
    #[inline(always)]
    fn read<S: Simd>(&self, simd: S) -> (Partners<S>, Wide<S>) {
        let [[a, b, c, d], [e, f, g, h]] = &self.0;
        from_fields([
            [load(simd, a), load(simd, b), load(simd, c), load(simd, d)],
            [load(simd, e), load(simd, f), load(simd, g), load(simd, h)],
        ])
    }
}

#[inline(always)]
fn neighbours<S: Simd>(simd: S, pass: Gather<'_>) -> Partners<S> {
    from_fields([pass.fields(simd, 0), pass.fields(simd, 1)]).0
}

/// A coordinate times `scale`, as a whole number that wraps around. Its precision is the same at any distance.
#[inline(always)]
fn wrapped<S: Simd>(anchor: Wide<S>, offset: Wide<S>, scale: f32) -> WideInt<S> {
    const HALF_TURN: f32 = (1u32 << 31) as f32;
    // A float this large is a whole number, so nothing is lost by stopping there.
    let most = splat(anchor.simd, 0.5 * HALF_TURN);
    let turns = max(min(anchor * (0.5 * scale / HALF_TURN), most), -most);
    let whole_turns: Wide<S> = turns.to_int::<WideInt<S>>().to_float();
    let anchor: WideInt<S> = ((turns - whole_turns) * HALF_TURN).to_int();
    let offset: WideInt<S> = max(min(offset * scale, most), -most).to_int();
    anchor + anchor + offset
}

/// A thread's copy of a batch and its halo, by local number.
#[derive(Default)]
pub(super) struct ContactTable {
    records: Vec<[Record; LANES]>,
    blocks: Vec<Block>,
    pub sums: Vec<Sums>,
    /// The hard strikes, with their closing speeds.
    pub strikes: Vec<(Entry, f32)>,
}

impl ContactTable {
    /// Makes room for this many balls, and zeroes their sums.
    #[inline(always)]
    pub fn prepare(&mut self, balls: usize) {
        let blocks = balls / LANES;
        if self.blocks.len() < blocks {
            self.records.resize(blocks, Default::default());
            self.blocks.resize(blocks, Block::default());
            // It is out of everything's reach, at a place where no ball is likely to be, and has a weight to divide by.
            let nowhere = f32::from_bits(0x1234_5679);
            self.records[0][NOBODY] =
                Record([[nowhere, nowhere, 0.0, 0.0], [NO_CONTACTS, 1.0, 1.0, 0.0]]);
        }
        self.sums.clear();
        self.sums.resize(blocks, Sums::default());
    }

    /// Copies balls in, from this local number on.
    #[inline(always)]
    pub fn pack<S: Simd>(
        &mut self,
        simd: S,
        settings: &ContactSettings,
        scale: f32,
        rows: &Columns<&[f32]>,
        local: usize,
    ) {
        let rows = rows.blocks();
        let count = rows.radius.len();
        let records = &mut self.records[local / LANES..][..count];
        let blocks = &mut self.blocks[local / LANES..][..count];
        for at in 0..count {
            let inverse_mass = load(simd, &rows.inverse_mass[at]) * WEIGHT_SCALE;
            let contact_count = load(simd, &rows.contact_count[at]);
            let [spring_weight, damper_weight] =
                contact::weights(inverse_mass, contact_count, settings.softness);
            let x = wrapped(
                load(simd, &rows.anchor[0][at]),
                load(simd, &rows.offset[0][at]),
                scale,
            );
            let y = wrapped(
                load(simd, &rows.anchor[1][at]),
                load(simd, &rows.offset[1][at]),
                scale,
            );
            let vx = load(simd, &rows.velocity[0][at]) * (settings.dt * scale);
            let vy = load(simd, &rows.velocity[1][at]) * (settings.dt * scale);
            let radius = load(simd, &rows.contact_radius[at]) * scale;
            let balls = Partners {
                position: [x, y],
                velocity: [vx, vy],
                radius,
                spring_weight,
                damper_weight,
            };
            let fringe = contact::fringe(load(simd, &rows.radius[at]) * scale);
            for (half, fields) in to_fields(balls, fringe).into_iter().enumerate() {
                for (field, place) in fields.into_iter().zip(&mut blocks[at].0[half]) {
                    field.store_array(place);
                }
                let quads = to_quads(fields);
                eight!(lane => quads[lane].store_array(&mut records[at][lane].0[half]));
            }
        }
    }

    /// Adds each ball's contacts to its sums.
    #[inline(always)]
    pub fn collide<S: Simd>(
        &mut self,
        simd: S,
        settings: &ContactSettings,
        list: &mut NeighbourList,
        next: &Prefetch,
    ) {
        // Each combination gets a loop of its own, so that a world pays only for what it uses.
        let closest = match (
            settings.any_friction,
            settings.has_strikes(),
            settings.measure,
        ) {
            (false, false, false) => {
                self.run::<S, false, false, false>(simd, *settings, list, next)
            }
            (false, false, true) => self.run::<S, false, false, true>(simd, *settings, list, next),
            (false, true, _) => self.run::<S, false, true, true>(simd, *settings, list, next),
            (true, false, _) => self.run::<S, true, false, true>(simd, *settings, list, next),
            (true, true, _) => self.run::<S, true, true, true>(simd, *settings, list, next),
        };
        if closest.simd_le(0.0).any_true() {
            self.part_coincident_balls(list);
        }
    }

    /// Returns the least squared distances that it met.
    #[inline(always)]
    fn run<S: Simd, const FRICTION: bool, const STRIKES: bool, const MEASURE: bool>(
        &mut self,
        simd: S,
        settings: ContactSettings,
        list: &mut NeighbourList,
        next: &Prefetch,
    ) -> Wide<S> {
        let zero = splat(simd, 0.0);
        let unit = 1.0 / list.scale();
        let mut passes = list.passes.over(self.records.as_flattened());
        let mut pass = 0;
        let mut closest = splat(simd, f32::MAX);
        for span in &list.spans {
            let block = span.block as usize;
            next.fetch(block, list.passes.as_ptr().wrapping_add(32 * pass));
            let (own, fringe) = self.blocks[block].read(simd);
            let [mut away_x, mut away_y, mut presence, mut overlap] = [zero; 4];
            for gather in passes.take(span.passes as usize) {
                let contact = Contact::new(&own, &neighbours(simd, gather));
                let mut push = contact.push();
                let mut present = contact.presence(contact.parting, fringe);
                if STRIKES {
                    let restitution =
                        per_pair(simd, &list.restitution, pass, settings.material.restitution);
                    let struck = contact.strikes();
                    let bouncy = restitution.simd_gt(0.0);
                    push = bouncy.select(
                        struck.select(
                            contact.bounce(restitution),
                            only(contact.depth.simd_gt(0.0), push),
                        ),
                        push,
                    );
                    // Counting a substep ahead lets a ball that is about to hit two others share its bounce between them.
                    present = only(
                        !(struck & bouncy),
                        contact.presence(contact.parting + only(bouncy, contact.parting), fringe),
                    );
                    if let Some(threshold) = settings.impact_threshold {
                        let speed = contact.parting / contact.distance_squared.sqrt()
                            * (-unit / settings.dt);
                        for lane in lanes((struck & speed.simd_ge(threshold)).to_bitmask()) {
                            let other = list.passes.indices(pass)[lane] as usize;
                            self.strikes.push((
                                Entry {
                                    own: block * LANES + lane,
                                    other,
                                    pass,
                                },
                                speed[lane],
                            ));
                        }
                    }
                }
                let [dx, dy] = contact.line;
                if FRICTION {
                    let coefficient =
                        per_pair(simd, &list.friction, pass, settings.material.friction);
                    let (grip, shear) =
                        friction::grip(&contact, load(simd, &list.shear[pass]), push, coefficient);
                    shear.store_array(&mut list.shear[pass]);
                    away_x += push * dx + grip * dy;
                    away_y += push * dy - grip * dx;
                } else {
                    away_x += push * dx;
                    away_y += push * dy;
                }
                if MEASURE {
                    overlap += max(contact.depth, zero);
                }
                presence += present;
                closest = min(closest, contact.distance_squared);
                pass += 1;
            }
            let sums = &mut self.sums[block];
            add(&mut sums.push[0], away_x * -WEIGHT_SCALE * unit);
            add(&mut sums.push[1], away_y * -WEIGHT_SCALE * unit);
            add(
                &mut sums.contact_count,
                presence / max(fringe, splat(simd, f32::MIN_POSITIVE)),
            );
            if MEASURE {
                add(&mut sums.overlap, overlap * unit);
            }
        }
        closest
    }

    /// Two balls at one point have no line between them, so they are pushed along one made from their numbers.
    #[cold]
    fn part_coincident_balls(&mut self, list: &NeighbourList) {
        let records = self.records.as_flattened();
        let unit = 1.0 / list.scale();
        list.entries().for_each(|Entry { own, other, .. }| {
            let [[x, y, ..], [radius, weight, ..]] = records[own].0;
            let [[other_x, other_y, ..], [other_radius, other_weight, ..]] = records[other].0;
            if [x, y].map(f32::to_bits) != [other_x, other_y].map(f32::to_bits) {
                return;
            }
            let scrambled = ((own + other) as u32)
                .wrapping_mul(0x9e37_79b9)
                .to_be_bytes();
            let line = (Vec2::new(scrambled[0].into(), scrambled[1].into()) - 127.5).normalize();
            let push =
                (radius + other_radius).max(0.0) * unit * (WEIGHT_SCALE / (weight + other_weight));
            let push = line * if own < other { push } else { -push };
            let sums = &mut self.sums[own / LANES];
            sums.push[0][own % LANES] += push.x;
            sums.push[1][own % LANES] += push.y;
        });
    }
}

#[inline(always)]
fn per_pair<S: Simd>(simd: S, values: &[[f32; LANES]], pass: usize, shared: f32) -> Wide<S> {
    match values.get(pass) {
        Some(values) => load(simd, values),
        None => splat(simd, shared),
    }
}
