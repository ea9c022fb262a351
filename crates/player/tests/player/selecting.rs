//! Changing, moving, turning, copying and deleting what is there.

use glam::Vec2;
use jostle_player::{Command, Setting, Tool};
use jostle_scene::internal::{drain_outlines, emitter_views};

use crate::keeping::assert_alike;
use crate::{ROOM, User, counts, paused_in};

const CRATE: [[f32; 2]; 2] = [[20.0, 0.0], [40.0, 10.0]];

/// With time running, so that the text is not loaded again.
fn with_a_selected_crate() -> User {
    let mut user = User::new(ROOM);
    user.uses('x', &CRATE);
    user.uses('e', &[[30.0, 5.0]]);
    user
}

#[test]
fn a_density_and_a_colour_show_at_once_and_are_kept() {
    let mut user = with_a_selected_crate();
    user.slides(Setting::Density, 0.7);
    user.slides(Setting::Color, 0.0);
    let opened = user.reopens();
    let inertia = opened.world().bodies().next().unwrap().inertia;
    for world in [user.world(), opened.world()] {
        let body = world.bodies().next().unwrap();
        assert!(
            (body.mass / 800.0 - 1.0).abs() < 1e-3 && (body.inertia / inertia - 1.0).abs() < 1e-3,
            "{body:?}"
        );
        assert_eq!(world.balls().next().unwrap().color, [245, 80, 80]);
    }
}

#[test]
fn a_bounce_is_only_that_things_own() {
    let balls = "ball = [{ position = [20, 22], radius = 2 }, { position = [60, 22], radius = 2 }]";
    let mut user = User::new(format!("{ROOM}{balls}"));
    user.types(".");
    user.uses('e', &[[20.0, 22.0]]);
    for position in [0.3, 0.6, 1.0] {
        user.slides(Setting::OwnBounce, position);
    }
    assert_eq!(user.text().matches("[[group]]").count(), 1);
    for mut simulation in [user.player.simulation().clone(), user.reopens()] {
        (0..70).for_each(|_| simulation.step().unwrap());
        let rises: Vec<bool> = simulation
            .world()
            .balls()
            .map(|ball| ball.velocity[1] > 5.0)
            .collect();
        assert_eq!(rises, [true, false]);
    }
}

#[test]
fn a_slope_that_is_made_smooth_lets_go() {
    let mut user = User::new(ROOM);
    user.uses('8', &[[10.0, 50.0], [90.0, 20.0]]);
    user.uses('x', &[[20.0, 48.0], [32.0, 52.0]]);
    user.wait(300);
    let rest = user.body();
    user.uses('e', &[[74.0, 26.0]]);
    user.slides(Setting::OwnFriction, 0.0);
    user.wait(90);
    assert!(
        rest.x < 35.0 && user.body().x > rest.x + 10.0,
        "{rest} {}",
        user.body()
    );
}

#[test]
fn each_drag_of_a_slider_is_one_step_of_undo() {
    for setting in [Setting::Gravity, Setting::Density] {
        let mut user = with_a_selected_crate();
        let mut texts = vec![user.text().to_string()];
        for drag in [[0.6, 0.7], [0.8, 0.9]] {
            drag.into_iter()
                .for_each(|position| user.slides(setting, position));
            user.asks(Command::LetGo);
            texts.push(user.text().into());
        }
        for text in texts.iter().rev() {
            assert_eq!(user.text(), text);
            user.types("z");
        }
    }
}

#[test]
fn the_knob_turns_a_thing_about_its_middle() {
    let mut user = paused_in(ROOM);
    user.uses('x', &[[40.0, 45.0], [60.0, 55.0]]);
    user.uses('e', &[[50.0, 50.0]]);
    user.uses('e', &[[50.0, 61.0], [30.0, 50.3]]);
    assert!(
        user.text()
            .contains("corners = [[55, 40], [55, 60], [45, 60], [45, 40]]"),
        "{}",
        user.text()
    );
}

#[test]
fn a_copy_has_all_that_is_tied_to_it_and_is_deleted_alone() {
    let mut user = User::new(ROOM);
    user.types(".");
    user.uses('x', &[[10.0, 5.0], [30.0, 11.0]]);
    user.uses('w', &[[14.0, 4.0], [18.0, 4.0]]);
    user.uses('l', &[[28.0, 30.0], [28.0, 10.0]]);
    let [balls, links, _] = counts(user.world());
    user.uses('e', &[[22.0, 8.0]]);
    user.types("u");
    assert_eq!(user.fault(), None);
    assert_eq!(
        (counts(user.world()), user.world().joint_count()),
        ([2 * balls, 2 * links, 0], 2)
    );
    let opened = user.reopens();
    assert_alike(user.world(), opened.world(), 0.05);
    user.asks(Command::Delete);
    assert_eq!(counts(user.reopens().world()), [balls + 1, links, 0]);
    assert!(user.body().x < 21.0 && user.player.status().options.is_empty());
}

#[test]
fn a_rope_takes_its_hold_with_it() {
    let mut user = with_a_selected_crate();
    let text = user.text().to_string();
    user.uses('l', &[[25.0, 40.0], [25.0, 8.0]]);
    user.uses('7', &[[25.0, 35.0]]);
    assert_eq!(user.text().replace("name = \"crate1\"\n", ""), text);
}

#[test]
fn while_paused_the_grab_moves_walls_taps_drains_cloth_and_machines() {
    let cloth = "cloth = [{ box = { min = [10, 70], max = [30, 90] }, columns = 5, rows = 5 }]";
    let mut user = User::new(format!("{ROOM}{cloth}"));
    user.types(".");
    user.uses('8', &[[10.0, 55.0], [30.0, 55.0]]);
    user.uses('t', &[[20.0, 45.0]]);
    user.uses('d', &[[10.0, 30.0], [30.0, 35.0]]);
    user.uses('x', &[[10.0, 10.0], [30.0, 15.0]]);
    user.takes(Tool::Hinge, &[[12.0, 12.0]]);
    for y in [80.0, 55.0, 45.0, 32.0, 13.0] {
        user.uses('1', &[[20.0, y], [70.0, y]]);
    }
    let opened = user.reopens();
    assert_alike(user.world(), opened.world(), 0.05);
    for simulation in [user.player.simulation(), &opened] {
        let world = simulation.world();
        let places = [
            world.obstacles().next().unwrap().position,
            emitter_views(simulation).next().unwrap().position,
            jostle_render::corners(drain_outlines(simulation)[0])[0],
            world.joints().next().unwrap().points[1],
        ];
        for (place, expected) in
            places
                .into_iter()
                .zip([[70.0, 55.0], [70.0, 45.0], [60.0, 30.0], [62.0, 12.0]])
        {
            assert!(
                Vec2::from(place).distance(expected.into()) < 0.05,
                "{place:?}"
            );
        }
        assert!(world.balls().all(|ball| ball.position[0] > 59.0));
    }
}
