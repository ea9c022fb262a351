//! What games ask: contacts, sensors, rays, live edits, polygons and bumpers.

use jostle::{
    Ball, EmitterDef, Event, Force, GroupDef, LinkDef, ObstacleDef, Polygon, Shape, Simulation,
    Target,
};

use crate::*;

fn square(x: f32, y: f32, side: f32) -> Polygon {
    Polygon::new([[x, y], [x + side, y], [x + side, y + side], [x, y + side]])
}

fn solid_bar(world: &mut World, y: f32) -> Target {
    let ends = [-5.0, 5.0].map(|x| world.add_ball(ball_at(x, y).with_pinned(true)).unwrap());
    Target::Link(
        world
            .add_link(ends, LinkDef::rod().with_solid(true))
            .unwrap(),
    )
}

fn container_floor(world: &mut World) -> Target {
    let container = Container::Box {
        min: [-5.0, 0.0],
        max: [5.0; 2],
    };
    world.set_container(container).unwrap();
    Target::Container
}

#[test]
fn contacts_at_rest_carry_the_weight_on_any_floor() {
    let floors: [fn(&mut World) -> Target; 3] = [
        container_floor,
        |world| {
            Target::Obstacle(
                world
                    .add_obstacle(ObstacleDef::polyline([[-5.0, 0.0], [0.0; 2], [5.0, 0.0]]))
                    .unwrap(),
            )
        },
        |world| solid_bar(world, -0.5),
    ];
    for add_floor in floors {
        let mut world = World::new();
        let floor = add_floor(&mut world);
        let [low, top] =
            [0.5, 1.5].map(|y| world.add_ball(ball_at(0.0, y).with_mass(2.0)).unwrap());
        run(&mut world, 400);
        let contacts: Vec<_> = world.contacts_of(low).unwrap().collect();
        assert_eq!(
            contacts
                .iter()
                .map(|contact| (contact.target, contact.normal))
                .collect::<Vec<_>>(),
            [(Target::Ball(top), [0.0, -1.0]), (floor, [0.0, 1.0])]
        );
        for (contact, (weight, height)) in contacts.iter().zip([(2.0, 1.0), (4.0, 0.0)]) {
            assert_near(contact.force / (9.81 * weight), 1.0, 0.02);
            assert_near(distance(contact.point, [0.0, height]), 0.0, 0.01);
        }
    }
}

#[test]
fn a_floor_reports_the_force_that_it_gave_whatever_pressed_the_ball() {
    for add_floor in [container_floor, |world: &mut World| solid_bar(world, -0.5)] {
        let mut world = weightless();
        add_floor(&mut world);
        let ball = world.add_ball(ball_at(0.0, 0.5).with_mass(2.0)).unwrap();
        let force = |world: &World| world.contacts_of(ball).unwrap().map(|it| it.force).sum();
        run(&mut world, 1);
        assert_eq!(force(&world), 0.0);
        world.apply_force(ball, [0.0, -30.0]).unwrap();
        run(&mut world, 1);
        assert_near(force(&world), 30.0, 0.3);
        world.add_force(Force::wind([0.0, -4.0], 3.0)).unwrap();
        run(&mut world, 1);
        assert_near(force(&world), 2.0 * 4.0 * 3.0, 0.3);
        let copy = Simulation::from_snapshot(&Simulation::new(world.clone()).to_snapshot());
        assert_eq!(force(copy.unwrap().world()), force(&world));
    }
}

#[test]
fn a_solid_link_bounces_a_ball_and_holds_one_on_a_slope_as_a_wall_does() {
    let mut world = World::new();
    world
        .set_restitution(0.8)
        .and(world.set_friction(0.5))
        .unwrap();
    solid_bar(&mut world, -0.5);
    let ball = world.add_ball(ball_at(0.0, 5.5)).unwrap();
    run(&mut world, 65);
    let heights = (0..80).map(|_| world.step().map(|()| position(&world, ball)[1]).unwrap());
    assert_near(heights.fold(0.0, f32::max) - 0.5, 0.64 * 5.0, 0.05);

    run(&mut world, 600);
    world.set_sleep(false);
    world.set_gravity([4.0, -9.0]).unwrap();
    run(&mut world, 600);
    assert_near(position(&world, ball)[0], 0.0, 0.005);
}

