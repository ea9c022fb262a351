//! The files that a run writes.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use jostle_core::internal::error;
use jostle_core::{Error, ErrorKind, Result};
use jostle_scene::Simulation;
use jostle_scene::internal::{
    Loaded, Output, drain_counts, drain_names, printable, state_header, write_balls,
};

use crate::args::RunArgs;
use crate::console;
use crate::film::Film;

/// Refuses outputs that cannot be written, or that would replace an input or each other.
pub fn check_outputs(outputs: &[(&str, &Path)], inputs: &[PathBuf], resumed: bool) -> Result<()> {
    let is_input = |index: usize, flag: &str| !(resumed && index == 0 && flag == "--save");
    let mut taken: Vec<(&str, PathBuf)> = Vec::new();
    for &(flag, path) in outputs.iter().filter(|(_, path)| !Output::is_stream(path)) {
        let destination = Output::destination(path);
        let refuse = |what: &str| {
            error(
                ErrorKind::Invalid,
                format!(
                    "{flag} {} would overwrite {what}; choose another path",
                    path.display()
                ),
            )
        };
        if inputs.iter().enumerate().any(|(index, input)| {
            is_input(index, flag) && Output::destination(input) == destination
        }) {
            return Err(refuse("an input of this run"));
        } else if let Some((other, _)) = taken.iter().find(|(_, other)| *other == destination) {
            return Err(refuse(&format!("the output of {other}")));
        }
        Output::create(path)?;
        taken.push((flag, destination));
    }
    Ok(())
}

/// A file that grows with the run.
struct Log<'a> {
    path: &'a Path,
    output: Output,
}

/// A name as a cell of a header. It stays text in a terminal, and one cell in a spreadsheet.
fn cell(name: &str) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "_-.".contains(letter);
    if name.chars().all(is_plain) {
        name.into()
    } else {
        format!(
            "\"{}\"",
            printable(name).replace('\n', "\\n").replace('"', "\"\"")
        )
    }
}

impl<'a> Log<'a> {
    fn start(path: &'a Path, columns: impl IntoIterator<Item = String>) -> Result<Self> {
        let mut output = Output::create(path)?;
        let cells: Vec<String> = columns.into_iter().map(|name| cell(&name)).collect();
        writeln!(output, "{}", cells.join(",")).map_err(|cause| Output::failure(path, cause))?;
        Ok(Self { path, output })
    }

    /// A log that fails is given up, and the run goes on for the sake of the others.
    fn add(
        log: &mut Option<Self>,
        failures: &mut Vec<Error>,
        write: impl FnOnce(&mut Output) -> io::Result<()>,
    ) {
        if let Some(Self { path, output }) = log
            && let Err(cause) = write(output)
        {
            failures.push(Output::failure(path, cause));
            *log = None;
        }
    }
}

pub struct Recorder<'a> {
    args: &'a RunArgs,
    trace: Option<Log<'a>>,
    metrics: Option<Log<'a>>,
    film: Film<'a>,
    failures: Vec<Error>,
    is_on_standard_output: bool,
}

impl<'a> Recorder<'a> {
    pub fn new(args: &'a RunArgs, loaded: &Loaded) -> Result<Self> {
        let RunArgs {
            state,
            trace,
            metrics,
            save,
            png,
            gif,
            ..
        } = args;
        let outputs = [
            ("--state", state),
            ("--trace", trace),
            ("--metrics", metrics),
            ("--save", save),
            ("--png", png),
            ("--gif", gif),
        ];
        let outputs: Vec<(&str, &Path)> = outputs
            .into_iter()
            .filter_map(|(flag, path)| Some((flag, path.as_deref()?)))
            .collect();
        let inputs: Vec<PathBuf> = loaded.files.iter().chain(&args.paint).cloned().collect();
        check_outputs(&outputs, &inputs, loaded.origin.is_none())?;

        let trace_columns = ["frame"]
            .into_iter()
            .chain(state_header(loaded.simulation.world()).split(','))
            .map(String::from);
        let measures = "frame,time,balls,links,substeps,kinetic_energy,potential_energy,mean_overlap,worst_overlap";
        // The prefix also keeps a spreadsheet from taking a name for a formula.
        let drains = drain_names(&loaded.simulation)
            .into_iter()
            .map(|name| format!("drain_{name}"));
        Ok(Self {
            args,
            trace: trace
                .as_deref()
                .map(|path| Log::start(path, trace_columns))
                .transpose()?,
            metrics: metrics
                .as_deref()
                .map(|path| Log::start(path, measures.split(',').map(String::from).chain(drains)))
                .transpose()?,
            film: Film::new(args, &loaded.simulation, &inputs)?,
            failures: Vec::new(),
            is_on_standard_output: args.raw
                || outputs
                    .iter()
                    .any(|(_, path)| Output::descriptor(path) == Some(1)),
        })
    }

