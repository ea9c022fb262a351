//! Who is in each row, and whom it may touch.

use super::balls::{Details, Directory, NONE};
use super::bodies::Bodies;
use super::groups::{Groups, Material};
use super::links::Links;

#[derive(Clone, Copy)]
pub(crate) struct Roster<'a> {
    pub slots: &'a [u32],
    pub directory: &'a Directory,
    pub groups: &'a Groups,
    pub links: &'a Links,
    pub bodies: &'a Bodies,
}

impl Roster<'_> {
    #[inline]
    pub fn details(&self, row: usize) -> &Details {
        self.directory.details(self.slots[row])
    }

    /// Most worlds have one group, and need not look it up.
    #[inline]
    pub fn group(&self, row: usize) -> u8 {
        if self.groups.list.len() == 1 || self.slots[row] == NONE {
            0
        } else {
            self.details(row).group
        }
    }

    #[inline]
    pub fn material(&self, row: usize) -> Material {
        self.groups.material(self.group(row))
    }

    /// Whether their groups and links let two balls touch. `reach` is the sum of their radii.
    #[inline]
    pub fn lets_touch(&self, [a, b]: [usize; 2], reach: f32) -> bool {
        let first = self.slots[a].min(self.slots[b]);
        let second = self.slots[a].max(self.slots[b]);
        second != NONE
            && (!self.groups.any_ignored() || self.groups.touch(self.group(a), self.group(b)))
            && !self.links.overlap_by_design(first, second, reach)
            && !self.links.are_tangled([first, second])
    }
}
