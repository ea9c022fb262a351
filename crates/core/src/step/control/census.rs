//! How stiff the liquids have to be, from what their drops are like and where they are.

use std::f32::consts::FRAC_PI_2;

use glam::Vec2;

use crate::base::limits::AUTO_SUBSTEPS;
use crate::base::parallel::Workers;
use crate::model::Model;
use crate::model::balls::Columns;
use crate::model::forces::Field;
use crate::model::liquid::REACH;
use crate::physics::liquid::{
    COHESION, COURANT, DAMPER_PER_VISCOSITY, LEAST_DAMPER, MOST_DAMPER, MOST_VISCOUS_SUBSTEPS,
    RECOVERY, SLOPE, SPACING, WEAK_DAMPER,
};
use crate::step::substep::LiquidSettings;

/// The target for the mean squeeze under a liquid's own weight. About 1% is usual in weakly compressible SPH.
const MEAN_SQUEEZE: f32 = 0.011;
/// Sound is at least this many times as fast as the drops, by their RMS speed. A shock then squeezes by about a sixth.
const MACH: f32 = 6.0;
/// Cohesion may move a drop by this share of its radius in a substep. Without it, a puddle collapses.
const MOST_COHESION: f32 = 0.004;
/// A substep of a drop costs about as much as this many of a ball. Measured on `water` and `pile`.
const BALLS_PER_DROP: f32 = 6.0;
/// Drops are put apart by no more radii than this at once, so that none passes a wall.
const MOST_PARTING: f32 = 0.1;
const PART_ROWS: usize = 1024;

/// Totals and extremes over the free drops.
#[derive(Clone, Copy, Debug)]
pub(in crate::step) struct Census {
    count: f64,
    asleep: f64,
    mass: f64,
    /// Gravity × depth, and the square of the speed, each times the mass.
    depth: f64,
    squared_speed: f64,
    deepest: f32,
    least_radius: f32,
    greatest_inverse_mass: f32,
    viscosity: f32,
    surface_tension: f32,
}

/// Takes the census in parallel, in parts that do not depend on the threads.
#[derive(Clone, Debug, Default)]
pub(in crate::step) struct CensusTaker(Vec<Census>);

impl CensusTaker {
    /// `None` if there are no free drops.
    pub fn take(&mut self, model: &Model, workers: Workers) -> Option<Census> {
        let census = Census {
            count: 0.0,
            asleep: 0.0,
            mass: 0.0,
            depth: 0.0,
            squared_speed: 0.0,
            deepest: f32::MIN,
            least_radius: model.balls.sizes.drop_radii()?[0],
            greatest_inverse_mass: 0.0,
            viscosity: 0.0,
            surface_tension: 0.0,
        };
        let columns = &model.balls.columns;
        let gravity = Vec2::from(model.settings.gravity);
        self.0.clear();
        self.0.resize(columns.len().div_ceil(PART_ROWS), census);
        workers.each(&mut self.0[..], |part, census| {
            let rows = part * PART_ROWS..columns.len().min((part + 1) * PART_ROWS);
            *census = census.with_drops(&columns.slice(rows), gravity);
        });
        let total = self.0.iter().fold(census, Census::merged);
        (total.count > 0.0).then_some(total)
    }
}

impl Census {
    fn with_drops(mut self, rows: &Columns<&[f32]>, gravity: Vec2) -> Self {
        let reaches = rows.reach.iter().zip(rows.radius);
        if !reaches.fold(false, |any, (reach, radius)| any | (reach > radius)) {
            return self;
        }
        for row in (0..rows.len()).filter(|&row| rows.is_drop(row) && rows.inverse_mass[row] > 0.0)
        {
            let mass = f64::from(1.0 / rows.inverse_mass[row]);
            let depth = rows.anchor(row).dot(gravity);
            self.count += 1.0;
            self.asleep += f64::from(rows.is_asleep(row));
            self.viscosity = self.viscosity.max(rows.viscosity[row]);
            self.surface_tension = self.surface_tension.max(rows.surface_tension[row]);
            self.mass += mass;
            self.depth += mass * f64::from(depth);
            self.squared_speed += mass * f64::from(rows.velocity(row).length_squared());
            self.deepest = self.deepest.max(depth);
            self.greatest_inverse_mass = self.greatest_inverse_mass.max(rows.inverse_mass[row]);
        }
        self
    }

