//! The values that a program passes, copied out of its language.

use jostle_core::internal::error;
use jostle_core::{Error, ErrorKind};
use serde_json::{Number, Value};

/// Deeper than any table, so that only a list that holds itself is refused.
const DEEPEST: usize = 16;
/// Enough for a million points.
const MOST_VALUES: usize = 1 << 22;
const MOST_LETTERS: usize = 1 << 20;

/// The outermost layer of a value.
#[allow(missing_docs, reason = "the names say it")]
pub enum Layer<G: Given> {
    Nothing,
    Flag(bool),
    Whole(u64),
    Number(f64),
    Text(String),
    List(G::Items),
    Table(Vec<(String, G)>),
    /// Anything else, by the name of its type.
    Other(String),
}

/// A value of another language.
pub trait Given: Sized {
    /// What that language throws.
    type Thrown;
    /// The items of a list.
    type Items: Iterator<Item = Result<Self, Self::Thrown>>;

    /// What it is.
    fn layer(&self) -> Result<Layer<Self>, Self::Thrown>;
    /// An error as it is thrown.
    fn thrown(error: Error) -> Self::Thrown;
}

/// Copies the argument with this name. A refusal names the innermost key.
pub fn copy<G: Given>(key: &str, given: &G) -> Result<Value, G::Thrown> {
    copy_within(key, given, 0, &mut 0)
}

fn copy_within<G: Given>(
    key: &str,
    given: &G,
    depth: usize,
    count: &mut usize,
) -> Result<Value, G::Thrown> {
    let refusal =
        |complaint: String| G::thrown(error(ErrorKind::Invalid, format!("`{key}` {complaint}")));
    *count += 1;
    if depth > DEEPEST {
        return Err(refusal(format!(
            "is nested over the limit of {DEEPEST} deep; does it hold itself?"
        )));
    } else if *count > MOST_VALUES {
        return Err(refusal(format!(
            "is over the limit of {MOST_VALUES} values; give fewer at a time"
        )));
    }
    let mut inner = |key: &str, given: &G| copy_within(key, given, depth + 1, count);
    match given.layer()? {
        Layer::Nothing => Ok(Value::Null),
        Layer::Flag(flag) => Ok(flag.into()),
        Layer::Whole(number) => Ok(number.into()),
        Layer::Number(number) => Number::from_f64(number)
            .map(Value::Number)
            .ok_or_else(|| refusal(format!("must be a finite number, not {number}"))),
        Layer::Text(text) if text.len() > MOST_LETTERS => Err(refusal(format!(
            "is over the limit of {MOST_LETTERS} letters; shorten it"
        ))),
        Layer::Text(text) => Ok(text.into()),
        Layer::List(items) => items.map(|item| inner(key, &item?)).collect(),
        Layer::Table(pairs) => {
            let mut keys = serde_json::Map::new();
            for (key, item) in pairs {
                let value = inner(&key, &item)?;
                keys.insert(key, value);
            }
            Ok(keys.into())
        }
        Layer::Other(kind) => Err(refusal(format!(
            "cannot be a {kind}; give a number, a string or a list"
        ))),
    }
}
