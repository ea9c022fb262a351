use jostle::{ErrorKind, ObstacleDef};
use proptest::prelude::*;

use crate::*;

proptest! {
    #![proptest_config(cases(64))]

    #[test]
    fn no_ball_leaves_a_closed_wall_at_any_speed(
        power in 0f32..7.0,
        angle in 0f32..7.0,
        restitution in 0f32..=1.0,
    ) {
        let mut world = World::new();
        world.set_restitution(restitution).unwrap();
        world
            .add_obstacle(ObstacleDef::polyline([
                [-9.0, -3.0],
                [9.0, -3.0],
                [0.0, 30.0],
                [-9.0, -3.0],
            ]))
            .unwrap();
        let speed = 10f32.powf(power);
        let ball = world
            .add_ball(ball_at(0.0, 0.0).with_velocity([speed * angle.cos(), speed * angle.sin()]))
            .unwrap();
        for _ in 0..30 {
            world.step().unwrap();
            let [x, y] = position(&world, ball);
            assert!(y > -3.0 && y < 30.0 - x.abs() * 33.0 / 9.0, "{x}, {y}");
        }
    }
}

/// A cannonball is about to hit a pile, whose balls would yield sooner if anything drove them.
fn bombarded_sand() -> World {
    let mut world = boxed(10.0, 100.0);
    sand(&mut world, [0.0; 2], [10.0, 8.0]);
    let cannonball = ball_at(5.0, 12.0).with_radius(2.0).with_mass(500.0);
    world
        .add_ball(cannonball.with_velocity([0.0, -60.0]))
        .unwrap();
    world
}

#[test]
fn a_paddle_that_touches_nothing_changes_nothing() {
    let mut plain = bombarded_sand();
    let mut with_paddle = plain.clone();
    let paddle = ObstacleDef::polyline([[3.0, 90.0], [7.0, 90.0]]);
    with_paddle.add_obstacle(paddle.with_spin(2.0)).unwrap();
    let positions = |world: &mut World| {
        run(world, 60);
        world.balls().map(|ball| ball.position).collect::<Vec<_>>()
    };
    assert_eq!(positions(&mut with_paddle), positions(&mut plain));
}

#[test]
fn a_moving_pin_that_touches_nothing_changes_nothing() {
    let positions = |step: f32| {
        let mut world = bombarded_sand();
        let pin = world
            .add_ball(ball_at(2.0, 90.0).with_pinned(true))
            .unwrap();
        for frame in 1..=60 {
            world
                .move_pin(pin, [2.0 + step * frame as f32, 90.0])
                .unwrap();
            world.step().unwrap();
        }
        world.remove_ball(pin).unwrap();
        world.balls().map(|ball| ball.position).collect::<Vec<_>>()
    };
    assert_eq!(positions(0.002), positions(0.0));
}

#[test]
fn a_ball_slides_over_seams_without_a_bump() {
    let mut world = World::new();
    world.set_restitution(0.5).unwrap();
    world
        .add_obstacle(ObstacleDef::polyline(
            (0..400).map(|index| [index as f32 * 0.25, 0.0]),
        ))
        .unwrap();
    let ball = world
        .add_ball(ball_at(1.0, 0.5).with_velocity([20.0, 0.0]))
        .unwrap();
    for _ in 0..240 {
        world.step().unwrap();
        assert_near(position(&world, ball)[1], 0.5, 1e-3);
    }
    assert_near(velocity(&world, ball)[0], 20.0, 1e-3);
}

#[test]
fn static_friction_holds_a_ball_on_a_slope() {
    let mut world = World::new();
    world
        .add_obstacle(ObstacleDef::polyline([[-10.0, 5.0], [10.0, -5.0]]).with_friction(0.55))
        .unwrap();
    let ball = world.add_ball(ball_at(0.0, 0.56)).unwrap();
    run(&mut world, 30);
    let resting = position(&world, ball);
    run(&mut world, 600);
    assert_near(distance(position(&world, ball), resting), 0.0, 1e-3);
}

