//! What is kept of the bodies' contacts from one frame to the next.

use glam::Vec2;

use super::firmness::Firmness;
use crate::base::ids::BodyId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum PartyKind {
    /// The part is a piece of it; or, for a ball, a face.
    Body,
    /// The part is a segment.
    Obstacle,
    /// The part is a side of a box, or else the corner that is at the rim.
    Container,
    /// The part is the corner of a body that is on it.
    Link,
    Ball,
}

/// Names a part of what is touched, in a way that edits do not change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Party {
    pub kind: PartyKind,
    pub id: u64,
    pub part: u64,
}

impl Party {
    pub fn new(kind: PartyKind, id: u64, part: impl Into<u64>) -> Self {
        Self {
            kind,
            id,
            part: part.into(),
        }
    }

    /// All of it.
    pub fn whole(self) -> Self {
        Self { part: 0, ..self }
    }

    pub fn to_words(self) -> [u64; 3] {
        [self.kind as u64, self.id, self.part]
    }

    pub fn from_words([kind, id, part]: [u64; 3]) -> Option<Self> {
        let kinds = [
            PartyKind::Body,
            PartyKind::Obstacle,
            PartyKind::Container,
            PartyKind::Link,
            PartyKind::Ball,
        ];
        Some(Self {
            kind: kinds.into_iter().find(|&it| it as u64 == kind)?,
            id,
            part,
        })
    }
}

/// A contact of a body with a wall, or with a body of a higher id.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BodyTouch {
    pub body: BodyId,
    pub piece: u32,
    pub other: Party,
    /// From the body to the other.
    pub normal: Vec2,
    /// From the body's centre.
    pub arms: [Vec2; 2],
    pub gaps: [f32; 2],
    /// Forces.
    pub pushes: [f32; 2],
    pub grip: f32,
    /// Whether the next step starts afresh.
    pub is_spent: bool,
}

/// A loaded contact of a ball that a body touches. The ball is named by its slot during a frame, and by its id between frames.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BallTouch {
    pub ball: u64,
    pub other: Party,
    /// Forces: the push, the grip, and what resists rolling. They are zero if the next substep starts afresh.
    pub forces: [f32; 3],
}

/// A body that is still deep in something that it was born across. If it is passing through that, it has the way that it goes,
/// and otherwise zero.
pub(crate) type Crossing = ((BodyId, Party), Vec2);

/// All of it.
#[derive(Clone, Debug, Default)]
pub(crate) struct BodyMemory {
    pub firmness: Firmness,
    /// In order of body and piece.
    pub bodies: Vec<BodyTouch>,
    pub balls: Vec<BallTouch>,
    /// The force of each pin that holds a mark, in order of the mark's id.
    pub pins: Vec<(u64, Vec2)>,
    /// In order.
    pub crossings: Vec<Crossing>,
}

impl BodyMemory {
    /// Those of one piece.
    pub fn of_piece(&self, body: BodyId, piece: u32) -> &[BodyTouch] {
        let rest = &self.bodies[self
            .bodies
            .partition_point(|it| (it.body, it.piece) < (body, piece))..];
        &rest[..rest
            .iter()
            .take_while(|it| (it.body, it.piece) == (body, piece))
            .count()]
    }

    /// Those that a body is the first party of.
    pub fn of_body(&self, body: BodyId) -> &[BodyTouch] {
        let rest = &self.bodies[self.bodies.partition_point(|it| it.body < body)..];
        &rest[..rest.iter().take_while(|it| it.body == body).count()]
    }
}
