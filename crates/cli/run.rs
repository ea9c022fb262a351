//! `jostle run`.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use jostle_core::Result;
use jostle_core::internal::{discs, row_count};
use jostle_scene::Simulation;
use jostle_scene::internal::{drain_counts, drain_names, is_scripted};
use serde::Serialize;

use crate::args::RunArgs;
use crate::record::Recorder;
use crate::report::{Summary, Tally};
use crate::{console, paint, scenes};

const FRAMES_TO_FIND_REST: u64 = 36_000;
/// At rest, speeds are below these for so many frames in a row. They are in radii per frame, to suit any units.
const RESTING_RMS_SPEED: f32 = 0.003;
const RESTING_TOP_SPEED: f32 = 0.03;
const RESTING_FRAMES: u64 = 30;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub fn was_interrupted() -> bool {
    INTERRUPTED.load(Relaxed)
}

/// Decides when a run ends.
#[derive(Clone, Copy)]
pub struct Course {
    pub frames: u64,
    until_rest: bool,
    stepped: u64,
    still_frames: u64,
}

impl Course {
    pub fn new(frames: u64, until_rest: bool) -> Self {
        Self {
            frames,
            until_rest,
            stepped: 0,
            still_frames: 0,
        }
    }

    fn is_at_rest(&self) -> bool {
        self.still_frames >= RESTING_FRAMES
    }

    pub fn goes_on(&self) -> bool {
        self.stepped < self.frames && !self.is_at_rest() && !was_interrupted()
    }

    pub fn note_frame(&mut self, simulation: &Simulation) {
        self.stepped += 1;
        let is_still = self.until_rest && !is_scripted(simulation) && is_still(simulation);
        self.still_frames = if is_still { self.still_frames + 1 } else { 0 };
    }
}

fn is_still(simulation: &Simulation) -> bool {
    let world = simulation.world();
    let mut total = 0.0;
    let mut top = 0.0f32;
    for disc in discs(world, 0..row_count(world)) {
        let [x, y] = disc
            .velocity
            .map(|part| part / (disc.radius * world.frame_rate()));
        total = total + f64::from(x * x + y * y);
        top = top.max(x * x + y * y);
    }
    top.sqrt() < RESTING_TOP_SPEED
        && (total / world.ball_count().max(1) as f64).sqrt() < RESTING_RMS_SPEED.into()
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    summary: Summary,
    last_frame: u64,
    drained: BTreeMap<String, u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    at_rest: Option<bool>,
    interrupted: bool,
}

impl Report {
    fn text(&self) -> String {
        let mut lines = vec![self.summary.to_string()];
        lines.extend(
            self.drained
                .iter()
                .map(|(name, count)| format!("  drained   {count} by {name:?}")),
        );
        lines.extend(self.at_rest.map(|at_rest| match at_rest {
            true => format!("  rest      reached at frame {}", self.last_frame),
            false => "  rest      not reached".into(),
        }));
        lines.join("\n")
    }
}

pub fn run(args: &RunArgs) -> Result<()> {
    let mut loaded = scenes::open(&args.scene, &args.setup)?;
    let default_frames = if args.until_rest {
        FRAMES_TO_FIND_REST
    } else {
        scenes::frames_of(&loaded.simulation)
    };
    let mut course = Course::new(args.frames.unwrap_or(default_frames), args.until_rest);
    let image = args.paint.as_deref().map(paint::read_image).transpose()?;
    // Before any draft file exists, so that none is left behind.
    catch_interrupts();
    let mut recorder = Recorder::new(args, &loaded)?;
    let simulation = &mut loaded.simulation;
    image
        .map(|image| paint::paint(simulation, &image, course))
        .transpose()?;

    let name = args.scene.display().to_string();
    let mut tally = Tally::default();
    let bar = console::progress(&name, course.frames);
    recorder.record(simulation, true)?;
    while course.goes_on() && !recorder.has_lost_its_reader() {
        let start = Instant::now();
        simulation.step()?;
        tally.note(simulation.world(), start.elapsed().as_secs_f64());
        course.note_frame(simulation);
        recorder.record(simulation, false)?;
        bar.inc(1);
    }
    drop(bar);
    recorder.finish(simulation)?;

    let report = Report {
        summary: Summary::new(name, simulation.world(), tally)?,
        last_frame: simulation.world().frame(),
        drained: drain_names(simulation)
            .into_iter()
            .zip(drain_counts(simulation))
            .collect(),
        at_rest: args.until_rest.then(|| course.is_at_rest()),
        interrupted: was_interrupted(),
    };
    if report.interrupted {
        console::tell(format_args!(
            "interrupted after frame {}; the outputs are written",
            report.last_frame
        ));
    }
    let text = if args.json {
        console::json(&report)
    } else {
        report.text()
    };
    if args.raw {
        console::tell(text);
        return Ok(());
    }
    console::print(text)
}

/// The first Ctrl-C finishes the frame. A second does not wait.
fn catch_interrupts() {
    let handler = || {
        if INTERRUPTED.swap(true, Relaxed) {
            std::process::exit(crate::INTERRUPTED.into());
        }
    };
    if let Err(cause) = ctrlc::set_handler(handler) {
        console::warn(format_args!("Ctrl-C will not write the outputs: {cause}"));
    }
}
