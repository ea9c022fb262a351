//! The tools that build nothing, time, the camera and the read-outs.

use glam::{DVec2, Vec2};
use jostle_core::{Ball, Broadphase, LinkKind};
use jostle_player::{Button, Command, Event, Key, NAIVE_BALLS, Setting};

use crate::{ROOM, User, counts};

pub const SCENE: &str = "version = 1
world = { gravity = [0, 0] }
container = { box = { min = [0, 0], max = [100, 100] } }
ball = [{ position = [50, 50], radius = 2 }]
rope = [{ from = [10, 90], to = [40, 90], pin_from = true, links = 10 }]
";

#[test]
fn a_grabbed_ball_follows_the_pointer_and_flies_on() {
    let mut user = User::new(SCENE);
    user.strokes(&[[50.0, 50.0], [65.0, 50.0]], 30);
    let Ball {
        position, velocity, ..
    } = user.ball();
    assert!((position[0] - 65.0).abs() < 2.0, "{position:?}");
    assert!((velocity[0] - 30.0).abs() < 3.0, "{velocity:?}");
}

#[test]
fn push_and_pull_drive_balls_opposite_ways() {
    for (key, sign) in [("3", 1.0), ("4", -1.0)] {
        let mut user = User::new(SCENE);
        user.types(key);
        user.strokes(&[[45.0, 50.0]; 2], 30);
        assert!(sign * (user.ball().position[0] - 50.0) > 1.0);
    }
}

#[test]
fn a_cut_is_play_so_undo_and_reset_both_mend_it() {
    for key in ["z", "r"] {
        let mut user = User::new(SCENE);
        user.types(" ");
        user.uses('5', &[[20.0, 95.0], [20.0, 85.0]]);
        assert_eq!((user.world().link_count(), user.text()), (9, SCENE));
        user.types(key);
        assert_eq!(user.world().link_count(), 10);
    }
}

#[test]
fn time_can_be_paused_stepped_and_slowed() {
    let mut user = User::new(SCENE);
    user.types(" ");
    user.wait(10);
    user.types("..");
    assert_eq!(user.world().frame(), 2);
    user.types("s ");
    user.wait(100);
    assert!(user.world().frame().abs_diff(22) <= 1);
}

#[test]
fn a_long_gap_is_not_caught_up_on() {
    let mut user = User::new(SCENE);
    user.player.advance(3600.0);
    assert!(user.world().frame() <= 7);
}

#[test]
fn zooming_keeps_what_is_under_the_pointer_and_fit_undoes_it() {
    let mut user = User::new(SCENE);
    let fitted = *user.player.camera();
    let pointer = DVec2::new(300.0, 80.0);
    user.player.handle(Event::Move(pointer));
    user.player.handle(Event::Scroll(3.0));
    let zoomed = user.player.camera();
    assert!(zoomed.scale() > 1.5 * fitted.scale());
    assert!(zoomed.to_world(pointer).distance(fitted.to_world(pointer)) < 1e-3);
    user.types("f");
    assert_eq!(*user.player.camera(), fitted);
}

#[test]
fn naive_is_refused_on_a_large_scene() {
    let mut small = User::new(SCENE);
    small.types("br");
    assert_eq!(small.world().broadphase(), Broadphase::Naive);
    let fill = "fill = [{ box = { min = [0, 0], max = [99, 80] }, radius = 0.3 }]";
    let mut large = User::new(format!("{SCENE}{fill}"));
    large.types("b");
    assert_eq!(large.world().broadphase(), Broadphase::Grid);
    assert!(large.fault().unwrap().contains(&NAIVE_BALLS.to_string()));
}

#[test]
fn each_way_of_looking_changes_the_picture_and_draws_at_every_size() {
    let mut user = User::new(SCENE);
    user.wait(2);
    for key in ["g", "c", "cc"] {
        let before = user.picture();
        user.types(key);
        assert!(user.picture() != before, "{key}");
        for size @ [width, height] in [[0, 0], [1, 300], [300, 1], [17, 17], crate::SIZE] {
            user.player.resize(size, 1.0);
            user.player.draw(&mut vec![0; width * height]);
        }
    }
}

#[test]
fn a_grabbed_crate_hangs_from_where_it_was_taken() {
    let mut user = User::new(ROOM);
    user.uses('x', &[[20.0, 0.0], [50.0, 6.0]]);
    user.types("1");
    user.points_at([25.0, 3.0]);
    user.player.handle(Event::Press(Button::Tool));
    user.points_at([50.0, 70.0]);
    user.wait(400);
    assert!(
        user.body().distance(Vec2::new(50.0, 60.0)) < 0.5,
        "{}",
        user.body()
    );
}

