//! The tables that set the stage: the world, its walls and forces, and what happens when.

use glam::Vec2;
use jostle_core::internal::{error, invalid, over_limit, point, positive};
use jostle_core::{
    ErrorKind, Force, GroupDef, GroupId, Liquid, ObstacleDef, Result, Substeps, World, limits,
};

use super::keys::{Maybe, area, one_of, register};
use super::tables;
use super::values::{Point, Reference, SubstepCount};
use crate::action::Action;
use crate::look::Look;
use crate::region::{Area, Region};
use crate::simulation::Simulation;

pub(super) fn group_of(simulation: &Simulation, name: &Option<String>) -> Result<GroupId> {
    name.as_ref()
        .map_or(Ok(GroupId::DEFAULT), |name| simulation.group_named(name))
}

impl tables::World {
    pub fn apply(&self, world: &mut World) -> Result<()> {
        self.gravity
            .map(|gravity| world.set_gravity(gravity))
            .transpose()?;
        self.frame_rate
            .map(|rate| world.set_frame_rate(rate))
            .transpose()?;
        self.drag.map(|drag| world.set_drag(drag)).transpose()?;
        self.friction
            .map(|friction| world.set_friction(friction))
            .transpose()?;
        self.restitution
            .map(|restitution| world.set_restitution(restitution))
            .transpose()?;
        self.rolling_friction
            .map(|share| world.set_rolling_friction(share))
            .transpose()?;
        self.growth_time
            .map(|seconds| world.set_growth_time(seconds))
            .transpose()?;
        world.set_spins(self.spins.unwrap_or(world.spins()));
        world.set_sleep(self.sleep.unwrap_or(world.sleep()));
        match self.substeps {
            Some(SubstepCount::Fixed(count)) if count.0 > limits::SUBSTEPS.into() => {
                let complaint = format!(
                    "is {}, over the limit of {}; raise `frame_rate` instead",
                    count.0,
                    limits::SUBSTEPS
                );
                Err(invalid("substeps", complaint))
            }
            Some(SubstepCount::Fixed(count)) => world.set_substeps(Substeps::Fixed(count.0 as u32)),
            Some(SubstepCount::Auto(())) => world.set_substeps(Substeps::Auto),
            None => Ok(()),
        }
    }
}

