//! The laws of rigid bodies.

pub(crate) mod ball_contact;
pub(crate) mod joint;
pub(crate) mod manifold;
pub(crate) mod soft;
pub(crate) mod turn;
pub(crate) mod two_points;
