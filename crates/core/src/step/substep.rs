//! What holds for one substep, and what its batches may read.

use fearless_simd::Level;
use glam::Vec2;

use super::contacts::ContactSettings;
use super::control::SubstepControl;
use super::liquid::{Census, LiquidSettings};
use super::records::Tables;
use super::report::Listening;
use super::statistics::Statistics;
use super::sums::Sums;
use crate::base::mail::Mail;
use crate::base::rows::RowSet;
use crate::base::transpose::Quad;
use crate::model::Model;
use crate::model::forces::{Field, Forces};
use crate::model::groups::Groups;
use crate::model::roster::Roster;
use crate::model::walls::Walls;
use crate::physics::dent::{Dents, GROWING_FRAMES, LAG};
use crate::physics::field::Uniform;
use crate::physics::strike;
use crate::physics::wall::WallSweep;

pub(super) struct Substep {
    /// Its place in the frame.
    pub index: u32,
    pub is_last: bool,
    pub dt: f32,
    pub frame_rate: f32,
    /// Its strength.
    pub gravity: f32,
    /// That of all the balls, under gravity and every field.
    pub weight: f32,
    pub uniform: Uniform,
    pub contacts: ContactSettings,
    pub dents: Dents,
    /// A bit for each group that has friction or bounces, and for each that does the latter.
    pub gripping_groups: u64,
    pub bouncing_groups: u64,
    /// Whether any ball slept when the frame began.
    pub any_asleep: bool,
    /// `None` without drops.
    pub liquid: Option<LiquidSettings>,
    /// The substeps, from this one on, for which viscosity acts in it.
    pub viscous_substeps: f32,
}

impl Substep {
    /// All but what [`Self::start`] fills in. `pin_speed` is that of the fastest pin.
    pub fn new(
        model: &Model,
        control: &SubstepControl,
        statistics: &Statistics,
        drops: Option<Census>,
        pin_speed: f32,
    ) -> Self {
        let Model {
            settings, groups, ..
        } = model;
        let count = control.substeps as f32;
        let dt = control.dt(settings.frame_rate);
        let gravity = Vec2::from(settings.gravity).length();
        let stiffness = control.stiffness();
        let pull = gravity
            + model
                .forces
                .fields
                .values()
                .map(Field::strength)
                .sum::<f32>();
        let growth = settings
            .growth_time
            .map_or(1.0 / (GROWING_FRAMES * count), |seconds| {
                (dt / seconds).min(1.0)
            });
        let unstoppable = model.walls.top_speed.max(pin_speed);
        Self {
            index: 0,
            is_last: false,
            dt,
            frame_rate: settings.frame_rate,
            gravity,
            weight: pull * statistics.mass,
            uniform: Uniform::default(),
            contacts: ContactSettings {
                dt,
                stiffness,
                parts_coincident: false,
                any_spin: !model.balls.columns.spin.is_empty(),
                slowest_strike: strike::slowest(gravity, statistics.mean_radius()),
                impact_threshold: settings.impact_threshold,
            },
            gripping_groups: groups
                .with_material(|it| it.friction + it.restitution + it.rolling_friction > 0.0),
            bouncing_groups: groups.with_material(|it| it.restitution > 0.0),
            any_asleep: statistics.asleep > 0.0,
            liquid: drops.map(|drops| {
                drops.settings(
                    dt,
                    count,
                    (control.liquid_firmness / count).min(1.0),
                    growth,
                )
            }),
            viscous_substeps: 0.0,
            dents: Dents {
                growth,
                // A pile that needs n substeps is about n² deep, so its slowest wave takes about that many to turn.
                rate: (2.0 / (count * count)).min(0.25),
                // The whole world's weight on one contact.
                crushing: 2.0 * pull * dt * dt / stiffness * statistics.weight_in_balls()
                    + LAG * unstoppable * dt,
                typical_mass: statistics.typical_mass(),
                is_driven: unstoppable > 0.0,
            },
        }
    }

    /// Makes it the frame's substep with this index, out of `count`.
    pub fn start(&mut self, model: &Model, index: u32, count: u32) {
        self.index = index;
        self.is_last = index + 1 == count;
        self.contacts.parts_coincident = self.is_last;
        let period = self.liquid.map_or(1, |liquid| liquid.viscous_period);
        self.viscous_substeps = match index % period {
            0 => period.min(count - index) as f32,
            _ => 0.0,
        };
        let time =
            model.time() + f64::from(index) / (f64::from(self.frame_rate) * f64::from(count));
        let fields = model.forces.fields.values();
        self.uniform = Uniform::new(
            model.settings.gravity.into(),
            model.settings.drag,
            fields,
            time,
            self.dt,
        );
    }

    pub fn listening(&self) -> Listening {
        Listening {
            impact_threshold: self.contacts.impact_threshold,
            keeps_supports: self.is_last,
        }
    }

    pub fn sweep<'a>(&self, walls: &'a Walls, groups: &'a Groups) -> WallSweep<'a> {
        WallSweep {
            walls,
            groups,
            gravity: self.gravity,
            frame_rate: self.frame_rate,
            elapsed: 0.0,
            dt: self.dt.into(),
        }
    }
}

/// All that a batch may read while it writes its own rows.
pub(super) struct Shared<'a> {
    pub level: Level,
    pub substep: &'a Substep,
    pub sweep: WallSweep<'a>,
    pub roster: Roster<'a>,
    pub forces: &'a Forces,
    pub records: Tables<&'a [Quad]>,
    /// The records of drops that have found their densities.
    pub pressures: &'a [Quad],
    pub patched: &'a Mail<Sums<f32>>,
    /// The rows that links or strikes will take past the walls. Their batches only move them straight on.
    pub held: &'a RowSet,
    /// The rows that are wholly left to links.
    pub detached: &'a RowSet,
}