impl tables::Container {
    pub fn apply(&self, world: &mut World) -> Result<()> {
        world.set_container(area(&self.r#box, &self.circle)?.wall())
    }
}

impl tables::View {
    pub fn apply(&self, look: &mut Look) -> Result<()> {
        let camera = self
            .camera
            .as_ref()
            .map(|corners| [corners.min.0, corners.max.0]);
        camera
            .map(|[min, max]| Area::Box { min, max }.check())
            .transpose()?;
        *look = Look {
            color_by: self.color_by.unwrap_or(look.color_by),
            palette: self.palette.unwrap_or(look.palette),
            color_max: self
                .color_max
                .map(|value| positive("color_max", value))
                .transpose()?
                .or(look.color_max),
            background: self.background.map_or(look.background, |color| color.0),
            camera: camera.or(look.camera),
        };
        Ok(())
    }
}

impl tables::Group {
    pub fn add(&self, simulation: &mut Simulation) -> Result<()> {
        if self.name == "default" {
            return Err(invalid(
                "name",
                "\"default\" is the group of all that has no other; choose another name",
            ));
        }
        let liquid = self.liquid.as_ref().map(|keys| {
            Liquid::new()
                .maybe(keys.viscosity, Liquid::with_viscosity)
                .maybe(keys.surface_tension, Liquid::with_surface_tension)
        });
        let group = GroupDef::new()
            .maybe(self.friction, GroupDef::with_friction)
            .maybe(self.spins, GroupDef::with_spins)
            .maybe(self.rolling_friction, GroupDef::with_rolling_friction)
            .maybe(self.gravity_scale, GroupDef::with_gravity_scale)
            .maybe(self.drag, GroupDef::with_drag)
            .maybe(liquid, GroupDef::with_liquid);
        let id = simulation
            .world
            .add_group(group.maybe(self.restitution, GroupDef::with_restitution))?;
        register(
            &mut simulation.script.names.groups,
            &Some(self.name.clone()),
            id.serial(),
        )
    }

    pub fn filter(&self, simulation: &mut Simulation) -> Result<()> {
        for other in self.ignores.iter().flatten() {
            let own = simulation.group_named(&self.name)?;
            let other = simulation.group_named(other)?;
            simulation.world.set_groups_collide(own, other, false)?;
        }
        for other in self.touch_events.iter().flatten() {
            let own = simulation.group_named(&self.name)?;
            let other = simulation.group_named(other)?;
            simulation.world.set_touch_events(own, other, true)?;
        }
        Ok(())
    }
}

impl tables::Obstacle {
    pub fn add(&self, simulation: &mut Simulation) -> Result<()> {
        let group = group_of(simulation, &self.group)?;
        let holes = self.holes.as_deref().unwrap_or_default();
        if !holes.is_empty() && (self.polygon.is_none() || self.sensor == Some(true)) {
            return Err(invalid(
                "holes",
                "can only be dug in a solid `polygon`; remove them",
            ));
        }
        holes.iter().try_for_each(|hole| hole.checked().map(drop))?;
        for shift in self.shifts()? {
            let shifted = |point: &Point| Vec2::from(point.0) + shift;
            let polyline = self
                .polyline
                .as_ref()
                .map(|points| ObstacleDef::polyline(points.iter().map(shifted)));
            let polygon = self
                .polygon
                .as_ref()
                .map(|points| ObstacleDef::polygon(points.iter().map(shifted)));
            let circle = self
                .circle
                .as_ref()
                .map(|circle| ObstacleDef::circle(shifted(&circle.center), circle.radius));
            let obstacle = one_of(
                "`polyline`, `polygon` and `circle`",
                [polyline, polygon, circle],
            )?
            .with_group(group)
            .maybe(self.pivot.as_ref().map(shifted), ObstacleDef::with_pivot)
            .maybe(self.velocity, ObstacleDef::with_velocity)
            .maybe(self.spin, ObstacleDef::with_spin)
            .maybe(self.sensor, ObstacleDef::with_sensor)
            .maybe(self.kick, ObstacleDef::with_kick)
            .maybe(self.one_way, ObstacleDef::with_one_way)
            .maybe(self.surface_speed, ObstacleDef::with_surface_speed)
            .maybe(self.friction, ObstacleDef::with_friction)
            .maybe(self.restitution, ObstacleDef::with_restitution)
            .maybe(self.color.map(|color| color.0), ObstacleDef::with_color);
            let world = &mut simulation.world;
            let id = world.add_obstacle(obstacle)?;
            let dig =
                |hole: &tables::Stroke| world.carve(id, hole.path.iter().map(shifted), hole.radius);
            if let Err(refusal) = holes.iter().try_for_each(dig) {
                return world.remove_obstacle(id).and(Err(refusal));
            }
            register(
                &mut simulation.script.names.obstacles,
                &self.name,
                id.serial(),
            )?;
        }
        Ok(())
    }

    fn shifts(&self) -> Result<Vec<Vec2>> {
        let Some(repeat) = &self.repeat else {
            return Ok(vec![Vec2::ZERO]);
        };
        let [columns, rows] =
            [repeat.columns, repeat.rows].map(|count| count.map_or(1, |count| count.size()));
        let step = Vec2::from(point("step", repeat.step)?);
        let copies = columns.saturating_mul(rows);
        if self.name.is_some() {
            return Err(invalid(
                "name",
                "can only be given to a single obstacle; remove it, or `repeat`",
            ));
        } else if copies == 0 {
            return Err(invalid("repeat", "needs at least one column and one row"));
        } else if copies > limits::OBSTACLE_PIECES {
            return Err(over_limit(
                "obstacles",
                copies,
                limits::OBSTACLE_PIECES,
                "repeat it less",
            ));
        }
        let indent = |row: usize| {
            if repeat.stagger == Some(true) && row % 2 == 1 {
                0.5
            } else {
                0.0
            }
        };
        let shift = |copy: usize| {
            Vec2::new(
                (copy % columns) as f32 + indent(copy / columns),
                (copy / columns) as f32,
            ) * step
        };
        let mut is_kept = vec![true; copies];
        for copy in repeat.skip.iter().flatten().map(|copy| copy.size()) {
            let complaint = || {
                format!(
                    "has {copy}, but the copies are numbered from 0 to {}",
                    copies - 1
                )
            };
            *is_kept
                .get_mut(copy)
                .ok_or_else(|| invalid("skip", complaint()))? = false;
        }
        let kept = (0..copies).filter(|&copy| is_kept[copy]);
        Ok(kept.map(shift).collect())
    }
}

impl tables::Force {
    pub fn add(&self, simulation: &mut Simulation) -> Result<()> {
        simulation.world.add_force(self.field()?).map(drop)
    }

    pub fn field(&self) -> Result<Force> {
        let choices = [
            self.shake
                .as_ref()
                .map(|shake| Force::shake(shake.acceleration, shake.frequency)),
            self.attract
                .as_ref()
                .map(|well| Force::attract(well.center, well.radius, well.strength)),
            self.vortex
                .as_ref()
                .map(|well| Force::vortex(well.center, well.radius, well.strength)),
            self.wind
                .as_ref()
                .map(|wind| Force::wind(wind.velocity, wind.drag)),
        ];
        one_of("`shake`, `attract`, `vortex` and `wind`", choices)
    }
}

impl tables::Drain {
    pub fn add(&self, simulation: &mut Simulation) -> Result<()> {
        let id = simulation.add_drain(Region(area(&self.r#box, &self.circle)?))?;
        register(&mut simulation.script.names.drains, &self.name, id.0 as u64)
    }
}

impl tables::Event {
    pub fn add(&self, simulation: &mut Simulation) -> Result<()> {
        let switch = |name: &Reference, on: bool| {
            name.emitter(simulation)
                .map(|id| Action::set_emitter_on(id, on))
        };
        let moving = |change: &tables::Move| {
            let velocity = change.velocity.unwrap_or_default();
            let spin = change.spin.unwrap_or(0.0);
            change
                .obstacle
                .obstacle(simulation)
                .map(|id| Action::set_obstacle_motion(id, velocity, spin))
        };
        let actions = [
            self.gravity.map(|gravity| Ok(Action::set_gravity(gravity))),
            self.r#move.as_ref().map(moving),
            self.remove
                .as_ref()
                .map(|name| name.obstacle(simulation).map(Action::remove_obstacle)),
            self.start.as_ref().map(|name| switch(name, true)),
            self.stop.as_ref().map(|name| switch(name, false)),
            self.unpin
                .as_ref()
                .map(|name| name.ball(simulation).map(Action::unpin)),
        ];
        if actions.iter().all(Option::is_none) {
            let message = "this event does nothing; give it `gravity`, `remove`, `move`, `start`, `stop` or `unpin`";
            return Err(error(ErrorKind::Invalid, message));
        }
        actions
            .into_iter()
            .flatten()
            .try_for_each(|action| simulation.schedule(self.time, action?))
    }
}
