//! What version 2 adds to version 1. Like that, it is frozen: its names are the format.

use std::collections::BTreeMap;

use jostle_core::internal as live;
use jostle_core::{Ball, BallDef, Liquid, Result};
use serde::{Deserialize, Serialize};

use super::sections::damaged;
use crate::look::ColorBy;
use crate::script::Script;

/// The `MORE` section.
#[derive(Serialize, Deserialize)]
pub(super) struct More {
    sleep: bool,
    spins: bool,
    rolling_friction: f32,
    /// One for each group of the `WRLD` section.
    groups: Vec<Group>,
    torques: BTreeMap<u64, f32>,
    motors: BTreeMap<u64, [f32; 2]>,
    color_by_spin: bool,
}

#[derive(Serialize, Deserialize)]
struct Group {
    spins: Option<bool>,
    rolling_friction: Option<f32>,
    /// Viscosity and surface tension.
    liquid: Option<[f32; 2]>,
}

impl More {
    pub fn of(setup: &live::Setup, script: &Script) -> Self {
        let group = |group: &live::Group| Group {
            spins: group.spins,
            rolling_friction: group.rolling_friction,
            liquid: group.liquid.map(live::liquid_properties),
        };
        Self {
            sleep: setup.settings.sleep,
            spins: setup.spins,
            rolling_friction: setup.rolling_friction,
            groups: setup.groups.iter().map(group).collect(),
            torques: setup.torques.clone(),
            motors: setup.motors.clone(),
            color_by_spin: script.look.color_by == ColorBy::Spin,
        }
    }

    pub fn add_to(self, setup: &mut live::Setup, script: &mut Script) -> Result<()> {
        if self.groups.len() != setup.groups.len() {
            return Err(damaged("its sections disagree about the groups"));
        }
        setup.settings.sleep = self.sleep;
        setup.spins = self.spins;
        setup.rolling_friction = self.rolling_friction;
        for (group, more) in setup.groups.iter_mut().zip(self.groups) {
            group.spins = more.spins;
            group.liquid = more.liquid.map(|[viscosity, tension]| {
                Liquid::new()
                    .with_viscosity(viscosity)
                    .with_surface_tension(tension)
            });
            group.rolling_friction = more.rolling_friction;
        }
        setup.torques = self.torques;
        setup.motors = self.motors;
        if self.color_by_spin {
            script.look.color_by = ColorBy::Spin;
        }
        Ok(())
    }
}

/// A record of the `SPIN` section.
pub(super) fn pack_spin(ball: Ball) -> [u32; 2] {
    [ball.angle, ball.spin].map(f32::to_bits)
}

pub(super) fn with_spin(ball: BallDef, record: [u32; 2]) -> BallDef {
    let [angle, spin] = record.map(f32::from_bits);
    ball.with_angle(angle).with_spin(spin)
}
