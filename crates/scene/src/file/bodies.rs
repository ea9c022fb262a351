//! The tables that make balls and links.

use std::path::Path;

use glam::Vec2;
use jostle_core::internal::{check_ball, invalid, point, scalar, with_kind};
use jostle_core::{BallDef, Error, LinkDef, Result, limits};

use super::keys::{Maybe, area, one_of, register};
use super::setting::group_of;
use super::tables::{self, Kind};
use super::values::{Colors, Count, End, Point, Radii};
use crate::build::{Blob, Cloth, Fill, Ground, Lattice, Polygon, Rope, RopeEnd, Web};
use crate::emitter::EmitterDef;
use crate::input::{self, Loaded};
use crate::mix::BallMix;

use crate::simulation::Simulation;
use crate::stroke::Stroke;
use crate::table;
use crate::text::{Source, decode};

/// A table's keys for a ball, laid over a default.
macro_rules! ball {
    ($table:expr, $simulation:expr, $default:expr) => {
        group_of($simulation, &$table.group).map(|group| {
            let ball = $default
                .with_group(group)
                .maybe($table.radius, BallDef::with_radius);
            let ball = ball
                .maybe($table.mass, BallDef::with_mass)
                .maybe($table.collides, BallDef::with_collides);
            ball.maybe($table.color.map(|color| color.0), BallDef::with_color)
        })
    };
}

/// A table's keys for a link of some kind. A spring may have a default stiffness and damping.
macro_rules! link {
    ($table:expr, $kind:expr, $spring:expr) => {
        link_of($kind, [$table.stiffness, $table.damping], $spring).map(|link| {
            let link = link.maybe($table.tear_strain, LinkDef::with_tear_strain);
            link.maybe($table.tear_force, LinkDef::with_tear_force)
                .maybe($table.solid, LinkDef::with_solid)
        })
    };
}

/// A table's keys for a mix of balls.
macro_rules! mix {
    ($table:expr, $simulation:expr) => {
        mix_of(&$table.radius, &$table.color, &$table.gradient).and_then(|mix| {
            let mix = mix
                .maybe($table.density, BallMix::with_density)
                .with_group(group_of($simulation, &$table.group)?);
            Ok(mix.maybe($table.seed.map(|seed| seed.0), BallMix::with_seed))
        })
    };
}

fn link_of(
    kind: Kind,
    [stiffness, damping]: [Option<f32>; 2],
    spring: Option<(f32, f32)>,
) -> Result<LinkDef> {
    let only_springs = |key| {
        Err(invalid(
            key,
            "is only for springs; remove it, or set `kind = \"spring\"`",
        ))
    };
    match kind {
        Kind::Spring => match stiffness.or(spring.map(|spring| spring.0)) {
            Some(stiffness) => Ok(LinkDef::spring(stiffness).maybe(
                damping.or(spring.map(|spring| spring.1)),
                LinkDef::with_damping,
            )),
            None => Err(invalid(
                "stiffness",
                "is missing; a spring needs its force per unit of extension",
            )),
        },
        _ if stiffness.is_some() => only_springs("stiffness"),
        _ if damping.is_some() => only_springs("damping"),
        Kind::String => Ok(LinkDef::string()),
        Kind::Rod => Ok(LinkDef::rod()),
    }
}

fn mix_of(
    radius: &Option<Radii>,
    colors: &Option<Colors>,
    gradient: &Option<Vec<super::values::Color>>,
) -> Result<BallMix> {
    let mix = BallMix::new().maybe(radius.as_ref(), |mix, radius| match radius {
        Radii::One(radius) => mix.with_radius(*radius),
        Radii::List(radii) => mix.with_radii(radii.iter().copied()),
        Radii::Range(range) => mix.with_radius_range(range.min, range.max),
    });
    match (colors, gradient) {
        (None, None) => Ok(mix),
        (Some(Colors::One(color)), None) => Ok(mix.with_colors([color.0])),
        (Some(Colors::List(colors)), None) => {
            Ok(mix.with_colors(colors.iter().map(|color| color.0)))
        }
        (None, Some(colors)) => Ok(mix.with_gradient(colors.iter().map(|color| color.0))),
        (Some(_), Some(_)) => Err(invalid(
            "gradient",
            "and `color` cannot both be given; remove one",
        )),
    }
}

impl tables::Ball {
    pub fn definition(&self, simulation: &Simulation) -> Result<BallDef> {
        Ok(ball!(self, simulation, BallDef::new(self.position))?
            .maybe(self.velocity, BallDef::with_velocity)
            .maybe(self.pinned, BallDef::with_pinned)
            .maybe(self.angle, BallDef::with_angle)
            .maybe(self.spin, BallDef::with_spin)
            .maybe(self.tag.map(|tag| tag.0), BallDef::with_tag))
    }

