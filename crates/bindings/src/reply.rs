//! What a call returns, ready to be made into another language's values.

use std::borrow::Cow;

use jostle_core::{BallId, BodyId, Broadphase, JointId, LinkId, ObstacleId, Substeps};
use jostle_scene::internal::{drain_number, emitter_number};
use jostle_scene::{DrainId, EmitterId, Simulation};

use crate::arguments::Color;

/// Names with their values.
pub type Fields = Vec<(&'static str, Reply)>;

/// The result of a call.
#[allow(missing_docs, reason = "the names say it")]
pub enum Reply {
    Nothing,
    Flag(bool),
    Whole(u64),
    Number(f64),
    Text(Cow<'static, str>),
    List(Vec<Reply>),
    Pair(Box<[Reply; 2]>),
    /// With the name of its class. All of one class have the same fields.
    Record(&'static str, Fields),
    Table(Fields),
    /// With the width of a row.
    Array(Numbers, usize),
}

/// The items of an array, row by row.
#[allow(missing_docs, reason = "the names say it")]
pub enum Numbers {
    Floats(Vec<f32>),
    Ids(Vec<u64>),
    /// −1 stands for none.
    IdsOrNone(Vec<i64>),
}

/// An array of ids, with so many in a row.
pub(crate) struct Ids<const WIDTH: usize = 1>(pub Vec<u64>);
/// An array of numbers, with so many in a row.
pub(crate) struct Floats<const WIDTH: usize = 1>(pub Vec<f32>);

/// What a call can return.
pub(crate) trait Answer {
    fn reply(self, simulation: &Simulation) -> Reply;
}

/// Each line is a type, and its reply.
macro_rules! answers {
    ($simulation:ident; $($value:ident: $type:ty => $reply:expr;)*) => {$(
        impl Answer for $type {
            fn reply(self, $simulation: &Simulation) -> Reply {
                let ($value, _) = (self, $simulation);
                $reply
            }
        }
    )*};
}
pub(crate) use answers;

answers! { simulation;
    reply: Reply => reply;
    _nothing: () => Reply::Nothing;
    flag: bool => Reply::Flag(flag);
    number: f32 => Reply::Number(number.into());
    number: f64 => Reply::Number(number);
    number: u32 => Reply::Whole(number.into());
    number: u64 => Reply::Whole(number);
    number: usize => Reply::Whole(number as u64);
    text: String => Reply::Text(text.into());
    text: &'static str => Reply::Text(text.into());
    color: Color => hexadecimal(color.0).reply(simulation);
    id: BallId => Reply::Whole(id.serial());
    id: BodyId => Reply::Whole(id.serial());
    id: JointId => Reply::Whole(id.serial());
    id: LinkId => Reply::Whole(id.serial());
    id: ObstacleId => Reply::Whole(id.serial());
    id: EmitterId => emitter_number(id).reply(simulation);
    id: DrainId => drain_number(id).reply(simulation);
    kind: Broadphase => format!("{kind:?}").to_lowercase().reply(simulation);
    substeps: Substeps => match substeps {
        Substeps::Fixed(count) => count.reply(simulation),
        _ => "auto".reply(simulation),
    };
}

fn hexadecimal([red, green, blue]: [u8; 3]) -> String {
    format!("#{:06x}", u32::from_be_bytes([0, red, green, blue]))
}

impl<T: Answer> Answer for Option<T> {
    fn reply(self, simulation: &Simulation) -> Reply {
        self.map_or(Reply::Nothing, |value| value.reply(simulation))
    }
}

impl<T: Answer> Answer for Vec<T> {
    fn reply(self, simulation: &Simulation) -> Reply {
        Reply::List(
            self.into_iter()
                .map(|item| item.reply(simulation))
                .collect(),
        )
    }
}

impl<T: Answer> Answer for [T; 2] {
    fn reply(self, simulation: &Simulation) -> Reply {
        <(T, T)>::from(self).reply(simulation)
    }
}

impl<A: Answer, B: Answer> Answer for (A, B) {
    fn reply(self, simulation: &Simulation) -> Reply {
        Reply::Pair(Box::new([
            self.0.reply(simulation),
            self.1.reply(simulation),
        ]))
    }
}

impl<const WIDTH: usize> Answer for Ids<WIDTH> {
    fn reply(self, _: &Simulation) -> Reply {
        Reply::Array(Numbers::Ids(self.0), WIDTH)
    }
}

impl<const WIDTH: usize> Answer for Floats<WIDTH> {
    fn reply(self, _: &Simulation) -> Reply {
        Reply::Array(Numbers::Floats(self.0), WIDTH)
    }
}
