//! Range checks. Each names the property as scene files do, so a loader can point at the line.

use crate::base::error::{Result, invalid};
use crate::base::limits::MAGNITUDE;

/// Accepts a value from `low` to `high`.
pub fn between(key: &'static str, value: f32, [low, high]: [f32; 2]) -> Result<f32> {
    if !value.is_finite() {
        Err(invalid(
            key,
            format_args!("must be a finite number, not {value}"),
        ))
    } else if value <= 0.0 && low > 0.0 {
        Err(invalid(
            key,
            format_args!("must be more than zero, not {value}"),
        ))
    } else if value < 0.0 && low == 0.0 {
        Err(invalid(
            key,
            format_args!("must be zero or more, not {value}"),
        ))
    } else if value < low || value > high {
        let limit = if value < low { low } else { high };
        Err(invalid(
            key,
            format_args!("is {value:e}, past the limit of {limit:e}; choose other units"),
        ))
    } else {
        Ok(value)
    }
}

/// Accepts any value of a workable size.
pub fn scalar(key: &'static str, value: f32) -> Result<f32> {
    between(key, value, [-MAGNITUDE, MAGNITUDE])
}

/// Accepts a position or a vector of a workable size.
pub fn point(key: &'static str, value: impl Into<[f32; 2]>) -> Result<[f32; 2]> {
    let [x, y] = value.into();
    Ok([scalar(key, x)?, scalar(key, y)?])
}

/// Accepts zero and anything finite above it.
pub fn at_least_zero(key: &'static str, value: f32) -> Result<f32> {
    between(key, value, [0.0, f32::MAX])
}

/// Accepts anything finite above zero.
pub fn positive(key: &'static str, value: f32) -> Result<f32> {
    between(key, value, [f32::MIN_POSITIVE, f32::MAX])
}

/// Accepts a value from zero to one.
pub fn fraction(key: &'static str, value: f32) -> Result<f32> {
    if (0.0..=1.0).contains(&value) {
        Ok(value)
    } else {
        Err(invalid(
            key,
            format_args!("must be from 0 to 1, not {value}"),
        ))
    }
}

/// Accepts the optional friction and restitution of a surface.
pub(crate) fn material(friction: Option<f32>, restitution: Option<f32>) -> Result<()> {
    friction
        .map(|value| between("friction", value, [0.0, MAGNITUDE]))
        .transpose()?;
    restitution
        .map(|value| fraction("restitution", value))
        .transpose()?;
    Ok(())
}

/// Accepts any finite value.
pub(crate) fn finite(key: &'static str, value: f32) -> Result<f32> {
    between(key, value, [f32::MIN, f32::MAX])
}

pub(crate) fn rolling_friction(share: f32) -> Result<f32> {
    between("rolling_friction", share, [0.0, MAGNITUDE])
}
