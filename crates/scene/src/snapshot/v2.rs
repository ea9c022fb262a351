//! What version 2 adds to version 1. Like that, it is frozen: its names are the format.

use jostle_core::World;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(super) struct Options {
    sleep: bool,
}

impl Options {
    pub fn of(world: &World) -> Self {
        Self {
            sleep: world.sleep(),
        }
    }

    pub fn apply(self, world: &mut World) {
        world.set_sleep(self.sleep);
    }
}