#[test]
fn a_piston_squeezes_no_ball_through_itself() {
    let mut world = boxed(40.0, 30.0);
    sand(&mut world, [2.0, 0.0], [40.0, 8.0]);
    let piston = world
        .add_obstacle(ObstacleDef::polyline([[1.0, -1.0], [1.0, 31.0]]).with_velocity([14.0, 0.0]))
        .unwrap();
    run(&mut world, 120);
    let piston = world.obstacle(piston).unwrap();
    assert_near(piston.position[0], 29.0, 1e-3);
    assert!(piston.force[0] < 0.0 && world.balls().all(|ball| ball.position[0] > 29.0));
}

#[test]
fn a_spinning_paddle_hits_with_the_speed_of_its_surface() {
    let mut world = weightless();
    world
        .add_obstacle(
            ObstacleDef::polyline([[-20.0, 0.0], [20.0, 0.0]])
                .with_spin(0.5)
                .with_restitution(1.0),
        )
        .unwrap();
    let ball = world.add_ball(ball_at(10.0, 1.0)).unwrap();
    run(&mut world, 30);
    assert_near(top_speed(&world), 2.0 * 0.5 * 10.0, 0.1);
    assert!(velocity(&world, ball)[1] > 0.0);
}

#[test]
fn a_concave_polygon_holds_a_ball_in_either_winding_until_it_is_removed() {
    let cup = [
        [-4.0, 4.0],
        [-4.0, -1.0],
        [4.0, -1.0],
        [4.0, -1.0],
        [4.0, 4.0],
        [2.0, 0.0],
        [-2.0, 0.0],
    ];
    for corners in [cup.to_vec(), cup.into_iter().rev().collect()] {
        let mut world = World::new();
        let cup = world.add_obstacle(ObstacleDef::polygon(corners)).unwrap();
        let ball = world.add_ball(ball_at(0.0, 5.0)).unwrap();
        run(&mut world, 120);
        assert_near(position(&world, ball)[1], 0.5, 1e-3);
        world.remove_obstacle(cup).unwrap();
        run(&mut world, 60);
        assert!(position(&world, ball)[1] < -4.0);
    }
}

#[test]
fn a_ball_inside_a_new_obstacle_is_moved_out_without_speed() {
    let mut world = weightless();
    let ball = world.add_ball(ball_at(1.0, 0.0)).unwrap();
    run(&mut world, 1);
    world
        .add_obstacle(ObstacleDef::circle([0.0, 0.0], 5.0))
        .unwrap();
    run(&mut world, 2);
    assert_near(distance(position(&world, ball), [0.0; 2]), 5.5, 0.02);
    assert_near(top_speed(&world), 0.0, 1e-3);
}

#[test]
fn a_polygon_that_crosses_itself_is_refused() {
    let mut world = World::new();
    let error = world
        .add_obstacle(ObstacleDef::polygon([
            [0.0, 0.0],
            [2.0, 2.0],
            [2.0, 0.0],
            [0.0, 3.0],
        ]))
        .unwrap_err();
    assert_eq!(
        (error.kind(), error.key(), world.obstacles().count()),
        (ErrorKind::Invalid, Some("polygon"), 0)
    );
}

#[test]
fn the_container_stops_a_ball_that_was_sorted_far_from_it() {
    let mut world = boxed(100.0, 100.0);
    world.set_gravity([0.0, 0.0]).unwrap();
    world.set_substeps(jostle::Substeps::Fixed(1)).unwrap();
    let flung = world.add_ball(ball_at(50.0, 20.0).with_mass(1.0)).unwrap();
    let slow = ball_at(50.0, 50.0).with_velocity([0.0, 3.0]);
    let slow = world.add_ball(slow).unwrap();
    run(&mut world, 1);

    // The lid comes down to just above the slow one, which stays within its skin.
    let lower = Container::Box {
        min: [0.0; 2],
        max: [100.0, 50.56],
    };
    world.set_container(lower).unwrap();
    run(&mut world, 1);
    assert_near(position(&world, slow)[1], 50.06, 1e-4);

    // The other crosses the whole box in the substep in which it is pushed.
    world.apply_force(flung, [1e6, 0.0]).unwrap();
    run(&mut world, 1);
    assert_near(position(&world, flung)[0], 99.5, 1e-4);
}
