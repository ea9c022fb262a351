//! Races Jostle, the classic solver and Rapier on the same balls. Usage: `cargo run --release [pile] [dam-break]`.

mod classic;
mod rapier;

use std::time::{Duration, Instant};

use jostle::{BallDef, Container, Result, Simulation, World};
use jostle_core::internal::{InstructionSet, set_instruction_set};
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

/// A quick solver runs again until this is up, so that a busy moment counts no more for it than for a slow one.
const LEAST_TIME: Duration = Duration::from_secs(12);

const SCENES: [(&str, &str, usize); 2] = [
    ("pile", include_str!("../../../scenes/pile.toml"), 600),
    (
        "dam-break",
        include_str!("../../../scenes/dam-break.toml"),
        300,
    ),
];

/// Balls of radius 0.5 at rest, without friction or bounce, in a box from the origin. A frame is 1/60 s.
struct Race {
    balls: Vec<[f32; 2]>,
    size: [f32; 2],
    gravity: f32,
    frames: usize,
}

/// Sets up, steps every frame, and returns where the balls end.
type Runner = fn(&Race) -> Vec<[f32; 2]>;

const RUNNERS: [(&str, Runner); 4] = [
    ("Jostle", |race| {
        with_jostle(race).expect("the race is a valid scene")
    }),
    ("classic solver", classic::run),
    ("Rapier, defaults", |race| rapier::run(race, false)),
    ("Rapier, stiffened", |race| rapier::run(race, true)),
];

fn world_of(balls: &[[f32; 2]]) -> Result<World> {
    let mut world = World::new();
    balls
        .iter()
        .try_for_each(|&ball| world.add_ball(BallDef::new(ball)).map(drop))?;
    Ok(world)
}

fn with_jostle(race: &Race) -> Result<Vec<[f32; 2]>> {
    let mut world = world_of(&race.balls)?;
    // Most users have nothing wider.
    let mut sets = InstructionSet::available().into_iter();
    if let Some(avx2) = sets.find(|set| set.name() == "avx2") {
        set_instruction_set(&mut world, avx2);
    }
    world.set_gravity([0.0, race.gravity])?;
    world.set_container(Container::Box {
        min: [0.0; 2],
        max: race.size,
    })?;
    (0..race.frames).try_for_each(|_| world.step())?;
    Ok(world.balls().map(|ball| ball.position).collect())
}

fn load(scene: &str, frames: usize) -> Result<Race> {
    let simulation = Simulation::from_toml(scene)?;
    let world = simulation.world();
    let Some(Container::Box {
        max: [width, _], ..
    }) = world.container()
    else {
        unreachable!("both scenes are in a box")
    };
    // Empty space costs the classic solver's dense grid time, so the lid is low.
    let size = [
        width,
        world
            .balls()
            .map(|ball| ball.position[1])
            .fold(0.0, f32::max)
            + 40.0,
    ];
    Ok(Race {
        balls: world.balls().map(|ball| ball.position).collect(),
        size,
        gravity: world.gravity()[1],
        frames,
    })
}

fn main() -> Result<()> {
    let chosen: Vec<String> = std::env::args().skip(1).collect();
    if let Some(unknown) = chosen
        .iter()
        .find(|&name| SCENES.iter().all(|scene| scene.0 != name))
    {
        eprintln!("there is no race named {unknown:?}; choose pile or dam-break");
        std::process::exit(2);
    }
    println!(
        "{} threads; overlap is mean / worst in the last frame\n",
        rayon::current_num_threads()
    );
    println!(
        "| scene | solver | ms a frame | against Jostle | overlap % | heap MB |\n|---|---|--:|--:|--:|--:|"
    );
    for (name, scene, frames) in SCENES
        .into_iter()
        .filter(|scene| chosen.is_empty() || chosen.contains(&scene.0.into()))
    {
        let race = load(scene, frames)?;
        let mut ours = None;
        for (solver, run) in RUNNERS {
            HEAP.reset_peak_usage();
            let before = HEAP.current_usage_as_mb();
            let start = Instant::now();
            let balls = run(&race);
            let memory = HEAP.peak_usage_as_mb() - before;
            let mut runs = 1;
            while start.elapsed() < LEAST_TIME {
                run(&race);
                runs += 1;
            }
            let ms = 1e3 * start.elapsed().as_secs_f64() / (runs * frames) as f64;
            let ratio = ms / *ours.get_or_insert(ms);
            let overlap = world_of(&balls)?.overlap()?;
            let [mean, worst] = [overlap.mean, overlap.worst].map(|share| 100.0 * share);
            println!(
                "| {name} | {solver} | {ms:.1} | {ratio:.1}× | {mean:.2} / {worst:.1} | {memory:.0} |"
            );
        }
    }
    Ok(())
}
