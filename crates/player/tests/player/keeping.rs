//! What was built is kept: by reset, by undo, and in a file.

use glam::Vec2;
use jostle::built_in;
use jostle_core::World;
use jostle_player::{Button, Command, Event, Setting};
use jostle_scene::Simulation;

use crate::playing::SCENE;
use crate::{Desk, ROOM, User, counts};

fn builds_one_of_each(user: &mut User) {
    user.uses('8', &[[5.0, 60.0], [15.0, 45.0], [35.0, 45.0]]);
    user.uses('9', &[[20.0, 60.0], [30.0, 60.0]]);
    user.uses('7', &[[25.0, 67.0]]);
    user.uses('0', &[[85.0, 20.0]]);
    user.uses('x', &[[38.0, 5.0], [62.0, 11.0]]);
    user.uses('w', &[[42.0, 4.0], [46.0, 4.0]]);
    user.uses('o', &[[60.0, 60.0], [68.0, 60.0]]);
    user.uses('l', &[[60.0, 95.0], [60.0, 62.0]]);
    user.uses('i', &[[80.0, 90.0], [90.0, 80.0]]);
    user.uses('j', &[[90.0, 80.0], [67.0, 60.0]]);
    user.uses('6', &[[61.0, 10.0]]);
    user.uses('t', &[[10.0, 90.0]]);
    user.uses('d', &[[0.0, 0.0], [10.0, 5.0]]);
}

/// Each ball of one has a like ball of the other within this distance.
pub fn assert_alike(shown: &World, opened: &World, distance: f32) {
    assert_eq!(counts(shown), counts(opened));
    for ball in shown.balls() {
        let near = opened.balls_in_circle(ball.position, distance).unwrap();
        let has_twin = near
            .into_iter()
            .map(|id| opened.ball(id).unwrap())
            .any(|twin| {
                let is_there = Vec2::from(twin.position).distance(ball.position.into()) <= distance;
                is_there
                    && twin.pinned == ball.pinned
                    && (twin.radius / ball.radius - 1.0).abs() < 0.01
            });
        assert!(has_twin, "{ball:?}");
    }
}

#[test]
fn what_is_built_before_time_starts_opens_with_the_same_bits() {
    let mut user = User::new(ROOM);
    user.types(" ");
    builds_one_of_each(&mut user);
    let mut opened = user.reopens();
    user.types(&".".repeat(20));
    (0..20).for_each(|_| opened.step().unwrap());
    assert_eq!(user.world().state_hash(), opened.world().state_hash());
    assert!(user.text().lines().count() < 130, "{}", user.text());
}

#[test]
fn what_is_built_in_a_later_pause_opens_as_it_was() {
    let mut user = User::new(ROOM);
    user.types("...");
    builds_one_of_each(&mut user);
    assert_eq!(user.world().frame(), 3);
    let opened = user.reopens();
    assert_alike(user.world(), opened.world(), 0.05);
}

#[test]
fn a_stream_opens_as_it_lay_when_it_ended() {
    let mut user = User::new(ROOM);
    user.types("9");
    user.strokes(&[[50.0, 20.0]; 2], 90);
    assert!(user.world().ball_count() > 400);
    let opened = user.reopens();
    assert_alike(user.world(), opened.world(), 0.05);
    user.types(" ");
    user.uses('7', &[[50.0, 3.0]]);
    let opened = user.reopens();
    assert_alike(user.world(), opened.world(), 0.05);
}

#[test]
fn a_thing_that_is_tied_after_it_has_moved_starts_from_there() {
    let mut user = User::new(format!(
        "{ROOM}obstacle = [{{ polyline = [[30, 30], [49, 30]] }}]"
    ));
    user.uses('x', &[[45.0, 60.0], [65.0, 66.0]]);
    user.wait(300);
    user.types(" ");
    user.uses('l', &[[70.0, 60.0], user.body().into()]);
    let opened = user.reopens();
    assert!(user.body().y < 15.0);
    assert_alike(user.world(), opened.world(), 0.3);
}

#[test]
fn reset_goes_back_to_what_was_built_and_undo_to_before_each_change() {
    let mut user = User::new(SCENE);
    user.wait(10);
    user.uses('8', &[[40.0, 40.0], [60.0, 40.0]]);
    let after_wall = (user.world().state_hash(), user.text().to_string());
    user.uses('x', &[[70.0, 70.0]]);
    user.types("r");
    assert_eq!(
        (user.world().frame(), counts(user.world())),
        (0, [17, 14, 1])
    );
    user.types("z");
    assert_eq!(
        (user.world().state_hash(), user.text().to_string()),
        after_wall
    );
    user.types("zz");
    assert_eq!((user.text(), counts(user.world())), (SCENE, [12, 10, 0]));
    user.types("yyy");
    assert_eq!(counts(user.world()), [17, 14, 1]);
    user.types("z");
    user.uses('d', &[[70.0, 70.0]]);
    assert_eq!(user.player.status().idle, [Command::Redo]);
}

