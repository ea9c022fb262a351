//! No energy from nowhere, and none lost where theory keeps it.

use jostle::{GroupDef, LinkDef, Liquid, ObstacleDef, Polygon, Simulation};
use proptest::prelude::*;

use crate::*;

/// Radius, density, velocity, and the kind of link to the ball before, if any.
type Piece = (f32, f32, [f32; 2], u8);

fn pieces() -> impl Strategy<Value = Vec<Piece>> {
    let velocity = prop::array::uniform2(-8f32..8.0);
    prop::collection::vec((0.3f32..0.9, 0.5f32..8.0, velocity, 0u8..9), 2..36)
}

/// A box with a ramp and a peg, and the balls above them in rows of six.
fn closed_world(pieces: &[Piece]) -> World {
    let mut world = boxed(12.0, 20.0);
    world
        .add_obstacle(ObstacleDef::polyline([[0.0, 4.0], [5.0, 2.0]]))
        .unwrap();
    world
        .add_obstacle(ObstacleDef::circle([9.0, 3.0], 0.7))
        .unwrap();
    let mut before = None;
    for (index, &(radius, density, velocity, kind)) in pieces.iter().enumerate() {
        let ball = ball_at(
            1.0 + 2.0 * (index % 6) as f32,
            6.0 + 2.0 * (index / 6) as f32,
        );
        let ball = ball
            .with_radius(radius)
            .with_mass(density * radius * radius)
            .with_velocity(velocity);
        let id = world.add_ball(ball).unwrap();
        let links = [LinkDef::string(), LinkDef::rod(), LinkDef::spring(40.0)];
        if let (Some(before), Some(&link), 1..) = (before, links.get(usize::from(kind)), index % 6)
        {
            world.add_link([before, id], link).unwrap();
        }
        before = Some(id);
    }
    world
}

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn a_closed_world_never_gains_energy(
        pieces in pieces(),
        restitution in prop_oneof![Just(0.0), Just(1.0), 0f32..1.0],
        friction in prop_oneof![Just(0.0), 0f32..1.0],
    ) {
        let mut world = closed_world(&pieces);
        world.set_restitution(restitution).and(world.set_friction(friction)).unwrap();
        let start = total_energy(&world);
        let mut lowest = start;
        let mut before = start;
        for frame in 0..240 {
            world.step().unwrap();
            let now = total_energy(&world);
            // The springs of contacts, strings and rods hold a little, and give it back.
            prop_assert!(now < lowest + 0.01 * start, "frame {frame}: {now} after {lowest}, from {start}");
            // A linked ball reports its mean velocity over a substep, which is low for the one in which it bounces.
            lowest = lowest.min(now.max(std::mem::replace(&mut before, now)));
        }
    }
}

/// Adds what the bits choose, above the balls of a closed world.
fn add_features(world: &mut World, [spins, water, cargo, solid, heavy, rolls]: [bool; 6]) {
    world
        .set_container(Container::Box {
            min: [0.0; 2],
            max: [12.0, 40.0],
        })
        .unwrap();
    world.set_spins(spins);
    world.set_rolling_friction(0.1 * f32::from(rolls)).unwrap();
    if water {
        let liquid = Liquid::new().with_viscosity(2.0);
        let group = world
            .add_group(GroupDef::new().with_liquid(liquid))
            .unwrap();
        let fill = Fill::new(Region::rectangle([0.0, 18.0], [6.0, 23.0]));
        fill.with_mix(BallMix::new().with_group(group))
            .build(world)
            .unwrap();
    }
    if cargo {
        let square = Polygon::new([[7.5, 19.0], [10.5, 19.0], [10.5, 22.0], [7.5, 22.0]]);
        square.build(world).unwrap();
    }
    if solid {
        let ends = [1.0, 5.0].map(|x| world.add_ball(ball_at(x, 24.5)).unwrap());
        world
            .add_link(ends, LinkDef::rod().with_solid(true))
            .unwrap();
    }
    if heavy {
        world
            .add_ball(ball_at(9.0, 25.0).with_radius(1.5).with_mass(60.0))
            .unwrap();
    }
}

