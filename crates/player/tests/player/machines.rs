//! Joints, wheels, belts, ledges and ground.

use glam::{DVec2, Vec2};
use jostle_player::{Command, Event, Setting, Tool};

use crate::{ROOM, User, paused_in};

const ARM: [[f32; 2]; 2] = [[40.0, 58.0], [70.0, 62.0]];

fn cart(user: &mut User, tool: Tool) {
    user.uses('x', &[[38.0, 5.0], [62.0, 11.0]]);
    for axle in [42.0, 58.0] {
        user.takes(tool, &[[axle, 4.0], [axle + 4.0, 4.0]]);
    }
}

#[test]
fn a_hinge_or_a_pin_holds_a_crate_just_where_it_was_put() {
    for tool in [Tool::Hinge, Tool::Pin] {
        let mut user = paused_in(&ROOM.replace("friction = 0.5", "drag = 3"));
        user.uses('x', &ARM);
        user.takes(tool, &[[47.0, 60.0]]);
        user.plays(600);
        assert!(
            user.body().distance(Vec2::new(47.0, 52.0)) < 0.3,
            "{tool:?}: {}",
            user.body()
        );
        user.uses('6', &[[47.0, 60.0]]);
        assert_eq!(
            (
                user.world().joint_count(),
                user.reopens().world().joint_count()
            ),
            (0, 0)
        );
    }
}

#[test]
fn a_motor_lifts_its_arm_the_way_that_it_was_dragged() {
    for (end, spin) in [(42.0, -2.0), (30.0, 2.0)] {
        let mut user = paused_in(ROOM);
        user.uses('x', &ARM);
        user.takes(Tool::Motor, &[[42.0, 60.0], [end, 60.0]]);
        user.plays(180);
        let angle = user.world().joints().next().unwrap().angle;
        assert!((angle / (3.0 * spin) - 1.0).abs() < 0.1, "{angle}");
    }
}

#[test]
fn a_slider_runs_to_the_end_of_its_rail() {
    let mut user = paused_in(ROOM);
    user.uses('x', &ARM);
    user.takes(Tool::Slider, &[[55.0, 60.0], [70.0, 40.0]]);
    user.plays(200);
    assert!(
        user.body().distance(Vec2::new(70.0, 40.0)) < 0.2,
        "{}",
        user.body()
    );
}

#[test]
fn a_weld_makes_two_crates_one() {
    let mut user = paused_in(ROOM);
    user.uses('x', &[[30.0, 0.0], [60.0, 20.0]]);
    user.uses('x', &[[55.0, 15.0], [75.0, 19.0]]);
    user.takes(Tool::Weld, &[[57.0, 17.0]]);
    user.plays(120);
    let shelf = user.world().bodies().last().unwrap();
    assert!(
        Vec2::from(shelf.position).distance(Vec2::new(65.0, 17.0)) < 0.2,
        "{shelf:?}"
    );
}

#[test]
fn a_belt_carries_and_a_ledge_stops_only_what_falls() {
    let mut user = paused_in(&format!(
        "{ROOM}ball = [{{ position = [10, 60], radius = 1, velocity = [0, 40] }}]"
    ));
    user.takes(Tool::Ledge, &[[2.0, 70.0], [20.0, 70.0]]);
    user.takes(Tool::Belt, &[[95.0, 30.0], [25.0, 30.0]]);
    user.uses('x', &[[80.0, 30.0], [90.0, 36.0]]);
    user.plays(120);
    assert!(
        (user.ball().position[1] - 71.0).abs() < 0.05,
        "{:?}",
        user.ball()
    );
    assert!(
        user.body().x < 55.0 && user.body().y > 30.0,
        "{}",
        user.body()
    );
}

#[test]
fn the_eraser_digs_into_ground_until_none_is_left() {
    let mut user = User::new(ROOM);
    user.takes(Tool::Ground, &[[20.0, 0.0], [80.0, 30.0]]);
    user.uses('7', &[[50.0, 32.0], [50.0, 15.0]]);
    for world in [user.world().clone(), user.reopens().world().clone()] {
        let floor_at = |x: f32| world.cast_ray([x, 90.0], [x, 1.0]).unwrap().unwrap().point[1];
        assert!((floor_at(50.0) - 10.0).abs() < 0.1 && floor_at(30.0) == 30.0);
    }
    user.slides(Setting::Brush, 1.0);
    user.uses('7', &[[50.0, 15.0]]);
    assert!(!user.text().contains("obstacle"), "{}", user.text());
}

