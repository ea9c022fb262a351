//! The links as the solver packs them, and the Jacobi pass in which each finds its impulse.

use fearless_simd::{f32x4, prelude::*};

use crate::base::records::{eight, from_quads};
use crate::base::wide::{LANES, Wide, lanes, load, max, only};
use crate::model::balls::{Balls, NONE};
use crate::model::links::{LinkKind, Links, PlacedLink};
use crate::physics::link::{self, Motion, Pull, Response};

/// What every link reads in one substep.
#[derive(Clone, Copy)]
pub(in crate::step) struct LinkStep {
    pub dt: f32,
    /// Strings and rods act as they would in a substep this many times as short. At most 1.
    pub firmness: f32,
    /// Whether to keep tension and strain.
    pub measure: bool,
}

/// Wide links.
#[derive(Clone, Debug, Default)]
struct Block {
    rows: [[u32; LANES]; 2],
    length: [f32; LANES],
    /// The impulse that closes it by one unit of speed, shared out over the links at each end. Zero once torn.
    mass: [f32; LANES],
    /// Zero for a string, which cannot push.
    least_impulse: [f32; LANES],
}

/// What few links have, or few substeps need.
#[derive(Clone, Debug, Default)]
struct Extras {
    records: [u32; LANES],
    stiffness: [f32; LANES],
    damping: [f32; LANES],
    tear_stretch: [f32; LANES],
    tear_force: [f32; LANES],
    /// One over the length that its stretch is judged against.
    strain_scale: [f32; LANES],
    tension: [f32; LANES],
}

/// How far the strings and rods are from their lengths.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::step) struct Strain {
    pub total: f32,
    pub taut: f32,
    pub worst: f32,
}

impl Strain {
    pub fn merged(self, other: Self) -> Self {
        Self {
            total: self.total + other.total,
            taut: self.taut + other.taut,
            worst: self.worst.max(other.worst),
        }
    }
}

/// One thread's share of the links. They are all springs, or none is.
#[derive(Clone, Debug, Default)]
pub(super) struct Chunk {
    blocks: Vec<Block>,
    extras: Vec<Extras>,
    pub len: usize,
    pub springs: bool,
    tears: bool,
    pub torn: Vec<u32>,
    pub strain: Strain,
}

impl Chunk {
    /// `weight` is the inverse mass that the link feels, over both its ends.
    pub fn push(&mut self, index: usize, link: &PlacedLink, weight: f32, balls: &Balls) {
        let lane = self.len % LANES;
        if lane == 0 {
            self.blocks.push(Block::default());
            self.extras.push(Extras {
                records: [NONE; LANES],
                ..Extras::default()
            });
        }
        let block = &mut self.blocks[self.len / LANES];
        let extras = &mut self.extras[self.len / LANES];
        let spec = link.spec;
        let size = link.size(balls);
        let strained_length = if link.length > 0.0 { link.length } else { size };
        block.length[lane] = link.length;
        // Between two pins nothing can give, but the link can still tear.
        block.mass[lane] = if weight > 0.0 {
            1.0 / weight
        } else {
            f32::MIN_POSITIVE
        };
        block.least_impulse[lane] = if spec.kind == LinkKind::String {
            0.0
        } else {
            f32::MIN
        };
        extras.records[lane] = index as u32;
        extras.stiffness[lane] = spec.stiffness;
        extras.damping[lane] = spec.damping;
        extras.tear_stretch[lane] = spec
            .tear_strain
            .map_or(f32::INFINITY, |strain| strain * strained_length);
        extras.tear_force[lane] = spec.tear_force.unwrap_or(f32::INFINITY);
        extras.strain_scale[lane] = if weight > 0.0 { 1.0 / size } else { 0.0 };
        self.springs = spec.kind == LinkKind::Spring;
        self.tears |= spec.tear_strain.is_some() || spec.tear_force.is_some();
        self.len += 1;
    }

    /// Points the links at their balls' rows.
    pub fn find_rows(&mut self, links: &Links, balls: &Balls) {
        for (block, extras) in self.blocks.iter_mut().zip(&self.extras) {
            for (lane, &index) in extras
                .records
                .iter()
                .enumerate()
                .filter(|&(_, &index)| index != NONE)
            {
                let rows = links.records[index as usize]
                    .ends
                    .map(|slot| balls.directory.row(slot) as u32);
                [block.rows[0][lane], block.rows[1][lane]] = rows;
            }
        }
    }

