//! The passes over the blocks of contacts, a vector at a time.
//!
//! Each step starts from the impulses of the last, which is what lets a deep stack stand. But an impulse that has built up to
//! stop a heavy body would then throw it back, like a spring. So a body whose contacts are parting, weighed by their loads,
//! starts afresh; and so does a point that has just taken a blow.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fearless_simd::{dispatch, prelude::*};

use super::blocks::{Blocks, Constraint, ContactBlock};
use super::movers::Movers;
use crate::base::parallel::Workers;
use crate::base::transpose::{Quad, from_quads, to_quads};
use crate::base::wide::{
    BLOCK, Mask, Wide, add_to, load, load_pair, max, min, only, positive, splat, store, width,
};
use crate::physics::body::soft::Softness;
use crate::physics::body::two_points;

#[derive(Clone, Copy)]
pub(super) enum ContactPass {
    /// Applies the impulses of the last step.
    WarmStart,
    /// Before the move.
    Soft(Softness),
    /// After it, this long into the frame.
    Rigid { softness: Softness, elapsed: f32 },
    /// Then for the points that bounce, without friction: with it, Newton's law of restitution can make energy.
    Bounce(Softness),
}

/// A vector of contacts, with the velocities of their bodies.
struct Contacts<'a, S: Simd> {
    simd: S,
    lanes: &'a mut Constraint<[f32; BLOCK]>,
    at: usize,
    normal: [Wide<S>; 2],
    velocities: [[Wide<S>; 4]; 2],
}

