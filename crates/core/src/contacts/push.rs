//! The contact rule, and the loop that applies it to eight pairs at a time.

use fearless_simd::{f32x4, prelude::*};

use super::Pairs;
use crate::group::Material;
use crate::rows::Columns;
use crate::simd::{LANES, Mask, Wide, eight, lanes, load, max, min, only, splat, to_quads, transpose};

/// The share of an overlap that one substep's push would remove (α). A hexagonal pile is stable while α + 2β < 4/3.
pub(crate) const STIFFNESS: f32 = 0.9;
/// The share of the closing speed that a contact removes (β) is this over the number of contacts, and 1 for a lone pair.
const CROWD_DAMPING: f32 = 0.9;
/// The same two for sliding, relative to the above.
const SHEAR_STIFFNESS: f32 = 0.25;
const SHEAR_DAMPING: f32 = 0.6;
/// A ball with more contacts than a hexagonal pile gives each a smaller share of its stiffness.
const FULL_CROWD: f32 = 6.0;

/// Two balls at one point have no line between them, so each lane brings its own.
const TIE_BREAK_X: [f32; LANES] = [0.96, -0.6, 0.28, -0.96, 0.6, -0.28, 0.8, -0.8];
const TIE_BREAK_Y: [f32; LANES] = [0.28, 0.8, -0.96, -0.28, -0.8, 0.96, 0.6, -0.6];

/// What a contact needs to know of a ball, in one vector:
/// x, y, vx, vy, reach, inverse mass for stiffness, inverse mass for damping, and a spare.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(crate) struct Record([f32; LANES]);

impl Record {
    pub const NOBODY: Self = Self([0.0, 0.0, 0.0, 0.0, -1e30, 1.0, 1.0, 0.0]);
}

/// What a ball's contacts add up to: the impulse's x and y, the number of contacts, and their overlap.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
pub(crate) struct Sum(pub [f32; 4]);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Rule {
    pub dt: f32,
    /// At most [`STIFFNESS`].
    pub stiffness: f32,
    /// For pairs that carry no material of their own.
    pub material: Material,
    pub any_friction: bool,
    pub any_bounce: bool,
    pub impact_threshold: Option<f32>,
}

/// Writes whole vectors of records, with positions measured from `origin` to keep their precision.
#[inline(always)]
pub(crate) fn pack<S: Simd>(simd: S, rows: &Columns<&[f32]>, origin: [f32; 2], records: &mut [Record]) {
    let (zero, one) = (splat(simd, 0.0), splat(simd, 1.0));
    for (records, at) in records.as_chunks_mut::<LANES>().0.iter_mut().zip((0..rows.len()).step_by(LANES)) {
        let (inverse_mass, crowd) = (load(simd, rows.inverse_mass, at), load(simd, rows.crowd, at));
        let packed = transpose([
            (load(simd, rows.anchor[0], at) - origin[0]) + load(simd, rows.offset[0], at),
            (load(simd, rows.anchor[1], at) - origin[1]) + load(simd, rows.offset[1], at),
            load(simd, rows.velocity[0], at),
            load(simd, rows.velocity[1], at),
            load(simd, rows.reach, at),
            inverse_mass * max(crowd * (1.0 / FULL_CROWD), one),
            inverse_mass * crowd.simd_gt(one).select(crowd * (1.0 / CROWD_DAMPING), one),
            zero,
        ]);
        eight!(lane => packed[lane].store_array(&mut records[lane].0));
    }
}

/// Eight contacts, seen from their first balls.
struct Contact<S: Simd> {
    normal: [Wide<S>; 2],
    gap: Wide<S>,
    /// The speeds at which the balls part, and slide past each other.
    parting: Wide<S>,
    sliding: Wide<S>,
    /// The impulse that changes those speeds by one unit, shared out over each ball's contacts.
    spring_mass: Wide<S>,
    damper_mass: Wide<S>,
    movable: Mask<S>,
}

impl<S: Simd> Contact<S> {
    #[inline(always)]
    fn new([dx, dy, dvx, dvy, reach, spring_weight, damper_weight, _]: [Wide<S>; LANES]) -> Self {
        let (simd, one) = (dx.simd, splat(dx.simd, 1.0));
        let distance = (dx * dx + dy * dy).sqrt();
        let (apart, scale) = (distance.simd_gt(0.0), one / distance);
        let x = apart.select(dx * scale, Wide::load_array(simd, TIE_BREAK_X));
        let y = apart.select(dy * scale, Wide::load_array(simd, TIE_BREAK_Y));
        let movable = spring_weight.simd_gt(0.0);
        Self {
            normal: [x, y],
            gap: distance - reach,
            parting: dvx * x + dvy * y,
            sliding: dvy * x - dvx * y,
            spring_mass: only(movable, one / spring_weight),
            damper_mass: only(movable, one / damper_weight),
            movable,
        }
    }

    /// Whether the balls overlap now, or will within `time`.
    #[inline(always)]
    fn meets_within(&self, time: f32) -> Mask<S> {
        min(self.gap, self.gap + self.parting * time).simd_lt(0.0) & self.movable
    }

    /// A spring on the overlap and a damper on the closing speed. It never pulls.
    #[inline(always)]
    fn push(&self, rule: &Rule) -> Wide<S> {
        let push = self.gap * self.spring_mass * (-rule.stiffness / rule.dt) - self.parting * self.damper_mass;
        only(self.meets_within(rule.dt) & push.simd_gt(0.0), push)
    }

