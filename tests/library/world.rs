use jostle::{ErrorKind, Force, ObstacleDef, Substeps, Target, limits};

use crate::*;

#[test]
fn a_ball_falls_alike_far_from_the_origin() {
    let drop_from = |height: f32| {
        let mut world = World::new();
        let ball = world.add_ball(ball_at(height, height)).unwrap();
        run(&mut world, 120);
        height - position(&world, ball)[1]
    };
    assert_near(drop_from(100_000.0), drop_from(0.0), 0.01);
}

#[test]
fn a_removed_id_never_names_another_ball() {
    let mut world = World::new();
    let [gone, kept] = [0.0, 5.0].map(|x| world.add_ball(ball_at(x, 0.0)).unwrap());
    world.remove_ball(gone).unwrap();
    run(&mut world, 1);
    let new = world.add_ball(ball_at(9.0, 0.0)).unwrap();
    assert_eq!(world.ball(gone).unwrap_err().kind(), ErrorKind::Missing);
    assert_eq!(
        world
            .balls()
            .map(|ball| (ball.id, ball.position[0]))
            .collect::<Vec<_>>(),
        [(kept, 5.0), (new, 9.0)]
    );
}

#[test]
fn setting_a_position_leaves_the_velocity_alone() {
    let mut world = weightless();
    let ball = world
        .add_ball(ball_at(0.0, 0.0).with_velocity([6.0, 0.0]))
        .unwrap();
    run(&mut world, 3);
    world.set_position(ball, [100.0, 50.0]).unwrap();
    run(&mut world, 60);
    assert_near(distance(position(&world, ball), [106.0, 50.0]), 0.0, 1e-3);
}

#[test]
fn a_bad_value_is_refused_by_name_and_changes_nothing() {
    let mut world = World::new();
    let ball = world.add_ball(ball_at(0.0, 0.0)).unwrap();
    let before = jostle::Simulation::new(world.clone()).to_snapshot();
    let refusals = [
        (world.add_ball(ball_at(f32::NAN, 0.0)).map(drop), "position"),
        (
            world.add_ball(ball_at(0.0, 0.0).with_radius(0.0)).map(drop),
            "radius",
        ),
        (
            world.add_ball(ball_at(0.0, 0.0).with_mass(-1.0)).map(drop),
            "mass",
        ),
        (world.set_velocity(ball, [0.0, f32::INFINITY]), "velocity"),
        (world.set_gravity([2.0 * limits::MAGNITUDE, 0.0]), "gravity"),
        (world.set_friction(-0.1), "friction"),
        (world.set_restitution(1.1), "restitution"),
        (world.set_frame_rate(0.0), "frame_rate"),
        (world.set_substeps(Substeps::Fixed(0)), "substeps"),
        (
            world.set_container(Container::Box {
                min: [1.0; 2],
                max: [0.0; 2],
            }),
            "max",
        ),
        (
            world.add_force(Force::wind([0.0; 2], -1.0)).map(drop),
            "drag",
        ),
    ];
    for (outcome, key) in refusals {
        assert_eq!(outcome.unwrap_err().key(), Some(key));
    }
    assert!(jostle::Simulation::new(world).to_snapshot() == before);
}

#[test]
fn a_force_lasts_one_frame_and_an_impulse_acts_at_once() {
    let mut world = weightless();
    let ball = world.add_ball(ball_at(0.0, 0.0).with_mass(2.0)).unwrap();
    world.apply_impulse(ball, [0.0, 8.0]).unwrap();
    world.apply_force(ball, [120.0, 0.0]).unwrap();
    run(&mut world, 5);
    assert_near(distance(velocity(&world, ball), [1.0, 4.0]), 0.0, 1e-5);
}

