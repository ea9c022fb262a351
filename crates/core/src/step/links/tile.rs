//! The links of a *tile*, a run of nodes. Each link is kept at both its ends, which find the same impulse.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;

use super::nodes::{NodeBall, Nodes};
use super::pass::LinkPass;
use crate::base::cache::{LINE, prefetch};
use crate::base::columns::Column;
use crate::base::gather::{PASSES_AHEAD, Passes};
use crate::base::transpose::Quad;
use crate::base::wide::{BLOCK, Wide, add_to, lanes, load, no_lanes, only, splat, store, width};
use crate::model::Model;
use crate::model::balls::NONE;
use crate::model::links::{LinkKind, PlacedLink};
use crate::physics::link::{self, Pull, Response, Span};

/// Its links then fit in a core's cache.
pub(super) const TILE_NODES: usize = 512;

type Lanes = [f32; BLOCK];

/// What every pass needs of one link of each node in a block.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
struct LinkLanes {
    /// As in [`Span`].
    apart: [Lanes; 2],
    length: Lanes,
    excess: Lanes,
    /// As in [`LinkPlace`], but negative if the link can push. Zero once torn.
    mass: Lanes,
}

/// A gap has no mass, and a direction like any other link.
const GAPS: LinkLanes = LinkLanes {
    apart: [[1.0; BLOCK], [0.0; BLOCK]],
    length: [1.0; BLOCK],
    excess: [0.0; BLOCK],
    mass: [0.0; BLOCK],
};

/// What only springs, and links that can tear, need.
#[derive(Clone, Debug, Default)]
#[repr(align(64))]
struct SpecialLanes {
    /// Zero unless it is a spring.
    spring: Lanes,
    damper: Lanes,
    /// For a spring, how many times gravity counts in its ends' relative velocity. Its damper must not hold up their weight.
    falls: Lanes,
    tear_stretch: Lanes,
    tear_force: Lanes,
}

/// Of this substep so far. It is kept only when it is needed.
#[derive(Clone, Debug, Default)]
#[repr(align(64))]
struct LinkTally {
    impulse: Lanes,
    stretch: Lanes,
}

/// Where a link's first end is kept, and what is needed of it once a frame.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LinkPlace {
    pub tile: u32,
    pub place: u32,
    /// The impulse that closes it by one unit of speed, shared out over the links at each end. Zero once it is gone.
    pub mass: f32,
    /// One over the length that its stretch is judged against. Zero for a spring, and between two pins.
    pub strain_scale: f32,
}

