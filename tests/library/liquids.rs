//! Liquids, against closed forms.

use std::f32::consts::PI;

use jostle::{GroupDef, GroupId, Liquid, ObstacleDef, Polygon, Substeps};

use crate::*;

const AREA: f32 = PI * 0.25;

fn add_liquid(world: &mut World, liquid: Liquid) -> GroupId {
    world
        .add_group(GroupDef::new().with_liquid(liquid))
        .unwrap()
}

pub fn water(world: &mut World, min: [f32; 2], max: [f32; 2]) -> Vec<BallId> {
    let group = add_liquid(world, Liquid::new());
    pour(world, group, min, max)
}

fn pour(world: &mut World, group: GroupId, min: [f32; 2], max: [f32; 2]) -> Vec<BallId> {
    let fill = Fill::new(Region::rectangle(min, max)).with_mix(BallMix::new().with_group(group));
    fill.build(world).unwrap().balls
}

fn mean_height(world: &World, balls: &[BallId]) -> f32 {
    balls.iter().map(|&id| position(world, id)[1]).sum::<f32>() / balls.len() as f32
}

#[test]
fn a_deep_cup_of_polyline_holds_its_water_and_feels_its_weight() {
    let mut world = World::new();
    world.set_drag(0.5).unwrap();
    let cup = [[0.0, 100.0], [0.0, 0.0], [20.0, 0.0], [20.0, 100.0]];
    let cup = world.add_obstacle(ObstacleDef::polyline(cup)).unwrap();
    let drops = water(&mut world, [0.0; 2], [20.0, 80.0]);
    run(&mut world, 500);
    let level = drops.len() as f32 * AREA / 20.0;
    assert_near(2.0 * mean_height(&world, &drops) / level, 1.0, 0.02);
    let force: f32 = (0..120)
        .map(|_| world.step().and(world.obstacle(cup)).unwrap().force[1])
        .sum();
    assert_near(
        -force / 120.0 / (9.81 * AREA * drops.len() as f32),
        1.0,
        0.02,
    );
    assert_eq!(world.balls_in_box([0.0; 2], [20.0, 100.0]).unwrap(), drops);
}

#[test]
fn a_raft_floats_as_archimedes_says() {
    let mut world = boxed(60.0, 60.0);
    world.set_drag(1.0).unwrap();
    let raft = Polygon::new([[15.0, 21.0], [45.0, 21.0], [45.0, 33.0], [15.0, 33.0]]);
    let raft = raft.with_density(0.5).build(&mut world).unwrap();
    let drops = water(&mut world, [0.0; 2], [60.0, 20.0]);
    run(&mut world, 900);
    let level = (drops.len() as f32 * AREA + 0.5 * 30.0 * 12.0) / 60.0;
    let pose = world.pose_of(&raft.balls).unwrap();
    assert_near(pose.position[1], level, 0.5);
    assert_near(pose.angle, 0.0, 0.05);
}

#[test]
fn a_boat_keeps_the_water_out() {
    let mut world = boxed(60.0, 60.0);
    world.set_drag(0.5).unwrap();
    let hull = [
        [14.0, 36.0],
        [18.0, 21.0],
        [42.0, 21.0],
        [46.0, 36.0],
        [43.0, 36.0],
        [40.0, 25.0],
        [20.0, 25.0],
        [17.0, 36.0],
    ];
    let boat = Polygon::new(hull)
        .with_density(1.3)
        .build(&mut world)
        .unwrap();
    water(&mut world, [0.0; 2], [60.0, 20.0]);
    run(&mut world, 600);
    let [x, y] = world.pose_of(&boat.balls).unwrap().position;
    assert!(y > 15.0, "{y}");
    assert_eq!(world.balls_in_circle([x, y + 4.0], 4.0).unwrap(), []);
}

/// Of that density.
fn disc(x: f32, y: f32, radius: f32, density: f32) -> BallDef {
    ball_at(x, y)
        .with_radius(radius)
        .with_mass(density * PI * radius * radius)
}

