//! What the choice of substeps needs to know of the balls that collide.

use std::ops::Range;

use fearless_simd::{dispatch, f32x8, prelude::*};
use glam::Vec2;

use crate::base::parallel::{Workers, runs};
use crate::base::wide::{max, only};
use crate::model::Model;
use crate::model::balls::GONE;
use crate::model::balls::flags::ASLEEP;
use crate::notes::{Noted, Notes};

const PART_ROWS: usize = 1024;
/// A heap is this many times as high as its mean. What is higher lies on something else, and weighs on no pile. That holds
/// for a triangle.
const TALLEST: f32 = 3.0;
/// Sums across rows have the same lanes on every processor, so that they have the same bits.
const LANES: usize = 8;
type Lanes<S> = f32x8<S>;

/// From a column that may be out of use.
#[inline(always)]
fn load<S: Simd>(simd: S, column: &[f32], at: usize) -> Lanes<S> {
    match column.get(at..at + LANES) {
        Some(values) => Lanes::from_slice(simd, values),
        None => Lanes::splat(simd, 0.0),
    }
}

/// Declares [`Statistics`], and how its parts combine.
macro_rules! statistics {
    (totals { $($(#[$total_doc:meta])* $total:ident,)* } greatest { $($(#[$most_doc:meta])* $most:ident,)* }) => {
        /// Totals and extremes: as numbers, or for each lane.
        #[derive(Clone, Copy, Debug, Default)]
        pub(crate) struct Statistics<T = f32> {
            $($(#[$total_doc])* pub $total: T,)*
            $($(#[$most_doc])* pub $most: T,)*
        }

        impl<T: Copy> Statistics<T> {
            #[inline(always)]
            fn new(zero: T, least: T) -> Self { Self { $($total: zero,)* $($most: least,)* } }
        }

        impl<S: Simd> Statistics<Lanes<S>> {
            #[inline(always)]
            fn add(&mut self, more: Self) {
                $(self.$total += more.$total;)*
                $(self.$most = max(more.$most, self.$most);)*
            }

            #[inline(always)]
            fn across_lanes(self) -> Statistics {
                Statistics {
                    $($total: self.$total.to_array().into_iter().sum(),)*
                    $($most: self.$most.to_array().into_iter().fold(f32::MIN, f32::max),)*
                }
            }
        }

        impl Statistics {
            fn merged(self, other: Self) -> Self {
                Self { $($total: self.$total + other.$total,)* $($most: self.$most.max(other.$most),)* }
            }
        }
    };
}

statistics! {
    totals {
        /// Balls that are not pinned. The next six totals are theirs alone.
        free,
        /// Those that have friction.
        rough,
        radius,
        per_radius,
        mass,
        inverse_mass,
        /// Gravity × depth.
        depth,
        /// Sleepers, even if they do not collide.
        asleep,
        contacts,
        /// In diameters.
        overlap,
        /// In radii per second.
        squared_speed,
    }
    greatest {
        deepest,
        /// The opposite of the least depth.
        highest,
        top_squared_speed,
        /// The mean overlap of one ball's contacts, and their sum.
        worst_overlap,
        worst_squeeze,
    }
}

#[inline(always)]
fn take<S: Simd>(simd: S, rows: &Noted<&[f32]>, gravity: Vec2, ceiling: f32) -> Statistics {
    let one = Lanes::splat(simd, 1.0);
    let least = Lanes::splat(simd, f32::MIN);
    let mut all = Statistics::new(Lanes::splat(simd, 0.0), least);
    for at in (0..rows.len()).step_by(LANES) {
        let radius = load(simd, rows.radius, at);
        let inverse_mass = load(simd, rows.inverse_mass, at);
        let collides = load(simd, rows.contact_radius, at).simd_gt(GONE) & radius.simd_gt(0.0);
        let is_free = collides & inverse_mass.simd_gt(0.0);
        let per_radius = only(collides, one / radius);
        let [x, y] = [
            load(simd, rows.anchor[0], at),
            load(simd, rows.anchor[1], at),
        ];
        let depth = max(x * gravity.x + y * gravity.y, Lanes::splat(simd, ceiling));
        let contacts = load(simd, rows.notes.contact_count, at);
        let overlap = load(simd, rows.notes.overlap_sum, at) * per_radius * 0.5;
        let [vx, vy] = [
            load(simd, rows.velocity[0], at),
            load(simd, rows.velocity[1], at),
        ];
        let squared_speed = (vx * vx + vy * vy) * per_radius * per_radius;
        let flags = load(simd, rows.flags, at).to_bits().cast_signed();
        all.add(Statistics {
            free: only(is_free, one),
            rough: only(is_free & load(simd, rows.friction, at).simd_gt(0.0), one),
            radius: only(is_free, radius),
            per_radius: only(is_free, per_radius),
            mass: only(is_free, one / inverse_mass),
            inverse_mass: only(is_free, inverse_mass),
            depth: only(is_free, depth),
            asleep: only((flags & ASLEEP).simd_gt(0), one),
            contacts,
            overlap,
            squared_speed,
            deepest: is_free.select(depth, least),
            highest: is_free.select(-depth, least),
            top_squared_speed: squared_speed,
            worst_overlap: overlap / max(contacts, one),
            worst_squeeze: overlap,
        });
    }
    all.across_lanes()
}

impl Statistics {
    fn mean(&self, total: f32) -> f32 {
        total / self.free.max(1.0)
    }

    pub fn share_of_rough(&self) -> f32 {
        self.mean(self.rough)
    }

    pub fn mean_radius(&self) -> f32 {
        self.mean(self.radius)
    }

    /// The harmonic mean, which a few heavy balls do not move.
    pub fn typical_mass(&self) -> f32 {
        1.0 / self.mean(self.inverse_mass)
    }

    /// A mass, over that of a typical ball.
    pub fn in_balls(&self, mass: f32) -> f32 {
        mass * self.mean(self.inverse_mass)
    }

    /// In radii per second.
    pub fn rms_speed(&self) -> f32 {
        self.mean(self.squared_speed).sqrt()
    }

    /// √(gravity × mean height), in radii per second.
    pub fn depth_speed(&self) -> f32 {
        ((self.deepest - self.mean(self.depth)).max(0.0).sqrt() / self.mean_radius()).max(0.0)
    }

    /// One for equal radii, and more the more they differ.
    pub fn disparity(&self) -> f32 {
        (self.mean_radius() * self.mean(self.per_radius)).max(1.0)
    }
}

/// Takes statistics in parallel, in parts that do not depend on the threads.
#[derive(Clone, Debug, Default)]
pub(in crate::step) struct Sampler(Vec<(Range<usize>, Statistics)>);

impl Sampler {
    pub fn sample(&mut self, model: &mut Model, notes: &mut Notes, workers: Workers) -> Statistics {
        model.balls.pad();
        notes.follow_rows(&mut model.balls);
        // A part that has yet to be sampled reaches above any ceiling.
        let unseen = Statistics::new(0.0, f32::INFINITY);
        let parts = runs(model.balls.row_count(), PART_ROWS);
        self.0.clear();
        self.0.extend(parts.map(|rows| (rows, unseen)));
        let mut all = self.sample_below(model, notes, f32::MIN, workers);
        let ceiling = all.deepest - TALLEST * (all.deepest - all.mean(all.depth));
        if -all.highest < ceiling {
            all = self.sample_below(model, notes, ceiling, workers);
        }
        model.balls.trim();
        notes.follow_rows(&mut model.balls);
        all
    }

    /// No ball counts as less deep than the `ceiling`. Only the parts that reach above it are sampled.
    fn sample_below(
        &mut self,
        model: &Model,
        notes: &Notes,
        ceiling: f32,
        workers: Workers,
    ) -> Statistics {
        let columns = Noted::of(model, notes);
        let gravity = model.settings.gravity.into();
        workers.each(&mut self.0[..], |_, (rows, part)| {
            if -part.highest < ceiling {
                *part = dispatch!(workers.instructions.0, simd => {
                    take(simd, &columns.slice(rows.clone()), gravity, ceiling)
                });
            }
        });
        self.0
            .iter()
            .map(|&(_, part)| part)
            .reduce(Statistics::merged)
            .unwrap_or_default()
    }
}