impl<S: Simd> Contacts<'_, S> {
    #[inline(always)]
    fn load(&self, field: &[f32; BLOCK]) -> Wide<S> {
        load(self.simd, field, self.at)
    }

    /// How the second body moves as the first sees it, along a direction.
    #[inline(always)]
    fn relative(
        &self,
        [a, b]: &[[Wide<S>; 4]; 2],
        [x, y]: [Wide<S>; 2],
        lever: &[[f32; BLOCK]; 2],
    ) -> Wide<S> {
        ((b[0] - a[0]) * x + (b[1] - a[1]) * y)
            + (b[2] * self.load(&lever[1]) - a[2] * self.load(&lever[0]))
    }

    #[inline(always)]
    fn parting(&self, point: usize) -> Wide<S> {
        let point = &self.lanes.points[point];
        self.relative(&self.velocities, self.normal, &point.lever) + self.load(&point.wall_speed)
    }

    /// Gives the second body an impulse, and the first the opposite, each with its own turning.
    #[inline(always)]
    fn apply(&mut self, [x, y]: [Wide<S>; 2], turning: [Wide<S>; 2]) {
        let [own, other] = load_pair(self.simd, &self.lanes.weight, self.at);
        let [a, b] = &mut self.velocities;
        [a[0], a[1], a[2]] = [a[0] - x * own, a[1] - y * own, a[2] - turning[0] * own];
        [b[0], b[1], b[2]] = [
            b[0] + x * other,
            b[1] + y * other,
            b[2] + turning[1] * other,
        ];
    }

    #[inline(always)]
    fn push(&mut self, pushes: [Wide<S>; 2]) {
        let first = load_pair(self.simd, &self.lanes.points[0].lever, self.at);
        let second = load_pair(self.simd, &self.lanes.points[1].lever, self.at);
        let total = pushes[0] + pushes[1];
        self.apply(
            [self.normal[0] * total, self.normal[1] * total],
            [
                pushes[0] * first[0] + pushes[1] * second[0],
                pushes[0] * first[1] + pushes[1] * second[1],
            ],
        );
    }

    #[inline(always)]
    fn grip(&mut self, grip: Wide<S>) {
        let lever = load_pair(self.simd, &self.lanes.slide_lever, self.at);
        self.apply(
            [-self.normal[1] * grip, self.normal[0] * grip],
            [lever[0] * grip, lever[1] * grip],
        );
    }

    #[inline(always)]
    fn pushes(&self) -> [Wide<S>; 2] {
        [
            self.load(&self.lanes.points[0].push),
            self.load(&self.lanes.points[1].push),
        ]
    }

    #[inline(always)]
    fn warm_start(&mut self) {
        let is_pressing = max(self.velocities[0][3], self.velocities[1][3]).simd_le(0.0);
        let mut pushes = self.pushes();
        let mut grip = only(is_pressing, self.load(&self.lanes.grip));
        for (push, point) in pushes.iter_mut().zip(&mut self.lanes.points) {
            let is_calm = load(self.simd, &point.blow, self.at).simd_eq(0.0);
            *push = only(is_pressing & is_calm, *push);
            grip = only(is_calm, grip);
            store(*push, &mut point.push, self.at);
        }
        store(grip, &mut self.lanes.grip, self.at);
        self.push(pushes);
        self.grip(grip);
    }

    /// Has the points that take part go no slower than `least`.
    #[inline(always)]
    fn solve(
        &mut self,
        parting: [Wide<S>; 2],
        least: [Wide<S>; 2],
        takes_part: Option<[Mask<S>; 2]>,
        compliance: f32,
    ) {
        let [first, second] = &self.lanes.points;
        let mut missing = [
            (least[0] - parting[0]) * self.load(&first.mass),
            (least[1] - parting[1]) * self.load(&second.mass),
        ];
        let mut coupling = [self.load(&first.coupling), self.load(&second.coupling)];
        if let Some([first, second]) = takes_part {
            missing = [only(first, missing[0]), only(second, missing[1])];
            coupling = [
                only(first & second, coupling[0]),
                only(first & second, coupling[1]),
            ];
        }
        let before = self.pushes();
        let changes = two_points::changes::<S>(missing, coupling, before, compliance);
        let pushes = [before[0] + changes[0], before[1] + changes[1]];
        store(pushes[0], &mut self.lanes.points[0].push, self.at);
        store(pushes[1], &mut self.lanes.points[1].push, self.at);
        self.push(changes);
    }

    /// Friction, under this load.
    #[inline(always)]
    fn rub(&mut self, load: Wide<S>) {
        let lanes = &*self.lanes;
        let across = [-self.normal[1], self.normal[0]];
        let sliding = self.relative(&self.velocities, across, &lanes.slide_lever)
            + self.load(&lanes.wall_sliding);
        let limit = load * self.load(&lanes.friction);
        let before = self.load(&lanes.grip);
        let grip = max(
            min(before - sliding * self.load(&lanes.slide_mass), limit),
            -limit,
        );
        store(grip, &mut self.lanes.grip, self.at);
        self.grip(grip - before);
    }

    #[inline(always)]
    fn least_speed(&self, point: usize, softness: Softness) -> Wide<S> {
        let overlap = -self.load(&self.lanes.points[point].gap);
        softness.least_speeds::<S>(overlap, self.load(&self.lanes.recovery))
    }

    #[inline(always)]
    fn solve_softly(&mut self, softness: Softness) {
        let least = [self.least_speed(0, softness), self.least_speed(1, softness)];
        self.solve(
            [self.parting(0), self.parting(1)],
            least,
            None,
            softness.compliance,
        );
        let [first, second] = self.pushes();
        self.rub(first + second);
    }

    /// Finds the new gaps and the blows, and tells the bodies how their contacts are parting.
    #[inline(always)]
    fn follow_move(&mut self, travels: &[[Wide<S>; 4]; 2], elapsed: f32) {
        let slowest = self.load(&self.lanes.slowest);
        let mut hardest = self.load(&self.lanes.hardest);
        let mut work = splat(self.simd, 0.0);
        for index in 0..2 {
            let point = &self.lanes.points[index];
            let gap = self.relative(travels, self.normal, &point.lever)
                + (self.load(&point.wall_speed) * elapsed + self.load(&point.first_gap));
            let (push, parting) = (self.load(&point.push), self.parting(index));
            let met = only(push.simd_gt(0.0), self.load(&point.closing));
            hardest = max(met, hardest);
            work += push * (parting - slowest);
            let point = &mut self.lanes.points[index];
            store(gap, &mut point.gap, self.at);
            store(only(met.simd_gt(slowest), met), &mut point.blow, self.at);
            store(
                only(push.simd_eq(0.0), positive(-parting)),
                &mut point.closing,
                self.at,
            );
        }
        store(hardest, &mut self.lanes.hardest, self.at);
        self.velocities[0][3] += work;
        self.velocities[1][3] += only(self.load(&self.lanes.weight[1]).simd_gt(0.0), work);
    }

    /// The speed at which a point is to leave, or zero.
    #[inline(always)]
    fn bounce(&self, point: usize) -> Wide<S> {
        let point = &self.lanes.points[point];
        let bounce = max(
            self.load(&point.blow) * self.load(&self.lanes.restitution),
            self.load(&self.lanes.kick),
        );
        only(self.load(&point.push).simd_gt(0.0), bounce)
    }

    /// Only points that have met take part.
    #[inline(always)]
    fn solve_rigidly(&mut self, least: [Wide<S>; 2]) {
        let [first, second] = self.pushes();
        let has_met = [first.simd_gt(0.0), second.simd_gt(0.0)];
        self.solve(
            [self.parting(0), self.parting(1)],
            least,
            Some(has_met),
            0.0,
        );
    }

    /// Returns whether any point is then to bounce.
    #[inline(always)]
    fn stop(&mut self, softness: Softness) -> bool {
        self.solve_rigidly([self.least_speed(0, softness), self.least_speed(1, softness)]);
        let [first, second] = self.pushes();
        let bounces = max(self.bounce(0), self.bounce(1)).simd_gt(0.0);
        // The bounce will add to the load.
        self.rub((first + second) * (only(bounces, self.load(&self.lanes.restitution)) + 1.0));
        bounces.any_true()
    }

    #[inline(always)]
    fn rebound(&mut self, softness: Softness) {
        let [first, second] = [self.bounce(0), self.bounce(1)];
        self.solve_rigidly([
            first
                .simd_gt(0.0)
                .select(first, self.least_speed(0, softness)),
            second
                .simd_gt(0.0)
                .select(second, self.least_speed(1, softness)),
        ]);
    }

    /// Adds its impulses, times `sign`, to the totals.
    #[inline(always)]
    fn count(&mut self, sign: f32) {
        let [first, second] = self.pushes();
        let grip = self.load(&self.lanes.grip);
        add_to(&mut self.lanes.pushed[0], self.at, first * sign);
        add_to(&mut self.lanes.pushed[1], self.at, second * sign);
        add_to(&mut self.lanes.gripped, self.at, grip * sign);
    }
}

