//! Balls that turn, against closed forms.

use jostle::{GroupDef, LinkDef, ObstacleDef, Simulation};

use crate::*;

fn rough_floor() -> World {
    let mut world = boxed(200.0, 20.0);
    world.set_spins(true);
    world.set_friction(0.5).unwrap();
    world
}

fn spin(world: &World, id: BallId) -> f32 {
    world.ball(id).unwrap().spin
}

#[test]
fn a_slide_turns_into_a_roll_at_two_thirds_of_its_speed_on_any_floor() {
    let floors: [fn(&mut World); 3] = [
        |_| {},
        |world| {
            _ = world
                .add_obstacle(ObstacleDef::polyline([[0.0, 5.0], [200.0, 5.0]]))
                .unwrap()
        },
        |world| {
            let ends =
                [1.0, 199.0].map(|x| world.add_ball(ball_at(x, 4.5).with_pinned(true)).unwrap());
            world
                .add_link(ends, LinkDef::rod().with_solid(true))
                .unwrap();
        },
    ];
    for (add_floor, height) in floors.into_iter().zip([0.5, 5.5, 5.5]) {
        let mut world = rough_floor();
        add_floor(&mut world);
        let ball = world
            .add_ball(ball_at(20.0, height).with_velocity([9.0, 0.0]))
            .unwrap();
        run(&mut world, 120);
        assert_near(velocity(&world, ball)[0], 6.0, 0.01);
        assert_near(spin(&world, ball), -12.0, 0.02);
    }
}

#[test]
fn a_belt_gives_a_ball_a_third_of_its_speed() {
    let mut world = rough_floor();
    let belt = ObstacleDef::polyline([[-100.0, 5.0], [100.0, 5.0]]).with_velocity([3.0, 0.0]);
    world.add_obstacle(belt).unwrap();
    let ball = world.add_ball(ball_at(20.0, 5.5)).unwrap();
    run(&mut world, 60);
    assert_near(velocity(&world, ball)[0], 1.0, 0.01);
}

#[test]
fn rolling_friction_stops_a_ball_where_theory_says() {
    let mut world = rough_floor();
    world.set_rolling_friction(0.1).unwrap();
    let ball = world
        .add_ball(ball_at(10.0, 0.5).with_velocity([4.0, 0.0]).with_spin(-8.0))
        .unwrap();
    run(&mut world, 600);
    assert_near(
        position(&world, ball)[0] - 10.0,
        16.0 / (2.0 * 2.0 / 3.0 * 0.1 * 9.81),
        0.05,
    );
}

#[test]
fn collisions_keep_angular_momentum_and_gain_no_energy() {
    for restitution in [0.0, 0.8] {
        let mut world = weightless();
        world.set_spins(true);
        world
            .set_friction(0.5)
            .and(world.set_restitution(restitution))
            .and(world.set_rolling_friction(0.1))
            .unwrap();
        for (index, id) in sand(&mut world, [-8.0; 2], [8.0; 2])
            .into_iter()
            .enumerate()
        {
            world
                .set_velocity(id, position(&world, id).map(|along| -0.3 * along))
                .unwrap();
            world.set_spin(id, (index % 7) as f32 * 4.0).unwrap();
        }
        let momentum = |world: &World| -> f32 {
            let of = |ball: jostle::Ball| {
                let [[x, y], [vx, vy]] = [ball.position, ball.velocity];
                ball.mass * (x * vy - y * vx + 0.5 * ball.radius * ball.radius * ball.spin)
            };
            world.balls().map(of).sum()
        };
        let start = momentum(&world);
        let energy = world.energy().kinetic;
        for _ in 0..120 {
            run(&mut world, 1);
            assert!(world.energy().kinetic <= energy * 1.0001);
        }
        assert_near(momentum(&world) / start, 1.0, 0.005);
    }
}

#[test]
fn a_torque_lasts_one_frame_and_a_motor_keeps_to_its_own() {
    let mut world = weightless();
    world.set_spins(true);
    // Its moment of inertia is 1.
    let ball = world
        .add_ball(ball_at(0.0, 0.0).with_radius(1.0).with_mass(2.0))
        .unwrap();
    world.apply_torque(ball, 60.0).unwrap();
    run(&mut world, 61);
    assert_near(spin(&world, ball), 1.0, 1e-4);
    assert_near(world.ball(ball).unwrap().angle, 1.0, 0.01);
    assert_near(world.energy().kinetic as f32, 0.5, 1e-4);
    world.set_motor(ball, -5.0, 3.0).unwrap();
    run(&mut world, 60);
    assert_near(spin(&world, ball), -2.0, 1e-3);
    run(&mut world, 120);
    assert_eq!(spin(&world, ball), -5.0);
}

#[test]
fn pinned_rollers_carry_a_ball_along() {
    let mut world = rough_floor();
    for index in 0..40 {
        let roller = world
            .add_ball(
                ball_at(10.0 + 0.5 * index as f32, 5.0)
                    .with_radius(0.2)
                    .with_pinned(true),
            )
            .unwrap();
        world.set_motor(roller, -20.0, 100.0).unwrap();
    }
    let ball = world.add_ball(ball_at(12.0, 7.2).with_radius(2.0)).unwrap();
    world.set_motor(ball, 0.0, 1e4).unwrap();
    run(&mut world, 180);
    assert!(position(&world, ball)[0] > 17.0);
}

#[test]
fn the_cart_climbs_its_hill() {
    let mut simulation = Simulation::from_toml(include_str!("../../scenes/cart.toml")).unwrap();
    let body = simulation.polygon_named("body").unwrap();
    run(simulation.world_mut(), 540);
    let [x, y] = simulation.world().pose_of(&body).unwrap().position;
    assert!(x > 70.0 && y > 20.0, "{x}, {y}");
}

#[test]
fn what_cannot_turn_refuses_to() {
    let mut world = World::new();
    let wheels = world.add_group(GroupDef::new().with_spins(true)).unwrap();
    world
        .add_ball(ball_at(5.0, 0.0).with_group(wheels).with_spin(1.0))
        .unwrap();
    let ball = world.add_ball(ball_at(0.0, 0.0)).unwrap();
    for (outcome, key) in [
        (
            world.add_ball(ball_at(0.0, 0.0).with_spin(1.0)).map(drop),
            "spin",
        ),
        (world.set_spin(ball, 1.0), "spin"),
        (world.set_angle(ball, 1.0), "angle"),
        (world.apply_torque(ball, 1.0), "torque"),
        (world.set_motor(ball, 1.0, 1.0), "motor"),
    ] {
        let error = outcome.unwrap_err();
        assert!(
            error.key() == Some(key) && error.to_string().contains("`spins`"),
            "{error}"
        );
    }
    assert_eq!(
        world.set_rolling_friction(-1.0).unwrap_err().key(),
        Some("rolling_friction")
    );
}
