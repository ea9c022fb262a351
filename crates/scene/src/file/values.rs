//! The values in scene files that need more than serde's own reading.

use jostle_core::internal::Serial;
use jostle_core::{BallId, ObstacleId};
use schemars::JsonSchema;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_untagged::UntaggedEnumVisitor;

use crate::emitter::EmitterId;
use crate::simulation::Simulation;
use crate::text::parse_color;

/// `[x, y]`.
#[derive(Clone, Copy, Default, JsonSchema)]
pub(super) struct Point(pub [f32; 2]);

impl From<Point> for [f32; 2] {
    fn from(point: Point) -> Self {
        point.0
    }
}

impl<'de> Deserialize<'de> for Point {
    fn deserialize<D: Deserializer<'de>>(value: D) -> Result<Self, D::Error> {
        let numbers: Vec<f32> = UntaggedEnumVisitor::new()
            .expecting("two numbers, [x, y]")
            .seq(|list| list.deserialize())
            .deserialize(value)?;
        let wrong = |numbers: Vec<f32>| {
            D::Error::custom(format!(
                "needs two numbers, [x, y], and has {}",
                numbers.len()
            ))
        };
        numbers.try_into().map(Self).map_err(wrong)
    }
}

/// A whole number, zero or more.
#[derive(Clone, Copy, JsonSchema)]
pub(super) struct Count(pub u64);

impl Count {
    pub fn size(self) -> usize {
        self.0.try_into().unwrap_or(usize::MAX)
    }

    /// `1e6` and `8.0` are whole numbers too.
    fn from_number(number: f64) -> Result<Self, serde_untagged::de::Error> {
        match number >= 0.0 && number.fract() == 0.0 {
            true => Ok(Self(number as u64)),
            false => Err(serde::de::Error::custom(format!(
                "must be a whole number, zero or more, not {number}"
            ))),
        }
    }
}

impl<'de> Deserialize<'de> for Count {
    fn deserialize<D: Deserializer<'de>>(value: D) -> Result<Self, D::Error> {
        let visitor = UntaggedEnumVisitor::new().expecting("a whole number, zero or more");
        visitor
            .u64(|count| Ok(Self(count)))
            .f64(Self::from_number)
            .deserialize(value)
    }
}

/// `"#rrggbb"` or `"#rgb"`.
#[derive(Clone, Copy, JsonSchema)]
pub(super) struct Color(
    #[schemars(with = "String", pattern("^#([0-9a-fA-F]{3}){1,2}$"))] pub [u8; 3],
);

impl Color {
    fn parse<E: serde::de::Error>(text: &str) -> Result<Self, E> {
        parse_color(text).map(Self).ok_or_else(|| {
            E::custom(format!(
                "{text:?} is not a colour; write it like \"#ff8800\""
            ))
        })
    }
}

impl<'de> Deserialize<'de> for Color {
    fn deserialize<D: Deserializer<'de>>(value: D) -> Result<Self, D::Error> {
        UntaggedEnumVisitor::new()
            .expecting("a colour like \"#ff8800\"")
            .string(Self::parse)
            .deserialize(value)
    }
}

/// One colour, or a list to pick from at random.
#[derive(JsonSchema)]
#[schemars(untagged)]
pub(super) enum Colors {
    One(Color),
    List(Vec<Color>),
}

impl<'de> Deserialize<'de> for Colors {
    fn deserialize<D: Deserializer<'de>>(value: D) -> Result<Self, D::Error> {
        let visitor =
            UntaggedEnumVisitor::new().expecting("a colour like \"#ff8800\", or a list of them");
        visitor
            .string(|text| Color::parse(text).map(Self::One))
            .seq(|list| list.deserialize().map(Self::List))
            .deserialize(value)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Range {
    pub min: f32,
    pub max: f32,
}

/// One radius, a list to pick from at random, or `{ min = …, max = … }`.
#[derive(JsonSchema)]
#[schemars(untagged)]
pub(super) enum Radii {
    One(f32),
    List(Vec<f32>),
    Range(Range),
}

impl<'de> Deserialize<'de> for Radii {
    fn deserialize<D: Deserializer<'de>>(value: D) -> Result<Self, D::Error> {
        UntaggedEnumVisitor::new()
            .expecting("a number, a list of numbers, or { min = …, max = … }")
            .i64(|radius| Ok(Self::One(radius as f32)))
            .f64(|radius| Ok(Self::One(radius as f32)))
            .seq(|list| list.deserialize().map(Self::List))
            .map(|range| range.deserialize().map(Self::Range))
            .deserialize(value)
    }
}

/// `"auto"`, or a whole number.
#[derive(Clone, Copy, JsonSchema)]
#[schemars(untagged)]
pub(super) enum SubstepCount {
    Auto(#[schemars(with = "String", extend("const" = "auto"))] ()),
    Fixed(Count),
}

impl<'de> Deserialize<'de> for SubstepCount {
    fn deserialize<D: Deserializer<'de>>(value: D) -> Result<Self, D::Error> {
        let word = |text: &str| match text {
            "auto" => Ok(Self::Auto(())),
            _ => Err(serde::de::Error::custom(format!(
                "must be \"auto\" or a whole number, not {text:?}"
            ))),
        };
        UntaggedEnumVisitor::new()
            .expecting("\"auto\" or a whole number")
            .string(word)
            .u64(|count| Ok(Self::Fixed(Count(count))))
            .f64(|count| Count::from_number(count).map(Self::Fixed))
            .deserialize(value)
    }
}

/// A thing's name, or its id.
#[derive(JsonSchema)]
#[schemars(untagged)]
pub(super) enum Reference {
    Name(String),
    Id(u64),
}

impl<'de> Deserialize<'de> for Reference {
    fn deserialize<D: Deserializer<'de>>(value: D) -> Result<Self, D::Error> {
        UntaggedEnumVisitor::new()
            .expecting("a name, or an id")
            .string(|name| Ok(Self::Name(name.into())))
            .u64(|id| Ok(Self::Id(id)))
            .deserialize(value)
    }
}

impl Reference {
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Name(name) => Some(name),
            Self::Id(_) => None,
        }
    }
    pub fn ball(&self, simulation: &Simulation) -> jostle_core::Result<BallId> {
        match self {
            Self::Name(name) => simulation.ball_named(name),
            &Self::Id(id) => Ok(BallId::from_serial(id)),
        }
    }

    pub fn obstacle(&self, simulation: &Simulation) -> jostle_core::Result<ObstacleId> {
        match self {
            Self::Name(name) => simulation.obstacle_named(name),
            &Self::Id(id) => Ok(ObstacleId::from_serial(id)),
        }
    }

    pub fn emitter(&self, simulation: &Simulation) -> jostle_core::Result<EmitterId> {
        match self {
            Self::Name(name) => simulation.emitter_named(name),
            &Self::Id(id) => Ok(EmitterId(Count(id).size())),
        }
    }
}

/// A point, or a ball to tie to.
#[derive(JsonSchema)]
#[schemars(untagged)]
pub(super) enum End {
    At(Point),
    Ball(Reference),
}

impl<'de> Deserialize<'de> for End {
    fn deserialize<D: Deserializer<'de>>(value: D) -> Result<Self, D::Error> {
        let visitor =
            UntaggedEnumVisitor::new().expecting("a point, [x, y], or the name or id of a ball");
        visitor
            .string(|name| Ok(Self::Ball(Reference::Name(name.into()))))
            .u64(|id| Ok(Self::Ball(Reference::Id(id))))
            .seq(|point| point.deserialize().map(Self::At))
            .deserialize(value)
    }
}
