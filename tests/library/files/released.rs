//! The files of each release open whole.

use std::fs;

use jostle::{Ball, LinkKind, Simulation};

use super::{fixture, import, sections};
use crate::*;

/// What the scene and the snapshot of version 1 have in common.
fn assert_has_the_fixtures_setting(simulation: &Simulation) {
    let world = simulation.world();
    let settings = (
        world.gravity(),
        world.frame_rate(),
        world.drag(),
        world.friction(),
        world.restitution(),
    );
    assert_eq!(settings, ([0.0, -20.0], 50.0, 0.1, 0.3, 0.2));
    assert_eq!(
        world.container(),
        Some(Container::Box {
            min: [0.0; 2],
            max: [100.0, 60.0]
        })
    );
    let bob = world.ball(simulation.ball_named("bob").unwrap()).unwrap();
    assert_eq!(
        (bob.radius, bob.mass, bob.color),
        (1.5, 9.0, [0xff, 0x88, 0])
    );
    assert_eq!(bob.group, simulation.group_named("rubber").unwrap());
    let spring = world.links().next().unwrap();
    assert_eq!(
        (spring.kind, spring.length, spring.solid, spring.ends[1]),
        (LinkKind::Spring, 5.0, true, bob.id)
    );
}

#[test]
fn the_released_fixtures_are_untouched() {
    for (name, checksum) in [
        ("v1.toml", 0x54ffb696),
        ("v2.toml", 0xc9118ee2),
        ("v2.jostle", 0xe8347e46),
        ("v3.toml", 0x0d65a773),
        ("v3.jostle", 0x6b822a61),
        ("sandbox.toml", 0xda396e69),
        ("v1.csv", 0x4ba1d326),
        ("v1.jostle", 0xa20e7643),
        ("v1-state.csv", 0xaf5d455c),
    ] {
        assert_eq!(
            crc32fast::hash(&fs::read(fixture(name)).unwrap()),
            checksum,
            "{name}"
        );
    }
}

#[test]
fn the_scene_of_version_1_opens_whole() {
    let simulation = Simulation::load(fixture("v1.toml")).unwrap();
    assert_has_the_fixtures_setting(&simulation);
    let world = simulation.world();
    assert_eq!(world.ball_count(), 3 + 2 + 12 + 30 + 21 + 16 + 120 + 40);
    assert_eq!(
        (world.link_count(), world.obstacles().count()),
        (2 + 12 + 49 + 34 + 16, 8)
    );
    let imported = world.balls().nth(4).unwrap();
    assert_eq!(
        (imported.position, imported.velocity, imported.radius),
        ([7.0, 50.0], [0.0, 2.0], 0.7)
    );
}

/// The snapshot without the sections that only its own solver reads.
fn physical_part(whole: &[u8]) -> Vec<u8> {
    let physical = sections(whole)
        .into_iter()
        .filter(|section| section[0].is_ascii_uppercase());
    whole[..12]
        .iter()
        .chain(physical.flatten())
        .copied()
        .collect()
}

#[test]
fn the_snapshot_of_version_1_opens_whole_with_or_without_its_solver_sections() {
    let whole = fs::read(fixture("v1.jostle")).unwrap();
    let physical = physical_part(&whole);
    for bytes in [&whole, &physical] {
        let mut simulation = Simulation::from_snapshot(bytes).unwrap();
        assert_has_the_fixtures_setting(&simulation);
        let world = simulation.world();
        let state = |ball: Ball| {
            (
                ball.position,
                ball.velocity,
                ball.radius,
                ball.mass,
                ball.color,
            )
        };
        let written = import(&fs::read(fixture("v1-state.csv")).unwrap()).unwrap();
        assert!(world.balls().map(state).eq(written.into_iter().map(state)));
        assert_eq!(
            (
                world.frame(),
                world.time(),
                world.link_count(),
                world.obstacles().count()
            ),
            (90, 1.8, 112, 7)
        );
        assert_eq!(
            world
                .obstacle(simulation.obstacle_named("paddle").unwrap())
                .unwrap()
                .spin,
            -2.0
        );
        let tap = simulation.emitter_named("tap").unwrap();
        let sink = simulation.drain_named("sink").unwrap();
        assert_eq!(
            (
                simulation.emitted(tap).unwrap(),
                simulation.drained(sink).unwrap()
            ),
            (34, 9)
        );

        (0..30).for_each(|_| simulation.step().unwrap());
        assert_eq!(simulation.world().gravity(), [5.0, -20.0]);
        assert!(
            (38..=42).contains(&simulation.emitted(tap).unwrap()),
            "it pours on, until the event stops it"
        );
    }
}

