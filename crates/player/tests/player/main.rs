//! The player, played without a window.

mod building;
mod keeping;
mod machines;
mod playing;
mod random;
mod selecting;

use std::collections::BTreeMap;

use glam::{DVec2, Vec2};
use jostle::built_in;
use jostle_core::{Ball, Result, World};
use jostle_player::{Button, Command, Event, Host, Player, Saved, Setting, Tool, WorkId};
use jostle_scene::Simulation;
use jostle_scene::internal::{Loaded, load_bytes};

const SIZE: [usize; 2] = [500, 500];
/// One point of the screen is about 0.2 here, and the brush's radius is 5.
const ROOM: &str = "version = 1
world = { gravity = [0, -40], friction = 0.5 }
container = { box = { min = [0, 0], max = [100, 100] } }
";

/// Has one file, called `scene`, and a clock that stands still.
#[derive(Default)]
struct Desk {
    file: Vec<u8>,
    overrides: Vec<String>,
    is_changed: bool,
    saved: Vec<Vec<u8>>,
    rescued: BTreeMap<WorkId, String>,
}

impl Host for Desk {
    fn now(&self) -> f64 {
        0.0
    }

    fn scene_names(&self) -> Vec<String> {
        vec!["scene".into(), "cradle".into()]
    }

    fn load(&mut self, name: &str) -> Result<Loaded> {
        let bytes = built_in::text_of(name).map_or(&self.file[..], str::as_bytes);
        load_bytes(name.as_ref(), bytes, &self.overrides)
    }

    fn has_changed(&mut self, _: &str) -> bool {
        std::mem::take(&mut self.is_changed)
    }

    fn save(&mut self, _: &str, saved: Saved<'_>) -> Result<String> {
        self.saved.push(match saved {
            Saved::Scene(text) => text.into(),
            Saved::Snapshot(simulation) => simulation.to_snapshot(),
            Saved::Picture(pixels, _) => pixels.iter().map(|&pixel| pixel as u8).collect(),
        });
        Ok(saved.extension().into())
    }

    fn rescue(&mut self, work: WorkId, _: &str, unsaved: Option<Saved<'_>>) -> Result<()> {
        match unsaved {
            Some(Saved::Scene(text)) => self.rescued.insert(work, text.into()),
            _ => self.rescued.remove(&work),
        };
        Ok(())
    }
}

struct User {
    player: Player<Desk>,
}

impl User {
    fn new(file: impl AsRef<[u8]>) -> Self {
        Self::at(Desk {
            file: file.as_ref().into(),
            ..Desk::default()
        })
    }

    fn at(mut desk: Desk) -> Self {
        let first = desk.load("scene").unwrap();
        Self {
            player: Player::new(desk, "scene", first, SIZE).unwrap(),
        }
    }

    fn world(&self) -> &World {
        self.player.simulation().world()
    }

    fn ball(&self) -> Ball {
        self.world().balls().next().unwrap()
    }

    /// The centre of mass of the first blob or crate.
    fn body(&self) -> Vec2 {
        let ring = self.world().rings().next().unwrap();
        self.world().pose_of(&ring).unwrap().position.into()
    }

    fn text(&self) -> &str {
        self.player.scene_text().unwrap()
    }

    fn fault(&self) -> Option<String> {
        self.player.status().fault
    }

    fn wait(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.player.advance(1.0 / 60.0));
    }

    /// Ends a pause, and waits.
    fn plays(&mut self, frames: usize) {
        self.types(" ");
        self.wait(frames);
    }

    fn asks(&mut self, command: Command) {
        self.player.handle(Event::Command(command));
    }

    fn slides(&mut self, setting: Setting, position: f64) {
        self.asks(Command::Slide(setting, position));
    }

    fn types(&mut self, keys: &str) {
        keys.chars()
            .for_each(|key| self.asks(Command::typed(key).unwrap()));
    }

    fn points_at(&mut self, place: [f32; 2]) {
        let pixel: DVec2 = self.player.camera().to_pixel(place);
        self.player.handle(Event::Move(pixel));
    }

    /// Takes this many frames from each place to the next, and lets go.
    fn strokes(&mut self, path: &[[f32; 2]], frames: usize) {
        self.points_at(path[0]);
        self.player.handle(Event::Press(Button::Tool));
        for &[from, to] in path.array_windows() {
            for frame in 1..=frames {
                self.points_at(
                    Vec2::from(from)
                        .lerp(to.into(), frame as f32 / frames as f32)
                        .into(),
                );
                self.wait(1);
            }
        }
        self.player.handle(Event::Release(Button::Tool));
    }

    /// Takes the tool with this key along a path. Nothing may be refused.
    fn uses(&mut self, key: char, path: &[[f32; 2]]) {
        self.types(&key.to_string());
        self.draws(path);
    }

    fn takes(&mut self, tool: Tool, path: &[[f32; 2]]) {
        self.asks(Command::Pick(tool));
        self.draws(path);
    }

    fn draws(&mut self, path: &[[f32; 2]]) {
        self.strokes(path, 6);
        assert_eq!(self.fault(), None, "along {path:?} in\n{}", self.text());
    }

    /// Saves what was built, and opens that file.
    fn reopens(&mut self) -> Simulation {
        self.types("v");
        let text = String::from_utf8(self.player.host().saved.pop().unwrap()).unwrap();
        Simulation::from_toml(&text).unwrap()
    }

    fn picture(&mut self) -> Vec<u32> {
        let mut pixels = vec![0; SIZE[0] * SIZE[1]];
        self.player.draw(&mut pixels);
        pixels
    }
}

fn paused_in(scene: &str) -> User {
    let mut user = User::new(scene);
    user.types(" ");
    user
}

/// Balls, links and obstacles.
fn counts(world: &World) -> [usize; 3] {
    [
        world.ball_count(),
        world.link_count(),
        world.obstacles().count(),
    ]
}
