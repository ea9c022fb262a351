use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use jostle::{Ball, LinkKind, Simulation};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::*;

pub fn fixture(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests", "fixtures", name]
        .iter()
        .collect()
}

fn import(csv: &[u8]) -> jostle::Result<Vec<Ball>> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("balls.csv"), csv).unwrap();
    fs::write(
        folder.path().join("scene.toml"),
        "version = 1\nworld.spins = true\n[[import]]\nfile = 'balls.csv'",
    )
    .unwrap();
    Simulation::load(folder.path().join("scene.toml"))
        .map(|simulation| simulation.world().balls().collect())
}

/// What the scene and the snapshot of version 1 have in common.
fn assert_has_the_fixtures_setting(simulation: &Simulation) {
    let world = simulation.world();
    let settings = (
        world.gravity(),
        world.frame_rate(),
        world.drag(),
        world.friction(),
        world.restitution(),
    );
    assert_eq!(settings, ([0.0, -20.0], 50.0, 0.1, 0.3, 0.2));
    assert_eq!(
        world.container(),
        Some(Container::Box {
            min: [0.0; 2],
            max: [100.0, 60.0]
        })
    );
    let bob = world.ball(simulation.ball_named("bob").unwrap()).unwrap();
    assert_eq!(
        (bob.radius, bob.mass, bob.color),
        (1.5, 9.0, [0xff, 0x88, 0])
    );
    assert_eq!(bob.group, simulation.group_named("rubber").unwrap());
    let spring = world.links().next().unwrap();
    assert_eq!(
        (spring.kind, spring.length, spring.solid, spring.ends[1]),
        (LinkKind::Spring, 5.0, true, bob.id)
    );
}

#[test]
fn the_released_fixtures_are_untouched() {
    for (name, checksum) in [
        ("v1.toml", 0x54ffb696),
        ("v2.toml", 0xc9118ee2),
        ("v2.jostle", 0xe8347e46),
        ("v3.toml", 0x0d65a773),
        ("v3.jostle", 0x6b822a61),
        ("sandbox.toml", 0xda396e69),
        ("v1.csv", 0x4ba1d326),
        ("v1.jostle", 0xa20e7643),
        ("v1-state.csv", 0xaf5d455c),
    ] {
        assert_eq!(
            crc32fast::hash(&fs::read(fixture(name)).unwrap()),
            checksum,
            "{name}"
        );
    }
}

#[test]
fn the_scene_of_version_1_opens_whole() {
    let simulation = Simulation::load(fixture("v1.toml")).unwrap();
    assert_has_the_fixtures_setting(&simulation);
    let world = simulation.world();
    assert_eq!(world.ball_count(), 3 + 2 + 12 + 30 + 21 + 16 + 120 + 40);
    assert_eq!(
        (world.link_count(), world.obstacles().count()),
        (2 + 12 + 49 + 34 + 16, 8)
    );
    let imported = world.balls().nth(4).unwrap();
    assert_eq!(
        (imported.position, imported.velocity, imported.radius),
        ([7.0, 50.0], [0.0, 2.0], 0.7)
    );
}

/// The sections of a snapshot, each with its length and checksum.
fn sections(snapshot: &[u8]) -> Vec<&[u8]> {
    let mut rest = &snapshot[12..];
    let mut sections = Vec::new();
    while !rest.is_empty() {
        let length = u64::from_le_bytes(rest[4..12].try_into().unwrap());
        sections.push(rest.split_off(..16 + length as usize).unwrap());
    }
    sections
}

/// The snapshot without the sections that only its own solver reads.
fn physical_part(whole: &[u8]) -> Vec<u8> {
    let physical = sections(whole)
        .into_iter()
        .filter(|section| section[0].is_ascii_uppercase());
    whole[..12]
        .iter()
        .chain(physical.flatten())
        .copied()
        .collect()
}

