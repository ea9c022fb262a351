use std::fmt;

use crate::base::error::{Error, ErrorKind, error};

/// Turns a stored number back into an id.
pub trait Serial {
    /// The id with this serial number, whether or not it is in use.
    fn from_serial(serial: u64) -> Self;
}

macro_rules! id {
    ($name:ident, $noun:literal) => {
        #[doc = concat!("Names one ", $noun, " of a [`World`](crate::World). An id is never given out twice.")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub(crate) u64);

        impl $name {
            /// Its number in order of creation, from 0.
            pub fn serial(self) -> u64 {
                self.0
            }

            pub(crate) fn missing(self) -> Error {
                error(ErrorKind::Missing, format!("there is no {self}: it was removed, or belongs to another world"))
            }
        }

        impl Serial for $name {
            fn from_serial(serial: u64) -> Self {
                Self(serial)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(formatter, concat!($noun, " {}"), self.0)
            }
        }
    };
}

id!(BallId, "ball");
id!(LinkId, "link");
id!(BodyId, "body");
id!(JointId, "joint");
id!(ObstacleId, "obstacle");
id!(ForceId, "force");
id!(GroupId, "group");

impl GroupId {
    /// The group of everything that was not put in another.
    pub const DEFAULT: Self = Self(0);
}

/// Finds a serial among items in ascending order, at once while nothing before it has been dropped.
pub(crate) fn find<T>(items: &[T], serial: u64, serial_of: impl Fn(&T) -> u64) -> Option<usize> {
    let guess = usize::try_from(serial.checked_sub(serial_of(items.first()?))?).ok();
    guess
        .filter(|&index| {
            items
                .get(index)
                .is_some_and(|item| serial_of(item) == serial)
        })
        .or_else(|| items.binary_search_by_key(&serial, serial_of).ok())
}
