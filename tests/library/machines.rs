//! Random worlds of bodies and joints.

use jostle::{Force, GroupDef, GroupId, JointDef, JointEnd, LinkDef, Simulation};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::*;

/// A star with these distances to its corners.
fn star([x, y]: [f32; 2], distances: &[f32]) -> Polygon {
    let step = std::f32::consts::TAU / distances.len() as f32;
    let corner = |(distance, place): (&f32, u8)| {
        let angle = step * f32::from(place);
        [x + distance * angle.cos(), y + distance * angle.sin()]
    };
    Polygon::new(distances.iter().zip(0..).map(corner))
}

fn call(
    world: &mut World,
    (choice, picks, [x, y, z]): (u8, [Index; 2], [f32; 3]),
) -> jostle::Result<()> {
    let balls: Vec<BallId> = world.balls().map(|ball| ball.id).collect();
    if balls.is_empty() || choice < 4 {
        return star(
            [x, y],
            &[1.0, 0.3 * z.abs(), 1.5, 0.4, 2.0][..3 + usize::from(choice % 3)],
        )
        .with_spin(z)
        .build(world)
        .map(drop);
    }
    let [ball, other] = picks.map(|pick| *pick.get(&balls));
    let (id, joint) = (
        world.body_of(ball)?,
        world.joints().last().map(|joint| joint.id),
    );
    let obstacle = world.obstacles().last().map(|obstacle| obstacle.id);
    let link = world.links().last().map(|link| link.id);
    match choice {
        4..=6 => world
            .add_ball(ball_at(x, y).with_collides(choice != 6))
            .map(drop),
        7 | 8 => world.fix_ball(ball, other).map(drop),
        9 => world
            .add_joint(ball, other, JointDef::hinge([x, y]).with_limits(-1.0, z))
            .map(drop),
        10 => world
            .add_joint(
                ball,
                other,
                JointDef::wheel([x, y], [y, z]).with_spring(z, 1.0),
            )
            .map(drop),
        11 => world
            .add_joint(
                ball,
                JointEnd::World,
                JointDef::slider([x, y], [y, z]).with_motor(x, y),
            )
            .map(drop),
        12 => world
            .add_joint(ball, other, JointDef::weld([x, y]).with_tear_force(z))
            .map(drop),
        13 => joint.map_or(Ok(()), |joint| world.remove_joint(joint)),
        14 => joint.map_or(Ok(()), |joint| world.set_joint_motor(joint, x, y)),
        15 => world.remove_ball(ball),
        16 => id.map_or(Ok(()), |id| world.remove_body(id)),
        17 => id.map_or(Ok(()), |id| world.set_body_pose(id, [x, y], z)),
        18 => id.map_or(Ok(()), |id| world.apply_body_impulse(id, [x, y], [y, z])),
        19 => world.set_position(ball, [x, y]),
        20 => world.set_velocity(ball, [x, y]),
        21 => world.apply_force(ball, [x, y]),
        22 => world.set_mass(ball, z),
        23 => world.set_radius(ball, 0.1 * z),
        24 => world.set_collides(ball, z > 0.0),
        25 => world.pin(ball),
        26 => world.move_pin(ball, [x, y]),
        27 => world.unpin(ball),
        28 => world
            .add_link([ball, other], LinkDef::rod().with_solid(z > 0.0))
            .map(drop),
        29 => link.map_or(Ok(()), |link| world.remove_link(link)),
        30 => world
            .add_obstacle(ObstacleDef::polygon([[x, y], [y, z], [z, x]]).with_surface_speed(z))
            .map(drop),
        31 => world
            .add_obstacle(
                ObstacleDef::polyline([[x, y], [y, z]])
                    .with_one_way([z, x])
                    .with_spin(0.1 * z),
            )
            .map(drop),
        32 => world
            .add_obstacle(ObstacleDef::circle([x, y], z).with_sensor(x > 0.0))
            .map(drop),
        33 => obstacle.map_or(Ok(()), |obstacle| {
            world.carve(obstacle, [[x, y], [y, x]], z)
        }),
        34 => obstacle.map_or(Ok(()), |obstacle| world.remove_obstacle(obstacle)),
        35 => world
            .add_group(GroupDef::new().with_gravity_scale(z).with_spins(true))
            .and_then(|group| world.set_group(ball, group)),
        36 => world.set_touch_events(GroupId::DEFAULT, GroupId::DEFAULT, z > -5.0),
        37 => world.add_force(Force::vortex([x, y], 9.0, z)).map(drop),
        38 => world.set_container(Container::Circle {
            center: [0.0; 2],
            radius: 5.0 + z,
        }),
        39 => world
            .contacts_of(ball)
            .map(drop)
            .and(id.map_or(Ok(()), |id| world.contacts_of_body(id).map(drop))),
        _ => world.step(),
    }
}

