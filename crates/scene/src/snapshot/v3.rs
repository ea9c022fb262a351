//! What version 3 adds to version 2. Like that, it is frozen: its names are the format.

use jostle_core::internal as live;
use serde::{Deserialize, Serialize};

/// The `BODY` section.
#[derive(Serialize, Deserialize)]
pub(super) struct Bodies {
    bodies: Vec<StoredBody>,
    next_body: u64,
}

#[derive(Serialize, Deserialize)]
struct StoredBody(#[serde(with = "Body")] live::BodyState);

#[derive(Serialize, Deserialize)]
#[serde(remote = "live::BodyState")]
struct Body {
    id: u64,
    position: [f64; 2],
    angle: f64,
    velocity: [f32; 2],
    spin: f32,
    mass: f32,
    gyration: f32,
    turns: bool,
    tag: u64,
    corners: Vec<[f32; 2]>,
    marks: Vec<(u64, [f32; 2])>,
    first_side: u64,
}

impl Bodies {
    pub fn of(setup: &live::Setup) -> Self {
        Self {
            bodies: setup.bodies.iter().cloned().map(StoredBody).collect(),
            next_body: setup.next_ids.body,
        }
    }

    pub fn add_to(self, setup: &mut live::Setup) {
        setup.bodies = self.bodies.into_iter().map(|body| body.0).collect();
        setup.next_ids.body = self.next_body;
    }
}