    fn merged(self, other: &Self) -> Self {
        Self {
            count: self.count + other.count,
            asleep: self.asleep + other.asleep,
            viscosity: self.viscosity.max(other.viscosity),
            surface_tension: self.surface_tension.max(other.surface_tension),
            mass: self.mass + other.mass,
            depth: self.depth + other.depth,
            squared_speed: self.squared_speed + other.squared_speed,
            deepest: self.deepest.max(other.deepest),
            greatest_inverse_mass: self.greatest_inverse_mass.max(other.greatest_inverse_mass),
            ..self
        }
    }

    pub fn are_mostly_asleep(&self) -> bool {
        2.0 * self.asleep > self.count
    }

    /// The substeps in a frame that would make the liquids stiff enough.
    pub fn firmness(&self, model: &Model) -> f32 {
        let spacing = SPACING * self.least_radius;
        let half_width = 0.5 * spacing * (self.count as f32).sqrt();
        let fields = model.forces.fields.values();
        let by_fields = half_width
            * fields
                .filter(|field| !matches!(field, Field::Wind { .. }))
                .map(Field::strength)
                .sum::<f32>();
        // Each of these is a pressure over the density. A few drops that have fallen far do not make the rest deep.
        let by_weight = (self.deepest - (self.depth / self.mass) as f32).clamp(
            0.0,
            8.0 * half_width * Vec2::from(model.settings.gravity).length(),
        );
        let by_motion = MACH * MACH * (self.squared_speed / self.mass) as f32;
        let heaviness = (self.mass / self.count) as f32 * self.greatest_inverse_mass;
        let sound = (heaviness * ((by_weight + by_fields) / MEAN_SQUEEZE).max(by_motion)).sqrt();
        let for_cohesion = (COHESION * self.surface_tension * self.greatest_inverse_mass
            / (MOST_COHESION * self.least_radius))
            .sqrt();
        (sound / (COURANT * spacing)).max(for_cohesion) / model.settings.frame_rate
    }

    /// The substeps in a frame that viscosity asks for. Walls hold a liquid only once in each, so they are better than passes,
    /// but every ball pays for them. So it asks for as many as cost no more than its passes do.
    pub fn substeps_for_viscosity(&self, model: &Model) -> f32 {
        let share =
            (BALLS_PER_DROP * self.count as f32 / model.balls.directory.live as f32).min(1.0);
        share * self.passes_for_viscosity(model.settings.frame_rate)
    }

    /// The passes in a frame that the thickest liquid needs.
    pub fn passes_for_viscosity(&self, frame_rate: f32) -> f32 {
        let reach = REACH * self.least_radius;
        self.viscosity * DAMPER_PER_VISCOSITY
            / ((MOST_DAMPER - LEAST_DAMPER) * reach * reach * frame_rate)
    }

    /// `share` is the liquids' firmness over the number of substeps, and `growth` that of a ball in one.
    pub fn settings(
        &self,
        gravity: Vec2,
        dt: f32,
        substeps: f32,
        share: f32,
        growth: f32,
    ) -> LiquidSettings {
        let passes = self
            .passes_for_viscosity(1.0 / dt)
            .min(AUTO_SUBSTEPS as f32 / substeps);
        let viscous_passes = passes.ceil().max(1.0);
        let least_mass = 1.0 / self.greatest_inverse_mass;
        let reach = REACH * self.least_radius;
        let damper =
            LEAST_DAMPER * share + self.viscosity * DAMPER_PER_VISCOSITY * dt / (reach * reach);
        let crossing = COURANT * SPACING * share;
        // In radii. It is rounded, so that a pond that sleeps keeps its settings.
        let depth = 2.0 * (self.deepest - (self.depth / self.mass) as f32)
            / (gravity.length() * self.least_radius);
        let depth = f32::from(((depth as u16).clamp(8, 1 << 14)).next_power_of_two());
        LiquidSettings {
            settling: FRAC_PI_2 * crossing / depth,
            up: -gravity.normalize_or_zero(),
            gravity: gravity.length() * dt * dt,
            dt,
            // The lightest drop's density times the square of the distance that sound goes. Their radii cancel.
            stiffness: least_mass * crossing * crossing * SLOPE,
            least_damper: LEAST_DAMPER * share / viscous_passes,
            viscous_passes: viscous_passes as u32,
            parting: (growth * substeps).min(MOST_PARTING),
            most_cohesion: MOST_COHESION * self.least_radius * least_mass,
            recovery: RECOVERY / substeps,
            viscous_period: (WEAK_DAMPER / damper).clamp(1.0, MOST_VISCOUS_SUBSTEPS) as u32,
            radius: self.least_radius,
            least_mass,
        }
    }
}