    /// Whether the balls meet in this substep, and were not already pressed together.
    #[inline(always)]
    fn strikes(&self, rule: &Rule) -> Mask<S> {
        let closing = self.parting * rule.dt;
        (self.gap + closing).simd_lt(0.0) & self.gap.simd_gt(closing * 0.5) & self.movable
    }

    /// Coulomb friction as a spring that gives way at `limit`. Returns the impulse and the new shear.
    #[inline(always)]
    fn grip(&self, rule: &Rule, shear: Wide<S>, limit: Wide<S>) -> (Wide<S>, Wide<S>) {
        let stiffness = self.spring_mass * (SHEAR_STIFFNESS * rule.stiffness / rule.dt);
        let wanted = -(shear * stiffness) - self.sliding * self.damper_mass * SHEAR_DAMPING;
        let furthest = only(self.movable, limit / stiffness);
        (max(min(wanted, limit), -limit), max(min(shear + self.sliding * rule.dt, furthest), -furthest))
    }
}

/// Adds every pair's impulse to `sums`, and notes the hard strikes as (pair, closing speed).
#[inline(always)]
pub(crate) fn gather<S: Simd>(
    simd: S,
    rule: &Rule,
    pairs: &mut Pairs,
    records: &[Record],
    sums: &mut [Sum],
    strikes: &mut Vec<(usize, f32)>,
) {
    match (rule.any_friction, rule.any_bounce || rule.impact_threshold.is_some()) {
        (false, false) => gather_with::<S, false, false>(simd, *rule, pairs, records, sums, strikes),
        (false, true) => gather_with::<S, false, true>(simd, *rule, pairs, records, sums, strikes),
        (true, false) => gather_with::<S, true, false>(simd, *rule, pairs, records, sums, strikes),
        (true, true) => gather_with::<S, true, true>(simd, *rule, pairs, records, sums, strikes),
    }
}

#[inline(always)]
fn gather_with<S: Simd, const FRICTION: bool, const STRIKES: bool>(
    simd: S,
    rule: Rule,
    pairs: &mut Pairs,
    records: &[Record],
    sums: &mut [Sum],
    strikes: &mut Vec<(usize, f32)>,
) {
    // One addition gives the differences of the first four fields and the totals of the rest.
    let signs = Wide::load_array(simd, [-1.0, -1.0, -1.0, -1.0, 1.0, 1.0, 1.0, 1.0]);
    let reaction = f32x4::load_array(simd, [-1.0, -1.0, 1.0, 1.0]);
    let (count, sums) = (pairs.vector_count(), &mut sums[..records.len()]);
    let (first, second) = (&pairs.first.as_chunks::<LANES>().0[..count], &pairs.second.as_chunks::<LANES>().0[..count]);
    for (vector, (first, second)) in first.iter().zip(second).enumerate() {
        let contact = Contact::new(transpose(eight!(lane => {
            Wide::load_array_ref(simd, &records[first[lane] as usize].0)
                + Wide::load_array_ref(simd, &records[second[lane] as usize].0) * signs
        })));
        let mut push = contact.push(&rule);
        // Counting a substep ahead lets a ball that is about to hit two others share itself between them.
        let mut counted = contact.meets_within(2.0 * rule.dt);
        if STRIKES {
            let restitution = per_pair(simd, &pairs.restitution, vector, rule.material.restitution);
            let struck = contact.strikes(&rule);
            let bounces = struck & restitution.simd_gt(0.0);
            push = bounces.select(-contact.parting * (restitution + 1.0) * contact.damper_mass, push);
            counted &= !bounces;
            if let Some(threshold) = rule.impact_threshold {
                let hard = lanes((struck & contact.parting.simd_le(-threshold)).to_bitmask());
                strikes.extend(hard.map(|lane| (vector * LANES + lane, -contact.parting[lane])));
            }
        }
        let [x, y] = contact.normal;
        let mut impulse = [push * x, push * y];
        if FRICTION {
            let limit = push * per_pair(simd, &pairs.friction, vector, rule.material.friction);
            let (grip, shear) = contact.grip(&rule, Wide::load_array_ref(simd, &pairs.shear[vector]), limit);
            shear.store_array(&mut pairs.shear[vector]);
            impulse = [impulse[0] - grip * y, impulse[1] + grip * x];
        }
        let overlap = only(contact.movable & contact.gap.simd_lt(0.0), -contact.gap);
        let shares = to_quads([impulse[0], impulse[1], only(counted, splat(simd, 1.0)), overlap]);
        eight!(lane => {
            add(&mut sums[first[lane] as usize], shares[lane]);
            add(&mut sums[second[lane] as usize], shares[lane] * reaction);
        });
    }
}

#[inline(always)]
fn per_pair<S: Simd>(simd: S, values: &[[f32; LANES]], vector: usize, shared: f32) -> Wide<S> {
    match values.get(vector) {
        Some(values) => Wide::load_array_ref(simd, values),
        None => splat(simd, shared),
    }
}

#[inline(always)]
pub(crate) fn add<S: Simd>(sum: &mut Sum, share: f32x4<S>) {
    (f32x4::load_array_ref(share.simd, &sum.0) + share).store_array(&mut sum.0);
}