#[test]
fn wheels_join_a_crate_that_is_drawn_after_them() {
    let mut user = paused_in(ROOM);
    for axle in [42.0, 58.0] {
        user.uses('w', &[[axle, 4.0], [axle + 4.0, 4.0]]);
    }
    user.uses('x', &[[38.0, 5.0], [62.0, 11.0]]);
    user.plays(75);
    assert!(
        user.body().x > 60.0 && (user.body().y - 8.0).abs() < 1.0,
        "{}",
        user.body()
    );
}

#[test]
fn the_arrows_drive_a_car_and_pan_without_one() {
    let mut user = User::new(ROOM);
    let camera = *user.player.camera();
    user.asks(Command::Arrow(DVec2::X));
    assert!(*user.player.camera() != camera);
    user.types("f ");
    cart(&mut user, Tool::Drive);
    let mut user = User::new(user.text());
    let mut goes = |way: Option<DVec2>| {
        way.into_iter()
            .for_each(|way| user.asks(Command::Arrow(way)));
        user.wait(45);
        way.into_iter()
            .for_each(|way| user.player.handle(Event::ArrowUp(way)));
        user.wait(120);
        assert!(user.world().bodies().next().unwrap().velocity[0].abs() < 0.1);
        user.body().x
    };
    let [idle, right, back] = [None, Some(DVec2::X), Some(DVec2::NEG_X)].map(&mut goes);
    assert!(
        (idle - 50.0).abs() < 0.1 && right > 57.0 && (back - 50.0).abs() < 2.0,
        "{idle} {right} {back}"
    );
}

#[test]
fn a_crate_that_is_drawn_across_a_wall_comes_off_it() {
    for wall in [
        &[[20.0, 50.0], [80.0, 50.0]][..],
        &[[50.0, 20.0], [50.0, 80.0]],
        &[[20.0, 60.0], [50.0, 48.0], [80.0, 60.0]],
    ] {
        let mut user = User::new(ROOM);
        user.uses('8', wall);
        user.uses('x', &[[40.0, 44.0], [61.0, 57.0]]);
        user.wait(300);
        let body = user.world().bodies().next().unwrap();
        let along = wall.array_windows().flat_map(|&[from, to]| {
            (0..100).map(move |step| Vec2::from(from).lerp(to.into(), step as f32 / 100.0))
        });
        let is_deep = |place: &Vec2| {
            let own = Vec2::from_angle(-body.angle).rotate(*place - Vec2::from(body.position));
            own.abs().cmplt(Vec2::new(10.2, 6.2)).all()
        };
        assert_eq!(along.filter(is_deep).count(), 0, "{wall:?}: {body:?}");
    }
}

#[test]
fn a_machine_that_has_moved_is_built_on_where_it_is_and_keeps_its_limits() {
    let mut user = paused_in(ROOM);
    user.uses('x', &ARM);
    user.takes(Tool::Slider, &[[55.0, 60.0], [55.0, 30.0]]);
    user.plays(40);
    user.types(" ");
    let shown = user.body();
    user.uses('l', &[shown.into(), [10.0, shown.y]]);
    user.types("r");
    assert!(shown.y < 55.0 && user.body().distance(shown) < 0.1);
    user.plays(200);
    assert!((user.body().y - 30.0).abs() < 0.2, "{}", user.body());
}

#[test]
fn selecting_a_cart_offers_its_motors() {
    let mut user = paused_in(ROOM);
    cart(&mut user, Tool::Wheel);
    user.uses('e', &[[50.0, 9.0]]);
    user.slides(Setting::Motor, 0.4);
    user.plays(75);
    assert!(user.body().x < 40.0, "{}", user.body());
    user.types("a");
    assert!(user.player.status().can_drive && user.text().contains("arrows = -4"));
}
