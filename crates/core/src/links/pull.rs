//! The Jacobi pass over the links: each finds its impulse from the same state, then each ball sums its own.

use fearless_simd::{dispatch, f32x4, prelude::*};

use super::ends::Ends;
use super::{Links, Record};
use crate::link::LinkKind;
use crate::parallel::Crew;
use crate::roster::Roster;
use crate::rows::{Columns, GONE};
use crate::simd::quads::{EIGHT, Eight, eight, from_quads};
use crate::simd::{lanes, max, min, only};

/// A link's share of a ball with several links is this over their number. It is stable below 4/3.
const RELAXATION: f32 = 1.2;
const BLOCKS_PER_TASK: usize = 256;

/// How many times lighter a ball seems to each of its links, which all act at once.
pub(super) fn share_of(links: usize) -> f32 {
    (links as f32 / RELAXATION).max(1.0)
}

/// What every link reads in one substep.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub dt: f32,
    /// Strings and rods act as they would in a substep this many times as short. At most 1.
    pub firmness: f32,
    /// Whether to keep tension and strain.
    pub measure: bool,
}

/// A ball's x, y, vx and vy between the contacts and the walls.
pub(crate) type Motion = [f32; 4];

/// Eight links.
#[derive(Clone, Debug, Default)]
struct Block {
    rows: [[u32; EIGHT]; 2],
    length: [f32; EIGHT],
    /// The impulse that closes it by one unit of speed, shared out over the links at each end. Zero once torn.
    mass: [f32; EIGHT],
    /// Zero for a string, which cannot push.
    least_impulse: [f32; EIGHT],
}

/// What few links have, or few substeps need.
#[derive(Clone, Debug, Default)]
struct Extras {
    records: [u32; EIGHT],
    stiffness: [f32; EIGHT],
    damping: [f32; EIGHT],
    tear_stretch: [f32; EIGHT],
    tear_force: [f32; EIGHT],
    /// One over the length that its stretch is judged against.
    strain_scale: [f32; EIGHT],
    tension: [f32; EIGHT],
}

/// How far the strings and rods are from their lengths.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Strain {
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

#[derive(Clone, Debug, Default)]
struct Task {
    blocks: Vec<Block>,
    extras: Vec<Extras>,
    springs: bool,
    tears: bool,
    torn: Vec<u32>,
    strain: Strain,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Packed {
    tasks: Vec<Task>,
    /// For each place, the impulse on its link's first ball; then one that is always zero.
    impulses: Vec<[f32; 2]>,
    ends: Ends,
    /// The records of the solid links.
    pub solid: Vec<u32>,
    /// A substep longer than one over this is too long for the stiffest spring.
    pub spring_rate: f32,
}

const TASK_LINKS: usize = BLOCKS_PER_TASK * EIGHT;

impl Links {
    /// Lays the links out for the solver: strings and rods first, then springs.
    pub fn pack(&mut self, roster: &Roster, rows: &Columns<&[f32]>) {
        for record in self.records.iter_mut().filter(|record| record.live) {
            record.tension = self.packed.tension(record.place).unwrap_or(record.tension);
        }
        if self.records.len() > 2 * self.live {
            self.compact(|slot| slot);
        }
        let mut counts = vec![0u32; self.newest.len()];
        self.iter()
            .flat_map(|record| record.ends)
            .for_each(|slot| counts[slot as usize] += 1);
        let weight = |slot: u32| {
            rows.inverse_mass[roster.row(slot)] * share_of(counts[slot as usize] as usize)
        };
        let mut packed = Packed {
            impulses: std::mem::take(&mut self.packed.impulses),
            ..Packed::default()
        };
        for springs in [false, true] {
            let chosen =
                |record: &Record| record.live && (record.spec.kind == LinkKind::Spring) == springs;
            for (count, (index, record)) in self
                .records
                .iter_mut()
                .enumerate()
                .filter(|(_, record)| chosen(record))
                .enumerate()
            {
                if count % TASK_LINKS == 0 {
                    packed.tasks.push(Task {
                        springs,
                        ..Task::default()
                    });
                }
                record.place = ((packed.tasks.len() - 1) * TASK_LINKS + count % TASK_LINKS) as u32;
                let ends = record.ends.map(|slot| roster.row(slot));
                let size = record.size(roster, rows);
                packed.push(
                    index as u32,
                    record,
                    ends,
                    weight(record.ends[0]) + weight(record.ends[1]),
                    size,
                );
            }
        }
        let gap = packed.tasks.len() * TASK_LINKS;
        packed.ends = Ends::new(
            self.newest.len(),
            self.iter().map(|record| (record.ends, record.place)),
            gap as u32,
        );
        packed.solid = (0..)
            .zip(&self.records)
            .filter(|(_, link)| link.live && link.spec.solid)
            .map(|(index, _)| index)
            .collect();
        packed.impulses.resize(gap + 1, [0.0; 2]);
        packed.impulses[gap] = [0.0; 2];
        self.packed = packed;
        self.edited = false;
    }

