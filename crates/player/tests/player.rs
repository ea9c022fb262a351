//! The player, played without a window.

use std::fs;
use std::path::{Path, PathBuf};

use glam::DVec2;
use jostle_core::{Ball, Broadphase, Result};
use jostle_player::{Command, Host, Input, NAIVE_BALLS, Player};
use jostle_scene::Simulation;
use jostle_scene::internal::{Loaded, load_file};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const SIZE: [usize; 2] = [400, 400];
const SCENE: &str = "version = 1
world = { gravity = [0, 0] }
container = { box = { min = [0, 0], max = [100, 100] } }
ball = [{ position = [50, 50], radius = 2 }]
rope = [{ from = [10, 90], to = [40, 90], pin_from = true, links = 10 }]
";

struct Folder(PathBuf);

impl Host for Folder {
    fn scene_name(&self, _: usize) -> String {
        "scene.toml".into()
    }

    fn load(&mut self, _: usize) -> Result<Loaded> {
        load_file(&self.0.join("scene.toml"), &[])
    }

    fn save_png(&self, path: &Path, pixels: &[u32], _: [usize; 2]) -> Result<()> {
        fs::write(path, pixels.len().to_string()).unwrap();
        Ok(())
    }

    fn folder(&self) -> PathBuf {
        self.0.clone()
    }
}

struct User {
    player: Player<Folder>,
    folder: tempfile::TempDir,
}

impl User {
    fn new(scene: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("scene.toml"), scene).unwrap();
        let mut host = Folder(folder.path().into());
        let first = host.load(0).unwrap();
        Self {
            player: Player::new(host, first, SIZE),
            folder,
        }
    }

    fn world(&self) -> &jostle_core::World {
        self.player.simulation().world()
    }

    fn ball(&self) -> Ball {
        self.world().balls().next().unwrap()
    }

    fn wait(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.player.update(&Input::default(), 1.0 / 60.0));
    }

    fn types(&mut self, keys: &str) {
        let commands = keys
            .chars()
            .map(|key| Command::typed(key).unwrap())
            .collect();
        self.player.update(
            &Input {
                commands,
                ..Input::default()
            },
            0.0,
        );
    }

    /// Takes half a second, and lets go.
    fn drags(&mut self, from: [f32; 2], to: [f32; 2]) {
        let [from, to] = [from, to].map(|point| self.player.camera().to_pixel(point));
        for frame in 0..=30 {
            let pointer = Some(from.lerp(to, f64::from(frame) / 30.0));
            self.player.update(
                &Input {
                    pointer,
                    using: true,
                    ..Input::default()
                },
                1.0 / 60.0,
            );
        }
        self.types("");
    }
}

#[test]
fn a_grabbed_ball_follows_the_pointer_and_flies_on() {
    let mut user = User::new(SCENE);
    user.drags([50.0, 50.0], [65.0, 50.0]);
    let Ball {
        position, velocity, ..
    } = user.ball();
    assert!(
        (position[0] - 65.0).abs() < 2.0 && (velocity[0] - 30.0).abs() < 3.0,
        "{position:?}, {velocity:?}"
    );
}

#[test]
fn push_and_pull_drive_balls_opposite_ways() {
    for (key, sign) in [("3", 1.0), ("4", -1.0)] {
        let mut user = User::new(SCENE);
        user.types(key);
        user.drags([45.0, 50.0], [45.0, 50.0]);
        assert!(sign * (user.ball().position[0] - 50.0) > 1.0);
    }
}

#[test]
fn the_editing_tools_work_while_paused_and_reset_undoes_them() {
    let mut user = User::new(SCENE);
    user.types(" 5");
    user.drags([20.0, 95.0], [20.0, 85.0]);
    assert_eq!(user.world().link_count(), 9);
    user.types("6");
    for pinned in [true, false] {
        user.drags([50.0, 50.0], [50.0, 50.0]);
        assert_eq!(user.ball().pinned, pinned);
    }
    user.types("8");
    user.drags([40.0, 40.0], [60.0, 40.0]);
    assert!(
        user.world()
            .cast_ray([50.0, 45.0], [50.0, 35.0])
            .unwrap()
            .is_some()
    );
    user.types("7");
    user.drags([38.0, 45.0], [62.0, 45.0]);
    assert_eq!(
        (
            user.world().ball_count(),
            user.world().obstacles().count(),
            user.world().frame()
        ),
        (11, 0, 0)
    );
    user.types("r");
    assert_eq!(
        (user.world().ball_count(), user.world().link_count()),
        (12, 10)
    );
}

