//! The links as the solver packs them, and the first half of a pass, in which each finds its impulse.

use fearless_simd::{f32x4, prelude::*};

use super::Pass;
use super::nodes::NodeBall;
use crate::base::records::{eight, from_quads};
use crate::base::wide::{LANES, add_to, lanes, load, only};
use crate::model::links::{LinkKind, PlacedLink};
use crate::physics::link::{self, Motion, Response, Span};
use crate::step::substep::Substep;

pub(super) const CHUNK_LINKS: usize = 2048;
/// What is left of a link's creep after a frame.
const CREEP_KEPT: f32 = 1.0 - 1.0 / 120.0;
/// Strains are added up in whole numbers of this, so that their order cannot matter.
const STRAIN_UNIT: f32 = 1.0 / (1 << 28) as f32;

type Lanes = [f32; LANES];

/// What every pass needs of eight links. A gap is all zeros.
#[derive(Clone, Debug, Default)]
#[repr(C, align(64))]
struct Block {
    nodes: [[u32; LANES]; 2],
    /// As in [`Span`].
    apart: [Lanes; 2],
    length: Lanes,
    excess: Lanes,
    /// As in [`Response`].
    stiffness: Lanes,
    damping: Lanes,
    /// Zero for a string, which cannot push.
    least_impulse: Lanes,
    /// For a spring, how many times gravity counts in its ends' relative velocity. Its damper must not hold up their weight.
    falls: Lanes,
    /// In this substep so far.
    impulse: Lanes,
    stretch: Lanes,
}

/// What few links have, or few passes need.
#[derive(Clone, Debug, Default)]
#[repr(align(32))]
struct Extras {
    /// The impulse that closes it by one unit of speed, shared out over the links at each end. Zero once torn.
    mass: Lanes,
    /// Zero unless it is a spring.
    spring: Lanes,
    damper: Lanes,
    tear_stretch: Lanes,
    tear_force: Lanes,
    creep: Lanes,
    /// One over the length that its stretch is judged against. Zero for a spring, and between two pins.
    strain_scale: Lanes,
}

/// How far the strings and rods are from their lengths.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::step) struct Strain {
    pub(super) total: u64,
    pub(super) taut: u64,
    pub worst: f32,
    /// The deepest that anything is in a solid link, as a share of the smaller diameter.
    pub solid_overlap: f32,
}

impl Strain {
    pub fn mean(&self) -> f32 {
        self.total as f32 * STRAIN_UNIT / self.taut.max(1) as f32
    }

    pub(super) fn merged(self, other: Self) -> Self {
        Self {
            total: self.total + other.total,
            taut: self.taut + other.taut,
            worst: self.worst.max(other.worst),
            ..self
        }
    }
}

/// One thread's share of the links.
#[derive(Clone, Debug, Default)]
pub(super) struct Chunk {
    blocks: Vec<Block>,
    extras: Vec<Extras>,
    tears: bool,
    /// `None` after an edit.
    spring_rate: Option<f32>,
    pub torn: Vec<usize>,
    pub strain: Strain,
}

impl Chunk {
    fn lane_mut(&mut self, place: usize) -> (&mut Block, &mut Extras, usize) {
        let count = self.blocks.len().max(place / LANES + 1);
        self.blocks.resize_with(count, Block::default);
        self.extras.resize_with(count, Extras::default);
        self.spring_rate = None;
        (
            &mut self.blocks[place / LANES],
            &mut self.extras[place / LANES],
            place % LANES,
        )
    }

