//! Rigid bodies, kept in id order.
//!
//! A body has *marks*: balls that are fixed to it, through which it can be read, pushed, pinned and linked.

mod convex;
mod definition;
pub(crate) mod figure;
mod marks;

use glam::{DVec2, Vec2};

pub use definition::Body;
use figure::{Face, Figure};

use super::balls::NONE;
use crate::base::error::Result;
use crate::base::ids::{self, BodyId, LinkId};
use crate::base::tree::{Bounds, NO_BOUNDS, around, union};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Mark {
    pub slot: u32,
    /// From the body's centre, as it was built.
    pub arm: Vec2,
    /// What its ball says of itself.
    pub collides: bool,
    /// Whether it has been fixed to the body later. In place of the others, the outline collides.
    pub is_added: bool,
}

impl Mark {
    /// Whether its ball itself collides.
    #[inline]
    pub fn is_solid(&self) -> bool {
        self.is_added && self.collides
    }
}

/// What each substep reads comes first, and fills one cache line.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(crate) struct PlacedBody {
    pub id: BodyId,
    /// Its centre of mass.
    pub position: DVec2,
    pub angle: f64,
    /// The cosine and sine of that.
    pub turn: Vec2,
    pub velocity: Vec2,
    pub spin: f32,
    pub mass: f32,
    /// Its radius of gyration: the root of its inertia over its mass.
    pub gyration: f32,
    pub turns: bool,
    pub group: u8,
    /// Whether its outline does.
    pub collides: bool,
    pub tag: u64,
    pub figure: Figure,
    /// One for each corner, perhaps one at the centre, and then those that have been added. It has none once it has been
    /// removed.
    pub marks: Vec<Mark>,
    /// How many are not added.
    pub built: usize,
    /// The links of the other sides follow it.
    pub first_side: LinkId,
}

pub(crate) fn turn_of(angle: f64) -> Vec2 {
    let (sine, cosine) = libm::sincos(angle);
    DVec2::new(cosine, sine).as_vec2()
}

impl PlacedBody {
    pub fn set_angle(&mut self, angle: f64) {
        self.angle = angle;
        self.turn = turn_of(angle);
    }

    /// One over its radius of gyration, or zero if it cannot turn.
    #[inline]
    pub fn per_gyration(&self) -> f32 {
        if self.turns { 1.0 / self.gyration } else { 0.0 }
    }

    /// Where a point of it as it was built is now.
    #[inline]
    pub fn place(&self, local: Vec2) -> DVec2 {
        self.position + self.turn.rotate(local).as_dvec2()
    }

    /// A direction of the world, as it was when the body was built.
    #[inline]
    pub fn unturned(&self, vector: Vec2) -> Vec2 {
        Vec2::new(self.turn.x, -self.turn.y).rotate(vector)
    }

    /// The reverse of [`Self::place`].
    pub fn local(&self, point: DVec2) -> Vec2 {
        self.unturned((point - self.position).as_vec2())
    }

    /// `arm` is from its centre, in the world.
    #[inline]
    pub fn velocity_at(&self, arm: Vec2) -> Vec2 {
        self.velocity + arm.perp() * self.spin
    }

    /// What an impulse at this arm adds to its velocity and to its spin.
    pub fn response(&self, impulse: Vec2, arm: Vec2) -> (Vec2, f32) {
        let change = impulse / self.mass;
        let per_gyration = self.per_gyration();
        (change, (arm * per_gyration).perp_dot(change) * per_gyration)
    }

    pub fn covers(&self, point: DVec2) -> bool {
        self.position.distance(point) <= self.figure.reach.into()
            && self.figure.encloses(self.local(point))
    }

    /// A box around some of its faces.
    #[inline]
    pub fn bounds_of(&self, faces: &[Face]) -> Bounds {
        let corners = faces.iter().map(|face| self.turn.rotate(face.start));
        let widen = |[low, high]: [Vec2; 2], corner: Vec2| [low.min(corner), high.max(corner)];
        let arms = corners.fold([Vec2::MAX, Vec2::MIN], widen);
        arms.map(|arm| self.position + arm.as_dvec2())
    }

    #[inline]
    pub fn bounds(&self) -> Bounds {
        self.bounds_of(&self.figure.faces)
    }

    /// A box around it, and all that may lean on it.
    pub fn surroundings(&self) -> Bounds {
        let marks = self.marks.iter().map(|mark| [self.place(mark.arm); 2]);
        let outline = self.has_outline().then(|| self.bounds());
        around(
            marks.chain(outline).fold(NO_BOUNDS, union),
            self.figure.thickness.into(),
        )
    }

    /// False for one that is made of balls alone.
    #[inline]
    pub fn has_outline(&self) -> bool {
        self.built > 0
    }

    /// The marks at its corners.
    pub fn corner_marks(&self) -> &[Mark] {
        &self.marks[..self.figure.corners.len()]
    }

    /// The mark that a sensor reports for the whole body: the last of those that it was built with.
    pub fn chief_mark(&self) -> Option<&Mark> {
        self.marks[..self.built].last()
    }

