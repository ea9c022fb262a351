//! What many tables do with their keys.

use std::collections::BTreeMap;

use jostle_core::internal::{error, invalid};
use jostle_core::{Error, ErrorKind, Result};

use super::tables::{Circle, Rectangle};
use crate::region::Area;

pub(super) fn duplicate(name: &str) -> Error {
    invalid(
        "name",
        format_args!("{name:?} is a duplicate; give each its own name"),
    )
}

pub(super) fn register(
    names: &mut BTreeMap<String, u64>,
    name: &Option<String>,
    serial: u64,
) -> Result<()> {
    match name {
        Some(name) if names.insert(name.clone(), serial).is_some() => Err(duplicate(name)),
        _ => Ok(()),
    }
}

pub(super) fn one_of<T, const COUNT: usize>(keys: &str, choices: [Option<T>; COUNT]) -> Result<T> {
    let mut given = choices.into_iter().flatten();
    match (given.next(), given.next()) {
        (Some(only), None) => Ok(only),
        (None, _) => Err(error(
            ErrorKind::Invalid,
            format!("this table needs one of {keys}"),
        )),
        _ => Err(error(
            ErrorKind::Invalid,
            format!("this table takes only one of {keys}; remove the others"),
        )),
    }
}

pub(super) fn area(rectangle: &Option<Rectangle>, circle: &Option<Circle>) -> Result<Area> {
    let rectangle = rectangle.as_ref().map(|corners| Area::Box {
        min: corners.min.0,
        max: corners.max.0,
    });
    let circle = circle.as_ref().map(|circle| Area::Circle {
        center: circle.center.0,
        radius: circle.radius,
    });
    one_of("`box` and `circle`", [rectangle, circle])
}

/// Lets a definition take a value that a table may have left out.
pub(super) trait Maybe: Sized {
    fn maybe<T>(self, value: Option<T>, with: impl FnOnce(Self, T) -> Self) -> Self {
        match value {
            Some(value) => with(self, value),
            None => self,
        }
    }
}

impl<T> Maybe for T {}
