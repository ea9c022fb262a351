//! What goes into the sweep of one ball past the walls, and what comes out.

use glam::DVec2;

use crate::model::balls::Columns;
use crate::model::groups::Groups;
use crate::model::walls::Walls;
use crate::model::walls::segment::Segment;
use crate::physics::spin::Spin;

#[derive(Clone, Copy)]
pub(crate) struct MovingBall {
    pub position: DVec2,
    /// What everything but the walls has made of its velocity, and what that was a substep ago.
    pub velocity: DVec2,
    pub velocity_before: DVec2,
    pub radius: f64,
    pub group: u8,
    pub spin: Spin,
}

impl MovingBall {
    /// The ball in a row, for a look at the walls around it.
    #[inline]
    pub fn at_rest(columns: &Columns<&mut [f32]>, row: usize, group: u8) -> Self {
        Self {
            position: columns.exact_position(row),
            velocity: DVec2::ZERO,
            velocity_before: DVec2::ZERO,
            radius: columns.radius[row].into(),
            group,
            spin: Spin::default(),
        }
    }
}

/// One wall's part in turning a ball.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WallContact {
    /// `None` is the container.
    pub obstacle: Option<u32>,
    pub point: DVec2,
    pub normal: DVec2,
    pub wall_velocity: DVec2,
    pub velocity_change: DVec2,
    /// Zero unless the ball was already on its way in.
    pub closing_speed: f64,
    /// Zero unless it bounced.
    pub restitution: f32,
}

#[derive(Clone, Copy)]
pub(crate) struct Path {
    pub travel: DVec2,
    pub velocity: DVec2,
    pub surface_speed: f64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct WallBuffers {
    pub nearby: Vec<Segment>,
    pub contacts: Vec<WallContact>,
}

#[derive(Clone, Copy)]
pub(crate) struct WallSweep<'a> {
    pub walls: &'a Walls,
    pub groups: &'a Groups,
    pub gravity: f32,
    pub frame_rate: f32,
    /// The sweep starts this long after the moment at which the obstacles stand, and lasts `dt`.
    pub elapsed: f64,
    pub dt: f64,
}