#[test]
fn things_of_every_size_float_or_sink_from_wherever_they_start_and_leave_the_water_still() {
    let mut world = boxed(44.0, 30.0);
    let light = [
        disc(2.0, 8.0, 0.5, 0.5),
        disc(6.0, 1.0, 1.0, 0.7),
        disc(12.0, 3.0, 3.0, 0.6),
    ];
    let dense = [disc(17.0, 8.0, 0.5, 2.5), disc(20.0, 8.0, 1.0, 1.3)];
    let light = light.map(|ball| world.add_ball(ball).unwrap());
    let dense = dense.map(|ball| world.add_ball(ball).unwrap());
    let crates = [
        ([25.0, 8.0], [2.0; 2], 0.8),
        ([42.0, 2.0], [4.0; 2], 0.6),
        ([33.0, 8.0], [6.0, 3.0], 2.0),
    ];
    let [small, cornered, heavy] = crates
        .map(|(center, size, density)| add(&mut world, plank(center, size).with_density(density)));
    water(&mut world, [0.0; 2], [44.0, 16.0]);
    run(&mut world, 3000);
    for ball in light {
        assert!(position(&world, ball)[1] > 13.0, "{ball}");
    }
    for ball in dense {
        assert_near(
            position(&world, ball)[1],
            world.ball(ball).unwrap().radius,
            0.1,
        );
    }
    assert!(
        [small, cornered]
            .iter()
            .all(|&id| body(&world, id).position[1] > 13.0)
    );
    assert_near(body(&world, heavy).position[1], 1.5, 0.1);
    let mass: f32 = world.balls().map(|ball| ball.mass).sum();
    let speed = (2.0 * world.energy().kinetic as f32 / mass).sqrt();
    assert!(speed < 0.2, "{speed}");
}

#[test]
fn a_boat_leaves_the_floor_rights_itself_at_its_draft_and_sinks_once_it_is_filled() {
    let mut world = boxed(40.0, 50.0);
    world.set_drag(0.5).unwrap();
    let hull = [
        [10.0, 0.0],
        [30.0, 0.0],
        [30.0, 9.0],
        [29.0, 9.0],
        [29.0, 2.0],
        [11.0, 2.0],
        [11.0, 9.0],
        [10.0, 9.0],
    ];
    let boat = add(&mut world, Polygon::new(hull).with_density(1.5));
    let (keel, draft) = (
        body(&world, boat).position[1],
        body(&world, boat).mass / 20.0,
    );
    let group = add_liquid(&mut world, Liquid::new());
    let mut drops = 0;
    for _ in 0..10 {
        let top = body(&world, boat).position[1] - keel + 5.0;
        let [left, right] = [-11.0, 11.0].map(|side| body(&world, boat).position[0] + side);
        let [from, to] = if left > 40.0 - right {
            [0.0, left]
        } else {
            [right, 40.0]
        };
        drops += pour(&mut world, group, [from, top], [to, top + 3.0]).len();
        run(&mut world, 180);
    }
    world.set_body_velocity(boat, [0.0; 2], 0.3).unwrap();
    run(&mut world, 900);
    let level = (drops as f32 * AREA + 20.0 * draft) / 40.0;
    assert_near(level - (body(&world, boat).position[1] - keel), draft, 0.5);
    assert_near(body(&world, boat).angle, 0.0, 0.05);

    for _ in 0..5 {
        let [x, y] = body(&world, boat).position;
        pour(&mut world, group, [x - 8.0, y + 8.0], [x + 8.0, y + 11.0]);
        run(&mut world, 240);
    }
    run(&mut world, 600);
    // A drop may be left under it, in a corner of the tank.
    assert_near(body(&world, boat).position[1], keel, 0.7);
}

#[test]
fn a_ball_that_hangs_in_water_weighs_what_archimedes_says() {
    let mut world = boxed(20.0, 40.0);
    let hook = world
        .add_ball(ball_at(10.0, 30.0).with_pinned(true))
        .unwrap();
    let ball = world.add_ball(disc(10.0, 8.0, 3.0, 2.0)).unwrap();
    let string = world
        .add_link([hook, ball], jostle::LinkDef::string())
        .unwrap();
    water(&mut world, [0.0; 2], [20.0, 18.0]);
    run(&mut world, 600);
    let tension: f32 = (0..300)
        .map(|_| world.step().and(world.link(string)).unwrap().tension)
        .sum();
    assert_near(tension / 300.0 / (PI * 9.0 * 9.81), 1.0, 0.15);
}

#[test]
fn a_wall_of_no_thickness_parts_two_liquids_even_if_it_comes_later_or_moves() {
    for speed in [0.0, 2.0] {
        let mut world = weightless();
        let honey = add_liquid(&mut world, Liquid::new().with_viscosity(50.0));
        let still = pour(&mut world, honey, [0.0, 0.0], [20.0, 4.0]);
        let stream = pour(&mut world, honey, [-20.0, -4.0], [20.0, 0.0]);
        run(&mut world, 1);
        let wall = ObstacleDef::polyline([[-99.0, 0.0], [99.0, 0.0]]);
        world
            .add_obstacle(wall.with_velocity([speed, 0.0]))
            .unwrap();
        stream
            .iter()
            .for_each(|&drop| world.set_velocity(drop, [5.0, 0.0]).unwrap());
        run(&mut world, 120);
        let dragged: f32 = still.iter().map(|&drop| velocity(&world, drop)[0]).sum();
        assert_near(dragged / still.len() as f32, 0.0, 0.01);
    }
}

