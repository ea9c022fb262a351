//! What each tool builds, and that it works.

use glam::Vec2;
use jostle_player::{Button, Command, Event, Setting};
use jostle_scene::internal::drain_counts;

use crate::{ROOM, User, counts, paused_in};

const CUP: [[f32; 2]; 4] = [[30.0, 70.0], [35.0, 40.0], [65.0, 40.0], [70.0, 70.0]];

#[test]
fn a_drawn_cup_holds_what_is_poured_until_a_hole_is_erased_in_it() {
    for key in ['2', '9', '0'] {
        let mut user = User::new(ROOM);
        let in_cup = |user: &User| {
            user.world()
                .balls()
                .filter(|ball| ball.position[1] > 39.0)
                .count()
        };
        user.slides(Setting::Size, 0.4);
        user.uses('8', &CUP);
        user.uses(key, &[[45.0, 50.0], [55.0, 50.0]]);
        let poured = user.world().ball_count();
        user.wait(120);
        assert!(poured > 50 && in_cup(&user) == poured, "{key}: {poured}");
        user.uses('7', &[[48.0, 37.0], [52.0, 37.0]]);
        assert_eq!(user.world().obstacles().count(), 2);
        user.wait(200);
        assert!(in_cup(&user) < poured / 2, "{key}");
    }
}

#[test]
fn what_is_poured_has_the_chosen_size_and_does_not_overlap() {
    for (position, radius) in [(0.2, 0.31), (0.8, 2.5), (1.0, 5.0)] {
        let mut user = paused_in(ROOM);
        user.slides(Setting::Size, position);
        user.uses('2', &[[10.0, 50.0], [90.0, 50.0]]);
        assert!(
            user.world().ball_count() > 3 && user.world().balls().all(|ball| ball.radius == radius)
        );
        assert_eq!(user.world().overlap().unwrap().contacts, 0);
    }
}

#[test]
fn a_pour_stays_on_its_side_of_a_wall() {
    for keys in ["", " "] {
        let mut user = User::new(ROOM);
        user.types(keys);
        user.uses('8', &[[50.0, 0.0], [50.0, 100.0]]);
        user.uses('9', &[[49.0, 50.0], [49.0, 40.0]]);
        for world in [user.world().clone(), user.reopens().world().clone()] {
            assert!(world.ball_count() > 100 && world.balls().all(|ball| ball.position[0] < 50.0));
        }
    }
}

#[test]
fn a_poured_amount_depends_on_neither_the_zoom_nor_the_screen() {
    let poured = |zoom: f64, size: [usize; 2], ratio: f64| {
        let mut user = User::new(ROOM);
        user.player.resize(size, ratio);
        user.asks(Command::Zoom(zoom));
        user.types("9");
        user.strokes(&[[50.0, 50.0]; 2], 40);
        user.world().ball_count() as f32
    };
    let usual = poured(1.0, [500, 500], 1.0);
    for other in [
        poured(4.0, [500, 500], 1.0),
        poured(0.5, [720, 800], 2.0),
        poured(1.0, [2500, 1400], 1.0),
    ] {
        assert!((other / usual - 1.0).abs() < 0.02, "{other} and {usual}");
    }
}

#[test]
fn a_second_finger_keeps_a_pour_unless_it_landed_with_the_first() {
    for (frames, is_kept) in [(3, false), (30, true)] {
        let mut user = User::new(ROOM);
        user.types("9");
        user.points_at([50.0, 50.0]);
        user.player.handle(Event::Press(Button::Tool));
        user.wait(frames);
        user.player.handle(Event::Interrupt);
        assert_eq!(user.reopens().world().ball_count() > 0, is_kept);
    }
}

#[test]
fn new_drops_stay_near_the_size_of_the_others() {
    let mut user = paused_in(ROOM);
    user.uses('9', &[[20.0, 50.0]]);
    user.slides(Setting::Size, 1.0);
    user.uses('9', &[[80.0, 50.0]]);
    assert_eq!(user.world().balls().last().unwrap().radius, 0.589);
    assert!(user.player.status().notice.unwrap().contains("0.589"));
}

#[test]
fn a_crate_hangs_from_a_rope_a_rod_and_a_spring() {
    for (key, drop) in [('l', 0.0), ('i', 0.0), ('j', 0.25 * 30.0)] {
        let mut user = paused_in(&ROOM.replace("friction = 0.5", "drag = 2"));
        user.uses('x', &[[50.0, 50.0], [60.0, 60.0]]);
        user.uses(key, &[[51.0, 89.0], [51.0, 59.0]]);
        user.types(" ");
        user.wait(400);
        let expected = Vec2::new(51.0, 59.0 - 5.9 - drop);
        assert!(
            user.body().distance(expected) < 1.0,
            "{key}: {}",
            user.body()
        );
    }
}

#[test]
fn a_rope_that_ends_at_a_wall_is_pinned_there() {
    for (end, pins) in [(70.0, 1), (120.0, 2)] {
        let mut user = paused_in(ROOM);
        user.uses('l', &[[30.0, 50.0], [end, 50.0]]);
        assert_eq!(
            user.world().balls().filter(|ball| ball.pinned).count(),
            pins
        );
    }
}

