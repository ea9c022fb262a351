//! What the container does to a vector of balls.

use fearless_simd::prelude::*;
use glam::Vec2;

use super::{Mover, Unfinished};
use crate::base::wide::{
    BLOCK, Mask, NARROWEST, Wide, lanes, load, load_pair, max, min, no_lanes, only, set_bits,
    spilled, splat, store, vectors, width,
};
use crate::model::balls::Columns;
use crate::model::event::{Impact, Target};
use crate::model::settings::Container;
use crate::neighbours::list::NeighbourList;
use crate::step::report::Observations;
use crate::step::shared::Shared;
use crate::step::supports::Support;

/// The balls of a batch that could reach the container without leaving their skins. No others need look for it.
#[derive(Clone, Debug, Default)]
pub(in crate::step) struct ByContainer {
    /// For each group of [`NARROWEST`] rows, whether it has one.
    groups: Vec<bool>,
    /// The count of sorts, and the container, that they were found for.
    found_for: (u64, Option<Container>),
}

impl ByContainer {
    #[inline(always)]
    pub fn update<S: Simd>(
        &mut self,
        simd: S,
        shared: &Shared<'_>,
        list: &NeighbourList,
        own: &Columns<&mut [f32]>,
    ) -> &[bool] {
        let container = shared.sweep.walls.container;
        let now = (shared.sorts, container);
        if !list.is_listed() {
            // They have no skins.
            self.groups.clear();
            self.groups
                .resize(own.len() / NARROWEST, container.is_some());
        } else if self.found_for != now {
            self.found_for = now;
            self.groups.clear();
            let reach = splat(simd, list.largest_radius + list.skin);
            for at in vectors::<S>(own.len()) {
                let anchor = load_pair(simd, &own.anchor, at);
                let is_near = leaves(simd, container, anchor, [splat(simd, 0.0); 2], reach);
                let bits = (is_near & load(simd, own.radius, at).simd_gt(0.0)).to_bitmask();
                let firsts = (0..width::<S>() / NARROWEST).map(|group| group * NARROWEST);
                self.groups
                    .extend(firsts.map(|lane| bits >> lane & 0b1111 != 0));
            }
        }
        &self.groups
    }
}

