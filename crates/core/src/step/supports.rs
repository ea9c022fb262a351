//! The forces with which walls and solid links held balls in the last substep of a frame. A sleeper keeps those that it had.

use std::sync::OnceLock;

use glam::{DVec2, Vec2};

use crate::base::ids::BallId;
use crate::model::balls::Balls;
use crate::model::balls::flags::IN_ISLAND;
use crate::model::event::Target;

/// One push of a wall or a solid link.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Support {
    pub ball: BallId,
    pub target: Target,
    pub point: DVec2,
    /// It points at the ball. It is zero if what was pushed is a solid link that starts at the ball.
    pub normal: Vec2,
    /// An impulse until the frame ends.
    pub force: Vec2,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Supports {
    all: Vec<Support>,
    /// The same in order of ball, once anyone has asked.
    sorted: OnceLock<Vec<Support>>,
}

impl Supports {
    pub fn new(all: Vec<Support>) -> Self {
        Self {
            all,
            sorted: OnceLock::new(),
        }
    }

    pub fn all(&self) -> &[Support] {
        &self.all
    }

    pub fn of(&self, ball: BallId) -> &[Support] {
        let sorted = self.sorted.get_or_init(|| {
            let mut sorted = self.all.clone();
            sorted.sort_by_key(|support| support.ball);
            sorted
        });
        let first = sorted.partition_point(|support| support.ball < ball);
        let end = sorted.partition_point(|support| support.ball <= ball);
        &sorted[first..end]
    }

    /// Keeps only those of sleepers. It tells `in_island` of each that no substep works out any more.
    pub(super) fn keep_sleepers(&mut self, balls: &Balls, mut in_island: impl FnMut(&Support)) {
        self.all.retain(|support| {
            let Ok(row) = balls.row(support.ball) else {
                return false;
            };
            if balls.columns.has(row, IN_ISLAND) {
                in_island(support);
            }
            balls.columns.is_asleep(row)
        });
    }

    /// Adds the impulses of a substep of `dt`.
    pub(super) fn add(&mut self, impulses: impl Iterator<Item = Support>, dt: f32) {
        self.sorted.take();
        self.all.extend(impulses.map(|support| Support {
            force: support.force / dt,
            ..support
        }));
    }

    pub(super) fn clear(&mut self) {
        self.all.clear();
    }
}
