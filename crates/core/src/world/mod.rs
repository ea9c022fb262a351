//! [`World`] and its settings. The other files here each add one family of its methods.

mod balls;
pub(crate) mod inspect;
mod links;
mod measure;
mod obstacles;
mod query;
pub(crate) mod state;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use glam::Vec2;

pub use measure::{Energy, Overlap};
pub use query::RayHit;

use crate::error::{ErrorKind, Result, error, invalid, over_limit};
use crate::event::Event;
use crate::force::{Field, Force};
use crate::grid::Census;
use crate::group::{Group, GroupDef, Groups};
use crate::ids::{BallId, ForceId, GroupId};
use crate::links::Links;
use crate::parallel::Crew;
use crate::roster::Roster;
use crate::rows::Rows;
use crate::settings::{Broadphase, Clock, Container, Settings, Substeps};
use crate::simd::InstructionSet;
use crate::solver::{Lists, Observer, Solver};
use crate::walls::Walls;
use crate::{check, limits};

/// Below this many balls and links, waking other threads costs more than it saves.
const PARALLEL_FROM: usize = 3000;
const NAIVE_PARALLEL_FROM: usize = 500;

/// Balls, links, obstacles and forces, and the solver that moves them.
///
/// A call that returns an error has changed nothing. The same calls give the same bits on any number of threads and
/// any processor. A clone goes on exactly as the original would, so cloning is the simplest way to rewind.
#[derive(Clone, Default)]
pub struct World {
    pub(crate) settings: Settings,
    pub(crate) clock: Clock,
    pub(crate) rows: Rows,
    pub(crate) roster: Roster,
    pub(crate) census: Census,
    pub(crate) groups: Groups,
    pub(crate) walls: Walls,
    pub(crate) links: Links,
    pub(crate) fields: BTreeMap<u64, Field>,
    next_force: u64,
    /// Forces on single balls, and where pins are to be, for the coming frame.
    pub(crate) pushes: BTreeMap<BallId, Vec2>,
    pub(crate) pin_targets: BTreeMap<BallId, Vec2>,
    pub(crate) events: Vec<Event>,
    pub(crate) broadphase: Broadphase,
    pub(crate) solver: Solver,
    threads: Option<usize>,
    pool: Option<Arc<rayon::ThreadPool>>,
    instructions: InstructionSet,
}

impl fmt::Debug for World {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut summary = formatter.debug_struct("World");
        summary
            .field("frame", &self.frame())
            .field("balls", &self.ball_count())
            .field("links", &self.link_count());
        summary.finish_non_exhaustive()
    }
}

impl World {
    /// An empty, open world with gravity `[0, −9.81]` at 60 frames a second. y points up.
    pub fn new() -> Self {
        Self::default()
    }

    /// Advances by one frame.
    ///
    /// # Errors
    /// [`ErrorKind::Limit`] if thousands of balls share one point, and [`ErrorKind::NotFinite`] if a ball's motion
    /// overflows. The frame is then left unfinished; remove or move the balls at fault to go on.
    pub fn step(&mut self) -> Result<()> {
        self.step_observed(&mut |_| {})
    }

    pub(crate) fn step_observed(&mut self, observe: Observer<'_>) -> Result<()> {
        let enough = if self.broadphase == Broadphase::Naive {
            NAIVE_PARALLEL_FROM
        } else {
            PARALLEL_FROM
        };
        let parallel = self.roster.live + self.links.live / 2 >= enough && self.threads() > 1;
        let crew = Crew {
            parallel,
            instructions: self.instructions,
        };
        match self.pool.clone() {
            _ if !parallel => self.step_frame(crew, observe),
            Some(pool) => pool.install(|| self.step_frame(crew, observe)),
            // Entering the pool once saves a hand-over for every parallel loop.
            None => rayon::scope(|_| self.step_frame(crew, observe)),
        }
    }

