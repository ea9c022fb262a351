use jostle::{Broadphase, ErrorKind, Event, GroupDef, GroupId, Substeps, Target};
use jostle_core::internal::{contacts, workload};
use proptest::prelude::*;

use crate::*;

fn overlapping_by_definition(world: &World) -> Vec<[BallId; 2]> {
    let balls: Vec<_> = world.balls().collect();
    let pairs = balls
        .iter()
        .enumerate()
        .flat_map(|(index, a)| balls[index + 1..].iter().map(move |b| (a, b)));
    // Positions are read back rounded, so a pair that only just touches may go either way.
    let rounding = |ball: &jostle::Ball| {
        4.0 * f32::EPSILON * (distance(ball.position, [0.0; 2]) + ball.radius)
    };
    pairs
        .filter(|(a, b)| {
            distance(a.position, b.position) < a.radius + b.radius - rounding(a) - rounding(b)
        })
        .map(|(a, b)| [a.id, b.id])
        .collect()
}

fn clusters() -> impl Strategy<Value = Vec<BallDef>> {
    let center = prop_oneof![
        Just([0.0, 0.0]),
        Just([3000.0, -2.0]),
        Just([-40.0, 20_000.0])
    ];
    let radius = prop_oneof![8 => 0.3f32..0.7, 2 => 0.05f32..0.1, 1 => 2f32..20.0];
    let ball = (
        center,
        -9f32..9.0,
        -9f32..9.0,
        radius,
        -30f32..30.0,
        -30f32..30.0,
    )
        .prop_map(|([left, bottom], x, y, radius, vx, vy)| {
            ball_at(left + x, bottom + y)
                .with_radius(radius)
                .with_velocity([vx, vy])
        });
    prop::collection::vec(ball, 1..400)
}

proptest! {
    #![proptest_config(cases(48))]

    #[test]
    fn the_grid_finds_every_contact_that_the_naive_solver_does(
        balls in clusters(),
        frames in 0usize..8,
    ) {
        let mut world = World::new();
        balls
            .into_iter()
            .for_each(|ball| _ = world.add_ball(ball).unwrap());
        run(&mut world, frames);
        let found = contacts(&world).unwrap();
        assert!(
            overlapping_by_definition(&world)
                .iter()
                .all(|pair| found.binary_search(pair).is_ok())
        );
        world.set_broadphase(Broadphase::Naive);
        assert_eq!(contacts(&world).unwrap(), found);
    }

    #[test]
    fn contacts_conserve_momentum(
        balls in clusters(),
        friction in 0f32..1.0,
        restitution in 0f32..1.0,
    ) {
        let mut world = weightless();
        world
            .set_friction(friction)
            .and(world.set_restitution(restitution))
            .unwrap();
        balls
            .into_iter()
            .for_each(|ball| _ = world.add_ball(ball).unwrap());
        let momentum = |world: &World| {
            [0, 1].map(|axis| {
                world
                    .balls()
                    .map(|ball| ball.mass * ball.velocity[axis])
                    .sum()
            })
        };
        let before = momentum(&world);
        let scale = 30.0 * world.balls().map(|ball| ball.mass).sum::<f32>();
        run(&mut world, 20);
        assert_near(distance(momentum(&world), before) / scale, 0.0, 1e-4);
    }

    #[test]
    fn a_lone_pair_parts_at_the_ratio_it_claims(
        restitution in 0f32..=1.0,
        speed in 1f32..40.0,
        mass in 0.01f32..100.0,
    ) {
        let mut world = weightless();
        world.set_restitution(restitution).unwrap();
        let left = world
            .add_ball(
                ball_at(0.0, 0.0)
                    .with_velocity([speed, 0.0])
                    .with_mass(mass),
            )
            .unwrap();
        let right = world.add_ball(ball_at(1.7, 0.0)).unwrap();
        run(&mut world, 60);
        assert_near(
            (velocity(&world, right)[0] - velocity(&world, left)[0]) / speed,
            restitution,
            1e-3,
        );
    }
}

