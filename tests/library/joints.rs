//! Joints and fixed balls against closed forms.

use jostle::{Event, JointDef, JointEnd, LinkDef, Simulation, limits};

use crate::*;

const G: f32 = 9.81;
const WORLD: JointEnd = JointEnd::World;

#[test]
fn a_hinged_plank_swings_on_time_and_keeps_its_energy() {
    let mut world = World::new();
    let id = add(
        &mut world,
        plank([0.0, -2.0], [0.4, 4.0])
            .with_velocity([0.2, 0.0])
            .with_spin(0.1),
    );
    let hinge = world
        .add_joint(id, WORLD, JointDef::hinge([0.0; 2]))
        .unwrap();
    let rate = (2.0 * G / (16.0 / 3.0 + 0.16 / 12.0)).sqrt();
    for second in 1..=10_u8 {
        run(&mut world, 60);
        assert_near(
            world.joint(hinge).unwrap().angle,
            0.1 / rate * (rate * f32::from(second)).sin(),
            5e-4,
        );
    }
    assert_near(world.joint(hinge).unwrap().force[1], 1.6 * G, 0.1);
}

#[test]
fn a_motor_pushes_back_on_its_base_and_counts_whole_turns() {
    let mut world = weightless();
    let [small, large] = [2.0, 3.0].map(|side| add(&mut world, plank([0.0; 2], [side; 2])));
    let axle = world
        .add_joint(small, large, JointDef::hinge([0.0; 2]).with_motor(3.0, 1e6))
        .unwrap();
    run(&mut world, 300);
    assert_near(body(&world, small).spin, 3.0 * 81.0 / 97.0, 1e-3);
    assert_near(body(&world, large).spin, -3.0 * 16.0 / 97.0, 1e-3);
    assert_near(world.joint(axle).unwrap().angle, 15.0, 0.01);
}

#[test]
fn a_ram_sleeps_at_its_limit_and_wakes_when_its_motor_changes() {
    let mut world = World::new();
    let id = add(&mut world, plank([0.0; 2], [2.0; 2]));
    let ram = world
        .add_joint(
            id,
            WORLD,
            JointDef::slider([1.0, 0.0], [0.0, 3.0]).with_limits(-1.0, 5.0),
        )
        .unwrap();
    run(&mut world, 300);
    assert_near(world.joint(ram).unwrap().travel, -1.0, 1e-3);
    assert_eq!(top_speed(&world), 0.0);
    world.set_joint_motor(ram, 99.0, 60.0).unwrap();
    run(&mut world, 30);
    assert_near(body(&world, id).velocity[1], 0.5 * (15.0 - G), 0.01);
    run(&mut world, 120);
    assert_near(world.joint(ram).unwrap().travel, 5.0, 1e-3);
}

#[test]
fn a_car_sags_on_its_springs_and_drives_on_balls_that_would_not_turn_alone() {
    let mut world = floored(0.9);
    let car = add(&mut world, plank([0.0, 2.2], [6.0, 1.0]));
    let axles = [-2.0, 2.0].map(|x| {
        let wheel = world.add_ball(ball_at(x, 0.8).with_radius(0.8)).unwrap();
        let axle = JointDef::wheel([x, 0.8], [0.0, 1.0])
            .with_spring(150.0, 20.0)
            .with_motor(-6.0, 10.0);
        world.add_joint(wheel, car, axle).unwrap()
    });
    run(&mut world, 600);
    assert_near(body(&world, car).velocity[0], 4.8, 0.02);
    assert_near(
        world.joint(axles[0]).unwrap().travel,
        3.0 * G / 150.0,
        0.005,
    );
}

#[test]
fn a_bridge_under_a_heavy_load_stays_shut_and_comes_to_rest() {
    let mut world = World::new();
    world.set_friction(0.6).and(world.set_drag(1.0)).unwrap();
    let point = |place: u8| {
        [
            f32::from(place),
            -0.02 * f32::from(place) * f32::from(20 - place),
        ]
    };
    let mut before = WORLD;
    for place in 0..20 {
        let [[x0, y0], [x1, y1]] = [point(place), point(place + 1)];
        let next = add(
            &mut world,
            Polygon::new([
                [x0, y0 - 0.15],
                [x1, y1 - 0.15],
                [x1, y1 + 0.15],
                [x0, y0 + 0.15],
            ]),
        );
        world
            .add_joint(next, before, JointDef::hinge(point(place)))
            .unwrap();
        before = next.into();
    }
    world
        .add_joint(before, WORLD, JointDef::hinge(point(20)))
        .unwrap();
    let load = add(&mut world, plank([10.0, -0.5], [2.0; 2]).with_density(20.0));
    run(&mut world, 720);
    assert!(
        world
            .joints()
            .all(|joint| distance(joint.points[0], joint.points[1]) < 0.01)
    );
    assert!(
        body(&world, load).position[1] > -2.0
            && distance(body(&world, load).velocity, [0.0; 2]) < 0.1
    );
}

