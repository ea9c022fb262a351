use std::collections::BTreeMap;

use glam::Vec2;
use jostle_core::internal::Order;
use jostle_core::internal::{
    Phase, Serial, approaching, error, index_obstacles, invalid, step_observed,
};
use jostle_core::{BallId, BodyId, Error, ErrorKind, GroupId, JointId, ObstacleId, Result, World};

use crate::action::{Action, Change};
use crate::drain;
use crate::emitter::{EmitterDef, EmitterId};
use crate::region::Region;
use crate::script::{Drain, Script};
use crate::text::suggestion;

/// Names one drain of a [`Simulation`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DrainId(pub(crate) usize);

/// A [`World`] with what drives it: emitters, drains and timed events. Scenes and snapshots load as one of these.
#[derive(Clone, Debug, Default)]
pub struct Simulation {
    pub(crate) world: World,
    pub(crate) script: Script,
    pub(crate) warnings: Vec<String>,
}

fn look_up(names: &BTreeMap<String, u64>, noun: &str, name: &str) -> Result<u64> {
    names.get(name).copied().ok_or_else(|| {
        let remedy = suggestion(name, names.keys())
            .unwrap_or_else(|| format!("give one that `name` in its [[{noun}]]"));
        error(
            ErrorKind::Missing,
            format!("no {noun} is named {name:?}; {remedy}"),
        )
    })
}

fn foreign(noun: &str) -> Error {
    error(
        ErrorKind::Missing,
        format!("there is no such {noun}: it belongs to another simulation"),
    )
}

impl Simulation {
    /// Wraps a world, with nothing to drive it yet.
    pub fn new(world: World) -> Self {
        Self {
            world,
            ..Self::default()
        }
    }

    /// What was odd about the scene that it was loaded from, though no reason to refuse it.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The world.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The world, to change between frames.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// Advances by one frame: events that are due, then the world, then emitters, then drains.
    ///
    /// # Errors
    /// As for [`World::step`].
    pub fn step(&mut self) -> Result<()> {
        self.step_observed(&mut |_| {})
    }

    pub(crate) fn step_observed(&mut self, observe: &mut (dyn FnMut(Phase) + Send)) -> Result<()> {
        observe(Phase::Serial);
        self.run_events()?;
        let drains = self.script.drains.iter().map(|drain| drain.region.bounds());
        let arrivals = approaching(&self.world, drains);
        step_observed(&mut self.world, observe)?;
        self.run_emitters()?;
        self.run_drains(arrivals)
    }

    fn run_events(&mut self) -> Result<()> {
        // A time that is a whole number of frames must not slip to the next one by rounding.
        let now = self.world.time() + 1e-3 / f64::from(self.world.frame_rate());
        let mut due: Vec<(f64, Change)> = self
            .script
            .events
            .extract_if(.., |(time, _)| *time <= now)
            .collect();
        due.order_stably_by(|a, b| a.0.total_cmp(&b.0));
        due.into_iter()
            .try_for_each(|(_, change)| self.apply(change))
    }

    fn check_target(&self, change: Change) -> Result<()> {
        match change {
            Change::Gravity(_) => Ok(()),
            Change::Remove(id) | Change::Move { obstacle: id, .. } => {
                self.world.obstacle(ObstacleId::from_serial(id)).map(drop)
            }
            Change::Switch { emitter, .. } => self.emitted(EmitterId(emitter)).map(drop),
            Change::Unpin(id) => self.world.ball(BallId::from_serial(id)).map(drop),
        }
    }

    /// Does nothing if its target has gone in the meantime.
    fn apply(&mut self, change: Change) -> Result<()> {
        let outcome = match change {
            Change::Gravity(gravity) => self.world.set_gravity(gravity),
            Change::Remove(id) => self.world.remove_obstacle(ObstacleId::from_serial(id)),
            Change::Move {
                obstacle,
                velocity,
                spin,
            } => self
                .world
                .set_obstacle_motion(ObstacleId::from_serial(obstacle), velocity, spin),
            Change::Switch { emitter, on } => self.set_emitter_on(EmitterId(emitter), on),
            Change::Unpin(id) => self.world.unpin(BallId::from_serial(id)),
        };
        match outcome {
            Err(error) if error.kind() == ErrorKind::Missing => Ok(()),
            other => other,
        }
    }

    fn run_emitters(&mut self) -> Result<()> {
        for emitter in self
            .script
            .emitters
            .iter_mut()
            .filter(|emitter| emitter.is_pouring())
        {
            index_obstacles(&mut self.world);
            for ball in emitter.emit(&self.world)? {
                let id = self.world.add_ball(ball)?;
                if let Some(color) = self.script.dyes.remove(&id.serial()) {
                    self.world.set_color(id, color)?;
                }
            }
        }
        Ok(())
    }

    /// `arrivals` has, for each drain, the balls that may have crossed it, and where they started.
    fn run_drains(&mut self, arrivals: Vec<Vec<(BallId, Vec2)>>) -> Result<()> {
        for (drain, arrivals) in self.script.drains.iter_mut().zip(arrivals) {
            let caught = drain::caught(&self.world, drain.region, arrivals)?;
            drain.count = drain.count.saturating_add(caught.len() as u64);
            caught
                .into_iter()
                .try_for_each(|id| self.world.remove_ball(id))?;
        }
        Ok(())
    }