proptest! {
    #![proptest_config(cases(48))]

    #[test]
    fn nor_does_one_with_every_feature_at_the_substeps_of_a_small_world_or_a_large(
        pieces in pieces(),
        features in any::<[bool; 6]>(),
        is_large in any::<bool>(),
        restitution in prop_oneof![Just(0.0), Just(1.0), 0f32..1.0],
        friction in prop_oneof![Just(0.0), 0f32..1.0],
    ) {
        let mut world = closed_world(&pieces);
        world.set_restitution(restitution).and(world.set_friction(friction)).unwrap();
        add_features(&mut world, features);
        if is_large {
            make_large(&mut world);
        }
        let start = total_energy(&world);
        let mut lowest = start;
        let mut before = start;
        for frame in 0..240 {
            world.step().unwrap();
            prop_assert!(frame > 0 || (world.substeps_used() < 16) == is_large);
            let now = total_energy(&world);
            // A heavy ball stores much of a blow in the springs of light ones, for a moment.
            let most = if features[4] { 1.01 * start } else { lowest + 0.02 * start };
            prop_assert!(now < most, "frame {frame}: {now} after {lowest}, from {start}");
            lowest = lowest.min(now.max(std::mem::replace(&mut before, now)));
        }
    }
}

#[test]
fn a_ball_far_heavier_than_a_pile_comes_out_of_it_with_little_of_its_fall() {
    let mut world = boxed(20.0, 40.0);
    Fill::new(Region::rectangle([0.0; 2], [20.0, 15.0]))
        .build(&mut world)
        .unwrap();
    let heavy = ball_at(10.0, 25.0).with_radius(2.0).with_mass(2500.0);
    let heavy = world.add_ball(heavy).unwrap();
    run(&mut world, 140);
    let heights = (0..200).map(|_| world.step().map(|()| position(&world, heavy)[1]).unwrap());
    let highest = heights.fold(0.0, f32::max);
    assert!(highest < 7.0, "{highest}");
}

#[test]
fn a_linked_ball_does_not_bounce_with_speed_that_it_has_just_passed_on() {
    for place in 0..40 {
        let mut world = weightless();
        world
            .set_restitution(1.0)
            .and(world.set_substeps(jostle::Substeps::Fixed(4)))
            .unwrap();
        world
            .add_obstacle(ObstacleDef::circle([-0.75, 2.4], 0.5))
            .unwrap();
        let start = ball_at(0.0, 0.005 * place as f32).with_velocity([0.0, 20.0]);
        let ends = [start, ball_at(9.0, 0.0)].map(|ball| world.add_ball(ball).unwrap());
        world
            .add_link(ends, LinkDef::string().with_length(99.0))
            .unwrap();
        world.add_ball(ball_at(0.0, 2.72)).unwrap();
        let before = total_energy(&world);
        run(&mut world, 10);
        assert!(total_energy(&world) < 1.01 * before, "{place}");
    }
}

#[test]
fn a_pool_break_keeps_its_energy_and_its_momentum() {
    let mut world = weightless();
    world.set_restitution(1.0).unwrap();
    for row in 0..5 {
        for place in 0..=row {
            world
                .add_ball(ball_at(
                    0.8661 * row as f32,
                    place as f32 - 0.5 * row as f32,
                ))
                .unwrap();
        }
    }
    world
        .add_ball(ball_at(-5.0, 0.02).with_velocity([60.0, 0.0]))
        .unwrap();
    let start = total_energy(&world);
    run(&mut world, 60);
    assert_near((total_energy(&world) / start) as f32, 1.0, 0.01);
    assert_near(world.balls().map(|ball| ball.velocity[0]).sum(), 60.0, 1e-3);
}

#[test]
fn the_cradle_passes_its_swing_to_the_last_ball() {
    let mut simulation = Simulation::from_toml(include_str!("../../scenes/cradle.toml")).unwrap();
    let [first, last] = ["first", "last"].map(|name| simulation.ball_named(name).unwrap());
    let world = simulation.world_mut();
    let rest = position(world, last)[1];
    let drop = position(world, first)[1] - rest;
    let mut rise = 0f32;
    for _ in 0..120 {
        run(world, 1);
        rise = rise.max(position(world, last)[1] - rest);
    }
    assert_near(rise / drop, 1.0, 0.02);
}

