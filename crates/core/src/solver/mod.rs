//! One frame, as a table of contents.

mod advance;
pub(crate) mod pace;
mod refresh;
mod strays;
mod survey;
pub(crate) mod task;

use std::collections::BTreeMap;

use fearless_simd::dispatch;
use glam::{DVec2, Vec2};

use crate::contacts::birth::GROWING_FRAMES;
use crate::contacts::memory::Memory;
use crate::contacts::rule::Rule;
use crate::error::{ErrorKind, Result, error};
use crate::event::{Event, Target};
use crate::force::Uniform;
use crate::grid::{Grid, Sorter};
use crate::ids::BallId;
use crate::links::pull::{self, Motion};
use crate::links::solid::{Solids, Surroundings};
use crate::parallel::{Crew, Split};
use crate::settings::Broadphase;
use crate::walls::slide::Slider;
use crate::world::World;
use pace::Pace;
use task::{SCRATCH, Substep, Task};

/// A part of a step, announced as it begins so that a caller with a clock can time it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Filing the balls in the grid.
    Sort,
    /// Listing the pairs that may touch.
    Search,
    /// Forces, contacts, walls and motion.
    Contacts,
    /// Links, solid links and blobs.
    Links,
    /// Choosing the number of substeps.
    Pace,
    /// What only one thread does.
    Serial,
}

impl Phase {
    /// In the order of their numbers.
    pub const ALL: [Self; 6] = [
        Self::Sort,
        Self::Search,
        Self::Contacts,
        Self::Links,
        Self::Pace,
        Self::Serial,
    ];
}

pub(crate) type Observer<'a> = &'a mut (dyn FnMut(Phase) + Send);

/// How much of the grid and the pair lists can be trusted. Later is worse.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Lists {
    Fresh,
    /// Just loaded: the anchors are right, and the lists will come out as they were.
    Restored,
    /// The lists could miss a contact.
    Stale,
    /// Balls, links or materials have changed.
    #[default]
    Edited,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Solver {
    pub grid: Grid,
    pub lists: Lists,
    /// One for each batch of the grid.
    pub tasks: Vec<Task>,
    pub memories: Vec<Memory>,
    /// Rows from this one on hold balls that have not been through a sort.
    pub settled: usize,
    pub growing: bool,
    /// No filed ball is further than this from its anchor.
    pub drift: f32,
    pub pace: Pace,
    /// The impacts of the last frame, in order.
    pub recent_impacts: Vec<(BallId, Target)>,
    pub sorts: u64,
    sorter: Sorter,
    motion: Vec<Motion>,
    solids: Solids,
    survey: Vec<survey::Survey>,
    obstacle_impulses: Vec<DVec2>,
}

impl Solver {
    pub fn distrust(&mut self, lists: Lists) {
        self.lists = self.lists.max(lists);
    }
}

impl World {
    pub(crate) fn step_frame(&mut self, crew: Crew, observe: Observer<'_>) -> Result<()> {
        observe(Phase::Serial);
        self.begin_frame();
        if self.solver.lists != Lists::Fresh {
            self.refresh_lists(crew, observe)?;
        }
        observe(Phase::Pace);
        self.choose_substeps(crew);
        let outcome =
            (0..self.solver.pace.substeps).try_for_each(|index| self.substep(crew, index, observe));
        observe(Phase::Serial);
        self.end_frame();
        outcome.map(|()| self.clock.frame += 1)
    }

    fn substep(&mut self, crew: Crew, index: u32, observe: Observer<'_>) -> Result<()> {
        if self.solver.lists != Lists::Fresh {
            self.refresh_lists(crew, observe)?;
        }
        self.apply_pushes();
        observe(Phase::Contacts);
        if self.links.live == 0 && self.links.rings.is_empty() {
            self.collide(crew, index, false);
        } else {
            self.collide(crew, index, true);
            observe(Phase::Links);
            self.pull_links(crew, index);
            self.advance_linked(crew, index);
        }
        observe(Phase::Serial);
        self.walls.advance(self.dt());
        observe(Phase::Search);
        self.review_drift(crew)
    }

    pub(crate) fn dt(&self) -> f32 {
        (1.0 / (f64::from(self.settings.frame_rate) * f64::from(self.solver.pace.substeps))) as f32
    }