    /// Adds a source of balls.
    pub fn add_emitter(&mut self, emitter: EmitterDef) -> Result<EmitterId> {
        emitter.0.check(&self.world)?;
        emitter.0.check_flow(&self.world)?;
        self.script.emitters.push(emitter.0);
        Ok(EmitterId(self.script.emitters.len() - 1))
    }

    /// Switches an emitter on or off.
    pub fn set_emitter_on(&mut self, id: EmitterId, on: bool) -> Result<()> {
        self.script
            .emitters
            .get_mut(id.0)
            .map(|emitter| emitter.on = on)
            .ok_or_else(|| foreign("emitter"))
    }

    /// Puts an emitter somewhere else, pointing along `direction`.
    pub fn move_emitter(
        &mut self,
        id: EmitterId,
        position: impl Into<[f32; 2]>,
        direction: impl Into<[f32; 2]>,
    ) -> Result<()> {
        let emitter = self
            .script
            .emitters
            .get_mut(id.0)
            .ok_or_else(|| foreign("emitter"))?;
        let mut moved = emitter.clone();
        moved.position = position.into();
        moved.direction = direction.into();
        moved.check(&self.world).map(|()| *emitter = moved)
    }

    /// How many balls an emitter has made.
    pub fn emitted(&self, id: EmitterId) -> Result<u64> {
        self.script
            .emitters
            .get(id.0)
            .map(|emitter| emitter.emitted)
            .ok_or_else(|| foreign("emitter"))
    }

    /// Adds a region that removes and counts the free balls whose centres end a frame in it, or cross it in one.
    pub fn add_drain(&mut self, region: Region) -> Result<DrainId> {
        self.script.drains.push(Drain {
            region: region.0.check()?,
            count: 0,
        });
        Ok(DrainId(self.script.drains.len() - 1))
    }

    /// How many balls a drain has removed.
    pub fn drained(&self, id: DrainId) -> Result<u64> {
        self.script
            .drains
            .get(id.0)
            .map(|drain| drain.count)
            .ok_or_else(|| foreign("drain"))
    }

    /// Makes a change before the first frame that starts at or after `time`, unless its target has gone by then.
    pub fn schedule(&mut self, time: f64, action: Action) -> Result<()> {
        if !(0.0..f64::INFINITY).contains(&time) {
            return Err(invalid(
                "time",
                format_args!("must be a number of seconds, zero or more, not {time}"),
            ));
        }
        action.0.check_values()?;
        self.check_target(action.0)?;
        self.script.events.push((time, action.0));
        Ok(())
    }

    /// The ball that the scene gave this name.
    pub fn ball_named(&self, name: &str) -> Result<BallId> {
        look_up(&self.script.names.balls, "ball", name).map(BallId::from_serial)
    }

    /// The body of the polygon that the scene gave this name.
    pub fn body_named(&self, name: &str) -> Result<BodyId> {
        let body = self.world.body_of(self.polygon_named(name)?[0])?;
        body.ok_or_else(|| {
            error(
                ErrorKind::Missing,
                format!("the polygon {name:?} is a frame of rods, and no body; use its balls"),
            )
        })
    }

    /// The joint that the scene gave this name.
    pub fn joint_named(&self, name: &str) -> Result<JointId> {
        look_up(&self.script.names.joints, "joint", name).map(JointId::from_serial)
    }

    /// The balls of the polygon that the scene gave this name, for [`World::pose_of`].
    pub fn polygon_named(&self, name: &str) -> Result<Vec<BallId>> {
        let ball = |index: usize| {
            self.script
                .names
                .balls
                .get(&format!("{name}.{index}"))
                .map(|&serial| BallId::from_serial(serial))
        };
        let balls: Vec<BallId> = (0..).map_while(ball).collect();
        if balls.is_empty() {
            return Err(error(
                ErrorKind::Missing,
                format!("no polygon is named {name:?}; give one that `name` in its [[polygon]]"),
            ));
        }
        Ok(balls)
    }

    /// The obstacle that the scene gave this name.
    pub fn obstacle_named(&self, name: &str) -> Result<ObstacleId> {
        look_up(&self.script.names.obstacles, "obstacle", name).map(ObstacleId::from_serial)
    }

    /// The group that the scene gave this name.
    pub fn group_named(&self, name: &str) -> Result<GroupId> {
        match look_up(&self.script.names.groups, "group", name) {
            Err(_) if name == "default" => Ok(GroupId::DEFAULT),
            found => found.map(GroupId::from_serial),
        }
    }

    /// The emitter that the scene gave this name.
    pub fn emitter_named(&self, name: &str) -> Result<EmitterId> {
        look_up(&self.script.names.emitters, "emitter", name).map(|index| EmitterId(index as usize))
    }

    /// The drain that the scene gave this name.
    pub fn drain_named(&self, name: &str) -> Result<DrainId> {
        look_up(&self.script.names.drains, "drain", name).map(|index| DrainId(index as usize))
    }
}
