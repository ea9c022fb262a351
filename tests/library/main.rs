//! The library, through its public names.

mod birth;
mod bodies;
mod builders;
mod contacts;
mod determinism;
mod energy;
mod files;
mod fills;
mod games;
mod handles;
mod islands;
mod joints;
mod limits;
mod links;
mod liquids;
mod machines;
mod obstacles;
mod random_calls;
mod script;
mod sensors;
mod sleep;
mod spin;
mod strikes;
mod surfaces;
mod world;

use jostle::{
    BallDef, BallId, BallMix, Body, BodyId, Container, Fill, ObstacleDef, Polygon, Region, World,
};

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

/// With a floor at a height of zero.
fn floored(friction: f32) -> World {
    let mut world = World::new();
    world.set_friction(friction).unwrap();
    world
        .add_obstacle(ObstacleDef::polyline([[-500.0, 0.0], [500.0, 0.0]]))
        .unwrap();
    world
}

/// A rectangle, by its centre and its size.
fn plank([x, y]: [f32; 2], [width, height]: [f32; 2]) -> Polygon {
    let corners = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];
    Polygon::new(corners.map(|[across, up]| [x + across * width, y + up * height]))
}

fn add(world: &mut World, polygon: Polygon) -> BodyId {
    let balls = polygon.build(world).unwrap().balls;
    world.body_of(balls[0]).unwrap().unwrap()
}

fn body(world: &World, id: BodyId) -> Body {
    world.body(id).unwrap()
}

fn total_energy(world: &World) -> f64 {
    let energy = world.energy();
    energy.kinetic + energy.potential
}

/// Steps, and returns all that has happened.
fn events_of(world: &mut World, frames: usize) -> Vec<jostle::Event> {
    let frame = |_| {
        world.step().unwrap();
        world.events().to_vec()
    };
    (0..frames).flat_map(frame).collect()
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
