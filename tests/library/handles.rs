//! What a program can do with a body: by its id, and by the balls and links that it has always had.

use jostle::{ErrorKind, Event, LinkDef, Target};

use crate::*;

#[test]
fn a_body_is_read_pushed_moved_and_removed() {
    let mut world = weightless();
    let id = add(&mut world, plank([0.0; 2], [4.0, 2.0]));
    assert_eq!(
        [[1.0, 0.5], [3.0, 0.0]].map(|point| world.body_at(point).unwrap()),
        [Some(id), None]
    );
    assert_near(body(&world, id).inertia, 40.0 / 3.0, 1e-4);
    world
        .apply_body_impulse(id, [0.0, 8.0], [2.0, 0.0])
        .unwrap();
    run(&mut world, 60);
    assert_near(body(&world, id).position[1], 1.0, 1e-4);
    assert_near(body(&world, id).angle, 1.2, 1e-4);

    world
        .set_body_pose(id, [10.0, 0.0], 0.0)
        .and(world.set_body_velocity(id, [3.0, 0.0], 0.0))
        .unwrap();
    run(&mut world, 60);
    assert!(distance(world.body_outline(id).unwrap()[2], [15.0, 1.0]) < 1e-4);
    world.remove_body(id).unwrap();
    assert_eq!(
        (world.body_count(), world.ball_count(), world.link_count()),
        (0, 0, 0)
    );
    assert_eq!(world.body(id).unwrap_err().kind(), ErrorKind::Missing);
}

#[test]
fn a_pose_that_is_not_finite_changes_nothing() {
    let mut world = weightless();
    let id = add(&mut world, plank([0.0; 2], [4.0, 2.0]).with_turns(false));
    let before = body(&world, id);
    assert_eq!(
        world
            .set_body_pose(id, [1.0, 1.0], f32::NAN)
            .unwrap_err()
            .key(),
        Some("angle")
    );
    assert_eq!(
        world
            .set_body_velocity(id, [1.0, 1.0], 2.0)
            .unwrap_err()
            .key(),
        Some("spin")
    );
    assert_eq!(
        world
            .apply_body_impulse(id, [f32::MAX, 0.0], [0.0; 2])
            .unwrap_err()
            .key(),
        Some("impulse")
    );
    assert_eq!(body(&world, id), before);
}

#[test]
fn setting_each_ball_in_turn_moves_and_throws_the_body() {
    let mut world = weightless();
    let balls = plank([0.0; 2], [4.0, 2.0]).build(&mut world).unwrap().balls;
    for &ball in &balls {
        let [x, y] = position(&world, ball);
        world
            .set_position(ball, [20.0 - y, x])
            .and(world.set_velocity(ball, [0.0, 3.0]))
            .unwrap();
    }
    run(&mut world, 60);
    let pose = world.pose_of(&balls).unwrap();
    assert!(distance(pose.position, [20.0, 3.0]) < 1e-3);
    assert_near(pose.angle, std::f32::consts::FRAC_PI_2, 1e-4);
}

#[test]
fn a_force_or_a_mass_on_a_ball_is_one_on_the_body_there() {
    let mut world = weightless();
    let balls = plank([0.0; 2], [4.0, 2.0]).build(&mut world).unwrap().balls;
    let id = world.body_of(balls[0]).unwrap().unwrap();
    let arm = position(&world, balls[1])[0];
    world.apply_force(balls[1], [0.0, 480.0]).unwrap();
    run(&mut world, 1);
    assert_near(body(&world, id).velocity[1], 1.0, 0.001);
    assert_near(body(&world, id).spin, 8.0 * arm * 3.0 / 40.0, 0.01);

    for &ball in &balls {
        world
            .set_mass(ball, 3.0 * world.ball(ball).unwrap().mass)
            .unwrap();
    }
    assert_near(body(&world, id).mass, 24.0, 1e-3);
    assert_near(body(&world, id).inertia, 40.0, 1e-2);
}

#[test]
fn a_body_hangs_from_a_pinned_corner_and_from_a_string() {
    let mut world = World::new();
    world.set_drag(2.0).unwrap();
    let [pinned, tied] =
        [0.0, 20.0].map(|x| plank([x, 0.0], [2.0; 2]).build(&mut world).unwrap().balls);
    let pin = position(&world, pinned[3]);
    world.pin(pinned[3]).unwrap();
    let hook = world
        .add_ball(ball_at(20.0, 5.0).with_pinned(true))
        .unwrap();
    let string = world.add_link([hook, tied[3]], LinkDef::string()).unwrap();
    run(&mut world, 600);
    assert_eq!(position(&world, pinned[3]), pin);
    assert_near(position(&world, pinned[4])[0], pin[0], 0.01);
    assert_near(position(&world, tied[4])[0], 20.0, 0.01);
    assert_near(world.link(string).unwrap().tension, 4.0 * 9.81, 0.5);
    assert_near(world.link(string).unwrap().strain, 0.0, 0.003);
}

