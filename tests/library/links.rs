use jostle::{ErrorKind, Event, LinkDef, LinkId, Rope, RopeEnd, Substeps};

use crate::*;

/// Two balls 4 apart that move toward each other at 2, or apart if `closing` is negative.
fn pair(link: LinkDef, closing: f32) -> (World, [BallId; 2], LinkId) {
    let mut world = weightless();
    let ends = [-1.0, 1.0].map(|side| {
        world
            .add_ball(ball_at(2.0 * side, 0.0).with_velocity([-side * closing, 0.0]))
            .unwrap()
    });
    let link = world.add_link(ends, link).unwrap();
    (world, ends, link)
}

fn hanging(link: LinkDef) -> (World, [BallId; 2], LinkId) {
    let mut world = World::new();
    let ends = [
        ball_at(0.0, 0.0).with_pinned(true),
        ball_at(0.0, -4.0).with_mass(2.0),
    ]
    .map(|ball| world.add_ball(ball).unwrap());
    let link = world.add_link(ends, link).unwrap();
    (world, ends, link)
}

#[test]
fn a_string_only_pulls_and_a_rod_also_pushes() {
    for (link, closing, apart) in [
        (LinkDef::string(), 1.0, 2.0),
        (LinkDef::string(), -1.0, 4.0),
        (LinkDef::rod(), 1.0, 4.0),
        (LinkDef::rod(), -1.0, 4.0),
    ] {
        let (mut world, [left, right], _) = pair(link, closing);
        run(&mut world, 60);
        assert_near(position(&world, right)[0], apart / 2.0, 1e-3);
        assert_near(position(&world, left)[0], -apart / 2.0, 1e-3);
    }
}

#[test]
fn a_spring_stretches_by_hookes_law_at_any_substep_count() {
    for substeps in [1, 8, 64] {
        let (mut world, [_, bob], link) = hanging(LinkDef::spring(40.0).with_damping(10.0));
        world.set_substeps(Substeps::Fixed(substeps)).unwrap();
        run(&mut world, 600);
        assert_near(position(&world, bob)[1], -4.0 - 2.0 * 9.81 / 40.0, 2e-3);
        assert_near(world.link(link).unwrap().tension, 2.0 * 9.81, 0.05);
    }
}

#[test]
fn a_link_tears_past_its_force_and_says_so() {
    for (limit, tears) in [(19.0, true), (21.0, false)] {
        let (mut world, balls, id) = hanging(LinkDef::string().with_tear_force(limit));
        run(&mut world, 1);
        assert_eq!(
            matches!(world.events(), &[Event::Tear { link, ends, .. }] if (link, ends) == (id, balls)),
            tears
        );
        run(&mut world, 60);
        assert_eq!(world.link_count(), usize::from(!tears));
    }
}

#[test]
fn a_link_tears_past_its_strain() {
    // Unit speeds stretch this spring by √(2 m / k) = 1, a strain of 0.25.
    for (limit, left) in [(0.24, 0), (0.26, 1)] {
        let (mut world, ..) = pair(
            LinkDef::spring(std::f32::consts::FRAC_PI_2).with_tear_strain(limit),
            -1.0,
        );
        run(&mut world, 120);
        assert_eq!(world.link_count(), left);
    }
}

#[test]
fn a_link_follows_its_pin_and_its_new_length() {
    let (mut world, [pin, bob], link) = hanging(LinkDef::rod());
    world.set_drag(3.0).unwrap();
    for frame in 1..=60 {
        world.move_pin(pin, [frame as f32 / 6.0, 0.0]).unwrap();
        world
            .set_link_length(link, 4.0 - frame as f32 / 60.0)
            .unwrap();
        run(&mut world, 1);
    }
    run(&mut world, 600);
    assert_near(distance(position(&world, bob), [10.0, -3.0]), 0.0, 0.01);
    world.unpin(pin).unwrap();
    run(&mut world, 60);
    assert!(position(&world, pin)[1] < -1.0);
}

#[test]
fn cutting_and_removing_take_only_their_own_links() {
    let mut world = weightless();
    let balls: Vec<_> = (0..6)
        .map(|index| world.add_ball(ball_at(2.0 * index as f32, 0.0)).unwrap())
        .collect();
    let links: Vec<_> = balls
        .windows(2)
        .map(|ends| world.add_link([ends[0], ends[1]], LinkDef::rod()).unwrap())
        .collect();
    run(&mut world, 1);
    assert_eq!(
        world.cut_links([1.0, -1.0], [1.0, 1.0]).unwrap(),
        [links[0]]
    );
    world.remove_ball(balls[3]).unwrap();
    run(&mut world, 1);
    assert_eq!(
        world.links().map(|link| link.id).collect::<Vec<_>>(),
        [links[1], links[4]]
    );
}

