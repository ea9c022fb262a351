//! The bodies' convex pieces as they are turned now, and a tree of where each may get to in this frame.

use std::ops::Range;

use glam::{Vec2, Vec3};

use super::movers::Movers;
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
    faces: Range<usize>,
    /// When the frame began.
    bounds: Bounds,
}

/// How far a body may travel in this frame, for its pieces' boxes to hold.
#[derive(Clone, Copy, Debug)]
struct Leeway {
    travel: [Vec2; 2],
    turning: f32,
}

/// What is kept for each body.
#[derive(Clone, Debug)]
struct Extent {
    pieces: Range<usize>,
    leeway: Leeway,
    /// What it had turned by when its faces were worked out.
    turned: f32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Pieces {
    pub list: Vec<Piece>,
    faces: Vec<Face>,
    extents: Vec<Extent>,
    pub tree: Tree,
}

impl Leeway {
    /// With room for a body that has got this far, and will get that far. The turning is that of its rim.
    fn widened(self, body: &PlacedBody, now: Vec3, ahead: Vec3) -> Self {
        let skin = SKIN * body.figure.thickness;
        let turning = now.z.abs().max(ahead.z.abs()) + skin;
        let [now, ahead] = [now.truncate(), ahead.truncate()];
        Self {
            travel: [
                self.travel[0].min(now.min(ahead) - skin),
                self.travel[1].max(now.max(ahead) + skin),
            ],
            turning: self.turning.max(turning),
        }
    }
}

/// A motion with its turning counted at the rim of the body.
#[inline]
pub(super) fn at_rim(body: &PlacedBody, motion: Vec3) -> Vec3 {
    motion.with_z(motion.z * (body.figure.reach / body.gyration))
}

impl Pieces {
    /// For a frame that lasts `time`.
    pub fn refill(&mut self, bodies: &Bodies, gravity: Vec2, time: f32) {
        self.list.clear();
        self.faces.clear();
        self.extents.clear();
        for (body, number) in bodies.list.iter().zip(0..) {
            let first = self.list.len();
            for (faces, index) in body.figure.pieces.iter().zip(0..) {
                let start = self.faces.len();
                self.faces
                    .extend(faces.iter().map(|face| face.turned(body.turn)));
                let corners = self.faces[start..].iter().map(|face| face.start);
                let widen =
                    |[low, high]: [Vec2; 2], corner: Vec2| [low.min(corner), high.max(corner)];
                let arms = corners.fold([Vec2::MAX, Vec2::MIN], widen);
                self.list.push(Piece {
                    body: number,
                    index,
                    faces: start..self.faces.len(),
                    bounds: arms.map(|arm| body.position + arm.as_dvec2()),
                });
            }
            let velocity =
                (body.velocity + gravity * (0.5 * time)).extend(body.spin * body.figure.reach);
            let none = Leeway {
                travel: [Vec2::ZERO; 2],
                turning: 0.0,
            };
            self.extents.push(Extent {
                pieces: first..self.list.len(),
                leeway: none.widened(body, Vec3::ZERO, velocity * time),
                turned: 0.0,
            });
        }
        let mut tree = std::mem::take(&mut self.tree);
        tree.refill((0..self.list.len()).map(|piece| (self.reach_of(bodies, piece), piece)));
        self.tree = tree;
    }

    /// A box around all that a piece may touch in this frame.
    pub fn reach_of(&self, bodies: &Bodies, piece: usize) -> Bounds {
        let Piece { body, bounds, .. } = self.list[piece];
        let Leeway { travel, turning } = self.extents[body as usize].leeway;
        let figure = &bodies.list[body as usize].figure;
        let margin = turning.min(2.0 * figure.reach) + MARGIN * figure.thickness;
        [
            bounds[0] + (travel[0] - margin).as_dvec2(),
            bounds[1] + (travel[1] + margin).as_dvec2(),
        ]
    }

    pub fn of_body(&self, body: usize) -> Range<usize> {
        self.extents[body].pieces.clone()
    }

    /// They count from the body's centre.
    #[inline]
    pub fn faces(&self, piece: usize) -> &[Face] {
        &self.faces[self.list[piece].faces.clone()]
    }

    /// Turns a body's faces to where it is now.
    #[inline]
    pub fn follow(&mut self, bodies: &Bodies, movers: &Movers, body: usize) {
        let mover = movers.of_body[body];
        let extent = &mut self.extents[body];
        if std::mem::replace(&mut extent.turned, movers.turned(mover)) == extent.turned {
            return;
        }
        let turn = movers.turn(mover);
        let faces = &mut self.faces[self.list[extent.pieces.start].faces.start..];
        for (face, built) in faces
            .iter_mut()
            .zip(bodies.list[body].figure.pieces.iter().flatten())
        {
            *face = built.turned(turn);
        }
    }

    /// Whether a body's boxes hold for this travel, with the turning counted at the rim.
    #[inline]
    pub fn allows(&self, body: usize, travel: Vec3) -> bool {
        let Leeway {
            travel: [low, high],
            turning,
        } = self.extents[body].leeway;
        let moved = travel.truncate();
        (moved.cmpge(low) & moved.cmple(high)).all() && travel.z.abs() <= turning
    }

    /// Makes them hold for a body that goes on from `now` to `ahead`. The tree then needs [`Self::refit`].
    pub fn widen(&mut self, bodies: &Bodies, body: usize, now: Vec3, ahead: Vec3) {
        let leeway = &mut self.extents[body].leeway;
        *leeway = leeway.widened(&bodies.list[body], now, ahead);
    }

    pub fn refit(&mut self, bodies: &Bodies) {
        let mut tree = std::mem::take(&mut self.tree);
        for (bounds, piece) in &mut tree.items {
            *bounds = self.reach_of(bodies, *piece);
        }
        tree.refit();
        self.tree = tree;
    }
}
