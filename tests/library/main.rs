//! The library, through its public names.

mod birth;
mod builders;
mod contacts;
mod determinism;
mod energy;
mod files;
mod fills;
mod games;
mod islands;
mod limits;
mod links;
mod liquids;
mod obstacles;
mod random_calls;
mod script;
mod sensors;
mod sleep;
mod spin;
mod strikes;
mod world;

use jostle::{BallDef, BallId, BallMix, Container, Fill, Region, World};

fn weightless() -> World {
    let mut world = World::new();
    world.set_gravity([0.0, 0.0]).unwrap();
    world
}

fn boxed(width: f32, height: f32) -> World {
    let mut world = World::new();
    world
        .set_container(Container::Box {
            min: [0.0; 2],
            max: [width, height],
        })
        .unwrap();
    world
}

fn ball_at(x: f32, y: f32) -> BallDef {
    BallDef::new([x, y])
}

/// Balls of radii 0.4 to 0.5.
fn sand(world: &mut World, min: [f32; 2], max: [f32; 2]) -> Vec<BallId> {
    let mix = BallMix::new().with_radius_range(0.4, 0.5);
    Fill::new(Region::rectangle(min, max))
        .with_mix(mix)
        .build(world)
        .unwrap()
        .balls
}

/// Adds balls and links that touch nothing, but take away the substeps and passes that a small world has to spare.
fn make_large(world: &mut World) {
    let idle = ball_at(0.0, 0.0).with_pinned(true).with_collides(false);
    let mut before = world.add_ball(idle).unwrap();
    for _ in 0..2048 {
        let next = world.add_ball(idle).unwrap();
        world
            .add_link([before, next], jostle::LinkDef::string())
            .unwrap();
        before = next;
    }
}

fn run(world: &mut World, frames: usize) {
    (0..frames).for_each(|_| world.step().unwrap());
}

fn position(world: &World, id: BallId) -> [f32; 2] {
    world.ball(id).unwrap().position
}

fn velocity(world: &World, id: BallId) -> [f32; 2] {
    world.ball(id).unwrap().velocity
}

fn distance(a: [f32; 2], b: [f32; 2]) -> f32 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

/// Not a number, if any speed is not.
fn top_speed(world: &World) -> f32 {
    world
        .balls()
        .map(|ball| distance(ball.velocity, [0.0; 2]))
        .map(f32::abs)
        .max_by(f32::total_cmp)
        .unwrap_or(0.0)
}

#[track_caller]
fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}

/// The same cases in every run.
fn cases(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
