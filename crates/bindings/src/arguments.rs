//! The types that a call's arguments can have.

use jostle_core::internal::{Serial, invalid};
use jostle_core::{
    BallId, BodyId, Broadphase, Error, ForceId, GroupId, JointId, LinkId, ObstacleId, Result,
};
use jostle_scene::internal::{Keys, drain_id, emitter_id, parse_color};
use jostle_scene::{DrainId, EmitterId, Simulation};
use serde_json::Value;

pub(crate) type Point = [f32; 2];
/// A tag, a count or a frame's number.
pub(crate) type Whole = u64;

/// "#rrggbb".
pub(crate) struct Color(pub [u8; 3]);

/// A value as it was passed, with what it takes to read it.
#[derive(Clone, Copy)]
pub(crate) struct Passed<'a, 'b> {
    pub key: &'static str,
    pub value: &'a Value,
    pub simulation: &'b Simulation,
}

impl<'a> Passed<'a, '_> {
    pub fn refusal(self, wanted: &str) -> Error {
        let given: String = self.value.to_string().chars().take(40).collect();
        invalid(self.key, format_args!("must be {wanted}, not {given}"))
    }

    fn read<T>(self, wanted: &str, read: impl FnOnce(&'a Value) -> Option<T>) -> Result<T> {
        read(self.value).ok_or_else(|| self.refusal(wanted))
    }
}

pub(crate) trait Argument<'a>: Sized {
    fn read(passed: Passed<'a, '_>) -> Result<Self>;
}

/// Each line is a type, what a refusal asks for, and how it is read.
macro_rules! arguments {
    ($($type:ty, $wanted:expr, $read:expr;)*) => {$(
        impl<'a> Argument<'a> for $type {
            fn read(passed: Passed<'a, '_>) -> Result<Self> {
                passed.read($wanted, $read)
            }
        }
    )*};
}

const ID: &str = "an id: a whole number, zero or more";

arguments! {
    f32, "a number", number;
    Whole, "a whole number, zero or more", Value::as_u64;
    bool, "true or false", Value::as_bool;
    &'a str, "a string", Value::as_str;
    &'a Keys, "a table of keys", Value::as_object;
    &'a Value, "anything", Some;
    Point, "two numbers, [x, y]", point;
    Color, "a colour like \"#ff8800\"", |value| parse_color(value.as_str()?).map(Color);
    Broadphase, "\"grid\" or \"naive\"", broadphase;
    BallId, ID, id;
    BodyId, ID, id;
    ForceId, ID, id;
    JointId, ID, id;
    LinkId, ID, id;
    ObstacleId, ID, id;
    EmitterId, ID, |value| index(value).map(emitter_id);
    DrainId, ID, |value| index(value).map(drain_id);
}

fn number(value: &Value) -> Option<f32> {
    value.as_f64().map(|number| number as f32)
}

fn point(value: &Value) -> Option<Point> {
    match &value.as_array()?[..] {
        [x, y] => Some([number(x)?, number(y)?]),
        _ => None,
    }
}

fn id<T: Serial>(value: &Value) -> Option<T> {
    value.as_u64().map(T::from_serial)
}

fn index(value: &Value) -> Option<usize> {
    Some(value.as_u64()?.try_into().unwrap_or(usize::MAX))
}

fn broadphase(value: &Value) -> Option<Broadphase> {
    match value.as_str()? {
        "grid" => Some(Broadphase::Grid),
        "naive" => Some(Broadphase::Naive),
        _ => None,
    }
}

impl<'a> Argument<'a> for GroupId {
    fn read(passed: Passed<'a, '_>) -> Result<Self> {
        let name = passed.read("the name of a group", Value::as_str)?;
        passed.simulation.group_named(name)
    }
}

impl<'a, T: Argument<'a>> Argument<'a> for Option<T> {
    fn read(passed: Passed<'a, '_>) -> Result<Self> {
        let is_given = !passed.value.is_null();
        is_given.then(|| T::read(passed)).transpose()
    }
}

impl<'a, T: Argument<'a>> Argument<'a> for Vec<T> {
    fn read(passed: Passed<'a, '_>) -> Result<Self> {
        let items = passed.read("a list", Value::as_array)?.iter();
        items
            .map(|value| T::read(Passed { value, ..passed }))
            .collect()
    }
}
