//! The solver: whole frames, each phase of one, each instruction set, naive against grid, and links.

use std::time::{Duration, Instant};

use criterion::{Bencher, BenchmarkId, Criterion, Throughput};
use jostle::{Broadphase, Container, Fill, Region, Simulation, Substeps, World};
use jostle_core::internal::{InstructionSet, Phase, set_instruction_set, step_observed, workload};

/// Every sample steps these frames from the same start, so that a scene that settles does not flatter later ones.
const FRAMES: u64 = 10;

fn warmed(mut simulation: Simulation, frames: usize) -> World {
    (0..frames).for_each(|_| simulation.step().expect("the scene runs"));
    simulation.world().clone()
}

fn built_in(text: &str, frames: usize) -> World {
    warmed(
        Simulation::from_toml(text).expect("the scene loads"),
        frames,
    )
}

fn pile(balls: usize) -> jostle::Result<World> {
    let mut world = World::new();
    let side = 1.2 * (balls as f32).sqrt();
    world.set_container(Container::Box {
        min: [0.0; 2],
        max: [side; 2],
    })?;
    world.set_substeps(Substeps::Fixed(8))?;
    Fill::new(Region::rectangle([0.0; 2], [side; 2]))
        .with_count(balls)
        .build(&mut world)?;
    Ok(warmed(Simulation::new(world), 120))
}

/// Times the chosen phases of one frame, on average.
fn time_frame(bencher: &mut Bencher<'_>, start: &World, is_chosen: impl Fn(Phase) -> bool + Sync) {
    bencher.iter_custom(|repeats| {
        let mut spent = Duration::ZERO;
        for _ in 0..repeats {
            let mut world = start.clone();
            let mut current = (Phase::Serial, Instant::now());
            let mut switch_to = |phase: Phase| {
                let (ended, since) = std::mem::replace(&mut current, (phase, Instant::now()));
                spent += if is_chosen(ended) {
                    current.1 - since
                } else {
                    Duration::ZERO
                };
            };
            (0..FRAMES)
                .for_each(|_| step_observed(&mut world, &mut switch_to).expect("the scene runs"));
            switch_to(Phase::Serial);
        }
        spent / FRAMES as u32
    });
}

fn frames_and_phases(criterion: &mut Criterion) {
    let scenes = [
        ("pile", include_str!("../scenes/pile.toml"), 400),
        ("dam-break", include_str!("../scenes/dam-break.toml"), 200),
    ];
    for (name, text, frames) in scenes {
        let world = built_in(text, frames);
        let mut group = criterion.benchmark_group(name);
        group.bench_function("frame", |bencher| time_frame(bencher, &world, |_| true));
        for phase in [Phase::Sort, Phase::Search, Phase::Contacts, Phase::Pace] {
            let label = format!("{phase:?}").to_lowercase();
            group.bench_function(label, |bencher| {
                time_frame(bencher, &world, |ended| ended == phase)
            });
        }
    }
}

/// An element is one lane of one pass of the contact rule.
fn instruction_sets(criterion: &mut Criterion) {
    let mut world = built_in(include_str!("../scenes/pile.toml"), 500);
    let mut group = criterion.benchmark_group("instructions");
    for instructions in InstructionSet::available() {
        set_instruction_set(&mut world, instructions);
        world.step().expect("the scene runs");
        group.throughput(Throughput::Elements(
            workload(&world).lanes as u64 * u64::from(world.substeps_used()),
        ));
        group.bench_function(instructions.name(), |bencher| {
            time_frame(bencher, &world, |_| true)
        });
    }
}

fn naive_against_grid(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("broadphase");
    for balls in [100, 1000, 4000] {
        let mut world = pile(balls).expect("the pile fits");
        for (name, broadphase) in [("grid", Broadphase::Grid), ("naive", Broadphase::Naive)] {
            world.set_broadphase(broadphase);
            group.bench_function(BenchmarkId::new(name, balls), |bencher| {
                time_frame(bencher, &world, |_| true)
            });
        }
    }
}

/// An element is one link in one substep.
fn links(criterion: &mut Criterion) {
    let world = built_in(include_str!("../scenes/sheet.toml"), 10);
    let mut group = criterion.benchmark_group("sheet");
    group.throughput(Throughput::Elements(
        world.link_count() as u64 * u64::from(world.substeps_used()),
    ));
    group.bench_function("frame", |bencher| time_frame(bencher, &world, |_| true));
}

fn main() {
    let quick = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(500));
    let mut criterion = quick
        .measurement_time(Duration::from_secs(3))
        .configure_from_args();
    frames_and_phases(&mut criterion);
    instruction_sets(&mut criterion);
    naive_against_grid(&mut criterion);
    links(&mut criterion);
    criterion.final_summary();
}
