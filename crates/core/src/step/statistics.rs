//! What the choice of substeps needs to know of the balls.

use std::ops::Range;

use fearless_simd::{dispatch, prelude::*};
use glam::Vec2;

use crate::base::parallel::{Workers, runs};
use crate::base::wide::{LANES, load, max, only, splat};
use crate::model::Model;
use crate::model::balls::Columns;
use crate::neighbours::grid::Grid;

/// Totals and extremes over a run of rows.
#[derive(Clone, Debug, Default)]
pub(crate) struct Statistics {
    rows: Range<usize>,
    pub free: f32,
    pub radius: f32,
    per_radius: f32,
    /// Gravity × height.
    potential: f32,
    least_potential: f32,
    pub contacts: f32,
    pub overlap: f32,
    /// The greatest mean overlap of one ball's contacts, and the greatest sum.
    pub worst_overlap: f32,
    pub worst_squeeze: f32,
    /// In radii per second.
    pub top_speed: f32,
    pub squared_speed: f32,
    /// One over density, summed; and the greatest density × speed², had each ball fallen one more diameter.
    lightness: f32,
    top_energy_density: f32,
}

/// Over a radius, this is the squared speed in radii per second that a fall of one diameter adds.
fn fall(gravity: Vec2) -> f32 {
    4.0 * gravity.length()
}

impl Statistics {
    #[inline(always)]
    fn take<S: Simd>(&mut self, simd: S, rows: &Columns<&[f32]>, gravity: Vec2) {
        let zero = splat(simd, 0.0);
        let one = splat(simd, 1.0);
        let rows = rows.slice(self.rows.clone());
        let [
            mut free,
            mut radii,
            mut potential,
            mut contacts,
            mut overlap,
            mut worst,
            mut speed,
            mut speeds,
        ] = [zero; 8];
        let mut lowest = splat(simd, f32::MIN);
        let mut per_radii = zero;
        let mut squeezed = zero;
        let mut lightness = zero;
        let mut energy_density = zero;
        let fallen = fall(gravity);
        let rows = rows.blocks();
        for at in 0..rows.radius.len() {
            let radius = load(simd, &rows.radius[at]);
            let is_free = load(simd, &rows.inverse_mass[at]).simd_gt(0.0);
            let per_radius = only(radius.simd_gt(0.0), one / radius);
            let depth = load(simd, &rows.anchor[0][at]) * gravity.x
                + load(simd, &rows.anchor[1][at]) * gravity.y;
            let contact_count = load(simd, &rows.contact_count[at]);
            let overlap_sum = load(simd, &rows.overlap_sum[at]) * per_radius * 0.5;
            let vx = load(simd, &rows.velocity[0][at]) * per_radius;
            let vy = load(simd, &rows.velocity[1][at]) * per_radius;
            free = free + only(is_free, one);
            radii = radii + only(is_free, radius);
            potential = potential - only(is_free, depth);
            contacts = contacts + contact_count;
            overlap = overlap + overlap_sum;
            speeds = speeds + (vx * vx + vy * vy);
            worst = max(overlap_sum / max(contact_count, one), worst);
            speed = max(vx * vx + vy * vy, speed);
            squeezed = max(overlap_sum, squeezed);
            let light = load(simd, &rows.inverse_mass[at]) * radius * radius;
            lightness = lightness + light;
            energy_density = max(
                only(is_free, (vx * vx + vy * vy + per_radius * fallen) / light),
                energy_density,
            );
            lowest = is_free.select(max(depth, lowest), lowest);
            per_radii = per_radii + only(is_free, per_radius);
        }
        let greatest = |lanes: [f32; LANES]| lanes.into_iter().fold(f32::MIN, f32::max);
        [
            self.free,
            self.radius,
            self.per_radius,
            self.potential,
            self.contacts,
            self.overlap,
            self.squared_speed,
        ] = [
            *free, *radii, *per_radii, *potential, *contacts, *overlap, *speeds,
        ]
        .map(|lanes| lanes.iter().sum());
        self.lightness = lightness.iter().sum();
        self.top_energy_density = greatest(*energy_density);
        self.worst_overlap = greatest(*worst);
        self.worst_squeeze = greatest(*squeezed);
        self.least_potential = -greatest(*lowest);
        self.top_speed = greatest(*speed).sqrt();
    }

    fn merged(self, other: &Self) -> Self {
        Self {
            rows: 0..other.rows.end,
            free: self.free + other.free,
            radius: self.radius + other.radius,
            per_radius: self.per_radius + other.per_radius,
            potential: self.potential + other.potential,
            least_potential: self.least_potential.min(other.least_potential),
            contacts: self.contacts + other.contacts,
            overlap: self.overlap + other.overlap,
            worst_overlap: self.worst_overlap.max(other.worst_overlap),
            worst_squeeze: self.worst_squeeze.max(other.worst_squeeze),
            lightness: self.lightness + other.lightness,
            top_energy_density: self.top_energy_density.max(other.top_energy_density),
            top_speed: self.top_speed.max(other.top_speed),
            squared_speed: self.squared_speed + other.squared_speed,
        }
    }

    /// √(gravity × mean depth), in radii per second.
    pub fn depth_speed(&self) -> f32 {
        ((self.potential / self.free - self.least_potential)
            .max(0.0)
            .sqrt()
            * self.free
            / self.radius)
            .max(0.0)
    }

    /// How fast a typical ball would have to go to strike as hard as the densest do. Zero unless they are far denser.
    pub fn heavy_speed(&self, gravity: Vec2) -> f32 {
        const ORDINARY_CONTRAST: f32 = 4.0;
        let ordinary =
            self.top_speed * self.top_speed + fall(gravity) * (self.per_radius / self.free);
        (self.top_energy_density * (self.lightness / self.free) - ORDINARY_CONTRAST * ordinary)
            .max(0.0)
            .sqrt()
    }

    /// One for equal radii, and more the more they differ.
    pub fn disparity(&self) -> f32 {
        (self.radius / self.free * (self.per_radius / self.free)).max(1.0)
    }
}

/// Takes statistics in parallel, in parts that do not depend on the threads.
#[derive(Clone, Debug, Default)]
pub(super) struct Sampler(Vec<Statistics>);

impl Sampler {
    /// Of the balls that collide.
    pub fn sample(&mut self, model: &Model, grid: &Grid, workers: Workers) -> Statistics {
        let non_colliding = grid
            .batches
            .iter()
            .find(|batch| grid.levels[batch.level].non_colliding);
        let colliding_rows = non_colliding.map_or(grid.len(), |batch| batch.rows.start);
        self.0.clear();
        self.0
            .extend(runs(colliding_rows, 4096).map(|rows| Statistics {
                rows,
                ..Statistics::default()
            }));
        let columns = model.balls.columns.view();
        let gravity = model.settings.gravity.into();
        workers.each(
            &mut self.0,
            |_, part| dispatch!(workers.instructions.0, simd => part.take(simd, &columns, gravity)),
        );
        let nothing = Statistics {
            least_potential: f32::MAX,
            ..Statistics::default()
        };
        self.0.iter().fold(nothing, Statistics::merged)
    }
}