    pub fn add(&self, simulation: &mut Simulation) -> Result<()> {
        let ball = self.definition(simulation)?;
        if let Some(spin) = self.motor.as_ref().and_then(|motor| motor.arrows) {
            scalar("arrows", spin)?;
        }
        let id = simulation.world.add_ball(ball)?;
        if let Some(motor) = &self.motor {
            simulation.world.set_motor(id, motor.spin, motor.torque)?;
        }
        register(&mut simulation.script.names.balls, &self.name, id.serial())
    }
}

impl tables::Import {
    /// Faults inside the file point at the file. The others go through `locate`, to point at this table.
    pub fn add(
        &self,
        folder: &Path,
        loaded: &mut Loaded,
        locate: impl Fn(Error) -> Error,
    ) -> Result<()> {
        if cfg!(all(target_family = "wasm", target_os = "unknown")) {
            return Err(locate(invalid(
                "file",
                "cannot be imported where there are no files; add its balls from an array instead",
            )));
        }
        let template = ball!(self, &loaded.simulation, BallDef::new([0.0; 2])).map_err(&locate)?;
        check_ball(&loaded.simulation.world, &template).map_err(&locate)?;
        let written = folder.join(&self.file);
        let path = if written.exists() {
            written
        } else {
            folder.join(self.file.replace('\\', "/"))
        };
        let unreadable = |cause: Error| {
            let refusal = invalid("file", format_args!("cannot be imported: {cause}"));
            locate(with_kind(refusal, cause.kind()))
        };
        let text = decode(&input::read(&path, limits::DATA_BYTES).map_err(unreadable)?);
        let source = Source {
            name: &path.display().to_string(),
            text: &text,
        };
        let warnings = table::read::import(source, template, &mut loaded.simulation.world)?;
        loaded.simulation.warnings.extend(warnings);
        loaded.files.push(path);
        Ok(())
    }
}

impl tables::Link {
    pub fn add(&self, simulation: &mut Simulation) -> Result<()> {
        let [first, second] = &self.ends[..] else {
            return Err(invalid(
                "ends",
                format_args!("needs the names of two balls, and has {}", self.ends.len()),
            ));
        };
        let ends = [first.ball(simulation)?, second.ball(simulation)?];
        simulation
            .world
            .add_link(
                ends,
                link!(self, self.kind, None)?.maybe(self.length, LinkDef::with_length),
            )
            .map(drop)
    }
}

impl tables::Polygon {
    pub fn add(&self, simulation: &mut Simulation) -> Result<()> {
        let polygon = Polygon::new(self.corners.iter().copied())
            .with_group(group_of(simulation, &self.group)?)
            .maybe(self.density, Polygon::with_density)
            .maybe(self.velocity, Polygon::with_velocity)
            .maybe(self.spin, Polygon::with_spin)
            .maybe(self.turns, Polygon::with_turns)
            .maybe(self.color.map(|color| color.0), Polygon::with_color);
        let balls = polygon.build(&mut simulation.world)?.balls;
        for (index, id) in balls.into_iter().enumerate() {
            let name = self.name.as_ref().map(|name| format!("{name}.{index}"));
            register(&mut simulation.script.names.balls, &name, id.serial())?;
        }
        Ok(())
    }
}

impl tables::Rope {
    pub fn add(&self, simulation: &mut Simulation) -> Result<()> {
        let end = |end: &End, key: &'static str, pinned: Option<bool>| match (
            end,
            pinned.unwrap_or(false),
        ) {
            (End::At(point), false) => Ok(RopeEnd::Free(point.0)),
            (End::At(point), true) => Ok(RopeEnd::Pinned(point.0)),
            (End::Ball(name), false) => name.ball(simulation).map(RopeEnd::Tied),
            (End::Ball(_), true) => Err(invalid(
                key,
                "cannot pin a ball that the rope is tied to; set `pinned` in its [[ball]]",
            )),
        };
        let rope = Rope::new(
            end(&self.from, "pin_from", self.pin_from)?,
            end(&self.to, "pin_to", self.pin_to)?,
        )
        .maybe(self.links.map(Count::size), Rope::with_links)
        .maybe(self.length, Rope::with_length)
        .with_ball(ball!(self, simulation, BallDef::new([0.0; 2]))?)
        .with_link(link!(self, self.kind.unwrap_or(Kind::String), None)?);
        rope.build(&mut simulation.world).map(drop)
    }
}

