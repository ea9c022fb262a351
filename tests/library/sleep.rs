//! What is at rest sleeps, and nothing else can tell.

use jostle::{Force, LinkDef, ObstacleDef, ObstacleId, Simulation};

use crate::*;

/// A sleeper's velocity is exactly zero, which no ball in a pile has while it is awake.
fn sleepers(world: &World) -> usize {
    world
        .balls()
        .filter(|ball| ball.velocity == [0.0; 2])
        .count()
}

fn sleeping_sand(width: f32) -> (World, ObstacleId, Vec<BallId>) {
    let mut world = World::new();
    world.set_friction(0.4).unwrap();
    let cup = [[0.0, 30.0], [0.0, 0.0], [width, 0.0], [width, 30.0]];
    let cup = world.add_obstacle(ObstacleDef::polyline(cup)).unwrap();
    let balls = sand(&mut world, [0.0; 2], [width, 8.0]);
    run(&mut world, 1800);
    assert_eq!(sleepers(&world), balls.len());
    (world, cup, balls)
}

#[test]
fn sleeping_sand_stays_put_and_still_weighs_on_its_cup() {
    let (mut world, cup, _) = sleeping_sand(40.0);
    let hash = world.state_hash();
    run(&mut world, 100);
    assert_eq!(world.state_hash(), hash);
    let weight: f32 = world.balls().map(|ball| 9.81 * ball.mass).sum();
    assert_near(-world.obstacle(cup).unwrap().force[1] / weight, 1.0, 0.02);
}

#[test]
fn every_kind_of_disturbance_wakes_it() {
    let (asleep, cup, balls) = sleeping_sand(40.0);
    let top = balls[balls.len() - 20];
    type Disturbance<'a> = &'a dyn Fn(&mut World) -> jostle::Result<()>;
    let disturbances: [Disturbance<'_>; 9] = [
        &|world| world.set_gravity([0.0, 9.81]),
        &|world| world.remove_obstacle(cup),
        &|world| world.set_obstacle_motion(cup, [0.0, -3.0], 0.0),
        &|world| world.set_obstacle_pose(cup, [20.0, 5.0], 0.0),
        &|world| world.apply_impulse(top, [0.0, 10.0]),
        &|world| world.apply_force(top, [0.0, 600.0]),
        &|world| {
            world
                .add_force(Force::attract([20.0, 20.0], 100.0, 50.0))
                .map(drop)
        },
        &|world| {
            balls[..200]
                .iter()
                .try_for_each(|&id| world.remove_ball(id))
        },
        &|world| {
            let pin = world.add_ball(ball_at(20.0, 20.0).with_pinned(true))?;
            world
                .add_link([pin, top], LinkDef::spring(10.0).with_length(1.0))
                .map(drop)
        },
    ];
    for (index, disturb) in disturbances.iter().enumerate() {
        let mut world = asleep.clone();
        disturb(&mut world).unwrap();
        run(&mut world, 40);
        let moved = distance(position(&world, top), position(&asleep, top));
        assert!(moved > 0.3, "disturbance {index} moved it by {moved}");
    }
}

#[test]
fn a_ball_that_lands_on_it_wakes_only_those_nearby() {
    let (asleep, _, balls) = sleeping_sand(120.0);
    let mut world = asleep.clone();
    let top = balls
        .iter()
        .map(|&id| position(&world, id))
        .filter(|[x, _]| *x < 5.0);
    let top = top.map(|[_, y]| y).fold(0.0, f32::max);
    world.add_ball(ball_at(3.0, top + 1.0)).unwrap();
    run(&mut world, 180);
    let has_moved = |&&id: &&BallId| position(&world, id) != position(&asleep, id);
    let moved: Vec<f32> = balls
        .iter()
        .filter(has_moved)
        .map(|&id| position(&world, id)[0])
        .collect();
    assert!(moved.len() > 5, "{moved:?}");
    assert!(moved.iter().all(|&x| x < 50.0), "{moved:?}");
}

#[test]
fn it_resumes_exactly() {
    let (mut world, ..) = sleeping_sand(40.0);
    world.add_ball(ball_at(3.0, 9.0)).unwrap();
    run(&mut world, 5);
    let snapshot = Simulation::new(world.clone()).to_snapshot();
    let mut resumed = Simulation::from_snapshot(&snapshot).unwrap();
    run(&mut world, 300);
    run(resumed.world_mut(), 300);
    assert_eq!(resumed.world().state_hash(), world.state_hash());
}

#[test]
fn a_slow_slide_never_sleeps() {
    let mut world = boxed(10.0, 10.0);
    let ball = world
        .add_ball(ball_at(5.0, 0.5).with_velocity([1e-3, 0.0]))
        .unwrap();
    run(&mut world, 1200);
    assert_near(position(&world, ball)[0], 5.02, 1e-4);
}

#[test]
fn a_deep_pile_whose_columns_sway_sleeps_whole() {
    let mut world = boxed(44.2, 100.0);
    world.set_gravity([0.0, -20.0]).unwrap();
    world.set_friction(0.4).unwrap();
    for index in 0..3200 {
        let jitter = 0.04 * ((index * index) as f32).sin();
        let [x, y] = [index % 40, index / 40].map(|place| 0.6 + 1.1 * place as f32);
        world.add_ball(ball_at(x + jitter, y)).unwrap();
    }
    run(&mut world, 1500);
    assert_eq!(sleepers(&world), 3200);
}
