//! `jostle run`.

use std::collections::BTreeMap;

use std::time::Instant;

use jostle_core::Result;

use jostle_scene::internal::{drain_counts, drain_names};
use serde::Serialize;

use crate::args::RunArgs;
use crate::course::Course;
use crate::interrupt::{catch_interrupts, was_interrupted};
use crate::record::Recorder;
use crate::report::{Summary, Tally};
use crate::{console, paint, scenes};

const FRAMES_TO_FIND_REST: u64 = 36_000;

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
    let mut step_all = || {
        recorder.record(simulation, true)?;
        while course.goes_on() && !recorder.has_nothing_left() {
            let start = Instant::now();
            simulation.step()?;
            tally.note(simulation.world(), start.elapsed().as_secs_f64());
            course.note_frame(simulation);
            recorder.record(simulation, false)?;
            bar.inc(1);
        }
        Ok(())
    };
    let outcome = step_all();
    drop(bar);
    let is_output_taken = recorder.is_on_standard_output();
    recorder.finish(simulation, outcome)?;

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
    if is_output_taken {
        console::tell(text);
        return Ok(());
    }
    console::print(text)
}
