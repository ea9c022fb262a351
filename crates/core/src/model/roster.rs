//! Who is in each row, and whom it may touch.

use super::balls::{Details, Directory, NONE};
use super::bodies::Bodies;
use super::groups::{Groups, Material};
use super::joints::{JointEnd, Joints};
use super::links::Links;

#[derive(Clone, Copy)]
pub(crate) struct Roster<'a> {
    pub slots: &'a [u32],
    pub directory: &'a Directory,
    pub groups: &'a Groups,
    pub links: &'a Links,
    pub bodies: &'a Bodies,
    pub joints: &'a Joints,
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
            self.directory.group(self.slots[row])
        }
    }

    #[inline]
    pub fn material(&self, row: usize) -> Material {
        self.groups.material(self.group(row))
    }

    /// The ball in a slot, or the body that it is fixed to.
    #[inline]
    pub fn whole(&self, slot: u32) -> JointEnd {
        let ball = || JointEnd::Ball(self.directory.details(slot).id);
        self.bodies
            .id_of_slot(slot)
            .map_or_else(ball, JointEnd::Body)
    }

    /// Whether any ball that collides may be part of a body, or have a joint.
    #[inline]
    pub fn any_held(&self) -> bool {
        self.bodies.solid_marks > 0 || !self.joints.is_empty()
    }

    /// Whether the ball in a row is, or has.
    pub fn is_held(&self, row: usize) -> bool {
        let slot = self.slots[row];
        self.any_held()
            && slot != NONE
            && (self.bodies.of_slot(slot).is_some() || self.joints.holds(self.whole(slot)))
    }

    /// Whether two things are one, or have a joint.
    #[inline]
    pub fn are_together(&self, a: JointEnd, b: JointEnd) -> bool {
        a == b || self.joints.are_joined(a, b)
    }

    /// The same for the balls in two slots.
    #[inline]
    fn hold_together(&self, [a, b]: [u32; 2]) -> bool {
        let body = self.bodies.of_slot(a);
        (body.is_some() && body == self.bodies.of_slot(b))
            || (!self.joints.is_empty() && self.joints.are_joined(self.whole(a), self.whole(b)))
    }

    /// Whether their groups, links, bodies and joints let two balls touch. `reach` is the sum of their radii.
    #[inline]
    pub fn lets_touch(&self, [a, b]: [usize; 2], reach: f32) -> bool {
        let first = self.slots[a].min(self.slots[b]);
        let second = self.slots[a].max(self.slots[b]);
        second != NONE
            && (!self.groups.any_ignored() || self.groups.touch(self.group(a), self.group(b)))
            && !self.links.overlap_by_design(first, second, reach)
            && !self.links.are_tangled([first, second])
            && (!self.any_held() || !self.hold_together([first, second]))
    }
}
