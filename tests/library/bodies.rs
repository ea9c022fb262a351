//! Rigid bodies against closed forms.

use jostle::{Blob, LinkDef, Rope, RopeEnd, Simulation};

use crate::*;

const G: f32 = 9.81;
const L: [[f32; 2]; 6] = [[0., 0.], [6., 0.], [6., 1.], [1., 1.], [1., 6.], [0., 6.]];

fn tilt(world: &mut World, degrees: f32) {
    let angle = degrees.to_radians();
    world
        .set_gravity([G * angle.sin(), -G * angle.cos()])
        .unwrap();
}

/// The highest that a body gets after it has first stopped falling.
fn rebound(world: &mut World, id: BodyId) -> f32 {
    run(world, 1);
    while body(world, id).velocity[1] < -0.1 {
        run(world, 1);
    }
    let height = |_| {
        run(world, 1);
        body(world, id).position[1]
    };
    (0..120).map(height).fold(f32::MIN, f32::max)
}

#[test]
fn a_crate_slides_as_far_as_friction_says_in_any_units() {
    for (length, mass) in [(1.0, 1.0), (1e-4, 1e-3), (1e4, 1e6)] {
        let mut world = World::new();
        world
            .set_gravity([0.0, -G * length])
            .and(world.set_friction(0.6))
            .unwrap();
        world
            .add_obstacle(ObstacleDef::polyline([
                [-50.0 * length, 0.0],
                [50.0 * length, 0.0],
            ]))
            .unwrap();
        let sliding =
            plank([0.0, length], [4.0 * length, 2.0 * length]).with_velocity([5.0 * length, 0.0]);
        let id = add(&mut world, sliding.with_density(mass / (length * length)));
        run(&mut world, 90);
        assert_near(
            body(&world, id).position[0] / length,
            25.0 / (1.2 * G),
            0.01,
        );
    }
}

#[test]
fn no_seam_of_a_floor_or_of_a_row_of_crates_stops_a_sliding_crate() {
    let mut world = World::new();
    world
        .add_obstacle(ObstacleDef::polyline(
            (-5..90_i8).map(|x| [f32::from(x), 0.0]),
        ))
        .unwrap();
    let low = add(
        &mut world,
        plank([20.0, 0.5], [1.3, 1.0]).with_velocity([4.0, 0.0]),
    );
    for x in 0..16_u8 {
        add(&mut world, plank([f32::from(x), 0.5], [1.0, 1.0]));
    }
    let high = add(
        &mut world,
        plank([0.0, 1.5], [1.3, 1.0]).with_velocity([4.0, 0.0]),
    );
    run(&mut world, 180);
    for id in [low, high] {
        assert_near(body(&world, id).velocity[0], 4.0, 0.04);
    }
}

#[test]
fn a_plank_that_lands_flat_bounces_as_restitution_says() {
    for restitution in [0.0, 0.8] {
        let mut world = floored(0.3);
        world.set_restitution(restitution).unwrap();
        let id = add(&mut world, plank([0.0, 5.5], [6.0, 1.0]));
        assert_near(
            (rebound(&mut world, id) - 0.5) / 5.0,
            restitution * restitution,
            0.01,
        );
        assert_near(body(&world, id).angle, 0.0, 0.02);
    }
}

#[test]
fn a_heavy_crate_stays_down_on_a_light_one_or_on_a_ball() {
    for is_on_ball in [false, true] {
        let mut world = floored(0.6);
        if is_on_ball {
            world.add_ball(ball_at(0.0, 1.0).with_radius(1.0)).unwrap();
        } else {
            add(&mut world, plank([0.0, 1.0], [2.0, 2.0]));
        }
        let heavy = add(
            &mut world,
            plank([0.0, 8.0], [2.0, 2.0])
                .with_density(100.0)
                .with_turns(false),
        );
        assert_near(rebound(&mut world, heavy), 3.0, 0.25);
        assert_near(body(&world, heavy).position[1], 3.0, 0.02);
    }
}

#[test]
fn a_tall_crate_tips_where_its_corner_says() {
    for (more, tips) in [(-0.5, false), (0.5, true)] {
        let mut world = floored(0.9);
        tilt(&mut world, (1.0_f32 / 3.0).atan().to_degrees() + more);
        let id = add(&mut world, plank([0.0, 3.0], [2.0, 6.0]));
        run(&mut world, 400);
        assert_eq!(body(&world, id).angle.abs() > 1.0, tips);
    }
}

#[test]
fn a_stack_on_a_slope_does_not_creep() {
    let mut world = floored(0.6);
    world.set_sleep(false);
    tilt(&mut world, 20.0);
    add(&mut world, plank([0.0, 1.0], [12.0, 2.0]));
    let top = add(&mut world, plank([0.0, 3.0], [4.0, 2.0]));
    run(&mut world, 1200);
    assert_near(body(&world, top).position[0], 0.0, 0.001);
}

