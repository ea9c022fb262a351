//! What holds for one substep, and what its batches may read.

use std::collections::BTreeMap;

use super::birth::GROWING_FRAMES;
use super::contacts::ContactSettings;
use super::control::SubstepControl;
use super::links::LinkStep;
use crate::model::Model;
use crate::model::balls::{Columns, Details, Directory};
use crate::model::forces::Field;
use crate::physics::field::Uniform;
use crate::physics::wall::WallSweep;

pub(super) struct Substep {
    pub dt: f32,
    /// How many make the frame.
    pub count: u32,
    pub uniform: Uniform,
    pub contacts: ContactSettings,
    pub links: LinkStep,
    /// The share of its radius that a shrunken ball grows by, if there is any.
    pub growth: Option<f32>,
}

impl Substep {
    pub fn new(model: &Model, control: &SubstepControl, growing: bool, index: u32) -> Self {
        let Model {
            settings,
            groups,
            forces,
            ..
        } = model;
        let count = control.substeps;
        let dt = control.dt(settings.frame_rate);
        let time =
            model.time() + f64::from(index) / (f64::from(settings.frame_rate) * f64::from(count));
        let measure = index + 1 == count;
        Self {
            dt,
            count,
            uniform: Uniform::new(
                settings.gravity.into(),
                settings.drag,
                forces.fields.values(),
                time,
                dt,
            ),
            contacts: ContactSettings {
                dt,
                softness: 1.0 / control.stiffness(),
                material: groups.material(0),
                any_friction: groups.any_friction(),
                any_bounce: groups.any_bounce(),
                impact_threshold: settings.impact_threshold,
                measure,
            },
            links: LinkStep {
                dt,
                firmness: control.link_share(),
                measure,
            },
            growth: growing.then(|| 1.0 / (GROWING_FRAMES * count as f32)),
        }
    }
}

/// All that a batch may read while it writes its own rows.
pub(super) struct Shared<'a> {
    pub substep: &'a Substep,
    pub sweep: WallSweep<'a>,
    pub fields: &'a BTreeMap<u64, Field>,
    pub slots: &'a [u32],
    directory: &'a Directory,
}

impl<'a> Shared<'a> {
    /// Parts the model into that, and the columns.
    pub fn split(model: &'a mut Model, substep: &'a Substep) -> (Self, Columns<&'a mut [f32]>) {
        let Model {
            balls,
            walls,
            groups,
            forces,
            ..
        } = model;
        let sweep = WallSweep {
            walls,
            groups,
            dt: substep.dt.into(),
            substeps: substep.count,
        };
        let shared = Self {
            substep,
            sweep,
            fields: &forces.fields,
            slots: &balls.slots,
            directory: &balls.directory,
        };
        (shared, balls.columns.view_mut())
    }

    pub fn details(&self, row: usize) -> &Details {
        self.directory.details(self.slots[row])
    }
}
