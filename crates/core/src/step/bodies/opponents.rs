//! Finds what each piece of a body may touch in a frame.

use super::movers::Movers;
use super::pieces::Pieces;
use super::touch::{BodyMemory, Party, PartyKind};
use crate::base::tree::around;
use crate::model::Model;
use crate::model::bodies::PlacedBody;
use crate::model::settings::Container;
use crate::model::walls::widen;

/// Where a step is in its frame.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Moment {
    pub dt: f32,
    /// Since the frame began, and since the obstacles last moved.
    pub elapsed: f32,
    pub in_substep: f32,
    pub left: f32,
    pub gravity: f32,
    pub impact_threshold: Option<f32>,
}

/// All that a look reads.
#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    pub model: &'a Model,
    pub movers: &'a Movers,
    pub pieces: &'a Pieces,
    pub memory: &'a BodyMemory,
    pub moment: Moment,
}

/// What a piece may touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Opponent {
    /// One of a later body.
    Piece(u32),
    Segment {
        obstacle: u32,
        index: u32,
    },
    /// A side of the box: the lower two first.
    Side(u32),
    /// The round container, at one of the piece's corners.
    Rim(u32),
}

impl Opponent {
    #[inline]
    pub fn party(self, model: &Model, pieces: &Pieces) -> Party {
        match self {
            Self::Piece(piece) => {
                let piece = &pieces.list[piece as usize];
                Party::new(
                    PartyKind::Body,
                    model.bodies.list[piece.body as usize].id.0,
                    piece.index,
                )
            }
            Self::Segment { obstacle, index } => Party::new(
                PartyKind::Obstacle,
                model.walls.obstacles[obstacle as usize].id,
                index,
            ),
            Self::Side(part) | Self::Rim(part) => Party::new(PartyKind::Container, 0, part),
        }
    }
}

/// Visits what a piece may touch in this frame, with the piece that comes first in each pair.
#[inline]
pub(super) fn visit_opponents(
    scene: Scene<'_>,
    piece: usize,
    mut visit: impl FnMut(usize, Opponent),
) {
    let Scene { model, pieces, .. } = scene;
    let (walls, owner) = (&model.walls, pieces.list[piece].body);
    let body = &model.bodies.list[owner as usize];
    let bounds @ [low, high] = pieces.list[piece].reach;
    if body.collides {
        pieces.tree.visit(bounds, |_, &(_, other)| {
            let index = pieces.list[other].body;
            let touches = |it: &PlacedBody| {
                it.collides
                    && model.groups.touch(body.group, it.group)
                    && !model.joints.are_joined(body.id.into(), it.id.into())
            };
            if index != owner && touches(&model.bodies.list[index as usize]) {
                visit(piece.min(other), Opponent::Piece(piece.max(other) as u32));
            }
        });
    }
    let travel = f64::from(walls.top_speed * (scene.moment.left + scene.moment.in_substep));
    walls.visit(around(bounds, travel), |_, segment| {
        if model
            .groups
            .touch(body.group, walls.obstacles[segment.obstacle as usize].group)
        {
            visit(
                piece,
                Opponent::Segment {
                    obstacle: segment.obstacle,
                    index: segment.index,
                },
            );
        }
    });
    match walls.container {
        Some(Container::Box { min, max }) => {
            let (below, above) = (low.cmplt(widen(min)), high.cmpgt(widen(max)));
            let sides = [below.x, below.y, above.x, above.y];
            (0..4)
                .filter(|&side| sides[side as usize])
                .for_each(|side| visit(piece, Opponent::Side(side)));
        }
        Some(Container::Circle { center, radius })
            if (high - widen(center)).max(widen(center) - low).length() > radius.into() =>
        {
            (0..pieces.faces(&model.bodies, piece).len() as u32)
                .for_each(|corner| visit(piece, Opponent::Rim(corner)));
        }
        _ => {}
    }
}
