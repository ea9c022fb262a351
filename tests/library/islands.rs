//! What links or a liquid join sleeps as a whole, and wakes as a whole.

use jostle::{Cloth, GroupDef, LinkDef, Liquid, ObstacleDef, Simulation};

use crate::*;

fn all_sleep(world: &World) -> bool {
    world.balls().all(|ball| ball.velocity == [0.0; 2])
}

fn settle(world: &mut World) {
    for _ in 0..90 {
        run(world, 60);
        let hash = world.state_hash();
        run(world, 1);
        if all_sleep(world) && world.state_hash() == hash {
            return;
        }
    }
    panic!("it is still awake, at up to {}", top_speed(world));
}

fn cloth() -> World {
    let mut world = boxed(30.0, 30.0);
    world.set_drag(1.0).unwrap();
    let cloth = Cloth::new([5.0, 10.0], [25.0, 25.0], 20, 15);
    cloth.build(&mut world).unwrap();
    world
}

fn pool(viscosity: f32, max: [f32; 2]) -> World {
    let mut world = boxed(30.0, 30.0);
    let liquid = Liquid::new().with_viscosity(viscosity);
    let group = world
        .add_group(GroupDef::new().with_liquid(liquid))
        .unwrap();
    let fill = Fill::new(Region::rectangle([0.0; 2], max));
    fill.with_mix(BallMix::new().with_group(group))
        .build(&mut world)
        .unwrap();
    world
}

fn pond() -> World {
    let mut world = pool(1.0, [30.0, 8.0]);
    world.set_drag(0.5).unwrap();
    world
}

/// Sand on a solid rope.
fn bridge() -> World {
    let mut world = boxed(30.0, 30.0);
    world.set_drag(1.0).and(world.set_friction(0.5)).unwrap();
    let knot = |index: usize| {
        ball_at(5.0 + 2.0 * index as f32, 10.0).with_pinned(index.is_multiple_of(10))
    };
    let knots: Vec<_> = (0..=10)
        .map(|index| world.add_ball(knot(index)).unwrap())
        .collect();
    for ends in knots.windows(2) {
        let link = LinkDef::string().with_length(2.2).with_solid(true);
        world.add_link([ends[0], ends[1]], link).unwrap();
    }
    sand(&mut world, [11.0, 11.0], [19.0, 14.0]);
    world
}

fn resumed(world: &World) -> World {
    let snapshot = Simulation::new(world.clone()).to_snapshot();
    Simulation::from_snapshot(&snapshot)
        .unwrap()
        .world()
        .clone()
}

fn center(world: &World) -> [f32; 2] {
    let ids: Vec<_> = world.balls().map(|ball| ball.id).collect();
    world.pose_of(&ids).unwrap().position
}

#[test]
fn a_blow_moves_a_sleeping_island_as_it_would_a_waking_one() {
    for (mut asleep, from) in [(cloth(), 1.0), (pond(), 1.0), (bridge(), 6.0)] {
        settle(&mut asleep);
        let mut awake = asleep.clone();
        awake.set_sleep(false);
        let mut copy = resumed(&asleep);
        let shot = ball_at(from, 13.0).with_radius(1.0).with_mass(30.0);
        let moved = [&mut asleep, &mut awake, &mut copy].map(|world| {
            let start = center(world);
            let shot = world.add_ball(shot.with_velocity([30.0, -12.0])).unwrap();
            run(world, 40);
            world.remove_ball(shot).unwrap();
            distance(center(world), start)
        });
        assert!(moved[1] > 0.1, "{moved:?}");
        assert_near(moved[0] / moved[1], 1.0, 0.15);
        assert_eq!(copy.state_hash(), asleep.state_hash());
    }
}