#[test]
fn a_deep_bouncy_pile_loses_energy() {
    let mut world = boxed(12.0, 200.0);
    world
        .set_gravity([0.0, -20.0])
        .and(world.set_restitution(0.95))
        .unwrap();
    sand(&mut world, [0.0; 2], [12.0, 150.0]);
    let start = total_energy(&world);
    for _ in 0..20 {
        run(&mut world, 20);
        assert!(total_energy(&world) < start);
    }
}

#[test]
fn a_bullet_hits_a_ball_at_any_speed() {
    for speed in [1e2, 1e3, 1e4, 1e5] {
        let mut world = weightless();
        let target = world.add_ball(ball_at(0.0, 0.0)).unwrap();
        world
            .add_ball(ball_at(-7.3, 0.0).with_velocity([speed, 0.0]))
            .unwrap();
        run(&mut world, 10);
        assert_near(velocity(&world, target)[0] / speed, 0.5, 1e-3);
    }
}

#[test]
fn a_ball_born_into_a_pile_launches_nothing() {
    for radius in [0.5, 1.0, 2.0, 3.0] {
        let mut world = boxed(14.0, 100.0);
        sand(&mut world, [0.0; 2], [14.0, 12.0]);
        run(&mut world, 300);
        world
            .add_ball(ball_at(7.0, 4.0).with_radius(radius))
            .unwrap();
        let fall_from_the_top = (2.0 * 9.81 * 12f32).sqrt();
        for frame in 0..120 {
            run(&mut world, 1);
            let speed = top_speed(&world);
            assert!(
                speed < fall_from_the_top,
                "radius {radius}, frame {frame}: {speed}"
            );
        }
    }
}

#[test]
fn a_heavy_ball_that_grows_in_a_jam_winds_up_no_light_ones() {
    let mut world = boxed(7.5, 1.0);
    world.set_gravity([0.0; 2]).unwrap();
    for place in 0..6 {
        let light = ball_at(0.5 + place as f32, 0.5).with_mass(1.0);
        world.add_ball(light).unwrap();
    }
    let plug = world.add_ball(ball_at(6.5, 0.5).with_mass(30.0)).unwrap();
    run(&mut world, 1);
    world.add_ball(ball_at(7.0, 0.5).with_mass(30.0)).unwrap();
    run(&mut world, 120);
    world.remove_ball(plug).unwrap();
    run(&mut world, 1);
    // Balls of one mass would be wound up to about 4.
    assert!(top_speed(&world) < 8.0, "{}", top_speed(&world));
}

#[test]
fn a_crushed_pile_recovers_and_comes_to_rest() {
    let mut world = boxed(10.0, 40.0);
    sand(&mut world, [0.0; 2], [10.0, 8.0]);
    let piston = ObstacleDef::polygon([[-1.0, 9.0], [11.0, 9.0], [11.0, 12.0], [-1.0, 12.0]]);
    world
        .add_obstacle(piston.with_velocity([0.0, -2.0]))
        .unwrap();
    run(&mut world, 1200);
    assert!(top_speed(&world) < 1.0);
    assert!(world.overlap().unwrap().worst < 0.05);
}

#[test]
fn asking_for_impacts_does_not_change_the_motion() {
    for restitution in [0.0, 0.6] {
        let hash = |threshold: Option<f32>| {
            let mut world = boxed(20.0, 40.0);
            world
                .set_restitution(restitution)
                .and(world.set_impact_threshold(threshold))
                .unwrap();
            world
                .add_obstacle(ObstacleDef::circle([15.0, 3.0], 2.0))
                .unwrap();
            sand(&mut world, [0.0, 6.0], [20.0, 20.0]);
            run(&mut world, 150);
            world.state_hash()
        };
        assert_eq!(hash(None), hash(Some(0.0)));
    }
}

#[test]
fn a_ball_that_falls_off_the_world_leaves_a_pile_as_firm_as_it_was() {
    let mut world = World::new();
    let cup = [[0.0, 30.0], [0.0, 0.0], [20.0, 0.0], [20.0, 30.0]];
    world.add_obstacle(ObstacleDef::polyline(cup)).unwrap();
    world.set_sleep(false);
    sand(&mut world, [0.0; 2], [20.0, 15.0]);
    let stray = world.add_ball(ball_at(-5.0, -1e7)).unwrap();
    run(&mut world, 900);
    world.remove_ball(stray).unwrap();
    assert!(top_speed(&world) < 0.5);
    assert!(world.overlap().unwrap().mean < 0.004);
}