#[test]
fn an_impact_says_where_and_how_hard_whatever_is_hit() {
    let targets: [fn(&mut World) -> Target; 4] = [
        container_floor,
        |world| {
            Target::Obstacle(
                world
                    .add_obstacle(ObstacleDef::circle([1.0, -2.0], 2.0))
                    .unwrap(),
            )
        },
        |world| {
            Target::Ball(
                world
                    .add_ball(ball_at(1.0, -0.5).with_pinned(true))
                    .unwrap(),
            )
        },
        |world| solid_bar(world, -0.5),
    ];
    for add_target in targets {
        let mut world = weightless();
        world.set_impact_threshold(1.0).unwrap();
        world
            .add_ball(ball_at(1.0, 1.03).with_mass(2.0).with_velocity([0.0, -3.0]))
            .unwrap();
        let expected = add_target(&mut world);
        let mut events = Vec::new();
        for _ in 0..30 {
            run(&mut world, 1);
            events.extend_from_slice(world.events());
        }
        let [
            Event::Impact {
                target,
                point,
                normal,
                impulse,
                ..
            },
        ] = events[..]
        else {
            panic!("{expected:?}: {events:?}");
        };
        assert_eq!((target, normal), (expected, [0.0, 1.0]));
        assert_near(distance(point, [1.0, 0.0]), 0.0, 0.01);
        assert_near(impulse, 6.0, 0.05);
    }
}

#[test]
fn a_sensor_hears_each_ball_come_and_go_and_stops_none() {
    let shapes = [
        ObstacleDef::circle([5.0, 0.0], 1.0),
        ObstacleDef::polyline([[5.0, -1.0], [5.0, 1.0]]),
        ObstacleDef::polygon([[3.0, -2.0], [7.0, -2.0], [7.0, 2.0], [3.0, 2.0]]),
    ];
    for shape in shapes {
        for (speed, collides) in [(10.0, true), (1e5, true), (1e3, false)] {
            let mut world = weightless();
            world.add_obstacle(shape.clone().with_sensor(true)).unwrap();
            let ball = world
                .add_ball(
                    ball_at(0.0, 0.0)
                        .with_velocity([speed, 0.0])
                        .with_collides(collides),
                )
                .unwrap();
            let mut events = Vec::new();
            for _ in 0..60 {
                run(&mut world, 1);
                events.extend_from_slice(world.events());
                world = Simulation::from_snapshot(&Simulation::new(world).to_snapshot())
                    .unwrap()
                    .world()
                    .clone();
            }
            assert!(
                matches!(events[..], [Event::Enter { .. }, Event::Leave { .. }]),
                "{speed}: {events:?}"
            );
            assert_eq!(velocity(&world, ball), [speed, 0.0]);
        }
    }
}

#[test]
fn a_filtered_ray_passes_a_pickup_and_hits_a_link() {
    let mut world = World::new();
    let pickup = Target::Ball(world.add_ball(ball_at(0.0, 2.0)).unwrap());
    let bar = solid_bar(&mut world, 5.0);
    let hit = world
        .cast_ray_where([0.0; 2], [0.0, 9.0], |target| target != pickup)
        .unwrap()
        .unwrap();
    assert_eq!((hit.target, hit.distance), (bar, 4.5));
    assert_eq!(world.cast_ray([0.0, 3.0], [0.0, 9.0]), Ok(None));
}

#[test]
fn a_ball_that_grows_in_a_pile_launches_nothing_and_takes_its_time() {
    let mut world = boxed(14.0, 100.0);
    world.set_growth_time(2.0).unwrap();
    let balls = sand(&mut world, [0.0; 2], [14.0, 10.0]);
    run(&mut world, 200);
    let grower = world.nearest_ball([7.0, 4.0]).unwrap().unwrap();
    world.set_radius(grower, 2.0).unwrap();
    run(&mut world, 30);
    assert_near(world.ball(grower).unwrap().present_radius, 0.95, 0.1);
    for _ in 0..120 {
        run(&mut world, 1);
        assert!(top_speed(&world) < 10.0);
    }
    assert_eq!(
        (
            world.ball(grower).unwrap().present_radius,
            world.ball_count()
        ),
        (2.0, balls.len())
    );
}

