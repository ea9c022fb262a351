//! Works out, once the substeps have been chosen, what holds for all those of a frame.

use glam::Vec2;

use super::SubstepControl;
use super::census::Census;
use super::statistics::Statistics;
use crate::base::limits;
use crate::model::Model;
use crate::model::forces::Field;
use crate::physics::dent::Dents;
use crate::physics::field::Uniform;
use crate::physics::recovery::{LAG, RECOVERY_FRAMES};
use crate::physics::strike;
use crate::step::substep::{ContactSettings, Substep};

impl Substep {
    /// All but what [`Self::start`] fills in. `unstoppable` is the speed of the fastest pin or wall that pushes.
    pub fn new(
        model: &Model,
        control: &SubstepControl,
        statistics: &Statistics,
        drops: Option<Census>,
        unstoppable: f32,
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
            .map_or(1.0 / (RECOVERY_FRAMES * count), |seconds| {
                (dt / seconds).min(1.0)
            });
        let slowest_strike = strike::slowest(gravity, statistics.mean_radius());
        // What meets faster than that may have bounced away again before the frame ends.
        let for_touches = groups.any_watched().then_some(slowest_strike);
        let masses = || model.bodies.list.iter().map(|body| body.mass);
        let mass = statistics.mass + masses().sum::<f32>();
        let typical_mass = statistics.typical_mass();
        Self {
            index: 0,
            is_last: false,
            time: 0.0,
            keeps_supports: false,
            dt,
            frame_rate: settings.frame_rate,
            gravity,
            weight: pull * mass,
            uniform: Uniform::default(),
            own_groups: groups.with_own_forces(),
            extras: [Uniform::default(); limits::GROUPS],
            contacts: ContactSettings {
                dt,
                stiffness,
                parts_coincident: false,
                any_spin: !model.balls.columns.spin.is_empty(),
                slowest_strike,
                impact_threshold: settings
                    .impact_threshold
                    .into_iter()
                    .chain(for_touches)
                    .reduce(f32::min),
            },
            gripping_groups: groups
                .with_material(|it| it.friction + it.restitution + it.rolling_friction > 0.0),
            bouncing_groups: groups.with_material(|it| it.restitution > 0.0),
            any_asleep: statistics.asleep > 0.0,
            liquid: drops.map(|drops| {
                drops.settings(
                    settings.gravity.into(),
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
                crushing: 2.0 * pull * dt * dt / stiffness * statistics.in_balls(mass)
                    + LAG * unstoppable * dt,
                typical_mass,
                any_heavy_body: masses().any(|mass| mass > strike::MASS_CONTRAST * typical_mass),
                is_driven: unstoppable > 0.0,
            },
        }
    }
}