    /// Gathers each batch's contacts into its balls' velocities. Without links it also moves them, while they are
    /// still in the cache.
    fn collide(&mut self, crew: Crew, index: u32, linked: bool) {
        let mut columns = std::mem::take(&mut self.rows.columns);
        let mut tasks = std::mem::take(&mut self.solver.tasks);
        let mut motion = std::mem::take(&mut self.solver.motion);
        motion.resize(if linked { columns.len() } else { 0 }, [0.0; 4]);
        let step = self.describe_substep(index);
        let mut rest = (columns.view_mut(), linked.then_some(&mut motion[..]));
        for colour in &self.solver.grid.colours {
            // A batch writes only its own balls, and reads only those of later colours, which have yet to move.
            let (earlier, tasks) = tasks[..colour.end].split_at_mut(colour.start);
            let start = tasks[0].pairs.rows.start;
            let end = tasks[tasks.len() - 1].pairs.rows.end;
            let own;
            (own, rest) = rest.split(end - start);
            let later = (end, rest.0.view());
            crew.share(tasks, own, |_, task, (mut own, motion)| {
                SCRATCH.with_borrow_mut(|scratch| {
                    dispatch!(crew.instructions.0, simd => {
                        task.collide(simd, &step, &mut own, &later, earlier, scratch);
                        match motion {
                            Some(motion) => task::hand_to_links(simd, &own, scratch, motion),
                            None => task.advance(simd, &step, &mut own, scratch),
                        }
                    });
                });
            });
        }
        self.rows.columns = columns;
        self.solver.tasks = tasks;
        self.solver.motion = motion;
    }

    fn pull_links(&mut self, crew: Crew, index: u32) {
        let dt = self.dt();
        let pace = self.solver.pace;
        let step = pull::Step {
            dt,
            firmness: pace.link_share(),
            measure: index + 1 == pace.substeps,
        };
        let Self {
            rows,
            roster,
            groups,
            links,
            walls,
            solver,
            ..
        } = self;
        let around = Surroundings {
            rows,
            roster,
            grid: &solver.grid,
            drift: solver.drift,
            groups,
            links,
            walls,
        };
        solver
            .solids
            .collide(crew, &around, &mut solver.motion, dt, |body, impulse| {
                solver.obstacle_impulses[body as usize] += impulse.as_dvec2();
            });
        for ring in &links.rings {
            ring.inflate(roster, &rows.columns.inverse_mass, &mut solver.motion, dt);
        }
        links
            .packed
            .pull(crew, &solver.motion, rows.columns.view().velocity, step);
    }

    fn advance_linked(&mut self, crew: Crew, index: u32) {
        let mut columns = std::mem::take(&mut self.rows.columns);
        let mut tasks = std::mem::take(&mut self.solver.tasks);
        let step = self.describe_substep(index);
        crew.share(&mut tasks, columns.view_mut(), |_, task, mut own| {
            SCRATCH.with_borrow_mut(|scratch| {
                let rows = task.pairs.rows.clone();
                let motion = &self.solver.motion[rows.clone()];
                let slots = &self.rows.slot[rows];
                dispatch!(crew.instructions.0, simd => {
                    task::take_from_links(simd, &self.links.packed, motion, slots, own.inverse_mass, scratch);
                    task.advance(simd, &step, &mut own, scratch);
                });
            });
        });
        self.rows.columns = columns;
        self.solver.tasks = tasks;
    }