#[test]
fn a_new_mass_group_or_solidity_counts_at_once() {
    type Change = fn(&mut World, BallId) -> jostle::Result<()>;
    let changes: [(Change, f32); 3] = [
        (|world, ball| world.set_mass(ball, 3.0), 1.0),
        (|world, ball| world.set_collides(ball, false), 0.0),
        (
            |world, ball| {
                let ghosts = world.add_group(GroupDef::new())?;
                world.set_groups_collide(ghosts, jostle::GroupId::DEFAULT, false)?;
                world.set_group(ball, ghosts)
            },
            0.0,
        ),
    ];
    for (change, speed) in changes {
        let mut world = weightless();
        world
            .add_ball(ball_at(-2.0, 0.0).with_mass(1.0).with_velocity([4.0, 0.0]))
            .unwrap();
        let ball = world.add_ball(ball_at(0.0, 0.0).with_mass(1.0)).unwrap();
        run(&mut world, 5);
        change(&mut world, ball).unwrap();
        run(&mut world, 60);
        assert_near(velocity(&world, ball)[0], speed, 1e-4);
    }
}

#[test]
fn tags_stay_with_their_balls_through_removals_and_snapshots() {
    let mut world = World::new();
    let ids: Vec<BallId> = (0..9)
        .map(|index| {
            world
                .add_ball(ball_at(2.0 * index as f32, 0.0).with_tag(u64::MAX / 9 * (index % 4)))
                .unwrap()
        })
        .collect();
    ids[..6]
        .iter()
        .for_each(|&id| world.remove_ball(id).unwrap());
    run(&mut world, 1);
    let resumed = Simulation::from_snapshot(&Simulation::new(world).to_snapshot()).unwrap();
    assert!(
        resumed
            .world()
            .balls()
            .map(|ball| ball.tag)
            .eq([2, 3, 0].map(|share| u64::MAX / 9 * share))
    );
}

#[test]
fn a_pin_is_thrown_as_fast_as_it_was_carried() {
    let mut world = weightless();
    let ball = world.add_ball(ball_at(0.0, 0.0).with_pinned(true)).unwrap();
    world
        .move_pin(ball, [0.5, 0.0])
        .and(world.step())
        .and(world.throw_pin(ball))
        .unwrap();
    assert_eq!(velocity(&world, ball), [30.0, 0.0]);
}

#[test]
fn forces_and_emitters_can_be_moved() {
    let mut simulation = Simulation::new(weightless());
    let tap = simulation
        .add_emitter(EmitterDef::new([0.0; 2], 60.0).with_total(1))
        .unwrap();
    simulation
        .move_emitter(tap, [50.0, 0.0], [1.0, 0.0])
        .and(simulation.step())
        .unwrap();
    let world = simulation.world_mut();
    let well = world
        .add_force(Force::attract([0.0; 2], 20.0, 120.0))
        .unwrap();
    world
        .set_force(well, Force::attract([60.0, 0.0], 20.0, 120.0))
        .and(world.step())
        .unwrap();
    assert_near(world.balls().next().unwrap().velocity[0], 1.0, 0.01);
}

#[test]
fn bulk_forces_last_one_frame_or_change_nothing() {
    let mut world = weightless();
    let balls = [0.0, 5.0].map(|x| world.add_ball(ball_at(x, 0.0).with_mass(2.0)).unwrap());
    let refusal = world.apply_forces(|ball: &Ball| [1.0 / ball.position[0], 0.0]);
    assert_eq!(refusal.unwrap_err().key(), Some("force"));
    world
        .apply_forces(|ball: &Ball| [0.0, 24.0 * ball.position[0]])
        .unwrap();
    let mut resumed = Simulation::from_snapshot(&Simulation::new(world).to_snapshot()).unwrap();
    run(resumed.world_mut(), 5);
    assert_eq!(velocity(resumed.world(), balls[0]), [0.0; 2]);
    assert_near(velocity(resumed.world(), balls[1])[1], 1.0, 1e-5);
}