#[test]
fn the_snapshot_of_version_1_opens_whole_with_or_without_its_solver_sections() {
    let whole = fs::read(fixture("v1.jostle")).unwrap();
    let physical = physical_part(&whole);
    for bytes in [&whole, &physical] {
        let mut simulation = Simulation::from_snapshot(bytes).unwrap();
        assert_has_the_fixtures_setting(&simulation);
        let world = simulation.world();
        let state = |ball: Ball| {
            (
                ball.position,
                ball.velocity,
                ball.radius,
                ball.mass,
                ball.color,
            )
        };
        let written = import(&fs::read(fixture("v1-state.csv")).unwrap()).unwrap();
        assert!(world.balls().map(state).eq(written.into_iter().map(state)));
        assert_eq!(
            (
                world.frame(),
                world.time(),
                world.link_count(),
                world.obstacles().count()
            ),
            (90, 1.8, 112, 7)
        );
        assert_eq!(
            world
                .obstacle(simulation.obstacle_named("paddle").unwrap())
                .unwrap()
                .spin,
            -2.0
        );
        let tap = simulation.emitter_named("tap").unwrap();
        let sink = simulation.drain_named("sink").unwrap();
        assert_eq!(
            (
                simulation.emitted(tap).unwrap(),
                simulation.drained(sink).unwrap()
            ),
            (34, 9)
        );

        (0..30).for_each(|_| simulation.step().unwrap());
        assert_eq!(simulation.world().gravity(), [5.0, -20.0]);
        assert!(
            (38..=42).contains(&simulation.emitted(tap).unwrap()),
            "it pours on, until the event stops it"
        );
    }
}

#[test]
fn the_snapshot_of_version_2_opens_whole_with_or_without_its_solver_sections() {
    let whole = fs::read(fixture("v2.jostle")).unwrap();
    for bytes in [physical_part(&whole), whole] {
        let mut simulation = Simulation::from_snapshot(&bytes).unwrap();
        let world = simulation.world();
        assert_eq!(
            (
                world.spins(),
                world.rolling_friction(),
                world.sleep(),
                world.growth_time()
            ),
            (true, 0.05, false, 0.5)
        );
        let roller = world
            .ball(simulation.ball_named("roller").unwrap())
            .unwrap();
        assert_eq!(roller.tag, 123_456_789_012);
        assert_near(roller.spin, -3.0, 0.01);
        assert!(
            world
                .obstacle(simulation.obstacle_named("gate").unwrap())
                .unwrap()
                .sensor
        );
        assert_eq!(
            world.rings().next().unwrap(),
            simulation.polygon_named("crate").unwrap()[..4]
        );
        let honey = simulation.group_named("honey").unwrap();
        let drop = ball_at(0.0, 0.0).with_group(honey).with_radius(5.0);
        assert_eq!(
            simulation.world_mut().add_ball(drop).unwrap_err().key(),
            Some("radius")
        );

        simulation.world_mut().set_spin(roller.id, 0.0).unwrap();
        (0..30).for_each(|_| simulation.step().unwrap());
        assert_near(simulation.world().ball(roller.id).unwrap().spin, -3.0, 0.01);
    }
}

#[test]
fn the_snapshot_of_version_3_opens_whole_with_or_without_its_solver_sections() {
    let whole = fs::read(fixture("v3.jostle")).unwrap();
    for bytes in [physical_part(&whole), whole] {
        let mut simulation = Simulation::from_snapshot(&bytes).unwrap();
        let [hero, arm] = ["hero", "arm"].map(|name| simulation.body_named(name).unwrap());
        let axle = simulation.joint_named("axle").unwrap();
        let [eye, balloon] = ["eye", "balloon"].map(|name| simulation.ball_named(name).unwrap());
        let ground = simulation.obstacle_named("ground").unwrap();
        let world = simulation.world_mut();
        assert_eq!((world.body_count(), world.joint_count()), (6, 4));
        assert_eq!(world.body_of(eye).unwrap(), Some(arm));
        assert!(!body(world, hero).turns);
        assert_near(world.joint(axle).unwrap().angle, 8.0, 0.05);
        assert_eq!(world.obstacle_outlines(ground).unwrap().len(), 2);

        let events = events_of(world, 30);
        assert_near(body(world, arm).spin, 4.0, 0.01);
        assert_near(body(world, hero).velocity[0], 1.5, 0.01);
        assert_near(body(world, hero).position[1], 21.0, 0.01);
        assert_near(velocity(world, balloon)[1], 0.5 * 9.81 / 4.0, 0.01);
        let is_heros = |event: &jostle::Event| matches!(event, jostle::Event::TouchBegin { body, .. } if *body == Some(hero));
        assert!(
            !events.iter().any(is_heros),
            "it knows that the hero touches the belt already"
        );
    }
}