    /// What happened in the last frame: impacts in order of their ids, then tears in order of theirs.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Frames stepped so far.
    pub fn frame(&self) -> u64 {
        self.clock.frame
    }

    /// Simulated seconds so far.
    pub fn time(&self) -> f64 {
        self.clock.time(self.settings.frame_rate)
    }

    /// The acceleration of every free ball.
    pub fn gravity(&self) -> [f32; 2] {
        self.settings.gravity
    }

    /// Sets the acceleration of every free ball.
    pub fn set_gravity(&mut self, gravity: impl Into<[f32; 2]>) -> Result<()> {
        check::point("gravity", gravity).map(|gravity| self.settings.gravity = gravity)
    }

    /// The drag per second.
    pub fn drag(&self) -> f32 {
        self.settings.drag
    }

    /// Makes speed decay as `exp(−drag × time)`.
    pub fn set_drag(&mut self, drag: f32) -> Result<()> {
        check::at_least_zero("drag", drag).map(|drag| self.settings.drag = drag)
    }

    /// Frames per simulated second.
    pub fn frame_rate(&self) -> f32 {
        self.settings.frame_rate
    }

    /// Sets the frames per simulated second.
    pub fn set_frame_rate(&mut self, frame_rate: f32) -> Result<()> {
        check::between("frame_rate", frame_rate, limits::FRAME_RATE)?;
        self.clock = Clock {
            rate_frame: self.clock.frame,
            rate_time: self.time(),
            ..self.clock
        };
        self.settings.frame_rate = frame_rate;
        Ok(())
    }

    /// How the number of substeps is chosen.
    pub fn substeps(&self) -> Substeps {
        self.settings
            .substeps
            .map_or(Substeps::Auto, Substeps::Fixed)
    }

    /// Sets how the number of substeps is chosen.
    pub fn set_substeps(&mut self, substeps: Substeps) -> Result<()> {
        self.settings.substeps = match substeps {
            Substeps::Auto => None,
            Substeps::Fixed(0) => {
                return Err(invalid("substeps", "must be at least 1, or \"auto\""));
            }
            Substeps::Fixed(count) if count > limits::SUBSTEPS => {
                return Err(over_limit(
                    "substeps",
                    count,
                    limits::SUBSTEPS,
                    "raise `frame_rate` instead",
                ));
            }
            Substeps::Fixed(count) => Some(count),
        };
        Ok(())
    }

    /// How many substeps the last frame took.
    pub fn substeps_used(&self) -> u32 {
        self.solver.pace.substeps
    }

    /// Whether the last frame needed more than [`limits::AUTO_SUBSTEPS`], and so was softer than it should be.
    pub fn substeps_capped(&self) -> bool {
        self.solver.pace.capped
    }

    /// The Coulomb coefficient of whatever has none of its own.
    pub fn friction(&self) -> f32 {
        self.groups.world.friction
    }

    /// Sets the Coulomb coefficient of whatever has none of its own.
    pub fn set_friction(&mut self, friction: f32) -> Result<()> {
        check::material(Some(friction), None)?;
        self.groups.world.friction = friction;
        self.solver.distrust(Lists::Edited);
        Ok(())
    }

    /// The restitution of whatever has none of its own.
    pub fn restitution(&self) -> f32 {
        self.groups.world.restitution
    }

    /// Sets the ratio of the speeds after and before a bounce, for whatever has none of its own.
    pub fn set_restitution(&mut self, restitution: f32) -> Result<()> {
        check::material(None, Some(restitution))?;
        self.groups.world.restitution = restitution;
        self.solver.distrust(Lists::Edited);
        Ok(())
    }

    /// The wall around the world, if it has one.
    pub fn container(&self) -> Option<Container> {
        self.walls.container
    }

