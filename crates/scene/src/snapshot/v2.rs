//! What version 2 adds to version 1. Like that, it is frozen: its names are the format.

use std::collections::BTreeMap;
use std::io::{self, Write};

use jostle_core::internal as live;
use jostle_core::{BallId, Liquid, Result, World};
use serde::{Deserialize, Serialize};

use super::sections::{Sections, bytes_of, damaged, records_in, write_section};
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
    /// By id, for those that have any of it.
    obstacles: BTreeMap<u64, Obstacle>,
    in_sensors: Vec<[u64; 2]>,
    solid_rings: Vec<usize>,
    carried: BTreeMap<u64, [f32; 2]>,
    growth_time: Option<f32>,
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

#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Obstacle {
    torque: f32,
    sensor: bool,
    kick: f32,
}

impl More {
    pub fn of(setup: &live::Setup, script: &Script) -> Self {
        let group = |group: &live::Group| Group {
            spins: group.spins,
            rolling_friction: group.rolling_friction,
            liquid: group.liquid.map(live::liquid_properties),
        };
        let obstacles = setup.obstacles.iter().map(
            |&live::PlacedObstacle {
                 id,
                 torque,
                 sensor,
                 kick,
                 ..
             }| {
                (
                    id,
                    Obstacle {
                        torque,
                        sensor,
                        kick,
                    },
                )
            },
        );
        Self {
            sleep: setup.settings.sleep,
            spins: setup.spins,
            rolling_friction: setup.rolling_friction,
            groups: setup.groups.iter().map(group).collect(),
            obstacles: obstacles
                .filter(|(_, more)| *more != Obstacle::default())
                .collect(),
            in_sensors: setup.in_sensors.clone(),
            solid_rings: setup.solid_rings.clone(),
            carried: setup.carried.clone(),
            growth_time: setup.settings.growth_time,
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
        for obstacle in &mut setup.obstacles {
            if let Some(more) = self.obstacles.get(&obstacle.id) {
                obstacle.torque = more.torque;
                obstacle.sensor = more.sensor;
                obstacle.kick = more.kick;
            }
        }
        setup.in_sensors = self.in_sensors;
        setup.solid_rings = self.solid_rings;
        setup.carried = self.carried;
        setup.settings.growth_time = self.growth_time;
        setup.torques = self.torques;
        setup.motors = self.motors;
        if self.color_by_spin {
            script.look.color_by = ColorBy::Spin;
        }
        Ok(())
    }
}

/// The `SPIN`, `TAGS` and `PUSH` sections each have two words for every ball, or none.
pub(super) fn write_for_each_ball(world: &World, out: &mut impl Write) -> io::Result<()> {
    let any_turns = live::any_turns(world);
    let any_tags = world.balls().any(|ball| ball.tag != 0);
    let spins = world
        .balls()
        .take_while(|_| any_turns)
        .map(|ball| [ball.angle, ball.spin].map(f32::to_bits));
    let tags = world
        .balls()
        .take_while(|_| any_tags)
        .map(|ball| [ball.tag as u32, (ball.tag >> 32) as u32]);
    let pushes = live::bulk_forces(world).map(|force| force.map(f32::to_bits));
    write_section(out, b"SPIN", &bytes_of(spins))?;
    write_section(out, b"TAGS", &bytes_of(tags))?;
    write_section(out, b"PUSH", &bytes_of(pushes))
}

pub(super) fn read_for_each_ball(sections: &Sections<'_>, world: &mut World) -> Result<()> {
    let ids: Vec<BallId> = world.balls().map(|ball| ball.id).collect();
    let records = |tag| {
        let records = records_in::<2>(sections.get(tag)?)?;
        let is_whole = [0, ids.len()].contains(&records.len());
        is_whole
            .then_some(records)
            .ok_or_else(|| damaged("its sections disagree about the balls"))
    };
    for (&id, bits) in ids
        .iter()
        .zip(records(b"SPIN")?)
        .filter(|&(_, bits)| bits != [0; 2])
    {
        live::restore_turning(world, id, bits.map(f32::from_bits))?;
    }
    for (&id, [low, high]) in ids.iter().zip(records(b"TAGS")?) {
        world.set_tag(id, u64::from(high) << 32 | u64::from(low))?;
    }
    live::restore_bulk_forces(
        world,
        records(b"PUSH")?.map(|bits| bits.map(f32::from_bits)),
    )
}