#[test]
fn the_grab_neither_crushes_nor_stretches_and_so_fires_nothing() {
    let things = [
        (
            "polygon = [{ corners = [[40, 6], [60, 6], [60, 16], [40, 16]] }]\nfill = [{ box = { min = [0, 0], max = [100, 6] }, radius = 1 }]",
            [50.0, 12.0],
        ),
        (
            "blob = [{ circle = { center = [50, 11], radius = 10 } }]",
            [50.0, 3.0],
        ),
        (
            "rope = [{ from = [50, 90], to = [50, 60], pin_from = true }]",
            [50.0, 60.0],
        ),
        (
            "rope = [{ from = [50, 90], to = [50, 60], pin_from = true, pin_to = true }]",
            [50.0, 60.0],
        ),
    ];
    for (thing, place) in things {
        let mut user = User::new(format!("{ROOM}{thing}"));
        user.wait(120);
        user.strokes(&[place, [50.0, -300.0], [50.0, -300.0]], 60);
        let strain = user
            .world()
            .links()
            .filter(|link| link.kind == LinkKind::String)
            .map(|link| link.strain)
            .fold(0.0, f32::max);
        assert!(
            strain < 0.05 && user.world().overlap().unwrap().worst < 0.15,
            "{thing}: {strain}"
        );
        for _ in 0..20 {
            user.wait(1);
            let fastest = user
                .world()
                .balls()
                .map(|ball| Vec2::from(ball.velocity).length())
                .fold(0.0, f32::max);
            assert!(fastest < 15.0, "{thing}: {fastest}");
        }
    }
}

#[test]
fn the_sliders_act_at_once_even_on_a_sleeping_ball_and_are_kept() {
    let mut user = User::new(format!(
        "{ROOM}ball = [{{ position = [50, 2], radius = 2 }}]"
    ));
    user.wait(300);
    user.slides(Setting::Gravity, 0.3);
    user.slides(Setting::Gravity, 0.0);
    user.slides(Setting::Friction, 0.25);
    user.slides(Setting::Bounce, 0.8);
    user.wait(30);
    assert!(
        (user.ball().velocity[1] - 4.45).abs() < 0.3,
        "{:?}",
        user.ball()
    );
    let opened = user.reopens();
    let world = opened.world();
    assert_eq!(
        (world.gravity(), world.friction(), world.restitution()),
        ([0.0, 8.89], 0.25, 0.8)
    );
    user.types("zzz");
    assert_eq!(user.world().gravity(), [0.0, -40.0]);
}

#[test]
fn pointing_says_what_a_thing_is_and_how_it_moves() {
    let things = "ball = [{ position = [50, 50], radius = 2, velocity = [-3, 4] }]
    polygon = [{ corners = [[10, 10], [30, 10], [30, 20], [10, 20]] }]
    obstacle = [{ polyline = [[60, 20], [90, 20]], spin = -2 }]
    drain = [{ box = { min = [0, 80], max = [20, 100] } }]";
    let mut user = User::new(format!("{ROOM}{things}"));
    user.types(" ");
    for (place, said) in [
        (
            [51.0, 50.0],
            "Ball; radius 2, mass 12.6; moving up and left at 5",
        ),
        ([25.0, 15.0], "Crate; mass 200; at rest"),
        (
            [70.0, 20.5],
            "Wall; turning clockwise at 2 rad/s; bearing a force of 0",
        ),
        ([10.0, 90.0], "Drain; 0 swallowed"),
        ([80.0, 80.0], ""),
    ] {
        user.points_at(place);
        user.wait(10);
        assert_eq!(user.player.status().finding.join("; "), said);
    }
}

#[test]
fn the_keys_alone_can_draw_a_wall() {
    let mut user = User::new(ROOM);
    let right = Command::of_key(Key::Arrow(DVec2::X), true, false).unwrap();
    user.types("8");
    for command in [Command::Click, right, right, right, right, Command::Click] {
        user.asks(command);
    }
    assert_eq!(counts(user.world()), [0, 0, 1]);
    assert!(
        user.text()
            .ends_with("[[obstacle]]\npolyline = [[50, 50], [60, 50]]\n"),
        "{}",
        user.text()
    );
}