#[test]
fn a_stroke_that_is_cancelled_or_changes_nothing_leaves_no_trace() {
    let mut user = User::new(SCENE);
    user.types(" 9");
    user.points_at([80.0, 20.0]);
    user.player.handle(Event::Press(Button::Tool));
    assert!(user.world().ball_count() > 50);
    user.player.handle(Event::Cancel);
    for key in ['1', '5', '6', '7', '8', 'l'] {
        user.uses(key, &[[80.0, 20.0]]);
    }
    user.uses('1', &[[50.0, 50.0]]);
    assert_eq!((user.text(), counts(user.world())), (SCENE, [12, 10, 0]));
    assert!(user.player.status().idle.contains(&Command::Undo) && !user.player.is_unsaved());
}

#[test]
fn the_comments_and_the_overrides_of_a_scene_are_kept() {
    let scene = "version = 1 # first
# The room
container = { box = { min = [0, 0], max = [100, 100] } }
world.gravity = [0, -1] # weak

[[ball]]
name = 'bob'
position = [50, 50]
";
    let mut user = User::at(Desk {
        file: scene.into(),
        overrides: vec!["ball.bob.radius=3".into(), "description=a \"b\"".into()],
        ..Desk::default()
    });
    user.slides(Setting::Gravity, 0.625);
    user.uses('8', &[[10.0, 10.0], [30.0, 10.0]]);
    for kept in ["# first", "# The room", "gravity = [0, -20] # weak"] {
        assert!(user.text().contains(kept), "{}", user.text());
    }
    assert_eq!(user.reopens().world().balls().next().unwrap().radius, 3.0);
}

