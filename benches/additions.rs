//! What one ordinary thing adds to the cost of a pile of 20,000 balls, on one thread.

use std::time::{Duration, Instant};

use criterion::Criterion;
use jostle::Simulation;

/// Every sample steps these frames from the same start.
const FRAMES: u32 = 20;
const WARM_UP_FRAMES: usize = 420;

const PILE: &str = "version = 1
container.box = { min = [0, 0], max = [275.2, 3000] }
world.gravity = [0, -20]
";
const FILL: &str = "[[fill]]\nbox = { min = [0, 0], max = [275.2, 400] }\ncount = 20000\n";
const EQUAL: &str = "lattice = 'square'\ngap = 0.1";

/// A name, and what it adds to the scene.
const ADDITIONS: &[(&str, &str)] = &[
    ("nothing", ""),
    (
        "a rope with a heavy end",
        "ball = [{ name = 'bob', position = [30, 200], mass = 40 }]
         rope = [{ from = [20, 200], to = 'bob', pin_from = true }]",
    ),
    (
        "a solid rope in the pile",
        "rope = [{ from = [80, 40], to = [180, 40], solid = true, pin_from = true, pin_to = true }]",
    ),
    (
        "a small cloth",
        "cloth = [{ box = { min = [100, 150], max = [120, 170] }, columns = 20, rows = 20 }]",
    ),
    (
        "a dense ball on a shelf",
        "ball = [{ position = [137, 500.5], mass = 785 }]
         obstacle = [{ polyline = [[130, 500], [144, 500]] }]",
    ),
    (
        "a paddle and a falling ball",
        "ball = [{ position = [200, 2900] }]
         obstacle = [{ polyline = [[20, 500], [100, 500]], spin = 6 }]",
    ),
    (
        "500 pegs",
        "obstacle = [{ circle = { center = [5, 6], radius = 0.5 }, repeat = { columns = 50, rows = 10, step = [5.4, 6] } }]",
    ),
    (
        "a tap and a drain",
        "emitter = [{ position = [137, 100], rate = 100, speed = 15, width = 10 }]
         drain = [{ box = { min = [0, 0], max = [4, 2] } }]",
    ),
    (
        "a drop of honey on a shelf",
        "group = [{ name = 'honey', liquid = { viscosity = 1000 } }]
         ball = [{ position = [137, 500.5], group = 'honey' }]
         obstacle = [{ polyline = [[130, 500], [144, 500]] }]",
    ),
    (
        "a sensor across it",
        "obstacle = [{ circle = { center = [137, 0], radius = 100 }, sensor = true }]",
    ),
    ("friction", "world.friction = 0.4"),
    (
        "friction and bounce",
        "world.friction = 0.4\nworld.restitution = 0.5",
    ),
    (
        "friction and spin",
        "world.friction = 0.4\nworld.spins = true",
    ),
];

fn crate_at(index: usize) -> String {
    let [left, bottom] = [4 + 10 * (index % 25), 93 + 7 * (index / 25)];
    let [right, top] = [left + 5, bottom + 3];
    format!(
        "[[polygon]]\ncorners = [[{left}, {bottom}], [{right}, {bottom}], [{right}, {top}], [{left}, {top}]]\ndensity = 2\n"
    )
}

/// The pile with friction and spin, as pairs of balls side by side.
fn pairs(is_fixed: bool) -> String {
    let pair = |index: usize| {
        let x = 0.6 + 2.2 * (index % 124) as f32 + 0.1 * (index / 124 % 7) as f32;
        let y = 0.55 + 1.1 * (index / 124) as f32;
        let fixing = if is_fixed {
            format!("fixed_to = {}\n", 2 * index)
        } else {
            String::new()
        };
        format!(
            "[[ball]]\nposition = [{x}, {y}]\n[[ball]]\nposition = [{}, {y}]\n{fixing}",
            x + 1.0
        )
    };
    let balls: String = (0..10_000).map(pair).collect();
    format!("{PILE}world.sleep = false\nworld.friction = 0.4\nworld.spins = true\n{balls}")
}

fn time(criterion: &mut Criterion, name: &str, scene: String, frames_before: usize) {
    let mut start = None;
    criterion.bench_function(&format!("additions/{name}"), |bencher| {
        let start = start.get_or_insert_with(|| {
            let mut simulation = Simulation::from_toml(&scene).expect("the scene loads");
            simulation
                .world_mut()
                .set_threads(1)
                .expect("one thread is there");
            (0..frames_before).for_each(|_| simulation.step().expect("the scene runs"));
            simulation
        });
        let sample = |_| {
            let mut simulation = start.clone();
            let clock = Instant::now();
            (0..FRAMES).for_each(|_| simulation.step().expect("the scene runs"));
            clock.elapsed() / FRAMES
        };
        bencher.iter_custom(|repeats| (0..repeats).map(sample).sum());
    });
}

fn main() {
    let quick = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200));
    let mut criterion = quick
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    let awake =
        |addition: &str, mix: &str| format!("{PILE}world.sleep = false\n{addition}\n{FILL}{mix}");
    for (name, addition) in ADDITIONS {
        time(&mut criterion, name, awake(addition, EQUAL), WARM_UP_FRAMES);
    }
    let blob = |index: usize| {
        format!(
            "[[blob]]\ncircle = {{ center = [{}, 100], radius = 5 }}\n",
            12 + 13 * index
        )
    };
    let blobs: String = (0..20).map(blob).collect();
    time(
        &mut criterion,
        "20 blobs",
        awake(&blobs, EQUAL),
        WARM_UP_FRAMES,
    );
    let crates: String = (0..100).map(crate_at).collect();
    time(
        &mut criterion,
        "100 crates",
        awake(&crates, EQUAL),
        WARM_UP_FRAMES,
    );
    for (name, is_fixed) in [
        ("10,000 loose pairs", false),
        ("10,000 grains of two balls", true),
    ] {
        time(&mut criterion, name, pairs(is_fixed), WARM_UP_FRAMES);
    }
    time(
        &mut criterion,
        "radii from 1 to 10",
        awake("", "radius = { min = 0.08, max = 0.8 }"),
        WARM_UP_FRAMES,
    );
    time(
        &mut criterion,
        "friction, asleep",
        format!("{PILE}world.friction = 0.4\n{FILL}{EQUAL}"),
        1500,
    );
    criterion.final_summary();
}
