use std::fmt;

/// The result of any call that can be refused.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, in a form a program can match on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A value, a scene or a snapshot is not acceptable.
    Invalid,
    /// An id or a name refers to nothing, or to something that has been removed.
    Missing,
    /// The request is larger than one of the stated [`limits`](crate::limits).
    Limit,
    /// The simulation produced a value that is not finite.
    NotFinite,
    /// The operating system refused a file or a thread.
    System,
}

/// A refusal. Its text names the cause and the remedy.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<ErrorDetails>);

/// Boxed, so that a `Result` is hardly larger than its value.
#[derive(Clone, Debug, PartialEq, Eq)]
struct ErrorDetails {
    kind: ErrorKind,
    key: Option<&'static str>,
    message: String,
    place: Place,
}

/// Where in a scene a fault is, as far as that is known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// From 1.
    pub line: Option<usize>,
    /// The kind of the table, and its number among those from 0.
    pub table: Option<(&'static str, usize)>,
}

impl Error {
    /// The class of the fault.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The property at fault, by its name in scene files, if it was a single one.
    pub fn key(&self) -> Option<&str> {
        self.0.key
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {}

/// An error that no single property is to blame for.
pub fn error(kind: ErrorKind, message: impl Into<String>) -> Error {
    Error(Box::new(ErrorDetails {
        kind,
        key: None,
        message: message.into(),
        place: Place::default(),
    }))
}

/// A bad value. The complaint continues a sentence that starts with the key.
pub fn invalid(key: &'static str, complaint: impl fmt::Display) -> Error {
    let mut refusal = error(ErrorKind::Invalid, format!("`{key}` {complaint}"));
    refusal.0.key = Some(key);
    refusal
}

/// A request for more of `what` than the limit allows.
pub fn over_limit(
    what: &str,
    asked: impl fmt::Display,
    limit: impl fmt::Display,
    remedy: &str,
) -> Error {
    error(
        ErrorKind::Limit,
        format!("{asked} {what} is over the limit of {limit}; {remedy}"),
    )
}

/// The same error in another class.
pub fn with_kind(mut error: Error, kind: ErrorKind) -> Error {
    error.0.kind = kind;
    error
}

/// The same error, at a place in a scene.
pub fn with_place(mut error: Error, place: Place) -> Error {
    error.0.place = place;
    error
}

/// Where in a scene an error is.
pub fn place_of(error: &Error) -> Place {
    error.0.place
}
