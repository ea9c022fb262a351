//! The loads that the guests' contacts had in the last substep.

use super::touch::{BallTouch, Party};
use crate::base::ids::BallId;
use crate::model::Model;
use crate::model::balls::NONE;

/// By the slots of their balls.
#[derive(Clone, Debug, Default)]
pub(super) struct RecentTouches {
    /// Each with the place of its ball's next.
    touches: Vec<(BallTouch, u32)>,
    newest: Vec<u32>,
}

impl RecentTouches {
    /// As a frame begins.
    pub fn recall(&mut self, model: &Model, touches: &[BallTouch]) {
        self.clear();
        if model.bodies.live > 0 || !model.joints.is_empty() {
            self.newest
                .resize(model.balls.directory.details.len(), NONE);
        }
        for touch in touches {
            if let Ok(slot) = model.balls.directory.slot(BallId(touch.ball)) {
                self.add(BallTouch {
                    ball: slot.into(),
                    ..*touch
                });
            }
        }
    }

    /// As it ends.
    pub fn by_id(&self, model: &Model) -> impl Iterator<Item = BallTouch> {
        self.touches.iter().map(|&(touch, _)| BallTouch {
            ball: model.balls.directory.details(touch.ball as u32).id.0,
            ..touch
        })
    }

    pub fn clear(&mut self) {
        for (touch, _) in &self.touches {
            self.newest[touch.ball as usize] = NONE;
        }
        self.touches.clear();
    }

    #[inline]
    pub fn add(&mut self, touch: BallTouch) {
        let slot = touch.ball as usize;
        let next = std::mem::replace(&mut self.newest[slot], self.touches.len() as u32);
        self.touches.push((touch, next));
    }

    #[inline]
    pub fn find(&self, slot: u32, party: Party) -> Option<&BallTouch> {
        let mut place = *self.newest.get(slot as usize)?;
        loop {
            let (touch, next) = self.touches.get(place as usize)?;
            if touch.other == party {
                return Some(touch);
            }
            place = *next;
        }
    }
}
