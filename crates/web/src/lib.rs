//! The WebAssembly part of the JavaScript package. `js/` gives it its JavaScript face.
//!
//! Arrays are copied on their way in and out, so none can go stale when the memory grows.

use jostle_bindings::{self as bindings, NewBalls, Painter, Simulation};
use wasm_bindgen::prelude::*;

fn thrown<T>(outcome: bindings::Result<T>) -> Result<T, JsError> {
    outcome.map_err(|error| JsError::new(&bindings::message_of(&error)))
}

/// A number is exact for longer than any run could go on making balls.
fn as_numbers(ids: Vec<u64>) -> Vec<f64> {
    ids.into_iter().map(|id| id as f64).collect()
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Native {
    simulation: Simulation,
    painter: Painter,
}

impl Native {
    fn holding(simulation: bindings::Result<Simulation>) -> Result<Self, JsError> {
        Ok(Self {
            simulation: thrown(simulation)?,
            painter: Painter::default(),
        })
    }
}

#[wasm_bindgen]
impl Native {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn built_in(name: &str) -> Result<Self, JsError> {
        Self::holding(bindings::load_built_in(name))
    }

    pub fn from_toml(text: &str) -> Result<Self, JsError> {
        Self::holding(Simulation::from_toml(text))
    }

    pub fn from_snapshot(data: &[u8]) -> Result<Self, JsError> {
        Self::holding(Simulation::from_snapshot(data))
    }

    pub fn to_snapshot(&self) -> Vec<u8> {
        self.simulation.to_snapshot()
    }

    pub fn call(&mut self, name: &str, arguments: &str) -> Result<String, JsError> {
        thrown(bindings::call(&mut self.simulation, name, arguments))
    }

    pub fn step(&mut self) -> Result<(), JsError> {
        thrown(self.simulation.step())
    }

    pub fn add_balls(
        &mut self,
        shared: &str,
        positions: &[f32],
        velocity: &[f32],
        radius: &[f32],
        mass: &[f32],
        color: &[u8],
    ) -> Result<Vec<f64>, JsError> {
        let new = NewBalls {
            shared,
            positions,
            velocity,
            radius,
            mass,
            color,
        };
        thrown(bindings::add_balls(&mut self.simulation, new)).map(as_numbers)
    }

    /// Says whether so many more balls would fit, before their arrays are copied in.
    pub fn check_room(&self, balls: f64) -> Result<(), JsError> {
        thrown(bindings::check_room(self.simulation.world(), balls, 0.0))
    }

    pub fn ids(&self) -> Vec<f64> {
        as_numbers(bindings::ids(&self.simulation))
    }

    pub fn length_of(&self, array: &str) -> usize {
        bindings::length_of(&self.simulation, array)
    }

    pub fn read(&self, array: &str, out: &mut [f32]) -> Result<(), JsError> {
        thrown(bindings::read(&self.simulation, array, out))
    }

    pub fn write(&mut self, array: &str, values: &[f32]) -> Result<(), JsError> {
        thrown(bindings::write(&mut self.simulation, array, values))
    }

    pub fn draw(&mut self, width: usize, height: usize) -> Result<Vec<u8>, JsError> {
        thrown(self.painter.draw(&self.simulation, [width, height]))
    }
}

#[wasm_bindgen]
pub fn scene_names() -> Vec<String> {
    bindings::scene_names()
}

#[wasm_bindgen]
pub fn scene_text(name: &str) -> Result<String, JsError> {
    thrown(bindings::scene_text(name)).map(String::from)
}
