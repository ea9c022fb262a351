//! What the contacts of solid links keep from one substep to the next.

use crate::base::order::Order;
use crate::physics::solid_link::Memory;

/// The id of the link; one more than the place of the obstacle, or zero; and the number of the corner, or the ball's id.
pub(crate) type ContactKey = [u64; 3];

/// In order of key.
#[derive(Clone, Debug, Default)]
pub(crate) struct Memories(Vec<(ContactKey, Memory)>);

impl Memories {
    pub fn refill(&mut self, all: impl Iterator<Item = (ContactKey, Memory)>) {
        self.0.clear();
        self.0.extend(all);
        self.0.order_stably_by_key(|&(key, _)| key);
    }

    pub fn all(&self) -> &[(ContactKey, Memory)] {
        &self.0
    }

    pub fn find(&self, key: ContactKey) -> Option<Memory> {
        let index = self.0.binary_search_by_key(&key, |&(key, _)| key).ok()?;
        Some(self.0[index].1)
    }
}
