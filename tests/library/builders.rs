use jostle::{Blob, Cloth, Lattice, LinkDef, ObstacleDef, Rope, RopeEnd, Web};

use crate::*;

#[test]
fn a_fill_leaves_out_walls_and_other_balls() {
    for lattice in [Lattice::Hexagonal, Lattice::Square] {
        let mut world = World::new();
        world
            .add_obstacle(ObstacleDef::circle([-8.0, 0.0], 4.0))
            .unwrap();
        world.add_ball(ball_at(8.0, 0.0).with_radius(4.0)).unwrap();
        let fill = Fill::new(Region::circle([0.0; 2], 20.0))
            .with_lattice(lattice)
            .build(&mut world)
            .unwrap();
        assert!(fill.balls.len() > 950, "{}", fill.balls.len());
        assert_eq!(world.overlap().unwrap().contacts, 0);
        let is_clear = |at| distance(at, [0.0; 2]) < 19.51 && distance(at, [-8.0, 0.0]) > 4.49;
        assert!(
            fill.balls
                .iter()
                .all(|&ball| is_clear(position(&world, ball)))
        );
    }
}

#[test]
fn a_builder_that_fails_adds_nothing() {
    let mut world = World::new();
    let bad_link = LinkDef::spring(-1.0);
    let refusals = [
        (
            Fill::new(Region::rectangle([0.0; 2], [3.0; 2]))
                .with_count(100)
                .build(&mut world),
            "count",
        ),
        (
            Cloth::new([0.0; 2], [3.0; 2], 1, 5).build(&mut world),
            "columns",
        ),
        (
            Web::new([0.0; 2], 3.0)
                .with_link(bad_link)
                .build(&mut world),
            "stiffness",
        ),
        (
            Blob::new([0.0; 2], 3.0).with_count(2).build(&mut world),
            "count",
        ),
        (
            Rope::new(RopeEnd::Free([0.0; 2]), RopeEnd::Free([f32::NAN; 2])).build(&mut world),
            "to",
        ),
    ];
    refusals
        .into_iter()
        .for_each(|(outcome, key)| assert_eq!(outcome.unwrap_err().key(), Some(key)));
    assert_eq!(world.ball_count(), 0);
}

#[test]
fn cloth_holds_its_own_weight_and_tears_when_pulled() {
    let mut world = World::new();
    let cloth =
        Cloth::new([0.0; 2], [19.0; 2], 20, 20).with_link(LinkDef::string().with_tear_strain(0.2));
    let cloth = cloth.build(&mut world).unwrap();
    run(&mut world, 240);
    assert_eq!(world.link_count(), 2 * 20 * 19);
    world.pin(cloth.balls[390]).unwrap();
    for frame in 0..60 {
        world
            .move_pin(cloth.balls[390], [10.0, -0.5 * frame as f32])
            .unwrap();
        run(&mut world, 1);
    }
    assert!(world.link_count() < cloth.links.len());
}

#[test]
fn a_web_hangs_from_one_pin_for_each_spoke() {
    let mut world = World::new();
    let web = Web::new([0.0; 2], 10.0)
        .with_spokes(7)
        .with_turns(4)
        .build(&mut world)
        .unwrap();
    run(&mut world, 240);
    assert_eq!(world.balls().filter(|ball| ball.pinned).count(), 7);
    assert_near(
        distance(position(&world, web.balls[35]), [0.0; 2]),
        0.0,
        0.3,
    );
}

#[test]
fn a_blob_recovers_its_area_after_a_slam() {
    let mut world = boxed(60.0, 60.0);
    let blob = Blob::new([30.0, 30.0], 6.0).build(&mut world).unwrap();
    let area = |world: &World| {
        let corners: Vec<_> = blob
            .balls
            .iter()
            .map(|&ball| position(world, ball))
            .collect();
        corners
            .iter()
            .zip(corners.iter().cycle().skip(1))
            .map(|(a, b)| 0.5 * (a[0] * b[1] - a[1] * b[0]))
            .sum::<f32>()
    };
    let before = area(&world);
    blob.balls
        .iter()
        .for_each(|&ball| world.set_velocity(ball, [150.0, 0.0]).unwrap());
    run(&mut world, 400);
    assert_near(area(&world) / before, 1.0, 0.02);
}

#[test]
fn a_sparse_solid_rope_hangs_over_a_thin_peg() {
    let mut world = World::new();
    world.set_friction(0.5).and(world.set_drag(0.5)).unwrap();
    world
        .add_obstacle(ObstacleDef::circle([0.0, 0.0], 0.05))
        .unwrap();
    let rope = Rope::new(RopeEnd::Free([-7.0, 1.0]), RopeEnd::Free([7.0, 1.0])).with_links(7);
    let rope = rope
        .with_ball(ball_at(0.0, 0.0).with_radius(0.1))
        .with_link(LinkDef::string().with_solid(true));
    rope.build(&mut world).unwrap();
    run(&mut world, 300);
    assert!(world.balls().all(|ball| ball.position[1] > -14.0));
}

#[test]
fn a_hammock_holds_sand() {
    let mut world = World::new();
    let rope = Rope::new(RopeEnd::Pinned([-12.0, 0.0]), RopeEnd::Pinned([12.0, 0.0]))
        .with_length(36.0)
        .with_links(12);
    let rope = rope.with_ball(ball_at(0.0, 0.0).with_radius(0.2).with_mass(2.0));
    rope.with_link(LinkDef::string().with_solid(true))
        .build(&mut world)
        .unwrap();
    sand(&mut world, [-5.0, -7.0], [5.0, 2.0]);
    run(&mut world, 400);
    assert!(world.balls().all(|ball| ball.position[1] > -15.0));
}
