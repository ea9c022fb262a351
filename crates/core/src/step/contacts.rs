//! Runs the contact rule over a batch's neighbour list, and sums the results for each ball.

use fearless_simd::{dispatch, f32x4, prelude::*};
use glam::Vec2;

use super::quads::{QuadTable, read_block};
use super::turning;
use crate::base::gather::{Gather, Quad, Record};
use crate::base::parallel::Workers;
use crate::base::records::{eight, from_quads, to_quads};
use crate::base::wide::{LANES, Wide, WideInt, add_to, lanes, load, max, min, only, splat};
use crate::model::balls::{Columns, NO_CONTACTS};
use crate::model::groups::Material;
use crate::neighbours::list::{Entry, NeighbourList};
use crate::physics::contact::{self, Contact, Partners, Sharing};
use crate::physics::spin::Surfaces;
use crate::physics::{friction, strike};

/// Weights are multiplied by this, so that no product overflows for any mass within the limits.
pub(super) const WEIGHT_SCALE: f32 = 1.0 / (1 << 24) as f32;

/// What all contacts share in one substep.
#[derive(Clone, Copy, Debug)]
pub(super) struct ContactSettings {
    pub dt: f32,
    /// How many times softer contacts are than the substep allows.
    pub softness: f32,
    /// For pairs that carry no material of their own.
    pub material: Material,
    pub any_friction: bool,
    /// Whether friction turns some ball.
    pub any_spin: bool,
    pub any_bounce: bool,
    /// No slower pair strikes.
    pub slowest_strike: f32,
    pub impact_threshold: Option<f32>,
}

/// What the contacts of a block add up to, in the world's units.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(32))]
pub(super) struct Sums {
    /// The impulse times the substep.
    pub push: [[f32; LANES]; 2],
    pub contact_count: [f32; LANES],
    pub overlap: [f32; LANES],
}

impl Sums {
    pub fn lane(&self, lane: usize) -> [f32; 4] {
        [
            self.push[0][lane],
            self.push[1][lane],
            self.contact_count[lane],
            self.overlap[lane],
        ]
    }

    pub fn add_lane(&mut self, lane: usize, [x, y, contact_count, overlap]: [f32; 4]) {
        self.push[0][lane] += x;
        self.push[1][lane] += y;
        self.contact_count[lane] += contact_count;
        self.overlap[lane] += overlap;
    }

    #[inline(always)]
    pub fn add<S: Simd>(&mut self, simd: S, other: &Self) {
        add_to(&mut self.push[0], load(simd, &other.push[0]));
        add_to(&mut self.push[1], load(simd, &other.push[1]));
        add_to(&mut self.contact_count, load(simd, &other.contact_count));
        add_to(&mut self.overlap, load(simd, &other.overlap));
    }
}

/// A block's own side of its contacts: the numbers of its [`Record`]s, as vectors.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Block([[[f32; LANES]; 4]; 2]);

/// The order of a record's numbers.
#[inline(always)]
fn to_fields<S: Simd>(balls: Partners<S>) -> [[Wide<S>; 4]; 2] {
    let Partners {
        position: [x, y],
        velocity: [vx, vy],
        radius,
        spring_weight,
        damper_weight,
        inverse_mass,
    } = balls;
    [
        [x.bitcast(), y.bitcast(), vx, vy],
        [radius, spring_weight, damper_weight, inverse_mass],
    ]
}

#[inline(always)]
fn from_fields<S: Simd>(fields: [[Wide<S>; 4]; 2]) -> Partners<S> {
    let [
        [x, y, vx, vy],
        [radius, spring_weight, damper_weight, inverse_mass],
    ] = fields;
    Partners {
        position: [x.bitcast(), y.bitcast()],
        velocity: [vx, vy],
        radius,
        spring_weight,
        damper_weight,
        inverse_mass,
    }
}

impl Block {
    #[inline(always)]
    fn read<S: Simd>(&self, simd: S) -> Partners<S> {
        let [[a, b, c, d], [e, f, g, h]] = &self.0;
        from_fields([
            [load(simd, a), load(simd, b), load(simd, c), load(simd, d)],
            [load(simd, e), load(simd, f), load(simd, g), load(simd, h)],
        ])
    }
}

#[inline(always)]
fn neighbours<S: Simd>(simd: S, pass: Gather<'_>) -> Partners<S> {
    from_fields([pass.read(simd, 0), pass.read(simd, 1)])
}

/// A thread's copy of a batch and its halo, by local number.
#[derive(Default)]
pub(super) struct ContactTable {
    records: Vec<[Record; LANES]>,
    blocks: Vec<Block>,
    pub sums: Vec<Sums>,
    scattered: Vec<[Quad; LANES]>,
    /// Its sums are the impulses along the balls' surfaces, times the substep. It has none unless friction turns some ball.
    pub turns: QuadTable,
    /// The pairs that are left to strike.
    pub strikes: Vec<Entry>,
    /// The others that meet hard enough to report, with their closing speeds.
    pub impacts: Vec<(Entry, f32)>,
}