#[test]
fn the_snapshot_of_version_2_opens_whole_with_or_without_its_solver_sections() {
    let whole = fs::read(fixture("v2.jostle")).unwrap();
    for bytes in [physical_part(&whole), whole] {
        let mut simulation = Simulation::from_snapshot(&bytes).unwrap();
        let world = simulation.world();
        assert_eq!(
            (
                world.spins(),
                world.rolling_friction(),
                world.sleep(),
                world.growth_time()
            ),
            (true, 0.05, false, 0.5)
        );
        let roller = world
            .ball(simulation.ball_named("roller").unwrap())
            .unwrap();
        assert_eq!(roller.tag, 123_456_789_012);
        assert_near(roller.spin, -3.0, 0.01);
        assert!(
            world
                .obstacle(simulation.obstacle_named("gate").unwrap())
                .unwrap()
                .sensor
        );
        assert_eq!(
            world.rings().next().unwrap(),
            simulation.polygon_named("crate").unwrap()[..4]
        );
        let honey = simulation.group_named("honey").unwrap();
        let drop = ball_at(0.0, 0.0).with_group(honey).with_radius(5.0);
        assert_eq!(
            simulation.world_mut().add_ball(drop).unwrap_err().key(),
            Some("radius")
        );

        simulation.world_mut().set_spin(roller.id, 0.0).unwrap();
        (0..30).for_each(|_| simulation.step().unwrap());
        assert_near(simulation.world().ball(roller.id).unwrap().spin, -3.0, 0.01);
    }
}

#[test]
fn the_snapshot_of_version_3_opens_whole_with_or_without_its_solver_sections() {
    let whole = fs::read(fixture("v3.jostle")).unwrap();
    for bytes in [physical_part(&whole), whole] {
        let mut simulation = Simulation::from_snapshot(&bytes).unwrap();
        let [hero, arm] = ["hero", "arm"].map(|name| simulation.body_named(name).unwrap());
        let axle = simulation.joint_named("axle").unwrap();
        let [eye, balloon] = ["eye", "balloon"].map(|name| simulation.ball_named(name).unwrap());
        let ground = simulation.obstacle_named("ground").unwrap();
        let world = simulation.world_mut();
        assert_eq!((world.body_count(), world.joint_count()), (6, 4));
        assert_eq!(world.body_of(eye).unwrap(), Some(arm));
        assert!(!body(world, hero).turns);
        assert_near(world.joint(axle).unwrap().angle, 8.0, 0.05);
        assert_eq!(world.obstacle_outlines(ground).unwrap().len(), 2);

        let events = events_of(world, 30);
        assert_near(body(world, arm).spin, 4.0, 0.01);
        assert_near(body(world, hero).velocity[0], 1.5, 0.01);
        assert_near(body(world, hero).position[1], 21.0, 0.01);
        assert_near(velocity(world, balloon)[1], 0.5 * 9.81 / 4.0, 0.01);
        let is_heros = |event: &jostle::Event| matches!(event, jostle::Event::TouchBegin { body, .. } if *body == Some(hero));
        assert!(
            !events.iter().any(is_heros),
            "it knows that the hero touches the belt already"
        );
    }
}
