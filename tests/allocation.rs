//! On its own, because it counts every allocation in the process.

use std::alloc::System;

use jostle::{Cloth, Container, Fill, JointDef, JointEnd, ObstacleDef, Polygon, Region, World};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

#[test]
fn a_warm_step_allocates_nothing() {
    let mut world = World::new();
    world.set_threads(1).and(world.set_friction(0.2)).unwrap();
    world
        .set_container(Container::Box {
            min: [0.0; 2],
            max: [200.0, 60.0],
        })
        .unwrap();
    world
        .add_obstacle(ObstacleDef::polyline([[95.0, 8.0], [105.0, 8.0]]).with_spin(3.0))
        .unwrap();
    Cloth::new([20.0, 30.0], [40.0, 50.0], 20, 20)
        .build(&mut world)
        .unwrap();
    for x in [60.0, 63.0, 120.0] {
        let plank = Polygon::new([[x, 21.0], [x + 3.0, 21.0], [x + 3.0, 22.0], [x, 22.0]]);
        let corner = plank.build(&mut world).unwrap().balls[0];
        let paddle = JointDef::hinge([x, 21.0]).with_motor(2.0, 500.0);
        world.add_joint(corner, JointEnd::World, paddle).unwrap();
    }
    Fill::new(Region::rectangle([0.0; 2], [200.0, 20.0]))
        .build(&mut world)
        .unwrap();
    (0..600).for_each(|_| world.step().unwrap());

    let count = || ALLOCATOR.stats().allocations + ALLOCATOR.stats().reallocations;
    let sorts = jostle_core::internal::workload(&world).sorts;
    // A buffer still grows when a frame sets a record, which is rare.
    let allocating = (0..200).filter(|_| {
        let before = count();
        world.step().unwrap();
        count() > before
    });
    let allocating = allocating.count();
    assert!(allocating <= 4, "{allocating} frames allocate");
    assert!(
        jostle_core::internal::workload(&world).sorts > sorts + 30,
        "the frames have to include sorts"
    );
}
