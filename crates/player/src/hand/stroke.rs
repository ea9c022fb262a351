//! The pointer's way from press to release.

use glam::Vec2;

use crate::notation::Ruler;

/// A stroke that stays within this many points of its start is a click.
const CLICK_POINTS: f32 = 5.0;

/// The way that the pointer has gone with the button down, in the world's units.
#[derive(Clone)]
pub(crate) struct Stroke {
    /// It is never empty.
    pub path: Vec<Vec2>,
    /// The length of one point of the screen.
    pub point: f32,
    /// The radius of the brush.
    pub brush: f32,
}

impl Stroke {
    pub fn start(&self) -> Vec2 {
        self.path[0]
    }

    pub fn end(&self) -> Vec2 {
        self.path[self.path.len() - 1]
    }

    /// From its start to its end. `None` if it is a click.
    pub fn drag(&self) -> Option<Vec2> {
        let drag = self.end() - self.start();
        (drag.length() > CLICK_POINTS * self.point).then_some(drag)
    }

    pub(super) fn ruler(&self) -> Ruler {
        Ruler::finer_than(self.point)
    }
}
