//! The one pace at which things get out of a state that no force put them in.
//!
//! A ball with no room grows, and one in a wall is moved out, by its radius in this time. A ring regains its area in it. What
//! adds up along a chain takes twice as long: the creep of links, and the parting of two rings.

/// A second, at the default frame rate. It is slow beside a fall, and still quick to the eye.
pub(crate) const RECOVERY_FRAMES: f32 = 60.0;
/// A contact or link that is driven at a steady speed lags by up to this many substeps or passes of that speed.
pub(crate) const LAG: f32 = 4.0;