impl tables::Cloth {
    pub fn add(&self, simulation: &mut Simulation) -> Result<()> {
        let cloth = Cloth::new(
            self.r#box.min,
            self.r#box.max,
            self.columns.size(),
            self.rows.size(),
        )
        .maybe(self.pin_every.map(Count::size), Cloth::with_pin_every)
        .with_link(link!(self, self.kind.unwrap_or(Kind::String), None)?);
        cloth
            .with_ball(ball!(self, simulation, cloth.default_ball())?)
            .build(&mut simulation.world)
            .map(drop)
    }
}

impl tables::Web {
    pub fn add(&self, simulation: &mut Simulation) -> Result<()> {
        let web = Web::new(self.circle.center, self.circle.radius)
            .maybe(self.spokes.map(Count::size), Web::with_spokes)
            .maybe(self.turns.map(Count::size), Web::with_turns)
            .with_link(link!(self, self.kind.unwrap_or(Kind::String), None)?);
        web.with_ball(ball!(self, simulation, web.default_ball())?)
            .build(&mut simulation.world)
            .map(drop)
    }
}

impl tables::Blob {
    pub fn add(&self, simulation: &mut Simulation) -> Result<()> {
        let blob = Blob::new(self.circle.center, self.circle.radius)
            .maybe(self.count.map(Count::size), Blob::with_count);
        let velocity = point("velocity", self.velocity.unwrap_or_default())?;
        let ball = ball!(
            self,
            simulation,
            blob.default_ball().with_velocity(velocity)
        )?;
        let skin = link!(
            self,
            Kind::Spring,
            Some(Blob::default_skin(&ball, &simulation.world))
        )?;
        blob.with_ball(ball)
            .with_link(skin.with_solid(self.solid.unwrap_or(true)))
            .build(&mut simulation.world)
            .map(drop)
    }
}

impl tables::Pin {
    pub fn add(&self, simulation: &mut Simulation) -> Result<()> {
        let ball = self.ball.ball(simulation)?;
        if self.on == Some(false) {
            simulation.world.unpin(ball)
        } else {
            simulation.world.pin(ball)
        }
    }
}

fn vectors(points: &[Point]) -> Vec<Vec2> {
    points.iter().map(|point| point.0.into()).collect()
}

impl tables::Stroke {
    pub fn checked(&self) -> Result<Stroke> {
        Stroke::new(vectors(&self.path), self.radius)
    }
}

impl tables::Fill {
    fn ground(&self) -> Result<Ground> {
        let has_region = self.r#box.is_some() || self.circle.is_some();
        let region = has_region.then(|| area(&self.r#box, &self.circle).map(Ground::Region));
        let stroke = self
            .stroke
            .as_ref()
            .map(|stroke| stroke.checked().map(Ground::Stroke));
        let points = self
            .points
            .as_deref()
            .map(|points| Ok(Ground::Points(vectors(points))));
        one_of(
            "`box`, `circle`, `stroke` and `points`",
            [region, stroke, points],
        )?
    }
    pub fn add(&self, simulation: &mut Simulation) -> Result<()> {
        let lattice = self.lattice.map(|lattice| match lattice {
            tables::Lattice::Hexagonal => Lattice::Hexagonal,
            tables::Lattice::Square => Lattice::Square,
        });
        let holes = self.holes.iter().flatten().map(tables::Stroke::checked);
        let fill = Fill::on(self.ground()?, holes.collect::<Result<_>>()?)
            .with_mix(mix!(self, simulation)?)
            .maybe(lattice, Fill::with_lattice)
            .maybe(self.count.map(Count::size), Fill::with_count)
            .maybe(self.gives_way, Fill::giving_way)
            .maybe(self.gap, Fill::with_gap)
            .maybe(self.jitter, Fill::with_jitter)
            .maybe(self.velocity, Fill::with_velocity)
            .maybe(self.scatter, Fill::with_scatter);
        fill.build(&mut simulation.world).map(drop)
    }
}

impl tables::Emitter {
    pub fn add(&self, simulation: &mut Simulation) -> Result<()> {
        let emitter = EmitterDef::new(self.position, self.rate)
            .with_mix(mix!(self, simulation)?)
            .maybe(self.direction, EmitterDef::with_direction)
            .maybe(self.speed, EmitterDef::with_speed)
            .maybe(self.spread, EmitterDef::with_spread)
            .maybe(self.width, EmitterDef::with_width)
            .maybe(self.total.map(|total| total.0), EmitterDef::with_total)
            .maybe(self.on, EmitterDef::with_on);
        let id = simulation.add_emitter(emitter)?;
        register(
            &mut simulation.script.names.emitters,
            &self.name,
            id.0 as u64,
        )
    }
}