proptest! {
    #![proptest_config(cases(400))]

    #[test]
    fn no_sequence_of_calls_panics_and_a_snapshot_resumes_after_any(
        calls in prop::collection::vec((0u8..52, any::<[Index; 2]>(), prop::array::uniform3(prop_oneof![
            80 => -10f32..10.0,
            3 => prop::sample::select(vec![0.0, 1.0, 1e-8, 1e9, -1e12, 1e30, f32::NAN]),
        ])), 1..80),
    ) {
        let mut simulation = Simulation::new(floored(0.4));
        simulation.world_mut().set_impact_threshold(0.5).unwrap();
        for arguments in calls {
            let before = simulation.to_snapshot();
            match call(simulation.world_mut(), arguments) {
                Err(_) if arguments.0 >= 40 => return Ok(()),
                Err(_) => assert!(simulation.to_snapshot() == before, "a refusal changed the world"),
                Ok(()) => {}
            }
        }
        let mut resumed = Simulation::from_snapshot(&simulation.to_snapshot()).unwrap();
        for _ in 0..3 {
            if simulation.step().is_ok() {
                resumed.step().unwrap();
                assert_eq!(resumed.world().state_hash(), simulation.world().state_hash());
                assert_eq!(resumed.world().events(), simulation.world().events());
            }
        }
    }
}

proptest! {
    #![proptest_config(cases(24))]

    #[test]
    fn a_heap_of_stars_balls_and_chains_gains_no_energy_and_stays_in_its_box(
        stars in prop::collection::vec((prop::collection::vec(0.4f32..1.4, 3..8), -1f32..1.5, -6f32..6.0), 4..20),
        friction in 0f32..1.0,
        restitution in prop::sample::select(vec![0.0, 0.4, 0.8]),
        is_large: bool,
    ) {
        let mut world = boxed(12.0, 40.0);
        world.set_friction(friction).and(world.set_restitution(restitution)).unwrap();
        let mut ids = Vec::new();
        for ((distances, density, speed), place) in stars.iter().zip(0..=u8::MAX) {
            let center = [1.5 + 3.0 * f32::from(place % 4), 5.0 + 3.0 * f32::from(place / 4)];
            let shape = star(center, distances).with_density(10_f32.powf(*density));
            ids.push(add(&mut world, shape.with_velocity([*speed, 0.0]).with_spin(*speed)));
        }
        world.add_joint(ids[0], ids[1], JointDef::hinge([3.0, 5.0]).with_limits(-1.0, 1.0)).unwrap();
        sand(&mut world, [0.0; 2], [12.0, 2.0]);
        if is_large {
            make_large(&mut world);
        }
        let start = total_energy(&world);
        let mut least = start;
        // The sand's springs hold part of a blow for a few frames, which is no loss.
        let mut recent = [start; 6];
        for frame in 0..240 {
            run(&mut world, 1);
            let now = total_energy(&world);
            recent[frame % recent.len()] = now;
            least = least.min(recent.into_iter().fold(0.0, f64::max));
            assert!(now < least + 0.02 * start, "{now} after {least}, of {start}");
        }
        for [x, y] in ids.iter().flat_map(|&id| world.body_outline(id).unwrap()) {
            assert!((-0.05..12.05).contains(&x) && y > -0.05, "a corner is at {x}, {y}");
        }
    }
}