#[test]
fn a_snapshot_that_is_newer_or_cut_short_is_refused_by_name() {
    let mut bytes = fs::read(fixture("v1.jostle")).unwrap();
    assert!(
        Simulation::from_snapshot(&bytes[..bytes.len() - 16])
            .unwrap_err()
            .to_string()
            .contains("cut short")
    );
    bytes[8] = 200;
    assert!(
        Simulation::from_snapshot(&bytes)
            .unwrap_err()
            .to_string()
            .contains("newer Jostle")
    );
}

#[test]
fn csv_as_people_save_it_reads_like_a_clean_file() {
    let clean = "x,y,radius\n1.5,2,0.25\n-3,4.75,1\n";
    let utf_16: Vec<u8> = [0xfeff]
        .into_iter()
        .chain(clean.encode_utf16())
        .flat_map(u16::to_le_bytes)
        .collect();
    let variants = [
        "\u{feff}x,y,radius\r\n1.5,2,0.25\r\n-3,4.75,1",
        "x,y,radius\r1.5,2,0.25\r-3,4.75,1\r",
        "X\tY\tRadius\n1.5\t2\t0.25\n-3\t4.75\t1\n",
        "x;y;radius\n1,5;2;0,25\n-3;4,75;1\n",
        "\"radius\",\"y\",\"x\"\n\"0.25\",\"2\",\"1.5\"\n1, 4.75, -3\n",
        "My balls,,\n\nx,y,radius\n1.5,2,0.25\n,,\n\n-3,4.75,1\n",
        "# x y radius\n1.5e+00 2.0e+00 2.5e-01\n-3.0e+00 4.75e+00 1.0e+00\n",
        "x,y,radius\n#Two balls, one left out\n1.5,2,0.25\n#9,9,9\n-3,4.75,1\n",
        ",x,y,radius\n0,1.5,2,0.25\n1,-3,4.75,1\n",
        "x,y,radius\n# sieved,\"coarse\n1.5,2,0.25\n-3,4.75,1\n",
        "x,y,radius,note\n1.5,2,0.25,\"two\nlines\"\n-3,4.75,1,\n",
        "X (mm),Y (mm),R [mm]\n1.5,2,0.25\n-3,4.75,1\n",
        "x,y,r\n(µm),(µm),(µm)\n1.5,2,0.25\n-3,4.75,1\n",
    ];
    for variant in variants.map(str::as_bytes).into_iter().chain([&utf_16[..]]) {
        assert_eq!(
            import(variant),
            import(clean.as_bytes()),
            "{}",
            variant.escape_ascii()
        );
    }
    assert_eq!(import(clean.as_bytes()).unwrap()[1].position, [-3.0, 4.75]);
}

#[test]
fn csv_that_could_be_misread_is_refused_with_its_line() {
    for csv in [
        "x,y\n1,2\n1,5,2,5\n",
        "x;y\n1,5;2\n1.234,5;2\n",
        "x,y\n1,2\n3,nan\n",
        "x,y\n1,2\n3\n",
        "x,y\n1,2\n#DIV/0!,4\n",
        "x,y\n1,2\n#N/A,#N/A\n",
        "x,y,note\n1,2,\n3,4,\"big\n5,6,small\n",
        "A title\nx,y,radius\nmm,mm,px\n1,2,3\n",
    ] {
        let message = import(csv.as_bytes()).unwrap_err().to_string();
        assert!(message.contains("balls.csv:3"), "{message}");
    }
}

#[test]
fn a_program_can_read_a_scenes_warnings() {
    let text = "version = 1\ncontainer.circle = { center = [0, 0], radius = 5 }\nemitter = [{ position = [9, 9], rate = 1 }]";
    assert!(Simulation::from_toml(text).unwrap().warnings()[0].contains("outside the container"));
}

#[test]
fn a_mistake_in_a_scene_shows_its_line_and_the_nearest_name() {
    for (text, hint) in [
        ("[world]\ngravty = [0, 1]", "gravity"),
        ("[world]\nairfield = 1", "`airfield`"),
        ("[[ball]]\nposition = [1, 2, 3]", "two numbers"),
        ("[world]\nfriction = nan", "finite"),
        (
            "[[event]]\nremove = 'gat'\ntime = 1\n[[obstacle]]\nname = 'gate'\npolyline = [[0, 0], [1, 0]]",
            "gate",
        ),
    ] {
        let message = Simulation::from_toml(&format!("version = 1\n{text}"))
            .unwrap_err()
            .to_string();
        assert!(
            message.contains("scene:3") && message.contains(hint) && message.contains('^'),
            "{message}"
        );
    }
}

