//! What is put where it cannot be gets out, and gently.

use jostle::{Cloth, GroupDef, LinkDef, Liquid, ObstacleDef, Polygon};

use crate::*;

fn top_speed_over(world: &mut World, frames: usize) -> f32 {
    let speeds = (0..frames).map(|_| world.step().map(|()| top_speed(world)).unwrap());
    speeds.fold(0.0, f32::max)
}

fn worst_strain(world: &World) -> f32 {
    let strains = world.links().map(|link| {
        let [a, b] = link.ends.map(|end| position(world, end));
        distance(a, b) / link.length - 1.0
    });
    strains.fold(0.0, f32::max)
}

fn chain(world: &mut World, y: f32, link: LinkDef, is_pinned: bool) {
    let knot = |index: usize| {
        ball_at(10.0 + index as f32, y).with_pinned(is_pinned && index.is_multiple_of(20))
    };
    let knots: Vec<_> = (0..=20)
        .map(|index| world.add_ball(knot(index)).unwrap())
        .collect();
    for ends in knots.windows(2) {
        world.add_link([ends[0], ends[1]], link).unwrap();
    }
}

#[test]
fn linked_things_leave_a_peg_slowly_and_get_their_lengths_back() {
    let builders: [fn(&mut World); 4] = [
        |world| chain(world, 10.0, LinkDef::string(), false),
        |world| chain(world, 10.0, LinkDef::rod(), false),
        |world| chain(world, 10.0, LinkDef::string().with_solid(true), false),
        |world| {
            let cloth = Cloth::new([14.0, 10.0], [26.0, 22.0], 13, 13);
            cloth.with_pin_every(0).build(world).unwrap();
        },
    ];
    for (index, build) in builders.into_iter().enumerate() {
        for frames_before_peg in [0, 5] {
            let mut world = weightless();
            build(&mut world);
            run(&mut world, frames_before_peg);
            world
                .add_obstacle(ObstacleDef::circle([20.1, 9.0], 2.0))
                .unwrap();
            let speed = top_speed_over(&mut world, 900);
            assert!(speed < 5.0, "{index} after {frames_before_peg}: {speed}");
            assert!(
                worst_strain(&world) < 0.01,
                "{index}: {}",
                worst_strain(&world)
            );
        }
    }
}

#[test]
fn a_taut_rope_that_is_drawn_through_a_peg_winds_nothing_up() {
    let mut world = weightless();
    chain(&mut world, 10.0, LinkDef::string(), true);
    let peg = world
        .add_obstacle(ObstacleDef::circle([20.1, 9.0], 2.0))
        .unwrap();
    assert!(top_speed_over(&mut world, 600) < 5.0);
    world.remove_obstacle(peg).unwrap();
    assert!(top_speed_over(&mut world, 60) < 5.0);
}

#[test]
fn a_crate_in_the_floor_or_with_a_swollen_corner_stays_calm() {
    let mut world = boxed(20.0, 20.0);
    let square = Polygon::new([[4.0, -0.1], [8.0, -0.1], [8.0, 4.0], [4.0, 4.0]]);
    let corner = square.build(&mut world).unwrap().balls[0];
    assert!(top_speed_over(&mut world, 600) < 1.0);
    world.set_radius(corner, 1.0).unwrap();
    assert!(top_speed_over(&mut world, 600) < 3.0);
    assert!(worst_strain(&world) < 0.01);
}

#[test]
fn a_ball_born_in_blocks_on_the_floor_takes_the_nearest_free_way_out() {
    let block = |low: f32, high: f32| {
        ObstacleDef::polygon([[0.0, low], [20.0, low], [20.0, high], [0.0, high]])
    };
    let cases = [
        (vec![block(0.0, 5.0)], [10.0, 5.5]),
        (vec![block(0.0, 3.0), block(3.0, 7.0)], [10.0, 7.5]),
        (vec![block(0.0, 15.0)], [20.5, 1.0]),
        (vec![ObstacleDef::circle([10.0, 2.0], 4.0)], [14.5, 2.0]),
    ];
    for (obstacles, expected) in cases {
        let mut world = boxed(40.0, 30.0);
        world.set_gravity([0.0; 2]).unwrap();
        for obstacle in obstacles {
            world.add_obstacle(obstacle).unwrap();
        }
        let ball = world.add_ball(ball_at(10.0, 1.0)).unwrap();
        run(&mut world, 1);
        assert_near(distance(position(&world, ball), expected), 0.0, 1e-3);
    }
}

#[test]
fn drops_at_one_point_part_and_are_left_all_but_still() {
    for count in [2, 3, 5] {
        let mut world = weightless();
        let water = world
            .add_group(GroupDef::new().with_liquid(Liquid::new()))
            .unwrap();
        let drop = ball_at(0.0, 0.0).with_group(water);
        let drops: Vec<_> = (0..count).map(|_| world.add_ball(drop).unwrap()).collect();
        let speed = top_speed_over(&mut world, 600);
        assert!(speed < 0.25, "{count}: {speed}");
        for pair in drops.windows(2) {
            assert!(distance(position(&world, pair[0]), position(&world, pair[1])) > 0.5);
        }
    }
}
