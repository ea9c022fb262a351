//! The widgets, clicked without a window.

use glam::DVec2;
use jostle::built_in;
use jostle_core::Result;
use jostle_panel::Panel;
use jostle_player::{Button, Command, Event, Host, Player, Saved, TOOLS};
use jostle_scene::internal::{Loaded, load_text};

const SIZE: [usize; 2] = [1280, 720];

/// Its clock goes on by a refresh whenever it is told to.
struct Shelf(f64);

impl Host for Shelf {
    fn now(&self) -> f64 {
        self.0
    }

    fn scene_names(&self) -> Vec<String> {
        vec!["empty".into(), "cradle".into()]
    }

    fn load(&mut self, name: &str) -> Result<Loaded> {
        load_text(name, built_in::text_of(name).unwrap(), &[])
    }

    fn has_changed(&mut self, _: &str) -> bool {
        false
    }

    fn save(&mut self, name: &str, _: Saved<'_>) -> Result<String> {
        Ok(name.into())
    }
}

struct Window {
    panel: Panel,
    player: Player<Shelf>,
}

impl Window {
    fn new() -> Self {
        let first = Shelf(0.0).load("empty").unwrap();
        let mut window = Self {
            panel: Panel::default(),
            player: Player::new(Shelf(0.0), "empty", first, SIZE).unwrap(),
        };
        window.refresh();
        window
    }

    fn refresh(&mut self) {
        for _ in 0..5 {
            self.player.host().0 += 1.0 / 60.0;
            self.panel.draw(&mut self.player, SIZE);
        }
    }

    /// All of it happens between two refreshes.
    fn drag(&mut self, from: [f64; 2], to: [f64; 2]) {
        let [from, to] = [from, to].map(|pixel| Event::Move(DVec2::from(pixel)));
        for event in [
            from,
            Event::Press(Button::Tool),
            to,
            Event::Release(Button::Tool),
        ] {
            self.panel.handle(&mut self.player, event);
        }
        self.refresh();
    }

    fn click(&mut self, pixel: [f64; 2]) {
        self.drag(pixel, pixel);
    }
}

#[test]
fn each_tool_is_picked_by_a_click_that_builds_nothing() {
    let mut window = Window::new();
    for (place, tool) in TOOLS.iter().enumerate().rev() {
        window.click([70.0 * place as f64 + 40.0, 670.0]);
        assert_eq!(window.player.status().on, [tool[0].command]);
    }
    assert!(!window.player.is_unsaved());
}

#[test]
fn a_slider_is_dragged_even_across_the_picture() {
    let mut window = Window::new();
    window
        .player
        .handle(Event::Command(Command::typed('8').unwrap()));
    window.drag([1100.0, 706.0], [1279.0, 300.0]);
    let world = window.player.simulation().world();
    assert_eq!((world.restitution(), world.obstacles().count()), (1.0, 0));
}

#[test]
fn a_stroke_lands_under_the_pointer_and_may_end_on_a_bar() {
    let mut window = Window::new();
    window
        .player
        .handle(Event::Command(Command::typed('8').unwrap()));
    window.drag([640.0, 340.0], [640.0, 700.0]);
    let text = window.player.scene_text().unwrap();
    assert!(text.contains("polyline = [[80, 50], [80, -"), "{text}");
}

#[test]
fn the_menu_opens_a_scene_and_shields_the_picture() {
    let mut window = Window::new();
    window
        .player
        .handle(Event::Command(Command::typed('x').unwrap()));
    window.click([60.0, 18.0]);
    window.click([60.0, 78.0]);
    assert_eq!((window.player.name(), window.player.depth()), ("cradle", 1));
}

#[test]
fn it_draws_at_every_size() {
    let mut window = Window::new();
    window.player.handle(Event::Command(Command::Help));
    for size in [
        [0, 0],
        [1, 700],
        [479, 360],
        [480, 360],
        [8192, 400],
        [3000, 2000],
        SIZE,
    ] {
        assert_eq!(
            window.panel.draw(&mut window.player, size).len(),
            size[0] * size[1]
        );
    }
}

#[test]
fn escape_closes_the_menu_and_a_click_the_help_and_neither_does_more() {
    let mut window = Window::new();
    window
        .player
        .handle(Event::Command(Command::typed('x').unwrap()));
    window.click([60.0, 18.0]);
    window
        .panel
        .handle(&mut window.player, Event::Command(Command::Dismiss));
    window.player.handle(Event::Command(Command::Help));
    window.refresh();
    window.click([5.0, 300.0]);
    assert!(!window.player.has_quit() && !window.player.is_unsaved());
    window.click([640.0, 300.0]);
    assert!(window.player.is_unsaved());
}

#[test]
fn another_tool_of_a_family_is_picked_over_the_picture() {
    let mut window = Window::new();
    window
        .player
        .handle(Event::Command(Command::typed('8').unwrap()));
    window.refresh();
    window.click([740.0, 620.0]);
    window.drag([400.0, 300.0], [500.0, 400.0]);
    assert!(window.player.scene_text().unwrap().contains("polygon"));
}