impl LinkPlace {
    /// As [`LinkLanes`] has it.
    pub fn signed_mass(&self, link: &PlacedLink) -> f32 {
        if link.spec.kind == LinkKind::String {
            self.mass
        } else {
            -self.mass
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Tile {
    others: Passes,
    lanes: Vec<LinkLanes>,
    /// Empty if it has no such links.
    special: Vec<SpecialLanes>,
    tallies: Vec<LinkTally>,
    /// By place. Empty if none of its links has any.
    creep: Column,
    /// By place: twice the link's index, and one more at its second end.
    ends: Vec<u32>,
    has_springs: bool,
    tears: bool,
    /// The highest natural frequency of its springs, or rate of their dampers.
    pub spring_rate: f32,
    /// The indices of the links that have torn.
    pub torn: Vec<usize>,
    /// Where it has just put each link that starts in it, by that link's index.
    pub placed: Vec<(usize, LinkPlace)>,
    /// Whether its links have been edited since it was packed.
    pub is_stale: bool,
    /// Whether all its nodes sleep.
    pub is_asleep: bool,
}

impl Tile {
    /// Lists the links of the tile with this index.
    pub fn pack(&mut self, index: usize, model: &Model, nodes: &Nodes) {
        let own = index * TILE_NODES..nodes.balls.len().min((index + 1) * TILE_NODES);
        let links_of = |node: usize| model.links.of(nodes.balls[node].slot);
        (self.has_springs, self.tears) = (false, false);
        self.others.reset(own.start, nodes.motion.len());
        for node in own.clone() {
            if node.is_multiple_of(BLOCK) {
                self.others.add_block();
            }
            let others = links_of(node).map(|(link, slot)| {
                let spec = &model.links.records[link].spec;
                self.has_springs |= spec.kind == LinkKind::Spring;
                self.tears |= spec.tear_strain.is_some() || spec.tear_force.is_some();
                nodes.of_linked(slot)
            });
            self.others.extend(node, others);
        }
        self.make_room();

        let others = std::mem::take(&mut self.others);
        for node in own {
            for (entry, (link, _)) in others.neighbours_of(node).zip(links_of(node)) {
                let record = &model.links.records[link];
                let is_second = record.ends[1] == nodes.balls[node].slot;
                let weights = [node, entry.other].map(|node| nodes.extras[node].weight);
                self.ends[entry.place] = 2 * link as u32 + u32::from(is_second);
                let place = self.set(entry.place, record, weights, record.size(&model.balls));
                if !is_second {
                    let tile = index as u32;
                    self.placed.push((link, LinkPlace { tile, ..place }));
                }
            }
        }
        self.others = others;
        self.follow_creep(&model.links.records);
        (self.is_stale, self.is_asleep) = (false, false);
    }

    fn make_room(&mut self) {
        fn refill<T: Clone>(values: &mut Vec<T>, len: usize, value: T) {
            values.clear();
            values.resize(len, value);
        }
        let passes = self.others.places() / BLOCK;
        let special = usize::from(self.has_springs || self.tears) * passes;
        refill(&mut self.lanes, passes, GAPS);
        refill(&mut self.special, special, SpecialLanes::default());
        refill(&mut self.tallies, passes, LinkTally::default());
        refill(&mut self.ends, passes * BLOCK, NONE);
        self.spring_rate = 0.0;
    }

    /// `weights` are those of its own node and the other, and `size` is the length that its stretch is judged against.
    fn set(
        &mut self,
        place: usize,
        link: &PlacedLink,
        [own, other]: [f32; 2],
        size: f32,
    ) -> LinkPlace {
        let (pass, lane) = (place / BLOCK, place % BLOCK);
        let spec = link.spec;
        let is_spring = spec.kind == LinkKind::Spring;
        let can_give = own + other > 0.0;
        // Between two pins nothing can give, but the link can still tear.
        let mass = if can_give {
            1.0 / (own + other)
        } else {
            f32::MIN_POSITIVE
        };
        let placed = LinkPlace {
            tile: 0,
            place: place as u32,
            mass,
            strain_scale: if can_give && !is_spring {
                1.0 / size
            } else {
                0.0
            },
        };
        self.lanes[pass].mass[lane] = placed.signed_mass(link);
        self.lanes[pass].length[lane] = link.length;
        if let Some(special) = self.special.get_mut(pass) {
            let strained_length = if link.length > 0.0 { link.length } else { size };
            let tear_stretch = spec.tear_strain.map(|strain| strain * strained_length);
            special.tear_stretch[lane] = tear_stretch.unwrap_or(f32::INFINITY);
            special.tear_force[lane] = spec.tear_force.unwrap_or(f32::INFINITY);
            if is_spring {
                special.spring[lane] = spec.stiffness;
                special.damper[lane] = spec.damping;
                special.falls[lane] = f32::from(other > 0.0) - f32::from(own > 0.0);
            }
        }
        if is_spring && can_give && spec.stiffness > 0.0 {
            let rate = (spec.stiffness / mass).sqrt().max(spec.damping / mass);
            self.spring_rate = self.spring_rate.max(rate);
        }
        placed
    }

    /// Gives each link of a node the signed mass that `mass` has for its index.
    pub fn set_masses(&mut self, node: usize, mass: impl Fn(usize) -> f32) {
        for entry in self.others.neighbours_of(node) {
            let link = self.ends[entry.place] as usize / 2;
            self.lanes[entry.place / BLOCK].mass[entry.place % BLOCK] = mass(link);
        }
    }

    /// Once the links' creep has changed.
    pub fn follow_creep(&mut self, records: &[PlacedLink]) {
        self.creep.resize(0);
        for (place, &end) in self.ends.iter().enumerate() {
            if let Some(link) = records
                .get(end as usize / 2)
                .filter(|link| link.creep != 0.0)
            {
                self.creep.resize(self.ends.len());
                self.creep[place] = link.creep;
            }
        }
    }

    /// What is left of a link's.
    pub fn creep(&self, place: usize) -> f32 {
        self.creep.get(place).copied().unwrap_or(0.0)
    }

    /// Measures the links between the nodes' new starts.
    #[inline(always)]
    pub fn restart<S: Simd>(&mut self, simd: S, balls: &[NodeBall]) {
        if self.creep.iter().all(|&creep| creep == 0.0) {
            self.creep.resize(0);
        }
        for node in self.others.rows().step_by(width::<S>()) {
            for others in self.others.of(simd, node) {
                let (link, first_lane) =
                    (&mut self.lanes[others.place / BLOCK], others.place % BLOCK);
                let ends = &self.ends[others.place..][..width::<S>()];
                for (index, &end) in ends.iter().enumerate().filter(|&(_, &end)| end != NONE) {
                    let lane = first_lane + index;
                    // Negating, and not subtracting the other way, gives the second end its negative zero.
                    let sign = if end % 2 == 0 { 1.0 } else { -1.0 };
                    let apart = (balls[others.row(index)].start * sign
                        - balls[node + index].start * sign)
                        * sign;
                    let length = f64::from(link.length[lane]);
                    [link.apart[0][lane], link.apart[1][lane]] = apart.as_vec2().into();
                    link.excess[lane] = (apart.length_squared() - length * length) as f32;
                }
            }
        }
    }

    /// The impulse and the stretch of a link in the last substep of a frame.
    pub fn tally(&self, place: usize) -> [f32; 2] {
        let tally = &self.tallies[place / BLOCK];
        [tally.impulse[place % BLOCK], tally.stretch[place % BLOCK]]
    }

    /// The sum of the links' impulses on the vector that starts at `node`, and has the motion `own`.
    #[inline(always)]
    pub fn pull<S: Simd>(
        &mut self,
        simd: S,
        node: usize,
        own: [Wide<S>; 4],
        motion: &[Quad],
        pass: &LinkPass,
    ) -> [Wide<S>; 2] {
        if self.has_springs || self.tears || pass.is_measured || !self.creep.is_empty() {
            self.pull_with::<S, true>(simd, node, own, motion, pass)
        } else {
            self.pull_with::<S, false>(simd, node, own, motion, pass)
        }
    }

    /// Unless it is `CAREFUL`, its links are strings and rods that neither tear nor creep, and it keeps no tally.
    #[inline(always)]
    fn pull_with<S: Simd, const CAREFUL: bool>(
        &mut self,
        simd: S,
        node: usize,
        own: [Wide<S>; 4],
        motion: &[Quad],
        pass: &LinkPass,
    ) -> [Wide<S>; 2] {
        let [mut sum_x, mut sum_y] = [splat(simd, 0.0); 2];
        let (firmness, dt) = (pass.firmness, pass.dt);
        for others in self.others.of(simd, node) {
            let (at, lane) = (others.place / BLOCK, others.place % BLOCK);
            let lines = size_of::<LinkLanes>() / LINE;
            for line in 0..lines {
                prefetch(
                    simd,
                    bytemuck::cast_slice::<_, Lanes>(&self.lanes),
                    (at + PASSES_AHEAD) * lines + line,
                );
            }
            let link = &mut self.lanes[at];
            let [x, y, vx, vy] = others.read(motion);
            let mut relative = [x - own[0], y - own[1], vx - own[2], vy - own[3]];
            let span = Span::<S> {
                apart: [
                    load(simd, &link.apart[0], lane),
                    load(simd, &link.apart[1], lane),
                ],
                length: load(simd, &link.length, lane),
                excess: load(simd, &link.excess, lane),
            };
            let signed_mass = load(simd, &link.mass, lane);
            let least_impulse = only(signed_mass.simd_lt(0.0), splat(simd, f32::MIN));
            let mut response = Response::rigid(signed_mass.abs(), firmness, dt);
            let mut is_spring = no_lanes(simd);
            if CAREFUL && self.has_springs {
                let special = &self.special[at];
                let spring = load(simd, &special.spring, lane);
                let damper = load(simd, &special.damper, lane);
                let of_spring = Response::spring(signed_mass.abs(), spring, damper, dt);
                is_spring = spring.simd_gt(0.0);
                response = response.or_where(is_spring, of_spring);
                relative[2] -= load(simd, &special.falls, lane) * pass.gain.x;
                relative[3] -= load(simd, &special.falls, lane) * pass.gain.y;
            }
            let creeps = CAREFUL && !self.creep.is_empty();
            let creep = if creeps {
                load(simd, &self.creep, others.place)
            } else {
                splat(simd, 0.0)
            };
            let mut pull = link::pull(span, creep, relative, response, least_impulse);
            if creeps {
                let left = pass
                    .fading
                    .fade(creep, span.length, response, &pull, is_spring);
                store(
                    signed_mass.simd_eq(0.0).select(creep, left),
                    &mut self.creep,
                    others.place,
                );
            }
            if CAREFUL && (self.tears || pass.is_measured) {
                let tally = &mut self.tallies[at];
                if pass.is_first {
                    store(splat(simd, 0.0), &mut tally.impulse, lane);
                }
                add_to(&mut tally.impulse, lane, pull.impulse);
                store(pull.stretch, &mut tally.stretch, lane);
                if self.tears {
                    for torn in lanes(tear(
                        &mut pull,
                        creep,
                        link,
                        &self.special[at],
                        tally,
                        lane,
                        pass,
                    )) {
                        let end = self.ends[others.place + torn] as usize;
                        self.torn.extend(end.is_multiple_of(2).then_some(end / 2));
                    }
                }
            }
            sum_x += pull.impulse * pull.direction[0];
            sum_y += pull.impulse * pull.direction[1];
        }
        [sum_x, sum_y]
    }
}

/// Tears the links from this lane on that have been pulled too hard or too far, and returns which.
#[inline(always)]
fn tear<S: Simd>(
    pull: &mut Pull<S>,
    creep: Wide<S>,
    link: &mut LinkLanes,
    special: &SpecialLanes,
    tally: &mut LinkTally,
    lane: usize,
    pass: &LinkPass,
) -> S::mask32s {
    let simd = pull.impulse.token();
    let mass = load(simd, &link.mass, lane);
    let impulse = load(simd, &tally.impulse, lane);
    let too_hard = impulse.simd_gt(load(simd, &special.tear_force, lane) * pass.substep_dt);
    let stretch = pull.stretch + creep;
    let too_long = stretch.simd_gt(load(simd, &special.tear_stretch, lane));
    let torn = (too_hard | too_long) & mass.simd_ne(0.0);
    if torn.any_true() {
        pull.impulse = only(!torn, pull.impulse);
        store(only(!torn, mass), &mut link.mass, lane);
        store(only(!torn, impulse), &mut tally.impulse, lane);
    }
    torn
}