#[test]
fn poured_balls_do_not_overlap() {
    let mut user = User::new(SCENE);
    user.types("2");
    user.drags([20.0, 20.0], [80.0, 20.0]);
    assert!(user.world().ball_count() > 60);
    assert_eq!(user.world().overlap().unwrap().contacts, 0);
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
fn zooming_keeps_what_is_under_the_pointer_and_fit_undoes_it() {
    let mut user = User::new(SCENE);
    let fitted = *user.player.camera();
    let pointer = DVec2::new(300.0, 80.0);
    user.player.update(
        &Input {
            pointer: Some(pointer),
            scroll: 3.0,
            ..Input::default()
        },
        0.0,
    );
    assert!(user.player.camera().scale() > 1.5 * fitted.scale());
    assert!(
        user.player
            .camera()
            .to_world(pointer)
            .distance(fitted.to_world(pointer))
            < 1e-3
    );
    user.types("f");
    assert_eq!(*user.player.camera(), fitted);
}

#[test]
fn naive_is_refused_on_a_large_scene() {
    let mut small = User::new(SCENE);
    small.types("b");
    assert_eq!(small.world().broadphase(), Broadphase::Naive);
    let mut large = User::new(&format!(
        "{SCENE}fill = [{{ box = {{ min = [0, 0], max = [99, 80] }}, radius = 0.3 }}]"
    ));
    large.types("b");
    assert_eq!(large.world().broadphase(), Broadphase::Grid);
    assert!(
        large
            .player
            .message()
            .unwrap()
            .contains(&NAIVE_BALLS.to_string())
    );
}

#[test]
fn saving_the_file_reloads_it_and_a_mistake_only_shows() {
    let mut user = User::new(SCENE);
    fs::write(
        user.folder.path().join("scene.toml"),
        SCENE.replace("radius", "radis"),
    )
    .unwrap();
    user.wait(40);
    assert!(user.player.message().unwrap().contains("radis") && user.world().frame() > 30);
    fs::write(
        user.folder.path().join("scene.toml"),
        SCENE.replace("radius = 2", "radius = 3.5"),
    )
    .unwrap();
    user.wait(40);
    assert_eq!((user.player.message(), user.ball().radius), (None, 3.5));
}

#[test]
fn snapshots_and_screenshots_never_replace_each_other() {
    let mut user = User::new(SCENE);
    user.types("k.kp");
    let frame_of = |name| {
        Simulation::load(user.folder.path().join(name))
            .unwrap()
            .world()
            .frame()
    };
    assert_eq!(["scene-1.jostle", "scene-2.jostle"].map(frame_of), [0, 1]);
    assert_eq!(
        fs::read_to_string(user.folder.path().join("scene-1.png")).unwrap(),
        "160000"
    );
}

#[test]
fn every_overlay_draws_at_every_size() {
    let mut user = User::new(SCENE);
    user.wait(2);
    for key in ["g", "c", "cc", "?"] {
        let before = user.player.draw(SIZE)[100 * SIZE[0]..].to_vec();
        user.types(key);
        assert!(user.player.draw(SIZE)[100 * SIZE[0]..] != before, "{key}");
        for size in [[0, 0], [1, 300], [300, 1], [17, 17]] {
            assert_eq!(user.player.draw(size).len(), size[0] * size[1]);
        }
    }
}

const OBSTACLES: &str = "obstacle = [
    { circle = { center = [20, 20], radius = 8 } },
    { polygon = [[60, 10], [90, 10], [80, 30]] },
]";

#[test]
fn a_rope_can_be_dragged_to_where_an_erased_obstacle_was() {
    let mut user = User::new(&format!("{SCENE}{OBSTACLES}"));
    user.types(" 7");
    user.drags([20.0, 20.0], [20.0, 28.0]);
    assert_eq!(user.world().obstacles().count(), 1);
    user.types("1");
    user.drags([40.0, 90.0], [20.0, 20.0]);
    user.types(".");
    assert_eq!(user.world().frame(), 1);
}

/// A key, then a stroke between two places where the scene has something.
fn gesture() -> impl Strategy<Value = (char, [[f32; 2]; 2])> {
    let keys: Vec<char> = "123456789[]+-f .srbgc".chars().collect();
    let places = vec![
        [50.0, 50.0],
        [40.0, 90.0],
        [10.0, 90.0],
        [20.0, 20.0],
        [80.0, 15.0],
        [-30.0, 50.0],
    ];
    (
        prop::sample::select(keys),
        prop::array::uniform2(prop::sample::select(places)),
    )
}

proptest! {
    #![proptest_config(Config {
        cases: 24,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn random_play_leaves_a_world_that_steps(gestures in prop::collection::vec(gesture(), 12)) {
        let mut user = User::new(&format!("{SCENE}{OBSTACLES}"));
        for (key, [from, to]) in gestures {
            user.types(&key.to_string());
            user.drags(from, to);
            prop_assert_eq!(user.player.draw(SIZE).len(), SIZE[0] * SIZE[1]);
            prop_assert!(user.world().clone().step().is_ok());
        }
    }
}
