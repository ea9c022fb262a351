//! The parts of a step, for callers that time them.

/// A part of a step, announced as it begins so that a caller with a clock can time it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Filing the balls in the grid.
    Sort,
    /// Listing the pairs that may touch.
    Search,
    /// Finding and solving the pairs that the lists lack.
    Patch,
    /// Forces, contacts, walls and motion.
    Contacts,
    /// Bounces, and the blows of fast and heavy balls.
    Strikes,
    /// Links, solid links and blobs.
    Links,
    /// Rigid bodies, and the balls that they touch.
    Bodies,
    /// Choosing the number of substeps.
    Pace,
    /// What only one thread does.
    Serial,
}

impl Phase {
    /// In the order of their numbers.
    pub const ALL: [Self; 9] = [
        Self::Sort,
        Self::Search,
        Self::Patch,
        Self::Contacts,
        Self::Strikes,
        Self::Links,
        Self::Bodies,
        Self::Pace,
        Self::Serial,
    ];
}

/// Is told of each phase as it begins.
pub(crate) type Observer<'a> = &'a mut (dyn FnMut(Phase) + Send);