#[test]
fn a_blow_on_an_l_keeps_momentum_and_angular_momentum() {
    let mut world = weightless();
    let id = add(&mut world, Polygon::new(L));
    assert_near(body(&world, id).inertia / 11.0, 6.4477, 0.001);
    let ball = world
        .add_ball(ball_at(5.0, -2.0).with_velocity([0.0, 8.0]).with_mass(2.0))
        .unwrap();
    run(&mut world, 30);
    let (l, at, speed) = (
        body(&world, id),
        position(&world, ball),
        velocity(&world, ball),
    );
    let orbit = |[x, y]: [f32; 2], [vx, vy]: [f32; 2]| x * vy - y * vx;
    assert!(l.spin > 0.3);
    assert_near(11.0 * l.velocity[1] + 2.0 * speed[1], 16.0, 1e-3);
    assert_near(
        11.0 * orbit(l.position, l.velocity) + l.inertia * l.spin + 2.0 * orbit(at, speed),
        80.0,
        0.05,
    );
}

fn pyramid(world: &mut World, rows: u8) -> Vec<BodyId> {
    let places =
        (0..rows).flat_map(|row| (0..rows - row).map(move |place| [row, place].map(f32::from)));
    places
        .map(|[row, place]| {
            add(
                world,
                plank([1.02 * (place + 0.5 * row), row + 0.5], [1.0; 2]),
            )
        })
        .collect()
}

#[test]
fn a_pyramid_stands_and_sleeps_until_it_loses_a_crate() {
    let mut world = floored(0.6);
    let crates = pyramid(&mut world, 12);
    let top = *crates.last().unwrap();
    run(&mut world, 300);
    assert_near(body(&world, top).position[1], 11.5, 0.005);
    assert_eq!(top_speed(&world), 0.0);
    let weight = world.obstacles().next().unwrap().force[1];
    assert_near(weight, -78.0 * G, 1.0);

    for &under in &crates[crates.len() - 3..crates.len() - 1] {
        world.remove_body(under).unwrap();
    }
    run(&mut world, 60);
    assert_near(body(&world, top).position[1], 10.5, 0.01);
}

#[test]
fn a_blow_passes_along_crates_that_sleep() {
    let ends = [true, false].map(|sleeps| {
        let mut world = floored(0.05);
        world.set_sleep(sleeps);
        world.set_restitution(1.0).unwrap();
        let row =
            [0.0, 1.3, 2.6].map(|x| add(&mut world, plank([x, 0.5], [1.0; 2]).with_turns(false)));
        run(&mut world, 300);
        world
            .add_ball(
                ball_at(-3.0, 0.5)
                    .with_radius(0.4)
                    .with_mass(1.0)
                    .with_velocity([200.0, 0.0]),
            )
            .unwrap();
        run(&mut world, 3);
        body(&world, row[2]).velocity[0]
    });
    assert_near(ends[0], 200.0, 10.0);
    assert_near(ends[1], 200.0, 10.0);
}

#[test]
fn fast_thin_things_pass_through_nothing() {
    for shot in 0..24_u8 {
        let (shot, speed) = (f32::from(shot), 60.0 + 40.0 * f32::from(shot));
        let mut world = weightless();
        world
            .add_obstacle(ObstacleDef::polyline(
                (-40..40_i8).map(|y| [0.0, 5.0 * f32::from(y)]),
            ))
            .unwrap();
        let flying = add(
            &mut world,
            plank([0.0; 2], [3.0, 0.2])
                .with_velocity([speed, 0.0])
                .with_spin(shot),
        );
        world
            .set_body_pose(flying, [-10.0 - 0.37 * shot, 0.0], 0.41 * shot)
            .unwrap();
        let board = add(
            &mut world,
            plank([40.0, 0.0], [0.1, 20.0]).with_density(1e3),
        );
        let bullet = world
            .add_ball(
                ball_at(20.0, 0.3 * shot)
                    .with_radius(0.1)
                    .with_velocity([speed, 0.0]),
            )
            .unwrap();
        run(&mut world, 25);
        assert!(body(&world, flying).position[0] < 0.0, "shot {shot}");
        assert!(
            position(&world, bullet)[0] < body(&world, board).position[0],
            "shot {shot}"
        );
    }
}

#[test]
fn what_is_born_across_something_comes_apart_gently() {
    let mut world = weightless();
    let shifted = |[dx, dy]: [f32; 2]| Polygon::new(L.map(|[x, y]| [dx - x, dy - y]));
    let hooked = [
        add(&mut world, Polygon::new(L)),
        add(&mut world, shifted([3.5, 3.0])),
    ];
    let crossed = [[10.0, 1.0], [1.0, 10.0]].map(|size| add(&mut world, plank([50.0, 0.0], size)));
    world
        .add_obstacle(ObstacleDef::polyline(
            (0..40_u8).map(|x| [80.0 + f32::from(x), 0.0]),
        ))
        .unwrap();
    let walled = add(&mut world, plank([100.3, 1.0], [6.0; 2]));
    world
        .add_obstacle(ObstacleDef::polygon([
            [140.0, -20.0],
            [180.0, -20.0],
            [180.0, 0.0],
            [140.0, 0.0],
        ]))
        .unwrap();
    let buried = add(&mut world, plank([160.0, -5.0], [2.0; 2]));
    for _ in 0..400 {
        run(&mut world, 1);
        assert!(top_speed(&world) < 1.0);
    }
    for id in [hooked, crossed, [walled, buried]].concat() {
        assert!(
            world
                .contacts_of_body(id)
                .unwrap()
                .all(|contact| contact.force < 0.1),
            "{id}"
        );
    }
    assert!(body(&world, walled).position[1] > 2.99 && body(&world, buried).position[1] > 0.99);
}

