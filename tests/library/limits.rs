//! Each limit is accepted, where that is affordable, and what lies past it is refused.

use jostle::{
    Cloth, EmitterDef, ErrorKind, GroupDef, ObstacleDef, Rope, RopeEnd, Simulation, Substeps,
    limits,
};

use crate::*;

#[track_caller]
fn assert_over_limit<T>(outcome: jostle::Result<T>, limit: impl ToString) {
    let error = outcome.err().expect("it is refused");
    assert_eq!(error.kind(), ErrorKind::Limit, "{error}");
    assert!(error.to_string().contains(&limit.to_string()), "{error}");
}

#[test]
fn counts() {
    let mut world = World::new();
    world
        .set_substeps(Substeps::Fixed(limits::SUBSTEPS))
        .unwrap();
    assert_over_limit(
        world.set_substeps(Substeps::Fixed(limits::SUBSTEPS + 1)),
        limits::SUBSTEPS,
    );
    assert_over_limit(world.set_threads(limits::THREADS + 1), limits::THREADS);
    (1..limits::GROUPS).for_each(|_| _ = world.add_group(GroupDef::new()).unwrap());
    assert_over_limit(world.add_group(GroupDef::new()), limits::GROUPS);

    let fill = Fill::new(Region::rectangle([0.0; 2], [1e6; 2])).with_count(limits::BALLS + 1);
    assert_over_limit(fill.build(&mut world), limits::BALLS);
    let cloth = Cloth::new([0.0; 2], [1e4; 2], 8000, 8000);
    assert_over_limit(cloth.build(&mut world), limits::LINKS);
    let flood = EmitterDef::new([0.0; 2], 1e12)
        .with_width(1e9)
        .with_speed(100.0);
    assert_over_limit(Simulation::default().add_emitter(flood), limits::EMITTED);
    let wall = |segments: usize| ObstacleDef::polyline((0..=segments).map(|x| [x as f32, 0.0]));
    world.add_obstacle(wall(limits::OBSTACLE_PIECES)).unwrap();
    assert_over_limit(world.add_obstacle(wall(1)), limits::OBSTACLE_PIECES);
}

#[test]
fn ranges() {
    type Setter = fn(&mut World, f32) -> jostle::Result<()>;
    let ranges: [([f32; 2], Setter); 4] = [
        (limits::RADIUS, |world, radius| {
            world
                .add_ball(ball_at(0.0, 0.0).with_radius(radius))
                .map(drop)
        }),
        (limits::MASS, |world, mass| {
            world.add_ball(ball_at(0.0, 0.0).with_mass(mass)).map(drop)
        }),
        (limits::FRAME_RATE, World::set_frame_rate),
        ([-limits::MAGNITUDE, limits::MAGNITUDE], |world, x| {
            world.add_ball(ball_at(x, 0.0)).map(drop)
        }),
    ];
    for ([low, high], set) in ranges {
        for (last, past) in [(low, low.next_down()), (high, high.next_up())] {
            let mut world = World::new();
            assert!(
                set(&mut world, past)
                    .unwrap_err()
                    .to_string()
                    .contains("limit")
            );
            set(&mut world, last).and(world.step()).unwrap();
        }
    }
}

#[test]
fn automatic_substeps_stop_at_their_cap_and_say_so() {
    let mut world = World::new();
    world.set_gravity([0.0, -1e5]).unwrap();
    Rope::new(RopeEnd::Pinned([0.0; 2]), RopeEnd::Free([0.0, -50.0]))
        .build(&mut world)
        .unwrap();
    run(&mut world, 30);
    assert!(world.substeps_capped() && world.substeps_used() <= limits::AUTO_SUBSTEPS);
}

#[test]
fn files() {
    let fills = |count: usize| {
        let fill = |x: usize| {
            format!(
                "[[fill]]\ncircle = {{ center = [{}, 0], radius = 1 }}\n",
                3 * x
            )
        };
        Simulation::from_toml(&format!(
            "version = 1\n{}",
            (0..count).map(fill).collect::<String>()
        ))
    };
    fills(limits::FILLS).unwrap();
    assert_over_limit(fills(limits::FILLS + 1), limits::FILLS);

    let folder = tempfile::tempdir().unwrap();
    let scene = folder.path().join("scene.toml");
    // These files are holes, and take no room.
    let grow = |name: &str, bytes: u64| {
        std::fs::File::create(folder.path().join(name))
            .and_then(|file| file.set_len(bytes))
            .unwrap()
    };
    grow("scene.toml", limits::SCENE_BYTES + 1);
    assert_over_limit(Simulation::load(&scene), limits::SCENE_BYTES);
    std::fs::write(&scene, "version = 1\n[[import]]\nfile = 'balls.csv'").unwrap();
    grow("balls.csv", limits::DATA_BYTES + 1);
    assert_over_limit(Simulation::load(&scene), limits::DATA_BYTES);
}
