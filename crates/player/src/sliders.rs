//! The settings that slide. A front knows only positions from 0 to 1.

use glam::Vec2;
use jostle_core::World;
use jostle_core::internal::{ball_views, row_count};
use jostle_render::extent;
use jostle_scene::Simulation;
use jostle_scene::internal::emitter_views;

use crate::notation::{brief, exact, significant};

/// The ends of the sliders: in the scene's own gravity, in its usual radius, and in points.
const GRAVITY: [f64; 2] = [-1.0, 3.0];
const SIZE: [f64; 2] = [0.5, 16.0];
const BRUSH: [f64; 2] = [3.0, 192.0];

/// What a slider sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "their hints describe them")]
pub enum Setting {
    Size,
    Brush,
    Gravity,
    Friction,
    Bounce,
}

impl Setting {
    /// In the order that they are shown.
    pub const ALL: [Self; 5] = [
        Self::Size,
        Self::Brush,
        Self::Gravity,
        Self::Friction,
        Self::Bounce,
    ];

    /// Its name on the screen.
    pub fn label(self) -> String {
        format!("{self:?}")
    }

    /// What it does.
    pub fn hint(self) -> &'static str {
        match self {
            Self::Size => "The radius of what is poured (keys < and >)",
            Self::Brush => "The radius of the brush (keys [ and ])",
            Self::Gravity => "How hard things fall",
            Self::Friction => "The grip of whatever has none of its own",
            Self::Bounce => "The share of its speed that a bounce keeps",
        }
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

/// Evenly spaced ratios, from one end to the other.
fn geometric([low, high]: [f64; 2], position: f64) -> f32 {
    (low * (high / low).powf(position)) as f32
}

/// What the sliders mean in one scene, and the two that belong to no scene.
pub(crate) struct Sliders {
    usual_radius: f32,
    usual_gravity: Vec2,
    size: f64,
    brush: f64,
}

impl Default for Sliders {
    fn default() -> Self {
        Self {
            usual_radius: 0.5,
            usual_gravity: Vec2::NEG_Y,
            size: 0.2,
            brush: 0.5,
        }
    }
}

impl Sliders {
    /// Takes the measure of a new scene.
    pub fn suit(&mut self, simulation: &Simulation) {
        let world = simulation.world();
        let [low, high] = extent(simulation).map(Vec2::from);
        let span = (high - low).max_element();
        let balls = ball_views(world, 0..row_count(world)).map(|ball| ball.radius);
        let taps = emitter_views(simulation).map(|tap| tap.radius);
        let mut radii: Vec<f32> = taps.chain(balls.take(999)).collect();
        radii.sort_by(f32::total_cmp);
        let median = radii.get(radii.len() / 2).copied().unwrap_or(span / 320.0);
        self.usual_radius = median.max(span / 2000.0).min(span / 150.0);
        let gravity = Vec2::from(world.gravity());
        self.usual_gravity = if gravity.length() > 0.0 {
            gravity
        } else {
            Vec2::NEG_Y * significant(0.25 * span, 1)
        };
    }

    /// Of what is poured.
    pub fn radius(&self) -> f32 {
        significant(self.usual_radius * geometric(SIZE, self.size), 2)
    }

    /// Its radius in points.
    pub fn brush(&self) -> f32 {
        geometric(BRUSH, self.brush)
    }

    pub fn read(&self, setting: Setting, world: &World) -> Slider {
        let (position, value) = match setting {
            Setting::Size => (self.size, self.radius()),
            Setting::Brush => (self.brush, self.brush().round()),
            Setting::Gravity => {
                let strength =
                    Vec2::from(world.gravity()).dot(self.usual_gravity.normalize_or_zero());
                let ratio = f64::from(strength / self.usual_gravity.length());
                ((ratio - GRAVITY[0]) / (GRAVITY[1] - GRAVITY[0]), strength)
            }
            Setting::Friction => (world.friction().into(), world.friction()),
            Setting::Bounce => (world.restitution().into(), world.restitution()),
        };
        Slider {
            setting,
            position: position.clamp(0.0, 1.0),
            text: brief(value),
        }
    }

    /// Moves a slider. One that belongs to the scene returns the key of `[world]` to set, and its value.
    pub fn slide(&mut self, setting: Setting, position: f64) -> Option<(&'static str, String)> {
        // Fortieths reach no gravity, and the scene's own, exactly.
        let position = (position.clamp(0.0, 1.0) * 40.0).round() / 40.0;
        match setting {
            Setting::Size => self.size = position,
            Setting::Brush => self.brush = position,
            Setting::Gravity => {
                let ratio = GRAVITY[0] + position * (GRAVITY[1] - GRAVITY[0]);
                let [x, y] = (self.usual_gravity * ratio as f32)
                    .to_array()
                    .map(|part| exact(significant(part, 4)));
                return Some(("gravity", format!("[{x}, {y}]")));
            }
            Setting::Friction => return Some(("friction", brief(position as f32))),
            Setting::Bounce => return Some(("restitution", brief(position as f32))),
        }
        None
    }
}