#[test]
fn naive_and_grid_move_the_balls_alike_across_many_batches() {
    let mut grid = boxed(130.0, 60.0);
    grid.set_substeps(Substeps::Fixed(6)).unwrap();
    sand(&mut grid, [0.0; 2], [130.0, 26.0]);
    run(&mut grid, 50);
    assert!(workload(&grid).batches.iter().sum::<usize>() >= 4);
    let mut naive = grid.clone();
    naive.set_broadphase(Broadphase::Naive);
    run(&mut grid, 2);
    run(&mut naive, 2);
    let apart = grid
        .balls()
        .zip(naive.balls())
        .map(|(a, b)| distance(a.position, b.position))
        .fold(0.0, f32::max);
    assert_near(apart, 0.0, 1e-3);
}

#[test]
fn a_deep_pile_settles_within_the_usual_overlap() {
    for (friction, restitution) in [(0.0, 0.0), (0.4, 0.0), (0.0, 0.8)] {
        let mut world = boxed(12.0, 200.0);
        world
            .set_friction(friction)
            .and(world.set_restitution(restitution))
            .unwrap();
        sand(&mut world, [0.0; 2], [12.0, 150.0]);
        run(&mut world, 1100);
        // A pile without friction rings for a long time, so its overlap is taken over a few swings.
        let mean = (0..200)
            .map(|_| world.step().and(world.overlap()).unwrap().mean)
            .sum::<f32>()
            / 200.0;
        let worst = world.overlap().unwrap().worst;
        let speed = top_speed(&world);
        assert!(
            mean < 0.004 && worst < 0.06 && speed < 2.0,
            "{friction}, {restitution}: {mean}, {worst}, {speed}"
        );
    }
}

#[test]
fn what_lies_on_a_high_shelf_does_not_count_as_the_depth_of_a_pile() {
    let substeps = |with_load: bool| {
        let mut world = boxed(110.0, 3000.0);
        world.set_sleep(false);
        let shelf = [[0.0, 2000.0], [110.0, 2000.0]];
        world
            .add_obstacle(jostle::ObstacleDef::polyline(shelf))
            .unwrap();
        sand(&mut world, [0.0; 2], [110.0, 30.0]);
        if with_load {
            sand(&mut world, [0.0, 2000.0], [110.0, 2001.1]);
        }
        let mut total = 0;
        for _ in 0..120 {
            run(&mut world, 1);
            total += world.substeps_used();
        }
        total as f32
    };
    let share = substeps(true) / substeps(false);
    assert!(share < 1.3, "{share}");
}

#[test]
fn a_pile_of_very_mixed_sizes_is_as_firm_as_any() {
    let mut world = boxed(60.0, 140.0);
    let mix = BallMix::new().with_radius_range(0.25, 0.75);
    Fill::new(Region::rectangle([0.0; 2], [60.0, 140.0]))
        .with_mix(mix)
        .build(&mut world)
        .unwrap();
    run(&mut world, 700);
    let overlap = world.overlap().unwrap();
    assert!(overlap.mean < 0.005 && overlap.worst < 0.08, "{overlap:?}");
}

#[test]
fn units_do_not_matter() {
    let heights = |unit: f32| {
        let mut world = boxed(12.0 * unit, 40.0 * unit);
        world
            .set_gravity([0.0, -10.0 * unit])
            .and(world.set_friction(0.3))
            .unwrap();
        for index in 0..200 {
            let x = (index % 10) as f32 * 1.1 + 0.6 + (index % 3) as f32 * 0.02;
            let y = (index / 10) as f32 * 1.1 + 1.0;
            world
                .add_ball(ball_at(x * unit, y * unit).with_radius(0.5 * unit))
                .unwrap();
        }
        run(&mut world, 200);
        world
            .balls()
            .map(|ball| ball.position[1] / unit)
            .collect::<Vec<f32>>()
    };
    // Powers of two scale without rounding, so any difference is an absolute constant in the solver.
    assert_eq!(heights(1.0 / 4096.0), heights(1.0));
    assert_eq!(heights(4096.0), heights(1.0));
}