impl ContactTable {
    /// Makes room for this many balls, and zeroes their sums.
    #[inline(always)]
    pub fn prepare(&mut self, settings: &ContactSettings, balls: usize) {
        if settings.any_spin {
            self.turns.prepare(balls, turning::NOBODY);
        } else {
            self.turns.sums.clear();
        }
        let blocks = balls / LANES;
        if self.blocks.len() < blocks {
            self.records.resize(blocks, Default::default());
            self.blocks.resize(blocks, Block::default());
            // It is out of everything's reach, at a place where no ball is likely to be, and has a weight to divide by.
            let nowhere = f32::from_bits(0x1234_5679);
            self.records[0] = [[
                Quad([nowhere, nowhere, 0.0, 0.0]),
                Quad([NO_CONTACTS, 1.0, 1.0, 0.0]),
            ]; LANES];
            self.scattered.resize(blocks, Default::default());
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
        list: &NeighbourList,
        rows: &Columns<&[f32]>,
        local: usize,
    ) {
        let scale = list.scale();
        if settings.any_spin {
            turning::pack(simd, &mut self.turns, settings, scale, rows, local);
        }
        let rows = rows.blocks();
        let sharing = Sharing::of(settings.any_friction);
        let anchors = &list.anchors[local / LANES..][..rows.radius.len()];
        let count = rows.radius.len();
        let records = &mut self.records[local / LANES..][..count];
        let blocks = &mut self.blocks[local / LANES..][..count];
        for at in 0..count {
            let inverse_mass = load(simd, &rows.inverse_mass[at]) * WEIGHT_SCALE;
            let contact_count = load(simd, &rows.contact_count[at]);
            let [spring_weight, damper_weight] =
                contact::weights(inverse_mass, contact_count, settings.softness, sharing);
            let x = WideInt::load_array_ref(simd, &anchors[at][0])
                + (load(simd, &rows.offset[0][at]) * scale).to_int::<WideInt<S>>();
            let y = WideInt::load_array_ref(simd, &anchors[at][1])
                + (load(simd, &rows.offset[1][at]) * scale).to_int::<WideInt<S>>();
            let vx = load(simd, &rows.velocity[0][at]) * (settings.dt * scale);
            let vy = load(simd, &rows.velocity[1][at]) * (settings.dt * scale);
            let radius = load(simd, &rows.contact_radius[at]) * scale;
            let balls = Partners {
                position: [x, y],
                velocity: [vx, vy],
                radius,
                spring_weight,
                damper_weight,
                inverse_mass,
            };

            for (half, fields) in to_fields(balls).into_iter().enumerate() {
                for (field, place) in fields.into_iter().zip(&mut blocks[at].0[half]) {
                    field.store_array(place);
                }
                let quads = to_quads(fields);
                eight!(lane => quads[lane].store_array(&mut records[at][lane][half].0));
            }
        }
    }

    /// Adds each ball's contacts to its sums.
    pub fn collide(
        &mut self,
        workers: Workers,
        settings: &ContactSettings,
        list: &mut NeighbourList,
    ) {
        dispatch!(workers.instructions.0, simd => {
            self.collide_with(simd, settings, list)
        });
    }

    #[inline(always)]
    fn collide_with<S: Simd>(
        &mut self,
        simd: S,
        settings: &ContactSettings,
        list: &mut NeighbourList,
    ) {
        // Each combination gets a loop of its own, so that a world pays only for what it uses.
        let [heaviest, lightest] = list.inverse_masses;
        let watches = settings.any_bounce
            || settings.impact_threshold.is_some()
            || lightest > heaviest * strike::MASS_CONTRAST;
        let closest = match (settings.any_friction, watches) {
            _ if settings.any_spin => self.run::<S, true, true, true>(simd, *settings, list),
            (false, false) => self.run::<S, false, false, false>(simd, *settings, list),
            (false, true) => self.run::<S, false, true, false>(simd, *settings, list),
            (true, false) => self.run::<S, true, false, false>(simd, *settings, list),
            (true, true) => self.run::<S, true, true, false>(simd, *settings, list),
        };
        let unit = 1.0 / list.scale();
        self.turns.total(simd, [WEIGHT_SCALE, unit]);
        for (sums, scattered) in self.sums.iter_mut().zip(&mut self.scattered) {
            let [x, y, count, overlap] =
                from_quads(eight!(lane => f32x4::load_array_ref(simd, &scattered[lane].0)));
            *scattered = Default::default();
            ((x - load(simd, &sums.push[0])) * WEIGHT_SCALE * unit).store_array(&mut sums.push[0]);
            ((y - load(simd, &sums.push[1])) * WEIGHT_SCALE * unit).store_array(&mut sums.push[1]);
            add_to(&mut sums.contact_count, count);
            ((overlap + load(simd, &sums.overlap)) * unit).store_array(&mut sums.overlap);
        }
        if closest.simd_le(0.0).any_true() {
            self.part_coincident_balls(list);
        }
    }

    /// Returns the least squared distances that it met.
    #[inline(always)]
    fn run<S: Simd, const FRICTION: bool, const STRIKES: bool, const SPIN: bool>(
        &mut self,
        simd: S,
        settings: ContactSettings,
        list: &mut NeighbourList,
    ) -> Wide<S> {
        let zero = splat(simd, 0.0);
        let per_speed = list.scale() * settings.dt;
        let slowest_strike = settings.slowest_strike * per_speed;
        let passes = list.passes.over(
            self.records.as_flattened(),
            self.scattered.as_flattened_mut(),
        );
        let mut turns = SPIN.then(|| self.turns.over(&list.passes));
        let sums = &mut self.sums[..];
        let blocks = &self.blocks[..sums.len()];
        let mut closest = splat(simd, f32::MAX);
        for (pass, (gather, &block)) in passes.zip(&list.blocks).enumerate() {
            let block = block as usize;
            let own = blocks[block].read(simd);
            let other = neighbours(simd, gather);
            let contact = Contact::new(&own, &other);
            closest = min(closest, contact.distance_squared);
            let mut push = contact.push();
            let mut presence = contact.presence();
            if STRIKES {
                let entry = |lane: usize| Entry {
                    own: block * LANES + lane,
                    other: list.passes.indices(pass)[lane] as usize,
                };
                let mut strikes = contact.is_brief(slowest_strike);
                if strikes.any_true() {
                    let restitution =
                        per_pair(simd, &list.restitution, pass, settings.material.restitution);
                    strikes &= restitution.simd_gt(0.0)
                        | strike::contrast(own.inverse_mass, other.inverse_mass);
                    push = only(!strikes, push);
                    presence = only(!strikes, presence);
                    self.strikes.extend(
                        lanes((strikes & contact.parting.simd_lt(0.0)).to_bitmask()).map(entry),
                    );
                }
                if let Some(threshold) = settings.impact_threshold {
                    let speed = contact.parting / (contact.distance * -per_speed);
                    let hard = contact.meets() & !strikes & speed.simd_ge(threshold);
                    self.impacts
                        .extend(lanes(hard.to_bitmask()).map(|lane| (entry(lane), speed[lane])));
                }
            }
            let [dx, dy] = contact.line;
            let mut away = [push * dx, push * dy];
            if FRICTION {
                let coefficient = per_pair(simd, &list.friction, pass, settings.material.friction);
                let mut shear = load(simd, &list.shear[pass]);
                let grip;
                if let Some(turns) = turns.as_mut().filter(|_| SPIN) {
                    let neighbours = turns
                        .neighbours
                        .next()
                        .expect("both tables have the same passes");
                    let own = turning::from_fields(read_block(simd, &turns.blocks[block]));
                    let other = turning::from_fields(neighbours.read(simd));
                    let surfaces = Surfaces::new(&contact, [own, other], settings.softness);
                    let mut turn;
                    (grip, turn) = surfaces.grip(&contact, &mut shear, push * coefficient);
                    if let Some(place) = list.roll.get_mut(pass) {
                        let share = per_pair(
                            simd,
                            &list.rolling_friction,
                            pass,
                            settings.material.rolling_friction,
                        );
                        let mut roll = load(simd, place);
                        let more = surfaces.resist_rolling(&mut roll, push * share);
                        roll.store_array(place);
                        turn = [turn[0] + more[0], turn[1] + more[1]];
                    }
                    add_to(&mut turns.sums[block], turn[0]);
                    neighbours.add(turn[1]);
                } else {
                    (grip, shear) = friction::grip(&contact, shear, push, coefficient);
                }
                shear.store_array(&mut list.shear[pass]);
                away = contact.away(push, grip);
            }
            let depth = max(contact.depth, zero);
            gather.add([away[0], away[1], presence, depth]);
            let sums = &mut sums[block];
            add_to(&mut sums.push[0], away[0]);
            add_to(&mut sums.push[1], away[1]);
            add_to(&mut sums.contact_count, presence);
            add_to(&mut sums.overlap, depth);
        }
        closest
    }

    /// Two balls at one point have no line between them, so they are pushed along one made from their numbers.
    #[cold]
    fn part_coincident_balls(&mut self, list: &NeighbourList) {
        let records = self.records.as_flattened();
        let unit = 1.0 / list.scale();
        list.entries().for_each(|Entry { own, other, .. }| {
            let [[x, y, ..], [radius, weight, ..]] = records[own].map(|quad| quad.0);
            let [[other_x, other_y, ..], [other_radius, other_weight, ..]] =
                records[other].map(|quad| quad.0);
            if [x, y].map(f32::to_bits) != [other_x, other_y].map(f32::to_bits) {
                return;
            }
            let scrambled = ((own + other) as u32)
                .wrapping_mul(0x9e37_79b9)
                .to_be_bytes();
            let line = (Vec2::new(scrambled[0].into(), scrambled[1].into()) - 127.5).normalize();
            let push =
                (radius + other_radius).max(0.0) * unit * (WEIGHT_SCALE / (weight + other_weight));
            for (ball, push) in [(own, line * push), (other, line * -push)] {
                let sums = &mut self.sums[ball / LANES];
                sums.push[0][ball % LANES] += push.x;
                sums.push[1][ball % LANES] += push.y;
            }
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
