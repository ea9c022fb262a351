//! When a run ends.

use jostle_core::internal::{ball_views, row_count};
use jostle_scene::Simulation;
use jostle_scene::internal::is_scripted;

use crate::interrupt::was_interrupted;

/// At rest, speeds are below these for so many frames in a row. They are in radii per frame, to suit any units.
const RESTING_RMS_SPEED: f32 = 0.003;
const RESTING_TOP_SPEED: f32 = 0.03;
const RESTING_FRAMES: u64 = 30;

/// Decides when a run ends.
#[derive(Clone, Copy)]
pub struct Course {
    pub frames: u64,
    until_rest: bool,
    stepped: u64,
    still_frames: u64,
}

impl Course {
    pub fn new(frames: u64, until_rest: bool) -> Self {
        Self {
            frames,
            until_rest,
            stepped: 0,
            still_frames: 0,
        }
    }

    pub fn is_at_rest(&self) -> bool {
        self.still_frames >= RESTING_FRAMES
    }

    pub fn goes_on(&self) -> bool {
        self.stepped < self.frames && !self.is_at_rest() && !was_interrupted()
    }

    pub fn note_frame(&mut self, simulation: &Simulation) {
        self.stepped += 1;
        let is_still = self.until_rest && !is_scripted(simulation) && is_still(simulation);
        self.still_frames = if is_still { self.still_frames + 1 } else { 0 };
    }
}

fn is_still(simulation: &Simulation) -> bool {
    let world = simulation.world();
    let mut total = 0.0;
    let mut top = 0.0f32;
    for disc in ball_views(world, 0..row_count(world)) {
        let [x, y] = disc
            .velocity
            .map(|part| part / (disc.radius * world.frame_rate()));
        total += f64::from(x * x + y * y);
        top = top.max(x * x + y * y);
    }
    top.sqrt() < RESTING_TOP_SPEED
        && (total / world.ball_count().max(1) as f64).sqrt() < RESTING_RMS_SPEED.into()
}