#[test]
fn linked_neighbours_that_overlap_do_not_fight() {
    let mut world = weightless();
    let balls: Vec<_> = (0..8)
        .map(|index| world.add_ball(ball_at(0.4 * index as f32, 0.0)).unwrap())
        .collect();
    balls
        .windows(2)
        .for_each(|ends| _ = world.add_link([ends[0], ends[1]], LinkDef::rod()).unwrap());
    run(&mut world, 120);
    assert_near(top_speed(&world), 0.0, 1e-3);
}

#[test]
fn only_a_solid_link_catches_a_ball() {
    for solid in [true, false] {
        let mut world = World::new();
        let ends = [-5.0, 5.0].map(|x| {
            world
                .add_ball(ball_at(x, 0.0).with_radius(0.1).with_pinned(true))
                .unwrap()
        });
        world
            .add_link(ends, LinkDef::string().with_solid(solid))
            .unwrap();
        let ball = world.add_ball(ball_at(1.0, 5.0).with_radius(0.2)).unwrap();
        run(&mut world, 180);
        assert_eq!((position(&world, ball)[1] - 0.3).abs() < 0.01, solid);
    }
}

#[test]
fn bad_links_are_refused_and_odd_ones_are_harmless() {
    let (mut world, [pin, bob], _) = hanging(LinkDef::string());
    let gone = world.add_ball(ball_at(9.0, 9.0)).unwrap();
    world.remove_ball(gone).unwrap();
    assert_eq!(
        world
            .add_link([bob, gone], LinkDef::rod())
            .unwrap_err()
            .kind(),
        ErrorKind::Missing
    );
    assert_eq!(
        world
            .add_link([bob, bob], LinkDef::rod())
            .unwrap_err()
            .key(),
        Some("ends")
    );
    assert_eq!(
        world
            .add_link([pin, bob], LinkDef::rod().with_length(-1.0))
            .unwrap_err()
            .key(),
        Some("length")
    );
    assert_eq!(world.link_count(), 1);

    let [other_pin, twin] = [ball_at(5.0, 0.0).with_pinned(true), ball_at(0.0, -4.0)]
        .map(|ball| world.add_ball(ball).unwrap());
    world
        .add_link([pin, other_pin], LinkDef::rod().with_length(1.0))
        .unwrap();
    world.add_link([bob, twin], LinkDef::rod()).unwrap();
    run(&mut world, 120);
    assert_eq!(position(&world, other_pin), [5.0, 0.0]);
    assert_near(distance(position(&world, twin), [0.0, -4.0]), 0.0, 0.05);
}

#[test]
fn a_change_of_substeps_does_not_tear_a_chain() {
    let mut world = World::new();
    world.set_drag(1.0).unwrap();
    let weight = 40.0 * 9.81;
    let chain = Rope::new(RopeEnd::Pinned([0.0; 2]), RopeEnd::Free([0.0, -40.0])).with_links(40);
    let chain = chain
        .with_ball(ball_at(0.0, 0.0).with_mass(1.0))
        .with_link(LinkDef::string().with_tear_force(2.5 * weight));
    chain.build(&mut world).unwrap();
    run(&mut world, 900);
    let few = world.substeps_used();
    // A deep pile nearby asks for firmer contacts, and a crowd leaves fewer substeps to spare.
    sand(&mut world, [50.0, 0.0], [110.0, 60.0]);
    run(&mut world, 200);
    assert_ne!(world.substeps_used(), few);
    assert_eq!(world.link_count(), 40);
}

#[test]
fn a_hub_is_held_by_all_its_links_whichever_end_it_is() {
    let mut world = World::new();
    let hub = world.add_ball(ball_at(0.0, 0.0).with_mass(9.0)).unwrap();
    for index in 0..9 {
        let pin = world
            .add_ball(ball_at(0.0, 5.0 + 2.0 * index as f32).with_pinned(true))
            .unwrap();
        world
            .add_link(
                if index % 2 == 0 {
                    [hub, pin]
                } else {
                    [pin, hub]
                },
                LinkDef::spring(10.0).with_damping(5.0),
            )
            .unwrap();
    }
    run(&mut world, 600);
    assert_near(position(&world, hub)[1], -0.981, 1e-3);
}
