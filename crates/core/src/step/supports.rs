//! The forces with which walls and solid links held balls as a frame ended. A sleeper keeps those that it had.

use std::sync::OnceLock;

use glam::{DVec2, Vec2};

use crate::base::ids::{BallId, LinkId, ObstacleId};
use crate::base::order::Order;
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

/// One in a snapshot: the ids of its ball, and of the obstacle or else the link that pushed it, if that was not the container. Then the bits of
/// the point, the normal and the force.
pub type SupportState = (u64, [Option<u64>; 2], [u64; 2], [[u32; 2]; 2]);

impl Support {
    pub fn to_state(self) -> SupportState {
        let target = match self.target {
            Target::Obstacle(id) => [Some(id.0), None],
            Target::Link(id) => [None, Some(id.0)],
            _ => [None; 2],
        };
        let point = self.point.to_array().map(f64::to_bits);
        let vectors = [self.normal, self.force].map(|it| it.to_array().map(f32::to_bits));
        (self.ball.0, target, point, vectors)
    }

    pub fn from_state(&(ball, target, point, vectors): &SupportState) -> Self {
        let [normal, force] = vectors.map(|bits| Vec2::from(bits.map(f32::from_bits)));
        Self {
            ball: BallId(ball),
            target: match target {
                [Some(id), _] => Target::Obstacle(ObstacleId(id)),
                [None, Some(id)] => Target::Link(LinkId(id)),
                [None, None] => Target::Container,
            },
            point: point.map(f64::from_bits).into(),
            normal,
            force,
        }
    }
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
            sorted.order_stably_by_key(|support| support.ball);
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

    /// Adds the impulses of this much time.
    pub(super) fn add(&mut self, impulses: impl Iterator<Item = Support>, time: f32) {
        self.sorted.take();
        self.all.extend(impulses.map(|support| Support {
            force: support.force / time,
            ..support
        }));
    }

    pub(super) fn clear(&mut self) {
        self.all.clear();
    }
}