    /// `weights` are its nodes', and `size` is the length that its stretch is judged against.
    pub fn set(
        &mut self,
        place: usize,
        link: &PlacedLink,
        nodes: [usize; 2],
        weights: [f32; 2],
        size: f32,
    ) {
        let spec = link.spec;
        self.tears |= spec.tear_strain.is_some() || spec.tear_force.is_some();
        let (block, extras, lane) = self.lane_mut(place);
        let [first, second] = weights;
        let weight = first + second;
        let is_spring = spec.kind == LinkKind::Spring;
        let strained_length = if link.length > 0.0 { link.length } else { size };
        [block.nodes[0][lane], block.nodes[1][lane]] = nodes.map(|node| node as u32);
        block.least_impulse[lane] = if spec.kind == LinkKind::String {
            0.0
        } else {
            f32::MIN
        };
        block.falls[lane] = if is_spring {
            f32::from(second > 0.0) - f32::from(first > 0.0)
        } else {
            0.0
        };
        // Between two pins nothing can give, but the link can still tear.
        extras.mass[lane] = if weight > 0.0 {
            1.0 / weight
        } else {
            f32::MIN_POSITIVE
        };
        extras.spring[lane] = if is_spring { spec.stiffness } else { 0.0 };
        extras.damper[lane] = if is_spring { spec.damping } else { 0.0 };
        extras.tear_stretch[lane] = spec
            .tear_strain
            .map_or(f32::INFINITY, |strain| strain * strained_length);
        extras.tear_force[lane] = spec.tear_force.unwrap_or(f32::INFINITY);
        extras.strain_scale[lane] = if weight > 0.0 && !is_spring {
            1.0 / size
        } else {
            0.0
        };
    }

    pub fn clear(&mut self, place: usize) {
        let (block, extras, lane) = self.lane_mut(place);
        [block.nodes[0][lane], block.nodes[1][lane]] = [0; 2];
        extras.mass[lane] = 0.0;
        extras.strain_scale[lane] = 0.0;
    }

    /// The highest natural frequency of its springs, or rate of their dampers.
    pub fn spring_rate(&mut self) -> f32 {
        *self.spring_rate.get_or_insert_with(|| {
            let all = self.extras.iter().flat_map(|extras| {
                (0..LANES).map(|lane| [extras.mass[lane], extras.spring[lane], extras.damper[lane]])
            });
            let springs = all.filter(|&[mass, spring, _]| mass > f32::MIN_POSITIVE && spring > 0.0);
            springs
                .map(|[mass, spring, damper]| (spring / mass).sqrt().max(damper / mass))
                .fold(0.0, f32::max)
        })
    }

    /// Strings and rods stretch by `lost` less for each unit of acceleration than they did. They keep that stretch as creep,
    /// and give it up slowly: at once, it would fling their load.
    pub fn creep(&mut self, records: &mut [PlacedLink], lost: f32) {
        for ((block, extras), records) in self
            .blocks
            .iter_mut()
            .zip(&mut self.extras)
            .zip(records.chunks_mut(LANES))
        {
            for (lane, link) in records.iter_mut().enumerate() {
                let gained = link.tension / extras.mass[lane] * lost;
                let creep = link.creep * CREEP_KEPT
                    + if extras.strain_scale[lane] > 0.0 {
                        gained
                    } else {
                        0.0
                    };
                link.creep = if creep.abs() * extras.strain_scale[lane] > f32::EPSILON {
                    creep.max(-link.length)
                } else {
                    0.0
                };
                extras.creep[lane] = link.creep;
                block.length[lane] = link.length + link.creep;
            }
        }
    }

    /// Measures the links between the nodes' new starts, and readies them for passes of `dt`.
    #[inline(always)]
    pub fn restart<S: Simd>(&mut self, simd: S, balls: &[NodeBall], firmness: f32, dt: f32) {
        for (block, extras) in self.blocks.iter_mut().zip(&self.extras) {
            for lane in 0..LANES {
                let apart = balls[block.nodes[1][lane] as usize].start
                    - balls[block.nodes[0][lane] as usize].start;
                let length = f64::from(block.length[lane]);
                [block.apart[0][lane], block.apart[1][lane]] = apart.as_vec2().into();
                block.excess[lane] = (apart.length_squared() - length * length) as f32;
            }
            let mass = load(simd, &extras.mass);
            let rigid = Response::rigid(mass, firmness, dt);
            let spring = Response::spring(
                mass,
                load(simd, &extras.spring),
                load(simd, &extras.damper),
                dt,
            );
            let is_spring = load(simd, &extras.spring).simd_gt(0.0);
            is_spring
                .select(spring.stiffness, rigid.stiffness)
                .store_array(&mut block.stiffness);
            is_spring
                .select(spring.damping, rigid.damping)
                .store_array(&mut block.damping);
        }
    }

