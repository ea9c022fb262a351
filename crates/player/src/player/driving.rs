//! The arrows drive the motors that ask for it, and otherwise pan.

use glam::DVec2;

use super::Player;
use crate::host::Host;

const PAN_POINTS: f64 = 40.0;
/// The camera keeps what is driven out of this share of the picture, on each side.
const BORDER: f64 = 0.2;
/// The share of the way to that which it goes in a frame.
const FOLLOWING: f64 = 0.1;

impl<H: Host> Player<H> {
    pub(super) fn press_arrow(&mut self, way: DVec2) {
        if way.x == 0.0 || self.steered.is_empty() {
            self.camera.pan(-way * PAN_POINTS * self.ratio);
        } else {
            self.steering = way.x as f32;
        }
    }

    pub(super) fn release_arrow(&mut self, way: DVec2) {
        if self.steering == way.x as f32 {
            self.steering = 0.0;
        }
    }

    /// Before each frame.
    pub(super) fn drive(&mut self) {
        let world = self.stage.simulation.world_mut();
        self.steered
            .iter()
            .for_each(|motor| motor.drive(world, self.steering));
        let driven = self.steered.iter().find_map(|motor| motor.place(world));
        // A room that is seen whole needs no following.
        let is_whole = world.container().is_some() && self.camera == self.fitted();
        if let Some(place) = driven.filter(|_| self.steering != 0.0 && !is_whole) {
            let (pixel, size) = (self.camera.to_pixel(place.into()), self.picture_size());
            self.camera
                .pan(FOLLOWING * (pixel.clamp(BORDER * size, (1.0 - BORDER) * size) - pixel));
        }
    }
}