    fn describe_substep(&self, index: u32) -> Substep<'_> {
        let dt = self.dt();
        let settings = &self.settings;
        let substeps = self.solver.pace.substeps;
        let time =
            self.time() + f64::from(index) / (f64::from(settings.frame_rate) * f64::from(substeps));
        Substep {
            rule: Rule {
                dt,
                stiffness: self.solver.pace.stiffness(),
                material: self.groups.material(0),
                any_friction: self.groups.any_friction(),
                any_bounce: self
                    .groups
                    .any_material(|material| material.restitution > 0.0),
                impact_threshold: settings.impact_threshold,
            },
            is_last: index + 1 == substeps,
            uniform: Uniform::new(
                settings.gravity.into(),
                settings.drag,
                self.fields.values(),
                time,
                dt,
            ),
            fields: &self.fields,
            growth: self
                .solver
                .growing
                .then(|| 1.0 / (GROWING_FRAMES * substeps as f32)),
            slider: Slider {
                walls: &self.walls,
                groups: &self.groups,
                dt: dt.into(),
                substeps,
            },
            roster: &self.roster,
            slots: &self.rows.slot,
        }
    }

    fn apply_pushes(&mut self) {
        let dt = self.dt();
        for (&id, &force) in &self.pushes {
            if let Ok(row) = self.row(id) {
                let change = force * (self.rows.columns.inverse_mass[row] * dt);
                self.rows
                    .columns
                    .set_velocity(row, self.rows.columns.velocity(row) + change);
            }
        }
    }

    fn review_drift(&mut self, crew: Crew) -> Result<()> {
        let dt = self.dt();
        let solver = &mut self.solver;
        solver.drift = solver
            .tasks
            .iter()
            .filter(|task| task.leeway.is_finite())
            .fold(0.0, |most, task| task.drift.max(most));
        solver.growing &= solver.tasks.iter().any(|task| task.growing);
        let finite = solver.tasks.iter().all(|task| task.drift.is_finite());
        if !finite
            || self.broadphase == Broadphase::Naive
            || solver.lists_are_spent(crew, &self.rows.columns.view(), dt)
        {
            solver.distrust(Lists::Stale);
        }
        if finite { Ok(()) } else { Err(self.runaway()) }
    }

    fn runaway(&self) -> crate::Error {
        let size = |slot: u32| {
            self.rows
                .columns
                .velocity(self.roster.row(slot))
                .length_squared()
        };
        let first = self
            .roster
            .live_slots()
            .find(|&slot| !size(slot).is_finite());
        let fastest = self.roster.live_slots();
        let slot = first
            .or_else(|| fastest.max_by(|&a, &b| size(a).total_cmp(&size(b))))
            .unwrap_or(0);
        let id = self.roster.entry(slot).id;
        let frame = self.clock.frame + 1;
        let remedy = "use weaker forces, a higher frame rate or other units";
        error(
            ErrorKind::NotFinite,
            format!("the motion of {id} stopped being finite in frame {frame}; {remedy}"),
        )
    }

    fn begin_frame(&mut self) {
        self.events.clear();
        if self.walls.edited {
            self.walls.rebuild();
        }
        self.solver.obstacle_impulses.clear();
        self.solver
            .obstacle_impulses
            .resize(self.walls.bodies.len(), DVec2::ZERO);
        for (&id, &target) in &self.pin_targets {
            if let Ok(row) = self.row(id) {
                let velocity =
                    (target - self.rows.columns.position(row)) * self.settings.frame_rate;
                self.rows.columns.set_velocity(row, velocity);
            }
        }
    }

    fn end_frame(&mut self) {
        self.pushes.clear();
        for (id, target) in std::mem::take(&mut self.pin_targets) {
            if let Ok(row) = self.row(id) {
                let columns = &mut self.rows.columns;
                [columns.offset[0][row], columns.offset[1][row]] =
                    (target - columns.anchor(row)).into();
                columns.set_velocity(row, Vec2::ZERO);
            }
        }
        let solver = &mut self.solver;
        for (body, impulse) in solver
            .tasks
            .iter_mut()
            .flat_map(|task| task.obstacle_impulses.drain(..))
        {
            solver.obstacle_impulses[body as usize] += impulse;
        }
        for (body, impulse) in self.walls.bodies.iter_mut().zip(&solver.obstacle_impulses) {
            body.force = (impulse * f64::from(self.settings.frame_rate))
                .as_vec2()
                .into();
        }
        solver
            .pace
            .note_links(self.links.packed.strain(), solver.solids.worst_overlap);
        self.report_impacts();
        for index in self.links.packed.take_torn() {
            let record = self.links.records[index as usize];
            self.events.push(Event::Tear {
                link: record.id,
                ends: record.ends.map(|slot| self.roster.entry(slot).id),
            });
            self.links.remove(index as usize);
            self.solver.distrust(Lists::Edited);
        }
    }

    /// A blow can take several substeps. It is reported once, at its greatest speed.
    fn report_impacts(&mut self) {
        let mut hardest: BTreeMap<(BallId, Target), f32> = BTreeMap::new();
        for impact in self
            .solver
            .tasks
            .iter_mut()
            .flat_map(|task| task.impacts.drain(..))
        {
            let speed = hardest.entry((impact.ball, impact.target)).or_default();
            *speed = speed.max(impact.speed);
        }
        let recent = &mut self.solver.recent_impacts;
        let is_new = |pair: &(BallId, Target)| {
            !matches!(pair.1, Target::Ball(_)) || recent.binary_search(pair).is_err()
        };
        let new = hardest.iter().filter(|(pair, _)| is_new(pair));
        self.events
            .extend(new.map(|(&(ball, target), &speed)| Event::Impact {
                ball,
                target,
                speed,
            }));
        recent.clear();
        recent.extend(hardest.into_keys());
    }
}