/// Written by this solver, so that its own sections are read too.
static FRESH_SNAPSHOTS: LazyLock<[Vec<u8>; 2]> = LazyLock::new(|| {
    ["v1.toml", "v2.toml"].map(|name| {
        let mut simulation = Simulation::load(fixture(name)).unwrap();
        (0..90).for_each(|_| simulation.step().unwrap());
        simulation.to_snapshot()
    })
});

/// Replaces a few short runs of bytes with others that parsers care about.
fn mutated(original: Vec<u8>) -> impl Strategy<Value = Vec<u8>> {
    let pieces = [
        "", "0", "-", "1e30", "1e-30", "nan", "\n", "\"", "[", "]", "=", ",", ";", "#", "é", "\0",
    ];
    prop::collection::vec(
        (
            any::<Index>(),
            0usize..4,
            prop::sample::select(pieces.to_vec()),
        ),
        1..3,
    )
    .prop_map(move |edits| {
        let mut bytes = original.clone();
        for (place, length, piece) in edits {
            let start = place.index(bytes.len() - length);
            bytes.splice(start..start + length, piece.bytes());
        }
        bytes
    })
}

proptest! {
    #![proptest_config(cases(600))]

    #[test]
    fn a_mutated_scene_runs_or_names_its_fault(
        text in mutated(fs::read(fixture("v1.toml")).unwrap()),
    ) {
        let text = String::from_utf8_lossy(&text)
            .replace("\"v1.csv\"", &format!("{:?}", fixture("v1.csv")));
        match Simulation::from_toml(&text) {
            Ok(mut simulation) => {
                assert!(simulation.step().is_err() || top_speed(simulation.world()).is_finite())
            }
            Err(error) => assert!(error.to_string().contains("scene"), "{error}"),
        }
    }

    #[test]
    fn a_mutated_machine_runs_or_names_its_fault(text in mutated(fs::read(fixture("v3.toml")).unwrap())) {
        match Simulation::from_toml(&String::from_utf8_lossy(&text)) {
            Ok(mut simulation) => {
                assert!(simulation.step().is_err() || top_speed(simulation.world()).is_finite())
            }
            Err(error) => assert!(error.to_string().contains("scene"), "{error}"),
        }
    }

    #[test]
    fn a_mutated_csv_loads_or_names_its_file(csv in mutated(fs::read(fixture("v1.csv")).unwrap())) {
        match import(&csv) {
            Ok(balls) => assert!(
                balls
                    .iter()
                    .all(|ball| distance(ball.position, ball.velocity).is_finite())
            ),
            Err(error) => assert!(error.to_string().contains("balls.csv"), "{error}"),
        }
    }

    #[test]
    fn no_damage_to_a_snapshot_goes_unnoticed(
        bytes in mutated(fs::read(fixture("v1.jostle")).unwrap()),
    ) {
        assert_eq!(
            Simulation::from_snapshot(&bytes).is_ok(),
            bytes == fs::read(fixture("v1.jostle")).unwrap()
        );
    }

    #[test]
    fn a_snapshot_with_wrong_values_and_right_checksums_runs_or_is_refused(
        newer: bool,
        which: Index,
        place: Index,
        byte: u8,
    ) {
        let whole = &FRESH_SNAPSHOTS[usize::from(newer)];
        let mut sections: Vec<Vec<u8>> = sections(whole).into_iter().map(Vec::from).collect();
        let mut filled: Vec<&mut Vec<u8>> = sections
            .iter_mut()
            .filter(|section| section.len() > 16)
            .collect();
        let section = which.get_mut(&mut filled);
        let end = section.len() - 4;
        let target = place.get_mut(&mut section[12..end]);
        *target = if target.is_ascii_digit() {
            b'0' + byte % 10
        } else {
            byte
        };
        let checksum = crc32fast::hash(&section[..end]);
        section[end..].copy_from_slice(&checksum.to_le_bytes());
        match Simulation::from_snapshot(&[&whole[..12], &sections.concat()].concat()) {
            Ok(mut simulation) => {
                assert!(simulation.step().is_err() || top_speed(simulation.world()).is_finite())
            }
            Err(error) => assert!(error.to_string().contains("the snapshot"), "{error}"),
        }
    }
}

