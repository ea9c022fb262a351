//! [`World`]. Its methods check their input, edit the model and answer questions. Each file here has one family of them.

pub(crate) mod amend;
mod balls;
mod bodies;
mod body_contacts;
pub(crate) mod body_state;
mod contacts;
mod edit;
pub(crate) mod fixed_balls;
mod forces;
pub(crate) mod geometry;
mod groups;
pub(crate) mod inspect;
mod joints;
mod links;
mod measure;
mod obstacles;
mod pairs;
pub(crate) mod progress;
mod query;
mod rings;
mod settings;
mod spin;
pub(crate) mod state;
pub(crate) mod views;

use std::fmt;
use std::sync::Arc;

pub use contacts::Contact;
pub use measure::{Energy, Overlap};
pub use query::RayHit;
pub use rings::Pose;

use crate::base::error::{ErrorKind, Result, error, invalid, over_limit};
use crate::base::instructions::InstructionSet;
use crate::base::limits;
use crate::base::parallel::{HAS_THREADS, Workers};
use crate::base::phase::Observer;
use crate::model::Model;
use crate::model::event::Event;
use crate::model::settings::Broadphase;
use crate::step::{Frame, Solver};

/// Below this many balls and links, waking other threads costs more than it saves.
const PARALLEL_FROM: usize = 3000;
const NAIVE_PARALLEL_FROM: usize = 500;

/// Balls, links, bodies, obstacles and forces, and the solver that moves them.
///
/// A call that returns an error has changed nothing. The same calls give the same bits on any number of threads and
/// any processor. A clone goes on exactly as the original would, so cloning is the simplest way to rewind.
#[derive(Clone, Default)]
pub struct World {
    model: Model,
    solver: Solver,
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

    fn step_observed(&mut self, observe: Observer<'_>) -> Result<()> {
        let workers = self.workers();
        let mut frame = Frame {
            model: &mut self.model,
            solver: &mut self.solver,
            workers,
            observe,
        };
        match &self.pool {
            _ if !(HAS_THREADS && workers.parallel) => frame.step(),
            Some(pool) => pool.install(|| frame.step()),
            // From inside the pool, a loop need not wait for one of its threads to take it over.
            None => rayon::scope(|_| frame.step()),
        }
    }

    fn workers(&self) -> Workers {
        let enough = if self.broadphase() == Broadphase::Naive {
            NAIVE_PARALLEL_FROM
        } else {
            PARALLEL_FROM
        };
        Workers {
            parallel: self.ball_count() + self.link_count() / 2 >= enough && self.threads() > 1,
            instructions: self.instructions,
        }
    }

    /// For parallel work between steps.
    fn with_workers(&self, work: impl FnOnce(Workers) + Send) {
        let workers = self.workers();
        match self
            .pool
            .as_ref()
            .filter(|_| HAS_THREADS && workers.parallel)
        {
            Some(pool) => pool.install(|| work(workers)),
            None => work(workers),
        }
    }

    fn one_thread(&self) -> Workers {
        Workers {
            parallel: false,
            instructions: self.instructions,
        }
    }

    /// What happened in the last frame: impacts in order of their ids, then torn links and joints in order of theirs, then
    /// what the sensors heard in order of time, and then touches in order of their ids.
    pub fn events(&self) -> &[Event] {
        &self.solver.report.events
    }

    /// Frames stepped so far.
    pub fn frame(&self) -> u64 {
        self.model.clock.frame
    }

    /// Simulated seconds so far.
    pub fn time(&self) -> f64 {
        self.model.time()
    }

    /// How many threads a step may use.
    pub fn threads(&self) -> usize {
        if HAS_THREADS {
            self.threads.unwrap_or_else(rayon::current_num_threads)
        } else {
            1
        }
    }

    /// Gives this world threads of its own. By default it shares rayon's, one for each core.
    pub fn set_threads(&mut self, threads: usize) -> Result<()> {
        self.pool = start_pool(threads)?;
        self.threads = Some(threads);
        Ok(())
    }
}

/// Starts this many threads. One needs no pool.
pub fn start_pool(threads: usize) -> Result<Option<Arc<rayon::ThreadPool>>> {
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
    Ok(pool.map_err(refused)?.map(Arc::new))
}