#[test]
fn ids_in_a_scene_go_on_meaning_the_same_things() {
    let things = "ball = [{ position = [10, 10] }, { position = [30, 80], pinned = true }]
    rope = [{ from = 1, to = [60, 80], pin_to = true, links = 3 }]
    obstacle = [{ polyline = [[0, 15], [20, 15]], name = \"first\" }, { polyline = [[70, 15], [90, 15]] }]
    event = [{ time = 0, unpin = 4, remove = 1 }, { time = 0, remove = 0 }]";
    let mut user = User::new(format!("{ROOM}{things}"));
    user.types(" ");
    user.uses('7', &[[10.0, 12.0]]);
    user.uses('8', &[[40.0, 40.0], [60.0, 40.0]]);
    user.types("r.");
    assert_eq!(counts(user.world()), [4, 3, 1]);
    assert_eq!(
        user.world().obstacles().next().unwrap().position,
        [50.0, 40.0]
    );
    let pins: Vec<[f32; 2]> = user
        .world()
        .balls()
        .filter(|ball| ball.pinned)
        .map(|ball| ball.position)
        .collect();
    assert_eq!(pins, [[30.0, 80.0]]);
}

#[test]
fn pegs_can_be_erased_one_by_one() {
    let pegs = "obstacle = [{ circle = { center = [10, 50], radius = 1 }, repeat = { columns = 5, step = [20, 0] } }]";
    let mut user = User::new(format!("{ROOM}{pegs}"));
    user.uses('7', &[[30.0, 50.0]]);
    user.uses('7', &[[70.0, 50.0]]);
    let left: Vec<f32> = user
        .reopens()
        .world()
        .obstacles()
        .map(|peg| peg.position[0])
        .collect();
    assert_eq!(left, [10.0, 50.0, 90.0]);
}

#[test]
fn a_fill_that_is_crowded_out_gives_way() {
    let fills = "fill = [
        { box = { min = [0, 0], max = [20.5, 20.5] }, radius = 1, lattice = \"square\", count = 100 },
        { box = { min = [60, 60], max = [70, 70] }, radius = 1 },
    ]";
    let mut user = User::new(format!("{ROOM}{fills}"));
    user.wait(100);
    user.uses('8', &[[0.0, 11.0], [30.0, 11.0]]);
    user.uses('x', &[[55.0, 55.0], [75.0, 75.0]]);
    assert_eq!(user.reopens().world().ball_count(), 90 + 5);
}

#[test]
fn a_changed_file_is_reloaded_and_neither_that_nor_the_menu_loses_what_was_built() {
    let mut user = User::new(SCENE);
    let save_as = |user: &mut User, text: String| {
        user.player.host().file = text.into();
        user.player.host().is_changed = true;
        user.wait(40);
    };
    user.uses('8', &[[40.0, 40.0], [60.0, 40.0]]);
    let built = user.text().to_string();
    user.types("n");
    assert_eq!(user.player.name(), "cradle");
    assert!(user.player.host().rescued.values().eq([&built]));
    user.types("z");
    save_as(&mut user, SCENE.replace("radius", "radis"));
    assert!(user.fault().unwrap().contains("radis") && user.world().frame() > 40);
    save_as(&mut user, SCENE.replace("radius = 2", "radius = 3.5"));
    assert_eq!((user.fault(), user.ball().radius), (None, 3.5));
    user.types("z");
    assert_eq!(user.text(), built);
}

#[test]
fn a_snapshot_can_be_built_on_and_saves_as_a_snapshot() {
    let mut user = User::new(Simulation::from_toml(SCENE).unwrap().to_snapshot());
    user.wait(5);
    user.types(" i");
    user.strokes(&[[50.0, 80.0], [50.0, 50.0]], 1);
    user.types("...rk");
    let saved = Simulation::from_snapshot(&user.player.host().saved[0]).unwrap();
    assert_eq!(
        (saved.world().frame(), counts(saved.world()), user.fault()),
        (5, [13, 11, 0], None)
    );
    user.types("v");
    assert!(user.fault().unwrap().contains("Snapshot (K)"));
}

#[test]
fn every_built_in_scene_can_be_built_on() {
    let is_quick = |name: &str| !["million", "sheet", "pile", "dam-break"].contains(&name);
    for (name, text) in built_in::ALL.iter().filter(|(name, _)| is_quick(name)) {
        let mut user = User::new(text);
        let camera = *user.player.camera();
        let at = |x: f64, y: f64| camera.to_world((x, y).into()).to_array();
        user.types(".");
        user.slides(Setting::Friction, 0.5);
        user.uses('l', &[at(200.0, 180.0), at(250.0, 250.0)]);
        user.uses('w', &[at(300.0, 300.0)]);
        user.uses('9', &[at(150.0, 200.0)]);
        user.uses('7', &[at(0.0, 340.0), at(500.0, 260.0)]);
        assert!(user.reopens().step().is_ok(), "{name}");
    }
}

#[test]
fn an_erased_crate_takes_its_joints_and_its_fixed_balls_along() {
    let machine = "polygon = [{ name = 'arm', corners = [[40, 45], [60, 45], [60, 55], [40, 55]] }]
        ball = [{ position = [80, 50], fixed_to = 'arm' }, { position = [20, 50] }]
        joint = [{ kind = 'hinge', ends = ['arm'], at = [40, 50] }, { kind = 'hinge', ends = [1], at = [20, 60] }]";
    let mut user = User::new(format!("{ROOM}{machine}"));
    user.uses('7', &[[50.0, 50.0]]);
    let reopened = user.reopens();
    assert_eq!(
        (
            reopened.world().ball_count(),
            reopened.world().joint_count()
        ),
        (1, 1)
    );
}

#[test]
fn the_rest_of_a_wall_keeps_its_exact_points_and_its_keys() {
    let wall = "obstacle = [{ polyline = [[10.125, 50], [90, 50], [95.0625, 60]], friction = 2 }]";
    let mut user = User::new(format!("{ROOM}{wall}"));
    user.uses('7', &[[50.0, 50.0]]);
    for piece in [
        "[[10.125, 50], [45, 50]]",
        "[[55, 50], [90, 50], [95.0625, 60]]",
    ] {
        let table = format!("[[obstacle]]\npolyline = {piece}\nfriction = 2\n");
        assert!(user.text().contains(&table), "{}", user.text());
    }
}

#[test]
fn a_scene_that_cannot_be_built_on_says_why_and_is_left_alone() {
    let pegs = "obstacle = [{ circle = { center = [10, 50], radius = 1 }, repeat = { columns = 5, step = [20, 0] } }]
    event = [{ time = 1, remove = 2 }]
    ball = [{ position = [50, 80] }]";
    let scene = format!("{ROOM}{pegs}");
    for key in ["9", "x", "7", "1"] {
        let mut user = User::new(&scene);
        user.types(&format!(" {key}"));
        user.strokes(&[[50.0, 80.0], [30.0, 50.0]], 3);
        assert!(
            user.fault().unwrap().contains("an [[obstacle]] of its own"),
            "{key}"
        );
        assert_eq!(
            (user.text(), counts(user.world())),
            (&*scene, [1, 0, 5]),
            "{key}"
        );
    }
}

#[test]
fn the_host_has_each_unsaved_change_until_it_is_saved() {
    let mut user = User::new(ROOM);
    for key in ['x', 'o'] {
        user.uses(key, &[[50.0, 50.0]]);
        let text = user.text().to_string();
        assert!(user.player.host().rescued.values().eq([&text]));
    }
    user.types("v");
    assert!(user.player.host().rescued.is_empty());
    user.types("z");
    assert_eq!(user.player.host().rescued.len(), 1);
}

#[test]
fn a_past_of_texts_can_be_undone_to() {
    let mut user = User::new(ROOM);
    let work = user.player.remember("earlier", SCENE, None).unwrap();
    user.types("z");
    assert_eq!(
        (user.player.work(), user.text(), counts(user.world())),
        (work, SCENE, [12, 10, 0])
    );
}

#[test]
fn the_gravity_slider_means_the_same_in_the_saved_scene() {
    for position in [0.0, 0.25, 0.4, 1.0] {
        let mut user = User::new(ROOM);
        user.slides(Setting::Gravity, position);
        let slider = User::new(user.text()).player.status().sliders.remove(2);
        assert!((slider.position - position).abs() < 0.005, "{slider:?}");
    }
}
