use jostle::{Cloth, Event, Simulation};
use jostle_core::internal::{InstructionSet, set_instruction_set, workload};

use crate::*;

/// A fixture with room for more, that reports its impacts.
fn widened(name: &str) -> Simulation {
    let mut simulation = Simulation::load(crate::files::fixture(name)).unwrap();
    let world = simulation.world_mut();
    world
        .set_container(Container::Box {
            min: [0.0; 2],
            max: [300.0, 60.0],
        })
        .unwrap();
    world.set_impact_threshold(2.0).unwrap();
    simulation
}

/// Every feature at once, with enough balls and links for several batches.
fn busy() -> Simulation {
    let mut simulation = widened("v1.toml");
    let world = simulation.world_mut();
    sand(world, [100.0, 1.0], [300.0, 17.0]);
    Cloth::new([120.0, 18.0], [180.0, 50.0], 50, 30)
        .with_pin_every(0)
        .build(world)
        .unwrap();
    simulation
}

/// The same for spin, liquids, polygons and sensors.
fn wet() -> Simulation {
    let mut simulation = widened("v2.toml");
    let world = simulation.world_mut();
    crate::liquids::water(world, [60.0, 0.0], [260.0, 14.0]);
    sand(world, [100.0, 14.0], [300.0, 30.0]);
    simulation
}

/// Every kind of body and joint, among enough planks for several strips.
fn mechanical() -> Simulation {
    let mut simulation = widened("v3.toml");
    let world = simulation.world_mut();
    for place in 0..700_u16 {
        let center = [
            62.0 + 1.65 * f32::from(place % 140),
            0.5 + 0.9 * f32::from(place / 140),
        ];
        add(
            world,
            plank(center, [1.5, 0.7]).with_spin(f32::from(place % 7) - 3.0),
        );
    }
    sand(world, [100.0, 5.0], [300.0, 18.0]);
    simulation
}

fn plain() -> Simulation {
    let mut world = boxed(200.0, 60.0);
    sand(&mut world, [0.0, 0.5], [190.0, 18.0]);
    Simulation::new(world)
}

/// A cloth that nothing is near, and a giant on a pile that is still enough to keep its lists for long.
fn quiet() -> Simulation {
    let mut world = boxed(200.0, 120.0);
    world.set_friction(0.4).unwrap();
    sand(&mut world, [0.0; 2], [200.0, 8.0]);
    let giant = ball_at(50.0, 28.0).with_radius(20.0).with_mass(200.0);
    world.add_ball(giant).unwrap();
    Cloth::new([120.0, 60.0], [180.0, 110.0], 50, 40)
        .build(&mut world)
        .unwrap();
    run(&mut world, 150);
    Simulation::new(world)
}

fn history(mut simulation: Simulation, frames: usize) -> Vec<(u64, Vec<Event>, Vec<[f32; 2]>)> {
    let frame = |_| {
        simulation.step().unwrap();
        let world = simulation.world();
        (
            world.state_hash(),
            world.events().to_vec(),
            world.obstacles().map(|obstacle| obstacle.force).collect(),
        )
    };
    (0..frames).map(frame).collect()
}

#[track_caller]
fn assert_same_history<T: PartialEq>(found: &[T], expected: &[T], label: &str) {
    assert_eq!(
        found.iter().zip(expected).position(|(a, b)| a != b),
        None,
        "the first frame that differs, {label}"
    );
}

#[test]
fn every_thread_count_gives_the_same_bits() {
    for scene in [busy, wet, mechanical, plain] {
        let on = |threads| {
            let mut simulation = scene();
            simulation.world_mut().set_threads(threads).unwrap();
            history(simulation, 40)
        };
        let expected = on(1);
        [2, 3, 7].into_iter().for_each(|threads| {
            assert_same_history(&on(threads), &expected, &format!("{threads} threads"))
        });
        let mut simulation = scene();
        simulation.step().unwrap();
        assert!(
            workload(simulation.world())
                .batches
                .iter()
                .any(|&count| count > 1),
            "the scene is too small to tell"
        );
    }
}

#[test]
fn every_instruction_set_gives_the_same_bits() {
    assert!(InstructionSet::available().len() > 1);
    for scene in [busy, wet, mechanical, plain] {
        let expected = history(scene(), 40);
        for instructions in InstructionSet::available() {
            let mut simulation = scene();
            set_instruction_set(simulation.world_mut(), instructions);
            assert_same_history(&history(simulation, 40), &expected, instructions.name());
        }
    }
}

#[test]
fn every_instruction_set_writes_the_same_snapshot() {
    // In so narrow a box, one vector has balls at the floor and at both sides.
    let scene = "version = 1
        container.box = { min = [0, 0], max = [3.3, 60] }
        fill = [{ box = { min = [0, 0], max = [3.3, 40] }, radius = { min = 0.3, max = 0.5 } }]";
    let snapshot = |instructions| {
        let mut simulation = Simulation::from_toml(scene).unwrap();
        set_instruction_set(simulation.world_mut(), instructions);
        (0..120).for_each(|_| simulation.step().unwrap());
        simulation.to_snapshot()
    };
    let expected = snapshot(InstructionSet::default());
    for instructions in InstructionSet::available() {
        assert!(
            snapshot(instructions) == expected,
            "{}",
            instructions.name()
        );
    }
}

#[test]
fn a_snapshot_from_any_frame_resumes_bit_for_bit() {
    for scene in [busy, wet, mechanical, quiet] {
        let mut simulation = scene();
        let expected = history(scene(), 60);
        for frame in 0..50 {
            if frame % 7 == 0 {
                let resumed = Simulation::from_snapshot(&simulation.to_snapshot()).unwrap();
                assert_same_history(
                    &history(resumed, 10),
                    &expected[frame..],
                    &format!("from frame {frame}"),
                );
            }
            simulation.step().unwrap();
        }
    }
}

/// Under an old name, a solver that steps differently would take an old snapshot's working state for its own.
#[test]
fn the_solver_is_renamed_whenever_it_steps_differently() {
    let name = b"layout 12";
    let hashes = [
        0x43bc_6c8b_aa64_5fd5,
        0xd8da_583e_b486_58ac,
        0x0992_533a_9407_715f,
        0x828d_43c9_b256_287b,
    ];
    let remedy = "the name in crates/scene/src/snapshot/solver.rs must change with these hashes";
    let found = [busy, wet, mechanical, plain].map(|scene| history(scene(), 90)[89].0);
    assert_eq!(found, hashes, "{remedy}: {found:x?}");
    let snapshot = plain().to_snapshot();
    assert!(
        snapshot.windows(name.len()).any(|it| it == name),
        "{remedy}"
    );
}

#[test]
fn measuring_does_not_change_what_happens_next() {
    let mut simulation = busy();
    for (hash, ..) in history(busy(), 20) {
        simulation
            .world()
            .overlap()
            .and(simulation.world().nearest_ball([50.0, 5.0]))
            .unwrap();
        simulation.step().unwrap();
        assert_eq!(simulation.world().state_hash(), hash);
    }
}