#[test]
fn wheels_on_a_crate_drive_it_the_way_that_they_were_dragged() {
    for way in [1.0, -1.0] {
        let mut user = paused_in(ROOM);
        user.uses('x', &[[38.0, 5.0], [62.0, 11.0]]);
        for axle in [42.0, 58.0] {
            user.uses('w', &[[axle, 4.0], [axle + 4.0 * way, 4.0]]);
        }
        user.types(" ");
        user.wait(75);
        let gone = user.body() - Vec2::new(50.0, 8.0);
        assert!(gone.x * way > 10.0 && gone.y.abs() < 1.0, "{gone}");
    }
}

#[test]
fn a_wheel_on_its_own_turns_on_a_pin_and_rolls_off_without_it() {
    let mut user = User::new(ROOM);
    user.uses('w', &[[30.0, 6.0], [35.0, 6.0]]);
    user.wait(30);
    assert!(user.ball().position == [30.0, 6.0] && user.ball().spin < -4.0);
    user.uses('6', &[[30.0, 6.0]]);
    user.wait(90);
    assert!(user.ball().position[0] > 45.0);
}

#[test]
fn a_drain_swallows_what_a_tap_pours_until_both_are_erased() {
    let mut user = User::new(ROOM);
    user.uses('t', &[[50.0, 60.0], [50.0, 50.0]]);
    user.uses('d', &[[30.0, 0.0], [70.0, 10.0]]);
    user.wait(150);
    assert!(drain_counts(user.player.simulation()).next().unwrap() > 100);
    user.uses('7', &[[50.0, 60.0], [50.0, 5.0]]);
    let left = user.world().ball_count();
    user.wait(30);
    assert_eq!(user.world().ball_count(), left);
    assert!(!user.text().contains("emitter") && !user.text().contains("drain"));
}

#[test]
fn a_crate_or_a_blob_in_a_pile_has_no_balls_inside_it() {
    let pile =
        format!("{ROOM}fill = [{{ box = {{ min = [0, 0], max = [100, 40] }}, radius = 1 }}]");
    for (key, path) in [
        ('x', [[40.0, 10.0], [60.0, 30.0]]),
        ('o', [[50.0, 20.0], [60.0, 20.0]]),
    ] {
        for keys in [" ", "."] {
            let mut user = User::new(&pile);
            user.types(keys);
            user.uses(key, &path);
            for world in [user.world().clone(), user.reopens().world().clone()] {
                let inside = world.balls_in_circle([50.0, 20.0], 7.0).unwrap();
                assert!(
                    inside.iter().all(|&id| !world.ball(id).unwrap().collides),
                    "{key}{keys}"
                );
            }
        }
    }
}

#[test]
fn erasing_a_thing_takes_what_is_tied_to_it() {
    let mut user = paused_in(ROOM);
    user.uses('x', &[[40.0, 40.0], [60.0, 60.0]]);
    user.uses('l', &[[20.0, 90.0], [45.0, 55.0]]);
    user.uses('6', &[[58.0, 42.0]]);
    user.uses('7', &[[52.0, 48.0]]);
    assert_eq!(counts(user.world()), [0, 0, 0]);
    assert!(!user.text().contains("[["), "{}", user.text());
}

#[test]
fn while_paused_the_grab_moves_all_that_is_tied_together_for_good() {
    let mut user = paused_in(ROOM);
    user.uses('x', &[[40.0, 40.0], [50.0, 50.0]]);
    user.uses('l', &[[41.0, 80.0], [41.0, 49.0]]);
    user.uses('1', &[[45.0, 45.0], [75.0, 35.0]]);
    user.types("r");
    assert!(user.body().distance(Vec2::new(75.0, 35.0)) < 0.1);
    let pin = user.world().balls().find(|ball| ball.pinned).unwrap();
    assert!(Vec2::from(pin.position).distance(Vec2::new(71.0, 70.0)) < 0.1);
}

#[test]
fn the_same_strokes_build_the_same_in_any_units() {
    let build = |unit: f32| {
        let side = 100.0 * unit;
        let mut user = paused_in(&format!(
            "version = 1\nworld.gravity = [0, {:e}]\ncontainer.box = {{ min = [0, 0], max = [{side:e}, {side:e}] }}",
            -40.0 * unit
        ));
        for (key, path) in [
            ('x', [[38.0, 5.0], [62.0, 11.0]]),
            ('w', [[42.0, 4.0], [46.0, 4.0]]),
            ('w', [[58.0, 4.0], [62.0, 4.0]]),
            ('j', [[20.0, 90.0], [20.0, 60.0]]),
            ('l', [[80.0, 90.0], [60.0, 80.0]]),
            ('9', [[10.0, 10.0], [10.0, 30.0]]),
        ] {
            user.uses(key, &path.map(|place| place.map(|part| part * unit)));
        }
        let built = counts(user.world());
        user.types(" ");
        user.wait(40);
        (built, user.body() / unit)
    };
    let (built, cart) = build(1.0);
    for unit in [1e-5, 1e5] {
        let other = build(unit);
        assert!(
            other.0 == built && other.1.distance(cart) < 0.5,
            "{unit}: {other:?}, not {built:?} and {cart}"
        );
    }
}