#[test]
fn a_weld_holds_until_it_tears_and_that_is_an_event() {
    for (share, tears) in [(1.2, false), (0.8, true)] {
        let mut world = World::new();
        let shelf = add(&mut world, plank([3.0, 0.0], [6.0, 0.5]));
        let weld = world
            .add_joint(
                shelf,
                WORLD,
                JointDef::weld([0.0; 2]).with_tear_force(share * 3.0 * G),
            )
            .unwrap();
        let events = events_of(&mut world, 60);
        assert_eq!(
            matches!(events[..], [Event::JointTear { joint, .. }] if joint == weld),
            tears
        );
        assert_eq!(body(&world, shelf).position[1] < -0.01, tears);
    }
}

#[test]
fn joined_things_do_not_collide_until_the_joint_goes() {
    let mut world = weightless();
    let [a, b] = [0.0, 0.4].map(|x| world.add_ball(ball_at(x, 0.0)).unwrap());
    let hinge = world.add_joint(a, b, JointDef::hinge([0.2, 0.0])).unwrap();
    run(&mut world, 120);
    assert_eq!((position(&world, b), top_speed(&world)), ([0.4, 0.0], 0.0));
    world.remove_joint(hinge).unwrap();
    run(&mut world, 120);
    assert!(distance(position(&world, a), position(&world, b)) > 0.99);
}

#[test]
fn joints_that_contradict_each_other_make_no_energy() {
    let mut world = weightless();
    let [a, b] = [0.0, 4.0].map(|x| add(&mut world, plank([x, 0.0], [3.0, 1.0])));
    world.add_joint(a, b, JointDef::weld([2.0, 0.0])).unwrap();
    world.set_body_pose(b, [5.0, 2.0], 1.0).unwrap();
    world.add_joint(a, b, JointDef::weld([1.0, 1.0])).unwrap();
    world
        .add_joint(a, b, JointDef::hinge([0.0; 2]).with_limits(2.0, 3.0))
        .unwrap();
    for _ in 0..600 {
        run(&mut world, 1);
        assert!(world.energy().kinetic < 0.05, "{:?}", world.energy());
    }
}

#[test]
fn a_joint_that_cannot_be_is_refused_with_its_line() {
    let scene = "version = 1\n[[ball]]\nname = 'a'\nposition = [0, 0]\n[[joint]]\nat = [0, 0]\n";
    for (keys, line, word) in [
        ("kind = 'hinge'\nends = ['a', 'b']", 8, "\"b\""),
        ("kind = 'hinge'\nends = ['a', 'a']", 8, "the same"),
        (
            "kind = 'hinge'\nends = ['a']\nlimits = [1, 0]",
            9,
            "out of order",
        ),
        (
            "kind = 'slider'\nends = ['a']\naxis = [0, 0]",
            9,
            "length of 0",
        ),
        (
            "kind = 'weld'\nends = ['a']\nmotor = { speed = 1, force = 1 }",
            9,
            "weld",
        ),
    ] {
        let error = Simulation::from_toml(&format!("{scene}{keys}"))
            .unwrap_err()
            .to_string();
        assert!(
            error.contains(&format!(":{line}:")) && error.contains(word),
            "{error}"
        );
    }
}

#[test]
fn joints_and_fixed_balls_are_refused_one_past_their_limits() {
    let mut world = World::new();
    let id = add(&mut world, plank([0.0; 2], [1.0; 2]));
    let joints =
        (0..=limits::JOINTS).map(|_| world.add_joint(id, WORLD, JointDef::hinge([0.0; 2])));
    assert_eq!(joints.take_while(Result::is_ok).count(), limits::JOINTS);
    let far = world
        .add_ball(ball_at(0.51 * limits::FIXING_DISTANCE, 0.0))
        .unwrap();
    assert!(
        world
            .fix_ball(far, id)
            .unwrap_err()
            .to_string()
            .contains("limit")
    );
    let mut fix = |_| {
        world
            .add_ball(ball_at(0.0, 0.0))
            .and_then(|ball| world.fix_ball(ball, id))
    };
    assert!((0..limits::FIXED_BALLS).all(|count| fix(count).is_ok()));
    assert!(fix(0).unwrap_err().to_string().contains("limit"));
}