#[test]
fn a_giant_does_not_coarsen_the_grid_for_the_small() {
    let mut world = boxed(200.0, 200.0);
    sand(&mut world, [0.0; 2], [200.0, 20.0]);
    run(&mut world, 1);
    let alone = workload(&world).lanes;
    world
        .add_ball(ball_at(100.0, 45.0).with_radius(25.0))
        .unwrap();
    run(&mut world, 1);
    assert!(workload(&world).lanes < alone + alone / 10);
}

#[test]
fn a_giant_and_the_grains_it_hits_keep_their_momentum() {
    let mut world = weightless();
    world.set_friction(0.4).unwrap();
    sand(&mut world, [0.0; 2], [20.0, 60.0]);
    let giant = ball_at(-26.0, 30.0).with_radius(25.0).with_mass(3.0);
    let giant = world.add_ball(giant.with_velocity([4.0, 0.0])).unwrap();
    run(&mut world, 60);
    let momentum = |axis: usize| {
        world
            .balls()
            .map(|ball| ball.mass * ball.velocity[axis])
            .sum()
    };
    assert!(velocity(&world, giant)[0] < 2.0);
    assert_near(momentum(0), 12.0, 0.01);
    assert_near(momentum(1), 0.0, 0.01);
}

#[test]
fn a_heap_with_friction_does_not_creep() {
    let mut world = boxed(100.0, 40.0);
    world.set_friction(0.6).unwrap();
    sand(&mut world, [40.0, 0.0], [60.0, 22.0]);
    let mean_height = |world: &World| {
        world.balls().map(|ball| ball.position[1]).sum::<f32>() / world.ball_count() as f32
    };
    run(&mut world, 900);
    let settled = mean_height(&world);
    run(&mut world, 900);
    assert!(settled > 4.0, "{settled}");
    assert_near(mean_height(&world), settled, 0.005 * settled);
}

#[test]
fn balls_born_at_one_point_come_apart_calmly() {
    let mut world = weightless();
    (0..300).for_each(|_| _ = world.add_ball(ball_at(3.0, 4.0)).unwrap());
    run(&mut world, 180);
    assert!(
        world.overlap().unwrap().worst < 0.05 && top_speed(&world) < 30.0,
        "{}",
        top_speed(&world)
    );
}

#[test]
fn far_too_many_balls_at_one_point_are_refused_and_can_be_removed() {
    let mut world = weightless();
    let balls: Vec<_> = (0..100_000)
        .map(|_| world.add_ball(ball_at(0.0, 0.0)).unwrap())
        .collect();
    assert_eq!(world.step().unwrap_err().kind(), ErrorKind::Limit);
    balls[2..]
        .iter()
        .for_each(|&ball| world.remove_ball(ball).unwrap());
    run(&mut world, 120);
    assert!(distance(position(&world, balls[0]), position(&world, balls[1])) > 0.99);
}

#[test]
fn groups_mix_their_materials_or_pass_through_each_other() {
    for (collide, parting) in [(true, 0.4), (false, -1.0)] {
        let mut world = weightless();
        let rubber = world
            .add_group(GroupDef::new().with_restitution(0.8))
            .unwrap();
        world
            .set_groups_collide(rubber, GroupId::DEFAULT, collide)
            .unwrap();
        let left = world
            .add_ball(
                ball_at(0.0, 0.0)
                    .with_velocity([1.0, 0.0])
                    .with_group(rubber),
            )
            .unwrap();
        let right = world.add_ball(ball_at(1.5, 0.0)).unwrap();
        run(&mut world, 120);
        assert_near(
            velocity(&world, right)[0] - velocity(&world, left)[0],
            parting,
            1e-4,
        );
    }
}

#[test]
fn a_blow_is_reported_once_and_only_on_request() {
    for threshold in [None, Some(1.0), Some(4.0)] {
        let mut world = weightless();
        world.set_impact_threshold(threshold).unwrap();
        let left = world
            .add_ball(ball_at(0.0, 0.0).with_velocity([3.0, 0.0]))
            .unwrap();
        let right = world.add_ball(ball_at(2.02, 0.0)).unwrap();
        let events: Vec<Event> = (0..60)
            .flat_map(|_| world.step().map(|()| world.events().to_vec()).unwrap())
            .collect();
        assert_eq!(events.len(), usize::from(threshold == Some(1.0)));
        for event in events {
            let Event::Impact {
                ball,
                target,
                speed,
                ..
            } = event
            else {
                panic!("{event:?}")
            };
            assert_eq!((ball, target), (left, Target::Ball(right)));
            assert_near(speed, 3.0, 1e-4);
        }
    }
}

