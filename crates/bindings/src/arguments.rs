//! The arguments of a call, by name.

use jostle_core::internal::{Serial, error, invalid};
use jostle_core::{BallId, ErrorKind, Result};
use serde_json::Value;

pub(crate) fn parse(text: &str) -> Result<Value> {
    serde_json::from_str(text).map_err(|cause| {
        error(
            ErrorKind::Invalid,
            format!("the arguments cannot be read: {cause}"),
        )
    })
}

#[derive(Clone, Copy)]
pub(crate) struct Arguments<'a>(pub &'a Value);

fn number(value: &Value) -> Option<f32> {
    value.as_f64().map(|number| number as f32)
}

fn point(value: &Value) -> Option<[f32; 2]> {
    match &value.as_array()?[..] {
        [x, y] => Some([number(x)?, number(y)?]),
        _ => None,
    }
}

impl<'a> Arguments<'a> {
    fn read<T>(
        self,
        key: &'static str,
        wanted: &str,
        read: impl FnOnce(&'a Value) -> Option<T>,
    ) -> Result<T> {
        read(&self.0[key]).ok_or_else(|| self.refusal(key, wanted))
    }

    fn refusal(self, key: &'static str, wanted: &str) -> jostle_core::Error {
        let given: String = self.0[key].to_string().chars().take(40).collect();
        invalid(key, format_args!("must be {wanted}, not {given}"))
    }

    pub fn number(self, key: &'static str) -> Result<f32> {
        self.read(key, "a number", number)
    }

    pub fn optional<T>(
        self,
        key: &'static str,
        read: impl FnOnce(Self, &'static str) -> Result<T>,
    ) -> Result<Option<T>> {
        (!self.0[key].is_null())
            .then(|| read(self, key))
            .transpose()
    }

    pub fn whole(self, key: &'static str) -> Result<u64> {
        self.read(key, "a whole number, zero or more", Value::as_u64)
    }

    pub fn index(self, key: &'static str) -> Result<usize> {
        self.whole(key)
            .map(|number| number.try_into().unwrap_or(usize::MAX))
    }

    pub fn id<T: Serial>(self, key: &'static str) -> Result<T> {
        self.whole(key).map(T::from_serial)
    }

    pub fn flag(self, key: &'static str) -> Result<bool> {
        self.read(key, "true or false", Value::as_bool)
    }

    pub fn text(self, key: &'static str) -> Result<&'a str> {
        self.read(key, "a string", Value::as_str)
    }

    pub fn point(self, key: &'static str) -> Result<[f32; 2]> {
        self.read(key, "two numbers, [x, y]", point)
    }

    pub fn points(self, key: &'static str) -> Result<Vec<[f32; 2]>> {
        self.read(key, "a list of points, [[x, y], …]", |value| {
            value.as_array()?.iter().map(point).collect()
        })
    }

    pub fn list(self, key: &'static str) -> Result<&'a [Value]> {
        self.read(key, "a list", |value| value.as_array().map(Vec::as_slice))
    }

    pub fn texts(self, key: &'static str) -> Result<Vec<&'a str>> {
        self.read(key, "a list of strings", |value| {
            value.as_array()?.iter().map(Value::as_str).collect()
        })
    }

    pub fn balls(self, key: &'static str) -> Result<Vec<BallId>> {
        self.read(key, "a list of ids", |value| {
            value
                .as_array()?
                .iter()
                .map(|id| id.as_u64().map(BallId::from_serial))
                .collect()
        })
    }

    pub fn keys(self) -> Value {
        self.0["keys"].clone()
    }
}