    /// The slot of the ball that stands for it at a point.
    pub fn corner_near(&self, point: DVec2) -> u32 {
        let local = self.local(point);
        let distance = |mark: &&Mark| mark.arm.distance_squared(local);
        let corners = self.corner_marks().iter();
        let nearest = corners.min_by(|a, b| distance(a).total_cmp(&distance(b)));
        nearest.unwrap_or(&self.marks[0]).slot
    }

    pub fn side(&self, face: usize) -> LinkId {
        LinkId(self.first_side.0 + self.figure.side_of(face) as u64)
    }

    pub fn side_near(&self, point: DVec2) -> LinkId {
        self.side(self.figure.nearest(self.local(point)).face)
    }

    pub fn sides(&self) -> impl Iterator<Item = LinkId> + Clone + use<> {
        let first = self.first_side.0;
        (first..first + self.figure.corners.len() as u64).map(LinkId)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Bodies {
    /// A step begins by dropping those that have been removed.
    pub list: Vec<PlacedBody>,
    pub live: usize,
    pub next_id: u64,
    /// How many marks they all have, and how many of those are solid.
    pub marks: usize,
    pub solid_marks: usize,
    /// For each directory slot, the index of the body that its ball is a mark of. It ends at the last such ball.
    by_slot: Vec<u32>,
}

impl Bodies {
    pub fn add(&mut self, body: PlacedBody) {
        self.next_id = body.id.0 + 1;
        self.live += 1;
        self.marks += body.marks.len();
        self.solid_marks += body.marks.iter().filter(|mark| mark.is_solid()).count();
        self.list.push(body);
        self.note_marks(self.list.len() - 1);
    }

    fn note_marks(&mut self, index: usize) {
        for mark in &self.list[index].marks {
            let slot = mark.slot as usize;
            self.by_slot.resize(self.by_slot.len().max(slot + 1), NONE);
            self.by_slot[slot] = index as u32;
        }
    }

    /// Returns its marks.
    pub fn remove(&mut self, index: usize) -> Vec<Mark> {
        let marks = std::mem::take(&mut self.list[index].marks);
        marks
            .iter()
            .for_each(|mark| self.by_slot[mark.slot as usize] = NONE);
        self.live -= 1;
        self.marks -= marks.len();
        self.solid_marks -= marks.iter().filter(|mark| mark.is_solid()).count();
        marks
    }

    /// Edits a body's marks, of which some must be left.
    pub fn change_marks(&mut self, index: usize, change: impl FnOnce(&mut Vec<Mark>)) {
        let mut marks = self.remove(index);
        change(&mut marks);
        self.live += 1;
        self.marks += marks.len();
        self.solid_marks += marks.iter().filter(|mark| mark.is_solid()).count();
        self.list[index].marks = marks;
        self.note_marks(index);
    }

    /// Whether the ball in a slot is a *ghost*: a mark that touches nothing itself, not even walls.
    #[inline]
    pub fn is_ghost(&self, slot: u32) -> bool {
        self.mark(slot).is_some_and(|(_, mark)| !mark.is_solid())
    }

    /// How many there are.
    pub fn ghosts(&self) -> usize {
        self.marks - self.solid_marks
    }

    pub fn index(&self, id: BodyId) -> Result<usize> {
        let index = ids::find(&self.list, id.0, |body| body.id.0);
        index
            .filter(|&index| !self.list[index].marks.is_empty())
            .ok_or_else(|| id.missing())
    }

    pub fn iter(&self) -> impl Iterator<Item = &PlacedBody> {
        self.list.iter().filter(|body| !body.marks.is_empty())
    }

    /// The index of the body that the ball in a slot is a mark of.
    #[inline]
    pub fn of_slot(&self, slot: u32) -> Option<usize> {
        let index = self
            .by_slot
            .get(slot as usize)
            .filter(|&&index| index != NONE);
        index.map(|&index| index as usize)
    }

    pub fn id_of_slot(&self, slot: u32) -> Option<BodyId> {
        self.of_slot(slot).map(|index| self.list[index].id)
    }

    /// The body whose chief mark is in a slot.
    #[inline]
    pub fn with_chief(&self, slot: u32) -> Option<BodyId> {
        let body = &self.list[self.of_slot(slot)?];
        (body.chief_mark()?.slot == slot).then_some(body.id)
    }

    /// The body that the ball in a slot is a mark of, and that mark.
    pub fn mark(&self, slot: u32) -> Option<(&PlacedBody, &Mark)> {
        let body = &self.list[self.of_slot(slot)?];
        Some((body, body.marks.iter().find(|mark| mark.slot == slot)?))
    }

    /// Drops the bodies that have been removed, and moves the marks to their balls' new slots.
    pub fn compact(&mut self, new_slot: impl Fn(u32) -> u32) {
        self.list.retain(|body| !body.marks.is_empty());
        self.by_slot.clear();
        for index in 0..self.list.len() {
            let marks = self.list[index].marks.iter_mut();
            marks.for_each(|mark| mark.slot = new_slot(mark.slot));
            self.note_marks(index);
        }
    }
}