#[test]
fn a_hinge_with_an_offset_reads_it_and_stops_at_its_limits_from_there() {
    let mut simulation = Simulation::from_toml(
        "version = 1
        polygon = [{ name = 'arm', corners = [[0, -0.5], [6, -0.5], [6, 0.5], [0, 0.5]] }]
        joint = [{ kind = 'hinge', ends = ['arm'], at = [0, 0], offset = 0.3, limits = [-0.1, 1] }]",
    )
    .unwrap();
    let hinge = |simulation: &Simulation| simulation.world().joints().next().unwrap().angle;
    assert_near(hinge(&simulation), 0.3, 1e-6);
    run(simulation.world_mut(), 120);
    assert_near(hinge(&simulation), -0.1, 0.01);
    assert_near(
        simulation.world().bodies().next().unwrap().angle,
        -0.4,
        0.01,
    );
}

#[test]
fn a_ball_falls_to_the_bottom_of_a_hole_in_the_ground() {
    let scene = |shape: &str| {
        Simulation::from_toml(&format!(
            "version = 1
            world = {{ drag = 2 }}
            ball = [{{ position = [10, 12] }}]
            [[obstacle]]
            {shape} = [[0, 0], [20, 0], [20, 10], [0, 10]]
            holes = [{{ path = [[10, 10], [10, 5]], radius = 2 }}]"
        ))
    };
    let mut simulation = scene("polygon").unwrap();
    run(simulation.world_mut(), 400);
    let ball = simulation.world().balls().next().unwrap();
    assert_near(ball.position[1], 3.5, 0.1);
    let refusal = scene("polyline").unwrap_err().to_string();
    assert!(refusal.contains("`holes`"), "{refusal}");
}

#[test]
fn a_picture_is_refused_without_its_bytes_being_printed() {
    let picture = [env!("CARGO_MANIFEST_DIR"), "docs/pictures/bowl.png"].join("/");
    let refusal = Simulation::load(picture).unwrap_err().to_string();
    assert!(
        refusal.contains("neither a scene nor a snapshot"),
        "{refusal}"
    );
    assert!(!refusal.contains("PNG"), "{refusal}");
}

#[test]
fn angles_and_spins_are_turned_into_radians() {
    for table in [
        "x,y,angle (deg),spin (rpm)\n1,1,90,60",
        "x,y,angle [°],spin [deg/s]\n1,1,90,360",
        "x,y,angle,spin\nmm,mm,rev,Hz\n1,1,0.25,1",
        "x,y,angle (Degrees),spin (rev/min)\n1,1,90,60",
        "x,y,angle (rad),spin (rad/s)\n1,1,1.570796,6.283185",
    ] {
        let ball = import(table.as_bytes()).unwrap()[0];
        assert_near(ball.angle, std::f32::consts::FRAC_PI_2, 1e-5);
        assert_near(ball.spin, std::f32::consts::TAU, 1e-5);
    }
    let refusal = import(b"x,y,angle (gon)\n1,1,100").unwrap_err().to_string();
    assert!(refusal.contains("`angle` is in \"gon\""), "{refusal}");
}

#[test]
fn one_frame_of_a_dump_opens() {
    let clean = import(b"x,y,radius,spin\n1,2,0.5,3\n4,5,0.25,0").unwrap();
    let head = "ITEM: TIMESTEP\n500\nITEM: NUMBER OF ATOMS\n2\nITEM: BOX BOUNDS ff ff pp\n0 9\n0 9\n-1 1\nITEM: ATOMS";
    for atoms in [
        "id type x y z radius omegaz \n1 1 1 2 0 0.5 3 \n2 1 4 5 0 0.25 0 \n",
        "xu yu diameter omegaz\n1 2 1 3\n4 5 0.5 0\n",
    ] {
        let frame = format!("{head} {atoms}");
        assert_eq!(import(frame.as_bytes()).unwrap(), clean);
        let refusal = import(frame.repeat(2).as_bytes()).unwrap_err().to_string();
        assert!(refusal.contains("a second frame"), "{refusal}");
    }
}