#[test]
fn a_wall_that_moves_far_below_a_little_water_forces_no_sorts() {
    let mut world = boxed(200.0, 100.0);
    world.set_drag(1.0).unwrap();
    let cup = [[20.0, 95.0], [20.0, 80.0], [30.0, 80.0], [30.0, 95.0]];
    world.add_obstacle(ObstacleDef::polyline(cup)).unwrap();
    let paddle = ObstacleDef::polyline([[20.0, 30.0], [30.0, 30.0]]).with_spin(1.0);
    world.add_obstacle(paddle).unwrap();
    water(&mut world, [20.0, 80.0], [30.0, 86.0]);
    sand(&mut world, [0.0; 2], [200.0, 5.0]);
    run(&mut world, 120);
    let sorts = |world: &World| jostle_core::internal::workload(world).sorts;
    let before = sorts(&world);
    run(&mut world, 100);
    let count = sorts(&world) - before;
    assert!(count < 50, "{count}");
}

#[test]
fn deep_water_stops_bobbing() {
    let mut world = boxed(8.0, 130.0);
    let drops = water(&mut world, [0.0; 2], [8.0, 100.0]);
    run(&mut world, 2400);
    let bobbing = |_| {
        run(&mut world, 1);
        drops
            .iter()
            .map(|&drop| velocity(&world, drop)[1])
            .sum::<f32>()
            .abs()
            / drops.len() as f32
    };
    let fastest = (0..120).map(bobbing).fold(0.0, f32::max);
    assert!(fastest < 0.1, "{fastest}");
}

#[test]
fn two_streams_that_meet_without_gravity_are_hardly_squeezed() {
    let mut world = boxed(40.0, 200.0);
    world.set_gravity([0.0; 2]).unwrap();
    let drops = water(&mut world, [0.0; 2], [40.0, 20.0]);
    for &drop in &drops {
        let speed = 30.0_f32.copysign(20.0 - position(&world, drop)[0]);
        world.set_velocity(drop, [speed, 0.0]).unwrap();
    }
    let mut most = 0;
    for _ in 0..20 {
        run(&mut world, 1);
        let places = drops.iter().map(|&drop| position(&world, drop));
        let in_the_middle = places.filter(|&[x, y]| (x - 20.0).abs() < 5.0 && y < 10.0);
        most = in_the_middle.count().max(most);
    }
    // A shock squeezes by about the speed of the flow over that of sound, which is a sixth.
    assert_near(most as f32 * AREA / 100.0, 1.15, 0.15);
}

#[test]
fn a_deep_tank_is_nearly_still_ten_seconds_after_it_is_filled() {
    let mut world = boxed(30.0, 150.0);
    world.set_gravity([0.0, -20.0]).unwrap();
    let drops = water(&mut world, [0.0; 2], [30.0, 120.0]);
    run(&mut world, 540);
    let mut most = 0.0;
    for _ in 0..120 {
        run(&mut world, 1);
        most = world.energy().kinetic.max(most);
    }
    let speed = (2.0 * most as f32 / (AREA * drops.len() as f32)).sqrt();
    assert!(speed < 1.5, "{speed}");
}

#[test]
fn water_seeps_through_gravel() {
    let mut world = boxed(30.0, 60.0);
    let gravel = BallMix::new().with_radius(2.0).with_density(3.0);
    let pegs = Fill::new(Region::rectangle([0.0, 10.0], [30.0, 26.0]))
        .with_mix(gravel)
        .with_gap(0.6)
        .with_jitter(0.0);
    pegs.build(&mut world)
        .unwrap()
        .balls
        .into_iter()
        .for_each(|peg| world.pin(peg).unwrap());
    let drops = water(&mut world, [0.0, 28.0], [30.0, 36.0]);
    run(&mut world, 900);
    assert!(mean_height(&world, &drops) < 6.0);
}

/// One that does not wet its floor is twice the capillary length deep.
#[test]
fn a_puddle_is_as_deep_as_its_surface_tension_says() {
    for depth in [6.0, 9.0] {
        let mut world = boxed(300.0, 30.0);
        world.set_drag(0.3).unwrap();
        let tension = 0.25 * depth * depth * 9.81;
        let group = add_liquid(&mut world, Liquid::new().with_surface_tension(tension));
        let drops = pour(&mut world, group, [125.0, 0.0], [175.0, 10.0]);
        run(&mut world, 1500);
        assert_near(2.0 * mean_height(&world, &drops) / depth, 1.0, 0.15);
    }
}

