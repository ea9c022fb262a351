use crate::base::error::{Result, invalid};
use crate::base::{check, limits};

/// How many substeps make a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Substeps {
    /// As many as the state needs, up to [`limits::AUTO_SUBSTEPS`].
    #[default]
    Auto,
    /// Exactly this many.
    Fixed(u32),
}

/// How pairs of balls that may touch are found. The contact rule is the same for both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Broadphase {
    /// A spatial-hash grid: time grows with the number of balls.
    #[default]
    Grid,
    /// Every pair, every substep: time grows with its square.
    Naive,
}

/// The wall around a world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Container {
    /// An upright rectangle.
    Box {
        /// The lower left corner.
        min: [f32; 2],
        /// The upper right corner.
        max: [f32; 2],
    },
    /// A round bowl, closed at the top.
    Circle {
        /// Its centre.
        center: [f32; 2],
        /// Its inner radius.
        radius: f32,
    },
}

impl Container {
    pub(crate) fn check(&self) -> Result<()> {
        match *self {
            Self::Box { min, max } => {
                check::point("min", min)?;
                check::point("max", max)?;
                if min[0] >= max[0] || min[1] >= max[1] {
                    return Err(invalid(
                        "max",
                        format_args!("{max:?} must be above and to the right of `min` {min:?}"),
                    ));
                }
            }
            Self::Circle { center, radius } => {
                check::point("center", center)?;
                check::between("radius", radius, [limits::RADIUS[0], limits::MAGNITUDE])?;
            }
        }
        Ok(())
    }
}

/// What applies to the whole world.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "as in `World`")]
pub struct Settings {
    pub broadphase: Broadphase,
    pub gravity: [f32; 2],
    pub drag: f32,
    pub frame_rate: f32,
    /// `None` is automatic.
    pub substeps: Option<u32>,
    pub impact_threshold: Option<f32>,
    pub sleep: bool,
    /// `None` is a number of frames.
    pub growth_time: Option<f32>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            broadphase: Broadphase::Grid,
            gravity: [0.0, -9.81],
            drag: 0.0,
            frame_rate: 60.0,
            substeps: None,
            impact_threshold: None,
            sleep: true,
            growth_time: None,
        }
    }
}

/// Simulated time, counted in frames so that it does not drift.
#[derive(Clone, Copy, Debug, Default)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Clock {
    pub frame: u64,
    /// The frame and the time at which the frame rate last changed.
    pub rate_frame: u64,
    pub rate_time: f64,
}

impl Clock {
    pub(crate) fn time(&self, frame_rate: f32) -> f64 {
        self.rate_time + self.frame.saturating_sub(self.rate_frame) as f64 / f64::from(frame_rate)
    }
}
