//! What holds for one substep, and what its batches may read.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::Vec2;

use super::contacts::ContactSettings;
use super::control::SubstepControl;
use super::liquid::{Census, LiquidSettings};
use super::statistics::Statistics;
use crate::base::wide::{LANES, lanes};
use crate::model::Model;
use crate::model::balls::{Columns, Details, Directory};
use crate::model::forces::Field;
use crate::model::groups::Groups;
use crate::model::walls::Walls;
use crate::physics::dent::{DENT, Dents, GROWING_FRAMES, LAG, YIELD};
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
    pub uniform: Uniform,
    pub contacts: ContactSettings,
    pub dents: Dents,
    /// `None` without drops.
    pub liquid: Option<LiquidSettings>,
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
        let softness = 1.0 / control.stiffness();
        let any_friction = groups.any_friction();
        let pull = gravity
            + model
                .forces
                .fields
                .values()
                .map(Field::strength)
                .sum::<f32>();
        let unstoppable = model.walls.top_speed.max(pin_speed);
        Self {
            index: 0,
            is_last: false,
            dt,
            frame_rate: settings.frame_rate,
            gravity,
            uniform: Uniform::default(),
            contacts: ContactSettings {
                dt,
                softness,
                material: groups.material(0),
                any_friction,
                any_spin: any_friction && !model.balls.columns.spin.is_empty(),
                any_bounce: groups.any_bounce(),
                slowest_strike: strike::slowest(gravity, statistics.mean_radius()),
                impact_threshold: settings.impact_threshold,
            },
            liquid: drops
                .map(|drops| drops.settings(dt, count, (control.liquid_firmness / count).min(1.0))),
            dents: Dents {
                growth: settings
                    .growth_time
                    .map_or(1.0 / (GROWING_FRAMES * count), |seconds| {
                        (dt / seconds).min(1.0)
                    }),
                dent: if any_friction { DENT } else { 0.0 },
                // A pile that needs n substeps is about n² deep, so its slowest wave takes about that many to turn.
                rate: if any_friction {
                    (2.0 / (count * count)).min(0.25)
                } else {
                    1.0
                },
                // The whole world's weight on one contact.
                crushing: 2.0 * pull * dt * dt * softness * statistics.weight_in_balls()
                    + LAG * unstoppable * dt,
                gives: if unstoppable > 0.0 { YIELD } else { 0.0 },
            },
        }
    }

    /// Makes it the frame's substep with this index, out of `count`.
    pub fn start(&mut self, model: &Model, index: u32, count: u32) {
        self.index = index;
        self.is_last = index + 1 == count;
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

/// The rows that links or strikes will take past the walls. Their batches only move them straight on.
#[derive(Clone, Debug, Default)]
pub(super) struct Held(Vec<u8>);

impl Held {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn insert(&mut self, row: usize) {
        if self.0.len() <= row / LANES {
            self.0.resize(row / LANES + 1, 0);
        }
        self.0[row / LANES] |= 1 << (row % LANES);
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.0.clone_from(&other.0);
    }

    /// A bit for each lane of a block.
    #[inline(always)]
    pub fn in_block(&self, block: usize) -> u64 {
        self.0.get(block).copied().unwrap_or(0).into()
    }

    /// Those among these rows, which are whole blocks.
    pub fn among(&self, rows: Range<usize>) -> impl Iterator<Item = usize> {
        let blocks = rows.start / LANES..(rows.end / LANES).min(self.0.len());
        blocks.flat_map(|block| lanes(self.in_block(block)).map(move |lane| block * LANES + lane))
    }
}

/// What one of the patch's pairs adds to the sums of one of its balls.
#[derive(Clone, Copy, Debug)]
pub(super) struct Patched {
    pub row: usize,
    pub sums: [f32; 4],
    /// The impulse along its surface; or, while the drops find their densities, its part of that.
    pub more: f32,
}

/// All that a batch may read while it writes its own rows.
pub(super) struct Shared<'a> {
    pub substep: &'a Substep,
    pub sweep: WallSweep<'a>,
    pub fields: &'a BTreeMap<u64, Field>,
    pub held: &'a Held,
    /// In order of row.
    pub patched: &'a [Patched],
    slots: &'a [u32],
    directory: &'a Directory,
}

impl<'a> Shared<'a> {
    /// Parts the model into that, and the columns.
    pub fn split(
        model: &'a mut Model,
        substep: &'a Substep,
        held: &'a Held,
        patched: &'a [Patched],
    ) -> (Self, Columns<&'a mut [f32]>) {
        let Model {
            balls,
            walls,
            groups,
            forces,
            ..
        } = model;
        let shared = Self {
            substep,
            sweep: substep.sweep(walls, groups),
            fields: &forces.fields,
            held,
            patched,
            slots: &balls.slots,
            directory: &balls.directory,
        };
        (shared, balls.columns.view_mut())
    }

    pub fn details(&self, row: usize) -> &Details {
        self.directory.details(self.slots[row])
    }
}
