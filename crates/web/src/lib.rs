//! The WebAssembly part of the JavaScript package. `js/` gives it its JavaScript face.
//!
//! Arrays are copied on their way in and out, so none can go stale when the memory grows.

mod values;

use jostle_bindings::{self as bindings, Call, Given, NewBalls, Painter, Simulation};
use wasm_bindgen::prelude::*;

use values::{Object, Passed, as_numbers};

fn thrown<T>(outcome: bindings::Result<T>) -> Result<T, JsValue> {
    outcome.map_err(Passed::thrown)
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Native {
    simulation: Simulation,
    painter: Painter,
}

impl Native {
    fn holding(simulation: bindings::Result<Simulation>) -> Result<Self, JsValue> {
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

    pub fn built_in(name: &str) -> Result<Self, JsValue> {
        Self::holding(bindings::load_built_in(name))
    }

    pub fn from_toml(text: &str) -> Result<Self, JsValue> {
        Self::holding(Simulation::from_toml(text))
    }

    pub fn from_snapshot(data: &[u8]) -> Result<Self, JsValue> {
        Self::holding(Simulation::from_snapshot(data))
    }

    pub fn to_snapshot(&self) -> Vec<u8> {
        self.simulation.to_snapshot()
    }

    pub fn call(&mut self, name: &str, values: Object) -> Result<JsValue, JsValue> {
        let call = Call::prepare(name, values::items(values))?;
        thrown(call(&mut self.simulation)).map(values::returned)
    }

    pub fn step(&mut self) -> Result<(), JsValue> {
        thrown(self.simulation.step())
    }

    pub fn add_balls(
        &mut self,
        shared: JsValue,
        positions: &[f32],
        velocity: &[f32],
        radius: &[f32],
        mass: &[f32],
        color: &[u8],
    ) -> Result<Vec<f64>, JsValue> {
        let new = NewBalls {
            shared: &bindings::copy("options", &Passed(shared))?,
            positions,
            velocity,
            radius,
            mass,
            color,
        };
        thrown(bindings::add_balls(&mut self.simulation, new)).map(as_numbers)
    }

    /// Says whether so many more balls would fit, before their arrays are copied in.
    pub fn check_room(&self, balls: f64) -> Result<(), JsValue> {
        thrown(bindings::check_room(self.simulation.world(), balls, 0.0))
    }

    pub fn length_of(&self, array: &str) -> usize {
        bindings::length_of(&self.simulation, array)
    }

    pub fn read(&self, array: &str, out: &mut [f32]) -> Result<(), JsValue> {
        thrown(bindings::read(&self.simulation, array, out))
    }

    pub fn write(&mut self, array: &str, values: &[f32]) -> Result<(), JsValue> {
        thrown(bindings::write(&mut self.simulation, array, values))
    }

    pub fn draw(&mut self, width: usize, height: usize) -> Result<Vec<u8>, JsValue> {
        thrown(self.painter.draw(&self.simulation, [width, height]))?;
        thrown(self.painter.bytes::<4>())
    }
}

#[wasm_bindgen]
pub fn scene_names() -> Vec<String> {
    bindings::scene_names()
}

#[wasm_bindgen]
pub fn scene_text(name: &str) -> Result<String, JsValue> {
    thrown(bindings::scene_text(name)).map(String::from)
}
