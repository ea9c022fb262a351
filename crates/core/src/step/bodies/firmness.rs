//! How stiff the bodies' constraints are, in steps a frame.

use crate::model::Model;
use crate::step::control::{PLENTY, SPARE_WORK};

/// The least and the most. With the least, a pyramid of twenty rows settles by 0.2% of a crate.
const RANGE: [f32; 2] = [12.0, 64.0];
/// A contact may give by this share of the lesser thickness, and a joint by that of the lesser size.
pub(super) const MOST_GIVE: [f32; 2] = [0.2, 0.004];
/// The shares by which it falls and rises in a frame. A blow is over before it has risen much.
const EASING: [f32; 2] = [0.01, 0.04];
/// It falls only once the load has asked for less than this share of it, for this many frames. If it followed a swinging load,
/// it would pump the swing.
const SURPLUS: f32 = 0.6;
const PATIENCE: u32 = 60;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Firmness {
    /// Zero at first.
    pub steps: f32,
    /// For how many frames it has had a surplus.
    pub idle_frames: u32,
}

impl Firmness {
    /// As a frame begins.
    pub(super) fn fit(&mut self, model: &Model) {
        // A step of a body or a joint costs about four substeps of a ball.
        let work = 4 * (model.bodies.live + model.joints.all.len());
        let spare = if model.joints.is_empty() {
            0.0
        } else {
            SPARE_WORK / work as f32
        };
        self.steps = self.steps.max(spare.clamp(RANGE[0], PLENTY));
    }

    /// `loads` has the squares of the frequencies at which a contact would give by its thickness, and a joint by its size.
    pub(super) fn follow(&mut self, loads: [f32; 2], frame_rate: f32) {
        let frequency = (loads[0] / MOST_GIVE[0])
            .max(loads[1] / MOST_GIVE[1])
            .sqrt();
        let wanted = frequency / frame_rate;
        let is_idle = wanted < SURPLUS * self.steps;
        self.idle_frames = if is_idle {
            self.idle_frames.saturating_add(1)
        } else {
            0
        };
        if wanted > self.steps {
            self.steps = (self.steps * (1.0 + EASING[1])).min(RANGE[1]);
        } else if self.idle_frames > PATIENCE {
            self.steps *= 1.0 - EASING[0];
        }
    }
}