    /// Sets or removes the wall around the world. Free balls outside it come in with the next step.
    pub fn set_container(&mut self, container: impl Into<Option<Container>>) -> Result<()> {
        let container = container.into();
        container.as_ref().map_or(Ok(()), Container::check)?;
        self.walls.container = container;
        let outside = |world: &Self, row: usize| {
            let position = world.rows.columns.exact_position(row);
            let radius = f64::from(world.rows.columns.radius[row]);
            world.walls.contained(position, 0.9 * radius) != position
        };
        self.renew_where(outside);
        Ok(())
    }

    /// Reports impacts at this closing speed or more as [`events`](Self::events). `None`, the default, reports none.
    pub fn set_impact_threshold(&mut self, speed: impl Into<Option<f32>>) -> Result<()> {
        self.settings.impact_threshold = speed
            .into()
            .map(|speed| check::at_least_zero("speed", speed))
            .transpose()?;
        Ok(())
    }

    /// How contacts are found.
    pub fn broadphase(&self) -> Broadphase {
        self.broadphase
    }

    /// Sets how contacts are found.
    pub fn set_broadphase(&mut self, broadphase: Broadphase) {
        if std::mem::replace(&mut self.broadphase, broadphase) != broadphase {
            self.solver.distrust(Lists::Edited);
        }
    }

    /// How many threads a step may use.
    pub fn threads(&self) -> usize {
        self.threads.unwrap_or_else(rayon::current_num_threads)
    }

    /// Gives this world threads of its own. By default it shares rayon's, one for each core.
    pub fn set_threads(&mut self, threads: usize) -> Result<()> {
        if threads == 0 {
            return Err(invalid("threads", "must be at least 1"));
        } else if threads > limits::THREADS {
            return Err(over_limit(
                "threads",
                threads,
                limits::THREADS,
                "ask for one per core",
            ));
        }
        let pool = (threads > 1)
            .then(|| rayon::ThreadPoolBuilder::new().num_threads(threads).build())
            .transpose();
        let refused = |cause| {
            error(
                ErrorKind::System,
                format!("cannot start {threads} threads: {cause}; ask for fewer"),
            )
        };
        self.pool = pool.map_err(refused)?.map(Arc::new);
        self.threads = Some(threads);
        Ok(())
    }

    /// Adds a field that acts until it is removed.
    pub fn add_force(&mut self, force: Force) -> Result<ForceId> {
        force.0.check()?;
        self.fields.insert(self.next_force, force.0);
        self.next_force += 1;
        Ok(ForceId(self.next_force - 1))
    }

    /// Removes a field.
    pub fn remove_force(&mut self, id: ForceId) -> Result<()> {
        self.fields
            .remove(&id.0)
            .map(drop)
            .ok_or_else(|| id.missing())
    }

    /// Adds a group for balls and obstacles to join.
    pub fn add_group(&mut self, group: GroupDef) -> Result<GroupId> {
        check::material(group.friction, group.restitution)?;
        let count = self.groups.list.len();
        if count == limits::GROUPS {
            return Err(over_limit(
                "groups",
                count + 1,
                limits::GROUPS,
                "let alike things share a group",
            ));
        }
        self.groups.list.push(Group {
            friction: group.friction,
            restitution: group.restitution,
            ignores: 0,
        });
        self.solver.distrust(Lists::Edited);
        Ok(GroupId(count as u64))
    }

    /// Sets whether the members of two groups, or of one among themselves, touch. At first all do.
    pub fn set_groups_collide(&mut self, a: GroupId, b: GroupId, collide: bool) -> Result<()> {
        let a = self.group_number(a)?;
        let b = self.group_number(b)?;
        for (own, other) in [(a, b), (b, a)] {
            let ignores = &mut self.groups.list[usize::from(own)].ignores;
            *ignores = (*ignores & !(1 << other)) | (u64::from(!collide) << other);
        }
        self.rows.columns.clearance.fill(0.0);
        self.solver.distrust(Lists::Edited);
        Ok(())
    }

    fn group_number(&self, id: GroupId) -> Result<u8> {
        if id.0 < self.groups.list.len() as u64 {
            Ok(id.0 as u8)
        } else {
            Err(id.missing())
        }
    }
}
