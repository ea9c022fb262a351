//! The settings that slide. A front knows only positions from 0 to 1.

use glam::Vec2;
use jostle_core::World;
use jostle_core::internal::{ball_views, row_count};
use jostle_render::extent;
use jostle_scene::Simulation;
use jostle_scene::internal::emitter_views;
use toml_edit::Value;

use crate::keys::{exact, list, rounded};
use crate::notation::{brief, significant};

/// The ends of the sliders: in the scene's usual radius, and in points.
const SIZE: [f64; 2] = [0.5, 16.0];
const BRUSH: [f64; 2] = [3.0, 192.0];
/// Where on its slider there is no gravity, and where the usual. It goes with the square of the way from the first.
const GRAVITY: [f64; 2] = [0.25, 0.625];
/// The shorter side of a scene has this many of the scene's points.
const SCENE_POINTS: f32 = 480.0;

/// What a slider sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "their hints describe them")]
pub enum Setting {
    Size,
    Brush,
    Gravity,
    Friction,
    Bounce,
    Density,
    OwnFriction,
    OwnBounce,
    Color,
    Motor,
}

impl Setting {
    /// In the order that they are shown. The last five take the place of the others while something is selected.
    pub const ALL: [Self; 10] = [
        Self::Size,
        Self::Brush,
        Self::Gravity,
        Self::Friction,
        Self::Bounce,
        Self::Density,
        Self::OwnFriction,
        Self::OwnBounce,
        Self::Color,
        Self::Motor,
    ];

    /// Its name on the screen, and what it does.
    pub fn label_and_hint(self) -> [&'static str; 2] {
        match self {
            Self::Size => ["Size", "The radius of what is poured (keys < and >)"],
            Self::Brush => ["Brush", "The radius of the brush (keys [ and ])"],
            Self::Gravity => ["Gravity", "How hard things fall"],
            Self::Friction => ["Friction", "The grip of whatever has none of its own"],
            Self::Bounce => ["Bounce", "The share of its speed that a bounce keeps"],
            Self::Density => ["Density", "Its mass for its area. Poured water has 1"],
            Self::OwnFriction => ["Friction", "Its own grip"],
            Self::OwnBounce => ["Bounce", "The share of its speed that its bounces keep"],
            Self::Color => ["Colour", "Its hue"],
            Self::Motor => [
                "Motor",
                "How fast it runs. To the right is clockwise, or the way it was drawn",
            ],
        }
    }

    pub(crate) fn is_of_selection(self) -> bool {
        self as usize >= Self::Density as usize
    }
}

/// One slider as it stands.
#[derive(Clone, Debug, PartialEq)]
pub struct Slider {
    /// What it sets.
    pub setting: Setting,
    /// From 0 to 1.
    pub position: f64,
    /// Its value.
    pub text: String,
}

impl Slider {
    pub(crate) fn new(setting: Setting, position: f64, text: String) -> Self {
        Self {
            setting,
            position: position.clamp(0.0, 1.0),
            text,
        }
    }
}

/// Evenly spaced ratios, from one end to the other.
pub(crate) fn geometric([low, high]: [f64; 2], position: f64) -> f32 {
    (low * (high / low).powf(position)) as f32
}

/// Fortieths reach no gravity, the usual one and a motor's stop exactly.
pub(crate) fn notched(position: f64) -> f64 {
    (position.clamp(0.0, 1.0) * 40.0).round() / 40.0
}

fn median(mut values: Vec<f32>) -> Option<f32> {
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied()
}

/// What is usual in a scene. No slider changes that, so each means the same once the scene has been opened again.
#[derive(Default)]
pub(crate) struct Measures {
    /// The length of one of the scene's points.
    pub unit: f32,
    pub density: f32,
    radius: f32,
    gravity: Vec2,
}

impl Measures {
    pub fn of(simulation: &Simulation) -> Self {
        const SAMPLE: usize = 999;
        let world = simulation.world();
        let [low, high] = extent(simulation).map(Vec2::from);
        let span = (high - low).max_element();
        let balls = ball_views(world, 0..row_count(world)).map(|ball| ball.radius);
        let taps = emitter_views(simulation).map(|tap| tap.radius);
        let radius = median(taps.chain(balls.take(SAMPLE)).collect()).unwrap_or(span / 320.0);
        let loose = world
            .balls()
            .take(SAMPLE)
            .filter(|ball| world.body_of(ball.id) == Ok(None));
        let density = median(
            loose
                .map(|ball| ball.mass / (std::f32::consts::PI * ball.radius * ball.radius))
                .collect(),
        );
        let line = Vec2::from(world.gravity()).normalize_or(Vec2::NEG_Y);
        let down = if (line.y, line.x) > (0.0, 0.0) {
            -line
        } else {
            line
        };
        Self {
            unit: (high - low).min_element() / SCENE_POINTS,
            density: 1000f32.powf(density.unwrap_or(1.0).log(1000.0).round()),
            radius: radius.max(span / 2000.0).min(span / 150.0),
            gravity: down * significant(0.25 * span, 1),
        }
    }
}

/// The sliders of a scene, and the two that belong to none.
pub(crate) struct Sliders {
    pub measures: Measures,
    size: f64,
    brush: f64,
}

impl Default for Sliders {
    fn default() -> Self {
        Self {
            measures: Measures::default(),
            size: 0.2,
            brush: 0.5,
        }
    }
}

impl Sliders {
    /// Of what is poured.
    pub fn radius(&self) -> f32 {
        significant(self.measures.radius * geometric(SIZE, self.size), 2)
    }

    /// Its radius in points.
    pub fn brush(&self) -> f32 {
        geometric(BRUSH, self.brush)
    }

    pub fn all(&self, world: &World) -> Vec<Slider> {
        let usual = self.measures.gravity;
        let gravity = Vec2::from(world.gravity()).dot(usual.normalize_or_zero());
        let way = f64::from((gravity.abs() / usual.length()).sqrt().copysign(gravity));
        let sliders = [
            (Setting::Size, self.size, self.radius()),
            (Setting::Brush, self.brush, self.brush().round()),
            (
                Setting::Gravity,
                GRAVITY[0] + way * (GRAVITY[1] - GRAVITY[0]),
                gravity,
            ),
            (Setting::Friction, world.friction().into(), world.friction()),
            (
                Setting::Bounce,
                world.restitution().into(),
                world.restitution(),
            ),
        ];
        sliders
            .map(|(setting, position, value)| Slider::new(setting, position, brief(value)))
            .into()
    }

    /// Moves a slider. One that belongs to the world returns the key of `[world]` to set, and its value.
    pub fn slide(&mut self, setting: Setting, position: f64) -> Option<(&'static str, Value)> {
        match setting {
            Setting::Size => self.size = position,
            Setting::Brush => self.brush = position,
            Setting::Gravity => {
                let way = ((position - GRAVITY[0]) / (GRAVITY[1] - GRAVITY[0])) as f32;
                let gravity = self.measures.gravity * way * way.abs();
                return Some((
                    "gravity",
                    list(gravity.to_array().map(|part| exact(significant(part, 3)))),
                ));
            }
            Setting::Friction => return Some(("friction", rounded(position as f32))),
            Setting::Bounce => return Some(("restitution", rounded(position as f32))),
            _ => {}
        }
        None
    }
}