#[test]
fn a_polygon_that_loses_a_side_comes_apart_into_balls_and_rods() {
    let mut world = floored(0.5);
    let parts = plank([0.0, 1.0], [2.0; 2]).build(&mut world).unwrap();
    run(&mut world, 200);
    assert_eq!(
        world.cut_links([0.0, 1.5], [0.0, 3.0]).unwrap(),
        [parts.links[2]]
    );
    assert_eq!(
        (world.body_count(), world.ball_count(), world.link_count()),
        (0, 5, 3)
    );
    run(&mut world, 60);
    assert!(
        parts
            .balls
            .iter()
            .all(|&ball| (0.0..2.0).contains(&position(&world, ball)[1]))
    );
}

#[test]
fn an_impact_names_the_body_and_has_all_the_momentum() {
    let mut world = floored(0.0);
    world.set_impact_threshold(1.0).unwrap();
    let parts = plank([0.0, 1.0], [2.0; 2]).build(&mut world).unwrap();
    let id = world.body_of(parts.balls[0]).unwrap();
    let ball = world
        .add_ball(ball_at(0.0, 2.6).with_velocity([0.0, -20.0]).with_mass(2.0))
        .unwrap();
    let on_ball = events_of(&mut world, 5)
        .into_iter()
        .filter_map(|event| match event {
            Event::Impact {
                ball: hit,
                target,
                target_body,
                impulse,
                ..
            } if hit == ball => Some((target, target_body, impulse)),
            _ => None,
        });
    let [(target, target_body, impulse)] = on_ball.collect::<Vec<_>>()[..] else {
        panic!("there has to be one impact");
    };
    assert_eq!((target, target_body), (Target::Link(parts.links[2]), id));
    // It has also had to bear the ball's weight, from the start until no later than now.
    let weight = 2.0 * 9.81 * 5.0 / 60.0;
    let change = 2.0 * (20.0 + velocity(&world, ball)[1]);
    assert!(
        (change..change + 1.01 * weight).contains(&impulse),
        "{impulse} for {change}"
    );
}

#[test]
fn contacts_and_rays_say_which_body_and_which_side() {
    let mut world = floored(0.5);
    let parts = Polygon::new([[-2.0, 0.0], [-2.0, 2.0], [2.0, 2.0], [2.0, 0.0]])
        .build(&mut world)
        .unwrap();
    let id = world.body_of(parts.balls[0]).unwrap();
    let ball = world.add_ball(ball_at(0.0, 2.5).with_mass(2.0)).unwrap();
    run(&mut world, 300);
    let contact = world.contacts_of(ball).unwrap().next().unwrap();
    assert_eq!(
        (contact.target, contact.body),
        (Target::Link(parts.links[1]), id)
    );
    assert_near(contact.force, 2.0 * 9.81, 0.1);
    let at_corner = world.contacts_of(parts.balls[0]).unwrap().next().unwrap();
    assert!(matches!(at_corner.target, Target::Obstacle(_)));
    assert_near(at_corner.force, 5.0 * 9.81, 0.3);

    let hit = world.cast_ray([-9.0, 1.0], [9.0, 1.0]).unwrap().unwrap();
    assert_eq!((hit.target, hit.body), (Target::Link(parts.links[0]), id));
    assert_near(hit.distance, 7.0, 1e-3);
    assert_eq!(world.cast_ray([-1.0, 1.0], [9.0, 1.0]).unwrap(), None);
}

#[test]
fn a_sensor_sees_the_whole_outline_once_at_any_speed() {
    for speed in [5.0, 3000.0] {
        let mut world = weightless();
        let id = add(
            &mut world,
            plank([0.0; 2], [4.0, 2.0]).with_velocity([speed, 0.0]),
        );
        world
            .add_obstacle(ObstacleDef::circle([6.0, 0.4], 0.1).with_sensor(true))
            .unwrap();
        let events = events_of(&mut world, 150);
        let is_once = matches!(events[..], [Event::Enter { body: a, .. }, Event::Leave { body: b, .. }] if [a, b] == [Some(id); 2]);
        assert!(is_once, "{events:?}");
    }
}

#[test]
fn edits_between_frames_leave_the_pressures_of_other_balls_alone() {
    let mut world = boxed(12.0, 30.0);
    let grains = sand(&mut world, [0.0; 2], [12.0, 12.0]);
    run(&mut world, 300);
    let pressure = |world: &World, ball| world.ball(ball).unwrap().pressure;
    let before: Vec<f32> = grains.iter().map(|&it| pressure(&world, it)).collect();
    assert!(before[..3].iter().all(|&it| it > 0.0), "{before:?}");

    world.set_position(grains[0], [6.0, 25.0]).unwrap();
    world.remove_ball(grains[1]).unwrap();
    let added = world.add_ball(ball_at(3.0, 25.0)).unwrap();
    // This one has the solver catch up with the others.
    for impulse in [None, Some([0.0, 1.0])] {
        if let Some(impulse) = impulse {
            world.apply_impulse(added, impulse).unwrap();
        }
        let after: Vec<f32> = grains[2..].iter().map(|&it| pressure(&world, it)).collect();
        assert_eq!(after, before[2..]);
        assert_eq!([grains[0], added].map(|it| pressure(&world, it)), [0.0; 2]);
    }
}