#[test]
fn a_fixed_ball_brings_its_mass_and_holds_a_string() {
    let mut world = World::new();
    let id = add(&mut world, plank([0.0; 2], [6.0, 2.0]));
    let eye = world
        .add_ball(ball_at(0.0, 1.0).with_radius(0.2).with_mass(4.0))
        .unwrap();
    let hook = world.add_ball(ball_at(0.0, 9.0).with_pinned(true)).unwrap();
    assert_eq!(world.fix_ball(eye, id).unwrap(), id);
    world.add_link([hook, eye], LinkDef::string()).unwrap();
    assert_near(body(&world, id).inertia, 40.0 + 3.0 + 0.08, 1e-3);
    run(&mut world, 120);
    assert!(distance(body(&world, id).position, [0.0, 0.25]) < 0.01);
    world.remove_ball(eye).unwrap();
    assert_near(body(&world, id).inertia, 40.0, 1e-3);
}

/// Two balls, one above the other, that fly at a thin wall at an x of 3.
fn grain_at_wall(speed: f32, kick: f32) -> (World, [BallId; 2]) {
    let mut world = weightless();
    world.set_restitution(0.5).unwrap();
    world.set_impact_threshold(1.0).unwrap();
    let wall = ObstacleDef::polyline([[3.0, -50.0], [3.0, 50.0]]);
    world.add_obstacle(wall.with_kick(kick)).unwrap();
    let half = |y: f32| ball_at(0.0, y).with_mass(2.0).with_velocity([speed, 0.0]);
    let halves = [-0.5, 0.5].map(|y| world.add_ball(half(y)).unwrap());
    world.fix_ball(halves[1], halves[0]).unwrap();
    (world, halves)
}

#[test]
fn a_grain_bounces_once_off_a_wall_at_any_speed_and_tells_the_impulse() {
    for speed in [10.0, 300.0, 20_000.0] {
        let (mut world, halves) = grain_at_wall(speed, 0.0);
        let impulse = |event: Event| match event {
            Event::Impact { impulse, .. } => impulse,
            _ => 0.0,
        };
        let impulse: f32 = events_of(&mut world, 30).into_iter().map(impulse).sum();
        assert_near(impulse / speed, 4.0 * 1.5, 0.06);
        for half in halves {
            assert_near(velocity(&world, half)[0] / speed, -0.5, 0.01);
        }
    }
}

#[test]
fn a_bumper_kicks_a_grain_at_its_speed() {
    let (mut world, halves) = grain_at_wall(10.0, 20.0);
    run(&mut world, 30);
    for half in halves {
        assert_near(velocity(&world, half)[0], -20.0, 0.2);
    }
}

#[test]
fn grains_of_two_balls_keep_their_shape_and_come_to_rest_in_a_heap() {
    let mut world = boxed(14.0, 40.0);
    world.set_friction(0.5).unwrap();
    world.set_spins(true);
    let grain = |place: u8| {
        let [x, y] = [
            1.0 + 2.1 * f32::from(place % 6) + 0.3 * f32::from(place / 6 % 2),
            1.0 + 1.6 * f32::from(place / 6),
        ];
        let halves = [0.0, 0.7].map(|dx| world.add_ball(ball_at(x + dx, y + 0.5 * dx)).unwrap());
        world
            .fix_ball(halves[1], halves[0])
            .map(|_| halves)
            .unwrap()
    };
    let grains: Vec<_> = (0..60).map(grain).collect();
    let start = total_energy(&world);
    for _ in 0..60 {
        run(&mut world, 10);
        assert!(total_energy(&world) < start);
    }
    assert!(top_speed(&world) < 0.002 && world.overlap().unwrap().worst < 0.03);
    for [a, b] in grains {
        assert_near(
            distance(position(&world, a), position(&world, b)),
            0.7 * 1.25_f32.sqrt(),
            1e-4,
        );
        assert!(position(&world, a)[1] > 0.49);
    }
}