/// The viscosity that the decay of a vortex shows, over the time in which it should lose three quarters of its energy.
fn measured_viscosity(viscosity: f32, substeps: Substeps) -> f32 {
    let wave = PI / 40.0;
    let flow = |[x, y]: [f32; 2]| {
        [
            (wave * x).sin() * (wave * y).cos(),
            -(wave * x).cos() * (wave * y).sin(),
        ]
    };
    let mut world = boxed(40.0, 40.0);
    world
        .set_gravity([0.0; 2])
        .and(world.set_substeps(substeps))
        .unwrap();
    let group = add_liquid(&mut world, Liquid::new().with_viscosity(viscosity));
    for id in pour(&mut world, group, [0.0; 2], [40.0; 2]) {
        world
            .set_velocity(id, flow(position(&world, id)).map(|speed| 3.0 * speed))
            .unwrap();
    }
    let start = world.energy().kinetic;
    run(&mut world, (3600.0 / viscosity) as usize);
    let rate = (start / world.energy().kinetic).ln() / world.time();
    rate as f32 / (4.0 * wave * wave)
}

#[test]
fn a_vortex_decays_at_the_rate_of_its_viscosity_whether_by_substeps_or_by_passes() {
    assert_near(measured_viscosity(20.0, Substeps::Auto), 20.0, 4.0);
    let by_substeps = measured_viscosity(200.0, Substeps::Auto);
    assert!(by_substeps > 60.0, "{by_substeps}");
    assert_near(
        measured_viscosity(200.0, Substeps::Fixed(4)),
        by_substeps,
        10.0,
    );
}

#[test]
fn a_drop_of_honey_and_a_liquid_that_no_ball_is_in_leave_a_piles_substeps_alone() {
    let mut plain = boxed(60.0, 100.0);
    sand(&mut plain, [0.0; 2], [60.0, 30.0]);
    let mut unused = plain.clone();
    let honey = add_liquid(&mut unused, Liquid::new().with_viscosity(1000.0));
    let mut used = unused.clone();
    used.add_ball(ball_at(5.0, 35.0).with_group(honey)).unwrap();
    for world in [&mut plain, &mut unused, &mut used] {
        run(world, 30);
    }
    assert_eq!(unused.state_hash(), plain.state_hash());
    assert!(used.substeps_used() <= plain.substeps_used() + 1);
}

#[test]
fn drops_born_into_each_other_launch_nothing() {
    let mut world = boxed(20.0, 200.0);
    let group = add_liquid(&mut world, Liquid::new());
    let drops = pour(&mut world, group, [0.0; 2], [20.0, 15.0]);
    run(&mut world, 60);
    for id in drops {
        let [x, y] = position(&world, id);
        world
            .add_ball(ball_at(x + 0.1, y + 0.1).with_group(group))
            .unwrap();
    }
    for _ in 0..400 {
        run(&mut world, 1);
        assert!(top_speed(&world) < (2.0 * 9.81 * 30f32).sqrt());
    }
}

#[test]
fn water_that_a_piston_has_crushed_takes_its_room_back() {
    let mut world = boxed(10.0, 40.0);
    let drops = water(&mut world, [0.0; 2], [10.0, 8.0]);
    let piston = ObstacleDef::polygon([[-1.0, 9.0], [11.0, 9.0], [11.0, 12.0], [-1.0, 12.0]]);
    world
        .add_obstacle(piston.with_velocity([0.0, -2.0]))
        .unwrap();
    for _ in 0..1500 {
        run(&mut world, 1);
        assert!(mean_height(&world, &drops) < 12.0);
    }
    assert!(top_speed(&world) < 2.0);
    assert_near(
        2.0 * mean_height(&world, &drops),
        drops.len() as f32 * AREA / 10.0,
        0.5,
    );
}

#[test]
fn a_bad_liquid_is_refused_by_name() {
    let mut world = World::new();
    let refusal = world.add_group(GroupDef::new().with_liquid(Liquid::new().with_viscosity(-1.0)));
    assert_eq!(refusal.unwrap_err().key(), Some("viscosity"));
    let drop = ball_at(0.0, 0.0).with_group(add_liquid(&mut world, Liquid::new()));
    world
        .add_ball(drop)
        .and(world.add_ball(drop.with_radius(1.0)))
        .unwrap();
    assert_eq!(
        world.add_ball(drop.with_radius(1.01)).unwrap_err().key(),
        Some("radius")
    );
}
