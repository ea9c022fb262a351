use std::collections::HashMap;

use glam::Vec2;
use jostle_core::Error;
use jostle_core::internal::{between, fits, groups_touch, invalid, over_limit, point, positive};
use jostle_core::internal::{check_group, check_radii, is_liquid};
use jostle_core::{BallDef, GroupId, Result, Target, World, limits};

use crate::build::check_room;
use crate::mix::{BallMix, Mix};
use crate::random::Random;
use crate::region::Area;

/// Balls stand this many diameters apart as they leave.
const SPACING: f32 = 1.02;
/// An emitter that finds this many places in a row taken waits for the next frame.
const PATIENCE: usize = 24;
/// With no total, a gradient runs there and back in this many balls.
const GRADIENT_PERIOD: u64 = 4000;

/// Names one emitter of a [`Simulation`](crate::Simulation).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EmitterId(pub(crate) usize);

/// Describes a source of balls to [`Simulation::add_emitter`](crate::Simulation::add_emitter).
///
/// While its mouth is blocked it waits, and it does not catch up afterwards.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct EmitterDef(pub(crate) Emitter);

impl EmitterDef {
    /// An endless source of `rate` balls per simulated second. It points down, and lets them go at rest.
    pub fn new(position: impl Into<[f32; 2]>, rate: f32) -> Self {
        Self(Emitter {
            position: position.into(),
            direction: [0.0, -1.0],
            speed: 0.0,
            spread: 0.0,
            width: 0.0,
            rate,
            total: None,
            mix: Mix::default(),
            on: true,
            emitted: 0,
            due: 0.0,
            draws: 0,
        })
    }

    /// The way it points, as a vector of any length.
    pub fn with_direction(self, direction: impl Into<[f32; 2]>) -> Self {
        Self(Emitter {
            direction: direction.into(),
            ..self.0
        })
    }

    /// The speed at which balls leave.
    pub fn with_speed(self, speed: f32) -> Self {
        Self(Emitter { speed, ..self.0 })
    }

    /// The whole angle of the fan that they leave in, in radians.
    pub fn with_spread(self, spread: f32) -> Self {
        Self(Emitter { spread, ..self.0 })
    }

    /// The width of its mouth, across its direction. A wider mouth lets more balls out side by side.
    pub fn with_width(self, width: f32) -> Self {
        Self(Emitter { width, ..self.0 })
    }

    /// Stops after this many balls.
    pub fn with_total(self, total: u64) -> Self {
        Self(Emitter {
            total: Some(total),
            ..self.0
        })
    }

    /// The balls that it makes.
    pub fn with_mix(self, mix: BallMix) -> Self {
        Self(Emitter {
            mix: mix.0,
            ..self.0
        })
    }