    pub fn is_on_standard_output(&self) -> bool {
        self.is_on_standard_output
    }

    /// Whether it had outputs, and all have failed.
    pub fn has_nothing_left(&self) -> bool {
        let is_wanted = self.trace.is_some()
            || self.metrics.is_some()
            || self.args.save.is_some()
            || self.args.state.is_some()
            || self.film.is_wanted();
        !is_wanted && (!self.failures.is_empty() || self.film.has_failed())
    }

    pub fn record(&mut self, simulation: &Simulation, first: bool) -> Result<()> {
        let world = simulation.world();
        let frame = simulation.world().frame();
        let is_due = first || frame.is_multiple_of(self.args.every.unwrap_or(1));
        if is_due {
            Log::add(&mut self.trace, &mut self.failures, |output| {
                write_balls(world, &format!("{frame},"), output)
            });
        }
        if is_due && self.metrics.is_some() {
            let energy = world.energy();
            let overlap = world.overlap()?;
            let substeps = if frame == 0 { 0 } else { world.substeps_used() };
            Log::add(&mut self.metrics, &mut self.failures, |output| {
                write!(
                    output,
                    "{frame},{},{},{},{substeps}",
                    world.time(),
                    world.ball_count(),
                    world.link_count()
                )?;
                write!(
                    output,
                    ",{:?},{:?},{:?},{:?}",
                    energy.kinetic, energy.potential, overlap.mean, overlap.worst
                )?;
                drain_counts(simulation).try_for_each(|count| write!(output, ",{count}"))?;
                writeln!(output)
            });
        }
        match (&self.args.save, self.args.save_every) {
            (Some(path), Some(every)) if !first && frame.is_multiple_of(every) => {
                // The next one may succeed.
                simulation.save(path).unwrap_or_else(console::warn)
            }
            _ => {}
        }
        self.film.record(simulation, first)
    }

    /// Tries every output, so that no failure costs the others, not even that of the run.
    pub fn finish(self, simulation: &Simulation, run: Result<()>) -> Result<()> {
        let save = |path: &PathBuf| {
            // The frame that failed must not replace a snapshot that can be resumed.
            if run.is_err() && Simulation::from_snapshot(&simulation.to_snapshot()).is_err() {
                let what = format!("{} is left as it was", path.display());
                let remedy = "use --save-every to keep an earlier one";
                return Err(error(
                    ErrorKind::Invalid,
                    format!("{what}, since the last frame cannot be resumed; {remedy}"),
                ));
            }
            simulation.save(path)
        };
        let write_state = |output: &mut Output| {
            writeln!(output, "{}", state_header(simulation.world()))
                .and_then(|()| write_balls(simulation.world(), "", output))
        };
        let outcomes = [
            self.args.save.as_ref().map(save),
            self.args
                .state
                .as_ref()
                .map(|path| Output::write_all_with(path, write_state)),
            self.trace.map(|log| log.output.finish()),
            self.metrics.map(|log| log.output.finish()),
        ];
        let mut failures = self.failures;
        failures.extend(outcomes.into_iter().flatten().filter_map(Result::err));
        failures.extend(self.film.finish(simulation));
        failures.extend(run.err());
        let last = failures.pop();
        failures
            .iter()
            .for_each(|failure| console::tell(format_args!("error: {failure}")));
        last.map_or(Ok(()), Err)
    }
}
