//! One-way walls, belts, carving, a group's own forces, and touch events.

use jostle::{Event, GroupDef, GroupId, Simulation, Target, limits};

use crate::*;

#[test]
fn a_one_way_ledge_catches_only_what_has_cleared_it() {
    let line = ObstacleDef::polyline((-9..=9_i8).map(|x| [f32::from(x), 4.0]));
    let slab = ObstacleDef::polygon([[-9.0, 4.0], [9.0, 4.0], [9.0, 3.0], [-9.0, 3.0]]);
    for ledge in [line, slab] {
        for (speed, height) in [(12.0, 4.5), (8.6, 0.5)] {
            let mut world = floored(0.5);
            world
                .add_obstacle(ledge.clone().with_one_way([0.0, 1.0]))
                .unwrap();
            let ball = world
                .add_ball(ball_at(-6.0, 0.5).with_velocity([1.0, speed]))
                .unwrap();
            let id = add(
                &mut world,
                plank([1.0, 0.5], [1.0; 2])
                    .with_velocity([1.0, speed])
                    .with_turns(false),
            );
            run(&mut world, 240);
            assert_near(position(&world, ball)[1], height, 0.01);
            assert_near(body(&world, id).position[1], height, 0.01);
        }
    }
}

#[test]
fn a_belt_carries_in_the_order_of_its_points_and_wakes_its_load_when_it_starts() {
    let mut world = World::new();
    world.set_friction(0.5).unwrap();
    let belt = world
        .add_obstacle(ObstacleDef::polyline([[99.0, 0.0], [-99.0, 0.0]]))
        .unwrap();
    let ball = world.add_ball(ball_at(-3.0, 0.5)).unwrap();
    let id = add(&mut world, plank([3.0, 0.5], [2.0, 1.0]));
    run(&mut world, 300);
    world.set_surface_speed(belt, 2.0).unwrap();
    run(&mut world, 12);
    assert_near(body(&world, id).velocity[0], -0.2 * 0.5 * 9.81, 0.02);
    run(&mut world, 60);
    assert_near(velocity(&world, ball)[0], -2.0, 1e-3);
    assert_near(body(&world, id).velocity[0], -2.0, 1e-3);
}

#[test]
fn a_group_has_its_own_gravity_and_drag() {
    let mut world = World::new();
    let light = world
        .add_group(GroupDef::new().with_gravity_scale(-0.5).with_drag(2.0))
        .unwrap();
    let [balloon, stone] = [(0.0, light), (5.0, GroupId::DEFAULT)]
        .map(|(x, group)| world.add_ball(ball_at(x, 0.0).with_group(group)).unwrap());
    let kite = add(&mut world, plank([10.0, 0.0], [2.0; 2]).with_group(light));
    run(&mut world, 300);
    assert_near(velocity(&world, balloon)[1], 9.81 / 4.0, 0.01);
    assert_near(body(&world, kite).velocity[1], 9.81 / 4.0, 0.02);
    assert_near(velocity(&world, stone)[1], -5.0 * 9.81, 0.02);
}

#[test]
fn carving_wakes_what_lay_there_and_may_leave_pieces_holes_or_nothing() {
    let mut world = World::new();
    let ground = world
        .add_obstacle(ObstacleDef::polygon([
            [-20.0, -20.0],
            [-20.0, 0.0],
            [20.0, 0.0],
            [20.0, -20.0],
        ]))
        .unwrap();
    let [dug, beside] = [0.0, 8.0].map(|x| world.add_ball(ball_at(x, 0.5)).unwrap());
    let id = add(&mut world, plank([-10.0, 0.5], [1.0; 2]));
    run(&mut world, 300);
    world
        .carve(ground, [[-10.0, 0.0], [-10.0, -4.0]], 1.5)
        .unwrap();
    for step in 0..50_u8 {
        world
            .carve(
                ground,
                [step, step + 1].map(|step| [0.0, -0.1 * f32::from(step)]),
                1.5,
            )
            .unwrap();
        run(&mut world, 1);
    }
    world.carve(ground, [[12.0, -10.0]], 2.0).unwrap();
    let mut simulation = Simulation::from_snapshot(&Simulation::new(world).to_snapshot()).unwrap();
    let world = simulation.world_mut();
    run(world, 120);
    assert_near(position(world, dug)[1], -6.0, 0.15);
    assert_near(position(world, beside)[1], 0.5, 1e-3);
    assert!(body(world, id).position[1] < -4.0);
    assert_eq!(world.obstacle_outlines(ground).unwrap().len(), 2);

    world
        .carve(ground, [[5.0, 5.0], [5.0, -25.0]], 0.5)
        .unwrap();
    assert_eq!(world.obstacle_outlines(ground).unwrap().len(), 3);
    let too_long = world.carve(ground, vec![[0.0; 2]; limits::CARVING_POINTS + 1], 1.0);
    assert!(too_long.unwrap_err().to_string().contains("limit"));
    world.carve(ground, [[0.0; 2]], 99.0).unwrap();
    run(world, 60);
    assert!(
        world.obstacle_outlines(ground).unwrap().is_empty() && position(world, beside)[1] < -4.0
    );
}

/// The touches that begin, as true, and end.
fn touches(world: &mut World, frames: usize) -> Vec<(bool, BallId, Target)> {
    let touch = |event| match event {
        Event::TouchBegin { ball, target, .. } => (true, ball, target),
        Event::TouchEnd { ball, target, .. } => (false, ball, target),
        other => panic!("{other:?} was not asked for"),
    };
    events_of(world, frames).into_iter().map(touch).collect()
}

#[test]
fn a_touch_begins_once_among_the_groups_that_were_asked_about_and_lasts_through_sleep() {
    let mut world = boxed(1.05, 20.0);
    let fruit = world.add_group(GroupDef::new()).unwrap();
    world.set_touch_events(fruit, fruit, true).unwrap();
    let [low, high] =
        [0.5, 1.6].map(|y| world.add_ball(ball_at(0.5, y).with_group(fruit)).unwrap());
    assert_eq!(touches(&mut world, 100), [(true, low, Target::Ball(high))]);
    world.add_ball(ball_at(0.5, 2.5)).unwrap();
    assert_eq!(touches(&mut world, 300), []);
    world.set_velocity(high, [0.0, 9.0]).unwrap();
    assert_eq!(touches(&mut world, 10), [(false, low, Target::Ball(high))]);
}

#[test]
fn a_bounce_within_a_frame_begins_and_ends_a_touch_and_changes_no_motion() {
    let scene = |is_watched: bool| {
        let mut world = floored(0.0);
        world.set_restitution(0.9).unwrap();
        world
            .set_touch_events(GroupId::DEFAULT, GroupId::DEFAULT, is_watched)
            .unwrap();
        world.add_ball(ball_at(0.0, 3.0)).unwrap();
        add(&mut world, plank([5.0, 4.0], [1.0; 2]));
        let kinds: Vec<bool> = touches(&mut world, 70)
            .iter()
            .map(|touch| touch.0)
            .collect();
        (kinds, world.state_hash())
    };
    assert_eq!(
        scene(true),
        (vec![true, false, true, false], scene(false).1)
    );
}