    /// With `false` it waits to be switched on.
    pub fn with_on(self, on: bool) -> Self {
        Self(Emitter { on, ..self.0 })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Emitter {
    pub position: [f32; 2],
    pub direction: [f32; 2],
    pub speed: f32,
    pub spread: f32,
    pub width: f32,
    pub rate: f32,
    pub total: Option<u64>,
    pub mix: Mix,
    pub on: bool,
    pub emitted: u64,
    /// The part of a ball that time has paid for.
    pub due: f64,
    pub draws: u64,
}

/// The first whose drops are too unlike those of the others to be in one world with them.
pub(crate) fn first_clash(emitters: &[Emitter], world: &World) -> Option<(usize, Error)> {
    let is_wet = |(_, emitter): &(usize, &Emitter)| is_liquid(world, emitter.mix.group());
    let [mut least, mut most] = [f32::MAX, 0.0];
    emitters
        .iter()
        .enumerate()
        .filter(is_wet)
        .find_map(|(index, emitter)| {
            least = least.min(emitter.mix.smallest_radius());
            most = most.max(emitter.mix.largest_radius());
            let refusal = check_radii(world, emitter.mix.group(), [least, most]).err();
            refusal.map(|refusal| (index, refusal))
        })
}

impl Emitter {
    pub fn check(&self, world: &World) -> Result<()> {
        point("position", self.position)?;
        if point("direction", self.direction)? == [0.0; 2] {
            return Err(invalid(
                "direction",
                "points nowhere; give a vector such as [0, -1]",
            ));
        }
        between("speed", self.speed, [0.0, limits::MAGNITUDE])?;
        between("width", self.width, [0.0, limits::MAGNITUDE])?;
        if !(0.0..=std::f32::consts::TAU).contains(&self.spread) {
            return Err(invalid(
                "spread",
                format_args!("is in radians, from 0 to 2π, and cannot be {}", self.spread),
            ));
        }
        positive("rate", self.rate)?;
        self.mix.check(world)
    }

    /// For one that a snapshot has. Drops that it cannot mix with may have come since it was added, and may yet go.
    pub fn check_stored(&self, world: &World) -> Result<()> {
        check_group(world, self.mix.group())?;
        let mut dry = self.clone();
        dry.mix.group = GroupId::DEFAULT.serial();
        dry.check(world)
    }

    /// How many balls can leave side by side, and how far apart they stand.
    fn lanes(&self) -> (usize, f32) {
        let pitch = 2.0 * self.mix.largest_radius() * SPACING;
        (
            ((self.width / pitch) as usize).clamp(1, u32::MAX as usize),
            pitch,
        )
    }

    /// Refuses an emitter that could make more balls in a frame than the limit.
    pub fn check_flow(&self, world: &World) -> Result<()> {
        let (lanes, pitch) = self.lanes();
        let room = lanes as f32 * (1.0 + self.speed / world.frame_rate() / pitch);
        let most = (self.rate / world.frame_rate())
            .min(room)
            .min(self.total.map_or(f32::MAX, |total| total as f32));
        if most > limits::EMITTED as f32 {
            return Err(over_limit(
                "balls from an emitter in a frame",
                most.round(),
                limits::EMITTED,
                "lower its `rate`, or use a [[fill]]",
            ));
        }
        Ok(())
    }

    /// Says so if it cannot pour at all, or if the balls cannot get out of each other's way fast enough to keep the rate.
    pub fn warning(&self, world: &World) -> Option<String> {
        let half_width = 0.5 * self.width;
        if world
            .container()
            .and_then(Area::inside)
            .is_some_and(|area| {
                !area.holds(self.position.into(), self.mix.largest_radius() - half_width)
            })
        {
            return Some(
                "it is outside the container, so it will pour nothing; move its `position` inside"
                    .into(),
            );
        }
        let (lanes, pitch) = self.lanes();
        let speed = self.speed + (0.5 * Vec2::from(world.gravity()).length() * pitch).sqrt();
        let rate = self.rate;
        let room = lanes as f32 * speed / pitch;
        (rate > 1.25 * room).then(|| {
            format!("a `rate` of {rate} is more than its mouth lets out, about {room:.0}; raise its `width` or `speed`")
        })
    }

    pub fn is_pouring(&self) -> bool {
        self.on && self.total.is_none_or(|total| self.emitted < total)
    }

    /// The balls that are due after the frame just stepped, each as far along as it would have got since.
    /// Only for an emitter that is pouring.
    pub fn emit(&mut self, world: &World) -> Result<Vec<BallDef>> {
        self.check_flow(world)?;
        let mut born = Vec::new();

        let rate = f64::from(self.rate);
        let largest = self.mix.largest_radius();
        let heading = Vec2::from(self.direction).as_dvec2().normalize().as_vec2();
        let (lanes, pitch) = self.lanes();
        let mut random = Random::new(self.mix.seed, self.draws);
        let mut lane_ends = HashMap::new();
        self.due = self.due.min(1.0) + rate / f64::from(world.frame_rate());
        // The tolerance keeps rounding from making a ball a frame late.
        while self.due >= 1.0 - 1e-9
            && self.is_pouring()
            && world.ball_count() + born.len() < limits::BALLS
        {
            let travel = self.speed
                * ((self.due - 1.0) / rate).clamp(0.0, 1.0 / f64::from(world.frame_rate())) as f32;
            let mut place = None;
            for _ in 0..PATIENCE.min(4 * lanes - 3) {
                let lane = random.below(lanes);
                let travel = lane_ends
                    .get(&lane)
                    .map_or(travel, |last: &f32| travel.min(last - pitch));
                let mouth = Vec2::from(self.position)
                    + heading.perp() * (lane as f32 - 0.5 * (lanes - 1) as f32) * pitch;
                if travel >= 0.0
                    && self.is_clear(world, [mouth, mouth + heading * travel], largest)?
                {
                    lane_ends.insert(lane, travel);
                    place = Some(mouth + heading * travel);
                    break;
                }
            }
            let Some(place) = place else { break };
            let turn = 0.5 * self.spread * random.signed();
            let velocity =
                Vec2::new(libm::cosf(turn), libm::sinf(turn)).rotate(heading) * self.speed;
            born.push(
                self.mix
                    .pick(&mut random, self.progress())
                    .0
                    .with_position(place)
                    .with_velocity(velocity),
            );
            self.due -= 1.0;
            self.emitted = self.emitted.saturating_add(1);
        }
        self.due = self.due.min(1.0);
        self.draws = random.draws;
        check_room(world, born.len() as f64, 0.0).map(|()| born)
    }

    fn is_clear(&self, world: &World, [mouth, place]: [Vec2; 2], radius: f32) -> Result<bool> {
        let group = self.mix.group();
        let blocks = |id| {
            world
                .ball(id)
                .is_ok_and(|ball| ball.collides && groups_touch(world, group, ball.group))
        };
        // A ball that starts on its way must not have jumped anything.
        let jumps = |target: Target| !matches!(target, Target::Ball(id) if !blocks(id));
        Ok(!world
            .balls_in_circle(place, radius)?
            .into_iter()
            .any(blocks)
            && fits(world, place.into(), radius, group)
            && !world
                .cast_ray(mouth, place)?
                .is_some_and(|hit| jumps(hit.target)))
    }

    fn progress(&self) -> f32 {
        match self.total {
            Some(total) => self.emitted as f32 / total as f32,
            None => {
                1.0 - (2.0 * (self.emitted % GRADIENT_PERIOD) as f32 / GRADIENT_PERIOD as f32 - 1.0)
                    .abs()
            }
        }
    }
}