#[inline(always)]
pub(super) fn gather<S: Simd>(
    simd: S,
    table: &[Quad],
    [own, other]: [&[u32]; 2],
) -> [[Wide<S>; 4]; 2] {
    [
        from_quads(simd, |lane| &table[own[lane] as usize]),
        from_quads(simd, |lane| &table[other[lane] as usize]),
    ]
}

/// Calls `work` for each vector that has any contacts, with its movers.
#[inline(always)]
fn each_vector<S: Simd>(
    simd: S,
    blocks: &mut [ContactBlock],
    velocities: &mut [Quad],
    mut work: impl FnMut(&mut Contacts<'_, S>, [&[u32]; 2]),
) {
    for block in blocks {
        for at in (0..BLOCK).step_by(width::<S>()) {
            if at >= block.len {
                break;
            }
            let movers = [
                &block.movers[0][at..at + width::<S>()],
                &block.movers[1][at..at + width::<S>()],
            ];
            let mut contacts = Contacts {
                simd,
                at,
                normal: load_pair(simd, &block.lanes.normal, at),
                lanes: &mut block.lanes,
                velocities: gather(simd, velocities, movers),
            };
            work(&mut contacts, movers);
            to_quads(simd, contacts.velocities[0], velocities, movers[0]);
            to_quads(simd, contacts.velocities[1], velocities, movers[1]);
        }
    }
}

impl ContactPass {
    /// Returns whether any contact bounces.
    #[inline(always)]
    fn over<S: Simd>(
        self,
        simd: S,
        blocks: &mut [ContactBlock],
        velocities: &mut [Quad],
        travels: &[Quad],
    ) -> bool {
        let mut any_bounces = false;
        match self {
            Self::WarmStart => each_vector(
                simd,
                blocks,
                velocities,
                #[inline(always)]
                |contacts, _| contacts.warm_start(),
            ),
            Self::Soft(softness) => each_vector(
                simd,
                blocks,
                velocities,
                #[inline(always)]
                |contacts, _| contacts.solve_softly(softness),
            ),
            Self::Rigid { softness, elapsed } => each_vector(
                simd,
                blocks,
                velocities,
                #[inline(always)]
                |contacts, movers| {
                    contacts.follow_move(&gather(simd, travels, movers), elapsed);
                    any_bounces |= contacts.stop(softness);
                    contacts.count(1.0);
                },
            ),
            Self::Bounce(softness) => each_vector(
                simd,
                blocks,
                velocities,
                #[inline(always)]
                |contacts, _| {
                    contacts.count(-1.0);
                    contacts.rebound(softness);
                    contacts.count(1.0);
                },
            ),
        }
        any_bounces
    }

    /// Returns whether any contact bounces.
    pub fn run(self, blocks: &mut Blocks, movers: &mut Movers, workers: Workers) -> bool {
        let any_bounces = AtomicBool::new(false);
        let travels = &movers.travels;
        blocks.each(&mut movers.velocities, workers, |blocks, first, velocities| {
            if dispatch!(workers.instructions.0, simd => self.over(simd, blocks, velocities, &travels[first..])) {
                any_bounces.store(true, Relaxed);
            }
        });
        any_bounces.into_inner()
    }
}