#[test]
fn a_light_crate_keeps_the_sand_out_and_feels_its_weight() {
    let mut world = boxed(12.0, 60.0);
    let id = add(
        &mut world,
        plank([6.0, 1.0], [11.9, 2.0]).with_density(0.02),
    );
    let grains = sand(&mut world, [0.0, 2.0], [12.0, 40.0]);
    run(&mut world, 420);
    assert_near(body(&world, id).position[1], 1.0, 0.03);
    assert!(
        grains
            .iter()
            .all(|&grain| position(&world, grain)[1] > 2.35)
    );
    let weight: f32 = grains
        .iter()
        .map(|&grain| world.ball(grain).unwrap().mass * G)
        .sum();
    // The sand still rings, so only its mean load is its weight.
    let mut load = 0.0;
    for _ in 0..120 {
        run(&mut world, 1);
        let contacts = world.contacts_of_body(id).unwrap();
        let from_above = contacts.filter(|contact| contact.normal[1] < -0.9);
        load += from_above.map(|contact| contact.force).sum::<f32>() / 120.0;
    }
    assert_near(load / weight, 1.0, 0.02);
}

#[test]
fn a_crate_floats_at_its_draft() {
    let mut world = boxed(30.0, 40.0);
    world.set_drag(0.8).unwrap();
    let drops = crate::liquids::water(&mut world, [0.0; 2], [30.0, 14.0]);
    let id = add(
        &mut world,
        plank([15.0, 18.0], [16.0, 6.0]).with_density(0.5),
    );
    run(&mut world, 600);
    let level = (drops.len() as f32 * std::f32::consts::FRAC_PI_4 + 48.0) / 30.0;
    assert_near(body(&world, id).position[1], level, 0.5);
}

#[test]
fn a_solid_rope_and_a_blob_carry_a_crate() {
    let mut world = floored(0.6);
    world.set_drag(1.0).unwrap();
    let rope = Rope::new(RopeEnd::Pinned([-6.0, 10.0]), RopeEnd::Pinned([6.0, 10.0]));
    rope.with_links(3)
        .with_link(LinkDef::string().with_solid(true))
        .build(&mut world)
        .unwrap();
    let on_rope = add(&mut world, plank([0.0, 12.0], [1.5; 2]));
    Blob::new([30.0, 4.5], 4.0).build(&mut world).unwrap();
    let on_blob = add(
        &mut world,
        plank([30.0, 10.0], [5.0, 0.5]).with_turns(false),
    );
    run(&mut world, 120);
    assert!(body(&world, on_rope).position[1] > 10.0);
    assert!(body(&world, on_blob).position[1] > 5.0);
}

#[test]
fn a_moving_obstacle_wakes_a_crate_and_pushes_it() {
    let mut world = floored(0.5);
    let id = add(&mut world, plank([0.0, 1.0], [4.0, 2.0]));
    let pusher = world
        .add_obstacle(
            ObstacleDef::circle([-11.0, 1.0], 0.5)
                .with_velocity([2.0, 0.0])
                .with_friction(0.0),
        )
        .unwrap();
    run(&mut world, 400);
    assert_near(body(&world, id).velocity[0], 2.0, 0.01);
    assert_near(
        world.obstacle(pusher).unwrap().force[0],
        -0.5 * 8.0 * G,
        2.0,
    );
}

#[test]
fn a_drain_takes_a_crate_or_a_blob_whole_or_not_at_all() {
    let mut world = floored(0.5);
    let dipping = add(&mut world, plank([0.0, 2.0], [6.0, 4.0]));
    add(&mut world, plank([20.0, 15.0], [6.0, 4.0]));
    let blob = Blob::new([-9.0, 5.0], 4.0).build(&mut world).unwrap().balls;
    let mut simulation = Simulation::new(world);
    simulation
        .add_drain(Region::rectangle([-6.0, 0.0], [-2.0, 1.0]))
        .unwrap();
    let deep = simulation
        .add_drain(Region::rectangle([10.0, 0.0], [30.0, 9.0]))
        .unwrap();
    (0..120).for_each(|_| simulation.step().unwrap());
    assert!(
        simulation
            .world()
            .bodies()
            .map(|body| body.id)
            .eq([dipping])
    );
    assert_eq!(
        (
            simulation.world().ball_count(),
            simulation.drained(deep).unwrap()
        ),
        (5 + blob.len(), 5)
    );
}