    /// Each link's index, with its tension when that was last measured.
    pub fn tensions(&self) -> impl Iterator<Item = (u32, f32)> {
        let all = self
            .extras
            .iter()
            .flat_map(|extras| extras.records.into_iter().zip(extras.tension));
        all.take(self.len)
    }

    /// Writes each link's impulse on its first ball. `velocity` is the balls' before this substep.
    #[inline(always)]
    pub fn pull<S: Simd>(
        &mut self,
        simd: S,
        motion: &[Motion],
        velocity: [&[f32]; 2],
        step: LinkStep,
        impulses: &mut [[f32; 2]],
    ) {
        let mut strain = [Wide::splat(simd, 0.0); 3];
        let blocks = self.blocks.iter_mut().zip(&mut self.extras);
        for ((block, extras), impulses) in blocks.zip(impulses.as_chunks_mut::<LANES>().0) {
            let [first, second] = &block.rows;
            let [dx, dy, dvx, dvy] = from_quads(eight!(lane => {
                let first = f32x4::load_array_ref(simd, &motion[first[lane] as usize]);
                let second = f32x4::load_array_ref(simd, &motion[second[lane] as usize]);
                second - first
            }));
            let mass = load(simd, &block.mass);
            let (response, speed) = if self.springs {
                let response = Response::spring(
                    mass,
                    load(simd, &extras.stiffness),
                    load(simd, &extras.damping),
                    step.dt,
                );
                // A damper that saw this substep's gravity would hold up some of the weight.
                (
                    response,
                    [
                        block.difference(simd, velocity[0]),
                        block.difference(simd, velocity[1]),
                    ],
                )
            } else {
                (Response::rigid(mass, step.firmness, step.dt), [dvx, dvy])
            };
            let length = load(simd, &block.length);
            let mut pull = link::pull(
                [dx, dy],
                speed,
                length,
                response,
                load(simd, &block.least_impulse),
            );
            if self.tears {
                let too_hard = pull
                    .impulse
                    .simd_gt(load(simd, &extras.tear_force) * step.dt);
                let too_long = pull.stretch.simd_gt(load(simd, &extras.tear_stretch));
                let torn = (too_hard | too_long) & mass.simd_gt(0.0);
                pull.impulse = only(!torn, pull.impulse);
                for lane in lanes(torn.to_bitmask()) {
                    block.mass[lane] = 0.0;
                    self.torn.push(extras.records[lane]);
                }
            }
            if step.measure {
                extras.measure(&pull, step.dt, &mut strain);
            }
            let [x, y] = pull.direction;
            let (low, high) = (pull.impulse * x).interleave(pull.impulse * y);
            let (front, back) = impulses.as_flattened_mut().split_at_mut(LANES);
            low.store_slice(front);
            high.store_slice(back);
        }
        if step.measure && !self.springs {
            let [total, taut, worst] = strain;
            self.strain = Strain {
                total: total.iter().sum(),
                taut: taut.iter().sum(),
                worst: worst.iter().copied().fold(0.0, f32::max),
            };
        }
    }
}

impl Block {
    /// A column's value at each link's second ball, less that at its first.
    #[inline(always)]
    fn difference<S: Simd>(&self, simd: S, column: &[f32]) -> Wide<S> {
        let [first, second] = &self.rows;
        load(
            simd,
            &eight!(lane => column[second[lane] as usize] - column[first[lane] as usize]),
        )
    }
}

impl Extras {
    /// Keeps the tensions, and adds to the three parts of a [`Strain`].
    #[inline(always)]
    fn measure<S: Simd>(
        &mut self,
        pull: &Pull<S>,
        dt: f32,
        [total, taut, worst]: &mut [Wide<S>; 3],
    ) {
        let simd = pull.impulse.simd;
        (pull.impulse * (1.0 / dt)).store_array(&mut self.tension);
        let loaded = pull.impulse.abs().simd_gt(0.0);
        let strain = only(loaded, pull.stretch.abs() * load(simd, &self.strain_scale));
        *total += strain;
        *taut += only(loaded, Wide::splat(simd, 1.0));
        *worst = max(strain, *worst);
    }
}