#[test]
fn fields_accelerate_as_they_say() {
    for (force, expected) in [
        (Force::attract([10.0, 0.0], 20.0, 120.0), [1.0, 0.0]),
        (Force::attract([10.0, 0.0], 9.0, 120.0), [0.0, 0.0]),
        (Force::vortex([10.0, 0.0], 20.0, 120.0), [0.0, -1.0]),
        (
            Force::wind([2.0, 0.0], 60.0 * std::f32::consts::LN_2),
            [1.0, 0.0],
        ),
        (Force::shake([0.0, 60.0], 0.0), [0.0, 1.0]),
    ] {
        let mut world = weightless();
        let ball = world.add_ball(ball_at(0.0, 0.0)).unwrap();
        let force = world.add_force(force).unwrap();
        run(&mut world, 1);
        world.remove_force(force).unwrap();
        run(&mut world, 1);
        assert_near(distance(velocity(&world, ball), expected), 0.0, 2e-3);
    }
}

#[test]
fn motion_that_overflows_names_the_ball_and_the_frame() {
    let mut world = weightless();
    let ball = world.add_ball(ball_at(0.0, 0.0).with_mass(1e-20)).unwrap();
    world.apply_force(ball, [1e38, 0.0]).unwrap();
    let error = world.step().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NotFinite);
    assert!(
        error.to_string().contains("ball 0") && error.to_string().contains("frame 1"),
        "{error}"
    );
}

#[test]
fn a_ray_stops_at_the_first_thing_on_its_way() {
    let mut world = boxed(100.0, 100.0);
    let ball = world
        .add_ball(ball_at(30.0, 50.0).with_radius(2.0))
        .unwrap();
    let wall = world
        .add_obstacle(ObstacleDef::polyline([[60.0, 0.0], [60.0, 100.0]]))
        .unwrap();
    for (start, target, x) in [
        (10.0, Target::Ball(ball), 28.0),
        (30.0, Target::Obstacle(wall), 60.0),
        (70.0, Target::Container, 100.0),
    ] {
        let hit = world
            .cast_ray([start, 50.0], [200.0, 50.0])
            .unwrap()
            .unwrap();
        assert_eq!(
            (hit.target, hit.point, hit.normal, hit.distance),
            (target, [x, 50.0], [-1.0, 0.0], x - start)
        );
    }
    assert_eq!(world.cast_ray([10.0, 50.0], [20.0, 50.0]).unwrap(), None);
}

proptest::proptest! {
    #![proptest_config(cases(24))]

    #[test]
    fn queries_agree_with_looking_at_every_ball(x in -5f32..45.0, y in -5f32..30.0, reach in 0f32..9.0, frames in 0usize..30) {
        let mut world = boxed(40.0, 40.0);
        world.add_ball(ball_at(20.0, 20.0).with_radius(6.0)).unwrap();
        sand(&mut world, [0.0, 5.0], [40.0, 25.0]);
        run(&mut world, frames);
        world.add_ball(ball_at(x + 1.0, y).with_collides(false)).unwrap();
        let gap = |ball: &jostle::Ball| distance(ball.position, [x, y]) - ball.radius;
        let to_box = |ball: &jostle::Ball| {
            let [across, up] = ball.position;
            distance(ball.position, [across.clamp(x, x + reach), up.clamp(y, y + reach)]) - ball.radius
        };
        let in_circle: Vec<_> = world.balls().filter(|ball| gap(ball) <= reach).map(|ball| ball.id).collect();
        let in_box: Vec<_> = world.balls().filter(|ball| to_box(ball) <= 0.0).map(|ball| ball.id).collect();
        assert_eq!(world.balls_in_circle([x, y], reach).unwrap(), in_circle);
        assert_eq!(world.balls_in_box([x, y], [x + reach, y + reach]).unwrap(), in_box);
        let nearest = world.balls().min_by(|a, b| gap(a).total_cmp(&gap(b)));
        assert_eq!(world.nearest_ball([x, y]).unwrap(), nearest.map(|ball| ball.id));
    }
}
