//! `jostle bench`.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Instant;

use jostle_core::Result;
use jostle_core::internal::{Phase, workload};
use jostle_scene::Simulation;
use jostle_scene::internal::step_phases;
use serde::Serialize;

use crate::args::BenchArgs;
use crate::report::{Summary, Tally};
use crate::{console, scenes};

/// A label, a built-in scene and its overrides.
const STANDARD_SET: &[(&str, &str, &[&str])] = &[
    ("pile", "pile", &[]),
    ("pile, friction", "pile", &["world.friction=0.3"]),
    (
        "pile, radii 1:3",
        "pile",
        &[
            "fill.radius={ min = 0.25, max = 0.75 }",
            "fill.gap=0",
            "fill.lattice=hexagonal",
            "fill.box.max.1=250",
            "container.box.max.1=250",
        ],
    ),
    (
        "pile, 100 balls",
        "pile",
        &["fill.count=100", "container.box.max=[11.2, 20]"],
    ),
    ("dam-break", "dam-break", &[]),
    ("rain", "rain", &[]),
    ("bowl", "bowl", &[]),
    ("sheet", "sheet", &[]),
];
/// A frame is held against the median of this many on each side.
const NEIGHBOURS: usize = 15;

#[derive(Serialize)]
struct Timing {
    #[serde(flatten)]
    summary: Summary,
    median_ms: f64,
    p99_ms: f64,
    /// The 99th percentile of a frame's time over that of the frames around it.
    p99_over_neighbours: f64,
    ns_per_link_substep: Option<f64>,
    phase_seconds: BTreeMap<String, f64>,
    pairs: usize,
    sorts: u64,
    batches_per_color: Vec<usize>,
}

fn percentile(values: &[f64], share: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((sorted.len() - 1) as f64 * share).round() as usize]
}

fn phase_name(phase: Phase) -> String {
    format!("{phase:?}").to_lowercase()
}

fn time(label: String, mut simulation: Simulation, frames: Option<u64>) -> Result<Timing> {
    let frames = frames.unwrap_or(scenes::frames_of(&simulation)).max(1);
    let mut tally = Tally::default();
    let mut times = Vec::new();
    let mut phases = [0.0; Phase::ALL.len()];
    let bar = console::progress(&label, frames);
    for _ in 0..frames {
        let start = Instant::now();
        let mut current = (Phase::Serial, start);
        let mut switch_to = |phase: Phase| {
            let (ended, since) = std::mem::replace(&mut current, (phase, Instant::now()));
            phases[ended as usize] += (current.1 - since).as_secs_f64();
        };
        step_phases(&mut simulation, &mut switch_to)?;
        switch_to(Phase::Serial);
        let seconds = start.elapsed().as_secs_f64();
        tally.note(simulation.world(), seconds);
        times.push(1e3 * seconds);
        bar.inc(1);
    }
    let around = |frame: usize| {
        &times[frame.saturating_sub(NEIGHBOURS)..times.len().min(frame + NEIGHBOURS + 1)]
    };
    let spikes: Vec<f64> = times
        .iter()
        .enumerate()
        .map(|(frame, time)| time / percentile(around(frame), 0.5))
        .collect();
    let work = workload(simulation.world());
    Ok(Timing {
        summary: Summary::new(label, simulation.world(), tally)?,
        median_ms: percentile(&times, 0.5),
        p99_ms: percentile(&times, 0.99),
        p99_over_neighbours: percentile(&spikes, 0.99),
        ns_per_link_substep: (tally.link_substeps > 0.0)
            .then(|| 1e9 * phases[Phase::Links as usize] / tally.link_substeps),
        phase_seconds: Phase::ALL.into_iter().map(phase_name).zip(phases).collect(),
        pairs: work.pairs,
        sorts: work.sorts,
        batches_per_color: work.batches,
    })
}

pub fn bench(args: &BenchArgs) -> Result<()> {
    let chosen = args
        .scenes
        .iter()
        .map(|scene| (scene.display().to_string(), scene.as_path(), &[][..]));
    let standard = STANDARD_SET
        .iter()
        .map(|&(label, scene, overrides)| (label.into(), Path::new(scene), overrides));
    let mut timings = Vec::new();
    for (label, scene, overrides) in chosen.chain(standard.filter(|_| args.scenes.is_empty())) {
        let mut setup = args.setup.clone();
        setup
            .set
            .overrides
            .splice(..0, overrides.iter().map(|text| text.to_string()));
        timings.push(time(
            label,
            scenes::open(scene, &setup)?.simulation,
            args.frames,
        )?);
    }
    if args.json {
        return console::print(console::json(&BTreeMap::from([("scenes", &timings)])));
    }
    let Summary { threads, simd, .. } = timings[0].summary;
    console::print(format_args!(
        "{threads} threads, {simd}\n\n{}\n\n{}\n\n{NOTES}",
        speeds(&timings),
        phases(&timings)
    ))
}

const NOTES: &str = "spike: the 99th percentile of a frame's time over the median of the frames around it\n\
                     Mbs/s: millions of ball-substeps a second; ns/link: the time of the links, for each link and substep\n\
                     overlap: mean / worst in the last frame, in percent of a diameter; *: substeps hit their cap";

fn speeds(timings: &[Timing]) -> String {
    let header = [
        "scene",
        "balls",
        "substeps",
        "median ms",
        "p99 ms",
        "spike",
        "Mbs/s",
        "ns/link",
        "overlap %",
    ];
    let row = |Timing {
                   summary,
                   median_ms,
                   p99_ms,
                   p99_over_neighbours,
                   ns_per_link_substep,
                   ..
               }: &Timing| {
        vec![
            summary.scene.clone(),
            summary.balls.to_string(),
            format!(
                "{}{:.1}",
                if summary.capped_frames > 0 { "*" } else { "" },
                summary.mean_substeps
            ),
            format!("{median_ms:.3}"),
            format!("{p99_ms:.3}"),
            format!("{p99_over_neighbours:.2}"),
            format!("{:.1}", summary.ball_substeps_per_second / 1e6),
            ns_per_link_substep.map_or("-".into(), |cost| format!("{cost:.2}")),
            format!(
                "{:.2} / {:.1}",
                100.0 * summary.mean_overlap,
                100.0 * summary.worst_overlap
            ),
        ]
    };
    console::table(
        &[
            vec![header.map(String::from).to_vec()],
            timings.iter().map(row).collect(),
        ]
        .concat(),
    )
}

fn phases(timings: &[Timing]) -> String {
    let names = Phase::ALL.map(phase_name);
    let header = [
        &["% of time".into()],
        &names[..],
        &["batches".into(), "state hash".into()],
    ]
    .concat();
    let row = |Timing {
                   summary,
                   phase_seconds,
                   batches_per_color,
                   ..
               }: &Timing| {
        let shares = names
            .each_ref()
            .map(|name| format!("{:.1}", 100.0 * phase_seconds[name] / summary.step_seconds));
        let batches = batches_per_color
            .iter()
            .map(usize::to_string)
            .collect::<Vec<_>>()
            .join("+");
        [
            std::slice::from_ref(&summary.scene),
            &shares,
            &[batches, summary.state_hash.clone()],
        ]
        .concat()
    };
    console::table(&[vec![header], timings.iter().map(row).collect()].concat())
}
