//! The one log of what has been edited. Edits only write here; whatever caches a view of the model reads it.

/// A kind of change.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Edit {
    /// A ball was added, removed or put somewhere else.
    Balls,
    /// A ball was pinned or let go.
    Pins,
    /// A link was added, removed or given another length.
    Links,
    /// A friction, a restitution, or which groups touch.
    Materials,
    /// How pairs are found.
    Broadphase,
    /// An obstacle may be nearer to some ball than it was.
    Obstacles,
}

/// The kinds of change that the solver has yet to catch up with.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct EditLog(pub u32);

impl EditLog {
    pub fn record(&mut self, edit: Edit) {
        self.0 |= 1 << edit as u32;
    }

    pub fn has_any(self, edits: &[Edit]) -> bool {
        edits.iter().any(|&edit| self.0 & 1 << edit as u32 != 0)
    }

    pub fn clear(&mut self) {
        self.0 = 0;
    }
}