impl Mover<'_> {
    /// Of these lanes of a vector, which can meet only the container: those that meet a box without friction or bounce.
    #[inline(always)]
    pub(super) fn smooth_at_box(&self, at: usize, lanes: u64) -> u64 {
        let gripping = self.shared.substep.gripping_groups & self.groups;
        let group = |lane: usize| self.group(at + lane);
        match self.shared.sweep.walls.container {
            Some(Container::Box { .. }) if gripping == 0 => lanes,
            Some(Container::Box { .. }) => {
                let smooth = set_bits(lanes).filter(|&lane| gripping >> group(lane) & 1 == 0);
                smooth.fold(0, |bits, lane| bits | 1 << lane)
            }
            _ => 0,
        }
    }

    /// All that the box does to those, which spares them the slow path. Returns what it did to their velocities.
    #[inline(always)]
    pub(super) fn stop_at_box<S: Simd>(
        &self,
        simd: S,
        own: &mut Columns<&mut [f32]>,
        near: &Unfinished,
        chosen: Mask<S>,
        seen: &mut Observations,
    ) -> [[f32; BLOCK]; 2] {
        let mut stops = [[0.0; BLOCK]; 2];
        let Some(Container::Box { min, max }) = self.shared.sweep.walls.container else {
            return stops;
        };
        let at = near.at;
        let radius = load(simd, own.radius, at);
        for axis in 0..2 {
            let anchor = load(simd, own.anchor[axis], at);
            let mut offset = load(simd, own.offset[axis], at);
            let free = load(simd, own.velocity[axis], at);
            let mut velocity = free;
            let change = stop_between::<S>(
                [
                    radius - (anchor - min[axis]),
                    -radius - (anchor - max[axis]),
                ],
                chosen,
                load(simd, &near.velocity[axis], 0),
                &mut offset,
                &mut velocity,
            );
            store(offset, own.offset[axis], at);
            store(velocity, own.velocity[axis], at);
            store(velocity - free, &mut stops[axis], 0);
            if let Some(threshold) = self.shared.substep.contacts.impact_threshold {
                for lane in lanes(change.abs().simd_ge(threshold) & change.abs().simd_gt(0.0)) {
                    let change = Vec2::AXES[axis] * spilled(change)[lane];
                    seen.impacts.push(self.box_impact(own, at + lane, change));
                }
            }
        }
        stops
    }

    /// `stop` is what the box did to the ball's velocity.
    #[inline(always)]
    pub(super) fn note_box(
        &self,
        own: &Columns<&mut [f32]>,
        row: usize,
        stop: [f32; 2],
        seen: &mut Observations,
    ) {
        for (axis, change) in Vec2::AXES.into_iter().zip(stop) {
            if change != 0.0 {
                seen.supports.push(Support {
                    ball: self.shared.roster.details(self.first_row + row).id,
                    target: Target::Container,
                    point: own.exact_position(row),
                    normal: axis * change.signum(),
                    force: axis * (change / own.inverse_mass[row]),
                });
            }
        }
    }

    /// `change` is the part of the change in the ball's velocity that it brought on itself.
    #[cold]
    fn box_impact(&self, own: &Columns<&mut [f32]>, row: usize, change: Vec2) -> Impact {
        let details = self.shared.roster.details(self.first_row + row);
        let normal = change.normalize_or_zero();
        Impact {
            ball: details.id,
            target: Target::Container,
            speed: change.length(),
            point: own.position(row) - normal * own.radius[row],
            normal,
            impulse: change.length() * details.mass,
        }
    }
}

/// On one axis. Returns the opposite of the velocity that each ball brought into the wall that stopped it.
#[inline(always)]
fn stop_between<S: Simd>(
    [lowest, highest]: [Wide<S>; 2],
    chosen: Mask<S>,
    brought: Wide<S>,
    offset: &mut Wide<S>,
    velocity: &mut Wide<S>,
) -> Wide<S> {
    let middle = (lowest + highest) * 0.5;
    let lowest = min(lowest, middle);
    let highest = max(highest, middle);
    let below = chosen & offset.simd_lt(lowest);
    let above = chosen & offset.simd_gt(highest);
    *offset = below.select(lowest, above.select(highest, *offset));
    *velocity = only(
        !((below & velocity.simd_lt(0.0)) | (above & velocity.simd_gt(0.0))),
        *velocity,
    );
    only(
        (above & brought.simd_gt(0.0)) | (below & brought.simd_lt(0.0)),
        -brought,
    )
}

/// The balls that are not wholly inside the container.
#[inline(always)]
pub(in crate::step) fn leaves<S: Simd>(
    simd: S,
    container: Option<Container>,
    anchor: [Wide<S>; 2],
    [x, y]: [Wide<S>; 2],
    radius: Wide<S>,
) -> Mask<S> {
    match container {
        None => no_lanes(simd),
        Some(Container::Box { min, max }) => {
            ((anchor[0] - min[0]) + x).simd_lt(radius)
                | ((anchor[1] - min[1]) + y).simd_lt(radius)
                | ((anchor[0] - max[0]) + x).simd_gt(-radius)
                | ((anchor[1] - max[1]) + y).simd_gt(-radius)
        }
        Some(Container::Circle {
            center,
            radius: rim,
        }) => {
            let x = (anchor[0] - center[0]) + x;
            let y = (anchor[1] - center[1]) + y;
            let room = -radius + rim;
            (x * x + y * y).simd_gt(room * room.abs() * (1.0 - 4.0 * f32::EPSILON))
        }
    }
}
