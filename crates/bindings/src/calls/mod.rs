//! Every call that takes or returns more than a flat array. After a change, run the example `faces`.

use jostle_core::internal::error;
use jostle_core::{ErrorKind, Result};
use jostle_scene::Simulation;
use serde_json::Value;

use crate::given::{Given, copy};
use crate::reply::Reply;

/// Declares calls. Each starts with what it is in the other languages:
/// - `fn`, a method;
/// - `get` and `set`, the two halves of a property;
/// - `inner`, something that methods written by hand use.
///
/// One with no `= body` is the [`jostle_core::World`] method of its name.
macro_rules! calls {
    ($simulation:ident; $(
        $(#[doc = $doc:literal])*
        $role:ident $name:ident($($key:ident: $type:ty $(= $default:tt)?),*) $(-> $returns:ty)? $(= $body:expr)?;
    )*) => {
        pub(super) const CALLS: &[super::Call] = &[$(super::Call {
            name: stringify!($name),
            keys: &[$(stringify!($key)),*],
            run: |$simulation, values| {
                let [$($key),*] = values else { unreachable!("there is a value for each key") };
                $(let $key: $type = crate::arguments::Argument::read(crate::arguments::Passed {
                    key: stringify!($key),
                    value: $key,
                    simulation: $simulation,
                })?;)*
                let outcome = calls!(@body $simulation.$name($($key),*) $(, $body)?);
                let answer: calls!(@type $($returns)?) = super::Outcome::into_result(outcome)?;
                Ok(crate::reply::Answer::reply(answer, $simulation))
            },
        }),*];

        pub(super) const SIGNATURES: &[super::Signature] = &[$(super::Signature {
            doc: concat!($($doc),*),
            role: stringify!($role),
            name: stringify!($name),
            parameters: &[$(super::Parameter {
                name: stringify!($key),
                kind: stringify!($type),
                default: concat!($(stringify!($default))?),
            }),*],
            returns: concat!($(stringify!($returns))?),
        }),*];
    };
    (@body $simulation:ident.$name:ident($($key:ident),*)) => { $simulation.world_mut().$name($($key),*) };
    (@body $simulation:ident.$name:ident($($key:ident),*), $body:expr) => { $body };
    (@type) => { () };
    (@type $returns:ty) => { $returns };
}

mod adding;
mod balls;
mod bodies;
mod links;
mod questions;
mod scenery;
mod settings;

macro_rules! of_every_family {
    ($table:ident) => {
        &[
            settings::$table,
            adding::$table,
            balls::$table,
            links::$table,
            bodies::$table,
            scenery::$table,
            questions::$table,
        ]
    };
}

const CALLS: &[&[Call]] = of_every_family!(CALLS);
/// How each call is declared, family by family.
pub const SIGNATURES: &[&[Signature]] = of_every_family!(SIGNATURES);

/// A call's declaration, as text. What it leaves out is empty.
#[allow(missing_docs, reason = "see `calls!`")]
pub struct Signature {
    pub doc: &'static str,
    pub role: &'static str,
    pub name: &'static str,
    pub parameters: &'static [Parameter],
    pub returns: &'static str,
}

/// Part of a [`Signature`].
#[allow(missing_docs, reason = "see `calls!`")]
pub struct Parameter {
    pub name: &'static str,
    pub kind: &'static str,
    pub default: &'static str,
}

/// Something that a program can ask of a simulation.
pub struct Call {
    name: &'static str,
    keys: &'static [&'static str],
    run: fn(&mut Simulation, &[Value]) -> Result<Reply>,
}

/// A value, or a result with one.
trait Outcome<T> {
    fn into_result(self) -> Result<T>;
}

impl<T> Outcome<T> for T {
    fn into_result(self) -> Result<T> {
        Ok(self)
    }
}

impl<T> Outcome<T> for Result<T> {
    fn into_result(self) -> Result<T> {
        self
    }
}

impl Call {
    /// Finds the call and copies its arguments. That may run the program's own code, so it needs no simulation.
    pub fn prepare<G: Given>(
        name: &str,
        arguments: impl ExactSizeIterator<Item = G>,
    ) -> Result<impl FnOnce(&mut Simulation) -> Result<Reply> + Send, G::Thrown> {
        let count = arguments.len();
        let mut calls = CALLS.iter().copied().flatten();
        let Some(call) = calls.find(|call| call.name == name && call.keys.len() == count) else {
            let message = format!("there is no call named {name:?} with {count} arguments");
            return Err(G::thrown(error(ErrorKind::Invalid, message)));
        };
        let values = call
            .keys
            .iter()
            .zip(arguments)
            .map(|(key, given)| copy(key, &given));
        let values = values.collect::<Result<Vec<_>, _>>()?;
        Ok(move |simulation: &mut Simulation| (call.run)(simulation, &values))
    }
}
