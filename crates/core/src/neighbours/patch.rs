//! The patch: the pairs that the lists lack in one substep.

use super::shear::Sheared;
use crate::model::balls::Columns;

/// What goes further than this many radii in a substep is *fast*: it may meet things far from where they are nearest now.
/// A pair that closes at this share of both its radii is half way into each other before the contact rule sees it.
pub(crate) const FAST: f32 = 0.5;

/// Those that one batch has found, each with its lower row first.
#[derive(Clone, Debug, Default)]
pub(crate) struct FoundPairs {
    pub contacts: Vec<[usize; 2]>,
    pub wet: Vec<[usize; 2]>,
    /// These are left to strike.
    pub fast: Vec<[usize; 2]>,
    /// How many in all the next sort would list.
    pub(super) unlisted: usize,
}

impl FoundPairs {
    pub(super) fn clear(&mut self) {
        self.contacts.clear();
        self.wet.clear();
        self.fast.clear();
        self.unlisted = 0;
    }

    /// Once all its pairs are in `contacts`: moves or copies those that are more than that.
    pub(super) fn classify(&mut self, columns: &Columns<&[f32]>, dt: f32) {
        if !columns.reach.is_empty() {
            let drops = |[a, b]: [usize; 2]| [columns.is_drop(a), columns.is_drop(b)];
            let pairs = self.contacts.iter().copied();
            self.wet
                .extend(pairs.filter(|&rows| drops(rows) != [false; 2]));
            self.contacts.retain(|&rows| drops(rows) != [true; 2]);
        }
        self.fast
            .extend(self.contacts.extract_if(.., |&mut [a, b]| {
                let closing = (columns.velocity(a) - columns.velocity(b)) * dt;
                let fast = FAST * (columns.radius[a] + columns.radius[b]);
                closing.length_squared() > fast * fast && columns.between(a, b).dot(closing) > 0.0
            }));
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Patch {
    /// For each list.
    pub found: Vec<FoundPairs>,
    /// The totals of those.
    pub contacts: usize,
    pub wet: usize,
    pub fast: Vec<[usize; 2]>,
    /// The contacts that held some shear in the last substep, in order.
    pub shear: Vec<Sheared>,
}

impl Patch {
    pub(super) fn clear_totals(&mut self) {
        self.contacts = 0;
        self.wet = 0;
        self.fast.clear();
    }

    /// Returns how many of its pairs the next sort would list.
    pub(super) fn add_up(&mut self) -> usize {
        let mut unlisted = 0;
        for found in &self.found {
            self.contacts += found.contacts.len();
            self.wet += found.wet.len();
            self.fast.extend_from_slice(&found.fast);
            unlisted += found.unlisted;
        }
        unlisted
    }

    /// The rows of each contact, fast or not.
    pub fn pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        let found = self.found.iter().filter(|_| self.contacts > 0);
        let contacts = found.flat_map(|found| &found.contacts);
        contacts.chain(&self.fast).copied()
    }
}