#[test]
fn a_few_fast_balls_cost_no_contact() {
    let mut world = weightless();
    world
        .set_frame_rate(600.0)
        .and(world.set_substeps(Substeps::Fixed(1)))
        .unwrap();
    Fill::new(Region::rectangle([0.0; 2], [90.0; 2]))
        .with_gap(0.9)
        .build(&mut world)
        .unwrap();
    for index in 0..4 {
        let bullet =
            ball_at(-3.0, 10.0 + 17.3 * index as f32).with_velocity([60.0, 7.0 * index as f32]);
        world.add_ball(bullet.with_mass(20.0)).unwrap();
    }
    for _ in 0..150 {
        world.step().unwrap();
        let mut naive = world.clone();
        naive.set_broadphase(Broadphase::Naive);
        assert_eq!(contacts(&world).unwrap(), contacts(&naive).unwrap());
    }
}

#[test]
fn a_ball_a_thousand_times_as_heavy_rests_on_light_ones() {
    let mut world = boxed(1.01, 20.0);
    let stack = [1.0, 1.0, 1.0, 1000.0].into_iter().zip(0..);
    let balls: Vec<_> = stack
        .map(|(mass, index)| {
            world
                .add_ball(ball_at(0.505, 0.5 + 1.1 * index as f32).with_mass(mass))
                .unwrap()
        })
        .collect();
    for _ in 0..3000 {
        world.step().unwrap();
        assert!(
            (3.2..3.8).contains(&position(&world, balls[3])[1]),
            "it neither sinks through nor gains energy"
        );
    }
    assert_near(position(&world, balls[3])[1], 3.5, 0.06);
}

#[test]
fn contact_pairs_are_the_contacts_of_each_ball() {
    for name in ["hopper", "rain"] {
        let mut simulation =
            jostle::Simulation::from_toml(jostle::built_in::text_of(name).unwrap()).unwrap();
        (0..40).try_for_each(|_| simulation.step()).unwrap();
        let world = simulation.world();
        let mut expected = Vec::new();
        for ball in world.balls() {
            for contact in world.contacts_of(ball.id).unwrap() {
                match contact.target {
                    Target::Ball(other) if ball.id < other && contact.force > 0.0 => {
                        expected.push(([ball.id, other], contact.force));
                    }
                    _ => {}
                }
            }
        }
        assert!(expected.len() > 10, "{name}");
        let mut found: Vec<_> = world.contact_pairs().unwrap().collect();
        found.sort_by_key(|&(pair, _)| pair);
        assert!(found.windows(2).all(|next| next[0].0 < next[1].0), "{name}");
        for (pair, force) in expected {
            let at = found.binary_search_by_key(&pair, |it| it.0).unwrap();
            // After an emitter or a drain has acted, it reads a sorted copy, whose positions are rounded anew.
            assert_near(found[at].1, force, 1e-3 * force.max(100.0));
        }
    }
}

#[test]
fn the_pairs_in_a_column_carry_the_weight_above_them() {
    let mut world = boxed(1.0, 20.0);
    world.set_gravity([0.0, -10.0]).unwrap();
    for level in 0..5 {
        world
            .add_ball(ball_at(0.5, 0.5 + level as f32).with_mass(2.0))
            .unwrap();
    }
    run(&mut world, 300);
    let pairs: Vec<_> = world.contact_pairs().unwrap().collect();
    assert_eq!(pairs.len(), 4);
    for ([below, above], force) in pairs {
        assert_eq!(above.serial(), below.serial() + 1);
        assert_near(force / (20.0 * (5 - above.serial()) as f32), 1.0, 0.02);
    }
}
