//! What exists: balls, links, walls, groups and forces. It knows nothing of how they are solved.

pub(crate) mod balls;
pub(crate) mod edits;
pub(crate) mod event;
pub(crate) mod forces;
pub(crate) mod groups;
pub(crate) mod links;
pub(crate) mod settings;
pub(crate) mod walls;

use balls::{Balls, NONE};
use edits::{Edit, EditLog};
use forces::Forces;
use groups::Groups;
use links::Links;
use settings::{Clock, Settings};
use walls::Walls;

#[derive(Clone, Debug, Default)]
pub(crate) struct Model {
    pub settings: Settings,
    pub clock: Clock,
    pub balls: Balls,
    pub links: Links,
    pub walls: Walls,
    pub groups: Groups,
    pub forces: Forces,
    pub edits: EditLog,
}

impl Model {
    /// Simulated seconds so far.
    pub fn time(&self) -> f64 {
        self.clock.time(self.settings.frame_rate)
    }

    /// Removes the link with this index.
    pub fn remove_link(&mut self, index: usize) {
        self.links.remove(index);
        self.edits.record(Edit::Links);
    }

    /// Frees the room that removed balls and links take, once they are the majority.
    pub fn compact(&mut self) {
        if let Some(new_slots) = self.balls.directory.compact() {
            for slot in self.balls.slots.iter_mut().filter(|slot| **slot != NONE) {
                *slot = new_slots[*slot as usize];
            }
            self.links.compact(|slot| new_slots[slot as usize]);
            self.edits.record(Edit::Links);
        } else if self.links.records.len() > 2 * self.links.live {
            self.links.compact(|slot| slot);
            self.edits.record(Edit::Links);
        }
    }

    /// Whether the balls in two rows can push each other.
    #[inline]
    pub fn may_touch(&self, [a, b]: [usize; 2]) -> bool {
        let columns = &self.balls.columns;
        let first = self.balls.slots[a].min(self.balls.slots[b]);
        let second = self.balls.slots[a].max(self.balls.slots[b]);
        let groups_touch = || {
            self.groups
                .touch(self.balls.details(a).group, self.balls.details(b).group)
        };
        columns.inverse_mass[a] + columns.inverse_mass[b] > 0.0
            && (!self.groups.any_ignored() || groups_touch())
            && !self
                .links
                .overlap_by_design(first, second, columns.radius[a] + columns.radius[b])
    }
}