#[test]
fn an_obstacle_shows_its_shape_and_the_torque_on_it() {
    let mut world = World::new();
    let beam = world
        .add_obstacle(ObstacleDef::polyline([[-5.0, 0.0], [5.0, 0.0]]))
        .unwrap();
    world.set_obstacle_pose(beam, [100.0, 0.0], 0.0).unwrap();
    world.add_ball(ball_at(103.0, 0.5).with_mass(2.0)).unwrap();
    run(&mut world, 30);
    assert_near(
        world.obstacle(beam).unwrap().torque,
        -3.0 * 2.0 * 9.81,
        0.01,
    );
    assert_eq!(
        world.obstacle_shape(beam),
        Ok(Shape::Polyline(vec![[95.0, 0.0], [105.0, 0.0]]))
    );
}

#[test]
fn a_bumper_kicks_at_its_speed() {
    let mut world = weightless();
    world
        .add_obstacle(ObstacleDef::circle([3.0, 0.0], 1.0).with_kick(20.0))
        .unwrap();
    let ball = world
        .add_ball(ball_at(0.0, 0.0).with_velocity([2.0, 0.0]))
        .unwrap();
    run(&mut world, 60);
    assert_near(velocity(&world, ball)[0], -20.0, 1e-4);
}

#[test]
fn a_polygon_has_the_mass_centre_and_inertia_of_a_plate() {
    let mut world = World::new();
    let wedge = Polygon::new([[0.0, 0.0], [0.0, 6.0], [9.0, 0.0]])
        .with_density(2.0)
        .build(&mut world)
        .unwrap();
    let center = world.pose_of(&wedge.balls).unwrap().position;
    let inertia: f32 = world
        .balls()
        .map(|ball| ball.mass * distance(ball.position, center).powi(2))
        .sum();
    assert_near(world.balls().map(|ball| ball.mass).sum(), 54.0, 1e-3);
    assert_near(distance(center, [3.0, 2.0]), 0.0, 1e-4);
    assert_near(inertia, 54.0 * (81.0 + 36.0) / 18.0, 0.1);
    assert_eq!(world.rings().collect::<Vec<_>>(), [&wedge.balls[..3]]);
}

#[test]
fn crates_stack_and_keep_balls_out() {
    let mut world = boxed(30.0, 60.0);
    world.set_friction(0.6).unwrap();
    let crates: Vec<_> = (0..4)
        .map(|level| {
            square(12.0 + 0.7 * (level % 2) as f32, 6.2 * level as f32, 6.0)
                .build(&mut world)
                .unwrap()
        })
        .collect();
    let balls = sand(&mut world, [0.0; 2], [30.0, 32.0]);
    run(&mut world, 400);
    for (level, each) in crates.iter().enumerate() {
        let pose = world.pose_of(&each.balls).unwrap();
        assert_near(pose.position[1], 3.0 + 6.0 * level as f32, 0.3);
        assert_near(pose.angle, 0.0, 0.05);
        assert!(
            world
                .balls_in_circle(pose.position, 2.0)
                .unwrap()
                .iter()
                .all(|id| !balls.contains(id))
        );
    }
}

#[test]
fn a_polygon_that_crosses_itself_or_has_no_area_adds_nothing() {
    let mut world = World::new();
    for corners in [
        [[0.0, 0.0], [1.0, 1.0], [1.0, 0.0], [0.0, 1.0]],
        [[0.0, 0.0], [1.0, 0.0], [2.0, 0.0], [3.0, 0.0]],
    ] {
        assert_eq!(
            Polygon::new(corners).build(&mut world).unwrap_err().key(),
            Some("corners")
        );
    }
    assert_eq!(world.ball_count(), 0);
}