    /// Points the packed links at their balls' rows after a sort.
    pub fn follow_sort(&mut self, crew: Crew, roster: &Roster) {
        crew.each(&mut self.packed.tasks, |_, task| {
            for (block, extras) in task.blocks.iter_mut().zip(&task.extras) {
                for (lane, &record) in extras
                    .records
                    .iter()
                    .enumerate()
                    .filter(|&(_, &record)| record != GONE)
                {
                    [block.rows[0][lane], block.rows[1][lane]] = self.records[record as usize]
                        .ends
                        .map(|slot| roster.row(slot) as u32);
                }
            }
        });
    }
}

impl Packed {
    fn push(&mut self, index: u32, record: &Record, rows: [usize; 2], weight: f32, size: f32) {
        let task = &mut self.tasks[record.place as usize / TASK_LINKS];
        let lane = record.place as usize % EIGHT;
        if lane == 0 {
            task.blocks.push(Block::default());
            task.extras.push(Extras {
                records: [GONE; EIGHT],
                ..Extras::default()
            });
        }
        let last = task.blocks.len() - 1;
        let block = &mut task.blocks[last];
        let extras = &mut task.extras[last];
        let spec = record.spec;
        [block.rows[0][lane], block.rows[1][lane]] = rows.map(|row| row as u32);
        block.length[lane] = record.length;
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
        extras.records[lane] = index;
        extras.stiffness[lane] = spec.stiffness;
        extras.damping[lane] = spec.damping;
        extras.tear_stretch[lane] = spec.tear_strain.map_or(f32::INFINITY, |strain| {
            strain
                * if record.length > 0.0 {
                    record.length
                } else {
                    size
                }
        });
        extras.tear_force[lane] = spec.tear_force.unwrap_or(f32::INFINITY);
        extras.strain_scale[lane] = if weight > 0.0 { 1.0 / size } else { 0.0 };
        extras.tension[lane] = record.tension;
        task.tears |= spec.tear_strain.is_some() || spec.tear_force.is_some();
        if task.springs {
            self.spring_rate = self
                .spring_rate
                .max((spec.stiffness * weight).sqrt())
                .max(spec.damping * weight);
        }
    }

    pub fn tension(&self, place: u32) -> Option<f32> {
        let place = place as usize;
        Some(
            self.tasks.get(place / TASK_LINKS)?.extras[place % TASK_LINKS / EIGHT].tension
                [place % EIGHT],
        )
    }

    /// Finds every link's impulse. `velocity` is the balls' before this substep.
    pub fn pull(&mut self, crew: Crew, motion: &[Motion], velocity: [&[f32]; 2], step: Step) {
        crew.deal(&mut self.tasks, &mut self.impulses[..], TASK_LINKS, |task, impulses| {
            dispatch!(crew.instructions.0, simd => task.pull(simd, motion, velocity, step, impulses));
        });
    }

    /// The impulse of all its links on the ball in each of these roster slots.
    #[inline(always)]
    pub fn sum_impulses(&self, slots: &[u32], sums: &mut [[f32; 2]]) {
        self.ends.sum(&self.impulses, slots, sums);
    }

