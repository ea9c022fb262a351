//! What an edit in the sandbox adds to a frame of the default scene, while that runs.

use std::time::{Duration, Instant};

use criterion::{Criterion, criterion_group, criterion_main};
use jostle::built_in;
use jostle_core::Result;
use jostle_player::{Button, Command, Event, Host, Player, Saved, Tool};
use jostle_scene::internal::{Loaded, load_text};

struct Bare;

impl Host for Bare {
    fn now(&self) -> f64 {
        0.0
    }

    fn scene_names(&self) -> Vec<String> {
        Vec::new()
    }

    fn load(&mut self, name: &str) -> Result<Loaded> {
        load_text(name, built_in::text_of(name).unwrap_or_default(), &[])
    }

    fn has_changed(&mut self, _: &str) -> bool {
        false
    }

    fn save(&mut self, name: &str, _: Saved<'_>) -> Result<String> {
        Ok(name.into())
    }
}

/// The time of a frame in which a stroke is made. It is undone afterwards.
fn frame_with(player: &mut Player<Bare>, tool: Tool) -> Duration {
    let [from, to] = [[600.0, 100.0], [640.0, 130.0]].map(|pixel| Event::Move(pixel.into()));
    let depth = player.depth();
    let start = Instant::now();
    for event in [
        Event::Command(Command::Pick(tool)),
        from,
        Event::Press(Button::Tool),
        to,
        Event::Release(Button::Tool),
    ] {
        player.handle(event);
    }
    player.advance(1.0 / 60.0);
    let time = start.elapsed();
    if player.depth() > depth {
        player.handle(Event::Command(Command::Undo));
        player.advance(1.0 / 60.0);
    }
    time
}

fn edits(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("edit");
    group
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1));
    for tool in [
        Tool::Push,
        Tool::Wall,
        Tool::Crate,
        Tool::Blob,
        Tool::Rope,
        Tool::Wheel,
        Tool::Balls,
        Tool::Water,
    ] {
        let scene = Bare.load(built_in::DEFAULT).expect("it is built in");
        let mut player =
            Player::new(Bare, built_in::DEFAULT, scene, [1280, 720]).expect("it is built in");
        (0..240).for_each(|_| player.advance(1.0 / 60.0));
        // A push that lasts no frame does nothing, and so gives the time of a plain frame.
        group.bench_function(format!("{tool:?}"), |bencher| {
            bencher.iter_custom(|count| (0..count).map(|_| frame_with(&mut player, tool)).sum())
        });
    }
}

criterion_group!(benches, edits);
criterion_main!(benches);
