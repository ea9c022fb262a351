//! The bodies' convex pieces, and a tree of where each may get to in this frame.

use std::ops::Range;

use glam::{Vec2, Vec3};

use crate::base::tree::{Bounds, Tree};
use crate::model::bodies::figure::Face;
use crate::model::bodies::{Bodies, PlacedBody};

/// A body may stray from its course by this share of its thickness before its pairs are sought again.
const SKIN: f32 = 0.25;
/// Two pieces this near have a contact, as a share of the lesser thickness.
pub(super) const MARGIN: f32 = 0.05;

#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub body: u32,
    /// Among those of its body.
    pub index: u32,
    /// A box around it when the frame began, and one around all that it may touch in the frame.
    bounds: Bounds,
    pub reach: Bounds,
}

/// How far a body may travel in this frame, for its pieces' boxes to hold. The turning is that of its rim.
#[derive(Clone, Copy, Debug, Default)]
struct Leeway {
    travel: [Vec2; 2],
    turning: f32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Pieces {
    pub list: Vec<Piece>,
    /// For each body.
    extents: Vec<(Range<u32>, Leeway)>,
    pub tree: Tree,
}

impl Pieces {
    /// For a frame that lasts `time`.
    pub fn refill(&mut self, bodies: &Bodies, gravity: Vec2, time: f32) {
        self.list.clear();
        self.extents.clear();
        for (body, number) in bodies.list.iter().zip(0..) {
            let first = self.list.len() as u32;
            for (faces, index) in body.figure.pieces.iter().zip(0..) {
                let bounds = body.bounds_of(faces);
                self.list.push(Piece {
                    body: number,
                    index,
                    bounds,
                    reach: bounds,
                });
            }
            self.extents
                .push((first..self.list.len() as u32, Leeway::default()));
            let velocity =
                (body.velocity + gravity * (0.5 * time)).extend(body.spin * body.figure.reach);
            self.widen(number as usize, body, Vec3::ZERO, velocity * time);
        }
        self.tree
            .refill(self.list.iter().map(|piece| piece.reach).zip(0..));
    }

    pub fn of_body(&self, body: usize) -> Range<usize> {
        let pieces = &self.extents[body].0;
        pieces.start as usize..pieces.end as usize
    }

    /// As its body was built.
    #[inline]
    pub fn faces<'a>(&self, bodies: &'a Bodies, piece: usize) -> &'a [Face] {
        let Piece { body, index, .. } = self.list[piece];
        &bodies.list[body as usize].figure.pieces[index as usize]
    }

    /// Whether a body's boxes hold for this travel.
    #[inline]
    pub fn allows(&self, body: usize, travel: Vec3) -> bool {
        let Leeway {
            travel: [low, high],
            turning,
        } = self.extents[body].1;
        let moved = travel.truncate();
        (moved.cmpge(low) & moved.cmple(high)).all() & (travel.z.abs() <= turning)
    }

    /// Makes them hold for a body that goes on from `now` to `ahead`. The tree then needs [`Self::refit`].
    pub fn widen(&mut self, index: usize, body: &PlacedBody, now: Vec3, ahead: Vec3) {
        let figure = &body.figure;
        let skin = SKIN * figure.thickness;
        let Leeway {
            travel: [low, high],
            turning,
        } = &mut self.extents[index].1;
        *low = low.min(now.min(ahead).truncate() - skin);
        *high = high.max(now.max(ahead).truncate() + skin);
        *turning = turning.max(now.z.abs().max(ahead.z.abs()) + skin);
        let margin = turning.min(2.0 * figure.reach) + MARGIN * figure.thickness;
        let [low, high] = [*low - margin, *high + margin].map(|corner| corner.as_dvec2());
        let pieces = self.of_body(index);
        for piece in &mut self.list[pieces] {
            piece.reach = [piece.bounds[0] + low, piece.bounds[1] + high];
        }
    }

    pub fn refit(&mut self) {
        for (bounds, piece) in &mut self.tree.items {
            *bounds = self.list[*piece].reach;
        }
        self.tree.refit();
    }
}