#[test]
fn an_island_resumes_exactly_while_it_falls_asleep_and_beside_what_is_awake() {
    for mut world in [cloth(), pond(), bridge()] {
        let pin = world
            .add_ball(ball_at(2.0, 29.0).with_pinned(true))
            .unwrap();
        let bob = world.add_ball(ball_at(2.0, 27.5)).unwrap();
        world.add_link([pin, bob], LinkDef::rod()).unwrap();
        let mut most_asleep = 0;
        for _ in 0..45 {
            world.apply_impulse(bob, [1.0, 0.0]).unwrap();
            let mut copy = resumed(&world);
            run(&mut world, 63);
            run(&mut copy, 63);
            assert_eq!(copy.state_hash(), world.state_hash(), "{}", world.frame());
            let asleep = world.balls().filter(|ball| ball.velocity == [0.0; 2]);
            most_asleep = asleep.count().max(most_asleep);
        }
        assert_eq!(most_asleep, world.ball_count() - 1);
    }
}

#[test]
fn a_bridge_rises_when_the_load_that_slept_on_it_is_taken_away() {
    let mut world = boxed(30.0, 30.0);
    world.set_drag(2.0).unwrap();
    let ends = [10.0, 20.0].map(|x| {
        let pin = world.add_ball(ball_at(x, 20.0).with_pinned(true)).unwrap();
        let end = world.add_ball(ball_at(x, 15.0)).unwrap();
        world.add_link([pin, end], LinkDef::spring(50.0)).unwrap();
        end
    });
    world
        .add_link(ends, LinkDef::rod().with_solid(true))
        .unwrap();
    let load = world.add_ball(ball_at(15.0, 16.0).with_mass(5.0)).unwrap();
    settle(&mut world);
    let loaded = position(&world, ends[0])[1];
    world.remove_ball(load).unwrap();
    settle(&mut world);
    assert_near(
        position(&world, ends[0])[1] - loaded,
        5.0 * 9.81 / 100.0,
        0.01,
    );
}

#[test]
fn a_sleeping_bar_keeps_its_tension_and_its_weight_on_its_pegs_and_falls_without_them() {
    let mut world = World::new();
    world.set_drag(2.0).unwrap();
    let pegs = [-2.0, 2.0].map(|x| {
        let peg = ObstacleDef::circle([x, -1.0], 0.5);
        world.add_obstacle(peg).unwrap()
    });
    let ends = [-6.0, 6.0].map(|x| world.add_ball(ball_at(x, 0.0).with_mass(1.0)).unwrap());
    world
        .add_link(ends, LinkDef::rod().with_solid(true))
        .unwrap();
    let strings = ends.map(|end| {
        let weight = ball_at(position(&world, end)[0], -3.0).with_mass(2.0);
        let weight = world.add_ball(weight).unwrap();
        world.add_link([end, weight], LinkDef::string()).unwrap()
    });
    settle(&mut world);
    run(&mut world, 10);
    assert_near(world.link(strings[0]).unwrap().tension / 9.81, 2.0, 0.02);
    for peg in pegs {
        assert_near(world.obstacle(peg).unwrap().force[1] / 9.81, -3.0, 0.03);
        world.remove_obstacle(peg).unwrap();
    }
    run(&mut world, 30);
    assert!(position(&world, ends[0])[1] < -0.5);
}

#[test]
fn honey_that_oozes_and_a_puddle_that_drifts_stay_awake() {
    let mut honey = pool(3000.0, [8.0, 2.0]);
    honey.set_friction(1.0).unwrap();
    run(&mut honey, 600);
    assert!(top_speed(&honey) < 0.06, "{}", top_speed(&honey));
    assert!(!all_sleep(&honey));

    let mut puddle = pool(10.0, [3.0, 1.0]);
    puddle
        .set_container(Container::Box {
            min: [-30.0, 0.0],
            max: [30.0; 2],
        })
        .unwrap();
    for id in puddle.balls().map(|ball| ball.id).collect::<Vec<_>>() {
        puddle.set_velocity(id, [0.002, 0.0]).unwrap();
    }
    let start = center(&puddle)[0];
    run(&mut puddle, 1200);
    assert_near(center(&puddle)[0] - start, 0.04, 0.004);
}