    /// The records of the links that have torn since this was last called.
    pub fn take_torn(&mut self) -> Vec<u32> {
        let mut torn: Vec<u32> = self
            .tasks
            .iter_mut()
            .flat_map(|task| task.torn.drain(..))
            .collect();
        torn.sort_unstable();
        torn
    }

    pub fn strain(&self) -> Strain {
        self.tasks
            .iter()
            .map(|task| task.strain)
            .fold(Strain::default(), Strain::merged)
    }
}

impl Task {
    #[inline(always)]
    fn pull<S: Simd>(
        &mut self,
        simd: S,
        motion: &[Motion],
        velocity: [&[f32]; 2],
        Step {
            dt,
            firmness,
            measure,
        }: Step,
        impulses: &mut [[f32; 2]],
    ) {
        let zero = Eight::splat(simd, 0.0);
        let one = Eight::splat(simd, 1.0);
        let mut total = zero;
        let mut taut = zero;
        let mut worst = zero;
        for ((block, extras), impulses) in self
            .blocks
            .iter_mut()
            .zip(&mut self.extras)
            .zip(impulses.as_chunks_mut::<EIGHT>().0)
        {
            let [first, second] = &block.rows;
            let [dx, dy, mut dvx, mut dvy] = from_quads(eight!(lane => {
                f32x4::load_array_ref(simd, &motion[second[lane] as usize]) - f32x4::load_array_ref(simd, &motion[first[lane] as usize])
            }));
            let mass = Eight::load_array_ref(simd, &block.mass);
            // A rod aims to have its length at the end of the substep. That is also the stiffest a spring can be.
            let mut stiffness = mass * (firmness * firmness / dt);
            let mut damping = mass * firmness;
            if self.springs {
                // A damper that saw this substep's gravity would hold up some of the weight.
                dvx = Eight::load_array(
                    simd,
                    eight!(lane => velocity[0][second[lane] as usize] - velocity[0][first[lane] as usize]),
                );
                dvy = Eight::load_array(
                    simd,
                    eight!(lane => velocity[1][second[lane] as usize] - velocity[1][first[lane] as usize]),
                );
                stiffness = min(
                    Eight::load_array_ref(simd, &extras.stiffness) * dt,
                    mass * (1.0 / dt),
                );
                damping = min(Eight::load_array_ref(simd, &extras.damping) * dt, mass);
            }
            let distance = (dx * dx + dy * dy).sqrt();
            let length = Eight::load_array_ref(simd, &block.length);
            let apart = distance.simd_gt(0.0);
            let scale = one / distance;
            let x = apart.select(dx * scale, one);
            let y = only(apart, dy * scale);
            let stretch = distance - length;
            let mut impulse = max(
                stretch * stiffness + (dvx * x + dvy * y) * damping,
                Eight::load_array_ref(simd, &block.least_impulse),
            );
            if self.tears {
                let too_hard =
                    impulse.simd_gt(Eight::load_array_ref(simd, &extras.tear_force) * dt);
                let torn = (too_hard
                    | stretch.simd_gt(Eight::load_array_ref(simd, &extras.tear_stretch)))
                    & mass.simd_gt(0.0);
                impulse = only(!torn, impulse);
                for lane in lanes(torn.to_bitmask()) {
                    block.mass[lane] = 0.0;
                    self.torn.push(extras.records[lane]);
                }
            }
            if measure {
                (impulse * (1.0 / dt)).store_array(&mut extras.tension);
                let loaded = impulse.abs().simd_gt(0.0);
                let strain = only(
                    loaded,
                    stretch.abs() * Eight::load_array_ref(simd, &extras.strain_scale),
                );
                total = total + strain;
                taut = taut + only(loaded, one);
                worst = max(strain, worst);
            }
            let (low, high) = (impulse * x).interleave(impulse * y);
            let (front, back) = impulses.as_flattened_mut().split_at_mut(EIGHT);
            low.store_slice(front);
            high.store_slice(back);
        }
        if measure && !self.springs {
            self.strain = Strain {
                total: total.iter().sum(),
                taut: taut.iter().sum(),
                worst: worst.iter().copied().fold(0.0, f32::max),
            };
        }
    }
}
