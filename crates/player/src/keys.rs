//! The keys and values of a scene's tables, to write and to read.

use glam::{Affine2, Vec2};
use jostle_core::BallId;
use toml_edit::{Array, Item, Table, Value};

use crate::notation::{significant, spelled};

/// A table in the making.
#[derive(Clone, Default)]
#[must_use]
pub(crate) struct Keys(pub Table);

impl Keys {
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        replace(&mut self.0[key], value.into());
        self
    }

    pub fn maybe(self, key: &str, value: Option<impl Into<Value>>) -> Self {
        match value {
            Some(value) => self.with(key, value),
            None => self,
        }
    }

    /// Followed by more.
    pub fn and(mut self, more: &Self) -> Self {
        self.0.extend(more.0.clone());
        self
    }
}

/// Starts a table.
pub(crate) fn key(key: &str, value: impl Into<Value>) -> Keys {
    Keys::default().with(key, value)
}

impl From<Keys> for Value {
    fn from(keys: Keys) -> Self {
        keys.0.into_inline_table().into()
    }
}

/// Changes a value, and keeps the comment beside it.
pub(crate) fn replace(item: &mut Item, mut value: Value) {
    match item.as_value() {
        Some(old) => *value.decor_mut() = old.decor().clone(),
        None => value.decor_mut().clear(),
    }
    *item = value.into();
}

pub(crate) fn exact(value: f32) -> Value {
    spelled(value).parse().unwrap_or(f64::from(value).into())
}

/// To three significant digits.
pub(crate) fn rounded(value: f32) -> Value {
    exact(significant(value, 3))
}

pub(crate) fn list(values: impl IntoIterator<Item = impl Into<Value>>) -> Value {
    values.into_iter().collect()
}

/// The stage turns it into a name.
pub(crate) fn id_of(ball: BallId) -> Value {
    ball.serial().cast_signed().into()
}

pub(crate) fn number_in(value: &Value) -> Option<f32> {
    let whole = value.as_integer().map(|whole| whole as f64);
    whole.or(value.as_float()).map(|number| number as f32)
}

/// That of a key.
pub(crate) fn number_at(item: Option<&Item>) -> Option<f32> {
    number_in(item?.as_value()?)
}

pub(crate) fn point_in(value: &Value) -> Option<Vec2> {
    let numbers = value.as_array()?;
    Some(Vec2::new(
        number_in(numbers.get(0)?)?,
        number_in(numbers.get(1)?)?,
    ))
}

/// Writes places no more finely than they matter.
#[derive(Clone, Copy)]
pub(crate) struct Ruler {
    step: f64,
}

impl Ruler {
    /// One whose marks are a power of ten apart, and at most this.
    pub fn finer_than(length: f32) -> Self {
        let power = f64::from(length.max(f32::MIN_POSITIVE)).log10().floor();
        Self {
            step: 10f64.powf(power),
        }
    }

    /// The nearest place on its marks.
    pub fn snap(self, point: Vec2) -> Vec2 {
        ((point.as_dvec2() / self.step).round() * self.step).as_vec2()
    }

    pub fn point(self, point: Vec2) -> Value {
        list(self.snap(point).to_array().map(exact))
    }

    /// A list, on one line if it is short.
    pub fn points(self, points: &[Vec2]) -> Value {
        const ON_A_LINE: usize = 4;
        let mut all: Array = points.iter().map(|&point| self.point(point)).collect();
        if points.len() > ON_A_LINE {
            for first in all.iter_mut().step_by(ON_A_LINE) {
                first.decor_mut().set_prefix("\n    ");
            }
            all.set_trailing_comma(true);
            all.set_trailing("\n");
        }
        all.into()
    }

    pub fn stroke(self, path: &[Vec2], radius: f32) -> Value {
        key("radius", rounded(radius))
            .with("path", self.points(path))
            .into()
    }

    /// Moves the point or the list of points in a value. It leaves any other value alone.
    pub fn carry(self, value: &mut Value, motion: Affine2) {
        if let Some(point) = point_in(value) {
            let decor = value.decor().clone();
            *value = self.point(motion.transform_point2(point));
            *value.decor_mut() = decor;
        } else if let Some(points) = value.as_array_mut() {
            points
                .iter_mut()
                .for_each(|point| self.carry(point, motion));
        }
    }
}

/// A vector whose length does not matter.
pub(crate) fn direction(way: Vec2) -> Value {
    Ruler::finer_than(0.005).point(way.normalize_or_zero())
}

/// The places of many balls of this radius. Coarse marks, and rows from the bottom up, keep a link to them short.
pub(crate) fn cloud(points: impl Iterator<Item = Vec2>, radius: f32) -> Value {
    let most = 0.25 * radius;
    let power = Ruler::finer_than(most).step;
    let mut steps = [5.0, 2.0].into_iter().map(|times| times * power);
    let ruler = Ruler {
        step: steps.find(|&step| step <= most.into()).unwrap_or(power),
    };
    let mut points: Vec<Vec2> = points.map(|point| ruler.snap(point) + 0.0).collect();
    points.sort_by(|a, b| a.y.total_cmp(&b.y).then(a.x.total_cmp(&b.x)));
    ruler.points(&points)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_are_short_in_any_units() {
        let written = |step: f32, unit: f32| {
            Ruler::finer_than(step)
                .point(Vec2::new(12.3456, -0.001) * unit)
                .to_string()
        };
        assert_eq!(written(0.3, 1.0), "[12.3, 0]");
        assert_eq!(written(3e-8, 1e-7), "[1.23e-6, 0]");
        assert_eq!(written(3e8, 1e9), "[1.23e10, 0]");
    }
}