    /// Writes each link's impulse on its first ball.
    #[inline(always)]
    pub fn pull<S: Simd>(
        &mut self,
        simd: S,
        motion: &[Motion],
        pass: Pass,
        substep: &Substep,
        impulses: &mut [[f32; 2]],
    ) {
        let keeps_count = self.tears || substep.is_last;
        let blocks = self.blocks.iter_mut().zip(&mut self.extras);
        for (index, ((block, extras), impulses)) in
            blocks.zip(impulses.as_chunks_mut::<LANES>().0).enumerate()
        {
            let [first, second] = &block.nodes;
            let [dx, dy, dvx, dvy] = from_quads(eight!(lane => {
                let first = f32x4::load_array_ref(simd, &motion[first[lane] as usize]);
                let second = f32x4::load_array_ref(simd, &motion[second[lane] as usize]);
                second - first
            }));
            let falls = load(simd, &block.falls);
            let span = Span {
                apart: [load(simd, &block.apart[0]), load(simd, &block.apart[1])],
                length: load(simd, &block.length),
                excess: load(simd, &block.excess),
            };
            let response = Response {
                stiffness: load(simd, &block.stiffness),
                damping: load(simd, &block.damping),
            };
            let relative = [dx, dy, dvx - falls * pass.gain.x, dvy - falls * pass.gain.y];
            let mut pull = link::pull(span, relative, response, load(simd, &block.least_impulse));
            if keeps_count && pass.is_first {
                block.impulse = [0.0; LANES];
            }
            if self.tears {
                let too_hard = (pull.impulse + load(simd, &block.impulse))
                    .simd_gt(load(simd, &extras.tear_force) * substep.dt);
                let too_long = (pull.stretch + load(simd, &extras.creep))
                    .simd_gt(load(simd, &extras.tear_stretch));
                let torn = (too_hard | too_long) & load(simd, &extras.mass).simd_gt(0.0);
                pull.impulse = only(!torn, pull.impulse);
                for lane in lanes(torn.to_bitmask()) {
                    [
                        extras.mass[lane],
                        block.stiffness[lane],
                        block.damping[lane],
                        block.impulse[lane],
                    ] = [0.0; 4];
                    self.torn.push(index * LANES + lane);
                }
            }
            if keeps_count {
                add_to(&mut block.impulse, pull.impulse);
                pull.stretch.store_array(&mut block.stretch);
            }
            let [x, y] = pull.direction;
            let (low, high) = (pull.impulse * x).interleave(pull.impulse * y);
            let (front, back) = impulses.as_flattened_mut().split_at_mut(LANES);
            low.store_slice(front);
            high.store_slice(back);
        }
    }

    /// After a substep of `dt`: stores the tensions, and finds the strain.
    pub fn measure(&mut self, records: &mut [PlacedLink], dt: f32) {
        let mut all = Strain::default();
        for ((block, extras), records) in self
            .blocks
            .iter()
            .zip(&self.extras)
            .zip(records.chunks_mut(LANES))
        {
            for (lane, link) in records.iter_mut().enumerate() {
                link.tension = block.impulse[lane] / dt;
                if link.tension != 0.0 && extras.strain_scale[lane] > 0.0 {
                    let strain = (block.stretch[lane].abs() * extras.strain_scale[lane]).min(1.0);
                    all.total += (strain / STRAIN_UNIT) as u64;
                    all.taut += 1;
                    all.worst = all.worst.max(strain);
                }
            }
        }
        self.strain = all;
    }
}
