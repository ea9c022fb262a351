//! Seeded random input.

use jostle_player::{Button, Command, Event, Setting};
use jostle_scene::Simulation;
use jostle_scene::internal::script_counts;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::User;

const CROWDED: &str = r#"version = 1
world = { gravity = [0, -20] }
container = { box = { min = [0, 0], max = [100, 100] } }
ball = [{ position = [50, 50], radius = 2 }, { position = [50, 70], pinned = true }]
link = [{ ends = [0, 1], kind = "rod" }]
rope = [{ from = [10, 90], to = [40, 90], pin_from = true, links = 10 }]
cloth = [{ box = { min = [70, 70], max = [90, 90] }, columns = 4, rows = 4 }]
polygon = [{ corners = [[10, 40], [30, 40], [20, 60]] }]
blob = [{ circle = { center = [80, 45], radius = 7 }, count = 12 }]
fill = [{ box = { min = [35, 0], max = [55, 15] }, radius = 1.5, count = 20 }]
obstacle = [
    { circle = { center = [20, 20], radius = 8 } },
    { polygon = [[60, 10], [90, 10], [80, 30]] },
    { polyline = [[35, 30], [50, 25], [65, 35]] },
]
emitter = [{ position = [60, 90], rate = 3, radius = 1 }]
drain = [{ circle = { center = [5, 5], radius = 4 } }]
event = [{ time = 0.5, stop = 0, remove = 1, unpin = 1 }]
"#;
/// Where it has something, and one place outside it.
const PLACES: [[f32; 2]; 14] = [
    [50.0, 50.0],
    [50.0, 60.0],
    [40.0, 90.0],
    [10.0, 90.0],
    [70.0, 70.0],
    [20.0, 47.0],
    [80.0, 45.0],
    [45.0, 5.0],
    [20.0, 20.0],
    [80.0, 15.0],
    [50.0, 25.0],
    [60.0, 90.0],
    [5.0, 5.0],
    [-30.0, 50.0],
];
const TOOL_KEYS: &str = "1234567890lijxowtd77mmeee";
const OTHER_KEYS: &str = "[]<>+-f  ..srzzybgckaaau";

#[derive(Clone, Debug)]
enum Act {
    /// A key, how often another tool of its family is asked for, and a path.
    Stroke(char, usize, Vec<[f32; 2]>),
    /// These also come in the middle of strokes.
    Raw(Event),
    Wait(usize),
    /// Selects what is at a place first.
    Change([f32; 2], Command),
}

fn act() -> impl Strategy<Value = Act> {
    let key_in = |keys: &str| prop::sample::select(keys.chars().collect::<Vec<char>>());
    let path = prop::collection::vec(prop::sample::select(&PLACES[..]), 1..4);
    let command = |key: char| Act::Raw(Event::Command(Command::typed(key).unwrap()));
    let slide = |(setting, position)| Act::Raw(Event::Command(Command::Slide(setting, position)));
    let raw = [
        Event::Press(Button::Tool),
        Event::Release(Button::Tool),
        Event::Cancel,
        Event::Leave,
        Event::Command(Command::Delete),
    ];
    let change = prop_oneof![
        prop::sample::select(vec![
            Command::Duplicate,
            Command::Duplicate,
            Command::Delete,
            Command::Steer
        ]),
        (prop::sample::select(&Setting::ALL[5..]), 0.0..1.0)
            .prop_map(|(setting, position)| Command::Slide(setting, position)),
    ];
    prop_oneof![
        4 => (prop::sample::select(&PLACES[..]), change).prop_map(|(place, command)| Act::Change(place, command)),
        8 => (key_in(TOOL_KEYS), 0..4usize, path).prop_map(|(key, others, path)| Act::Stroke(key, others, path)),
        4 => key_in(OTHER_KEYS).prop_map(command),
        3 => prop::sample::select(raw.to_vec()).prop_map(Act::Raw),
        2 => (-50.0..550.0, -50.0..550.0).prop_map(|pixel| Act::Raw(Event::Move(pixel.into()))),
        1 => (prop::sample::select(&Setting::ALL[..]), 0.2..0.7).prop_map(slide),
        1 => (1..20usize).prop_map(Act::Wait),
    ]
}

fn play(mut user: User, acts: Vec<Act>) -> User {
    user.slides(Setting::Size, 0.4);
    for act in acts {
        match act {
            Act::Stroke(key, others, path) => {
                user.types(&format!("{key}{}", "a".repeat(others)));
                user.strokes(&path, 2);
            }
            Act::Change(place, command) => {
                user.types("e");
                user.strokes(&[place], 1);
                user.asks(command);
            }
            Act::Raw(event) => user.player.handle(event),
            Act::Wait(frames) => user.wait(frames),
        }
        assert_eq!(user.fault(), None);
    }
    user.picture();
    user.player.handle(Event::Release(Button::Tool));
    assert!(user.world().clone().step().is_ok());
    user
}

proptest! {
    #![proptest_config(Config {
        cases: 200,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    })]

    #[test]
    fn random_play_is_never_refused_and_leaves_a_scene_that_opens(acts in prop::collection::vec(act(), 1..30)) {
        let mut user = play(User::new(CROWDED), acts);
        let opened = user.reopens();
        prop_assert_eq!(script_counts(&opened), script_counts(user.player.simulation()));
        user.types("r");
        prop_assert_eq!(user.world().state_hash(), opened.world().state_hash());
        user.types(&"z".repeat(40));
        prop_assert_eq!(user.text(), CROWDED);
    }

    #[test]
    fn random_play_on_a_snapshot_is_never_refused(acts in prop::collection::vec(act(), 1..30)) {
        let snapshot = Simulation::from_toml(CROWDED).unwrap().to_snapshot();
        play(User::new(snapshot), acts);
    }
}
